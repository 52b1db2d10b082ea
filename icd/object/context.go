package object

import (
	"slices"
	"sync"

	"clinker/icd/guest"
	"clinker/icd/handle"
	"clinker/memory"
)

// Context is a set of devices, and the owner of all other objects.
type Context struct {
	handle.Header
	Destructors
	Devices    []*Device
	Properties []uint64

	// notify, if set, passes a message to the application: within its present call, or not.
	notify func(c *Context, message string, here bool)
	lanes  []lane
	heaps  []*memory.Heap
	// migration lets one memory object at a time move between devices.
	migration    sync.Mutex
	warnOfMapped sync.Once
	// svm has the host's addresses of shared virtual memory.
	svm addressBook

	mu sync.Mutex
	// pinned holds the memory objects whose host views a device may be able to copy to.
	pinned map[*Memory]struct{}
}

// lane is one device of a context.
type lane struct {
	*backend
	context   *Context
	index     int
	addresses *addressBook
}

// NewContext opens the devices if need be. The devices are distinct.
func NewContext(devices []*Device, properties []uint64, notify func(c *Context, message string, here bool)) (*Context, error) {
	c := &Context{Devices: devices, Properties: properties, notify: notify, pinned: map[*Memory]struct{}{}}
	for i, d := range devices {
		b, err := d.holdBackend()
		if err != nil {
			c.Destroy(false)
			return nil, err
		}
		c.lanes, c.heaps = append(c.lanes, lane{b, c, i, new(addressBook)}), append(c.heaps, b.heap)
	}
	c.Open(c, handle.Other, 0)
	return c, nil
}

// Destroy lets go of the devices, and runs the destructors.
func (c *Context) Destroy(released bool) {
	for _, l := range c.lanes {
		l.drop()
	}
	c.runDestructors(released)
}

// Index returns a device's place in the context, or -1.
func (c *Context) Index(d *Device) int { return slices.Index(c.Devices, d) }

// Report passes a message to the log and to the application.
func (c *Context) Report(message string, here bool) {
	guest.Log(message)
	if c.notify != nil {
		c.notify(c, message, here)
	}
}

// adopt opens an object of the context, which must drop the context when it is destroyed.
func (c *Context) adopt(h *handle.Header, self handle.Object, kind handle.Kind) {
	h.Open(self, kind, c.Handle())
	c.Hold()
}

// Destructors holds the functions to call when an object has gone.
type Destructors struct {
	mu    sync.Mutex
	calls []func(released bool)
}

// OnDestroy adds a function, which runs before those that were added earlier.
func (d *Destructors) OnDestroy(call func(released bool)) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.calls = append(d.calls, call)
}

func (d *Destructors) runDestructors(released bool) {
	for _, call := range slices.Backward(d.calls) {
		call(released)
	}
}
