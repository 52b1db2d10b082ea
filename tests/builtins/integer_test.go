package builtins_test

import (
	"math/big"
	"math/bits"
	"testing"

	"clinker/tests/harness"
)

func TestIntegerFunctions(t *testing.T) {
	forKinds(t, integers, []int{1, 2, 3, 1, 4, 1, 2, 1}, func(s *harness.Session, k kind, width int) {
		check(s, k, width, integerProbes(k))
	})
}

func integerProbes(k kind) []probe {
	type arithmetic func(r, x, y, z *big.Int) *big.Int
	wrapping := func(expression string, result kind, f arithmetic) probe {
		return probe{expression, result, func(x, y, z number) (uint64, bool) {
			return wrap(f(new(big.Int), x.int(), y.int(), z.int())), true
		}}
	}
	saturating := func(expression string, f arithmetic) probe {
		return probe{expression, k, func(x, y, z number) (uint64, bool) {
			nearest, _ := k.saturate(f(new(big.Int), x.int(), y.int(), z.int()))
			return nearest, true
		}}
	}
	bitwise := func(expression string, f func(x, y uint64) uint64) probe {
		return probe{expression, k, func(x, y, _ number) (uint64, bool) { return f(x.pattern, y.pattern), true }}
	}
	order := func(x, y *big.Int) [2]*big.Int {
		if x.Cmp(y) > 0 {
			x, y = y, x
		}
		return [2]*big.Int{x, y}
	}
	n := uint(k.bits)
	probes := []probe{
		wrapping("abs(x)", k.integer(false), func(r, x, _, _ *big.Int) *big.Int { return r.Abs(x) }),
		wrapping("abs_diff(x, y)", k.integer(false), func(r, x, y, _ *big.Int) *big.Int { return r.Abs(r.Sub(x, y)) }),
		saturating("add_sat(x, y)", func(r, x, y, _ *big.Int) *big.Int { return r.Add(x, y) }),
		saturating("sub_sat(x, y)", func(r, x, y, _ *big.Int) *big.Int { return r.Sub(x, y) }),
		saturating("mad_sat(x, y, z)", func(r, x, y, z *big.Int) *big.Int { return r.Add(r.Mul(x, y), z) }),
		wrapping("hadd(x, y)", k, func(r, x, y, _ *big.Int) *big.Int { return r.Rsh(r.Add(x, y), 1) }),
		wrapping("rhadd(x, y)", k, func(r, x, y, _ *big.Int) *big.Int { return r.Rsh(r.Add(r.Add(x, y), big.NewInt(1)), 1) }),
		wrapping("mul_hi(x, y)", k, func(r, x, y, _ *big.Int) *big.Int { return r.Rsh(r.Mul(x, y), n) }),
		wrapping("mad_hi(x, y, z)", k, func(r, x, y, z *big.Int) *big.Int { return r.Add(r.Rsh(r.Mul(x, y), n), z) }),
		wrapping("clamp(x, min(y, z), max(y, z))", k, func(_, x, y, z *big.Int) *big.Int {
			return order(order(x, order(y, z)[0])[1], order(y, z)[1])[0]
		}),
		wrapping("max(x, ("+k.name+")9)", k, func(_, x, _, _ *big.Int) *big.Int { return order(x, big.NewInt(9))[1] }),
		bitwise("rotate(x, y)", func(x, y uint64) uint64 { return x<<(y%uint64(n)) | x>>(uint64(n)-y%uint64(n)) }),
		bitwise("clz(x)", func(x, _ uint64) uint64 { return uint64(k.bits - bits.Len64(x)) }),
		bitwise("ctz(x)", func(x, _ uint64) uint64 { return uint64(min(k.bits, bits.TrailingZeros64(x))) }),
		bitwise("popcount(x)", func(x, _ uint64) uint64 { return uint64(bits.OnesCount64(x)) }),
	}
	if k.bits == 32 {
		probes = append(probes, wrapping("mad24(x >> 8, y >> 8, z)", k, func(r, x, y, z *big.Int) *big.Int {
			return r.Add(r.Mul(x.Rsh(x, 8), y.Rsh(y, 8)), z)
		}))
	}
	if k.bits < 64 {
		wider := kind{bits: 2 * k.bits}.integer(k.signed)
		probes = append(probes, probe{"upsample(x, as_" + k.integer(false).name + "$(y))", wider, func(x, y, _ number) (uint64, bool) {
			return x.pattern<<n | y.pattern, true
		}})
	}
	return probes
}
