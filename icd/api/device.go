package api

import (
	"clinker/icd/cl"
	"clinker/icd/handle"
	"clinker/icd/object"
	"clinker/sync/queue"
)

func typeOf(d *object.Device) uint64 {
	if d.Target.CPU {
		return cl.DEVICE_TYPE_CPU
	}
	return cl.DEVICE_TYPE_GPU
}

func devicesOfType(types uint64) (found []*object.Device, err error) {
	const known = cl.DEVICE_TYPE_DEFAULT | cl.DEVICE_TYPE_CPU | cl.DEVICE_TYPE_GPU | cl.DEVICE_TYPE_ACCELERATOR | cl.DEVICE_TYPE_CUSTOM
	if types&known == 0 || types&^known != 0 && uint32(types) != cl.DEVICE_TYPE_ALL {
		return nil, cl.INVALID_DEVICE_TYPE.Because("device_type %#x is not a set of device types", types)
	}
	for i, d := range object.Devices() {
		if types&typeOf(d) != 0 || i == 0 && types&cl.DEVICE_TYPE_DEFAULT != 0 {
			found = append(found, d)
		}
	}
	if found == nil {
		return nil, cl.DEVICE_NOT_FOUND.Because("there is no device of type %#x", types)
	}
	return found, nil
}

var errPlatform = cl.INVALID_PLATFORM.Because("the platform is not Clinker")

func getDeviceIDs(a *struct {
	platform handle.Handle
	types    uint64
	room[uint64]
}) error {
	switch {
	case a.platform != platform && a.platform != null:
		return errPlatform
	case a.first != nil && a.count == 0:
		return cl.INVALID_VALUE.Because("devices is given, and num_entries is 0")
	case a.first == nil && a.total == nil:
		return cl.INVALID_VALUE.Because("both devices and num_devices are null")
	}
	found, err := devicesOfType(a.types)
	a.fill(handles(found))
	return err
}

func checkDevice(a *struct{ device deviceRef }) error {
	_, err := a.device.get()
	return err
}

func createSubDevices(a *struct {
	device deviceRef
	_      [4]uint64
}) error {
	if _, err := a.device.get(); err != nil {
		return err
	}
	return cl.INVALID_VALUE.Because("the device supports no way of partitioning")
}

// readTimer serves both timers, since events' times are given on the host's clock.
func readTimer(device deviceRef, results ...*uint64) error {
	if _, err := device.get(); err != nil {
		return err
	}
	now := queue.Now()
	for _, result := range results {
		if result == nil {
			return errNull("a timestamp's address")
		}
		*result = now
	}
	return nil
}

func getDeviceAndHostTimer(a *struct {
	device         deviceRef
	onDevice, host *uint64
}) error {
	return readTimer(a.device, a.onDevice, a.host)
}

func getHostTimer(a *struct {
	device deviceRef
	host   *uint64
}) error {
	return readTimer(a.device, a.host)
}
