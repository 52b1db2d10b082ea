package api

import (
	"slices"
	"unsafe"

	"clinker/icd/cl"
	"clinker/icd/handle"
	"clinker/translate/ir"
)

// addressArgument is a pointer into shared virtual memory, or into a buffer whose device address is known.
type addressArgument struct {
	parameter
	address uintptr
}

func setKernelArgSVMPointer(a *addressArgument) error {
	k, p, err := a.resolve()
	if err != nil {
		return err
	}
	if err := k.Program.Context.CheckSVM(); err != nil {
		return err
	}
	if !p.Kind.IsBuffer() {
		return cl.INVALID_ARG_VALUE.Because("parameter %s (%s) is no pointer to global or constant memory", p.Name, p.TypeName)
	}
	k.Arguments[a.index].Word, k.Arguments[a.index].Set = a.address, handle.SetToAddress
	return nil
}

func setKernelArgDevicePointer(a *addressArgument) error {
	k, p, err := a.resolve()
	if err != nil {
		return err
	}
	if p.Kind != ir.GlobalParam {
		return cl.INVALID_ARG_INDEX.Because("parameter %s (%s) is no pointer to global memory", p.Name, p.TypeName)
	}
	k.Arguments[a.index].Word, k.Arguments[a.index].Set = a.address, handle.SetToAddress
	return nil
}

func setKernelExecInfo(a *struct {
	kernel     kernelRef
	name, size uint64
	value      unsafe.Pointer
}) error {
	k, err := a.kernel.get()
	if err != nil {
		return err
	}
	addresses := &k.DevicePointers
	switch a.name {
	case cl.KERNEL_EXEC_INFO_DEVICE_PTRS_EXT:
	case cl.KERNEL_EXEC_INFO_SVM_PTRS:
		if err := k.Program.Context.CheckSVM(); err != nil {
			return err
		}
		addresses = &k.SVMPointers
	case cl.KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM:
		if a.size != 4 || a.value == nil {
			return cl.INVALID_VALUE.Because("param_value is not one cl_bool")
		}
		return when(*(*uint32)(a.value) != 0, cl.INVALID_OPERATION.Because("no device has fine-grained shared virtual memory"))
	default:
		return cl.INVALID_VALUE.Because("param_name %#x is unknown", a.name)
	}
	if a.size%8 != 0 || a.value == nil && a.size != 0 {
		return cl.INVALID_VALUE.Because("param_value is not %d bytes of pointers", a.size)
	}
	*addresses = slices.Clone(unsafe.Slice((*uint64)(a.value), a.size/8))
	return nil
}
