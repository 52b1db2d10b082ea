package check

import (
	"math"

	"clinker/translate/check/tree"
	"clinker/translate/check/types"
	"clinker/translate/ir"
	"clinker/translate/options"
	"clinker/translate/syntax"
	"clinker/translate/token"
)

// expression checks x, and leaves an lvalue as it is.
func (c *checker) expression(x syntax.Expr) *tree.Expr {
	if c.depth >= maxExpressionDepth {
		return c.reject(syntax.At(x.Pos()), "expression nesting exceeds the maximum of %d levels", maxExpressionDepth)
	}
	c.depth++
	e := c.dispatch(x)
	c.depth--
	if c.body != nil {
		measure(c.body.IR, e)
	}
	return e
}

func measure(f *ir.Func, e *tree.Expr) {
	f.Size++
	switch {
	case e.Op == tree.Logical || e.Op == tree.Choose:
		f.Forks++
	case e.Op == tree.Call && e.Call().Callee.Builtin != nil && e.Type.Lane().IsFloat():
		f.MathLanes += e.Type.Lanes()
	}
}

func (c *checker) dispatch(x syntax.Expr) *tree.Expr {
	switch x := x.(type) {
	case *syntax.Ident:
		return c.identifier(x)
	case *syntax.Literal:
		return c.literal(x)
	case *syntax.BoolLiteral:
		return c.truthValue(x.At, boolType, x.Value)
	case *syntax.String:
		return c.stringLiteral(x.At, x.Value)
	case *syntax.Unary:
		return c.unary(x)
	case *syntax.Binary:
		return c.binary(x)
	case *syntax.Conditional:
		return c.conditional(x)
	case *syntax.Call:
		return c.call(x)
	case *syntax.Index:
		return c.index(x)
	case *syntax.Member:
		return c.member(x)
	case *syntax.Cast:
		return c.castExpr(x)
	case *syntax.VectorLiteral:
		return c.vectorLiteral(x.At, c.typeName(x.Type).Type, x.Parts)
	case *syntax.TypeOperation:
		return c.typeOperation(x)
	case *syntax.Offsetof:
		return c.offsetof(x)
	case *syntax.Compatible:
		return c.truthValue(x.At, intType, types.Compatible(c.typeName(x.A).Type, c.typeName(x.B).Type))
	case *syntax.Selection:
		return c.selection(x)
	case *syntax.StatementExpr:
		return c.statementExpr(x)
	case *syntax.InitList:
		return c.reject(x.At, "expected expression")
	}
	return bad
}

// value checks x as an operand that is read.
func (c *checker) value(x syntax.Expr) *tree.Expr { return c.rvalue(c.expression(x)) }

func (c *checker) values(list []syntax.Expr) []*tree.Expr {
	values := make([]*tree.Expr, len(list))
	for i, x := range list {
		values[i] = c.value(x)
	}
	return values
}

// rvalue checks that e can be read. An array becomes a pointer to its first element.
func (c *checker) rvalue(e *tree.Expr) *tree.Expr {
	switch t := e.Type; {
	case t.Kind == types.Array:
		return c.address(posOf(e), e, t.Part(t.Elem))
	case t.Atomic:
		return c.reject(posOf(e), "a value of type '%v' can only be accessed by the atomic functions", t.Type)
	case t.Kind == types.Struct && !t.IsComplete():
		return c.reject(posOf(e), "incomplete type '%v' where a complete type is required", t.Type)
	case t.Lane().Kind == types.Half && !c.target.HasHalf():
		return c.reject(posOf(e), "loading directly from pointer to type '%v' requires cl_khr_fp16; use vload_half", t.Type)
	case c.body != nil:
		c.body.noteRead(e)
	}
	return e
}

func (c *checker) address(at syntax.At, e *tree.Expr, target types.Qualified) *tree.Expr {
	if e.Op == tree.Literal && c.body == nil && c.options.Version >= options.CL20 {
		// At program scope a compound literal is a global variable, which it must be only if its address is taken.
		t := e.Type
		t.Space, target.Space = types.Global, types.Global
		v := c.staticVariable(at, ".literal", t, 0)
		c.initializeConstant(at, v, e.Variable().Init)
		e = c.use(at, v)
	}
	target.Space = max(target.Space, types.Private) // a temporary has none
	t := c.pointerTo(target, at)
	if t.Kind == types.Invalid {
		return bad
	}
	return c.node(tree.Address, at, t.Type, e, nil)
}

func (c *checker) truthValue(at syntax.At, t *types.Type, holds bool) *tree.Expr {
	if holds {
		return c.constant(at, t, 1)
	}
	return c.constant(at, t, 0)
}

func (c *checker) identifier(x *syntax.Ident) *tree.Expr {
	name := x.Name.Text
	switch sym := c.lookup(x.Name); {
	case sym != nil && sym.kind == variableSymbol:
		return c.use(x.At, sym.variable)
	case sym != nil && sym.kind == constantSymbol:
		return c.constant(x.At, sym.typ.Type, sym.bits)
	case sym != nil && sym.kind == typeSymbol:
		return c.reject(x.At, "unexpected type name '%s': expected expression", name)
	case sym != nil || len(c.builtinOverloads(x.Name)) > 0:
		return c.reject(x.At, "taking address of function is not allowed")
	case c.body != nil && (name == "__func__" || name == "__FUNCTION__" || name == "__PRETTY_FUNCTION__"):
		return c.stringLiteral(x.At, c.body.name)
	}
	return c.reject(x.At, "use of undeclared identifier '%s'", name)
}

func (c *checker) literal(x *syntax.Literal) *tree.Expr {
	if x.Kind == token.Char {
		value, err := token.ParseChar(x.Text)
		if err != nil {
			return c.reject(x.At, "%v", err)
		}
		return c.constant(x.At, intType, uint64(uint32(value)))
	}
	n, err := token.ParseNumber(x.Text)
	switch {
	case err != nil:
		return c.reject(x.At, "%v", err)
	case n.IsFloat:
		return c.floatLiteral(x.At, n)
	}
	kind := types.ULong
	switch {
	case n.Longs == 0 && !n.Unsigned && n.Value <= math.MaxInt32:
		kind = types.Int
	case n.Longs == 0 && (n.Unsigned || !n.Decimal) && n.Value <= math.MaxUint32:
		kind = types.UInt
	case !n.Unsigned && n.Value <= math.MaxInt64:
		kind = types.Long
	}
	return c.constant(x.At, types.Basic(kind), n.Value)
}

func (c *checker) floatLiteral(at syntax.At, n token.Numeral) *tree.Expr {
	t := floatType
	switch {
	case n.Suffix == 'f':
	case n.Suffix == 'h' && !c.target.HasHalf():
		return c.reject(at, "half precision constant requires cl_khr_fp16")
	case n.Suffix == 'h':
		t = types.Basic(types.Half)
	case c.options.SinglePrecisionConstant:
	case c.target.HasDouble():
		t = types.Basic(types.Double)
	default:
		c.warnf(at, "double precision constant requires cl_khr_fp64, casting to single precision")
	}
	return c.constant(at, t, n.FloatBits(8*int(t.Size())))
}

func (c *checker) typeOperation(x *syntax.TypeOperation) *tree.Expr {
	switch x.Op {
	case syntax.AsType:
		return c.reinterpret(x.At, c.value(x.X), c.typeName(x.Type).Type)
	case syntax.ConvertVector:
		return c.convertVector(x.At, c.value(x.X), c.typeName(x.Type).Type)
	}
	var operand *tree.Expr
	if x.Type != nil {
		operand = &tree.Expr{Type: c.typeName(x.Type)}
	} else {
		operand = c.unevaluatedOperand(x.X)
	}
	switch t := operand.Type.Type; {
	case isBad(operand):
		return bad
	case x.Op == syntax.VecStep && !t.IsNumeric():
		return c.reject(x.At, "'vec_step' requires built-in scalar or vector type, '%v' invalid", t)
	case x.Op == syntax.VecStep:
		return c.constant(x.At, intType, uint64(t.Size()/t.Lane().Size()))
	case !t.IsComplete():
		return c.reject(x.At, "invalid application of '%v' to an incomplete type '%v'", x.Op, t)
	case x.Op == syntax.Sizeof:
		return c.constant(x.At, sizeType, uint64(t.Size()))
	case operand.Op == tree.Var:
		return c.constant(x.At, sizeType, uint64(operand.Variable().Align))
	default:
		return c.constant(x.At, sizeType, uint64(t.Align()))
	}
}

// offsetof is the address of a member of an object at address 0.
func (c *checker) offsetof(x *syntax.Offsetof) *tree.Expr {
	pointer := c.pointerTo(c.typeName(x.Type), x.At)
	if pointer.Elem.Type == nil || pointer.Elem.Kind == types.Invalid {
		return bad
	}
	e := c.dereference(x.At, c.constant(x.At, pointer.Type, 0))
	for _, d := range x.Path {
		if d.Field != nil {
			e = c.field(d.At, e, d.Field)
		} else {
			e = c.subscript(d.At, e, c.expression(d.Index))
		}
	}
	return c.convert(c.addressOf(x.At, e), sizeType)
}

func (c *checker) selection(x *syntax.Selection) *tree.Expr {
	controlling := c.rvalue(c.unevaluatedOperand(x.X))
	chosen := -1
	for i, t := range x.Types {
		if t == nil && chosen < 0 || t != nil && types.Identical(c.typeName(t), controlling.Type.Plain()) {
			chosen = i
		}
	}
	switch {
	case isBad(controlling):
		return bad
	case chosen < 0:
		return c.reject(x.At, "controlling expression type '%v' not compatible with any generic association type", controlling.Type.Type)
	}
	return c.expression(x.Values[chosen])
}
