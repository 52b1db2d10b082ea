package printf

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"clinker/translate/ir"
)

const dataAddress = 0x7000_0000_1000

// The data holds a string at its start, and then the format.
const word, formatAddress = "word\x00", dataAddress + 5

func of(t ir.Type, lanes ...uint64) argument { return argument{t, lanes} }
func i32(n int32) argument                   { return of(ir.I32, uint64(uint32(n))) }
func f64(x float64) argument                 { return of(ir.F64, math.Float64bits(x)) }

func record(args []argument) (bytes []byte, types []ir.PrintedArg) {
	bytes = binary.LittleEndian.AppendUint64([]byte{1, 0, 0, 0}, formatAddress)
	for _, arg := range args {
		types = append(types, ir.PrintedArg{Type: arg.Type, Lanes: len(arg.lanes)})
		for _, lane := range arg.lanes {
			bytes = append(bytes, binary.LittleEndian.AppendUint64(nil, lane)[:max(arg.Size(), 4)]...)
		}
	}
	return bytes, types
}

func render(format string, asked int, records []byte, types []ir.PrintedArg) string {
	buffer := append(binary.LittleEndian.AppendUint32(nil, uint32(asked)), records...)
	return string(Render(buffer, [][]ir.PrintedArg{types}, Constants{[]byte(word + format + "\x00"), dataAddress}))
}

func printed(format string, args ...argument) string {
	bytes, types := record(args)
	return render(format, len(bytes), bytes, types)
}

func TestConversions(t *testing.T) {
	for _, c := range []struct {
		format string
		arg    argument
		want   string
	}{
		{"%d|", i32(math.MinInt32), "-2147483648|"},
		{"%+06d", i32(42), "+00042"},
		{"% d", i32(42), " 42"},
		{"%-06d|", i32(-42), "-42   |"},
		{"%08.4i", i32(-42), "   -0042"},
		{"[%.0d]", i32(0), "[]"},
		{"%+u", i32(-1), "4294967295"},
		{"%hhd", i32(0x1ff), "-1"},
		{"%hx", i32(-1), "ffff"},
		{"%#010X", i32(0xabc), "0X00000ABC"},
		{"%#x", i32(0), "0"},
		{"%#o", i32(8), "010"},
		{"%#.0o", i32(0), "0"},
		{"%ld", of(ir.I64, 1<<63), "-9223372036854775808"},
		{"%d", of(ir.I64, 1<<32|7), "7"},
		{"%ld", i32(-7), "-7"},
		{"%3c", i32(0x100 | 'x'), "  x"},
		{"%-6.3s|", of(ir.ConstantPtr, dataAddress), "wor   |"},
		{"%s", of(ir.ConstantPtr, 0), "(null)"},
		{"%s", of(ir.GlobalPtr, 64), "(not a string literal)"},
		{"%p", of(ir.GlobalPtr, 0xbeef), "0xbeef"},
		{"%f", f64(1.5), "1.500000"},
		{"%.0f", f64(2.5), "2"},
		{"%#.0f", f64(3.5), "4."},
		{"%09.2f", f64(math.Copysign(0, -1)), "-00000.00"},
		{"%06F", f64(math.Inf(-1)), "  -INF"},
		{"%e", f64(math.NaN()), "nan"},
		{"%.2E", f64(12345), "1.23E+04"},
		{"%g", f64(100000), "100000"},
		{"%g", f64(999999.5), "1e+06"},
		{"%g", f64(0.0001), "0.0001"},
		{"%G", f64(0.00001234), "1.234E-05"},
		{"%#.3g", f64(1), "1.00"},
		{"%g", f64(0), "0"},
		{"%a", f64(0.75), "0x1.8p-1"},
		{"%a", f64(0), "0x0p+0"},
		{"%.1A", f64(1.99), "0X2.0P+0"},
		{"%#010.0a", f64(1024), "0x001.p+10"},
		{"%.1f", of(ir.F32, 0x3fc00000), "1.5"},
		{"%4.1v2hf", of(ir.F16, 0x3c00, 0xc000), " 1.0,-2.0"},
		{"%#v4hhx", of(ir.I8, 0xfa, 0xfb, 0, 1), "0xfa,0xfb,0,0x1"},
		{"%v2hd", of(ir.I16, 0xffff, 2), "-1,2"},
		{"%v2d", of(ir.I64, 1<<40, 2), "1099511627776,2"},
		{"100%% %y %d %d %", i32(1), "100% %y 1 %d %"},
		{"\xff%d\xfe", i32(1), "\xff1\xfe"},
		{"%99999999999999999999d", i32(1), strings.Repeat(" ", maxField-1) + "1"},
	} {
		assert.Equal(t, c.want, printed(c.format, c.arg), c.format)
	}
}

func TestOnlyWholeRecordsArePrinted(t *testing.T) {
	bytes, types := record([]argument{i32(7), f64(0.5)})
	three := []byte(strings.Repeat(string(bytes), 3))
	for size := range len(three) + 1 {
		want := strings.Repeat("7 0.5\n", size/len(bytes))
		assert.Equal(t, want, render("%d %g\n", len(three), three[:size], types), "a full buffer")
		assert.Equal(t, want, render("%d %g\n", size, three, types), "stale bytes")
	}
	assert.Empty(t, Render(nil, nil, Constants{}))
}

func TestRandomFormatsKeepTheirText(t *testing.T) {
	const alphabet = "%%%%-+ #0123.vhldxfgascp"
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		format := make([]byte, random.IntN(8))
		for i := range format {
			format[i] = alphabet[random.IntN(len(alphabet))]
		}
		text := printed("<"+string(format)+">", of(ir.I8+ir.Type(random.IntN(9)), random.Uint64()))
		assert.True(t, strings.HasPrefix(text, "<") && strings.HasSuffix(text, ">"), "%q gave %q", format, text)
	}
}
