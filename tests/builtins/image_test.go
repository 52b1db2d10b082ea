package builtins_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/tests/cl"
	"clinker/tests/harness"
)

// picture is an image of one float channel. Each texel is its own index plus 1.
type picture struct {
	name  string
	desc  cl.ImageDesc
	sizes []int
	// layered makes the last of sizes a count of layers.
	layered bool
}

var pictures = []picture{
	{"image1d_t", cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE1D, Width: 8}, []int{8}, false},
	{"image1d_array_t", cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE1D_ARRAY, Width: 4, ArraySize: 3}, []int{4, 3}, true},
	{"image2d_t", cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE2D, Width: 8, Height: 2}, []int{8, 2}, false},
	{"image2d_array_t", cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE2D_ARRAY, Width: 2, Height: 4, ArraySize: 3}, []int{2, 4, 3}, true},
	{"image3d_t", cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE3D, Width: 2, Height: 4, Depth: 2}, []int{2, 4, 2}, false},
}

type sampling struct {
	normalized         bool
	addressing, filter uint32
}

// tap is one texel along an axis, which may be outside the image, and its weight.
type tap struct {
	at     int
	weight float64
}

func (m sampling) taps(u float64, size int) []tap {
	if m.normalized {
		u *= float64(size)
	}
	taps := []tap{{int(math.Floor(u)), 1}}
	if m.filter == cl.FILTER_LINEAR {
		first := math.Floor(u - 0.5)
		taps = []tap{{int(first), first + 1.5 - u}, {int(first) + 1, u - 0.5 - first}}
	}
	for i := range taps {
		at := &taps[i].at
		switch twice := 2 * size; m.addressing {
		case cl.ADDRESS_CLAMP_TO_EDGE:
			*at = max(0, min(*at, size-1))
		case cl.ADDRESS_REPEAT:
			*at = (*at%size + size) % size
		case cl.ADDRESS_MIRRORED_REPEAT:
			*at = (*at%twice + twice) % twice
			*at = min(*at, twice-1-*at)
		}
	}
	return taps
}

// sample reads the part of the picture that starts at index, along the axes up to and including axis.
func (p picture) sample(m sampling, position []float32, axis, index int) float64 {
	if axis < 0 {
		return float64(index + 1)
	}
	size, u := p.sizes[axis], float64(position[axis])
	taps := m.taps(u, size)
	if p.layered && axis == len(p.sizes)-1 {
		taps = []tap{{max(0, min(int(math.RoundToEven(u)), size-1)), 1}}
	}
	var sum float64
	for _, t := range taps {
		if t.at >= 0 && t.at < size {
			sum += t.weight * p.sample(m, position, axis-1, index*size+t.at)
		}
	}
	return sum
}

func openWithImages(t *testing.T) *harness.Session {
	s := harness.Open(t)
	if harness.Info[uint32](s, s.Device, cl.DEVICE_IMAGE_SUPPORT) == 0 {
		t.Skip("the device has no images")
	}
	return s
}

func TestSampling(t *testing.T) {
	const reads = 256
	s, random := openWithImages(t), rand.New(rand.NewPCG(3, 4))
	modes := []sampling{
		{false, cl.ADDRESS_CLAMP, cl.FILTER_NEAREST}, {true, cl.ADDRESS_CLAMP_TO_EDGE, cl.FILTER_NEAREST},
		{true, cl.ADDRESS_REPEAT, cl.FILTER_NEAREST}, {true, cl.ADDRESS_MIRRORED_REPEAT, cl.FILTER_NEAREST},
		{true, cl.ADDRESS_CLAMP, cl.FILTER_LINEAR}, {false, cl.ADDRESS_CLAMP_TO_EDGE, cl.FILTER_LINEAR},
		{true, cl.ADDRESS_REPEAT, cl.FILTER_LINEAR}, {true, cl.ADDRESS_MIRRORED_REPEAT, cl.FILTER_LINEAR},
	}
	texels := make([]float32, 24)
	for i := range texels {
		texels[i] = float32(i + 1)
	}
	for _, p := range pictures {
		image := harness.Own(s.Context.NewImage(cl.MEM_READ_ONLY|cl.MEM_COPY_HOST_PTR, cl.ImageFormat{Order: cl.R, Type: cl.FLOAT}, p.desc, cl.Bytes(texels)))(s)
		kernel := s.Kernel(fmt.Sprintf(`kernel void sample(global float4 *data, read_only %s image, sampler_t sampler) {
			data[get_global_id(0)] = read_imagef(image, sampler, data[get_global_id(0)].%s);
		}`, p.name, []string{"x", "xy", "xyzw"}[len(p.sizes)-1]))
		for _, m := range modes {
			// Odd 64ths are never on an edge, and give weights that any sampler holds exactly.
			positions := make([]float32, 4*reads)
			for i := range positions {
				positions[i] = float32(2*random.IntN(160)-127) / 64
				if !m.normalized {
					positions[i] *= 4
				}
			}
			colors := append([]float32(nil), positions...)
			s.Run(kernel, cl.Global(reads), colors, image, harness.Own(s.Context.NewSampler(m.normalized, m.addressing, m.filter))(s))
			for i := 0; i < len(colors); i += 4 {
				want := []float64{p.sample(m, positions[i:], len(p.sizes)-1, 0), 0, 0, 1}
				require.InDeltaSlice(t, want, colors[i:i+4], 0.1, "%s, %+v, at %v", p.name, m, positions[i:i+3])
			}
		}
	}
}

// checkRamp filters an image that runs from -1 to 1, at a position that is an expression in the work-item's id.
func checkRamp(t *testing.T, desc cl.ImageDesc, channelType uint32, texels []byte, imageType, position string) {
	s := openWithImages(t)
	image := harness.Own(s.Context.NewImage(cl.MEM_READ_ONLY|cl.MEM_COPY_HOST_PTR, cl.ImageFormat{Order: cl.R, Type: channelType}, desc, texels))(s)
	got, want := make([]float32, 1000), make([]float32, 1000)
	for i := range want {
		want[i] = float32(i)/500 - 1
	}
	s.Run(s.Kernel(`kernel void k(global float *out, read_only `+imageType+` image) {
		const sampler_t linear = CLK_FILTER_LINEAR | CLK_ADDRESS_CLAMP_TO_EDGE;
		out[get_global_id(0)] = read_imagef(image, linear, `+position+`).x;
	}`), cl.Global(len(got)), got, image)
	assert.InDeltaSlice(t, want, got, 1e-5)
}

func TestFilteringSignedBytesIsPrecise(t *testing.T) {
	desc := cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE1D, Width: 2}
	checkRamp(t, desc, cl.SNORM_INT8, cl.Bytes([]int8{-127, 127}), "image1d_t", "0.5f + get_global_id(0) / 1000.0f")
}

func TestFilteringBetweenSlicesIsPrecise(t *testing.T) {
	desc := cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE3D, Width: 1, Height: 1, Depth: 3}
	checkRamp(t, desc, cl.FLOAT, cl.Bytes([]float32{-1, 0, 1}), "image3d_t", "(float4)(0.5f + get_global_id(0) / 500.0f)")
}

func TestIntegerTexelsSaturateAndHaveABorder(t *testing.T) {
	s := openWithImages(t)
	desc := cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE2D, Width: 3, Height: 2}
	image := harness.Own(s.Context.NewImage(cl.MEM_READ_WRITE, cl.ImageFormat{Order: cl.RGBA, Type: cl.SIGNED_INT8}, desc, nil))(s)
	program := s.Build(`
	kernel void write(write_only image2d_t image) {
		int2 at = (int2)(get_global_id(0), get_global_id(1));
		write_imagei(image, at, (int4)(at, 300, -300));
	}
	constant sampler_t bordered = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST, edged = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
	kernel void read(global int4 *out, read_only image2d_t image) {
		out[0] = read_imagei(image, (int2)(1, 1));
		out[1] = read_imagei(image, bordered, (int2)(3, 1));
		out[2] = read_imagei(image, edged, (int2)(9, -9));
		out[3] = (int4)(get_image_dim(image), get_image_channel_order(image), get_image_channel_data_type(image));
	}`)
	out := make([]int32, 16)
	s.Run(s.KernelOf(program, "write"), cl.Global(3, 2), image)
	s.Run(s.KernelOf(program, "read"), cl.Global(1), out, image)
	assert.Equal(t, []int32{1, 1, 127, -128, 0, 0, 0, 0, 2, 0, 127, -128, 3, 2, cl.RGBA, cl.SIGNED_INT8}, out)
}
