package builtins

import (
	"math"
	"slices"

	"clinker/translate/ir"
	"clinker/translate/target"
)

// comparisons give a Bool for two floats.
var comparisons = map[string]laneFunc{
	"isequal":        compare(ir.OpFEq, 0, 1),
	"isnotequal":     compare(ir.OpFNe, 0, 1),
	"isless":         compare(ir.OpFLt, 0, 1),
	"islessequal":    compare(ir.OpFLe, 0, 1),
	"isgreater":      compare(ir.OpFLt, 1, 0),
	"isgreaterequal": compare(ir.OpFLe, 1, 0),
	"islessgreater": func(c *call, x []*ir.Value) *ir.Value {
		return c.Do(ir.OpOr, c.operate(ir.OpFLt, x[0], x[1]), c.operate(ir.OpFLt, x[1], x[0]))
	},
	"isunordered": unordered,
	"isordered":   func(c *call, x []*ir.Value) *ir.Value { return c.Not(unordered(c, x)) },
}

// classes give a Bool for one float.
var classes = map[string]laneFunc{
	"isnan":    isNaN,
	"isinf":    func(c *call, x []*ir.Value) *ir.Value { return c.magnitudeIs(x[0], ir.OpFEq, ir.OpEq, c.infinity()) },
	"isfinite": isFinite,
	"isnormal": func(c *call, x []*ir.Value) *ir.Value {
		tiny := c.magnitudeIs(x[0], ir.OpFLt, ir.OpLtU, 1<<c.kind.fractionBits())
		return c.Do(ir.OpAnd, c.Not(tiny), isFinite(c, x))
	},
	"signbit": func(c *call, x []*ir.Value) *ir.Value { return c.topBit(c.bitsOf(x[0])) },
}

func (s *set) relational() {
	if test := comparisons[s.name]; test != nil {
		s.generic(floats, allWidths, predicate(test), truth, same, same)
	}
	if test := classes[s.name]; test != nil {
		s.generic(floats, allWidths, predicate(test), truth, same)
	}
	switch s.name {
	case "any":
		s.generic([]Kind{Char, Short, Int, Long}, allWidths, topBits(ir.OpOr), oneInt, same)
	case "all":
		s.generic([]Kind{Char, Short, Int, Long}, allWidths, topBits(ir.OpAnd), oneInt, same)
	case "bitselect":
		s.uniform(numbers, 3, lanewise(selectBits))
	case "select":
		s.generic(numbers, allWidths, lanewise(selectLane), same, same, same, asSigned)
		s.generic(numbers, allWidths, lanewise(selectLane), same, same, same, asUnsigned)
	}
}

// truth is the type of a comparison's result.
func truth(t Type) Type {
	if t.Lanes == 1 {
		return scalar(Int)
	}
	return asSigned(t)
}

// predicate gives 1 where test holds of a scalar, and -1 where it holds of a vector's lane.
func predicate(test laneFunc) emitter {
	return lanewise(func(c *call, x []*ir.Value) *ir.Value {
		return c.Resize(test(c, x), c.Result.Kind.lane(), c.Result.Lanes > 1)
	})
}

func compare(op ir.Op, left, right int) laneFunc {
	return func(c *call, x []*ir.Value) *ir.Value { return c.operate(op, x[left], x[right]) }
}

func isNaN(c *call, x []*ir.Value) *ir.Value {
	if c.comparesSpecials() {
		return c.Do(ir.OpFNe, x[0], x[0])
	}
	return c.Not(c.magnitudeIs(x[0], ir.OpFLe, ir.OpLeU, c.infinity()))
}

func isFinite(c *call, x []*ir.Value) *ir.Value {
	return c.magnitudeIs(x[0], ir.OpFLt, ir.OpLtU, c.infinity())
}

func unordered(c *call, x []*ir.Value) *ir.Value { return c.Do(ir.OpOr, isNaN(c, x), isNaN(c, x[1:])) }

func (c *call) bitsOf(x *ir.Value) *ir.Value { return c.Bitcast(x, x.Type.Int()) }

// comparesSpecials reports whether the Vulkan driver must respect NaNs and infinities in comparisons.
func (c *call) comparesSpecials() bool {
	t := c.env.Target
	controls := [...]target.FloatControls{Half: t.Half, Float: t.Single, Double: t.Double}[c.kind]
	return controls.KeepSpecials && !c.env.Relaxed && !c.env.Finite
}

// magnitudeIs compares |x| with the float that has the bits limit: as floats where that is safe, else as integers.
func (c *call) magnitudeIs(x *ir.Value, asFloats, asIntegers ir.Op, limit uint64) *ir.Value {
	if c.comparesSpecials() {
		return c.Do(asFloats, c.Do(ir.OpFAbs, x), c.Const(x.Type, limit))
	}
	return c.DoInt(asIntegers, c.DoInt(ir.OpAnd, c.bitsOf(x), int64(x.Type.Mask()>>1)), int64(limit))
}

// infinity is the bits of the overload's float kind's infinity.
func (c *call) infinity() uint64 { return ir.FloatBits(c.kind.lane(), math.Inf(1)) }

func (c *call) topBit(x *ir.Value) *ir.Value {
	// A vector comparison has just spread this Bool over the lane.
	if x.Op == ir.OpSExt && x.Args[0].Type == ir.Bool {
		return x.Args[0]
	}
	return c.DoInt(ir.OpLtS, x, 0)
}

func topBits(combine ir.Op) emitter {
	return func(c *call) []*ir.Value {
		return one(c.Resize(c.reduce(combine, each(c.args[0], c.topBit)), ir.I32, false))
	}
}

func selectBits(c *call, x []*ir.Value) *ir.Value {
	no, yes, mask := c.bitsOf(x[0]), c.bitsOf(x[1]), c.bitsOf(x[2])
	return c.Bitcast(c.Do(ir.OpXor, no, c.Do(ir.OpAnd, mask, c.Do(ir.OpXor, no, yes))), x[0].Type)
}

func selectLane(c *call, x []*ir.Value) *ir.Value {
	if c.Result.Lanes == 1 {
		return c.Select(c.DoInt(ir.OpNe, x[2], 0), x[1], x[0])
	}
	return c.Select(c.topBit(x[2]), x[1], x[0])
}

func (s *set) shuffle() {
	if s.name != "shuffle" && s.name != "shuffle2" {
		return
	}
	widths := []int{2, 4, 8, 16}
	for _, source := range s.types(numbers, widths) {
		sources := []Type{source}
		if s.name == "shuffle2" {
			sources = []Type{source, source}
		}
		for _, lanes := range widths {
			result := vector(source.Kind, lanes)
			s.add(source.Kind, shuffle, result, slices.Concat(sources, []Type{asUnsigned(result)})...)
		}
	}
}

// shuffle picks each lane by a tree of selections, which a constant mask folds away.
func shuffle(c *call) []*ir.Value {
	last := len(c.args) - 1
	sources := slices.Concat(c.args[:last]...)
	return each(c.args[last], func(mask *ir.Value) *ir.Value {
		if i, known := constant(mask); known {
			return sources[i%uint64(len(sources))]
		}
		mask = c.Resize(mask, ir.I32, false)
		left := slices.Clone(sources)
		for half := len(left) / 2; half > 0; half /= 2 {
			upper := c.DoInt(ir.OpNe, c.DoInt(ir.OpAnd, mask, int64(half)), 0)
			for i := range half {
				left[i] = c.Select(upper, left[half+i], left[i])
			}
		}
		return left[0]
	})
}
