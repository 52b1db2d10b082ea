// Package vk is the only code that calls Vulkan. It opens the loader at run time.
package vk

// #cgo LDFLAGS: -ldl
// #include "binding.h"
import "C"

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"unsafe"
)

// Error is a VkResult that reports a failure.
type Error int32

// The failures that callers tell apart.
const (
	ErrHostMemory   Error = C.VK_ERROR_OUT_OF_HOST_MEMORY
	ErrDeviceMemory Error = C.VK_ERROR_OUT_OF_DEVICE_MEMORY
	ErrDeviceLost   Error = C.VK_ERROR_DEVICE_LOST
)

func (e Error) Error() string {
	switch e {
	case ErrHostMemory:
		return "the Vulkan driver is out of host memory"
	case ErrDeviceMemory:
		return "the device is out of memory"
	case ErrDeviceLost:
		return "the device was lost"
	case C.VK_ERROR_INCOMPATIBLE_DRIVER:
		return "no Vulkan driver is installed"
	}
	return fmt.Sprintf("the Vulkan driver failed with VkResult %d", int32(e))
}

func check(result C.VkResult) error {
	if result < 0 {
		return Error(result)
	}
	return nil
}

// allocate returns a zeroed T in C memory.
func allocate[T any]() *T {
	var zero T
	p := (*T)(C.malloc(C.size_t(unsafe.Sizeof(zero))))
	*p = zero
	return p
}

var instance = sync.OnceValues(func() (*C.instance_table, error) {
	runtime.LockOSThread() // The loader's error text belongs to the thread.
	defer runtime.UnlockOSThread()
	if reason := C.open_loader(); reason != nil {
		return nil, fmt.Errorf("cannot open the Vulkan loader: %s", C.GoString(reason))
	}
	table := allocate[C.instance_table]()
	if err := check(C.create_instance(table)); err != nil {
		return nil, fmt.Errorf("cannot start Vulkan: %w", err)
	}
	return table, nil
})

// enumerate runs Vulkan's two-call idiom.
func enumerate[T any](call func(count *C.uint32_t, items *T) C.VkResult) ([]T, error) {
	var count C.uint32_t
	if err := check(call(&count, nil)); err != nil || count == 0 {
		return nil, err
	}
	items := make([]T, count)
	err := check(call(&count, &items[0]))
	return items[:count], err
}

// PhysicalDevices lists every Vulkan device, usable or not, with GPUs first.
func PhysicalDevices(mask Mask) ([]*PhysicalDevice, error) {
	table, err := instance()
	if err != nil {
		return nil, err
	}
	handles, err := enumerate(func(count *C.uint32_t, items *C.VkPhysicalDevice) C.VkResult {
		return C.EnumeratePhysicalDevices(table, count, items)
	})
	if err != nil {
		return nil, fmt.Errorf("cannot list the Vulkan devices: %w", err)
	}
	devices := make([]*PhysicalDevice, len(handles))
	for i, handle := range handles {
		devices[i] = &PhysicalDevice{instance: table, handle: handle}
		devices[i].describe(mask)
	}
	slices.SortStableFunc(devices, func(a, b *PhysicalDevice) int { return cmp.Compare(a.Kind, b.Kind) })
	return devices, nil
}
