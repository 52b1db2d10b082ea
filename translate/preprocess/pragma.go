package preprocess

import (
	"slices"
	"strings"

	"clinker/translate/source"
	"clinker/translate/token"
)

var literalUnescaper = strings.NewReplacer(`\\`, `\`, `\"`, `"`)

// pragmaOperator = "_Pragma" "(" string ")"
func (p *preprocessor) pragmaOperator(operator token.Token) {
	operand, ok := p.parenthesized(operator, p.next)
	if !ok {
		return
	}
	if len(operand) != 1 || operand[0].Kind != token.String {
		p.diags.Errorf(operator.Pos, "_Pragma takes a parenthesized string literal")
		return
	}
	quoted := strings.TrimPrefix(operand[0].Text, "L")
	if !p.hasRoom(int64(len(quoted)), operator.Pos) {
		return
	}
	line := tokenize(literalUnescaper.Replace(quoted[1:len(quoted)-1]), p.diags, "<_Pragma>")
	for i := range line {
		line[i].Pos = operator.Pos
	}
	p.pragma(operator.Pos, line)
}

// pragma obeys a pragma or passes it on. Like Clang, it says nothing about one that it does not know.
func (p *preprocessor) pragma(pos source.Pos, line []token.Token) {
	name, operands := at(line, 0).Text, line[min(1, len(line)):]
	if name == "OPENCL" || name == "STDC" || name == "GCC" {
		name, operands = name+" "+at(line, 1).Text, line[min(2, len(line)):]
	}
	switch name {
	case "once":
		if p.once == nil {
			p.once = map[string]bool{}
		}
		p.once[p.file.header.identity()] = true
	case "push_macro", "pop_macro":
		p.stackMacro(pos, name, operands)
	case "message", "GCC warning":
		p.diags.Warnf(pos, "%s", messageOf(p.expandAll(operands)))
	case "GCC error":
		p.diags.Errorf(pos, "%s", messageOf(p.expandAll(operands)))
	case token.PragmaPack:
		p.passOn(pos, name, p.expandAll(operands))
	case token.PragmaUnroll, token.PragmaNoUnroll:
		if p.collecting == 0 { // among a macro's arguments it would be parted from its loop
			p.passOn(pos, name, p.expandAll(operands))
		}
	case token.PragmaContract, "STDC FP_CONTRACT":
		if state := spell(operands, verbatim); state == "ON" || state == "OFF" || state == "DEFAULT" {
			p.passOn(pos, token.PragmaContract, operands)
		} else {
			p.diags.Warnf(pos, "expected 'ON' or 'OFF' or 'DEFAULT' in pragma")
		}
	case token.PragmaExtension:
		p.extension(pos, operands)
	}
}

func (p *preprocessor) passOn(pos source.Pos, name string, operands []token.Token) {
	p.emit(token.Token{Kind: token.Pragma, Pos: pos, Text: name})
	for _, t := range operands {
		p.emit(t)
	}
	p.emit(token.Token{Kind: token.PragmaEnd, Pos: pos})
}

func (p *preprocessor) extension(pos source.Pos, operands []token.Token) {
	name, behavior := at(operands, 0), at(operands, 2).Text
	switch {
	case name.Kind != token.Identifier || at(operands, 1).Kind != token.Colon || behavior != "enable" && behavior != "disable":
		p.diags.Warnf(pos, "expected 'NAME : enable' or 'NAME : disable' in '#pragma OPENCL EXTENSION' - ignoring")
	case name.Text == "all" && behavior == "enable":
		p.diags.Warnf(name.Pos, "expected 'disable' for all extensions - ignoring")
	case name.Text != "all" && !slices.Contains(p.Target.Extensions(), name.Text):
		p.diags.Warnf(name.Pos, "unsupported OpenCL extension '%s' - ignoring", name.Text)
	default:
		p.passOn(pos, token.PragmaExtension, operands[:3])
	}
}

func (p *preprocessor) stackMacro(pos source.Pos, pragma string, operands []token.Token) {
	name, ok := stringValue(at(operands, 1))
	stack := p.pushed[name]
	switch {
	case !ok || name == "" || closingParen(operands, 0) != 2:
		p.diags.Errorf(pos, "pragma %s requires a parenthesized string", pragma)
	case pragma == "push_macro":
		if p.pushed == nil {
			p.pushed = map[string][]*macro{}
		}
		p.pushed[name] = append(stack, p.lookup(name))
	case len(stack) == 0:
		p.diags.Warnf(pos, "pragma pop_macro could not pop '%s', no matching push_macro", name)
	default:
		p.macros[name], p.pushed[name] = stack[len(stack)-1], stack[:len(stack)-1]
	}
}

// messageOf joins the strings among a pragma's operands.
func messageOf(operands []token.Token) string {
	var message strings.Builder
	for _, t := range operands {
		text, _ := stringValue(t)
		message.WriteString(text)
	}
	return message.String()
}
