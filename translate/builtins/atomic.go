package builtins

import (
	"slices"
	"strings"

	"clinker/translate/ir"
)

// updates are the atomic operations that combine an integer with an operand.
var updates = map[string]ir.AtomicKind{
	"add": ir.AtomicAdd, "sub": ir.AtomicSub, "and": ir.AtomicAnd, "or": ir.AtomicOr, "xor": ir.AtomicXor,
	"min": ir.AtomicMinS, "max": ir.AtomicMaxS,
}

// atomicObjects lists pointers to those of the kinds that the target has atomics for.
func (s *set) atomicObjects(spaces []Space, kinds ...Kind) []Type {
	var pointers []Type
	for _, t := range s.types(kinds, scalarWidth) {
		if t.Volatile = true; t.size() < 8 || s.Target.HasAtomics64() {
			for _, space := range spaces {
				pointers = append(pointers, t.in(space))
			}
		}
	}
	return pointers
}

// atomically operates on the object that the first argument points to, and gives its old value.
func (c *call) atomically(sync ir.Sync, operands ...*ir.Value) []*ir.Value {
	switch {
	case sync.Kind == ir.AtomicMinS && !c.kind.isSigned():
		sync.Kind = ir.AtomicMinU
	case sync.Kind == ir.AtomicMaxS && !c.kind.isSigned():
		sync.Kind = ir.AtomicMaxU
	}
	if c.Params[0].Pointer == Local {
		sync.Scope = ir.WorkGroupScope
	}
	old := c.Atomic(c.kind.lane().Int(), sync, append(one(c.arg(0)), each(operands, c.bitsOf)...)...)
	if sync.Kind == ir.AtomicStore {
		return nil
	}
	return one(c.Bitcast(old, c.kind.lane()))
}

func relaxed(kind ir.AtomicKind) ir.Sync { return ir.Sync{Kind: kind, Scope: ir.DeviceScope} }

// legacyAtomic declares OpenCL C 1.x's atomic_ functions, and the extensions' atom_ ones.
func (s *set) legacyAtomic() {
	prefix, operation, _ := strings.Cut(s.name, "_")
	kinds := []Kind{Int, UInt}
	if prefix == "atom" {
		kinds = append(kinds, Long, ULong)
	} else if prefix != "atomic" {
		return
	}
	kind, known := updates[operation]
	operands := 1
	switch operation {
	case "inc":
		kind, operands = ir.AtomicAdd, 0
	case "dec":
		kind, operands = ir.AtomicSub, 0
	case "xchg":
		kind, kinds = ir.AtomicExchange, append(kinds, Float)
	case "cmpxchg":
		kind, operands = ir.AtomicCompareExchange, 2
	default:
		if !known {
			return
		}
	}
	emit := func(c *call) []*ir.Value {
		switch operands {
		case 0:
			return c.atomically(relaxed(kind), c.Int(c.kind.lane(), 1))
		case 1:
			return c.atomically(relaxed(kind), c.arg(1))
		}
		return c.atomically(relaxed(kind), c.arg(2), c.arg(1))
	}
	for _, object := range s.atomicObjects(s.withGeneric(Global, Local), kinds...) {
		value := element(object)
		s.add(object.Kind, emit, value, []Type{object, value, value}[:1+operands]...)
	}
}

// atomicFunction is one of the functions that OpenCL C takes from C11, for one type of object.
type atomicFunction struct {
	kind   ir.AtomicKind
	result Type
	// operands follow the pointer to the object.
	operands []Type
	emit     func(c *call, sync ir.Sync) []*ir.Value
}

func (s *set) atomic() {
	operation, named := strings.CutPrefix(s.name, "atomic_")
	if !named || s.Version < 200 {
		return
	}
	operation, explicit := strings.CutSuffix(operation, "_explicit")
	for _, object := range s.atomicObjects(s.writableSpaces(), Int, UInt, Long, ULong, Half, Float, Double, AtomicFlag) {
		object.Atomic = object.Kind != AtomicFlag
		if s.name == "atomic_init" && object.Atomic {
			s.add(object.Kind, func(c *call) []*ir.Value { return c.atomically(relaxed(ir.AtomicStore), c.arg(1)) },
				void, object, element(object))
		}
		for _, f := range s.atomicFunctions(operation, element(object)) {
			s.addAtomic(f, object, explicit)
		}
	}
}

func (s *set) atomicFunctions(operation string, value Type) []atomicFunction {
	if value.Kind == AtomicFlag {
		return flagFunctions(operation)
	}
	plain := func(kind ir.AtomicKind, result Type, operands ...Type) []atomicFunction {
		return []atomicFunction{{kind, result, operands, func(c *call, sync ir.Sync) []*ir.Value {
			return c.atomically(sync, slices.Concat(c.args[1:1+len(operands)]...)...)
		}}}
	}
	switch operation {
	case "load":
		return plain(ir.AtomicLoad, value)
	case "store":
		return plain(ir.AtomicStore, void, value)
	case "exchange":
		return plain(ir.AtomicExchange, value, value)
	case "compare_exchange_strong", "compare_exchange_weak":
		if value.Kind == Half {
			return nil
		}
		var functions []atomicFunction
		for _, space := range s.writableSpaces() {
			functions = append(functions, atomicFunction{ir.AtomicCompareExchange, scalar(Bool), []Type{value.in(space), value}, compareExchange})
		}
		return functions
	}
	operation, fetches := strings.CutPrefix(operation, "fetch_")
	if kind, known := updates[operation]; fetches && known && !value.Kind.isFloat() {
		return plain(kind, value, value)
	}
	if kind, known := floatUpdates[operation]; fetches && known {
		return []atomicFunction{{kind, value, []Type{value}, func(c *call, sync ir.Sync) []*ir.Value {
			x := c.arg(1)
			switch {
			case operation == "sub" && c.kind == Half: // a NaN keeps its sign
				x = c.Bitcast(c.Select(isNaN(c, c.args[1]), c.bitsOf(x), c.DoInt(ir.OpXor, c.bitsOf(x), 1<<15)), x.Type)
			case operation == "sub":
				x = c.Do(ir.OpFNeg, x)
			}
			return one(c.updateFloat(sync, x))
		}}}
	}
	return nil
}

var floatUpdates = map[string]ir.AtomicKind{"add": ir.AtomicFAdd, "sub": ir.AtomicFAdd, "min": ir.AtomicFMin, "max": ir.AtomicFMax}

func (c *call) updateFloat(sync ir.Sync, x *ir.Value) *ir.Value {
	if c.kind != Double || !c.env.Target.FlushesDoubleDenormals() {
		return c.Atomic(x.Type, sync, c.arg(0), x)
	}
	careful := combiner{c, [...]ir.Op{ir.OpFAdd, ir.OpFMin, ir.OpFMax}[sync.Kind-ir.AtomicFAdd]}
	return c.Bitcast(c.AtomicUpdate(ir.I64, sync, c.arg(0), func(old *ir.Value) *ir.Value {
		return c.bitsOf(careful.apply(c.Bitcast(old, ir.F64), x))
	}), ir.F64)
}

func flagFunctions(operation string) []atomicFunction {
	switch operation {
	case "flag_test_and_set":
		return []atomicFunction{{ir.AtomicExchange, scalar(Bool), nil, func(c *call, sync ir.Sync) []*ir.Value {
			return one(c.DoInt(ir.OpNe, c.atomically(sync, c.Int(ir.I32, 1))[0], 0))
		}}}
	case "flag_clear":
		return []atomicFunction{{ir.AtomicStore, void, nil, func(c *call, sync ir.Sync) []*ir.Value {
			return c.atomically(sync, c.Int(ir.I32, 0))
		}}}
	}
	return nil
}

func compareExchange(c *call, sync ir.Sync) []*ir.Value {
	align := uint32(c.Params[1].size())
	expected := c.Load(c.arg(1), c.kind.lane(), 1, align, 0)[0]
	old := c.atomically(sync, c.arg(2), expected)
	exchanged := c.Do(ir.OpEq, c.bitsOf(old[0]), c.bitsOf(expected))
	c.When(c.Not(exchanged), func() { c.Store(c.arg(1), old, align, 0) })
	return one(exchanged)
}

// addAtomic adds f as it stands, or if it is explicit, with its orders and with or without a scope.
func (s *set) addAtomic(f atomicFunction, object Type, explicit bool) {
	params := append([]Type{object}, f.operands...)
	orderAt, scopeAt := len(params), len(params)+1
	if f.kind == ir.AtomicCompareExchange {
		scopeAt++ // past the order of a failure
	}
	emit := func(c *call) []*ir.Value {
		sync := ir.Sync{Kind: f.kind, Order: ir.AcquireRelease, Scope: ir.DeviceScope}
		if explicit {
			sync.Order = orderOf(c.arg(orderAt)) | orderOf(c.arg(scopeAt-1))
		}
		if len(c.args) > scopeAt {
			sync.Scope = scopeOf(c.arg(scopeAt))
		}
		if sync.Order != ir.Relaxed {
			sync.Memories = ir.LocalMemory | ir.GlobalMemory
			switch f.kind {
			case ir.AtomicLoad:
				if sync.Order == ir.AcquireRelease {
					// Vulkan has no sequential consistency. This keeps the load after earlier stores, which is all that is missing.
					c.Fence(sync.Memories, sync.Scope, sync.Order)
				}
				sync.Order = ir.Acquire
			case ir.AtomicStore:
				sync.Order = ir.Release
			}
		}
		return f.emit(c, sync)
	}
	if explicit {
		params = slices.Concat(params, slices.Repeat([]Type{enumerator}, scopeAt-orderAt))
		s.add(object.Kind, emit, f.result, slices.Concat(params, []Type{enumerator})...)
	}
	s.add(object.Kind, emit, f.result, params...)
}
