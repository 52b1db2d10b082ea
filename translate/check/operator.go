package check

import (
	"clinker/translate/check/generate"
	"clinker/translate/check/tree"
	"clinker/translate/check/types"
	"clinker/translate/syntax"
	"clinker/translate/token"
)

func (c *checker) operation(op tree.Op, operator token.Kind, at syntax.At, t *types.Type, x, y *tree.Expr) *tree.Expr {
	e := c.node(op, at, t, x, y)
	e.Operator = operator
	return e
}

// truthType is what comparisons and logical operators give for operands of type t.
func truthType(t *types.Type) *types.Type {
	if t.Kind == types.Vector {
		return t.Mask()
	}
	return intType
}

func (c *checker) unary(x *syntax.Unary) *tree.Expr {
	switch x.Op {
	case token.Amp:
		return c.addressOf(x.At, c.expression(x.X))
	case token.Star:
		return c.dereference(x.At, c.value(x.X))
	case token.Increment, token.Decrement:
		return c.increment(x)
	}
	e := c.value(x.X)
	switch t := e.Type.Type; {
	case isBad(e):
		return bad
	case x.Op == token.Not && (t.IsNumeric() || t.Kind == types.Pointer):
		return c.operation(tree.Unary, x.Op, x.At, truthType(t), e, nil)
	case !t.IsNumeric() || x.Op == token.Tilde && !t.Lane().IsInteger():
		return c.reject(x.At, "invalid argument type '%v' to unary expression", t)
	case x.Op == token.Plus:
		return c.cast(x.At, e, promoted(t))
	}
	if e = c.promote(e); e.Op == tree.Const && x.Op == token.Minus {
		return c.constant(x.At, e.Type.Type, generate.NegateConstant(e.Bits, e.Type.Type))
	}
	return c.operation(tree.Unary, x.Op, x.At, e.Type.Type, e, nil)
}

func (c *checker) increment(x *syntax.Unary) *tree.Expr {
	target := c.expression(x.X)
	t, op := target.Type.Type, token.Plus
	if x.Op == token.Decrement {
		op = token.Minus
	}
	switch {
	case !c.modifiable(x.At, target):
		return bad
	case !t.IsScalar() && !t.Lane().IsInteger():
		return c.reject(x.At, "cannot increment or decrement value of type '%v'", t)
	}
	one := c.constant(x.At, intType, 1)
	if t.Kind == types.Vector {
		one = c.convert(one, t)
	}
	e := c.update(x.At, op, false, target, one)
	if x.Postfix && !isBad(e) {
		e.Flags |= tree.Postfix
	}
	return e
}

// update is "target op= operand".
func (c *checker) update(at syntax.At, op token.Kind, contract bool, target, operand *tree.Expr) *tree.Expr {
	t := target.Type.Type
	old := c.node(tree.Old, at, t, target, nil)
	result := c.arithmetic(at, op, contract, old, operand)
	switch {
	case isBad(result):
		return bad
	case result.Op == tree.Distance || result.Op == tree.Offset && result.X != old:
		return c.invalidOperands(at, target, operand)
	}
	result.Flags |= tree.RightFirst
	return c.node(tree.Update, at, t, nil, c.convertAs(assigning, result, t))
}

var compoundOperators = [token.KindCount]token.Kind{
	token.PlusAssign: token.Plus, token.MinusAssign: token.Minus, token.StarAssign: token.Star,
	token.SlashAssign: token.Slash, token.PercentAssign: token.Percent, token.AmpAssign: token.Amp,
	token.PipeAssign: token.Pipe, token.CaretAssign: token.Caret,
	token.ShiftLeftAssign: token.ShiftLeft, token.ShiftRightAssign: token.ShiftRight,
}

func (c *checker) binary(x *syntax.Binary) *tree.Expr {
	left := c.expression(x.X)
	if x.Op == token.Assign || compoundOperators[x.Op] != token.EOF {
		right := c.value(x.Y)
		switch {
		case !c.modifiable(x.At, left):
			return bad
		case x.Op == token.Assign:
			return c.node(tree.Assign, x.At, left.Type.Type, left, c.convertAs(assigning, right, left.Type.Type))
		}
		return c.update(x.At, compoundOperators[x.Op], x.Contract, left, right)
	}
	left, right := c.rvalue(left), c.value(x.Y)
	if x.Op == token.Comma {
		return c.node(tree.Comma, x.At, right.Type.Type, left, right)
	}
	return c.arithmetic(x.At, x.Op, x.Contract, left, right)
}

func (c *checker) invalidOperands(at syntax.At, x, y *tree.Expr) *tree.Expr {
	return c.reject(at, "invalid operands to binary expression ('%v' and '%v')", x.Type.Type, y.Type.Type)
}

func isComparison(op token.Kind) bool { return op >= token.Less && op <= token.NotEqual }

// arithmetic applies any binary operator but an assignment or the comma.
func (c *checker) arithmetic(at syntax.At, op token.Kind, contract bool, x, y *tree.Expr) *tree.Expr {
	a, b := x.Type.Type, y.Type.Type
	logical := op == token.AndAnd || op == token.OrOr
	takesFloats := op <= token.Slash || op >= token.Less
	switch {
	case isBad(x) || isBad(y):
		return bad
	case logical && a.IsScalar() && b.IsScalar():
		return c.operation(tree.Logical, op, at, intType, c.convert(x, boolType), c.convert(y, boolType))
	case a.Kind == types.Pointer || b.Kind == types.Pointer:
		return c.pointerArithmetic(at, op, x, y)
	case !a.IsNumeric() || !b.IsNumeric() || !takesFloats && (a.Lane().IsFloat() || b.Lane().IsFloat()):
		return c.invalidOperands(at, x, y)
	case op == token.ShiftLeft || op == token.ShiftRight:
		if b.Kind == types.Vector && a.Lanes() != b.Lanes() {
			return c.invalidOperands(at, x, y)
		}
		return c.operation(tree.Binary, op, at, promoted(a), c.promote(x), c.convert(c.promote(y), promoted(a)))
	}
	t := c.commonType(at, a, b)
	if t.Kind == types.Invalid {
		return bad
	}
	e := c.operation(tree.Binary, op, at, t, c.balance(x, t), c.balance(y, t))
	switch {
	case logical || isComparison(op):
		e.Type.Type = truthType(t)
	case t.Lane().IsFloat():
		if contract && (op == token.Plus || op == token.Minus) {
			e.Flags |= tree.Contract
		}
	case (op == token.Slash || op == token.Percent) && y.Op == tree.Const && y.Bits == 0 && c.unevaluated == 0:
		c.warnf(at, "division by zero is undefined")
	}
	return e
}

// commonType gives the result of the usual arithmetic conversions, on scalars and vectors.
func (c *checker) commonType(at syntax.At, a, b *types.Type) *types.Type {
	if a.Kind != types.Vector && b.Kind != types.Vector {
		return types.Basic(max(a.Kind, b.Kind, types.Int))
	}
	vector, other := a, b
	if a.Kind != types.Vector {
		vector, other = b, a
	}
	switch {
	case other.Kind == types.Vector && !types.Compatible(a, b):
		return c.rejectType(at, "implicit conversions between vector types ('%v' and '%v') are not permitted", a, b).Type
	case other.Lane().Kind > vector.Elem.Kind:
		return c.rejectType(at, "scalar operand type has greater rank than the type of the vector element ('%v' and '%v')", a, b).Type
	}
	return vector
}

func (c *checker) pointerArithmetic(at syntax.At, op token.Kind, x, y *tree.Expr) *tree.Expr {
	a, b := x.Type.Type, y.Type.Type
	switch {
	case op == token.Plus && a.IsInteger():
		return c.offset(at, op, y, x)
	case (op == token.Plus || op == token.Minus) && b.IsInteger():
		return c.offset(at, op, x, y)
	case op == token.Minus && a.Kind == b.Kind:
		if !overlap(a, b) || !types.Compatible(a.Elem.Type, b.Elem.Type) {
			return c.reject(at, "'%v' and '%v' are not pointers to compatible types", a, b)
		}
		return c.scaled(c.node(tree.Distance, at, longType, x, y), max(a.Elem.Size(), 1))
	case !isComparison(op):
		return c.invalidOperands(at, x, y)
	}
	t := c.commonPointer(at, x, y)
	if t.Kind == types.Invalid {
		return bad
	}
	return c.operation(tree.Binary, op, at, intType, c.convert(x, t), c.convert(y, t))
}

func (c *checker) offset(at syntax.At, op token.Kind, pointer, index *tree.Expr) *tree.Expr {
	scale := pointer.Type.Elem.Size()
	if op == token.Minus {
		scale = -scale
	}
	return c.scaled(c.node(tree.Offset, at, pointer.Type.Type, pointer, c.convert(index, longType)), scale)
}

// scaled completes arithmetic on the pointer e.X.
func (c *checker) scaled(e *tree.Expr, scale int64) *tree.Expr {
	if elem := e.X.Type.Elem.Type; elem.Kind != types.Void && !elem.IsComplete() {
		return c.reject(posOf(e), "arithmetic on a pointer to an incomplete type '%v'", elem)
	}
	e.Bits = uint64(scale)
	return e
}

// overlap reports whether pointers of two types can point to the same object.
func overlap(a, b *types.Type) bool {
	return a.Elem.Space.Encloses(b.Elem.Space) || b.Elem.Space.Encloses(a.Elem.Space)
}

// commonPointer returns the type in which two operands meet, of which at least one is a pointer.
func (c *checker) commonPointer(at syntax.At, x, y *tree.Expr) *types.Type {
	if x.Type.Kind != types.Pointer || y.Type.Kind == types.Pointer && c.isNull(x) {
		x, y = y, x
	}
	a, b := x.Type.Type, y.Type.Type
	switch {
	case c.isNull(y):
		return a
	case b.IsInteger():
		c.warnf(at, "pointer and integer operands ('%v' and '%v')", a, b)
		return a
	case b.Kind != types.Pointer:
		return c.invalidOperands(at, x, y).Type.Type
	case !overlap(a, b):
		return c.rejectType(at, "operands of type '%v' and '%v' are pointers to non-overlapping address spaces", a, b).Type
	}
	target := a.Elem.Part(b.Elem)
	target.Space = max(a.Elem.Space, b.Elem.Space)
	if !types.Compatible(a.Elem.Type, b.Elem.Type) {
		if a.Elem.Kind != types.Void && b.Elem.Kind != types.Void {
			c.warnf(at, "operands have distinct pointer types ('%v' and '%v')", a, b)
		}
		target.Type = voidType
	}
	return types.PointerTo(target)
}
