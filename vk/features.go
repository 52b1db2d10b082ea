package vk

// #include "binding.h"
import "C"

import "unsafe"

// feature ties one of our flags to the Vulkan features that it stands for.
type feature struct {
	flag   *bool
	fields []*C.VkBool32
}

// features makes the chain that both asks for features and enables them, and names the extensions behind it.
func (p *PhysicalDevice) features() (c *C.feature_chain, optional []feature, extensions []string) {
	c = allocate[C.feature_chain]()
	c.base.sType = C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2
	use := func(extension string) bool {
		if p.version < vulkan12 && p.has(extension) {
			extensions = append(extensions, extension)
		}
		return p.hasPromoted(extension)
	}
	// The instance is of Vulkan 1.2, so what later versions took in is still an extension.
	extend := func(extension string) bool {
		if p.has(extension) {
			extensions = append(extensions, extension)
		}
		return p.has(extension)
	}
	use(floatsExtension)
	link(c, &c.timeline, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES, use("VK_KHR_timeline_semaphore"))
	link(c, &c.address, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES, use("VK_KHR_buffer_device_address"))
	link(c, &c.narrow, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES, use("VK_KHR_shader_float16_int8"))
	link(c, &c.storage8, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES, use("VK_KHR_8bit_storage"))
	link(c, &c.storage16, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES, true)
	link(c, &c.atomics, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES, use("VK_KHR_shader_atomic_int64"))
	link(c, &c.model, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES, use("VK_KHR_vulkan_memory_model"))
	link(c, &c.scalar, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SCALAR_BLOCK_LAYOUT_FEATURES, use("VK_EXT_scalar_block_layout"))
	link(c, &c.subgroup_types, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES, use("VK_KHR_shader_subgroup_extended_types"))
	link(c, &c.sizes, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES, extend(sizeControlExtension))
	link(c, &c.dot, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_INTEGER_DOT_PRODUCT_FEATURES, extend(dotExtension))
	link(c, &c.float_add, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT, extend("VK_EXT_shader_atomic_float"))
	link(c, &c.float_order, C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_2_FEATURES_EXT, extend("VK_EXT_shader_atomic_float2"))

	tie := func(flag *bool, fields ...*C.VkBool32) { optional = append(optional, feature{flag, fields}) }
	t, base := &p.Target, &c.base.features
	tie(&t.Int8, &c.narrow.shaderInt8)
	tie(&t.Int16, &base.shaderInt16)
	tie(&t.Int64, &base.shaderInt64)
	tie(&t.Float16, &c.narrow.shaderFloat16)
	tie(&t.Float64, &base.shaderFloat64)
	tie(&t.Storage8, &c.storage8.storageBuffer8BitAccess)
	tie(&t.Storage16, &c.storage16.storageBuffer16BitAccess)
	tie(&t.Atomics64, &c.atomics.shaderBufferInt64Atomics, &c.atomics.shaderSharedInt64Atomics)
	tie(&t.MemoryModel, &c.model.vulkanMemoryModel, &c.model.vulkanMemoryModelDeviceScope)
	tie(&t.ReadWithoutFormat, &base.shaderStorageImageReadWithoutFormat)
	tie(&t.WriteWithoutFormat, &base.shaderStorageImageWriteWithoutFormat)
	tie(&p.extendedFormat, &base.shaderStorageImageExtendedFormats)
	tie(&p.scalarLayout, &c.scalar.scalarBlockLayout)
	tie(&t.Subgroups.Long, &c.subgroup_types.shaderSubgroupExtendedTypes)
	tie(&p.sizeControl, &c.sizes.subgroupSizeControl)
	tie(&t.IntegerDot, &c.dot.shaderIntegerDotProduct)
	// A local array of floats needs their loads, stores and exchanges too.
	add, order := &c.float_add, &c.float_order
	tie(&t.SingleAtomics.GlobalAdd, &add.shaderBufferFloat32AtomicAdd)
	tie(&t.DoubleAtomics.GlobalAdd, &add.shaderBufferFloat64AtomicAdd)
	tie(&t.SingleAtomics.LocalAdd, &add.shaderSharedFloat32AtomicAdd, &add.shaderSharedFloat32Atomics)
	tie(&t.DoubleAtomics.LocalAdd, &add.shaderSharedFloat64AtomicAdd, &add.shaderSharedFloat64Atomics)
	tie(&t.SingleAtomics.GlobalMinMax, &order.shaderBufferFloat32AtomicMinMax)
	tie(&t.DoubleAtomics.GlobalMinMax, &order.shaderBufferFloat64AtomicMinMax)
	tie(&t.SingleAtomics.LocalMinMax, &order.shaderSharedFloat32AtomicMinMax, &add.shaderSharedFloat32Atomics)
	tie(&t.DoubleAtomics.LocalMinMax, &order.shaderSharedFloat64AtomicMinMax, &add.shaderSharedFloat64Atomics)
	return c, optional, extensions
}

func (p *PhysicalDevice) readFeatures() {
	c, optional, _ := p.features()
	defer C.free(unsafe.Pointer(c))
	C.GetPhysicalDeviceFeatures2(p.instance, p.handle, &c.base)
	for _, f := range optional {
		*f.flag = true
		for _, field := range f.fields {
			*f.flag = *f.flag && *field != 0
		}
	}
	switch {
	case c.timeline.timelineSemaphore == 0:
		p.Unusable = "it lacks timeline semaphores"
	case c.address.bufferDeviceAddress == 0:
		p.Unusable = "it lacks buffer device addresses"
	}
}

// createDevice enables exactly the features that p reports.
func (p *PhysicalDevice) createDevice(out *C.VkDevice) error {
	c, optional, extensions := p.features()
	defer C.free(unsafe.Pointer(c))
	c.timeline.timelineSemaphore, c.address.bufferDeviceAddress = 1, 1
	for _, f := range optional {
		for _, field := range f.fields {
			if *f.flag {
				*field = 1
			}
		}
	}
	if p.ImportAlignment != 0 {
		extensions = append(extensions, importExtension)
	}
	for _, extension := range []string{clockExtension, "VK_KHR_portability_subset"} {
		if p.has(extension) {
			extensions = append(extensions, extension)
		}
	}
	names := make([]*C.char, len(extensions))
	for i, extension := range extensions {
		names[i] = C.CString(extension)
		defer C.free(unsafe.Pointer(names[i]))
	}
	var held pins
	defer held.Unpin()
	return check(C.CreateDevice(p.instance, p.handle, &C.VkDeviceCreateInfo{
		sType:                C.VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
		pNext:                unsafe.Pointer(c),
		queueCreateInfoCount: 1,
		pQueueCreateInfos: pin(&held, C.VkDeviceQueueCreateInfo{
			sType:            C.VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
			queueFamilyIndex: p.family,
			queueCount:       1,
			pQueuePriorities: pin(&held, C.float(1)),
		}),
		enabledExtensionCount:   C.uint32_t(len(names)),
		ppEnabledExtensionNames: pin(&held, names...),
	}, out))
}
