package check

import (
	"slices"

	"clinker/translate/check/tree"
	"clinker/translate/check/types"
	"clinker/translate/options"
	"clinker/translate/syntax"
)

// typeName resolves the type of a cast or the like.
func (c *checker) typeName(t *syntax.Type) types.Qualified {
	if misplaced := t.Specifiers.Words & (syntax.StorageWords | 1<<syntax.Inline | 1<<syntax.Kernel); misplaced != 0 {
		return c.rejectType(t.Specifiers.At, "type name does not allow '%v' to be specified", misplaced.First())
	}
	return c.derive(c.specifiedType(&t.Specifiers), &t.Declarator)
}

// specifiedType resolves the specifiers' type, with their qualifiers.
func (c *checker) specifiedType(s *syntax.Specifiers) (q types.Qualified) {
	switch base := s.Base.(type) {
	case nil:
		q = c.keywordType(s)
	case *syntax.Ident:
		q = c.typedefType(base)
	case *syntax.Record:
		q = c.record(base).Plain()
	case *syntax.Enumeration:
		q = c.enumeration(base).Plain()
	case *syntax.Typeof:
		q = c.typeof(base)
	default:
		return bad.Type
	}
	switch {
	case q.Lane().Kind == types.Double && !c.target.HasDouble():
		return c.rejectType(s.At, "use of type '%v' requires cl_khr_fp64 support, which this device lacks", q.Type)
	case q.IsImage() && !c.target.Images:
		return c.rejectType(s.At, "use of type '%v' requires image support, which this device lacks", q.Type)
	}
	return c.qualify(q, s.Words, s.At)
}

func (c *checker) typedefType(name *syntax.Ident) types.Qualified {
	switch sym := c.lookup(name.Name); {
	case sym == nil || sym.kind != typeSymbol:
		return c.rejectType(name.At, "unknown type name '%s'", name.Name.Text)
	case sym.typ.Kind == types.Invalid && sym.At == 0:
		return c.rejectType(name.At, "type '%s' needs pipes or device-side enqueue, which are not supported", name.Name.Text)
	default:
		return sym.typ
	}
}

func (c *checker) typeof(t *syntax.Typeof) types.Qualified {
	if t.Type != nil {
		return c.typeName(t.Type)
	}
	q := c.unevaluatedOperand(t.X).Type
	if q.Space == types.Private {
		q.Space = types.NoSpace
	}
	return q
}

func (c *checker) unevaluatedOperand(x syntax.Expr) *tree.Expr {
	c.unevaluated++
	e := c.expression(x)
	c.unevaluated--
	return e
}

const signWords syntax.Words = 1<<syntax.Signed | 1<<syntax.Unsigned

var keywordKinds = map[syntax.Words]types.Kind{
	0: types.Int, 1 << syntax.Int: types.Int, 1 << syntax.Char: types.Char,
	1 << syntax.Short: types.Short, 1<<syntax.Short | 1<<syntax.Int: types.Short,
	1 << syntax.Long: types.Long, 1<<syntax.Long | 1<<syntax.Int: types.Long,
	1 << syntax.Void: types.Void, 1 << syntax.Bool: types.Bool,
	1 << syntax.Half: types.Half, 1 << syntax.Float: types.Float, 1 << syntax.Double: types.Double,
}

func (c *checker) keywordType(s *syntax.Specifiers) types.Qualified {
	words := s.Words & syntax.TypeWords
	kind, valid := keywordKinds[words&^signWords]
	switch sign := words & signWords; {
	case words == 0:
		c.warnf(s, "type specifier missing, defaults to 'int'")
	case words == 1<<syntax.Long|1<<syntax.Double:
		return c.rejectType(s.At, "'long double' is not supported")
	case words.Has(syntax.AutoType):
		return c.rejectType(s.At, "'__auto_type' needs a plain local variable with an initializer")
	case !valid || sign == signWords:
		return c.rejectType(s.At, "invalid combination of type specifiers")
	case sign != 0 && !types.Basic(kind).IsSigned():
		return c.rejectType(s.At, "'%v' cannot be signed or unsigned", kind)
	case sign.Has(syntax.Unsigned):
		kind++
	}
	return types.Basic(kind).Plain()
}

// qualify adds the qualifiers among words to a type.
func (c *checker) qualify(q types.Qualified, words syntax.Words, at syntax.At) types.Qualified {
	if q.Kind == types.Invalid {
		return q
	}
	if words.Has(syntax.Const) {
		q.Qualifiers |= types.Const
	}
	if words.Has(syntax.Volatile) {
		q.Qualifiers |= types.Volatile
	}
	if words.Has(syntax.Restrict) {
		if q.Innermost().Kind != types.Pointer {
			c.errorf(at, "restrict requires a pointer ('%v' is invalid)", q)
		}
		q.Qualifiers |= types.Restrict
	}
	if words.Has(syntax.Generic) && c.defaultSpace() != types.Generic {
		return c.rejectType(at, "OpenCL C version %v does not support the generic address space", c.options.Version)
	}
	if spaces := words & syntax.SpaceWords; spaces != 0 {
		space := types.Private + types.Space(spaces.First()-syntax.Private)
		if spaces.Count() > 1 || q.Space != types.NoSpace && q.Space != space {
			return c.rejectType(at, "multiple address spaces specified for type")
		}
		q.Space = space
	}
	if accesses := words & syntax.AccessWords; accesses != 0 {
		access := types.ReadOnly + types.Access(accesses.First()-syntax.ReadOnly)
		switch {
		case !q.IsImage():
			return c.rejectType(at, "access qualifier can only be used for pipe and image type")
		case accesses.Count() > 1 || q.Access != types.NoAccess && q.Access != access:
			return c.rejectType(at, "multiple access qualifiers")
		case access == types.ReadWrite && c.options.Version < options.CL20:
			return c.rejectType(at, "access qualifier 'read_write' cannot be used prior to OpenCL C version 2.0")
		}
		q.Type = types.Image(q.Kind, access)
	}
	return q
}

// derive applies a declarator to a type.
func (c *checker) derive(q types.Qualified, d *syntax.Declarator) types.Qualified {
	for i := range d.Steps {
		switch step := &d.Steps[i]; {
		case q.Depth >= maxTypeDepth:
			return c.rejectType(step.At, "type nesting exceeds the maximum of %d levels", maxTypeDepth)
		case step.Kind == syntax.FunctionStep:
			q = c.functionType(q, step, d.Name)
		case q.Kind == types.Invalid:
		case step.Kind == syntax.PointerStep:
			q = c.qualify(c.pointerTo(q, step.At), step.Qualifiers, step.At)
		default:
			q = c.arrayOf(q, step)
		}
	}
	return q
}

func (c *checker) pointerTo(target types.Qualified, at syntax.At) types.Qualified {
	switch {
	case target.Kind == types.Function:
		return c.rejectType(at, "pointers to functions are not allowed")
	case target.IsImage() || target.Kind == types.Sampler:
		return c.rejectType(at, "pointer to type '%v' is invalid in OpenCL", target.Type)
	case target.Space == types.NoSpace:
		target.Space = c.defaultSpace()
	}
	return types.PointerTo(target).Plain()
}

// defaultSpace is what a pointer points into if its declaration does not say.
func (c *checker) defaultSpace() types.Space {
	if c.options.Version < options.CL20 || c.options.PrivatePointers {
		return types.Private
	}
	return types.Generic
}

func (c *checker) arrayOf(elem types.Qualified, step *syntax.Step) types.Qualified {
	switch {
	case elem.IsImage() || elem.Kind == types.Sampler:
		return c.rejectType(step.At, "array of '%v' type is invalid in OpenCL", elem.Type)
	case !elem.IsComplete():
		return c.rejectType(step.At, "array has incomplete element type '%v'", elem.Type)
	case step.Length == nil:
		return types.ArrayOf(elem, types.Unsized)
	}
	length, ok := c.integerConstant(step.Length, "variable length arrays are not supported in OpenCL")
	switch {
	case !ok:
		return bad.Type
	case length < 0:
		return c.rejectType(step.At, "array has a negative size")
	case length > types.MaxSize/max(elem.Size(), 1):
		return c.rejectType(step.At, "array is too large (%d elements)", length)
	}
	return types.ArrayOf(elem, length)
}

func (c *checker) functionType(result types.Qualified, step *syntax.Step, name *syntax.Name) types.Qualified {
	switch {
	case result.Kind == types.Array || result.Kind == types.Function || result.IsImage() || result.Kind == types.Sampler:
		result = c.rejectType(step.At, "function cannot return type '%v'", result.Type)
	case result.Space != types.NoSpace:
		result = c.rejectType(step.At, "return value cannot be qualified with address space")
	case !c.isComputable(result.Type):
		result = c.rejectType(step.At, "declaring function return value of type '%v' requires cl_khr_fp16", result.Type)
	case step.Variadic && (name == nil || name.Text != "printf"):
		c.errorf(step, "invalid prototype, variadic arguments are not allowed in OpenCL")
	}
	params := make([]types.Qualified, 0, len(step.Params))
	for _, param := range step.Params {
		t := c.parameterType(param)
		if t.Kind == types.Void {
			if len(step.Params) == 1 && param.Declarator.Name == nil {
				break
			}
			t = c.rejectType(param.Declarator.At, "argument may not have 'void' type")
		}
		params = append(params, t)
	}
	return types.FunctionOf(result.Plain(), params).Plain()
}

func (c *checker) parameterType(param *syntax.Type) types.Qualified {
	d := &param.Declarator
	if param.Specifiers.Words&(syntax.StorageWords|1<<syntax.Inline|1<<syntax.Kernel) != 0 {
		c.storageClass(&param.Specifiers)
		if !param.Specifiers.Words.Has(syntax.Register) {
			c.errorf(param.Specifiers, "invalid storage class specifier in function declarator")
		}
	}
	q := c.derive(c.specifiedType(&param.Specifiers), d)
	switch {
	case q.Kind == types.Array:
		q = c.pointerTo(q.Part(q.Elem), d.At)
		if last := len(d.Steps) - 1; last >= 0 {
			q = c.qualify(q, d.Steps[last].Qualifiers, d.At)
		}
	case q.Kind == types.Function:
		return c.pointerTo(q, d.At)
	case q.IsImage() && q.Access == types.NoAccess:
		q.Type = types.Image(q.Kind, types.ReadOnly)
	case !c.isComputable(q.Type):
		return c.rejectType(d.At, "declaring function parameter of type '%v' requires cl_khr_fp16", q.Type)
	}
	if q.Space > types.Private {
		return c.rejectType(d.At, "parameter may not be qualified with an address space")
	}
	q.Space = types.Private
	return q
}

// isComputable reports whether the device has values of type t, and not just pointers to it.
func (c *checker) isComputable(t *types.Type) bool {
	return t.Innermost().Lane().Kind != types.Half || c.target.HasHalf()
}

// storageClass checks the storage-class specifiers against each other and the language's version.
func (c *checker) storageClass(s *syntax.Specifiers) {
	classes := s.Words & syntax.StorageWords
	switch {
	case classes.Count() > 1:
		c.errorf(s, "cannot combine '%v' with another storage class specifier", classes.First())
	case classes.Has(syntax.Auto) || classes.Has(syntax.Register):
		c.errorf(s, "OpenCL C version %v does not support the '%v' storage class specifier", c.options.Version, classes.First())
	}
}

func (c *checker) typedef(d *syntax.Declarator, q types.Qualified, attrs *attributes) {
	if d.Init != nil {
		c.errorf(d, "illegal initializer (only variables can be initialized)")
	}
	if attrs.vector != nil && q.Kind != types.Invalid {
		q.Type = c.vectorOf(q.Type, attrs.vector)
	}
	q.Type = q.Named(d.Name.Text, attrs.aligned)
	previous := c.here(c.names, d.Name)
	if previous == nil && c.level == 0 {
		previous = c.predeclared(d.Name.Text)
	}
	sym := &symbol{At: d.At, kind: typeSymbol, typ: q}
	switch {
	case previous == nil || previous.kind != typeSymbol:
		c.declare(d.Name, sym)
		return
	case !types.Identical(previous.typ, q) && !slices.Contains([]types.Kind{q.Kind, previous.typ.Kind}, types.Invalid):
		c.errorf(d, "typedef redefinition with different types ('%v' vs '%v')", q.Unnamed(), previous.typ.Unnamed())
	}
	c.bind(&c.names, d.Name, sym)
}

func (c *checker) vectorOf(lane *types.Type, a *syntax.Attribute) *types.Type {
	numbers, ok := c.attributeNumbers(a, 1)
	if !ok {
		return invalid
	}
	lanes := numbers[0]
	if a.Name == "vector_size" {
		lanes /= max(lane.Size(), 1)
	}
	if t := types.WithLanes(lane.Kind, int(lanes)); t != nil && lanes > 1 {
		return t
	}
	return c.rejectType(a.At, "a vector of %d '%v' values is not supported", lanes, lane).Type
}
