package lower

import (
	"cmp"
	"slices"

	"clinker/translate/ir"
	"clinker/translate/opt"
)

// combiner joins neighbouring accesses to device memory, and the lanes of a vloadn, into wide ones. The source promises only its
// elements' alignment, but a launch knows that of its buffers, and the index tells the rest.
type combiner struct {
	*opt.Rewriter
	k *Kernel
	*aliases
	uses *opt.Uses
	// wide gives the combined access that an old one is part of.
	wide map[*ir.Value]*wideAccess
}

// wideAccess lists its parts by address. It is made where the first load, or the last store, stands.
type wideAccess struct {
	parts []*ir.Value
	at    *ir.Value
	align uint32
}

// run gathers accesses of one kind, at constant distances from each other, that may move to one place.
type run struct {
	op    ir.Op
	base  *ir.Value
	parts []*ir.Value
}

// maxOpenRuns keeps the pass linear.
const maxOpenRuns = 16

func (k *Kernel) combineAccesses(uses *opt.Uses) *ir.Func {
	c := &combiner{k: k, aliases: findAliases(uses), uses: uses, wide: map[*ir.Value]*wideAccess{}}
	k.recordAccess(c.aliases)
	uses.Walk(func(v *ir.Value) {
		if v.Op.IsConstruct() {
			for _, region := range v.Regions {
				c.findRuns(region.Code)
			}
		}
	})
	if len(c.wide) == 0 {
		return uses.Func
	}
	return opt.Rewrite(uses, func(r *opt.Rewriter) { c.Rewriter, r.Hook = r, c.rewrite })
}

func (c *combiner) findRuns(code []*ir.Value) {
	var open []*run
	for _, v := range code {
		plain := (v.Op == ir.OpLoad || v.Op == ir.OpStore) && !v.Has(ir.Volatile)
		if v.Op.IsPure() || v.Op == ir.OpVariable || !c.uses.Live(v) && !v.Op.IsTerminator() || plain && !inDeviceMemory(v.Args[0].Type) {
			continue
		}
		open = slices.DeleteFunc(open, func(r *run) bool {
			ends := !plain || len(open) > maxOpenRuns || c.interferes(v, r)
			if ends {
				c.divide(r)
			}
			return ends
		})
		if !plain {
			continue
		}
		base, _ := opt.BaseOf(v.Args[0])
		i := slices.IndexFunc(open, func(r *run) bool { return r.op == v.Op && r.base == base && len(r.parts) < 64 })
		if i < 0 {
			i, open = len(open), append(open, &run{op: v.Op, base: base})
		}
		open[i].parts = append(open[i].parts, v)
	}
}

// interferes reports whether a run's accesses may not move past a plain access. Loads move up, so a store
// could spoil a later one at any offset; stores move down, so only those that are in the run already matter.
func (c *combiner) interferes(v *ir.Value, r *run) bool {
	base, _ := opt.BaseOf(v.Args[0])
	switch {
	case v.Op == ir.OpLoad && r.op == ir.OpLoad:
		return false
	case base != r.base:
		return c.of(base) == c.of(r.base) || c.k.Untraced || !c.k.Facts.Disjoint
	case r.op == ir.OpLoad:
		return true
	}
	start, end := span(v)
	return slices.ContainsFunc(r.parts, func(part *ir.Value) bool {
		partStart, partEnd := span(part)
		return start < partEnd && partStart < end
	})
}

// span gives an access's bytes, counted from its base.
func span(access *ir.Value) (start, end int64) {
	_, start = opt.BaseOf(access.Args[0])
	return start, start + int64(len(access.Lanes()))*int64(access.Lanes()[0].Type.Size())
}

// divide cuts a run into stretches without gaps, whose lanes have one size and which start well aligned.
func (c *combiner) divide(r *run) {
	sorted := slices.SortedStableFunc(slices.Values(r.parts), func(a, b *ir.Value) int {
		aStart, _ := span(a)
		bStart, _ := span(b)
		return cmp.Compare(aStart, bStart)
	})
	baseAlign := c.alignmentOf(r.base, 0)
	for len(sorted) > 0 {
		first := sorted[0]
		start, end := span(first)
		w := &wideAccess{parts: []*ir.Value{first}, at: first, align: max(first.Align, ir.AlignAt(baseAlign, uint64(start)))}
		for _, next := range sorted[1:] {
			nextStart, nextEnd := span(next)
			if nextStart != end || nextEnd-start > int64(min(w.align, MaxAlign)) || next.Lanes()[0].Type.Size() != first.Lanes()[0].Type.Size() {
				break
			}
			if w.parts, end = append(w.parts, next), nextEnd; next.ID < w.at.ID == (r.op == ir.OpLoad) {
				w.at = next
			}
		}
		if sorted = sorted[len(w.parts):]; len(w.parts) > 1 || w.align > first.Align && end-start > int64(first.Align) {
			for _, part := range w.parts {
				c.wide[part] = w
			}
		}
	}
}

// alignmentOf returns a power of two, up to MaxAlign, that divides a pointer or an integer.
func (c *combiner) alignmentOf(v *ir.Value, depth int) uint32 {
	if param, ok := paramOf(v); ok {
		return c.k.Facts.Args[param].Align
	}
	operand := func(i int) uint32 { return c.alignmentOf(v.Args[i], depth+1) }
	switch {
	case v.IsConst():
		return ir.AlignAt(MaxAlign, v.Imm)
	case depth > 8:
	case v.Op == ir.OpOffset || v.Op == ir.OpAdd || v.Op == ir.OpSub:
		return min(operand(0), operand(1))
	case v.Op == ir.OpMul:
		return min(operand(0)*operand(1), MaxAlign)
	case v.Op == ir.OpShl && v.Args[1].IsConst():
		return min(operand(0)<<min(v.Args[1].Imm, 4), MaxAlign)
	case v.Op == ir.OpAnd:
		return max(operand(0), operand(1))
	case v.Op == ir.OpZExt || v.Op == ir.OpSExt || v.Op == ir.OpTrunc:
		return operand(0)
	}
	return 1
}

func (c *combiner) rewrite(old *ir.Value) bool {
	w := c.wide[old]
	if w == nil || old != w.at {
		return w != nil
	}
	var lanes []*ir.Value
	for _, part := range w.parts {
		lanes = append(lanes, part.Lanes()...)
	}
	base, offset := opt.BaseOf(w.parts[0].Args[0])
	pointer, t := c.Offset(c.Get(base), offset), lanes[0].Type
	if old.Op == ir.OpStore {
		c.Store(pointer, c.Reinterpret(c.GetAll(lanes), t, len(lanes)), w.align, 0)
		return true
	}
	for i, value := range c.Load(pointer, t, len(lanes), w.align, 0) {
		c.Set(lanes[i], c.Bitcast(value, lanes[i].Type))
	}
	return true
}
