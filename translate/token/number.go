package token

import (
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"
)

// Numeral is the value of a Number token.
type Numeral struct {
	IsFloat bool

	// Value, Decimal, Unsigned and Longs describe an integer. Longs counts the suffix's letters L.
	Value    uint64
	Decimal  bool
	Unsigned bool
	Longs    int

	// Suffix is a float's: 0, 'f', 'h' or 'l'. FloatBits gives its value.
	Suffix byte
	// The float is digits, read in base 10 or 16, times 10 or 2 to the exponent.
	digits   string
	hex      bool
	exponent int
}

// ParseNumber reads a Number token.
func ParseNumber(text string) (Numeral, error) {
	base, body := 10, text
	if len(text) > 2 && text[0] == '0' {
		switch lower(text[1]) {
		case 'x':
			base, body = 16, text[2:]
		case 'b':
			base, body = 2, text[2:]
		}
	}
	digits, rest := cutDigits(body, max(base, 10))
	if rest != "" && base != 2 && (rest[0] == '.' || lower(rest[0]) == exponentLetter(base)) {
		return parseFloat(digits, rest, base)
	}
	if digits == "" {
		return Numeral{}, fmt.Errorf("invalid suffix '%s' on integer constant", text[min(1, len(text)):])
	}
	if base == 10 && digits[0] == '0' {
		base = 8
	}
	return parseInteger(digits, rest, base)
}

func parseInteger(digits, suffix string, base int) (Numeral, error) {
	if _, bad := cutDigits(digits, base); bad != "" {
		name := map[int]string{2: "binary", 8: "octal"}[base]
		return Numeral{}, fmt.Errorf("invalid digit '%c' in %s constant", bad[0], name)
	}
	n := Numeral{Decimal: base == 10}
	longs := suffix
	if last := len(suffix) - 1; last >= 0 && lower(suffix[0]) == 'u' {
		n.Unsigned, longs = true, suffix[1:]
	} else if last >= 0 && lower(suffix[last]) == 'u' {
		n.Unsigned, longs = true, suffix[:last]
	}
	switch longs {
	case "", "l", "L", "ll", "LL":
		n.Longs = len(longs)
	default:
		return Numeral{}, fmt.Errorf("invalid suffix '%s' on integer constant", suffix)
	}
	var err error
	if n.Value, err = strconv.ParseUint(digits, base, 64); err != nil {
		return Numeral{}, errors.New("integer literal is too large to be represented in any integer type")
	}
	return n, nil
}

func parseFloat(whole, rest string, base int) (Numeral, error) {
	fraction := ""
	if rest[0] == '.' {
		fraction, rest = cutDigits(rest[1:], base)
	}
	n := Numeral{IsFloat: true, hex: base == 16, digits: whole + fraction}
	if n.digits == "" {
		return Numeral{}, errors.New("floating constant requires a significand")
	}
	if rest != "" && lower(rest[0]) == exponentLetter(base) {
		unsigned := strings.TrimLeft(rest[1:], "+-")
		_, suffix := cutDigits(unsigned, 10)
		// An exponent out of range saturates, and then gives infinity or zero as it should.
		exponent, err := strconv.ParseInt(rest[1:len(rest)-len(suffix)], 10, 28)
		if errors.Is(err, strconv.ErrSyntax) {
			return Numeral{}, errors.New("exponent has no digits")
		}
		n.exponent, rest = int(exponent), suffix
	} else if n.hex {
		return Numeral{}, errors.New("hexadecimal floating constant requires an exponent")
	}
	n.exponent -= len(fraction)
	if n.hex {
		n.exponent -= 3 * len(fraction)
	}
	switch rest {
	case "":
	case "f", "F", "h", "H", "l", "L":
		n.Suffix = lower(rest[0])
	default:
		return Numeral{}, fmt.Errorf("invalid suffix '%s' on floating constant", rest)
	}
	return n, nil
}

// FloatBits rounds a float to the IEEE format of 16, 32 or 64 bits. Too large a value gives infinity.
// It computes with integers, so the host's rounding and flushing modes do not matter.
func (n Numeral) FloatBits(width int) uint64 {
	fractionBits, bias := 52, 1023
	switch width {
	case 16:
		fractionBits, bias = 10, 15
	case 32:
		fractionBits, bias = 23, 127
	}
	infinity := uint64(2*bias+1) << fractionBits
	digits := strings.TrimLeft(n.digits, "0")
	const beyondDouble = 400 // decimal digits
	switch magnitude := len(digits) + n.exponent; {
	case digits == "", !n.hex && magnitude < -beyondDouble:
		return 0
	case !n.hex && magnitude > beyondDouble:
		return infinity
	}
	value, scale := n.binary(digits)
	exponent := max(value.BitLen()-1+scale, 1-bias)
	if exponent > bias {
		return infinity
	}
	dropped := exponent - fractionBits - scale
	roundUp := value.Bit(dropped-1) == 1 && (value.Bit(dropped) == 1 || int(value.TrailingZeroBits()) < dropped-1)
	// The significand's leading bit, and any carry, add to the exponent field.
	result := uint64(exponent+bias-1)<<fractionBits + value.Rsh(value, uint(dropped)).Uint64()
	if roundUp {
		result++
	}
	return result
}

// binary returns the float as value * 2^scale. The value has over 64 bits, and is odd if inexact.
func (n Numeral) binary(digits string) (value *big.Int, scale int) {
	const spare = 66
	value = new(big.Int)
	if n.hex {
		value.SetString(digits, 16)
		return value.Lsh(value, spare), n.exponent - spare
	}
	value.SetString(digits, 10)
	power := big.NewInt(10)
	power.Exp(power, big.NewInt(int64(max(n.exponent, -n.exponent))), nil)
	if n.exponent >= 0 {
		return value.Lsh(value.Mul(value, power), spare), -spare
	}
	shift := power.BitLen() + spare
	if _, remainder := value.QuoRem(value.Lsh(value, uint(shift)), power, new(big.Int)); remainder.Sign() != 0 {
		value.SetBit(value, 0, 1)
	}
	return value, -shift
}

func exponentLetter(base int) byte {
	if base == 16 {
		return 'p'
	}
	return 'e'
}

func lower(c byte) byte { return c | 0x20 }

// cutDigits splits text after its leading digits.
func cutDigits(text string, base int) (digits, rest string) {
	for i := range len(text) {
		c := text[i]
		isDigit := c >= '0' && int(c-'0') < min(base, 10) || base == 16 && lower(c) >= 'a' && lower(c) <= 'f'
		if !isDigit {
			return text[:i], text[i:]
		}
	}
	return text, ""
}
