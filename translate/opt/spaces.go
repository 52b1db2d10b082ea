package opt

import (
	"math/bits"

	"clinker/translate/ir"
)

// Spaces is a set of the named spaces that a generic pointer may point into. That of the null pointer is empty.
type Spaces uint8

const (
	anySpace = 1<<(ir.GlobalPtr-ir.PrivatePtr+1) - 1
	// Forged marks a pointer that may have been loaded, made from an integer or passed in.
	Forged Spaces = 1 << 7
)

// SpaceOf returns the set of one named space.
func SpaceOf(t ir.Type) Spaces { return 1 << (t - ir.PrivatePtr) & anySpace }

// pointerType is the one space of the set, or else generic.
func (s Spaces) pointerType() ir.Type {
	if bits.OnesCount8(uint8(s)) != 1 {
		return ir.GenericPtr
	}
	return ir.PrivatePtr + ir.Type(bits.TrailingZeros8(uint8(s)))
}

// Origins holds where each generic pointer of a function may point, by ID.
type Origins []Spaces

// Of returns where a pointer of any type may point.
func (o Origins) Of(v *ir.Value) Spaces {
	switch {
	case v.Is(0):
		return 0
	case v.Type != ir.GenericPtr && SpaceOf(v.Type) != 0:
		return SpaceOf(v.Type)
	case v.Type == ir.GenericPtr && (v.Op == ir.OpOffset || v.Op == ir.OpSelect || v.Op == ir.OpBitcast || v.Owner != nil && v.Owner.Op.IsConstruct()):
		return o[v.ID]
	}
	return anySpace | Forged
}

// FindOrigins follows generic pointers from the casts that make them.
func FindOrigins(uses *Uses) Origins {
	o := make(Origins, uses.Func.NumValues)
	for changed := true; changed; {
		changed = false
		flow := func(from, to *ir.Value) {
			if to.Type == ir.GenericPtr && o.Of(from)&^o[to.ID] != 0 {
				o[to.ID], changed = o[to.ID]|o.Of(from), true
			}
		}
		uses.Walk(func(v *ir.Value) {
			switch v.Op {
			case ir.OpOffset, ir.OpBitcast:
				flow(v.Args[0], v)
			case ir.OpSelect:
				flow(v.Args[1], v)
				flow(v.Args[2], v)
			case ir.OpExit, ir.OpContinue, ir.OpLoop:
				for i, receiver := range v.Receivers() {
					flow(v.Args[i], receiver)
				}
			}
		})
	}
	return o
}

// ResolveSpaces gives each generic pointer that can point into only one space that space's type.
// It returns f itself if no use of a pointer gains by that.
func ResolveSpaces(f *ir.Func) *ir.Func {
	casts := false
	f.Body.Walk(func(v *ir.Value) { casts = casts || v.Op == ir.OpBitcast && v.Type == ir.GenericPtr })
	if !casts {
		return f
	}
	uses := Analyze(f)
	s := &spaceResolver{origins: FindOrigins(uses), body: f.Body}
	found := false
	uses.Walk(func(v *ir.Value) { found = found || s.gains(v) })
	if !found {
		return f
	}
	return Rewrite(uses, func(r *Rewriter) { s.Rewriter, r.Hook, r.TypeOf = r, s.rewrite, s.typeOf })
}

type spaceResolver struct {
	*Rewriter
	origins Origins
	body    *ir.Value
}

func (s *spaceResolver) typeOf(old *ir.Value) ir.Type {
	if old.Type != ir.GenericPtr || old.Owner == s.body {
		return old.Type
	}
	return s.origins.Of(old).pointerType()
}

// operandType is the type in which an instruction takes its generic operand i.
func (s *spaceResolver) operandType(old *ir.Value, i int) ir.Type {
	switch op := old.Op; {
	case op == ir.OpOffset || op == ir.OpSelect:
		return s.typeOf(old)
	case op == ir.OpExit || op == ir.OpContinue || op == ir.OpLoop:
		return s.typeOf(old.Receivers()[i])
	case op.IsComparison():
		return (s.origins.Of(old.Args[0]) | s.origins.Of(old.Args[1])).pointerType()
	case op == ir.OpBitcast || op == ir.OpPointsInto || i == 0 && (op == ir.OpLoad || op == ir.OpStore || op == ir.OpAtomic):
		return s.typeOf(old.Args[i])
	}
	return ir.GenericPtr
}

func (s *spaceResolver) gains(old *ir.Value) bool {
	for i, arg := range old.Args {
		if arg.Type == ir.GenericPtr && s.operandType(old, i) != ir.GenericPtr {
			return true
		}
	}
	return false
}

// rewrite casts every operand to the type that its use wants. The folder removes the casts that cancel out.
func (s *spaceResolver) rewrite(old *ir.Value) bool {
	operand := func(i int) *ir.Value {
		if old.Args[i].Type != ir.GenericPtr {
			return s.Get(old.Args[i])
		}
		return s.Bitcast(s.Get(old.Args[i]), s.operandType(old, i))
	}
	switch {
	case old.Op == ir.OpLoop && old.Continues > 0:
		for _, param := range s.liveAmong(old.Params) {
			s.Set(param, operand(int(param.Imm)))
		}
		s.keepLoop(old)
	case old.Op == ir.OpExit || old.Op == ir.OpContinue:
		s.Jump(old.Op, old.Owner, func(becomes *ir.Value) []*ir.Value { return []*ir.Value{operand(int(becomes.Imm))} })
	case old.Op.IsConstruct() || old.Op == ir.OpUnreachable || old.Op == ir.OpLoad && old.Args[0].Type != ir.GenericPtr:
		return false
	default:
		args := make([]*ir.Value, len(old.Args))
		for i := range args {
			args[i] = operand(i)
		}
		s.instruction(*old, args)
	}
	return true
}

func (s *spaceResolver) instruction(old ir.Value, args []*ir.Value) {
	switch {
	case old.Op == ir.OpPointsInto && args[0].Type != ir.GenericPtr:
		s.Set(&old, s.Bool(args[0].Type == ir.Type(old.Imm)))
		return
	case old.Op == ir.OpOffset || old.Op == ir.OpSelect:
		old.Type = s.typeOf(&old)
	case (old.Op == ir.OpLoad || old.Op == ir.OpStore) && args[0].Type == ir.PrivatePtr:
		old.Flags &^= ir.Volatile // nothing else can see private memory
	}
	s.KeepWith(&old, args...)
}
