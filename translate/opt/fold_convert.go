package opt

import (
	"math"

	"clinker/translate/ir"
)

func (f *folder) conversion(v, x *ir.Value) *ir.Value {
	switch v.Op {
	case ir.OpTrunc:
		return f.truncated(v.Type, x)
	case ir.OpZExt:
		if x.Op == ir.OpZExt || x.Op == ir.OpTrunc && f.known(x.Args[0]).max <= x.Type.Mask() && v.Type <= x.Args[0].Type {
			return f.Resize(x.Args[0], v.Type, false)
		}
	case ir.OpSExt:
		if x.Op == ir.OpSExt {
			return f.Resize(x.Args[0], v.Type, true)
		}
		if x.Type != ir.Bool && f.nonNegative(x) {
			return f.Resize(x, v.Type, false)
		}
	case ir.OpBitcast:
		if x.Type == v.Type {
			return x
		}
		if x.Op == ir.OpBitcast && (x.Args[0].Type == v.Type || v.Type.IsInt()) {
			return f.Bitcast(x.Args[0], v.Type)
		}
	case ir.OpSToF, ir.OpUToF:
		if isTruthValue(x) && x.Op == ir.OpZExt {
			return f.Select(x.Args[0], f.Float(v.Type, 1), f.Float(v.Type, 0))
		}
		if x.Type == ir.I64 && f.known(x).max <= math.MaxUint32 {
			return f.Emit(ir.OpUToF, v.Type, f.Resize(x, ir.I32, false))
		}
		if v.Op == ir.OpSToF && x.Op == ir.OpSExt && x.Type == ir.I64 {
			return f.Emit(ir.OpSToF, v.Type, f.Resize(x, ir.I32, true))
		}
	case ir.OpFConvert:
		if x.Op == ir.OpFConvert && x.Args[0].Type == v.Type && x.Type > v.Type {
			return x.Args[0]
		}
	}
	return nil
}

func (f *folder) truncated(t ir.Type, x *ir.Value) *ir.Value {
	switch x.Op {
	case ir.OpTrunc, ir.OpZExt, ir.OpSExt:
		return f.Resize(x.Args[0], t, x.Op == ir.OpSExt)
	}
	if rest := f.withoutBitsOutside(x, t.Mask()); rest != nil {
		return f.Resize(rest, t, false)
	}
	if x.Type != ir.I64 || t != ir.I32 || !keepsLowBits(x) || !isIndexArithmetic(x, 0) {
		return nil
	}
	return f.Do(x.Op, f.Resize(x.Args[0], t, false), f.Resize(x.Args[1], t, false))
}

// keepsLowBits reports whether v's low word follows from the low words of its operands.
func keepsLowBits(v *ir.Value) bool {
	switch v.Op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor:
		return true
	}
	return withConstant(v, ir.OpShl) && v.Args[1].Imm < 32
}

// isIndexArithmetic reports whether v is a short computation on widened values. Redoing that in 32 bits
// usually leaves the wide form unused, which would not be so in a 64-bit hash.
func isIndexArithmetic(v *ir.Value, depth int) bool {
	if v.IsConst() || v.Op == ir.OpZExt || v.Op == ir.OpSExt {
		return true
	}
	return depth < 6 && keepsLowBits(v) && isIndexArithmetic(v.Args[0], depth+1) && isIndexArithmetic(v.Args[1], depth+1)
}
