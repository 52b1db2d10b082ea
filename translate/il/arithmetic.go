package il

import (
	"slices"

	"clinker/spirv"
	"clinker/translate/builtins"
	"clinker/translate/ir"
)

// binaries are the instructions that are one operation in each lane.
var binaries = map[spirv.Op]ir.Op{
	spirv.OpIAdd: ir.OpAdd, spirv.OpISub: ir.OpSub, spirv.OpIMul: ir.OpMul, spirv.OpUDiv: ir.OpDivU, spirv.OpSDiv: ir.OpDivS,
	spirv.OpUMod: ir.OpRemU, spirv.OpSRem: ir.OpRemS,
	spirv.OpFAdd: ir.OpFAdd, spirv.OpFSub: ir.OpFSub, spirv.OpFMul: ir.OpFMul, spirv.OpFDiv: ir.OpFDiv,
	spirv.OpBitwiseAnd: ir.OpAnd, spirv.OpBitwiseOr: ir.OpOr, spirv.OpBitwiseXor: ir.OpXor,
	spirv.OpLogicalAnd: ir.OpAnd, spirv.OpLogicalOr: ir.OpOr, spirv.OpLogicalEqual: ir.OpEq, spirv.OpLogicalNotEqual: ir.OpNe,
}

var shifts = map[spirv.Op]ir.Op{
	spirv.OpShiftLeftLogical: ir.OpShl, spirv.OpShiftRightLogical: ir.OpShrU, spirv.OpShiftRightArithmetic: ir.OpShrS,
}

func (b *body) unary(in *instruction, f func(x *ir.Value) *ir.Value) lanes {
	x := b.vector(in).lanes
	return eachLane(len(x), func(i int) *ir.Value { return f(x[i]) })
}

func (b *body) binary(in *instruction, f func(x, y *ir.Value) *ir.Value) lanes {
	x, y := b.vector(in).lanes, b.vector(in).lanes
	return eachLane(len(x), func(i int) *ir.Value { return f(x[i], y[i]) })
}

// operate emits an instruction's arithmetic or comparison for one lane.
func (b *body) operate(in *instruction, op ir.Op, x, y *ir.Value) *ir.Value {
	if x.Type != y.Type || x.Type.IsFloat() != (op >= ir.OpFEq) {
		fail("an operand has the wrong type")
	}
	if op <= ir.OpMul && b.has(in.id, spirv.DecorationNoSignedWrap) {
		return b.EmitWith(op, x.Type, ir.NoWrap, x, y)
	}
	if !x.Type.IsFloat() || x.IsConst() && y.IsConst() {
		return b.Do(op, x, y)
	}
	env := b.env
	if mode := b.decoration(in.id, spirv.DecorationFPFastMathMode); mode != nil && mode.next()&spirv.FastMathFast != 0 {
		env.Relaxed = true
		defer func(flags ir.Flags) { b.FloatFlags = flags }(b.FloatFlags)
		b.FloatFlags = ir.Fast
	}
	if op == ir.OpFDiv {
		return builtins.Divide(b.Builder, env, laneKinds[x.Type], x, y)
	}
	return builtins.Operate(b.Builder, env, op, x, y)
}

func (b *body) arithmetic(in *instruction) lanes {
	if op, ok := binaries[in.op]; ok {
		return b.binary(in, func(x, y *ir.Value) *ir.Value { return b.operate(in, op, x, y) })
	}
	if op, ok := shifts[in.op]; ok {
		return b.binary(in, func(x, count *ir.Value) *ir.Value { return b.shift(in, op, x, b.resize(count, x.Type, false)) })
	}
	switch in.op {
	case spirv.OpSNegate:
		return b.unary(in, func(x *ir.Value) *ir.Value { return b.operate(in, ir.OpSub, b.Const(x.Type, 0), x) })
	case spirv.OpFNegate:
		return b.unary(in, func(x *ir.Value) *ir.Value { return b.Do(ir.OpFNeg, x) })
	case spirv.OpNot, spirv.OpLogicalNot:
		return b.unary(in, b.Not)
	case spirv.OpSMod:
		return b.binary(in, func(x, y *ir.Value) *ir.Value {
			rest := b.operate(in, ir.OpRemS, x, y)
			opposite := b.Do(ir.OpAnd, b.DoInt(ir.OpNe, rest, 0), b.DoInt(ir.OpLtS, b.Do(ir.OpXor, rest, y), 0))
			return b.Select(opposite, b.Do(ir.OpAdd, rest, y), rest)
		})
	case spirv.OpFRem:
		return b.builtin("fmod", false, b.vector(in), b.vector(in))
	case spirv.OpFMod:
		return b.floatModulo(in)
	case spirv.OpVectorTimesScalar:
		x, factor := b.vector(in).lanes, b.anyVector(in).lanes[0]
		return eachLane(len(x), func(i int) *ir.Value { return b.operate(in, ir.OpFMul, x[i], factor) })
	case spirv.OpDot:
		return b.dot(in)
	case spirv.OpIAddCarry, spirv.OpISubBorrow, spirv.OpUMulExtended, spirv.OpSMulExtended:
		return b.twoResults(in)
	}
	return nil
}

// shift turns LLVM's ways to scale and to extend an index back into those that the optimiser follows.
func (b *body) shift(in *instruction, op ir.Op, x, count *ir.Value) *ir.Value {
	switch {
	case !count.IsConst() || count.Imm >= x.Type.Bits()-1:
	case op == ir.OpShl && b.has(in.id, spirv.DecorationNoSignedWrap):
		return b.operate(in, ir.OpMul, x, b.Const(x.Type, 1<<count.Imm))
	case op == ir.OpShrS && x.Type == ir.I64 && count.Imm <= 32 && count.Imm > 24:
		if upper := b.upperHalf(x); upper != nil {
			return b.EmitWith(ir.OpMul, ir.I64, ir.NoWrap, b.Resize(upper, ir.I64, true), b.Const(ir.I64, 1<<(32-count.Imm)))
		}
	}
	return b.Do(op, x, count)
}

// upperHalf returns the I32 that an I64 plainly holds above 32 zeros, or nil.
func (b *body) upperHalf(x *ir.Value) *ir.Value {
	if len(x.Args) != 2 || !x.Args[1].IsConst() || x.Args[0].Type != ir.I64 {
		return nil
	}
	switch constant := x.Args[1].Imm; {
	case x.Op == ir.OpShl && constant == 32:
		return b.Resize(x.Args[0], ir.I32, false)
	case x.Op == ir.OpAdd && uint32(constant) == 0 && x.Args[0].Op == ir.OpShl:
		if upper := b.upperHalf(x.Args[0]); upper != nil {
			return b.DoInt(ir.OpAdd, upper, int64(constant>>32))
		}
	}
	return nil
}

// floatModulo gives the remainder that has the divisor's sign.
func (b *body) floatModulo(in *instruction) lanes {
	x, y := b.vector(in), b.vector(in)
	rest := b.builtin("fmod", false, x, y)
	x.lanes = eachLane(len(rest), func(i int) *ir.Value {
		zero := b.Const(rest[i].Type, 0)
		below := func(x, y *ir.Value) *ir.Value { return b.operate(in, ir.OpFLt, x, y) }
		opposite := b.Select(below(y.lanes[i], zero), below(zero, rest[i]), below(rest[i], zero))
		return b.Select(opposite, b.operate(in, ir.OpFAdd, rest[i], y.lanes[i]), rest[i])
	})
	return b.builtin("copysign", false, x, y)
}

func (b *body) dot(in *instruction) lanes {
	const widest = 4
	x, y := b.anyVector(in), b.anyVector(in)
	if len(x.lanes)%widest != 0 || len(x.lanes) != len(y.lanes) {
		return b.builtin("dot", false, x, y)
	}
	var sum *ir.Value
	for i := 0; i < len(x.lanes); i += widest {
		part := b.builtin("dot", false, plain(x.lanes[i:i+widest]...), plain(y.lanes[i:i+widest]...))[0]
		if sum != nil {
			part = b.operate(in, ir.OpFAdd, sum, part)
		}
		sum = part
	}
	return lanes{sum}
}

// twoResults translates the instructions that give a struct of a low and a high part.
func (b *body) twoResults(in *instruction) lanes {
	half := *in
	half.typ = in.typ.member(0).typ
	var high lanes
	low := b.binary(&half, func(x, y *ir.Value) (low *ir.Value) {
		var upper *ir.Value
		switch in.op {
		case spirv.OpIAddCarry:
			low = b.operate(in, ir.OpAdd, x, y)
			upper = b.resize(b.Do(ir.OpLtU, low, x), x.Type, false)
		case spirv.OpISubBorrow:
			low, upper = b.operate(in, ir.OpSub, x, y), b.resize(b.Do(ir.OpLtU, x, y), x.Type, false)
		case spirv.OpUMulExtended:
			low, upper = b.operate(in, ir.OpMul, x, y), b.Do(ir.OpMulHiU, x, y)
		default:
			low, upper = b.operate(in, ir.OpMul, x, y), b.Do(ir.OpMulHiS, x, y)
		}
		high = append(high, upper)
		return low
	})
	return slices.Concat(low, high)
}

// bitwise translates the instructions on bits and on packed bytes.
func (b *body) bitwise(in *instruction) lanes {
	count := func() value { return plain(b.integer(in, ir.I32, false)) }
	switch in.op {
	case spirv.OpBitCount:
		return b.unary(in, func(x *ir.Value) *ir.Value { return b.resize(b.Do(ir.OpPopcount, x), in.typ.lane, false) })
	case spirv.OpBitReverse:
		return b.builtin("bit_reverse", false, b.vector(in))
	case spirv.OpBitFieldInsert:
		return b.builtin("bitfield_insert", false, b.vector(in), b.vector(in), count(), count())
	case spirv.OpBitFieldSExtract:
		return b.builtin("bitfield_extract_signed", true, b.vector(in), count(), count())
	case spirv.OpBitFieldUExtract:
		return b.builtin("bitfield_extract_unsigned", false, b.vector(in), count(), count())
	case spirv.OpSDot, spirv.OpUDot, spirv.OpSUDot, spirv.OpSDotAccSat, spirv.OpUDotAccSat, spirv.OpSUDotAccSat:
		return b.integerDot(in)
	}
	return nil
}

func (b *body) integerDot(in *instruction) lanes {
	packed := func() value {
		v := b.anyVector(in)
		if v.size != 4 || len(v.lanes) == 3 || !v.lane.IsInt() {
			fail("a dot product needs four 8-bit integers")
		}
		return plain(b.Extract(v.lanes, 0, ir.I32))
	}
	signs := [...]string{"ss_int", "uu_uint", "su_int"}[(in.op-spirv.OpSDot)%3]
	signed := signs != "uu_uint"
	product := lanes{b.resize(b.builtin("dot_4x8packed_"+signs, false, packed(), packed())[0], in.typ.lane, signed)}
	if in.op < spirv.OpSDotAccSat {
		return product
	}
	return b.builtin("add_sat", signed, plain(product...), b.vector(in))
}
