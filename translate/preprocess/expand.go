package preprocess

import (
	"clinker/translate/source"
	"clinker/translate/token"
)

// expansion is a run of tokens that is read before the rest of the file.
type expansion struct {
	rest []token.Token
	// macro is nil for an argument or a directive's operands, beyond whose end nothing is read.
	macro *macro
	// pos, if set, replaces the tokens' own.
	pos    source.Pos
	buffer []token.Token // to be recycled
}

// call is one use of a macro.
type call struct {
	*macro
	pos source.Pos
	// tokens holds the arguments, each followed by its comma or parenthesis.
	tokens []token.Token
	args   []argument
}

type argument struct {
	start, end int
	expanded   []token.Token // nil until needed
}

// raw returns an argument as it was written. The variable arguments may have been left out.
func (c *call) raw(param int32) []token.Token {
	if int(param) >= len(c.args) {
		return nil
	}
	return c.tokens[c.args[param].start:c.args[param].end]
}

// next returns the next token that is no macro.
func (p *preprocessor) next() token.Token {
	for {
		t := p.nextRaw()
		if t.Kind != token.Identifier || t.Flags&token.NoExpand != 0 {
			return t
		}
		m := p.lookup(t.Text)
		switch {
		case m == nil && p.inIf && t.Text == "defined":
			return p.definedOperator(t)
		case m == nil:
			return t
		case m.active:
			t.Flags |= token.NoExpand
			return t
		case m.compute != nil:
			return m.compute(p, t)
		case m.function && p.peek() != token.LParen:
			return t
		}
		p.expand(m, t)
	}
}

// current drops the finished expansions, and returns the one to read from; nil means the file.
func (p *preprocessor) current() *expansion {
	for len(p.expansions) > 0 {
		e := &p.expansions[len(p.expansions)-1]
		if len(e.rest) > 0 || e.macro == nil {
			return e
		}
		e.macro.active = false
		p.recycle(e.buffer)
		p.expansions = p.expansions[:len(p.expansions)-1]
	}
	return nil
}

func (p *preprocessor) nextRaw() (t token.Token) {
	space := p.space
	p.space = 0
	if e := p.current(); e == nil {
		t = p.nextInFile()
	} else if len(e.rest) > 0 && !p.ended {
		t, e.rest = e.rest[0], e.rest[1:]
		if e.pos != 0 {
			t.Pos = e.pos
		}
	}
	t.Flags |= space
	return t
}

func (p *preprocessor) peek() token.Kind {
	if e := p.current(); e != nil {
		return at(e.rest, 0).Kind
	}
	return p.file.ahead.Kind
}

// expand makes a macro's expansion the next thing to be read.
func (p *preprocessor) expand(m *macro, name token.Token) {
	e := expansion{rest: m.body, macro: m, pos: name.Pos}
	if m.paramOf != nil {
		var few [8]argument
		c := call{macro: m, pos: name.Pos, tokens: p.buffer(), args: few[:0]}
		if m.function {
			if c.tokens, c.args = p.collect(c.tokens, c.args, m); !p.checkArguments(&c, name) {
				return
			}
		}
		e.buffer = p.substitute(p.buffer(), &c, 0, len(m.body))
		e.rest, e.pos = e.buffer, 0
		p.recycle(c.tokens)
		for _, a := range c.args {
			p.recycle(a.expanded)
		}
		if len(e.rest) > 0 {
			e.rest[0].Flags &^= token.SpaceBefore
		}
	}
	p.charge(len(e.rest)+1, name.Pos)
	p.space = name.Flags & token.SpaceBefore
	m.active = true
	p.expansions = append(p.expansions, e)
}

// collect reads a call's arguments, from its opening parenthesis on. There are none if the call never closes.
func (p *preprocessor) collect(tokens []token.Token, args []argument, m *macro) ([]token.Token, []argument) {
	p.collecting++
	defer func() { p.collecting-- }()
	p.nextRaw()
	for start, depth := 0, 1; depth > 0; {
		t := p.nextRaw()
		depth += parenStep(t)
		inLast := m.variadic && len(args) == len(m.params)-1
		switch {
		case t.Kind == token.EOF:
			return tokens, nil
		case depth == 0, depth == 1 && t.Kind == token.Comma && !inLast:
			args = append(args, argument{start: start, end: len(tokens)})
			start = len(tokens) + 1
		case t.Kind == token.Identifier && len(p.expansions) > 0:
			// The macro may be over by the time that the argument is expanded.
			if named := p.macros[t.Text]; named != nil && named.active {
				t.Flags |= token.NoExpand
			}
		}
		tokens = append(tokens, t)
		p.checkSize(len(tokens), t.Pos)
	}
	return tokens, args
}

func (p *preprocessor) checkArguments(c *call, name token.Token) bool {
	p.charge(len(c.tokens), name.Pos)
	switch given, wanted := len(c.args), len(c.params); {
	case p.ended:
		return false
	case given == 0:
		p.diags.Errorf(name.Pos, "unterminated function-like macro invocation")
	case given == wanted, wanted == 0 && len(c.tokens) == 1, given == wanted-1 && c.variadic:
		return true
	case given < wanted:
		p.diags.Errorf(name.Pos, "too few arguments provided to function-like macro invocation")
	default:
		p.diags.Errorf(name.Pos, "too many arguments provided to function-like macro invocation")
	}
	p.diags.Notef(c.macro.pos, "macro '%s' defined here", name.Text)
	return false
}

// expandAll expands tokens as if they were all that is left of the file. The result is not nil.
func (p *preprocessor) expandAll(tokens []token.Token) []token.Token {
	result := p.buffer()
	if p.nesting >= maxNesting {
		p.fatalf(at(tokens, 0).Pos, "macro arguments are nested too deeply")
		return result
	}
	p.nesting++
	depth := len(p.expansions)
	p.expansions = append(p.expansions, expansion{rest: tokens})
	for t := p.next(); t.Kind != token.EOF; t = p.next() {
		result = append(result, t)
		p.checkSize(len(result), t.Pos)
	}
	p.expansions = p.expansions[:depth]
	p.nesting--
	return result
}

func (p *preprocessor) buffer() []token.Token {
	if len(p.spare) == 0 {
		return make([]token.Token, 0, 16)
	}
	last := p.spare[len(p.spare)-1]
	p.spare = p.spare[:len(p.spare)-1]
	return last
}

func (p *preprocessor) recycle(buffer []token.Token) {
	if buffer != nil {
		p.spare = append(p.spare, buffer[:0])
	}
}
