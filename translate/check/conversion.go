package check

import (
	"fmt"
	"slices"

	"clinker/translate/check/generate"
	"clinker/translate/check/tree"
	"clinker/translate/check/types"
	"clinker/translate/syntax"
	"clinker/translate/token"
)

// convert makes a conversion that is known to be valid.
func (c *checker) convert(e *tree.Expr, to *types.Type) *tree.Expr {
	from := e.Type.Type
	switch {
	case isBad(e) || to.Kind == types.Invalid:
		return bad
	case from.Kind != types.Pointer && types.Compatible(from, to):
		return e
	case to.Kind == types.Vector && from.Kind != types.Vector && from.Kind != types.Bool:
		e = c.convert(e, to.Elem.Type)
	case e.Op == tree.Const && to.Kind == types.Bool && !from.IsFloat():
		return c.truthValue(posOf(e), to, e.Bits != 0)
	case e.Op == tree.Const && to.Kind != types.Vector && to.Kind != types.Void:
		if bits, ok := generate.ConvertConstant(e.Bits, from, to); ok {
			return c.constant(posOf(e), to, bits)
		}
	case from.Kind == types.Pointer && to.Kind == types.Pointer && types.Compatible(from, to):
		return e
	}
	return c.node(tree.Convert, posOf(e), to, e, nil)
}

// balance converts an operand to the type that it has in common with another. Here true becomes 1 in every lane.
func (c *checker) balance(e *tree.Expr, common *types.Type) *tree.Expr {
	if e.Type.Kind == types.Bool {
		e = c.convert(e, common.Lane())
	}
	return c.convert(e, common)
}

// promote applies the integer promotions.
func (c *checker) promote(e *tree.Expr) *tree.Expr { return c.convert(e, promoted(e.Type.Type)) }

func promoted(t *types.Type) *types.Type {
	switch {
	case t.IsInteger() && t.Kind < types.Int:
		return intType
	case t.IsArithmetic():
		return types.Basic(t.Kind)
	}
	return t
}

// fit is how well a value suits a type that it is implicitly converted to. Lower is better.
type fit uint8

const (
	exact fit = iota
	addsQualifiers
	toGeneric
	promotion
	conversion
	pointerToBool
	splat
	// Clang warns of these two, and never prefers an overload that needs one.
	dropsQualifiers
	otherPointee
	// This is a warning too, but rules out an overload.
	pointerAndInteger
	otherSpace
	misfit
)

func (c *checker) fit(e *tree.Expr, to *types.Type) fit {
	from := e.Type.Type
	switch {
	case from.Kind == types.Pointer && to.Kind == types.Pointer:
		return c.pointerFit(e, to)
	case types.Compatible(from, to):
		return exact
	case from.IsArithmetic() && to.IsArithmetic() && !to.Atomic:
		if to.Kind == types.Int && (from.Kind < types.Int || from.Record != nil && from.Kind == types.UInt) ||
			to.Kind == types.Double && from.Kind == types.Float {
			return promotion
		}
		return conversion
	case from.IsArithmetic() && to.Kind == types.Vector:
		return splat
	case from.Kind == types.Pointer && to.Kind == types.Bool:
		return pointerToBool
	case from.IsInteger() && (to.Kind == types.Pointer || to.Kind == types.Event) && c.isNull(e):
		return conversion
	case from.IsInteger() && to.Kind == types.Sampler:
		if _, constant := c.integer(e); constant {
			return conversion
		}
	case from.IsInteger() && to.Kind == types.Pointer || from.Kind == types.Pointer && to.IsInteger():
		return pointerAndInteger
	}
	return misfit
}

func (c *checker) pointerFit(e *tree.Expr, pointer *types.Type) fit {
	from, to := e.Type.Elem, pointer.Elem
	same := types.Compatible(from.Type, to.Type)
	switch {
	case types.Identical(from, to):
		return exact
	case c.isNull(e):
		return conversion
	case !to.Space.Encloses(from.Space) ||
		from.Kind == types.Pointer && to.Kind == types.Pointer && from.Elem.Space != to.Elem.Space:
		return otherSpace
	case !same && from.Kind != types.Void && to.Kind != types.Void:
		return otherPointee
	case from.Qualifiers&^to.Qualifiers != 0:
		return dropsQualifiers
	case same && from.Space != to.Space:
		return toGeneric
	case same:
		return addsQualifiers
	}
	return conversion
}

// purpose words a diagnostic about an implicit conversion, from the source and the target type.
type purpose string

const (
	assigning    purpose = "assigning to '%[2]v' from '%[1]v'"
	initializing purpose = "initializing '%[2]v' with an expression of type '%[1]v'"
	passing      purpose = "passing '%[1]v' to parameter of type '%[2]v'"
	returning    purpose = "returning '%[1]v' from a function with result type '%[2]v'"
)

// convertAs converts as if by assignment.
func (c *checker) convertAs(why purpose, e *tree.Expr, to *types.Type) *tree.Expr {
	if isBad(e) || to.Kind == types.Invalid {
		return bad
	}
	f := c.fit(e, to)
	if f < dropsQualifiers {
		return c.convert(e, to)
	}
	what := fmt.Sprintf(string(why), e.Type.Type, to)
	switch f {
	case dropsQualifiers:
		c.warnf(posOf(e), "%s discards qualifiers", what)
	case otherPointee:
		c.warnf(posOf(e), "incompatible pointer types %s", what)
	case pointerAndInteger:
		c.warnf(posOf(e), "incompatible conversion between pointer and integer %s", what)
	case otherSpace:
		return c.reject(posOf(e), "%s changes address space of pointer", what)
	default:
		return c.reject(posOf(e), "incompatible types %s", what)
	}
	return c.convert(e, to)
}

func (c *checker) castExpr(x *syntax.Cast) *tree.Expr {
	t := c.typeName(x.Type)
	if list, ok := x.X.(*syntax.InitList); ok {
		if t.Kind == types.Invalid {
			return bad
		}
		return c.compoundLiteral(x.At, t, list)
	}
	// The parser cannot tell that a typeof is a vector, so it reads that literal's parts as a comma expression.
	if _, ok := x.Type.Specifiers.Base.(*syntax.Typeof); ok && t.Kind == types.Vector {
		return c.vectorLiteral(x.At, t.Type, commaParts(x.X))
	}
	return c.cast(x.At, c.value(x.X), t.Type)
}

func commaParts(x syntax.Expr) (parts []syntax.Expr) {
	for {
		comma, ok := x.(*syntax.Binary)
		if !ok || comma.Op != token.Comma || len(parts) > 16 {
			return append([]syntax.Expr{x}, parts...)
		}
		x, parts = comma.X, append([]syntax.Expr{comma.Y}, parts...)
	}
}

func (c *checker) cast(at syntax.At, e *tree.Expr, to *types.Type) *tree.Expr {
	from := e.Type.Type
	switch {
	case isBad(e) || to.Kind == types.Invalid:
		return bad
	case !c.isComputable(to) || to.Atomic:
		return c.reject(at, "casting to type '%v' is not allowed", to)
	case from.Kind == types.Pointer && to.Kind == types.Pointer:
		if !overlap(from, to) && !c.isNull(e) {
			return c.reject(at, "casting '%v' to type '%v' changes address space of pointer", from, to)
		}
	case to.Kind == types.Void || c.fit(e, to) != misfit:
	case from.Kind == types.Vector && to.Kind == types.Vector:
		return c.reject(at, "invalid conversion between vector types '%v' and '%v'; use convert_%s or as_%[3]s", from, to, to.Canonical())
	case to.Kind == types.Struct && to.Record.Kind == types.UnionRecord &&
		slices.ContainsFunc(to.Record.Fields, func(f types.Field) bool { return isExactly(e, f.Type) }):
		v := c.privateVariable(to.Plain(), 0)
		v.Init, v.Cleared = []tree.Init{{Size: from.Size(), Value: e}}, true
		e = c.use(at, v)
		e.Op = tree.Literal
	default:
		return c.reject(at, "cannot cast '%v' to type '%v'", from, to)
	}
	return c.convertExplicitly(at, e, to)
}

// convertExplicitly never gives an lvalue, and gives the type's own name and alignment.
func (c *checker) convertExplicitly(at syntax.At, e *tree.Expr, to *types.Type) *tree.Expr {
	if converted := c.convert(e, to); converted != e || isBad(e) {
		return converted
	}
	return c.node(tree.Convert, at, to, e, nil)
}

// reinterpret is as_type.
func (c *checker) reinterpret(at syntax.At, e *tree.Expr, to *types.Type) *tree.Expr {
	hasBits := func(t *types.Type) bool { return t.IsNumeric() || t.Kind == types.Pointer }
	switch from := e.Type.Type; {
	case isBad(e) || to.Kind == types.Invalid:
		return bad
	case !hasBits(from) || !hasBits(to) || to.Kind == types.Bool:
		return c.reject(at, "invalid reinterpretation of '%v' as '%v'", from, to)
	case from.Size() != to.Size():
		return c.reject(at, "invalid reinterpretation: sizes of '%v' and '%v' must match", to, from)
	}
	return c.node(tree.Bitcast, at, to, e, nil)
}

func (c *checker) convertVector(at syntax.At, e *tree.Expr, to *types.Type) *tree.Expr {
	if !isBad(e) && to.Kind != types.Invalid && (e.Type.Kind != types.Vector || e.Type.Lanes() != to.Lanes()) {
		return c.reject(at, "__builtin_convertvector needs two vector types with the same number of elements")
	}
	return c.convertExplicitly(at, e, to)
}

func (c *checker) vectorLiteral(at syntax.At, t *types.Type, written []syntax.Expr) *tree.Expr {
	parts := c.values(written)
	switch {
	case t.Kind == types.Invalid:
		return bad
	case len(parts) == 1 && parts[0].Type.Kind == types.Bool:
		// Unlike a cast, a literal converts to the lane's type first.
		return c.cast(at, c.convert(parts[0], t.Lane()), t)
	case len(parts) == 1:
		return c.cast(at, parts[0], t)
	}
	return c.construct(at, t, parts)
}

// construct makes a vector from scalars and narrower vectors.
func (c *checker) construct(at syntax.At, t *types.Type, parts []*tree.Expr) *tree.Expr {
	lanes := 0
	for i, part := range parts {
		if part.Type.Kind != types.Vector || part.Type.Elem.Kind != t.Lane().Kind {
			parts[i] = c.convertAs(initializing, part, t.Lane())
		}
		if lanes += part.Type.Lanes(); isBad(parts[i]) {
			return bad
		}
	}
	switch {
	case !c.isComputable(t):
		return c.reject(at, "a value of type '%v' requires cl_khr_fp16", t)
	case lanes < t.Lanes():
		return c.reject(at, "too few elements in vector initialization (expected %d elements, have %d)", t.Lanes(), lanes)
	case lanes > t.Lanes():
		return c.reject(at, "too many elements in vector initialization (expected %d elements, have %d)", t.Lanes(), lanes)
	}
	e := c.node(tree.Construct, at, t, nil, nil)
	e.More = parts
	return e
}
