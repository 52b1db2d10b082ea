package il

import (
	_ "embed"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"clinker/spirv"
	"clinker/tests/cl"
	"clinker/tests/harness"
)

var specialized = module{
	decorations: `OpDecorate %factor SpecId 7 OpDecorate %adds SpecId 8 OpDecorate %elsewhere LinkageAttributes "elsewhere" Import`,
	globals:     `%factor = OpSpecConstant %short 2 %adds = OpSpecConstantFalse %bool %wide = OpSpecConstantOp %int UConvert %factor %extra = OpSpecConstantOp %int Select %adds %c1 %c0`,
	functions:   `%elsewhere = OpFunction %int None %unary %n = OpFunctionParameter %int OpFunctionEnd`,
	body:        `%product = OpIMul %int %a %wide %r = OpIAdd %int %product %extra`,
}

func setConstant(program cl.Program, id int, value ...byte) error {
	return cl.Call("clSetProgramSpecializationConstant", program, id, len(value), value)
}

func TestSpecializationConstants(t *testing.T) {
	s := harness.Open(t)
	program := build(s, specialized)
	s.OK(setConstant(program, 7, 1, 1))
	assert.EqualValues(t, 20, run(s, program, 10, 0), "a value counts from the next build on")
	s.OK(setConstant(program, 8, 200))
	s.OK(program.Build(""))
	assert.EqualValues(t, 2571, run(s, program, 10, 0))

	loaded := harness.Own(s.Context.LoadProgram(s.Device, harness.Must(program.Binary())(s)))(s)
	s.OK(loaded.Build(""))
	assert.EqualValues(t, 2571, run(s, loaded, 10, 0))

	assert.ErrorIs(t, setConstant(program, 9, 1), cl.INVALID_SPEC_ID)
	assert.ErrorIs(t, setConstant(program, 7, 1), cl.INVALID_VALUE)
	assert.ErrorIs(t, setConstant(program, 7), cl.INVALID_VALUE)
	assert.ErrorIs(t, setConstant(loaded, 7, 1, 1), cl.INVALID_PROGRAM)
}

func compiled(s *harness.Session, program cl.Program) cl.Program {
	s.T.Helper()
	s.OK(cl.Call("clCompileProgram", program, 0, nil, nil, 0, nil, nil, nil, nil))
	return program
}

func link(s *harness.Session, inputs ...cl.Program) (cl.Program, error) {
	program, err := cl.Create[cl.Program]("clLinkProgram", s.Context, 0, nil, nil, len(inputs), inputs, nil, nil)
	return harness.Own(program, nil)(s), err
}

// mixedUnits are a module, source and a module, each of which calls the next. The kernel gives (5a + 100) * -1 * 3.
func mixedUnits(s *harness.Session) []cl.Program {
	main := specialized
	main.body = `%product = OpIMul %int %a %wide %r = OpFunctionCall %int %elsewhere %product`
	first := create(s, main.text())
	s.OK(setConstant(first, 7, 5, 0))
	return []cl.Program{
		compiled(s, first),
		compiled(s, harness.Own(s.Context.NewProgram(`int negated(int); extern constant int three;
			int elsewhere(int x) { return negated(x + 100) * three; }`))(s)),
		compiled(s, create(s, library(module{
			decorations: `OpDecorate %f LinkageAttributes "negated" LinkOnceODR OpDecorate %three LinkageAttributes "three" LinkOnceODR`,
			globals:     `%three = OpVariable %constant UniformConstant %c3`,
			functions:   `%f = OpFunction %int None %unary %n = OpFunctionParameter %int %l = OpLabel %m = OpSNegate %int %n OpReturnValue %m OpFunctionEnd`,
		}))),
	}
}

func TestModulesLinkWithEachOtherAndWithSource(t *testing.T) {
	s := harness.Open(t)
	units := mixedUnits(s)
	assert.Equal(t, minus(330), run(s, harness.Must(link(s, append(units, units[2])...))(s), 2, 0))
	for want, inputs := range map[string][]cl.Program{
		"undefined reference to function 'negated'": units[:2], "multiple definitions of kernel 'k'": append(units, units[0]),
	} {
		program, err := link(s, inputs...)
		assert.ErrorIs(t, err, cl.LINK_PROGRAM_FAILURE)
		assert.Contains(t, harness.Must(program.Log())(s), want)
	}
}

// storedBinary was linked from mixedUnits, for a device with double and no other option. Never make it again.
//
//go:embed testdata/format1.bin
var storedBinary []byte

func TestTheFirstFormatStillRuns(t *testing.T) {
	s := harness.Open(t)
	s.Need("cl_khr_fp64")
	program := harness.Own(s.Context.LoadProgram(s.Device, storedBinary))(s)
	s.OK(program.Build(""))
	assert.Equal(t, minus(330), run(s, program, 2, 0))
}

// A Vulkan driver may crash on a write to an image that the shader declares as sampled.
func TestAForgedImageGivesAValidShader(t *testing.T) {
	assert.True(t, try(t, assemble(t, `OpCapability Addresses OpCapability Kernel OpCapability ImageBasic
		OpMemoryModel Physical64 OpenCL OpEntryPoint Kernel %k "k"
		%void = OpTypeVoid %int = OpTypeInt 32 0 %float = OpTypeFloat 32 %float4 = OpTypeVector %float 4
		%read = OpTypeImage %void 2D 0 0 0 0 Unknown ReadOnly %written = OpTypeImage %void 1D 0 0 0 0 Unknown WriteOnly
		%type = OpTypeFunction %void %read %at = OpConstantNull %int %texel = OpConstantNull %float4
		%k = OpFunction %void None %type %image = OpFunctionParameter %read %entry = OpLabel
		%forged = OpCopyObject %written %image OpImageWrite %forged %at %texel OpReturn OpFunctionEnd`)))
}

func TestQueries(t *testing.T) {
	s := harness.Open(t)
	const setsQuery, capabilitiesQuery = 0x12B9, 0x12BB
	assert.Equal(t, "SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2 SPIR-V_1.3 SPIR-V_1.4", harness.Info[string](s, s.Device, cl.DEVICE_IL_VERSION))
	sets := harness.Must(cl.InfoList[uintptr](s.Device, setsQuery))(s)
	assert.Equal(t, "OpenCL.std", unix.BytePtrToString(&cl.BytesAt(sets[0], 1)[0]))
	capabilities := harness.Must(cl.InfoList[spirv.Capability](s.Device, capabilitiesQuery))(s)
	assert.Equal(t, s.Has("cl_khr_fp64"), slices.Contains(capabilities, spirv.CapabilityFloat64))

	m := module{decorations: `OpExecutionMode %k LocalSize 4 2 1 OpName %out "words"`, body: `%r = OpCopyObject %int %a`}
	program := build(s, m)
	assert.Equal(t, assemble(t, m.text()), harness.Must(cl.InfoList[byte](program, cl.PROGRAM_IL))(s))
	kernel := s.KernelOf(program, "k")
	assert.Equal(t, [3]int{4, 2, 1}, harness.Must(cl.Query[[3]int]("clGetKernelWorkGroupInfo", kernel, s.Device, cl.KERNEL_COMPILE_WORK_GROUP_SIZE))(s))
	assert.Equal(t, "words", harness.Must(cl.Query[string]("clGetKernelArgInfo", kernel, 0, cl.KERNEL_ARG_NAME))(s))
}

func TestBadModulesAreRefused(t *testing.T) {
	s := harness.Open(t)
	good := module{body: `%r = OpCopyObject %int %a`}.text()
	whole := assemble(t, good)
	later := slices.Clone(whole)
	later[5] = 5
	for _, data := range [][]byte{nil, []byte("kernel void k() {}"), whole[:20], whole[:len(whole)-1], whole[:len(whole)-12], later} {
		_, err := s.NewILProgram(data)
		assert.ErrorIs(t, err, cl.INVALID_VALUE)
	}
	for want, text := range map[string]string{
		"compile it for spir64":         strings.Replace(good, "Physical64", "Physical32", 1),
		"a shader":                      strings.Replace(good, "Physical64 OpenCL", "Logical GLSL450", 1),
		"pipes":                         "OpCapability Pipes" + good,
		`"SPV_INTEL_x" is not`:          `OpExtension "SPV_INTEL_x"` + good,
		"used before it is defined":     module{body: `%r = OpIAdd %int %r %a`}.text(),
		"wrong type":                    module{body: `%r = OpIAdd %int %x %y`}.text(),
		"no label":                      module{body: `OpBranch %a %l = OpLabel`}.text(),
		"index 2 is outside":            module{body: `%p = OpUndef %pair %r = OpCompositeExtract %int %p 2`}.text(),
		"constants are nested":          module{globals: `%r = OpSpecConstantOp %int Not %r`}.text(),
		"more than 16384 scalars":       module{globals: `%n = OpConstant %int 99999 %big = OpTypeArray %int %n`, body: `%r = OpUndef %big`}.text(),
		"recursion is not supported":    module{body: `%v = OpFunctionCall %void %k %out %r = OpCopyObject %int %a`}.text(),
		"no built-in sin for operands ": module{body: `%r = OpExtInst %int %std sin %a`}.text(),
	} {
		err := create(s, text).Build("")
		require.ErrorIs(t, err, cl.BUILD_PROGRAM_FAILURE, want)
		assert.ErrorContains(t, err, want)
	}
}
