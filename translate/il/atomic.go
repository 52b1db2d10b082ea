package il

import (
	"clinker/spirv"
	"clinker/translate/ir"
)

// The values in OpenCL C of memory_order and memory_scope.
const (
	relaxed, acquire, release, acquireRelease, sequential = 0, 2, 3, 4, 5

	workItemScope, workGroupScope, deviceScope, allDevicesScope, subGroupScope = 0, 1, 2, 3, 4
)

// scope reads a scope, as OpenCL C numbers it. One that is not constant is the widest.
func (b *body) scope(in *instruction) uint64 {
	n, known := b.known(in)
	if !known {
		return deviceScope
	}
	return pick[uint64]("scope", uint32(n), allDevicesScope, deviceScope, workGroupScope, subGroupScope, workItemScope)
}

// semantics reads memory semantics as cl_mem_fence_flags and an order. Those that are not constant are the strongest.
func (b *body) semantics(in *instruction) (flags, order uint64) {
	bits, known := b.known(in)
	if !known {
		bits = ^uint64(0)
	}
	for bit, memory := range map[uint64]ir.Memories{
		spirv.SemanticsWorkgroupMemory: ir.LocalMemory, spirv.SemanticsCrossWorkgroupMemory: ir.GlobalMemory, spirv.SemanticsImageMemory: ir.ImageMemory,
	} {
		if bits&bit != 0 {
			flags |= uint64(memory)
		}
	}
	switch {
	case bits&spirv.SemanticsSequentiallyConsistent != 0:
		return flags, sequential
	case bits&spirv.SemanticsAcquireRelease != 0:
		return flags, acquireRelease
	case bits&spirv.SemanticsAcquire != 0:
		return flags, acquire
	case bits&spirv.SemanticsRelease != 0:
		return flags, release
	}
	return flags, relaxed
}

func (b *body) synchronize(in *instruction) {
	switch in.op {
	case spirv.OpGroupWaitEvents:
		b.builtin("wait_group_events", true, b.word(0), pointerTo(handleType(spirv.OpTypeEvent), b.Const(ir.PrivatePtr, 0)))
	case spirv.OpControlBarrier:
		group, scope := b.groupPrefix(in), b.scope(in)
		flags, _ := b.semantics(in)
		b.builtin(group+"barrier", false, b.word(flags), b.word(scope))
	default:
		scope := b.scope(in)
		if flags, order := b.semantics(in); b.legacy {
			b.builtin("mem_fence", false, b.word(flags))
		} else {
			b.builtin("atomic_work_item_fence", false, b.word(flags), b.word(order), b.word(scope))
		}
	}
}

// atomics names what follows "atomic_" in the function of OpenCL C for each.
var atomics = map[spirv.Op]string{
	spirv.OpAtomicLoad: "load", spirv.OpAtomicStore: "store", spirv.OpAtomicExchange: "exchange",
	spirv.OpAtomicCompareExchange: "compare_exchange_strong", spirv.OpAtomicCompareExchangeWeak: "compare_exchange_strong",
	spirv.OpAtomicIIncrement: "fetch_add", spirv.OpAtomicIDecrement: "fetch_sub", spirv.OpAtomicIAdd: "fetch_add", spirv.OpAtomicISub: "fetch_sub",
	spirv.OpAtomicSMin: "fetch_min", spirv.OpAtomicUMin: "fetch_min", spirv.OpAtomicSMax: "fetch_max", spirv.OpAtomicUMax: "fetch_max",
	spirv.OpAtomicAnd: "fetch_and", spirv.OpAtomicOr: "fetch_or", spirv.OpAtomicXor: "fetch_xor",
	spirv.OpAtomicFAddEXT: "fetch_add", spirv.OpAtomicFMinEXT: "fetch_min", spirv.OpAtomicFMaxEXT: "fetch_max",
	spirv.OpAtomicFlagTestAndSet: "flag_test_and_set", spirv.OpAtomicFlagClear: "flag_clear",
}

func (b *body) atomic(in *instruction) lanes {
	name, ok := atomics[in.op]
	if !ok {
		return nil
	}
	object := b.operand(in)
	if object.pointer().Type == ir.PrivatePtr {
		object = pointerTo(object.elem, b.Bitcast(object.pointer(), ir.GenericPtr)) // OpenCL C has no other way there
	}
	// LLVM gives OpenCL C 1.x's atomics the work-group's scope, though they serve the whole device.
	b.scope(in)
	_, order := b.semantics(in)
	call := func(operands ...value) lanes {
		args := append(append([]value{object}, operands...), b.word(order), b.word(deviceScope))
		return b.builtin("atomic_"+name+"_explicit", in.op == spirv.OpAtomicSMin || in.op == spirv.OpAtomicSMax, args...)
	}
	switch in.op {
	case spirv.OpAtomicIIncrement, spirv.OpAtomicIDecrement:
		return call(plain(b.resize(b.Bool(true), in.typ.lane, false)))
	case spirv.OpAtomicCompareExchange, spirv.OpAtomicCompareExchangeWeak:
		in.next()
		desired, expected := b.anyVector(in), b.anyVector(in)
		old := b.temporary(expected.typ)
		b.store(old, expected.typ, expected.lanes)
		call(pointerTo(expected.typ, old.pointer), desired, b.word(order))
		return b.load(old, expected.typ)
	}
	return call(b.rest(in)...)
}
