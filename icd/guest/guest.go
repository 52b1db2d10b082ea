// Package guest reaches the host process the way C does, and the gate's services.
// Go's own ways miss the host's environment, pass by its buffered output, and kill it on a closed pipe.
package guest

/*
#include <linux/futex.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>
#include "gate.h"

static void write_text(int is_error, const char *text, size_t size) {
  FILE *stream = is_error ? stderr : stdout;
  fwrite(text, 1, size, stream);
  fflush(stream);
}

static void sleep_on(const struct clinker_gate *gate, uint32_t *word, uint32_t old) {
  const sigset_t *mask = gate ? gate->host_mask() : NULL;
  sigset_t blocked;
  if (mask) pthread_sigmask(SIG_SETMASK, mask, &blocked);
  syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, old, NULL);
  if (mask) pthread_sigmask(SIG_SETMASK, &blocked, NULL);
}

static void wake(uint32_t *word) { syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT32_MAX); }
static void post(const struct clinker_gate *gate, struct clinker_callback *callback, int here) { gate->post(callback, here); }
static void arm_exit(const struct clinker_gate *gate, int harms_parent) { if (gate) gate->arm_exit(harms_parent); }
*/
import "C"

import (
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"unsafe"

	"clinker/icd/cl"
)

// gate is nil in a program that uses the runtime as a Go library.
var gate *C.struct_clinker_gate

// Entry is an entry point of the gate.
type Entry struct {
	Name  string
	Words int
}

// Gate is what the gate tells the core.
type Gate struct {
	Dispatch, Platform uintptr
	Entries            []Entry
}

// Attach takes a struct clinker_gate, and tells it where the handles lie.
func Attach(shared unsafe.Pointer, handles, handleBytes uintptr) Gate {
	gate = (*C.struct_clinker_gate)(shared)
	gate.handles, gate.handle_bytes = C.uintptr_t(handles), C.uintptr_t(handleBytes)
	g := Gate{Dispatch: uintptr(gate.dispatch), Platform: uintptr(gate.platform)}
	for _, e := range unsafe.Slice(gate.entries, gate.entry_count) {
		g.Entries = append(g.Entries, Entry{C.GoString(e.name), int(e.word_count)})
	}
	return g
}

// Callback is a call of one of the application's functions. It runs outside Go, with no lock held.
type Callback struct {
	Function uintptr
	Words    [4]uintptr
	// The address of a copy of Data, if there is any, takes the place of the word at DataWord.
	Data     []byte
	DataWord int
	// Held is a handle to drop afterwards, or 0.
	Held uintptr
	// Here has the callback run as the present API call returns, and not on the gate's thread.
	Here bool
}

func flag(set bool) C.int {
	if set {
		return 1
	}
	return 0
}

// Post hands the callback to the gate. It never waits.
func (c Callback) Post() {
	posted := (*C.struct_clinker_callback)(C.malloc(C.sizeof_struct_clinker_callback))
	*posted = C.struct_clinker_callback{function: C.uintptr_t(c.Function), held: C.uintptr_t(c.Held)}
	if len(c.Data) > 0 {
		posted.data = C.CBytes(c.Data)
		c.Words[c.DataWord] = uintptr(posted.data)
	}
	for i, word := range c.Words {
		posted.words[i] = C.uintptr_t(word)
	}
	C.post(gate, posted, flag(c.Here))
}

// ArmExit has the runtime drained at exit before any destructor that is registered so far runs.
// With harmsParent set, a forked child runs none of those destructors.
func ArmExit(harmsParent bool) { C.arm_exit(gate, flag(harmsParent)) }

// Getenv reads the host's environment as it is now.
func Getenv(name string) string {
	key := C.CString(name)
	defer C.free(unsafe.Pointer(key))
	return C.GoString(C.getenv(key))
}

func write(isError bool, text string) {
	C.write_text(flag(isError), (*C.char)(unsafe.Pointer(unsafe.StringData(text))), C.size_t(len(text)))
}

// Print writes to the host's standard output.
func Print(text []byte) { write(false, string(text)) }

// Warn writes a line to the host's standard error.
func Warn(line string) { write(true, "clinker: "+line+"\n") }

// LastingStrings returns the addresses of C strings that are never freed.
func LastingStrings(texts []string) (addresses []uint64) {
	for _, text := range texts {
		addresses = append(addresses, uint64(uintptr(unsafe.Pointer(C.CString(text)))))
	}
	return addresses
}

// Enabled reports whether a setting is on.
func Enabled(name string) bool { return Getenv(name) != "" && Getenv(name) != "0" }

var logging = sync.OnceValue(func() bool { return Enabled("CLINKER_LOG") })

// Log is Warn if CLINKER_LOG is set.
func Log(line string) {
	if logging() {
		Warn(line)
	}
}

// Internal makes an error of a recovered panic.
func Internal(panicked any) error {
	if err, ok := panicked.(*cl.Error); ok {
		return err
	}
	Log(string(debug.Stack()))
	return cl.OUT_OF_HOST_MEMORY.Because("internal error, please report it: %v", panicked)
}

// GrowStack gives the goroutine a megabyte of stack, for a host's signal handler to run on, and touches
// little of it. The core is linked with gcshrinkstackoff=1, so that the goroutine keeps it.
func GrowStack() { descend(8, false) }

//go:noinline
func descend(frames int, use bool) byte {
	if use {
		var room [96 << 10]byte
		room[frames] = 1
		return room[frames/2]
	}
	if frames == 0 {
		return 0
	}
	return descend(frames-1, use) + 1
}

// Host lets the scheduler's threads sleep as the application's own would.
type Host struct{}

// Sleep waits for a Wake while word holds old, and takes the application's signals meanwhile.
func (Host) Sleep(word *atomic.Uint32, old uint32) {
	C.sleep_on(gate, (*C.uint32_t)(unsafe.Pointer(word)), C.uint32_t(old))
}

// Wake ends every Sleep on word.
func (Host) Wake(word *atomic.Uint32) { C.wake((*C.uint32_t)(unsafe.Pointer(word))) }

// Guard keeps a goroutine's panic from ending the host.
func (Host) Guard(body func()) {
	defer func() {
		if panicked := recover(); panicked != nil {
			Warn(fmt.Sprint(Internal(panicked)))
		}
	}()
	body()
}
