package check

import (
	"clinker/translate/check/generate"
	"clinker/translate/check/tree"
	"clinker/translate/check/types"
	"clinker/translate/ir"
	"clinker/translate/options"
	"clinker/translate/syntax"
)

// declaration checks a declaration in any scope, and adds what must run to the open block.
func (c *checker) declaration(d *syntax.Declaration) {
	c.storageClass(&d.Specifiers)
	if d.Words&syntax.TypeWords == 1<<syntax.AutoType && c.body != nil && len(d.Declarators) == 1 && c.inferred(d) {
		return
	}
	base := c.specifiedType(&d.Specifiers)
	for i := range d.Declarators {
		declarator := &d.Declarators[i]
		t := c.derive(base, declarator)
		attrs := c.attributes(d.Attributes, declarator.Attributes)
		switch {
		case t.Kind == types.Function && !d.Words.Has(syntax.Typedef):
			c.function(d, declarator, t.Type, &attrs)
		case d.Words.Has(syntax.Inline) || d.Words.Has(syntax.Kernel):
			c.errorf(d, "'inline' and '__kernel' can only appear on functions")
		case d.Words.Has(syntax.Typedef):
			c.typedef(declarator, t, &attrs)
		default:
			if attrs.vector != nil && t.Kind != types.Invalid {
				t.Type = c.vectorOf(t.Type, attrs.vector)
			}
			c.variable(d.Words, declarator, t, attrs.aligned)
		}
	}
}

// inferred declares a variable of __auto_type, if the declarator allows that.
func (c *checker) inferred(d *syntax.Declaration) bool {
	declarator := &d.Declarators[0]
	if declarator.Init == nil || len(declarator.Steps) > 0 {
		return false
	}
	value := c.value(declarator.Init)
	t := c.variableType(d.Words, declarator, c.qualify(value.Type.Plain(), d.Words, d.At))
	v := c.privateVariable(t, 0)
	v.Init = []tree.Init{{Size: t.Size(), Value: value}}
	c.declare(declarator.Name, &symbol{At: declarator.At, variable: v})
	c.body.add(v)
	return true
}

func (c *checker) variable(words syntax.Words, d *syntax.Declarator, t types.Qualified, aligned int64) {
	if t.Kind == types.Sampler && (c.body == nil || t.Space == types.Constant || words.Has(syntax.Static)) {
		c.constantSampler(d, t)
		return
	}
	switch t = c.variableType(words, d, t); {
	case t.Kind == types.Invalid:
		c.declare(d.Name, &symbol{At: d.At, variable: &tree.Variable{Type: t}})
	case t.Space == types.Private:
		v := c.privateVariable(t, aligned)
		c.declare(d.Name, &symbol{At: d.At, variable: v})
		if d.Init != nil {
			c.initializePrivate(v, d.Init)
			c.body.considerTable(d.At, v)
			c.body.add(v)
		}
	case c.body == nil || words.Has(syntax.Extern):
		c.linkedVariable(words, d, t, aligned)
	default:
		v := c.staticVariable(d.At, c.body.IR.Name+"."+d.Name.Text, t, aligned)
		c.declare(d.Name, &symbol{At: d.At, variable: v})
		if d.Init != nil {
			c.initializeStatic(d.At, v, d.Init)
		}
	}
}

// variableType checks a variable's type and address space against where it is declared.
func (c *checker) variableType(words syntax.Words, d *syntax.Declarator, t types.Qualified) types.Qualified {
	isExtern := words.Has(syntax.Extern)
	lasting := c.body == nil || isExtern || words.Has(syntax.Static)
	hasGlobals := c.options.Version >= options.CL20
	if t.Space == types.NoSpace && !lasting {
		t.Space = types.Private
	} else if t.Space == types.NoSpace && hasGlobals {
		t.Space = types.Global
	}
	switch inner := t.Innermost(); {
	case t.Kind == types.Invalid:
	case inner.IsImage():
		return c.rejectType(d.At, "type '%v' can only be used as a function parameter in OpenCL", inner)
	case inner.IsOpaque() && t.Space != types.Private:
		return c.rejectType(d.At, "the '%v' type cannot be used with an address space qualifier or at program scope", inner)
	case !c.isComputable(t.Type):
		return c.rejectType(d.At, "declaring variable of type '%v' requires cl_khr_fp16", t.Type)
	case !inner.IsComplete() && (!isExtern || d.Init != nil || inner.Kind == types.Void):
		return c.rejectType(d.At, "variable has incomplete type '%v'", t.Type)
	case lasting && t.Space != types.Constant && (t.Space != types.Global || !hasGlobals):
		return c.rejectLasting(words, d)
	case !lasting && (t.Space == types.Global || t.Space == types.Generic):
		return c.rejectType(d.At, "function scope variable cannot be declared in %s address space", t.Space.String()[2:])
	case !lasting && t.Space != types.Private && c.body.kernel == nil:
		return c.rejectType(d.At, "non-kernel function variable cannot be declared in %s address space", t.Space.String()[2:])
	case !lasting && t.Space != types.Private && c.level > 1:
		return c.rejectType(d.At, "variables in the %s address space can only be declared in the outermost scope of a kernel function",
			t.Space.String()[2:])
	case t.Space == types.Local && d.Init != nil:
		return c.rejectType(d.At, "'__local' variable cannot have an initializer")
	case t.Space == types.Constant && d.Init == nil && !isExtern:
		return c.rejectType(d.At, "variable in constant address space must be initialized")
	case c.body != nil && isExtern && d.Init != nil:
		return c.rejectType(d.At, "declaration of block scope identifier with linkage cannot have an initializer")
	case !t.IsComplete() && d.Init == nil && !isExtern:
		return c.rejectType(d.At, "definition of variable with array type needs an explicit size or an initializer")
	}
	return t
}

func (c *checker) rejectLasting(words syntax.Words, d *syntax.Declarator) types.Qualified {
	what, where := "program scope", "constant"
	if words.Has(syntax.Extern) {
		what = "extern"
	} else if c.body != nil {
		what = "static local"
	}
	if c.options.Version >= options.CL20 {
		where = "global or constant"
	}
	return c.rejectType(d.At, "%s variable must reside in %s address space", what, where)
}

// constantSampler declares a sampler whose value is known, and so needs no memory.
func (c *checker) constantSampler(d *syntax.Declarator, t types.Qualified) {
	sym := &symbol{At: d.At, kind: constantSymbol, typ: samplerType.Plain()}
	switch {
	case t.Space != types.Constant && (t.Qualifiers&types.Const == 0 || t.Space != types.NoSpace):
		c.errorf(d, "global sampler requires a const or constant address space qualifier")
	case d.Init == nil:
		c.errorf(d, "a sampler at program scope must be initialized")
	default:
		e, ok := c.convertAs(initializing, c.value(d.Init), samplerType), false
		if sym.bits, ok = c.number(e); !ok && !isBad(e) {
			c.errorf(d.Init, "initializer element is not a compile-time constant")
		}
	}
	c.declare(d.Name, sym)
}

func alignmentOf(t types.Qualified, aligned int64) int64 { return max(t.Align(), aligned) }

// privateVariable makes a variable that lives while the open block runs.
func (c *checker) privateVariable(t types.Qualified, aligned int64) *tree.Variable {
	v := &tree.Variable{Type: t, Align: alignmentOf(t, aligned)}
	if c.body != nil && c.body.block != nil {
		c.body.block.Variables = append(c.body.block.Variables, v)
		if t.IsAggregate() {
			c.body.aggregates = append(c.body.aggregates, v)
		}
	}
	return v
}

func (c *checker) initializePrivate(v *tree.Variable, init syntax.Expr) {
	in := c.initializer(v.Type.Type, init)
	v.Type.Type, v.Init, v.Cleared = in.typ, in.inits, in.leavesGaps()
}

// staticVariable makes a variable in constant, global or local memory, which no other unit sees.
func (c *checker) staticVariable(at syntax.At, name string, t types.Qualified, aligned int64) *tree.Variable {
	v := &tree.Variable{Type: t, Align: alignmentOf(t, aligned)}
	v.Global = &ir.Global{
		Name: name, Pos: at.Pos(), Space: generate.PointerType(t.Space), Linkage: ir.Internal,
		Size: uint64(t.Size()), Align: v.StorageAlign(), ReadOnly: t.Qualifiers&(types.Const|types.Volatile) == types.Const,
	}
	c.module.Globals = append(c.module.Globals, v.Global)
	return v
}

func (c *checker) initializeStatic(at syntax.At, v *tree.Variable, init syntax.Expr) {
	in := c.initializer(v.Type.Type, init)
	v.Type.Type = in.typ
	v.Global.Size, v.Global.Align = uint64(in.typ.Size()), v.StorageAlign()
	c.initializeConstant(at, v, in.inits)
}

// linkedVariable declares a variable that may have been declared before.
func (c *checker) linkedVariable(words syntax.Words, d *syntax.Declarator, t types.Qualified, aligned int64) {
	sym := c.linked[d.Name]
	switch {
	case sym == nil || sym.kind != variableSymbol:
		sym = &symbol{At: d.At, variable: c.staticVariable(d.At, d.Name.Text, t, aligned)}
		c.linked[d.Name], sym.variable.Global.Declared = sym, true
		if !words.Has(syntax.Static) {
			sym.variable.Global.Linkage = ir.External
		}
	case !types.Compatible(sym.variable.Type.Type, t.Type) || sym.variable.Type.Space != t.Space:
		c.errorf(d, "redeclaration of '%s' with a different type: '%v' vs '%v'", d.Name.Text, t, sym.variable.Type)
		return
	case d.Init != nil && sym.defined:
		c.redefinition(d.At, d.Name, sym, false)
		return
	}
	c.declare(d.Name, sym)
	v := sym.variable
	if t.IsComplete() {
		v.Type = t
	}
	v.Align = max(v.Align, alignmentOf(t, aligned))
	v.Global.Align = v.StorageAlign()
	switch {
	case d.Init != nil:
		sym.At, sym.defined, v.Global.Pos, v.Global.Declared = d.At, true, d.Pos(), false
		c.initializeStatic(d.At, v, d.Init)
	case !words.Has(syntax.Extern): // a tentative definition: zeros, unless an initializer follows
		v.Global.Declared, v.Global.Size = false, uint64(v.Type.Size())
	}
}

// use makes an lvalue of a variable.
func (c *checker) use(at syntax.At, v *tree.Variable) *tree.Expr {
	e := c.node(tree.Var, at, nil, nil, nil)
	e.Type, e.Flags, e.More = v.Type, tree.LValue, v
	switch b := c.body; {
	case b == nil || c.unevaluated > 0:
	case v.Global != nil:
		b.usesGlobal(v.Global)
	case b.tables[v] != nil:
		b.tables[v].otherUses[e] = true
	}
	return e
}

func (c *checker) stringLiteral(at syntax.At, text string) *tree.Expr {
	v := c.strings[text]
	if v == nil {
		char := types.Qualified{Type: types.Basic(types.Char), Space: types.Constant}
		v = c.staticVariable(at, ".string", types.ArrayOf(char, int64(len(text))+1), 0)
		v.Global.Data, c.strings[text] = append([]byte(text), 0), v
	}
	return c.use(at, v)
}

func (c *checker) compoundLiteral(at syntax.At, t types.Qualified, list *syntax.InitList) *tree.Expr {
	switch {
	case !t.Innermost().IsComplete():
		return c.reject(at, "variable has incomplete type '%v'", t.Type)
	case t.Space == types.Constant || t.Space == types.Global && c.body == nil && c.options.Version >= options.CL20:
		v := c.staticVariable(at, ".literal", t, 0)
		c.initializeStatic(at, v, list)
		return c.use(at, v)
	case t.Space > types.Private || t.Innermost().IsOpaque():
		return c.reject(at, "a compound literal cannot have type '%v'", t)
	}
	t.Space = types.Private
	v := c.privateVariable(t, 0)
	c.initializePrivate(v, list)
	if c.body == nil && !t.IsAggregate() && len(v.Init) == 1 {
		return v.Init[0].Value
	}
	e := c.use(at, v)
	e.Op = tree.Literal
	return e
}
