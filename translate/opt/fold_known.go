package opt

import (
	"math/bits"

	"clinker/translate/ir"
)

// knowledge is what holds for every value that an integer can take, read as unsigned.
type knowledge struct {
	max  uint64
	bits uint64 // set wherever the value's may be
}

func upTo(limit uint64) knowledge { return knowledge{limit, 1<<bits.Len64(limit) - 1} }

func (f *folder) known(v *ir.Value) knowledge {
	switch {
	case v.IsConst():
		return knowledge{v.Imm, v.Imm}
	case int(v.ID) < len(f.facts) && f.facts[v.ID].bits != 0:
		return f.facts[v.ID]
	case v.Op == ir.OpResult && v.Owner.Op == ir.OpLoad && v.Owner.Imm != 0:
		return upTo(1<<(8*v.Owner.Imm) - 1)
	}
	return upTo(v.Type.Mask())
}

func (f *folder) nonNegative(v *ir.Value) bool { return f.known(v).max <= v.Type.Mask()>>1 }

// learn records what is known of v, and returns v, or zero if it can be nothing else.
func (f *folder) learn(v *ir.Value) *ir.Value {
	if !v.Type.IsInt() {
		return v
	}
	k := f.derive(v)
	k.max = min(k.max, v.Type.Mask())
	if v.Has(ir.NonNegative) {
		k.max = min(k.max, v.Type.Mask()>>1)
	}
	k.bits &= upTo(k.max).bits
	k.max = min(k.max, k.bits)
	if k.bits == 0 {
		return f.Const(v.Type, 0)
	}
	if missing := int(v.ID) + 1 - len(f.facts); missing > 0 {
		f.facts = append(f.facts, make([]knowledge, missing)...)
	}
	f.facts[v.ID] = k
	return v
}

// derive may give bounds beyond the type's width: learn cuts them.
func (f *folder) derive(v *ir.Value) knowledge {
	const all = ^uint64(0)
	var x, y knowledge
	if n := len(v.Args); n > 0 {
		x, y = f.known(v.Args[max(n-2, 0)]), f.known(v.Args[n-1])
	}
	constant := len(v.Args) == 2 && v.Args[1].IsConst()
	switch v.Op {
	case ir.OpAdd:
		sum, carry := bits.Add64(x.max, y.max, 0)
		return knowledge{sum | -carry, all << bits.TrailingZeros64(x.bits|y.bits)}
	case ir.OpSub:
		return knowledge{all, all << bits.TrailingZeros64(x.bits|y.bits)}
	case ir.OpMul:
		return knowledge{saturatingProduct(x.max, y.max), all << (bits.TrailingZeros64(x.bits) + bits.TrailingZeros64(y.bits))}
	case ir.OpDivU:
		if constant && y.max != 0 {
			return upTo(x.max / y.max)
		}
	case ir.OpRemU:
		if constant {
			return upTo(min(x.max, y.max-1))
		}
	case ir.OpAnd:
		return knowledge{min(x.max, y.max), x.bits & y.bits}
	case ir.OpOr, ir.OpXor:
		return knowledge{all, x.bits | y.bits}
	case ir.OpShl:
		if constant {
			return knowledge{saturatingProduct(x.max, 1<<y.max), x.bits << y.max}
		}
	case ir.OpShrU:
		if constant {
			return knowledge{x.max >> y.max, x.bits >> y.max}
		}
		return upTo(x.max)
	case ir.OpMinU:
		return upTo(min(x.max, y.max))
	case ir.OpSelect, ir.OpMaxU, ir.OpMinS, ir.OpMaxS:
		return knowledge{max(x.max, y.max), x.bits | y.bits}
	case ir.OpClz, ir.OpPopcount:
		return upTo(v.Type.Bits())
	case ir.OpZExt, ir.OpTrunc:
		return y
	case ir.OpSExt:
		return knowledge{all, all << bits.TrailingZeros64(y.bits)}
	case ir.OpBuiltin:
		return upTo(v.Imm >> 32)
	}
	return upTo(all)
}

func saturatingProduct(x, y uint64) uint64 {
	if high, low := bits.Mul64(x, y); high == 0 {
		return low
	}
	return ^uint64(0)
}
