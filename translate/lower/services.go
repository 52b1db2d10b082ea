package lower

import (
	"errors"

	"clinker/translate/ir"
	"clinker/translate/opt"
)

// lowerServices rewrites what needs the host's help: printf and images.
func (k *Kernel) lowerServices(uses *opt.Uses) *ir.Func {
	isService := func(v *ir.Value) bool {
		return v.Op == ir.OpImageQuery || v.Op >= ir.OpPrintf && v.Op <= ir.OpImageWrite
	}
	if !contains(uses, isService) {
		return uses.Func
	}
	return opt.Rewrite(uses, func(r *opt.Rewriter) {
		r.Hook = func(old *ir.Value) bool {
			switch {
			case !isService(old):
				return false
			case old.Op == ir.OpPrintf:
				r.Set(old, k.printf(r, old))
			case !k.isImageHandle(r.Get(old.Args[0])) || old.Op == ir.OpImageSample && !r.Get(old.Args[1]).IsConst():
				k.fail(errors.New("an image or a sampler is chosen at run time, which OpenCL C does not allow"))
				r.Unreachable()
			case old.Op == ir.OpImageQuery:
				r.Set(old, k.imageQuery(r, int(r.Get(old.Args[0]).Imm), ir.ImageField(old.Imm)))
			default:
				k.imageAccess(r, old)
			}
			return true
		}
	})
}

// printf appends a record, as ir.PrintedArg describes it.
func (k *Kernel) printf(r *opt.Rewriter, old *ir.Value) *ir.Value {
	k.Printed = append(k.Printed, old.Printed)
	words := []*ir.Value{r.Int(ir.I32, int64(len(k.Printed)))}
	for _, lane := range r.GetAll(old.Args) {
		if lane.Type == ir.Bool || lane.Type.Size() < 4 {
			if lane.Type == ir.F16 {
				lane = r.Bitcast(lane, ir.I16)
			}
			lane = r.Resize(lane, ir.I32, false)
		}
		words = append(words, r.Reinterpret([]*ir.Value{lane}, ir.I32, int(lane.Type.Size()/4))...)
	}
	size := r.Int(ir.I32, int64(4*len(words)))
	buffer := argument(r.Builder, ir.GlobalPtr, ir.Field{Kind: ir.PrintfAddress})
	capacity := argument(r.Builder, ir.I32, ir.Field{Kind: ir.PrintfBytes})
	status := []ir.Type{ir.I32}
	return r.Block(status, func(call *ir.Value) {
		// Once the buffer is full the counter rests, so that it cannot wrap.
		used := r.Atomic(ir.I32, ir.Sync{Kind: ir.AtomicLoad, Scope: ir.DeviceScope}, buffer)
		r.When(r.Do(ir.OpLeU, capacity, used), func() { r.Exit(call, r.Int(ir.I32, -1)) })
		start := r.DoInt(ir.OpAdd, r.Atomic(ir.I32, ir.Sync{Kind: ir.AtomicAdd, Scope: ir.DeviceScope}, buffer, size), 4)
		record := r.Do(ir.OpOffset, buffer, r.Resize(start, ir.I64, false))
		r.When(r.Do(ir.OpLtU, capacity, r.Do(ir.OpAdd, start, size)), func() {
			r.When(r.Do(ir.OpLtU, start, capacity), func() { r.Store(record, r.Zeros(status), 4, 0) })
			r.Exit(call, r.Int(ir.I32, -1))
		})
		for i := range words {
			r.Store(r.Offset(record, int64(4*i)), words[i:i+1], 4, 0)
		}
	})[0]
}
