package syntax

import "clinker/translate/token"

// block: "{" {__label__ identifiers ";"} {item} "}"
func (p *Parser) block() *Block {
	// A pragma next to a brace is read as the parser steps over that brace, hence the order here.
	scope, contract := p.openScope(), p.pragmas.contract
	b := &Block{At: p.here()}
	p.expect(token.LBrace)
	for p.acceptKeyword(kwLabel) {
		for more := true; more; more = p.accept(token.Comma) {
			name, _ := p.identifier()
			b.Labels = append(b.Labels, name)
		}
		p.semicolon("after local label declaration")
	}
	for !p.at(token.RBrace) && !p.at(token.EOF) {
		at := p.here()
		var item Stmt
		if !p.recovering(func() { item = p.item() }) {
			item = &Bad{at}
		}
		if item != nil {
			b.Items = append(b.Items, item)
		}
	}
	p.closeScope(scope)
	p.pragmas.contract = contract
	if !p.accept(token.RBrace) {
		p.errorf(p.endOfPrevious(), "expected '}'")
	}
	return b
}

// item: label | declaration | statement
func (p *Parser) item() Stmt {
	if p.atLabel() {
		return p.label()
	}
	for p.acceptKeyword(kwExtension) {
		continue
	}
	attributes := p.attributes(nil)
	if p.atDeclaration() {
		return p.declaration(attributes, false)
	}
	return p.attributedStatement(attributes)
}

func (p *Parser) atLabel() bool {
	k := p.keyword()
	return k == kwCase || k == kwDefault || p.atIdentifier() && p.nextIs(token.Colon)
}

// label: (identifier | case range | default) ":"
func (p *Parser) label() (label Stmt) {
	switch p.keyword() {
	case kwCase:
		c := &Case{At: p.advance()}
		c.Value, c.Last = p.valueRange()
		label = c
	case kwDefault:
		label = &Case{At: p.advance()}
	default:
		name, at := p.identifier()
		label = &Label{At: at, Name: name}
	}
	p.expect(token.Colon)
	return label
}

// statement parses the body of another statement. Labels go into a block with what they label.
func (p *Parser) statement() Stmt {
	if !p.atLabel() {
		return p.attributedStatement(p.attributes(nil))
	}
	b := &Block{At: p.here()}
	for p.atLabel() {
		b.Items = append(b.Items, p.label())
	}
	if s := p.statement(); s != nil {
		b.Items = append(b.Items, s)
	}
	return b
}

func (p *Parser) attributedStatement(attributes []Attribute) Stmt {
	var unroll *Unroll
	if p.pragmas.unrollAt == p.index {
		unroll = p.pragmas.unroll
	}
	p.nest()
	s := p.plainStatement()
	p.depth--
	loop, isLoop := s.(*Loop)
	for _, a := range attributes {
		if a.Name != "opencl_unroll_hint" {
			continue
		}
		if !isLoop {
			p.diags.Errorf(a.Pos(), "'opencl_unroll_hint' attribute only applies to 'for', 'while', and 'do' statements")
		}
		unroll = &Unroll{}
		if len(a.Args) > 0 {
			unroll.Count = a.Args[0]
		}
	}
	if isLoop {
		loop.Unroll = unroll
	}
	return s
}

// plainStatement: block | if | switch | loop | jump | [expression] ";"
func (p *Parser) plainStatement() Stmt {
	switch k := p.keyword(); k {
	case kwIf:
		s := &If{At: p.advance(), Cond: p.condition("if"), Then: p.statement()}
		if p.acceptKeyword(kwElse) {
			s.Else = p.statement()
		}
		return s
	case kwSwitch:
		return &Switch{At: p.advance(), X: p.condition("switch"), Body: p.statement()}
	case kwWhile:
		return &Loop{At: p.advance(), Cond: p.condition("while"), Body: p.statement()}
	case kwDo:
		s := &Loop{At: p.advance(), TestLast: true, Body: p.statement()}
		if !p.acceptKeyword(kwWhile) {
			p.fail("expected 'while' in do/while loop")
		}
		s.Cond = p.condition("do/while")
		p.semicolon("after do/while statement")
		return s
	case kwFor:
		return p.forStatement()
	case kwGoto, kwBreak, kwContinue, kwReturn:
		return p.jump(k)
	}
	switch {
	case p.at(token.LBrace):
		return p.block()
	case p.accept(token.Semicolon):
		return nil
	case p.tok.Text == "asm" && (p.nextIs(token.LParen) || p.nextIs(token.Identifier)):
		p.fail("inline assembly is not supported")
	}
	x := p.expression()
	p.semicolon("after expression")
	return x
}

func (p *Parser) condition(statement string) Expr {
	if !p.accept(token.LParen) {
		p.fail("expected '(' after '%s'", statement)
	}
	x := p.expression()
	p.expect(token.RParen)
	return x
}

// for: for "(" (declaration | [expression] ";") [expression] ";" [expression] ")" statement
func (p *Parser) forStatement() Stmt {
	s, scope := &Loop{At: p.advance()}, p.openScope()
	if !p.accept(token.LParen) {
		p.fail("expected '(' after 'for'")
	}
	clause := func(end token.Kind) (x Expr) {
		if !p.at(end) {
			x = p.expression()
		}
		if !p.accept(end) {
			p.fail("expected '%v' in 'for' statement specifier", end)
		}
		return x
	}
	if p.atDeclaration() {
		s.Init = p.declaration(nil, false)
	} else {
		s.Init = clause(token.Semicolon)
	}
	s.Cond, s.Step, s.Body = clause(token.Semicolon), clause(token.RParen), p.statement()
	p.closeScope(scope)
	return s
}

// jump: (goto identifier | break | continue | return [expression]) ";"
func (p *Parser) jump(k Keyword) (s Stmt) {
	at := p.advance()
	switch k {
	case kwGoto:
		name, at := p.identifier()
		s = &Goto{At: at, Name: name}
	case kwBreak:
		s = &Break{at}
	case kwContinue:
		s = &Continue{at}
	default:
		r := &Return{At: at}
		if !p.at(token.Semicolon) {
			r.X = p.expression()
		}
		s = r
	}
	if !p.accept(token.Semicolon) {
		p.semicolon("after " + k.String() + " statement")
	}
	return s
}
