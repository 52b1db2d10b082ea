package irtest

import (
	"math/rand/v2"

	"clinker/translate/ir"
)

// Words is the number of I32 parameters, and of I32 results, of a random function.
const Words = 4

// Interesting returns bits that often lie at an edge.
func Interesting(r *rand.Rand) uint64 {
	switch r.IntN(4) {
	case 0:
		return r.Uint64N(9) - 4
	case 1:
		return 1<<r.IntN(64) - r.Uint64N(2)
	case 2:
		return r.Uint64() >> r.IntN(64)
	}
	return r.Uint64()
}

// Random returns a function that always ends, and whose results are specified for all arguments.
// It computes with integers of every width and, if memory is set, with a private variable.
func Random(r *rand.Rand, memory bool) *ir.Func {
	words := []ir.Type{ir.I32, ir.I32, ir.I32, ir.I32}
	f := &ir.Func{Name: "random", ParamTypes: words, ResultTypes: words}
	g := &generator{Builder: ir.NewBuilder(f), r: r}
	g.Body(func() {
		g.pool, g.open = append(g.pool, f.Params...), []*ir.Value{f.Body}
		if memory {
			g.variable = g.Variable(variableBytes, 8)
		}
		g.statements(30)
		g.Return(g.operands(words)...)
	})
	return f
}

const variableBytes = 32

type generator struct {
	*ir.Builder
	r *rand.Rand
	// pool holds the integers in scope, and open the enclosing constructs.
	pool, open []*ir.Value
	variable   *ir.Value
}

func (g *generator) intType() ir.Type { return ir.I8 + ir.Type(g.r.IntN(4)) }

func (g *generator) operand(t ir.Type) *ir.Value {
	if g.r.IntN(4) == 0 {
		return g.Const(t, Interesting(g.r))
	}
	// Recent values make long chains.
	v := g.pool[len(g.pool)-1-min(g.r.IntN(len(g.pool)), g.r.IntN(len(g.pool)), g.r.IntN(8))]
	if v.Type == ir.I64 && t != ir.I64 && g.r.IntN(2) == 0 {
		v = g.DoInt(ir.OpShrU, v, 32)
	}
	return g.Resize(v, t, g.r.IntN(2) == 0)
}

func (g *generator) operands(types []ir.Type) []*ir.Value {
	values := make([]*ir.Value, len(types))
	for i, t := range types {
		values[i] = g.operand(t)
	}
	return values
}

func (g *generator) condition() *ir.Value {
	t := g.intType()
	c := g.Do(ir.OpEq+ir.Op(g.r.IntN(6)), g.operand(t), g.operand(t))
	switch g.r.IntN(6) {
	case 0:
		return g.Not(c)
	case 1:
		return g.Do(ir.OpAnd+ir.Op(g.r.IntN(3)), c, g.condition())
	}
	return c
}

func (g *generator) statements(count int) {
	for range count {
		switch kind := g.r.IntN(12); {
		case kind == 0 && len(g.open) < 5:
			g.construct()
		case kind == 1 && len(g.open) > 1:
			g.When(g.condition(), func() { g.leave(g.open[g.r.IntN(len(g.open))]) })
		case kind <= 4 && g.variable != nil:
			g.access()
		default:
			g.pool = append(g.pool, g.expression(g.intType()))
		}
	}
}

func (g *generator) expression(t ir.Type) *ir.Value {
	switch op := ir.OpAdd + ir.Op(g.r.IntN(int(ir.OpPopcount-ir.OpAdd)+3)); {
	case op == ir.OpPopcount+1:
		return g.Select(g.condition(), g.operand(t), g.operand(t))
	case op == ir.OpPopcount+2:
		return g.Resize(g.condition(), t, g.r.IntN(2) == 0)
	case op >= ir.OpClz:
		return g.Do(op, g.operand(t))
	case op >= ir.OpDivS && op <= ir.OpRemU:
		return g.Do(op, g.operand(t), g.Do(ir.OpMaxU, g.operand(t), g.Const(t, 1)))
	default:
		return g.Do(op, g.operand(t), g.operand(t))
	}
}

func (g *generator) access() {
	t := g.intType()
	offset := g.Const(ir.I64, g.r.Uint64N(variableBytes/2))
	if loop := g.open[len(g.open)-1]; loop.Op == ir.OpLoop {
		offset = g.DoInt(ir.OpAdd, g.Resize(loop.Params[0], ir.I64, false), g.r.Int64N(8))
	}
	pointer := g.Do(ir.OpOffset, g.variable, offset)
	if g.r.IntN(2) == 0 {
		g.Store(pointer, g.operands([]ir.Type{t, t}), 1, 0)
	} else {
		g.pool = append(g.pool, g.Load(pointer, t, 2, 1, 0)...)
	}
}

func (g *generator) leave(construct *ir.Value) {
	if construct.Op == ir.OpLoop && g.r.IntN(2) == 0 {
		g.nextTurn(construct)
	} else {
		g.Exit(construct, g.operands(ir.TypesOf(construct.Results))...)
	}
}

func (g *generator) nextTurn(loop *ir.Value) {
	g.Continue(loop, g.DoInt(ir.OpAdd, loop.Params[0], 1), g.operand(loop.Params[1].Type))
}

func (g *generator) construct() {
	results := []ir.Type{g.intType(), g.intType()}
	region := func(c *ir.Value) {
		pool, open := g.pool, g.open
		g.pool, g.open = append(g.pool, c.Params...), append(g.open, c)
		if c.Op == ir.OpLoop {
			g.When(g.Do(ir.OpLeU, g.Const(ir.I32, g.r.Uint64N(4)), c.Params[0]), func() { g.Exit(c, g.operands(results)...) })
		}
		g.statements(g.r.IntN(10))
		g.leave(c)
		g.pool, g.open = pool, open
	}
	var values []*ir.Value
	switch g.r.IntN(4) {
	case 0:
		values = g.Block(results, region)
	case 1:
		values = g.If(g.condition(), results, region, region)
	case 2:
		selector := g.DoInt(ir.OpAnd, g.operand(g.intType()), 3)
		values = g.Switch(selector, [][]uint64{{0, 2}, {1}}, results, func(c *ir.Value, _ int) { region(c) })
	default:
		values = g.Loop([]*ir.Value{g.Const(ir.I32, 0), g.operand(g.intType())}, results, ir.UnrollAuto, region)
	}
	g.pool = append(g.pool, values...)
}
