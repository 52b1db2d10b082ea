package spirv

// Op is an opcode.
type Op uint16

// The opcodes in use.
const (
	OpExtension              Op = 10
	OpExtInstImport          Op = 11
	OpExtInst                Op = 12
	OpMemoryModel            Op = 14
	OpEntryPoint             Op = 15
	OpExecutionMode          Op = 16
	OpCapability             Op = 17
	OpTypeVoid               Op = 19
	OpTypeBool               Op = 20
	OpTypeInt                Op = 21
	OpTypeFloat              Op = 22
	OpTypeVector             Op = 23
	OpTypeImage              Op = 25
	OpTypeSampler            Op = 26
	OpTypeSampledImage       Op = 27
	OpTypeArray              Op = 28
	OpTypeStruct             Op = 30
	OpTypePointer            Op = 32
	OpTypeFunction           Op = 33
	OpTypeForwardPointer     Op = 39
	OpConstantTrue           Op = 41
	OpConstantFalse          Op = 42
	OpConstant               Op = 43
	OpFunction               Op = 54
	OpFunctionEnd            Op = 56
	OpVariable               Op = 59
	OpLoad                   Op = 61
	OpStore                  Op = 62
	OpAccessChain            Op = 65
	OpDecorate               Op = 71
	OpMemberDecorate         Op = 72
	OpCompositeConstruct     Op = 80
	OpCompositeExtract       Op = 81
	OpSampledImage           Op = 86
	OpImageSampleExplicitLod Op = 88
	OpImageFetch             Op = 95
	OpImageRead              Op = 98
	OpImageWrite             Op = 99
	OpConvertFToU            Op = 109
	OpConvertFToS            Op = 110
	OpConvertSToF            Op = 111
	OpConvertUToF            Op = 112
	OpUConvert               Op = 113
	OpSConvert               Op = 114
	OpFConvert               Op = 115
	OpConvertUToPtr          Op = 120
	OpBitcast                Op = 124
	OpFNegate                Op = 127
	OpIAdd                   Op = 128
	OpFAdd                   Op = 129
	OpISub                   Op = 130
	OpFSub                   Op = 131
	OpIMul                   Op = 132
	OpFMul                   Op = 133
	OpUDiv                   Op = 134
	OpSDiv                   Op = 135
	OpFDiv                   Op = 136
	OpUMod                   Op = 137
	OpUMulExtended           Op = 151
	OpSMulExtended           Op = 152
	OpLogicalEqual           Op = 164
	OpLogicalNotEqual        Op = 165
	OpLogicalOr              Op = 166
	OpLogicalAnd             Op = 167
	OpLogicalNot             Op = 168
	OpSelect                 Op = 169
	OpIEqual                 Op = 170
	OpINotEqual              Op = 171
	OpULessThan              Op = 176
	OpSLessThan              Op = 177
	OpULessThanEqual         Op = 178
	OpSLessThanEqual         Op = 179
	OpFOrdEqual              Op = 180
	OpFUnordNotEqual         Op = 183
	OpFOrdLessThan           Op = 184
	OpFOrdLessThanEqual      Op = 188
	OpShiftRightLogical      Op = 194
	OpShiftRightArithmetic   Op = 195
	OpShiftLeftLogical       Op = 196
	OpBitwiseOr              Op = 197
	OpBitwiseXor             Op = 198
	OpBitwiseAnd             Op = 199
	OpBitCount               Op = 205
	OpControlBarrier         Op = 224
	OpMemoryBarrier          Op = 225
	OpAtomicLoad             Op = 227
	OpAtomicStore            Op = 228
	OpAtomicExchange         Op = 229
	OpAtomicCompareExchange  Op = 230
	OpAtomicIAdd             Op = 234
	OpAtomicISub             Op = 235
	OpAtomicSMin             Op = 236
	OpAtomicUMin             Op = 237
	OpAtomicSMax             Op = 238
	OpAtomicUMax             Op = 239
	OpAtomicAnd              Op = 240
	OpAtomicOr               Op = 241
	OpAtomicXor              Op = 242
	OpPhi                    Op = 245
	OpLoopMerge              Op = 246
	OpSelectionMerge         Op = 247
	OpLabel                  Op = 248
	OpBranch                 Op = 249
	OpBranchConditional      Op = 250
	OpSwitch                 Op = 251
	OpReturn                 Op = 253
	OpUnreachable            Op = 255
)

// GLSL is an instruction of the GLSL.std.450 set.
type GLSL uint32

// The extended instructions in use.
const (
	GLSLRoundEven   GLSL = 2
	GLSLTrunc       GLSL = 3
	GLSLFAbs        GLSL = 4
	GLSLFloor       GLSL = 8
	GLSLCeil        GLSL = 9
	GLSLSin         GLSL = 13
	GLSLCos         GLSL = 14
	GLSLExp2        GLSL = 29
	GLSLLog2        GLSL = 30
	GLSLSqrt        GLSL = 31
	GLSLInverseSqrt GLSL = 32
	GLSLUMin        GLSL = 38
	GLSLSMin        GLSL = 39
	GLSLUMax        GLSL = 41
	GLSLSMax        GLSL = 42
	GLSLFma         GLSL = 50
	GLSLFindUMsb    GLSL = 75
	GLSLNMin        GLSL = 79
	GLSLNMax        GLSL = 80
	GLSLNClamp      GLSL = 81
)
