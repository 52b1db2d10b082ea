package builtins_test

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/tests/cl"
	"clinker/tests/harness"
)

var roundings = []string{"", "_rte", "_rtz", "_rtp", "_rtn"}

func TestConversions(t *testing.T) {
	forKinds(t, numbers, []int{2, 1, 1, 3, 1, 1, 1, 1, 1, 1, 1}, func(s *harness.Session, from kind, width int) {
		var probes []probe
		for _, to := range numbers {
			for _, mode := range roundings {
				switch {
				case !to.offered(s), mode != "" && !from.isFloat() && !to.isFloat():
				case to.isFloat():
					probes = append(probes, toFloat(to, mode))
				default:
					probes = append(probes, toInteger(to, "", mode), toInteger(to, "_sat", mode))
				}
			}
		}
		if width == 1 {
			probes = append(probes, castsLike(probes)...)
		}
		check(s, from, width, probes)
	})
}

// castsLike gives the casts that mean the same as the conversions that have no suffix.
func castsLike(conversions []probe) (casts []probe) {
	for _, p := range conversions {
		if strings.HasSuffix(p.expression, "$(x)") {
			casts = append(casts, probe{"(" + p.result.name + ")x", p.result, p.want})
		}
	}
	return casts
}

func toFloat(to kind, mode string) probe {
	return probe{"convert_" + to.name + "$" + mode + "(x)", to, func(x, _, _ number) (uint64, bool) {
		if x.isFloat() {
			return to.round(x.float(), cmp.Or(mode, "_rte")), true
		}
		return to.roundExact(new(big.Float).SetInt(x.int()), cmp.Or(mode, "_rte")), true
	}}
}

func toInteger(to kind, saturation, mode string) probe {
	saturates := saturation != ""
	return probe{"convert_" + to.name + "$" + saturation + mode + "(x)", to, func(x, _, _ number) (uint64, bool) {
		n := x.int()
		switch {
		case x.isNaN():
			return 0, saturates
		case x.isFloat():
			n = roundToInteger(big.NewFloat(max(-0x1p70, min(x.float(), 0x1p70))), mode)
		case !saturates:
			return wrap(n), true
		}
		nearest, fits := to.saturate(n)
		return nearest, fits || saturates
	}}
}

func TestStoredHalvesAreRoundedExactly(t *testing.T) {
	forKinds(t, []kind{float, double}, []int{4, 3}, func(s *harness.Session, k kind, width int) {
		var stores strings.Builder
		for i, mode := range roundings {
			fmt.Fprintf(&stores, "vstore_half%d%s(x, i, out + %d);", width, mode, i*items)
		}
		kernel := s.Kernel(fmt.Sprintf(`kernel void store(global half *out, global const %[1]s *in) {
			size_t i = get_global_id(0);
			%[1]s%[2]d x = vload%[2]d(i, in);
			%[3]s
		}`, k.name, width, &stores))
		in, out := k.samples()[:items], make([]byte, 2*items*len(roundings))
		s.Run(kernel, cl.Global(items/width), out, k.pack(in))
		for i, got := range half.unpack(out, len(out)/2) {
			x, mode := in[i%items], cmp.Or(roundings[i/items], "_rte")
			if want := (number{half, half.round(x.float(), mode)}); !x.mayFlush(true) && (!got.isNaN() || !want.isNaN()) {
				require.Equal(s.T, want.String(), got.String(), "%s of %v", mode, x)
			}
		}
	})
}

func TestEveryHalfLoadsExactly(t *testing.T) {
	s := harness.Open(t)
	in, out := make([]uint16, 1<<16), make([]float32, 1<<16)
	for i := range in {
		in[i] = uint16(i)
	}
	s.Run(s.Kernel(`kernel void load(global float4 *out, global const half *in) {
		size_t i = get_global_id(0);
		out[i] = (float4)(vloada_half3(i, in), vload_half(4 * i + 3, in));
	}`), cl.Global(len(in)/4), out, in)
	for i, got := range out {
		if want := (number{half, uint64(i)}); want.isNaN() {
			require.True(t, math.IsNaN(float64(got)), want)
		} else {
			require.Equal(t, math.Float32bits(float32(want.float())), math.Float32bits(got), want)
		}
	}
}

func TestReinterpretationKeepsTheBytes(t *testing.T) {
	s := harness.Open(t)
	in, out := []byte("sixteen bytes..!"), make([]byte, 16)
	s.Run(s.Kernel(`kernel void bytes(global ulong2 *out, global const char16 *in) {
		float4 all = as_float4(as_short8(*in));
		*out = as_ulong2((uint4)(as_uint3(all), as_uint(as_uchar4(all.w))));
	}`), cl.Global(1), out, in)
	assert.Equal(t, string(in), string(out))
}
