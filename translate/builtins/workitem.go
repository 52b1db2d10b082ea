package builtins

import "clinker/translate/ir"

var workItemQueries = map[string]ir.Query{
	"get_global_id": ir.GlobalID, "get_local_id": ir.LocalID, "get_group_id": ir.GroupID,
	"get_global_size": ir.GlobalSize, "get_local_size": ir.LocalSize, "get_enqueued_local_size": ir.EnqueuedLocalSize,
	"get_num_groups": ir.NumGroups, "get_global_offset": ir.GlobalOffset,
}

func (s *set) workItem() {
	switch query, isQuery := workItemQueries[s.name]; {
	case isQuery && (query != ir.EnqueuedLocalSize || s.Version >= 200):
		s.add(ULong, func(c *call) []*ir.Value { return one(c.WorkItem(query, c.arg(0))) }, sizeT, scalar(UInt))
	case s.name == "get_work_dim":
		s.add(UInt, func(c *call) []*ir.Value { return one(c.Resize(c.query(ir.WorkDim, 0), ir.I32, false)) }, scalar(UInt))
	case s.name == "get_local_linear_id" && s.Version >= 200:
		s.add(ULong, linearID(ir.LocalSize, func(c *call, dim int64) *ir.Value { return c.query(ir.LocalID, dim) }), sizeT)
	case s.name == "get_global_linear_id" && s.Version >= 200:
		s.add(ULong, linearID(ir.GlobalSize, func(c *call, dim int64) *ir.Value {
			return c.Do(ir.OpSub, c.query(ir.GlobalID, dim), c.query(ir.GlobalOffset, dim))
		}), sizeT)
	}
}

func (c *call) query(q ir.Query, dim int64) *ir.Value { return c.WorkItem(q, c.Int(ir.I32, dim)) }

func linearID(size ir.Query, id func(c *call, dim int64) *ir.Value) emitter {
	return func(c *call) []*ir.Value {
		linear := id(c, 2)
		for dim := int64(1); dim >= 0; dim-- {
			linear = c.Do(ir.OpAdd, c.Do(ir.OpMul, linear, c.query(size, dim)), id(c, dim))
		}
		return one(linear)
	}
}
