package target

import "runtime"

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

func (t *Target) isLavapipeFrom(major, minor uint32) bool {
	return t.Driver == Lavapipe && !t.DriverVersion.Before(major, minor)
}

// LimitsLoops reports whether the driver silently ends a shader's loops after 65,535 turns in all.
func (t *Target) LimitsLoops() bool {
	return t.Driver == Lavapipe && t.DriverVersion.Before(25, 0)
}

// WaitsAtFences reports whether the driver takes every fence for a barrier, and so ends a work-group early
// if its sub-groups pass different numbers of them. Its atomics are sequentially consistent whatever they ask for.
func (t *Target) WaitsAtFences() bool { return t.Driver == Lavapipe && t.DriverVersion.Before(25, 0) }

// LoadsWhenIdle reports whether the driver loads from an address that invocations share even when none of them is active.
func (t *Target) LoadsWhenIdle() bool { return t.isLavapipeFrom(25, 1) }

// RoundsLongsTwice reports whether the driver converts a 64-bit integer to a float by way of a double.
func (t *Target) RoundsLongsTwice() bool { return t.Driver == Lavapipe && runtime.GOARCH == "arm64" }

// FusesFMA reports whether the device's Fma instruction is known to round once.
func (t *Target) FusesFMA() bool { return t.Driver == NVIDIA || t.isLavapipeFrom(26, 2) }

// FlushesDoubleDenormals reports whether double arithmetic may lose denormals, which OpenCL requires.
// NVIDIA's hardware and older lavapipes keep them without promising to.
func (t *Target) FlushesDoubleDenormals() bool {
	kept := t.Double.KeepDenormals || t.Driver == NVIDIA || t.Driver == Lavapipe && t.DriverVersion.Before(25, 1)
	return t.Float64 && !kept
}

// RoundsFloatsUnasked reports whether float arithmetic rounds to nearest even with no execution mode, and is the worse
// for one. NVIDIA's then divides at half the speed, and keeps denormals in sums that its comparisons take for zeros.
func (t *Target) RoundsFloatsUnasked() bool { return t.Driver == NVIDIA }

// MathFacts gives the macros that tell the math library where a device does better than Vulkan promises.
func (t *Target) MathFacts() map[string]bool {
	hostArithmetic := t.Driver == Lavapipe || t.Driver == SwiftShader
	return map[string]bool{
		"FUSED_FMA":                t.FusesFMA(),
		"FLUSHES_DOUBLE_DENORMALS": t.FlushesDoubleDenormals(),
		"FAST_DOUBLE":              t.CPU && t.HasDouble(),
		// Division and square root are correctly rounded over the whole range.
		"EXACT_FLOAT_DIVISION":  hostArithmetic,
		"EXACT_DOUBLE_DIVISION": hostArithmetic || t.Driver == NVIDIA,
		// Roots, minima, maxima and roundings treat NaNs, infinities and signed zeros as IEEE 754 does.
		"KEEPS_SPECIALS": hostArithmetic || t.Driver == NVIDIA,
		// A float minimum or maximum that takes denormals for zeros also returns them as zeros.
		"FLUSHES_IN_MINIMA": t.Driver == NVIDIA,
		// The exp2 instruction is a polynomial that misses the bound of relaxed math.
		"COARSE_EXP2": t.CPU,
		// The float reciprocal, square root, exp2 and log2 stay within 1, 2, 2 and 2 ulp.
		"ACCURATE_HARDWARE": t.Driver == NVIDIA,
	}
}

// LosesLoopResults reports whether the driver forgets a value that is loaded in a loop and used after it,
// in the invocations that leave before their neighbours, unless the loop's exits disagree on that value.
func (t *Target) LosesLoopResults() bool {
	return t.Driver == SwiftShader || t.Driver == Lavapipe && t.DriverVersion.Before(25, 0)
}

// PrivateMemoryBytes bounds a work-item's arrays. A CPU driver keeps them on a thread's stack, and past that ends the process.
func (t *Target) PrivateMemoryBytes() uint64 {
	switch t.Driver {
	case SwiftShader:
		return 120 << 10
	case Lavapipe:
		return 256 << 10
	}
	return 512 << 10
}

// AccessStackBytes is the stack of a driver that needs some for each access in a shader's code, and ends the process past that.
// It is 0 for others.
func (t *Target) AccessStackBytes() uint64 {
	if t.Driver == SwiftShader {
		return 1 << 20
	}
	return 0
}

// LosesSwappedBytes reports whether the driver stores zero for 16 bits whose two bytes it sees changing places.
func (t *Target) LosesSwappedBytes() bool { return t.Driver == NVIDIA }

// MissesWideRotations reports whether the driver makes a 64-bit rotation of whole shifts, though two instructions would do.
func (t *Target) MissesWideRotations() bool { return t.Driver == NVIDIA && t.Int64 }

// MissesMajorities reports whether the driver spends two instructions on x & y | z & (x ^ y), and one on its equals.
func (t *Target) MissesMajorities() bool { return t.Driver == NVIDIA }

// HasSeparateMultiplier reports whether 32-bit multiply-adds run at full speed beside other integer instructions,
// as they do on NVIDIA's GPUs from Volta on. Tegra's ids lie beyond those of PCI.
func (t *Target) HasSeparateMultiplier() bool {
	const firstVolta = 0x1d81
	return t.Driver == NVIDIA && t.DeviceID >= firstVolta && t.DeviceID <= 0xffff
}

// DividesForIDs reports whether the driver spends up to three divisions on each invocation's local id,
// whereas its sub-groups, which are runs of consecutive invocations, know their numbers for free.
func (t *Target) DividesForIDs() bool { return t.isLavapipeFrom(25, 0) && t.Subgroups.Exchange }

// ConvertsLaneByLane reports whether the driver turns floats into integers one lane at a time.
func (t *Target) ConvertsLaneByLane() bool {
	return t.isLavapipeFrom(25, 0) && runtime.GOARCH == "amd64"
}

// GathersOnlyWords reports whether the driver loads a word for all lanes at once, and anything narrower one lane at a time.
func (t *Target) GathersOnlyWords() bool { return t.isLavapipeFrom(25, 0) && runtime.GOARCH == "amd64" }

// ReadsFasterAsStorage reports whether the driver, which stores to every plain format, reads a storage image
// at twice the speed of a sampled one.
func (t *Target) ReadsFasterAsStorage() bool { return t.isLavapipeFrom(25, 0) && !t.Embedded }

// PaysByComponent reports whether each component of a vector in memory costs an access, however wide it is.
func (t *Target) PaysByComponent() bool { return t.Driver == Lavapipe && t.Int64 }
