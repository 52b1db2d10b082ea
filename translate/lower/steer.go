package lower

import (
	"slices"

	"clinker/translate/ir"
	"clinker/translate/opt"
)

// ParamSet has a bit for each of a kernel's first 64 parameters.
type ParamSet uint64

// Has reports whether a parameter is in the set.
func (s ParamSet) Has(param int) bool { return s>>param&1 != 0 }

// steering finds the values that could become constants if some integer arguments did, and loops were unrolled.
type steering struct {
	uses       *opt.Uses
	candidates ParamSet
	// foldable and from hold, by ID, whether a value could, and which arguments that takes.
	foldable []bool
	from     []ParamSet

	wanted  ParamSet
	inexact bool
}

// Steering returns those candidates whose values would count a loop's turns or fix a divisor.
// There are none if that might change a float: a driver folds an inexact operation more precisely than it runs it.
func (k *Kernel) Steering(candidates ParamSet) ParamSet {
	if candidates == 0 || k.start() != nil {
		return 0
	}
	uses := opt.Analyze(opt.Optimize(k.Entry, nil))
	n := uses.Func.NumValues
	s := &steering{uses: uses, candidates: candidates, foldable: make([]bool, n), from: make([]ParamSet, n)}
	if s.construct(uses.Func.Body, nil); s.inexact {
		return 0
	}
	return s.wanted
}

func (s *steering) known(v *ir.Value) bool { return v.IsConst() || s.foldable[v.ID] }

func (s *steering) note(v *ir.Value, from ...*ir.Value) {
	s.foldable[v.ID] = true
	for _, source := range from {
		s.from[v.ID] |= s.from[source.ID]
	}
}

func (s *steering) construct(v, parent *ir.Value) {
	decided := v.Op == ir.OpLoop || v.Op == ir.OpBlock || s.known(v.Args[0])
	if v.Op == ir.OpIf && decided && parent.Op == ir.OpLoop {
		s.wanted |= s.from[v.Args[0].ID]
	}
	for i, param := range v.Params {
		if s.uses.Live(param) && s.known(v.Args[i]) {
			s.note(param, v.Args[i])
		}
	}
	for _, region := range v.Regions {
		for _, inner := range region.Code {
			switch {
			case !s.uses.Live(inner) || inner.Op.IsTerminator():
			case inner.Op.IsConstruct():
				s.construct(inner, v)
			default:
				s.instruction(inner)
			}
		}
	}
	for _, jump := range s.uses.Jumps(v) {
		for i, arg := range jump.Args {
			if decided && jump.Op == ir.OpExit && s.uses.Live(v.Results[i]) && s.known(arg) {
				s.note(v.Results[i], arg)
			}
		}
	}
}

func (s *steering) instruction(v *ir.Value) {
	all := !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !s.known(arg) })
	switch field := ir.FieldOf(v.Imm); {
	case v.Op == ir.OpArgument:
		if field.Kind == ir.ParamBytes && s.candidates.Has(field.Index) {
			s.foldable[v.ID], s.from[v.ID] = true, 1<<field.Index
		}
	case v.Op == ir.OpLoad && (v.Args[0].Type == ir.PrivatePtr || v.Args[0].Type == ir.ConstantPtr && all):
		for _, lane := range v.Results {
			s.note(lane)
		}
	case !v.Op.IsPure() || len(v.Args) == 0 && v.Op != ir.OpAddress:
	case all, v.Op == ir.OpSelect && s.known(v.Args[0]) && (s.known(v.Args[1]) || s.known(v.Args[2])):
		s.note(v, v.Args...)
	}

	switch {
	case v.Op >= ir.OpDivS && v.Op <= ir.OpRemU && s.known(v.Args[1]):
		s.wanted |= s.from[v.Args[1].ID]
	case v.Has(ir.Fast), v.Op >= ir.OpFMad && v.Op <= ir.OpCos && all, v.Op == ir.OpFDiv && s.foldable[v.Args[1].ID]:
		s.inexact = true
	}
}
