package main

import (
	"fmt"
	"math"
	"math/bits"
	"os"
	"strings"

	"clinker/tests/cl"
)

// Each work-item sums an expression over so many arguments, so that arithmetic and not memory is timed.
const turns = 32

// realFamily is an expression in x, which lies between 0 and 1, with its value on the host.
type realFamily struct {
	name, expression string
	value            func(x float64) float64
}

var mathFamilies = []realFamily{
	{"exponentials and logarithms", "exp(x) + exp2(x) + expm1(x) + log(x) + log10(x) + log1p(x)", func(x float64) float64 {
		return math.Exp(x) + math.Exp2(x) + math.Expm1(x) + math.Log(x) + math.Log10(x) + math.Log1p(x)
	}},
	{"trigonometry", "sin(9 * x) + cos(7 * x) + tan(x) + sinpi(x)", func(x float64) float64 {
		return math.Sin(9*x) + math.Cos(7*x) + math.Tan(x) + math.Sin(math.Pi*x)
	}},
	{"inverse trigonometry", "asin(x) + acos(x * x) + atan(3 * x) + atan2(x, 1 - x)", func(x float64) float64 {
		return math.Asin(x) + math.Acos(x*x) + math.Atan(3*x) + math.Atan2(x, 1-x)
	}},
	{"hyperbolic", "sinh(x) + cosh(x) + tanh(x) + asinh(x) + atanh(x)", func(x float64) float64 {
		return math.Sinh(x) + math.Cosh(x) + math.Tanh(x) + math.Asinh(x) + math.Atanh(x)
	}},
	{"powers", "pow(x, 1 + x) + powr(2 + x, x) + cbrt(x)", func(x float64) float64 {
		return math.Pow(x, 1+x) + math.Pow(2+x, x) + math.Cbrt(x)
	}},
	{"division and roots", "x / (1 + x) + sqrt(x) + rsqrt(2 + x) + hypot(x, 1 - x)", func(x float64) float64 {
		return x/(1+x) + math.Sqrt(x) + 1/math.Sqrt(2+x) + math.Hypot(x, 1-x)
	}},
	{"error and gamma functions", "erf(x) + erfc(2 * x) + tgamma(3 * x) + lgamma(4 + x)", func(x float64) float64 {
		return math.Erf(x) + math.Erfc(2*x) + math.Gamma(3*x) + math.Log(math.Gamma(4+x))
	}},
	{"rounding, remainders, fma", "floor(8 * x) + round(16 * x) + fmod(64 * x, 3) + fma(x, x, x) + fmax(x, 1 - x)", func(x float64) float64 {
		return math.Floor(8*x) + math.Round(16*x) + math.Mod(64*x, 3) + x*x + x + max(x, 1-x)
	}},
}

var floatFamilies = []realFamily{
	{"native math", "native_sin(x) + native_exp(x) + native_log(x) + native_divide(x, 1 + x) + half_sqrt(x)", func(x float64) float64 {
		return math.Sin(x) + math.Exp(x) + math.Log(x) + x/(1+x) + math.Sqrt(x)
	}},
	{"common", "clamp(x, .3f, .6f) + mix(x, 2.f, x) + smoothstep(0.f, 1.f, x) + step(.5f, x) + sign(x - .5f)", func(x float64) float64 {
		return min(max(x, .3), .6) + x + (2-x)*x + x*x*(3-2*x) + truth(x >= .5) + truth(x > .5) - truth(x < .5)
	}},
	{"geometric", "length((float3)(x, 1 - x, 2)) + normalize((float2)(x, 1)).x + dot(cross((float3)(x, 1, 0), (float3)(1, x, 0)), (float3)(x))", func(x float64) float64 {
		return math.Sqrt(x*x+(1-x)*(1-x)+4) + x/math.Hypot(x, 1) + (x*x-1)*x
	}},
	{"relational", "select(x, 2 * x, isless(x, .5f)) + isnormal(x) + isnan(x) + any((float2)(x, 1 - x) > .75f)", func(x float64) float64 {
		return x + x*truth(x < .5) + 1 + truth(x > .75 || x < .25)
	}},
	{"conversions", "convert_uchar_sat_rte(512 * x) + convert_int_rtp(64 * x) + convert_float_rtz(as_int(x)) * 0x1p-30f", func(x float64) float64 {
		return min(255, math.RoundToEven(512*x)) + math.Ceil(64*x) + float64(math.Float32bits(float32(x)))*0x1p-30
	}},
	{"halves in memory", "(vstore_half(x, 0, (half *)&word), vload_half(0, (half *)&word))", func(x float64) float64 {
		fraction, exponent := math.Frexp(x)
		return math.Ldexp(math.RoundToEven(fraction*2048)/2048, exponent)
	}},
}

func truth(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

func timeReal[T float32 | float64](family realFamily, typeName, extension string, tolerance float64) func(*worker) float64 {
	return func(w *worker) float64 {
		if !strings.Contains(w.text(cl.DEVICE_EXTENSIONS), extension) {
			return 0
		}
		n := w.size(2<<20, 4<<10)
		in := generate(n, func(random uint32) T { return T(fraction(random)) })
		source := strings.NewReplacer("REAL", typeName, "EXPRESSION", family.expression).Replace(
			`kernel void k(global REAL *out, global const REAL *in, int turns) {
				REAL x = in[get_global_id(0)], sum = 0;
				uint word;
				for (int i = 0; i < turns; i++, x += 0x1p-10f) sum += EXPRESSION;
				out[get_global_id(0)] = sum / turns;
			}`)
		return checked(w, source, cl.Global(n), n, []any{upload(w, in), int32(turns)}, tolerance, func(i int) T {
			sum := 0.0
			for turn := range turns {
				sum += family.value(float64(in[i]) + float64(turn)/1024)
			}
			return T(sum / turns)
		})
	}
}

// wordFamily is an expression in the pseudo-random words x and y, with its value on the host.
type wordFamily struct {
	name, expression string
	value            func(x, y uint32) uint32
}

var wordFamilies = []wordFamily{
	{"32-bit integers", "mul_hi(x, y) + add_sat(x, y) + rotate(x, y) + clz(x) + popcount(y) + hadd(x, y) + abs_diff(x, y)", func(x, y uint32) uint32 {
		high, _ := bits.Mul32(x, y)
		sum := uint64(x) + uint64(y)
		return high + uint32(min(sum, math.MaxUint32)+sum/2) + bits.RotateLeft32(x, int(y%32)) +
			uint32(bits.LeadingZeros32(x)+bits.OnesCount32(y)) + max(x, y) - min(x, y)
	}},
	{"64-bit integers", "mul_hi(upsample(x, y), upsample(y, x)) + rotate(upsample(x, y), (ulong)y) + clz((ulong)x) + popcount(upsample(x, y))", func(x, y uint32) uint32 {
		wide := uint64(x)<<32 | uint64(y)
		high, _ := bits.Mul64(wide, bits.RotateLeft64(wide, 32))
		return uint32(high+bits.RotateLeft64(wide, int(y%64))) + uint32(bits.LeadingZeros64(uint64(x))+bits.OnesCount64(wide))
	}},
	{"narrow integers", "as_uint(add_sat(as_uchar4(x), as_uchar4(y))) + as_uint(max(as_ushort2(x), as_ushort2(y)))", func(x, y uint32) uint32 {
		sum := max(x>>16, y>>16)<<16 + max(x&0xffff, y&0xffff)
		for shift := 0; shift < 32; shift += 8 {
			sum += min(x>>shift&255+y>>shift&255, 255) << shift
		}
		return sum
	}},
	{"shuffles", "shuffle((uint4)(x, y, x ^ y, 7), (uint2)(x >> 20)).x + shuffle2((uint2)(x, y), (uint2)(1, 2), (uint2)(y >> 20)).y", func(x, y uint32) uint32 {
		return [4]uint32{x, y, x ^ y, 7}[x>>20%4] + [4]uint32{x, y, 1, 2}[y>>20%4]
	}},
	{"work-items", "get_local_size(x >> 31) + get_global_offset(y >> 31) + get_work_dim() + get_num_groups(1 + (x >> 31))", func(x, _ uint32) uint32 {
		return [2]uint32{groupSize, 1}[x>>31] + 2
	}},
}

func timeWords(family wordFamily) func(*worker) float64 {
	return func(w *worker) float64 {
		n := w.size(8<<20, 32<<10)
		return checked(w, `kernel void k(global uint *out, int turns) {
			uint x = get_global_id(0), sum = 0;
			for (int i = 0; i < turns; i++) {
				uint y = x;
				x = x * 1664525 + 1013904223;
				sum += `+family.expression+`;
			}
			out[get_global_id(0)] = sum;
		}`, cl.Global(n).In(groupSize), n, []any{int32(turns)}, 0, func(i int) (sum uint32) {
			for turn, x := 0, uint32(i); turn < turns; turn, x = turn+1, x*1664525+1013904223 {
				sum += family.value(x*1664525+1013904223, x)
			}
			return sum
		})
	}
}

// timeMove times a kernel that copies its input, each work-item so many words.
func timeMove(wordsPerItem int, body string) func(*worker) float64 {
	return func(w *worker) float64 {
		n := w.size(32<<20, 1<<20)
		in := generate(n, word)
		return checked(w, "kernel void k(global uint *out, global const uint *in) {"+body+"}",
			cl.Global(n/wordsPerItem).In(groupSize), n, []any{upload(w, in)}, 0, func(i int) uint32 { return in[i] })
	}
}

func atomics(w *worker) float64 {
	const counters = 64 << 10
	n, out := w.size(16<<20, 256<<10), upload(w, make([]uint32, 2*counters))
	seconds, launches := w.timeKernel(w.kernel(`kernel void k(global uint *out) {
		uint i = get_global_id(0);
		atomic_add(&out[i % 65536], 3);
		atomic_max(&out[65536 + i % 65536], i / 65536);
	}`, out), cl.Global(n))
	each := uint32(n / counters)
	verify(download[uint32](w, out), 0, func(i int) uint32 { return [2]uint32{3 * each * launches, each - 1}[i/counters] })
	return seconds
}

func printing(w *worker) float64 {
	const lines = 256
	kernel, launches := w.kernel(`kernel void k(float x) { printf("item %d of %.2f\n", (int)get_global_id(0), x); }`, float32(1.5)), 0
	seconds := measureEach(func() {
		launches++
		check(w.queue.Do(cl.Launch(kernel, cl.Global(lines))))
		check(w.queue.Finish())
	})
	flushC()
	printed := string(must(os.ReadFile(w.printed.Name())))
	if count := strings.Count(printed, " of 1.50\n"); count != lines*launches {
		panic(fmt.Sprintf("wrong result: %d lines, not %d", count, lines*launches))
	}
	return seconds
}

func builtinRows() (rows []row) {
	add := func(name string, run func(*worker) float64) { rows = append(rows, row{"built-in: " + name, run}) }
	for _, family := range mathFamilies {
		add("float "+family.name, timeReal[float32](family, "float", "", 1e-5))
	}
	for _, family := range mathFamilies {
		add("double "+family.name, timeReal[float64](family, "double", "cl_khr_fp64", 1e-13))
	}
	for _, family := range floatFamilies {
		add(family.name, timeReal[float32](family, "float", "", 1e-3))
	}
	for _, family := range wordFamilies {
		add(family.name, timeWords(family))
	}
	add("vector loads and stores", timeMove(4, "vstore4(vload4(get_global_id(0), in), get_global_id(0), out);"))
	add("async copies", timeMove(4, `
		local uint tile[1024];
		event_t event = async_work_group_copy(tile, in + 1024 * get_group_id(0), 1024, 0);
		wait_group_events(1, &event);
		event = async_work_group_copy(out + 1024 * get_group_id(0), tile, 1024, 0);
		wait_group_events(1, &event);`))
	add("atomics", atomics)
	add("printf", printing)
	return rows
}
