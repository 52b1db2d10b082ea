package ir

// Query is the Imm of OpWorkItem.
type Query uint8

// The work-item functions. WorkDim and those after it ignore their dimension.
const (
	GlobalID Query = iota
	LocalID
	GroupID
	GlobalSize
	LocalSize
	EnqueuedLocalSize
	NumGroups
	GlobalOffset
	WorkDim
	LocalIndex   // the linear local id
	SubgroupSize // of all but the last sub-group
)

// AtomicKind is what an OpAtomic does.
type AtomicKind uint8

// The atomic operations. They take I32 or I64, and up to AtomicExchange also I16.
const (
	AtomicLoad  AtomicKind = iota // (pointer)
	AtomicStore                   // (pointer, value); gives nothing
	AtomicExchange
	AtomicCompareExchange // (pointer, value, expected)
	AtomicAdd
	AtomicSub
	AtomicAnd
	AtomicOr
	AtomicXor
	AtomicMinS
	AtomicMinU
	AtomicMaxS
	AtomicMaxU
	AtomicFAdd // this and the next two take any float instead
	AtomicFMin
	AtomicFMax
)

// Order is a memory order.
type Order uint8

// The orders. AcquireRelease stands for sequential consistency too, with a fence before each such load.
const (
	Relaxed Order = iota
	Acquire
	Release
	AcquireRelease
)

// Scope is the set of work-items among which an operation orders memory.
type Scope uint8

// The scopes.
const (
	WorkGroupScope Scope = iota
	DeviceScope
)

// Memories is a set of kinds of memory, with the bits of cl_mem_fence_flags.
type Memories uint8

// The kinds of memory.
const (
	LocalMemory Memories = 1 << iota
	GlobalMemory
	ImageMemory
)

// Sync is the Imm of OpAtomic, OpBarrier and OpFence.
type Sync struct {
	Kind     AtomicKind
	Order    Order
	Scope    Scope
	Memories Memories
}

// Imm packs s.
func (s Sync) Imm() uint64 {
	return uint64(s.Kind) | uint64(s.Order)<<8 | uint64(s.Scope)<<16 | uint64(s.Memories)<<24
}

// Sync unpacks the Imm of an OpAtomic, OpBarrier or OpFence.
func (v *Value) Sync() Sync {
	return Sync{AtomicKind(v.Imm), Order(v.Imm >> 8), Scope(v.Imm >> 16), Memories(v.Imm >> 24)}
}

// ImageDim is the shape of an image, and the Imm of image accesses.
type ImageDim uint8

// The shapes.
const (
	Image1D ImageDim = iota
	Image1DBuffer
	Image1DArray
	Image2D
	Image2DArray
	Image3D
)

// Coordinates is the number of coordinates that address a texel, the layer included.
func (d ImageDim) Coordinates() int {
	return [...]int{Image1D: 1, Image1DBuffer: 1, Image1DArray: 2, Image2D: 2, Image2DArray: 3, Image3D: 3}[d]
}

// ImageField is the Imm of OpImageQuery.
type ImageField uint8

// What can be asked of an image. Channel order and type are constants once a kernel is specialised.
const (
	ImageWidth ImageField = iota
	ImageHeight
	ImageDepth
	ImageLayers
	ImageChannelOrder
	ImageChannelType
)

// PrintedArg is the type of one argument of an OpPrintf, after the format.
//
// The printf buffer is little-endian 32-bit words. The first counts the bytes of records that were asked for,
// which can exceed the buffer. Records start at byte 4. Each is: its call's number plus one, which indexes a list of
// []PrintedArg; the format's 8-byte address; and every lane of every argument, in 8 bytes if its type is that wide
// and else in 4, zero-extended. A zero in place of a number ends the records early. Formats and %s strings
// are addresses within the shader's constant data.
type PrintedArg struct {
	Type  Type
	Lanes int
}

// Field is the Imm of OpArgument: it names one word that the host supplies with a launch.
type Field struct {
	Kind FieldKind
	// Index is a parameter's number, or a dimension.
	Index int
	// Word counts 32-bit words from the start of the value.
	Word int
}

// FieldKind is the sort of value that a Field is part of.
type FieldKind uint8

// The kinds of field.
const (
	ParamBytes   FieldKind = iota // a by-value argument
	ParamAddress                  // a buffer's address
	ParamImage                    // Word is an ImageField
	ParamSize                     // all the bytes of a buffer or of a local argument
	ParamBefore                   // the bytes of a buffer that lie below its address
	FirstGroupField
	GlobalSizeField
	NumGroupsField
	GlobalOffsetField
	WorkDimField
	DataAddress
	VariablesAddress
	PrintfAddress
	PrintfBytes
	StatusAddress
	OneField // always 1
)

// Imm packs f, so that the words of one value are consecutive numbers.
func (f Field) Imm() uint64 { return uint64(f.Kind)<<56 | uint64(f.Index)<<32 | uint64(f.Word) }

// FieldOf unpacks the Imm of an OpArgument.
func FieldOf(imm uint64) Field {
	return Field{FieldKind(imm >> 56), int(imm >> 32 & 0xffffff), int(uint32(imm))}
}

// Builtin is the Imm of OpBuiltin: one of these, plus a dimension for the first two.
type Builtin uint8

// Vulkan's inputs.
const (
	InvocationID Builtin = 0
	WorkgroupID  Builtin = 3
	SubgroupID   Builtin = 6
	LaneID       Builtin = 7
)
