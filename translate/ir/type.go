package ir

// Type is the type of one scalar value. Integers have no sign: operations do.
type Type uint8

// The types. A pointer is a 64-bit byte address in one address space.
const (
	Void Type = iota
	Bool
	I8
	I16
	I32
	I64
	F16
	F32
	F64
	PrivatePtr
	LocalPtr
	GlobalPtr
	ConstantPtr
	GenericPtr
)

var typeInfo = [...]struct {
	name string
	bits uint8
}{
	Void: {"void", 0}, Bool: {"bool", 1},
	I8: {"i8", 8}, I16: {"i16", 16}, I32: {"i32", 32}, I64: {"i64", 64},
	F16: {"f16", 16}, F32: {"f32", 32}, F64: {"f64", 64},
	PrivatePtr: {"private", 64}, LocalPtr: {"local", 64}, GlobalPtr: {"global", 64},
	ConstantPtr: {"constant", 64}, GenericPtr: {"generic", 64},
}

func (t Type) String() string { return typeInfo[t].name }

// Bits is the type's width.
func (t Type) Bits() uint64 { return uint64(typeInfo[t].bits) }

// Size is the number of bytes that the type takes in memory, where Bool cannot lie.
func (t Type) Size() uint64 { return t.Bits() / 8 }

// Mask has the low Bits bits set.
func (t Type) Mask() uint64 { return 1<<t.Bits() - 1 }

// Signed reads a constant's bits as a two's-complement number.
func (t Type) Signed(bits uint64) int64 {
	spare := 64 - t.Bits()
	return int64(bits<<spare) >> spare
}

// IsInt reports whether t is one of I8 to I64.
func (t Type) IsInt() bool { return t >= I8 && t <= I64 }

// IsFloat reports whether t is one of F16 to F64.
func (t Type) IsFloat() bool { return t >= F16 && t <= F64 }

// IsPointer reports whether t is a pointer into any space.
func (t Type) IsPointer() bool { return t >= PrivatePtr }

// IntOfSize returns the integer type of 1, 2, 4 or 8 bytes.
func IntOfSize(bytes uint64) Type {
	return [...]Type{1: I8, 2: I16, 4: I32, 8: I64}[bytes]
}

// Int returns the integer type that is as wide as t.
func (t Type) Int() Type { return IntOfSize(t.Size()) }
