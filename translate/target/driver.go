package target

// Driver is a VkDriverId.
type Driver uint32

// The drivers of which something is known.
const (
	NVIDIA      Driver = 4
	SwiftShader Driver = 10
	Lavapipe    Driver = 13
)

// Version is a driver's release.
type Version struct{ Major, Minor uint32 }

// Before reports whether v is older than major.minor.
func (v Version) Before(major, minor uint32) bool {
	return v.Major < major || v.Major == major && v.Minor < minor
}

// LimitsLoops reports whether the driver silently ends a shader's loops after 65,535 turns in all.
func (t *Target) LimitsLoops() bool {
	return t.Driver == Lavapipe && t.DriverVersion.Before(25, 0)
}

// FusesFMA reports whether the device's Fma instruction is known to round once.
func (t *Target) FusesFMA() bool {
	return t.Driver == NVIDIA || t.Driver == Lavapipe && !t.DriverVersion.Before(26, 2)
}
