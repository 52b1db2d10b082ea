package variants

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"clinker/tests/cl"
	"clinker/tests/harness"
)

// Some GPUs get other instructions for the rotations, majorities and long sums of a hash.
func TestHashes(t *testing.T) {
	testHash[uint32](t, "uint")
	testHash[uint64](t, "ulong")
}

func testHash[T uint32 | uint64](t *testing.T, name string) {
	s, r := harness.Open(t), rand.New(rand.NewPCG(1, 2))
	width := 8 * int(unsafe.Sizeof(T(0)))
	got := make([]T, 4*groupSize)
	for i := range got {
		got[i] = T(r.Uint64())
	}
	want := append([]T{}, got...)
	var steps strings.Builder
	for count := 1; count < width; count++ {
		a, b, c, d, constant := count%4, (count+1)%4, (count+2)%4, (count+3)%4, T(r.Uint64())
		fmt.Fprintf(&steps, "STEP(v.s%d, v.s%d, v.s%d, v.s%d, %d, %d, %du);\n", a, b, c, d, count, width-count, constant)
		for i := 0; i < len(want); i += 4 {
			v := want[i:]
			v[a] += constant + (v[b]&v[c] | v[d]&(v[b]^v[c])) + ((v[b]<<count | v[b]>>(width-count)) ^ v[c]) + (v[c]>>count | v[d]<<(width-count))
		}
	}
	s.Run(s.Kernel(`#define STEP(a, b, c, d, n, m, k) a += k + (b & c | d & (b ^ c)) + (rotate(b, (`+name+`)n) ^ c) + (c >> n | d << m)
		kernel void k(global `+name+`4 *x) {
			`+name+`4 v = x[get_global_id(0)];
			`+steps.String()+`
			x[get_global_id(0)] = v;
		}`), cl.Global(groupSize), got)
	require.Equal(t, want, got, name)
}
