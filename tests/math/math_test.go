package accuracy

import (
	"flag"
	"fmt"
	"maps"
	"math"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/tests/cl"
	"clinker/tests/harness"
)

var sampleCount = flag.Int("samples", 4096, "arguments for each function")

func TestMain(m *testing.M) { harness.Main(m) }

func TestFloat(t *testing.T)  { testFamilies(t, single) }
func TestDouble(t *testing.T) { testFamilies(t, double) }
func TestHalf(t *testing.T)   { testFamilies(t, half) }

func testFamilies(t *testing.T, f format) {
	s := harness.Open(t)
	if f.extension != "" {
		s.Need(f.extension)
	}
	families, samples := f.families(), f.samples(*sampleCount)
	for _, name := range slices.Sorted(maps.Keys(families)) {
		t.Run(name, func(t *testing.T) { f.check(s.For(t), samples, slices.Concat(families[name]...), "") })
	}
}

func TestHalfPrefix(t *testing.T) {
	single.check(harness.Open(t), single.samples(*sampleCount), reducedPrecision(), "")
}

func TestNativePrefix(t *testing.T) {
	single.check(harness.Open(t), single.samples(*sampleCount), fast("native_"), "")
}

func TestRelaxedMath(t *testing.T) {
	single.check(harness.Open(t), single.samples(*sampleCount), append(fast(""), relaxedPowers()...), "-cl-fast-relaxed-math")
}

// Relaxed math's bound is tightest near zero.
func TestRelaxedExponentialsNearZero(t *testing.T) {
	var samples []arguments
	for i := range 1 << 14 {
		samples = append(samples, arguments{x: float64(i-1<<13+1) / (1<<14 + 2)})
		samples[i].x = float64(float32(samples[i].x))
	}
	single.check(harness.Open(t), samples, single.within(3, 0, "exp(x)", "exp2(x)"), "-cl-fast-relaxed-math")
}

func TestCorrectlyRoundedOption(t *testing.T) {
	single.check(harness.Open(t), single.samples(*sampleCount), single.exactDivision(), "-cl-fp32-correctly-rounded-divide-sqrt")
}

// A driver of which nothing is known gets other code for nearly every function.
func TestUnknownDriver(t *testing.T) {
	self, err := os.Executable()
	require.NoError(t, err)
	command := exec.Command(self, "-test.skip", t.Name(), "-samples", strconv.Itoa(*sampleCount))
	command.Env = append(os.Environ(), "CLINKER_MASK="+strings.Trim(os.Getenv("CLINKER_MASK")+",driver", ","))
	output, err := command.CombinedOutput()
	assert.NoError(t, err, string(output))
}

// Programs use these to make pi, powers of ten and factorials, so an ulp is too much.
func TestFamiliarValuesAreExact(t *testing.T) {
	s := harness.Open(t)
	var functions []function
	for expression, value := range map[string]float64{
		"4 * atan(x)": math.Pi, "acos(-x)": math.Pi, "2 * asin(x)": math.Pi, "atan2(0, -x)": math.Pi,
		"pow(10 * x, 3)": 1000, "pow(2 * x, 10)": 1024, "pown(-3 * x, 3)": -27, "cbrt(27 * x)": 3, "hypot(3 * x, 4)": 5,
		"exp(x - 1)": 1, "exp2(5 * x)": 32, "log2(8 * x)": 3, "log10(1000 * x)": 3, "cos(x - 1)": 1, "cosh(x - 1)": 1,
		"erfc(x - 1)": 1, "tanh(30 * x)": 1, "tgamma(7 * x)": 720,
	} {
		functions = append(functions, function{expression: expression, want: func(arguments) exact { return exactly(value) }, bound: 0.5})
	}
	single.check(s, []arguments{{x: 1}}, functions, "")
	if s.Has(double.extension) {
		double.check(s, []arguments{{x: 1}}, functions, "")
	}
}

func (f format) source(functions []function) string {
	var text strings.Builder
	if f.extension != "" {
		fmt.Fprintf(&text, "#pragma OPENCL EXTENSION %s : enable\n", f.extension)
	}
	fmt.Fprintf(&text, `typedef %s T; typedef %s U;
		kernel void k(global T *out, global const T *reals, global const int *integers) {
			int i = get_global_id(0), samples = get_global_size(0), n = integers[i], count;
			T x = reals[3 * i], y = reals[3 * i + 1], z = reals[3 * i + 2], whole;
		`, f.name, map[format]string{half: "ushort", single: "uint", double: "ulong"}[f])
	for i, fn := range functions {
		fmt.Fprintf(&text, "out[%d * samples + i] = %s;\n", i, fn.expression)
	}
	return text.String() + "}"
}

// check runs the functions in one kernel, and judges each by its worst result.
func (f format) check(s *harness.Session, samples []arguments, functions []function, options string) {
	var reals []float64
	var integers []int32
	for _, a := range samples {
		reals, integers = append(reals, a.x, a.y, a.z), append(integers, a.n)
	}
	out := make([]byte, len(functions)*len(samples)*int(f.kind.Size()))
	s.Run(s.Kernel(f.source(functions), options), cl.Global(len(samples)), out, f.encode(reals), integers)

	for i, fn := range functions {
		worst, report, failures := -1.0, "", 0
		for j, a := range samples {
			if fn.applies != nil && !fn.applies(a) {
				continue
			}
			got := f.decode(out, i*len(samples)+j)
			ulps := f.error(fn, a, got)
			if ulps > fn.bound {
				failures++
			}
			if ulps > worst {
				worst, report = ulps, fmt.Sprintf("x=%x y=%x z=%x n=%d gives %x, not %x", a.x, a.y, a.z, a.n, got, fn.want(a).float())
			}
		}
		s.T.Logf("%s %s: %.2f ulp", f.name, fn.expression, worst)
		assert.True(s.T, worst >= 0 && failures == 0, "%s %s is beyond %g ulp %d times: %s", f.name, fn.expression, fn.bound, failures, report)
	}
}

// error allows for float denormals, any of which may be a zero of either sign, as arguments or as the result.
func (f format) error(fn function, a arguments, got float64) float64 {
	want := fn.want(a)
	ulps := f.ulps(got, want)
	if f != single || ulps <= 0.5 && ulps <= fn.bound {
		return ulps
	}
	if got == 0 && want.high != 0 && math.Abs(want.float()) <= f.smallestNormal() {
		return 0
	}
	for _, argument := range []*float64{&a.x, &a.y, &a.z} {
		if original := *argument; f.isDenormal(original) {
			for _, sign := range []float64{1, -1} {
				*argument = math.Copysign(0, sign)
				if got == 0 && fn.want(a).high == 0 {
					return 0
				}
				ulps = min(ulps, f.error(fn, a, got))
			}
			*argument = original
		}
	}
	return ulps
}
