package builtins_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"clinker/tests/cl"
	"clinker/tests/harness"
)

func TestExactCommonFunctions(t *testing.T) {
	forKinds(t, floats, []int{4, 1, 2}, func(s *harness.Session, k kind, width int) {
		one := k.round(1, "")
		check(s, k, width, []probe{
			{"sign(x)", k, func(x, _, _ number) (uint64, bool) {
				return choose(x.isNaN(), 0, x.pattern&k.signBit()|choose(x.float() == 0, 0, one)), true
			}},
			{"step(x, y)", k, func(x, y, _ number) (uint64, bool) { return choose(y.float() < x.float(), 0, one), true }},
			{"max(x, y)", k, func(x, y, _ number) (uint64, bool) {
				return choose(x.float() < y.float(), y.pattern, x.pattern), x.float() < y.float() || x.float() > y.float()
			}},
			{fmt.Sprintf("clamp(x, (%[1]s)-2, (%[1]s)3)", k.name), k, func(x, _, _ number) (uint64, bool) {
				return choose(x.isNaN(), k.round(-2, ""), k.round(max(-2, min(x.float(), 3)), "")), true
			}},
		})
	})
}

// approximation is an expression of the vectors p and q, and the lanes that it should nearly have.
type approximation struct {
	expression string
	want       []float64
}

func checkApproximations(s *harness.Session, k kind, p, q [4]float64, cases ...approximation) {
	source := fmt.Sprintf("%s typedef %[2]s T; typedef %[2]s4 T4; kernel void near(global T4 *out, T4 p, T4 q) {", extensions, k.name)
	for i, c := range cases {
		source += fmt.Sprintf("out[%d].s%s = %s;\n", i, "0123"[:len(c.want)], c.expression)
	}
	argument := func(lanes [4]float64) (raw cl.Raw) {
		for _, x := range lanes {
			raw = append(raw, k.pack([]number{{k, k.round(x, "_rte")}})...)
		}
		return raw
	}
	out := make([]byte, len(cases)*k.bits/2)
	s.Run(s.Kernel(source+"}"), cl.Global(1), out, argument(p), argument(q))
	got := k.unpack(out, 4*len(cases))
	for i, c := range cases {
		for lane, want := range c.want {
			assert.InDelta(s.T, want, got[4*i+lane].float(), math.Ldexp(math.Abs(want), 2-k.fraction), "%s, lane %d", c.expression, lane)
		}
	}
}

func TestInterpolationAndGeometry(t *testing.T) {
	forKinds(t, floats, []int{4}, func(s *harness.Session, k kind, _ int) {
		// The squares of these overflow and underflow.
		huge, tiny := math.Ldexp(1, k.bias()-4), math.Ldexp(1, 2-k.bias())
		checkApproximations(s, k, [4]float64{3, -4, 12, 0}, [4]float64{0.25, 2, huge, tiny},
			approximation{"degrees(p.x)", []float64{540 / math.Pi}},
			approximation{"radians(p.xy)", []float64{math.Pi / 60, -math.Pi / 45}},
			approximation{"mix(p.xy, p.zw, q.x)", []float64{5.25, -3}},
			approximation{"smoothstep(p.y, p.z, p * q.y)", []float64{0.68359375, 0, 1, 0.15625}},
			approximation{"dot(p.xyz, q.xyy)", []float64{16.75}},
			approximation{"cross(p.xyzx, q.xyyx)", []float64{-32, -3, 7, 0}},
			approximation{"length(p.y)", []float64{4}},
			approximation{"distance(p.xyw, p.wwz)", []float64{13}},
			approximation{"length(p * q.z)", []float64{13 * huge}},
			approximation{"length(p.xy * q.w)", []float64{5 * tiny}},
			approximation{"normalize(p)", []float64{3. / 13, -4. / 13, 12. / 13, 0}},
			approximation{"normalize(p.xy * q.z)", []float64{0.6, -0.8}},
			approximation{"normalize(p.xy * q.w)", []float64{0.6, -0.8}},
			approximation{"normalize(q.zy).y", []float64{2 / huge}},
			approximation{"normalize(p.ww)", []float64{0, 0}},
			approximation{"normalize((T4)(p.x, p.y * q.z * q.z, q.zw))", []float64{0, -1, 0, 0}},
		)
	})
}

func TestFastGeometry(t *testing.T) {
	s := harness.Open(t)
	out := make([]float32, 6)
	s.Run(s.Kernel(`kernel void fast(global float2 *out, float2 p, float2 zero) {
		out[0] = (float2)(fast_length(p), fast_distance(p, -p));
		out[1] = fast_normalize(p);
		out[2] = fast_normalize(zero);
	}`), cl.Global(1), out, [2]float32{3, -4}, [2]float32{})
	assert.InDeltaSlice(t, []float32{5, 10, 0.6, -0.8, 0, 0}, out, 1e-3)
}

// Long functions of wide vectors run as a loop over the lanes.
func TestWideVectorsMatchScalars(t *testing.T) {
	s := harness.Open(t)
	in, wide, scalar := make([]float32, 32), make([]float32, 48), make([]float32, 48)
	for i := range in {
		in[i] = 1.5 + float32(i*i%23)*0.7
	}
	program := s.Build(`
	kernel void wide(global float16 *out, global const float16 *in) {
		local int16 quotient;
		out[0] = remquo(in[0], in[1], &quotient);
		out[1] = convert_float16(quotient);
		out[2] = (float16)(pow(in[0].lo, in[1].lo), pow(in[0].hi, in[1].hi));
	}
	kernel void scalar(global float *out, global const float *in) {
		int i = get_global_id(0), quotient;
		out[i] = remquo(in[i], in[16 + i], &quotient);
		out[16 + i] = quotient;
		out[32 + i] = pow(in[i], in[16 + i]);
	}`)
	s.Run(s.KernelOf(program, "wide"), cl.Global(1), wide, in)
	s.Run(s.KernelOf(program, "scalar"), cl.Global(16), scalar, in)
	assert.InDeltaSlice(t, scalar[:32], wide[:32], 0)
	assert.InEpsilonSlice(t, scalar[32:], wide[32:], 4e-6)
	assert.InEpsilon(t, math.Pow(float64(in[13]), float64(in[29])), wide[32+13], 4e-6)
}
