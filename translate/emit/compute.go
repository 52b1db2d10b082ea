package emit

import (
	"clinker/spirv"
	"clinker/translate/ir"
)

var coreOps = [ir.OpBuiltin]spirv.Op{
	ir.OpAdd: spirv.OpIAdd, ir.OpSub: spirv.OpISub, ir.OpMul: spirv.OpIMul,
	ir.OpDivS: spirv.OpSDiv, ir.OpDivU: spirv.OpUDiv, ir.OpRemU: spirv.OpUMod,
	ir.OpAnd: spirv.OpBitwiseAnd, ir.OpOr: spirv.OpBitwiseOr, ir.OpXor: spirv.OpBitwiseXor,
	ir.OpShl: spirv.OpShiftLeftLogical, ir.OpShrS: spirv.OpShiftRightArithmetic, ir.OpShrU: spirv.OpShiftRightLogical,
	ir.OpPopcount: spirv.OpBitCount, ir.OpBitReverse: spirv.OpBitReverse,
	ir.OpDotS: spirv.OpSDot, ir.OpDotU: spirv.OpUDot, ir.OpDotSU: spirv.OpSUDot,
	ir.OpEq: spirv.OpIEqual, ir.OpNe: spirv.OpINotEqual,
	ir.OpLtS: spirv.OpSLessThan, ir.OpLeS: spirv.OpSLessThanEqual, ir.OpLtU: spirv.OpULessThan, ir.OpLeU: spirv.OpULessThanEqual,
	ir.OpFEq: spirv.OpFOrdEqual, ir.OpFNe: spirv.OpFUnordNotEqual, ir.OpFLt: spirv.OpFOrdLessThan, ir.OpFLe: spirv.OpFOrdLessThanEqual,
	ir.OpFAdd: spirv.OpFAdd, ir.OpFSub: spirv.OpFSub, ir.OpFMul: spirv.OpFMul, ir.OpFDiv: spirv.OpFDiv, ir.OpFNeg: spirv.OpFNegate,
	ir.OpTrunc: spirv.OpUConvert, ir.OpZExt: spirv.OpUConvert, ir.OpSExt: spirv.OpSConvert, ir.OpBitcast: spirv.OpBitcast,
	ir.OpFToS: spirv.OpConvertFToS, ir.OpFToU: spirv.OpConvertFToU, ir.OpSToF: spirv.OpConvertSToF, ir.OpUToF: spirv.OpConvertUToF,
	ir.OpFConvert: spirv.OpFConvert, ir.OpSelect: spirv.OpSelect,
}

var logicalOps = [ir.OpBuiltin]spirv.Op{
	ir.OpAnd: spirv.OpLogicalAnd, ir.OpOr: spirv.OpLogicalOr, ir.OpXor: spirv.OpLogicalNotEqual,
	ir.OpEq: spirv.OpLogicalEqual, ir.OpNe: spirv.OpLogicalNotEqual, ir.OpSelect: spirv.OpSelect,
}

var extendedOps = [ir.OpBuiltin]spirv.GLSL{
	ir.OpMinS: spirv.GLSLSMin, ir.OpMinU: spirv.GLSLUMin, ir.OpMaxS: spirv.GLSLSMax, ir.OpMaxU: spirv.GLSLUMax,
	ir.OpFAbs: spirv.GLSLFAbs, ir.OpFloor: spirv.GLSLFloor, ir.OpCeil: spirv.GLSLCeil, ir.OpFTrunc: spirv.GLSLTrunc,
	ir.OpRint: spirv.GLSLRoundEven, ir.OpFMad: spirv.GLSLFma, ir.OpFFma: spirv.GLSLFma,
	ir.OpFMin: spirv.GLSLNMin, ir.OpFMax: spirv.GLSLNMax, ir.OpSqrt: spirv.GLSLSqrt, ir.OpRsqrt: spirv.GLSLInverseSqrt,
	ir.OpExp2: spirv.GLSLExp2, ir.OpLog2: spirv.GLSLLog2, ir.OpSin: spirv.GLSLSin, ir.OpCos: spirv.GLSLCos,
}

func (e *emitter) compute(v *ir.Value) spirv.ID {
	t := e.typeOf(v.Type)
	var scratch [5]spirv.ID
	args := e.appendIDs(scratch[2:2], v.Args)
	switch {
	case v.Op == ir.OpArgument:
		return e.argument(v)
	case v.Op == ir.OpBuiltin:
		return e.input(ir.Builtin(v.Imm))
	case v.Op == ir.OpMulHiU:
		return e.do(spirv.OpCompositeExtract, t, e.do(spirv.OpUMulExtended, e.Type(spirv.OpTypeStruct, t, t), args...), 1)
	case v.Op == ir.OpMulHiS:
		return e.do(spirv.OpCompositeExtract, t, e.do(spirv.OpSMulExtended, e.Type(spirv.OpTypeStruct, t, t), args...), 1)
	case v.Op == ir.OpClz:
		return e.do(spirv.OpISub, t, e.word(31), e.do(spirv.OpExtInst, t, e.glsl, uint32(spirv.GLSLFindUMsb), args[0]))
	case v.Op >= ir.OpDotS && v.Op <= ir.OpDotSU:
		const packedBytes = 0
		e.Require(spirv.CapabilityDotProduct)
		e.Require(spirv.CapabilityDotProductInput4x8BitPacked)
		return e.do(coreOps[v.Op], t, append(args, packedBytes)...)
	case isMagnitude(v):
		return e.do(spirv.OpExtInst, t, e.glsl, uint32(spirv.GLSLSAbs), args[2])
	case v.Args[0].Type == ir.Bool:
		return e.logical(v, t, args)
	case isSaturation(v):
		return e.do(spirv.OpExtInst, t, e.glsl, uint32(spirv.GLSLNClamp), e.id(v.Args[0].Args[0]), e.id(v.Args[0].Args[1]), args[1])
	case v.Op == ir.OpBitcast && (v.Type == ir.F16 || v.Args[0].Type == ir.F16):
		return e.halfBits(v, args[0])
	}

	var id spirv.ID
	switch {
	case extendedOps[v.Op] != 0:
		scratch[0], scratch[1] = e.glsl, uint32(extendedOps[v.Op])
		id = e.do(spirv.OpExtInst, t, scratch[:2+len(args)]...)
	case coreOps[v.Op] != 0:
		id = e.do(coreOps[v.Op], t, args...)
	default:
		panic(v.Op.String() + " was not lowered")
	}
	if v.Op >= ir.OpFAdd && v.Op <= ir.OpFMax && !v.Has(ir.Fast) {
		e.Decorations.Add(spirv.OpDecorate, id, uint32(spirv.DecorationNoContraction))
	}
	return id
}

// isMagnitude reports whether v is x < 0 ? -x : x for a word, which GPUs do in one instruction.
func isMagnitude(v *ir.Value) bool {
	if v.Op != ir.OpSelect || v.Type != ir.I32 {
		return false
	}
	cond, negated, x := v.Args[0], v.Args[1], v.Args[2]
	return cond.Op == ir.OpLtS && cond.Args[0] == x && cond.Args[1].Is(0) &&
		negated.Op == ir.OpSub && negated.Args[0].Is(0) && negated.Args[1] == x
}

// isSaturation reports whether v clamps to between zero and one, which GPUs do for free.
func isSaturation(v *ir.Value) bool {
	return v.Op == ir.OpFMin && v.Args[1].Is(ir.FloatBits(v.Type, 1)) && v.Args[0].Op == ir.OpFMax && v.Args[0].Args[1].Is(0)
}

func (e *emitter) logical(v *ir.Value, t spirv.ID, args []spirv.ID) spirv.ID {
	switch {
	case v.Op == ir.OpZExt:
		return e.do(spirv.OpSelect, t, args[0], e.constant(v.Type, 1), e.constant(v.Type, 0))
	case v.Op == ir.OpSExt:
		return e.do(spirv.OpSelect, t, args[0], e.constant(v.Type, v.Type.Mask()), e.constant(v.Type, 0))
	case v.Op == ir.OpXor && v.Args[1].Is(1):
		return e.do(spirv.OpLogicalNot, t, args[0])
	}
	return e.do(logicalOps[v.Op], t, args...)
}

// halfBits moves a half into or out of the low end of a word.
func (e *emitter) halfBits(v *ir.Value, x spirv.ID) spirv.ID {
	half := e.typeOf(ir.F16)
	pair := e.vectorOf(half, 2)
	if v.Type == ir.F16 {
		return e.do(spirv.OpCompositeExtract, half, e.do(spirv.OpBitcast, pair, x), 0)
	}
	return e.do(spirv.OpBitcast, e.typeOf(ir.I32), e.do(spirv.OpCompositeConstruct, pair, x, e.constant(ir.F16, 0)))
}
