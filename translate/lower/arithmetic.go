package lower

import (
	"clinker/translate/ir"
	"clinker/translate/opt"
	"clinker/translate/target"
)

// arithmetic writes the operations that Vulkan or the target lacks in terms of simpler ones.
type arithmetic struct {
	*opt.Rewriter
	target *target.Target
}

func (k *Kernel) expandArithmetic(uses *opt.Uses) *ir.Func {
	a := arithmetic{target: k.Target}
	if !contains(uses, a.lacks) {
		return uses.Func
	}
	return opt.Rewrite(uses, func(r *opt.Rewriter) {
		a.Rewriter = r
		r.Hook = func(old *ir.Value) bool {
			switch {
			case !a.lacks(old):
				return false
			case old.Op == ir.OpSwitch:
				a.switchOnArm(old)
			default:
				r.Set(old, a.expand(old.Op, old.Type, r.GetAll(old.Args)))
			}
			return true
		}
	})
}

func (a arithmetic) lacks(v *ir.Value) bool {
	emulated := func(t ir.Type) bool { return t == ir.I64 && !a.target.Int64 }
	switch v.Op {
	case ir.OpRemS, ir.OpHalfToFloat, ir.OpFloatToHalf: // Vulkan leaves the remainder of negative numbers undefined
		return true
	case ir.OpMulHiS, ir.OpMulHiU, ir.OpClz, ir.OpPopcount, ir.OpSwitch:
		return v.Args[0].Type == ir.I64
	case ir.OpDivS, ir.OpDivU, ir.OpRemU, ir.OpMinS, ir.OpMinU, ir.OpMaxS, ir.OpMaxU:
		return emulated(v.Type)
	case ir.OpFToS, ir.OpFToU, ir.OpSToF, ir.OpUToF:
		return involves(v, func(t ir.Type) bool { return t == ir.F16 || emulated(t) }) || v.Op == ir.OpUToF && a.roundsUnsignedTwice() ||
			v.Type == ir.F32 && v.Args[0].Type == ir.I64 && a.target.RoundsLongsTwice() || a.truncatesSlowly(v.Type, v.Args[0].Type)
	case ir.OpFConvert:
		return v.Type != ir.F32 && v.Args[0].Type != ir.F32
	}
	return false
}

func (a arithmetic) expand(op ir.Op, t ir.Type, args []*ir.Value) *ir.Value {
	x, y := args[0], args[len(args)-1]
	switch op {
	case ir.OpRemS:
		return a.Do(ir.OpSub, x, a.Do(ir.OpMul, a.signedQuotient(x, y), y))
	case ir.OpDivS:
		return a.signedQuotient(x, y)
	case ir.OpDivU:
		return a.divide(x, y)[0]
	case ir.OpRemU:
		return a.divide(x, y)[1]
	case ir.OpMinS:
		return a.Select(a.Do(ir.OpLtS, x, y), x, y)
	case ir.OpMinU:
		return a.Select(a.Do(ir.OpLtU, x, y), x, y)
	case ir.OpMaxS:
		return a.Select(a.Do(ir.OpLtS, x, y), y, x)
	case ir.OpMaxU:
		return a.Select(a.Do(ir.OpLtU, x, y), y, x)
	case ir.OpMulHiS, ir.OpMulHiU:
		return a.multiplyHigh(x, y, op == ir.OpMulHiS)
	case ir.OpPopcount:
		return a.wide(a.Do(ir.OpAdd, a.Do(op, a.low(x)), a.Do(op, a.high(x))))
	case ir.OpClz:
		return a.wide(a.Select(a.DoInt(ir.OpEq, a.high(x), 0), a.DoInt(ir.OpAdd, a.Do(op, a.low(x)), 32), a.Do(op, a.high(x))))
	}
	return a.convert(op, t, x)
}

func (a arithmetic) low(x *ir.Value) *ir.Value  { return a.Resize(x, ir.I32, false) }
func (a arithmetic) high(x *ir.Value) *ir.Value { return a.low(a.DoInt(ir.OpShrU, x, 32)) }
func (a arithmetic) wide(x *ir.Value) *ir.Value { return a.Resize(x, ir.I64, false) }

// signOf gives all ones for a negative integer, else zero.
func (a arithmetic) signOf(x *ir.Value) *ir.Value {
	return a.DoInt(ir.OpShrS, x, int64(x.Type.Bits()-1))
}

// withSign negates x where sign is all ones.
func (a arithmetic) withSign(x, sign *ir.Value) *ir.Value {
	return a.Do(ir.OpSub, a.Do(ir.OpXor, x, sign), sign)
}

func (a arithmetic) signedQuotient(x, y *ir.Value) *ir.Value {
	if x.Type != ir.I64 || a.target.Int64 {
		return a.Do(ir.OpDivS, x, y)
	}
	quotient := a.divide(a.withSign(x, a.signOf(x)), a.withSign(y, a.signOf(y)))[0]
	return a.withSign(quotient, a.signOf(a.Do(ir.OpXor, x, y)))
}

// divide gives the unsigned 64-bit quotient and remainder.
func (a arithmetic) divide(x, y *ir.Value) []*ir.Value {
	pair := []ir.Type{ir.I64, ir.I64}
	short := func() []*ir.Value {
		return []*ir.Value{a.wide(a.Do(ir.OpDivU, a.low(x), a.low(y))), a.wide(a.Do(ir.OpRemU, a.low(x), a.low(y)))}
	}
	// Each turn moves one bit from the dividend to the remainder, and one bit of the quotient into its place.
	long := func() []*ir.Value {
		return a.Loop([]*ir.Value{x, a.Const(ir.I64, 0), a.Const(ir.I32, 0)}, pair, ir.UnrollNever, func(loop *ir.Value) {
			digits, remainder, turn := loop.Params[0], loop.Params[1], loop.Params[2]
			a.When(a.DoInt(ir.OpEq, turn, 64), func() { a.Exit(loop, digits, remainder) })
			remainder = a.Do(ir.OpOr, a.DoInt(ir.OpShl, remainder, 1), a.DoInt(ir.OpShrU, digits, 63))
			fits := a.Do(ir.OpLeU, y, remainder)
			digits = a.Do(ir.OpOr, a.DoInt(ir.OpShl, digits, 1), a.wide(fits))
			a.Continue(loop, digits, a.Select(fits, a.Do(ir.OpSub, remainder, y), remainder), a.DoInt(ir.OpAdd, turn, 1))
		})
	}
	return a.Choose(a.DoInt(ir.OpEq, a.high(a.Do(ir.OpOr, x, y)), 0), pair, short, long)
}

func (a arithmetic) multiplyHigh(x, y *ir.Value, signed bool) *ir.Value {
	product := func(p, q *ir.Value) *ir.Value { return a.Do(ir.OpMul, a.wide(p), a.wide(q)) }
	// Neither sum can overflow: a product of two words leaves room for two more words.
	first := a.Do(ir.OpAdd, product(a.high(x), a.low(y)), a.wide(a.Do(ir.OpMulHiU, a.low(x), a.low(y))))
	second := a.Do(ir.OpAdd, product(a.low(x), a.high(y)), a.wide(a.low(first)))
	high := a.Do(ir.OpAdd, a.Do(ir.OpAdd, product(a.high(x), a.high(y)), a.wide(a.high(first))), a.wide(a.high(second)))
	if signed {
		high = a.Do(ir.OpSub, high, a.Do(ir.OpAdd, a.Do(ir.OpAnd, a.signOf(x), y), a.Do(ir.OpAnd, a.signOf(y), x)))
	}
	return high
}

// switchOnArm replaces a 64-bit selector by the number of its arm.
func (a arithmetic) switchOnArm(old *ir.Value) {
	arm := a.Int(ir.I32, -1)
	cases := make([][]uint64, len(old.Cases))
	for i, values := range old.Cases {
		cases[i] = []uint64{uint64(i)}
		for _, value := range values {
			arm = a.Select(a.DoInt(ir.OpEq, a.Get(old.Args[0]), int64(value)), a.Int(ir.I32, int64(i)), arm)
		}
	}
	a.Branch(old, arm, cases)
}
