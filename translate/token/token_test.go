package token

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestIntegers(t *testing.T) {
	for text, want := range map[string]Numeral{
		"0": {}, "017": {Value: 15}, "0b101u": {Value: 5, Unsigned: true}, "0XfeL": {Value: 254, Longs: 1},
		"12LLU":                {Value: 12, Decimal: true, Unsigned: true, Longs: 2},
		"18446744073709551615": {Value: math.MaxUint64, Decimal: true},
	} {
		got, err := ParseNumber(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
}

func TestBadNumbers(t *testing.T) {
	for text, want := range map[string]string{
		"09": "invalid digit '9' in octal constant", "0b2": "invalid digit '2' in binary constant",
		"1f": "invalid suffix 'f' on integer constant", "0x": "invalid suffix 'x' on integer constant",
		"1lL": "invalid suffix 'lL' on integer constant", "1uu": "invalid suffix 'uu' on integer constant",
		"1e+": "exponent has no digits", "1.0ff": "invalid suffix 'ff' on floating constant",
		"0x1.8": "hexadecimal floating constant requires an exponent", "0x.p1": "floating constant requires a significand",
		"18446744073709551616": "integer literal is too large to be represented in any integer type",
	} {
		_, err := ParseNumber(text)
		assert.EqualError(t, err, want, text)
	}
}

func floatBits(t *testing.T, text string, width int) uint64 {
	n, err := ParseNumber(text)
	require.NoError(t, err, text)
	require.True(t, n.IsFloat, text)
	return n.FloatBits(width)
}

func TestHalvesRoundOnce(t *testing.T) {
	for text, want := range map[string]uint64{
		"1.h": 0x3c00, "65519.99h": 0x7bff, "65520.0h": 0x7c00, "0x1p-24h": 1, "0x1p-25h": 0, "0x1.000001p-25h": 1,
		"1.00048828125h": 0x3c00, "1.00048828125000000000000001h": 0x3c01, "1.00146484375h": 0x3c02,
	} {
		assert.Equal(t, want, floatBits(t, text, 16), text)
	}
}

func TestFloatsAgreeWithStrconv(t *testing.T) {
	texts := []string{"0.0", "09.5", "1e999999999999", "1e-999999999999", "0x1p99999999999", "0x1p-99999999999", "0e999",
		"4.9406564584124654e-324", "2.4703282292062327e-324", "1.7976931348623159e308", "3.4028235677973366e38", "16777217."}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		digits := random.Uint64() >> random.IntN(64)
		texts = append(texts, fmt.Sprintf("%d.%de%d", digits, random.IntN(1000), random.IntN(700)-360),
			fmt.Sprintf(".%de%d", digits, random.IntN(90)-48), fmt.Sprintf("0x%x.8p%d", digits, random.IntN(2200)-1150))
	}
	for _, text := range texts {
		double, _ := strconv.ParseFloat(text, 64)
		single, _ := strconv.ParseFloat(text, 32)
		require.Equal(t, math.Float64bits(double), floatBits(t, text, 64), text)
		require.EqualValues(t, math.Float32bits(float32(single)), floatBits(t, text, 32), text)
	}
}

func TestCharacters(t *testing.T) {
	for text, want := range map[string]int32{`'a'`: 97, `'\n'`: 10, `'\''`: 39, `'\377'`: -1, `'\x80'`: -128, `'ab'`: 0x6162, `L'\x1234'`: 0x1234} {
		got, err := ParseChar(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
	for _, text := range []string{`''`, `'\x'`, `'\x100'`, `'\400'`, `'\u12'`} {
		_, err := ParseChar(text)
		assert.Error(t, err, text)
	}
}

func TestStrings(t *testing.T) {
	got, err := ParseString(`"a\0\1012\x41g\u00e9\"` + "\xff\"")
	require.NoError(t, err)
	assert.Equal(t, "a\x00A2Agé\"\xff", got)
}
