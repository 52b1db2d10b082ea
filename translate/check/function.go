package check

import (
	"slices"
	"strings"

	"clinker/translate/check/generate"
	"clinker/translate/check/tree"
	"clinker/translate/check/types"
	"clinker/translate/ir"
	"clinker/translate/syntax"
)

// function is what checking needs to know of a function beside what its IR is built from.
type function struct {
	*tree.Function
	syntax.At
	name         string
	overloadable bool
	// exported is set once a declaration makes an inline definition an external one.
	exported bool
	kernel   *ir.Kernel
	// kernelAttributes holds the text of each attribute, in the order of the source.
	kernelAttributes []string
	callees          []*function
}

// body is the state of the function being defined.
type body struct {
	*function
	// block is the innermost open one.
	block      *tree.Block
	aggregates []*tree.Variable
	tables     map[*tree.Variable]*table
	// named holds the globals that are listed already.
	named map[*ir.Global]bool
	jumpState
}

func (b *body) add(s tree.Stmt) { b.block.List = append(b.block.List, s) }

func (b *body) usesGlobal(g *ir.Global) {
	if !b.named[g] {
		b.named[g] = true
		b.IR.Globals = append(b.IR.Globals, g)
	}
}

func (c *checker) function(d *syntax.Declaration, declarator *syntax.Declarator, t *types.Type, attrs *attributes) {
	if declarator.Init != nil {
		c.errorf(declarator, "illegal initializer (only variables can be initialized)")
	}
	if declarator.Name.Text == "printf" && d.Body == nil {
		return
	}
	f := c.declareFunction(declarator, t, attrs.overloadable, d.Words.Has(syntax.Static))
	f.exported = f.exported || !d.Words.Has(syntax.Inline) || d.Words.Has(syntax.Extern)
	if d.Words.Has(syntax.Kernel) && f.kernel == nil {
		f.kernel, f.exported = &ir.Kernel{Name: f.name, Func: f.IR}, true
	}
	for _, a := range attrs.kernel {
		c.kernelAttribute(f, a)
	}
	if d.Body != nil {
		c.define(f, declarator, t, d.Body)
	}
}

// declareFunction returns the function that a declarator declares, which may be known already.
func (c *checker) declareFunction(d *syntax.Declarator, t *types.Type, overloadable, static bool) *function {
	sym := c.linked[d.Name]
	if sym == nil || sym.kind != functionSymbol {
		sym = &symbol{At: d.At, kind: functionSymbol}
		c.linked[d.Name] = sym
	}
	c.declare(d.Name, sym)
	f := &function{Function: &tree.Function{Type: t}, At: d.At, name: d.Name.Text, overloadable: overloadable}
	f.IR = &ir.Func{Name: f.symbolName(), Pos: d.Pos()}
	for _, known := range sym.overloads {
		same := types.SameParams(known.Type, t)
		switch {
		case !same && (overloadable || known.overloadable):
			continue
		case !types.Compatible(known.Type, t):
			if !hasInvalidPart(t) && !hasInvalidPart(known.Type) {
				c.errorf(d, "conflicting types for '%s'", f.name)
				c.diags.Notef(known.Pos(), "previous declaration is here")
			}
			return f
		case static && known.IR.Linkage != ir.Internal:
			c.errorf(d, "static declaration of '%s' follows non-static declaration", f.name)
		}
		return known
	}
	if len(sym.overloads) == maxOverloads {
		c.errorf(d, "'%s' has more than %d overloads", f.name, maxOverloads)
		return f
	}
	if static {
		f.IR.Linkage = ir.Internal
	}
	for _, builtin := range c.builtinOverloads(d.Name) {
		if types.Compatible(builtin.Type, t) {
			f.Builtin = builtin.Builtin
		}
	}
	sym.overloads, c.functions = append(sym.overloads, f), append(c.functions, f)
	return f
}

func hasInvalidPart(function *types.Type) bool {
	isInvalid := func(q types.Qualified) bool { return q.Kind == types.Invalid }
	return isInvalid(function.Elem) || slices.ContainsFunc(function.Params, isInvalid)
}

func (f *function) symbolName() string {
	if !f.overloadable {
		return f.name
	}
	params := make([]string, len(f.Type.Params))
	for i, param := range f.Type.Params {
		params[i] = param.Canonical()
	}
	return f.name + "(" + strings.Join(params, ", ") + ")"
}

func (c *checker) define(f *function, d *syntax.Declarator, t *types.Type, block *syntax.Block) {
	if f.Body != nil {
		c.redefinition(d.At, d.Name, f, false)
		return
	}
	f.At, f.IR.Pos, f.Type = d.At, d.Pos(), t
	if result := t.Elem; result.Kind != types.Void && !result.IsComplete() {
		c.errorf(d, "incomplete result type '%v' in function definition", result)
	}
	c.body = &body{function: f, named: map[*ir.Global]bool{}}
	scope := c.openScope()
	written, _ := d.Params()
	for i, q := range t.Params {
		param := &written[i].Declarator
		if !q.IsComplete() {
			q = c.rejectType(param.At, "variable has incomplete type '%v'", q.Type)
		}
		v := c.privateVariable(q, 0)
		if f.Params = append(f.Params, v); param.Name != nil {
			c.declare(param.Name, &symbol{At: param.At, variable: v})
		}
	}
	if f.kernel != nil {
		c.defineKernel(f, written)
	}
	f.Body = c.block(block.Labels, block.Items, nil)
	c.closeScope(scope)
	c.resolveGotos()
	for _, v := range c.body.aggregates {
		if !c.moveTable(v) {
			f.IR.PrivateBytes += uint64(v.Type.Size())
		}
	}
	c.body = nil
}

// finishFunctions completes the module, now that it is known which functions have bodies.
func (c *checker) finishFunctions() {
	env := c.env
	for _, f := range c.functions {
		if f.Body == nil && f.Builtin != nil {
			continue
		}
		generate.Signature(f.IR, f.Type)
		for _, callee := range f.callees {
			if callee.Body != nil || callee.Builtin == nil {
				f.IR.Callees = append(f.IR.Callees, callee.IR)
			}
		}
		if checked := f.Function; f.Body != nil {
			f.IR.Generate = func(out *ir.Func) { generate.Body(checked, out, env) }
			if f.IR.Linkage == ir.External && !f.exported {
				f.IR.Linkage = ir.Inline
			}
		}
		c.module.Funcs = append(c.module.Funcs, f.IR)
	}
}
