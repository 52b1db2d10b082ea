package builtins

import "clinker/translate/target"

// Environment is what decides which built-ins exist and how exact they are.
type Environment struct {
	Target *target.Target
	// Version is the OpenCL C version: 100, 110, 120, 200 or 300.
	Version int
	// Relaxed is set by -cl-unsafe-math-optimizations, Finite by -cl-finite-math-only,
	// and both by -cl-fast-relaxed-math.
	Relaxed, Finite bool
	// CorrectlyRounded is set by -cl-fp32-correctly-rounded-divide-sqrt.
	CorrectlyRounded bool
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
