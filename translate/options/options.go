// Package options reads the option strings of clBuildProgram, clCompileProgram and clLinkProgram.
package options

import "fmt"

// Version is a version of OpenCL C, as __OPENCL_C_VERSION__ gives it.
type Version int

// The versions of OpenCL C.
const (
	CL10 Version = 100
	CL11 Version = 110
	CL12 Version = 120
	CL20 Version = 200
	CL30 Version = 300
	CL31 Version = 310
)

func (v Version) String() string { return fmt.Sprintf("%d.%d", v/100, v/10%10) }

// Macro is a -D or -U option.
type Macro struct {
	// Name may have a parameter list.
	Name, Body string
	Undefine   bool
}

// Options are parsed options. An option that implies others has set them too.
type Options struct {
	Version     Version
	Macros      []Macro
	IncludeDirs []string

	SinglePrecisionConstant    bool // -cl-single-precision-constant
	DenormsAreZero             bool // -cl-denorms-are-zero
	CorrectlyRoundedDivideSqrt bool // -cl-fp32-correctly-rounded-divide-sqrt
	MadEnable                  bool // -cl-mad-enable
	NoSignedZeros              bool // -cl-no-signed-zeros
	UnsafeMath                 bool // -cl-unsafe-math-optimizations
	FiniteMath                 bool // -cl-finite-math-only
	FastRelaxedMath            bool // -cl-fast-relaxed-math

	OptDisable bool // -cl-opt-disable
	// UniformGroups is set by -cl-uniform-work-group-size, and for OpenCL C 1.x.
	UniformGroups bool
	KernelArgInfo bool // -cl-kernel-arg-info
	// PrivatePointers makes unqualified pointers private in every version. Only the built-in library sets it.
	PrivatePointers bool

	NoWarnings        bool // -w
	WarningsAreErrors bool // -Werror

	CreateLibrary     bool // -create-library
	EnableLinkOptions bool // -enable-link-options
}

// Default returns what an empty option string means.
func Default() *Options { return &Options{Version: CL12, UniformGroups: true} }
