// Package target describes a device to the compiler.
package target

// Target lists what a Vulkan device can do. Every feature that is set is enabled on the device.
// Targets are comparable, so that one can key a cache.
type Target struct {
	// Driver, DriverVersion and the PCI DeviceID select the facts that no Vulkan property tells.
	Driver        Driver
	DriverVersion Version
	DeviceID      uint32
	// CPU is set for a device that runs on the host's cores.
	CPU bool
	// Embedded is set for a device that falls short of the full profile's minimums.
	Embedded bool
	// CheckBounds asks for kernels that skip and report their accesses out of bounds.
	CheckBounds bool

	// Arithmetic types beyond 32 bits.
	Int8, Int16, Int64, Float16, Float64 bool
	// Storage8 and Storage16 allow narrow loads and stores in buffers.
	Storage8, Storage16 bool
	// Atomics64 allows 64-bit integer atomics in both buffers and work-group memory.
	Atomics64 bool
	// SingleAtomics and DoubleAtomics list the float atomics that are instructions. The others are loops.
	SingleAtomics, DoubleAtomics FloatAtomics
	// IntegerDot allows dot products of packed bytes.
	IntegerDot bool
	Subgroups  Subgroups
	// MemoryModel is the Vulkan memory model, with device scope.
	MemoryModel bool
	// Half, Single and Double are the float controls of each width. Where the device cannot set
	// widths independently, a control is set for all of them or for none.
	Half, Single, Double FloatControls

	// Images is set where the driver offers OpenCL images.
	Images bool
	// ReadWithoutFormat and WriteWithoutFormat allow storage images of undeclared format.
	ReadWithoutFormat, WriteWithoutFormat bool
	// RawShortTexels says that a 1D buffer image of CL_RGBA and CL_UNORM_INT16 is bound as integers, which the kernel converts.
	RawShortTexels bool

	PushConstantBytes uint32
	LocalMemoryBytes  uint32
	// MaxInvocations bounds a work-group's size, and MaxLocalSize each of its dimensions.
	MaxInvocations uint32
	MaxLocalSize   [3]uint32
	SubgroupSize   uint32
	ComputeUnits   uint32
}

// FullProfileStorageImages is how many images a kernel may write on a device that is not Embedded.
const FullProfileStorageImages = 64

// FloatControls lists the execution modes that a device offers for one float width.
type FloatControls struct {
	KeepSpecials   bool // SignedZeroInfNanPreserve
	KeepDenormals  bool // DenormPreserve
	RoundToNearest bool // RoundingModeRTE
}

// FloatAtomics lists the atomic arithmetic that a device has for one float width.
type FloatAtomics struct{ GlobalAdd, LocalAdd, GlobalMinMax, LocalMinMax bool }

// Portable is a desktop-class device of no particular driver.
func Portable() *Target {
	exact := FloatControls{KeepSpecials: true, KeepDenormals: true, RoundToNearest: true}
	t := Minimal()
	t.Int8, t.Int16, t.Int64, t.Float16, t.Float64 = true, true, true, true, true
	t.Storage8, t.Storage16, t.Atomics64, t.MemoryModel = true, true, true, true
	t.Half, t.Single, t.Double = exact, exact, exact
	t.SingleAtomics, t.IntegerDot = FloatAtomics{GlobalAdd: true, LocalAdd: true}, true
	t.Subgroups = Subgroups{Exchange: true, Arithmetic: true, Clustered: true, Long: true, Sizes: t.SubgroupSize}
	t.Images, t.ReadWithoutFormat, t.WriteWithoutFormat = true, true, true
	t.LocalMemoryBytes, t.MaxInvocations, t.MaxLocalSize = 32<<10, 1024, [3]uint32{1024, 1024, 64}
	return t
}

// Minimal is the weakest device that the compiler serves: 32-bit types only.
func Minimal() *Target {
	return &Target{
		PushConstantBytes: 128,
		LocalMemoryBytes:  16 << 10,
		MaxInvocations:    128,
		MaxLocalSize:      [3]uint32{128, 128, 64},
		SubgroupSize:      4,
		ComputeUnits:      1,
	}
}

// TexelBufferType is the cl_channel_type as which the device sees a 1D buffer image of this order and type.
func (t *Target) TexelBufferType(order, channelType uint32) uint32 {
	const rgba, unormInt16, unsignedInt16 = 0x10b5, 0x10d3, 0x10db
	if t.RawShortTexels && order == rgba && channelType == unormInt16 {
		return unsignedInt16
	}
	return channelType
}
