package opt

import (
	"math"
	"math/bits"

	"clinker/translate/ir"
)

func (f *folder) arithmetic(v, x, y *ir.Value) *ir.Value {
	switch v.Op {
	case ir.OpAdd:
		return f.sum(v, x, y)
	case ir.OpSub:
		return f.difference(v, x, y)
	case ir.OpMul:
		return f.product(v, x, y)
	case ir.OpDivS, ir.OpRemS:
		if f.nonNegative(x) && f.nonNegative(y) {
			return f.Do(v.Op+1, x, y)
		}
		if y.Is(1) && v.Op == ir.OpDivS {
			return x
		}
	case ir.OpDivU, ir.OpRemU:
		return f.quotient(v, x, y)
	case ir.OpMulHiU:
		if y.Is(0) || v.Type != ir.I64 && f.known(x).max*f.known(y).max <= v.Type.Mask() {
			return f.Const(v.Type, 0)
		}
	}
	return nil
}

func (f *folder) sum(v, x, y *ir.Value) *ir.Value {
	switch {
	case y.Is(0):
		return x
	case y.IsConst() && withConstant(x, ir.OpAdd):
		total := x.Args[1].Int() + y.Int()
		flags := v.Flags & x.Flags
		if v.Type.Signed(uint64(total)) != total {
			flags = 0
		}
		return f.EmitWith(ir.OpAdd, v.Type, flags, x.Args[0], f.Int(v.Type, total))
	case !y.IsConst() && f.isIDPlusConstant(v, x) && f.nonNegative(y):
		return f.EmitWith(ir.OpAdd, v.Type, v.Flags, f.EmitWith(ir.OpAdd, v.Type, v.Flags, x.Args[0], y), x.Args[1])
	}
	return nil
}

// isIDPlusConstant reports whether x adds a constant that can move outside v, which makes an id of it.
// The ids of merged groups then differ by constants.
func (f *folder) isIDPlusConstant(v, x *ir.Value) bool {
	const flags = ir.NonNegative | ir.NoWrap
	return v.Flags&x.Flags&flags == flags && withConstant(x, ir.OpAdd) && x.Args[1].Int() > 0 && f.nonNegative(x.Args[0])
}

func (f *folder) difference(v, x, y *ir.Value) *ir.Value {
	switch {
	case x == y:
		return f.Const(v.Type, 0)
	case y.IsConst() && y.Imm != 1<<(v.Type.Bits()-1):
		return f.EmitWith(ir.OpAdd, v.Type, v.Flags, x, f.Const(v.Type, -y.Imm))
	case x.Op == ir.OpAdd && x.Args[0] == y:
		return x.Args[1]
	case x.Op == ir.OpAdd && x.Args[1] == y:
		return x.Args[0]
	}
	return nil
}

func (f *folder) product(v, x, y *ir.Value) *ir.Value {
	switch {
	case y.Is(0):
		return y
	case y.Is(1):
		return x
	case y.IsConst() && withConstant(x, ir.OpMul):
		return f.Do(ir.OpMul, x.Args[0], f.Const(v.Type, x.Args[1].Imm*y.Imm))
	case y.IsConst() && y.Int() > 0 && f.isIDPlusConstant(v, x):
		return f.EmitWith(ir.OpAdd, v.Type, v.Flags, f.EmitWith(ir.OpMul, v.Type, v.Flags, x.Args[0], y), f.Do(ir.OpMul, x.Args[1], y))
	case !y.IsConst() && f.known(y).max == 1:
		return f.onlyIf(x, y)
	case !y.IsConst() && f.known(x).max == 1:
		return f.onlyIf(y, x)
	case !y.IsConst() && saturatingProduct(f.known(x).max, f.known(y).max) <= math.MaxUint32:
		return f.in32Bits(v, x, y)
	}
	return nil
}

// onlyIf multiplies by zero or one. NVIDIA's compiler can lose such a factor near a 64-bit division.
func (f *folder) onlyIf(x, bit *ir.Value) *ir.Value {
	zero := f.Const(x.Type, 0)
	return f.Select(f.Do(ir.OpEq, bit, zero), zero, x)
}

func (f *folder) quotient(v, x, y *ir.Value) *ir.Value {
	switch {
	case y.IsConst() && bits.OnesCount64(y.Imm) == 1 && v.Op == ir.OpDivU:
		return f.DoInt(ir.OpShrU, x, int64(bits.TrailingZeros64(y.Imm)))
	case y.IsConst() && bits.OnesCount64(y.Imm) == 1:
		return f.Do(ir.OpAnd, x, f.Const(v.Type, y.Imm-1))
	case y.IsConst() && f.known(x).max < y.Imm && v.Op == ir.OpRemU:
		return x
	}
	return f.in32Bits(v, x, y)
}

// in32Bits redoes an unsigned 64-bit operation in 32 bits if its operands fit, which its result then must.
func (f *folder) in32Bits(v, x, y *ir.Value) *ir.Value {
	if x.Type != ir.I64 || f.known(x).max > math.MaxUint32 || f.known(y).max > math.MaxUint32 {
		return nil
	}
	return f.Resize(f.Do(v.Op, f.Resize(x, ir.I32, false), f.Resize(y, ir.I32, false)), v.Type, false)
}

func (f *folder) logic(v, x, y *ir.Value) *ir.Value {
	switch {
	case x == y && v.Op == ir.OpXor:
		return f.Const(v.Type, 0)
	case x == y, y.Is(0) && v.Op != ir.OpAnd:
		return x
	case x.Op == y.Op && isTruthValue(x) && isTruthValue(y):
		return f.Emit(x.Op, v.Type, f.Do(v.Op, x.Args[0], y.Args[0]))
	case !y.IsConst():
		return nil
	case withConstant(x, v.Op):
		return f.Do(v.Op, x.Args[0], f.Do(v.Op, x.Args[1], y))
	case v.Op == ir.OpAnd:
		return f.masked(x, y)
	case v.Op == ir.OpOr && f.known(x).bits&^y.Imm == 0:
		return y
	case v.Op == ir.OpXor && x.Op >= ir.OpEq && x.Op <= ir.OpFNe:
		return f.opposite(x)
	}
	return nil
}

func (f *folder) opposite(comparison *ir.Value) *ir.Value {
	op := [...]ir.Op{ir.OpNe, ir.OpEq, ir.OpLeS, ir.OpLtS, ir.OpLeU, ir.OpLtU, ir.OpFNe, ir.OpFEq}[comparison.Op-ir.OpEq]
	return f.Do(op, comparison.Args[1], comparison.Args[0])
}

func (f *folder) masked(x, mask *ir.Value) *ir.Value {
	switch {
	case f.known(x).bits&^mask.Imm == 0:
		return x
	case mask.Is(0):
		return mask
	}
	if rest := f.withoutBitsOutside(x, mask.Imm); rest != nil {
		return f.Do(ir.OpAnd, rest, mask)
	}
	return nil
}

// withoutBitsOutside drops the side of an Or that has no bits within mask, or returns nil.
func (f *folder) withoutBitsOutside(x *ir.Value, mask uint64) *ir.Value {
	if x.Op == ir.OpOr {
		for i, side := range x.Args {
			if f.known(side).bits&mask == 0 {
				return x.Args[1-i]
			}
		}
	}
	return nil
}

func (f *folder) shift(v, x, y *ir.Value) *ir.Value {
	t := v.Type
	switch {
	case x.Is(0) || y.Is(0):
		return x
	case v.Op == ir.OpShrS && f.nonNegative(x):
		return f.Do(ir.OpShrU, x, y)
	case !y.IsConst():
		return nil
	case y.Imm >= t.Bits():
		return f.Do(v.Op, x, f.Const(t, y.Imm%t.Bits()))
	case withConstant(x, v.Op) && x.Args[1].Imm+y.Imm < t.Bits():
		return f.Do(v.Op, x.Args[0], f.Const(t, x.Args[1].Imm+y.Imm))
	case v.Op != ir.OpShrU:
		return nil
	case x.Op == ir.OpShl && x.Args[1] == y:
		return f.Do(ir.OpAnd, x.Args[0], f.Const(t, t.Mask()>>y.Imm))
	}
	if rest := f.withoutBitsOutside(x, t.Mask()<<y.Imm); rest != nil {
		return f.Do(ir.OpShrU, rest, y)
	}
	if y.Imm < 32 {
		return f.in32Bits(v, x, y)
	}
	return nil
}

func (f *folder) compare(v, x, y *ir.Value) *ir.Value {
	switch {
	case x == y:
		return f.Bool(v.Op == ir.OpEq || v.Op == ir.OpLeS || v.Op == ir.OpLeU)
	case x.Type.IsPointer():
		return nil
	case y.IsConst() && (x.Type == ir.Bool || isTwoValued(x)):
		return f.compareTwoValued(v, x, y)
	case (v.Op == ir.OpLtS || v.Op == ir.OpLeS) && f.nonNegative(x) && f.nonNegative(y):
		return f.Do(v.Op+ir.OpLtU-ir.OpLtS, x, y)
	}
	if decided := f.compareBounds(v.Op, x, y); decided != nil {
		return decided
	}
	if v.Op == ir.OpLtS || v.Op == ir.OpLeS || x.Op == ir.OpSExt {
		return f.compareSignExtended(v, x, y)
	}
	if x.Type == ir.I64 && f.known(x).max <= math.MaxUint32 && f.known(y).max <= math.MaxUint32 {
		return f.Do(v.Op, f.Resize(x, ir.I32, false), f.Resize(y, ir.I32, false))
	}
	return nil
}

func (f *folder) compareBounds(op ir.Op, x, y *ir.Value) *ir.Value {
	below := y.IsConst() && f.known(x).max < y.Imm
	above := x.IsConst() && f.known(y).max < x.Imm
	switch {
	case below && op == ir.OpEq, above && (op == ir.OpLtU || op == ir.OpLeU), op == ir.OpLtU && y.Is(0):
		return f.Bool(false)
	case below && (op == ir.OpNe || op == ir.OpLtU), op == ir.OpLeU && (x.Is(0) || y.IsConst() && f.known(x).max <= y.Imm):
		return f.Bool(true)
	}
	return nil
}

// compareSignExtended compares in 32 bits: extending the sign keeps both the signed and the unsigned order.
func (f *folder) compareSignExtended(v, x, y *ir.Value) *ir.Value {
	fits := func(side *ir.Value) bool {
		return side.Op == ir.OpSExt || f.known(side).max <= math.MaxInt32 || side.IsConst() && side.Int() == int64(int32(side.Imm))
	}
	if x.Type != ir.I64 || !fits(x) || !fits(y) {
		return nil
	}
	return f.Do(v.Op, f.Resize(x, ir.I32, true), f.Resize(y, ir.I32, true))
}

// isTwoValued reports whether a Bool picks between two constants to make v, as C's truth values are made.
func isTwoValued(v *ir.Value) bool {
	if v.Op == ir.OpSelect {
		return v.Args[1].IsConst() && v.Args[2].IsConst()
	}
	return isTruthValue(v)
}

func isTruthValue(v *ir.Value) bool {
	return (v.Op == ir.OpZExt || v.Op == ir.OpSExt) && v.Args[0].Type == ir.Bool
}

func (f *folder) compareTwoValued(v, x, y *ir.Value) *ir.Value {
	cond, yes, no := x, uint64(1), uint64(0)
	switch {
	case x.Type == ir.Bool:
	case x.Op == ir.OpSelect:
		cond, yes, no = x.Args[0], x.Args[1].Imm, x.Args[2].Imm
	case x.Op == ir.OpSExt:
		cond, yes = x.Args[0], x.Type.Mask()
	default:
		cond = x.Args[0]
	}
	yes, _ = ir.Evaluate(v.Op, ir.Bool, x.Type, yes, y.Imm)
	no, _ = ir.Evaluate(v.Op, ir.Bool, x.Type, no, y.Imm)
	return f.Select(cond, f.Const(ir.Bool, yes), f.Const(ir.Bool, no))
}
