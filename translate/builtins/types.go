package builtins

import (
	"strconv"

	"clinker/translate/ir"
	"clinker/translate/options"
	"clinker/translate/target"
)

// Environment is what decides which built-ins exist and how exact they are.
type Environment struct {
	Target *target.Target
	// Version is the OpenCL C version: 100, 110, 120, 200, 300 or 310.
	Version int
	// Relaxed is set by -cl-unsafe-math-optimizations, Finite by -cl-finite-math-only,
	// and both by -cl-fast-relaxed-math.
	Relaxed, Finite bool
	// CorrectlyRounded is set by -cl-fp32-correctly-rounded-divide-sqrt.
	CorrectlyRounded bool
	// DenormalsAreZero is set by -cl-denorms-are-zero.
	DenormalsAreZero bool
}

// EnvironmentOf returns the environment of a unit that is compiled with these options.
func EnvironmentOf(t *target.Target, o *options.Options) Environment {
	return Environment{
		Target: t, Version: int(o.Version), Relaxed: o.UnsafeMath, Finite: o.FiniteMath,
		CorrectlyRounded: o.CorrectlyRoundedDivideSqrt, DenormalsAreZero: o.DenormsAreZero,
	}
}

// Kind is a scalar or opaque type of OpenCL C. size_t is ULong.
type Kind uint8

// The kinds. Each unsigned integer follows its signed twin.
const (
	Void Kind = iota
	Bool
	Char
	UChar
	Short
	UShort
	Int
	UInt
	Long
	ULong
	Half
	Float
	Double
	Event
	Sampler
	AtomicFlag
	Image1D
	Image1DBuffer
	Image1DArray
	Image2D
	Image2DArray
	Image3D
)

// Space is the address space that a pointer points into.
type Space uint8

// The address spaces.
const (
	NotPointer Space = iota
	Private
	Global
	Constant
	Local
	Generic
)

// Access is an image's access qualifier.
type Access uint8

// The access qualifiers.
const (
	NotImage Access = iota
	ReadOnly
	WriteOnly
	ReadWrite
)

// Type is the type of a built-in's parameter or result.
// For a pointer, every other field describes what it points to.
type Type struct {
	Kind Kind
	// Lanes is 1 for all but vectors.
	Lanes   int
	Pointer Space
	// Atomic makes Int into atomic_int, and so on.
	Const, Volatile, Atomic bool
	Access                  Access
}

var kinds = [...]struct {
	name string
	lane ir.Type
}{
	Void: {"void", ir.Void}, Bool: {"bool", ir.Bool},
	Char: {"char", ir.I8}, UChar: {"uchar", ir.I8}, Short: {"short", ir.I16}, UShort: {"ushort", ir.I16},
	Int: {"int", ir.I32}, UInt: {"uint", ir.I32}, Long: {"long", ir.I64}, ULong: {"ulong", ir.I64},
	Half: {"half", ir.F16}, Float: {"float", ir.F32}, Double: {"double", ir.F64},
	Event: {"event_t", ir.I32}, Sampler: {"sampler_t", ir.I32}, AtomicFlag: {"atomic_flag", ir.I32},
	Image1D: {"image1d_t", ir.I32}, Image1DBuffer: {"image1d_buffer_t", ir.I32},
	Image1DArray: {"image1d_array_t", ir.I32}, Image2D: {"image2d_t", ir.I32},
	Image2DArray: {"image2d_array_t", ir.I32}, Image3D: {"image3d_t", ir.I32},
}

// Groups of kinds, and the widths of vectors.
var (
	integers = []Kind{Char, UChar, Short, UShort, Int, UInt, Long, ULong}
	floats   = []Kind{Half, Float, Double}
	numbers  = []Kind{Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, Float, Double}

	allWidths    = []int{1, 2, 3, 4, 8, 16}
	vectorWidths = allWidths[1:]
	scalarWidth  = allWidths[:1]
)

func (k Kind) String() string { return kinds[k].name }

func (k Kind) lane() ir.Type { return kinds[k].lane }

func (k Kind) bits() uint64 { return k.lane().Bits() }

func (k Kind) isFloat() bool { return k.lane().IsFloat() }

func (k Kind) isSigned() bool { return k == Char || k == Short || k == Int || k == Long }

// signed is the signed integer as wide as the number k.
func (k Kind) signed() Kind { return [...]Kind{1: Char, 2: Short, 4: Int, 8: Long}[k.lane().Size()] }

func (k Kind) unsigned() Kind { return k.signed() + 1 }

// limits gives the range of the integer k.
func (k Kind) limits() (lowest int64, highest uint64) {
	if k.isSigned() {
		return -1 << (k.bits() - 1), k.lane().Mask() >> 1
	}
	return 0, k.lane().Mask()
}

// fractionBits counts the stored bits of the float k's significand.
func (k Kind) fractionBits() uint64 { return [...]uint64{Half: 10, Float: 23, Double: 52}[k] }

func (s Space) String() string {
	return [...]string{Private: "private", Global: "global", Constant: "constant", Local: "local", Generic: "generic"}[s]
}

// Pointer is the type of addresses in the space.
func (s Space) Pointer() ir.Type {
	return [...]ir.Type{Private: ir.PrivatePtr, Global: ir.GlobalPtr, Constant: ir.ConstantPtr, Local: ir.LocalPtr, Generic: ir.GenericPtr}[s]
}

func scalar(k Kind) Type { return Type{Kind: k, Lanes: 1} }

func vector(k Kind, lanes int) Type { return Type{Kind: k, Lanes: lanes} }

// name spells a scalar or vector type.
func (t Type) name() string {
	if t.Lanes == 1 {
		return t.Kind.String()
	}
	return t.Kind.String() + strconv.Itoa(t.Lanes)
}

// in is a pointer to t.
func (t Type) in(s Space) Type {
	t.Pointer = s
	return t
}

// constIn is a pointer to const t.
func (t Type) constIn(s Space) Type {
	t.Const = true
	return t.in(s)
}

// storedLanes counts a vector's lanes with their padding.
func (t Type) storedLanes() int {
	if t.Lanes == 3 {
		return 4
	}
	return t.Lanes
}

// size is the sizeof of t, or of what it points to.
func (t Type) size() uint64 { return t.Kind.lane().Size() * uint64(t.storedLanes()) }

// values counts the IR values that stand for a t.
func (t Type) values() int {
	if t.Pointer != NotPointer {
		return 1
	}
	return t.Lanes
}
