package syntax

import (
	"strings"

	"clinker/translate/token"
)

// expression: assignment {"," assignment}
func (p *Parser) expression() Expr {
	x := p.assignment()
	for p.at(token.Comma) {
		b := p.operator(x)
		b.Y, x = p.assignment(), b
	}
	return x
}

func (p *Parser) operator(left Expr) *Binary {
	b := &Binary{At: p.here(), Op: p.tok.Kind, Contract: p.pragmas.contract, X: left}
	p.advance()
	return b
}

// assignment: conditional [assignment-operator assignment]
func (p *Parser) assignment() Expr {
	x := p.conditional()
	if kind := p.tok.Kind; kind < token.Assign || kind > token.ShiftRightAssign {
		return x
	}
	p.nest()
	b := p.operator(x)
	b.Y = p.assignment()
	p.depth--
	return b
}

// conditional: binary ["?" [expression] ":" conditional]
func (p *Parser) conditional() Expr {
	x := p.binary(1)
	if !p.at(token.Question) {
		return x
	}
	p.nest()
	c := &Conditional{At: p.advance(), Cond: x}
	if !p.at(token.Colon) {
		c.Then = p.expression()
	}
	p.expect(token.Colon)
	c.Else = p.conditional()
	p.depth--
	return c
}

// binary: unary {binary-operator unary}
func (p *Parser) binary(minPrecedence int) Expr {
	x := p.unary()
	for p.tok.Kind.Precedence() >= minPrecedence {
		b := p.operator(x)
		b.Y, x = p.binary(b.Op.Precedence()+1), b
	}
	return x
}

// unary: unary-operator unary | (sizeof | _Alignof | vec_step) operand | cast | postfix
func (p *Parser) unary() (x Expr) {
	p.nest()
	switch op := p.tok.Kind; op {
	case token.Increment, token.Decrement, token.Plus, token.Minus, token.Star, token.Amp, token.Tilde, token.Not:
		x = &Unary{At: p.advance(), Op: op, X: p.unary()}
	case token.AndAnd:
		p.fail("the address of a label cannot be taken in OpenCL C")
	default:
		switch k := p.keyword(); {
		case k == Sizeof || k == Alignof || k == VecStep:
			x = p.typeQuery(k)
		case p.acceptKeyword(kwExtension):
			x = p.unary()
		case p.atParenthesizedType():
			x = p.cast(p.here(), p.parenthesizedType())
		default:
			x = p.postfix(p.primary())
		}
	}
	p.depth--
	return x
}

func (p *Parser) typeQuery(op Keyword) Expr {
	query := &TypeOperation{At: p.advance(), Op: op}
	if !p.atParenthesizedType() {
		query.X = p.unary()
		return query
	}
	at, t := p.here(), p.parenthesizedType()
	if p.at(token.LBrace) || p.at(token.LParen) {
		query.X = p.cast(at, t)
	} else {
		query.Type = t
	}
	return query
}

func (p *Parser) atParenthesizedType() bool {
	if !p.at(token.LParen) {
		return false
	}
	_, name := p.peek(1)
	return startsSpecifiers(name)
}

func (p *Parser) parenthesizedType() *Type {
	p.advance()
	t := p.typeName()
	p.expect(token.RParen)
	return t
}

// cast: "(" type ")" (initializer-list | "(" arguments ")" | unary)
func (p *Parser) cast(at At, t *Type) Expr {
	switch {
	case p.at(token.LBrace):
		return p.postfix(&Cast{At: at, Type: t, X: p.initializer()})
	case p.at(token.LParen) && isVector(&t.Specifiers, &t.Declarator) &&
		!p.atParenthesizedType() && !p.nextIs(token.LBrace):
		return p.postfix(&VectorLiteral{At: at, Type: t, Parts: p.arguments()})
	}
	return &Cast{At: at, Type: t, X: p.unary()}
}

// postfix: primary {"[" expression "]" | "(" arguments ")" | ("." | "->") identifier | "++" | "--"}
func (p *Parser) postfix(x Expr) Expr {
	for {
		switch op := p.tok.Kind; op {
		case token.LBracket:
			x = &Index{At: p.advance(), X: x, Index: p.expression()}
			p.expect(token.RBracket)
		case token.LParen:
			x = &Call{At: At(x.Pos()), Func: x, Args: p.arguments()}
		case token.Dot, token.Arrow:
			p.advance()
			name, at := p.identifier()
			x = &Member{At: at, Arrow: op == token.Arrow, X: x, Name: name}
		case token.Increment, token.Decrement:
			x = &Unary{At: p.advance(), Op: op, Postfix: true, X: x}
		default:
			return x
		}
	}
}

// arguments: "(" [assignment {"," assignment}] ")"
func (p *Parser) arguments() []Expr {
	p.expect(token.LParen)
	if p.accept(token.RParen) {
		return nil
	}
	args := make([]Expr, 0, 4)
	for more := true; more; more = p.accept(token.Comma) {
		args = append(args, p.assignment())
	}
	p.expect(token.RParen)
	return args
}

// primary: identifier | literal | "(" expression ")" | "(" block ")" | special-form
func (p *Parser) primary() Expr {
	switch t := p.tok; t.Kind {
	case token.Number, token.Char:
		return &Literal{At: p.advance(), Kind: t.Kind, Text: t.Text}
	case token.String:
		return p.stringLiteral()
	case token.LParen:
		at := p.advance()
		var x Expr
		if p.at(token.LBrace) {
			x = &StatementExpr{At: at, Body: p.block()}
		} else {
			x = p.expression()
		}
		p.expect(token.RParen)
		return x
	case token.Caret:
		p.fail("blocks are not supported")
	}
	if !p.atIdentifier() {
		return p.specialForm()
	}
	if p.name.class != Ordinary {
		p.fail("unexpected type name '%s': expected expression", p.name.Text)
	}
	name, at := p.identifier()
	return &Ident{At: at, Name: name}
}

func (p *Parser) stringLiteral() *String {
	if !p.at(token.String) {
		p.fail("expected string literal")
	}
	at := p.here()
	var value strings.Builder
	for ; p.at(token.String); p.advance() {
		piece, err := token.ParseString(p.tok.Text)
		if err != nil {
			p.errorf(p.tok.Pos, "%v", err)
		}
		value.WriteString(piece)
	}
	return &String{At: at, Value: value.String()}
}

// specialForm parses a keyword and its operands.
func (p *Parser) specialForm() (x Expr) {
	k := p.keyword()
	open := func() At {
		at := p.advance()
		p.expect(token.LParen)
		return at
	}
	secondType := func() *Type {
		p.expect(token.Comma)
		return p.typeName()
	}
	switch k {
	case kwTrue, kwFalse:
		return &BoolLiteral{At: p.advance(), Value: k == kwTrue}
	case AsType, ConvertVector:
		x = &TypeOperation{At: open(), Op: k, X: p.assignment(), Type: secondType()}
	case kwCompatible:
		x = &Compatible{At: open(), A: p.typeName(), B: secondType()}
	case kwOffsetof:
		offset := &Offsetof{At: open(), Type: p.typeName()}
		p.expect(token.Comma)
		name, at := p.identifier()
		offset.Path = p.designators([]Designator{{At: at, Field: name}})
		x = offset
	case kwGeneric:
		x = p.associations(&Selection{At: open(), X: p.assignment()})
	case kwAsm:
		p.fail("inline assembly is not supported")
	default:
		p.fail("expected expression")
	}
	p.expect(token.RParen)
	return x
}

// associations: {"," (type | default) ":" assignment}
func (p *Parser) associations(s *Selection) *Selection {
	for p.accept(token.Comma) {
		var t *Type
		if !p.acceptKeyword(kwDefault) {
			t = p.typeName()
		}
		p.expect(token.Colon)
		s.Types, s.Values = append(s.Types, t), append(s.Values, p.assignment())
	}
	return s
}

// initializer: assignment | "{" [item {"," item} [","]] "}"
// item: [designators "=" | identifier ":"] initializer
func (p *Parser) initializer() Expr {
	if !p.at(token.LBrace) {
		return p.assignment()
	}
	p.nest()
	list := &InitList{At: p.advance()}
	for !p.at(token.RBrace) {
		path := p.designators(nil)
		switch {
		case path != nil:
			p.expect(token.Assign)
		case p.atIdentifier() && p.nextIs(token.Colon):
			name, at := p.identifier()
			path = []Designator{{At: at, Field: name}}
			p.advance()
		}
		list.Items = append(list.Items, InitItem{path, p.initializer()})
		if !p.accept(token.Comma) {
			break
		}
	}
	p.expect(token.RBrace)
	p.depth--
	return list
}

// designators: {"." identifier | "[" conditional ["..." conditional] "]"}
func (p *Parser) designators(path []Designator) []Designator {
	for {
		var d Designator
		switch {
		case p.accept(token.Dot):
			d.Field, d.At = p.identifier()
		case p.at(token.LBracket):
			d.At = p.advance()
			d.Index, d.Last = p.valueRange()
			p.expect(token.RBracket)
		default:
			return path
		}
		path = append(path, d)
	}
}

func (p *Parser) valueRange() (first, last Expr) {
	first = p.conditional()
	if p.accept(token.Ellipsis) {
		last = p.conditional()
	}
	return first, last
}
