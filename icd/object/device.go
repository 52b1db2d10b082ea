// Package object holds OpenCL's objects, and turns their commands into work for the scheduler.
// Its callers have checked their arguments.
package object

import (
	"errors"
	"sync"
	"sync/atomic"

	"clinker/icd/cl"
	"clinker/icd/guest"
	"clinker/icd/handle"
	"clinker/icd/trace"
	"clinker/sync/queue"
	"clinker/translate/target"
	"clinker/vk"
)

// Device is a usable Vulkan device. It lasts as long as the process.
type Device struct {
	handle.Header
	*vk.PhysicalDevice

	mu      sync.Mutex
	current *backend
}

var scheduler = sync.OnceValue(func() *queue.Scheduler {
	s := queue.NewScheduler(guest.Host{})
	if trace.On {
		s.Observe = traceCommand
	}
	return s
})

// Devices lists the usable devices, GPUs first.
var Devices = sync.OnceValue(func() (devices []*Device) {
	mask, err := vk.ParseMask(guest.Getenv("CLINKER_MASK"))
	if err != nil {
		guest.Warn("no devices: CLINKER_MASK: " + err.Error())
		return nil
	}
	found, err := vk.PhysicalDevices(mask)
	if err != nil {
		guest.Log("no devices: " + err.Error())
	}
	for _, p := range found {
		if p.Unusable != "" {
			guest.Log("leaving out " + p.Name + ": " + p.Unusable)
			continue
		}
		devices = append(devices, newDevice(p))
		armExit(p)
	}
	return devices
})

// armExit keeps NVIDIA's destructors from running in a forked child, where they crash it and hang the parent's device.
func armExit(p *vk.PhysicalDevice) { guest.ArmExit(p.Target.Driver == target.NVIDIA) }

func (b *backend) armExit() { armExit(b.device.PhysicalDevice) }

func newDevice(p *vk.PhysicalDevice) *Device {
	d := &Device{PhysicalDevice: p}
	d.Target.CheckBounds = guest.Enabled("CLINKER_CHECK")
	d.Header.Open(d, handle.Other, 0)
	return d
}

// Destroy is never called: a device keeps its first reference.
func (d *Device) Destroy(bool) {}

var (
	// compiling is read-locked by each thread that is in the Vulkan driver's compiler.
	compiling sync.RWMutex
	exiting   atomic.Bool
)

// Settle waits until the Vulkan driver is at rest.
func Settle() {
	compiling.Lock()
	defer compiling.Unlock()
	scheduler().Settle()
}

// Close settles the Vulkan driver, and gives it no more work.
func Close() {
	compiling.Lock()
	exiting.Store(true)
	compiling.Unlock()
	scheduler().Close()
}

// CodeOf gives the OpenCL code of any failure.
func CodeOf(err error) cl.Code {
	if known, ok := errors.AsType[*cl.Error](err); ok {
		return known.Code
	}
	switch {
	case err == nil:
		return cl.SUCCESS
	case errors.Is(err, queue.ErrDependency):
		return cl.EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
	case errors.Is(err, vk.ErrHostMemory):
		return cl.OUT_OF_HOST_MEMORY
	case errors.Is(err, vk.ErrDeviceMemory):
		return cl.MEM_OBJECT_ALLOCATION_FAILURE
	}
	return cl.OUT_OF_RESOURCES
}

// explain gives a failure of Vulkan's the call's own code, unless the host is out of memory.
func explain(err error, code cl.Code, what string) error {
	if errors.Is(err, vk.ErrHostMemory) {
		code = cl.OUT_OF_HOST_MEMORY
	}
	return code.Because("%s: %v", what, err)
}
