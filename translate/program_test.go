package translate_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/translate"
	"clinker/translate/target"
)

const oneLine = `kernel void add(global float *a, global const float *b) { a[get_global_id(0)] += sin(b[0]) * M_PI_F; }`

func built(t testing.TB, source, options string) *translate.Program {
	t.Helper()
	program, log, err := translate.Build(target.Portable(), source, options)
	require.NoError(t, err, log)
	return program
}

func objects(t testing.TB, sources ...string) (compiled []*translate.Program) {
	t.Helper()
	for _, source := range sources {
		object, log, err := translate.Compile(target.Portable(), source, "", map[string]string{"shared.h": "inline int twice(int x) { return 2 * x; }"})
		require.NoError(t, err, log)
		compiled = append(compiled, object)
	}
	return compiled
}

func linked(t testing.TB, options string, inputs ...*translate.Program) *translate.Program {
	t.Helper()
	program, log, err := translate.Link(target.Portable(), options, inputs)
	require.NoError(t, err, log)
	return program
}

func TestBuildDescribesKernels(t *testing.T) {
	const source = `kernel void b(global int *p) { local char c[5]; local int i[8]; int t[100]; t[*p] = c[*p] + i[*p]; *p = t[1]; }
		kernel void a(global int *p) { local float f; f = 1; b(p); b(p); }`
	program := built(t, source, "")
	assert.Equal(t, translate.Executable, program.Kind())
	assert.Equal(t, []*translate.Kernel{program.Kernel("b"), program.Kernel("a")}, program.Kernels())
	assert.Nil(t, program.Kernel("c"))
	assert.EqualValues(t, 40, program.Kernel("b").LocalBytes)
	assert.EqualValues(t, 44, program.Kernel("a").LocalBytes)
	assert.EqualValues(t, 400, program.Kernel("a").PrivateBytes)
	assert.True(t, program.Kernel("a").UniformGroups)
	assert.False(t, built(t, source, "-cl-std=CL3.0").Kernel("a").UniformGroups)
}

func TestBuildFailures(t *testing.T) {
	for _, c := range []struct {
		source, options, log string
		err                  error
	}{
		{oneLine, "-cl-fast", "error: unknown compiler option '-cl-fast'\n", translate.ErrOptions},
		{"#warning w", "-Werror", "<source>:1:2: error: w\n#warning w\n ^\n", translate.ErrBuild},
		{"void f();\nkernel void k() { f(); }", "", "<source>:1:6: error: undefined reference to function 'f'\nvoid f();\n     ^\n", translate.ErrBuild},
	} {
		program, log, err := translate.Build(target.Portable(), c.source, c.options)
		assert.Nil(t, program)
		assert.ErrorIs(t, err, c.err)
		assert.Equal(t, c.log, log)
	}
}

func TestAFaultOfTheCompilerFailsOnlyTheBuild(t *testing.T) {
	_, log, err := translate.Build(nil, oneLine, "")
	assert.ErrorIs(t, err, translate.ErrBuild)
	assert.Contains(t, log, "Please report it")
}

func TestLinkJoinsUnits(t *testing.T) {
	units := objects(t,
		"#include \"shared.h\"\nstatic int own() { return 1000; } constant int table[] = {200, 7}; int helper() { return twice(own()); }",
		"#include \"shared.h\"\nstatic int own() { return 15; } extern constant int table[]; int helper(); void missing();"+
			"void unused() { missing(); } kernel void k(global int *p) { *p = helper() + table[0] + twice(own()); }")
	assert.Equal(t, translate.Object, units[1].Kind())
	assert.Empty(t, units[1].Kernels())
	library := linked(t, "-create-library -enable-link-options", units[0])
	assert.Equal(t, translate.Library, library.Kind())

	k := linked(t, "-cl-fast-relaxed-math", units[1], library).Kernel("k")
	_, text := firstShader(t, k, launchOf(k, 64))
	assert.Contains(t, text, "2230")
}

func TestLinkErrors(t *testing.T) {
	var chain strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&chain, "void f%d() { f%d(); }\n", i+1, i)
	}
	for want, sources := range map[string][]string{
		"multiple definitions of function 'k'":   {"kernel void k() {}", "kernel void k() {}"},
		"multiple definitions of variable 'x'":   {"constant int x = 1;", "constant int x = 1;"},
		"undefined reference to function 'f'":    {"static void f() {}", "void f(); kernel void k() { f(); }"},
		"undefined reference to variable 'x'":    {"extern constant int x; constant int *constant p = &x; kernel void k(global int *o) { *o = *p; }"},
		"function 'f' is declared with other":    {"void f(long x) {}", "void f(int); kernel void k() { f(1); }"},
		"variable 'x' is declared with another":  {"constant int x = 1;", "extern constant long x; kernel void k(global int *o) { *o = x; }"},
		"recursion is not supported":             {"void g(); void f() { g(); }", "void f(); void g() { f(); } kernel void k() { f(); }"},
		"calls are nested more than":             {"void f0() {}" + chain.String() + "kernel void k() { f5000(); }"},
		"uses 40000 bytes of local memory, but ": {"kernel void k(global int *o) { local int x[10000]; *o = x[*o]; }"},
	} {
		_, log, err := translate.Link(target.Portable(), "", objects(t, sources...))
		assert.ErrorIs(t, err, translate.ErrBuild, want)
		assert.Contains(t, log, want)
	}
	_, _, err := translate.Link(target.Portable(), "", []*translate.Program{built(t, oneLine, "")})
	assert.ErrorIs(t, err, translate.ErrBuild)
	_, _, err = translate.Link(target.Portable(), "-DX", objects(t, oneLine))
	assert.ErrorIs(t, err, translate.ErrOptions)
}

// manyKernels is a source of about 400 bytes for each kernel.
func manyKernels(count int) string {
	var source strings.Builder
	for i := range count {
		source.WriteString(strings.ReplaceAll(`#define MIX@(a, b) (rotate((a) ^ (b), 7u) + @u)
typedef struct { uint key[4]; float4 weight; } State@;
uint step@(State@ *s, int n) {
	for (int i = 0; i < n; i++) s->key[i & 3] = MIX@(s->key[(i + 1) & 3], MIX@(i, 3u));
	return s->weight.x > 0.5f ? s->key[0] : convert_uint(dot(s->weight, s->weight));
}
kernel void k@(global State@ *in, global uint *out) { State@ s = in[get_global_id(0)]; *out = step@(&s, *out); }
`, "@", fmt.Sprint(i)))
	}
	return source.String()
}

// Memory stands in for time, which a busy machine cannot measure.
func TestBuildGrowsLinearly(t *testing.T) {
	allocated := func(source string) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		built(t, source, "")
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	built(t, manyKernels(1)+oneLine, "")
	assert.Less(t, allocated(oneLine), uint64(64<<10))
	assert.Less(t, allocated(manyKernels(1000)), 12*allocated(manyKernels(100)))
}

func BenchmarkBuild(b *testing.B) {
	for _, c := range []struct{ name, source string }{{"one-line", oneLine}, {"1x", manyKernels(400)}, {"10x", manyKernels(4000)}} {
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(int64(len(c.source)))
			b.ReportAllocs()
			for b.Loop() {
				built(b, c.source, "")
			}
		})
	}
}
