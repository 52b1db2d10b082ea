package ir

import (
	"sync"

	"clinker/translate/source"
)

// Module is one translation unit.
type Module struct {
	Funcs   []*Func
	Globals []*Global
	Kernels []*Kernel
}

// Func is a function, or with neither Body nor Generate, the declaration of one.
// An aggregate parameter is a PrivatePtr to a copy that the callee may change; an aggregate
// result is written through a PrivatePtr that comes first among the parameters.
type Func struct {
	// Name is the symbol: overloads have different names.
	Name        string
	Pos         source.Pos
	ParamTypes  []Type
	ResultTypes []Type
	Linkage     Linkage
	// Builtin marks the declaration of a function of the built-in library.
	Builtin bool

	// Callees, with an entry for each call, and Globals list what the function names, so that linking needs no body.
	Callees []*Func
	Globals []*Global
	// PrivateBytes is the size of the function's own arrays and structs.
	PrivateBytes uint64
	// Size counts the operators and operands in the function's source.
	Size int
	// Forks counts its branches, loops and labels, and MathLanes the float lanes that its calls of built-in functions give.
	Forks, MathLanes int

	// Generate, if set, builds the body when Define is first called.
	Generate func(*Func)
	Params   []*Value
	Body     *Value
	// NumValues bounds the IDs of the function's values.
	NumValues int

	generated sync.Once
}

// Linkage says whether other units see a symbol.
type Linkage uint8

// The linkages.
const (
	External Linkage = iota
	Internal
	// Inline is a C99 inline definition: it serves its own unit, and others unless they have their own.
	Inline
)

// IsDeclaration reports whether the function's body lies in another unit or in the library.
func (f *Func) IsDeclaration() bool { return f.Generate == nil && f.Body == nil }

// Define makes sure that Body is built. It is safe for concurrent use.
func (f *Func) Define() *Func {
	if f.Generate != nil {
		f.generated.Do(func() { f.Generate(f) })
	}
	return f
}

// Global is storage that outlives a call: constant data, a program's variable, or a kernel's local one.
type Global struct {
	Name string
	Pos  source.Pos
	// Space is the type of its address.
	Space   Type
	Size    uint64
	Align   uint32
	Linkage Linkage
	// Declared marks an extern declaration, which another unit defines.
	Declared bool
	// ReadOnly marks a const variable in global memory.
	ReadOnly bool
	// Data is the initial value. It may be shorter than Size: the rest is zero.
	Data        []byte
	Relocations []Relocation
}

// IsReadOnly reports whether g always holds its initial value.
func (g *Global) IsReadOnly() bool {
	return g.Space == ConstantPtr || g.Space == GlobalPtr && g.ReadOnly
}

// Relocation is a pointer within a Global's initial value.
type Relocation struct {
	Offset uint64
	Target *Global
	Addend int64
}

// Kernel describes an entry point.
type Kernel struct {
	Name string
	Func *Func
	// Attributes is the text of CL_KERNEL_ATTRIBUTES.
	Attributes string
	Params     []Param
	// RequiredLocalSize is reqd_work_group_size, or zeros.
	RequiredLocalSize [3]uint32
	// RequiredSubgroupSize is intel_reqd_sub_group_size, or zero.
	RequiredSubgroupSize uint32
}

// Param describes one parameter of a kernel. Func has Lanes parameters for a ValueParam, and one for any other.
type Param struct {
	Kind ParamKind
	// Size is the sizeof of a ValueParam or AggregateParam.
	Size uint64
	// Align is that of an AggregateParam, or of what a pointer points to.
	Align uint32
	Lanes int

	// Dim and Access describe an ImageParam.
	Dim    ImageDim
	Access ImageAccess

	// The rest is what clGetKernelArgInfo reports.
	Name, TypeName            string
	Const, Restrict, Volatile bool
}

// ParamKind is the way in which an argument is passed.
type ParamKind uint8

// The kinds of parameter.
const (
	ValueParam     ParamKind = iota // a scalar or vector
	AggregateParam                  // a struct or union
	GlobalParam
	ConstantParam
	LocalParam
	ImageParam
	SamplerParam
)

// IsBuffer reports whether the argument is a buffer or null.
func (k ParamKind) IsBuffer() bool { return k == GlobalParam || k == ConstantParam }

// ImageAccess is an image's access qualifier.
type ImageAccess uint8

// The qualifiers.
const (
	ReadOnly ImageAccess = iota
	WriteOnly
	ReadWrite
)
