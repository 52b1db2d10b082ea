package builtins

import (
	"slices"
	"strings"
	"sync"

	"clinker/translate/ir"
	"clinker/translate/target"
)

// A work-group function passes values through a scratch array in local memory: one cell for the whole group, then
// one for each sub-group. Each call has two barriers, and needs none after it. Outside its barriers, the group's
// cell is only read, and a sub-group's cell matters only to that sub-group's last work-item.
// A reduction by shuffles has further cells, so that it can stop shuffling early: a store is cheaper than a shuffle.

type scratchKey struct {
	carrier ir.Type
	cells   uint32
}

// scratches holds the *ir.Global of each scratchKey, which all calls in a kernel share.
var scratches sync.Map

// stagingCells counts the further cells, of which each work-item of the first sub-group reads about eight.
func stagingCells(t *target.Target, k Kind) uint32 {
	if !t.ReducesFloatsSlowly() || carrier(k) == ir.I32 {
		return 0
	}
	return max(8*t.SubgroupSize, t.MaxSubgroups())
}

func (s *set) scratchFor(k Kind) *ir.Global {
	key := scratchKey{carrier(k), 1 + s.Target.MaxSubgroups() + stagingCells(s.Target, k)}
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

// acrossWorkGroup combines within each sub-group, and has the first one, which is full, combine what they leave.
// So every work-item gets the same bits from a reduction.
func (c combiner) acrossWorkGroup(scan ir.Scan, x *ir.Value) *ir.Value {
	alone := c.DoInt(ir.OpEq, c.subgroupsIn(ir.LocalSize), 1)
	return c.either(alone, func() *ir.Value { return c.acrossSubgroup(scan, x) }, func() *ir.Value {
		if scan == ir.Reduction {
			return c.reduceWorkGroup(x)
		}
		return c.scanWorkGroup(scan, x)
	})
}

func (c combiner) either(cond *ir.Value, then, otherwise func() *ir.Value) *ir.Value {
	return c.Choose(cond, []ir.Type{carrier(c.kind)}, func() []*ir.Value { return one(then()) }, func() []*ir.Value { return one(otherwise()) })[0]
}

// inFirstSubgroup runs work between two barriers.
func (c combiner) inFirstSubgroup(work func()) {
	c.localBarrier()
	c.When(c.DoInt(ir.OpEq, c.subgroupID(), 0), work)
	c.localBarrier()
}

// foldCells gives each work-item of a full sub-group its share of count cells, and the identity past their end.
func (c combiner) foldCells(first int64, count *ir.Value, turn func(total, x *ir.Value, replace func(*ir.Value)) *ir.Value) *ir.Value {
	return c.fold(count, c.maxSubgroupSize(), func(start, total *ir.Value) *ir.Value {
		index := c.Do(ir.OpAdd, start, c.subgroupLocalID())
		at, exists := c.subgroupCell(c.DoInt(ir.OpAdd, index, first)), c.Do(ir.OpLtU, index, count)
		return turn(total, c.either(exists, at.load, c.identity), func(x *ir.Value) { at.storeIf(exists, x) })
	})
}

func (c combiner) reduceWorkGroup(x *ir.Value) *ir.Value {
	staging, size, subgroups := int64(stagingCells(c.env.Target, c.kind)), c.maxSubgroupSize(), c.subgroupsIn(ir.LocalSize)
	// Each sub-group leaves so many partial results, in cells from the first on.
	left, first := c.Int(ir.I32, 1), int64(0)
	var partial *ir.Value
	if staging == 0 {
		partial = c.acrossSubgroup(ir.Reduction, x)
	} else {
		full := c.DoInt(ir.OpEq, c.Do(ir.OpRemU, c.items(ir.LocalSize), size), 0)
		room := c.Do(ir.OpShl, left, c.highestBit(one(c.Do(ir.OpDivU, c.Int(ir.I32, staging), subgroups))))
		left, first = c.Select(full, c.Do(ir.OpMinU, room, size), left), int64(c.env.Target.MaxSubgroups())
		partial = c.either(full, func() *ir.Value { return c.butterfly(x, left) }, func() *ir.Value { return c.acrossSubgroup(ir.Reduction, x) })
	}
	leaves := c.Do(ir.OpLeU, c.Do(ir.OpSub, c.subgroupSize(), left), c.subgroupLocalID())
	index := c.Do(ir.OpAdd, c.Do(ir.OpMul, c.subgroupID(), left), c.Do(ir.OpRemU, c.subgroupLocalID(), left))
	c.subgroupCell(c.DoInt(ir.OpAdd, index, first)).storeIf(leaves, partial)
	c.inFirstSubgroup(func() {
		total := c.foldCells(first, c.Do(ir.OpMul, subgroups, left), func(total, x *ir.Value, _ func(*ir.Value)) *ir.Value { return c.apply(total, x) })
		if staging == 0 {
			total = c.acrossSubgroup(ir.Reduction, total)
		} else {
			total = c.butterfly(total, c.Int(ir.I32, 1))
		}
		c.groupCell().storeIf(c.DoInt(ir.OpEq, c.subgroupLocalID(), 0), total)
	})
	return c.groupCell().load()
}

// butterfly reduces over those work-items of a full sub-group whose ids are equal modulo a power of two.
func (c combiner) butterfly(x, modulus *ir.Value) *ir.Value {
	return c.Loop([]*ir.Value{modulus, x}, []ir.Type{x.Type}, ir.UnrollFully, func(loop *ir.Value) {
		distance, total := loop.Params[0], loop.Params[1]
		c.When(c.Do(ir.OpLeU, c.maxSubgroupSize(), distance), func() { c.Exit(loop, total) })
		other := c.shuffled(one(total), c.Do(ir.OpXor, c.subgroupLocalID(), distance))[0]
		c.Continue(loop, c.DoInt(ir.OpShl, distance, 1), c.apply(total, other))
	})[0]
}

// scanWorkGroup replaces the total in each sub-group's cell by that of the sub-groups before it.
func (c combiner) scanWorkGroup(scan ir.Scan, x *ir.Value) *ir.Value {
	within := c.acrossSubgroup(scan, x)
	total, last := within, c.DoInt(ir.OpSub, c.subgroupSize(), 1)
	if scan == ir.ExclusiveScan {
		total = c.apply(within, x)
	}
	own := c.subgroupCell(c.subgroupID())
	own.storeIf(c.Do(ir.OpEq, c.subgroupLocalID(), last), total)
	c.inFirstSubgroup(func() {
		c.foldCells(0, c.subgroupsIn(ir.LocalSize), func(total, x *ir.Value, replace func(*ir.Value)) *ir.Value {
			before := c.apply(total, c.acrossSubgroup(ir.ExclusiveScan, x))
			replace(before)
			return c.shuffled(one(c.apply(before, x)), c.DoInt(ir.OpSub, c.maxSubgroupSize(), 1))[0]
		})
	})
	return c.apply(c.shuffled(one(own.load()), last)[0], within)
}
