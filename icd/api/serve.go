// Package api checks the arguments of OpenCL's calls, and translates between handles and objects.
//
// A call arrives as a row of words, one for each parameter but errcode_ret. Its function takes a pointer
// to a struct that names those words in order, so every field of such a struct is eight bytes wide.
package api

import (
	"cmp"
	"runtime"
	"strings"
	"time"
	"unsafe"

	"clinker/icd/cl"
	"clinker/icd/guest"
	"clinker/icd/handle"
	"clinker/icd/object"
	"clinker/icd/trace"
	"clinker/sync/queue"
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
const maxProcessors = 12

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
	trace.Start()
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
	if trace.On && strings.HasPrefix(e.name, "cl") {
		defer trace.Since(queue.Now(), "call", e.name, nil)
	}
	if err := e.serve(c); err != nil {
		return report(e, c, err)
	}
	return cl.SUCCESS
}

// contextOf finds the context of the first argument that is a valid object, or a list of them.
func contextOf(e *entry, c *Call) *object.Context {
	words := c.words[:max(e.words, 1)]
	if (e.name == "clWaitForEvents" || e.name == "clCreateCommandBufferKHR") && words[0] != 0 && words[1] != 0 {
		words = []uint64{*at[uint64](uintptr(words[1]))}
	}
	for _, word := range words {
		h := handle.Handle(word)
		if child, ok := handle.Lookup[interface{ ContextHandle() handle.Handle }](h); ok {
			h = cmp.Or(child.ContextHandle(), h)
		}
		if context, ok := handle.Lookup[*object.Context](h); ok {
			return context
		}
	}
	return nil
}

// report gives a failure's reason to the log, and to the callback of the call's context.
func report(e *entry, c *Call, err error) cl.Code {
	message := e.name + ": " + err.Error()
	if context := contextOf(e, c); context != nil && context.TryHold() {
		context.Report(message, true)
		context.Drop(true)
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
