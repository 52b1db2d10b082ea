package lower

import (
	"errors"

	"clinker/translate/ir"
	"clinker/translate/opt"
)

func atomicType(v *ir.Value) ir.Type {
	if v.Type == ir.Void {
		return v.Args[1].Type
	}
	return v.Type
}

// hasFloatAtomic reports whether v is float arithmetic that the device has an atomic instruction for.
func (k *Kernel) hasFloatAtomic(v *ir.Value) bool {
	has, space := k.Target.SingleAtomics, v.Args[0].Type
	switch {
	case v.Type == ir.F64:
		has = k.Target.DoubleAtomics
	case v.Type != ir.F32:
		return false
	}
	if v.Sync().Kind == ir.AtomicFAdd {
		return space == ir.GlobalPtr && has.GlobalAdd || space == ir.LocalPtr && has.LocalAdd
	}
	return space == ir.GlobalPtr && has.GlobalMinMax || space == ir.LocalPtr && has.LocalMinMax
}

// atomicElement returns the element type of an array with these accesses, or Void if none is atomic.
// That is a float only if the device can make every one of them on floats.
func (k *Kernel) atomicElement(accesses []*ir.Value) ir.Type {
	integer, float := ir.Void, ir.Void
	for _, v := range accesses {
		if v.Op == ir.OpAtomic {
			if integer = max(integer, atomicType(v).Int(), ir.I32); k.hasFloatAtomic(v) {
				float = v.Type
			}
		}
	}
	for _, v := range accesses {
		switch {
		case float == ir.Void:
			return integer
		case v.Op != ir.OpAtomic:
			if min(uint64(v.Align), v.Lanes()[0].Type.Size()) < float.Size() {
				return integer
			}
		case atomicType(v).Size() != float.Size() || v.Sync().Kind > ir.AtomicExchange && !k.hasFloatAtomic(v):
			return integer
		}
	}
	return float
}

// atomicStorage is memory that is reached in units of one type.
type atomicStorage struct {
	storage
	unit ir.Type
}

func (s atomicStorage) container(ir.Type) ir.Type { return s.unit }

func (m *memoryLowerer) atomic(old *ir.Value) {
	space, t, sync := old.Args[0].Type, atomicType(old), old.Sync()
	memory := atomicStorage{m.storageOf(old), t}
	switch {
	case !inDeviceMemory(space):
		memory.unit = memory.storage.container(t)
	case m.k.alignment(m.of(old.Args[0])) < uint32(t.Size()):
		m.k.fail(errors.New("the kernel uses atomic operations, but the host pointer of one of its buffers is not aligned for them"))
	case !m.k.hasFloatAtomic(old):
		memory.unit = max(t.Int(), ir.I32)
	}
	args := m.GetAll(old.Args)
	unit, operands := memory.unit, args[1:]
	pointer, shift := m.locate(access{storage: memory, address: args[0]}, piece{typ: t, align: uint32(t.Size())})
	part := func(whole *ir.Value) *ir.Value {
		return m.Bitcast(m.Resize(m.Do(ir.OpShrU, whole, shift), t.Int(), false), t)
	}
	update := func(whole *ir.Value) *ir.Value {
		changed := m.Bitcast(m.atomicResult(sync.Kind, part(whole), operands), t.Int())
		kept := m.Do(ir.OpAnd, whole, m.Not(m.Do(ir.OpShl, m.Const(unit, t.Mask()), shift)))
		return m.Do(ir.OpOr, kept, m.Do(ir.OpShl, m.Resize(changed, unit, false), shift))
	}
	switch {
	case space == ir.PrivatePtr:
		whole := m.Load(pointer, unit, 1, uint32(unit.Size()), 0)[0]
		m.Store(pointer, []*ir.Value{update(whole)}, uint32(unit.Size()), 0)
		m.Set(old, part(whole))
	case unit == t || unit.IsFloat():
		for i, operand := range operands {
			operands[i] = m.Bitcast(operand, unit)
		}
		if args[0] = pointer; old.Type == ir.Void {
			m.Atomic(unit, sync, args...)
		} else {
			m.Set(old, m.Bitcast(m.Atomic(unit, sync, args...), t))
		}
	case sync.Kind == ir.AtomicLoad:
		m.Set(old, part(m.Atomic(unit, sync, pointer)))
	default:
		m.Set(old, part(m.AtomicUpdate(unit, sync, pointer, update)))
	}
}

var atomicArithmetic = [...]ir.Op{
	ir.AtomicAdd: ir.OpAdd, ir.AtomicSub: ir.OpSub, ir.AtomicAnd: ir.OpAnd, ir.AtomicOr: ir.OpOr, ir.AtomicXor: ir.OpXor,
	ir.AtomicMinS: ir.OpMinS, ir.AtomicMinU: ir.OpMinU, ir.AtomicMaxS: ir.OpMaxS, ir.AtomicMaxU: ir.OpMaxU,
	ir.AtomicFAdd: ir.OpFAdd, ir.AtomicFMin: ir.OpFMin, ir.AtomicFMax: ir.OpFMax,
}

// atomicResult is what an atomic operation leaves in place of a value, or its bits.
func (m *memoryLowerer) atomicResult(kind ir.AtomicKind, value *ir.Value, operands []*ir.Value) *ir.Value {
	switch kind {
	case ir.AtomicLoad:
		return value
	case ir.AtomicStore, ir.AtomicExchange:
		return operands[0]
	case ir.AtomicCompareExchange:
		return m.Select(m.Do(ir.OpEq, value, operands[1]), operands[0], value)
	}
	result := m.Do(atomicArithmetic[kind], value, operands[0])
	if kind != ir.AtomicFAdd || value.Type != ir.F16 {
		return result
	}
	// A GPU has one NaN. These are the NaNs of an x86 host, so that every device gives the same bits.
	const invalidOperation = 0xfe00
	orNaN := func(x, nan, otherwise *ir.Value) *ir.Value { return m.Select(m.Do(ir.OpFNe, x, x), nan, otherwise) }
	bits := func(x *ir.Value) *ir.Value { return m.Bitcast(x, ir.I16) }
	sum := orNaN(result, m.Const(ir.I16, invalidOperation), bits(result))
	return orNaN(value, bits(value), orNaN(operands[0], bits(operands[0]), sum))
}

// dropFences serves a driver that waits at them. Volatile accesses stay in order without.
func (k *Kernel) dropFences(uses *opt.Uses) *ir.Func {
	isFence := func(v *ir.Value) bool {
		return v.Op == ir.OpFence || v.Op == ir.OpSubgroupBarrier || v.Op == ir.OpAtomic && v.Sync().Order != ir.Relaxed
	}
	if !k.Target.WaitsAtFences() || !contains(uses, isFence) {
		return uses.Func
	}
	return opt.Rewrite(uses, func(r *opt.Rewriter) {
		r.Hook = func(old *ir.Value) bool {
			switch changed := *old; {
			case old.Op == ir.OpAtomic:
				relaxed := ir.Sync{Kind: old.Sync().Kind, Scope: old.Sync().Scope}
				if relaxed.Kind == ir.AtomicStore {
					relaxed.Kind = ir.AtomicExchange // which later loads do not overtake
				}
				r.Set(old, r.Atomic(atomicType(old), relaxed, r.GetAll(old.Args)...))
			case (old.Op == ir.OpLoad || old.Op == ir.OpStore) && old.Args[0].Type != ir.ConstantPtr:
				changed.Flags |= ir.Volatile
				r.Keep(&changed)
			default:
				return isFence(old)
			}
			return true
		}
	})
}
