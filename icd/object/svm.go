package object

import (
	"slices"

	"clinker/icd/cl"
	"clinker/icd/handle"
	"clinker/memory"
	"clinker/sync/queue"
)

// HasSVM opens the device if need be, since only an allocation shows what its addresses are like.
func (d *Device) HasSVM() (bool, error) {
	b, err := d.holdBackend()
	if err != nil {
		return false, err
	}
	defer b.drop()
	way, err := b.heap.Sharing()
	return way != memory.Unshared, err
}

var errNoSVM = cl.INVALID_OPERATION.Because("the device has no shared virtual memory")

func sharing(heaps []*memory.Heap) (ways []memory.Sharing, err error) {
	ways = make([]memory.Sharing, len(heaps))
	for i, h := range heaps {
		if ways[i], err = h.Sharing(); err != nil {
			return nil, err
		}
	}
	if slices.Max(ways) == memory.Unshared {
		return nil, errNoSVM
	}
	return ways, nil
}

// CheckSVM fails unless one of the context's devices has shared virtual memory.
func (c *Context) CheckSVM() error {
	_, err := sharing(c.heaps)
	return err
}

// CheckSVM fails unless the queue's device has shared virtual memory.
func (q *Queue) CheckSVM() error {
	_, err := sharing(q.Context.heaps[q.lane.index:][:1])
	return err
}

// AllocateSVM makes a buffer that the application knows only by its address.
func (c *Context) AllocateSVM(flags, size uint64) (uintptr, error) {
	ways, err := sharing(c.heaps)
	if err != nil {
		return 0, err
	}
	store, err := memory.NewSharedBuffer(c.heaps, ways, size)
	if err != nil {
		return 0, err
	}
	m := c.newMemory(flags, size, 0, nil)
	m.contents, m.HostPointer, m.svm = &contents{Store: store}, store.Host(), true
	c.adopt(&m.Header, m, handle.Other)
	if _, err := m.Publish(); err != nil {
		return 0, err
	}
	c.svm.add(m, uint64(m.HostPointer))
	return m.HostPointer, nil
}

// FindSVM returns the allocation that a pointer lies in, or nil.
func (c *Context) FindSVM(pointer uintptr) (m *Memory, offset uint64) {
	return c.svm.find(uint64(pointer))
}

// FreeSVM ends an allocation, whose memory lasts for the commands that use it.
func (m *Memory) FreeSVM() {
	m.Context.svm.remove(m, uint64(m.HostPointer))
	m.Release()
}

// Release gives up a reference, if the application has any.
func (c *Context) Release() bool {
	_, ok := c.Unreference()
	if ok {
		c.Drop(true)
	}
	return ok
}

// Drop ends a hold. If only allocations hold the context then, nobody can free them any longer, and so this does.
func (c *Context) Drop(released bool) {
	c.Header.Drop(released)
	if n := c.svm.count.Load(); n == 0 || c.Holds() != n {
		return
	}
	var orphans []addressed
	c.svm.mu.Lock()
	if c.Holds() == c.svm.count.Load() {
		orphans, c.svm.entries = c.svm.entries, nil
		c.svm.count.Store(0)
	}
	c.svm.mu.Unlock()
	for _, orphan := range orphans {
		orphan.memory.Release()
	}
}

// freeJob ends allocations.
type freeJob struct {
	queue.Nothing
	allocations []*Memory
}

func (j *freeJob) Finish() error {
	for _, m := range j.allocations {
		m.FreeSVM()
	}
	return nil
}

// FreeSVM enqueues the end of allocations.
func (q *Queue) FreeSVM(allocations []*Memory, o queue.Options) error {
	return q.commands.Enqueue(&freeJob{allocations: allocations}, o)
}

// NewBufferIn makes a buffer of a part of an allocation.
func (m *Memory) NewBufferIn(flags, offset, size uint64, properties []uint64) *Memory {
	part := m.child(flags, offset, size)
	part.Parent, part.Offset, part.Properties, part.published = nil, 0, properties, false
	m.Context.adopt(&part.Header, part, handle.Buffer)
	return part
}

// UsesSVM reports whether the object lies in shared virtual memory.
func (m *Memory) UsesSVM() bool { return m.root().svm }

// hostJob works on the application's memory alone.
type hostJob struct {
	queue.Nothing
	bytes uint64
	run   func()
}

func (j *hostJob) Plan(p *queue.Plan) { p.Kind, p.Cost = queue.OnHost, j.bytes }

func (j *hostJob) Run() error {
	j.run()
	return nil
}

// OnHost enqueues a function that moves so many bytes of the application's memory.
func (q *Queue) OnHost(bytes uint64, run func(), o queue.Options) error {
	if q.recording != nil {
		return q.recording.addStep(func(q *Queue, o queue.Options) error { return q.OnHost(bytes, run, o) })
	}
	return q.commands.Enqueue(&hostJob{bytes: bytes, run: run}, o)
}

// Call is the handle that a callback holds while a command waits for it.
type Call struct {
	handle.Header
	queue    *Queue
	returned queue.Event
	err      error
}

// Destroy completes the command.
func (c *Call) Destroy(released bool) {
	c.returned.Set(c.err)
	c.queue.Drop(released)
}

// Callback enqueues a command that posts a callback, and is complete when that has dropped its handle.
func (q *Queue) Callback(post func(held handle.Handle), o queue.Options) error {
	turn := new(queue.Event)
	if err := q.Mark(queue.Options{Waits: o.Waits, Event: turn}); err != nil {
		return err
	}
	call := &Call{queue: q}
	call.Open(call, handle.Other, q.Context.Handle())
	call.Unreference()
	q.Hold()
	scheduler().StartUserEvent(&call.returned)
	turn.Notify(queue.Complete, func(err error) {
		if call.err = err; err == nil {
			post(call.Handle())
		} else {
			go call.Drop(false) // The scheduler's lock is held here.
		}
	})
	o.Waits = []*queue.Event{&call.returned}
	return q.Mark(o)
}
