package variants

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"clinker/tests/cl"
	"clinker/tests/harness"
)

// NVIDIA's compiler can lose a factor of a product that is both a shift count and part of a 64-bit divisor.
func TestProductsNearWideDivisions(t *testing.T) {
	s := harness.Open(t)
	for factor, value := range map[string]func(y uint64) uint64{
		"y & 1":        func(y uint64) uint64 { return y & 1 },
		"y & 3":        func(y uint64) uint64 { return y & 3 },
		"y > 4":        func(y uint64) uint64 { return min(y/5, 1) },
		"(uchar)y / 2": func(y uint64) uint64 { return y / 2 },
	} {
		in, got, want := []uint64{2, 3, 4, 6, 7, 5}, make([]uint64, 6), []uint64{}
		for _, y := range in {
			offset := y % 13 * value(y)
			want = append(want, 0x123456789abcdef>>offset&(1<<(y%(65-offset))-1))
		}
		s.Run(s.Kernel(`kernel void k(global ulong *out, global ulong *in, ulong x) {
			ulong y = in[get_global_id(0)], offset = (uint)(uchar)y % 13 * (uint)(`+factor+`);
			out[get_global_id(0)] = x >> offset & (1ul << (uchar)y % (65 - offset)) - 1;
		}`), cl.Global(len(in)), got, in, uint64(0x123456789abcdef))
		assert.Equal(t, want, got, factor)
	}
}
