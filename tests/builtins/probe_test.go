// Package builtins_test checks the built-in functions on a device, against references written in Go.
package builtins_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"clinker/tests/cl"
	"clinker/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

const extensions = `
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
`

// probe is an expression of x, y and z, and its right value in each lane.
type probe struct {
	expression string
	result     kind
	// want gives the bits, or false where the specification leaves them open.
	want func(x, y, z number) (uint64, bool)
}

// items is a multiple of every vector width.
const items = 1536

// check evaluates the probes, in one kernel, for vectors of k. In expressions, $ stands for the width.
func check(s *harness.Session, k kind, width int, probes []probe) {
	suffix := suffixOf(width)
	load, store := "vload$(i, in + %d)", "vstore$(%[1]s, i, (global %[2]s *)(out + %[3]d));\n"
	if width == 1 {
		load, store = "in[i + %d]", "((global %[2]s *)(out + %[3]d))[i] = %[1]s;\n"
	}
	var source strings.Builder
	fmt.Fprintf(&source, "%skernel void probe(global ulong *out, global const %s *in) {\nsize_t i = get_global_id(0);\n", extensions, k.name)
	for i, name := range []string{"x", "y", "z"} {
		fmt.Fprintf(&source, "%s$ %s = "+load+";\n", k.name, name, i*items)
	}
	for i, p := range probes {
		fmt.Fprintf(&source, store, p.expression, p.result.name, i*items)
	}
	in, out := k.samples(), make([]byte, 8*items*len(probes))
	s.Run(s.Kernel(strings.ReplaceAll(source.String()+"}", "$", suffix), "-cl-std=CL3.0"), cl.Global(items/width), out, k.pack(in))

	flushes := harness.Info[uint64](s, s.Device, cl.DEVICE_SINGLE_FP_CONFIG)&cl.FP_DENORM == 0
	for i, p := range probes {
		for j, got := range p.result.unpack(out[8*items*i:], items) {
			x, y, z := in[j], in[items+j], in[2*items+j]
			bits, specified := p.want(x, y, z)
			want := number{p.result, bits & p.result.mask()}
			if !specified || got == want || got.isNaN() && want.isNaN() {
				continue
			}
			if !x.mayFlush(flushes) && !y.mayFlush(flushes) && !want.mayFlush(flushes) {
				assert.Fail(s.T, "wrong value", "%s of %s%s %v, %v, %v: got %v, want %v", p.expression, k.name, suffix, x, y, z, got, want)
				break
			}
		}
	}
}

func suffixOf(width int) string {
	if width == 1 {
		return ""
	}
	return fmt.Sprint(width)
}

// forKinds runs test for each kind that the device offers. The width differs from kind to kind.
func forKinds(t *testing.T, kinds []kind, widths []int, test func(s *harness.Session, k kind, width int)) {
	s := harness.Open(t)
	for i, k := range kinds {
		if width := widths[i%len(widths)]; k.offered(s) {
			t.Run(k.name+suffixOf(width), func(t *testing.T) { test(s.For(t), k, width) })
		}
	}
}

// kind is a scalar type of OpenCL C.
type kind struct {
	name   string
	bits   int
	signed bool
	// fraction counts a float's stored significand bits.
	fraction int
}

var (
	char, uchar            = kind{"char", 8, true, 0}, kind{"uchar", 8, false, 0}
	short, ushort          = kind{"short", 16, true, 0}, kind{"ushort", 16, false, 0}
	signedInt, unsignedInt = kind{"int", 32, true, 0}, kind{"uint", 32, false, 0}
	long, ulong            = kind{"long", 64, true, 0}, kind{"ulong", 64, false, 0}

	half, float, double = kind{"half", 16, true, 10}, kind{"float", 32, true, 23}, kind{"double", 64, true, 52}

	integers = []kind{char, uchar, short, ushort, signedInt, unsignedInt, long, ulong}
	floats   = []kind{float, double, half}
	numbers  = append(integers[:8:8], floats...)
)

func (k kind) offered(s *harness.Session) bool {
	return (k != half || s.Has("cl_khr_fp16")) && (k != double || s.Has("cl_khr_fp64"))
}

func (k kind) mask() uint64     { return 1<<k.bits - 1 }
func (k kind) isFloat() bool    { return k.fraction > 0 }
func (k kind) bias() int        { return 1<<(k.bits-k.fraction-2) - 1 }
func (k kind) signBit() uint64  { return 1 << (k.bits - 1) }
func (k kind) infinity() uint64 { return k.mask() >> 1 >> k.fraction << k.fraction }

// integer is the integer kind that is as wide as k.
func (k kind) integer(signed bool) kind {
	for _, other := range integers {
		if other.bits == k.bits && other.signed == signed {
			return other
		}
	}
	panic("no such integer")
}

// samples gives three operands for each item: every triple of a few edge cases, then numbers of every size.
func (k kind) samples() []number {
	edges := []uint64{0, 1, k.mask(), k.signBit(), k.signBit() - 1, k.signBit() + 1, 2, uint64(k.bits)}
	if k.isFloat() {
		edges = []uint64{0, 1, k.signBit(), k.infinity(), k.infinity() - 1, k.signBit() | k.infinity(), k.mask(), k.round(1, "_rte")}
	}
	random := rand.New(rand.NewPCG(uint64(k.bits), uint64(k.fraction)))
	samples := make([]number, 3*items)
	for i := range samples {
		// Few significant bits make ties and exact results common.
		bits := random.Uint64() & k.mask() >> random.IntN(k.bits) << random.IntN(k.bits)
		switch operand, item := i/items, i%items; {
		case item < 512:
			bits = edges[item>>(3*operand)&7]
		case k.isFloat() && item%4 != 0:
			nearPower := float64(random.IntN(2)) + float64(random.IntN(9)-4)*math.Ldexp(1, -random.IntN(k.fraction+3))
			bits = k.round(math.Ldexp(nearPower, random.IntN(96)-28), "_rte") ^ random.Uint64()&k.signBit()
		case random.IntN(2) == 0:
			bits = -bits
		}
		samples[i] = number{k, bits & k.mask()}
	}
	return samples
}

func (k kind) pack(values []number) []byte {
	var bytes []byte
	for _, v := range values {
		bytes = append(bytes, binary.LittleEndian.AppendUint64(nil, v.pattern)[:k.bits/8]...)
	}
	return bytes
}

func (k kind) unpack(bytes []byte, n int) []number {
	values := make([]number, n)
	for i := range values {
		var word [8]byte
		copy(word[:k.bits/8], bytes[i*k.bits/8:])
		values[i] = number{k, binary.LittleEndian.Uint64(word[:])}
	}
	return values
}

// saturate gives the bits of the integer of kind k that is nearest to n.
func (k kind) saturate(n *big.Int) (bits uint64, fits bool) {
	lowest, highest := number{k, 0}, number{k, k.mask()}
	if k.signed {
		lowest, highest = number{k, k.signBit()}, number{k, k.signBit() - 1}
	}
	switch {
	case n.Cmp(lowest.int()) < 0:
		return lowest.pattern, false
	case n.Cmp(highest.int()) > 0:
		return highest.pattern, false
	}
	return wrap(n), true
}

func wrap(n *big.Int) uint64 {
	return new(big.Int).And(n, new(big.Int).SetUint64(math.MaxUint64)).Uint64()
}

// round gives the bits of the float of kind k that x rounds to.
func (k kind) round(x float64, mode string) uint64 {
	if math.IsNaN(x) {
		return k.mask()
	}
	return k.roundExact(big.NewFloat(x), mode)
}

func (k kind) roundExact(x *big.Float, mode string) uint64 {
	var sign uint64
	if x.Signbit() {
		sign = k.signBit()
	}
	if x.IsInf() {
		return sign | k.infinity()
	}
	exponent := 1 - k.bias()
	if x.Sign() != 0 {
		exponent = max(exponent, x.MantExp(nil)-1)
	}
	units := roundToInteger(new(big.Float).SetMantExp(x, k.fraction-exponent), mode)
	bits := uint64(exponent+k.bias()-1)<<k.fraction + units.Abs(units).Uint64()
	if exponent > k.bias() {
		bits = k.infinity()
		if mode == "_rtz" || mode == "_rtp" && sign != 0 || mode == "_rtn" && sign == 0 {
			bits--
		}
	}
	return sign | bits
}

func roundToInteger(x *big.Float, mode string) *big.Int {
	n, _ := x.Int(nil)
	rest := new(big.Float).Sub(x, new(big.Float).SetInt(n))
	sign := rest.Sign()
	tie := rest.Abs(rest).Cmp(big.NewFloat(0.5))
	if mode == "_rtp" && sign > 0 || mode == "_rtn" && sign < 0 || mode == "_rte" && (tie > 0 || tie == 0 && n.Bit(0) == 1) {
		n.Add(n, big.NewInt(int64(sign)))
	}
	return n
}

// number is a value of a kind.
type number struct {
	kind
	pattern uint64
}

func (n number) String() string { return fmt.Sprintf("%#x", n.pattern) }

func (n number) topBit() bool      { return n.pattern&n.signBit() != 0 }
func (n number) magnitude() uint64 { return n.pattern &^ n.signBit() }
func (n number) isNaN() bool       { return n.isFloat() && n.magnitude() > n.infinity() }
func (n number) isDenormal() bool {
	return n.isFloat() && n.magnitude() != 0 && n.magnitude()>>n.fraction == 0
}

func (n number) mayFlush(floatsFlush bool) bool {
	return n.isDenormal() && (n.kind == half || n.kind == float && floatsFlush)
}

func (n number) int() *big.Int {
	if n.signed && n.topBit() {
		return big.NewInt(int64(n.pattern | ^n.mask()))
	}
	return new(big.Int).SetUint64(n.pattern)
}

func (n number) float() float64 {
	field, fraction := int(n.magnitude()>>n.fraction), n.pattern&(1<<n.fraction-1)
	x := math.Ldexp(float64(fraction|uint64(min(field, 1))<<n.fraction), max(field, 1)-n.bias()-n.fraction)
	switch {
	case n.isNaN():
		x = math.NaN()
	case n.magnitude() == n.infinity():
		x = math.Inf(1)
	}
	if n.topBit() {
		return -x
	}
	return x
}
