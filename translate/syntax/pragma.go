package syntax

import "clinker/translate/token"

// pragmaState is what the pragmas so far have set.
type pragmaState struct {
	reading   bool
	contract  bool
	pack      int
	packStack []int
	// unroll applies to a loop that starts at token unrollAt.
	unroll   *Unroll
	unrollAt int
}

// pragma obeys the pragma at the current token, and stops at its PragmaEnd.
func (p *Parser) pragma() {
	name, end := p.tok.Text, p.index
	for end < len(p.tokens)-1 && p.tokens[end].Kind != token.PragmaEnd {
		end++
	}
	p.pragmas.reading = true
	all := p.tokens
	p.tokens = all[:end+1]
	p.step()
	p.try(func() {
		switch name {
		case token.PragmaPack:
			p.packPragma()
		case token.PragmaUnroll, token.PragmaNoUnroll:
			hint := &Unroll{Never: name == token.PragmaNoUnroll}
			if !p.at(token.PragmaEnd) {
				hint.Count = p.conditional()
			}
			p.pragmas.unroll, p.pragmas.unrollAt = hint, end+1
		case token.PragmaContract:
			p.pragmas.contract = p.tok.Text != "OFF"
		case token.PragmaExtension:
			if p.tokens[end-1].Text == "enable" {
				p.config.EnableExtension(p.tok.Text, p.tok.Pos)
			}
		}
	})
	p.tokens, p.index, p.pragmas.reading = all, end, false
}

// pack: "(" [push | pop] ["," identifier] [[","] number] ")"
func (p *Parser) packPragma() {
	state := &p.pragmas
	p.expect(token.LParen)
	switch {
	case p.at(token.RParen):
		state.pack = 0
	case p.tok.Text == "push":
		state.packStack = append(state.packStack, state.pack)
	case p.tok.Text == "pop":
		last := len(state.packStack) - 1
		if last < 0 {
			p.fail("#pragma pack(pop) with an empty stack")
		}
		state.pack, state.packStack = state.packStack[last], state.packStack[:last]
	}
	for p.at(token.Identifier) || p.at(token.Comma) {
		p.advance()
	}
	if p.at(token.Number) {
		n, err := token.ParseNumber(p.tok.Text)
		if err != nil || n.IsFloat || n.Value > 16 || n.Value&(n.Value-1) != 0 {
			p.fail("expected #pragma pack parameter to be '1', '2', '4', '8', or '16'")
		}
		state.pack = int(n.Value)
		p.advance()
	}
	p.expect(token.RParen)
}
