package translate_test

import (
	"flag"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/translate"
	"clinker/translate/target"
)

var growthSize = flag.Int("growth", 40, "the smaller of the two sizes at which each shape of program is compiled")

// repeated writes what stands between « and » n times, with the count from 0 for @ and from 1 for `.
// Elsewhere @ is n, and K opens a kernel.
func repeated(pattern string, n int) string {
	text := regexp.MustCompile(`(?s)«.*?»`).ReplaceAllStringFunc(pattern, func(piece string) string {
		var copies strings.Builder
		for i := range n {
			copies.WriteString(strings.ReplaceAll(strings.ReplaceAll(strings.Trim(piece, "«»"), "@", strconv.Itoa(i)), "`", strconv.Itoa(i+1)))
		}
		return copies.String()
	})
	return strings.NewReplacer("@", strconv.Itoa(n), "K{", "kernel void k(global int *p) { int x = p[get_global_id(0)];").Replace(text)
}

var shapes = map[string]string{
	"statements":          "K{ «x = x * 3 + p[@];» *p = x; }",
	"one sum":             "K{ *p = x «+ p[@]»; }",
	"stores":              "K{ «p[@] = x;» }",
	"byte stores":         "K{ «((global char *)p)[x + 3 * @] = x;» }",
	"variables":           "K{ «int v@ = p[@];» «p[@] = v@ + x;» }",
	"branches":            "K{ «if (p[@]) p[x++] = @;» }",
	"returns":             "K{ «if (p[@]) return; p[x + @] = 1;» }",
	"breaks":              "K{ for (;; x++) { «if (p[x + @]) break;» } *p = x; }",
	"conjunction":         "K{ if (x «&& p[@]») *p = 1; }",
	"else if":             "K{ «if (x == p[@]) p[x] = @; else » *p = 0; }",
	"nested branches":     "K{ «if (p[@]) { p[x] = @;» «}» }",
	"nested returns":      "K{ «if (p[@]) { if (p[x + @]) return;» «p[x] = @; }» }",
	"nested blocks":       "K{ «{ int v@ = x; x += p[v@];» «}» *p = x; }",
	"loops":               "K{ «for (int i = 0; i < x; i++) p[i] += @;» }",
	"nested loops":        "K{ «for (int i@ = 0; i@ < x; i@++)» p[x]++; }",
	"cases":               "K{ switch (x) { «case @: p[x] = @; break;» } }",
	"falling cases":       "K{ switch (x) { «case @: p[x] += @;» } }",
	"forward gotos":       "K{ «l@: if (p[@]) goto l`; p[x] = @;» l@:; }",
	"gotos to the end":    "K{ «if (p[@]) goto end; p[x] = @;» end: *p = 0; }",
	"backward gotos":      "K{ «l@: p[x] = @; if (p[@]) goto l@;» }",
	"state machine":       "K{ «l@: if (p[x++]) goto l0; if (p[x]) goto l`;» l@:; }",
	"barriers":            "K{ local int t[64]; «t[x & 63] = x; barrier(1); x = t[@ & 63];» *p = x; }",
	"local variables":     "K{ «local int t@; t@ = x;» barrier(1); «x += t@;» *p = x; }",
	"private arrays":      "K{ «{ int a[4] = {x, @}; a[x & 3]++; x = a[p[@]]; }» *p = x; }",
	"initializer":         "K{ int a[] = {«x + @,»}; *p = a[x]; }",
	"table":               "constant int t[] = {«@ * 7,»}; K{ *p = t[x]; }",
	"constants":           "«constant int t@[] = {@, 1};» K{ «x += t@[x];» *p = x; }",
	"members":             "struct s { «int m@;» }; K{ global struct s *s = (global void *)p; «x += s->m@;» *p = x; }",
	"designators":         "struct s { «int m@;» }; K{ struct s s = { «.m@ = x,» }; *(global struct s *)p = s; }",
	"enumerators":         "enum { «e@,» }; K{ «p[e@] = x;» }",
	"typedefs":            "typedef int t0; «typedef t@ t`;» K{ *p = (t@)x; }",
	"parameters":          "int f(«int a@,» int z) { return z «+ a@»; } K{ *p = f(«p[@],» x); }",
	"functions":           "«int f@(int x) { return x * x + @; }» K{ «x = f@(x);» *p = x; }",
	"chain of calls":      "int f0(int x) { return x; } «int f`(int x) { return f@(x) * x + @; }» K{ *p = f@(x); }",
	"overloads":           "«struct s@ { int a; }; __attribute__((overloadable)) int f(struct s@ s) { return @; }» K{ *p = f((struct s0){x}); }",
	"built-ins":           "K{ float f = x; «f = exp(f) + @;» *p = f; }",
	"printf":              "K{ «printf(\"%d @\", x);» }",
	"joined strings":      "constant char s[] = «\"@ \" »; K{ *p = s[x]; }",
	"chosen pointers":     "K{ global int *q = p; «q = *q ? q + @ : p;» *q = x; }",
	"chain of macros":     "#define m0 x\n«#define m` m@ + 1\n»K{ *p = m@; }",
	"macro parameters":    "#define m(«a@,» z) «a@ +» z\nK{ *p = m(«@,» x); }",
	"conditional nesting": "«#if @ + 1\n»K{ *p = x; }\n«#endif\n»",
	"spliced lines":       "K{ *p = x «\\\n + @»; }",
	"warnings":            "K{ «{ char c = 1000 + @; p[@] = c; }» }",
}

// compileWhole builds a source and compiles its first kernel's shader.
func compileWhole(device *target.Target, source string) (log string, err error) {
	program, log, err := translate.Build(device, source, "")
	if err != nil {
		return log, err
	}
	var plan translate.Plan
	k := program.Kernels()[0]
	k.Plan(launchOf(k, 64), &plan)
	_, err = k.Specialize(&plan.Parts[0])
	return log, err
}

// Memory stands in for time, which a busy machine cannot measure. With -v and a larger -growth, the log shows both.
func TestCompilingGrowsLinearly(t *testing.T) {
	const factor = 8
	for name, pattern := range shapes {
		t.Run(name, func(t *testing.T) {
			cost := func(n int) (uint64, time.Duration) {
				var before, after runtime.MemStats
				source := repeated(pattern, n)
				runtime.ReadMemStats(&before)
				began := time.Now()
				log, err := compileWhole(target.Portable(), source)
				require.NoError(t, err, log)
				runtime.ReadMemStats(&after)
				return after.TotalAlloc - before.TotalAlloc, time.Since(began)
			}
			cost(1)
			smallBytes, smallTime := cost(*growthSize)
			largeBytes, largeTime := cost(*growthSize * factor)
			t.Logf("%s: %d KiB in %v, then %d KiB in %v", name, smallBytes>>10, smallTime, largeBytes>>10, largeTime)
			assert.Less(t, largeBytes, 2*factor*smallBytes)
		})
	}
}
