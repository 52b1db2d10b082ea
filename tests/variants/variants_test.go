// Package variants checks that the shaders which a launch's facts select all give the same results.
package variants

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"clinker/tests/cl"
	"clinker/tests/harness"
)

func TestMain(m *testing.M) {
	_ = os.Setenv("CLINKER_MASK", os.Getenv("CLINKER_MASK")+",warmup") // the name is valid
	harness.Main(m)
}

const groupSize = 64

// Each body gives the same results whether or not its groups are merged and n is fixed.
var bodies = map[string]string{
	"stream":           `out[i] = 3 * in[i] + in[l];`,
	"guard":            `if (i >= n - 70) return; out[i] = in[i + 70];`,
	"borders":          `int sum = 0; for (int d = -2; d <= 2; d++) if (i + d >= 0 && i + d < n) sum += in[i + d]; out[i] = sum;`,
	"wrong guesses":    `if (i % 3 == 0) { out[i] += 1; return; } out[i] += in[i];`,
	"guess too late":   `out[i] += 1; if (i % 3 == 0) out[i] += in[i];`,
	"by data":          `if (in[i] & 1) out[i] = in[n - 1 - i]; else if (in[i] & 2) out[i] += 5;`,
	"common loop":      `int sum = 0; for (int j = 0; j < n % 7 + 3; j++) sum += in[j] ^ in[i]; out[i] = sum;`,
	"division":         `out[i] = in[i / (n % 11 + 2)] % (n - 100) + i % n;`,
	"loop by data":     `int sum = 0; for (int j = 0; j < (in[i] & 3); j++) sum += in[j]; out[i] = sum;`,
	"switch":           `switch (i / 64 % 3) { case 0: out[i] = 1; break; case 1: out[i] = in[i]; break; default: out[i] += l; }`,
	"histogram":        `atomic_inc(out + (in[i] & 255)); atomic_inc(out + 256);`,
	"narrow stores":    `((global uchar *)out)[i] = in[i];`,
	"common tile":      `local int t[64]; t[l] = in[l]; barrier(CLK_LOCAL_MEM_FENCE); out[i] = t[63 - l] + in[i];`,
	"tile by group":    `local int t[64]; t[l] = 7; if (i / 64 % 3 == 0) t[l] = 9; barrier(CLK_LOCAL_MEM_FENCE); out[i] = t[63 - l];`,
	"local histogram":  `local int t[64]; t[l] = 0; barrier(CLK_LOCAL_MEM_FENCE); atomic_inc(t + (in[i] & 63)); barrier(CLK_LOCAL_MEM_FENCE); out[i] = t[l];`,
	"group functions":  `out[i] = work_group_reduce_add(in[i]) + (int)work_group_reduce_add((float)(in[i] & 255)) + work_group_scan_inclusive_max(in[i] ^ l);`,
	"ballots by group": `if ((l + i / 64) % 3 == 0) out[i] = sub_group_ballot(1).x + sub_group_non_uniform_reduce_add(l);`,
	"reduction": `local int t[64];
		t[l] = i < n - 5 ? in[i] : 0;
		for (int s = get_local_size(0) / 2; s > 0; s /= 2) {
			barrier(CLK_LOCAL_MEM_FENCE);
			if (l < s) t[l] += t[l + s];
		}
		if (l == 0) out[i] = t[0];`,
}

func TestTunedShadersMatchPlainOnes(t *testing.T) {
	s := harness.Open(t)
	units := int(harness.Info[uint32](s, s.Device, cl.DEVICE_MAX_COMPUTE_UNITS))
	n := (64*units + 3) * groupSize // some groups are left over
	r := rand.New(rand.NewPCG(5, 6))
	in := make([]int32, n)
	for i := range in {
		in[i] = r.Int32N(1 << 20)
	}
	for name, body := range bodies {
		t.Run(name, func(t *testing.T) {
			s := s.For(t)
			body := "int i = get_global_id(0), l = get_local_id(0);" + body + "}"
			// A kernel with a volatile access is never merged.
			plain := s.Kernel("kernel void k(global int *out, global const int *in, volatile global int *size) { int n = *size;"+body, "-cl-std=CL3.0")
			tuned := s.Kernel("kernel void k(global int *out, global const int *in, int n) {"+body, "-cl-std=CL3.0")
			want, got := make([]int32, n), make([]int32, n)
			s.Run(plain, cl.Global(n).In(groupSize), want, in, []int32{int32(n)})
			s.Run(tuned, cl.Global(n).In(groupSize), got, in, int32(n))
			require.NotZero(t, slices.Max(want))
			require.True(t, slices.Equal(want, got))
		})
	}
}

func TestCombinedAccessesKeepTheirOrder(t *testing.T) {
	s := harness.Open(t)
	r := rand.New(rand.NewPCG(7, 8))
	for range 12 {
		// Two pointers to one buffer, and the same statements run in Go.
		memory := []int32{1, 2, 3, 4, 5, 6, 7, 8}
		want, body := slices.Clone(memory), ""
		for range 12 {
			to, from := r.IntN(8), r.IntN(8)
			body += fmt.Sprintf("%c[%d] = 3 * %c[%d] + 1;", "aaab"[r.IntN(4)], to, "aaab"[r.IntN(4)], from)
			want[to] = 3*want[from] + 1
		}
		buffer := harness.Buffer(s, memory)
		s.Run(s.Kernel("kernel void k(global int *a, global int *b) {"+body+"}"), cl.Global(1), buffer, buffer)
		require.Equal(t, want, harness.Read[int32](s, buffer), body)
	}
}

func TestAnyGlobalSizeWithoutALocalSize(t *testing.T) {
	s := harness.Open(t)
	k := s.Kernel(`kernel void k(global int *out) {
		out[(get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0)] += 1;
	}`)
	for _, size := range [][]int{{1}, {97}, {100_003}, {2_000_003}, {1021, 67}, {3, 20_011}, {37, 5, 131}} {
		items := 1
		for _, n := range size {
			items *= n
		}
		out := make([]int32, items+1024)
		s.Run(k, cl.Global(size...), out)
		require.True(t, slices.Equal(append(slices.Repeat([]int32{1}, items), make([]int32, 1024)...), out), "%v", size)
	}
}

// Lavapipe before 25.0 limits an invocation's turns, which groups that run one after the other would share.
func TestMergingLeavesLongLoopsTheirTurns(t *testing.T) {
	const items, turns = 8 * groupSize, 20_000
	s := harness.Open(t)
	for _, loop := range []string{
		`for (int j = 0; j < out[i]; j++) x = x * 3 + 1;`,
		`if (i == 70) return; for (int j = 0; j < n; j++) x = x * 3 + 1;`,
	} {
		want, out := uint32(1), slices.Repeat([]uint32{turns}, items)
		for range turns {
			want = want*3 + 1
		}
		s.Run(s.Kernel(`kernel void k(global uint *out, int n) {
			uint i = get_global_id(0), x = i / 512 + 1;`+loop+`out[i] = x;
		}`), cl.Global(items).In(groupSize), out, int32(turns))
		require.Equal(t, want, out[items-1], loop)
	}
}
