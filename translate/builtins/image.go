package builtins

import (
	"slices"
	"strings"

	"clinker/translate/ir"
	"clinker/translate/target"
)

// imageShape describes a kind of image.
type imageShape struct {
	dim ir.ImageDim
	// axes counts the coordinates before the layer.
	axes int
}

var imageShapes = [...]imageShape{
	Image1D: {ir.Image1D, 1}, Image1DBuffer: {ir.Image1DBuffer, 1}, Image1DArray: {ir.Image1DArray, 1},
	Image2D: {ir.Image2D, 2}, Image2DArray: {ir.Image2DArray, 2}, Image3D: {ir.Image3D, 3},
}

func (s imageShape) layered() bool { return s.dim.Coordinates() > s.axes }

// position is the type of the image's coordinates.
func (s imageShape) position(k Kind) Type {
	return vector(k, vector(k, s.dim.Coordinates()).storedLanes())
}

// texelKinds are named by the endings of read_image and write_image.
var texelKinds = map[string]Kind{"f": Float, "h": Half, "i": Int, "ui": UInt}

func (s *set) image() {
	if !strings.Contains(s.name, "_image") {
		return
	}
	for kind := Image1D; kind <= Image3D; kind++ {
		for access := ReadOnly; access <= ReadWrite; access++ {
			image := Type{Kind: kind, Lanes: 1, Access: access}
			s.imageQuery(image)
			s.imageAccess(image)
			if access == ReadOnly {
				s.imageIntrinsic(image)
			}
		}
	}
}

func (s *set) imageQuery(image Type) {
	add := func(result Type, fields ...ir.ImageField) {
		s.add(Int, func(c *call) []*ir.Value {
			lanes := make([]*ir.Value, len(fields))
			for i, field := range fields {
				lanes[i] = c.Resize(c.imageField(field), result.Kind.lane(), false)
			}
			return c.padded(lanes, result.Lanes)
		}, result, image)
	}
	extents := []ir.ImageField{ir.ImageWidth, ir.ImageHeight, ir.ImageDepth}
	switch shape := imageShapes[image.Kind]; {
	case s.name == "get_image_width":
		add(scalar(Int), ir.ImageWidth)
	case s.name == "get_image_height" && shape.axes >= 2:
		add(scalar(Int), ir.ImageHeight)
	case s.name == "get_image_depth" && shape.axes == 3:
		add(scalar(Int), ir.ImageDepth)
	case s.name == "get_image_dim" && shape.axes >= 2:
		add(vector(Int, vector(Int, shape.axes).storedLanes()), extents[:shape.axes]...)
	case s.name == "get_image_array_size" && shape.layered():
		add(sizeT, ir.ImageLayers)
	case s.name == "get_image_channel_data_type":
		add(scalar(Int), ir.ImageChannelType)
	case s.name == "get_image_channel_order":
		add(scalar(Int), ir.ImageChannelOrder)
	case s.name == "__raw_image_size":
		add(vector(Int, 3), extents[:shape.axes]...)
	}
}

func (c *call) imageField(field ir.ImageField) *ir.Value {
	return c.EmitImm(ir.OpImageQuery, ir.I32, uint64(field), c.arg(0))
}

func (s *set) imageAccess(image Type) {
	verb, ending, _ := strings.Cut(s.name, "_image")
	kind, known := texelKinds[ending]
	if !known || !s.offers(kind) {
		return
	}
	shape, texel := imageShapes[image.Kind], vector(kind, 4)
	if verb == "write" && image.Access != ReadOnly {
		s.add(kind, writeImage, void, image, shape.position(Int), texel)
	}
	if verb == "read" && image.Access != WriteOnly {
		s.add(kind, func(c *call) []*ir.Value { return c.narrowTexel(c.fetch(c.args[1])) }, texel, image, shape.position(Int))
	}
	if verb == "read" && image.Access == ReadOnly && image.Kind != Image1DBuffer {
		s.add(kind, readSampled, texel, image, scalar(Sampler), shape.position(Int))
		s.add(kind, readSampled, texel, image, scalar(Sampler), shape.position(Float))
	}
}

// imageIntrinsic declares what library/image/sample.cl is built on. Each takes three axes and a layer.
func (s *set) imageIntrinsic(image Type) {
	ending, fetches := strings.CutPrefix(s.name, "__raw_image_fetch_")
	if texel, rest := cutType(ending); fetches && texel.Kind != Void && rest == "" {
		s.add(texel.Kind, func(c *call) []*ir.Value { return c.fetch(c.withLayer(c.args[1], c.arg(2))) },
			vector(texel.Kind, 4), image, vector(Int, 3), scalar(Int))
	}
	if s.name == "__raw_image_sample" {
		s.add(Float, func(c *call) []*ir.Value {
			return c.accessImage(ir.OpImageSample, slices.Concat(c.args[1], c.coordinates(c.withLayer(c.args[2], c.arg(3)))))
		}, vector(Float, 4), image, scalar(UInt), vector(Float, 3), scalar(Float))
	}
}

func (c *call) imageShape() imageShape { return imageShapes[c.Params[0].Kind] }

func (c *call) withLayer(axes []*ir.Value, layer *ir.Value) []*ir.Value {
	return slices.Concat(axes[:c.imageShape().axes], one(layer))
}

// coordinates makes a position into the three that the IR takes.
func (c *call) coordinates(position []*ir.Value) []*ir.Value {
	return c.padded(position[:c.imageShape().dim.Coordinates()], 3)
}

// texelKind is the type of the channels that the device reads and writes.
func (c *call) texelKind() Kind {
	if c.kind == Half {
		return Float
	}
	return c.kind
}

func (c *call) narrowTexel(texel []*ir.Value) []*ir.Value {
	return each(texel, func(x *ir.Value) *ir.Value { return convertFloat(c.Builder, x, c.kind.lane()) })
}

func (c *call) accessImage(op ir.Op, operands []*ir.Value) []*ir.Value {
	var flags ir.Flags
	if c.kind == UInt {
		flags = ir.Unsigned
	}
	return c.Image(op, c.imageShape().dim, c.texelKind().lane(), flags, slices.Concat(c.args[0], operands)...)
}

func (c *call) fetch(position []*ir.Value) []*ir.Value {
	return c.accessImage(ir.OpImageFetch, c.coordinates(position))
}

func writeImage(c *call) []*ir.Value {
	texel := each(c.args[2], func(x *ir.Value) *ir.Value {
		if c.kind.isFloat() {
			return convertFloat(c.Builder, x, ir.F32)
		}
		return routine{name: "fit_channel", kind: c.kind}.callForOne(c.Builder, ir.I32, x, c.imageField(ir.ImageChannelType))
	})
	return c.accessImage(ir.OpImageWrite, slices.Concat(c.coordinates(c.args[1]), texel))
}

func readSampled(c *call) []*ir.Value {
	shape, kind, position := c.imageShape(), c.texelKind(), c.args[2]
	r := routine{"read_at_int", kind, []string{
		"V=" + vector(kind, 4).name(), "FETCH=__raw_image_fetch_" + kind.String(), "IMAGE=" + c.Params[0].Kind.String(),
		numberMacro("AXES", shape.axes), "FILTERING=" + filtering(c.env.Target, kind),
	}}
	if c.Params[2].Kind == Float {
		r.name = "read_at_float"
	}
	layer, layers := c.Const(position[0].Type, 0), c.Int(ir.I32, 1)
	if shape.layered() {
		layer, layers = position[shape.axes], c.imageField(ir.ImageLayers)
	}
	args := slices.Concat(c.args[0], c.args[1], c.padded(position[:shape.axes], 3), []*ir.Value{layer, layers})
	return c.narrowTexel(r.apply(c.Builder, kind.lane(), 4, args))
}

// filtering says which linear reads are left to the device's sampler.
func filtering(t *target.Target, texel Kind) string {
	switch {
	case texel != Float:
		return "NO_FILTER"
	case t.CPU:
		// Its sampler is code like ours, but with weights of only 8 bits.
		return "OWN_FILTER"
	case t.Driver == target.NVIDIA:
		return "DEVICE_FILTER"
	}
	return "DEVICE_FILTER_WHERE_REQUIRED"
}
