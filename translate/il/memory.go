package il

import (
	"math/bits"

	"clinker/spirv"
	"clinker/translate/ir"
)

// place is an object in memory.
type place struct {
	pointer *ir.Value
	align   uint32
	flags   ir.Flags
}

// place returns what a pointer points to, for an access that claims an alignment, or none with 0.
func (v value) place(align uint32) place {
	p := place{pointer: v.pointer(), align: align}
	if align == 0 {
		if p.align = uint32(v.elem.align); v.aligned != 0 {
			p.align = min(p.align, v.aligned)
		}
	}
	if v.volatile && v.lane != ir.PrivatePtr {
		p.flags = ir.Volatile
	}
	return p
}

func (v value) pointer() *ir.Value {
	v.pointee()
	return v.lanes[0]
}

// access reads an instruction's memory operands for one pointer.
func (v value) access(o *operands) place {
	mask, align := o.optional(), uint32(0)
	if mask&spirv.AccessAligned != 0 {
		if align = o.next(); bits.OnesCount32(align) != 1 {
			fail("the alignment %d is no power of two", align)
		}
	}
	v.volatile = v.volatile || mask&spirv.AccessVolatile != 0
	return v.place(align)
}

// stored is how a lane lies in memory.
func stored(t ir.Type) ir.Type { return max(t, ir.I8) }

func (b *body) temporary(t *typ) place {
	return place{b.Variable(max(t.size, 1), uint32(t.align)), uint32(t.align), 0}
}

// variable makes a private variable that the module asks for.
func (b *body) variable(id spirv.ID, t *typ) place {
	align := b.alignment(id, t)
	if t.isAggregate() {
		b.function.PrivateBytes += t.size
	}
	return place{b.Variable(max(t.size, 1), align), align, 0}
}

func (b *body) load(p place, t *typ) (all lanes) {
	b.eachRun(t, 0, func(run *typ, offset uint64) {
		for _, lane := range b.Load(b.Offset(p.pointer, int64(offset)), stored(run.lane), run.lanes, ir.AlignAt(p.align, offset), p.flags) {
			if run.lane == ir.Bool {
				lane = b.DoInt(ir.OpNe, lane, 0)
			}
			all = append(all, lane)
		}
	})
	b.spend(len(all))
	return all
}

func (b *body) store(p place, t *typ, all lanes) {
	if b.expect(all, t); p.pointer.Type == ir.ConstantPtr {
		fail("constant memory cannot be written")
	}
	b.eachRun(t, 0, func(run *typ, offset uint64) {
		values := all[:run.lanes]
		if run.lane == ir.Bool {
			values = eachLane(run.lanes, func(i int) *ir.Value { return b.Resize(all[i], ir.I8, false) })
		}
		b.Store(b.Offset(p.pointer, int64(offset)), values, ir.AlignAt(p.align, offset), p.flags)
		all = all[run.lanes:]
	})
}

// copy keeps a scalar's type, so that a pointer stays traceable. An aggregate may be a union, whose padding counts.
func (b *body) copy(to, from place, t *typ) {
	if t.op == spirv.OpTypePointer {
		b.store(to, t, b.load(from, t))
		return
	}
	b.copyBytes(to, from, b.Const(ir.I64, t.size))
}

func (b *body) copyBytes(to, from place, size *ir.Value) {
	const maxCopy = 1 << 30
	switch {
	case to.pointer.Type == ir.ConstantPtr:
		fail("constant memory cannot be written")
	case size.Is(0):
	case size.IsConst() && size.Imm <= maxCopy:
		b.Copy(to.pointer, from.pointer, size.Imm, min(to.align, from.align), to.flags|from.flags)
	default:
		b.Loop(lanes{b.Const(ir.I64, 0)}, nil, ir.UnrollAuto, func(loop *ir.Value) {
			i := loop.Params[0]
			b.When(b.Do(ir.OpEq, i, size), func() { b.Exit(loop) })
			b.Store(b.Do(ir.OpOffset, to.pointer, i), b.Load(b.Do(ir.OpOffset, from.pointer, i), ir.I8, 1, 1, from.flags), 1, to.flags)
			b.Continue(loop, b.DoInt(ir.OpAdd, i, 1))
		})
	}
}

func (b *body) read(in *instruction) lanes {
	return b.load(b.operand(in).access(&in.operands), in.typ)
}

func (b *body) write(in *instruction) {
	target, source := b.operand(in), b.operand(in)
	if in.op == spirv.OpStore {
		b.store(target.access(&in.operands), source.typ, source.lanes)
		return
	}
	var size *ir.Value
	if in.op == spirv.OpCopyMemorySized {
		size = b.integer(in, ir.I64, false)
	}
	// One set of memory operands serves both pointers.
	both := in.operands
	to := target.access(&in.operands)
	if len(in.operands) == 0 {
		in.operands = both
	}
	if from := source.access(&in.operands); size != nil {
		b.copyBytes(to, from, size)
	} else {
		b.copy(to, from, target.pointee())
	}
}

// address translates the instructions that make a pointer to an object or into one.
func (b *body) address(in *instruction) value {
	t := in.typ.pointee()
	if in.op != spirv.OpVariable {
		return b.accessChain(in)
	}
	v := value{typ: in.typ, volatile: b.has(in.id, spirv.DecorationVolatile)}
	global, isGlobal := b.variables[in.id]
	if global.global != nil {
		b.mention(global.global)
		v.lanes = lanes{b.Address(global.global)}
		return v
	}
	p := b.variable(in.id, t)
	v.lanes = lanes{p.pointer}
	if isGlobal {
		b.store(p, t, b.builtInVariable(global.builtIn, t))
	} else if in.next(); len(in.operands) > 0 {
		b.initializeVariable(p, t, in.next())
	}
	return v
}

func (b *body) initializeVariable(p place, t *typ, initializer spirv.ID) {
	if constant := b.globals[initializer]; constant != nil && constant.op == spirv.OpConstantNull && t.size > 0 {
		b.Clear(p.pointer, t.size, p.align)
	} else {
		b.store(p, t, b.value(initializer).lanes)
	}
}

func (b *body) accessChain(in *instruction) value {
	v := b.operand(in)
	t, pointer, align := v.pointee(), v.pointer(), v.place(0).align
	advance := func(bytes uint64) {
		pointer, align = b.Offset(pointer, int64(bytes)), ir.AlignAt(align, bytes)
	}
	step := func(stride uint64) {
		index := b.integer(in, ir.I64, true)
		if index.IsConst() {
			advance(index.Imm * stride)
			return
		}
		pointer = b.Do(ir.OpOffset, pointer, b.EmitWith(ir.OpMul, ir.I64, ir.NoWrap, index, b.Const(ir.I64, stride)))
		align = ir.AlignAt(align, stride)
	}
	if in.op == spirv.OpPtrAccessChain || in.op == spirv.OpInBoundsPtrAccessChain {
		step(t.size)
	}
	for len(in.operands) > 0 {
		if t.op == spirv.OpTypeArray || t.op == spirv.OpTypeVector {
			t = t.elem
			step(t.size)
			continue
		}
		m := t.member(b.literal(in))
		t = m.typ
		advance(m.offset)
	}
	return value{typ: in.typ, lanes: lanes{pointer}, aligned: align, volatile: v.volatile}
}

// literal reads an operand that must be an integer constant.
func (b *body) literal(in *instruction) uint64 {
	n, known := b.known(in)
	if !known {
		fail("a constant is needed")
	}
	return n
}

// known reads an integer operand, and reports whether it is a constant.
func (b *body) known(in *instruction) (uint64, bool) {
	id := in.operands
	if v := b.integer(in, ir.I64, false); v.IsConst() || b.globals[id[0]] == nil {
		return v.Imm, v.IsConst()
	}
	return b.constantInteger(id[0]), true
}
