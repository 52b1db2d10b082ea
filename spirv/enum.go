package spirv

// Capability is a feature that a module declares.
type Capability uint32

// The values of Capability in use.
const (
	CapabilityShader                         Capability = 1
	CapabilityAddresses                      Capability = 4
	CapabilityLinkage                        Capability = 5
	CapabilityKernel                         Capability = 6
	CapabilityVector16                       Capability = 7
	CapabilityFloat16Buffer                  Capability = 8
	CapabilityFloat16                        Capability = 9
	CapabilityFloat64                        Capability = 10
	CapabilityInt64                          Capability = 11
	CapabilityInt64Atomics                   Capability = 12
	CapabilityImageBasic                     Capability = 13
	CapabilityImageReadWrite                 Capability = 14
	CapabilityPipes                          Capability = 17
	CapabilityGroups                         Capability = 18
	CapabilityDeviceEnqueue                  Capability = 19
	CapabilityLiteralSampler                 Capability = 20
	CapabilityInt16                          Capability = 22
	CapabilityGenericPointer                 Capability = 38
	CapabilityInt8                           Capability = 39
	CapabilitySampled1D                      Capability = 43
	CapabilityImage1D                        Capability = 44
	CapabilitySampledBuffer                  Capability = 46
	CapabilityImageBuffer                    Capability = 47
	CapabilityStorageImageExtendedFormats    Capability = 49
	CapabilityStorageImageReadWithoutFormat  Capability = 55
	CapabilityStorageImageWriteWithoutFormat Capability = 56
	CapabilitySubgroupDispatch               Capability = 58
	CapabilityGroupNonUniform                Capability = 61
	CapabilityGroupNonUniformVote            Capability = 62
	CapabilityGroupNonUniformArithmetic      Capability = 63
	CapabilityGroupNonUniformBallot          Capability = 64
	CapabilityGroupNonUniformShuffle         Capability = 65
	CapabilityGroupNonUniformShuffleRelative Capability = 66
	CapabilityGroupNonUniformClustered       Capability = 67
	CapabilityStorageBuffer16BitAccess       Capability = 4433
	CapabilityStorageBuffer8BitAccess        Capability = 4448
	CapabilityDenormPreserve                 Capability = 4464
	CapabilitySignedZeroInfNanPreserve       Capability = 4466
	CapabilityRoundingModeRTE                Capability = 4467
	CapabilityVulkanMemoryModel              Capability = 5345
	CapabilityVulkanMemoryModelDeviceScope   Capability = 5346
	CapabilityPhysicalStorageBufferAddresses Capability = 5347
	CapabilityAtomicFloat32MinMaxEXT         Capability = 5612
	CapabilityAtomicFloat64MinMaxEXT         Capability = 5613
	CapabilityAtomicFloat16MinMaxEXT         Capability = 5616
	CapabilityExpectAssumeKHR                Capability = 5629
	CapabilityDotProductInput4x8Bit          Capability = 6017
	CapabilityDotProductInput4x8BitPacked    Capability = 6018
	CapabilityDotProduct                     Capability = 6019
	CapabilityBitInstructions                Capability = 6025
	CapabilityGroupNonUniformRotateKHR       Capability = 6026
	CapabilityAtomicFloat32AddEXT            Capability = 6033
	CapabilityAtomicFloat64AddEXT            Capability = 6034
	CapabilityAtomicFloat16AddEXT            Capability = 6095
	CapabilityGroupUniformArithmeticKHR      Capability = 6400
)

// extension names the extension that brings c to SPIR-V 1.3, if one is needed.
func (c Capability) extension() string {
	switch c {
	case CapabilityStorageBuffer8BitAccess:
		return "SPV_KHR_8bit_storage"
	case CapabilityDenormPreserve, CapabilitySignedZeroInfNanPreserve, CapabilityRoundingModeRTE:
		return "SPV_KHR_float_controls"
	case CapabilityVulkanMemoryModel:
		return "SPV_KHR_vulkan_memory_model"
	case CapabilityPhysicalStorageBufferAddresses:
		return "SPV_KHR_physical_storage_buffer"
	case CapabilityAtomicFloat32AddEXT, CapabilityAtomicFloat64AddEXT:
		return "SPV_EXT_shader_atomic_float_add"
	case CapabilityAtomicFloat32MinMaxEXT, CapabilityAtomicFloat64MinMaxEXT:
		return "SPV_EXT_shader_atomic_float_min_max"
	case CapabilityDotProduct:
		return "SPV_KHR_integer_dot_product"
	}
	return ""
}

// Decoration qualifies an id or a member.
type Decoration uint32

// The values of Decoration in use.
const (
	DecorationSpecID              Decoration = 1
	DecorationBlock               Decoration = 2
	DecorationCPacked             Decoration = 10
	DecorationBuiltIn             Decoration = 11
	DecorationVolatile            Decoration = 21
	DecorationConstant            Decoration = 22
	DecorationCoherent            Decoration = 23
	DecorationNonWritable         Decoration = 24
	DecorationNonReadable         Decoration = 25
	DecorationSaturatedConversion Decoration = 28
	DecorationBinding             Decoration = 33
	DecorationDescriptorSet       Decoration = 34
	DecorationOffset              Decoration = 35
	DecorationFuncParamAttr       Decoration = 38
	DecorationFPRoundingMode      Decoration = 39
	DecorationFPFastMathMode      Decoration = 40
	DecorationLinkageAttributes   Decoration = 41
	DecorationNoContraction       Decoration = 42
	DecorationAlignment           Decoration = 44
	DecorationAlignmentID         Decoration = 46
	DecorationNoSignedWrap        Decoration = 4469
)

// Storage classes.
const (
	StorageUniformConstant       = 0
	StorageInput                 = 1
	StorageWorkgroup             = 4
	StorageCrossWorkgroup        = 5
	StorageFunction              = 7
	StorageGeneric               = 8
	StoragePushConstant          = 9
	StoragePhysicalStorageBuffer = 5349
)

// Addressing models.
const (
	AddressingPhysical64              = 2
	AddressingPhysicalStorageBuffer64 = 5348
)

// Memory models.
const (
	MemoryModelGLSL450 = 1
	MemoryModelOpenCL  = 2
	MemoryModelVulkan  = 3
)

// Execution models.
const (
	ModelGLCompute = 5
	ModelKernel    = 6
)

// Execution modes.
const (
	ModeLocalSize                = 17
	ModeInitializer              = 33
	ModeFinalizer                = 34
	ModeSubgroupSize             = 35
	ModeLocalSizeID              = 38
	ModeDenormPreserve           = 4459
	ModeSignedZeroInfNanPreserve = 4461
	ModeRoundingModeRTE          = 4462
)

// Built-in inputs.
const (
	BuiltInNumWorkgroups             = 24
	BuiltInWorkgroupSize             = 25
	BuiltInWorkgroupID               = 26
	BuiltInLocalInvocationID         = 27
	BuiltInGlobalInvocationID        = 28
	BuiltInLocalInvocationIndex      = 29
	BuiltInWorkDim                   = 30
	BuiltInGlobalSize                = 31
	BuiltInEnqueuedWorkgroupSize     = 32
	BuiltInGlobalOffset              = 33
	BuiltInGlobalLinearID            = 34
	BuiltInSubgroupSize              = 36
	BuiltInSubgroupMaxSize           = 37
	BuiltInNumSubgroups              = 38
	BuiltInNumEnqueuedSubgroups      = 39
	BuiltInSubgroupID                = 40
	BuiltInSubgroupLocalInvocationID = 41
	BuiltInSubgroupEqMask            = 4416
	BuiltInSubgroupGeMask            = 4417
	BuiltInSubgroupGtMask            = 4418
	BuiltInSubgroupLeMask            = 4419
	BuiltInSubgroupLtMask            = 4420
)

// Scopes.
const (
	ScopeCrossDevice = 0
	ScopeDevice      = 1
	ScopeWorkgroup   = 2
	ScopeSubgroup    = 3
	ScopeInvocation  = 4
)

// Bits of memory semantics.
const (
	SemanticsAcquire                = 0x0002
	SemanticsRelease                = 0x0004
	SemanticsAcquireRelease         = 0x0008
	SemanticsSequentiallyConsistent = 0x0010
	SemanticsUniformMemory          = 0x0040
	SemanticsWorkgroupMemory        = 0x0100
	SemanticsCrossWorkgroupMemory   = 0x0200
	SemanticsImageMemory            = 0x0800
	SemanticsMakeAvailable          = 0x2000
	SemanticsMakeVisible            = 0x4000
)

// Bits of memory operands.
const (
	AccessVolatile             = 0x0001
	AccessAligned              = 0x0002
	AccessMakePointerAvailable = 0x0008
	AccessMakePointerVisible   = 0x0010
	AccessNonPrivatePointer    = 0x0020
)

// Bits of loop control.
const (
	LoopUnroll            = 0x0001
	LoopDontUnroll        = 0x0002
	LoopDependencyLength  = 0x0008
	LoopMinIterations     = 0x0010
	LoopMaxIterations     = 0x0020
	LoopIterationMultiple = 0x0040
	LoopPeelCount         = 0x0080
	LoopPartialCount      = 0x0100
)

// Bits of image operands.
const (
	ImageOperandLod             = 0x0002
	ImageOperandNonPrivateTexel = 0x0400
)

// Image dimensions.
const (
	Dim1D     = 0
	Dim2D     = 1
	Dim3D     = 2
	DimBuffer = 5
)

// Image formats.
const (
	FormatUnknown     = 0
	FormatRgba32f     = 1
	FormatRgba16f     = 2
	FormatR32f        = 3
	FormatRgba8       = 4
	FormatRgba8Snorm  = 5
	FormatRg32f       = 6
	FormatRg16f       = 7
	FormatR16f        = 9
	FormatRgba16      = 10
	FormatRg16        = 12
	FormatRg8         = 13
	FormatR16         = 14
	FormatR8          = 15
	FormatRgba16Snorm = 16
	FormatRg16Snorm   = 17
	FormatRg8Snorm    = 18
	FormatR16Snorm    = 19
	FormatR8Snorm     = 20
	FormatRgba32i     = 21
	FormatRgba16i     = 22
	FormatRgba8i      = 23
	FormatR32i        = 24
	FormatRg32i       = 25
	FormatRg16i       = 26
	FormatRg8i        = 27
	FormatR16i        = 28
	FormatR8i         = 29
	FormatRgba32ui    = 30
	FormatRgba16ui    = 31
	FormatRgba8ui     = 32
	FormatR32ui       = 33
	FormatRg32ui      = 35
	FormatRg16ui      = 36
	FormatRg8ui       = 37
	FormatR16ui       = 38
	FormatR8ui        = 39
)

// Group operations.
const (
	GroupReduce          = 0
	GroupInclusiveScan   = 1
	GroupExclusiveScan   = 2
	GroupClusteredReduce = 3
)

// Linkage types.
const (
	LinkageExport  = 0
	LinkageImport  = 1
	LinkageOnceODR = 2
)

// Attributes of parameters.
const (
	ParamByVal   = 2
	ParamNoAlias = 4
	ParamNoWrite = 6
)

// FastMathFast is the bit of a fast-math mode that allows everything.
const FastMathFast = 0x10
