package spirv

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

// Instruction is one instruction of a module that was read.
type Instruction struct {
	Op Op
	// Offset is its place in the module, in bytes.
	Offset   int
	Operands []uint32
}

// Binary is a module cut into instructions.
type Binary struct {
	Version      uint32
	Instructions []Instruction
}

const headerWords = 5

// IsModule reports whether data starts as a module does.
func IsModule(data []byte) bool { return len(data) >= 4 && binary.LittleEndian.Uint32(data) == Magic }

// Read cuts a module into its instructions, and does not look into them.
func Read(data []byte) (*Binary, error) {
	if !IsModule(data) {
		return nil, errors.New("it does not start with SPIR-V's magic number")
	}
	if len(data)%4 != 0 || len(data) < 4*headerWords {
		return nil, errors.New("it is truncated")
	}
	words := make([]uint32, len(data)/4)
	for i := range words {
		words[i] = binary.LittleEndian.Uint32(data[4*i:])
	}
	b := &Binary{Version: words[1], Instructions: make([]Instruction, 0, len(words)/4)}
	for at := headerWords; at < len(words); {
		end := at + int(words[at]>>16)
		if end == at || end > len(words) {
			return nil, fmt.Errorf("the instruction at byte %#x is empty or truncated", 4*at)
		}
		b.Instructions = append(b.Instructions, Instruction{Op(words[at]), 4 * at, words[at+1 : end : end]})
		at = end
	}
	return b, nil
}

// CutString decodes the literal string that words start with.
func CutString(words []uint32) (text string, rest []uint32, ok bool) {
	last := slices.IndexFunc(words, func(word uint32) bool { return word>>24 == 0 })
	if last < 0 {
		return "", nil, false
	}
	bytes := Bytes(words[:last+1])
	return string(bytes[:slices.Index(bytes, 0)]), words[last+1:], true
}
