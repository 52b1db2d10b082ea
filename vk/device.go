package vk

// #include "binding.h"
// #cgo nocallback await
import "C"

import (
	"runtime"
	"time"
	"unsafe"
)

// Device is a logical device with one queue, and the timeline semaphore that its submissions signal.
type Device struct {
	*PhysicalDevice
	table    *C.device_table
	pool     C.VkCommandPool
	commands []*Commands
	// plainLayout serves every pipeline that has no descriptors.
	plainLayout C.VkPipelineLayout
}

type pins = runtime.Pinner

// pin lets a structure that goes to C point at Go values.
func pin[T any](held *pins, values ...T) *T {
	if len(values) == 0 {
		return nil
	}
	held.Pin(&values[0])
	return &values[0]
}

// Open creates a logical device.
func (p *PhysicalDevice) Open() (*Device, error) {
	d := &Device{PhysicalDevice: p, table: allocate[C.device_table]()}
	if err := p.createDevice(&d.table.handle); err != nil {
		C.free(unsafe.Pointer(d.table))
		return nil, err
	}
	C.load_device(p.instance, d.table)
	C.GetDeviceQueue(d.table, p.family, &d.table.queue)
	err := check(C.create_timeline(d.table))
	if err == nil {
		d.pool, err = d.newPool()
	}
	if err == nil {
		d.plainLayout, err = d.createLayout()
	}
	if err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

// Close destroys an idle device, with the command buffers of NewCommands. All else has been destroyed.
func (d *Device) Close() {
	for _, c := range d.commands {
		C.DestroyQueryPool(d.table, c.queries)
	}
	C.DestroyPipelineLayout(d.table, d.plainLayout)
	C.DestroyCommandPool(d.table, d.pool)
	C.DestroySemaphore(d.table, d.table.timeline)
	C.DestroyDevice(d.table, nil)
	C.free(unsafe.Pointer(d.table))
}

// Await returns the timeline's value once it reaches point, or when the time is up. It polls first, then blocks.
func (d *Device) Await(point uint64, poll, block time.Duration) (uint64, error) {
	c := C.await(d.table, C.uint64_t(point), C.int64_t(poll), C.uint64_t(block))
	return uint64(c.value), check(c.result)
}

// Ticks reads the clock of the device's timestamps, where the host can.
func (d *Device) Ticks() (ticks uint64, ok bool) {
	if !d.has(clockExtension) {
		return 0, false
	}
	info := C.VkCalibratedTimestampInfoEXT{sType: C.VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT, timeDomain: C.VK_TIME_DOMAIN_DEVICE_EXT}
	var value, deviation C.uint64_t
	result := C.GetCalibratedTimestampsEXT(d.table, &info, &value, &deviation)
	return uint64(value), result == C.VK_SUCCESS
}
