// Package loader calls OpenCL through the system's ICD loader, as an application does.
// It serves the tests and the command line; the driver does not link it.
package loader

/*
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>

typedef uintptr_t word;

// Every OpenCL parameter is an integer or a pointer, so on 64-bit Linux one signature serves all.
static word call(void *function, const word *a) {
	typedef word (*entry)(word, word, word, word, word, word, word, word, word, word, word, word, word, word, word, word);
	return ((entry)function)(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13], a[14], a[15]);
}
*/
import "C"

import (
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"unsafe"
)

var library = sync.OnceValues(func() (unsafe.Pointer, error) {
	runtime.LockOSThread() // The error's text belongs to the thread.
	defer runtime.UnlockOSThread()
	if handle := C.dlopen(C.CString("libOpenCL.so.1"), C.RTLD_NOW); handle != nil {
		return handle, nil
	}
	return nil, fmt.Errorf("cannot open the OpenCL loader: %s", C.GoString(C.dlerror()))
})

// Open says why there is no loader, in which case Invoke panics.
func Open() error {
	_, err := library()
	return err
}

// Invoke calls an entry point, or an extension function of the first platform. An argument is an integer, a handle, a bool, a string, a pointer,
// a slice, or nil. An empty slice is a null pointer.
func Invoke(name string, args ...any) uintptr {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	var words [16]C.word
	for i, arg := range args {
		words[i] = C.word(Word(arg, &pinner))
	}
	return uintptr(C.call(entryPoint(name), &words[0]))
}

// Word gives an argument as C takes it. A pointer is valid until the pinner lets go.
func Word(arg any, pinner *runtime.Pinner) uintptr {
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
		return Word([]byte(value.String()+"\x00"), pinner)
	}
	pinner.Pin(value.UnsafePointer())
	return value.Pointer()
}

var entryPoints sync.Map

func entryPoint(name string) unsafe.Pointer {
	if function, known := entryPoints.Load(name); known {
		return function.(unsafe.Pointer)
	}
	handle, err := library()
	if err != nil {
		panic(err)
	}
	symbol := C.CString(name)
	defer C.free(unsafe.Pointer(symbol))
	function := C.dlsym(handle, symbol)
	if function == nil && (strings.HasSuffix(name, "KHR") || strings.HasSuffix(name, "EXT")) {
		var platform uintptr
		Invoke("clGetPlatformIDs", 1, &platform, nil)
		function = unsafe.Add(nil, Invoke("clGetExtensionFunctionAddressForPlatform", platform, name))
	}
	if function == nil {
		panic("the OpenCL loader has no " + name)
	}
	entryPoints.Store(name, function)
	return function
}
