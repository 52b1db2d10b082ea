package opt

import (
	"math"

	"clinker/translate/ir"
)

// folder simplifies pure instructions as they are built, and shares those that are equal.
type folder struct {
	*ir.Builder
	// available maps each computation that dominates the current place to its value.
	available map[computation]*ir.Value
	added     []computation
	marks     []int
	globals   map[*ir.Global]int32
	facts     []knowledge
}

type computation struct {
	imm  uint64
	args [3]int32
	kind uint32
}

func newFolder(b *ir.Builder) *folder {
	return &folder{Builder: b, available: map[computation]*ir.Value{}, globals: map[*ir.Global]int32{}}
}

func (f *folder) Enter(*ir.Value, int) { f.marks = append(f.marks, len(f.added)) }

func (f *folder) Leave() {
	mark := f.marks[len(f.marks)-1]
	for _, c := range f.added[mark:] {
		delete(f.available, c)
	}
	f.added, f.marks = f.added[:mark], f.marks[:len(f.marks)-1]
}

func (f *folder) Fold(v *ir.Value) *ir.Value {
	if c := f.evaluate(v); c != nil {
		return c
	}
	if v.Op.IsCommutative() && v.Args[0].IsConst() {
		v.Args[0], v.Args[1] = v.Args[1], v.Args[0]
	}
	if v.Type == ir.I64 {
		v.Flags &^= ir.NoWrap // it serves only to widen, and would keep equal values apart
	}
	key := f.computationOf(v)
	if earlier := f.available[key]; earlier != nil {
		return earlier
	}
	result := f.simplify(v)
	if result == nil {
		result = f.learn(v)
	}
	f.available[key] = result
	f.added = append(f.added, key)
	return result
}

func kindOf(v *ir.Value) uint32 { return uint32(v.Op)<<16 | uint32(v.Type)<<8 | uint32(v.Flags) }

func (f *folder) computationOf(v *ir.Value) computation {
	c := computation{imm: v.Imm, kind: kindOf(v)}
	for i, arg := range v.Args {
		c.args[i] = arg.ID + 1
	}
	if v.Op.IsCommutative() && c.args[0] > c.args[1] {
		c.args[0], c.args[1] = c.args[1], c.args[0]
	}
	if v.Detail != nil {
		if _, ok := f.globals[v.Global]; !ok {
			f.globals[v.Global] = int32(len(f.globals))
		}
		c.args[2] = f.globals[v.Global]
	}
	return c
}

func (f *folder) evaluate(v *ir.Value) *ir.Value {
	if v.Op >= ir.OpSelect || len(v.Args) > 2 || !v.Args[0].IsConst() || !v.Args[len(v.Args)-1].IsConst() {
		return nil
	}
	bits, ok := ir.Evaluate(v.Op, v.Type, v.Args[0].Type, v.Args[0].Imm, v.Args[len(v.Args)-1].Imm)
	if !ok {
		return nil
	}
	return f.Const(v.Type, bits)
}

// simplify returns something simpler than v, or nil. No rule changes a float's bits.
func (f *folder) simplify(v *ir.Value) *ir.Value {
	switch op := v.Op; {
	case op >= ir.OpAdd && op <= ir.OpRemU:
		return f.arithmetic(v, v.Args[0], v.Args[1])
	case op >= ir.OpAnd && op <= ir.OpXor:
		return f.logic(v, v.Args[0], v.Args[1])
	case op >= ir.OpShl && op <= ir.OpShrU:
		return f.shift(v, v.Args[0], v.Args[1])
	case op >= ir.OpEq && op <= ir.OpLeU:
		return f.compare(v, v.Args[0], v.Args[1])
	case op.IsConversion():
		return f.conversion(v, v.Args[0])
	case op == ir.OpSelect:
		return f.choice(v.Args[0], v.Args[1], v.Args[2])
	case op == ir.OpOffset:
		return f.offset(v.Args[0], v.Args[1])
	case op >= ir.OpFAdd && op <= ir.OpFDiv:
		return f.float(v, v.Args[0], v.Args[min(1, len(v.Args)-1)])
	}
	return nil
}

func (f *folder) float(v, x, y *ir.Value) *ir.Value {
	one := y.Is(ir.FloatBits(v.Type, 1))
	switch {
	case v.Op == ir.OpFMul && one, v.Op == ir.OpFSub && y.Is(0):
		return x
	case v.Op == ir.OpFMad && one:
		return f.EmitWith(ir.OpFAdd, v.Type, v.Flags, x, v.Args[2])
	case v.Op == ir.OpFNeg && x.Op == ir.OpFNeg:
		return x.Args[0]
	case v.Op == ir.OpFDiv && y.IsConst():
		// The reciprocal of a power of two is exact, and within these bounds no denormal at any width.
		divisor := ir.FloatValue(v.Type, y.Imm)
		if fraction, exponent := math.Frexp(divisor); math.Abs(fraction) == 0.5 && exponent > -14 && exponent < 15 {
			return f.EmitWith(ir.OpFMul, v.Type, v.Flags, x, f.Float(v.Type, 1/divisor))
		}
	}
	return nil
}

func (f *folder) choice(cond, yes, no *ir.Value) *ir.Value {
	switch {
	case cond.Is(1) || yes == no:
		return yes
	case cond.Is(0):
		return no
	case isNot(cond):
		return f.Select(cond.Args[0], no, yes)
	case yes.Type != ir.Bool:
		return nil
	case no.Is(0):
		return f.Do(ir.OpAnd, cond, yes)
	case yes.Is(1):
		return f.Do(ir.OpOr, cond, no)
	case no.Is(1):
		return f.Do(ir.OpOr, f.Not(cond), yes)
	case yes.Is(0):
		return f.Do(ir.OpAnd, f.Not(cond), no)
	}
	return nil
}

func isNot(v *ir.Value) bool { return v.Op == ir.OpXor && v.Type == ir.Bool && v.Args[1].Is(1) }

// withConstant reports whether v is op with a constant as its second operand.
func withConstant(v *ir.Value, op ir.Op) bool { return v.Op == op && v.Args[1].IsConst() }
