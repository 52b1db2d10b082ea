package translate_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/translate"
	"clinker/translate/target"
)

func TestLimitsThatFailTheBuild(t *testing.T) {
	for _, c := range []struct {
		pattern string
		n       int
		want    string
	}{
		{"int f0(int x) { return x * x; } «int f`(int x) { return f@(f@(x)); }» K{ *p = f@(x); }", 100, "operations once its calls are inlined"},
		{"void f(); K{ f(); } void f() { f(); }", 0, "recursion is not supported"},
		{"K{ int a[@]; a[x] = 1; *p = a[*p]; }", 1 << 20, "uses 4194304 bytes of private memory, but the device has 524288"},
		{"typedef char huge[1L << 40][@];", 1 << 20, "too large"},
		{"constant char a[@] = {1};", 1 << 29, "exceed 268435456 bytes"},
		{"K{ switch (x) { case 0 ... @: *p = 1; } }", 1 << 20, "4096"},
		{"K{ int a[@] = {[0 ... @ - 1] = x}; }", 1 << 26, "range"},
		{shapes["overloads"], 2100, "more than 2048 overloads"},
		{"K{ «l@:;» }", 70_000, "65536"},
		// These show only once calls are inlined and dead code is gone.
		{"K{ «if (p[@]) { p[x] = @;» «}» }", 1100, "nested more than 1023 deep"},
		{"void f0(global int *p) {} «void f`(global int *p) {" + strings.Repeat("if (p[0]++) ", 1000) + "f@(p); }» K{ f@(p); }", 20, "nested more than"},
		{"int f(int x) { int a[50000]; a[x] = 1; return a[x * x]; } K{ «x = f(x + @);» *p = x; }", 20, "bytes of private memory"},
		{"float16 f(float16 x) { «x = tgamma(x);» return x; } K{ float16 v = x; «v = f(v);» *(global float16 *)p = v; }", 90, "more than 8388608 instructions"},
	} {
		_, log, err := translate.Build(target.Portable(), repeated(c.pattern, c.n), "")
		assert.ErrorIs(t, err, translate.ErrBuild, c.pattern)
		assert.Contains(t, strings.SplitN(log, "\n", 2)[0], c.want)
	}
}

func TestKernelsThatOnlySeemPastALimitBuild(t *testing.T) {
	for pattern, n := range map[string]int{
		"K{ «if (p[@]) p[x] = @;» }": 1100,
		"int f(int x) { int a[50000]; a[7] = x; return a[7]; } K{ «x = f(x + @);» *p = x; }": 20,
		`__attribute__((reqd_work_group_size(3, 2, 5)))
		kernel void k(global int *p, local int *l, read_only image2d_t i, sampler_t s, write_only image2d_t o, long4 v) {
			«if (p[@]) l[@] = atomic_inc(p);» write_imagef(o, v.x, read_imagef(i, s, (float2)l[p[0]]));
		}`: 1100,
	} {
		_, log, err := translate.Build(target.Portable(), repeated(pattern, n), "")
		assert.NoError(t, err, log)
	}
}

func TestUnrollingStopsAtItsLimit(t *testing.T) {
	const loop = `_Pragma("unroll") for (int i = 0; i < 1000; i++) `
	_, text := shaderOf(t, target.Portable(), repeated("K{ «"+loop+"» x = x * x + 1; *p = x; }", 4))
	assert.Equal(t, 3, strings.Count(text, "OpLoopMerge"))
}

func TestLongElseIfChainsDoNotNest(t *testing.T) {
	_, err := compileWhole(target.Portable(), repeated(shapes["else if"], 2000))
	require.NoError(t, err)
}

func TestTooManyAccessesForSwiftShaderAreAnError(t *testing.T) {
	device := target.Minimal()
	device.Driver = target.SwiftShader
	_, err := compileWhole(device, repeated("K{ «p[2 * @] = x;» }", 3000))
	require.NoError(t, err)
	_, err = compileWhole(device, repeated("kernel void k(global long16 *p, constant long *c) { «p[@] = vload16(0, c) + c[3];» }", 300))
	require.NoError(t, err)
	_, err = compileWhole(device, repeated("K{ «p[2 * @] = x;» }", 4000))
	assert.ErrorContains(t, err, "more accesses to global and constant memory than fit")
}
