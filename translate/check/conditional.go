package check

import (
	"clinker/translate/check/tree"
	"clinker/translate/check/types"
	"clinker/translate/syntax"
)

func (c *checker) conditional(x *syntax.Conditional) *tree.Expr {
	cond := c.value(x.Cond)
	switch {
	case x.Then != nil:
		return c.choice(x.At, cond, c.value(x.Then), c.value(x.Else))
	case c.body == nil || cond.Op == tree.Const || !cond.Type.IsNumeric() && !cond.Type.IsScalar():
		return c.choice(x.At, cond, cond, c.value(x.Else))
	}
	// In "a ?: b", a is evaluated once.
	kept := c.use(x.At, c.privateVariable(cond.Type.Plain(), 0))
	chosen := c.choice(x.At, kept, kept, c.value(x.Else))
	return c.node(tree.Comma, x.At, chosen.Type.Type, c.node(tree.Assign, x.At, cond.Type.Type, kept, cond), chosen)
}

func (c *checker) choice(at syntax.At, cond, yes, no *tree.Expr) *tree.Expr {
	op, t := tree.Choose, invalid
	switch kind := cond.Type.Type; {
	case isBad(cond) || isBad(yes) || isBad(no):
	case kind.Lane().IsFloat():
		c.errorf(at, "used type '%v' where floating point type is not allowed", kind)
	case kind.Kind == types.Vector:
		op, t = tree.Select, c.selectedType(at, kind, yes, no)
	case kind.IsScalar():
		cond, t = c.convert(cond, boolType), c.chosenType(at, yes, no)
	default:
		c.errorf(at, "used type '%v' where arithmetic or pointer type is required", kind)
	}
	if t.Kind == types.Invalid {
		return bad
	}
	e := c.node(op, at, t, cond, c.balance(yes, t))
	e.More = c.balance(no, t)
	return e
}

func (c *checker) chosenType(at syntax.At, yes, no *tree.Expr) *types.Type {
	switch a, b := yes.Type.Type, no.Type.Type; {
	case a.IsNumeric() && b.IsNumeric():
		return c.commonType(at, a, b)
	case a.Kind == types.Void || b.Kind == types.Void:
		return voidType
	case a.Kind == types.Pointer || b.Kind == types.Pointer:
		return c.commonPointer(at, yes, no)
	case a.IsImage() || a.Kind == types.Sampler:
		return c.invalidOperands(at, yes, no).Type.Type
	case types.Compatible(a, b):
		return a
	default:
		return c.rejectType(at, "incompatible operand types ('%v' and '%v')", a, b).Type
	}
}

// selectedType is the result of a conditional with a vector for its condition.
func (c *checker) selectedType(at syntax.At, mask *types.Type, yes, no *tree.Expr) *types.Type {
	a, b := yes.Type.Type, no.Type.Type
	if !a.IsNumeric() || !b.IsNumeric() {
		return c.invalidOperands(at, yes, no).Type.Type
	}
	var t *types.Type
	if a.IsArithmetic() && b.IsArithmetic() {
		// Scalars are not promoted here, so that they can match a narrow mask.
		t = types.WithLanes(max(a.Kind, b.Kind, types.Char), mask.Lanes())
	} else {
		t = c.commonType(at, a, b)
	}
	if t.Kind != types.Invalid && (t.Lanes() != mask.Lanes() || t.Size() != mask.Size()) {
		return c.rejectType(at, "vector condition type '%v' and result type '%v' do not have the same number and size of elements", mask, t).Type
	}
	return t
}
