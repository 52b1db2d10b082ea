package object

import (
	"sync"
	"unsafe"

	"clinker/icd/cl"
	"clinker/icd/handle"
	"clinker/memory"
	"clinker/sync/queue"
)

// Memory is a buffer, a sub-buffer or an image.
type Memory struct {
	handle.Header
	Destructors
	Context     *Context
	Flags, Size uint64
	// HostPointer is the application's memory under CL_MEM_USE_HOST_PTR, or 0.
	HostPointer uintptr
	Properties  []uint64
	// Parent is the buffer of a sub-buffer or of an image, and Offset a sub-buffer's place in it.
	Parent *Memory
	Offset uint64
	// Image is nil for a buffer.
	Image *Image

	// backing is the object whose contents this one shares: its Parent, or an allocation of shared virtual memory.
	backing *Memory
	// svm marks such an allocation, and published an object whose addresses the application may ask for.
	svm, published bool
	contents       *contents
	// start is where the object lies in its contents, and in their host view.
	start memory.Area

	mu       sync.Mutex
	mappings []*mapping
}

// Box is a position in a memory object, with the pitches of the box that starts there.
type Box struct {
	memory *Memory
	place  memory.Place
}

// In places a box in a buffer.
func (m *Memory) In(area memory.Area) Box {
	return Box{m, memory.Place{Area: area.At(memory.Extent{m.start.Offset})}}
}

// At places a box in an image, or a line in a buffer.
func (m *Memory) At(origin memory.Extent) Box {
	return Box{m, memory.Place{Area: m.start}.At(origin)}
}

// Area gives the box's place and pitches in its buffer's contents.
func (b Box) Area() memory.Area { return b.place.Area }

func (b Box) end(l *lane) memory.End { return b.memory.contents.End(l.index, b.place) }

// Overlaps reports whether two boxes of one size share memory.
func (b Box) Overlaps(other Box, size memory.Extent) bool {
	return b.memory.contents == other.memory.contents && memory.Overlap(b.place.Area, other.place.Area, size)
}

// extent is the box that covers the object.
func (m *Memory) extent() memory.Extent {
	if m.Image != nil {
		return m.Image.Extent()
	}
	return memory.Line(m.Size)
}

func (c *Context) newMemory(flags, size uint64, host uintptr, properties []uint64) *Memory {
	m := &Memory{Context: c, Flags: flags, Size: size, Properties: properties}
	if flags&cl.MEM_USE_HOST_PTR != 0 {
		m.HostPointer = host
	}
	return m
}

// NewBuffer makes a buffer. Under CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR, host is its contents.
// A buffer that is to be published must be made so.
func (c *Context) NewBuffer(flags, size uint64, host uintptr, properties []uint64, published bool) (*Memory, error) {
	m := c.newMemory(flags, size, host, properties)
	store, err := memory.NewBuffer(c.heaps, size, m.HostPointer, flags&cl.MEM_ALLOC_HOST_PTR != 0, published)
	if err != nil {
		return nil, err
	}
	m.contents = &contents{Store: store}
	c.adopt(&m.Header, m, handle.Buffer)
	if flags&(cl.MEM_USE_HOST_PTR|cl.MEM_ALLOC_HOST_PTR) != 0 {
		c.pin(m)
	}
	switch {
	case store.Shared && m.HostPointer != 0:
		return m, nil
	case host == 0 && size <= maxZeroed:
		return m.initialise(memory.Area{Offset: uint64(uintptr(unsafe.Pointer(&zeros)))})
	}
	return m.initialise(memory.Area{Offset: uint64(host)})
}

// A new buffer's contents are undefined, but on other drivers they are mostly zero, and programs
// have come to rely on that for counters and small tables.
const maxZeroed = 64 << 10

var zeros [maxZeroed]byte

// initialise copies in the object's first contents, if it has any. It releases the object on failure.
func (m *Memory) initialise(host memory.Area) (*Memory, error) {
	l := &m.Context.lanes[0]
	err := l.replicate(m, m.contents.Store)
	if err == nil && host.Offset != 0 {
		j, prepared := l.newTransfer(m.At(memory.Extent{}), host, m.extent(), true)
		err = submit(l.private(), conceal(j, m), queue.Options{Blocking: true, Detachable: true}, prepared)
	}
	if err != nil {
		m.Release()
		return nil, err
	}
	return m, nil
}

// child makes an object that shares a part of this one's contents.
func (m *Memory) child(flags, offset, size uint64) *Memory {
	child := m.Context.newMemory(flags, size, m.HostPointer+uintptr(offset), nil)
	child.Parent, child.Offset, child.contents = m, offset, m.contents
	child.backing, child.published = m, m.published
	child.start.Offset = m.start.Offset + offset
	m.Hold()
	return child
}

// NewSubBuffer makes a buffer of a part of this one.
func (m *Memory) NewSubBuffer(flags, offset, size uint64) *Memory {
	sub := m.child(flags, offset, size)
	m.Context.adopt(&sub.Header, sub, handle.Buffer)
	return sub
}

// Destroy frees the memory, imports too, before the destructors tell the application that it may free its own.
func (m *Memory) Destroy(released bool) {
	if m.Image != nil {
		m.Image.free(m.Context)
	}
	if m.backing == nil {
		m.unpublish()
		m.Context.unpin(m)
		m.contents.Free()
	}
	m.runDestructors(released)
	if m.backing != nil {
		m.backing.Drop(released)
	}
	m.Context.Drop(released)
}

// maxPinned bounds the objects that a transfer searches. Transfers to the others are staged.
const maxPinned = 256

func (c *Context) pin(m *Memory) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.pinned) < maxPinned && m.Size >= minPinnedTransfer {
		c.pinned[m] = struct{}{}
	}
}

func (c *Context) unpin(m *Memory) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.pinned, m)
}

// findPinned finds, and holds, a memory object through which the first device can reach a box of host memory.
func (c *Context) findPinned(host memory.Area, size memory.Extent) (*Memory, memory.End) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for m := range c.pinned {
		if end, ok := m.contents.Pinned(host, size); ok && m.TryHold() {
			return m, end
		}
	}
	return nil, memory.End{}
}
