package cl

/*
#include <stdint.h>

extern void clTestOnEvent(uintptr_t, int32_t, uintptr_t);
extern void clTestOnObject(uintptr_t, uintptr_t);
extern void clTestOnSVMFree(uintptr_t, uint32_t, uintptr_t *, uintptr_t);
extern void clTestOnNotice(char *, void *, uintptr_t, uintptr_t);
*/
import "C"

import (
	"runtime/cgo"
	"unsafe"
)

// OnStatus calls f once, when the event has reached a status or has failed.
func (e Event) OnStatus(status int32, f func(status int32)) error {
	return Call("clSetEventCallback", e, status, C.clTestOnEvent, cgo.NewHandle(f))
}

//export clTestOnEvent
func clTestOnEvent(_ C.uintptr_t, status C.int32_t, data C.uintptr_t) {
	takeOnce[func(int32)](data)(int32(status))
}

// ObjectCallback gives the function and user data for a callback that takes only its object and
// is called once: a destructor's or a build's.
func ObjectCallback(f func()) (function unsafe.Pointer, data cgo.Handle) {
	return C.clTestOnObject, cgo.NewHandle(f)
}

// OnDestroy calls f when the memory object is destroyed.
func (m Mem) OnDestroy(f func()) error {
	function, data := ObjectCallback(f)
	return Call("clSetMemObjectDestructorCallback", m, function, data)
}

//export clTestOnObject
func clTestOnObject(_, data C.uintptr_t) { takeOnce[func()](data)() }

// SVMFreeWith hands allocations to f, for it to free.
func SVMFreeWith(f func(pointers []SVM), pointers ...SVM) Command {
	return Command{"clEnqueueSVMFree", []any{len(pointers), pointers, C.clTestOnSVMFree, cgo.NewHandle(f)}}
}

//export clTestOnSVMFree
func clTestOnSVMFree(_ C.uintptr_t, count C.uint32_t, pointers *C.uintptr_t, data C.uintptr_t) {
	takeOnce[func([]SVM)](data)(Cast[SVM](unsafe.Slice(pointers, count)))
}

// takeOnce panics if the driver calls a callback twice.
func takeOnce[F any](data C.uintptr_t) F {
	handle := cgo.Handle(data)
	defer handle.Delete()
	return handle.Value().(F)
}

// NewContextWithNotices makes a context that hands the driver's messages to notice.
func NewContextWithNotices(notice func(string), devices ...Device) (Context, error) {
	return Create[Context]("clCreateContext", nil, len(devices), devices, C.clTestOnNotice, cgo.NewHandle(notice))
}

//export clTestOnNotice
func clTestOnNotice(message *C.char, details unsafe.Pointer, detailsSize, data C.uintptr_t) {
	cgo.Handle(data).Value().(func(string))(C.GoString(message))
}
