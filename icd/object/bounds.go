package object

import (
	"clinker/icd/cl"
	"clinker/icd/guest"
)

// reportFault tells the user and the application of a checked launch's access out of bounds, and fails the launch.
func (c *Context) reportFault(v *variant, status []byte) error {
	report, found := v.Fault(status)
	if !found {
		return nil
	}
	guest.Warn(report)
	if c.notify != nil {
		c.notify(c, report, true)
	}
	return cl.OUT_OF_RESOURCES.Because("a kernel went out of bounds: %s", report)
}
