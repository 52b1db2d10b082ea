package kernels

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// argument is an arg_in or arg_out line.
type argument struct {
	index     int
	buffer    bool
	scalar    scalar
	lanes     int
	elements  int
	values    []uint64 // bits, lane by lane; nil for NULL
	tolerance float64
	inULPs    bool
}

type scalar struct {
	bytes         int
	signed, float bool
}

var scalars = map[string]scalar{
	"char": {1, true, false}, "short": {2, true, false}, "int": {4, true, false}, "long": {8, true, false},
	"uchar": {1, false, false}, "ushort": {2, false, false}, "uint": {4, false, false}, "ulong": {8, false, false},
	"float": {4, true, true}, "double": {8, true, true},
}

var argumentSyntax = regexp.MustCompile(
	`^\s*(\d+)\s+(buffer\s+)?([a-z]+)(\d*)(?:\[(\d+)\])?\s+(repeat\s+)?(.*?)(?:\s+tolerance\s+(\S+)(\s+ulp)?)?\s*$`)

func parseArgument(text string) (a argument, err error) {
	match := argumentSyntax.FindStringSubmatch(text)
	if match == nil || scalars[match[3]].bytes == 0 {
		return a, errors.New("expected INDEX [buffer] TYPE[[COUNT]] [repeat] VALUES [tolerance NUMBER [ulp]]")
	}
	a.buffer, a.scalar, a.inULPs = match[2] != "", scalars[match[3]], match[9] != ""
	a.index, _ = strconv.Atoi(match[1])
	a.lanes, _ = strconv.Atoi(cmp.Or(match[4], "1"))
	a.elements, _ = strconv.Atoi(cmp.Or(match[5], "1"))
	if a.tolerance, err = strconv.ParseFloat(cmp.Or(match[8], "0"), 64); err != nil || match[7] == "NULL" {
		return a, err
	}
	for word := range strings.FieldsSeq(match[7]) {
		bits, err := a.scalar.parse(word)
		if err != nil {
			return a, err
		}
		a.values = append(a.values, bits)
	}
	count := a.lanes * a.elements
	if match[6] != "" && len(a.values) > 0 {
		a.values = slices.Repeat(a.values, count/len(a.values)+1)[:count]
	}
	if len(a.values) != count {
		return a, fmt.Errorf("%d values, not %d", len(a.values), count)
	}
	return a, nil
}

func (s scalar) parse(word string) (uint64, error) {
	if !s.float {
		if strings.HasPrefix(word, "-") {
			value, err := strconv.ParseInt(word, 0, 8*s.bytes)
			return uint64(value) & (math.MaxUint64 >> (64 - 8*s.bytes)), err
		}
		return strconv.ParseUint(word, 0, 8*s.bytes)
	}
	value, err := strconv.ParseFloat(strings.Replace(word, "-nan", "nan", 1), 8*s.bytes)
	if s.bytes == 4 {
		return uint64(math.Float32bits(float32(value))), err
	}
	return math.Float64bits(value), err
}

// number is the int64, uint64, float32 or float64 that the bits stand for.
func (s scalar) number(bits uint64) any {
	switch unused := 64 - 8*s.bytes; {
	case s.float && s.bytes == 4:
		return math.Float32frombits(uint32(bits))
	case s.float:
		return math.Float64frombits(bits)
	case s.signed:
		return int64(bits<<unused) >> unused
	}
	return bits
}

// stride is an element's size in lanes: three take the room of four.
func (a argument) stride() int {
	if a.lanes == 3 {
		return 4
	}
	return a.lanes
}

func (a argument) size() int { return a.elements * a.stride() * a.scalar.bytes }

func (a argument) slot(memory []byte, value int) []byte {
	return memory[(value/a.lanes*a.stride()+value%a.lanes)*a.scalar.bytes:][:a.scalar.bytes]
}

func (a argument) encode() []byte {
	memory := make([]byte, a.size())
	for i, bits := range a.values {
		copy(a.slot(memory, i), binary.LittleEndian.AppendUint64(nil, bits))
	}
	return memory
}

// mismatches describes each value in memory that is not the expected one.
func (a argument) mismatches(memory []byte) (found []string) {
	for i, want := range a.values {
		var word [8]byte
		copy(word[:], a.slot(memory, i))
		if got := binary.LittleEndian.Uint64(word[:]); !a.accepts(got, want) {
			found = append(found, fmt.Sprintf("value %d is %v (%#x), not %v (%#x)", i, a.scalar.number(got), got, a.scalar.number(want), want))
		}
	}
	return found
}

func (a argument) accepts(got, want uint64) bool {
	x, y := a.scalar.exact(got), a.scalar.exact(want)
	switch {
	case got == want || x == nil || y == nil:
		return got == want || x == y
	case x.IsInf() || y.IsInf() || a.tolerance == 0:
		return false
	case a.inULPs:
		return x.Signbit() == y.Signbit() && float64(max(got, want)-min(got, want)) <= a.tolerance
	}
	difference, _ := x.Sub(x, y).Float64()
	return math.Abs(difference) <= a.tolerance
}

// exact is the value of the bits, or nil for a NaN.
func (s scalar) exact(bits uint64) *big.Float {
	value, _ := new(big.Float).SetString(fmt.Sprint(s.number(bits)))
	return value
}
