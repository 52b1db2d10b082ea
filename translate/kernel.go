package translate

import "clinker/translate/ir"

// Kernel is an entry point of an executable. It is safe for concurrent use.
type Kernel struct {
	*ir.Kernel
	// LocalBytes is the size of the local variables, with those of the kernels that this one calls.
	LocalBytes uint64
	// PrivateBytes estimates a work-item's private memory.
	PrivateBytes uint64
	// UniformGroups says that the local size must divide the global size.
	UniformGroups bool

	program    *Program
	prepared   preparedKernel
	needsTrial bool
}
