package variants

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"clinker/tests/cl"
	"clinker/tests/harness"
)

// On SwiftShader, so many accesses become loops. Other devices would only be slow to compile them.
func TestManyWideAccesses(t *testing.T) {
	testWideAccesses[uint8](t, "uchar", 32)
	testWideAccesses[uint64](t, "ulong", 17)
}

func testWideAccesses[T uint8 | uint64](t *testing.T, name string, count int) {
	s, r := harness.Open(t), rand.New(rand.NewPCG(1, 2))
	if !strings.Contains(harness.Info[string](s, s.Device, cl.DEVICE_NAME), "SwiftShader") {
		count = 2
	}
	got, in := make([]T, 64), make([]T, 32)
	for i := range in {
		in[i] = T(r.Uint64())
	}
	want := make([]T, len(got))
	var steps strings.Builder
	for range count {
		to, from, other := r.IntN(48), r.IntN(48), r.IntN(16)
		fmt.Fprintf(&steps, "vstore16(vload16(0, x + %d) + vload16(0, in + %d), 0, x + %d);\n", from, other, to)
		for i, old := range append([]T{}, want[from:][:16]...) {
			want[to+i] = old + in[other+i]
		}
	}
	s.Run(s.Kernel(fmt.Sprintf("kernel void k(global %[1]s *x, global %[1]s *in) { %[2]s }", name, &steps)), cl.Global(1), got, in)
	require.Equal(t, want, got, name)
}
