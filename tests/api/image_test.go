package api

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/tests/cl"
	"clinker/tests/harness"
)

var (
	rgba8       = cl.ImageFormat{Order: cl.RGBA, Type: cl.UNSIGNED_INT8}
	imageShapes = map[string]cl.ImageDesc{
		"1D":       {Type: cl.MEM_OBJECT_IMAGE1D, Width: 13},
		"1D array": {Type: cl.MEM_OBJECT_IMAGE1D_ARRAY, Width: 13, ArraySize: 5},
		"2D":       {Type: cl.MEM_OBJECT_IMAGE2D, Width: 13, Height: 7},
		"2D array": {Type: cl.MEM_OBJECT_IMAGE2D_ARRAY, Width: 13, Height: 7, ArraySize: 5},
		"3D":       {Type: cl.MEM_OBJECT_IMAGE3D, Width: 13, Height: 7, Depth: 5},
	}
)

func openWithImages(t *testing.T) *harness.Session {
	s := harness.Open(t)
	if harness.Info[uint32](s, s.Device, cl.DEVICE_IMAGE_SUPPORT) == cl.FALSE {
		t.Skip("the device offers no images")
	}
	return s
}

func readPixels(s *harness.Session, image cl.Mem, box cl.Box) []byte {
	s.T.Helper()
	pixels := make([]byte, box.Size[0]*box.Size[1]*box.Size[2]*harness.Must(cl.Query[int]("clGetImageInfo", image, cl.IMAGE_ELEMENT_SIZE))(s))
	s.Do(cl.ReadImage(image, box, 0, 0, pixels).Blocking())
	return pixels
}

// picture is an image of 4-byte pixels, and what it must hold.
type picture struct {
	image        cl.Mem
	whole, inner cl.Box
	model        []uint32
}

// eachInner visits the model's pixels in the inner box, with their places in it and their count so far.
func (p picture) eachInner(visit func(pixel *uint32, x, y, z, index int)) {
	size, origin := p.inner.Size, p.inner.Origin
	for i := range size[0] * size[1] * size[2] {
		x, y, z := i%size[0], i/size[0]%size[1], i/size[0]/size[1]
		visit(&p.model[origin[0]+x+(origin[1]+y+(origin[2]+z)*p.whole.Size[1])*p.whole.Size[0]], x, y, z, i)
	}
}

func forEachPicture(t *testing.T, test func(s *harness.Session, p picture, desc cl.ImageDesc)) {
	s := openWithImages(t)
	for name, desc := range imageShapes {
		for _, placement := range []string{"copy", "alloc+copy", "use"} {
			t.Run(name+", "+placement, func(t *testing.T) {
				s, p := s.For(t), picture{whole: desc.Whole(), inner: desc.Whole()}
				for axis, size := range p.whole.Size {
					if size > 1 {
						p.inner.Origin[axis], p.inner.Size[axis] = 1, size-3
					}
				}
				p.model = cl.Cast[uint32](noise(1, 4*p.whole.Size[0]*p.whole.Size[1]*p.whole.Size[2]))
				host := pages(s, 4*len(p.model))
				copy(host, cl.Bytes(p.model))
				p.image = harness.Own(s.Context.NewImage(placements[placement], rgba8, desc, host))(s)
				test(s, p, desc)
				equalBytes(t, cl.Bytes(p.model), readPixels(s, p.image, p.whole), "the image")
			})
		}
	}
}

func TestImageWriteWithPitches(t *testing.T) {
	forEachPicture(t, func(s *harness.Session, p picture, desc cl.ImageDesc) {
		const row, slice = 16, 16 * 9 // in pixels
		host := cl.Cast[uint32](noise(2, 4*slice*5))
		slicePitch := map[uint32]int{cl.MEM_OBJECT_IMAGE1D_ARRAY: row, cl.MEM_OBJECT_IMAGE2D_ARRAY: slice, cl.MEM_OBJECT_IMAGE3D: slice}[desc.Type]
		s.Do(cl.WriteImage(p.image, p.inner, 4*row, 4*slicePitch, cl.Bytes(host)).Blocking())
		p.eachInner(func(pixel *uint32, x, y, z, _ int) { *pixel = host[x+y*row+z*slice] })
	})
}

func TestImageFill(t *testing.T) {
	forEachPicture(t, func(s *harness.Session, p picture, _ cl.ImageDesc) {
		s.Do(cl.Command{Name: "clEnqueueFillImage", Args: []any{p.image, []uint32{1, 2, 3, 4}, &p.inner.Origin, &p.inner.Size}})
		p.eachInner(func(pixel *uint32, _, _, _, _ int) { *pixel = 0x04030201 })
	})
}

func TestImageCopies(t *testing.T) {
	forEachPicture(t, func(s *harness.Session, p picture, desc cl.ImageDesc) {
		const offset = 3 // in pixels
		data := cl.Cast[uint32](noise(2, 4*(len(p.model)+offset)))
		buffer, back := harness.Buffer(s, data), harness.Buffer(s, make([]uint32, len(data)))
		between, zero := harness.Own(s.Context.NewImage(0, rgba8, desc, nil))(s), new([3]int)
		s.Do(cl.Command{Name: "clEnqueueCopyBufferToImage", Args: []any{buffer, between, 4 * offset, zero, &p.inner.Size}})
		s.Do(cl.Command{Name: "clEnqueueCopyImage", Args: []any{between, p.image, zero, &p.inner.Origin, &p.inner.Size}})
		s.Do(cl.Command{Name: "clEnqueueCopyImageToBuffer", Args: []any{p.image, back, &p.inner.Origin, &p.inner.Size, 4 * offset}})
		want := make([]uint32, len(data))
		p.eachInner(func(pixel *uint32, _, _, _, i int) { *pixel, want[offset+i] = data[offset+i], data[offset+i] })
		assert.Equal(s.T, want, harness.Read[uint32](s, back))
	})
}

func TestImageMap(t *testing.T) {
	forEachPicture(t, func(s *harness.Session, p picture, desc cl.ImageDesc) {
		var row, slice int
		start := harness.Must(cl.Create[uintptr]("clEnqueueMapImage", s.Queue, p.image, true, cl.MAP_READ|cl.MAP_WRITE,
			&p.inner.Origin, &p.inner.Size, &row, &slice, 0, nil, nil))(s)
		if desc.Type == cl.MEM_OBJECT_IMAGE1D_ARRAY {
			row = slice
		}
		p.eachInner(func(pixel *uint32, x, y, z, i int) {
			mapped := cl.Cast[uint32](cl.BytesAt(start+uintptr(4*x+y*row+z*slice), 4))
			require.Equal(s.T, *pixel, mapped[0])
			*pixel, mapped[0] = uint32(i), uint32(i)
		})
		s.Do(cl.Unmap(p.image, cl.BytesAt(start, 1)))
	})
}

func TestEveryImageFormatKeepsItsBytes(t *testing.T) {
	s := openWithImages(t)
	for name, desc := range imageShapes {
		formats := harness.Must(s.Context.ImageFormats(cl.MEM_READ_ONLY, desc.Type))(s)
		for _, kind := range []uint32{cl.UNORM_INT8, cl.UNORM_INT16, cl.SIGNED_INT8, cl.SIGNED_INT16, cl.SIGNED_INT32,
			cl.UNSIGNED_INT8, cl.UNSIGNED_INT16, cl.UNSIGNED_INT32, cl.HALF_FLOAT, cl.FLOAT} {
			assert.Contains(t, formats, cl.ImageFormat{Order: cl.RGBA, Type: kind}, "a required format of %s images", name)
		}
		for _, format := range formats {
			data := noise(1, 16*13*7*5)
			got := readPixels(s, harness.Own(s.Context.NewImage(cl.MEM_READ_ONLY|cl.MEM_COPY_HOST_PTR, format, desc, data))(s), desc.Whole())
			equalBytes(t, data[:len(got)], got, fmt.Sprintf("a %s image of format %#x", name, format))
		}
	}
}

func TestKernelsAndTransfersOnImagesStayInOrder(t *testing.T) {
	s := openWithImages(t)
	mirror := s.Kernel(`kernel void mirror(write_only image2d_t to, read_only image2d_t from) {
		int x = get_global_id(0), y = get_global_id(1);
		write_imageui(to, (int2)(x, y), (read_imageui(from, (int2)(get_image_width(from) - 1 - x, y)) + 1) & 255);
	}`)
	desc := cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE2D, Width: 256, Height: 128}
	want := noise(1, 4*256*128)
	images := []cl.Mem{harness.Own(s.Context.NewImage(0, rgba8, desc, nil))(s), harness.Own(s.Context.NewImage(0, rgba8, desc, nil))(s)}
	s.Do(cl.WriteImage(images[0], desc.Whole(), 0, 0, want).Blocking())
	for range 20 {
		s.OK(mirror.SetArgs(images[1], images[0]))
		s.Do(cl.Launch(mirror, cl.Global(256, 128)))
		slices.Reverse(images)
	}
	for i := range want {
		want[i] += 20
	}
	equalBytes(t, want, readPixels(s, images[0], desc.Whole()), "the image")
}

func TestImageOfABufferSharesItsMemory(t *testing.T) {
	s := openWithImages(t)
	buffer := harness.Buffer(s, make([]uint32, 64))
	image := harness.Own(s.Context.NewImage(0, rgba8, cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE1D_BUFFER, Width: 64, Buffer: buffer}, nil))(s)
	s.Do(cl.Fill(buffer, []byte{1, 2, 3, 4}, 4, 4))
	got := make([]uint32, 8)
	s.Run(s.Kernel(`kernel void k(global uint4 *out, read_only image1d_buffer_t image) {
		out[get_global_id(0)] = read_imageui(image, (int)get_global_id(0));
	}`), cl.Global(2), got, image)
	assert.Equal(t, []uint32{0, 0, 0, 0, 1, 2, 3, 4}, got)

	s.Run(s.Kernel(`kernel void k(write_only image1d_buffer_t image) { write_imageui(image, 63, (uint4)(5, 6, 7, 8)); }`), cl.Global(1), image)
	assert.EqualValues(t, 0x08070605, harness.Read[uint32](s, buffer)[63])
}

// OpenCL requires this format, and Vulkan does not.
func TestBufferImageOfNormalisedShorts(t *testing.T) {
	s := openWithImages(t)
	buffer, format := harness.Buffer(s, []uint16{0, 1, 13107, 65535, 9, 9, 9, 9}), cl.ImageFormat{Order: cl.RGBA, Type: cl.UNORM_INT16}
	image := harness.Own(s.Context.NewImage(0, format, cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE1D_BUFFER, Width: 2, Buffer: buffer}, nil))(s)
	got := make([]float32, 4)
	s.Run(s.Kernel(`kernel void k(global float4 *out, read_only image1d_buffer_t image) { *out = read_imagef(image, 0); }`), cl.Global(1), got, image)
	assert.InDeltaSlice(t, []float32{0, 1.0 / 65535, 0.2, 1}, got, 3e-8)
	s.Run(s.Kernel(`kernel void k(write_only image1d_buffer_t image) { write_imagef(image, 1, (float4)(-1, 0.4f, 1, 7)); }`), cl.Global(1), image)
	assert.Equal(t, []uint16{0, 1, 13107, 65535, 0, 26214, 65535, 65535}, harness.Read[uint16](s, buffer))
}

func TestImageErrors(t *testing.T) {
	r := refusals{openWithImages(t)}
	flat := imageShapes["2D"]
	wide, pitched := flat, flat
	wide.Width, pitched.RowPitch = harness.Info[int](r.Session, r.Device, cl.DEVICE_IMAGE2D_MAX_WIDTH)+1, 64
	r.create(cl.INVALID_IMAGE_FORMAT_DESCRIPTOR, "clCreateImage", r.Context, 0, nil, &flat, nil)
	r.create(cl.INVALID_IMAGE_FORMAT_DESCRIPTOR, "clCreateImage", r.Context, 0, &cl.ImageFormat{Order: 1, Type: 1}, &flat, nil)
	r.create(cl.INVALID_IMAGE_DESCRIPTOR, "clCreateImage", r.Context, 0, &rgba8, nil, nil)
	r.create(cl.INVALID_IMAGE_DESCRIPTOR, "clCreateImage", r.Context, 0, &rgba8, &pitched, nil)
	r.create(cl.INVALID_IMAGE_SIZE, "clCreateImage", r.Context, 0, &rgba8, &wide, nil)
	r.create(cl.INVALID_HOST_PTR, "clCreateImage", r.Context, cl.MEM_USE_HOST_PTR, &rgba8, &flat, nil)
	r.create(cl.INVALID_VALUE, "clCreateSampler", r.Context, true, 0, cl.FILTER_LINEAR)

	image, host := harness.Own(r.Context.NewImage(0, rgba8, flat, nil))(r.Session), make([]byte, page)
	r.enqueue(cl.INVALID_VALUE, cl.ReadImage(image, cl.Box{Origin: [3]int{1, 0, 0}, Size: flat.Whole().Size}, 0, 0, host))
	r.enqueue(cl.INVALID_VALUE, cl.ReadImage(image, cl.Box{Size: [3]int{1, 1, 2}}, 0, 0, host))
	r.enqueue(cl.INVALID_MEM_OBJECT, cl.ReadImage(harness.Buffer(r.Session, host), flat.Whole(), 0, 0, host))
	r.enqueue(cl.INVALID_MEM_OBJECT, cl.Read(image, 0, host[:4]))
}

// The validation layer checks that the device can store each format in the way that the shader declares.
func TestKernelsWriteEveryOfferedOrderOfBufferImage(t *testing.T) {
	s := openWithImages(t)
	kernel := s.Kernel(`kernel void k(write_only image1d_buffer_t image) { write_imagef(image, 0, (float4)1); }`)
	for _, format := range harness.Must(s.Context.ImageFormats(cl.MEM_WRITE_ONLY, cl.MEM_OBJECT_IMAGE1D_BUFFER))(s) {
		if format.Type == cl.UNORM_INT8 {
			buffer := harness.Buffer(s, make([]byte, 4))
			s.Run(kernel, cl.Global(1), harness.Own(s.Context.NewImage(0, format, cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE1D_BUFFER, Width: 1, Buffer: buffer}, nil))(s))
			assert.EqualValues(t, 255, harness.Read[byte](s, buffer)[0], "order %#x", format.Order)
		}
	}
}
