package main

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFunctionsAgreeWithTheStandardLibrary(t *testing.T) {
	for name, f := range map[string]struct {
		precise func(number) number
		plain   func(float64) float64
	}{
		"exp": {exp, math.Exp}, "log": {log, math.Log}, "sin": {sin, math.Sin}, "cos": {cos, math.Cos}, "tan": {tan, math.Tan},
		"asin": {asin, math.Asin}, "atan": {atan, math.Atan}, "sinh": {sinh, math.Sinh}, "erfc": {erfc, math.Erfc},
		"gamma": {func(x number) number { return exp(logGamma(x)) }, math.Gamma},
	} {
		for _, x := range []float64{0.001, 0.3, 0.9} {
			assert.InEpsilon(t, f.plain(x), f.precise(num(x)).float(), 1e-14, "%s(%g)", name, x)
		}
	}
}

// The best cubic for x⁴ on [-1, 1] is x² - 1/8, by Chebyshev's theorem.
func TestFitIsNearlyMinimax(t *testing.T) {
	fourth := func(x number) (number, number) { return x.mul(x).mul(x).mul(x), one }
	coefficients, worst := sampleCurve(fourth, -1, 1).shortestFit(24, 0.13)
	require.Len(t, coefficients, 3)
	assert.InDelta(t, 0.125, worst, 0.002)
	assert.InDelta(t, -0.125, coefficients[0].float(), 0.002)
	assert.InDelta(t, 1, coefficients[2].float(), 0.002)
}

func TestCommittedHeadersAreCurrent(t *testing.T) {
	for _, f := range formats {
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			committed, err := os.ReadFile(filepath.Join("../library/math", f.fileName()))
			require.NoError(t, err)
			generated, err := f.header()
			require.NoError(t, err)
			assert.Equal(t, string(committed), generated, "run go generate")
		})
	}
}
