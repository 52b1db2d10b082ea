package builtins

import (
	"strings"

	"clinker/translate/ir"
)

// Sub-groups are runs of consecutive linear local ids. All their functions are built on ballots, shuffles of words and,
// where the device has it, its own arithmetic. Without ballots and shuffles each work-item is a sub-group.

var (
	word       = scalar(UInt)
	truthValue = scalar(Int)
)

func (c *call) wordQuery(q ir.Query, dim int64) *ir.Value {
	return c.Resize(c.query(q, dim), ir.I32, false)
}

func (c *call) maxSubgroupSize() *ir.Value { return c.wordQuery(ir.SubgroupSize, 0) }

func (c *call) subgroupID() *ir.Value {
	return c.Do(ir.OpDivU, c.wordQuery(ir.LocalIndex, 0), c.maxSubgroupSize())
}

func (c *call) subgroupLocalID() *ir.Value {
	return c.Do(ir.OpRemU, c.wordQuery(ir.LocalIndex, 0), c.maxSubgroupSize())
}

// items is the product of a size's three dimensions.
func (c *call) items(size ir.Query) *ir.Value {
	return c.reduce(ir.OpMul, []*ir.Value{c.wordQuery(size, 0), c.wordQuery(size, 1), c.wordQuery(size, 2)})
}

func (c *call) subgroupsIn(size ir.Query) *ir.Value {
	return c.DoInt(ir.OpAdd, c.Do(ir.OpDivU, c.DoInt(ir.OpSub, c.items(size), 1), c.maxSubgroupSize()), 1)
}

func (c *call) subgroupSize() *ir.Value {
	items, full := c.items(ir.LocalSize), c.maxSubgroupSize()
	partial := c.Do(ir.OpLeU, c.Do(ir.OpDivU, items, full), c.subgroupID())
	return c.Select(partial, c.Do(ir.OpRemU, items, full), full)
}

var subgroupQueries = map[string]func(*call) *ir.Value{
	"get_sub_group_size":          (*call).subgroupSize,
	"get_max_sub_group_size":      (*call).maxSubgroupSize,
	"get_sub_group_id":            (*call).subgroupID,
	"get_sub_group_local_id":      (*call).subgroupLocalID,
	"get_num_sub_groups":          func(c *call) *ir.Value { return c.subgroupsIn(ir.LocalSize) },
	"get_enqueued_num_sub_groups": func(c *call) *ir.Value { return c.subgroupsIn(ir.EnqueuedLocalSize) },
}

// shuffleSources give the work-item whose value a function returns, from the caller's own id.
var shuffleSources = map[string]struct {
	params []Type
	source func(c *call, id *ir.Value) *ir.Value
}{
	"shuffle":         {[]Type{word}, func(c *call, _ *ir.Value) *ir.Value { return c.arg(1) }},
	"shuffle_xor":     {[]Type{word}, func(c *call, id *ir.Value) *ir.Value { return c.Do(ir.OpXor, id, c.arg(1)) }},
	"shuffle_up":      {[]Type{word}, func(c *call, id *ir.Value) *ir.Value { return c.Do(ir.OpSub, id, c.arg(1)) }},
	"shuffle_down":    {[]Type{word}, func(c *call, id *ir.Value) *ir.Value { return c.Do(ir.OpAdd, id, c.arg(1)) }},
	"rotate":          {[]Type{scalar(Int)}, func(c *call, id *ir.Value) *ir.Value { return c.Do(ir.OpAdd, id, c.arg(1)) }},
	"broadcast_first": {nil, func(c *call, _ *ir.Value) *ir.Value { return c.firstActive() }},
	"clustered_rotate": {[]Type{scalar(Int), word}, func(c *call, id *ir.Value) *ir.Value {
		return selectBits(c, []*ir.Value{id, c.Do(ir.OpAdd, id, c.arg(1)), c.DoInt(ir.OpSub, c.arg(2), 1)})
	}},
}

func (s *set) subgroup() {
	if query := subgroupQueries[s.name]; query != nil {
		s.add(UInt, func(c *call) []*ir.Value { return one(query(c)) }, word)
	}
	name, named := strings.CutPrefix(s.name, "sub_group_")
	if !named {
		return
	}
	if how, known := shuffleSources[name]; known {
		for _, t := range s.types(numbers, scalarWidth) {
			s.add(t.Kind, func(c *call) []*ir.Value { return c.shuffled(c.args[0], how.source(c, c.subgroupLocalID())) },
				t, append([]Type{t}, how.params...)...)
		}
	}
	switch name {
	case "broadcast", "non_uniform_broadcast":
		s.generic(numbers, allWidths, func(c *call) []*ir.Value { return c.shuffled(c.args[0], c.arg(1)) },
			same, same, func(Type) Type { return word })
	case "barrier":
		s.add(Void, subgroupBarrier, void, enumerator)
		s.add(Void, subgroupBarrier, void, enumerator, enumerator)
	}
}

// shuffled gives the lanes of another work-item of the sub-group, whose id is taken modulo the maximum size.
func (c *call) shuffled(lanes []*ir.Value, source *ir.Value) []*ir.Value {
	if !c.env.Target.Subgroups.Exchange {
		return lanes
	}
	t := lanes[0].Type
	source = c.Do(ir.OpRemU, source, c.maxSubgroupSize())
	words := c.Reinterpret(lanes, ir.I32, (len(lanes)*int(t.Size())+3)/4)
	return c.Reinterpret(each(words, func(w *ir.Value) *ir.Value { return c.Emit(ir.OpShuffle, ir.I32, w, source) }), t, len(lanes))
}

func subgroupBarrier(c *call) []*ir.Value {
	sync := ir.Sync{Order: ir.AcquireRelease, Scope: ir.WorkGroupScope, Memories: memoriesOf(c.arg(0))}
	if len(c.args) > 1 {
		sync.Scope = scopeOf(c.arg(1))
	}
	if !c.env.Target.Subgroups.Exchange {
		return c.fence(sync.Memories, sync.Scope, sync.Order)
	}
	c.EmitImm(ir.OpSubgroupBarrier, ir.Void, sync.Imm())
	return nil
}
