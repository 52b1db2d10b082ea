package vk

// #include "binding.h"
import "C"

import "unsafe"

// Format is a VkFormat.
type Format uint32

// Encoding is the way in which a format stores each channel.
type Encoding uint8

// The encodings.
const (
	Unorm8 Encoding = iota
	Snorm8
	Uint8
	Sint8
	Unorm16
	Snorm16
	Uint16
	Sint16
	Float16
	Uint32
	Sint32
	Float32
	SRGB8
)

// Channels lists a format's channels in memory order.
type Channels uint8

// The lists of channels.
const (
	R Channels = iota
	RG
	RGBA
	BGRA
)

// FormatOf returns the format with those channels, or 0 if Vulkan has none.
func FormatOf(channels Channels, encoding Encoding) Format { return formats[encoding][channels] }

var formats = [...][4]Format{
	SRGB8:   {RGBA: C.VK_FORMAT_R8G8B8A8_SRGB, BGRA: C.VK_FORMAT_B8G8R8A8_SRGB},
	Unorm8:  {C.VK_FORMAT_R8_UNORM, C.VK_FORMAT_R8G8_UNORM, C.VK_FORMAT_R8G8B8A8_UNORM, C.VK_FORMAT_B8G8R8A8_UNORM},
	Snorm8:  {C.VK_FORMAT_R8_SNORM, C.VK_FORMAT_R8G8_SNORM, C.VK_FORMAT_R8G8B8A8_SNORM, C.VK_FORMAT_B8G8R8A8_SNORM},
	Uint8:   {C.VK_FORMAT_R8_UINT, C.VK_FORMAT_R8G8_UINT, C.VK_FORMAT_R8G8B8A8_UINT, C.VK_FORMAT_B8G8R8A8_UINT},
	Sint8:   {C.VK_FORMAT_R8_SINT, C.VK_FORMAT_R8G8_SINT, C.VK_FORMAT_R8G8B8A8_SINT, C.VK_FORMAT_B8G8R8A8_SINT},
	Unorm16: {C.VK_FORMAT_R16_UNORM, C.VK_FORMAT_R16G16_UNORM, C.VK_FORMAT_R16G16B16A16_UNORM},
	Snorm16: {C.VK_FORMAT_R16_SNORM, C.VK_FORMAT_R16G16_SNORM, C.VK_FORMAT_R16G16B16A16_SNORM},
	Uint16:  {C.VK_FORMAT_R16_UINT, C.VK_FORMAT_R16G16_UINT, C.VK_FORMAT_R16G16B16A16_UINT},
	Sint16:  {C.VK_FORMAT_R16_SINT, C.VK_FORMAT_R16G16_SINT, C.VK_FORMAT_R16G16B16A16_SINT},
	Float16: {C.VK_FORMAT_R16_SFLOAT, C.VK_FORMAT_R16G16_SFLOAT, C.VK_FORMAT_R16G16B16A16_SFLOAT},
	Uint32:  {C.VK_FORMAT_R32_UINT, C.VK_FORMAT_R32G32_UINT, C.VK_FORMAT_R32G32B32A32_UINT},
	Sint32:  {C.VK_FORMAT_R32_SINT, C.VK_FORMAT_R32G32_SINT, C.VK_FORMAT_R32G32B32A32_SINT},
	Float32: {C.VK_FORMAT_R32_SFLOAT, C.VK_FORMAT_R32G32_SFLOAT, C.VK_FORMAT_R32G32B32A32_SFLOAT},
}

// Uses is a set of things that shaders can do with a format.
type Uses uint8

// The uses.
const (
	Fetched Uses = 1 << iota
	Filtered
	Stored
	// A shader need not declare the format of what is ReadUnnamed or WrittenUnnamed.
	ReadUnnamed
	WrittenUnnamed
)

// FormatUses says what the device can do with images, or with texel buffers, of a format.
func (p *PhysicalDevice) FormatUses(format Format, texelBuffer bool) Uses {
	c, told := allocate[C.format_chain](), p.version >= vulkan13 || p.has("VK_KHR_format_feature_flags2")
	defer C.free(unsafe.Pointer(c))
	c.base.sType = C.VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_2
	link(c, &c.wide, C.VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3, told)
	C.GetPhysicalDeviceFormatProperties2(p.instance, p.handle, C.VkFormat(format), &c.base)
	properties, wide := &c.base.formatProperties, c.wide.optimalTilingFeatures
	features := properties.optimalTilingFeatures
	needs := [...]C.VkFormatFeatureFlags{
		C.VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT, C.VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT, C.VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT,
	}
	if texelBuffer {
		// A view must serve every use of its buffer, and blocks have both.
		const both = C.VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT | C.VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT
		wide, features, needs = c.wide.bufferFeatures, properties.bufferFeatures, [...]C.VkFormatFeatureFlags{both, both, both}
	}
	const readBit, writeBit = 1 << 31, 1 << 32 // The header's names for these are no constants.
	var uses Uses
	if p.Target.ReadWithoutFormat && (!told || wide&readBit != 0) {
		uses |= ReadUnnamed
	}
	if p.Target.WriteWithoutFormat && (!told || wide&writeBit != 0) {
		uses |= WrittenUnnamed
	}
	for i, need := range needs {
		if features&need == need {
			uses |= 1 << i
		}
	}
	return uses
}
