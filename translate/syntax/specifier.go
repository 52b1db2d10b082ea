package syntax

import (
	"strings"

	"clinker/translate/token"
)

func startsSpecifiers(name *Name) bool {
	return name != nil && (name.class != Ordinary || name.keyword != notKeyword && name.keyword <= lastSpecifier)
}

// atUnknownType reports whether an ordinary identifier stands where only a type could: before another identifier.
func (p *Parser) atUnknownType() bool {
	if !p.atIdentifier() || p.tok.Text == "asm" {
		return false
	}
	_, next := p.peek(1)
	return next != nil && next.keyword <= lastSpecifier && next.keyword != kwAttribute &&
		p.tokens[p.index+1].Flags&token.StartsLine == 0
}

// specifiers: {storage-class | qualifier | function-specifier | type-specifier | attributes}
func (p *Parser) specifiers(s *Specifiers) {
	p.nest()
	s.At = p.here()
	for p.name != nil && p.specifier(s) {
		continue
	}
	p.depth--
}

func (p *Parser) specifier(s *Specifiers) (found bool) {
	hasType := s.Base != nil || s.Words&TypeWords != 0
	switch k := p.keyword(); {
	case k == notKeyword:
		return !hasType && p.typedefName(s)
	case k == kwAttribute:
		s.Attributes = p.attributes(s.Attributes)
	case k == kwAlignas:
		a := Attribute{At: p.advance(), Name: "aligned"}
		t, x := p.typeOrExpression()
		if t != nil {
			x = &TypeOperation{At: a.At, Op: Alignof, Type: t}
		}
		a.Args = []Expr{x}
		s.Attributes = append(s.Attributes, a)
	case k == kwExtension:
		p.advance()
	case k == kwUnsupportedType:
		p.fail("'%s' is not supported", p.tok.Text)
	case k > lastSpecifier:
		return false
	case k <= AutoType:
		p.word(s, k)
	case hasType:
		p.fail("cannot combine '%v' with the previous type specifier", k)
	case k == kwTypeof:
		t := &Typeof{At: p.advance()}
		t.Type, t.X = p.typeOrExpression()
		s.Base = t
	case k == Enum:
		s.Base = p.enumeration()
	default:
		s.Base = p.record()
	}
	return true
}

func (p *Parser) word(s *Specifiers, k Keyword) {
	if _, bad := s.Base.(*Bad); !bad && k >= Void {
		if repeatable := k == Long || k == Signed || k == Unsigned; s.Base != nil || s.Words.Has(k) && !repeatable {
			p.errorf(p.tok.Pos, "cannot combine '%v' with the previous type specifier", k)
		}
	}
	s.Words |= 1 << k
	p.advance()
}

func (p *Parser) typedefName(s *Specifiers) bool {
	if p.name.class != Ordinary {
		name, at := p.identifier()
		s.Base = &Ident{At: at, Name: name}
		return true
	}
	// Otherwise the identifier is the declarator of an implicit int.
	if next, name := p.peek(1); next != token.Star && (name == nil || name.keyword == kwAttribute) {
		return false
	}
	p.errorf(p.tok.Pos, "unknown type name '%s'", p.tok.Text)
	s.Base = &Bad{p.advance()}
	return true
}

func (p *Parser) typeOrExpression() (*Type, Expr) {
	if p.atParenthesizedType() {
		return p.parenthesizedType(), nil
	}
	p.expect(token.LParen)
	x := p.expression()
	p.expect(token.RParen)
	return nil, x
}

// tag: (struct | union | enum) attributes [identifier]
func (p *Parser) tag() (tag *Name, at At, attributes []Attribute) {
	at = p.advance()
	attributes = p.attributes(nil)
	if p.atIdentifier() {
		tag, at = p.identifier()
	} else if !p.at(token.LBrace) {
		p.fail("expected identifier or '{'")
	}
	return tag, at, attributes
}

// record: tag ["{" {member} "}" attributes]
func (p *Parser) record() *Record {
	r := &Record{IsUnion: p.keyword() == Union, Pack: p.pragmas.pack}
	r.Tag, r.At, r.Attributes = p.tag()
	if r.HasBody = p.accept(token.LBrace); !r.HasBody {
		return r
	}
	for !p.at(token.RBrace) && !p.at(token.EOF) {
		if !p.accept(token.Semicolon) {
			p.recovering(func() { r.Members = append(r.Members, p.member()) })
		}
	}
	p.expect(token.RBrace)
	r.Attributes = p.attributes(r.Attributes)
	if k := p.keyword(); k >= Void && k <= Enum || k == Kernel || k == Typedef && p.tok.Flags&token.StartsLine != 0 {
		p.errorf(p.endOfPrevious(), "expected ';' after struct")
	}
	return r
}

// member: static-assert | specifiers [declarator {"," declarator}] ";"
func (p *Parser) member() Stmt {
	if p.keyword() == kwStaticAssert {
		return p.staticAssert()
	}
	d := &Declaration{}
	p.specifiers(&d.Specifiers)
	for more := !p.at(token.Semicolon); more; more = p.accept(token.Comma) {
		if !p.at(token.Colon) {
			d.Declarators = append(d.Declarators, p.namedDeclarator())
		}
		if p.at(token.Colon) {
			p.errorf(p.advance().Pos(), "bit-fields are not supported in OpenCL")
			p.conditional()
		}
	}
	if p.at(token.RBrace) {
		p.diags.Warnf(p.endOfPrevious(), "expected ';' at end of declaration list")
	} else {
		p.semicolon("at end of declaration list")
	}
	return d
}

// enumeration: tag ["{" enumerator {"," enumerator} [","] "}" attributes]
func (p *Parser) enumeration() *Enumeration {
	e := &Enumeration{}
	e.Tag, e.At, e.Attributes = p.tag()
	if e.HasBody = p.accept(token.LBrace); !e.HasBody {
		return e
	}
	for more := true; more; more = p.accept(token.Comma) && !p.at(token.RBrace) {
		var v Enumerator
		v.Name, v.At = p.identifier()
		p.attributes(nil)
		if p.accept(token.Assign) {
			v.Value = p.conditional()
		}
		p.declare(v.Name, Ordinary)
		e.Values = append(e.Values, v)
	}
	p.expect(token.RBrace)
	e.Attributes = p.attributes(e.Attributes)
	return e
}

// attributes: {__attribute__ "(" "(" [attribute] {"," [attribute]} ")" ")"}
func (p *Parser) attributes(list []Attribute) []Attribute {
	for p.acceptKeyword(kwAttribute) {
		p.expect(token.LParen)
		p.expect(token.LParen)
		for more := true; more; more = p.accept(token.Comma) {
			if p.name != nil {
				list = append(list, p.attribute())
			}
		}
		p.expect(token.RParen)
		p.expect(token.RParen)
	}
	return list
}

// attribute: word ["(" arguments ")"]
func (p *Parser) attribute() Attribute {
	a := Attribute{Name: p.tok.Text}
	if len(a.Name) > 4 && strings.HasPrefix(a.Name, "__") && strings.HasSuffix(a.Name, "__") {
		a.Name = a.Name[2 : len(a.Name)-2]
	}
	if a.At = p.advance(); !p.at(token.LParen) {
		return a
	}
	switch a.Name {
	case "aligned", "ext_vector_type", "vector_size", "reqd_work_group_size", "work_group_size_hint",
		"intel_reqd_sub_group_size", "opencl_unroll_hint":
		a.Args = p.arguments()
	case "vec_type_hint":
		a.Type = p.parenthesizedType()
	default:
		p.skipParentheses()
	}
	return a
}

func (p *Parser) skipParentheses() {
	for open := 0; ; {
		switch p.tok.Kind {
		case token.LParen:
			open++
		case token.RParen:
			open--
		case token.EOF:
			p.expect(token.RParen)
		}
		if p.advance(); open == 0 {
			return
		}
	}
}
