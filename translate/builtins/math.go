package builtins

import (
	"strings"

	"clinker/translate/ir"
)

func (s *set) math() {
	switch s.name {
	case "fabs":
		s.uniform(floats, 1, instruction(ir.OpFAbs))
	case "mad":
		s.uniform(floats, 3, instruction(ir.OpFMad))
	case "ceil", "floor", "logb", "rint", "round", "rsqrt", "sqrt", "trunc":
		s.uniform(floats, 1, shortRoutine)
	case "acos", "acosh", "acospi", "asin", "asinh", "asinpi", "atan", "atanh", "atanpi", "cbrt", "cos", "cosh",
		"cospi", "erf", "erfc", "exp", "exp2", "exp10", "expm1", "lgamma", "log", "log2", "log10", "log1p",
		"sin", "sinh", "sinpi", "tan", "tanh", "tanpi", "tgamma":
		s.uniform(floats, 1, longRoutine)
	case "copysign", "fdim", "maxmag", "minmag", "nextafter":
		s.uniform(floats, 2, shortRoutine)
	case "atan2", "atan2pi", "fmod", "hypot", "pow", "powr", "remainder":
		s.uniform(floats, 2, longRoutine)
	case "fmax", "fmin":
		s.withScalarBounds(floats, 1, shortRoutine)
	case "fma":
		if s.Target.FusesFMA() {
			s.uniform(floats, 3, shortRoutine)
		} else {
			s.uniform(floats, 3, longRoutine)
		}
	case "ldexp":
		s.generic(floats, allWidths, shortRoutine, same, same, ints)
		s.generic(floats, vectorWidths, shortRoutine, same, same, oneInt)
	case "pown", "rootn":
		s.generic(floats, allWidths, longRoutine, same, same, ints)
	case "ilogb":
		s.generic(floats, allWidths, shortRoutine, ints, same)
	case "nan":
		s.generic(floats, allWidths, shortRoutine, same, asUnsigned)
	case "fract", "modf":
		s.withSecondResult(shortRoutine, same, same)
	case "sincos":
		s.withSecondResult(longRoutine, same, same)
	case "frexp":
		s.withSecondResult(shortRoutine, ints, same)
	case "lgamma_r":
		s.withSecondResult(longRoutine, ints, same)
	case "remquo":
		s.withSecondResult(longRoutine, ints, same, same)
	default:
		s.reducedAccuracy()
	}
}

func (s *set) reducedAccuracy() {
	accuracy, function, _ := strings.Cut(s.name, "_")
	if accuracy != "half" && accuracy != "native" {
		return
	}
	emit := shortRoutine
	if accuracy == "half" {
		emit = longRoutine
	}
	switch function {
	case "cos", "exp", "exp2", "exp10", "log", "log2", "log10", "recip", "rsqrt", "sin", "sqrt", "tan":
		s.uniform([]Kind{Float}, 1, emit)
	case "divide", "powr":
		s.uniform([]Kind{Float}, 2, emit)
	}
}

// withScalarBounds adds overloads of a value and one or two bounds, which may be scalars beside a vector.
func (s *set) withScalarBounds(kinds []Kind, bounds int, emit emitter) {
	s.uniform(kinds, 1+bounds, emit)
	s.generic(kinds, vectorWidths, emit, same, []shape{same, element, element}[:1+bounds]...)
}

func (s *set) withSecondResult(emit emitter, second shape, params ...shape) {
	for _, space := range s.writableSpaces() {
		pointer := func(t Type) Type { return second(t).in(space) }
		s.generic(floats, allWidths, emit, same, append(params[:len(params):len(params)], pointer)...)
	}
}

// Divide gives x / y for one lane of a float kind, within OpenCL's bounds.
func Divide(b *ir.Builder, env Environment, kind Kind, x, y *ir.Value) *ir.Value {
	if env.Relaxed && kind == Float {
		return b.Do(ir.OpFDiv, x, y)
	}
	return env.routine("divide", kind).apply(b, kind.lane(), 1, []*ir.Value{x, y})[0]
}

// rawInstructions are what the library is built on: the device's own, with its own accuracy.
var rawInstructions = map[string]struct {
	op    ir.Op
	arity int
}{
	"__raw_div": {ir.OpFDiv, 2}, "__raw_fma": {ir.OpFFma, 3}, "__raw_min": {ir.OpFMin, 2}, "__raw_max": {ir.OpFMax, 2},
	"__raw_floor": {ir.OpFloor, 1}, "__raw_ceil": {ir.OpCeil, 1}, "__raw_trunc": {ir.OpFTrunc, 1},
	"__raw_rint": {ir.OpRint, 1}, "__raw_sqrt": {ir.OpSqrt, 1}, "__raw_rsqrt": {ir.OpRsqrt, 1},
	"__raw_exp2": {ir.OpExp2, 1}, "__raw_log2": {ir.OpLog2, 1}, "__raw_sin": {ir.OpSin, 1}, "__raw_cos": {ir.OpCos, 1},
}

func (s *set) intrinsic() {
	switch raw, isRaw := rawInstructions[s.name]; {
	case isRaw && raw.op >= ir.OpExp2:
		s.uniform([]Kind{Half, Float}, raw.arity, instruction(raw.op))
	case isRaw:
		s.uniform(floats, raw.arity, instruction(raw.op))
	case s.name == "__raw_half_bits":
		s.add(Float, func(c *call) []*ir.Value {
			return one(c.Resize(c.Emit(ir.OpFloatToHalf, ir.I16, c.arg(0)), ir.I32, false))
		}, scalar(UInt), scalar(Float))
	case s.name == "__raw_from_half_bits":
		s.add(Float, func(c *call) []*ir.Value {
			return one(c.Emit(ir.OpHalfToFloat, ir.F32, c.Resize(c.arg(0), ir.I16, false)))
		}, scalar(Float), scalar(UInt))
	}
}
