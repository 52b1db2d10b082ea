package api

import (
	"cmp"

	"clinker/icd/cl"
	"clinker/memory"
)

// texels checks a box of an image.
func (a operand) texels(origin, region *memory.Extent) (transfer, error) {
	q, m, err := a.resolve()
	switch {
	case err != nil:
		return transfer{}, err
	case m.Image == nil:
		return transfer{}, errNotImage
	case !q.Device.Target.Images:
		return transfer{}, errNoImages
	case !fits(m.Image, q.Device):
		return transfer{}, cl.INVALID_IMAGE_SIZE.Because("the image is larger than the queue's device allows")
	case origin == nil || region == nil:
		return transfer{}, errNull("an origin or the region")
	}
	start, size, limit := *origin, *region, m.Image.Extent()
	limit[0] = m.Image.Width
	for i := range limit {
		if size[i] == 0 || start[i] > limit[i] || size[i] > limit[i]-start[i] {
			return transfer{}, cl.INVALID_VALUE.Because("region %v at %v is empty, or does not lie within the image's %v", size, start, limit)
		}
	}
	texel := m.Image.Format.TexelBytes()
	start[0], size[0] = start[0]*texel, size[0]*texel
	return transfer{q, m, m.At(start), size}, nil
}

type imageTransfer struct {
	operand
	blocking       uint64
	origin, region *memory.Extent
	pitches
	pointer uintptr
	waits
}

func transferImage(d direction) func(*imageTransfer) error {
	return func(a *imageTransfer) error {
		t, err := a.texels(a.origin, a.region)
		if err != nil {
			return err
		}
		i := t.memory.Image
		p, ok := a.complete(i, t.size[0], max(when(i.Height != 0, t.size[1]), 1))
		if !ok {
			return cl.INVALID_VALUE.Because("the pitches %d and %d are too small for the region", a.row, a.slice)
		}
		return t.enqueue(d, d.image, a.blocking, a.pointer, i.Area(0, p.row, p.slice), &a.waits)
	}
}

func enqueueFillImage(a *struct {
	operand
	colour         *[4]uint32
	origin, region *memory.Extent
	waits
}) error {
	t, err := a.texels(a.origin, a.region)
	if err != nil {
		return err
	}
	if a.colour == nil {
		return errNull("fill_color")
	}
	return t.enqueueFill(cl.COMMAND_FILL_IMAGE, t.memory.Image.Format.Texel(*a.colour), &a.waits)
}

func enqueueCopyImage(a *struct {
	operands
	fromOrigin, toOrigin, region *memory.Extent
	waits
}) error {
	from, fromErr := a.source().texels(a.fromOrigin, a.region)
	to, toErr := a.destination().texels(a.toOrigin, a.region)
	if err := cmp.Or(fromErr, toErr); err != nil {
		return err
	}
	if from.memory.Image.Format != to.memory.Image.Format {
		return cl.IMAGE_FORMAT_MISMATCH.Because("the two images have different formats")
	}
	return enqueueCopy(from, to, cl.COMMAND_COPY_IMAGE, &a.waits)
}

// imageAndBuffer checks a box of an image, and the place of its packed texels in a buffer.
func imageAndBuffer(image, buffer operand, origin, region *memory.Extent, offset uint64) (texels, packed transfer, err error) {
	if texels, err = image.texels(origin, region); err != nil {
		return texels, packed, err
	}
	if packed, err = buffer.line(offset, texels.size.Bytes()); err != nil {
		return texels, packed, err
	}
	if texels.memory.Parent == packed.memory && texels.memory.Image.Type == cl.MEM_OBJECT_IMAGE1D_BUFFER {
		return texels, packed, cl.INVALID_MEM_OBJECT.Because("the image was made from this very buffer")
	}
	packed.box, packed.size = packed.memory.In(texels.size.Packed().At(memory.Extent{offset})), texels.size
	return texels, packed, nil
}

func enqueueCopyImageToBuffer(a *struct {
	operands
	origin, region *memory.Extent
	offset         uint64
	waits
}) error {
	texels, packed, err := imageAndBuffer(a.source(), a.destination(), a.origin, a.region, a.offset)
	if err != nil {
		return err
	}
	return enqueueCopy(texels, packed, cl.COMMAND_COPY_IMAGE_TO_BUFFER, &a.waits)
}

func enqueueCopyBufferToImage(a *struct {
	operands
	offset         uint64
	origin, region *memory.Extent
	waits
}) error {
	texels, packed, err := imageAndBuffer(a.destination(), a.source(), a.origin, a.region, a.offset)
	if err != nil {
		return err
	}
	return enqueueCopy(packed, texels, cl.COMMAND_COPY_BUFFER_TO_IMAGE, &a.waits)
}

func enqueueMapImage(a *struct {
	operand
	blocking, flags      uint64
	origin, region       *memory.Extent
	rowPitch, slicePitch *uint64
	waits
}) (uintptr, error) {
	t, err := a.texels(a.origin, a.region)
	if err != nil {
		return 0, err
	}
	i := t.memory.Image
	if a.rowPitch == nil || a.slicePitch == nil && i.SlicePitch != 0 {
		return 0, errNull("a pitch that the image has")
	}
	*a.rowPitch = i.RowPitch
	set(a.slicePitch, i.SlicePitch)
	host, err := t.enqueueMap(cl.COMMAND_MAP_IMAGE, a.blocking, a.flags, &a.waits)
	return uintptr(host.Offset), err
}
