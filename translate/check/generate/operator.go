package generate

import (
	"clinker/translate/builtins"
	"clinker/translate/check/tree"
	"clinker/translate/ir"
	"clinker/translate/token"
)

// operation is what a binary operator does to each class of operand.
type operation struct {
	signed, unsigned, float ir.Op
	swapped                 bool
}

var operations = [token.KindCount]operation{
	token.Plus:         {ir.OpAdd, ir.OpAdd, ir.OpFAdd, false},
	token.Minus:        {ir.OpSub, ir.OpSub, ir.OpFSub, false},
	token.Star:         {ir.OpMul, ir.OpMul, ir.OpFMul, false},
	token.Slash:        {ir.OpDivS, ir.OpDivU, ir.OpFDiv, false},
	token.Percent:      {signed: ir.OpRemS, unsigned: ir.OpRemU},
	token.Amp:          {signed: ir.OpAnd, unsigned: ir.OpAnd},
	token.Pipe:         {signed: ir.OpOr, unsigned: ir.OpOr},
	token.Caret:        {signed: ir.OpXor, unsigned: ir.OpXor},
	token.ShiftLeft:    {signed: ir.OpShl, unsigned: ir.OpShl},
	token.ShiftRight:   {signed: ir.OpShrS, unsigned: ir.OpShrU},
	token.Equal:        {ir.OpEq, ir.OpEq, ir.OpFEq, false},
	token.NotEqual:     {ir.OpNe, ir.OpNe, ir.OpFNe, false},
	token.Less:         {ir.OpLtS, ir.OpLtU, ir.OpFLt, false},
	token.LessEqual:    {ir.OpLeS, ir.OpLeU, ir.OpFLe, false},
	token.Greater:      {ir.OpLtS, ir.OpLtU, ir.OpFLt, true},
	token.GreaterEqual: {ir.OpLeS, ir.OpLeU, ir.OpFLe, true},
}

func (g *generator) operator(e *tree.Expr) lanes {
	switch {
	case isPredicate(e):
		holds := g.predicate(e)
		return eachLane(len(holds), func(i int) *ir.Value {
			return g.b.Resize(holds[i], laneType(e.Type.Type), len(holds) > 1)
		})
	case e.Op == tree.Unary:
		x := g.value(e.X)
		return eachLane(len(x), func(i int) *ir.Value {
			if e.Operator == token.Tilde {
				return g.b.Not(x[i])
			}
			return g.negate(x[i])
		})
	case e.Has(tree.Contract) && g.evaluator == nil && (isProduct(e.X) || isProduct(e.Y)):
		return g.multiplyAdd(e)
	}
	return g.binary(e)
}

func (g *generator) negate(x *ir.Value) *ir.Value {
	if x.Type.IsFloat() {
		return g.b.Do(ir.OpFNeg, x)
	}
	return g.b.Do(ir.OpSub, g.b.Const(x.Type, 0), x)
}

// predicate evaluates a comparison or logical operator to a Bool for each lane.
func (g *generator) predicate(e *tree.Expr) lanes {
	switch {
	case e.Op == tree.Unary:
		x := g.truth(e.X)
		return eachLane(len(x), func(i int) *ir.Value { return g.b.Not(x[i]) })
	case e.Op == tree.Logical:
		first, isOr := g.scalar(e.X), e.Operator == token.OrOr
		undecided, decided := func() lanes { return g.value(e.Y) }, func() lanes { return lanes{g.b.Bool(isOr)} }
		if isOr {
			return g.choose(first, e.X.Type.Type, decided, undecided)
		}
		return g.choose(first, e.X.Type.Type, undecided, decided)
	case e.Operator == token.AndAnd || e.Operator == token.OrOr:
		x, y, op := g.truth(e.X), g.truth(e.Y), ir.OpAnd
		if e.Operator == token.OrOr {
			op = ir.OpOr
		}
		return eachLane(len(x), func(i int) *ir.Value { return g.b.Do(op, x[i], y[i]) })
	}
	return g.binary(e)
}

// inOrder evaluates the operands of e with the given functions.
func inOrder(e *tree.Expr, left, right func()) {
	if e.Has(tree.RightFirst) {
		left, right = right, left
	}
	left()
	right()
}

func (g *generator) binary(e *tree.Expr) lanes {
	var x, y lanes
	inOrder(e, func() { x = g.value(e.X) }, func() { y = g.value(e.Y) })
	g.b.Pos = e.Pos
	how, t := operations[e.Operator], e.X.Type.Lane()
	if how.swapped {
		x, y = y, x
	}
	op := how.unsigned
	if t.IsFloat() {
		op = how.float
	} else if t.IsSigned() {
		op = how.signed
	}
	// Only scalars overflow into undefined behaviour: vectors wrap.
	noWrap := op <= ir.OpMul && e.Type.IsSigned()
	return eachLane(len(x), func(i int) *ir.Value {
		if noWrap {
			return g.b.EmitWith(op, x[i].Type, ir.NoWrap, x[i], y[i])
		}
		return g.operate(op, x[i], y[i])
	})
}

// operate emits arithmetic or a comparison. Constants are folded exactly; the rest may need help on this device.
func (g *generator) operate(op ir.Op, args ...*ir.Value) *ir.Value {
	switch t := args[0].Type; {
	case !t.IsFloat() || g.evaluator != nil || len(args) == 2 && args[0].IsConst() && args[1].IsConst():
		return g.b.Do(op, args...)
	case op == ir.OpFDiv:
		return builtins.Divide(g.b, g.env, floatKinds[t], args[0], args[1])
	}
	return builtins.Operate(g.b, g.env, op, args...)
}

var floatKinds = [...]builtins.Kind{ir.F16: builtins.Half, ir.F32: builtins.Float, ir.F64: builtins.Double}

func isProduct(e *tree.Expr) bool { return e.Op == tree.Binary && e.Operator == token.Star }

// multiplyAdd contracts a sum or difference with the product among its operands, the left one if both are.
func (g *generator) multiplyAdd(e *tree.Expr) lanes {
	var a, b, c lanes
	productFirst := isProduct(e.X)
	operand := func(x *tree.Expr, multiplied bool) func() {
		if multiplied {
			return func() { a, b = g.value(x.X), g.value(x.Y) }
		}
		return func() { c = g.value(x) }
	}
	inOrder(e, operand(e.X, productFirst), operand(e.Y, !productFirst))
	g.b.Pos = e.Pos
	return eachLane(len(c), func(i int) *ir.Value {
		factor, addend := a[i], c[i]
		if e.Operator == token.Minus && productFirst {
			addend = g.negate(addend)
		} else if e.Operator == token.Minus {
			factor = g.negate(factor)
		}
		// A constant product rounds as it would in a constant expression.
		if factor.IsConst() && b[i].IsConst() {
			return g.operate(ir.OpFAdd, g.operate(ir.OpFMul, factor, b[i]), addend)
		}
		return g.operate(ir.OpFMad, factor, b[i], addend)
	})
}
