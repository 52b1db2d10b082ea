package object

import (
	"sync"
	"sync/atomic"

	"clinker/icd/cl"
	"clinker/icd/guest"
	"clinker/memory"
	"clinker/sync/queue"
	"clinker/vk"
)

// backend is an open Vulkan device, which all contexts share until it is lost. It is then closed with the last of them.
type backend struct {
	device   *vk.Device
	heap     *memory.Heap
	timeline *queue.Device
	samplers samplerSet
	// holds counts the contexts, the work in the background, and the timeline until it has ended.
	holds atomic.Int32
	// Vulkan drivers register destructors as late as their first compilation, which may be at the first dispatch.
	compiled, ran sync.Once
}

type timeline struct {
	*vk.Device
	backend *backend
}

func (t timeline) NewRecording() (queue.Recording, error) { return t.NewCommands() }
func (t timeline) End()                                   { t.backend.drop() }

// holdBackend opens the device if need be.
func (d *Device) holdBackend() (*backend, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	held := false
	if b := d.current; b != nil {
		// Under this lock, a timeline without a failure cannot end.
		scheduler().Locked(func() {
			if held = b.timeline.Err() == nil; held {
				b.holds.Add(1)
			}
		})
	}
	if held {
		return d.current, nil
	}
	device, err := d.PhysicalDevice.Open()
	if err != nil {
		return nil, explain(err, cl.OUT_OF_RESOURCES, "cannot open "+d.Name)
	}
	b := &backend{device: device}
	b.holds.Store(2)
	b.heap = &memory.Heap{Device: device, Go: b.inBackground, Compile: func(code []uint32) (*vk.Pipeline, error) { return b.newPipeline(code, nil, 0) }}
	b.timeline = scheduler().NewDevice(timeline{device, b}, queue.Traits{CPU: d.Target.CPU, TickNanoseconds: d.TickNanoseconds, TickBits: d.TickBits})
	d.current = b
	b.armExit()
	return b, nil
}

// inBackground runs a function that uses the device. Its caller has a hold.
func (b *backend) inBackground(work func()) {
	b.holds.Add(1)
	go guest.Host{}.Guard(func() {
		defer b.drop()
		work()
	})
}

// drop may be called under any lock.
func (b *backend) drop() {
	if b.holds.Add(-1) == 0 {
		go guest.Host{}.Guard(b.close)
	}
}

func (b *backend) close() {
	compiling.RLock()
	defer compiling.RUnlock()
	if exiting.Load() {
		return
	}
	for _, pair := range b.samplers.made {
		b.device.DestroySampler(pair[0])
		b.device.DestroySampler(pair[1])
	}
	b.heap.Close()
	b.device.Close()
}
