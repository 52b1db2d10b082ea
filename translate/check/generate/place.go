package generate

import (
	"clinker/translate/check/tree"
	"clinker/translate/check/types"
	"clinker/translate/ir"
)

// place is an object in memory, or some lanes of a vector there.
type place struct {
	pointer *ir.Value
	align   uint32
	flags   ir.Flags
	// swizzle, if set, selects lanes of the vector at pointer.
	swizzle *tree.Expr
	// index, if set, selects one lane of the vector that the fields above describe.
	index  *ir.Value
	vector *types.Type
}

func (g *generator) allocate(variables ...*tree.Variable) {
	for _, v := range variables {
		if v.Global == nil {
			g.variables[v] = g.b.Variable(uint64(max(v.Type.Size(), 1)), v.StorageAlign())
		}
	}
}

func (g *generator) variable(v *tree.Variable) place {
	p := place{pointer: g.variables[v], align: uint32(v.Align)}
	switch {
	case v.Global != nil:
		p.pointer = g.b.Address(v.Global)
	case g.evaluator != nil:
		return g.notConstant()
	case v.Type.IsAggregate():
		// A parameter's copy was aligned by the caller, who knows only the type.
		p.align = uint32(min(v.Align, v.Type.Align()))
	}
	return p
}

func (g *generator) notConstant() place {
	g.evaluator.failed = true
	return place{pointer: g.b.Const(ir.PrivatePtr, 0), align: 1}
}

func (g *generator) at(p place, offset int64) place {
	return place{pointer: g.b.Offset(p.pointer, offset), align: ir.AlignAt(p.align, uint64(offset)), flags: p.flags}
}

// place evaluates an lvalue, or any aggregate.
func (g *generator) place(e *tree.Expr) (p place) {
	if g.evaluator != nil && (g.evaluator.refuses(e) || e.Op == tree.Literal || e.Op > tree.Lane) {
		return g.notConstant()
	}
	switch e.Op {
	case tree.Var:
		p = g.variable(e.Variable())
	case tree.Literal:
		g.initialize(e.Variable())
		p = g.variable(e.Variable())
	case tree.Deref:
		p.pointer, p.align = g.pointer(e.X)
	case tree.Field:
		p = g.at(g.place(e.X), int64(e.Bits))
	case tree.Swizzle:
		p = g.place(e.X)
		p.swizzle = e
	case tree.Lane:
		p = g.lanePlace(e)
	default:
		return g.temporary(e)
	}
	// No other work-item or device can see private memory, so volatile has nothing to keep there.
	if e.Type.Qualifiers&types.Volatile != 0 && p.pointer.Type != ir.PrivatePtr {
		p.flags = ir.Volatile
	}
	return p
}

func (g *generator) lanePlace(e *tree.Expr) place {
	p, index := g.place(e.X), g.scalar(e.Y)
	if p.swizzle != nil || p.pointer.Type == ir.PrivatePtr {
		p.index, p.vector = index, e.X.Type.Type
		return p
	}
	p.pointer = g.advance(p.pointer, index, e.Type.Size())
	p.align = ir.AlignAt(p.align, uint64(e.Type.Size()))
	return p
}

// pointer evaluates a pointer, and returns what is known of its alignment.
// That may be less than its type's, for an array in a packed struct.
func (g *generator) pointer(e *tree.Expr) (pointer *ir.Value, align uint32) {
	switch e.Op {
	case tree.Address:
		p := g.place(e.X)
		return p.pointer, p.align
	case tree.Offset:
		var index *ir.Value
		inOrder(e, func() { pointer, align = g.pointer(e.X) }, func() { index = g.scalar(e.Y) })
		step := e.Bits
		if index.IsConst() {
			step *= index.Imm
		}
		return g.advance(pointer, index, int64(e.Bits)), ir.AlignAt(align, step)
	}
	return g.scalar(e), uint32(e.Type.Elem.Align())
}

func (g *generator) advance(pointer, index *ir.Value, scale int64) *ir.Value {
	if scale != 1 {
		index = g.b.EmitWith(ir.OpMul, ir.I64, ir.NoWrap, index, g.b.Int(ir.I64, scale))
	}
	if index.Is(0) {
		return pointer
	}
	return g.b.Do(ir.OpOffset, pointer, index)
}

// storedType is how a lane of type t lies in memory.
func storedType(t *types.Type) ir.Type {
	if t.Kind == types.Bool {
		return ir.I8
	}
	return laneType(t)
}

func (g *generator) load(p place, t *types.Type) lanes {
	switch {
	case t.Kind == types.Void:
		return nil
	case t.Kind == types.Bool:
		return lanes{g.b.DoInt(ir.OpNe, g.read(p, ir.I8, 1)[0], 0)}
	case p.index != nil:
		index := p.index
		p.index = nil
		return lanes{g.pickLane(g.load(p, p.vector), index)}
	case p.swizzle == nil:
		return g.read(p, laneType(t), t.Lanes())
	}
	lane := func(i int) int { return min(p.swizzle.SwizzleLane(i), p.swizzle.X.Type.Lanes()-1) }
	low, high := lane(0), lane(0)
	for i := range t.Lanes() {
		low, high = min(low, lane(i)), max(high, lane(i))
	}
	span := g.read(g.at(p, int64(low)*t.Lane().Size()), laneType(t), high-low+1)
	return eachLane(t.Lanes(), func(i int) *ir.Value { return span[lane(i)-low] })
}

func (g *generator) read(p place, t ir.Type, n int) lanes {
	if g.evaluator != nil {
		return eachLane(n, func(i int) *ir.Value { return g.readConstant(p.pointer, uint64(i)*t.Size(), t) })
	}
	return g.b.Load(p.pointer, t, n, p.align, p.flags)
}

func (g *generator) store(p place, value lanes) {
	switch {
	case value[0].Type == ir.Bool:
		g.b.Store(p.pointer, lanes{g.b.Resize(value[0], ir.I8, false)}, p.align, p.flags)
	case p.index != nil:
		index := p.index
		p.index = nil
		old := g.load(p, p.vector)
		g.store(p, eachLane(len(old), func(i int) *ir.Value {
			return g.b.Select(g.b.DoInt(ir.OpEq, index, int64(i)), value[0], old[i])
		}))
	case p.swizzle != nil:
		g.storeSwizzled(p, value)
	default:
		g.b.Store(p.pointer, value, p.align, p.flags)
	}
}

// storeSwizzled stores each run of adjacent lanes, and leaves the others untouched.
func (g *generator) storeSwizzled(p place, value lanes) {
	var scattered [ir.MaxLanes + 1]*ir.Value
	for i, v := range value {
		if lane := p.swizzle.SwizzleLane(i); lane < p.swizzle.X.Type.Lanes() {
			scattered[lane] = v
		}
	}
	start := 0
	for end, v := range scattered {
		if v != nil {
			continue
		}
		if end > start {
			g.store(g.at(p, int64(start)*int64(value[0].Type.Size())), scattered[start:end])
		}
		start = end + 1
	}
}
