// Package cl calls OpenCL through the system's ICD loader, as an application does.
//
// Call and Create reach any entry point by name, with any arguments, right or wrong. The methods of
// the handle types cover the common calls. Constants have their C names without "CL_".
package cl

//go:generate ./constants.sh

import (
	"fmt"
	"unsafe"

	"clinker/icd/loader"
)

// Error is an OpenCL error code.
type Error int32

func (e Error) Error() string {
	if name, known := errorNames[e]; known {
		return name
	}
	return fmt.Sprintf("OpenCL error %d", int32(e))
}

// Call calls an entry point that returns an error code. The arguments are as for loader.Invoke.
func Call(name string, args ...any) error {
	return failure(name, int32(loader.Invoke(name, args...)))
}

// Create calls an entry point that returns an object, and supplies its last argument, errcode_ret.
func Create[H ~uintptr](name string, args ...any) (H, error) {
	code := int32(1) // no error code, so that a driver that leaves it unset is noticed
	handle := loader.Invoke(name, append(args, &code)...)
	return H(handle), failure(name, code)
}

func failure(name string, code int32) error {
	if code == SUCCESS {
		return nil
	}
	return fmt.Errorf("%s: %w", name, Error(code))
}

// Bytes is the memory of a slice.
func Bytes[T any](elements []T) []byte { return Cast[byte](elements) }

// Cast views a slice's memory as elements of another type.
func Cast[To, From any](elements []From) []To {
	var from From
	var to To
	count := uintptr(len(elements)) * unsafe.Sizeof(from) / unsafe.Sizeof(to)
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(elements))), count)
}

// BytesAt views memory that the driver handed out.
func BytesAt(address uintptr, size int) []byte {
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), size)
}
