package cl

import (
	"fmt"
	"strings"
)

// The handles.
type (
	Platform uintptr
	Device   uintptr
	Context  uintptr
	Queue    uintptr
	Mem      uintptr
	Sampler  uintptr
	Program  uintptr
	Kernel   uintptr
	Event    uintptr
)

// Object is a handle. Its kind is its name in entry points, as in clRetainCommandQueue.
type Object interface{ kind() string }

func (Platform) kind() string { return "Platform" }
func (Device) kind() string   { return "Device" }
func (Context) kind() string  { return "Context" }
func (Queue) kind() string    { return "CommandQueue" }
func (Mem) kind() string      { return "MemObject" }
func (Sampler) kind() string  { return "Sampler" }
func (Program) kind() string  { return "Program" }
func (Kernel) kind() string   { return "Kernel" }
func (Event) kind() string    { return "Event" }

// Retain adds a reference to an object.
func Retain(o Object) error { return Call("clRetain"+o.kind(), o) }

// Release drops a reference to an object.
func Release(o Object) error { return Call("clRelease"+o.kind(), o) }

// Info asks an object for one value, whose size must be that of T. T may be string.
func Info[T any](o Object, param int) (T, error) {
	return Query[T]("clGet"+o.kind()+"Info", o, param)
}

// InfoList asks an object for an array.
func InfoList[T any](o Object, param int) ([]T, error) {
	return QueryList[T]("clGet"+o.kind()+"Info", o, param)
}

// Query is Info for any clGet...Info function. The arguments end with the parameter's name.
func Query[T any](name string, args ...any) (T, error) {
	value := make([]T, 1)
	bytes, err := QueryList[byte](name, args...)
	if err != nil {
		return value[0], err
	}
	if text, isText := any(&value[0]).(*string); isText {
		var terminated bool
		if *text, terminated = strings.CutSuffix(string(bytes), "\x00"); !terminated {
			err = fmt.Errorf("%s%#x: the string %q has no terminator", name, args, bytes)
		}
	} else if size := len(Bytes(value)); size == len(bytes) {
		copy(Bytes(value), bytes)
	} else {
		err = fmt.Errorf("%s%#x: the value has %d bytes, not %d", name, args, len(bytes), size)
	}
	return value[0], err
}

// QueryList is InfoList for any clGet...Info function.
func QueryList[T any](name string, args ...any) ([]T, error) {
	var size uintptr
	if err := Call(name, append(args, 0, nil, &size)...); err != nil {
		return nil, err
	}
	bytes := make([]byte, size, size+8) // the spare room keeps a short value aligned
	return Cast[T](bytes), Call(name, append(args, size, bytes, nil)...)
}

// Platforms lists the platforms that the loader finds.
func Platforms() ([]Platform, error) { return list[Platform]("clGetPlatformIDs") }

// Devices lists a platform's devices of a DEVICE_TYPE.
func (p Platform) Devices(deviceType uint64) ([]Device, error) {
	return list[Device]("clGetDeviceIDs", p, deviceType)
}

// FirstDevice is the first device of the first platform.
func FirstDevice() (Device, error) {
	platforms, err := Platforms()
	if err != nil {
		return 0, err
	}
	devices, err := platforms[0].Devices(DEVICE_TYPE_ALL)
	if err != nil {
		return 0, err
	}
	return devices[0], nil
}

func list[H any](name string, args ...any) ([]H, error) {
	var count uint32
	if err := Call(name, append(args, 0, nil, &count)...); err != nil {
		return nil, err
	}
	handles := make([]H, count)
	if count == 0 {
		return nil, nil
	}
	return handles, Call(name, append(args, count, handles, nil)...)
}

// NewContext makes a context.
func NewContext(devices ...Device) (Context, error) {
	return Create[Context]("clCreateContext", nil, len(devices), devices, nil, nil)
}

// NewQueue makes a command queue.
func (c Context) NewQueue(d Device, properties uint64) (Queue, error) {
	return Create[Queue]("clCreateCommandQueue", c, d, properties)
}

// NewBuffer makes a buffer. With MEM_USE_HOST_PTR the caller keeps host alive.
func (c Context) NewBuffer(flags uint64, size int, host []byte) (Mem, error) {
	return Create[Mem]("clCreateBuffer", c, flags, size, host)
}

// SubBuffer makes a sub-buffer.
func (m Mem) SubBuffer(flags uint64, origin, size int) (Mem, error) {
	return Create[Mem]("clCreateSubBuffer", m, flags, BUFFER_CREATE_TYPE_REGION, []int{origin, size})
}

// NewUserEvent makes a user event.
func (c Context) NewUserEvent() (Event, error) { return Create[Event]("clCreateUserEvent", c) }

// SetStatus completes or fails a user event.
func (e Event) SetStatus(status int32) error { return Call("clSetUserEventStatus", e, status) }

// Wait waits for events.
func Wait(events ...Event) error { return Call("clWaitForEvents", len(events), events) }
