package cl

import (
	"fmt"
	"reflect"
	"runtime"
	"unsafe"

	"clinker/icd/loader"
)

// NewProgram makes a program from the pieces of its source.
func (c Context) NewProgram(sources ...string) (Program, error) {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	return Create[Program]("clCreateProgramWithSource", c, len(sources), Pointers(&pinner, sources), nil)
}

// Pointers makes a C array of pointers, which is valid until the pinner lets go.
func Pointers[T any](pinner *runtime.Pinner, targets []T) []uintptr {
	pointers := make([]uintptr, len(targets))
	for i, target := range targets {
		pointers[i] = loader.Word(target, pinner)
	}
	return pointers
}

// LoadProgram makes a program from a binary.
func (c Context) LoadProgram(d Device, binary []byte) (Program, error) {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	return Create[Program]("clCreateProgramWithBinary", c, 1, &d, []int{len(binary)}, Pointers(&pinner, [][]byte{binary}), nil)
}

// Build builds a program for all its devices. An error carries the first device's log.
func (p Program) Build(options string) error {
	err := Call("clBuildProgram", p, 0, nil, options, nil, nil)
	if err != nil {
		log, _ := p.Log()
		return fmt.Errorf("%w\n%s", err, log)
	}
	return nil
}

// Log is the build log of a program's first device.
func (p Program) Log() (string, error) {
	devices, err := InfoList[Device](p, PROGRAM_DEVICES)
	if err != nil {
		return "", err
	}
	return Query[string]("clGetProgramBuildInfo", p, devices[0], PROGRAM_BUILD_LOG)
}

// Binary is the binary of a program with one device.
func (p Program) Binary() ([]byte, error) {
	size, err := Info[int](p, PROGRAM_BINARY_SIZES)
	if err != nil {
		return nil, err
	}
	var pinner runtime.Pinner
	defer pinner.Unpin()
	binary := make([]byte, size)
	return binary, Call("clGetProgramInfo", p, PROGRAM_BINARIES, unsafe.Sizeof(p), Pointers(&pinner, [][]byte{binary}), nil)
}

// NewKernel makes a kernel.
func (p Program) NewKernel(name string) (Kernel, error) {
	return Create[Kernel]("clCreateKernel", p, name)
}

// Local is a local-memory argument of so many bytes.
type Local int

// Raw is an argument's value, byte for byte.
type Raw []byte

// SetArg sets an argument to a Local, to a pointer, to Raw bytes, or to a value as it lies in memory: a handle,
// a sized number, an array for a vector, or a struct. Mem(0) is a null buffer.
func (k Kernel) SetArg(index int, arg any) error {
	switch arg := arg.(type) {
	case Local:
		return Call("clSetKernelArg", k, index, arg, nil)
	case SVM:
		return Call("clSetKernelArgSVMPointer", k, index, arg)
	case DevicePointer:
		return Call("clSetKernelArgDevicePointerEXT", k, index, arg)
	case Raw:
		return Call("clSetKernelArg", k, index, len(arg), arg)
	}
	value := reflect.New(reflect.TypeOf(arg))
	value.Elem().Set(reflect.ValueOf(arg))
	return Call("clSetKernelArg", k, index, value.Elem().Type().Size(), value.Interface())
}

// SetArgs sets the arguments, from the first on.
func (k Kernel) SetArgs(args ...any) error {
	for i, arg := range args {
		if err := k.SetArg(i, arg); err != nil {
			return fmt.Errorf("argument %d: %w", i, err)
		}
	}
	return nil
}
