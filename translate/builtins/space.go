package builtins

import "clinker/translate/ir"

// withGeneric adds the generic space to some named ones, if the language has it.
func (s *set) withGeneric(named ...Space) []Space {
	if s.Version < 200 {
		return named
	}
	return append(named, Generic)
}

func (s *set) writableSpaces() []Space { return s.withGeneric(Private, Global, Local) }

var spaceCasts = map[string]Space{"to_global": Global, "to_local": Local, "to_private": Private}

// spaceQuery declares what asks where a generic pointer points. The checker gives a cast's result its pointee.
func (s *set) spaceQuery() {
	switch space, isCast := spaceCasts[s.name]; {
	case s.Version < 200:
	case isCast:
		s.add(Void, func(c *call) []*ir.Value {
			t := space.Pointer()
			return one(c.Select(c.PointsInto(c.arg(0), t), c.Bitcast(c.arg(0), t), c.Const(t, 0)))
		}, void.in(space), void.in(Generic))
	case s.name == "get_fence":
		s.add(Void, func(c *call) []*ir.Value {
			local, global := c.Const(ir.I32, uint64(ir.LocalMemory)), c.Const(ir.I32, uint64(ir.GlobalMemory))
			return one(c.Select(c.PointsInto(c.arg(0), ir.LocalPtr), local, global))
		}, enumerator, void.in(Generic))
	}
}
