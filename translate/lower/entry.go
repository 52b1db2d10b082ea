package lower

import (
	"cmp"
	"math"

	"clinker/translate/ir"
	"clinker/translate/opt"
)

// entryBuilder makes the shader's main function: it reads the arguments, and answers the work-item functions.
type entryBuilder struct {
	*opt.Rewriter
	k *Kernel
}

func (k *Kernel) makeEntry(body *opt.Uses) *ir.Func {
	e := entryBuilder{opt.NewRewriter(k.Name, nil, nil), k}
	k.shapeGroups(body)
	e.Hook = func(old *ir.Value) bool {
		if old.Op == ir.OpWorkItem {
			e.Set(old, e.workItem(ir.Query(old.Imm), e.Get(old.Args[0])))
		}
		return old.Op == ir.OpWorkItem
	}
	e.Body(func() {
		for dim, guarded := range k.Facts.Guarded {
			if guarded {
				e.When(e.Do(ir.OpLeU, e.size(ir.GlobalSizeField, dim), e.position(dim)), func() { e.Return() })
			}
		}
		e.InlineAndReturn(body, e.arguments())
	})
	return e.Built()
}

// shapeGroups gives a kernel that works on sub-groups one-dimensional Vulkan work-groups. Drivers cut those
// into runs of consecutive invocations, whereas some start a new sub-group in each row. So does a kernel whose ids come from its sub-groups'.
func (k *Kernel) shapeGroups(body *opt.Uses) {
	k.Shape = k.Facts.Local
	if contains(body, func(v *ir.Value) bool { return v.Op.NeedsSubgroup() }) {
		k.SubgroupSize = k.Target.SubgroupSizeFor(k.RequiredSubgroupSize)
	}
	if k.SubgroupSize != 0 || k.Target.DividesForIDs() {
		k.Shape = [3]uint32{k.stride(3), 1, 1}
	}
}

// SizeToRequire is SubgroupSize if a pipeline can require that, and else 0: then the device has no other size.
func (k *Kernel) SizeToRequire() uint32 {
	if k.Shape[0] > k.SubgroupSize*k.Target.Subgroups.MaxWithRequiredSize {
		return 0
	}
	return k.SubgroupSize
}

// stride is the number of work-items in the first dimensions of a group.
func (k *Kernel) stride(dims int) uint32 {
	items := uint32(1)
	for _, size := range k.Facts.Local[:dims] {
		items *= size
	}
	return items
}

func (e entryBuilder) arguments() []*ir.Value {
	var args []*ir.Value
	e.k.localArgs = make([]*ir.Global, len(e.k.Params))
	for i, param := range e.k.Params {
		t := e.k.Func.ParamTypes[len(args)]
		switch param.Kind {
		case ir.ValueParam:
			for lane := range uint64(param.Lanes) {
				args = append(args, e.valueAt(i, lane*t.Size(), t))
			}
		case ir.AggregateParam:
			args = append(args, e.privateCopy(i, param))
		case ir.GlobalParam, ir.ConstantParam:
			args = append(args, argument(e.Builder, t, ir.Field{Kind: ir.ParamAddress, Index: i}))
		case ir.LocalParam:
			size := uint64(e.k.Facts.Args[i].LocalBytes)
			e.k.localArgs[i] = &ir.Global{Name: param.Name, Space: ir.LocalPtr, Size: size, Align: max(param.Align, MaxAlign)}
			args = append(args, e.Address(e.k.localArgs[i]))
		case ir.ImageParam:
			args = append(args, e.Int(ir.I32, int64(i)))
		case ir.SamplerParam:
			args = append(args, e.Const(ir.I32, uint64(e.k.Facts.Args[i].Sampler)))
		}
	}
	return args
}

func (e entryBuilder) valueAt(param int, offset uint64, t ir.Type) *ir.Value {
	if e.k.Facts.Fixed.Has(param) {
		return e.Const(t, e.k.Facts.Args[param].Value)
	}
	word := argument(e.Builder, max(t.Int(), ir.I32), ir.Field{Kind: ir.ParamBytes, Index: param, Word: int(offset / 4)})
	return e.Extract([]*ir.Value{word}, offset%4, t)
}

func (e entryBuilder) privateCopy(index int, param ir.Param) *ir.Value {
	words, align := (param.Size+3)/4, max(param.Align, 4)
	copied := e.Variable(4*words, align)
	for offset := uint64(0); offset < 4*words; offset += 4 {
		e.Store(e.Offset(copied, int64(offset)), []*ir.Value{e.valueAt(index, offset, ir.I32)}, ir.AlignAt(align, offset), 0)
	}
	return copied
}

func (e entryBuilder) workItem(q ir.Query, dim *ir.Value) *ir.Value {
	switch q {
	case ir.WorkDim:
		return e.Resize(argument(e.Builder, ir.I32, ir.Field{Kind: ir.WorkDimField}), ir.I64, false)
	case ir.LocalIndex:
		return e.Resize(e.localIndex(), ir.I64, false)
	case ir.SubgroupSize:
		return e.Const(ir.I64, uint64(e.k.Target.SubgroupSizeFor(e.k.RequiredSubgroupSize)))
	}
	answer := e.Const(e.indexType(), 0)
	if q >= ir.GlobalSize && q <= ir.NumGroups {
		answer = e.Const(e.indexType(), 1)
	}
	for d := range 3 {
		if asked := e.DoInt(ir.OpEq, dim, int64(d)); !asked.Is(0) {
			answer = e.Select(asked, e.answer(q, d), answer)
		}
	}
	return e.Resize(answer, ir.I64, false)
}

func (e entryBuilder) answer(q ir.Query, dim int) *ir.Value {
	switch q {
	case ir.GlobalID:
		return e.add(e.position(dim), e.answer(ir.GlobalOffset, dim))
	case ir.LocalID:
		if e.k.Shape != e.k.Facts.Local || e.k.Target.DividesForIDs() {
			return e.DoInt(ir.OpRemU, e.DoInt(ir.OpDivU, e.localIndex(), int64(e.k.stride(dim))), int64(e.k.Facts.Local[dim]))
		}
		return e.builtin(ir.InvocationID, dim, e.k.Facts.Local[dim]-1)
	case ir.GroupID:
		return e.add(e.builtin(ir.WorkgroupID, dim, math.MaxInt32), e.size(ir.FirstGroupField, dim))
	case ir.GlobalSize:
		return e.size(ir.GlobalSizeField, dim)
	case ir.LocalSize:
		return e.Const(e.indexType(), uint64(e.k.Facts.Local[dim]))
	case ir.EnqueuedLocalSize:
		return e.Const(e.indexType(), uint64(e.k.Facts.Enqueued[dim]))
	case ir.NumGroups:
		return e.size(ir.NumGroupsField, dim)
	}
	if !e.k.Facts.Offset {
		return e.Const(e.indexType(), 0)
	}
	return e.size(ir.GlobalOffsetField, dim)
}

func (e entryBuilder) localIndex() *ir.Value {
	if e.k.Target.DividesForIDs() {
		items, lanes := e.k.Shape[0], cmp.Or(e.k.SubgroupSize, e.k.Target.SubgroupSize)
		first := e.DoInt(ir.OpMul, e.builtin(ir.SubgroupID, 0, (items-1)/lanes), int64(lanes))
		return e.add(first, e.builtin(ir.LaneID, 0, min(lanes, items)-1))
	}
	index := e.Const(e.indexType(), 0)
	for dim := 2; dim >= 0; dim-- {
		index = e.add(e.DoInt(ir.OpMul, index, int64(e.k.Shape[dim])), e.builtin(ir.InvocationID, dim, e.k.Shape[dim]-1))
	}
	return index
}

// position is the global id without the global offset.
func (e entryBuilder) position(dim int) *ir.Value {
	start := e.EmitWith(ir.OpMul, e.indexType(), e.indexFlags(), e.answer(ir.GroupID, dim), e.answer(ir.EnqueuedLocalSize, dim))
	return e.add(start, e.answer(ir.LocalID, dim))
}

func (e entryBuilder) add(x, y *ir.Value) *ir.Value {
	return e.EmitWith(ir.OpAdd, x.Type, e.indexFlags(), x, y)
}

func (e entryBuilder) builtin(which ir.Builtin, dim int, limit uint32) *ir.Value {
	return e.Resize(e.EmitImm(ir.OpBuiltin, ir.I32, uint64(limit)<<32|uint64(which)+uint64(dim)), e.indexType(), false)
}

func (e entryBuilder) size(kind ir.FieldKind, dim int) *ir.Value {
	v := e.New(ir.OpArgument, e.indexType())
	v.Imm, v.Flags = ir.Field{Kind: kind, Index: dim}.Imm(), e.indexFlags()
	return e.Place(v)
}

func (e entryBuilder) indexType() ir.Type {
	if e.k.Facts.Small {
		return ir.I32
	}
	return ir.I64
}

func (e entryBuilder) indexFlags() ir.Flags {
	if e.k.Facts.Small {
		return ir.NonNegative | ir.NoWrap
	}
	return 0
}

// SeesGroups reports whether a flattened kernel can tell how its work-items are grouped.
func SeesGroups(body *opt.Uses) bool {
	return contains(body, func(v *ir.Value) bool {
		if v.Op == ir.OpWorkItem {
			q := ir.Query(v.Imm)
			return q != ir.GlobalID && q != ir.GlobalSize && q != ir.GlobalOffset && q != ir.WorkDim
		}
		return v.Op == ir.OpBarrier || v.Op.NeedsSubgroup() || involves(v, func(t ir.Type) bool { return t == ir.LocalPtr })
	})
}
