package syntax

import (
	"slices"

	"clinker/translate/token"
)

func (p *Parser) atDeclaration() bool {
	return startsSpecifiers(p.name) || p.keyword() == kwStaticAssert || p.atUnknownType()
}

// declaration: static-assert | specifiers [init-declarator {"," init-declarator}] ";" | specifiers declarator block
func (p *Parser) declaration(attributes []Attribute, external bool) Stmt {
	switch p.keyword() {
	case kwStaticAssert:
		return p.staticAssert()
	case kwAsm:
		p.fail("inline assembly is not supported")
	}
	start := p.index
	d := &Declaration{Specifiers: Specifiers{Attributes: attributes}}
	p.specifiers(&d.Specifiers)
	if p.accept(token.Semicolon) {
		if r, ok := d.Base.(*Record); ok {
			r.Alone = true
		}
		return d
	}
	for more := true; more; more = p.accept(token.Comma) {
		d.Declarators = append(d.Declarators, p.namedDeclarator())
		last := &d.Declarators[len(d.Declarators)-1]
		p.declare(last.Name, classOf(&d.Specifiers, last))
		params, isFunction := last.Params()
		if external && isIdentifierList(params) {
			p.oldStyleParameters(params)
		}
		if isFunction && p.at(token.LBrace) && len(d.Declarators) == 1 {
			if !external {
				p.fail("function definition is not allowed here")
			}
			d.Body = p.functionBody(params)
			return d
		}
		// Keeping the declaration spares an error at each use of its name.
		if p.accept(token.Assign) && !p.try(func() { last.Init = p.initializer() }) {
			last.Init = &Bad{last.At}
			p.skipStatement(start)
			p.accept(token.Semicolon)
			return d
		}
	}
	where := "at end of declaration"
	if external {
		where = "after top level declarator"
	}
	if !p.try(func() { p.semicolon(where) }) {
		p.skipStatement(start)
	}
	return d
}

func isIdentifierList(params []*Type) bool {
	return len(params) > 0 && params[0].Specifiers.Words == 0 && params[0].Specifiers.Base == nil
}

// oldStyleParameters gives their types to the parameters of "f(a, b) int a, b; { ... }".
func (p *Parser) oldStyleParameters(params []*Type) {
	for startsSpecifiers(p.name) {
		var s Specifiers
		p.specifiers(&s)
		for more := true; more; more = p.accept(token.Comma) {
			d := p.namedDeclarator()
			i := slices.IndexFunc(params, func(t *Type) bool { return t.Declarator.Name == d.Name })
			if i < 0 {
				p.fail("parameter named '%s' is missing", d.Name.Text)
			}
			params[i] = &Type{s, d}
		}
		p.semicolon("at end of declaration")
	}
}

func (p *Parser) functionBody(params []*Type) *Block {
	scope := p.openScope()
	for _, param := range params {
		p.declare(param.Declarator.Name, Ordinary)
	}
	body := p.block()
	p.closeScope(scope)
	return body
}

func classOf(s *Specifiers, d *Declarator) Class {
	switch {
	case !s.Words.Has(Typedef):
		return Ordinary
	case isVector(s, d):
		return VectorName
	}
	return TypeName
}

func isVector(s *Specifiers, d *Declarator) bool {
	makesVector := func(a Attribute) bool { return a.Name == "ext_vector_type" || a.Name == "vector_size" }
	named, ok := s.Base.(*Ident)
	return len(d.Steps) == 0 && (ok && named.Name.class == VectorName ||
		slices.ContainsFunc(s.Attributes, makesVector) || slices.ContainsFunc(d.Attributes, makesVector))
}

// static-assert: _Static_assert "(" conditional ["," string] ")" ";"
func (p *Parser) staticAssert() Stmt {
	s := &StaticAssert{At: p.advance()}
	p.expect(token.LParen)
	s.Cond = p.conditional()
	if p.accept(token.Comma) {
		s.Message = p.stringLiteral().Value
	}
	p.expect(token.RParen)
	p.semicolon("after '_Static_assert'")
	return s
}

// type: specifiers abstract-declarator
func (p *Parser) typeName() *Type {
	if !startsSpecifiers(p.name) {
		p.fail("expected a type")
	}
	t := p.parameter()
	if t.Declarator.Name != nil {
		p.errorf(t.Declarator.Pos(), "type name cannot declare '%s'", t.Declarator.Name.Text)
	}
	return t
}

// parameter: specifiers (declarator | abstract-declarator)
func (p *Parser) parameter() *Type {
	t := &Type{}
	p.specifiers(&t.Specifiers)
	t.Declarator.At = t.Specifiers.At
	p.declarator(&t.Declarator, false)
	return t
}

func (p *Parser) namedDeclarator() (d Declarator) {
	p.declarator(&d, true)
	return d
}

// declarator: {"*" qualifiers} [identifier | "(" declarator ")"] {array | parameters} attributes
func (p *Parser) declarator(d *Declarator, needsName bool) {
	p.nest()
	d.Attributes = p.attributes(d.Attributes)
	for p.at(token.Star) {
		d.Steps = append(d.Steps, Step{At: p.advance(), Kind: PointerStep, Qualifiers: p.qualifiers(d)})
	}
	// The suffixes bind before whatever stands within parentheses, and the last of them first.
	pointers := len(d.Steps)
	switch {
	case p.atIdentifier():
		d.Name, d.At = p.identifier()
	case p.at(token.LParen) && (needsName || !p.atParameters()):
		p.advance()
		p.declarator(d, needsName)
		p.expect(token.RParen)
	case p.at(token.Caret):
		p.fail("blocks are not supported")
	case needsName:
		p.fail("expected identifier or '('")
	}
	for p.at(token.LBracket) || p.at(token.LParen) {
		if len(d.Steps) > MaxDepth {
			p.fail("declarator is too complex")
		}
		suffix := p.suffix(d)
		d.Steps = slices.Insert(d.Steps, pointers, suffix)
	}
	d.Attributes = p.attributes(d.Attributes)
	p.depth--
}

func (p *Parser) atParameters() bool {
	kind, name := p.peek(1)
	return kind == token.RParen || startsSpecifiers(name)
}

func (p *Parser) qualifiers(d *Declarator) (words Words) {
	for {
		switch k := p.keyword(); {
		case k >= Const && k <= ReadWrite:
			words |= 1 << k
			p.advance()
		case k == kwAttribute:
			d.Attributes = p.attributes(d.Attributes)
		default:
			return words
		}
	}
}

// array: "[" [static] qualifiers [static] [assignment] "]"
// parameters: "(" [parameter {"," parameter} ["," "..."]] ")"
func (p *Parser) suffix(d *Declarator) Step {
	if p.at(token.LBracket) {
		s := Step{At: p.advance(), Kind: ArrayStep}
		p.acceptKeyword(Static)
		s.Qualifiers = p.qualifiers(d)
		p.acceptKeyword(Static)
		if !p.at(token.RBracket) {
			s.Length = p.assignment()
		}
		p.expect(token.RBracket)
		return s
	}
	s, scope := Step{At: p.advance(), Kind: FunctionStep}, p.openScope()
	for more := !p.at(token.RParen); more; more = p.accept(token.Comma) {
		if s.Variadic = p.accept(token.Ellipsis); s.Variadic {
			break
		}
		if p.name == nil {
			p.fail("expected parameter declarator")
		}
		param := p.parameter()
		p.declare(param.Declarator.Name, Ordinary)
		s.Params = append(s.Params, param)
	}
	p.closeScope(scope)
	p.expect(token.RParen)
	return s
}
