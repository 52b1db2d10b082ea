// Package cl calls OpenCL through the system's ICD loader, as an application does.
//
// Call and Create reach any entry point by name, with any arguments, right or wrong. The methods of
// the handle types cover the common calls. Constants have their C names without "CL_".
package cl

//go:generate ./constants.sh

/*
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>

typedef uintptr_t word;

// Every OpenCL parameter is an integer or a pointer, so on 64-bit Linux one signature serves all.
static word call(void *function, const word *a) {
	typedef word (*entry)(word, word, word, word, word, word, word, word, word, word, word, word, word, word);
	return ((entry)function)(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13]);
}
*/
import "C"

import (
	"fmt"
	"reflect"
	"runtime"
	"sync"
	"unsafe"
)

// Error is an OpenCL error code.
type Error int32

func (e Error) Error() string {
	if name, known := errorNames[e]; known {
		return name
	}
	return fmt.Sprintf("OpenCL error %d", int32(e))
}

// Call calls an entry point that returns an error code. An argument is an integer, a handle, a
// bool, a string, a pointer, a slice, or nil. An empty slice is a null pointer.
func Call(name string, args ...any) error {
	return failure(name, int32(invoke(name, args)))
}

// Create calls an entry point that returns an object, and supplies its last argument, errcode_ret.
func Create[H ~uintptr](name string, args ...any) (H, error) {
	code := int32(1) // no error code, so that a driver that leaves it unset is noticed
	handle := invoke(name, append(args, &code))
	return H(handle), failure(name, code)
}

func failure(name string, code int32) error {
	if code == SUCCESS {
		return nil
	}
	return fmt.Errorf("%s: %w", name, Error(code))
}

func invoke(name string, args []any) uintptr {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	var words [14]C.word
	for i, arg := range args {
		words[i] = C.word(toWord(arg, &pinner))
	}
	return uintptr(C.call(entryPoint(name), &words[0]))
}

func toWord(arg any, pinner *runtime.Pinner) uintptr {
	value := reflect.ValueOf(arg)
	switch kind := value.Kind(); {
	case arg == nil, arg == false, kind == reflect.Slice && value.Len() == 0:
		return 0
	case arg == true:
		return 1
	case value.CanInt():
		return uintptr(value.Int())
	case value.CanUint():
		return uintptr(value.Uint())
	case kind == reflect.String:
		return toWord([]byte(value.String()+"\x00"), pinner)
	}
	pinner.Pin(value.UnsafePointer())
	return value.Pointer()
}

var (
	loader      = sync.OnceValue(func() unsafe.Pointer { return C.dlopen(C.CString("libOpenCL.so.1"), C.RTLD_NOW) })
	entryPoints sync.Map
)

func entryPoint(name string) unsafe.Pointer {
	if function, known := entryPoints.Load(name); known {
		return function.(unsafe.Pointer)
	}
	if loader() == nil {
		panic("cannot open the OpenCL loader, libOpenCL.so.1")
	}
	symbol := C.CString(name)
	defer C.free(unsafe.Pointer(symbol))
	function := C.dlsym(loader(), symbol)
	if function == nil {
		panic("the OpenCL loader has no " + name)
	}
	entryPoints.Store(name, function)
	return function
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
