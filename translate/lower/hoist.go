package lower

import (
	"slices"

	"clinker/translate/ir"
	"clinker/translate/opt"
)

// hoistLimits loads before a loop what its test would load in every turn, as in i < ends[row], if nothing writes that.
// The compilers of CPU devices do not see that for themselves.
func (k *Kernel) hoistLimits(uses *opt.Uses) *ir.Func {
	if !k.Target.CPU {
		return uses.Func
	}
	early, moved := map[*ir.Value][]*ir.Value{}, map[*ir.Value]bool{}
	uses.Walk(func(loop *ir.Value) {
		if loop.Op != ir.OpLoop {
			return
		}
		code := steadyStart(uses, loop)
		if slices.ContainsFunc(code, func(v *ir.Value) bool { return v.Op == ir.OpLoad }) {
			early[loop] = code
			for _, v := range code {
				moved[v] = true
			}
		}
	})
	if len(early) == 0 {
		return uses.Func
	}
	return opt.Rewrite(uses, func(r *opt.Rewriter) {
		r.Hook = func(old *ir.Value) bool {
			for _, v := range early[old] {
				r.Keep(v)
			}
			return moved[old]
		}
	})
}

// steadyStart lists the instructions before a loop's first branch that give the same in every turn.
func steadyStart(uses *opt.Uses, loop *ir.Value) (code []*ir.Value) {
	steady := map[*ir.Value]bool{}
	// A construct is older than all that it encloses.
	changes := func(v *ir.Value) bool { return !v.IsConst() && v.ID > loop.ID && !steady[v] }
	for _, v := range loop.Regions[0].Code {
		if v.Op.IsConstruct() {
			break
		}
		if uses.Live(v) && (v.Op.IsPure() || v.Op == ir.OpLoad && v.Has(ir.Invariant)) && !slices.ContainsFunc(v.Args, changes) {
			steady[v], code = true, append(code, v)
			for _, lane := range v.Results {
				steady[lane] = true
			}
		}
	}
	return code
}
