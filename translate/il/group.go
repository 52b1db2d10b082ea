package il

import (
	"slices"
	"strings"

	"clinker/spirv"
	"clinker/translate/ir"
)

// groupFunctions names what follows "work_group_" or "sub_group_" in the function of OpenCL C for each.
var groupFunctions = map[spirv.Op]string{
	spirv.OpGroupAll: "all", spirv.OpGroupAny: "any", spirv.OpGroupBroadcast: "broadcast",
	spirv.OpGroupNonUniformElect: "elect", spirv.OpGroupNonUniformAll: "non_uniform_all", spirv.OpGroupNonUniformAny: "non_uniform_any",
	spirv.OpGroupNonUniformAllEqual: "non_uniform_all_equal", spirv.OpGroupNonUniformBroadcast: "non_uniform_broadcast",
	spirv.OpGroupNonUniformBroadcastFirst: "broadcast_first", spirv.OpGroupNonUniformBallot: "ballot",
	spirv.OpGroupNonUniformInverseBallot: "inverse_ballot", spirv.OpGroupNonUniformBallotBitExtract: "ballot_bit_extract",
	spirv.OpGroupNonUniformBallotFindLSB: "ballot_find_lsb", spirv.OpGroupNonUniformBallotFindMSB: "ballot_find_msb",
	spirv.OpGroupNonUniformShuffle: "shuffle", spirv.OpGroupNonUniformShuffleXor: "shuffle_xor",
	spirv.OpGroupNonUniformShuffleUp: "shuffle_up", spirv.OpGroupNonUniformShuffleDown: "shuffle_down",
	spirv.OpGroupNonUniformRotateKHR: "rotate",
}

// combinations names the operation of each reduction or scan. The signed ones start with "s_".
var combinations = map[spirv.Op]string{
	spirv.OpGroupIAdd: "add", spirv.OpGroupFAdd: "add", spirv.OpGroupFMin: "min", spirv.OpGroupUMin: "min", spirv.OpGroupSMin: "s_min",
	spirv.OpGroupFMax: "max", spirv.OpGroupUMax: "max", spirv.OpGroupSMax: "s_max",
	spirv.OpGroupNonUniformIAdd: "add", spirv.OpGroupNonUniformFAdd: "add", spirv.OpGroupNonUniformIMul: "mul", spirv.OpGroupNonUniformFMul: "mul",
	spirv.OpGroupNonUniformSMin: "s_min", spirv.OpGroupNonUniformUMin: "min", spirv.OpGroupNonUniformFMin: "min",
	spirv.OpGroupNonUniformSMax: "s_max", spirv.OpGroupNonUniformUMax: "max", spirv.OpGroupNonUniformFMax: "max",
	spirv.OpGroupNonUniformBitwiseAnd: "and", spirv.OpGroupNonUniformBitwiseOr: "or", spirv.OpGroupNonUniformBitwiseXor: "xor",
	spirv.OpGroupNonUniformLogicalAnd: "logical_and", spirv.OpGroupNonUniformLogicalOr: "logical_or", spirv.OpGroupNonUniformLogicalXor: "logical_xor",
	spirv.OpGroupIMulKHR: "mul", spirv.OpGroupFMulKHR: "mul", spirv.OpGroupBitwiseAndKHR: "and", spirv.OpGroupBitwiseOrKHR: "or",
	spirv.OpGroupBitwiseXorKHR: "xor", spirv.OpGroupLogicalAndKHR: "logical_and", spirv.OpGroupLogicalOrKHR: "logical_or", spirv.OpGroupLogicalXorKHR: "logical_xor",
}

// groupPrefix reads an execution scope.
func (b *body) groupPrefix(in *instruction) string {
	switch b.literal(in) {
	case spirv.ScopeWorkgroup:
		return "work_group_"
	case spirv.ScopeSubgroup:
		return "sub_group_"
	}
	fail("the execution scope must be a work-group or a sub-group")
	return ""
}

func (b *body) group(in *instruction) lanes {
	if name, ok := groupFunctions[in.op]; ok {
		prefix := b.groupPrefix(in)
		if in.op == spirv.OpGroupNonUniformRotateKHR && len(in.operands) > 2 {
			name = "clustered_rotate"
		}
		return b.groupCall(in, prefix+name, false)
	}
	if name, ok := combinations[in.op]; ok {
		name, signed := strings.CutPrefix(name, "s_")
		prefix, how := b.groupPrefix(in), in.next()
		if prefix == "sub_group_" && in.op > spirv.OpGroupSMax && how != spirv.GroupClusteredReduce {
			prefix += "non_uniform_"
		}
		return b.groupCall(in, prefix+pick("group operation", how, "reduce_", "scan_inclusive_", "scan_exclusive_", "clustered_reduce_")+name, signed)
	}
	switch in.op {
	case spirv.OpGroupNonUniformBallotBitCount:
		prefix := b.groupPrefix(in)
		return b.groupCall(in, prefix+pick("group operation", in.next(), "ballot_bit_count", "ballot_inclusive_scan", "ballot_exclusive_scan"), false)
	case spirv.OpGroupAsyncCopy:
		in.next()
		size := func() value { return plain(b.integer(in, ir.I64, false)) }
		return b.builtin("async_work_group_strided_copy", false, b.operand(in), b.operand(in), size(), size(), b.operand(in))
	}
	return nil
}

// groupCall calls a function with the remaining operands: a value, then ids or sizes. Bools travel as ints.
func (b *body) groupCall(in *instruction, name string, signed bool) (results lanes) {
	var first lanes
	var others []value
	if len(in.operands) > 0 {
		first = b.anyVector(in).lanes
	}
	for len(in.operands) > 0 {
		for _, id := range b.anyVector(in).lanes {
			if strings.HasPrefix(name, "work_group_") {
				others = append(others, plain(b.resize(id, ir.I64, false)))
			} else {
				others = append(others, plain(b.resize(id, ir.I32, false)))
			}
		}
	}
	switch {
	case first == nil:
		results = b.builtin(name, signed)
	case len(first) > 1 && len(first) != in.typ.lanes:
		results = b.builtin(name, signed, slices.Concat([]value{plain(first...)}, others)...)
	default:
		for _, lane := range first {
			if lane.Type == ir.Bool {
				lane = b.Resize(lane, ir.I32, false)
			}
			results = append(results, b.builtin(name, signed, slices.Concat([]value{plain(lane)}, others)...)...)
		}
	}
	if in.typ.lane == ir.Bool {
		return eachLane(len(results), func(i int) *ir.Value { return b.DoInt(ir.OpNe, results[i], 0) })
	}
	return results
}
