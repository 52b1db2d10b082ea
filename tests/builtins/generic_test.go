package builtins_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"clinker/tests/cl"
	"clinker/tests/harness"
)

func TestGenericPointersAtRunTime(t *testing.T) {
	s := harness.Open(t)
	out := make([][8]int32, 4)
	s.Run(s.Kernel(`
	int space(const int *p) { return (to_global(p) != NULL) + 2 * (to_local(p) != NULL) + 4 * (to_private(p) != NULL); }
	kernel void k(global int8 *out, global int *inGlobal) {
		local int inLocal[2];
		int inPrivate[2] = {30, 31}, i = get_local_id(0);
		if (i == 0) inLocal[0] = 20, inLocal[1] = 21;
		barrier(CLK_LOCAL_MEM_FENCE);
		int *table[] = {inGlobal, inLocal, inPrivate, (local int *)0}, *loaded = table[i];
		int *chosen = i == 0 ? (int *)inGlobal : i == 1 ? (int *)inLocal : i == 2 ? (int *)inPrivate : NULL;
		int8 seen = (int8)(space(loaded), space(chosen), loaded == chosen, 0, 0, 0, 0, 0);
		if (chosen) {
			int *forged = (int *)((uintptr_t)chosen + sizeof(int));
			*forged += 100;
			seen.s34 = vload2(0, loaded);
			seen.s5 = atomic_fetch_add((atomic_int *)loaded, 1) + *chosen;
			seen.s6 = forged - loaded;
			seen.s7 = get_fence(loaded) == CLK_LOCAL_MEM_FENCE && (local int *)loaded == inLocal;
		}
		out[i] = seen;
	}`, "-cl-std=CL2.0"), cl.Global(4).In(4), out, []int32{10, 11})
	assert.Equal(t, [][8]int32{{1, 1, 1, 10, 111, 21, 1, 0}, {2, 2, 1, 20, 121, 41, 1, 1}, {4, 4, 1, 30, 131, 61, 1, 0}, {0, 0, 1}}, out)
}

const variables = `
int tentative, tentative;
global long table[3] = {1, 2};
long *cursor = table + 1;
constant int limits[] = {40, 50};
constant int *limit = limits;
global long *constant last = &table[2];
const int count = 2;
extern int tentative;
int *calls = (int[]){5};
int next(void) { static int step = 1; return (*calls += step) - step; }
kernel void step(void) { tentative += next(); *cursor += *limit; limit = limits + 1; ++*last; }
kernel void look(global long *out) {
	long copy[count] = {tentative, limit == &limits[1]};
	vstore4((long4)(copy[0], copy[1], table[1], table[2]), 0, out);
	printf("%s\n", "seen");
}`

func TestProgramScopeVariables(t *testing.T) {
	s := harness.Open(t)
	look := func(program cl.Program, steps int) []int64 {
		step, out := s.KernelOf(program, "step"), make([]int64, 4)
		for range steps {
			s.Do(cl.Launch(step, cl.Global(1)))
		}
		assert.Equal(t, "seen\n", s.Stdout(func() { s.Run(s.KernelOf(program, "look"), cl.Global(1), out) }))
		return out
	}
	first := s.Build(variables, "-cl-std=CL2.0")
	assert.Equal(t, []int64{5 + 6 + 7, 1, 2 + 40 + 50 + 50, 3}, look(first, 3))
	second := harness.Own(s.Context.LoadProgram(s.Device, harness.Must(first.Binary())(s)))(s)
	s.OK(second.Build(""))
	assert.Equal(t, []int64{0, 0, 2, 0}, look(second, 0), "each program has its own")
	assert.Equal(t, 4+24+8+8+4+8+4+4, harness.Must(cl.Query[int]("clGetProgramBuildInfo", first, s.Device, cl.PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE))(s))
}

func TestVariablesOutliveTheirReleasedProgram(t *testing.T) {
	s := harness.Open(t)
	program := harness.Must(s.Context.NewProgram("int table[64] = {[63] = 9}; kernel void k(global int *out) { out[get_global_id(0)] = table[63]; }"))(s)
	s.OK(program.Build("-cl-std=CL3.0"))
	k, gate, out := harness.Must(program.NewKernel("k"))(s), harness.Own(s.Context.NewUserEvent())(s), harness.Buffer(s, make([]int32, 4))
	s.OK(k.SetArgs(out))
	s.Do(cl.Launch(k, cl.Global(4)), gate)
	s.OK(cl.Release(k))
	s.OK(cl.Release(program))
	s.OK(gate.SetStatus(cl.COMPLETE))
	assert.Equal(t, slices.Repeat([]int32{9}, 4), harness.Read[int32](s, out))
}
