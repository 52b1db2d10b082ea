package syntax

import (
	"slices"

	"clinker/translate/token"
)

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
	name, all := p.tok.Text, p.tokens
	end := p.index + slices.IndexFunc(all[p.index:], func(t token.Token) bool { return t.Kind == token.PragmaEnd })
	// Its tokens are parsed as a unit of their own, so that no error can run on into the program.
	p.tokens = append(slices.Clone(all[p.index:end]), token.Token{Kind: token.EOF, Pos: all[end].Pos})
	lastError := p.lastError
	p.index, p.pragmas.reading = 0, true
	p.step()
	p.try(func() {
		switch name {
		case token.PragmaPack:
			p.packPragma()
		case token.PragmaUnroll, token.PragmaNoUnroll:
			hint := &Unroll{Never: name == token.PragmaNoUnroll}
			if !p.at(token.EOF) {
				hint.Count = p.conditional()
			}
			p.pragmas.unroll, p.pragmas.unrollAt = hint, end+1
		case token.PragmaContract:
			p.pragmas.contract = p.tok.Text != "OFF"
		}
	})
	p.tokens, p.index, p.lastError, p.pragmas.reading = all, end, lastError, false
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
