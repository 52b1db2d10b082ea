package lower

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"clinker/translate/ir"
	"clinker/translate/ir/irtest"
	"clinker/translate/opt"
	"clinker/translate/target"
)

func lowerValues(t *target.Target, f *ir.Func) *opt.Uses {
	k := &Kernel{Target: t}
	for _, pass := range []func(*opt.Uses) *ir.Func{k.expandArithmetic, k.widenNarrowIntegers, k.splitWideIntegers, k.routeJumps} {
		f = pass(opt.Analyze(f))
	}
	return opt.Analyze(f)
}

func TestLoweringKeepsResults(t *testing.T) {
	for _, device := range []*target.Target{target.Portable(), target.Minimal()} {
		irtest.Preserves(t, false, func(f *ir.Func) *ir.Func {
			lowered := lowerValues(device, opt.Simplify(f))
			require.False(t, contains(lowered, func(v *ir.Value) bool {
				return v.Op == ir.OpRemS || involves(v, func(t ir.Type) bool { return isNarrow(t) || t == ir.I64 && !device.Int64 })
			}), "%s", lowered.Func)
			return lowered.Func
		})
	}
}

func TestEmulatedConversionsAreExact(t *testing.T) {
	swiftShader := target.Minimal()
	swiftShader.Driver = target.SwiftShader
	lavapipe := target.Portable()
	lavapipe.Driver, lavapipe.DriverVersion, lavapipe.Float16 = target.Lavapipe, target.Version{Major: 25}, false
	for _, c := range []struct {
		device   *target.Target
		op       ir.Op
		to, from ir.Type
	}{
		{swiftShader, ir.OpUToF, ir.F32, ir.I32},
		{swiftShader, ir.OpUToF, ir.F32, ir.I64},
		{swiftShader, ir.OpSToF, ir.F32, ir.I64},
		{swiftShader, ir.OpFToS, ir.I64, ir.F32},
		{swiftShader, ir.OpFToU, ir.I64, ir.F32},
		{swiftShader, ir.OpHalfToFloat, ir.F32, ir.I16},
		{swiftShader, ir.OpFloatToHalf, ir.I16, ir.F32},
		{lavapipe, ir.OpFToS, ir.I32, ir.F32},
		{lavapipe, ir.OpFToU, ir.I32, ir.F32},
		{lavapipe, ir.OpFToS, ir.I8, ir.F32},
		{lavapipe, ir.OpFToU, ir.I16, ir.F32},
		{lavapipe, ir.OpFloatToHalf, ir.I16, ir.F32},
		{target.Portable(), ir.OpFConvert, ir.F16, ir.F64},
		{target.Portable(), ir.OpSToF, ir.F16, ir.I64},
	} {
		words := []ir.Type{ir.I32, ir.I32}
		f := &ir.Func{Name: c.op.String(), ParamTypes: words, ResultTypes: words}
		b := ir.NewBuilder(f)
		b.Body(func() {
			result := b.Bitcast(b.Emit(c.op, c.to, b.Extract(f.Params, 0, c.from)), c.to.Int())
			b.Return(b.Reinterpret([]*ir.Value{b.Resize(result, ir.I64, false)}, ir.I32, 2)...)
		})
		lowered := lowerValues(c.device, f).Func
		r := rand.New(rand.NewPCG(1, 2))
		for range 50_000 {
			x := irtest.Interesting(r)
			if c.from.IsFloat() && r.IntN(2) == 0 { // near a tie between two halves
				x = ir.FloatBits(c.from, math.Ldexp(float64(r.IntN(4096)), r.IntN(36)-30)) + r.Uint64N(3) - 1
			}
			want, specified := ir.Evaluate(c.op, c.to, c.from, x&c.from.Mask(), 0)
			words := irtest.Run(lowered, []uint64{x, x >> 32})
			got := words[0] | words[1]<<32
			if c.op == ir.OpHalfToFloat && math.IsNaN(ir.FloatValue(ir.F32, want)) {
				require.True(t, math.IsNaN(ir.FloatValue(ir.F32, got)))
			} else if specified {
				require.Equal(t, want, got, "%s of %x", c.op, x)
			}
		}
	}
}
