package lower

import (
	"slices"

	"clinker/translate/ir"
	"clinker/translate/opt"
)

// A truth table has a bit for each case of three inputs.
var inputTables = [...]uint64{0xaa, 0xcc, 0xf0}

const (
	majorityTable = 0xe8
	// maxLogicDepth covers the usual ways to write a majority.
	maxLogicDepth = 3
)

// logicInputs gathers the inputs of a bitwise expression.
type logicInputs []*ir.Value

// tableOf gives an expression's truth table, unless it has too many inputs.
func (inputs *logicInputs) tableOf(v *ir.Value, depth int) (table uint64, ok bool) {
	if _, rotates := funnelOf(v); v.Op >= ir.OpAnd && v.Op <= ir.OpXor && !rotates && depth < maxLogicDepth {
		x, xOK := inputs.tableOf(v.Args[0], depth+1)
		y, yOK := inputs.tableOf(v.Args[1], depth+1)
		table, _ = ir.Evaluate(v.Op, ir.I32, ir.I32, x, y)
		return table, xOK && yOK
	}
	if !slices.Contains(*inputs, v) {
		*inputs = append(*inputs, v)
	}
	if len(*inputs) > len(inputTables) {
		return 0, false
	}
	return inputTables[slices.Index(*inputs, v)], true
}

// respellMajorities writes each bitwise majority in a form that the driver makes one instruction of.
func (k *Kernel) respellMajorities(uses *opt.Uses) *ir.Func {
	inputs := make(logicInputs, 0, 1<<maxLogicDepth)
	isMajority := func(v *ir.Value) bool {
		inputs = inputs[:0]
		table, ok := inputs.tableOf(v, 0)
		return ok && table == majorityTable && v.Type != ir.Bool
	}
	if !k.Target.MissesMajorities() || !contains(uses, isMajority) {
		return uses.Func
	}
	return opt.Rewrite(uses, func(r *opt.Rewriter) {
		r.Hook = func(old *ir.Value) bool {
			if !isMajority(old) {
				return false
			}
			x, y, z := r.Get(inputs[0]), r.Get(inputs[1]), r.Get(inputs[2])
			r.Set(old, r.Do(ir.OpXor, x, r.Do(ir.OpAnd, r.Do(ir.OpXor, x, y), r.Do(ir.OpXor, x, z))))
			return true
		}
	})
}
