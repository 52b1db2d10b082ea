package vk

// #include "binding.h"
import "C"

import (
	"fmt"
	"runtime"
	"slices"
	"unsafe"

	"clinker/translate/target"
)

// Kind is a class of device. The kinds are in order of preference.
type Kind uint8

// The kinds of device.
const (
	DiscreteGPU Kind = iota
	IntegratedGPU
	OtherGPU
	CPU
)

func (k Kind) String() string { return [...]string{"discrete GPU", "integrated GPU", "GPU", "CPU"}[k] }

// PhysicalDevice describes a Vulkan device, less what a Mask hides.
type PhysicalDevice struct {
	Name, DriverName, DriverInfo string
	Kind                         Kind
	VendorID                     uint32
	UUID, DriverUUID, CacheUUID  [16]byte
	// Bus is the PCI domain, bus, device and function, or nil.
	Bus []uint32
	// Unusable says why the device cannot run OpenCL, or is empty.
	Unusable string
	Target   target.Target

	MemoryBytes, MaxAllocation uint64
	// Unified is set where the host's memory is the device's own.
	Unified bool
	// AlwaysHot is set by a mask, so that tests meet the variants of hot kernels at once.
	AlwaysHot bool
	// ImportAlignment is that of imported host memory, or 0 where none can be imported.
	ImportAlignment uint64
	MaxGroups       [3]uint32
	// TickNanoseconds is the period of timestamps, of which TickBits bits count.
	TickNanoseconds float64
	TickBits        uint32
	Images          ImageLimits
	// FastDots has a 1 for each of the signed, unsigned and mixed dot products of bytes that is accelerated.
	FastDots [3]uint32

	instance                     *C.instance_table
	handle                       C.VkPhysicalDevice
	version                      uint32
	extensions                   []string
	family                       C.uint32_t
	memory                       C.VkPhysicalDeviceMemoryProperties
	scalarLayout, extendedFormat bool
	sizeControl                  bool
	minSubgroup, maxSubgroup     uint32
}

// ImageLimits bounds the sizes of images, and how many of them a shader may use.
type ImageLimits struct {
	Max2D, Max3D, MaxLayers, MaxTexels  uint64
	MaxSampled, MaxStorage, MaxSamplers uint32
	TexelAlignment                      uint64
}

const (
	vulkan11 = 1<<22 | 1<<12
	vulkan12 = 1<<22 | 2<<12
	vulkan13 = 1<<22 | 3<<12

	importExtension = "VK_EXT_external_memory_host"
	busExtension    = "VK_EXT_pci_bus_info"
	clockExtension  = "VK_EXT_calibrated_timestamps"
	dotExtension    = "VK_KHR_shader_integer_dot_product"
	floatsExtension = "VK_KHR_shader_float_controls"
)

func (p *PhysicalDevice) has(extension string) bool { return slices.Contains(p.extensions, extension) }

// hasPromoted asks for an extension that became a part of Vulkan 1.2.
func (p *PhysicalDevice) hasPromoted(extension string) bool {
	return p.version >= vulkan12 || p.has(extension)
}

// link puts a structure into the chain that starts at head.
func link[H, T any](head *H, structure *T, kind C.VkStructureType, present bool) {
	if present {
		first, next := (*C.VkBaseOutStructure)(unsafe.Pointer(head)), (*C.VkBaseOutStructure)(unsafe.Pointer(structure))
		next.sType, next.pNext, first.pNext = kind, first.pNext, next
	}
}

func (p *PhysicalDevice) describe(mask Mask) {
	var base C.VkPhysicalDeviceProperties
	C.GetPhysicalDeviceProperties(p.instance, p.handle, &base)
	p.Name, p.VendorID, p.version = C.GoString(&base.deviceName[0]), uint32(base.vendorID), uint32(base.apiVersion)
	switch base.deviceType {
	case C.VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
		p.Kind = DiscreteGPU
	case C.VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
		p.Kind, p.Unified = IntegratedGPU, true
	case C.VK_PHYSICAL_DEVICE_TYPE_CPU:
		p.Kind, p.Unified = CPU, true
	default:
		p.Kind = OtherGPU
	}
	if p.version < vulkan11 {
		p.Unusable = "it has only Vulkan 1.0"
		return
	}
	extensions, err := enumerate(func(count *C.uint32_t, items *C.VkExtensionProperties) C.VkResult {
		return C.EnumerateDeviceExtensionProperties(p.instance, p.handle, count, items)
	})
	if err != nil {
		p.Unusable = err.Error()
		return
	}
	for i := range extensions {
		p.extensions = append(p.extensions, C.GoString(&extensions[i].extensionName[0]))
	}
	p.readLimits(&base.limits)
	p.readProperties()
	p.readFeatures()
	p.settleSubgroups()
	p.readMemory()
	p.chooseQueue()
	p.Target.RawShortTexels = p.FormatUses(FormatOf(RGBA, Unorm16), true)&Stored == 0
	for _, hide := range mask {
		hide(p)
	}
	p.Target.Embedded = p.Target.LocalMemoryBytes < 32<<10 || p.Target.Images && (p.Images.MaxSampled < 128 || p.Images.MaxStorage < target.FullProfileStorageImages)
}

func (p *PhysicalDevice) readLimits(l *C.VkPhysicalDeviceLimits) {
	t := &p.Target
	t.CPU = p.Kind == CPU
	t.Images = true
	t.PushConstantBytes = min(uint32(l.maxPushConstantsSize), 256)
	t.LocalMemoryBytes = uint32(l.maxComputeSharedMemorySize)
	t.MaxInvocations = uint32(l.maxComputeWorkGroupInvocations)
	for i := range 3 {
		t.MaxLocalSize[i] = min(uint32(l.maxComputeWorkGroupSize[i]), t.MaxInvocations)
		p.MaxGroups[i] = uint32(l.maxComputeWorkGroupCount[i])
	}
	p.TickNanoseconds = float64(l.timestampPeriod)
	p.Images = ImageLimits{
		Max2D:          uint64(min(l.maxImageDimension1D, l.maxImageDimension2D)),
		Max3D:          uint64(l.maxImageDimension3D),
		MaxLayers:      uint64(l.maxImageArrayLayers),
		MaxTexels:      uint64(l.maxTexelBufferElements),
		MaxSampled:     min(uint32(l.maxPerStageDescriptorSampledImages), 128),
		MaxStorage:     min(uint32(l.maxPerStageDescriptorStorageImages), target.FullProfileStorageImages),
		MaxSamplers:    min(uint32(l.maxPerStageDescriptorSamplers), 32),
		TexelAlignment: uint64(l.minTexelBufferOffsetAlignment),
	}
}

func (p *PhysicalDevice) readProperties() {
	c := allocate[C.property_chain]()
	defer C.free(unsafe.Pointer(c))
	c.base.sType = C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2
	link(c, &c.id, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES, true)
	link(c, &c.subgroup, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES, true)
	link(c, &c.sizes, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES, p.has(sizeControlExtension))
	link(c, &c.dot, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_INTEGER_DOT_PRODUCT_PROPERTIES, p.has(dotExtension))
	link(c, &c.maintenance, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES, true)
	link(c, &c.driver, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES, p.hasPromoted("VK_KHR_driver_properties"))
	link(c, &c.floats, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES, p.hasPromoted(floatsExtension))
	link(c, &c.host, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_MEMORY_HOST_PROPERTIES_EXT, p.has(importExtension))
	link(c, &c.bus, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT, p.has(busExtension))
	link(c, &c.nvidia, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SM_BUILTINS_PROPERTIES_NV, p.has("VK_NV_shader_sm_builtins"))
	link(c, &c.amd, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_2_AMD, p.has("VK_AMD_shader_core_properties2"))
	link(c, &c.arm, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_BUILTINS_PROPERTIES_ARM, p.has("VK_ARM_shader_core_builtins"))
	C.GetPhysicalDeviceProperties2(p.instance, p.handle, &c.base)

	p.DriverName, p.DriverInfo = C.GoString(&c.driver.driverName[0]), C.GoString(&c.driver.driverInfo[0])
	for i := range p.UUID {
		p.UUID[i], p.DriverUUID[i] = byte(c.id.deviceUUID[i]), byte(c.id.driverUUID[i])
		p.CacheUUID[i] = byte(c.base.properties.pipelineCacheUUID[i])
	}
	if p.has(busExtension) {
		p.Bus = []uint32{uint32(c.bus.pciDomain), uint32(c.bus.pciBus), uint32(c.bus.pciDevice), uint32(c.bus.pciFunction)}
	}
	p.MaxAllocation = uint64(c.maintenance.maxMemoryAllocationSize)
	p.ImportAlignment = uint64(c.host.minImportedHostPointerAlignment)

	t := &p.Target
	t.Driver = target.Driver(c.driver.driverID)
	t.DeviceID = uint32(c.base.properties.deviceID)
	t.DriverVersion = driverVersion(t.Driver, uint32(c.base.properties.driverVersion), p.DriverInfo)
	t.SubgroupSize = max(uint32(c.subgroup.subgroupSize), 1)
	p.readSubgroups(c)
	p.FastDots = [3]uint32{
		uint32(c.dot.integerDotProduct4x8BitPackedSignedAccelerated), uint32(c.dot.integerDotProduct4x8BitPackedUnsignedAccelerated),
		uint32(c.dot.integerDotProduct4x8BitPackedMixedSignednessAccelerated),
	}
	t.ComputeUnits = uint32(max(c.nvidia.shaderSMCount, c.amd.activeComputeUnitCount, c.arm.shaderCoreCount, 1))
	if t.CPU {
		t.ComputeUnits = uint32(runtime.NumCPU())
	}
	f := &c.floats
	specials := [3]C.VkBool32{f.shaderSignedZeroInfNanPreserveFloat16, f.shaderSignedZeroInfNanPreserveFloat32, f.shaderSignedZeroInfNanPreserveFloat64}
	denormals := together(f.denormBehaviorIndependence, f.shaderDenormPreserveFloat16, f.shaderDenormPreserveFloat32, f.shaderDenormPreserveFloat64)
	nearest := together(f.roundingModeIndependence, f.shaderRoundingModeRTEFloat16, f.shaderRoundingModeRTEFloat32, f.shaderRoundingModeRTEFloat64)
	for i, controls := range []*target.FloatControls{&t.Half, &t.Single, &t.Double} {
		*controls = target.FloatControls{KeepSpecials: specials[i] != 0, KeepDenormals: denormals[i] != 0, RoundToNearest: nearest[i] != 0}
	}
}

// together withdraws a float control from the widths that cannot have it alone.
func together(independence C.VkShaderFloatControlsIndependence, half, single, double C.VkBool32) [3]C.VkBool32 {
	switch independence {
	case C.VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL:
		return [3]C.VkBool32{half, single, double}
	case C.VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY:
		return [3]C.VkBool32{half & double, single, half & double}
	}
	all := half & single & double
	return [3]C.VkBool32{all, all, all}
}

// driverVersion prefers the text, since older lavapipes put 1 in the number.
func driverVersion(driver target.Driver, number uint32, info string) target.Version {
	var v target.Version
	if _, err := fmt.Sscanf(info, "Mesa %d.%d", &v.Major, &v.Minor); err == nil {
		return v
	}
	if driver == target.NVIDIA {
		return target.Version{Major: number >> 22, Minor: number >> 14 & 0xff}
	}
	return target.Version{Major: number >> 22, Minor: number >> 12 & 0x3ff}
}

func (p *PhysicalDevice) readMemory() {
	C.GetPhysicalDeviceMemoryProperties(p.instance, p.handle, &p.memory)
	for _, heap := range p.memory.memoryHeaps[:p.memory.memoryHeapCount] {
		if p.Unified || heap.flags&C.VK_MEMORY_HEAP_DEVICE_LOCAL_BIT != 0 {
			p.MemoryBytes = max(p.MemoryBytes, uint64(heap.size))
		}
	}
	p.MaxAllocation = min(p.MaxAllocation, p.MemoryBytes)
}

func (p *PhysicalDevice) chooseQueue() {
	families, _ := enumerate(func(count *C.uint32_t, items *C.VkQueueFamilyProperties) C.VkResult {
		C.GetPhysicalDeviceQueueFamilyProperties(p.instance, p.handle, count, items)
		return C.VK_SUCCESS
	})
	// A queue without graphics answers sooner, and does not hold up the desktop.
	const compute, graphics = C.VK_QUEUE_COMPUTE_BIT, C.VK_QUEUE_GRAPHICS_BIT
	for _, among := range []C.VkQueueFlags{compute | graphics, compute} {
		for i, family := range families {
			if family.queueFlags&among == compute {
				p.family, p.TickBits = C.uint32_t(i), uint32(family.timestampValidBits)
				return
			}
		}
	}
	p.Unusable = "it has no compute queue"
}
