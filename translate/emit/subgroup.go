package emit

import (
	"clinker/spirv"
	"clinker/translate/ir"
)

var combiningOps = map[ir.Op]spirv.Op{
	ir.OpAdd: spirv.OpGroupNonUniformIAdd, ir.OpFAdd: spirv.OpGroupNonUniformFAdd,
	ir.OpMul: spirv.OpGroupNonUniformIMul, ir.OpFMul: spirv.OpGroupNonUniformFMul,
	ir.OpMinS: spirv.OpGroupNonUniformSMin, ir.OpMinU: spirv.OpGroupNonUniformUMin, ir.OpFMin: spirv.OpGroupNonUniformFMin,
	ir.OpMaxS: spirv.OpGroupNonUniformSMax, ir.OpMaxU: spirv.OpGroupNonUniformUMax, ir.OpFMax: spirv.OpGroupNonUniformFMax,
	ir.OpAnd: spirv.OpGroupNonUniformBitwiseAnd, ir.OpOr: spirv.OpGroupNonUniformBitwiseOr, ir.OpXor: spirv.OpGroupNonUniformBitwiseXor,
}

func (e *emitter) subgroup(v *ir.Value) {
	operands := []uint32{e.word(spirv.ScopeSubgroup), e.id(v.Args[0])}
	switch v.Op {
	case ir.OpBallot:
		e.Require(spirv.CapabilityGroupNonUniformBallot)
		e.unpack(e.do(spirv.OpGroupNonUniformBallot, e.vectorOf(e.typeOf(ir.I32), 4), operands...), v.Results)
	case ir.OpShuffle:
		e.Require(spirv.CapabilityGroupNonUniformShuffle)
		e.ids[v.ID] = e.do(spirv.OpGroupNonUniformShuffle, e.typeOf(ir.I32), append(operands, e.id(v.Args[1]))...)
	default:
		how := v.Combination()
		e.Require(spirv.CapabilityGroupNonUniformArithmetic)
		if operands = []uint32{operands[0], uint32(how.Scan), operands[1]}; how.Scan == ir.ClusteredReduction {
			e.Require(spirv.CapabilityGroupNonUniformClustered)
			operands = append(operands, e.word(uint32(how.Cluster)))
		}
		e.ids[v.ID] = e.do(combiningOps[how.Op], e.typeOf(v.Type), operands...)
	}
}
