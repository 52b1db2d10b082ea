package main

import (
	"hash/crc32"
	"math"
	"slices"

	"clinker/tests/cl"
)

// Kernels on odd, small and large sizes.
var oddRows = []row{
	{"odd size: Sobel, 7001 x 5003", sobel},
	{"odd size: 3x3 median, 6000 x 4000", median3x3},
	{"odd size: 5x5 convolution, 3841 x 2161", convolution},
	{"odd size: ELL sparse product, 3,000,017 rows", sparseELL},
	{"odd size: plain transpose, 5003 x 7001", plainTranspose},
	{"odd size: sort within groups, 8 Mi words", groupSort},
	{"odd size: nearest of 24 centres, 5,000,011 points", nearestCentre},
	{"odd size: CRC-32 of 2,000,003 records", recordCRC},
	{"odd size: fixed-point Mandelbrot, 3000 x 2000", mandelbrot},
	{"odd size: step of 5,000,000 particle structs", particles},
	{"odd size: softmax of 50,000 rows of 300", softmax},
	{"odd size: saxpy, 1,000 floats", saxpy(1000, 1000)},
	{"odd size: saxpy, 100,003 floats", saxpy(100_003, 100_003)},
	{"odd size: saxpy, 50,000,017 floats", saxpy(50_000_017, 1_000_003)},
}

func roundUp(size, step int) int { return (size + step - 1) / step * step }

// around gives the pixels of a square around pixel i, row by row, with the edges repeated.
func around[T any](image []T, width, i, radius int) (pixels []T) {
	for dy := -radius; dy <= radius; dy++ {
		for dx := -radius; dx <= radius; dx++ {
			pixels = append(pixels, image[clamp(i/width+dy, len(image)/width)*width+clamp(i%width+dx, width)])
		}
	}
	return pixels
}

const pixelAt = "#define AT(dx, dy) in[clamp(y + (dy), 0, height - 1) * width + clamp(x + (dx), 0, width - 1)]\n"

func sobel(w *worker) float64 {
	width, height := w.size(7001, 701), w.size(5003, 503)
	in := generate(width*height, lowByte)
	return checked(w, pixelAt+`kernel void k(global uchar *out, global const uchar *in, int width, int height) {
		int x = get_global_id(0), y = get_global_id(1);
		if (x >= width || y >= height) return;
		int across = AT(1, -1) + 2 * AT(1, 0) + AT(1, 1) - AT(-1, -1) - 2 * AT(-1, 0) - AT(-1, 1);
		int down = AT(-1, 1) + 2 * AT(0, 1) + AT(1, 1) - AT(-1, -1) - 2 * AT(0, -1) - AT(1, -1);
		out[y * width + x] = min((abs(across) + abs(down)) / 4, 255u);
	}`, cl.Global(roundUp(width, 16), roundUp(height, 16)).In(16, 16), len(in), []any{upload(w, in), int32(width), int32(height)}, 0, func(i int) byte {
		across, down := 0, 0
		for j, pixel := range around(in, width, i, 1) {
			across += int(pixel) * (j%3 - 1) * (1 + j/3%2)
			down += int(pixel) * (j/3 - 1) * (1 + j%3%2)
		}
		return byte(min((max(across, -across)+max(down, -down))/4, 255))
	})
}

func median3x3(w *worker) float64 {
	width, height := w.size(6000, 600), w.size(4000, 400)
	in := generate(width*height, lowByte)
	return checked(w, pixelAt+`kernel void k(global uchar *out, global const uchar *in, int width, int height) {
		int x = get_global_id(0), y = get_global_id(1);
		uchar v[9];
		for (int i = 0; i < 9; i++) v[i] = AT(i % 3 - 1, i / 3 - 1);
		for (int i = 0; i < 5; i++)
			for (int j = i + 1; j < 9; j++) {
				uchar low = min(v[i], v[j]);
				v[j] = max(v[i], v[j]);
				v[i] = low;
			}
		out[y * width + x] = v[4];
	}`, cl.Global(width, height), len(in), []any{upload(w, in), int32(width), int32(height)}, 0, func(i int) byte {
		return slices.Sorted(slices.Values(around(in, width, i, 1)))[4]
	})
}

func convolution(w *worker) float64 {
	width, height := w.size(3841, 481), w.size(2161, 271)
	in, weights := generate(width*height, fraction), generate(25, fraction)
	return checked(w, pixelAt+`kernel void k(global float *out, global const float *in, global const float *weights, int width, int height) {
		int x = get_global_id(0), y = get_global_id(1);
		float sum = 0;
		for (int j = 0; j < 5; j++)
			for (int i = 0; i < 5; i++) sum += weights[j * 5 + i] * AT(i - 2, j - 2);
		out[y * width + x] = sum;
	}`, cl.Global(width, height), len(in), []any{upload(w, in), upload(w, weights), int32(width), int32(height)}, 1e-5, func(i int) (sum float32) {
		for j, pixel := range around(in, width, i, 2) {
			sum += weights[j] * pixel
		}
		return sum
	})
}

func sparseELL(w *worker) float64 {
	const perRow = 7
	n := w.size(3_000_017, 100_003)
	values, x, columns := generate(perRow*n, fraction), generate(n, fraction), nearColumns(perRow*n, n, func(entry int) int { return entry % n })
	return checked(w, `kernel void k(global float *y, global const int *columns, global const float *values, global const float *x, int n, int perRow) {
		int row = get_global_id(0);
		if (row < n) {
			float sum = 0;
			for (int j = 0; j < perRow; j++) sum += values[j * n + row] * x[columns[j * n + row]];
			y[row] = sum;
		}
	}`, cl.Global(roundUp(n, 128)).In(128), n, []any{upload(w, columns), upload(w, values), upload(w, x), int32(n), int32(perRow)}, 1e-5, func(row int) (sum float32) {
		for j := row; j < perRow*n; j += n {
			sum += values[j] * x[columns[j]]
		}
		return sum
	})
}

func plainTranspose(w *worker) float64 {
	width, height := w.size(5003, 503), w.size(7001, 701)
	in := generate(width*height, word)
	return checked(w, `kernel void k(global uint *out, global const uint *in) {
		size_t x = get_global_id(0), y = get_global_id(1);
		out[x * get_global_size(1) + y] = in[y * get_global_size(0) + x];
	}`, cl.Global(width, height), len(in), []any{upload(w, in)}, 0, func(i int) uint32 { return in[i%height*width+i/height] })
}

func groupSort(w *worker) float64 {
	const group = 128
	n := w.size(8<<20, 64<<10)
	in := generate(n, word)
	return checked(w, `kernel void k(global uint *out, global const uint *in, local uint *keys) {
		int l = get_local_id(0);
		uint own = in[get_global_id(0)];
		for (int block = 2; block <= get_local_size(0); block <<= 1)
			for (int distance = block >> 1; distance > 0; distance >>= 1) {
				keys[l] = own;
				barrier(CLK_LOCAL_MEM_FENCE);
				uint other = keys[l ^ distance];
				own = ((l & distance) == 0) == ((l & block) == 0) ? min(own, other) : max(own, other);
				barrier(CLK_LOCAL_MEM_FENCE);
			}
		out[get_global_id(0)] = own;
	}`, cl.Global(n).In(group), n, []any{upload(w, in), cl.Local(4 * group)}, 0, func(i int) uint32 {
		return slices.Sorted(slices.Values(in[i-i%group:][:group]))[i%group]
	})
}

func nearestCentre(w *worker) float64 {
	const centres, features = 24, 6
	n, whole := w.size(5_000_011, 20_011), func(random uint32) float32 { return float32(random % 256) }
	points, means := generate(n*features, whole), generate(centres*features, whole)
	return checked(w, `kernel void k(global uint *out, global const float *points, global const float *means, int n, int centres, int features) {
		int i = get_global_id(0), best = 0;
		float least = FLT_MAX;
		if (i >= n) return;
		for (int c = 0; c < centres; c++) {
			float sum = 0;
			for (int f = 0; f < features; f++) {
				float d = points[f * n + i] - means[c * features + f];
				sum += d * d;
			}
			if (sum < least) least = sum, best = c;
		}
		out[i] = best;
	}`, cl.Global(roundUp(n, groupSize)), n, []any{upload(w, points), upload(w, means), int32(n), int32(centres), int32(features)}, 0, func(i int) uint32 {
		sums := make([]float32, centres)
		for j, mean := range means {
			d := points[j%features*n+i] - mean
			sums[j/features] += d * d
		}
		return uint32(slices.Index(sums, slices.Min(sums)))
	})
}

func recordCRC(w *worker) float64 {
	const length = 37
	n := w.size(2_000_003, 30_011)
	in := generate(n*length, lowByte)
	return checked(w, `kernel void k(global uint *out, global const uchar *in, global const uint *table, uint length) {
		global const uchar *p = in + get_global_id(0) * length, *end = p + length;
		uint crc = ~0u;
		while (p < end) crc = table[(crc ^ *p++) & 255] ^ crc >> 8;
		out[get_global_id(0)] = ~crc;
	}`, cl.Global(n), n, []any{upload(w, in), upload(w, crc32.IEEETable[:]), uint32(length)}, 0, func(i int) uint32 {
		return crc32.ChecksumIEEE(in[i*length:][:length])
	})
}

func mandelbrot(w *worker) float64 {
	width, height := w.size(3000, 300), w.size(2000, 200)
	step := 3 << 12 / width
	return checked(w, `kernel void k(global uchar *out, int step) {
		int cx = get_global_id(0) * step - 8192, cy = get_global_id(1) * step - 4096, x = 0, y = 0, turn = 0;
		for (; turn < 255 && x * x + y * y <= 4 << 24; turn++) {
			int next = ((x * x - y * y) >> 12) + cx;
			y = (x * y >> 11) + cy;
			x = next;
		}
		out[get_global_id(1) * get_global_size(0) + get_global_id(0)] = turn;
	}`, cl.Global(width, height), width*height, []any{int32(step)}, 0, func(i int) (turn byte) {
		for x, y := 0, 0; turn < 255 && x*x+y*y <= 4<<24; turn++ {
			x, y = (x*x-y*y)>>12+i%width*step-8192, x*y>>11+i/width*step-4096
		}
		return turn
	})
}

func particles(w *worker) float64 {
	const floats = 7
	n := w.size(5_000_000, 100_000)
	in := generate(n*floats, fraction)
	return checked(w, `typedef struct { float position[3], velocity[3], mass; } particle;
	kernel void k(global particle *out, global const particle *in, float dt) {
		particle p = in[get_global_id(0)];
		for (int d = 0; d < 3; d++) {
			p.velocity[d] -= dt * p.position[d] / p.mass;
			p.position[d] += dt * p.velocity[d];
		}
		out[get_global_id(0)] = p;
	}`, cl.Global(n), len(in), []any{upload(w, in), float32(0.125)}, 1e-5, func(i int) float32 {
		p := [floats]float32(in[i-i%floats:])
		for d := range 3 {
			p[3+d] -= 0.125 * p[d] / p[6]
			p[d] += 0.125 * p[3+d]
		}
		return p[i%floats]
	})
}

func saxpy(onGPU, onCPU int) func(*worker) float64 {
	return func(w *worker) float64 {
		n := w.size(onGPU, onCPU)
		in := generate(n+1, fraction)
		return checked(w, `kernel void k(global float *z, float a, global const float *x, global const float *y, int n) {
			int i = get_global_id(0);
			if (i < n) z[i] = a * x[i] + y[i];
		}`, cl.Global(roundUp(n, 64)).In(64), n, []any{float32(2), upload(w, in[:n]), upload(w, in[1:]), int32(n)}, 0,
			func(i int) float32 { return 2*in[i] + in[i+1] })
	}
}

func softmax(w *worker) float64 {
	const length = 300
	rows := w.size(50_000, 500)
	in := generate(rows*length, fraction)
	return checked(w, `kernel void k(global float *out, global const float *in, int length) {
		local float sums[64];
		int l = get_local_id(0);
		in += get_group_id(0) * length, out += get_group_id(0) * length;
		sums[l] = 0;
		for (int j = l; j < length; j += 64) sums[l] += exp(in[j]);
		for (int step = 32; step > 0; step >>= 1) {
			barrier(CLK_LOCAL_MEM_FENCE);
			if (l < step) sums[l] += sums[l + step];
		}
		barrier(CLK_LOCAL_MEM_FENCE);
		for (int j = l; j < length; j += 64) out[j] = length * exp(in[j]) / sums[0];
	}`, cl.Global(rows*64).In(64), len(in), []any{upload(w, in), int32(length)}, 1e-5, func(i int) float32 {
		sum := 0.0
		for _, x := range in[i-i%length:][:length] {
			sum += math.Exp(float64(x))
		}
		return float32(length * math.Exp(float64(in[i])) / sum)
	})
}
