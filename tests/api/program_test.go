package api

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/tests/cl"
	"clinker/tests/harness"
)

// stored runs a program's kernel "store", which writes one int.
func stored(s *harness.Session, program cl.Program) int32 {
	s.T.Helper()
	out := []int32{-1}
	s.Run(s.KernelOf(program, "store"), cl.Global(1), out)
	return out[0]
}

const storeSource = `kernel void store(global int *out) { *out = VALUE; }`

func buildInfo[T any](s *harness.Session, program cl.Program, param int) T {
	s.T.Helper()
	return harness.Must(cl.Query[T]("clGetProgramBuildInfo", program, s.Device, param))(s)
}

func TestSourceInPiecesWithLengths(t *testing.T) {
	s := harness.Open(t)
	var pinner runtime.Pinner
	defer pinner.Unpin()
	pieces := cl.Pointers(&pinner, []string{"kernel void sto-not-this", "re(global int *out) ", "{ *out = 7; }"})
	program := harness.Own(cl.Create[cl.Program]("clCreateProgramWithSource", s.Context, 3, pieces, []int{15, 0, 13}))(s)
	assert.Equal(t, "kernel void store(global int *out) { *out = 7; }", harness.Info[string](s, program, cl.PROGRAM_SOURCE))
	assert.EqualValues(t, cl.BUILD_NONE, buildInfo[int32](s, program, cl.PROGRAM_BUILD_STATUS))
	s.OK(program.Build(""))
	assert.EqualValues(t, 7, stored(s, program))
}

func TestFailedBuildHasALogAndCanBeRepeated(t *testing.T) {
	s := harness.Open(t)
	program := harness.Own(s.Context.NewProgram("\n" + storeSource))(s)
	require.ErrorIs(t, program.Build(""), cl.BUILD_PROGRAM_FAILURE)
	assert.EqualValues(t, cl.BUILD_ERROR, buildInfo[int32](s, program, cl.PROGRAM_BUILD_STATUS))
	assert.Regexp(t, `:2:45: .*undeclared identifier 'VALUE'`, harness.Must(program.Log())(s))

	s.OK(program.Build("-D VALUE=3"))
	assert.EqualValues(t, cl.BUILD_SUCCESS, buildInfo[int32](s, program, cl.PROGRAM_BUILD_STATUS))
	assert.Equal(t, "-D VALUE=3", buildInfo[string](s, program, cl.PROGRAM_BUILD_OPTIONS))
	assert.NotContains(t, harness.Must(program.Log())(s), "undeclared")
	assert.EqualValues(t, 3, stored(s, program))
}

func TestIncludedFileIsReadAtEachBuild(t *testing.T) {
	s := harness.Open(t)
	folder := t.TempDir()
	for want, text := range []string{"#define VALUE 0", "#define VALUE 1"} {
		s.OK(os.WriteFile(filepath.Join(folder, "value.h"), []byte(text), 0o600))
		assert.EqualValues(t, want, stored(s, s.Build("#include \"value.h\"\n"+storeSource, "-I", folder)))
	}
}

func TestBuildCallback(t *testing.T) {
	s := harness.Open(t)
	program, called := harness.Own(s.Context.NewProgram(storeSource))(s), make(chan bool, 1)
	function, data := cl.ObjectCallback(func() { called <- true })
	s.OK(cl.Call("clBuildProgram", program, 1, &s.Device, "-DVALUE=4", function, data))
	receive(t, called, "the build callback")
	assert.EqualValues(t, 4, stored(s, program))
}

func TestBinaryRunsInAnotherContext(t *testing.T) {
	s, other := harness.Open(t), harness.Open(t)
	binary := harness.Must(s.Build(storeSource, "-DVALUE=5").Binary())(s)
	program := harness.Own(other.Context.LoadProgram(other.Device, binary))(other)
	assert.EqualValues(t, cl.PROGRAM_BINARY_TYPE_EXECUTABLE, buildInfo[uint32](other, program, cl.PROGRAM_BINARY_TYPE))
	other.OK(program.Build(""))
	assert.EqualValues(t, 5, stored(other, program))

	for _, broken := range [][]byte{noise(1, 200), binary[:len(binary)/2], binary[:len(binary)-1]} {
		_, err := s.Context.LoadProgram(s.Device, broken)
		assert.ErrorIs(t, err, cl.INVALID_BINARY)
	}
}

func TestCompileAndLink(t *testing.T) {
	s := harness.Open(t)
	var pinner runtime.Pinner
	defer pinner.Unpin()
	header := harness.Own(s.Context.NewProgram("int twice(int x);"))(s)
	compile := func(source string) cl.Program {
		program := harness.Own(s.Context.NewProgram("#include \"twice.h\"\n" + source))(s)
		s.OK(cl.Call("clCompileProgram", program, 0, nil, "-DVALUE=twice(21)", 1, &header, cl.Pointers(&pinner, []string{"twice.h"}), nil, nil))
		return program
	}
	link := func(options string, inputs ...cl.Program) cl.Program {
		return harness.Own(cl.Create[cl.Program]("clLinkProgram", s.Context, 0, nil, options, len(inputs), inputs, nil, nil))(s)
	}
	library := link("-create-library", compile("int twice(int x) { return 2 * x; }"))
	assert.EqualValues(t, cl.PROGRAM_BINARY_TYPE_LIBRARY, buildInfo[uint32](s, library, cl.PROGRAM_BINARY_TYPE))
	assert.EqualValues(t, 42, stored(s, link("", compile(storeSource), library)))
}

func TestKernelInfo(t *testing.T) {
	s := harness.Open(t)
	program := s.Build(addSource+`
		kernel __attribute__((reqd_work_group_size(4, 2, 1))) void tiled(global const float4 *restrict in, global float4 *out) {
			local float4 tile[8];
			tile[get_local_id(0)] = in[get_global_id(0)];
			barrier(CLK_LOCAL_MEM_FENCE);
			out[get_global_id(0)] = tile[in[0].x > 0 ? 7 : 0];
		}`, "-cl-kernel-arg-info")
	assert.ElementsMatch(t, []string{"add", "tiled"}, strings.Split(harness.Info[string](s, program, cl.PROGRAM_KERNEL_NAMES), ";"))
	kernels, count := make([]cl.Kernel, 2), uint32(0)
	s.OK(cl.Call("clCreateKernelsInProgram", program, 2, kernels, &count))
	assert.EqualValues(t, 2, count)
	for _, kernel := range kernels {
		assert.Equal(t, program, harness.Info[cl.Program](s, harness.Own(kernel, nil)(s), cl.KERNEL_PROGRAM))
	}

	tiled := s.KernelOf(program, "tiled")
	assert.Equal(t, "tiled", harness.Info[string](s, tiled, cl.KERNEL_FUNCTION_NAME))
	assert.EqualValues(t, 2, harness.Info[uint32](s, tiled, cl.KERNEL_NUM_ARGS))
	assert.Equal(t, [3]int{4, 2, 1}, harness.Must(cl.Query[[3]int]("clGetKernelWorkGroupInfo", tiled, s.Device, cl.KERNEL_COMPILE_WORK_GROUP_SIZE))(s))
	assert.GreaterOrEqual(t, harness.Must(cl.Query[int]("clGetKernelWorkGroupInfo", tiled, nil, cl.KERNEL_LOCAL_MEM_SIZE))(s), 128)
	assert.Equal(t, "in", harness.Must(cl.Query[string]("clGetKernelArgInfo", tiled, 0, cl.KERNEL_ARG_NAME))(s))
	assert.Equal(t, "float4*", harness.Must(cl.Query[string]("clGetKernelArgInfo", tiled, 0, cl.KERNEL_ARG_TYPE_NAME))(s))
	assert.EqualValues(t, cl.KERNEL_ARG_TYPE_CONST|cl.KERNEL_ARG_TYPE_RESTRICT,
		harness.Must(cl.Query[uint64]("clGetKernelArgInfo", tiled, 0, cl.KERNEL_ARG_TYPE_QUALIFIER))(s))
}

func TestClonedKernelHasItsOwnArguments(t *testing.T) {
	s := harness.Open(t)
	add, buffer := s.Kernel(addSource), harness.Buffer(s, []int32{0})
	s.OK(add.SetArgs(buffer, int32(1)))
	clone := harness.Own(cl.Create[cl.Kernel]("clCloneKernel", add))(s)
	s.OK(add.SetArg(1, int32(10)))
	s.Do(cl.Launch(add, cl.Global(1)))
	s.Do(cl.Launch(clone, cl.Global(1)))
	assert.Equal(t, []int32{11}, harness.Read[int32](s, buffer))
}
