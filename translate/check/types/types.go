// Package types represents the types of OpenCL C and their layout in memory.
package types

// Kind classifies a type.
type Kind uint8

// The kinds. Arithmetic kinds are in order of rank, and each unsigned integer follows its signed twin.
const (
	Invalid Kind = iota // the type of something that has been diagnosed already
	Void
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
	Vector
	Pointer
	Array
	Struct // unions too
	Function
	Event
	Sampler
	Image1D
	Image1DBuffer
	Image1DArray
	Image2D
	Image2DArray
	Image3D
)

// Space is an address space.
type Space uint8

// The address spaces.
const (
	NoSpace Space = iota
	Private
	Global
	Constant
	Local
	Generic
)

// Encloses reports whether a pointer into inner converts to one into s without a cast.
func (s Space) Encloses(inner Space) bool { return s == inner || s == Generic && inner != Constant }

// Access is an image's access qualifier.
type Access uint8

// The access qualifiers.
const (
	NoAccess Access = iota
	ReadOnly
	WriteOnly
	ReadWrite
)

// Qualifiers is a set of C's type qualifiers.
type Qualifiers uint8

// The qualifiers.
const (
	Const Qualifiers = 1 << iota
	Volatile
	Restrict
)

// Unsized is the length of an array whose declaration gives none.
const Unsized = -1

// MaxSize bounds the size of an object, so that offsets never overflow.
const MaxSize = 1 << 48

// Type is an unqualified type. It is immutable, but for a Record that is completed later.
type Type struct {
	Kind   Kind
	Access Access
	// Atomic makes int into atomic_int, and so on.
	Atomic bool
	// Unportable marks size_t and its kin, whose size the host cannot know.
	Unportable bool
	// Depth counts the levels of derivation, which bounds every recursion over the type.
	Depth int32
	// Elem is a vector's lane, a pointer's target, an array's element or a function's result.
	// The qualifiers of an array's elements are held by whatever qualifies the array.
	Elem Qualified
	// Len counts a vector's lanes or an array's elements.
	Len int64
	// Record is set for a struct, a union and an enumeration, whose Kind is that of its values.
	Record *Record
	Params []Qualified
	// Name is the typedef by which the source named the type.
	Name string
	// alignment is set where a typedef's attribute overrides the natural one.
	alignment int64
}

// Qualified is a type with its qualifiers and address space.
type Qualified struct {
	*Type
	Qualifiers Qualifiers
	Space      Space
}

var basics = func() (all [Image3D + 1]Type) {
	for kind := range all {
		all[kind].Kind = Kind(kind)
	}
	return all
}()

var vectors = func() (all [Double + 1][17]*Type) {
	for kind := Char; kind <= Double; kind++ {
		all[kind][1] = Basic(kind)
		for _, lanes := range VectorWidths {
			all[kind][lanes] = &Type{Kind: Vector, Elem: Basic(kind).Plain(), Len: int64(lanes)}
		}
	}
	return all
}()

// VectorWidths lists the numbers of lanes that a vector can have.
var VectorWidths = [...]int{2, 3, 4, 8, 16}

// Basic returns the one type of a kind that is derived from no other.
func Basic(kind Kind) *Type { return &basics[kind] }

// WithLanes returns a vector of kind, the scalar itself for one lane, or nil if there is no such type.
func WithLanes(kind Kind, lanes int) *Type {
	switch {
	case lanes == 1:
		return Basic(kind)
	case kind > Double || lanes < 0 || lanes > 16:
		return nil
	}
	return vectors[kind][lanes]
}

// PointerTo returns the type of pointers to target.
func PointerTo(target Qualified) *Type {
	return &Type{Kind: Pointer, Elem: target, Depth: target.Depth + 1}
}

// ArrayOf returns an array type, which takes over its element's qualifiers.
func ArrayOf(elem Qualified, length int64) Qualified {
	elem.Type = &Type{Kind: Array, Elem: elem.Plain(), Len: length, Depth: elem.Depth + 1}
	return elem
}

// FunctionOf returns a function type.
func FunctionOf(result Qualified, params []Qualified) *Type {
	depth := result.Depth
	for _, param := range params {
		depth = max(depth, param.Depth)
	}
	return &Type{Kind: Function, Elem: result, Params: params, Depth: depth + 1}
}

// Image returns an image type.
func Image(kind Kind, access Access) *Type { return &Type{Kind: kind, Access: access} }

// Named returns t under a typedef's name. An alignment of 0 keeps that of t.
func (t *Type) Named(name string, alignment int64) *Type {
	named := *t
	named.Name = name
	if alignment != 0 {
		named.alignment = alignment
	}
	return &named
}

// Plain returns t with no qualifier and no address space.
func (t *Type) Plain() Qualified { return Qualified{Type: t} }

// Part returns the type of a member or element of q, which inherits its qualifiers and space.
func (q Qualified) Part(part Qualified) Qualified {
	return Qualified{part.Type, part.Qualifiers | q.Qualifiers, q.Space}
}

// IsInteger reports whether t is a scalar integer, bool included.
func (t *Type) IsInteger() bool { return t.Kind >= Bool && t.Kind <= ULong }

// IsFloat reports whether t is a scalar floating-point type.
func (t *Type) IsFloat() bool { return t.Kind >= Half && t.Kind <= Double }

// IsArithmetic reports whether t is a scalar integer or floating-point type.
func (t *Type) IsArithmetic() bool { return t.Kind >= Bool && t.Kind <= Double }

// IsNumeric reports whether t is arithmetic or a vector.
func (t *Type) IsNumeric() bool { return t.Kind >= Bool && t.Kind <= Vector }

// IsScalar reports whether t is arithmetic or a pointer.
func (t *Type) IsScalar() bool { return t.IsArithmetic() || t.Kind == Pointer }

// IsSigned reports whether t is a signed scalar integer.
func (t *Type) IsSigned() bool { return t.Kind >= Char && t.Kind <= Long && (t.Kind-Char)%2 == 0 }

// IsAggregate reports whether t is an array, a struct or a union.
func (t *Type) IsAggregate() bool { return t.Kind == Array || t.Kind == Struct }

// IsImage reports whether t is an image.
func (t *Type) IsImage() bool { return t.Kind >= Image1D }

// IsOpaque reports whether t is an event, a sampler or an image.
func (t *Type) IsOpaque() bool { return t.Kind >= Event }

// IsComplete reports whether objects of type t have a known size.
func (t *Type) IsComplete() bool {
	switch t.Kind {
	case Void, Function:
		return false
	case Array:
		return t.Len != Unsized
	case Struct:
		return t.Record.Complete
	}
	return true
}

// Lane returns the type of a vector's lanes, and any other type itself.
func (t *Type) Lane() *Type {
	if t.Kind == Vector {
		return t.Elem.Type
	}
	return t
}

// Lanes returns a vector's number of lanes, and 1 for any other type.
func (t *Type) Lanes() int {
	if t.Kind == Vector {
		return int(t.Len)
	}
	return 1
}

// Innermost returns what an array of any rank holds, and any other type itself.
func (t *Type) Innermost() *Type {
	for t.Kind == Array {
		t = t.Elem.Type
	}
	return t
}

// Mask returns the signed integer type of the same shape as t, which comparisons of vectors give.
func (t *Type) Mask() *Type {
	kind := [...]Kind{1: Char, 2: Short, 4: Int, 8: Long}[t.Lane().Size()]
	return WithLanes(kind, t.Lanes())
}

// Compatible reports whether a and b are compatible types in the sense of C.
func Compatible(a, b *Type) bool {
	if a == b {
		return true
	}
	if a.Kind != b.Kind || a.Access != b.Access || a.Atomic != b.Atomic {
		return false
	}
	switch a.Kind {
	case Vector:
		return a.Len == b.Len && a.Elem.Kind == b.Elem.Kind
	case Pointer:
		return Identical(a.Elem, b.Elem)
	case Array:
		return (a.Len == b.Len || a.Len == Unsized || b.Len == Unsized) && Compatible(a.Elem.Type, b.Elem.Type)
	case Struct:
		return a.Record == b.Record
	case Function:
		return Compatible(a.Elem.Type, b.Elem.Type) && SameParams(a, b)
	}
	return true
}

// Identical reports whether a and b are compatible and equally qualified.
func Identical(a, b Qualified) bool {
	return a.Qualifiers == b.Qualifiers && a.Space == b.Space && Compatible(a.Type, b.Type)
}

// SameParams reports whether two function types take the same parameters.
func SameParams(a, b *Type) bool {
	if len(a.Params) != len(b.Params) {
		return false
	}
	for i, param := range a.Params {
		if !Compatible(param.Type, b.Params[i].Type) {
			return false
		}
	}
	return true
}
