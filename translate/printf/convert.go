package printf

import (
	"math"
	"strconv"
	"strings"

	"clinker/translate/ir"
)

// convert writes one value of type t as the directive's verb says.
func (d *directive) convert(t ir.Type, bits uint64, constants Constants) converted {
	var c converted
	switch d.verb {
	case 'c':
		c.body = string([]byte{byte(bits)})
	case 's':
		c.body = d.string(bits, constants)
	case 'p':
		c.body = "0x" + strconv.FormatUint(bits, 16)
	case 'd', 'i', 'o', 'u', 'x', 'X':
		c = d.integer(t, bits)
	default:
		if !t.IsFloat() {
			t = ir.F64
		}
		c = d.float(ir.FloatValue(t, bits))
	}
	if d.verb <= 'Z' {
		c.prefix, c.body = strings.ToUpper(c.prefix), strings.ToUpper(c.body)
	}
	return c
}

func (d *directive) string(address uint64, constants Constants) string {
	text, found := constants.text(address)
	switch {
	case address == 0:
		return "(null)"
	case !found:
		return "(not a string literal)"
	case d.precision >= 0:
		return text[:min(d.precision, len(text))]
	}
	return text
}

func (d *directive) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case d.has('+'):
		return "+"
	case d.has(' '):
		return " "
	}
	return ""
}

// integerType is the type that the length modifier names, unless the argument is narrower.
func (d *directive) integerType(argument ir.Type) ir.Type {
	named := ir.I64
	switch d.length {
	case "hh":
		named = ir.I8
	case "h":
		named = ir.I16
	case "", "hl":
		if !d.vector {
			named = ir.I32
		}
	}
	return min(named, argument.Int())
}

func (d *directive) integer(argument ir.Type, bits uint64) converted {
	t := d.integerType(argument)
	c := converted{takesZeros: d.precision < 0}
	magnitude, base := bits&t.Mask(), 10
	switch d.verb {
	case 'd', 'i':
		if c.prefix = d.sign(t.Signed(bits) < 0); t.Signed(bits) < 0 {
			magnitude = -bits & t.Mask()
		}
	case 'o':
		base = 8
	case 'x', 'X':
		if base = 16; d.has('#') && magnitude != 0 {
			c.prefix = "0x"
		}
	}
	if magnitude != 0 || d.precision != 0 {
		c.body = strconv.FormatUint(magnitude, base)
	}
	c.body = strings.Repeat("0", max(d.precision-len(c.body), 0)) + c.body
	if base == 8 && d.has('#') && !strings.HasPrefix(c.body, "0") {
		c.body = "0" + c.body
	}
	return c
}

func (d *directive) float(x float64) converted {
	c := converted{prefix: d.sign(math.Signbit(x))}
	switch x = math.Abs(x); {
	case math.IsNaN(x):
		// The sign of a NaN that arithmetic made differs between devices, and means nothing.
		return converted{prefix: d.sign(false), body: "nan"}
	case math.IsInf(x, 0):
		c.body = "inf"
		return c
	}

	precision := d.precision
	if precision < 0 {
		precision = 6
	}
	var digits, exponent string
	switch d.verb {
	case 'f', 'F':
		digits = strconv.FormatFloat(x, 'f', precision, 64)
	case 'e', 'E':
		digits, exponent = scientific(x, precision)
	case 'g', 'G':
		digits, exponent = general(x, max(precision, 1), d.has('#'))
	default:
		digits, exponent = hexadecimal(x, d.precision)
		c.prefix += "0x"
	}
	if d.has('#') && !strings.Contains(digits, ".") {
		digits += "."
	}
	c.body, c.takesZeros = digits+exponent, true
	return c
}

func scientific(x float64, precision int) (digits, exponent string) {
	text := strconv.FormatFloat(x, 'e', precision, 64)
	e := strings.IndexByte(text, 'e')
	return text[:e], text[e:]
}

func general(x float64, significant int, keepZeros bool) (digits, exponent string) {
	digits, exponent = scientific(x, significant-1)
	if power, _ := strconv.Atoi(exponent[1:]); power >= -4 && power < significant {
		digits, exponent = strconv.FormatFloat(x, 'f', significant-1-power, 64), ""
	}
	if !keepZeros && strings.Contains(digits, ".") {
		digits = strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
	}
	return digits, exponent
}

// hexadecimal follows the C libraries, in which rounding may carry into a first digit of 2.
func hexadecimal(x float64, precision int) (digits, exponent string) {
	digits, exponent, _ = strings.Cut(strconv.FormatFloat(x, 'x', precision, 64)[len("0x"):], "p")
	power, _ := strconv.Atoi(exponent)
	if _, unrounded := math.Frexp(x); x != 0 && power == unrounded {
		digits, power = "2"+digits[1:], power-1
	}
	if power < 0 {
		return digits, "p" + strconv.Itoa(power)
	}
	return digits, "p+" + strconv.Itoa(power)
}
