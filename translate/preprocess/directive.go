package preprocess

import (
	"strconv"

	"clinker/translate/source"
	"clinker/translate/token"
)

// conditional is an open #if.
type conditional struct {
	pos            source.Pos
	taken, hasElse bool
}

// readDirective reads the line after a #.
func (p *preprocessor) readDirective() (name token.Token, operands []token.Token) {
	p.line = p.file.appendLine(p.line[:0])
	return at(p.line, 0), p.line[min(1, len(p.line)):]
}

func (p *preprocessor) directive(hash token.Token) {
	name, operands := p.readDirective()
	switch name.Text {
	case "", "ident", "sccs":
	case "define":
		p.define(name.Pos, operands)
	case "undef":
		p.undefine(name.Pos, operands)
	case "include", "include_next":
		p.include(name, operands)
	case "if", "ifdef", "ifndef":
		taken := p.test(name, operands)
		p.file.conditionals = append(p.file.conditionals, conditional{pos: name.Pos, taken: taken})
		if !taken {
			p.skipGroups()
		}
	case "elif", "elifdef", "elifndef", "else", "endif":
		if !p.nextGroup(name, operands) {
			p.skipGroups()
		}
	case "line":
		p.setLine(name.Pos, p.expandAll(operands))
	case "error":
		p.diags.Errorf(name.Pos, "%s", spell(operands, verbatim))
	case "warning":
		p.diags.Warnf(name.Pos, "%s", spell(operands, verbatim))
	case "pragma":
		p.pragma(hash.Pos, operands)
	default:
		if name.Kind == token.Number { // another preprocessor's line marker
			p.setLine(name.Pos, p.line)
		} else {
			p.diags.Errorf(name.Pos, "invalid preprocessing directive")
		}
	}
}

// test evaluates the condition of a directive that opens a group.
func (p *preprocessor) test(directive token.Token, operands []token.Token) bool {
	switch directive.Text {
	case "else":
		return true
	case "if", "elif":
		return p.evaluate(directive.Pos, operands)
	}
	name, ok := p.macroName(directive.Pos, operands)
	return ok && (p.lookup(name) != nil) == (directive.Text == "ifdef" || directive.Text == "elifdef")
}

// nextGroup obeys a directive that ends a group, and reports whether the lines after it count.
func (p *preprocessor) nextGroup(directive token.Token, operands []token.Token) bool {
	open := p.file.conditionals
	if len(open) == 0 {
		p.diags.Errorf(directive.Pos, "#%s without #if", directive.Text)
		return true
	}
	c := &open[len(open)-1]
	if directive.Text == "endif" {
		p.file.conditionals = open[:len(open)-1]
		return true
	}
	if c.hasElse {
		p.diags.Errorf(directive.Pos, "#%s after #else", directive.Text)
	}
	c.hasElse = directive.Text == "else"
	if c.taken {
		return false
	}
	c.taken = p.test(directive, operands)
	return c.taken
}

// skipGroups passes lines until one of the innermost conditional's directives lets them count again.
func (p *preprocessor) skipGroups() {
	for depth := 0; p.file.ahead.Kind != token.EOF; {
		if t := p.file.next(); t.Kind != token.Hash || t.Flags&token.StartsLine == 0 {
			continue
		}
		switch name, operands := p.readDirective(); name.Text {
		case "if", "ifdef", "ifndef":
			depth++
		case "elif", "elifdef", "elifndef", "else", "endif":
			if depth == 0 && p.nextGroup(name, operands) {
				return
			}
			if depth > 0 && name.Text == "endif" {
				depth--
			}
		}
	}
}

func (p *preprocessor) setLine(pos source.Pos, operands []token.Token) {
	line, err := strconv.ParseUint(at(operands, 0).Text, 10, 31)
	if err != nil {
		p.diags.Errorf(pos, "#line directive requires a positive integer argument")
		return
	}
	name := p.diags.Files.Position(pos).File
	if len(operands) > 1 {
		var ok bool
		if name, ok = stringValue(operands[1]); !ok {
			p.diags.Errorf(operands[1].Pos, "invalid filename for #line directive")
			return
		}
	}
	p.file.file.Rename(max(pos, p.file.lineEnd), name, int(line))
}

func stringValue(t token.Token) (string, bool) {
	if t.Kind != token.String {
		return "", false
	}
	value, err := token.ParseString(t.Text)
	return value, err == nil
}
