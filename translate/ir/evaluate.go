package ir

import (
	"math"
	"math/bits"
)

// Evaluate computes a pure op on constant operands of type from, giving the bits of a constant of type to.
// It reports false where the result is unspecified or depends on the device.
// FDiv is rounded correctly. Select is not covered.
func Evaluate(op Op, to, from Type, x, y uint64) (uint64, bool) {
	var result uint64
	var ok bool
	switch {
	case op.IsConversion():
		result, ok = convert(op, to, from, x)
	case from.IsFloat():
		result, ok = evaluateFloat(op, from, x, y)
	default:
		result, ok = evaluateInt(op, from, x, y)
	}
	return result & to.Mask(), ok
}

func boolBits(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

func evaluateInt(op Op, t Type, x, y uint64) (uint64, bool) {
	sx, sy := t.Signed(x), t.Signed(y)
	if y == 0 && op >= OpDivS && op <= OpRemU {
		return 0, false
	}
	count := y & (t.Bits() - 1)
	switch op {
	case OpAdd, OpOffset:
		return x + y, true
	case OpSub:
		return x - y, true
	case OpMul:
		return x * y, true
	case OpMulHiU, OpMulHiS:
		return multiplyHigh(t, x, y, op == OpMulHiS), true
	case OpDivS:
		return uint64(sx / sy), true
	case OpDivU:
		return x / y, true
	case OpRemS:
		return uint64(sx % sy), true
	case OpRemU:
		return x % y, true
	case OpAnd:
		return x & y, true
	case OpOr:
		return x | y, true
	case OpXor:
		return x ^ y, true
	case OpShl:
		return x << count, true
	case OpShrS:
		return uint64(sx >> count), true
	case OpShrU:
		return x >> count, true
	case OpMinS:
		return uint64(min(sx, sy)), true
	case OpMinU:
		return min(x, y), true
	case OpMaxS:
		return uint64(max(sx, sy)), true
	case OpMaxU:
		return max(x, y), true
	case OpClz:
		return t.Bits() - uint64(bits.Len64(x)), true
	case OpPopcount:
		return uint64(bits.OnesCount64(x)), true
	case OpEq:
		return boolBits(x == y), true
	case OpNe:
		return boolBits(x != y), true
	case OpLtS:
		return boolBits(sx < sy), true
	case OpLeS:
		return boolBits(sx <= sy), true
	case OpLtU:
		return boolBits(x < y), true
	case OpLeU:
		return boolBits(x <= y), true
	}
	return 0, false
}

func multiplyHigh(t Type, x, y uint64, signed bool) uint64 {
	high := x * y >> t.Bits()
	if t == I64 {
		high, _ = bits.Mul64(x, y)
	}
	if signed && t.Signed(x) < 0 {
		high -= y
	}
	if signed && t.Signed(y) < 0 {
		high -= x
	}
	return high
}

// evaluateFloat computes in float64, which is wide enough that rounding again to F32 or F16 is harmless.
func evaluateFloat(op Op, t Type, xBits, yBits uint64) (uint64, bool) {
	x, y := FloatValue(t, xBits), FloatValue(t, yBits)
	sign := uint64(1) << (t.Bits() - 1)
	var result float64
	switch op {
	case OpFEq:
		return boolBits(x == y), true
	case OpFNe:
		return boolBits(x != y), true
	case OpFLt:
		return boolBits(x < y), true
	case OpFLe:
		return boolBits(x <= y), true
	case OpFNeg:
		return xBits ^ sign, true
	case OpFAbs:
		return xBits &^ sign, true
	case OpFAdd:
		result = x + y
	case OpFSub:
		result = x - y
	case OpFMul:
		result = x * y
	case OpFDiv:
		result = x / y
	case OpFloor:
		result = math.Floor(x)
	case OpCeil:
		result = math.Ceil(x)
	case OpFTrunc:
		result = math.Trunc(x)
	case OpRint:
		result = math.RoundToEven(x)
	default:
		return 0, false
	}
	return FloatBits(t, result), true
}

func convert(op Op, to, from Type, x uint64) (uint64, bool) {
	switch op {
	case OpSExt:
		return uint64(from.Signed(x)), true
	case OpFToS:
		f, limit := math.Trunc(FloatValue(from, x)), math.Ldexp(1, int(to.Bits())-1)
		return uint64(int64(f)), f >= -limit && f < limit
	case OpFToU:
		f := math.Trunc(FloatValue(from, x))
		return uint64(f), f >= 0 && f < math.Ldexp(1, int(to.Bits()))
	case OpSToF:
		if n := from.Signed(x); n < 0 {
			return unsignedToFloat(to, uint64(-n)) | 1<<(to.Bits()-1), true
		}
		return unsignedToFloat(to, x), true
	case OpUToF:
		return unsignedToFloat(to, x), true
	case OpFConvert:
		return FloatBits(to, FloatValue(from, x)), true
	case OpHalfToFloat:
		return FloatBits(F32, FloatValue(F16, x)), true
	case OpFloatToHalf:
		return FloatBits(F16, FloatValue(F32, x)), true
	}
	return x, true
}

func unsignedToFloat(t Type, n uint64) uint64 {
	if t != F64 && n >= 1<<53 {
		// Round to odd first, so that the second rounding is the only one that counts.
		n = n&^0x7ff | boolBits(n&0x7ff != 0)<<11
	}
	return FloatBits(t, float64(n))
}

// FloatValue reads the bits of a float constant.
func FloatValue(t Type, x uint64) float64 {
	switch t {
	case F64:
		return math.Float64frombits(x)
	case F32:
		return float64(math.Float32frombits(uint32(x)))
	}
	exponent, fraction := int(x>>10&31), x&1023
	var magnitude float64
	switch exponent {
	case 0:
		magnitude = math.Ldexp(float64(fraction), -24)
	case 31:
		magnitude = math.Float64frombits(0x7ff<<52 | fraction<<42)
	default:
		magnitude = math.Ldexp(float64(fraction|1024), exponent-25)
	}
	return math.Copysign(magnitude, 0.5-float64(x>>15&1))
}

// FloatBits rounds x to the nearest float of type t.
func FloatBits(t Type, x float64) uint64 {
	switch t {
	case F64:
		return math.Float64bits(x)
	case F32:
		return uint64(math.Float32bits(float32(x)))
	}
	sign := boolBits(math.Signbit(x)) << 15
	switch x = math.Abs(x); {
	case math.IsNaN(x):
		return sign | 0x7e00
	case x >= 65520:
		return sign | 0x7c00
	}
	_, exponent := math.Frexp(max(x, 0x1p-14))
	// The implicit bit of the rounded significand carries into the exponent field.
	return sign | (uint64(exponent+13)<<10 + uint64(math.RoundToEven(math.Ldexp(x, 11-exponent))))
}
