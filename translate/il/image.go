package il

import (
	"slices"

	"clinker/spirv"
	"clinker/translate/ir"
)

func imageType(o operands) *typ {
	o.next()
	dim, depth, arrayed, multisampled := o.next(), o.next(), o.next(), o.next()
	o.next()
	o.next()
	t := handleType(spirv.OpTypeImage)
	t.access = pick("access qualifier", o.optional(), ir.ReadOnly, ir.WriteOnly, ir.ReadWrite)
	var known bool
	t.dim, known = map[[2]uint32]ir.ImageDim{
		{spirv.Dim1D, 0}: ir.Image1D, {spirv.Dim1D, 1}: ir.Image1DArray, {spirv.DimBuffer, 0}: ir.Image1DBuffer,
		{spirv.Dim2D, 0}: ir.Image2D, {spirv.Dim2D, 1}: ir.Image2DArray, {spirv.Dim3D, 0}: ir.Image3D,
	}[[2]uint32{dim, arrayed}]
	if !known || depth == 1 || multisampled != 0 {
		fail("this kind of image is not supported")
	}
	return t
}

// The first of OpenCL's channel orders and types, from which SPIR-V counts, and the types of signed integers.
const (
	firstOrder, firstChannelType = 0x10B0, 0x10D0
	signedInt8, signedInt32      = 0x10D7, 0x10D9
)

func (b *body) image(in *instruction) lanes {
	switch in.op {
	case spirv.OpSampledImage:
		return slices.Concat(b.imageOperand(in).lanes, b.operand(in).lanes)
	case spirv.OpImage:
		image, _ := b.sampledImage(in)
		return image.lanes
	case spirv.OpImageRead, spirv.OpImageFetch:
		image := b.imageOperand(in)
		return b.accessImage("read_image", in.typ, image, b.coordinates(in))
	case spirv.OpImageSampleExplicitLod:
		image, sampler := b.sampledImage(in)
		return b.accessImage("read_image", in.typ, image, sampler, b.coordinates(in))
	case spirv.OpImageQueryFormat:
		return lanes{b.DoInt(ir.OpSub, b.imageField(b.imageOperand(in), ir.ImageChannelType), firstChannelType)}
	case spirv.OpImageQueryOrder:
		return lanes{b.DoInt(ir.OpSub, b.imageField(b.imageOperand(in), ir.ImageChannelOrder), firstOrder)}
	case spirv.OpImageQuerySize, spirv.OpImageQuerySizeLod:
		image := b.imageOperand(in)
		return eachLane(image.dim.Coordinates(), func(i int) *ir.Value {
			field := ir.ImageWidth + ir.ImageField(i)
			if i == 1 && image.dim == ir.Image1DArray || i == 2 && image.dim == ir.Image2DArray {
				field = ir.ImageLayers
			}
			return b.resize(b.imageField(image, field), in.typ.lane, false)
		})
	}
	return nil
}

func (b *body) writeImage(in *instruction) {
	image, at, texel := b.imageOperand(in), b.coordinates(in), b.anyVector(in)
	b.accessImage("write_image", texel.typ, image, at, texel)
}

func (b *body) imageOperand(in *instruction) value {
	v := b.operand(in)
	if v.op != spirv.OpTypeImage {
		fail("an image is needed")
	}
	return v
}

func (b *body) sampledImage(in *instruction) (image, sampler value) {
	v := b.operand(in)
	if v.op != spirv.OpTypeSampledImage || v.elem.op != spirv.OpTypeImage {
		fail("a sampled image is needed")
	}
	return value{typ: v.elem, lanes: v.lanes[:1]}, value{typ: handleType(spirv.OpTypeSampler), lanes: v.lanes[1:]}
}

func (b *body) coordinates(in *instruction) value {
	v := b.anyVector(in)
	if len(v.lanes) == 3 {
		return plain(slices.Concat(v.lanes, v.lanes[:1])...)
	}
	return v
}

func (b *body) imageField(image value, field ir.ImageField) *ir.Value {
	return b.EmitImm(ir.OpImageQuery, ir.I32, uint64(field), image.lanes[0])
}

// accessImage takes the sign of integer texels from the image's format, which is a constant once a kernel is specialised.
func (b *body) accessImage(verb string, texel *typ, args ...value) lanes {
	access := func(ending string) func() lanes { return func() lanes { return b.builtin(verb+ending, true, args...) } }
	switch texel.lane {
	case ir.F32:
		return access("f")()
	case ir.F16:
		return access("h")()
	}
	var results []ir.Type
	if verb == "read_image" {
		results = []ir.Type{ir.I32, ir.I32, ir.I32, ir.I32}
	}
	signed := b.DoInt(ir.OpLeU, b.DoInt(ir.OpSub, b.imageField(args[0], ir.ImageChannelType), signedInt8), signedInt32-signedInt8)
	return b.Choose(signed, results, access("i"), access("ui"))
}
