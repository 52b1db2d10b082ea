package object

import (
	"cmp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"clinker/icd/cl"
	"clinker/icd/handle"
	"clinker/translate"
	"clinker/translate/ir"
)

// Kernel is an entry point of a program, with the values of its arguments.
type Kernel struct {
	handle.Header
	*ir.Kernel
	Program *Program
	*workspace
	// These name the buffers that the kernel reaches through pointers in memory.
	SVMPointers, DevicePointers []uint64

	// compiled has an element for each device of the context: nil where the program has no executable.
	compiled []*compiledKernel
}

// workspace is a kernel object's memory. Libraries make an object for each launch, so the next one inherits it.
type workspace struct {
	// Arguments is shared with the gate, which sets most of them.
	Arguments []handle.Argument
	values    []byte
	pins      runtime.Pinner

	// mu guards what a launch needs while it is enqueued, which is kept so that it allocates nothing.
	mu       sync.Mutex
	launch   translate.Launch
	plan     translate.Plan
	memories []*Memory
}

var argumentKinds = [...]handle.ArgumentKind{
	ir.ValueParam:     handle.ValueArgument,
	ir.AggregateParam: handle.ValueArgument,
	ir.GlobalParam:    handle.BufferArgument,
	ir.ConstantParam:  handle.BufferArgument,
	ir.LocalParam:     handle.LocalArgument,
	ir.ImageParam:     handle.CoreArgument,
	ir.SamplerParam:   handle.CoreArgument,
}

// NewKernel makes a kernel object, with no arguments set.
func (p *Program) NewKernel(name string) (*Kernel, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	k := &Kernel{Program: p, compiled: make([]*compiledKernel, len(p.builds))}
	missing := false
	for i := range p.builds {
		b := &p.builds[i]
		if !b.executable() || p.building {
			continue
		}
		code := b.Code.Kernel(name)
		if code == nil {
			missing = true
			continue
		}
		if k.Kernel == nil {
			k.Kernel = code.Kernel
		} else if !slices.EqualFunc(k.Params, code.Params, func(a, b ir.Param) bool { return a.Kind == b.Kind && a.Size == b.Size }) {
			return nil, cl.INVALID_KERNEL_DEFINITION.Because("the parameters of %s differ between devices", name)
		}
		if len(b.kernels) == 0 {
			b.variables = variablesOf(b.Code)
		}
		if b.kernels[name] == nil {
			b.kernels[name] = newCompiledKernel(code, p.Context.Devices[i])
		}
		k.compiled[i] = b.kernels[name]
	}
	switch {
	case missing && k.Kernel != nil:
		return nil, cl.INVALID_KERNEL_DEFINITION.Because("only some devices have a kernel named %q", name)
	case missing:
		return nil, cl.INVALID_KERNEL_NAME.Because("the program has no kernel named %q", name)
	case k.Kernel == nil:
		return nil, errNoExecutable
	}
	k.Open(k, handle.Kernel, p.Context.Handle())
	k.publishArguments()
	p.kernels++
	p.Hold()
	return k, nil
}

// keeper is the code that keeps the workspace between one kernel object and the next.
func (k *Kernel) keeper() *compiledKernel { return cmp.Or(k.compiled...) }

func (k *Kernel) publishArguments() {
	keeper := k.keeper()
	if k.workspace, keeper.spare = keeper.spare, nil; k.workspace == nil {
		k.workspace = newWorkspace(k.Params)
	}
	k.pins.Pin(unsafe.SliceData(k.values))
	k.pins.Pin(unsafe.SliceData(k.Arguments))
	rest := k.values
	for i := range k.Params {
		a, param := &k.Arguments[i], &k.Params[i]
		if *a = (handle.Argument{Kind: argumentKinds[param.Kind]}); a.Kind == handle.ValueArgument {
			a.Size, a.Word = param.Size, uintptr(unsafe.Pointer(unsafe.SliceData(rest)))
			k.launch.Args[i].Bytes, rest = rest[:a.Size], rest[a.Size:]
		}
	}
	k.Publish(k.Arguments)
}

func newWorkspace(params []ir.Param) *workspace {
	var total uint64
	for _, param := range params {
		if argumentKinds[param.Kind] == handle.ValueArgument {
			total += param.Size
		}
	}
	n := len(params)
	return &workspace{
		Arguments: make([]handle.Argument, n), values: make([]byte, total),
		launch: translate.Launch{Args: make([]translate.Arg, n)}, memories: make([]*Memory, n),
	}
}

// Clone makes a kernel object with the same arguments.
func (k *Kernel) Clone() (*Kernel, error) {
	clone, err := k.Program.NewKernel(k.Name)
	if err != nil {
		return nil, err
	}
	copy(clone.values, k.values)
	clone.SVMPointers, clone.DevicePointers = k.SVMPointers, k.DevicePointers
	for i, a := range k.Arguments {
		if clone.Arguments[i].Set = a.Set; a.Kind != handle.ValueArgument {
			clone.Arguments[i].Word = a.Word
		}
	}
	return clone, nil
}

// Destroy lets go of the program.
func (k *Kernel) Destroy(released bool) {
	k.pins.Unpin()
	p := k.Program
	p.mu.Lock()
	p.kernels--
	k.keeper().spare = k.workspace
	p.mu.Unlock()
	p.Drop(released)
}

// On returns the kernel's code for a device, or nil.
func (k *Kernel) On(d *Device) *translate.Kernel {
	if i := k.Program.Context.Index(d); i >= 0 && k.compiled[i] != nil {
		return k.compiled[i].Kernel
	}
	return nil
}

// HasArgumentInfo reports whether the parameters may be queried. Source must be built with an option for that.
func (k *Kernel) HasArgumentInfo() bool {
	p := k.Program
	return !p.FromSource || slices.ContainsFunc(p.Devices, func(d *Device) bool {
		return strings.Contains(p.BuildOn(d).Options, "-cl-kernel-arg-info")
	})
}

// LocalBytes is the local memory that a launch with the present arguments needs.
func (k *Kernel) LocalBytes(code *translate.Kernel) uint64 {
	k.mu.Lock()
	defer k.mu.Unlock()
	args := k.launch.Args
	for i, a := range k.Arguments {
		if a.Kind == handle.LocalArgument {
			args[i].Size = uint64(a.Word)
		}
	}
	return code.LocalBytesWith(args)
}
