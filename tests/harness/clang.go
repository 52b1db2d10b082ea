package harness

import (
	"bytes"
	"os"
	"os/exec"
	"slices"
	"strings"

	"clinker/tests/cl"
)

const extensions = "--spirv-ext=+SPV_KHR_no_integer_wrap_decoration,+SPV_KHR_bit_instructions,+SPV_KHR_integer_dot_product," +
	"+SPV_KHR_subgroup_rotate,+SPV_KHR_uniform_group_instructions,+SPV_EXT_shader_atomic_float_add,+SPV_EXT_shader_atomic_float_min_max"

// NewILProgram makes a program of a SPIR-V module.
func (s *Session) NewILProgram(module []byte) (cl.Program, error) {
	return cl.Create[cl.Program]("clCreateProgramWithIL", s.Context, module, len(module))
}

// NewProgram makes a program of source that is to be built with the options. If CLINKER_TEST_CLANG holds options
// for Clang, such as -O2, the source goes through Clang and llvm-spirv, and the driver gets their module.
func (s *Session) NewProgram(source, options string) (cl.Program, error) {
	s.T.Helper()
	level := os.Getenv("CLINKER_TEST_CLANG")
	if level == "" {
		return s.Context.NewProgram(source)
	}
	clang := strings.Fields("clang-15 -x cl -c -w -target spir64 -emit-llvm -Xclang -no-opaque-pointers -o - -")
	module := []byte("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#line 1\n" + source)
	for _, command := range [][]string{slices.Concat(clang, strings.Fields(level), strings.Fields(options)), {"llvm-spirv-15", extensions, "-o", "-", "-"}} {
		var complaint strings.Builder
		tool := exec.CommandContext(s.T.Context(), command[0], command[1:]...)
		tool.Stdin, tool.Stderr = bytes.NewReader(module), &complaint
		var err error
		if module, err = tool.Output(); err != nil && tool.ProcessState == nil {
			return 0, err
		} else if err != nil {
			s.T.Skipf("%s cannot translate the source: %.300s", command[0], &complaint)
		}
	}
	return s.NewILProgram(module)
}
