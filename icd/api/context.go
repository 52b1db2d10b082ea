package api

import (
	"slices"

	"clinker/icd/cl"
	"clinker/icd/guest"
	"clinker/icd/object"
)

// distinctDevices resolves a list, in which a device may be repeated.
func distinctDevices(refs []deviceRef) (devices []*object.Device, err error) {
	for _, r := range refs {
		d, err := r.get()
		if err != nil {
			return nil, err
		}
		if !slices.Contains(devices, d) {
			devices = append(devices, d)
		}
	}
	return devices, nil
}

func newContext(first *uint64, notify callback, choose func() ([]*object.Device, error)) (*object.Context, error) {
	properties := propertyList(first)
	chosen, userSync := uint64(platform), uint64(0)
	err := readProperties(properties, cl.INVALID_PROPERTY, map[uint64]*uint64{cl.CONTEXT_PLATFORM: &chosen, cl.CONTEXT_INTEROP_USER_SYNC: &userSync})
	switch {
	case err != nil:
		return nil, err
	case chosen != uint64(platform):
		return nil, errPlatform
	case userSync > 1:
		return nil, cl.INVALID_PROPERTY.Because("CL_CONTEXT_INTEROP_USER_SYNC is neither true nor false")
	}
	if err := notify.check(); err != nil {
		return nil, err
	}
	devices, err := choose()
	if err != nil {
		return nil, err
	}
	return object.NewContext(devices, properties, when(notify.function != 0, func(c *object.Context, message string, here bool) {
		c.Hold()
		guest.Callback{Function: notify.function, Data: append([]byte(message), 0), Words: [4]uintptr{3: notify.data}, Held: uintptr(c.Handle()), Here: here}.Post()
	}))
}

func createContext(a *struct {
	properties *uint64
	devices    list[deviceRef]
	callback
}) (*object.Context, error) {
	return newContext(a.properties, a.callback, func() ([]*object.Device, error) {
		if a.devices.count == 0 || a.devices.first == nil {
			return nil, cl.INVALID_VALUE.Because("the list of devices is empty")
		}
		return distinctDevices(a.devices.all())
	})
}

func createContextFromType(a *struct {
	properties *uint64
	types      uint64
	callback
}) (*object.Context, error) {
	return newContext(a.properties, a.callback, func() ([]*object.Device, error) { return devicesOfType(a.types) })
}

func contextInfo(c *object.Context, name uint64) any {
	switch name {
	case cl.CONTEXT_REFERENCE_COUNT:
		return c.References()
	case cl.CONTEXT_NUM_DEVICES:
		return uint32(len(c.Devices))
	case cl.CONTEXT_DEVICES:
		return handles(c.Devices)
	case cl.CONTEXT_PROPERTIES:
		return c.Properties
	}
	return nil
}

// deviceAmong resolves a device that must be one of a context's or a program's.
func deviceAmong(r deviceRef, devices []*object.Device) (*object.Device, error) {
	d, err := r.get()
	if err == nil && !slices.Contains(devices, d) {
		return nil, cl.INVALID_DEVICE.Because("the object does not belong to device %s", d.Name)
	}
	return d, err
}

func errContext(what string) error {
	return cl.INVALID_CONTEXT.Because("%s belongs to another context", what)
}
