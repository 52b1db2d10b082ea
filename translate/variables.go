package translate

import (
	"fmt"
	"strings"

	"clinker/translate/ir"
	"clinker/translate/lower"
)

// MaxVariableBytes bounds one program-scope variable, and maxVariablesBytes all of a program's together.
const (
	MaxVariableBytes  = 128 << 20
	maxVariablesBytes = 1 << 30
)

// VariableBytes is the size of the program's variables in the global address space.
func (p *Program) VariableBytes() (total uint64) {
	for _, g := range p.definitions(ir.GlobalPtr) {
		total += g.Size
	}
	return total
}

func (p *Program) definitions(space ir.Type) (globals []*ir.Global) {
	for _, u := range p.units {
		for _, g := range u.module.Globals {
			if g.Space == space && !g.Declared {
				globals = append(globals, g)
			}
		}
	}
	return globals
}

// layOutVariables gives an executable that has variables one block of data for them. Its constants go there too,
// since a kernel may leave the address of one in a variable.
func (p *Program) layOutVariables(log *strings.Builder) (ok bool) {
	variables := p.definitions(ir.GlobalPtr)
	for _, g := range variables {
		if g.Size > MaxVariableBytes {
			fmt.Fprintf(log, "error: variable '%s' has %d bytes, and the limit is %d\n", g.Name, g.Size, MaxVariableBytes)
			return false
		}
	}
	if total := p.VariableBytes(); total > maxVariablesBytes {
		fmt.Fprintf(log, "error: the program's variables have %d bytes, and the limit is %d\n", total, maxVariablesBytes)
		return false
	}
	if len(variables) > 0 {
		p.variables = lower.NewData(append(p.definitions(ir.ConstantPtr), variables...), p.inliner)
	}
	return true
}

// Variables returns the initial contents of the block that Resources.Variables must point to, or nil if there is none.
func (p *Program) Variables() *lower.Data { return p.variables }
