package accuracy

import (
	"math"
	"math/big"
	"strings"
)

// function is an expression in x, y, z and n, with its true value and its bound in ulps.
// It may write to whole and count.
type function struct {
	expression string
	bound      float64
	want       func(a arguments) exact
	// applies, if set, leaves out the arguments for which OpenCL promises nothing.
	applies func(a arguments) bool
}

func (fn function) where(applies func(arguments) bool) function {
	fn.applies = applies
	return fn
}

// approximate compares a call such as "half_sin(x)" with the reference of its name.
func approximate(call string, bound float64) function {
	name, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(call, "half_"), "native_"), "(")
	return like(call, name, bound)
}

func like(expression, name string, bound float64) function {
	reference := libm(name)
	if strings.HasSuffix(expression, ", n)") {
		return function{expression: expression, bound: bound, want: func(a arguments) exact { return reference(a.x, float64(a.n)) }}
	}
	return function{expression: expression, bound: bound, want: func(a arguments) exact { return reference(a.x, a.y) }}
}

// rounded must give the very value, once that is rounded to the format.
func (f format) rounded(expression string, value func(a arguments) float64) function {
	return function{expression: expression, want: func(a arguments) exact { return exactly(f.round(value(a))) }}
}

func (f format) unary(expression string, value func(float64) float64) function {
	return f.rounded(expression, func(a arguments) float64 { return value(a.x) })
}

func (f format) binary(expression string, value func(x, y float64) float64) function {
	return f.rounded(expression, func(a arguments) float64 { return value(a.x, a.y) })
}

// within lists calls that share their bounds.
func (f format) within(bound, halfBound float64, calls ...string) []function {
	if f == half {
		bound = halfBound
	}
	var list []function
	for _, call := range calls {
		list = append(list, approximate(call, bound))
	}
	return list
}

func (f format) families() map[string][][]function {
	return map[string][][]function{
		"arithmetic":  {f.arithmetic()},
		"rounding":    {f.roundings()},
		"order":       {f.orderings()},
		"exponent":    {f.exponents()},
		"remainder":   {f.within(0, 0, "fmod(x, y)", "remainder(x, y)"), {f.binary("(remquo(x, y, &count), count)", lowQuotient)}},
		"roots":       {f.within(2, 1, "rsqrt(x)"), f.within(2, 2, "cbrt(x)"), f.within(4, 2, "hypot(x, y)")},
		"exponential": {f.within(3, 2, "exp(x)", "exp2(x)", "exp10(x)", "expm1(x)")},
		"logarithm":   {f.within(3, 2, "log(x)", "log2(x)", "log10(x)"), f.within(2, 2, "log1p(x)")},
		"power": {
			f.within(16, 4, "pow(x, y)", "powr(x, y)", "rootn(x, n)"),
			{like("pown(x, n)", "pow", 4)},
		},
		"circle": {
			f.within(4, 2, "sin(x)", "cos(x)", "sinpi(x)", "cospi(x)"), f.within(5, 2, "tan(x)"), f.within(6, 2, "tanpi(x)"),
			{like("sincos(x, &whole)", "sin", 4), like("(sincos(x, &whole), whole)", "cos", 4)},
		},
		"inverse circle": {
			f.within(4, 2, "asin(x)", "acos(x)"), f.within(5, 2, "atan(x)", "asinpi(x)", "acospi(x)", "atanpi(x)"),
			f.within(6, 2, "atan2(x, y)", "atan2pi(x, y)"),
		},
		"hyperbolic": {f.within(4, 2, "sinh(x)", "cosh(x)", "asinh(x)", "acosh(x)"), f.within(5, 2, "tanh(x)", "atanh(x)")},
		"special": {f.within(16, 4, "erf(x)", "erfc(x)", "tgamma(x)"), {
			// OpenCL sets no bound. Ours holds away from the zeros, which lie between -20 and -2.
			approximate("lgamma(x)", 16).where(func(a arguments) bool { return !(a.x > -20 && a.x < -1.5) }),
			f.unary("(lgamma_r(x, &count), count)", signOfGamma).where(func(a arguments) bool { return isFinite(a.x) }),
		}},
	}
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func truth(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

func (f format) exactDivision() []function {
	return []function{f.binary("x / y", func(x, y float64) float64 { return x / y }), f.unary("sqrt(x)", math.Sqrt)}
}

func (f format) arithmetic() []function {
	division := map[format][]function{
		half:   {like("x / y", "divide", 1), f.unary("1 / x", func(x float64) float64 { return 1 / x }), approximate("sqrt(x)", 1.5)},
		single: {like("x / y", "divide", 2.5), approximate("sqrt(x)", 3)},
		double: f.exactDivision(),
	}
	return append(division[f],
		f.binary("x + y", func(x, y float64) float64 { return x + y }),
		f.binary("x - y", func(x, y float64) float64 { return x - y }),
		f.binary("x * y", func(x, y float64) float64 { return x * y }),
		f.binary("(x < y) + 2 * (x <= y) + 4 * (x == y) + 8 * (x != y) + 16 * !x", func(x, y float64) float64 {
			return truth(x < y) + 2*truth(x <= y) + 4*truth(x == y) + 8*truth(x != y) + 16*truth(x == 0)
		}),
		f.rounded("fma(x, y, z)", f.fma))
}

func (f format) fma(a arguments) float64 {
	sum := math.FMA(a.x, a.y, a.z)
	if f != single || !isFinite(sum) || sum == 0 {
		return sum
	}
	// By way of a double, the sum would be rounded twice.
	once, _ := new(big.Float).SetPrec(1024).Add(big.NewFloat(a.x*a.y), big.NewFloat(a.z)).Float32()
	return float64(once)
}

func (f format) roundings() []function {
	beyond := func(x, whole float64) float64 {
		if x == 0 || math.IsInf(x, 0) {
			return math.Copysign(0, x)
		}
		return x - whole
	}
	return []function{
		f.unary("floor(x)", math.Floor), f.unary("ceil(x)", math.Ceil), f.unary("trunc(x)", math.Trunc),
		f.unary("rint(x)", math.RoundToEven), f.unary("round(x)", math.Round),
		f.unary("fract(x, &whole)", func(x float64) float64 { return min(beyond(x, math.Floor(x)), f.step(1, -1)) }),
		f.unary("(fract(x, &whole), whole)", math.Floor),
		f.unary("modf(x, &whole)", func(x float64) float64 { return math.Copysign(beyond(x, math.Trunc(x)), x) }),
		f.unary("(modf(x, &whole), whole)", math.Trunc),
	}
}

// choice picks x or y by a key, then by value, and never a NaN beside a number. Of two zeros, either is right.
func (f format) choice(expression string, key func(float64) float64, direction float64) function {
	return f.binary(expression, func(x, y float64) float64 {
		if math.IsNaN(x) || direction*key(y) > direction*key(x) || key(y) == key(x) && direction*y > direction*x {
			return y
		}
		return x
	}).where(func(a arguments) bool { return a.x != 0 || a.y != 0 })
}

func (f format) orderings() []function {
	itself := func(x float64) float64 { return x }
	return []function{
		f.choice("fmax(x, y)", itself, 1), f.choice("fmin(x, y)", itself, -1),
		f.choice("maxmag(x, y)", math.Abs, 1), f.choice("minmag(x, y)", math.Abs, -1),
		f.binary("fdim(x, y)", func(x, y float64) float64 {
			if x <= y {
				return 0
			}
			return x - y
		}),
		f.binary("copysign(x, y)", math.Copysign), f.binary("nextafter(x, y)", f.nextAfter),
		f.rounded("nan((U)n)", func(arguments) float64 { return math.NaN() }),
	}
}

func (f format) nextAfter(x, y float64) float64 {
	switch {
	case math.IsNaN(x) || math.IsNaN(y):
		return math.NaN()
	case x == y:
		return y
	case x == 0:
		return math.Copysign(f.value(1), y)
	case (x < y) == (x > 0):
		return f.step(x, 1)
	}
	return f.step(x, -1)
}

func (f format) exponents() []function {
	return []function{
		f.unary("frexp(x, &count)", func(x float64) float64 { return exactly(x).high }),
		f.unary("(frexp(x, &count), count)", func(x float64) float64 { return float64(exactly(x).exponent) }),
		f.unary("logb(x)", math.Logb),
		f.unary("ilogb(x) >> 1", func(x float64) float64 { return float64(math.Ilogb(x) >> 1) }),
		f.rounded("ldexp(x, n)", func(a arguments) float64 { return math.Ldexp(a.x, int(a.n)) }),
	}
}

// lowQuotient is the sign and the low seven bits of the integer nearest to x/y.
func lowQuotient(x, y float64) float64 {
	rest := math.Remainder(x, y)
	if math.IsNaN(rest) || math.IsInf(y, 0) {
		return 0
	}
	quotient := new(big.Rat).SetFloat64(x)
	quotient.Sub(quotient, new(big.Rat).SetFloat64(rest)).Quo(quotient, new(big.Rat).SetFloat64(y))
	return float64(new(big.Int).Rem(quotient.Num(), big.NewInt(128)).Int64())
}

func signOfGamma(x float64) float64 {
	switch {
	case x > 0:
		return 1
	case x == math.Floor(x):
		return 0
	}
	return 1 + 2*math.Mod(math.Floor(x), 2)
}

func reducedPrecision() []function {
	const bound = 8192
	list := single.within(bound, 0, "half_divide(x, y)", "half_recip(x)", "half_sqrt(x)", "half_rsqrt(x)", "half_powr(x, y)",
		"half_exp(x)", "half_exp2(x)", "half_exp10(x)", "half_log(x)", "half_log2(x)", "half_log10(x)")
	return append(list, single.within(bound, 0, "half_sin(x)", "half_cos(x)", "half_tan(x)")...)
}

// fast lists the functions that have a native form, where every device's instructions are good to 11 bits.
func fast(prefix string) []function {
	var list []function
	for _, call := range []string{"sin(x)", "cos(x)", "tan(x)", "exp(x)", "exp2(x)", "exp10(x)", "log(x)", "log2(x)", "log10(x)",
		"sqrt(x)", "rsqrt(x)", "powr(x, y)"} {
		list = append(list, approximate(prefix+call, 1<<15))
	}
	if prefix != "" {
		list = append(list, approximate(prefix+"divide(x, y)", 2.5), approximate(prefix+"recip(x)", 2.5))
	}
	for i := range list {
		list[i].applies = func(a arguments) bool { return a.x > 0.5 && a.x < 0.9 && math.Abs(a.y) > 0x1p-20 && math.Abs(a.y) < 20 }
	}
	return list
}

// relaxedPowers checks the signs and zeros that relaxed math must still get right.
func relaxedPowers() []function {
	moderate := func(a arguments) bool { return math.Abs(a.x) > 0.1 && math.Abs(a.x) < 10 && a.n > -20 && a.n < 20 }
	zero := func(a arguments) bool { return math.Float64bits(a.x) == 0 && a.y > 0x1p-20 && isFinite(a.y) }
	return []function{
		like("pown(x, n)", "pow", 8192).where(moderate), like("pow(x, n)", "pow", 8192).where(moderate),
		approximate("pow(x, y)", 0).where(zero),
	}
}
