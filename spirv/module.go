// Package spirv writes and reads SPIR-V modules.
package spirv

import (
	"encoding/binary"
	"slices"
)

// ID names a result within a module.
type ID = uint32

// The module's header.
const (
	Magic      = 0x07230203
	Version1_3 = 0x00010300
)

// Section is a run of instructions.
type Section []uint32

// Add appends an instruction.
func (s *Section) Add(op Op, operands ...uint32) {
	*s = append(append(*s, uint32(len(operands)+1)<<16|uint32(op)), operands...)
}

// String encodes a literal string.
func String(text string) []uint32 {
	words := make([]uint32, len(text)/4+1)
	for i := range len(text) {
		words[i/4] |= uint32(text[i]) << (8 * (i % 4))
	}
	return words
}

// Bytes encodes a module as a file.
func Bytes(words []uint32) []byte {
	bytes := make([]byte, 0, 4*len(words))
	for _, word := range words {
		bytes = binary.LittleEndian.AppendUint32(bytes, word)
	}
	return bytes
}

// Module is a module being written. Its sections stand in the order in which they are laid out.
type Module struct {
	capabilities []Capability
	extensions   []string

	// Preamble holds imports, the memory model, entry points and execution modes.
	Preamble    Section
	Decorations Section
	// Globals holds types, constants and global variables.
	Globals   Section
	Functions Section

	lastID   ID
	declared map[declaration]ID
}

// declaration has room for the longest that is shared, which is an image type.
type declaration struct {
	op       Op
	operands [7]uint32
}

// NewID returns an unused id.
func (m *Module) NewID() ID {
	m.lastID++
	return m.lastID
}

// Require declares a capability, and the extension that brings it.
func (m *Module) Require(c Capability) {
	if slices.Contains(m.capabilities, c) {
		return
	}
	m.capabilities = append(m.capabilities, c)
	if extension := c.extension(); extension != "" && !slices.Contains(m.extensions, extension) {
		m.extensions = append(m.extensions, extension)
	}
}

// Type declares a type once.
func (m *Module) Type(op Op, operands ...uint32) ID {
	id, fresh := m.declare(op, operands)
	if fresh {
		m.Globals.Add(op, append([]uint32{id}, operands...)...)
	}
	return id
}

// Struct declares a new struct type, which can have decorations of its own.
func (m *Module) Struct(members ...ID) ID {
	id := m.NewID()
	m.Globals.Add(OpTypeStruct, append([]uint32{id}, members...)...)
	return id
}

// Constant declares a constant once.
func (m *Module) Constant(op Op, t ID, words ...uint32) ID {
	var operands [3]uint32
	operands[0] = t
	id, fresh := m.declare(op, operands[:1+copy(operands[1:], words)])
	if fresh {
		m.Globals.Add(op, append([]uint32{t, id}, words...)...)
	}
	return id
}

func (m *Module) declare(op Op, operands []uint32) (id ID, fresh bool) {
	key := declaration{op: op}
	copy(key.operands[:], operands)
	if id, ok := m.declared[key]; ok {
		return id, false
	}
	if m.declared == nil {
		m.declared = map[declaration]ID{}
	}
	m.declared[key] = m.NewID()
	return m.lastID, true
}

// Decorate decorates an id.
func (m *Module) Decorate(id ID, d Decoration, operands ...uint32) {
	m.Decorations.Add(OpDecorate, append([]uint32{id, uint32(d)}, operands...)...)
}

// DecorateMember decorates a member of a struct type.
func (m *Module) DecorateMember(id ID, member int, d Decoration, operands ...uint32) {
	m.Decorations.Add(OpMemberDecorate, append([]uint32{id, uint32(member), uint32(d)}, operands...)...)
}

// Words returns the whole module.
func (m *Module) Words() []uint32 {
	header := Section{Magic, Version1_3, 0, m.lastID + 1, 0}
	for _, c := range m.capabilities {
		header.Add(OpCapability, uint32(c))
	}
	for _, name := range m.extensions {
		header.Add(OpExtension, String(name)...)
	}
	return slices.Concat(header, m.Preamble, m.Decorations, m.Globals, m.Functions)
}
