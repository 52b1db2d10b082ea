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
	} {
		_, log, err := translate.Build(target.Portable(), repeated(c.pattern, c.n), "")
		assert.ErrorIs(t, err, translate.ErrBuild, c.pattern)
		assert.Contains(t, strings.SplitN(log, "\n", 2)[0], c.want)
	}
}

// These are known only once calls are inlined and dead code is gone.
func TestLimitsThatFailTheLaunch(t *testing.T) {
	deep := strings.Repeat("if (p[0]++) ", 1000)
	for source, want := range map[string]string{
		repeated("K{ «if (p[@]) { p[x] = @;» «}» }", 1100):                                                     "nested more than 1023 deep",
		repeated("void f0(global int *p) {} «void f`(global int *p) {"+deep+"f@(p); }» K{ f@(p); }", 20):       "nested more than",
		repeated("int f(int x) { int a[50000]; a[x] = 1; return a[x * x]; } K{ «x = f(x + @);» *p = x; }", 20): "bytes of private memory",
	} {
		log, err := compileWhole(target.Portable(), source)
		assert.Empty(t, log)
		assert.ErrorContains(t, err, want)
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
