package check

import (
	"strings"

	"clinker/translate/check/tree"
	"clinker/translate/check/types"
	"clinker/translate/syntax"
	"clinker/translate/token"
)

func (c *checker) dereference(at syntax.At, pointer *tree.Expr) *tree.Expr {
	switch {
	case isBad(pointer):
		return bad
	case pointer.Type.Kind != types.Pointer:
		return c.reject(at, "indirection requires pointer operand ('%v' invalid)", pointer.Type.Type)
	}
	e := c.node(tree.Deref, at, nil, pointer, nil)
	e.Type, e.Flags = pointer.Type.Elem, tree.LValue
	return e
}

func (c *checker) addressOf(at syntax.At, e *tree.Expr) *tree.Expr {
	switch {
	case isBad(e):
		return bad
	case e.Op == tree.Swizzle || e.Op == tree.Lane:
		return c.reject(at, "address of vector element requested")
	case !e.Has(tree.LValue):
		return c.reject(at, "cannot take the address of an rvalue of type '%v'", e.Type.Type)
	}
	return c.address(at, e, e.Type)
}

// part makes an expression for a part of whole, which is an lvalue if that is.
func (c *checker) part(op tree.Op, at syntax.At, whole *tree.Expr, t types.Qualified, bits uint64) *tree.Expr {
	e := c.node(op, at, nil, whole, nil)
	e.Type, e.Flags, e.Bits = whole.Type.Part(t), whole.Flags&tree.LValue, bits
	return e
}

func (c *checker) index(x *syntax.Index) *tree.Expr {
	return c.subscript(x.At, c.expression(x.X), c.expression(x.Index))
}

func (c *checker) subscript(at syntax.At, base, index *tree.Expr) *tree.Expr {
	if base.Type.Kind != types.Vector {
		base = c.rvalue(base)
	}
	if index = c.rvalue(index); index.Type.Kind == types.Pointer {
		base, index = index, base
	}
	switch {
	case isBad(base) || isBad(index):
		return bad
	case base.Type.Kind != types.Pointer && base.Type.Kind != types.Vector:
		return c.reject(at, "subscripted value is not an array, pointer, or vector")
	case !index.Type.IsInteger():
		return c.reject(at, "array subscript is not an integer")
	case base.Type.Kind == types.Pointer:
		return c.dereference(at, c.offset(at, token.Plus, base, index))
	case index.Op == tree.Const && index.Bits < uint64(base.Type.Len):
		return c.swizzle(at, base, []int{int(index.Bits)})
	}
	e := c.part(tree.Lane, at, base, base.Type.Elem, 0)
	e.Y = c.convert(index, longType)
	return e
}

func (c *checker) member(x *syntax.Member) *tree.Expr {
	base := c.expression(x.X)
	switch kind := base.Type.Kind; {
	case isBad(base):
		return bad
	case x.Arrow && kind != types.Pointer && kind != types.Array:
		return c.reject(x.At, "member reference type '%v' is not a pointer; did you mean to use '.'?", base.Type.Type)
	case x.Arrow:
		base = c.dereference(x.At, c.rvalue(base))
	case kind == types.Pointer:
		return c.reject(x.At, "member reference type '%v' is a pointer; did you mean to use '->'?", base.Type.Type)
	}
	if base.Type.Kind == types.Vector {
		return c.components(x.At, base, x.Name.Text)
	}
	return c.field(x.At, base, x.Name)
}

func (c *checker) field(at syntax.At, base *tree.Expr, name *syntax.Name) *tree.Expr {
	switch {
	case isBad(base):
		return bad
	case base.Type.Kind != types.Struct:
		return c.reject(at, "member reference base type '%v' is not a structure or union", base.Type.Type)
	case !base.Type.IsComplete():
		return c.reject(at, "incomplete definition of type '%v'", base.Type.Type)
	}
	index, found := base.Type.Record.Find(name.Text)
	if !found {
		return c.reject(at, "no member named '%s' in '%v'", name.Text, base.Type.Type)
	}
	f := &base.Type.Record.Fields[index]
	e := c.part(tree.Field, at, base, f.Type, uint64(f.Offset))
	if f.Name == "" {
		return c.field(at, e, name)
	}
	return e
}

// components resolves .xyzw, .rgba, .s0123, .lo, .hi, .even and .odd.
func (c *checker) components(at syntax.At, vector *tree.Expr, name string) *tree.Expr {
	picked := make([]int, 0, 16)
	half := (vector.Type.Lanes() + 1) / 2
	stride := func(first, step int) *tree.Expr {
		for i := range half {
			picked = append(picked, first+i*step)
		}
		return c.swizzle(at, vector, picked)
	}
	alphabet, letters := "xyzw", name
	switch {
	case name == "lo":
		return stride(0, 1)
	case name == "hi":
		return stride(half, 1)
	case name == "even":
		return stride(0, 2)
	case name == "odd":
		return stride(1, 2)
	case len(name) > 1 && (name[0] == 's' || name[0] == 'S'):
		alphabet, letters = "0123456789abcdef", strings.ToLower(name[1:])
	case strings.IndexByte("rgba", name[0]) >= 0:
		alphabet = "rgba"
	}
	for _, letter := range letters {
		lane := strings.IndexRune(alphabet, letter)
		if lane < 0 {
			return c.reject(at, "illegal vector component name '%c'", letter)
		}
		if lane >= vector.Type.Lanes() {
			return c.reject(at, "vector component access exceeds type '%v'", vector.Type.Type)
		}
		picked = append(picked, lane)
	}
	return c.swizzle(at, vector, picked)
}

func (c *checker) swizzle(at syntax.At, vector *tree.Expr, picked []int) *tree.Expr {
	t := types.WithLanes(vector.Type.Elem.Kind, len(picked))
	if t == nil {
		return c.reject(at, "vector component access has invalid length %d; supported: 1,2,3,4,8,16", len(picked))
	}
	whole := vector
	if vector.Op == tree.Swizzle {
		whole = vector.X
	}
	var bits uint64
	for i, lane := range picked {
		if whole != vector {
			lane = vector.SwizzleLane(lane)
		}
		bits |= uint64(lane) << (4 * i)
	}
	return c.part(tree.Swizzle, at, whole, t.Plain(), bits)
}

func repeatsLane(swizzle *tree.Expr) bool {
	seen := 0
	for i := range swizzle.Type.Lanes() {
		bit := 1 << swizzle.SwizzleLane(i)
		if seen&bit != 0 {
			return true
		}
		seen |= bit
	}
	return false
}

// modifiable reports whether e can be assigned to, and says why not.
func (c *checker) modifiable(at syntax.At, e *tree.Expr) bool {
	switch t := e.Type; {
	case isBad(e):
	case !e.Has(tree.LValue):
		c.errorf(at, "expression is not assignable")
	case t.Kind == types.Array:
		c.errorf(at, "array type '%v' is not assignable", t.Type)
	case t.Qualifiers&types.Const != 0 || t.Space == types.Constant:
		c.errorf(at, "read-only variable of type '%v' is not assignable", t)
	case t.Kind == types.Struct && t.Record.HasConst:
		c.errorf(at, "cannot assign to '%v', which has a const-qualified member", t.Type)
	case !t.IsComplete() || t.IsImage() || t.Kind == types.Sampler || t.Atomic:
		c.errorf(at, "type '%v' is not assignable", t.Type)
	case !c.isComputable(t.Type):
		c.errorf(at, "assigning directly to pointer to type '%v' requires cl_khr_fp16; use vstore_half", t.Type)
	case e.Op == tree.Swizzle && repeatsLane(e):
		c.errorf(at, "vector is not assignable (contains duplicate components)")
	default:
		return true
	}
	return false
}
