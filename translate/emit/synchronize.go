package emit

import (
	"clinker/spirv"
	"clinker/translate/ir"
)

var atomicOps = [...]spirv.Op{
	ir.AtomicLoad: spirv.OpAtomicLoad, ir.AtomicStore: spirv.OpAtomicStore,
	ir.AtomicExchange: spirv.OpAtomicExchange, ir.AtomicCompareExchange: spirv.OpAtomicCompareExchange,
	ir.AtomicAdd: spirv.OpAtomicIAdd, ir.AtomicSub: spirv.OpAtomicISub,
	ir.AtomicAnd: spirv.OpAtomicAnd, ir.AtomicOr: spirv.OpAtomicOr, ir.AtomicXor: spirv.OpAtomicXor,
	ir.AtomicMinS: spirv.OpAtomicSMin, ir.AtomicMinU: spirv.OpAtomicUMin,
	ir.AtomicMaxS: spirv.OpAtomicSMax, ir.AtomicMaxU: spirv.OpAtomicUMax,
	ir.AtomicFAdd: spirv.OpAtomicFAddEXT, ir.AtomicFMin: spirv.OpAtomicFMinEXT, ir.AtomicFMax: spirv.OpAtomicFMaxEXT,
}

func (e *emitter) atomic(v *ir.Value) {
	s, t := v.Sync(), v.Type
	if t == ir.Void {
		t = v.Args[1].Type
	}
	switch {
	case t == ir.I64:
		e.Require(spirv.CapabilityInt64Atomics)
	case s.Kind == ir.AtomicFAdd:
		e.Require([...]spirv.Capability{spirv.CapabilityAtomicFloat32AddEXT, spirv.CapabilityAtomicFloat64AddEXT}[t-ir.F32])
	case s.Kind > ir.AtomicFAdd:
		e.Require([...]spirv.Capability{spirv.CapabilityAtomicFloat32MinMaxEXT, spirv.CapabilityAtomicFloat64MinMaxEXT}[t-ir.F32])
	}
	// A load can only acquire, and a store only release.
	const all = ir.LocalMemory | ir.GlobalMemory
	loadOrder := s.Order & ir.Acquire
	switch s.Kind {
	case ir.AtomicLoad:
		s.Order = loadOrder
	case ir.AtomicStore:
		s.Order &= ir.Release
	}
	operands := []uint32{e.pointer(v, t, e.typeOf(t)), e.scopeOf(v.Args[0].Type, s.Scope), e.semantics(s.Order, all)}
	if s.Kind == ir.AtomicCompareExchange {
		operands = append(operands, e.semantics(loadOrder, all))
	}
	operands = e.appendIDs(operands, v.Args[1:])
	if s.Kind == ir.AtomicStore {
		e.code.Add(spirv.OpAtomicStore, operands...)
	} else {
		e.ids[v.ID] = e.do(atomicOps[s.Kind], e.typeOf(t), operands...)
	}
}

func (e *emitter) barrier(v *ir.Value) {
	s, space := v.Sync(), ir.GlobalPtr
	if s.Memories&^ir.LocalMemory == 0 {
		space = ir.LocalPtr
	}
	switch {
	case v.Op == ir.OpBarrier:
		e.code.Add(spirv.OpControlBarrier, e.word(spirv.ScopeWorkgroup), e.scopeOf(space, s.Scope), e.semantics(s.Order, s.Memories))
	case v.Op == ir.OpSubgroupBarrier && !e.k.Target.CPU: // on a CPU a sub-group is one vector, and needs only the fence
		e.Require(spirv.CapabilityGroupNonUniform)
		e.code.Add(spirv.OpControlBarrier, e.word(spirv.ScopeSubgroup), e.scopeOf(space, s.Scope), e.semantics(s.Order, s.Memories))
	case s.Order != ir.Relaxed && s.Memories != 0:
		e.code.Add(spirv.OpMemoryBarrier, e.scopeOf(space, s.Scope), e.semantics(s.Order, s.Memories))
	}
}

func (e *emitter) scopeOf(space ir.Type, scope ir.Scope) spirv.ID {
	if space == ir.LocalPtr || scope == ir.WorkGroupScope {
		return e.word(spirv.ScopeWorkgroup)
	}
	return e.word(spirv.ScopeDevice)
}

func (e *emitter) semantics(order ir.Order, memories ir.Memories) spirv.ID {
	if order == ir.Relaxed || memories == 0 {
		return e.word(0)
	}
	bits := [...]uint32{ir.Acquire: spirv.SemanticsAcquire, ir.Release: spirv.SemanticsRelease, ir.AcquireRelease: spirv.SemanticsAcquireRelease}[order]
	add := func(wanted bool, bit uint32) {
		if wanted {
			bits |= bit
		}
	}
	add(memories&ir.LocalMemory != 0, spirv.SemanticsWorkgroupMemory)
	add(memories&ir.GlobalMemory != 0, spirv.SemanticsUniformMemory)
	add(memories&ir.ImageMemory != 0, spirv.SemanticsImageMemory)
	add(e.k.Target.MemoryModel && order&ir.Acquire != 0, spirv.SemanticsMakeVisible)
	add(e.k.Target.MemoryModel && order&ir.Release != 0, spirv.SemanticsMakeAvailable)
	return e.word(bits)
}
