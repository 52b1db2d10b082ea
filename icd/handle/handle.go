// Package handle gives objects the handles that applications know them by, and counts their references.
//
// A handle is the address of a slot outside Go's heap. A slot starts with the dispatch table, as the loader
// demands, and stays readable for ever, so a stale handle is an error and not a crash.
package handle

import (
	"math"
	"sync"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"clinker/icd/cl"
)

// Handle is a cl_context, a cl_mem or any other of their kind.
type Handle uintptr

// Kind tells the gate what a handle stands for.
type Kind uint16

// The kinds. A free slot has none.
const (
	Other Kind = iota + 1
	Buffer
	Kernel
)

// slot is struct clinker_handle.
type slot struct {
	dispatch      uintptr
	kind          Kind
	argumentCount uint16
	serial        uint32
	context       Handle
	arguments     uintptr
}

// Argument is struct clinker_argument: a kernel's argument, which the gate may set without the core.
type Argument struct {
	Kind ArgumentKind
	Set  uint32
	Size uint64
	// Word is the address of a value's bytes, a handle, or the size of local memory.
	Word uintptr
}

// SetToAddress is the Set of a buffer argument whose Word is an address. Any other that is set has 1.
const SetToAddress = 2

// ArgumentKind tells the gate how to set an argument.
type ArgumentKind uint32

// The kinds of argument.
const (
	CoreArgument ArgumentKind = iota
	ValueArgument
	BufferArgument
	LocalArgument
)

const (
	capacity  = 1 << 23
	pageSlots = 1 << 12
	slotBytes = unsafe.Sizeof(slot{})
	// quarantine is how many freed slots wait before one is used again.
	quarantine = 1 << 10
)

type page [pageSlots]atomic.Pointer[Header]

var (
	slots    = reserve()
	dispatch uintptr
	pages    [capacity / pageSlots]atomic.Pointer[page]

	serials atomic.Uint32

	mu    sync.Mutex
	used  uint32
	freed []uint32
)

func reserve() []slot {
	arena, err := unix.Mmap(-1, 0, capacity*int(slotBytes), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_NORESERVE)
	if err != nil {
		return nil
	}
	return unsafe.Slice((*slot)(unsafe.Pointer(&arena[0])), capacity)
}

// Arena says where the slots lie.
func Arena() (start, size uintptr) {
	return uintptr(unsafe.Pointer(unsafe.SliceData(slots))), uintptr(len(slots)) * slotBytes
}

// SetDispatch sets the table that later handles start with.
func SetDispatch(table uintptr) { dispatch = table }

// Object is anything that has a handle.
type Object interface {
	// Destroy runs when nothing holds the object any longer: in the application's release call, or not.
	Destroy(released bool)
}

// Header is the first field of every Object. The application's references and the driver's holds both keep
// the object, and its handle, valid.
type Header struct {
	self       Object
	index      uint32
	references atomic.Int32
	// holds includes the references.
	holds atomic.Int32
	// unseen counts the holds that the application cannot know of, which do not keep the handle valid.
	unseen atomic.Int32
}

// Open gives an object its handle and one reference. It panics with a *cl.Error if there are no more handles.
func (h *Header) Open(self Object, kind Kind, context Handle) {
	h.self, h.index = self, takeSlot()
	h.references.Store(1)
	h.holds.Store(1)
	slots[h.index] = slot{dispatch: dispatch, kind: kind, serial: serials.Add(1), context: context}
	pages[h.index/pageSlots].Load()[h.index%pageSlots].Store(h)
}

func takeSlot() (index uint32) {
	mu.Lock()
	defer mu.Unlock()
	full := int(used) == len(slots)
	switch {
	case len(freed) > quarantine || full && len(freed) > 0:
		index, freed = freed[0], freed[1:]
		return index
	case full:
		panic(cl.OUT_OF_HOST_MEMORY.Because("there is room for only %d objects at a time", len(slots)))
	case used%pageSlots == 0:
		pages[used/pageSlots].Store(new(page))
	}
	used++
	return used - 1
}

// Lookup finds the object of a handle, if it is alive and a T.
func Lookup[T any](handle Handle) (object T, ok bool) {
	start, size := Arena()
	offset := uintptr(handle) - start
	if offset >= size || offset%slotBytes != 0 {
		return object, false
	}
	index := offset / slotBytes
	if p := pages[index/pageSlots].Load(); p != nil {
		if h := p[index%pageSlots].Load(); h != nil {
			object, ok = h.self.(T)
		}
	}
	return object, ok
}

// Handle returns the object's handle.
func (h *Header) Handle() Handle { return Handle(unsafe.Pointer(&slots[h.index])) }

// ContextHandle returns the handle that Open was given.
func (h *Header) ContextHandle() Handle { return slots[h.index].context }

// Publish shows a kernel's arguments to the gate. They must be pinned.
func (h *Header) Publish(arguments []Argument) {
	s := &slots[h.index]
	s.arguments, s.argumentCount = uintptr(unsafe.Pointer(unsafe.SliceData(arguments))), uint16(min(len(arguments), math.MaxUint16))
}

// References counts the application's references.
func (h *Header) References() uint32 { return uint32(h.references.Load()) }

// Holds counts the references and the driver's holds together.
func (h *Header) Holds() int32 { return h.holds.Load() }

// Retain adds a reference, and returns their number.
func (h *Header) Retain() int32 {
	h.Hold()
	return h.references.Add(1)
}

// Unreference turns one of the application's references into a hold, and returns how many are left.
func (h *Header) Unreference() (left int32, ok bool) {
	for {
		n := h.references.Load()
		if n == 0 {
			return 0, false
		}
		if h.references.CompareAndSwap(n, n-1) {
			return n - 1, true
		}
	}
}

// Release gives up one of the application's references, if it has any.
func (h *Header) Release() bool {
	_, ok := h.Unreference()
	if ok {
		h.Drop(true)
	}
	return ok
}

// Hold keeps the object alive for the driver.
func (h *Header) Hold() { h.holds.Add(1) }

// TryHold is Hold for an object that may be on its way out.
func (h *Header) TryHold() bool {
	for n := h.holds.Load(); n > 0; n = h.holds.Load() {
		if h.holds.CompareAndSwap(n, n+1) {
			return true
		}
	}
	return false
}

// Conceal changes the number of present holds that the application cannot know of.
func (h *Header) Conceal(change int32) { h.unseen.Add(change) }

func (h *Header) invalidate() {
	pages[h.index/pageSlots].Load()[h.index%pageSlots].Store(nil)
	slots[h.index] = slot{dispatch: dispatch}
}

// Drop ends a hold, within the application's release call or not.
func (h *Header) Drop(released bool) {
	if released && h.holds.Load()-1 == h.unseen.Load() {
		h.invalidate()
	}
	if h.holds.Add(-1) != 0 {
		return
	}
	h.invalidate()
	h.self.Destroy(released)
	mu.Lock()
	defer mu.Unlock()
	freed = append(freed, h.index)
}
