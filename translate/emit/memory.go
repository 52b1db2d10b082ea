package emit

import (
	"clinker/spirv"
	"clinker/translate/ir"
)

// cell is the one-member struct through which device memory is accessed, since only members take decorations.
type cell struct {
	member     spirv.ID
	decoration spirv.Decoration
}

func (e *emitter) effect(v *ir.Value) {
	switch v.Op {
	case ir.OpLoad, ir.OpStore:
		e.access(v)
	case ir.OpAtomic:
		e.atomic(v)
	case ir.OpBarrier, ir.OpSubgroupBarrier, ir.OpFence:
		e.barrier(v)
	case ir.OpBallot, ir.OpShuffle, ir.OpCombine:
		e.subgroup(v)
	case ir.OpImageFetch, ir.OpImageSample, ir.OpImageWrite:
		e.image(v)
	default:
		panic(v.Op.String() + " was not lowered")
	}
}

func (e *emitter) access(v *ir.Value) {
	lanes := v.Lanes()
	stored := lanes[0].Type
	if v.Imm != 0 {
		stored = ir.IntOfSize(v.Imm)
	}
	t := e.vectorOf(e.typeOf(stored), len(lanes))
	pointer := e.pointer(v, stored, t)
	if v.Op == ir.OpLoad {
		value := e.do(spirv.OpLoad, t, e.appendMemoryOperands([]uint32{pointer}, v)...)
		if v.Imm != 0 {
			value = e.do(spirv.OpUConvert, e.typeOf(ir.I32), value)
		}
		e.unpack(value, lanes)
		return
	}
	value := e.pack(lanes)
	if v.Imm == 2 && e.k.Target.LosesSwappedBytes() {
		value = e.do(spirv.OpBitFieldUExtract, e.typeOf(ir.I32), value, e.word(0), e.word(16))
	}
	if v.Imm != 0 {
		value = e.do(spirv.OpUConvert, t, value)
	}
	e.code.Add(spirv.OpStore, e.appendMemoryOperands([]uint32{pointer, value}, v)...)
}

// pointer gives the pointer of an access, to a t made of scalars.
func (e *emitter) pointer(access *ir.Value, scalar ir.Type, t spirv.ID) spirv.ID {
	place := access.Args[0]
	if place.Op == ir.OpElement {
		return e.element(place)
	}
	switch scalar {
	case ir.I8:
		e.Require(spirv.CapabilityStorageBuffer8BitAccess)
	case ir.I16:
		e.Require(spirv.CapabilityStorageBuffer16BitAccess)
	}
	const class = spirv.StoragePhysicalStorageBuffer
	convert := spirv.OpConvertUToPtr
	if len(place.Args) == 2 {
		convert = spirv.OpBitcast
	}
	address := e.pack(place.Args)
	block := e.do(convert, e.cellPointer(access, t), address)
	return e.do(spirv.OpAccessChain, e.pointerTo(class, t), block, e.word(0))
}

func (e *emitter) cellPointer(access *ir.Value, t spirv.ID) spirv.ID {
	c := cell{member: t}
	switch {
	case access.Has(ir.Invariant):
		c.decoration = spirv.DecorationNonWritable
	case !e.k.Target.MemoryModel && e.isShared(access):
		c.decoration = spirv.DecorationCoherent
	}
	if pointer := e.cells[c]; pointer != 0 {
		return pointer
	}
	// Only a pointer that is declared ahead may be cast to a narrow cell on a device with no narrow arithmetic.
	pointer := e.NewID()
	e.Globals.Add(spirv.OpTypeForwardPointer, pointer, spirv.StoragePhysicalStorageBuffer)
	block := e.declareBlock(t)
	e.Globals.Add(spirv.OpTypePointer, pointer, spirv.StoragePhysicalStorageBuffer, block)
	if c.decoration != 0 {
		e.DecorateMember(block, 0, c.decoration)
	}
	e.cells[c] = pointer
	return pointer
}

func (e *emitter) element(place *ir.Value) spirv.ID {
	element, class := ir.Type(place.Imm), uint32(spirv.StorageFunction)
	if place.Type == ir.LocalPtr {
		class = spirv.StorageWorkgroup
	}
	switch element {
	case ir.I8:
		e.Require(spirv.CapabilityInt8)
	case ir.I16:
		e.Require(spirv.CapabilityInt16)
	}
	t := e.typeOf(element)
	if e.arrays[place.Global] == 0 {
		e.arrays[place.Global] = e.variable(class, e.Type(spirv.OpTypeArray, t, e.word(uint32(place.Global.Size/element.Size()))))
	}
	return e.do(spirv.OpAccessChain, e.pointerTo(class, t), e.arrays[place.Global], e.id(place.Args[0]))
}

// isShared reports whether other work-items may have to see an access, or it theirs.
// A plain Vulkan access is private, and no barrier orders it.
func (e *emitter) isShared(access *ir.Value) bool {
	return access.Args[0].Type != ir.PrivatePtr && !access.Has(ir.Invariant) && (e.k.Synchronizes || access.Has(ir.Volatile))
}

func (e *emitter) appendMemoryOperands(operands []uint32, access *ir.Value) []uint32 {
	mask := len(operands)
	operands = append(operands, 0)
	if access.Args[0].Op == ir.OpDevicePointer {
		operands[mask] |= spirv.AccessAligned
		operands = append(operands, access.Align)
	}
	if !e.isShared(access) {
		return operands
	}
	if access.Has(ir.Volatile) {
		operands[mask] |= spirv.AccessVolatile
	}
	if !e.k.Target.MemoryModel {
		return operands
	}
	operands[mask] |= spirv.AccessNonPrivatePointer
	if !access.Has(ir.Volatile) || e.k.Target.WaitsAtFences() { // what follows is a fence to the driver
		return operands
	}
	if access.Op == ir.OpLoad {
		operands[mask] |= spirv.AccessMakePointerVisible
	} else {
		operands[mask] |= spirv.AccessMakePointerAvailable
	}
	return append(operands, e.scopeOf(access.Args[0].Type, ir.DeviceScope))
}
