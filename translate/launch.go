package translate

import "clinker/translate/lower"

// Launch is one enqueue of a kernel. The caller has checked it against the device's limits.
type Launch struct {
	Dims int
	// Global is 1, and Offset 0, in the dimensions beyond Dims.
	Global, Offset [3]uint64
	// Local is all zero where the program leaves the choice to us. It need not divide Global.
	Local [3]uint32
	Args  []Arg
	// Tuning is zero, or what Kernel.Tune gave.
	Tuning Tuning
}

// Items counts the work-items.
func (l *Launch) Items() float64 {
	return float64(l.Global[0]) * float64(l.Global[1]) * float64(l.Global[2])
}

// Arg is the value of one kernel parameter.
type Arg struct {
	// Bytes is a by-value argument.
	Bytes []byte
	// Address is a buffer's device address, or 0 for null.
	Address uint64
	// Size is the number of bytes of a buffer or of a local argument.
	Size uint64
	// Before is the number of a buffer's bytes below Address, which Size leaves out.
	Before uint64
	// Sampler holds a sampler's state as OpenCL C's CLK_ bits.
	Sampler uint32
	Image   ImageArg
}

// ImageArg describes an image argument.
type ImageArg struct {
	Width, Height, Depth, Layers uint32
	// ChannelOrder and ChannelType are the cl_image_format.
	ChannelOrder, ChannelType uint32
}

// Plan says which shaders run a launch, and over which work-groups.
// Keep one for each kernel object: reusing it makes planning free of allocations.
type Plan struct {
	// Parts may run in any order. There are several where the local size does not divide the global size,
	// or where most groups are merged.
	Parts []Part

	args  []lower.ArgFacts
	keys  [9][]byte
	shape shape
}

// Part is a box of work-groups that one shader runs.
type Part struct {
	// Key identifies the shader among those of its kernel.
	Key []byte
	// Groups counts the Vulkan work-groups to dispatch. It may exceed the device's limits:
	// dispatch it piecewise, and give Shader.Encode each piece's first group.
	Groups [3]uint64

	firstGroup [3]uint64
	facts      lower.Facts
}

// Resources holds the device addresses of what a shader needs beside its arguments.
type Resources struct {
	// Data is where Shader.DataAt's bytes lie, aligned to 128.
	Data uint64
	// Variables is where the program's variables lie, aligned likewise.
	Variables uint64
	// Printf is a buffer of PrintfBytes bytes, aligned to 8, whose first word is zero.
	Printf      uint64
	PrintfBytes uint32
	// Status is StatusBytes of zeros, aligned to 8.
	Status uint64
}
