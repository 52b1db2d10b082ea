package builtins

import (
	"strings"

	"clinker/translate/ir"
)

// mask has a bit for each work-item of a sub-group, in four words.
type mask = []*ir.Value

var maskType = vector(UInt, 4)

func (c *call) ballot(cond *ir.Value) mask {
	if !c.env.Target.Subgroups.Exchange {
		return c.padded(one(c.Resize(cond, ir.I32, false)), 4)
	}
	return c.inSubgroup(c.Ballot(cond))
}

// below has the first n bits set. The words that a known size or a bounded id cannot reach fold to zero.
func (c *call) below(n *ir.Value) mask {
	words := make(mask, 4)
	for i := range words {
		start := c.Int(ir.I32, int64(32*i))
		some := c.Select(c.Do(ir.OpLeU, n, start), c.Int(ir.I32, 0), c.DoInt(ir.OpSub, c.Do(ir.OpShl, c.Int(ir.I32, 1), n), 1))
		words[i] = c.Select(c.Do(ir.OpLeU, c.DoInt(ir.OpAdd, start, 32), n), c.Int(ir.I32, -1), some)
	}
	return words
}

func (c *call) wordwise(op ir.Op, a, b mask) mask {
	return mapLanes([][]*ir.Value{a, b}, 4, func(x []*ir.Value) []*ir.Value { return one(c.Do(op, x...)) })[0]
}

func (c *call) inSubgroup(m mask) mask { return c.wordwise(ir.OpAnd, m, c.wholeMask()) }
func (c *call) wholeMask() mask        { return c.below(c.maxSubgroupSize()) }
func (c *call) lessMask() mask         { return c.below(c.subgroupLocalID()) }
func (c *call) lessOrEqualMask() mask  { return c.below(c.DoInt(ir.OpAdd, c.subgroupLocalID(), 1)) }

func (c *call) hasBit(m mask, index *ir.Value) *ir.Value {
	picked := m[0]
	for i := 1; i < len(m); i++ {
		picked = c.Select(c.Do(ir.OpLeU, c.Int(ir.I32, int64(32*i)), index), m[i], picked)
	}
	return c.DoInt(ir.OpNe, c.DoInt(ir.OpAnd, c.Do(ir.OpShrU, picked, index), 1), 0)
}

func (c *call) countBits(m, among mask) *ir.Value {
	return c.reduce(ir.OpAdd, each(c.wordwise(ir.OpAnd, m, among), func(w *ir.Value) *ir.Value { return c.Do(ir.OpPopcount, w) }))
}

func (c *call) highestBit(m mask) (found *ir.Value) {
	for i, w := range m {
		if bit := c.Do(ir.OpSub, c.Int(ir.I32, int64(32*i+31)), c.Do(ir.OpClz, w)); i == 0 {
			found = bit
		} else {
			found = c.Select(c.DoInt(ir.OpNe, w, 0), bit, found)
		}
	}
	return found
}

func (c *call) lowestBit(m mask) *ir.Value {
	lowest, seen := make(mask, len(m)), c.Int(ir.I32, 0)
	for i, w := range m {
		lowest[i] = c.Select(c.DoInt(ir.OpEq, seen, 0), c.Do(ir.OpAnd, w, c.Do(ir.OpSub, c.Int(ir.I32, 0), w)), c.Int(ir.I32, 0))
		seen = c.Do(ir.OpOr, seen, w)
	}
	return c.highestBit(lowest)
}

func (c *call) firstActive() *ir.Value { return c.lowestBit(c.ballot(c.Bool(true))) }

func (c *call) holdsInAny(cond *ir.Value) *ir.Value {
	return c.DoInt(ir.OpNe, c.reduce(ir.OpOr, c.ballot(cond)), 0)
}

func (c *call) predicateArg() *ir.Value { return c.DoInt(ir.OpNe, c.arg(0), 0) }

var subgroupMasks = map[string]emitter{
	"get_sub_group_lt_mask": (*call).lessMask,
	"get_sub_group_le_mask": (*call).lessOrEqualMask,
	"get_sub_group_eq_mask": func(c *call) mask { return c.wordwise(ir.OpXor, c.lessOrEqualMask(), c.lessMask()) },
	"get_sub_group_ge_mask": func(c *call) mask { return c.wordwise(ir.OpXor, c.wholeMask(), c.lessMask()) },
	"get_sub_group_gt_mask": func(c *call) mask { return c.wordwise(ir.OpXor, c.wholeMask(), c.lessOrEqualMask()) },
}

// ballotNumbers each give a number for a mask.
var ballotNumbers = map[string]func(c *call, m mask) *ir.Value{
	"ballot_bit_count":      func(c *call, m mask) *ir.Value { return c.countBits(m, c.wholeMask()) },
	"ballot_inclusive_scan": func(c *call, m mask) *ir.Value { return c.countBits(m, c.lessOrEqualMask()) },
	"ballot_exclusive_scan": func(c *call, m mask) *ir.Value { return c.countBits(m, c.lessMask()) },
	"ballot_find_lsb":       func(c *call, m mask) *ir.Value { return c.lowestBit(c.inSubgroup(m)) },
	"ballot_find_msb":       func(c *call, m mask) *ir.Value { return c.highestBit(c.inSubgroup(m)) },
}

// ballots declares the sub-group functions that vote, or make or read a mask.
func (s *set) ballots() {
	if emit := subgroupMasks[s.name]; emit != nil {
		s.add(UInt, emit, maskType)
	}
	name, named := strings.CutPrefix(s.name, "sub_group_")
	if !named {
		return
	}
	if number := ballotNumbers[name]; number != nil {
		s.add(UInt, func(c *call) []*ir.Value { return one(number(c, c.args[0])) }, word, maskType)
	}
	test := func(kind Kind, holds func(*call) *ir.Value, params ...Type) {
		s.add(kind, func(c *call) []*ir.Value { return one(c.Resize(holds(c), ir.I32, false)) }, truthValue, params...)
	}
	switch name {
	case "ballot":
		s.add(UInt, func(c *call) mask { return c.ballot(c.predicateArg()) }, maskType, truthValue)
	case "inverse_ballot":
		test(UInt, func(c *call) *ir.Value { return c.hasBit(c.args[0], c.subgroupLocalID()) }, maskType)
	case "ballot_bit_extract":
		test(UInt, func(c *call) *ir.Value { return c.hasBit(c.args[0], c.arg(1)) }, maskType, word)
	case "elect":
		test(Int, func(c *call) *ir.Value { return c.Do(ir.OpEq, c.subgroupLocalID(), c.firstActive()) })
	case "any", "non_uniform_any":
		test(Int, func(c *call) *ir.Value { return c.holdsInAny(c.predicateArg()) }, truthValue)
	case "all", "non_uniform_all":
		test(Int, func(c *call) *ir.Value { return c.Not(c.holdsInAny(c.Not(c.predicateArg()))) }, truthValue)
	case "non_uniform_all_equal":
		for _, t := range s.types(numbers, scalarWidth) {
			test(t.Kind, allEqual, t)
		}
	}
}

func allEqual(c *call) *ir.Value {
	differs := ir.OpNe
	if c.kind.isFloat() {
		differs = ir.OpFNe
	}
	return c.Not(c.holdsInAny(c.operate(differs, c.arg(0), c.shuffled(c.args[0], c.firstActive())[0])))
}
