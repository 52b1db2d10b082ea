package builtins_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"clinker/tests/cl"
	"clinker/tests/harness"
)

func TestRelationsOfFloats(t *testing.T) {
	forKinds(t, append(floats[:3:3], floats...), []int{1, 2}, func(s *harness.Session, k kind, width int) {
		result, truth := signedInt, uint64(1)
		if width > 1 {
			result, truth = k.integer(true), math.MaxUint64
		}
		var probes []probe
		for expression, holds := range map[string]func(x, y number) bool{
			"isequal(x, y)":        func(x, y number) bool { return x.float() == y.float() },
			"isnotequal(x, y)":     func(x, y number) bool { return x.float() != y.float() },
			"isless(x, y)":         func(x, y number) bool { return x.float() < y.float() },
			"islessequal(x, y)":    func(x, y number) bool { return x.float() <= y.float() },
			"isgreater(x, y)":      func(x, y number) bool { return x.float() > y.float() },
			"isgreaterequal(x, y)": func(x, y number) bool { return x.float() >= y.float() },
			"islessgreater(x, y)":  func(x, y number) bool { return x.float() < y.float() || x.float() > y.float() },
			"isordered(x, y)":      func(x, y number) bool { return !x.isNaN() && !y.isNaN() },
			"isunordered(x, y)":    func(x, y number) bool { return x.isNaN() || y.isNaN() },
			"isnan(x)":             func(x, _ number) bool { return x.isNaN() },
			"isinf(x)":             func(x, _ number) bool { return math.IsInf(x.float(), 0) },
			"isfinite(x)":          func(x, _ number) bool { return x.float()*0 == 0 },
			"isnormal(x)":          func(x, _ number) bool { return x.float()*0 == 0 && x.float() != 0 && !x.isDenormal() },
			"signbit(x)":           func(x, _ number) bool { return x.topBit() },
		} {
			probes = append(probes, probe{expression, result, func(x, y, _ number) (uint64, bool) {
				return choose(holds(x, y), truth, 0), true
			}})
		}
		check(s, k, width, probes)
	})
}

func choose(condition bool, yes, no uint64) uint64 {
	if condition {
		return yes
	}
	return no
}

func TestSelection(t *testing.T) {
	forKinds(t, numbers, []int{16, 1, 8, 2, 1, 3}, func(s *harness.Session, k kind, width int) {
		check(s, k, width, []probe{
			{"bitselect(x, y, z)", k, func(x, y, z number) (uint64, bool) { return x.pattern&^z.pattern | y.pattern&z.pattern, true }},
			{"select(x, y, as_" + k.integer(false).name + "$(z))", k, func(x, y, z number) (uint64, bool) {
				return choose(z.topBit() || width == 1 && z.pattern != 0, y.pattern, x.pattern), true
			}},
		})
	})
}

func TestAnyAndAllReadTopBits(t *testing.T) {
	s := harness.Open(t)
	out := make([]int32, 8)
	s.Run(s.Kernel(`kernel void tops(global int2 *out, global const short *in) {
		short3 v = vload3(get_global_id(0), in);
		out[get_global_id(0)] = (int2)(any(v), all(v));
	}`), cl.Global(4), out, []int16{1, 2, 3, 0, 0, -1, -1, 1, -1, -1, -2, -32768})
	assert.Equal(t, []int32{0, 0, 1, 0, 1, 0, 1, 1}, out)
}

func TestShuffles(t *testing.T) {
	s := harness.Open(t)
	out := make([]byte, 16)
	s.Run(s.Kernel(`kernel void mixed(global char16 *out, global const char8 *in, global const uchar8 *mask) {
		*out = (char16)(shuffle2(in[0], in[1], *mask), shuffle(in[0].hi, mask->lo), shuffle(in[1], (uchar4)(7, 8, 2, 255)));
	}`), cl.Global(1), out, []byte("abcdefghABCDEFGH"), []byte{0, 15, 9, 18, 255, 4, 7, 8})
	assert.Equal(t, "aHBcHehA"+"ehfg"+"HACH", string(out))
}
