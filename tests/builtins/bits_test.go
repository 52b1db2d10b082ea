package builtins_test

import (
	"math"
	"math/bits"
	"testing"

	"clinker/tests/harness"
)

func TestBitFields(t *testing.T) {
	forKinds(t, []kind{char, ushort, signedInt, ulong}, []int{1}, func(s *harness.Session, k kind, width int) {
		// The field lies within the value, and may be empty or all of it.
		const field = ", (uchar)z % (8 * sizeof x + 1) * (y & 1), (uchar)y % (8 * sizeof x + 1 - (uchar)z % (8 * sizeof x + 1) * (y & 1)))"
		place := func(y, z number) (offset, count int, mask uint64) {
			offset = int(uint8(z.pattern)) % (k.bits + 1) * int(y.pattern&1)
			count = int(uint8(y.pattern)) % (k.bits + 1 - offset)
			return offset, count, (1<<count - 1) << offset
		}
		check(s, k, width, []probe{
			{"bit_reverse(x)", k, func(x, _, _ number) (uint64, bool) { return bits.Reverse64(x.pattern) >> (64 - k.bits), true }},
			{"bitfield_insert(x, z" + field, k, func(x, y, z number) (uint64, bool) {
				offset, _, mask := place(y, z)
				return x.pattern&^mask | z.pattern<<offset&mask, true
			}},
			{"bitfield_extract_unsigned(x" + field, k.integer(false), func(x, y, z number) (uint64, bool) {
				offset, _, mask := place(y, z)
				return x.pattern & mask >> offset, true
			}},
			{"bitfield_extract_signed(x" + field, k.integer(true), func(x, y, z number) (uint64, bool) {
				offset, count, _ := place(y, z)
				return uint64(int64(x.pattern>>offset<<(64-count)) >> (64 - count)), true
			}},
		})
	})
}

func TestIntegerDotProducts(t *testing.T) {
	dot := func(xByte, yByte kind, accumulates bool) func(x, y, z number) (uint64, bool) {
		return func(x, y, z number) (uint64, bool) {
			var sum int64
			for shift := 0; shift < 32; shift += 8 {
				sum += number{xByte, x.pattern >> shift & 0xff}.int().Int64() * number{yByte, y.pattern >> shift & 0xff}.int().Int64()
			}
			switch {
			case !accumulates:
			case xByte == uchar && yByte == uchar:
				sum = min(sum+int64(z.pattern), math.MaxUint32)
			default:
				sum = min(max(sum+int64(int32(z.pattern)), math.MinInt32), math.MaxInt32)
			}
			return uint64(sum), true
		}
	}
	check(harness.Open(t), unsignedInt, 1, []probe{
		{"dot(as_uchar4(x), as_uchar4(y))", unsignedInt, dot(uchar, uchar, false)},
		{"dot(as_uchar4(x), as_char4(y))", signedInt, dot(uchar, char, false)},
		{"dot_4x8packed_ss_int(x, y)", signedInt, dot(char, char, false)},
		{"dot_acc_sat(as_char4(x), as_uchar4(y), (int)z)", signedInt, dot(char, uchar, true)},
		{"dot_acc_sat_4x8packed_uu_uint(x, y, z)", unsignedInt, dot(uchar, uchar, true)},
	})
}
