package builtins

import "clinker/translate/ir"

// enumerator is the type of cl_mem_fence_flags, memory_order and memory_scope.
// Where one is not a constant, the strongest value serves.
var enumerator = scalar(UInt)

// The values of memory_order and memory_scope that ask for less than the strongest.
const (
	orderRelaxed, orderAcquire, orderRelease     = 0, 2, 3
	scopeWorkItem, scopeWorkGroup, scopeSubGroup = 0, 1, 4
)

func memoriesOf(flags *ir.Value) ir.Memories {
	const all = ir.LocalMemory | ir.GlobalMemory | ir.ImageMemory
	if bits, known := constant(flags); known {
		return ir.Memories(bits) & all
	}
	return all
}

func orderOf(order *ir.Value) ir.Order {
	if n, known := constant(order); known {
		switch n {
		case orderRelaxed:
			return ir.Relaxed
		case orderAcquire:
			return ir.Acquire
		case orderRelease:
			return ir.Release
		}
	}
	return ir.AcquireRelease
}

func scopeOf(scope *ir.Value) ir.Scope {
	if n, known := constant(scope); known && (n == scopeWorkItem || n == scopeWorkGroup || n == scopeSubGroup) {
		return ir.WorkGroupScope
	}
	return ir.DeviceScope
}

func (s *set) synchronization() {
	switch {
	case s.name == "barrier":
		s.add(Void, barrier, void, enumerator)
	case s.name == "mem_fence", s.name == "read_mem_fence", s.name == "write_mem_fence":
		s.add(Void, legacyFence, void, enumerator)
	case s.name == "work_group_barrier" && s.Version >= 200:
		s.add(Void, barrier, void, enumerator)
		s.add(Void, barrier, void, enumerator, enumerator)
	case s.name == "atomic_work_item_fence" && s.Version >= 200:
		s.add(Void, func(c *call) []*ir.Value {
			return c.fence(memoriesOf(c.arg(0)), scopeOf(c.arg(2)), orderOf(c.arg(1)))
		}, void, enumerator, enumerator, enumerator)
	}
}

func barrier(c *call) []*ir.Value {
	scope := ir.WorkGroupScope
	if len(c.args) > 1 {
		scope = scopeOf(c.arg(1))
	}
	c.Barrier(memoriesOf(c.arg(0)), scope)
	return nil
}

// legacyFence is stronger than it must be: programs pair these fences with atomics to pass data between groups.
func legacyFence(c *call) []*ir.Value {
	return c.fence(memoriesOf(c.arg(0)), ir.DeviceScope, ir.AcquireRelease)
}

func (c *call) fence(memories ir.Memories, scope ir.Scope, order ir.Order) []*ir.Value {
	if memories == ir.LocalMemory {
		scope = ir.WorkGroupScope
	}
	if memories != 0 && order != ir.Relaxed {
		c.Fence(memories, scope, order)
	}
	return nil
}
