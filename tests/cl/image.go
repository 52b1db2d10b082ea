package cl

// ImageFormat is cl_image_format.
type ImageFormat struct{ Order, Type uint32 }

// ImageDesc is cl_image_desc.
type ImageDesc struct {
	Type                            uint32
	Width, Height, Depth, ArraySize int
	RowPitch, SlicePitch            int
	MipLevels, Samples              uint32
	Buffer                          Mem
}

// Box is a region of an image, in pixels and layers.
type Box struct{ Origin, Size [3]int }

// Whole is the box of the entire image.
func (d ImageDesc) Whole() Box {
	switch d.Type {
	case MEM_OBJECT_IMAGE1D_ARRAY:
		return Box{Size: [3]int{d.Width, d.ArraySize, 1}}
	case MEM_OBJECT_IMAGE2D_ARRAY:
		return Box{Size: [3]int{d.Width, d.Height, d.ArraySize}}
	}
	return Box{Size: [3]int{d.Width, max(d.Height, 1), max(d.Depth, 1)}}
}

// NewImage makes an image.
func (c Context) NewImage(flags uint64, format ImageFormat, desc ImageDesc, host []byte) (Mem, error) {
	return Create[Mem]("clCreateImage", c, flags, &format, &desc, host)
}

// ImageFormats lists the formats of a MEM_OBJECT_IMAGE type.
func (c Context) ImageFormats(flags uint64, imageType uint32) ([]ImageFormat, error) {
	return list[ImageFormat]("clGetSupportedImageFormats", c, flags, imageType)
}

// NewSampler makes a sampler.
func (c Context) NewSampler(normalized bool, addressing, filter uint32) (Sampler, error) {
	return Create[Sampler]("clCreateSampler", c, normalized, addressing, filter)
}

// ReadImage copies from an image, without blocking. A pitch of 0 means packed.
func ReadImage(m Mem, box Box, rowPitch, slicePitch int, to []byte) Command {
	return Command{"clEnqueueReadImage", []any{m, false, &box.Origin, &box.Size, rowPitch, slicePitch, to}}
}

// WriteImage copies to an image, without blocking. A pitch of 0 means packed.
func WriteImage(m Mem, box Box, rowPitch, slicePitch int, from []byte) Command {
	return Command{"clEnqueueWriteImage", []any{m, false, &box.Origin, &box.Size, rowPitch, slicePitch, from}}
}
