package builtins

import (
	"math"

	"clinker/translate/ir"
)

func (s *set) common() {
	switch s.name {
	case "min":
		s.withScalarBounds(floats, 1, extrema(ir.OpFMin))
	case "max":
		s.withScalarBounds(floats, 1, extrema(ir.OpFMax))
	case "clamp":
		s.withScalarBounds(floats, 2, shortRoutine)
	case "degrees":
		s.uniform(floats, 1, times(180/math.Pi))
	case "radians":
		s.uniform(floats, 1, times(math.Pi/180))
	case "sign":
		s.uniform(floats, 1, shortRoutine)
	case "mix":
		s.uniform(floats, 3, lanewise(mix))
		s.generic(floats, vectorWidths, lanewise(mix), same, same, same, element)
	case "step":
		s.uniform(floats, 2, lanewise(step))
		s.generic(floats, vectorWidths, lanewise(step), same, element, same)
	case "smoothstep":
		s.uniform(floats, 3, shortRoutine)
		s.generic(floats, vectorWidths, shortRoutine, same, element, element, same)
	}
}

func extrema(op ir.Op) emitter {
	return lanewise(func(c *call, x []*ir.Value) *ir.Value { return c.extremum(op, x...) })
}

// extremum is the device's FMin or FMax, unless that would lose a double's denormals.
func (c *call) extremum(op ir.Op, x ...*ir.Value) *ir.Value {
	if c.kind == Double && c.env.Target.FlushesDoubleDenormals() {
		return c.env.routine([...]string{"fmin", "fmax"}[op-ir.OpFMin], Double).callForOne(c.Builder, ir.F64, x...)
	}
	return c.Do(op, x...)
}

func times(factor float64) emitter {
	return lanewise(func(c *call, x []*ir.Value) *ir.Value { return c.operate(ir.OpFMul, x[0], c.Float(x[0].Type, factor)) })
}

func mix(c *call, x []*ir.Value) *ir.Value {
	return c.operate(ir.OpFMad, c.operate(ir.OpFSub, x[1], x[0]), x[2], x[0])
}

func step(c *call, x []*ir.Value) *ir.Value {
	return c.Select(c.operate(ir.OpFLt, x[1], x[0]), c.Float(x[0].Type, 0), c.Float(x[0].Type, 1))
}
