package lower

import (
	"clinker/translate/ir"
	"clinker/translate/target"
)

func (a arithmetic) convert(op ir.Op, t ir.Type, x *ir.Value) *ir.Value {
	switch {
	case op == ir.OpHalfToFloat:
		return a.halfToFloat(x)
	case op == ir.OpFloatToHalf:
		return a.floatToHalf(x)
	case x.Type == ir.F16:
		return a.convert(op, t, a.Emit(ir.OpFConvert, ir.F32, x))
	case t == ir.F16 && x.Type == ir.F64:
		return a.Emit(ir.OpFConvert, t, a.roundToOddFloat(x))
	case t == ir.F16: // an integer that a float cannot hold exactly overflows a half anyway
		return a.Emit(ir.OpFConvert, t, a.convert(op, ir.F32, x))
	case x.Type == ir.I64 && (!a.target.Int64 || t == ir.F32 && a.target.RoundsLongsTwice()):
		return a.wideToFloat(x, op == ir.OpSToF)
	case t == ir.I64 && !a.target.Int64:
		return a.floatToWide(x)
	case a.truncatesSlowly(t, x.Type):
		return a.Resize(a.floatToWord(x), t, false)
	case op == ir.OpUToF && x.Type == ir.I32 && a.roundsUnsignedTwice() && a.Max(x) > 1<<31-1:
		high := a.Do(ir.OpFMul, a.Emit(ir.OpSToF, t, a.DoInt(ir.OpShrU, x, 16)), a.Float(t, 1<<16))
		return a.Do(ir.OpFAdd, high, a.Emit(ir.OpSToF, t, a.DoInt(ir.OpAnd, x, 0xffff)))
	}
	return a.Emit(op, t, x)
}

// roundsUnsignedTwice reports whether the driver converts a word's top bit apart from the rest.
func (a arithmetic) roundsUnsignedTwice() bool { return a.target.Driver == target.SwiftShader }

// wideToFloat converts the top word, with a last bit that tells whether any lower one is set.
func (a arithmetic) wideToFloat(x *ir.Value, signed bool) *ir.Value {
	sign := a.Const(ir.I64, 0)
	if signed {
		sign = a.signOf(x)
	}
	x = a.withSign(x, sign)
	dropped := a.Do(ir.OpSub, a.Const(ir.I32, 32), a.Do(ir.OpClz, a.high(x)))
	top := a.Do(ir.OpShrU, x, a.wide(dropped))
	inexact := a.Do(ir.OpNe, a.Do(ir.OpShl, top, a.wide(dropped)), x)
	rounded := a.convert(ir.OpUToF, ir.F32, a.Do(ir.OpOr, a.low(top), a.low(inexact)))
	scale := a.Do(ir.OpOr, a.DoInt(ir.OpShl, a.DoInt(ir.OpAdd, dropped, 127), 23), a.DoInt(ir.OpShl, a.low(sign), 31))
	return a.Do(ir.OpFMul, rounded, a.Bitcast(scale, ir.F32))
}

func (a arithmetic) truncatesSlowly(to, from ir.Type) bool {
	return from == ir.F32 && to.IsInt() && to != ir.I64 && a.target.ConvertsLaneByLane()
}

// floatToWord shifts the significand into place, for signed and unsigned words alike.
func (a arithmetic) floatToWord(x *ir.Value) *ir.Value {
	const top, exponentOfTop = 1 << 31, 127 + 31
	bits := a.Bitcast(x, ir.I32)
	exponent := a.DoInt(ir.OpAnd, a.DoInt(ir.OpShrU, bits, 23), 0xff)
	dropped := a.Do(ir.OpSub, a.Const(ir.I32, exponentOfTop), exponent)
	magnitude := a.Do(ir.OpShrU, a.DoInt(ir.OpOr, a.DoInt(ir.OpShl, bits, 8), top), dropped)
	return a.withSign(a.Select(a.DoInt(ir.OpLtU, dropped, 32), magnitude, a.Const(ir.I32, 0)), a.signOf(bits))
}

func (a arithmetic) floatToWide(x *ir.Value) *ir.Value {
	magnitude := a.Do(ir.OpFAbs, x)
	high := a.Do(ir.OpFloor, a.Do(ir.OpFMul, magnitude, a.Float(ir.F32, 0x1p-32)))
	low := a.Do(ir.OpFSub, magnitude, a.Do(ir.OpFMul, high, a.Float(ir.F32, 0x1p32)))
	whole := a.Extract([]*ir.Value{a.Emit(ir.OpFToU, ir.I32, low), a.Emit(ir.OpFToU, ir.I32, high)}, 0, ir.I64)
	return a.withSign(whole, a.Resize(a.signOf(a.Bitcast(x, ir.I32)), ir.I64, true))
}

// roundToOddFloat narrows a double so that rounding it once more, to a half, is right.
func (a arithmetic) roundToOddFloat(x *ir.Value) *ir.Value {
	const dropped = 1<<29 - 1
	// Mesa makes a NaN of a half whose double overflows a float, so what overflows a half anyway is made small first.
	const large = 1 << 17
	x = a.Select(a.Do(ir.OpFLt, a.Float(ir.F64, large), x), a.Float(ir.F64, large), x)
	x = a.Select(a.Do(ir.OpFLt, x, a.Float(ir.F64, -large)), a.Float(ir.F64, -large), x)
	bits := a.Bitcast(x, ir.I64)
	sticky := a.DoInt(ir.OpAdd, a.DoInt(ir.OpAnd, bits, dropped), dropped)
	return a.Emit(ir.OpFConvert, ir.F32, a.Bitcast(a.DoInt(ir.OpAnd, a.Do(ir.OpOr, bits, sticky), ^dropped), ir.F64))
}

func (a arithmetic) convertsHalvesExactly() bool {
	return a.target.HasHalf() && a.target.Half == target.FloatControls{KeepSpecials: true, KeepDenormals: true, RoundToNearest: true}
}

// The bits of floats, and what moves an exponent from a half's bias to a float's.
const (
	floatInfinity   = 0xff << 23
	halfInfinity    = 0x1f << 10
	halfQuietNaN    = 0x3f << 9
	rebias          = (127 - 15) << 23
	leastNormalHalf = rebias + 1<<23
)

func (a arithmetic) halfToFloat(half *ir.Value) *ir.Value {
	if a.convertsHalvesExactly() {
		return a.Emit(ir.OpFConvert, ir.F32, a.Bitcast(half, ir.F16))
	}
	bits := a.low(half)
	magnitude := a.DoInt(ir.OpAnd, bits, 0x7fff)
	moved := a.DoInt(ir.OpShl, magnitude, 13)
	denormal := a.Do(ir.OpFMul, a.Emit(ir.OpSToF, ir.F32, magnitude), a.Float(ir.F32, 0x1p-24))
	result := a.Select(a.DoInt(ir.OpLtU, magnitude, halfInfinity), a.DoInt(ir.OpAdd, moved, rebias), a.DoInt(ir.OpOr, moved, floatInfinity))
	result = a.Select(a.DoInt(ir.OpLtU, magnitude, 1<<10), a.Bitcast(denormal, ir.I32), result)
	return a.Bitcast(a.Do(ir.OpOr, result, a.DoInt(ir.OpShl, a.DoInt(ir.OpShrU, bits, 15), 31)), ir.F32)
}

func (a arithmetic) floatToHalf(x *ir.Value) *ir.Value {
	if a.convertsHalvesExactly() {
		return a.Bitcast(a.Emit(ir.OpFConvert, ir.F16, x), ir.I16)
	}
	bits := a.Bitcast(x, ir.I32)
	magnitude := a.DoInt(ir.OpAnd, bits, 1<<31-1)
	odd := a.DoInt(ir.OpAnd, a.DoInt(ir.OpShrU, magnitude, 13), 1)
	normal := a.DoInt(ir.OpShrU, a.Do(ir.OpAdd, a.DoInt(ir.OpAdd, magnitude, 1<<12-1-rebias), odd), 13)
	denormal := a.convert(ir.OpFToS, ir.I32, a.Do(ir.OpRint, a.Do(ir.OpFMul, a.Do(ir.OpFAbs, x), a.Float(ir.F32, 0x1p24))))
	result := a.Select(a.DoInt(ir.OpLtU, magnitude, leastNormalHalf), denormal, a.DoInt(ir.OpMinU, normal, halfInfinity))
	result = a.Select(a.DoInt(ir.OpLeU, magnitude, floatInfinity), result, a.Const(ir.I32, halfQuietNaN))
	return a.Resize(a.Do(ir.OpOr, result, a.DoInt(ir.OpShl, a.DoInt(ir.OpShrU, bits, 31), 15)), ir.I16, false)
}
