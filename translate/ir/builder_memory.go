package ir

// MaxLanes is the most that one Load or Store moves.
const MaxLanes = 16

// Variable makes private storage that lasts until the open region ends. Its bytes are unspecified.
func (b *Builder) Variable(size uint64, align uint32) *Value {
	v := b.New(OpVariable, PrivatePtr)
	v.Imm, v.Align = size, align
	return b.Place(v)
}

// Address points to g.
func (b *Builder) Address(g *Global) *Value {
	v := b.New(OpAddress, g.Space)
	v.Detail = &Detail{Global: g}
	return b.Place(v)
}

// Offset moves a pointer by a constant number of bytes.
func (b *Builder) Offset(pointer *Value, bytes int64) *Value {
	if bytes == 0 {
		return pointer
	}
	return b.Do(OpOffset, pointer, b.Int(I64, bytes))
}

// Load reads adjacent lanes of type t.
func (b *Builder) Load(pointer *Value, t Type, lanes int, align uint32, flags Flags) []*Value {
	v := b.New(OpLoad, Void, pointer)
	v.Align, v.Flags = align, flags
	var types [MaxLanes]Type
	for i := range lanes {
		types[i] = t
	}
	b.GiveResults(v, types[:lanes])
	return b.Place(v).Results
}

// Store writes adjacent lanes of one type.
func (b *Builder) Store(pointer *Value, lanes []*Value, align uint32, flags Flags) {
	v := b.New(OpStore, Void)
	v.Args = b.lists.take(1 + len(lanes))
	v.Args[0] = pointer
	copy(v.Args[1:], lanes)
	v.Align, v.Flags = align, flags
	b.Place(v)
}

// Copy moves size bytes. For a small struct, Load and Store each member instead: then its pointers stay traceable.
func (b *Builder) Copy(to, from *Value, size uint64, align uint32, flags Flags) {
	v := b.New(OpCopy, Void, to, from)
	v.Imm, v.Align, v.Flags = size, align, flags
	b.Place(v)
}

// Clear zeroes size bytes.
func (b *Builder) Clear(pointer *Value, size uint64, align uint32) {
	v := b.New(OpClear, Void, pointer)
	v.Imm, v.Align = size, align
	b.Place(v)
}

// Atomic operates on the t that args[0] points to.
func (b *Builder) Atomic(t Type, s Sync, args ...*Value) *Value {
	if s.Kind == AtomicStore {
		t = Void
	}
	return b.EmitImm(OpAtomic, t, s.Imm(), args...)
}

// AtomicUpdate replaces the I32 or I64 at pointer by what update makes of it, and gives the old value.
func (b *Builder) AtomicUpdate(t Type, s Sync, pointer *Value, update func(old *Value) *Value) *Value {
	first := b.Atomic(t, Sync{Kind: AtomicLoad, Scope: s.Scope}, pointer)
	s.Kind = AtomicCompareExchange
	return b.Loop([]*Value{first}, []Type{t}, UnrollNever, func(loop *Value) {
		expected := loop.Params[0]
		next := update(expected)
		if s.Order == Relaxed {
			// Most updates of a minimum or maximum change nothing, and so need not compete.
			b.When(b.Do(OpEq, next, expected), func() { b.Exit(loop, expected) })
		}
		seen := b.Atomic(t, s, pointer, next, expected)
		b.When(b.Do(OpEq, seen, expected), func() { b.Exit(loop, expected) })
		b.Continue(loop, seen)
	})[0]
}

// PointsInto gives whether a generic pointer points into a named space.
func (b *Builder) PointsInto(pointer *Value, space Type) *Value {
	return b.EmitImm(OpPointsInto, Bool, uint64(space), pointer)
}

// Barrier waits for the work-group, and orders memories within scope.
func (b *Builder) Barrier(memories Memories, scope Scope) {
	b.EmitImm(OpBarrier, Void, Sync{Order: AcquireRelease, Scope: scope, Memories: memories}.Imm())
}

// Fence orders this work-item's accesses to memories.
func (b *Builder) Fence(memories Memories, scope Scope, order Order) {
	b.EmitImm(OpFence, Void, Sync{Order: order, Scope: scope, Memories: memories}.Imm())
}

// Image places an OpImageFetch, OpImageSample or OpImageWrite on texels of type F32 or I32, and returns what it reads.
func (b *Builder) Image(op Op, dim ImageDim, texel Type, flags Flags, args ...*Value) []*Value {
	v := b.New(op, Void, args...)
	v.Imm, v.Flags = uint64(dim), flags
	if op != OpImageWrite {
		b.GiveResults(v, []Type{texel, texel, texel, texel})
	}
	return b.Place(v).Results
}
