package object

import (
	"sync"

	"clinker/icd/cl"
	"clinker/icd/handle"
	"clinker/memory"
	"clinker/translate"
	"clinker/vk"
)

// Image describes an image. The sizes that its type lacks are 0.
type Image struct {
	Type   uint32
	Format Format
	// Width, Height and Depth count texels, and the pitches bytes.
	Width, Height, Depth, Layers uint64
	RowPitch, SlicePitch         uint64

	// shadow is what kernels see of a 2D image that lies in a buffer. They copy it in and out.
	shadow *memory.Store
	// views has a buffer image's view for each device, once that has used it.
	mu    sync.Mutex
	views []vk.Descriptor
}

// Extent is the image's size, with its width in bytes. An array's layers are the dimension after its last.
func (i *Image) Extent() memory.Extent {
	width := i.Width * i.Format.TexelBytes()
	if i.Type == cl.MEM_OBJECT_IMAGE1D_ARRAY {
		return memory.Extent{width, i.Layers, 1}
	}
	return memory.Extent{width, max(i.Height, 1), max(i.Depth, i.Layers, 1)}
}

// Area turns OpenCL's pitches into those of the image's Extent.
func (i *Image) Area(offset, row, slice uint64) memory.Area {
	if i.Type == cl.MEM_OBJECT_IMAGE1D_ARRAY {
		return memory.Area{Offset: offset, Row: slice, Slice: slice * i.Layers}
	}
	return memory.Area{Offset: offset, Row: row, Slice: max(slice, row)}
}

var shapes = map[uint32]vk.Shape{
	cl.MEM_OBJECT_IMAGE1D:       vk.Shape1D,
	cl.MEM_OBJECT_IMAGE1D_ARRAY: vk.Shape1DArray,
	cl.MEM_OBJECT_IMAGE2D:       vk.Shape2D,
	cl.MEM_OBJECT_IMAGE2D_ARRAY: vk.Shape2DArray,
	cl.MEM_OBJECT_IMAGE3D:       vk.Shape3D,
}

func (i *Image) layout() memory.ImageLayout {
	order, _ := i.Format.parts()
	return memory.ImageLayout{Shape: shapes[i.Type], Format: i.Format.vulkan(), Swizzle: order.swizzle, Texel: i.Format.TexelBytes(), Size: i.Extent()}
}

func (i *Image) bytes() uint64 {
	if i.SlicePitch != 0 {
		return i.SlicePitch * max(i.Depth, i.Layers)
	}
	return i.RowPitch * max(i.Height, 1)
}

// NewImage makes an image. Its pitches are those of host, which is its contents if that is not 0.
func (c *Context) NewImage(flags uint64, i *Image, host uintptr, properties []uint64) (*Memory, error) {
	given := i.Area(uint64(host), i.RowPitch, i.SlicePitch)
	if flags&cl.MEM_USE_HOST_PTR == 0 {
		i.RowPitch = i.Extent()[0]
		if i.SlicePitch != 0 {
			i.SlicePitch = i.RowPitch * max(i.Height, 1)
		}
	}
	m := c.newMemory(flags, i.bytes(), host, properties)
	m.Image, m.start = i, i.Area(0, i.RowPitch, i.SlicePitch)
	m.contents = &contents{Store: memory.NewImage(c.heaps, i.layout(), m.HostPointer)}
	c.adopt(&m.Header, m, handle.Other)
	return m.initialise(given)
}

// NewImageIn makes a buffer image, or a 2D image, whose texels are this buffer's bytes.
func (m *Memory) NewImageIn(flags uint64, i *Image, properties []uint64) *Memory {
	child := m.child(flags, 0, i.bytes())
	child.Image, child.Properties, child.start = i, properties, i.Area(m.start.Offset, i.RowPitch, 0)
	if i.Type == cl.MEM_OBJECT_IMAGE1D_BUFFER {
		i.views = make([]vk.Descriptor, len(m.Context.lanes))
	} else {
		i.shadow = memory.NewImage(m.Context.heaps, i.layout(), 0)
	}
	m.Context.adopt(&child.Header, child, handle.Other)
	return child
}

func (i *Image) free(c *Context) {
	if i.shadow != nil {
		i.shadow.Free()
	}
	for device, view := range i.views {
		c.lanes[device].device.DestroyTexelView(view)
	}
}

func (i *Image) argument() translate.ImageArg {
	return translate.ImageArg{
		Width: uint32(i.Width), Height: uint32(i.Height), Depth: uint32(i.Depth), Layers: uint32(i.Layers),
		ChannelOrder: i.Format.Order, ChannelType: i.Format.Type,
	}
}

// view returns an image's descriptor on a device that has a replica of it.
func (l *lane) view(m *Memory, kind vk.DescriptorKind) (view vk.Descriptor, err error) {
	i := m.Image
	switch {
	case i.shadow != nil:
		if err := l.replicate(m, i.shadow); err != nil {
			return 0, err
		}
		return i.shadow.ImageView(l.index, kind), nil
	case i.views == nil:
		return m.contents.ImageView(l.index, kind), nil
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.views[l.index] == 0 {
		i.views[l.index], err = m.contents.NewTexelView(l.index, m.start.Range(i.Extent()), i.Format.viewed(l.device.PhysicalDevice, true))
	}
	return i.views[l.index], err
}
