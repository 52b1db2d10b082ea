// Package printf turns the records that a kernel's printf calls leave in a buffer into text.
package printf

import (
	"bytes"
	"encoding/binary"

	"clinker/translate/ir"
)

// Constants is a shader's constant data, which holds its formats and strings.
type Constants struct {
	Data []byte
	// Address is where the device saw Data.
	Address uint64
}

// text reads the C string at a device address.
func (c Constants) text(address uint64) (string, bool) {
	offset := address - c.Address
	if offset >= uint64(len(c.Data)) {
		return "", false
	}
	text, _, _ := bytes.Cut(c.Data[offset:], []byte{0})
	return string(text), true
}

// argument is what one argument of a call held.
type argument struct {
	ir.Type
	lanes []uint64
}

// Render gives the text of every whole record in buffer, whose layout ir.PrintedArg describes.
// calls lists the argument types of each call, by its number.
func Render(buffer []byte, calls [][]ir.PrintedArg, constants Constants) []byte {
	records := reader{rest: buffer}
	asked := records.next(4)
	records.rest = records.rest[:min(asked, uint64(len(records.rest)))]

	var text []byte
	formats := map[uint64][]directive{}
	for {
		number := records.next(4)
		if number == 0 || number > uint64(len(calls)) {
			return text
		}
		address, args := records.next(8), records.arguments(calls[number-1])
		if records.overrun {
			return text
		}
		directives, parsed := formats[address]
		if !parsed {
			format, _ := constants.text(address)
			directives = parse(format)
			formats[address] = directives
		}
		text = appendCall(text, directives, args, constants)
	}
}

type reader struct {
	rest    []byte
	overrun bool
}

// next reads a number of 4 or 8 bytes, or gives 0 at the end.
func (r *reader) next(size uint64) uint64 {
	if r.overrun = r.overrun || uint64(len(r.rest)) < size; r.overrun {
		return 0
	}
	var word [8]byte
	copy(word[:], r.rest[:size])
	r.rest = r.rest[size:]
	return binary.LittleEndian.Uint64(word[:])
}

func (r *reader) arguments(types []ir.PrintedArg) []argument {
	args := make([]argument, len(types))
	for i, t := range types {
		args[i] = argument{t.Type, make([]uint64, t.Lanes)}
		for lane := range t.Lanes {
			args[i].lanes[lane] = r.next(max(t.Type.Size(), 4))
		}
	}
	return args
}
