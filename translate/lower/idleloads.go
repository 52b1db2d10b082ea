package lower

import (
	"cmp"
	"slices"

	"clinker/translate/ir"
	"clinker/translate/opt"
)

// guardIdleLoads serves a driver that runs short branches that no invocation takes, and the rest of a loop that all have
// left, and there performs the loads whose address they share: past an array's end, or through a null pointer.
// It does skip a branch with another inside, so each such load goes into two that are always taken.
func (k *Kernel) guardIdleLoads(uses *opt.Uses) *ir.Func {
	if !k.Target.LoadsWhenIdle() {
		return uses.Func
	}
	idle := findIdleLoads(uses)
	if len(idle) == 0 {
		return uses.Func
	}
	return opt.Rewrite(uses, func(r *opt.Rewriter) {
		r.Hook = func(old *ir.Value) bool {
			if !idle[old] {
				return false
			}
			if address := r.Get(old.Args[0].Args[0]); address.Type == ir.I64 && k.clampToData(r, old, address) {
				return true
			}
			types, dimensions := ir.TypesOf(old.Results), argument(r.Builder, ir.I32, ir.Field{Kind: ir.WorkDimField})
			// The driver would join two branches whose other sides gave the same.
			within := func(never int64, body func() []*ir.Value) []*ir.Value {
				return r.Choose(r.DoInt(ir.OpNe, dimensions, never), types, body, func() []*ir.Value {
					return slices.Repeat([]*ir.Value{r.Const(types[0], uint64(never))}, len(types))
				})
			}
			r.SetAll(old.Results, within(0, func() []*ir.Value {
				return within(4, func() []*ir.Value {
					r.Keep(old)
					return r.GetAll(old.Results)
				})
			}))
			return true
		}
	})
}

// clampToData keeps a load within the constant data, if it is from there. Ciphers make thousands, and the driver
// would take minutes over as many branches.
func (k *Kernel) clampToData(r *opt.Rewriter, load, address *ir.Value) bool {
	data := dataAddressIn(address, 3)
	last := len(k.Data.Bytes) - len(load.Results)*int(load.Results[0].Type.Size())
	if load.Imm != 0 {
		last = len(k.Data.Bytes) - int(load.Imm)
	}
	if data == nil || last < 0 {
		return false
	}
	offset := r.DoInt(ir.OpMinU, r.Do(ir.OpSub, address, data), int64(last))
	r.KeepWith(load, r.Emit(ir.OpDevicePointer, ir.GlobalPtr, r.Do(ir.OpAdd, data, offset)))
	return true
}

// dataAddressIn finds the constant data's address among the terms of a sum, down to a depth.
func dataAddressIn(sum *ir.Value, depth int) *ir.Value {
	switch {
	case sum.Op == ir.OpArgument && ir.FieldOf(sum.Imm).Kind == ir.DataAddress:
		return sum
	case sum.Op == ir.OpAdd && depth > 0:
		return cmp.Or(dataAddressIn(sum.Args[0], depth-1), dataAddressIn(sum.Args[1], depth-1))
	}
	return nil
}

// findIdleLoads finds the global loads within constructs, but for those whose address comes from an invocation's id.
func findIdleLoads(uses *opt.Uses) map[*ir.Value]bool {
	idle, own := map[*ir.Value]bool{}, make([]bool, uses.Func.NumValues)
	isOwn := func(v *ir.Value) bool { return !v.IsConst() && own[v.ID] }
	uses.Walk(func(v *ir.Value) {
		switch {
		case v.Op == ir.OpBuiltin:
			own[v.ID] = ir.Builtin(v.Imm) < ir.WorkgroupID || ir.Builtin(v.Imm) == ir.LaneID
		case v.Op.IsPure():
			own[v.ID] = slices.ContainsFunc(v.Args, isOwn)
		case v.Op == ir.OpLoop:
			for i, param := range v.Params {
				own[param.ID] = isOwn(v.Args[i])
			}
		case v.Op == ir.OpLoad && isOwn(v.Args[0]):
			for _, lane := range v.Results {
				own[lane.ID] = true
			}
		case v.Op == ir.OpLoad && v.Args[0].Op == ir.OpDevicePointer && uses.Parent(v) != uses.Func.Body:
			idle[v] = true
		}
	})
	return idle
}
