package main

import "math/big"

// precision covers the longest table of digits, and the cancellation in erfc's series.
const precision = 1536

// A number is an immutable real of high precision.
type number struct{ value *big.Float }

func blank() *big.Float { return new(big.Float).SetPrec(precision) }

func num(x float64) number { return number{blank().SetFloat64(x)} }

func (a number) add(b number) number { return number{blank().Add(a.value, b.value)} }
func (a number) sub(b number) number { return number{blank().Sub(a.value, b.value)} }
func (a number) mul(b number) number { return number{blank().Mul(a.value, b.value)} }
func (a number) div(b number) number { return number{blank().Quo(a.value, b.value)} }
func (a number) neg() number         { return number{blank().Neg(a.value)} }
func (a number) sqrt() number        { return number{blank().Sqrt(a.value)} }

// shift multiplies by a power of two.
func (a number) shift(n int) number { return number{blank().SetMantExp(a.value, n)} }

// round keeps the given number of significant bits.
func (a number) round(bits uint) number {
	return number{blank().Set(new(big.Float).SetPrec(bits).Set(a.value))}
}

func (a number) float() float64 {
	x, _ := a.value.Float64()
	return x
}

func (a number) integer() *big.Int {
	n, _ := a.value.Int(nil)
	return n
}

var (
	one = num(1)
	two = num(2)
	pi  = atan(one).shift(2)
)

// series sums terms from first on. next makes term k, counting from 1, out of the one before.
func series(first number, next func(term number, k float64) number) number {
	sum, term := first, first
	for k := 1.0; term.value.Sign() != 0 && term.value.MantExp(nil) > sum.value.MantExp(nil)-precision; k++ {
		term = next(term, k)
		sum = sum.add(term)
	}
	return sum
}

func exp(x number) number {
	const halvings = 16
	x = x.shift(-halvings)
	y := series(one, func(term number, k float64) number { return term.mul(x).div(num(k)) })
	for range halvings {
		y = y.mul(y)
	}
	return y
}

// oddSeries sums x + x z/3 + x z²/5 + ...: atanh for z = x², and atan for z = -x².
func oddSeries(x, z number) number {
	return series(x, func(term number, k float64) number { return term.mul(z).mul(num(2*k - 1)).div(num(2*k + 1)) })
}

func log(x number) number {
	const roots = 16
	for range roots {
		x = x.sqrt()
	}
	s := x.sub(one).div(x.add(one))
	return oddSeries(s, s.mul(s)).shift(roots + 1)
}

func atan(x number) number {
	const halvings = 4
	for range halvings {
		x = x.div(one.add(one.add(x.mul(x)).sqrt()))
	}
	return oddSeries(x, x.mul(x).neg()).shift(halvings)
}

func sin(x number) number {
	z := x.mul(x).neg()
	return series(x, func(term number, k float64) number { return term.mul(z).div(num(2 * k * (2*k + 1))) })
}

func cos(x number) number  { return sin(pi.shift(-1).sub(x)) }
func tan(x number) number  { return sin(x).div(cos(x)) }
func asin(x number) number { return atan(x.div(one.sub(x.mul(x)).sqrt())) }
func sinh(x number) number { return exp(x).sub(exp(x.neg())).shift(-1) }

// doubleAtanh is 2 atanh(s), the logarithm of (1+s)/(1-s).
func doubleAtanh(s number) number { return oddSeries(s, s.mul(s)).shift(1) }

func erfc(x number) number {
	z := x.mul(x)
	sum := series(x, func(term number, k float64) number { return term.mul(z).div(num(k + 0.5)) })
	return one.sub(sum.shift(1).div(exp(z).mul(pi.sqrt())))
}

// logGamma sums the lower incomplete gamma function, up to a limit beyond which the integral is negligible.
func logGamma(x number) number {
	limit := x.shift(1).add(num(300))
	sum := series(one.div(x), func(term number, k float64) number { return term.mul(limit).div(x.add(num(k))) })
	return log(sum).add(x.mul(log(limit))).sub(limit)
}
