package builtins

import (
	"slices"

	"clinker/translate/ir"
)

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
		s.generic(kinds, []int{3, 4}, cross, same, same, same)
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
	sum := c.operate(ir.OpFMul, p[0], q[0])
	for i := 1; i < len(p); i++ {
		sum = c.operate(ir.OpFMad, p[i], q[i], sum)
	}
	return one(sum)
}

// cross rounds both products, so that parallel vectors give exactly zero.
func cross(c *call) []*ir.Value {
	p, q := c.args[0], c.args[1]
	lane := func(i, j int) *ir.Value {
		return c.operate(ir.OpFSub, c.operate(ir.OpFMul, p[i], q[j]), c.operate(ir.OpFMul, p[j], q[i]))
	}
	return c.padded([]*ir.Value{lane(1, 2), lane(2, 0), lane(0, 1)}, len(p))
}

// vectorRoutine calls a function of the library on whole vectors: V, which has LANES lanes.
func vectorRoutine(c *call) []*ir.Value {
	r, lanes := c.env.routine(c.Name, c.kind), c.Params[0].Lanes
	r.macros = append(r.macros, "V="+vector(r.kind, lanes).name(), numberMacro("LANES", lanes))
	return r.apply(c.Builder, c.kind.lane(), c.Result.Lanes, slices.Concat(c.args...))
}
