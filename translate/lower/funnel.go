package lower

import (
	"clinker/translate/ir"
	"clinker/translate/opt"
)

// funnel is the value that starts at bit count of high and low, put end to end. With one value as both, it is a rotation.
type funnel struct {
	high, low *ir.Value
	count     int64
}

// funnelOf recognises high << (width - count) | low >> count.
func funnelOf(v *ir.Value) (f funnel, ok bool) {
	if v.Op != ir.OpOr && v.Op != ir.OpXor && v.Op != ir.OpAdd {
		return f, false
	}
	left, right := v.Args[0], v.Args[1]
	if left.Op != ir.OpShl {
		left, right = right, left
	}
	if left.Op != ir.OpShl || right.Op != ir.OpShrU || !right.Args[1].IsConst() || !left.Args[1].Is(v.Type.Bits()-right.Args[1].Imm) {
		return f, false
	}
	return funnel{left.Args[0], right.Args[0], right.Args[1].Int()}, true
}

// splitFunnels makes each word of a 64-bit rotation with one shift, where the driver would spend three instructions on it.
func (k *Kernel) splitFunnels(uses *opt.Uses) *ir.Func {
	isWide := func(v *ir.Value) bool {
		f, ok := funnelOf(v)
		return ok && v.Type == ir.I64 && f.count != 32
	}
	if !k.Target.MissesWideRotations() || !contains(uses, isWide) {
		return uses.Func
	}
	return opt.Rewrite(uses, func(r *opt.Rewriter) {
		a := arithmetic{Rewriter: r}
		join := func(low, high *ir.Value) *ir.Value {
			return a.Extract([]*ir.Value{low, high}, 0, ir.I64)
		}
		r.Hook = func(old *ir.Value) bool {
			if !isWide(old) {
				return false
			}
			f, _ := funnelOf(old)
			low, high := r.Get(f.low), r.Get(f.high)
			overlapping := []*ir.Value{low, join(a.high(low), a.low(high)), high}[f.count/32:]
			word := func(i int) *ir.Value { return a.low(a.DoInt(ir.OpShrU, overlapping[i], f.count%32)) }
			r.Set(old, join(word(0), word(1)))
			return true
		}
	})
}
