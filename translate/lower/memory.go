package lower

import (
	"math/bits"

	"clinker/translate/ir"
	"clinker/translate/opt"
)

// memoryLowerer turns pointers into integers: 64-bit device addresses, and 32-bit private and local ones.
type memoryLowerer struct {
	*opt.Rewriter
	k *Kernel
	*aliases
	// addresses holds where each private and local object lies, by its Variable or its Global.
	addresses map[any]uint64
	// nextAddress keeps objects apart, and away from null.
	nextAddress uint64
}

func (k *Kernel) lowerMemory(uses *opt.Uses) *ir.Func {
	m := &memoryLowerer{k: k, aliases: findAliases(uses), addresses: map[any]uint64{}, nextAddress: 256}
	k.recordAccess(m.aliases)
	k.Synchronizes = contains(uses, func(v *ir.Value) bool { return v.Op >= ir.OpAtomic && v.Op <= ir.OpFence })
	return opt.Rewrite(uses, func(r *opt.Rewriter) {
		m.Rewriter = r
		r.Retype, r.Hook = addressType, m.rewrite
	})
}

func addressType(t ir.Type) ir.Type {
	switch {
	case t == ir.PrivatePtr || t == ir.LocalPtr:
		return ir.I32
	case t.IsPointer():
		return ir.I64
	}
	return t
}

// storedType is the type that a value has in memory.
func storedType(t ir.Type) ir.Type {
	if t.IsPointer() {
		return ir.I64
	}
	return t
}

func (m *memoryLowerer) rewrite(old *ir.Value) bool {
	switch old.Op {
	case ir.OpVariable, ir.OpAddress:
		m.Set(old, m.addressOf(old))
	case ir.OpOffset:
		address := m.Get(old.Args[0])
		m.Set(old, m.Do(ir.OpAdd, address, m.Resize(m.Get(old.Args[1]), address.Type, true)))
	case ir.OpBitcast:
		m.Set(old, m.fromStored(m.Bitcast(m.stored(old.Args[0]), storedType(old.Type)), old.Type))
	case ir.OpLoad:
		m.load(old)
	case ir.OpStore:
		m.store(old)
	case ir.OpAtomic:
		m.atomic(old)
	default:
		return false
	}
	return true
}

func (m *memoryLowerer) addressOf(object *ir.Value) *ir.Value {
	if inDeviceMemory(object.Type) {
		block, offset := m.k.place(object.Global)
		return m.DoInt(ir.OpAdd, argument(m.Builder, ir.I64, ir.Field{Kind: block}), int64(offset))
	}
	m.arrayOf(m.of(object), object.Type)
	identity, _, _ := describe(object)
	return m.Const(ir.I32, m.addresses[identity])
}

func (m *memoryLowerer) stored(old *ir.Value) *ir.Value {
	if old.Type.IsPointer() {
		return m.widened(m.Get(old), old.Type)
	}
	return m.Get(old)
}

func (m *memoryLowerer) fromStored(v *ir.Value, t ir.Type) *ir.Value {
	if t.IsPointer() {
		return m.Resize(v, addressType(t), false)
	}
	return v
}

// piece is a part of an access that the device can make at once, or that lies within one word.
type piece struct {
	offset uint64
	typ    ir.Type
	lanes  int
	align  uint32
}

func (p piece) size() uint64 { return p.typ.Size() * uint64(p.lanes) }

// storage is a kind of memory, as one access sees it.
type storage interface {
	// shape returns how to access the next bytes, of which there are size, with that alignment and lanes of type lane.
	shape(size uint64, align uint32, lane ir.Type) (t ir.Type, lanes int)
	// container returns the type that must be accessed in order to reach a t.
	container(t ir.Type) ir.Type
	// pointer points to the container at an address.
	pointer(r *opt.Rewriter, address *ir.Value) *ir.Value
}

// access is one old load or store being lowered.
type access struct {
	storage
	address *ir.Value
	flags   ir.Flags
	pieces  []piece
}

func (m *memoryLowerer) storageOf(access *ir.Value) storage {
	pointer := access.Args[0]
	if inDeviceMemory(pointer.Type) {
		return deviceMemory{m.k.Target, access.Op == ir.OpLoad}
	}
	return m.arrayOf(m.of(pointer), pointer.Type)
}

func (m *memoryLowerer) plan(old *ir.Value) access {
	pointer, lane := old.Args[0], storedType(old.Lanes()[0].Type)
	a := access{storage: m.storageOf(old), address: m.Get(pointer), flags: old.Flags}
	align := old.Align
	if inDeviceMemory(pointer.Type) {
		align = min(align, m.k.alignment(m.of(pointer)))
		if old.Op == ir.OpLoad && m.k.neverChanges(m.aliases, old) {
			a.flags |= ir.Invariant
		}
	}
	size := lane.Size() * uint64(len(old.Lanes()))
	for offset := uint64(0); offset < size; {
		p := piece{offset: offset, align: ir.AlignAt(align, offset)}
		p.typ, p.lanes = a.shape(size-offset, p.align, lane)
		a.pieces = append(a.pieces, p)
		offset += p.size()
	}
	return a
}

// widestAccess is the largest power of two that is within both a size and an alignment.
func widestAccess(size uint64, align uint32) uint64 {
	return min(1<<(bits.Len64(size)-1), uint64(align))
}

// locate returns a pointer to the container of a piece, and the number of the piece's first bit in that.
func (m *memoryLowerer) locate(a access, p piece) (pointer, shift *ir.Value) {
	address, container := m.DoInt(ir.OpAdd, a.address, int64(p.offset)), a.container(p.typ)
	shift = m.Const(container.Int(), 0)
	if within := int64(container.Size() - 1); uint64(p.align) < container.Size() {
		shift = m.DoInt(ir.OpShl, m.DoInt(ir.OpAnd, m.Resize(address, container.Int(), false), within), 3)
		address = m.DoInt(ir.OpAnd, address, ^within)
	}
	return a.pointer(m.Rewriter, address), shift
}

func (m *memoryLowerer) load(old *ir.Value) {
	a := m.plan(old)
	var values []*ir.Value
	for _, p := range a.pieces {
		pointer, shift := m.locate(a, p)
		container := a.container(p.typ)
		loaded := m.Load(pointer, container, p.lanes, uint32(container.Size())*uint32(p.lanes), a.flags)
		if container != p.typ {
			loaded = []*ir.Value{m.Resize(m.Do(ir.OpShrU, m.Bitcast(loaded[0], shift.Type), shift), p.typ, false)}
		}
		values = append(values, loaded...)
	}
	for i, lane := range old.Results {
		if t := storedType(lane.Type); m.Live(lane) {
			m.Set(lane, m.fromStored(m.Extract(values, uint64(i)*t.Size(), t), lane.Type))
		}
	}
}

func (m *memoryLowerer) store(old *ir.Value) {
	a := m.plan(old)
	values := make([]*ir.Value, len(old.Lanes()))
	for i, lane := range old.Lanes() {
		values[i] = m.stored(lane)
	}
	for _, p := range a.pieces {
		lanes := make([]*ir.Value, p.lanes)
		for i := range lanes {
			lanes[i] = m.Extract(values, p.offset+uint64(i)*p.typ.Size(), p.typ)
		}
		pointer, shift := m.locate(a, p)
		if container := a.container(p.typ); container != p.typ {
			m.storeWithin(pointer, container, shift, lanes[0])
		} else {
			m.Store(pointer, lanes, uint32(p.size()), a.flags)
		}
	}
}

// storeWithin changes some bits of a container. Other work-items may be changing the rest, unless it is private.
func (m *memoryLowerer) storeWithin(pointer *ir.Value, container ir.Type, shift, value *ir.Value) {
	keep := m.Not(m.Do(ir.OpShl, m.Const(container, value.Type.Mask()), shift))
	placed := m.Do(ir.OpShl, m.Resize(value, container, false), shift)
	if pointer.Type == ir.PrivatePtr {
		align := uint32(container.Size())
		kept := m.Do(ir.OpAnd, m.Load(pointer, container, 1, align, 0)[0], keep)
		m.Store(pointer, []*ir.Value{m.Do(ir.OpOr, kept, placed)}, align, 0)
		return
	}
	// Setting the new bits first and clearing after leaves a racing store of the same value intact.
	m.Atomic(container, ir.Sync{Kind: ir.AtomicOr, Scope: ir.DeviceScope}, pointer, placed)
	m.Atomic(container, ir.Sync{Kind: ir.AtomicAnd, Scope: ir.DeviceScope}, pointer, m.Do(ir.OpOr, keep, placed))
}
