package check_test

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/translate/check"
	"clinker/translate/ir"
	"clinker/translate/options"
	"clinker/translate/preprocess"
	"clinker/translate/source"
	"clinker/translate/target"
	"clinker/translate/token"
)

var (
	//go:embed testdata/accepted.txt
	accepted string
	//go:embed testdata/refused.txt
	refused string
)

const bodyPrefix = "void test(int i, float f, int4 v, float4 w, int *p, global int *g, local int *l, constant int *c) "

// cases yields each program of a list, with the message that it should get.
func cases(list string) func(yield func(program, message string) bool) {
	return func(yield func(string, string) bool) {
		for line := range strings.Lines(list) {
			program, message, _ := strings.Cut(strings.TrimSpace(line), " // ")
			if program[0] == '{' {
				program = bodyPrefix + program
			}
			if program[0] != '#' && !yield(program, message) {
				return
			}
		}
	}
}

func tokenize(t testing.TB, device *target.Target, program, flags string) ([]token.Token, *options.Options, *source.Diagnostics) {
	opts, err := options.Parse(flags)
	require.NoError(t, err)
	diags := &source.Diagnostics{WarningsAreErrors: opts.WarningsAreErrors}
	return preprocess.Run(preprocess.Input{Name: "k.cl", Text: program, Options: opts, Target: device}, diags), opts, diags
}

// compileFor checks a program, and if it is valid, builds and verifies every function.
func compileFor(t *testing.T, device *target.Target, program, flags string) (*ir.Module, *source.Diagnostics) {
	t.Helper()
	tokens, opts, diags := tokenize(t, device, program, flags)
	module := check.Unit(tokens, opts, device, diags)
	verify(t, module, program)
	return module, diags
}

func verify(t *testing.T, module *ir.Module, program string) {
	t.Helper()
	if module == nil {
		return
	}
	for _, f := range module.Funcs {
		if !f.IsDeclaration() {
			require.NoError(t, ir.Verify(f.Define()), program)
		}
	}
}

func compile(t *testing.T, program string) *ir.Module {
	t.Helper()
	module, diags := compileFor(t, target.Portable(), program, "")
	require.NotNil(t, module, "%v", diags)
	return module
}

func messages(diags *source.Diagnostics, severity source.Severity) string {
	var all []string
	for _, d := range diags.List {
		if d.Severity == severity {
			all = append(all, d.Message)
		}
	}
	return strings.Join(all, "\n")
}

func TestAccepted(t *testing.T) {
	for program, warning := range cases(accepted) {
		module, diags := compileFor(t, target.Portable(), program, "")
		assert.NotNil(t, module, "%v", diags)
		assert.Equal(t, warning, messages(diags, source.Warning), program)
	}
}

func TestRefused(t *testing.T) {
	for program, message := range cases(refused) {
		module, diags := compileFor(t, target.Portable(), program, "")
		assert.Nil(t, module, program)
		assert.Equal(t, message, messages(diags, source.Error), program)
	}
}

func TestSeveralErrorsInOneBuild(t *testing.T) {
	_, diags := compileFor(t, target.Portable(), `kernel void k(global int *out) {
  int a = 1
  out[0] = b;
  if (a +) { out[1] = 2; }
  out[2] = a.x;
}
void f() { g(); }`, "")
	var headlines []string
	for _, d := range diags.List {
		headlines = append(headlines, diags.Headline(d))
	}
	assert.Equal(t, []string{
		"k.cl:2:12: error: expected ';' at end of declaration",
		"k.cl:3:12: error: use of undeclared identifier 'b'",
		"k.cl:4:10: error: expected expression",
		"k.cl:5:14: error: member reference base type 'int' is not a structure or union",
		"k.cl:7:12: error: use of undeclared identifier 'g'",
	}, headlines)
}

func TestWhatTheDeviceOrVersionLacks(t *testing.T) {
	for _, c := range []struct{ flags, program, message string }{
		{"", "double2 f();", "use of type 'double2' requires cl_khr_fp64 support"},
		{"", "void f() { half h; }", "declaring variable of type 'half' requires cl_khr_fp16"},
		{"", "float f(global half *h) { return *h; }", "use vload_half"},
		{"", "void f(global half *h) { *h = 1; }", "use vstore_half"},
		{"", "void f(image2d_t i);", "requires image support"},
		{"-Werror", "constant float f = 1.0;", "casting to single precision"},
		{"-cl-std=CL2.0", "void f(void) { enqueue_marker(0, 0, 0, 0); }", "device-side enqueue"},
		{"-cl-std=CL3.0", "local int a;", "must reside in global or constant address space"},
		{"-cl-std=CL3.0", "int a; int a = 1; int a = 2;", "redefinition of 'a'"},
		{"-cl-std=CL3.0", "int a; int b = a;", "not a compile-time constant"},
		{"-cl-std=CL3.0", "void f(void) { generic int a; }", "cannot be declared in generic address space"},
		{"-cl-std=CL2.0", "kernel void f(int *a) {}", "pointer arguments to kernel functions must reside"},
		{"-cl-std=CL2.0", "void f(int *a) { global int *b = a; }", "changes address space"},
		{"-cl-std=CL2.0", "void f(constant int *a) { (int *)a; }", "changes address space"},
		{"-cl-std=CL2.0", "void f(constant int *a) { to_global(a); }", "converts to the generic address space"},
		{"-cl-std=CL3.0", "void f(queue_t q);", "device-side enqueue"},
		{"-cl-std=CL3.0", "void f(pipe int p);", "'pipe' is not supported"},
		{"-cl-std=CL3.0", "int f(global atomic_int *a) { return *a; }", "only be accessed by the atomic functions"},
	} {
		_, diags := compileFor(t, target.Minimal(), c.program, c.flags)
		assert.Contains(t, messages(diags, source.Error), c.message, c.program)
	}
	module, diags := compileFor(t, target.Minimal(), "float f(global half *h) { return vload_half(1, &h[sizeof *h]); }", "")
	assert.NotNil(t, module, "%v", diags)
}

func TestKernelDescription(t *testing.T) {
	module := compile(t, `typedef struct { char a; long b; } pair; struct tagged { int a; };
		__attribute__((work_group_size_hint(1, 2, 3), vec_type_hint(unsigned int)))
		kernel __attribute__((reqd_work_group_size(2 * 4, 1, 1)))
		void k(const volatile global unsigned int *restrict a, constant pair *b, local struct tagged c[],
			const float3 d, pair e, write_only image2d_array_t f, sampler_t g) {}`)
	require.Len(t, module.Kernels, 1)
	k := module.Kernels[0]
	assert.Equal(t, "work_group_size_hint(1,2,3) vec_type_hint(uint) reqd_work_group_size(8,1,1)", k.Attributes)
	assert.Equal(t, [3]uint32{8, 1, 1}, k.RequiredLocalSize)
	assert.Equal(t, []ir.Param{
		{Name: "a", TypeName: "uint*", Kind: ir.GlobalParam, Align: 4, Lanes: 1, Const: true, Volatile: true, Restrict: true},
		{Name: "b", TypeName: "pair*", Kind: ir.ConstantParam, Align: 8, Lanes: 1, Const: true},
		{Name: "c", TypeName: "struct tagged*", Kind: ir.LocalParam, Align: 4, Lanes: 1},
		{Name: "d", TypeName: "float3", Kind: ir.ValueParam, Size: 16, Lanes: 3},
		{Name: "e", TypeName: "pair", Kind: ir.AggregateParam, Size: 16, Align: 8, Lanes: 1},
		{Name: "f", TypeName: "image2d_array_t", Kind: ir.ImageParam, Lanes: 1, Dim: ir.Image2DArray, Access: ir.WriteOnly},
		{Name: "g", TypeName: "sampler_t", Kind: ir.SamplerParam, Lanes: 1},
	}, k.Params)
}

func TestLinkage(t *testing.T) {
	module := compile(t, `inline void a() {} extern inline void b() {} static inline void c() {} inline void d() {} void d();
		typedef uint word; __attribute__((overloadable)) void e(global const word *p, float2 v) {}
		extern constant int far; int unused(void); void elsewhere(int); float sin(float);
		void user() { elsewhere(far + sizeof unused()); sin(1.0f); }`)
	linkages := map[string]ir.Linkage{}
	for _, f := range module.Funcs {
		linkages[f.Name] = f.Linkage
	}
	assert.Equal(t, map[string]ir.Linkage{
		"a": ir.Inline, "b": ir.External, "c": ir.Internal, "d": ir.External, "unused": ir.External,
		"e(const __global uint*, float2)": ir.External, "elsewhere": ir.External, "user": ir.External,
	}, linkages)
	user := module.Funcs[len(module.Funcs)-1]
	require.Len(t, user.Callees, 1)
	assert.Equal(t, "elsewhere", user.Callees[0].Name)
	require.Len(t, user.Globals, 1)
	assert.True(t, user.Globals[0].Declared)
}

func TestConstantData(t *testing.T) {
	globals := compile(t, `constant short t[] = {1, [3] = -2, [1 ... 2] = 7};
		constant struct { char a; constant short *p; } s = {.p = t, .a = 'a', .p = &t[3]};`).Globals
	assert.Equal(t, []byte{1, 0, 7, 0, 7, 0, 0xfe, 0xff}, globals[0].Data)
	assert.Equal(t, byte('a'), globals[1].Data[0])
	assert.Equal(t, []ir.Relocation{{Offset: 8, Target: globals[0], Addend: 6}}, globals[1].Relocations)
}

func TestTablesMoveToConstantMemory(t *testing.T) {
	for body, moves := range map[string]bool{
		"int2 t[9][9] = {1, 2}; i = t[i][i].y + (**t)[i] + sizeof t;": true,
		"struct { int a[4]; } t[9] = {1}, u = t[i]; i = t->a[i];":     true,
		"int t[99] = {i}; i = t[i];":                                  false,
		"int4 t[99] = {1}; t[i][i] = 2;":                              false,
		"int t[99] = {1}; t[i]++;":                                    false,
		"int t[99] = {1}; t[t[1]] = 2;":                               false,
		"int t[99] = {1}; p = &t[1];":                                 false,
		"int t[99] = {1}; i = *(i ? t : p);":                          false,
		"struct { int a[4]; } t[9] = {1}; p = t[i].a;":                false,
		"int *t[99] = {0}; *t[i] = 1;":                                true,
		"int t[9] = {1}; i = t[i];":                                   false,
	} {
		assert.Equal(t, moves, len(compile(t, bodyPrefix+"{"+body+"}").Globals) == 1, body)
	}
}

func count(f *ir.Func, op ir.Op) (n int) {
	f.Body.Walk(func(v *ir.Value) {
		if v.Op == op {
			n++
		}
	})
	return n
}

func TestContractionFollowsThePragma(t *testing.T) {
	module := compile(t, `float on(float a) { a -= a * a; return a * a + a; }
		float inner(float a) { {
		#pragma OPENCL FP_CONTRACT OFF
			a += a * a; } return a - a * a; }
		float apart(float a) { float b = a * a; return b + a; }
		#pragma OPENCL FP_CONTRACT OFF
		float off(float a) { return a * a + a; }`)
	for i, want := range []int{2, 1, 0, 0} {
		assert.Equal(t, want, count(module.Funcs[i], ir.OpFMad), module.Funcs[i].Name)
	}
}

func TestUnrollHints(t *testing.T) {
	var hints []uint64
	compile(t, `void f(int i) {
		#pragma unroll
		while (i) i--;
		#pragma unroll (2 + 2)
		for (int j = 0; j < i; j++) while (i) i--;
		#pragma nounroll
		do i--; while (i);
	}`).Funcs[0].Body.Walk(func(v *ir.Value) {
		if v.Op == ir.OpLoop {
			hints = append(hints, v.Imm)
		}
	})
	assert.Equal(t, []uint64{ir.UnrollFully, 4, ir.UnrollAuto, ir.UnrollNever}, hints)
}

func TestBodiesAreBuiltOnDemand(t *testing.T) {
	tokens, opts, diags := tokenize(t, target.Portable(), "void f() {} kernel void k() { f(); }", "")
	module := check.Unit(tokens, opts, target.Portable(), diags)
	assert.NotNil(t, module.Kernels[0].Func.Define().Body)
	assert.Nil(t, module.Funcs[0].Body)
}

func TestNestingIsLimited(t *testing.T) {
	const n = 40_000
	repeat := func(s string) string { return strings.Repeat(s, n) }
	var records strings.Builder
	for i := range 300 {
		fmt.Fprintf(&records, "struct s%d { struct s%d a; };", i+1, i)
	}
	for name, program := range map[string]string{
		"parentheses":  "int f() { return " + repeat("(") + "1" + repeat(")") + "; }",
		"prefixes":     "int f() { return " + repeat("~") + "1; }",
		"sums":         "int f(int a) { return a" + repeat("+a") + "; }",
		"assignments":  "int f(int a) { return a" + repeat("=a") + "; }",
		"blocks":       "void f() " + repeat("{") + repeat("}"),
		"branches":     "void f() { " + repeat("if (1); else ") + "; }",
		"initializers": "constant int a = " + repeat("{") + "1" + repeat("}") + ";",
		"declarators":  "typedef int " + repeat("(") + "a" + repeat(")") + ";",
		"pointers":     "typedef int " + repeat("*") + "a;",
		"typeof":       "typedef " + repeat("typeof(") + "int" + repeat(")") + " a;",
		"records":      "struct s0 { int a; };" + records.String(),
	} {
		_, diags := compileFor(t, target.Portable(), program, "")
		assert.Contains(t, messages(diags, source.Error), "nesting exceeds the maximum", name)
	}
}

// A program with tokens dropped, moved or borrowed from another is either diagnosed or gives valid IR.
func TestDamagedPrograms(t *testing.T) {
	var corpus [][]token.Token
	var programs []string
	for program := range cases(accepted + refused) {
		tokens, _, _ := tokenize(t, target.Portable(), program, "")
		if !slices.ContainsFunc(tokens, func(t token.Token) bool { return t.Kind == token.Pragma }) {
			corpus, programs = append(corpus, tokens), append(programs, program)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range damagedPrograms {
		pick := random.IntN(len(corpus))
		tokens, first := slices.Clone(corpus[pick]), 0
		if strings.HasPrefix(programs[pick], bodyPrefix) {
			first = slices.IndexFunc(tokens, func(t token.Token) bool { return t.Kind == token.LBrace })
		}
		for range 1 + random.IntN(2) {
			donor := corpus[random.IntN(len(corpus))]
			if random.IntN(2) == 0 {
				donor = corpus[pick]
			}
			from, at := random.IntN(len(donor)), first+random.IntN(len(tokens)-first)
			borrowed := donor[from:min(from+random.IntN(4), len(donor)-1)]
			tokens = slices.Replace(tokens, at, min(at+random.IntN(4), len(tokens)-1), borrowed...)
		}
		var text strings.Builder
		for _, tok := range tokens {
			text.WriteString(tok.Text + " ")
		}
		var diags source.Diagnostics
		require.NotPanics(t, func() {
			module := check.Unit(tokens, options.Default(), target.Portable(), &diags)
			require.Equal(t, diags.Failed(), module == nil)
			verify(t, module, text.String())
		}, text.String())
	}
}

const damagedPrograms = 50_000

// BenchmarkUnit shows that checking takes time in proportion to the source.
func BenchmarkUnit(b *testing.B) {
	for _, kernels := range []int{1, 1000, 10_000} {
		var program strings.Builder
		for i := range kernels {
			fmt.Fprintf(&program, "kernel void k%d(global float *a) { a[get_global_id(0)] += max(a[%[1]d], 2.0f); }\n", i)
		}
		tokens, opts, diags := tokenize(b, target.Portable(), program.String(), "")
		b.Run(fmt.Sprint(kernels), func(b *testing.B) {
			for b.Loop() {
				require.NotNil(b, check.Unit(tokens, opts, target.Portable(), diags))
			}
		})
	}
}
