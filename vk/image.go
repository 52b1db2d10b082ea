package vk

// #include "binding.h"
import "C"

import "strings"

// Shape is a VkImageViewType.
type Shape uint32

// The shapes of image.
const (
	Shape1D      Shape = C.VK_IMAGE_VIEW_TYPE_1D
	Shape2D      Shape = C.VK_IMAGE_VIEW_TYPE_2D
	Shape3D      Shape = C.VK_IMAGE_VIEW_TYPE_3D
	Shape1DArray Shape = C.VK_IMAGE_VIEW_TYPE_1D_ARRAY
	Shape2DArray Shape = C.VK_IMAGE_VIEW_TYPE_2D_ARRAY
)

// Image is an image in the general layout. Its sizes and coordinates count an array's layers
// as the dimension after its last.
type Image struct {
	// Size and Alignment are those of the memory that it needs.
	Size, Alignment uint64
	// The views are valid once the image has memory. Only the sampled one is swizzled.
	SampledView, StorageView Descriptor

	handle C.VkImage
	shape  Shape
	format Format
	kinds  uint32
}

var wholeImage = C.VkImageSubresourceRange{aspectMask: C.VK_IMAGE_ASPECT_COLOR_BIT, levelCount: 1, layerCount: ^C.uint32_t(0)}

// split takes the layer out of a size or a coordinate, and leaves none in its place.
func (s Shape) split(v [3]uint64, none uint64) (rest [3]uint64, layer C.uint32_t) {
	switch s {
	case Shape1DArray:
		return [3]uint64{v[0], none, none}, C.uint32_t(v[1])
	case Shape2DArray:
		return [3]uint64{v[0], v[1], none}, C.uint32_t(v[2])
	}
	return v, C.uint32_t(none)
}

func extent(v [3]uint64) C.VkExtent3D {
	return C.VkExtent3D{width: C.uint32_t(v[0]), height: C.uint32_t(v[1]), depth: C.uint32_t(v[2])}
}

// NewImage makes an image that has no memory yet.
func (d *Device) NewImage(shape Shape, format Format, size [3]uint64) (*Image, error) {
	size, layers := shape.split(size, 1)
	info := C.VkImageCreateInfo{
		sType:       C.VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
		imageType:   C.VkImageType(shape % Shape1DArray),
		format:      C.VkFormat(format),
		extent:      extent(size),
		mipLevels:   1,
		arrayLayers: layers,
		samples:     C.VK_SAMPLE_COUNT_1_BIT,
		usage:       C.VK_IMAGE_USAGE_TRANSFER_SRC_BIT | C.VK_IMAGE_USAGE_TRANSFER_DST_BIT | C.VK_IMAGE_USAGE_SAMPLED_BIT,
	}
	if d.FormatUses(format, false)&Stored != 0 {
		info.usage |= C.VK_IMAGE_USAGE_STORAGE_BIT
	}
	var handle C.VkImage
	if err := check(C.CreateImage(d.table, &info, &handle)); err != nil {
		return nil, err
	}
	var needs C.VkMemoryRequirements
	C.GetImageMemoryRequirements(d.table, handle, &needs)
	return &Image{
		Size: uint64(needs.size), Alignment: uint64(needs.alignment),
		handle: handle, shape: shape, format: format, kinds: uint32(needs.memoryTypeBits),
	}, nil
}

// Suits reports whether the image may lie in the block.
func (i *Image) Suits(b *Block) bool { return i.kinds&b.kind != 0 }

// Swizzle says what shaders read as red, green, blue and alpha: four of "rgba01", or empty for no change.
type Swizzle string

func (s Swizzle) components() C.VkComponentMapping {
	if s == "" {
		return C.VkComponentMapping{}
	}
	at := func(i int) C.VkComponentSwizzle {
		return C.VkComponentSwizzle(C.VK_COMPONENT_SWIZZLE_ZERO + strings.IndexByte("01rgba", s[i]))
	}
	return C.VkComponentMapping{r: at(0), g: at(1), b: at(2), a: at(3)}
}

// Bind gives an image its memory and its views. Commands.Prepare must then run before any other use.
func (d *Device) Bind(i *Image, b *Block, offset uint64, swizzle Swizzle) (err error) {
	if err := check(C.BindImageMemory(d.table, i.handle, b.memory, C.VkDeviceSize(offset))); err != nil {
		return err
	}
	if i.StorageView, err = d.newView(i, ""); err != nil {
		return err
	}
	if i.SampledView = i.StorageView; swizzle != "" {
		i.SampledView, err = d.newView(i, swizzle)
	}
	return err
}

func (d *Device) newView(i *Image, swizzle Swizzle) (Descriptor, error) {
	var view C.VkImageView
	err := check(C.CreateImageView(d.table, &C.VkImageViewCreateInfo{
		sType: C.VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
		image: i.handle, viewType: C.VkImageViewType(i.shape), format: C.VkFormat(i.format),
		components: swizzle.components(), subresourceRange: wholeImage,
	}, &view))
	return Descriptor(view), err
}

// DestroyImage frees an image that the device no longer uses.
func (d *Device) DestroyImage(i *Image) {
	if i.SampledView != i.StorageView {
		C.DestroyImageView(d.table, C.VkImageView(i.SampledView))
	}
	C.DestroyImageView(d.table, C.VkImageView(i.StorageView))
	C.DestroyImage(d.table, i.handle)
}

// NewTexelView shows a part of a block as texels.
func (d *Device) NewTexelView(b *Block, offset, size uint64, format Format) (Descriptor, error) {
	var view C.VkBufferView
	err := check(C.CreateBufferView(d.table, &C.VkBufferViewCreateInfo{
		sType:  C.VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
		buffer: b.buffer, format: C.VkFormat(format), offset: C.VkDeviceSize(offset), _range: C.VkDeviceSize(size),
	}, &view))
	return Descriptor(view), err
}

// DestroyTexelView frees a view that the device no longer uses.
func (d *Device) DestroyTexelView(view Descriptor) {
	C.DestroyBufferView(d.table, C.VkBufferView(view))
}

// Addressing is a VkSamplerAddressMode.
type Addressing uint32

// The ways to sample beyond an image's edge. The border is transparent black.
const (
	Repeat         Addressing = C.VK_SAMPLER_ADDRESS_MODE_REPEAT
	MirroredRepeat Addressing = C.VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT
	ClampToEdge    Addressing = C.VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE
	ClampToBorder  Addressing = C.VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER
)

// NewSampler makes a sampler of normalised coordinates.
func (d *Device) NewSampler(addressing Addressing, linear bool) (Descriptor, error) {
	mode := C.VkSamplerAddressMode(addressing)
	info := C.VkSamplerCreateInfo{sType: C.VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, addressModeU: mode, addressModeV: mode, addressModeW: mode}
	if linear {
		info.magFilter, info.minFilter = C.VK_FILTER_LINEAR, C.VK_FILTER_LINEAR
	}
	var sampler C.VkSampler
	err := check(C.CreateSampler(d.table, &info, &sampler))
	return Descriptor(sampler), err
}

// DestroySampler frees a sampler that the device no longer uses.
func (d *Device) DestroySampler(s Descriptor) { C.DestroySampler(d.table, C.VkSampler(s)) }

// Prepare takes a new image into the general layout.
func (c *Commands) Prepare(i *Image) {
	const ignored = ^C.uint32_t(0)
	C.CmdPipelineBarrier(c.table, c.caughtUp(), C.VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, bothStages, nil, &C.VkImageMemoryBarrier{
		sType:         C.VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
		dstAccessMask: allAccess, newLayout: C.VK_IMAGE_LAYOUT_GENERAL,
		srcQueueFamilyIndex: ignored, dstQueueFamilyIndex: ignored,
		image: i.handle, subresourceRange: wholeImage,
	})
}

func (i *Image) box(offset uint64, origin, size [3]uint64) *C.VkBufferImageCopy {
	origin, first := i.shape.split(origin, 0)
	size, layers := i.shape.split(size, 1)
	return &C.VkBufferImageCopy{
		bufferOffset:     C.VkDeviceSize(offset),
		imageSubresource: C.VkImageSubresourceLayers{aspectMask: C.VK_IMAGE_ASPECT_COLOR_BIT, baseArrayLayer: first, layerCount: layers},
		imageOffset:      C.VkOffset3D{x: C.int32_t(origin[0]), y: C.int32_t(origin[1]), z: C.int32_t(origin[2])},
		imageExtent:      extent(size),
	}
}

// CopyToImage fills a box of an image with packed texels. The offset is a multiple of 4 and of the texel's size.
func (c *Commands) CopyToImage(b *Block, offset uint64, i *Image, origin, size [3]uint64) {
	C.CmdCopyBufferToImage(c.table, c.caughtUp(), b.buffer, i.handle, i.box(offset, origin, size))
}

// CopyFromImage is the reverse of CopyToImage.
func (c *Commands) CopyFromImage(b *Block, offset uint64, i *Image, origin, size [3]uint64) {
	C.CmdCopyImageToBuffer(c.table, c.caughtUp(), i.handle, b.buffer, i.box(offset, origin, size))
}
