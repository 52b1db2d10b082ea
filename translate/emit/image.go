package emit

import (
	"slices"

	"clinker/spirv"
	"clinker/translate/ir"
	"clinker/translate/lower"
	"clinker/translate/target"
)

// Binding is one descriptor.
type Binding struct {
	Kind BindingKind
	// Param is the number of an image's parameter.
	Param int
	// Sampler holds a sampler's CLK_ address and filter bits. Its coordinates are always normalised.
	Sampler uint32
}

// BindingKind is a descriptor's type.
type BindingKind uint8

// The kinds of binding.
const (
	SampledImage BindingKind = iota
	StorageImage
	UniformTexelBuffer
	StorageTexelBuffer
	SamplerBinding
)

// imageShape is how SPIR-V spells an ImageDim, and the capabilities that it needs when sampled and when stored to.
type imageShape struct {
	dim, arrayed     uint32
	sampled, storage spirv.Capability
}

var imageShapes = [...]imageShape{
	ir.Image1D:       {spirv.Dim1D, 0, spirv.CapabilitySampled1D, spirv.CapabilityImage1D},
	ir.Image1DArray:  {spirv.Dim1D, 1, spirv.CapabilitySampled1D, spirv.CapabilityImage1D},
	ir.Image1DBuffer: {spirv.DimBuffer, 0, spirv.CapabilitySampledBuffer, spirv.CapabilityImageBuffer},
	ir.Image2D:       {spirv.Dim2D, 0, spirv.CapabilityShader, spirv.CapabilityShader},
	ir.Image2DArray:  {spirv.Dim2D, 1, spirv.CapabilityShader, spirv.CapabilityShader},
	ir.Image3D:       {spirv.Dim3D, 0, spirv.CapabilityShader, spirv.CapabilityShader},
}

func (e *emitter) image(v *ir.Value) {
	index := int(v.Args[0].Imm)
	param := e.k.Params[index]
	texel, signed := e.k.BoundFormat(index).Texel()
	component := e.typeOf(texel)
	if signed {
		component = e.Type(spirv.OpTypeInt, 32, 1)
	}
	asStorage := param.Access != ir.ReadOnly || v.Op == ir.OpImageFetch && e.prefersStorage(index)
	imageType, image := e.loadImage(index, component, asStorage)
	stored, computed := e.vectorOf(component, 4), e.vectorOf(e.typeOf(texel), 4)
	recast := func(to, value spirv.ID) spirv.ID {
		if signed {
			return e.do(spirv.OpBitcast, to, value)
		}
		return value
	}
	coordinates := func(first int) spirv.ID { return e.pack(v.Args[first : first+param.Dim.Coordinates()]) }
	var shared []uint32
	if e.k.Target.MemoryModel && e.k.Synchronizes {
		shared = []uint32{spirv.ImageOperandNonPrivateTexel}
	}

	var read spirv.ID
	switch {
	case v.Op == ir.OpImageWrite:
		e.code.Add(spirv.OpImageWrite, append([]uint32{image, coordinates(1), recast(stored, e.pack(v.Args[4:]))}, shared...)...)
		return
	case v.Op == ir.OpImageSample:
		const normalizedCoordinates = 1
		samplerType := e.Type(spirv.OpTypeSampler)
		sampler, _ := e.bind(Binding{Kind: SamplerBinding, Sampler: uint32(v.Args[1].Imm) &^ normalizedCoordinates}, samplerType)
		both := e.do(spirv.OpSampledImage, e.Type(spirv.OpTypeSampledImage, imageType), image, e.do(spirv.OpLoad, samplerType, sampler))
		read = e.do(spirv.OpImageSampleExplicitLod, stored, both, coordinates(2), spirv.ImageOperandLod, e.constant(ir.F32, 0))
	case asStorage:
		read = e.do(spirv.OpImageRead, stored, append([]uint32{image, coordinates(1)}, shared...)...)
	case param.Dim == ir.Image1DBuffer:
		read = e.do(spirv.OpImageFetch, stored, image, coordinates(1))
	default:
		read = e.do(spirv.OpImageFetch, stored, image, coordinates(1), spirv.ImageOperandLod, e.word(0))
	}
	e.unpack(recast(computed, read), v.Results)
}

// prefersStorage reports whether a read-only image is better bound as a storage image, whose view has no swizzle.
func (e *emitter) prefersStorage(index int) bool {
	_, plain := storageColumns[e.k.Facts.Args[index].ChannelOrder]
	return e.k.Target.ReadsFasterAsStorage() && plain && e.k.Params[index].Dim != ir.Image1DBuffer && len(e.k.Params) <= target.FullProfileStorageImages
}

func (e *emitter) loadImage(index int, component spirv.ID, asStorage bool) (imageType, image spirv.ID) {
	param := e.k.Params[index]
	shape := imageShapes[param.Dim]
	binding, capability, sampled, format := Binding{Kind: SampledImage, Param: index}, shape.sampled, uint32(1), uint32(spirv.FormatUnknown)
	if asStorage {
		binding.Kind, capability, sampled, format = StorageImage, shape.storage, 2, e.storageFormat(index)
	}
	if param.Dim == ir.Image1DBuffer {
		binding.Kind += UniformTexelBuffer - SampledImage
	}
	e.Require(capability)
	imageType = e.Type(spirv.OpTypeImage, component, shape.dim, 0, shape.arrayed, 0, sampled, format)
	variable, fresh := e.bind(binding, imageType)
	switch {
	case !fresh || !asStorage:
	case e.k.Access[index] == lower.Writes:
		e.Decorate(variable, spirv.DecorationNonReadable)
	case e.k.Access[index] == lower.Reads:
		e.Decorate(variable, spirv.DecorationNonWritable)
	case e.k.Synchronizes && !e.k.Target.MemoryModel:
		e.Decorate(variable, spirv.DecorationCoherent)
	}
	return imageType, e.do(spirv.OpLoad, imageType, variable)
}

func (e *emitter) bind(binding Binding, t spirv.ID) (variable spirv.ID, fresh bool) {
	if i := slices.Index(e.Bindings, binding); i >= 0 {
		return e.resources[i], false
	}
	variable = e.variable(spirv.StorageUniformConstant, t)
	e.Decorate(variable, spirv.DecorationDescriptorSet, 0)
	e.Decorate(variable, spirv.DecorationBinding, uint32(len(e.Bindings)))
	e.Bindings, e.resources = append(e.Bindings, binding), append(e.resources, variable)
	return variable, true
}

// storageFormats gives the formats of one, two and four channels for each cl_channel_type.
var storageFormats = map[uint32][3]uint32{
	0x10d0: {spirv.FormatR8Snorm, spirv.FormatRg8Snorm, spirv.FormatRgba8Snorm},
	0x10d1: {spirv.FormatR16Snorm, spirv.FormatRg16Snorm, spirv.FormatRgba16Snorm},
	0x10d2: {spirv.FormatR8, spirv.FormatRg8, spirv.FormatRgba8},
	0x10d3: {spirv.FormatR16, spirv.FormatRg16, spirv.FormatRgba16},
	0x10d7: {spirv.FormatR8i, spirv.FormatRg8i, spirv.FormatRgba8i},
	0x10d8: {spirv.FormatR16i, spirv.FormatRg16i, spirv.FormatRgba16i},
	0x10d9: {spirv.FormatR32i, spirv.FormatRg32i, spirv.FormatRgba32i},
	0x10da: {spirv.FormatR8ui, spirv.FormatRg8ui, spirv.FormatRgba8ui},
	0x10db: {spirv.FormatR16ui, spirv.FormatRg16ui, spirv.FormatRgba16ui},
	0x10dc: {spirv.FormatR32ui, spirv.FormatRg32ui, spirv.FormatRgba32ui},
	0x10dd: {spirv.FormatR16f, spirv.FormatRg16f, spirv.FormatRgba16f},
	0x10de: {spirv.FormatR32f, spirv.FormatRg32f, spirv.FormatRgba32f},
}

// storageColumns gives the column of storageFormats for CL_R, CL_RG and CL_RGBA.
var storageColumns = map[uint32]int{0x10b0: 0, 0x10b2: 1, 0x10b5: 2}

// storageFormat declares a format only where the device needs one and SPIR-V has a name for it.
func (e *emitter) storageFormat(index int) uint32 {
	facts, t := e.k.BoundFormat(index), e.k.Target
	reads, writes := e.k.Access[index]&lower.Reads != 0, e.k.Access[index]&lower.Writes != 0
	// What a device says of its images need not hold for its texel buffers.
	texels := e.k.Params[index].Dim == ir.Image1DBuffer
	if column, ok := storageColumns[facts.ChannelOrder]; ok && (texels || reads && !t.ReadWithoutFormat || writes && !t.WriteWithoutFormat) {
		e.Require(spirv.CapabilityStorageImageExtendedFormats)
		return storageFormats[facts.ChannelType][column]
	}
	if reads {
		e.Require(spirv.CapabilityStorageImageReadWithoutFormat)
	}
	if writes {
		e.Require(spirv.CapabilityStorageImageWriteWithoutFormat)
	}
	return spirv.FormatUnknown
}
