package il

import (
	"math"
	"slices"

	"clinker/spirv"
	"clinker/translate/ir"
)

func (b *body) composite(in *instruction) (all lanes) {
	switch in.op {
	case spirv.OpSelect:
		cond, yes, no := b.operand(in), b.operand(in).lanes, b.operand(in).lanes
		if cond.lane != ir.Bool || len(yes) != len(no) || len(cond.lanes) != 1 && len(cond.lanes) != len(yes) {
			fail("the operands of a selection do not match")
		}
		return eachLane(len(yes), func(i int) *ir.Value { return b.Select(cond.lanes[i%len(cond.lanes)], yes[i], no[i]) })
	case spirv.OpCompositeExtract:
		whole := b.operand(in)
		first, end := locate(whole.typ, in.operands)
		return whole.lanes[first:end:end]
	case spirv.OpCompositeInsert:
		part, whole := b.operand(in), b.operand(in)
		first, end := locate(whole.typ, in.operands)
		return slices.Concat(whole.lanes[:first], part.lanes, whole.lanes[end:])
	}
	for len(in.operands) > 0 {
		all = append(all, b.operand(in).lanes...)
	}
	return all
}

// locate returns the lanes of the part that indices lead to.
func locate(t *typ, indices operands) (first, end int) {
	for _, index := range indices {
		m := t.member(uint64(index))
		t, first = m.typ, first+m.firstLane
	}
	return first, first + t.lanes
}

func (b *body) shuffle(in *instruction) lanes {
	switch in.op {
	case spirv.OpVectorShuffle:
		both := slices.Concat(b.anyVector(in).lanes, b.anyVector(in).lanes)
		return eachLane(len(in.operands), func(i int) *ir.Value {
			if in.operands[i] == math.MaxUint32 {
				return b.Const(both[0].Type, 0)
			}
			return pick("lane", in.operands[i], both...)
		})
	case spirv.OpVectorExtractDynamic:
		vector, index := b.anyVector(in).lanes, b.integer(in, ir.I32, false)
		picked := vector[0]
		for i, lane := range vector[1:] {
			picked = b.Select(b.DoInt(ir.OpEq, index, int64(i+1)), lane, picked)
		}
		return lanes{picked}
	case spirv.OpVectorInsertDynamic:
		vector, lane, index := b.anyVector(in).lanes, b.anyVector(in).lanes[0], b.integer(in, ir.I32, false)
		return eachLane(len(vector), func(i int) *ir.Value { return b.Select(b.DoInt(ir.OpEq, index, int64(i)), lane, vector[i]) })
	}
	return nil
}

// anyVector reads an operand that is a scalar or a vector of any width.
func (b *body) anyVector(in *instruction) value {
	v := b.operand(in)
	if !v.isNumeric() && v.lane != ir.Bool {
		fail("a scalar or a vector is needed")
	}
	return v
}
