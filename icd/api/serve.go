// Package api checks the arguments of OpenCL's calls, and translates between handles and objects.
//
// A call arrives as a row of words, one for each parameter but errcode_ret. Its function takes a pointer
// to a struct that names those words in order, so every field of such a struct is eight bytes wide.
package api

import (
	"runtime"
	"time"
	"unsafe"

	"clinker/icd/cl"
	"clinker/icd/guest"
	"clinker/icd/handle"
	"clinker/icd/object"
)

// Call is struct clinker_call.
type Call struct {
	words  [16]uint64
	result uint64
}

type entry struct {
	name string
	// words is how many the function reads, or 0 if it takes any number.
	words int
	serve func(*Call) error
}

// status serves a call that returns only its error code.
func status[A any](f func(*A) error) entry {
	var arguments A
	return entry{words: int(unsafe.Sizeof(arguments) / 8), serve: func(c *Call) error { return f((*A)(unsafe.Pointer(c))) }}
}

// returns serves a call that returns a word, which it may do on failure too.
func returns[A any, W ~uintptr](f func(*A) (W, error)) entry {
	e := status(func(*A) error { return nil })
	e.serve = func(c *Call) error {
		result, err := f((*A)(unsafe.Pointer(c)))
		c.result = uint64(result)
		return err
	}
	return e
}

type handled interface{ Handle() handle.Handle }

// creates serves a call that returns a new object.
func creates[A any, T handled](f func(*A) (T, error)) entry {
	return returns(func(a *A) (handle.Handle, error) {
		made, err := f(a)
		if err != nil {
			return 0, err
		}
		return made.Handle(), nil
	})
}

// maxProcessors bounds the threads that Go adds to the host. So many can copy as fast as memory allows.
const maxProcessors = 8

var (
	platform handle.Handle
	served   []entry
)

// Start takes a struct clinker_gate, before any Serve.
func Start(shared unsafe.Pointer) cl.Code {
	start, size := handle.Arena()
	gate := guest.Attach(shared, start, size)
	platform = handle.Handle(gate.Platform)
	handle.SetDispatch(gate.Dispatch)
	for _, wanted := range gate.Entries {
		e, known := entries[wanted.Name]
		if !known || e.words != 0 && e.words != wanted.Words {
			guest.Log("the gate and the core disagree about " + wanted.Name)
			return cl.INVALID_OPERATION
		}
		e.name = wanted.Name
		served = append(served, e)
	}
	runtime.GOMAXPROCS(min(runtime.NumCPU(), maxProcessors))
	// The first timer opens the runtime's two descriptors. Let that be now, and not at some later surprise.
	time.AfterFunc(time.Hour, func() {}).Stop()
	return cl.SUCCESS
}

// Serve runs one call.
func Serve(number uint32, c *Call) (code cl.Code) {
	e := &served[number]
	defer func() {
		if panicked := recover(); panicked != nil {
			code = report(e, c, guest.Internal(panicked))
		}
	}()
	if err := e.serve(c); err != nil {
		return report(e, c, err)
	}
	return cl.SUCCESS
}

// report gives a failure's reason to the context that the call's first argument belongs to.
func report(e *entry, c *Call, err error) cl.Code {
	message, first := e.name+": "+err.Error(), handle.Handle(c.words[0])
	if e.name == "clWaitForEvents" && c.words[0] != 0 && c.words[1] != 0 {
		first = *at[handle.Handle](uintptr(c.words[1]))
	}
	if child, ok := handle.Lookup[interface{ ContextHandle() handle.Handle }](first); ok && child.ContextHandle() != 0 {
		first = child.ContextHandle()
	}
	if context, ok := handle.Lookup[*object.Context](first); ok {
		context.Report(message, true)
	} else {
		guest.Log(message)
	}
	return object.CodeOf(err)
}

// drop ends the hold that kept an object valid for a callback.
func drop(a *struct{ held handle.Handle }) error {
	if held, ok := handle.Lookup[interface{ Drop(bool) }](a.held); ok {
		held.Drop(true)
	}
	return nil
}

// internal serves a request of the gate's own.
func internal(f func()) entry {
	return entry{serve: func(*Call) error {
		f()
		return nil
	}}
}
