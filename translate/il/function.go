package il

import (
	"cmp"
	"fmt"
	"slices"

	"clinker/spirv"
	"clinker/translate/builtins"
	"clinker/translate/ir"
)

// function is passed its aggregates, and returns them, as one of OpenCL C is, so that the two can be linked.
type function struct {
	*ir.Func
	offset int
	typ    *typ
	params []spirv.ID
	code   []spirv.Instruction
}

func (r *reader) declareFunction(code []spirv.Instruction) *function {
	in := r.decode(code[0])
	in.next()
	f := &function{Func: &ir.Func{}, offset: in.offset, typ: r.typeOf(in.next())}
	body := slices.IndexFunc(code, func(in spirv.Instruction) bool { return in.Op == spirv.OpLabel })
	if body >= 0 {
		code, f.code = code[:body], code[body:]
	}
	for _, param := range code {
		if param.Op == spirv.OpFunctionParameter {
			f.params = append(f.params, r.decode(param).id)
		}
	}
	if f.typ.op != spirv.OpTypeFunction || len(f.params) != len(f.typ.members) {
		fail("the function does not match its type")
	}
	var imported bool
	f.Name, f.Linkage, imported = r.linkage(in.id)
	if f.Name = cmp.Or(f.Name, fmt.Sprintf("%%%d", in.id)); imported != (f.code == nil) || builtins.Provides(f.Func) {
		fail("the function %q must be either imported or defined", f.Name)
	}
	if f.typ.elem.isAggregate() {
		f.ParamTypes = []ir.Type{ir.PrivatePtr}
	} else {
		f.ResultTypes = r.laneTypes(f.typ.elem)
	}
	for _, param := range f.typ.members {
		if param.isAggregate() {
			f.ParamTypes = append(f.ParamTypes, ir.PrivatePtr)
		} else {
			f.ParamTypes = append(f.ParamTypes, r.laneTypes(param.typ)...)
		}
	}
	r.functions[in.id], r.module.Funcs = f, append(r.module.Funcs, f.Func)
	return f
}

// define builds a function's body. Where that shows values to be used outside the region that defines them,
// it builds the body again, and keeps those in variables.
func (r *reader) define(f *function) {
	if f.code == nil {
		return
	}
	blocks := r.cutBlocks(f.code)
	if strays := r.build(f, blocks, nil); len(strays) > 0 {
		r.build(f, blocks, strays)
	}
	if r.offset = f.offset; ir.Verify(f.Func) != nil {
		fail("the function %q has an instruction whose operands have the wrong types", f.Name)
	}
}

func (r *reader) build(f *function, blocks *flow, spilled []stray) []stray {
	f.NumValues, f.PrivateBytes, f.Callees, f.Globals = 0, 0, nil, nil
	b := r.newBody(f, ir.NewBuilder(f.Func))
	if b.Folder = b; r.env.Relaxed {
		b.FloatFlags = ir.Fast
	}
	b.Body(func() {
		r.offset = f.offset
		for _, s := range spilled {
			b.homes[s.id] = b.temporary(s.typ)
		}
		b.takeParams()
		b.buildBlocks(blocks)
	})
	f.Size = f.NumValues / 4 // about as many as the source's operators and operands
	f.Forks = len(blocks.blocks)
	return b.strays
}

func (b *body) takeParams() {
	args := b.function.Params
	if b.function.typ.elem.isAggregate() {
		args = args[1:]
	}
	for i, id := range b.function.params {
		v := value{typ: b.function.typ.members[i].typ, volatile: b.has(id, spirv.DecorationVolatile)}
		if v.isAggregate() {
			v.lanes, args = b.load(place{args[0], uint32(v.align), 0}, v.typ), args[1:]
		} else {
			v.lanes, args = args[:v.typ.lanes:v.typ.lanes], args[v.typ.lanes:]
		}
		b.bind(id, v)
	}
}

func (b *body) returnValue(v value) {
	t := b.function.typ.elem
	if b.expect(v.lanes, t); !t.isAggregate() {
		b.Return(v.lanes...)
		return
	}
	b.store(place{b.function.Params[0], uint32(t.align), 0}, t, v.lanes)
	b.Return()
}

func (b *body) call(in *instruction) lanes {
	callee := b.functions[in.next()]
	if callee == nil || len(in.operands) != len(callee.params) {
		fail("the call does not match any function")
	}
	if name, ok := b.untranslated(callee, *in); ok {
		return b.builtin(name, false, b.rest(in)...)
	}
	var args lanes
	var result place
	if callee.typ.elem.isAggregate() {
		result = b.temporary(callee.typ.elem)
		args = lanes{result.pointer}
	}
	for i, param := range callee.params {
		arg := b.operand(in)
		b.expect(arg.lanes, callee.typ.members[i].typ)
		switch {
		case arg.isAggregate():
			copied := b.temporary(arg.typ)
			b.store(copied, arg.typ, arg.lanes)
			arg.lanes = lanes{copied.pointer}
		case arg.lane == ir.PrivatePtr && b.hasAttribute(param, spirv.ParamByVal):
			copied := b.variable(param, arg.pointee())
			b.copy(copied, arg.place(0), arg.pointee())
			arg.lanes = lanes{copied.pointer}
		}
		args = append(args, arg.lanes...)
	}
	b.function.Callees = append(b.function.Callees, callee.Func)
	results := b.Call(callee.Func, args...)
	if result.pointer != nil {
		return b.load(result, callee.typ.elem)
	}
	return results
}
