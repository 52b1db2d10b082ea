package main

// A polynomial is one approximation that the library needs.
type polynomial struct {
	name     string
	meaning  string // in terms of the polynomial P
	from, to float64
	// tolerance bounds the relative error of the meaning, in units of the format's rounding error.
	tolerance float64
	curve     curve
}

// oddTail is the curve of f(x) = slope x + x³ P(x²).
func oddTail(f func(number) number, slope number) curve {
	return func(z number) (number, number) {
		x := z.sqrt()
		y, cube := f(x), x.mul(z)
		return y.sub(slope.mul(x)).div(cube), cube.div(y)
	}
}

// squareTail is the curve of f(x) = x + x² P(x).
func squareTail(f func(number) number) curve {
	return func(x number) (number, number) {
		y, square := f(x), x.mul(x)
		return y.sub(x).div(square), square.div(y)
	}
}

// plain is the curve of f(x) = P(x).
func plain(f func(number) number) curve {
	return func(x number) (number, number) {
		y := f(x)
		return y, one.div(y)
	}
}

// stirlingRest is ln Γ(x) - (x - ½) ln x + x, at x = 1/w.
func stirlingRest(w number) number {
	x := one.div(w)
	return logGamma(x).sub(x.sub(num(0.5)).mul(log(x))).add(x)
}

func logRootTwoPi() number { return log(pi.shift(1)).shift(-1) }

func polynomials(f format) []polynomial {
	list := append(logarithms(f), elementary()...)
	return append(append(list, errorFunctions(f)...), gammaFunctions()...)
}

func logarithms(f format) []polynomial {
	const largestSquare = 0.02945 // of (m-1)/(m+1), for m from √½ to √2
	const meaning = "2 atanh(x) = 2x + x^3 P(x^2)"
	tail := oddTail(doubleAtanh, two)
	if f.width == 32 {
		log1p := func(x number) number { return log(one.add(x)) }
		return []polynomial{
			{"LOG", "log1p(x) = x + x^2 P(x)", -0.293, 0.4143, 0.6, squareTail(log1p)},
			{"POW", meaning, 0, largestSquare, 0x1p-6, tail},
		}
	}
	return []polynomial{
		{"LOG", meaning, 0, largestSquare, 0.25, tail},
		{"POW", "2 atanh(x) = 2x + 2/3 x^3 + x^5 P(x^2)", 0, largestSquare, 0x1p-10, func(z number) (number, number) {
			value, weight := tail(z)
			return value.sub(two.div(num(3))).div(z), weight.mul(z)
		}},
	}
}

func elementary() []polynomial {
	// A little over (π/4)², since the quadrant of a large argument is only nearly the nearest.
	const quadrant = 0.632
	expm1 := func(x number) number { return exp(x).sub(one) }
	return []polynomial{
		{"EXP", "expm1(x) = x + x^2 P(x)", -0.347, 0.347, 0.3, squareTail(expm1)},
		{"SINH", "sinh(x) = x + x^3 P(x^2)", 0, 1, 0.5, oddTail(sinh, one)},
		{"SIN", "sin(x) = x + x^3 P(x^2)", 0, quadrant, 0.25, oddTail(sin, one)},
		{"COS", "cos(x) = 1 + x^2 P(x^2)", 0, quadrant, 0.25, func(z number) (number, number) {
			y := cos(z.sqrt())
			return y.sub(one).div(z), z.div(y)
		}},
		{"TAN", "tan(x) = x + x^3 P(x^2)", 0, quadrant, 0.5, oddTail(tan, one)},
		{"ASIN", "asin(x) = x + x^3 P(x^2)", 0, 0.36, 0.5, oddTail(asin, one)},
		{"ATAN", "atan(x) = x + x^3 P(x^2)", 0, 1, 0.5, oddTail(atan, one)},
	}
}

// erfcPivot is the argument that erfc's change of variable takes to zero.
const erfcPivot = 3.0

func errorFunctions(f format) []polynomial {
	lastQuotient := (f.erfcLimit - erfcPivot) / (f.erfcLimit + erfcPivot)
	return []polynomial{
		{"ERF", "erf(x) = -expm1(-x P(x))", 0, f.erfLimit, 1.5, func(x number) (number, number) {
			y := erfc(x)
			return log(y).neg().div(x), x.mul(y).div(one.sub(y))
		}},
		{"ERFC", "erfc(x) = exp(-x^2) P((x - ERFC_PIVOT) / (x + ERFC_PIVOT)) / (x + ERFC_PIVOT)", -1, lastQuotient, 1.5,
			plain(func(t number) number {
				x := num(erfcPivot).mul(one.add(t)).div(one.sub(t))
				return erfc(x).mul(exp(x.mul(x))).mul(x.add(num(erfcPivot)))
			})},
	}
}

// stirlingLimit is the least argument that takes Stirling's formula.
const stirlingLimit = 8.0

func gammaFunctions() []polynomial {
	return []polynomial{
		{"GAMMA", "tgamma(2 + x) = 1 + x P(x)", -0.5, 0.5, 1, func(x number) (number, number) {
			y := exp(logGamma(two.add(x)))
			return y.sub(one).div(x), x.div(y)
		}},
		{"LOG_GAMMA", "lgamma(2 + x) = x P(x)", -0.5, 0.5, 1.5,
			plain(func(x number) number { return logGamma(two.add(x)).div(x) })},
		{"STIRLING", "tgamma(x) = x^(x - 1/2) exp(-x) P(1/x)", 0, 1 / stirlingLimit, 1,
			plain(func(w number) number { return exp(stirlingRest(w)) })},
		{"LOG_STIRLING", "lgamma(x) = (x - 1/2) log(x) - x + LOG_ROOT_TWO_PI + P(1/x^2) / x",
			0, 1 / (stirlingLimit * stirlingLimit), 0.5, func(z number) (number, number) {
				w := z.sqrt()
				return stirlingRest(w).sub(logRootTwoPi()).div(w), w.div(logGamma(one.div(w)))
			}},
	}
}
