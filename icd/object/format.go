package object

import (
	"encoding/binary"
	"math"
	"slices"

	"clinker/icd/cl"
	"clinker/vk"
)

// Format is a cl_image_format.
type Format struct{ Order, Type uint32 }

type channelOrder struct {
	order    uint32
	channels vk.Channels
	// components says which of red, green, blue and alpha each channel holds.
	components []int
	// swizzle takes the channels back to components, where Vulkan has no format of this order.
	swizzle vk.Swizzle
	stores  storing
	// accepts says which types go with the order. Nil accepts all.
	accepts func(*channelType) bool
}

// storing says when kernels can write an order.
type storing uint8

const (
	always storing = iota
	// unnamed orders have no format in SPIR-V, so the device must store without knowing one.
	unnamed
	never
)

func notInteger(t *channelType) bool { return !t.integer }
func oneByte(t *channelType) bool    { return t.bytes == 1 }
func unorm8(t *channelType) bool     { return t.kind == cl.UNORM_INT8 }

var channelOrders = []channelOrder{
	{cl.R, vk.R, []int{0}, "", always, nil},
	{cl.RG, vk.RG, []int{0, 1}, "", always, nil},
	{cl.RGBA, vk.RGBA, []int{0, 1, 2, 3}, "", always, nil},
	{cl.BGRA, vk.BGRA, []int{2, 1, 0, 3}, "", unnamed, oneByte},
	{cl.LUMINANCE, vk.R, []int{0}, "rrr1", unnamed, notInteger},
	{cl.INTENSITY, vk.R, []int{0}, "rrrr", unnamed, notInteger},
	{cl.A, vk.R, []int{3}, "000r", never, nil},
	{cl.RA, vk.RG, []int{0, 3}, "r00g", never, nil},
	{cl.ARGB, vk.RGBA, []int{3, 0, 1, 2}, "gbar", never, oneByte},
	{cl.ABGR, vk.RGBA, []int{3, 2, 1, 0}, "abgr", never, oneByte},
	{cl.SRGBA, vk.RGBA, []int{0, 1, 2, 3}, "", never, unorm8},
	{cl.SBGRA, vk.BGRA, []int{2, 1, 0, 3}, "", never, unorm8},
}

func (f Format) isSRGB() bool { return f.Order == cl.SRGBA || f.Order == cl.SBGRA }

func encodeSRGB(component uint32) uint32 {
	linear := float64(math.Float32frombits(component))
	if linear > 0.0031308 {
		return math.Float32bits(float32(1.055*math.Pow(linear, 1/2.4) - 0.055))
	}
	return math.Float32bits(float32(12.92 * linear))
}

type channelType struct {
	kind     uint32
	encoding vk.Encoding
	bytes    int
	integer  bool
	// pack converts a component of a fill colour.
	pack func(component uint32) uint32
}

var channelTypes = []channelType{
	{cl.UNORM_INT8, vk.Unorm8, 1, false, normalised(0, math.MaxUint8)},
	{cl.SNORM_INT8, vk.Snorm8, 1, false, normalised(math.MinInt8, math.MaxInt8)},
	{cl.UNSIGNED_INT8, vk.Uint8, 1, true, unsigned(math.MaxUint8)},
	{cl.SIGNED_INT8, vk.Sint8, 1, true, signed(math.MaxInt8)},
	{cl.UNORM_INT16, vk.Unorm16, 2, false, normalised(0, math.MaxUint16)},
	{cl.SNORM_INT16, vk.Snorm16, 2, false, normalised(math.MinInt16, math.MaxInt16)},
	{cl.UNSIGNED_INT16, vk.Uint16, 2, true, unsigned(math.MaxUint16)},
	{cl.SIGNED_INT16, vk.Sint16, 2, true, signed(math.MaxInt16)},
	{cl.HALF_FLOAT, vk.Float16, 2, false, half},
	{cl.UNSIGNED_INT32, vk.Uint32, 4, true, unsigned(math.MaxUint32)},
	{cl.SIGNED_INT32, vk.Sint32, 4, true, signed(math.MaxInt32)},
	{cl.FLOAT, vk.Float32, 4, false, unsigned(math.MaxUint32)},
}

func unsigned(most uint32) func(uint32) uint32 {
	return func(component uint32) uint32 { return min(component, most) }
}

func signed(most int32) func(uint32) uint32 {
	return func(component uint32) uint32 { return uint32(max(min(int32(component), most), -most-1)) }
}

func normalised(least, most float32) func(uint32) uint32 {
	return func(component uint32) uint32 {
		scaled := float64(max(min(math.Float32frombits(component)*most, most), least))
		if math.IsNaN(scaled) {
			return 0
		}
		return uint32(int32(math.RoundToEven(scaled)))
	}
}

// half rounds a float to the nearest half. A carry out of the fraction raises the exponent.
func half(component uint32) uint32 {
	const infinity, quietNaN, smallestNormal, firstTooLarge = 0x7c00, 0x7e00, 0x1p-14, 65520
	sign, magnitude := component>>16&0x8000, math.Abs(float64(math.Float32frombits(component)))
	switch {
	case math.IsNaN(magnitude):
		return sign | quietNaN
	case magnitude >= firstTooLarge:
		return sign | infinity
	}
	exponent := math.Ilogb(max(magnitude, smallestNormal))
	return sign | (uint32(exponent+14)<<10 + uint32(math.RoundToEven(math.Ldexp(magnitude, 10-exponent))))
}

func (f Format) parts() (order *channelOrder, kind *channelType) {
	if i := slices.IndexFunc(channelOrders, func(o channelOrder) bool { return o.order == f.Order }); i >= 0 {
		order = &channelOrders[i]
	}
	if i := slices.IndexFunc(channelTypes, func(t channelType) bool { return t.kind == f.Type }); i >= 0 {
		kind = &channelTypes[i]
	}
	return order, kind
}

func (f Format) vulkan() vk.Format {
	order, kind := f.parts()
	switch {
	case order == nil || kind == nil || order.accepts != nil && !order.accepts(kind):
		return 0
	case f.isSRGB():
		return vk.FormatOf(order.channels, vk.SRGB8)
	}
	return vk.FormatOf(order.channels, kind.encoding)
}

// viewed is the format in which a device sees an image, or a texel buffer.
func (f Format) viewed(d *vk.PhysicalDevice, texelBuffer bool) vk.Format {
	if texelBuffer {
		f.Type = d.Target.TexelBufferType(f.Order, f.Type)
	}
	return f.vulkan()
}

// TexelBytes is the size of a texel of a supported format.
func (f Format) TexelBytes() uint64 {
	order, kind := f.parts()
	return uint64(len(order.components) * kind.bytes)
}

// Texel converts a fill colour, of four floats or four integers, to a supported format.
func (f Format) Texel(colour [4]uint32) []byte {
	order, kind := f.parts()
	if f.isSRGB() {
		colour = [4]uint32{encodeSRGB(colour[0]), encodeSRGB(colour[1]), encodeSRGB(colour[2]), colour[3]}
	}
	var texel []byte
	for _, component := range order.components {
		texel = binary.LittleEndian.AppendUint32(texel, kind.pack(colour[component]))[:len(texel)+kind.bytes]
	}
	return texel
}

// Supports reports whether all devices that have images can use a format, for a type of image and memory flags.
func (c *Context) Supports(f Format, imageType uint32, flags uint64) bool {
	if f.vulkan() == 0 {
		return false
	}
	order, kind := f.parts()
	texelBuffer, both := imageType == cl.MEM_OBJECT_IMAGE1D_BUFFER, flags&cl.MEM_KERNEL_READ_AND_WRITE != 0
	needs := vk.Fetched
	if !kind.integer && flags&cl.MEM_WRITE_ONLY == 0 {
		needs |= vk.Filtered
	}
	stores := both || flags&cl.MEM_READ_ONLY == 0
	if stores {
		needs |= vk.Stored
	}
	// Vulkan swizzles neither texel buffers nor storage images.
	if stores && order.stores == never || order.swizzle != "" && (texelBuffer || both) {
		return false
	}
	if stores && order.stores == unnamed {
		if needs |= vk.WrittenUnnamed; both {
			needs |= vk.ReadUnnamed
		}
	}
	return c.HasImages() && !slices.ContainsFunc(c.Devices, func(d *Device) bool {
		return d.FormatUses(f.viewed(d.PhysicalDevice, texelBuffer), texelBuffer)&needs != needs
	})
}

// HasImages reports whether any of the context's devices has images.
func (c *Context) HasImages() bool {
	return slices.ContainsFunc(c.Devices, func(d *Device) bool { return d.Target.Images })
}

// Formats lists the formats that Supports accepts.
func (c *Context) Formats(imageType uint32, flags uint64) (formats []Format) {
	for _, order := range channelOrders {
		for _, kind := range channelTypes {
			if f := (Format{order.order, kind.kind}); c.Supports(f, imageType, flags) {
				formats = append(formats, f)
			}
		}
	}
	return formats
}
