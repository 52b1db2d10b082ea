package generate

import (
	"clinker/translate/check/tree"
	"clinker/translate/check/types"
	"clinker/translate/ir"
	"clinker/translate/token"
)

// value evaluates anything but an aggregate.
func (g *generator) value(e *tree.Expr) lanes {
	v := g.evaluator
	if v == nil {
		return g.compute(e)
	}
	if v.refuses(e) {
		return g.zeros(e.Type.Type)
	}
	v.depth++
	defer func() { v.depth-- }()
	if e.Op == tree.Var && e.Variable().Global == nil {
		return v.variable(e.Variable())
	}
	return g.compute(e)
}

func (g *generator) scalar(e *tree.Expr) *ir.Value { return g.value(e)[0] }

func (g *generator) zeros(t *types.Type) lanes { return g.b.Zeros(appendLanes(nil, t)) }

// discard evaluates any expression for its effects.
func (g *generator) discard(e *tree.Expr) {
	switch {
	case e == nil:
	case !e.Type.IsAggregate():
		g.value(e)
	case e.Op == tree.Assign && g.evaluator == nil:
		g.assignAggregate(e)
	default:
		g.place(e)
	}
}

func (g *generator) compute(e *tree.Expr) lanes {
	g.b.Pos = e.Pos
	switch e.Op {
	case tree.Const:
		return lanes{g.b.Const(laneType(e.Type.Type), e.Bits)}
	case tree.Swizzle:
		return g.swizzle(e)
	case tree.Lane:
		return lanes{g.pickLane(g.value(e.X), g.scalar(e.Y))}
	case tree.Address, tree.Offset:
		pointer, _ := g.pointer(e)
		return lanes{pointer}
	case tree.Convert:
		return g.convert(e.X, e.Type.Type)
	case tree.Bitcast:
		return g.bitcast(e.X, e.Type.Type)
	case tree.Construct:
		all := make(lanes, 0, e.Type.Lanes())
		for _, part := range e.List() {
			all = append(all, g.value(part)...)
		}
		return all
	case tree.Unary, tree.Binary, tree.Logical:
		return g.operator(e)
	case tree.Distance:
		return lanes{g.b.DoInt(ir.OpDivS, g.distance(g.scalar(e.X), g.scalar(e.Y)), int64(e.Bits))}
	case tree.Choose:
		arm := func(x *tree.Expr) func() lanes { return func() lanes { return g.value(x) } }
		return g.choose(g.scalar(e.X), e.Type.Type, arm(e.Y), arm(e.Else()))
	case tree.Select:
		mask, yes, no := g.value(e.X), g.value(e.Y), g.value(e.Else())
		return eachLane(len(mask), func(i int) *ir.Value {
			return g.b.Select(g.b.DoInt(ir.OpLtS, mask[i], 0), yes[i], no[i])
		})
	case tree.Comma:
		g.discard(e.X)
		return g.value(e.Y)
	case tree.Assign, tree.Update, tree.Old:
		return g.assign(e)
	case tree.Call:
		return g.call(e, nil)
	case tree.Printf:
		return lanes{g.printf(e)}
	case tree.SetBytes:
		return lanes{g.setBytes(e.List())}
	case tree.Statements:
		if g.statement(e.Block()); e.X == nil {
			return nil
		}
		return g.value(e.X)
	}
	return g.load(g.place(e), e.Type.Type)
}

func (g *generator) distance(to, from *ir.Value) *ir.Value {
	if a, ok := constantOf(to); ok {
		if b, ok := constantOf(from); ok && a.Base == b.Base {
			return g.b.Const(ir.I64, a.Bits-b.Bits)
		}
	}
	return g.b.Do(ir.OpSub, g.b.Bitcast(to, ir.I64), g.b.Bitcast(from, ir.I64))
}

func eachLane(n int, lane func(i int) *ir.Value) lanes {
	all := make(lanes, n)
	for i := range all {
		all[i] = lane(i)
	}
	return all
}

func (g *generator) choose(cond *ir.Value, t *types.Type, then, otherwise func() lanes) lanes {
	switch {
	case cond.Is(1):
		return then()
	case cond.Is(0):
		return otherwise()
	}
	return g.b.Choose(cond, appendLanes(nil, t), then, otherwise)
}

func (g *generator) assign(e *tree.Expr) lanes {
	if e.Op == tree.Old {
		p := g.place(e.X)
		g.updated, g.old = p, g.load(p, e.Type.Type)
		return g.old
	}
	value := g.value(e.Y)
	if e.Op == tree.Assign {
		g.store(g.place(e.X), value)
		return value
	}
	if g.store(g.updated, value); e.Has(tree.Postfix) {
		return g.old
	}
	return value
}

func (g *generator) swizzle(e *tree.Expr) lanes {
	// Memory that others may write is read no wider than needed.
	if e.X.Has(tree.LValue) && e.X.Type.Space > types.Private {
		return g.load(g.place(e), e.Type.Type)
	}
	whole := g.value(e.X)
	return eachLane(e.Type.Lanes(), func(i int) *ir.Value { return whole[min(e.SwizzleLane(i), len(whole)-1)] })
}

func (g *generator) pickLane(vector lanes, index *ir.Value) *ir.Value {
	picked := vector[0]
	for i, lane := range vector[1:] {
		picked = g.b.Select(g.b.DoInt(ir.OpEq, index, int64(i+1)), lane, picked)
	}
	return picked
}

// truth returns, lane by lane, whether e is not zero.
func (g *generator) truth(e *tree.Expr) lanes {
	if isPredicate(e) {
		return g.predicate(e)
	}
	x := g.value(e)
	return eachLane(len(x), func(i int) *ir.Value {
		switch t := x[i].Type; {
		case t == ir.Bool:
			return x[i]
		case t.IsFloat():
			return g.operate(ir.OpFNe, x[i], g.b.Const(t, 0))
		}
		return g.b.DoInt(ir.OpNe, x[i], 0)
	})
}

func isPredicate(e *tree.Expr) bool {
	return e.Op == tree.Logical || e.Op == tree.Unary && e.Operator == token.Not ||
		e.Op == tree.Binary && e.Operator >= token.Less && e.Operator <= token.OrOr
}

func (g *generator) convert(e *tree.Expr, to *types.Type) lanes {
	switch to.Kind {
	case types.Void:
		g.discard(e)
		return nil
	case types.Bool:
		return g.truth(e)
	}
	x, from := g.value(e), e.Type.Lane()
	op, t := conversion(from, to.Lane()), laneType(to)
	if from.Kind == types.Bool && to.Kind == types.Vector && to.Elem.IsInteger() {
		op = ir.OpSExt // true is all ones in a vector
	}
	converted := make(lanes, to.Lanes())
	for i := range converted {
		switch {
		case i >= len(x):
			converted[i] = converted[0]
		case x[i].Type == t:
			converted[i] = x[i]
		case from.Kind == types.Bool && t.IsFloat():
			one := 1.0
			if to.Kind == types.Vector {
				one = -1
			}
			converted[i] = g.b.Select(x[i], g.b.Float(t, one), g.b.Const(t, 0))
		case t.IsPointer() && x[i].Type.IsPointer():
			converted[i] = g.b.Bitcast(x[i], t)
		case t.IsPointer():
			converted[i] = g.b.Bitcast(g.b.Resize(x[i], ir.I64, from.IsSigned()), t)
		case x[i].Type.IsPointer():
			converted[i] = g.b.Resize(g.b.Bitcast(x[i], ir.I64), t, false)
		default:
			converted[i] = g.b.Emit(op, t, x[i])
		}
	}
	return converted
}

// conversion returns the operation that converts between two scalar types, unless one is bool.
func conversion(from, to *types.Type) ir.Op {
	pick := func(t *types.Type, signed, unsigned ir.Op) ir.Op {
		if t.IsSigned() {
			return signed
		}
		return unsigned
	}
	switch {
	case to.Kind == types.Bool || from.Kind == types.Bool && to.IsFloat():
		return ir.OpInvalid
	case laneType(from) == laneType(to):
		return ir.OpBitcast
	case from.IsFloat() && to.IsFloat():
		return ir.OpFConvert
	case from.IsFloat():
		return pick(to, ir.OpFToS, ir.OpFToU)
	case to.IsFloat():
		return pick(from, ir.OpSToF, ir.OpUToF)
	case to.Size() < from.Size():
		return ir.OpTrunc
	}
	return pick(from, ir.OpSExt, ir.OpZExt)
}

func (g *generator) bitcast(e *tree.Expr, to *types.Type) lanes {
	x := g.value(e)
	switch {
	case len(x) == 3:
		x = append(x[:3:3], g.b.Const(x[0].Type, 0))
	case e.Type.Kind == types.Bool:
		x = lanes{g.b.Resize(x[0], ir.I8, false)}
	}
	return g.b.Reinterpret(x, laneType(to), to.Lanes())
}
