package api

import (
	"clinker/icd/cl"
	"clinker/icd/handle"
	"clinker/icd/object"
	"clinker/memory"
	"clinker/translate"
	"clinker/translate/ir"
)

func createKernel(a *struct {
	program programRef
	name    *byte
}) (*object.Kernel, error) {
	p, err := a.program.get()
	if err != nil {
		return nil, err
	}
	if a.name == nil {
		return nil, errNull("kernel_name")
	}
	return p.NewKernel(text(a.name))
}

func createKernelsInProgram(a *struct {
	program programRef
	room[uint64]
}) error {
	p, err := a.program.get()
	if err != nil {
		return err
	}
	names, err := p.KernelNames()
	switch {
	case err != nil:
		return err
	case a.first == nil:
		set(a.total, uint32(len(names)))
		return nil
	case a.count < uint64(len(names)):
		return cl.INVALID_VALUE.Because("num_kernels is %d, and the program has %d kernels", a.count, len(names))
	}
	var kernels []*object.Kernel
	for _, name := range names {
		// The specification leaves out a kernel that differs between devices.
		if k, err := p.NewKernel(name); err == nil {
			kernels = append(kernels, k)
		}
	}
	a.fill(handles(kernels))
	return nil
}

func cloneKernel(a *struct{ kernel kernelRef }) (*object.Kernel, error) {
	k, err := a.kernel.get()
	if err != nil {
		return nil, err
	}
	return k.Clone()
}

type parameter struct {
	kernel kernelRef
	index  uint64
}

func (a parameter) resolve() (*object.Kernel, *ir.Param, error) {
	k, err := a.kernel.get()
	if err != nil {
		return nil, nil, err
	}
	if a.index >= uint64(len(k.Params)) {
		return nil, nil, cl.INVALID_ARG_INDEX.Because("arg_index is %d, and kernel %s has %d parameters", a.index, k.Name, len(k.Params))
	}
	return k, &k.Params[a.index], nil
}

// setKernelArg sees only what the gate has not set: images, samplers and mistakes.
func setKernelArg(a *struct {
	parameter
	size  uint64
	value uintptr
}) error {
	k, p, err := a.resolve()
	if err != nil {
		return err
	}
	argument, size := &k.Arguments[a.index], uint64(8)
	if argument.Kind == handle.ValueArgument {
		size = p.Size
	}
	switch {
	case p.Kind == ir.LocalParam && a.value != 0:
		return cl.INVALID_ARG_VALUE.Because("arg_value must be null for the local parameter %s", p.Name)
	case p.Kind == ir.LocalParam:
		argument.Word = uintptr(a.size)
	case a.value == 0 && p.Kind == ir.SamplerParam:
		return checkObjectArgument(k.Program.Context, p, 0)
	case a.value == 0 && !p.Kind.IsBuffer():
		return cl.INVALID_ARG_VALUE.Because("arg_value is null for parameter %s", p.Name)
	case a.size != size:
		return cl.INVALID_ARG_SIZE.Because("arg_size is %d, and parameter %s (%s) takes %d bytes", a.size, p.Name, p.TypeName, size)
	case argument.Kind == handle.ValueArgument:
		copy(memory.HostBytes(argument.Word, size), memory.HostBytes(a.value, size))
	default:
		var word uintptr
		if a.value != 0 {
			word = *at[uintptr](a.value)
		}
		if err := checkObjectArgument(k.Program.Context, p, word); err != nil {
			return err
		}
		argument.Word = word
	}
	argument.Set = 1
	return nil
}

var imageDims = map[uint32]ir.ImageDim{
	cl.MEM_OBJECT_IMAGE1D:        ir.Image1D,
	cl.MEM_OBJECT_IMAGE1D_BUFFER: ir.Image1DBuffer,
	cl.MEM_OBJECT_IMAGE1D_ARRAY:  ir.Image1DArray,
	cl.MEM_OBJECT_IMAGE2D:        ir.Image2D,
	cl.MEM_OBJECT_IMAGE2D_ARRAY:  ir.Image2DArray,
	cl.MEM_OBJECT_IMAGE3D:        ir.Image3D,
}

func checkObjectArgument(c *object.Context, p *ir.Param, word uintptr) error {
	if p.Kind == ir.SamplerParam {
		if s, err := ref[*object.Sampler](word).get(); err != nil || s.Context != c {
			return cl.INVALID_SAMPLER.Because("the value for parameter %s is no sampler of the kernel's context", p.Name)
		}
		return nil
	}
	if word == 0 && p.Kind.IsBuffer() {
		return nil
	}
	m, err := memoryRef(word).get()
	switch {
	case err != nil || m.Context != c:
		return cl.INVALID_MEM_OBJECT.Because("the value for parameter %s is no memory object of the kernel's context", p.Name)
	case (m.Image == nil) != p.Kind.IsBuffer() || m.Image != nil && imageDims[m.Image.Type] != p.Dim:
		return cl.INVALID_MEM_OBJECT.Because("the memory object is not of the type that parameter %s (%s) takes", p.Name, p.TypeName)
	case m.Image != nil && (p.Access != ir.WriteOnly && m.Flags&cl.MEM_WRITE_ONLY != 0 || p.Access != ir.ReadOnly && m.Flags&cl.MEM_READ_ONLY != 0):
		return cl.INVALID_ARG_VALUE.Because("the image's flags forbid the access that parameter %s declares", p.Name)
	}
	return nil
}

func kernelInfo(k *object.Kernel, name uint64) any {
	switch name {
	case cl.KERNEL_FUNCTION_NAME:
		return k.Name
	case cl.KERNEL_NUM_ARGS:
		return uint32(len(k.Params))
	case cl.KERNEL_REFERENCE_COUNT:
		return k.References()
	case cl.KERNEL_CONTEXT:
		return k.Program.Context.Handle()
	case cl.KERNEL_PROGRAM:
		return k.Program.Handle()
	case cl.KERNEL_ATTRIBUTES:
		return k.Attributes
	}
	return nil
}

func getKernelArgInfo(a *struct {
	parameter
	question
}) error {
	k, p, err := a.resolve()
	if err != nil {
		return err
	}
	info := argumentInfo(p, a.name)
	if info != nil && !k.HasArgumentInfo() {
		return cl.KERNEL_ARG_INFO_NOT_AVAILABLE.Because("the program was built without -cl-kernel-arg-info")
	}
	return a.answer(info)
}

var addressQualifiers = map[ir.ParamKind]uint32{
	ir.ValueParam:     cl.KERNEL_ARG_ADDRESS_PRIVATE,
	ir.AggregateParam: cl.KERNEL_ARG_ADDRESS_PRIVATE,
	ir.SamplerParam:   cl.KERNEL_ARG_ADDRESS_PRIVATE,
	ir.GlobalParam:    cl.KERNEL_ARG_ADDRESS_GLOBAL,
	ir.ImageParam:     cl.KERNEL_ARG_ADDRESS_GLOBAL,
	ir.ConstantParam:  cl.KERNEL_ARG_ADDRESS_CONSTANT,
	ir.LocalParam:     cl.KERNEL_ARG_ADDRESS_LOCAL,
}

var accessQualifiers = map[ir.ImageAccess]uint32{
	ir.ReadOnly:  cl.KERNEL_ARG_ACCESS_READ_ONLY,
	ir.WriteOnly: cl.KERNEL_ARG_ACCESS_WRITE_ONLY,
	ir.ReadWrite: cl.KERNEL_ARG_ACCESS_READ_WRITE,
}

func argumentInfo(p *ir.Param, name uint64) any {
	switch name {
	case cl.KERNEL_ARG_ADDRESS_QUALIFIER:
		return addressQualifiers[p.Kind]
	case cl.KERNEL_ARG_ACCESS_QUALIFIER:
		if p.Kind != ir.ImageParam {
			return uint32(cl.KERNEL_ARG_ACCESS_NONE)
		}
		return accessQualifiers[p.Access]
	case cl.KERNEL_ARG_TYPE_NAME:
		return p.TypeName
	case cl.KERNEL_ARG_TYPE_QUALIFIER:
		return when[uint64](p.Const || p.Kind == ir.ConstantParam, cl.KERNEL_ARG_TYPE_CONST) |
			when[uint64](p.Restrict, cl.KERNEL_ARG_TYPE_RESTRICT) | when[uint64](p.Volatile, cl.KERNEL_ARG_TYPE_VOLATILE)
	case cl.KERNEL_ARG_NAME:
		return p.Name
	}
	return nil
}

// kernelOnDevice is a kernel, and one of its devices: null will do if it has only one.
type kernelOnDevice struct {
	kernel kernelRef
	device deviceRef
}

func (a kernelOnDevice) resolve() (k *object.Kernel, d *object.Device, code *translate.Kernel, err error) {
	if k, err = a.kernel.get(); err != nil {
		return nil, nil, nil, err
	}
	devices := k.Program.Devices
	if a.device == 0 && len(devices) == 1 {
		a.device = deviceRef(devices[0].Handle())
	}
	if d, err = deviceAmong(a.device, devices); err != nil {
		return nil, nil, nil, err
	}
	if code = k.On(d); code == nil {
		err = cl.INVALID_DEVICE.Because("the kernel has not been built for %s", d.Name)
	}
	return k, d, code, err
}

func getKernelWorkGroupInfo(a *struct {
	kernelOnDevice
	question
}) error {
	k, d, code, err := a.resolve()
	if err != nil {
		return err
	}
	return a.answer(workGroupInfo(k, d, code, a.name))
}

func workGroupInfo(k *object.Kernel, d *object.Device, code *translate.Kernel, name uint64) any {
	switch name {
	case cl.KERNEL_WORK_GROUP_SIZE:
		return uint64(d.Target.MaxInvocations)
	case cl.KERNEL_COMPILE_WORK_GROUP_SIZE:
		return widened(code.RequiredLocalSize)
	case cl.KERNEL_LOCAL_MEM_SIZE:
		return k.LocalBytes(code)
	case cl.KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
		return uint64(d.Target.SubgroupSize)
	case cl.KERNEL_PRIVATE_MEM_SIZE:
		return code.PrivateBytes
	case cl.KERNEL_SPILL_MEM_SIZE_INTEL:
		return uint64(0) // Vulkan does not tell
	}
	return nil
}
