package builtins

import (
	"slices"

	"clinker/translate/ir"
)

func (s *set) common() {
	switch s.name {
	case "min":
		s.withScalarBounds(floats, 1, instruction(ir.OpFMin))
	case "max":
		s.withScalarBounds(floats, 1, instruction(ir.OpFMax))
	case "clamp":
		s.withScalarBounds(floats, 2, shortRoutine)
	case "degrees", "radians", "sign":
		s.uniform(floats, 1, shortRoutine)
	case "mix":
		s.uniform(floats, 3, shortRoutine)
		s.generic(floats, vectorWidths, shortRoutine, same, same, same, element)
	case "step":
		s.uniform(floats, 2, shortRoutine)
		s.generic(floats, vectorWidths, shortRoutine, same, element, same)
	case "smoothstep":
		s.uniform(floats, 3, shortRoutine)
		s.generic(floats, vectorWidths, shortRoutine, same, element, element, same)
	}
}

func (s *set) geometric() {
	widths, kinds := allWidths[:4], floats
	switch s.name {
	case "fast_length", "fast_distance", "fast_normalize":
		kinds = []Kind{Float}
	}
	switch s.name {
	case "dot":
		s.generic(kinds, widths, dot, element, same, same)
	case "cross":
		s.generic(kinds, []int{3, 4}, vectorRoutine, same, same, same)
	case "length", "fast_length":
		s.generic(kinds, widths, vectorRoutine, element, same)
	case "distance", "fast_distance":
		s.generic(kinds, widths, vectorRoutine, element, same, same)
	case "normalize", "fast_normalize":
		s.generic(kinds, widths, vectorRoutine, same, same)
	}
}

func dot(c *call) []*ir.Value {
	p, q := c.args[0], c.args[1]
	sum := c.Do(ir.OpFMul, p[0], q[0])
	for i := 1; i < len(p); i++ {
		sum = c.Do(ir.OpFMad, p[i], q[i], sum)
	}
	return one(sum)
}

// vectorRoutine calls a function of the library on whole vectors: V, which has LANES lanes.
func vectorRoutine(c *call) []*ir.Value {
	r, lanes := c.env.routine(c.Name, c.kind), c.Params[0].Lanes
	r.macros = append(r.macros, "V="+vector(r.kind, lanes).name(), numberMacro("LANES", lanes))
	return r.apply(c.Builder, c.kind.lane(), c.Result.Lanes, slices.Concat(c.args...))
}
