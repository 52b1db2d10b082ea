package main

import "math"

const (
	sampleCount = 160 // even, so that no sample is the middle of a range
	reweighings = 25
	mostTerms   = 32
)

// A curve gives the value that a polynomial should have at x, and by how much an error there is
// multiplied on its way to the relative error of the built-in function.
type curve func(x number) (value, weight number)

type sample struct {
	x, value, weight number
	// emphasis grows where the error is largest, which turns least squares into minimax (Lawson's method).
	emphasis float64
}

type samples []sample

// sampleCurve samples at Chebyshev's nodes.
func sampleCurve(c curve, from, to float64) samples {
	points := make(samples, sampleCount)
	for i := range points {
		position := one.sub(cos(pi.mul(num(float64(i) + 0.5)).div(num(sampleCount)))).shift(-1)
		x := num(from).add(position.mul(num(to - from))).round(53)
		value, weight := c(x)
		points[i] = sample{x: x, value: value, weight: weight}
	}
	return points
}

// shortestFit returns the fewest coefficients of the given width, constant term first, whose weighted error
// is within tolerance, and that error. It returns none if there are no such coefficients.
func (points samples) shortestFit(bits uint, tolerance float64) ([]number, float64) {
	for terms := 1; terms <= mostTerms; terms++ {
		for i := range points {
			points[i].emphasis = 1
		}
		// Minimax gains only a small factor on least squares.
		if points.worst(points.leastSquares(nil, terms)) > 8*tolerance {
			continue
		}
		for range reweighings {
			points.reweigh(points.leastSquares(nil, terms))
		}
		// Each coefficient is rounded in turn, and those after it make up for that.
		var rounded []number
		for i := range terms {
			rounded = append(rounded, points.leastSquares(rounded, terms)[i].round(bits))
		}
		if worst := points.worst(rounded); worst <= tolerance {
			return rounded, worst
		}
	}
	return nil, math.Inf(1)
}

func horner(coefficients []number, x number) number {
	sum := num(0)
	for i := len(coefficients) - 1; i >= 0; i-- {
		sum = sum.mul(x).add(coefficients[i])
	}
	return sum
}

func (s sample) miss(coefficients []number) float64 {
	return math.Abs(horner(coefficients, s.x).sub(s.value).mul(s.weight).float())
}

func (points samples) worst(coefficients []number) float64 {
	worst := 0.0
	for _, s := range points {
		worst = max(worst, s.miss(coefficients))
	}
	return worst
}

func (points samples) reweigh(coefficients []number) {
	worst := points.worst(coefficients)
	for i, s := range points {
		points[i].emphasis *= s.miss(coefficients) / worst
	}
}

// leastSquares returns terms coefficients that begin with the fixed ones.
func (points samples) leastSquares(fixed []number, terms int) []number {
	moments, targets := zeros(2*terms-1), zeros(terms)
	for _, s := range points {
		power := s.weight.mul(s.weight).mul(num(s.emphasis))
		rest := s.value.sub(horner(fixed, s.x))
		for i := range moments {
			moments[i] = moments[i].add(power)
			if i < terms {
				targets[i] = targets[i].add(power.mul(rest))
			}
			power = power.mul(s.x)
		}
	}
	var equations [][]number
	for i := len(fixed); i < terms; i++ {
		row := append([]number(nil), moments[i+len(fixed):i+terms]...)
		equations = append(equations, append(row, targets[i]))
	}
	return append(append([]number(nil), fixed...), solve(equations)...)
}

func zeros(count int) []number {
	list := make([]number, count)
	for i := range list {
		list[i] = num(0)
	}
	return list
}

// solve takes rows that end with their right-hand side. Normal equations need no pivoting.
func solve(rows [][]number) []number {
	n := len(rows)
	for i, pivot := range rows {
		for j, row := range rows {
			if j == i {
				continue
			}
			factor := row[i].div(pivot[i])
			for k := i; k <= n; k++ {
				row[k] = row[k].sub(factor.mul(pivot[k]))
			}
		}
	}
	solution := make([]number, n)
	for i, row := range rows {
		solution[i] = row[n].div(row[i])
	}
	return solution
}
