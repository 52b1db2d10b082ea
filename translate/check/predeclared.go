package check

import (
	"maps"

	"clinker/translate/builtins"
	"clinker/translate/check/tree"
	"clinker/translate/check/types"
	"clinker/translate/options"
	"clinker/translate/syntax"
)

var (
	voidType    = types.Basic(types.Void)
	boolType    = types.Basic(types.Bool)
	intType     = types.Basic(types.Int)
	longType    = types.Basic(types.Long)
	sizeType    = types.Basic(types.ULong)
	floatType   = types.Basic(types.Float)
	samplerType = types.Basic(types.Sampler)
)

// namesOfVersion1 and namesOfVersion2 are shared by all compilations, and never change.
var namesOfVersion1, namesOfVersion2 = predeclare()

func predeclare() (version1, version2 map[string]*symbol) {
	names := map[string]*symbol{}
	define := func(name string, t *types.Type) { names[name] = &symbol{kind: typeSymbol, typ: t.Plain()} }
	alias := func(name string, kind types.Kind) *types.Type {
		t := types.Basic(kind).Named(name, 0)
		define(name, t)
		return t
	}
	for kind := types.Char; kind <= types.Double; kind++ {
		define(kind.String(), types.Basic(kind))
		for _, lanes := range types.VectorWidths {
			t := types.WithLanes(kind, lanes)
			define(t.BaseName(), t)
		}
	}
	for kind := types.Event; kind <= types.Image3D; kind++ {
		define(kind.String(), types.Basic(kind))
	}
	for name, kind := range map[string]types.Kind{
		"size_t": types.ULong, "ptrdiff_t": types.Long, "intptr_t": types.Long, "uintptr_t": types.ULong,
	} {
		alias(name, kind).Unportable = true
	}
	alias("cl_mem_fence_flags", types.UInt)
	version1 = maps.Clone(names)

	for name, kind := range map[string]types.Kind{
		"int": types.Int, "uint": types.UInt, "long": types.Long, "ulong": types.ULong, "flag": types.Int,
		"half": types.Half, "float": types.Float, "double": types.Double,
		"size_t": types.ULong, "ptrdiff_t": types.Long, "intptr_t": types.Long, "uintptr_t": types.ULong,
	} {
		alias("atomic_"+name, kind).Atomic = true
	}
	for enum, values := range map[string]map[string]uint64{
		"memory_order": {"relaxed": 0, "acquire": 2, "release": 3, "acq_rel": 4, "seq_cst": 5},
		"memory_scope": {"work_item": 0, "work_group": 1, "device": 2, "all_svm_devices": 3, "all_devices": 3, "sub_group": 4},
	} {
		alias(enum, types.UInt)
		for name, value := range values {
			names[enum+"_"+name] = &symbol{kind: constantSymbol, typ: intType.Plain(), bits: value}
		}
	}
	for _, name := range []string{"queue_t", "clk_event_t", "ndrange_t", "reserve_id_t"} {
		define(name, invalid)
	}
	return version1, names
}

func (c *checker) predeclared(name string) *symbol {
	if c.options.Version >= options.CL20 {
		return namesOfVersion2[name]
	}
	return namesOfVersion1[name]
}

func (c *checker) classify(name string) syntax.Class {
	switch sym := c.predeclared(name); {
	case sym == nil || sym.kind != typeSymbol:
		return syntax.Ordinary
	case sym.typ.Kind == types.Vector:
		return syntax.VectorName
	}
	return syntax.TypeName
}

// builtinOverloads returns the built-in functions called name.
func (c *checker) builtinOverloads(name *syntax.Name) []*function {
	overloads, known := c.builtins[name]
	if !known {
		overloads = lookupBuiltin(name.Text, c.env)
		if c.builtins == nil {
			c.builtins = map[*syntax.Name][]*function{}
		}
		c.builtins[name] = overloads
	}
	return overloads
}

// builtinsOfLatest returns the built-in functions called name in the latest version of the language.
func (c *checker) builtinsOfLatest(name string) []*function {
	env := c.env
	env.Version = int(options.CL30)
	return lookupBuiltin(name, env)
}

func lookupBuiltin(name string, env builtins.Environment) []*function {
	found := builtins.Lookup(name, env)
	overloads := make([]*function, len(found))
	for i := range found {
		params := make([]types.Qualified, len(found[i].Params))
		for n, param := range found[i].Params {
			params[n] = typeOfBuiltin(param).Plain()
		}
		overloads[i] = &function{Function: &tree.Function{
			Type: types.FunctionOf(typeOfBuiltin(found[i].Result).Plain(), params), Builtin: &found[i],
		}}
	}
	return overloads
}

var builtinKinds = [...]types.Kind{
	builtins.Void: types.Void, builtins.Bool: types.Bool, builtins.Char: types.Char, builtins.UChar: types.UChar,
	builtins.Short: types.Short, builtins.UShort: types.UShort, builtins.Int: types.Int, builtins.UInt: types.UInt,
	builtins.Long: types.Long, builtins.ULong: types.ULong, builtins.Half: types.Half, builtins.Float: types.Float,
	builtins.Double: types.Double, builtins.Event: types.Event, builtins.Sampler: types.Sampler,
	builtins.AtomicFlag: types.Int, builtins.Image1D: types.Image1D, builtins.Image1DBuffer: types.Image1DBuffer,
	builtins.Image1DArray: types.Image1DArray, builtins.Image2D: types.Image2D,
	builtins.Image2DArray: types.Image2DArray, builtins.Image3D: types.Image3D,
}

var builtinSpaces = [...]types.Space{
	builtins.Private: types.Private, builtins.Global: types.Global,
	builtins.Constant: types.Constant, builtins.Local: types.Local, builtins.Generic: types.Generic,
}

var builtinAccesses = [...]types.Access{
	builtins.ReadOnly: types.ReadOnly, builtins.WriteOnly: types.WriteOnly, builtins.ReadWrite: types.ReadWrite,
}

func typeOfBuiltin(b builtins.Type) *types.Type {
	t := types.WithLanes(builtinKinds[b.Kind], max(b.Lanes, 1))
	switch {
	case b.Access != builtins.NotImage:
		t = types.Image(t.Kind, builtinAccesses[b.Access])
	case b.Atomic || b.Kind == builtins.AtomicFlag:
		t = namesOfVersion2["atomic_"+t.Kind.String()].typ.Type
	}
	if b.Pointer == builtins.NotPointer {
		return t
	}
	pointee := types.Qualified{Type: t, Space: builtinSpaces[b.Pointer]}
	if b.Const {
		pointee.Qualifiers |= types.Const
	}
	if b.Volatile {
		pointee.Qualifiers |= types.Volatile
	}
	return types.PointerTo(pointee)
}
