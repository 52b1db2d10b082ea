package builtins

import "clinker/translate/ir"

func (s *set) integer() {
	switch s.name {
	case "abs":
		s.generic(integers, allWidths, shortRoutine, asUnsigned, same)
	case "abs_diff":
		s.generic(integers, allWidths, shortRoutine, asUnsigned, same, same)
	case "add_sat", "sub_sat", "hadd", "rhadd", "rotate":
		s.uniform(integers, 2, shortRoutine)
	case "mad_sat":
		s.uniform(integers, 3, shortRoutine)
	case "clz":
		s.uniform(integers, 1, instruction(ir.OpClz))
	case "popcount":
		s.uniform(integers, 1, instruction(ir.OpPopcount))
	case "ctz":
		if s.Version >= 200 {
			s.uniform(integers, 1, shortRoutine)
		}
	case "mul_hi":
		s.uniform(integers, 2, lanewise(multiplyHigh))
	case "mad_hi":
		s.uniform(integers, 3, lanewise(thenAdd(multiplyHigh)))
	case "mul24":
		s.uniform([]Kind{Int, UInt}, 2, lanewise(multiply))
	case "mad24":
		s.uniform([]Kind{Int, UInt}, 3, lanewise(thenAdd(multiply)))
	case "min":
		s.withScalarBounds(integers, 1, lanewise(func(c *call, x []*ir.Value) *ir.Value { return c.least(x[0], x[1]) }))
	case "max":
		s.withScalarBounds(integers, 1, lanewise(func(c *call, x []*ir.Value) *ir.Value { return c.greatest(x[0], x[1]) }))
	case "clamp":
		s.withScalarBounds(integers, 2, lanewise(func(c *call, x []*ir.Value) *ir.Value {
			return c.least(c.greatest(x[0], x[1]), x[2])
		}))
	case "upsample":
		twiceAsWide := func(t Type) Type { return vector(t.Kind+Short-Char, t.Lanes) }
		s.generic([]Kind{Char, UChar, Short, UShort, Int, UInt}, allWidths, lanewise(upsample), twiceAsWide, same, asUnsigned)
	}
}

// bySign picks the operation that suits the overload's kind.
func (c *call) bySign(signed, unsigned ir.Op) ir.Op {
	if c.kind.isSigned() {
		return signed
	}
	return unsigned
}

func (c *call) least(x, y *ir.Value) *ir.Value { return c.Do(c.bySign(ir.OpMinS, ir.OpMinU), x, y) }

func (c *call) greatest(x, y *ir.Value) *ir.Value { return c.Do(c.bySign(ir.OpMaxS, ir.OpMaxU), x, y) }

func multiply(c *call, x []*ir.Value) *ir.Value { return c.Do(ir.OpMul, x[0], x[1]) }

func multiplyHigh(c *call, x []*ir.Value) *ir.Value {
	return c.Do(c.bySign(ir.OpMulHiS, ir.OpMulHiU), x[0], x[1])
}

func thenAdd(product laneFunc) laneFunc {
	return func(c *call, x []*ir.Value) *ir.Value { return c.Do(ir.OpAdd, product(c, x), x[2]) }
}

func upsample(c *call, x []*ir.Value) *ir.Value {
	return c.Extract([]*ir.Value{x[1], x[0]}, 0, c.Result.Kind.lane())
}
