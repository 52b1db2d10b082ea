package il

import (
	"slices"

	"clinker/spirv"
	"clinker/translate/target"
)

// Support lists what a module may declare on a device.
type Support struct {
	InstructionSets, Extensions []string
	Capabilities                []spirv.Capability
}

const (
	openCLSet    = "OpenCL.std"
	debugInfoSet = "OpenCL.DebugInfo.100"
)

type capabilities = []spirv.Capability

// offers says what each extension or feature of OpenCL C brings to SPIR-V. The first rows need none.
var offers = []struct {
	needs        string
	extension    string
	capabilities capabilities
}{
	{"", "SPV_KHR_expect_assume", capabilities{
		spirv.CapabilityAddresses, spirv.CapabilityLinkage, spirv.CapabilityKernel, spirv.CapabilityVector16, spirv.CapabilityFloat16Buffer,
		spirv.CapabilityInt8, spirv.CapabilityInt16, spirv.CapabilityInt64, spirv.CapabilityExpectAssumeKHR,
	}},
	{"", "SPV_KHR_linkonce_odr", nil},
	{"", "SPV_KHR_no_integer_wrap_decoration", nil},
	{"", "SPV_KHR_non_semantic_info", nil},
	{"cl_khr_fp16", "", capabilities{spirv.CapabilityFloat16}},
	{"cl_khr_fp64", "", capabilities{spirv.CapabilityFloat64}},
	{"cl_khr_int64_base_atomics", "", capabilities{spirv.CapabilityInt64Atomics}},
	{"__opencl_c_images", "", capabilities{
		spirv.CapabilityImageBasic, spirv.CapabilityLiteralSampler, spirv.CapabilitySampled1D, spirv.CapabilityImage1D,
		spirv.CapabilitySampledBuffer, spirv.CapabilityImageBuffer,
	}},
	{"__opencl_c_read_write_images", "", capabilities{spirv.CapabilityImageReadWrite}},
	{"__opencl_c_generic_address_space", "", capabilities{spirv.CapabilityGenericPointer}},
	{"__opencl_c_work_group_collective_functions", "", capabilities{spirv.CapabilityGroups}},
	{"__opencl_c_subgroups", "", capabilities{spirv.CapabilityGroups, spirv.CapabilitySubgroupDispatch}},
	{"cl_khr_subgroup_non_uniform_vote", "", capabilities{spirv.CapabilityGroupNonUniform, spirv.CapabilityGroupNonUniformVote}},
	{"cl_khr_subgroup_ballot", "", capabilities{spirv.CapabilityGroupNonUniform, spirv.CapabilityGroupNonUniformBallot}},
	{"cl_khr_subgroup_non_uniform_arithmetic", "", capabilities{spirv.CapabilityGroupNonUniform, spirv.CapabilityGroupNonUniformArithmetic}},
	{"cl_khr_subgroup_clustered_reduce", "", capabilities{spirv.CapabilityGroupNonUniform, spirv.CapabilityGroupNonUniformClustered}},
	{"cl_khr_subgroup_shuffle", "", capabilities{spirv.CapabilityGroupNonUniform, spirv.CapabilityGroupNonUniformShuffle}},
	{"cl_khr_subgroup_shuffle_relative", "", capabilities{spirv.CapabilityGroupNonUniform, spirv.CapabilityGroupNonUniformShuffleRelative}},
	{"cl_khr_subgroup_rotate", "SPV_KHR_subgroup_rotate", capabilities{spirv.CapabilityGroupNonUniform, spirv.CapabilityGroupNonUniformRotateKHR}},
	{"cl_khr_extended_bit_ops", "SPV_KHR_bit_instructions", capabilities{spirv.CapabilityBitInstructions}},
	{"cl_khr_integer_dot_product", "SPV_KHR_integer_dot_product", capabilities{
		spirv.CapabilityDotProduct, spirv.CapabilityDotProductInput4x8Bit, spirv.CapabilityDotProductInput4x8BitPacked,
	}},
	{"cl_khr_work_group_uniform_arithmetic", "SPV_KHR_uniform_group_instructions", capabilities{spirv.CapabilityGroupUniformArithmeticKHR}},
	{"__opencl_c_ext_fp16_global_atomic_add", "SPV_EXT_shader_atomic_float16_add", capabilities{spirv.CapabilityAtomicFloat16AddEXT}},
	{"__opencl_c_ext_fp16_global_atomic_min_max", "SPV_EXT_shader_atomic_float_min_max", capabilities{spirv.CapabilityAtomicFloat16MinMaxEXT}},
	{"__opencl_c_ext_fp32_global_atomic_add", "SPV_EXT_shader_atomic_float_add", capabilities{spirv.CapabilityAtomicFloat32AddEXT}},
	{"__opencl_c_ext_fp64_global_atomic_add", "SPV_EXT_shader_atomic_float_add", capabilities{spirv.CapabilityAtomicFloat64AddEXT}},
	{"__opencl_c_ext_fp32_global_atomic_min_max", "SPV_EXT_shader_atomic_float_min_max", capabilities{spirv.CapabilityAtomicFloat32MinMaxEXT}},
	{"__opencl_c_ext_fp64_global_atomic_min_max", "SPV_EXT_shader_atomic_float_min_max", capabilities{spirv.CapabilityAtomicFloat64MinMaxEXT}},
}

// Supported returns what a device takes.
func Supported(t *target.Target) Support {
	s := Support{InstructionSets: []string{openCLSet, debugInfoSet}}
	abilities := slices.Concat(t.Extensions(), t.Features())
	for _, offer := range offers {
		if offer.needs != "" && !slices.Contains(abilities, offer.needs) {
			continue
		}
		if offer.extension != "" && !slices.Contains(s.Extensions, offer.extension) {
			s.Extensions = append(s.Extensions, offer.extension)
		}
		s.Capabilities = append(s.Capabilities, offer.capabilities...)
	}
	slices.Sort(s.Capabilities)
	s.Capabilities = slices.Compact(s.Capabilities)
	return s
}

func (s *Support) require(c spirv.Capability) {
	// llvm-spirv declares Shader, and with it Matrix, for bit instructions. A real shader has another memory model.
	if slices.Contains(s.Capabilities, c) || c <= spirv.CapabilityShader {
		return
	}
	for _, offer := range offers {
		if slices.Contains(offer.capabilities, c) {
			fail("capability %d needs %s, which the device lacks", c, offer.needs)
		}
	}
	if c == spirv.CapabilityPipes || c == spirv.CapabilityDeviceEnqueue {
		fail("pipes and device-side enqueue are not supported")
	}
	fail("capability %d is not supported", c)
}
