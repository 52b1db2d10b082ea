package accuracy

import (
	"encoding/binary"
	"math"
	"math/rand/v2"

	"clinker/translate/ir"
)

// format is one of the floating-point types.
type format struct {
	name, extension string
	kind            ir.Type
	// digits counts the significand's bits. Normal numbers have exponents from 1-bias to bias.
	digits, bias int
}

var (
	half   = format{"half", "cl_khr_fp16", ir.F16, 11, 15}
	single = format{"float", "", ir.F32, 24, 127}
	double = format{"double", "cl_khr_fp64", ir.F64, 53, 1023}
)

func (f format) value(bits uint64) float64 { return ir.FloatValue(f.kind, bits&f.kind.Mask()) }
func (f format) bits(x float64) uint64     { return ir.FloatBits(f.kind, x) }
func (f format) round(x float64) float64   { return f.value(f.bits(x)) }
func (f format) smallestNormal() float64   { return math.Ldexp(1, 1-f.bias) }
func (f format) isDenormal(x float64) bool { return x != 0 && math.Abs(x) < f.smallestNormal() }

// step moves x away from zero by a number of units in its last place.
func (f format) step(x float64, units int) float64 { return f.value(f.bits(x) + uint64(units)) }

func (f format) encode(values []float64) []byte {
	var bytes []byte
	for _, x := range values {
		bytes = append(bytes, binary.LittleEndian.AppendUint64(nil, f.bits(x))[:f.kind.Size()]...)
	}
	return bytes
}

func (f format) decode(bytes []byte, i int) float64 {
	var word [8]byte
	copy(word[:f.kind.Size()], bytes[i*int(f.kind.Size()):])
	return f.value(binary.LittleEndian.Uint64(word[:]))
}

func exactly(x float64) exact {
	fraction, exponent := math.Frexp(x)
	return exact{high: fraction, exponent: exponent}
}

func (e exact) float() float64 { return math.Ldexp(e.high, e.exponent) }

// ulps is the error of got. NaNs, infinities and zeros are right or infinitely wrong.
func (f format) ulps(got float64, want exact) float64 {
	switch {
	case math.IsNaN(got) && math.IsNaN(want.high), math.Float64bits(got) == math.Float64bits(f.round(want.float())) && math.IsInf(got, 0):
		return 0
	case want.high == 0 && math.Float64bits(got) == math.Float64bits(want.high):
		return 0
	case want.high == 0, math.IsNaN(got), math.IsNaN(want.high), math.IsInf(want.high, 0):
		return math.Inf(1)
	}
	unit := max(want.exponent, 2-f.bias) - f.digits
	scaled := math.Ldexp(got, -unit)
	if math.IsInf(got, 0) {
		scaled = math.Ldexp(math.Copysign(1, got), f.bias+1-unit)
	}
	return math.Abs(scaled - math.Ldexp(want.high, want.exponent-unit) - math.Ldexp(want.low, want.exponent-unit))
}

// arguments are what a function under test may use.
type arguments struct {
	x, y, z float64
	n       int32
}

func (f format) specials() []float64 {
	var values []float64
	for _, x := range []float64{0, 0.5, 1, 1.5, 2, 3, f.value(1), f.smallestNormal(), f.step(math.Inf(1), -1), math.Inf(1)} {
		values = append(values, x, -x)
	}
	return append(values, math.NaN())
}

// random favours the places where functions change method or lose digits.
func (f format) random(r *rand.Rand) float64 {
	var x float64
	switch u := r.Float64(); r.IntN(9) {
	case 0:
		x = f.value(r.Uint64())
	case 1:
		x = 2 * u
	case 2:
		x = 10 * u
	case 3:
		x = 1.1 * float64(f.bias) * u
	case 4:
		x = math.Ldexp(u, r.IntN(2*f.digits)-f.digits)
	case 5:
		x = 1 + math.Ldexp(u-0.5, -r.IntN(f.digits))
	case 6:
		x = math.Ldexp(u, 6-f.bias-r.IntN(f.digits+4))
	case 7:
		x = f.step(float64(1+r.IntN(1<<r.IntN(f.digits)))*[]float64{0.5, math.Pi / 2}[r.IntN(2)], r.IntN(3)-1)
	default:
		// Few bits make ties.
		x = math.Ldexp(float64(r.IntN(64)+r.IntN(2)<<(f.digits-1)), r.IntN(2*f.digits)-3*f.digits/2)
	}
	if math.IsNaN(x) {
		return math.NaN()
	}
	return f.round(math.Copysign(x, r.Float64()-0.5))
}

// samples are every pair of special values, and then seeded random ones.
func (f format) samples(count int) []arguments {
	var list []arguments
	specials, r := f.specials(), rand.New(rand.NewPCG(1, uint64(f.digits)))
	for _, x := range specials {
		for j, y := range specials {
			list = append(list, arguments{x, y, specials[r.IntN(len(specials))], int32(j - len(specials)/2)})
		}
	}
	for len(list) < count {
		a := arguments{f.random(r), f.random(r), f.random(r), int32(r.Uint32()) >> r.IntN(32)}
		switch product := f.round(-a.x * a.y); r.IntN(6) {
		case 0: // a sum that cancels
			if math.Abs(product) > 0 && !math.IsInf(product, 0) {
				a.z = f.step(product, r.IntN(3)-1)
			}
		case 1: // a power within range
			if y := f.round((2*r.Float64() - 1) * float64(f.bias) / math.Log2(math.Abs(a.x))); math.Abs(y) < math.MaxInt32 {
				a.y, a.n = y, int32(y)
			}
		case 2: // a quotient halfway between two integers
			a.y = f.round(math.Ldexp(float64(1+r.IntN(7)), r.IntN(12)-6))
			a.x = f.round(a.y * (float64(r.Int64N(1<<r.IntN(f.digits))) + 0.5))
		}
		list = append(list, a)
	}
	return list
}
