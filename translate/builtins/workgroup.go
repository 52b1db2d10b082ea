package builtins

import (
	"slices"
	"strings"
	"sync"

	"clinker/translate/ir"
)

// A work-group function passes values through a scratch array in local memory: one cell for the whole group, then
// one for each sub-group. Each call has two barriers, and needs none after it. Outside its barriers, the group's
// cell is only read, and a sub-group's cell matters only to that sub-group's last work-item.

type scratchKey struct {
	carrier ir.Type
	cells   uint32
}

// scratches holds the *ir.Global of each scratchKey, which all calls in a kernel share.
var scratches sync.Map

func (s *set) scratchFor(k Kind) *ir.Global {
	key := scratchKey{carrier(k), 1 + s.Target.MaxSubgroups()}
	size := key.carrier.Size()
	scratch, _ := scratches.LoadOrStore(key, &ir.Global{
		Name: "scratch", Space: ir.LocalPtr, Linkage: ir.Internal, Size: size * uint64(key.cells), Align: uint32(size),
	})
	return scratch.(*ir.Global)
}

var workGroupKinds = numbers[Int-Char:]

func (s *set) workGroup() {
	name, named := strings.CutPrefix(s.name, "work_group_")
	if !named || s.Version < 200 {
		return
	}
	first := len(s.overloads)
	switch name {
	case "all":
		name = "reduce_logical_and"
	case "any":
		name = "reduce_logical_or"
	case "broadcast":
		for _, t := range s.types(workGroupKinds, scalarWidth) {
			for dims := 1; dims <= 3; dims++ {
				s.add(t.Kind, workGroupBroadcast, t, append([]Type{t}, slices.Repeat([]Type{sizeT}, dims)...)...)
			}
		}
	}
	if f, ok := parseCollective(name); ok && f.scan != ir.ClusteredReduction {
		s.addCollective(f, workGroupKinds, combiner.acrossWorkGroup)
	}
	for i := first; i < len(s.overloads); i++ {
		s.overloads[i].Scratch = s.scratchFor(s.overloads[i].kind)
	}
}

// cell is an element of the scratch array.
type cell struct {
	c       *call
	pointer *ir.Value
}

func (c *call) groupCell() cell { return cell{c, c.Address(c.Scratch)} }

func (c *call) subgroupCell(id *ir.Value) cell {
	bytes := c.DoInt(ir.OpMul, c.Resize(c.DoInt(ir.OpAdd, id, 1), ir.I64, false), int64(c.Scratch.Align))
	return cell{c, c.Do(ir.OpOffset, c.Address(c.Scratch), bytes)}
}

func (p cell) load() *ir.Value {
	return p.c.Load(p.pointer, carrier(p.c.kind), 1, p.c.Scratch.Align, 0)[0]
}

func (p cell) storeIf(cond, x *ir.Value) {
	p.c.When(cond, func() { p.c.Store(p.pointer, one(x), p.c.Scratch.Align, 0) })
}

func (c *call) localBarrier() { c.Barrier(ir.LocalMemory, ir.WorkGroupScope) }

func workGroupBroadcast(c *call) []*ir.Value {
	index := c.Int(ir.I64, 0)
	for dim := len(c.args) - 2; dim >= 0; dim-- {
		index = c.Do(ir.OpAdd, c.Do(ir.OpMul, index, c.query(ir.LocalSize, int64(dim))), c.arg(1+dim))
	}
	c.localBarrier()
	c.groupCell().storeIf(c.Do(ir.OpEq, index, c.query(ir.LocalIndex, 0)), c.Extract(c.args[0], 0, carrier(c.kind)))
	c.localBarrier()
	return c.Reinterpret(one(c.groupCell().load()), c.kind.lane(), 1)
}

// acrossWorkGroup combines within each sub-group, and has the first one, which is full, combine their totals.
// So every work-item gets the same bits from a reduction.
func (c combiner) acrossWorkGroup(scan ir.Scan, x *ir.Value) *ir.Value {
	var within *ir.Value
	if scan == ir.Reduction && c.prefersButterflies() {
		full := c.DoInt(ir.OpEq, c.Do(ir.OpRemU, c.items(ir.LocalSize), c.maxSubgroupSize()), 0)
		within = c.either(full, func() *ir.Value { return c.butterfly(x, c.maxSubgroupSize()) }, func() *ir.Value { return c.acrossSubgroup(scan, x) })
	} else {
		within = c.acrossSubgroup(scan, x)
	}
	alone := c.DoInt(ir.OpEq, c.subgroupsIn(ir.LocalSize), 1)
	return c.either(alone, func() *ir.Value { return within }, func() *ir.Value {
		total, last := within, c.DoInt(ir.OpSub, c.subgroupSize(), 1)
		if scan == ir.ExclusiveScan {
			total = c.apply(within, x)
		}
		own := c.subgroupCell(c.subgroupID())
		own.storeIf(c.Do(ir.OpEq, c.subgroupLocalID(), last), total)
		c.localBarrier()
		c.When(c.DoInt(ir.OpEq, c.subgroupID(), 0), func() { c.combineTotals(scan) })
		c.localBarrier()
		if scan == ir.Reduction {
			return c.groupCell().load()
		}
		return c.apply(c.shuffled(one(own.load()), last)[0], within)
	})
}

func (c combiner) either(cond *ir.Value, then, otherwise func() *ir.Value) *ir.Value {
	return c.Choose(cond, []ir.Type{carrier(c.kind)}, func() []*ir.Value { return one(then()) }, func() []*ir.Value { return one(otherwise()) })[0]
}

func (c combiner) prefersButterflies() bool {
	return c.env.Target.ReducesFloatsSlowly() && carrier(c.kind) != ir.I32
}

// butterfly reduces over the first work-items of a full sub-group, up to the next power of two.
func (c combiner) butterfly(x, count *ir.Value) *ir.Value {
	return c.Loop([]*ir.Value{c.Int(ir.I32, 1), x}, []ir.Type{x.Type}, ir.UnrollFully, func(loop *ir.Value) {
		distance, total := loop.Params[0], loop.Params[1]
		c.When(c.Do(ir.OpLeU, count, distance), func() { c.Exit(loop, total) })
		other := c.shuffled(one(total), c.Do(ir.OpXor, c.subgroupLocalID(), distance))[0]
		c.Continue(loop, c.DoInt(ir.OpShl, distance, 1), c.apply(total, other))
	})[0]
}

// combineTotals leaves a reduction in the group's cell, or gives each sub-group's cell the total of those before it.
func (c combiner) combineTotals(scan ir.Scan) {
	count, step, id := c.subgroupsIn(ir.LocalSize), c.maxSubgroupSize(), c.subgroupLocalID()
	total := c.fold(count, step, func(start, total *ir.Value) *ir.Value {
		index := c.Do(ir.OpAdd, start, id)
		at, exists := c.subgroupCell(index), c.Do(ir.OpLtU, index, count)
		x := c.either(exists, at.load, c.identity)
		if scan == ir.Reduction {
			return c.apply(total, x)
		}
		before := c.apply(total, c.acrossSubgroup(ir.ExclusiveScan, x))
		at.storeIf(exists, before)
		return c.shuffled(one(c.apply(before, x)), c.DoInt(ir.OpSub, step, 1))[0]
	})
	switch {
	case scan != ir.Reduction:
		return
	case c.prefersButterflies():
		total = c.butterfly(total, c.Do(ir.OpMinU, count, step))
	default:
		total = c.acrossSubgroup(ir.Reduction, total)
	}
	c.groupCell().storeIf(c.DoInt(ir.OpEq, id, 0), total)
}
