package lower

import (
	"clinker/translate/ir"
	"clinker/translate/opt"
)

// widener keeps 8- and 16-bit integers zero-extended in 32 bits. It does so on every device: their registers
// are that wide anyway, and the weakest devices then run the same code as the rest.
type widener struct{ *opt.Rewriter }

func isNarrow(t ir.Type) bool { return t == ir.I8 || t == ir.I16 }

func isShift(v *ir.Value) bool { return v.Op >= ir.OpShl && v.Op <= ir.OpShrU }

func widenedType(t ir.Type) ir.Type {
	if isNarrow(t) {
		return ir.I32
	}
	return t
}

func (k *Kernel) widenNarrowIntegers(uses *opt.Uses) *ir.Func {
	// Vulkan leaves a shift by the width or more undefined.
	needsWork := func(v *ir.Value) bool { return involves(v, isNarrow) || isShift(v) && !v.Args[1].IsConst() }
	if !contains(uses, needsWork) {
		return uses.Func
	}
	return opt.Rewrite(uses, func(r *opt.Rewriter) {
		r.Retype = widenedType
		r.Hook = func(old *ir.Value) bool { return needsWork(old) && widener{r}.rewrite(old) }
	})
}

func (w widener) rewrite(old *ir.Value) bool {
	switch {
	case old.Op == ir.OpLoad || old.Op == ir.OpStore:
		narrow := *old
		narrow.Imm = old.Lanes()[0].Type.Size()
		w.KeepWith(&narrow, w.GetAll(old.Args)...)
	case old.Op < ir.OpSelect:
		result := w.compute(old)
		if isNarrow(old.Type) {
			result = w.Do(ir.OpAnd, result, w.Const(ir.I32, old.Type.Mask()))
		}
		w.Set(old, result)
	default:
		return false
	}
	return true
}

// compute gives a value whose low bits are right.
func (w widener) compute(old *ir.Value) *ir.Value {
	t, width := widenedType(old.Type), int64(old.Args[0].Type.Bits())
	x, y := w.operand(old, 0), w.operand(old, len(old.Args)-1)
	switch op := old.Op; {
	case isShift(old):
		return w.Do(op, x, w.DoInt(ir.OpAnd, w.Get(old.Args[1]), width-1))
	case op == ir.OpMulHiS || op == ir.OpMulHiU:
		return w.DoInt(ir.OpShrU, w.Do(ir.OpMul, x, y), width)
	case op == ir.OpClz:
		return w.DoInt(ir.OpSub, w.Do(op, x), 32-width)
	case op == ir.OpTrunc || op == ir.OpZExt || op == ir.OpSExt:
		return w.Resize(x, t, op == ir.OpSExt)
	case len(old.Args) == 1:
		return w.Emit(op, t, x)
	}
	return w.Do(old.Op, x, y)
}

// operand extends an operand's sign if the operation reads it.
func (w widener) operand(old *ir.Value, i int) *ir.Value {
	x := w.Get(old.Args[i])
	switch old.Op {
	case ir.OpMulHiS, ir.OpDivS, ir.OpShrS, ir.OpMinS, ir.OpMaxS, ir.OpLtS, ir.OpLeS, ir.OpSExt, ir.OpSToF:
		if t := old.Args[i].Type; isNarrow(t) {
			spare := int64(32 - t.Bits())
			return w.DoInt(ir.OpShrS, w.DoInt(ir.OpShl, x, spare), spare)
		}
	}
	return x
}
