//go:build apps

package apps

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/tests/cl"
	"clinker/tests/harness"
)

func number(t *testing.T, text string) float64 {
	t.Helper()
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	require.NoError(t, err)
	return value
}

func TestClinfo(t *testing.T) {
	s := harness.Open(t)
	output, _ := run(t, "clinfo")
	assert.Contains(t, output, harness.Info[string](s, s.Device, cl.DEVICE_NAME))
	assert.Regexp(t, `Preferred work group size multiple \(kernel\) +[1-9]`, output, "clinfo builds a kernel to learn this")
	assert.Empty(t, regexp.MustCompile(`.*(error -?\d+|size mismatch).*`).FindAllString(output, -1))
}

// clpeak checks no result, but it reports each call that fails.
func TestClpeak(t *testing.T) {
	output := runKernels(t, "clpeak", "--platform", "0", "--device", "0")
	t.Log(output)
	assert.NotRegexp(t, `Tests skipped|Build Log|\(-\d+\)`, output)
	figures := regexp.MustCompile(`(?m)^ +(?:float|int|enqueue|Kernel launch).*: (\S+)`).FindAllStringSubmatch(output, -1)
	assert.GreaterOrEqual(t, len(figures), 25)
	for _, figure := range figures {
		assert.Positive(t, number(t, figure[1]), figure[0])
	}
}

func TestVkFFT(t *testing.T) {
	// Powers of two in one pass and in several, mixed radices, and a prime.
	for _, length := range []string{"1024", "65536", "2310", "1009"} {
		t.Run(length, func(t *testing.T) {
			assert.Less(t, number(t, runKernels(t, harness.Built("apps/fft"), length)), 1e-4)
		})
	}
}

var clblastRoutines = strings.Fields(`xamax xasum xaxpy xaxpybatched xcol2im xconvgemm xcopy xdot xdotc xdotu xgbmv xgemm
	xgemmbatched xgemmstridedbatched xgemv xger xgerc xgeru xhad xhbmv xhemm xhemv xher xher2 xher2k xherk xhpmv xhpr xhpr2
	xim2col xnrm2 xomatcopy xsbmv xscal xspmv xspr xspr2 xswap xsymm xsymv xsyr xsyr2 xsyr2k xsyrk xtbmv xtpmv xtrmm xtrmv xtrsm xtrsv`)

// In CLBlast 1.5.3 these are wrong in half precision, which each program tests last, on any driver.
var wrongInCLBlast = map[string]string{
	"xamax":        "iHAMAX",       // the test gives the index, which has four bytes, two; see TestCLBlastHalfAmax
	"xaxpybatched": "HAXPYBATCHED", // the library writes its factors as halves, and its kernels read them as floats
	"xgemmbatched": "HGEMMBATCHED", // likewise
}

// CLBlast's test programs compare with a BLAS on the CPU.
func TestCLBlast(t *testing.T) {
	for _, routine := range clblastRoutines {
		t.Run(routine, func(t *testing.T) {
			t.Parallel()
			output, launches, err := try(t, "clblast_test_"+routine, "-q")
			if wrong := wrongInCLBlast[routine]; wrong != "" && strings.Contains(output, wrong) {
				output, _, _ = strings.Cut(output, wrong)
			} else {
				require.NoError(t, err)
			}
			assert.Positive(t, launches)
			assert.Regexp(t, `[1-9]\d* test\(s\) passed`, output)
			assert.NotRegexp(t, `[1-9]\d* test\(s\) failed`, output)
			assert.NotContains(t, output, "compiler error", "CLBlast counts a kernel that does not build as skipped")
		})
	}
}
