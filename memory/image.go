package memory

import (
	"fmt"
	"sync/atomic"

	"clinker/vk"
)

// ImageLayout describes an image's texels. An array's layers are the dimension after its last.
type ImageLayout struct {
	Shape   vk.Shape
	Format  vk.Format
	Swizzle vk.Swizzle
	// Texel is the size of one, and Size the image's, with its width in bytes.
	Texel uint64
	Size  Extent
}

type image struct {
	*vk.Image
	memory  Span
	texel   uint64
	address uint64
}

// imageAddresses numbers images from an address that no device's memory has.
var imageAddresses atomic.Uint64

const firstImageAddress = 1 << 62

func (i *image) texels(e Extent) [3]uint64 { return [3]uint64{e[0] / i.texel, e[1], e[2]} }

func (h *Heap) newImage(layout *ImageLayout) (i *image, err error) {
	i = &image{texel: layout.Texel, address: firstImageAddress + imageAddresses.Add(1)}
	if i.Image, err = h.Device.NewImage(layout.Shape, layout.Format, i.texels(layout.Size)); err != nil {
		return nil, err
	}
	if i.memory, err = h.allocate(imagePool, i.Size, max(i.Alignment, Alignment), i.Image); err == nil {
		err = h.Device.Bind(i.Image, i.memory.block.Block, i.memory.offset, layout.Swizzle)
	}
	if err != nil {
		i.free(h)
		return nil, err
	}
	return i, nil
}

func (i *image) free(h *Heap) {
	h.Device.DestroyImage(i.Image)
	i.memory.Free()
}

// ImageView is the descriptor of an image on a device that has a replica.
func (s *Store) ImageView(device int, kind vk.DescriptorKind) vk.Descriptor {
	if kind == vk.SampledImage {
		return s.replicas[device].image.SampledView
	}
	return s.replicas[device].image.StorageView
}

// NewTexelView shows a range of a buffer as texels, on a device that has a replica.
func (s *Store) NewTexelView(device int, r Range, format vk.Format) (vk.Descriptor, error) {
	d, span := s.heaps[device].Device, s.replicas[device].span
	offset := span.offset + r.Start
	if offset%d.Images.TexelAlignment != 0 {
		return 0, fmt.Errorf("the device needs an image's buffer aligned to %d bytes", d.Images.TexelAlignment)
	}
	return d.NewTexelView(span.block.Block, offset, r.Size, format)
}
