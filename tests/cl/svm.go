package cl

import "clinker/icd/loader"

// SVM is a pointer into shared virtual memory.
type SVM uintptr

// DevicePointer is an address in a buffer that has MEM_DEVICE_PRIVATE_ADDRESS_EXT.
type DevicePointer uint64

// The constants of cl_ext_buffer_device_address.
const (
	MEM_DEVICE_PRIVATE_ADDRESS_EXT   = 0x5000
	MEM_DEVICE_ADDRESS_EXT           = 0x5001
	KERNEL_EXEC_INFO_DEVICE_PTRS_EXT = 0x5002
)

// AllocateSVM returns 0 on failure.
func (c Context) AllocateSVM(flags uint64, size, alignment int) SVM {
	return SVM(loader.Invoke("clSVMAlloc", c, flags, size, alignment))
}

// FreeSVM frees an allocation at once.
func (c Context) FreeSVM(p SVM) { loader.Invoke("clSVMFree", c, p) }

// SVMCopy copies without blocking. Each end is an SVM or a slice.
func SVMCopy(to, from any, size int) Command {
	return Command{"clEnqueueSVMMemcpy", []any{false, to, from, size}}
}

// SVMFill repeats a pattern.
func SVMFill(p SVM, pattern []byte, size int) Command {
	return Command{"clEnqueueSVMMemFill", []any{p, pattern, len(pattern), size}}
}

// SVMMap blocks until the host may use the bytes.
func SVMMap(p SVM, flags uint64, size int) Command {
	return Command{"clEnqueueSVMMap", []any{true, flags, p, size}}
}

// SVMUnmap ends a map.
func SVMUnmap(p SVM) Command { return Command{"clEnqueueSVMUnmap", []any{p}} }

// SVMFree frees allocations in its turn.
func SVMFree(pointers ...SVM) Command {
	return Command{"clEnqueueSVMFree", []any{len(pointers), pointers, nil, nil}}
}
