package translate_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/translate"
	"clinker/translate/target"
)

func shaderIn(t *testing.T, version, source string) (*translate.Shader, string) {
	t.Helper()
	program, log, err := translate.Build(target.Portable(), source, "-cl-std=CL"+version)
	require.NoError(t, err, log)
	k := program.Kernels()[0]
	return firstShader(t, k, launchOf(k, 64))
}

func TestGenericPointersOfOneSpaceCostNothing(t *testing.T) {
	const source = `typedef struct { G float *in; float *sum; } job;
	void add(float *sum, float x) { *sum += x; }
	void run(const job *j, int n) { for (G float *p = j->in; p != j->in + n; p++) add(j->sum, *p); }
	void fill(float *to, volatile float *from) { for (int i = 0; i < 40; i++) to[i] = *from * i; }
	L float *either(L float *a, L float *b, int first) { return first ? a : b ? b : NULL; }
	kernel void k(global float *out, global float *in, local float *a, local float *b, int n) {
		float sum = 0, steps[40], whole, *alias = &whole;
		job j = {in, &sum};
		run(&j, n);
		fill(steps, &sum);
		*either(a, b, n & 1) = fract(steps[39], alias);
		*out = *a + whole;
	}`
	_, named := shaderIn(t, "1.2", "#define G global\n#define L local\n"+source)
	shader, generic := shaderIn(t, "2.0", "#define G\n#define L\n"+source)
	assert.Equal(t, strings.Count(named, "\n"), strings.Count(generic, "\n"), "%s\n%s", named, generic)
	assert.False(t, shader.Untraced)
}

func TestAccessesToVariablesAreTraced(t *testing.T) {
	for body, want := range map[string]translate.Access{
		"*out = fixed[1];": 0, "*out = counter;": translate.Reads, "counter = 1;": translate.Writes, "counter++;": translate.Reads | translate.Writes,
	} {
		shader, _ := shaderIn(t, "3.0", "int counter; const int fixed[] = {1, 2}; kernel void k(global int *out) {"+body+"}")
		assert.Equal(t, want, shader.VariableAccess, body)
		assert.False(t, shader.Untraced, body)
	}
}

func TestSubgroupOperationsStayWhereTheyAre(t *testing.T) {
	_, text := shaderIn(t, "3.1", `kernel void k(global int *out, int x) {
		int all = sub_group_reduce_add(x);
		out[get_global_id(0)] = get_global_id(0) & 1 ? sub_group_non_uniform_reduce_add(x) : all;
	}`)
	assert.Regexp(t, `(?s)OpGroupNonUniformIAdd.*OpBranchConditional.*OpGroupNonUniformIAdd`, text)
}

func TestTheDevicesOwnInstructionsAreUsed(t *testing.T) {
	_, text := shaderIn(t, "3.0", `kernel void k(global atomic_float *sum, local atomic_float *part, uint x) {
		atomic_store(part, 0.0f);
		atomic_fetch_add(sum, atomic_fetch_add(part, (float)dot_4x8packed_uu_uint(x, x)));
	}`)
	assert.Equal(t, 2, strings.Count(text, "OpAtomicFAddEXT"))
	assert.Contains(t, text, "OpUDot")
}
