package translate_test

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/spirv/tools"
	"clinker/translate"
	"clinker/translate/ir"
	"clinker/translate/target"
)

func kernelOf(t *testing.T, device *target.Target, source string) *translate.Kernel {
	t.Helper()
	program, log, err := translate.Build(device, source, "")
	require.NoError(t, err, log)
	return program.Kernels()[0]
}

// launchOf gives each parameter a buffer of its own.
func launchOf(k *translate.Kernel, items uint64) *translate.Launch {
	l := &translate.Launch{Dims: 1, Global: [3]uint64{items, 1, 1}, Local: [3]uint32{64, 1, 1}}
	for i := range k.Params {
		l.Args = append(l.Args, translate.Arg{Address: uint64(i+1) << 32, Size: 1024})
	}
	return l
}

// firstShader compiles a launch's first part, verifying the IR after every pass, and disassembles it.
func firstShader(t *testing.T, k *translate.Kernel, l *translate.Launch) (*translate.Shader, string) {
	t.Helper()
	var plan translate.Plan
	k.Plan(l, &plan)
	shader, err := k.SpecializeObserved(&plan.Parts[0], func(pass string, f *ir.Func) { require.NoError(t, ir.Verify(f), pass) })
	require.NoError(t, err)
	require.NoError(t, tools.Validate(shader.Code))
	text, err := tools.Disassemble(shader.Code)
	require.NoError(t, err)
	return shader, text
}

func shaderOf(t *testing.T, device *target.Target, source string) (*translate.Shader, string) {
	t.Helper()
	k := kernelOf(t, device, source)
	return firstShader(t, k, launchOf(k, 64))
}

// memoryOperations lists a module's stores, barriers and loads from buffers, without the numbers of their operands.
func memoryOperations(text string) []string {
	operations := regexp.MustCompile(`Op(Store|ControlBarrier|MemoryBarrier|Load %float) .*`).FindAllString(text, -1)
	for i, operation := range operations {
		operations[i] = regexp.MustCompile(` %(\d+|float\S*)`).ReplaceAllString(operation, "")
	}
	return operations
}

const exchange = `kernel void k(global float *shared, global const float *in) {
	local float tile[64];
	size_t i = get_local_id(0);
	tile[i] = in[i];
	barrier(CLK_LOCAL_MEM_FENCE);
	shared[i] = tile[63 - i];
	barrier(CLK_GLOBAL_MEM_FENCE);
	shared[i + 64] = shared[63 - i];
}`

func TestBarriersOrderSharedAccesses(t *testing.T) {
	_, text := shaderOf(t, target.Portable(), exchange)
	// Both barriers acquire, release, and make available and visible: 0x6008, with 0x100 for local or 0x40 for global memory.
	assert.Equal(t, []string{
		"OpLoad Aligned 4",
		"OpStore NonPrivatePointer",
		"OpControlBarrier %uint_2 %uint_2 %uint_24840",
		"OpLoad NonPrivatePointer",
		"OpStore Aligned|NonPrivatePointer 4",
		"OpControlBarrier %uint_2 %uint_2 %uint_24648",
		"OpLoad Aligned|NonPrivatePointer 4",
		"OpStore Aligned|NonPrivatePointer 4",
	}, memoryOperations(text))
}

func TestSharedAccessesAreCoherentWithoutTheMemoryModel(t *testing.T) {
	_, text := shaderOf(t, target.Minimal(), exchange)
	assert.Contains(t, text, " 0 Coherent")
	_, text = shaderOf(t, target.Minimal(), `kernel void k(global float *p) { p[0] += 1; }`)
	assert.NotContains(t, text, "Coherent")
}

func TestVolatileIsCoherentAcrossTheDevice(t *testing.T) {
	_, text := shaderOf(t, target.Portable(), `kernel void k(volatile global float *p) { p[0] = p[1]; }`)
	assert.Equal(t, []string{
		"OpLoad Volatile|Aligned|MakePointerVisible|NonPrivatePointer 4 %uint_1",
		"OpStore Volatile|Aligned|MakePointerAvailable|NonPrivatePointer 4 %uint_1",
	}, memoryOperations(text))
}

func TestOnlyUnaliasedInputsAreReadOnly(t *testing.T) {
	k := kernelOf(t, target.Portable(), `kernel void k(global float *out, global float *in) { out[0] = in[0]; }`)
	l := launchOf(k, 64)
	_, text := firstShader(t, k, l)
	assert.Contains(t, text, "NonWritable")
	l.Args[1].Address = l.Args[0].Address + 512
	_, text = firstShader(t, k, l)
	assert.NotContains(t, text, "NonWritable")
}

func TestAccessesAreTracedToArguments(t *testing.T) {
	const none, r, w = translate.Access(0), translate.Reads, translate.Writes
	for body, want := range map[string][]translate.Access{
		"a[0] = b[0];":                                 {w, r, none},
		"atomic_inc(c);":                               {none, none, r | w},
		"*(get_global_id(0) ? a : b) = *c;":            {w, w, r},
		"for (global int *p = a; p < b; p++) *p = 1;":  {w, none, none},
		"*(global int *)(((size_t)a + 15) & ~15) = 1;": nil,
		"**(global int *global *)a = 1;":               nil,
	} {
		shader, _ := shaderOf(t, target.Portable(), "kernel void k(global int *a, global int *b, global int *c) {"+body+"}")
		if assert.Equal(t, want == nil, shader.Untraced, body) && want != nil {
			assert.Equal(t, want, shader.Access, body)
		}
	}
}

func TestNeighbouringAccessesAreCombinedWhereAligned(t *testing.T) {
	k := kernelOf(t, target.Portable(), `kernel void k(global float *out, global const float *in) {
		int i = get_global_id(0);
		for (int j = 0; j < 4; j++) out[4 * i + j] = in[4 * i + (3 - j)];
	}`)
	l := launchOf(k, 64)
	_, text := firstShader(t, k, l)
	assert.Equal(t, 2, strings.Count(text, "Aligned 16"), text)
	l.Args[0].Address += 4
	l.Args[1].Address += 8
	_, text = firstShader(t, k, l)
	assert.NotContains(t, text, "Aligned 16")
}

func TestCountedLoopsKeepArraysInRegisters(t *testing.T) {
	_, text := shaderOf(t, target.Portable(), `kernel void k(global float *p) {
		float a[4][8];
		for (int i = 0; i < 4; i++) for (int j = 0; j < 8; j++) a[i][j] = p[8 * i + j];
		for (int i = 0; i < 4; i++) for (int j = 0; j <= i; j++) p[8 * j + i] = a[i][j];
	}`)
	assert.NotContains(t, text, "OpTypeArray")
}

func TestLoopsThatCannotBeCountedAreKept(t *testing.T) {
	_, text := shaderOf(t, target.Portable(), `kernel void k(global int *p, int n) { for (int i = 0; i / n < 2; i++) p[i] = 1; }`)
	assert.Contains(t, text, "OpLoopMerge")
}

func TestPartsCoverALaunchOnce(t *testing.T) {
	k := kernelOf(t, target.Portable(), `kernel void k(global size_t *p) { p[get_global_id(0)] = get_group_id(0); }`)
	r := rand.New(rand.NewPCG(3, 4))
	var plan translate.Plan
	for range 300 {
		l := launchOf(k, 0)
		l.Dims = 3
		for d := range 3 {
			l.Global[d], l.Local[d] = 1+r.Uint64N(1<<r.IntN(10)), 1+r.Uint32N(2)*3
		}
		k.Plan(l, &plan)
		var items uint64
		for _, part := range plan.Parts {
			items += part.Items()
		}
		require.Equal(t, l.Global[0]*l.Global[1]*l.Global[2], items, "%v", l)
	}
}

func TestPlanningAllocatesNothing(t *testing.T) {
	k := kernelOf(t, target.Portable(), `kernel void k(global float *p, local float *q) { p[get_global_id(0)] = 1; }`)
	l := launchOf(k, 1<<20+3)
	l.Local = [3]uint32{}
	var plan translate.Plan
	assert.Zero(t, testing.AllocsPerRun(10, func() { k.Plan(l, &plan) }))
}

func TestArmsOfASwitchShareTheirWork(t *testing.T) {
	_, text := shaderOf(t, target.Portable(), `kernel void k(global uint *x, uint a, uint b) {
		switch (x[0]) {
		case 0: x[1] = popcount(a ^ b); x[2] = popcount(x[2]); break;
		case 1: x[2] = popcount(a ^ b); x[1] = popcount(x[2]); break;
		case 2: x[3] = popcount(a ^ b) + popcount(a);
		}
	}`)
	before, arms, _ := strings.Cut(text, "OpSwitch")
	assert.Equal(t, 1, strings.Count(before, "OpBitCount"))
	assert.Equal(t, 3, strings.Count(arms, "OpBitCount"))
}

func TestVectorLoadsUseTheBuffersAlignment(t *testing.T) {
	for index, want := range map[string]string{"0": "OpLoad %v4uint", "2": "OpLoad %v2uint", "1": "OpLoad %uint"} {
		_, text := shaderOf(t, target.Portable(), `kernel void k(global uint4 *out, global uint *in) {
			out[get_global_id(0)] = vload4(get_global_id(0), in + `+index+`);
		}`)
		assert.Regexp(t, want+` \S+ Aligned`, text, index)
	}
}

func TestACPULoadsALoopsLimitOnceIfNothingWritesIt(t *testing.T) {
	cpu := target.Portable()
	cpu.CPU = true
	for body, want := range map[string]int{
		"for (int i = 0; i < ends[x]; i++) out[i] = i;":                1,
		"for (int i = 0; i < ends[ends[x]]; i++) out[i] = i;":          2,
		"for (int i = 0; i < ends[x]; i++) ends[i] = i;":               0,
		"for (int i = 0; i < ends[i]; i++) out[i] = i;":                0,
		"for (int i = 0; i < x && i < ends[x]; i++) out[i] = ends[0];": 0,
	} {
		_, text := shaderOf(t, cpu, "kernel void k(global int *out, global int *ends, int x) {"+body+"}")
		before, _, loops := strings.Cut(text, "OpLoopMerge")
		assert.True(t, loops, body)
		assert.Equal(t, want, strings.Count(before, "Aligned 4"), body)
	}
}

func TestFewerGroupsAreMergedIfTheyReadABufferTwice(t *testing.T) {
	const items = 64 << 20
	for second, want := range map[string]uint64{"in": 2, "other": 4} {
		k := kernelOf(t, target.Portable(), `kernel void k(global int *out, global int *in, global int *other, int n) {
			int first = get_group_id(0) * n, sum = 0;
			for (int i = get_local_id(0); i < n; i += 64) sum += in[first + i];
			for (int i = get_local_id(0); i < n; i += 64) out[first + i] = `+second+`[first + i] - sum;
		}`)
		var plan translate.Plan
		k.Plan(launchOf(k, items), &plan)
		assert.Equal(t, items/64/want, plan.Parts[0].Groups[0], second)
	}
}

func TestGPUsLeaveOnlySomeFormatsToTheirSamplers(t *testing.T) {
	const rgba, srgba, sbgra, snorm8, unorm8, float = 0x10b5, 0x10c1, 0x10c2, 0x10d0, 0x10d2, 0x10de
	nvidia := target.Portable()
	nvidia.Driver = target.NVIDIA
	k := kernelOf(t, nvidia, `kernel void k(global float4 *p, read_only image2d_t image) {
		const sampler_t linear = CLK_FILTER_LINEAR | CLK_ADDRESS_CLAMP_TO_EDGE;
		*p = read_imagef(image, linear, p->xy);
	}`)
	for format, want := range map[[2]uint32]bool{
		{rgba, unorm8}: true, {rgba, float}: true, {rgba, snorm8}: false, {srgba, unorm8}: false, {sbgra, unorm8}: false,
	} {
		l := launchOf(k, 64)
		l.Args[1].Image = translate.ImageArg{ChannelOrder: format[0], ChannelType: format[1]}
		_, text := firstShader(t, k, l)
		assert.Equal(t, want, strings.Contains(text, "OpImageSample"), "%x", format)
	}
}
