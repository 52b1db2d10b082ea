package preprocess

import (
	"slices"
	"strings"

	"clinker/translate/source"
	"clinker/translate/token"
)

// substitute appends a part of a macro's body, with the arguments in place and # and ## applied.
func (p *preprocessor) substitute(out []token.Token, c *call, from, to int) []token.Token {
	var space token.Flags // left by an operand that came to nothing
	hasLeft := false      // whether a ## here would have something on its left
	for i := from; i < to && !p.ended; i++ {
		pasting := c.body[i].Kind == token.HashHash
		if pasting {
			if i++; c.body[i].Kind == token.HashHash {
				i--
				continue
			}
		} else {
			space |= c.body[i].Flags & token.SpaceBefore
			hasLeft = false
		}
		start := len(out)
		if pasting && c.elidesComma(i) {
			if c.omitsVariadic() && hasLeft {
				out, hasLeft = out[:start-1], false
			}
			out = append(out, c.raw(c.paramOf[i])...)
			continue
		}
		out, i = p.appendOperand(out, c, i, pasting)
		p.checkSize(len(out), c.pos)
		if len(out) == start {
			continue
		}
		if !hasLeft {
			out[start].Flags = out[start].Flags&^token.SpaceBefore | space
		} else if p.paste(&out[start-1], out[start], c.pos) {
			out = slices.Delete(out, start, start+1)
		}
		space, hasLeft = 0, true
	}
	return out
}

// elidesComma reports whether body[i] ends GNU's ", ## __VA_ARGS__".
func (c *call) elidesComma(i int) bool {
	return c.variadic && int(c.paramOf[i]) == len(c.params)-1 && c.body[i-2].Kind == token.Comma
}

// omitsVariadic reports whether the call has no variable arguments, not even an empty one after a comma.
func (c *call) omitsVariadic() bool { return len(c.args) < len(c.params) || len(c.tokens) == 1 }

// appendOperand appends what the body gives from index i on, and returns the last index that it used.
func (p *preprocessor) appendOperand(out []token.Token, c *call, i int, pasting bool) ([]token.Token, int) {
	t := c.body[i]
	switch param := c.paramOf[i]; {
	case param >= 0 && (pasting || at(c.body, i+1).Kind == token.HashHash):
		return append(out, c.raw(param)...), i
	case param >= 0:
		return append(out, p.expandedArgument(c, param)...), i
	case t.Kind == token.Hash && c.function:
		start := len(out)
		out, i = p.appendOperand(out, c, i+1, true)
		text := stringize(out[start:])
		p.charge(len(text), c.pos)
		return append(out[:start], token.Token{Kind: token.String, Pos: c.pos, Text: text}), i
	case c.opensOptional(i):
		end := closingParen(c.body, i+1)
		if len(p.expandedArgument(c, int32(len(c.params)-1))) > 0 {
			out = p.substitute(out, c, i+2, end)
		}
		return out, end
	}
	t.Pos = c.pos
	return append(out, t), i
}

func (p *preprocessor) expandedArgument(c *call, param int32) []token.Token {
	raw := c.raw(param)
	if !slices.ContainsFunc(raw, func(t token.Token) bool { return t.Kind == token.Identifier }) {
		return raw
	}
	if c.args[param].expanded == nil {
		c.args[param].expanded = p.expandAll(raw)
	}
	return c.args[param].expanded
}

// paste joins right to left, and reports whether they make a token.
func (p *preprocessor) paste(left *token.Token, right token.Token, pos source.Pos) bool {
	text := left.Text + right.Text
	p.charge(len(text)/8, pos)
	kind, size := scan(text)
	if size < len(text) {
		p.diags.Errorf(pos, "pasting formed '%s', an invalid preprocessing token", text)
		return false
	}
	*left = token.Token{Kind: kind, Flags: left.Flags & token.SpaceBefore, Pos: pos, Text: text}
	return true
}

var literalEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func stringize(tokens []token.Token) string {
	text := spell(tokens, func(t token.Token) string {
		if t.Kind == token.String || t.Kind == token.Char {
			return literalEscaper.Replace(t.Text)
		}
		return t.Text
	})
	// A last, lone backslash would escape the closing quote.
	if backslashes := len(text) - len(strings.TrimRight(text, `\`)); backslashes%2 == 1 {
		text = text[:len(text)-1]
	}
	if literal := `"` + text + `"`; Classify(literal) == token.String {
		return literal
	}
	// A stray quote or backslash would end the string early.
	return `"` + literalEscaper.Replace(spell(tokens, func(t token.Token) string { return t.Text })) + `"`
}
