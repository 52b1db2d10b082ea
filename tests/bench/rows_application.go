package main

import (
	"math"
	"math/bits"

	"clinker/tests/cl"
)

// Kernels as applications write them, on round sizes.
var applicationRows = []row{
	{"kernel: Jacobi step, 8192²", jacobi},
	{"kernel: 7-point stencil, 384³", stencil3D},
	{"kernel: CSR sparse product, 2 Mi rows", sparseCSR},
	{"kernel: matrix times vector, 8192²", matrixVector},
	{"kernel: block scan, 32 Mi words", blockScan},
	{"kernel: bitonic merge step, 32 Mi words", bitonicStep},
	{"kernel: tiled transpose, 8192²", tiledTranspose},
	{"kernel: 17-tap row filter, 8192 x 4096", rowFilter},
	{"kernel: RGBA to grey, 64 Mi pixels", toGrey},
	{"kernel: ChaCha20, 2 Mi blocks", chaCha},
	{"kernel: radix-2 FFT pass, 16 Mi points", fftPass},
	{"kernel: Black-Scholes, 16 Mi options", blackScholes},
}

func word(random uint32) uint32 { return random }

func clamp(x, size int) int { return min(max(x, 0), size-1) }

func jacobi(w *worker) float64 {
	n := w.size(8192, 1024)
	in := generate(n*n, fraction)
	return checked(w, `kernel void k(global float *out, global const float *in, int n) {
		int x = get_global_id(0), y = get_global_id(1), i = y * n + x;
		if (x == 0 || y == 0 || x == n - 1 || y == n - 1) out[i] = in[i];
		else out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
	}`, cl.Global(n, n), n*n, []any{upload(w, in), int32(n)}, 1e-6, func(i int) float32 {
		if min(i%n, i/n) == 0 || max(i%n, i/n) == n-1 {
			return in[i]
		}
		return (in[i-1] + in[i+1] + in[i-n] + in[i+n]) / 4
	})
}

func stencil3D(w *worker) float64 {
	n := w.size(384, 96)
	m := n + 2
	in := generate(m*m*m, fraction)
	return checked(w, `kernel void k(global float *restrict out, global const float *restrict in, uint n) {
		size_t x = get_global_id(0), y = get_global_id(1), z = get_global_id(2), m = n + 2, i = ((z + 1) * m + y + 1) * m + x + 1;
		out[(z * n + y) * n + x] = in[i - 1] + in[i + 1] + in[i - m] + in[i + m] + in[i - m * m] + in[i + m * m] - 6 * in[i];
	}`, cl.Global(n, n, n).In(32, 4, 1), n*n*n, []any{upload(w, in), uint32(n)}, 1e-5, func(at int) float32 {
		i := ((at/n/n+1)*m+at/n%n+1)*m + at%n + 1
		return in[i-1] + in[i+1] + in[i-m] + in[i+m] + in[i-m*m] + in[i+m*m] - 6*in[i]
	})
}

// nearColumns gives each of so many entries a column near its row's diagonal.
func nearColumns(entries, n int, rowOf func(entry int) int) []uint32 {
	columns := generate(entries, word)
	for i, random := range columns {
		columns[i] = uint32(min(rowOf(i)+int(random%1024), n-1))
	}
	return columns
}

func sparseCSR(w *worker) float64 {
	n := w.size(2<<20, 64<<10)
	starts := make([]uint32, n+1)
	for i, random := range generate(n, word) {
		starts[i+1] = starts[i] + 1 + random%15
	}
	entries := int(starts[n])
	values, x, columns := generate(entries, fraction), generate(n, fraction), nearColumns(entries, n, func(entry int) int { return entry / 8 })
	return checked(w, `kernel void k(global float *y, global const uint *starts, global const uint *columns, global const float *values, global const float *x) {
		size_t row = get_global_id(0);
		float sum = 0;
		for (uint j = starts[row]; j < starts[row + 1]; j++) sum += values[j] * x[columns[j]];
		y[row] = sum;
	}`, cl.Global(n), n, []any{upload(w, starts), upload(w, columns), upload(w, values), upload(w, x)}, 1e-5, func(row int) (sum float32) {
		for j := starts[row]; j < starts[row+1]; j++ {
			sum += values[j] * x[columns[j]]
		}
		return sum
	})
}

func matrixVector(w *worker) float64 {
	n := w.size(8192, 1024)
	matrix, x := generate(n*n, fraction), generate(n, fraction)
	return checked(w, `kernel void k(global float *y, global const float *matrix, global const float *x, int n) {
		local float partial[128];
		int l = get_local_id(0), row = get_group_id(0);
		float sum = 0;
		for (int j = l; j < n; j += 128) sum += matrix[row * n + j] * x[j];
		partial[l] = sum;
		for (int step = 64; step; step >>= 1) {
			barrier(CLK_LOCAL_MEM_FENCE);
			if (l < step) partial[l] += partial[l + step];
		}
		if (l == 0) y[row] = partial[0];
	}`, cl.Global(n*128).In(128), n, []any{upload(w, matrix), upload(w, x), int32(n)}, 1e-4, func(row int) (sum float32) {
		for j := range n {
			sum += matrix[row*n+j] * x[j]
		}
		return sum
	})
}

func blockScan(w *worker) float64 {
	n := w.size(32<<20, 256<<10)
	in := generate(n, word)
	return checked(w, `kernel void k(global uint *out, global const uint *in, local uint *sums) {
		uint l = get_local_id(0), own = in[get_global_id(0)];
		for (uint step = 1; step < get_local_size(0); step *= 2) {
			sums[l] = own;
			barrier(CLK_LOCAL_MEM_FENCE);
			if (l >= step) own += sums[l - step];
			barrier(CLK_LOCAL_MEM_FENCE);
		}
		out[get_global_id(0)] = own;
	}`, cl.Global(n).In(groupSize), n, []any{upload(w, in), cl.Local(4 * groupSize)}, 0, func(i int) (sum uint32) {
		for _, value := range in[i-i%groupSize : i+1] {
			sum += value
		}
		return sum
	})
}

func bitonicStep(w *worker) float64 {
	const distance, block = 1 << 10, 1 << 14
	n := w.size(32<<20, 1<<20)
	in := generate(n, word)
	return checked(w, `kernel void k(global uint *out, global const uint *in, uint distance, uint block) {
		uint pair = get_global_id(0), low = 2 * pair - (pair & (distance - 1)), a = in[low], b = in[low + distance];
		bool swap = (a > b) == ((low & block) == 0);
		out[low] = swap ? b : a;
		out[low + distance] = swap ? a : b;
	}`, cl.Global(n/2), n, []any{upload(w, in), uint32(distance), uint32(block)}, 0, func(i int) uint32 {
		if (i&distance == 0) == (i&block == 0) {
			return min(in[i], in[i^distance])
		}
		return max(in[i], in[i^distance])
	})
}

func tiledTranspose(w *worker) float64 {
	n := w.size(8192, 1024)
	in := generate(n*n, fraction)
	return checked(w, `kernel void k(global float *out, global const float *in, uint n) {
		local float tile[16][17];
		uint x = get_local_id(0), y = get_local_id(1);
		tile[y][x] = in[get_global_id(1) * n + get_global_id(0)];
		barrier(CLK_LOCAL_MEM_FENCE);
		out[(get_group_id(0) * 16 + y) * n + get_group_id(1) * 16 + x] = tile[x][y];
	}`, cl.Global(n, n).In(16, 16), n*n, []any{upload(w, in), uint32(n)}, 0, func(i int) float32 { return in[i%n*n+i/n] })
}

func rowFilter(w *worker) float64 {
	const radius = 8
	width := w.size(8192, 512)
	in, weights := generate(width*width/2, fraction), generate(2*radius+1, fraction)
	return checked(w, `kernel void k(global float *out, global const float *in, constant float *weights, int width, int radius) {
		int x = get_global_id(0), row = get_global_id(1) * width;
		float sum = 0;
		for (int d = -radius; d <= radius; d++) sum += weights[d + radius] * in[row + clamp(x + d, 0, width - 1)];
		out[row + x] = sum;
	}`, cl.Global(width, width/2), len(in), []any{upload(w, in), upload(w, weights), int32(width), int32(radius)}, 1e-5, func(i int) (sum float32) {
		for d, weight := range weights {
			sum += weight * in[i-i%width+clamp(i%width+d-radius, width)]
		}
		return sum
	})
}

func toGrey(w *worker) float64 {
	n := w.size(64<<20, 1<<20)
	in := generate(4*n, lowByte)
	return checked(w, `kernel void k(global uchar *out, global const uchar4 *in) {
		int4 p = convert_int4(in[get_global_id(0)]);
		out[get_global_id(0)] = convert_uchar_sat(mad24(p.x, 77, mad24(p.y, 150, mad24(p.z, 29, 128))) >> 8);
	}`, cl.Global(n), n, []any{upload(w, in)}, 0, func(i int) byte {
		return byte((int(in[4*i])*77 + int(in[4*i+1])*150 + int(in[4*i+2])*29 + 128) >> 8)
	})
}

func chaCha(w *worker) float64 {
	n, key := w.size(2<<20, 32<<10), generate(16, word)
	return checked(w, `void quarter(uint *s, int a, int b, int c, int d) {
		s[a] += s[b]; s[d] = rotate(s[d] ^ s[a], 16u); s[c] += s[d]; s[b] = rotate(s[b] ^ s[c], 12u);
		s[a] += s[b]; s[d] = rotate(s[d] ^ s[a], 8u);  s[c] += s[d]; s[b] = rotate(s[b] ^ s[c], 7u);
	}
	kernel void k(global uint *out, constant uint *key) {
		uint s[16];
		for (int i = 0; i < 16; i++) s[i] = key[i];
		s[12] = get_global_id(0);
		for (int round = 0; round < 10; round++) {
			for (int i = 0; i < 4; i++) quarter(s, i, 4 + i, 8 + i, 12 + i);
			for (int i = 0; i < 4; i++) quarter(s, i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4);
		}
		for (int i = 0; i < 16; i++) out[i * get_global_size(0) + get_global_id(0)] = s[i];
	}`, cl.Global(n).In(128), 16*n, []any{upload(w, key)}, 0, func(at int) uint32 {
		s := [16]uint32(key)
		s[12] = uint32(at % n)
		for step := range 80 {
			i, skew := step%4, step/4%2
			lanes := [4]int{i, 4 + (i+skew)%4, 8 + (i+2*skew)%4, 12 + (i+3*skew)%4}
			for j, turn := range []int{16, 12, 8, 7} {
				sum, addend, mixed := lanes[j%2*2], lanes[j%2*2+1], lanes[3-j%2*2]
				s[sum] += s[addend]
				s[mixed] = bits.RotateLeft32(s[mixed]^s[sum], turn)
			}
		}
		return s[at/n]
	})
}

func fftPass(w *worker) float64 {
	const span = 1 << 12
	n := w.size(16<<20, 256<<10)
	in := generate(2*n, fraction)
	return checked(w, `kernel void k(global float2 *out, global const float2 *in, int span) {
		int i = get_global_id(0), k = i & (span - 1), j = 2 * i - k;
		float2 a = in[i], b = in[i + get_global_size(0)];
		float c, s = sincos(-M_PI_F * k / span, &c);
		b = (float2)(b.x * c - b.y * s, b.x * s + b.y * c);
		out[j] = a + b;
		out[j + span] = a - b;
	}`, cl.Global(n/2), 2*n, []any{upload(w, in), int32(span)}, 1e-5, func(at int) float32 {
		points, j := cl.Cast[complex64](in), at/2
		i := j/(2*span)*span + j%span
		sine, cosine := math.Sincos(-math.Pi * float64(j%(2*span)) / span)
		point := points[i] + points[i+n/2]*complex64(complex(cosine, sine))
		return [2]float32{real(point), imag(point)}[at%2]
	})
}

func blackScholes(w *worker) float64 {
	n := w.size(16<<20, 128<<10)
	in := generate(n+2, fraction)
	return checked(w, `float normal(float d) { return 0.5f * erfc(-d * M_SQRT1_2_F); }
	kernel void k(global float *call, global const float *price, global const float *strike, global const float *years, float rate, float volatility) {
		int i = get_global_id(0);
		float spread = volatility * sqrt(years[i]);
		float d = (log(price[i] / strike[i]) + (rate + 0.5f * volatility * volatility) * years[i]) / spread;
		call[i] = price[i] * normal(d) - strike[i] * exp(-rate * years[i]) * normal(d - spread);
	}`, cl.Global(n), n, []any{upload(w, in[:n]), upload(w, in[1:]), upload(w, in[2:]), float32(0.02), float32(0.3)}, 1e-5, func(i int) float32 {
		price, strike, years := float64(in[i]), float64(in[i+1]), float64(in[i+2])
		spread := 0.3 * math.Sqrt(years)
		d := (math.Log(price/strike) + 0.065*years) / spread
		return float32(price*math.Erfc(-d/math.Sqrt2)-strike*math.Exp(-0.02*years)*math.Erfc((spread-d)/math.Sqrt2)) / 2
	})
}
