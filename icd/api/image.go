package api

import (
	"cmp"
	"slices"

	"clinker/icd/cl"
	"clinker/icd/object"
)

// imageDescription is a cl_image_desc.
type imageDescription struct {
	kind                         uint32
	width, height, depth, layers uint64
	pitches
	mipLevels, samples uint32
	buffer             memoryRef
}

// imageTypes says which sizes each type has beside its width.
var imageTypes = map[uint32]struct{ height, depth, layers bool }{
	cl.MEM_OBJECT_IMAGE1D:        {},
	cl.MEM_OBJECT_IMAGE1D_BUFFER: {},
	cl.MEM_OBJECT_IMAGE1D_ARRAY:  {layers: true},
	cl.MEM_OBJECT_IMAGE2D:        {height: true},
	cl.MEM_OBJECT_IMAGE2D_ARRAY:  {height: true, layers: true},
	cl.MEM_OBJECT_IMAGE3D:        {height: true, depth: true},
}

var errNoImages = cl.INVALID_OPERATION.Because("the device has no images")

// validFormat reports whether OpenCL has such a format, whether or not a device does.
func validFormat(f *object.Format) bool {
	if f == nil || f.Order < cl.R || f.Order > cl.ABGR || f.Type < cl.SNORM_INT8 || f.Type > cl.UNORM_INT_101010_2 {
		return false
	}
	among := func(types ...uint32) bool { return slices.Contains(types, f.Type) }
	packed := among(cl.UNORM_SHORT_565, cl.UNORM_SHORT_555, cl.UNORM_INT_101010)
	switch f.Order {
	case cl.RGB, cl.RGBx:
		return packed
	case cl.INTENSITY, cl.LUMINANCE:
		return among(cl.UNORM_INT8, cl.UNORM_INT16, cl.SNORM_INT8, cl.SNORM_INT16, cl.HALF_FLOAT, cl.FLOAT)
	case cl.ARGB, cl.BGRA, cl.ABGR:
		return among(cl.UNORM_INT8, cl.SNORM_INT8, cl.SIGNED_INT8, cl.UNSIGNED_INT8)
	}
	return !packed && (f.Type != cl.UNORM_INT_101010_2 || f.Order == cl.RGBA)
}

func fits(i *object.Image, d *object.Device) bool {
	side := d.Images.Max2D
	switch i.Type {
	case cl.MEM_OBJECT_IMAGE1D_BUFFER:
		side = d.Images.MaxTexels
	case cl.MEM_OBJECT_IMAGE3D:
		side = d.Images.Max3D
	}
	return d.Target.Images && max(i.Width, i.Height, i.Depth) <= side && i.Layers <= d.Images.MaxLayers
}

// sizes checks all of a description that does not depend on the format.
func (d *imageDescription) sizes(c *object.Context) (*object.Image, error) {
	if d == nil {
		return nil, cl.INVALID_IMAGE_DESCRIPTOR.Because("image_desc is null")
	}
	has, known := imageTypes[d.kind]
	i := &object.Image{Type: d.kind, Width: d.width, Height: when(has.height, d.height), Depth: when(has.depth, d.depth), Layers: when(has.layers, d.layers)}
	switch {
	case !known || d.mipLevels != 0 || d.samples != 0:
		return nil, cl.INVALID_IMAGE_DESCRIPTOR.Because("image_desc has an unknown type, mip levels or samples")
	case d.buffer == 0 && d.kind == cl.MEM_OBJECT_IMAGE1D_BUFFER,
		d.buffer != 0 && d.kind != cl.MEM_OBJECT_IMAGE1D_BUFFER && d.kind != cl.MEM_OBJECT_IMAGE2D:
		return nil, cl.INVALID_IMAGE_DESCRIPTOR.Because("a buffer image must have a buffer, a 2D image may, and no other can")
	case i.Width == 0 || has.height && i.Height == 0 || has.depth && i.Depth == 0 || has.layers && i.Layers == 0:
		return nil, cl.INVALID_IMAGE_SIZE.Because("one of the image's sizes is 0")
	case !slices.ContainsFunc(c.Devices, func(d *object.Device) bool { return fits(i, d) }):
		return nil, cl.INVALID_IMAGE_SIZE.Because("the image is larger than any device allows")
	}
	return i, nil
}

// complete gives the pitches of host memory that holds so many bytes a row and rows a slice.
// An image that has no slices has no slice pitch.
func (p pitches) complete(i *object.Image, width, height uint64) (complete pitches, ok bool) {
	complete.row = cmp.Or(p.row, width)
	if i.Depth == 0 && i.Layers == 0 {
		return complete, complete.row >= width && product(complete.row, height) < maxAddress
	}
	least := product(complete.row, height)
	complete.slice = cmp.Or(p.slice, least)
	return complete, complete.row >= width && complete.slice >= least && product(complete.slice, max(i.Depth, i.Layers)) < maxAddress
}

type newImage struct {
	newMemory
	format      *object.Format
	description *imageDescription
	host        uintptr
}

// create reports bad pitches with the given code.
func (a *newImage) create(badPitch cl.Code) (*object.Memory, error) {
	c, properties, err := a.check(a.host, nil)
	switch {
	case err != nil:
		return nil, err
	case !c.HasImages():
		return nil, errNoImages
	case !validFormat(a.format):
		return nil, cl.INVALID_IMAGE_FORMAT_DESCRIPTOR.Because("image_format is null, or is no format of OpenCL's")
	}
	d, flags := a.description, a.flags
	i, err := d.sizes(c)
	if err != nil {
		return nil, err
	}
	var buffer *object.Memory
	if d.buffer != 0 {
		if buffer, err = d.buffer.get(); err != nil || buffer.Image != nil || buffer.Context != c {
			return nil, cl.INVALID_IMAGE_DESCRIPTOR.Because("the image's mem_object is not a buffer of this context")
		}
		if flags, err = inherit(flags, buffer.Flags); err != nil {
			return nil, err
		}
	}
	if i.Format = *a.format; !c.Supports(i.Format, i.Type, flags) {
		return nil, cl.IMAGE_FORMAT_NOT_SUPPORTED.Because("the device does not support order %#x with type %#x for this use", i.Format.Order, i.Format.Type)
	}
	p, ok := d.complete(i, i.Extent()[0], max(i.Height, 1))
	if !ok || p.row%i.Format.TexelBytes() != 0 || p.slice%p.row != 0 || a.host == 0 && buffer == nil && d.pitches != (pitches{}) {
		return nil, badPitch.Because("the pitches %d and %d do not suit the image, or there is no host_ptr for them", d.row, d.slice)
	}
	i.RowPitch, i.SlicePitch = p.row, p.slice
	switch {
	case buffer == nil && !allocatable(c, i.Extent().Bytes()):
		return nil, cl.MEM_OBJECT_ALLOCATION_FAILURE.Because("the image is above CL_DEVICE_MAX_MEM_ALLOC_SIZE")
	case buffer == nil:
		return c.NewImage(flags, i, a.host, properties)
	case p.row*max(i.Height, 1) > buffer.Size:
		return nil, cl.INVALID_IMAGE_DESCRIPTOR.Because("the image is larger than its buffer")
	}
	return buffer.NewImageIn(flags, i, properties), nil
}

func createImageWithProperties(a *newImage) (*object.Memory, error) {
	return a.create(cl.INVALID_IMAGE_DESCRIPTOR)
}

// plainImage is the first parameters of the older calls that create images.
type plainImage struct {
	context contextRef
	flags   uint64
	format  *object.Format
}

func (a plainImage) with(d *imageDescription, host uintptr) *newImage {
	return &newImage{newMemory{a.context, nil, a.flags}, a.format, d, host}
}

func createImage(a *struct {
	plainImage
	description *imageDescription
	host        uintptr
}) (*object.Memory, error) {
	return createImageWithProperties(a.with(a.description, a.host))
}

func createImage2D(a *struct {
	plainImage
	width, height, row uint64
	host               uintptr
}) (*object.Memory, error) {
	d := &imageDescription{kind: cl.MEM_OBJECT_IMAGE2D, width: a.width, height: a.height, pitches: pitches{row: a.row}}
	return a.with(d, a.host).create(cl.INVALID_IMAGE_SIZE)
}

func createImage3D(a *struct {
	plainImage
	width, height, depth uint64
	pitches
	host uintptr
}) (*object.Memory, error) {
	// This call, unlike clCreateImage, refuses a depth of 1.
	d := &imageDescription{kind: cl.MEM_OBJECT_IMAGE3D, width: a.width, height: a.height, depth: when(a.depth > 1, a.depth), pitches: a.pitches}
	return a.with(d, a.host).create(cl.INVALID_IMAGE_SIZE)
}

func getSupportedImageFormats(a *struct {
	context     contextRef
	flags, kind uint64
	room[object.Format]
}) error {
	c, err := a.context.get()
	if err := cmp.Or(err, checkFlags(a.flags&^cl.MEM_KERNEL_READ_AND_WRITE)); err != nil {
		return err
	}
	if _, known := imageTypes[uint32(a.kind)]; !known {
		return cl.INVALID_VALUE.Because("image_type %#x is no type of image", a.kind)
	}
	if a.first != nil && a.count == 0 {
		return cl.INVALID_VALUE.Because("image_formats is given, and num_entries is 0")
	}
	a.fill(c.Formats(uint32(a.kind), a.flags))
	return nil
}

var errNotImage = cl.INVALID_MEM_OBJECT.Because("the memory object is a buffer, not an image")

func imageInfo(m *object.Memory, name uint64) any {
	i := m.Image
	if i == nil {
		return errNotImage
	}
	switch name {
	case cl.IMAGE_FORMAT:
		return i.Format
	case cl.IMAGE_ELEMENT_SIZE:
		return i.Format.TexelBytes()
	case cl.IMAGE_ROW_PITCH:
		return i.RowPitch
	case cl.IMAGE_SLICE_PITCH:
		return i.SlicePitch
	case cl.IMAGE_WIDTH:
		return i.Width
	case cl.IMAGE_HEIGHT:
		return i.Height
	case cl.IMAGE_DEPTH:
		return i.Depth
	case cl.IMAGE_ARRAY_SIZE:
		return i.Layers
	case cl.IMAGE_BUFFER:
		return parentOf(m)
	case cl.IMAGE_NUM_MIP_LEVELS, cl.IMAGE_NUM_SAMPLES:
		return uint32(0)
	}
	return nil
}
