package translate

import (
	"encoding/binary"

	"clinker/translate/emit"
	"clinker/translate/ir"
	"clinker/translate/lower"
	"clinker/translate/printf"
)

// The terms in which a Shader describes itself.
type (
	// Access says how a kernel uses a buffer or an image.
	Access = lower.Access
	// Binding is one descriptor of set 0.
	Binding = emit.Binding
	// BindingKind is a descriptor's type.
	BindingKind = emit.BindingKind
)

// The kinds of access and of binding.
const (
	Reads  = lower.Reads
	Writes = lower.Writes

	SampledImage       = emit.SampledImage
	StorageImage       = emit.StorageImage
	UniformTexelBuffer = emit.UniformTexelBuffer
	StorageTexelBuffer = emit.StorageTexelBuffer
	SamplerBinding     = emit.SamplerBinding
)

// Shader is a kernel compiled for the launches whose parts have one key.
type Shader struct {
	emit.Shader
	// BlockBytes is the size of the argument block.
	BlockBytes int
	// Access has an element for each parameter.
	Access []Access
	// VariableAccess is what the shader does with the program's variables.
	VariableAccess Access
	// SubgroupSize is the size of sub-group that the pipeline should require, or 0.
	SubgroupSize uint32
	// Untraced says that some global access cannot be traced to an argument.
	Untraced bool
	// DataBytes is the size of the constant data, which Resources.Data must hold.
	DataBytes int
	// Prints says that the shader needs Resources.Printf.
	Prints bool
	// ChecksLoops says that the shader needs Resources.Status, and sets it if the Vulkan driver cut a loop short.
	ChecksLoops bool
	// ChecksBounds says that the shader needs Resources.Status, for Fault to read.
	ChecksBounds bool

	kernel  *Kernel
	bounds  *lower.Bounds
	data    lower.Data
	printed [][]ir.PrintedArg
}

func newShader(kernel *Kernel, k *lower.Kernel, emitted *emit.Shader) *Shader {
	return &Shader{
		Shader: *emitted, BlockBytes: 4 * len(emitted.Fields), Access: k.Access, Untraced: k.Untraced,
		VariableAccess: k.VariableAccess, SubgroupSize: k.SizeToRequire(),
		DataBytes: len(k.Data.Bytes), Prints: len(k.Printed) > 0, ChecksLoops: k.ChecksLoops,
		ChecksBounds: k.Bounds != nil, kernel: kernel, bounds: k.Bounds, data: k.Data, printed: k.Printed,
	}
}

// DataAt returns the constant data as it must be to lie at a device address.
func (s *Shader) DataAt(address uint64) []byte { return s.data.At(address) }

// Printed returns the text that a launch left in its printf buffer.
func (s *Shader) Printed(buffer []byte, r Resources) []byte {
	constants := printf.Constants{Data: s.data.Bytes, Address: r.Data}
	if variables := s.kernel.program.variables; variables != nil {
		constants = printf.Constants{Data: variables.Bytes, Address: r.Variables}
	}
	return printf.Render(buffer, s.printed, constants)
}

// Encode fills the argument block for a dispatch that starts at firstGroup within its part.
func (s *Shader) Encode(block []byte, l *Launch, part *Part, firstGroup [3]uint64, r *Resources) {
	for i, field := range s.Fields {
		word := block[4*i : 4*i+4]
		var value uint64
		switch n := field.Index; field.Kind {
		case ir.ParamBytes:
			clear(word)
			copy(word, l.Args[n].Bytes[min(4*field.Word, len(l.Args[n].Bytes)):])
			continue
		case ir.ParamImage:
			image := &l.Args[n].Image
			binary.LittleEndian.PutUint32(word, [...]uint32{image.Width, image.Height, image.Depth, image.Layers}[field.Word])
			continue
		case ir.ParamAddress:
			value = l.Args[n].Address
		case ir.ParamSize:
			value = l.Args[n].Before + l.Args[n].Size
		case ir.ParamBefore:
			value = l.Args[n].Before
		case ir.FirstGroupField:
			value = part.firstGroup[n] + firstGroup[n]
			if n == 0 && part.facts.Merged > 1 {
				value = part.firstGroup[n] + firstGroup[n]*uint64(part.facts.Merged)
			}
		case ir.GlobalSizeField:
			value = l.Global[n]
		case ir.NumGroupsField:
			value = (l.Global[n]-1)/uint64(part.facts.Enqueued[n]) + 1
		case ir.GlobalOffsetField:
			value = l.Offset[n]
		case ir.WorkDimField:
			value = uint64(l.Dims)
		case ir.DataAddress:
			value = r.Data
		case ir.VariablesAddress:
			value = r.Variables
		case ir.PrintfAddress:
			value = r.Printf
		case ir.PrintfBytes:
			value = uint64(r.PrintfBytes)
		case ir.StatusAddress:
			value = r.Status
		case ir.OneField:
			value = 1
		}
		binary.LittleEndian.PutUint32(word, uint32(value>>(32*field.Word)))
	}
}
