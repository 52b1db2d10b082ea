// Package il reads OpenCL's intermediate language, SPIR-V kernel modules, into the IR.
//
// A value is its scalar lanes, also for a struct or an array. Instructions that OpenCL C has as built-ins
// become calls of those. Every operand is checked as it is used, so a module needs no validator first.
package il

import (
	"errors"
	"fmt"
	"slices"

	"clinker/spirv"
	"clinker/translate/builtins"
	"clinker/translate/ir"
	"clinker/translate/source"
)

// LatestMinor is that of the last version of SPIR-V 1 that is read.
const LatestMinor = 4

// Module is a module whose instructions have been told apart. It is immutable.
type Module struct {
	Bytes []byte

	code []spirv.Instruction
	// constantSizes holds the size of each specialisation constant, by its SpecId.
	constantSizes map[uint32]int
}

// Constants gives specialisation constants their bits, by SpecId.
type Constants map[uint32]uint64

// Parse checks a module's frame and version. It keeps data.
func Parse(data []byte) (*Module, error) {
	binary, err := spirv.Read(data)
	if err != nil {
		return nil, err
	}
	if major, minor := binary.Version>>16, binary.Version>>8&0xff; major != 1 || minor > LatestMinor {
		return nil, fmt.Errorf("it is SPIR-V %d.%d, and only 1.0 to 1.%d are supported", major, minor, LatestMinor)
	}
	if !slices.ContainsFunc(binary.Instructions, func(in spirv.Instruction) bool { return in.Op == spirv.OpMemoryModel }) {
		return nil, errors.New("it has no OpMemoryModel")
	}
	return &Module{Bytes: data, code: binary.Instructions, constantSizes: constantSizes(binary.Instructions)}, nil
}

// ConstantSize returns the bytes of a specialisation constant, or 0 if the module has none with that SpecId.
func (m *Module) ConstantSize(specID uint32) int { return m.constantSizes[specID] }

func constantSizes(code []spirv.Instruction) map[uint32]int {
	sizes, specIDs, typeSizes := map[uint32]int{}, map[spirv.ID]uint32{}, map[spirv.ID]int{}
	for _, in := range code {
		var words [3]uint32
		copy(words[:], in.Operands)
		switch in.Op {
		case spirv.OpDecorate:
			if spirv.Decoration(words[1]) == spirv.DecorationSpecID {
				specIDs[words[0]] = words[2]
			}
		case spirv.OpGroupDecorate:
			if specID, ok := specIDs[words[0]]; ok && len(in.Operands) > 0 {
				for _, id := range in.Operands[1:] {
					specIDs[id] = specID
				}
			}
		case spirv.OpTypeBool:
			typeSizes[words[0]] = 1
		case spirv.OpTypeInt, spirv.OpTypeFloat:
			typeSizes[words[0]] = int(min(words[1], 64) / 8)
		case spirv.OpSpecConstantTrue, spirv.OpSpecConstantFalse, spirv.OpSpecConstant:
			if specID, ok := specIDs[words[1]]; ok {
				sizes[specID] = typeSizes[words[0]]
			}
		}
	}
	return sizes
}

// The limits on a module, which keep time and memory within bounds.
const (
	// maxWork counts IR values and the lanes that are handled.
	maxWork = 8 << 20
	// maxLanes bounds the scalars in one value. Objects in memory may be larger.
	maxLanes = 1 << 14
	// maxNesting bounds types, constant expressions and loops; maxDepth, control flow of any kind.
	maxNesting, maxDepth = 255, 1000
	maxBlocks            = 1 << 16
	maxObjectBytes       = 1 << 40
	// maxDataBytes bounds a module's constants and initial values together.
	maxDataBytes = 256 << 20
)

// reader is the state of one translation.
type reader struct {
	env       builtins.Environment
	constants Constants
	diags     *source.Diagnostics
	module    *ir.Module

	// offset is that of the instruction that is being read.
	offset          int
	work, dataBytes uint64

	declarations
}

// refusal is what a reader panics with.
type refusal string

// Translate makes a unit of the module. It returns nil after reporting an error.
func (m *Module) Translate(env builtins.Environment, constants Constants, diags *source.Diagnostics) (unit *ir.Module) {
	r := &reader{env: env, constants: constants, diags: diags, module: &ir.Module{}, declarations: newDeclarations()}
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case refusal:
			diags.Errorf(0, "SPIR-V instruction at byte %#x: %s", r.offset, fault)
		default:
			panic(fault)
		}
	}()
	r.read(m.code)
	return r.module
}

func fail(format string, args ...any) { panic(refusal(fmt.Sprintf(format, args...))) }

func (r *reader) spend(work int) {
	if r.work += uint64(work); r.work > maxWork {
		fail("the module has more than %d scalar operations and operands", maxWork)
	}
}

// operands are the words of an instruction that have not been read yet.
type operands []uint32

func (o *operands) next() uint32 {
	if len(*o) == 0 {
		fail("an operand is missing")
	}
	word := (*o)[0]
	*o = (*o)[1:]
	return word
}

// optional is next for an operand that stands for zero where it is left out.
func (o *operands) optional() uint32 {
	if len(*o) == 0 {
		return 0
	}
	return o.next()
}

func (o *operands) text() string {
	text, rest, ok := spirv.CutString(*o)
	if !ok {
		fail("a string has no end")
	}
	*o = rest
	return text
}

// number reads a literal of an integer or float type.
func (o *operands) number(t ir.Type) uint64 {
	bits := uint64(o.next())
	if t.Size() == 8 {
		bits |= uint64(o.next()) << 32
	}
	return bits & t.Mask()
}

// pick returns the entry of a table for an enumerant.
func pick[T any](what string, n uint32, table ...T) T {
	if n >= uint32(len(table)) {
		fail("%s %d is not supported", what, n)
	}
	return table[n]
}
