package main

import (
	"math"

	"clinker/tests/cl"
)

var imageRows = []row{
	{"image: 3x3 mean of float4, 4000 x 3000", withImages(imageMean)},
	{"image: bilinear zoom of bytes, to 6000 x 4000", withImages(imageZoom)},
	{"image: 1 Mi rays of 64 steps through a volume", withImages(volumeRays)},
	{"image: create, write in a kernel and release, 512²", withImages(imageLifetime)},
}

func withImages(run func(*worker) float64) func(*worker) float64 {
	return func(w *worker) float64 {
		if must(cl.Info[uint32](w.device, cl.DEVICE_IMAGE_SUPPORT)) == cl.FALSE {
			return 0
		}
		return run(w)
	}
}

var floatTexels = cl.ImageFormat{Order: cl.RGBA, Type: cl.FLOAT}

func plane(width, height int) cl.ImageDesc {
	return cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE2D, Width: width, Height: height}
}

func uploadImage[T any](w *worker, format cl.ImageFormat, desc cl.ImageDesc, channels []T) cl.Mem {
	return own(w, must(w.context.NewImage(cl.MEM_COPY_HOST_PTR, format, desc, cl.Bytes(channels))))
}

func (w *worker) downloadFloatTexels(image cl.Mem, desc cl.ImageDesc) []float32 {
	channels := make([]float32, 4*desc.Width*desc.Height)
	check(w.queue.Do(cl.ReadImage(image, desc.Whole(), 0, 0, cl.Bytes(channels)).Blocking()))
	return channels
}

func imageMean(w *worker) float64 {
	desc := plane(w.size(4000, 400), w.size(3000, 304))
	in := generate(4*desc.Width*desc.Height, fraction)
	out := uploadImage(w, floatTexels, desc, in)
	seconds, _ := w.timeKernel(w.kernel(`kernel void k(write_only image2d_t out, read_only image2d_t in) {
		const sampler_t nearest = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
		int2 at = (int2)(get_global_id(0), get_global_id(1));
		float4 sum = 0;
		for (int y = -1; y <= 1; y++)
			for (int x = -1; x <= 1; x++) sum += read_imagef(in, nearest, at + (int2)(x, y));
		write_imagef(out, at, sum * (1 / 9.0f));
	}`, out, uploadImage(w, floatTexels, desc, in)), cl.Global(desc.Width, desc.Height).In(16, 8))
	verify(w.downloadFloatTexels(out, desc), 1e-5, func(i int) (sum float32) {
		for tap := range 9 {
			x, y := i/4%desc.Width+tap%3-1, i/4/desc.Width+tap/3-1
			sum += in[4*(max(0, min(y, desc.Height-1))*desc.Width+max(0, min(x, desc.Width-1)))+i%4]
		}
		return sum / 9
	})
	return seconds
}

// interpolated filters the first channel of normalised bytes, with so many bytes from one texel to the next on each axis.
func interpolated(texels []byte, strides []int, at ...float64) float64 {
	if len(at) == 0 {
		return float64(texels[0]) / 255
	}
	first, share := math.Modf(at[0] - 0.5)
	texels = texels[int(first)*strides[0]:]
	return (1-share)*interpolated(texels, strides[1:], at[1:]...) + share*interpolated(texels[strides[0]:], strides[1:], at[1:]...)
}

func imageZoom(w *worker) float64 {
	width, height := w.size(6000, 608), w.size(4000, 400)
	in := generate(4*width*height, lowByte)
	image := uploadImage(w, cl.ImageFormat{Order: cl.RGBA, Type: cl.UNORM_INT8}, plane(width, height), in)
	return checked(w, `kernel void k(global float *out, read_only image2d_t in) {
		const sampler_t linear = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
		int x = get_global_id(0), y = get_global_id(1);
		out[y * get_image_width(in) + x] = read_imagef(in, linear, (float2)(x, y) * 0.75f + 1).x;
	}`, cl.Global(width, height).In(16, 8), width*height, []any{image}, 0.02, func(i int) float32 {
		return float32(interpolated(in, []int{4, 4 * width}, float64(i%width)*0.75+1, float64(i/width)*0.75+1))
	})
}

func volumeRays(w *worker) float64 {
	const side, steps = 272, 64
	rays, in := w.size(1024, 64), generate(side*side*side, lowByte)
	image := uploadImage(w, cl.ImageFormat{Order: cl.R, Type: cl.UNORM_INT8}, cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE3D, Width: side, Height: side, Depth: side}, in)
	return checked(w, `kernel void k(global float *out, read_only image3d_t in, int steps) {
		const sampler_t linear = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
		float4 at = (float4)(get_global_id(0), get_global_id(1), 0, 0) / 4 + 1;
		float sum = 0;
		for (int i = 0; i < steps; i++, at += (float4)(0.125f, 0.1875f, 1.375f, 0)) sum += read_imagef(in, linear, at).x;
		out[get_global_id(1) * get_global_size(0) + get_global_id(0)] = sum / steps;
	}`, cl.Global(rays, rays).In(16, 8), rays*rays, []any{image, int32(steps)}, 0.01, func(i int) float32 {
		sum := 0.0
		for step := 0.0; step < steps; step++ {
			sum += interpolated(in, []int{1, side, side * side}, float64(i%rays)/4+1+0.125*step, float64(i/rays)/4+1+0.1875*step, 1+1.375*step)
		}
		return float32(sum / steps)
	})
}

func imageLifetime(w *worker) float64 {
	desc := plane(w.size(512, 128), w.size(512, 128))
	kernel := w.kernel(`kernel void k(write_only image2d_t out) {
		write_imagef(out, (int2)(get_global_id(0), get_global_id(1)), (float4)get_global_id(1));
	}`)
	written := func() cl.Mem {
		image := must(w.context.NewImage(0, floatTexels, desc, nil))
		check(kernel.SetArgs(image))
		check(w.queue.Do(cl.Launch(kernel, cl.Global(desc.Width, desc.Height))))
		check(w.queue.Finish())
		return image
	}
	seconds := measureEach(func() { check(cl.Release(written())) })
	verify(w.downloadFloatTexels(own(w, written()), desc), 0, func(i int) float32 { return float32(i / 4 / desc.Width) })
	return seconds
}
