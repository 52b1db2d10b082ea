package lower

import (
	"clinker/translate/ir"
	"clinker/translate/opt"
)

// checkLoops makes a kernel report whether the driver cut its loops short. Such a driver has one budget of turns
// for all of an invocation's loops, and once that is spent it ends every loop after one turn.
// So one more loop at the very end tells, and the kernel's own loops pay nothing.
func (k *Kernel) checkLoops(uses *opt.Uses) *ir.Func {
	k.ChecksLoops = k.Target.LimitsLoops() && contains(uses, func(v *ir.Value) bool { return v.Op == ir.OpLoop })
	if !k.ChecksLoops {
		return uses.Func
	}
	r := opt.NewRewriter(k.Name, nil, nil)
	r.Body(func() {
		r.Inline(uses, nil)
		// Two turns, written so that the driver cannot count them beforehand.
		turns := r.DoInt(ir.OpAdd, r.DoInt(ir.OpShrU, argument(r.Builder, ir.I32, ir.Field{Kind: ir.WorkDimField}), 2), 2)
		zeros := r.Zeros([]ir.Type{ir.I32, ir.I32})
		witness := r.Loop(zeros, []ir.Type{ir.I32}, ir.UnrollNever, func(loop *ir.Value) {
			turn, sum := loop.Params[0], loop.Params[1]
			r.When(r.Do(ir.OpLeU, turns, turn), func() { r.Exit(loop, sum) })
			r.Continue(loop, r.DoInt(ir.OpAdd, turn, 1), r.DoInt(ir.OpAdd, r.DoInt(ir.OpMul, sum, 3), 1))
		})[0]
		r.When(r.DoInt(ir.OpNe, witness, 4), func() {
			address := []*ir.Value{
				argument(r.Builder, ir.I32, ir.Field{Kind: ir.StatusAddress}),
				argument(r.Builder, ir.I32, ir.Field{Kind: ir.StatusAddress, Word: 1}),
			}
			r.Store(r.Emit(ir.OpDevicePointer, ir.GlobalPtr, address...), []*ir.Value{r.Const(ir.I32, 1)}, 4, 0)
		})
	})
	return r.Built()
}
