package preprocess

import (
	"slices"

	"clinker/translate/source"
	"clinker/translate/token"
)

const variadicName = "__VA_ARGS__"

type macro struct {
	pos      source.Pos
	function bool
	variadic bool
	params   []string
	body     []token.Token
	// paramOf gives the index of the parameter that each token of the body names, or -1.
	// It is nil where the body needs neither substitution nor pasting.
	paramOf []int32
	// compute stands in for the body of a macro such as __LINE__.
	compute func(p *preprocessor, name token.Token) token.Token
	// active is set while the macro's expansion is being read.
	active bool
}

// lookup returns the macro of that name, or nil.
func (p *preprocessor) lookup(name string) *macro {
	if m, known := p.macros[name]; known || !mayBePredefined(name) {
		return m
	}
	shared := predefined()[name]
	if shared == nil {
		return nil
	}
	own := *shared
	p.macros[name] = &own
	return &own
}

// macroName checks the operand of a directive that starts with a macro's name.
func (p *preprocessor) macroName(pos source.Pos, line []token.Token) (string, bool) {
	switch {
	case len(line) == 0:
		p.diags.Errorf(pos, "macro name missing")
	case line[0].Kind != token.Identifier:
		p.diags.Errorf(line[0].Pos, "macro name must be an identifier")
	case line[0].Text == "defined":
		p.diags.Errorf(line[0].Pos, "'defined' cannot be used as a macro name")
	default:
		return line[0].Text, true
	}
	return "", false
}

func (p *preprocessor) undefine(pos source.Pos, line []token.Token) {
	if name, ok := p.macroName(pos, line); ok {
		p.macros[name] = nil
	}
}

func (p *preprocessor) define(pos source.Pos, line []token.Token) {
	name, ok := p.macroName(pos, line)
	if !ok {
		return
	}
	m := parseMacro(line, p.diags)
	if m == nil {
		return
	}
	if old := p.lookup(name); old != nil && !old.equals(m) {
		p.diags.Warnf(m.pos, "'%s' macro redefined", name)
		if old.pos != 0 {
			p.diags.Notef(old.pos, "previous definition is here")
		}
	}
	p.macros[name] = m
}

func (m *macro) equals(other *macro) bool {
	return m.function == other.function && m.variadic == other.variadic && m.compute == nil &&
		slices.Equal(m.params, other.params) && spell(m.body, verbatim) == spell(other.body, verbatim)
}

// parseMacro reads a definition, from its name on. It returns nil after an error.
func parseMacro(line []token.Token, diags *source.Diagnostics) *macro {
	m := &macro{pos: line[0].Pos}
	body := line[1:]
	var index map[string]int32
	if t := at(body, 0); t.Kind == token.LParen && t.Flags&token.SpaceBefore == 0 {
		m.function, index = true, map[string]int32{}
		size, problem := m.parseParams(body, index)
		if problem != "" {
			diags.Errorf(body[min(size, len(body)-1)].Pos, "%s in macro parameter list", problem)
			return nil
		}
		body = body[size:]
	}
	m.body = slices.Clone(body)
	if len(body) > 0 {
		m.body[0].Flags = 0
	}
	if !m.function && !slices.ContainsFunc(body, func(t token.Token) bool { return t.Kind == token.HashHash }) {
		return m
	}
	m.paramOf = make([]int32, len(body))
	for i, t := range body {
		m.paramOf[i] = -1
		if t.Kind == token.Identifier {
			m.paramOf[i] = index[t.Text] - 1
		}
	}
	if i, problem := m.checkOperators(); problem != "" {
		diags.Errorf(body[i].Pos, "%s", problem)
		return nil
	}
	return m
}

// parseParams reads "(" names ")", and numbers the names from 1 in index. It returns how far it read.
func (m *macro) parseParams(list []token.Token, index map[string]int32) (size int, problem string) {
	if at(list, 1).Kind == token.RParen {
		return 2, ""
	}
	for i := 1; ; i++ {
		name := variadicName
		if t := at(list, i); t.Kind == token.Identifier {
			name = t.Text
			i++
		} else if t.Kind != token.Ellipsis {
			return i, "expected identifier"
		}
		if index[name] != 0 {
			return i - 1, "duplicate name '" + name + "'"
		}
		m.params = append(m.params, name)
		index[name] = int32(len(m.params))
		if m.variadic = at(list, i).Kind == token.Ellipsis; m.variadic {
			i++
		}
		switch kind := at(list, i).Kind; {
		case kind == token.RParen:
			return i + 1, ""
		case kind == token.EOF || m.variadic:
			return i, "missing ')'"
		case kind != token.Comma:
			return i, "expected comma"
		}
	}
}

// checkOperators finds a #, ## or __VA_OPT__ that lacks an operand.
func (m *macro) checkOperators() (index int, problem string) {
	optionalEnd := -1
	for i, t := range m.body {
		last := i == len(m.body)-1
		switch {
		case t.Kind == token.HashHash && (i == 0 || last || i+1 == optionalEnd):
			return i, "'##' cannot appear at either end of a macro expansion"
		case t.Kind == token.Hash && m.function && (last || m.paramOf[i+1] < 0 && !m.opensOptional(i+1)):
			return i, "'#' is not followed by a macro parameter"
		case m.opensOptional(i):
			nested := i < optionalEnd
			if optionalEnd = closingParen(m.body, i+1); nested || optionalEnd < 0 || m.body[i+2].Kind == token.HashHash {
				return i, "invalid use of __VA_OPT__"
			}
		}
	}
	return 0, ""
}

func (m *macro) opensOptional(i int) bool { return m.variadic && m.body[i].Text == "__VA_OPT__" }

// closingParen returns the index of the parenthesis that closes tokens[open], or -1.
func closingParen(tokens []token.Token, open int) int {
	if at(tokens, open).Kind != token.LParen {
		return -1
	}
	depth := 0
	for i := open; i < len(tokens); i++ {
		if depth += parenStep(tokens[i]); depth == 0 {
			return i
		}
	}
	return -1
}

func parenStep(t token.Token) int {
	switch t.Kind {
	case token.LParen:
		return 1
	case token.RParen:
		return -1
	default:
		return 0
	}
}
