// Package generate turns checked functions into IR, and evaluates constant expressions by the same rules.
package generate

import (
	"clinker/translate/builtins"
	"clinker/translate/check/tree"
	"clinker/translate/check/types"
	"clinker/translate/ir"
)

// lanes is the value of a scalar or vector.
type lanes = []*ir.Value

type generator struct {
	b   *ir.Builder
	env builtins.Environment

	// variables holds the addresses of private variables.
	variables map[*tree.Variable]*ir.Value
	// jumps holds how to reach each label that is in sight.
	jumps map[*tree.Label]func()
	// result is where an aggregate is returned.
	result place
	// updated and old are the place that the latest Old read, and what it found.
	updated place
	old     lanes

	// evaluator is set while a constant expression is evaluated.
	evaluator *Evaluator
}

func newGenerator(f *ir.Func, env builtins.Environment) *generator {
	g := &generator{b: ir.NewBuilder(f), env: env}
	g.b.Folder = constantFolder{g.b}
	if env.Relaxed {
		g.b.FloatFlags = ir.Fast
	}
	return g
}

// Body builds the IR of a function. It only reads the tree, so several functions may be built at once.
func Body(f *tree.Function, out *ir.Func, env builtins.Environment) {
	g := newGenerator(out, env)
	g.variables, g.jumps = map[*tree.Variable]*ir.Value{}, map[*tree.Label]func(){}
	g.b.Pos = out.Pos
	g.b.Body(func() {
		args := out.Params
		if result := f.Type.Elem; result.IsAggregate() {
			g.result, args = place{pointer: args[0], align: uint32(result.Align())}, args[1:]
		}
		for _, param := range f.Params {
			n := param.Type.Lanes()
			if param.Type.IsAggregate() {
				g.variables[param] = args[0]
			} else {
				g.allocate(param)
				g.store(g.variable(param), args[:n])
			}
			args = args[n:]
		}
		g.statement(f.Body)
	})
}

// Signature gives f the IR types of the parameters and results of function type t.
func Signature(f *ir.Func, t *types.Type) {
	f.ParamTypes, f.ResultTypes = nil, nil
	if t.Elem.IsAggregate() {
		f.ParamTypes = append(f.ParamTypes, ir.PrivatePtr)
	} else {
		f.ResultTypes = appendLanes(nil, t.Elem.Type)
	}
	for _, param := range t.Params {
		f.ParamTypes = appendLanes(f.ParamTypes, param.Type)
	}
}

func appendLanes(list []ir.Type, t *types.Type) []ir.Type {
	if t.Kind == types.Void {
		return list
	}
	for range t.Lanes() {
		list = append(list, laneType(t))
	}
	return list
}

var laneTypes = [...]ir.Type{
	types.Bool: ir.Bool, types.Char: ir.I8, types.UChar: ir.I8, types.Short: ir.I16, types.UShort: ir.I16,
	types.Int: ir.I32, types.UInt: ir.I32, types.Long: ir.I64, types.ULong: ir.I64,
	types.Half: ir.F16, types.Float: ir.F32, types.Double: ir.F64,
	types.Array: ir.PrivatePtr, types.Struct: ir.PrivatePtr, types.Function: ir.Void,
}

func laneType(t *types.Type) ir.Type {
	switch {
	case t.Kind == types.Pointer:
		return PointerType(t.Elem.Space)
	case t.IsOpaque():
		return ir.I32
	}
	return laneTypes[t.Lane().Kind]
}

// PointerType returns the IR type of addresses in a space.
func PointerType(space types.Space) ir.Type {
	return [...]ir.Type{
		types.NoSpace: ir.PrivatePtr, types.Private: ir.PrivatePtr, types.Global: ir.GlobalPtr,
		types.Constant: ir.ConstantPtr, types.Local: ir.LocalPtr, types.Generic: ir.GenericPtr,
	}[space]
}

func (g *generator) call(e *tree.Expr, result *ir.Value) lanes {
	call := e.Call()
	args := make(lanes, 0, len(call.Args)+1)
	if result != nil {
		args = append(args, result)
	}
	for _, arg := range call.Args {
		if arg.Type.IsAggregate() {
			args = append(args, g.temporary(arg).pointer)
		} else {
			args = append(args, g.value(arg)...)
		}
	}
	g.b.Pos = e.Pos
	if f := call.Callee; f.Body == nil && f.Builtin != nil {
		return f.Builtin.Emit(g.b, args)
	}
	return g.b.Call(call.Callee.IR, args...)
}

func (g *generator) printf(e *tree.Expr) *ir.Value {
	format := g.scalar(e.List()[0])
	var printed []ir.PrintedArg
	var args lanes
	for _, arg := range e.List()[1:] {
		printed = append(printed, ir.PrintedArg{Type: laneType(arg.Type.Type), Lanes: arg.Type.Lanes()})
		args = append(args, g.value(arg)...)
	}
	return g.b.Printf(format, printed, args)
}
