package main

import (
	_ "embed"
	"math"

	"clinker/tests/cl"
)

//go:embed kernels/gemm.cl
var gemmSource string

const (
	gemmTile  = 64
	groupSize = 256
	noNonce   = "#define NONCE 0.0f\n"
	sixSource = `kernel void k(global float *out, global const float *in) {
		float x = in[get_global_id(0)];
		out[get_global_id(0)] = sin(x) + cos(x) + exp(x) + log(x) + pow(x, 1.7f) + tanh(x) + NONCE;
	}`
)

func gemmShape(n int) cl.Range { return cl.Global(n/4, n/4).In(16, 16) }

// gemmElement is element i of the square of a matrix.
func gemmElement(matrix []float32, n, i int) float32 {
	sum := 0.0
	for t := range n {
		sum += float64(matrix[i/n*n+t]) * float64(matrix[t*n+i%n])
	}
	return float32(sum)
}

func sixFunctions(in []float32, i int) float32 {
	x := float64(in[i])
	return float32(math.Sin(x) + math.Cos(x) + math.Exp(x) + math.Log(x) + math.Pow(x, 1.7) + math.Tanh(x))
}

// checked times a kernel whose first argument is its output of count elements.
func checked[T number](w *worker, source string, shape cl.Range, count int, inputs []any, tolerance float64, want func(i int) T) float64 {
	out := w.buffer(count * len(cl.Bytes(make([]T, 1))))
	seconds, _ := w.timeKernel(w.kernel(source, append([]any{out}, inputs...)...), shape)
	verify(download[T](w, out), tolerance, want)
	return seconds
}

var kernelRows = []row{
	{"kernel: triad, 64 Mi floats", triad},
	{"kernel: 3x3 byte blur, 8192²", blur},
	{"kernel: tree reduction, 64 Mi floats", treeReduction},
	{"kernel: work_group_reduce_add, 64 Mi floats", builtInReduction},
	{"kernel: tiled GEMM, 4096³", gemm},
	{"kernel: six math functions, 64 Mi floats", sixMath},
	{"kernel: n-body, 64 Ki bodies", nBody},
	{"kernel: 64-bit hash, 32 Mi keys", hash},
	{"kernel: histogram, 256 MiB", histogram},
	{"kernel: 2,048 multiply-adds each, 16 Mi floats", multiplyAdds},
}

func triad(w *worker) float64 {
	n := w.size(64<<20, 4<<20)
	in := generate(n+1, fraction)
	return checked(w, `kernel void k(global float *a, global const float *b, global const float *c, float scale) {
		size_t i = get_global_id(0);
		a[i] = b[i] + scale * c[i];
	}`, cl.Global(n), n, []any{upload(w, in[:n]), upload(w, in[1:]), float32(3)}, 0,
		func(i int) float32 { return in[i] + 3*in[i+1] })
}

func blur(w *worker) float64 {
	n := w.size(8192, 1024)
	in := generate(n*n, lowByte)
	return checked(w, `kernel void k(global uchar *out, global const uchar *in, int n) {
		int x = get_global_id(0), y = get_global_id(1), sum = 0;
		for (int dy = -1; dy <= 1; dy++)
			for (int dx = -1; dx <= 1; dx++)
				sum += in[clamp(y + dy, 0, n - 1) * n + clamp(x + dx, 0, n - 1)];
		out[y * n + x] = sum / 9;
	}`, cl.Global(n, n), n*n, []any{upload(w, in), int32(n)}, 0, func(i int) byte {
		sum := 0
		for _, pixel := range around(in, n, i, 1) {
			sum += int(pixel)
		}
		return byte(sum / 9)
	})
}

func treeReduction(w *worker) float64 {
	return reduction(w, `kernel void k(global float *out, global const float *in, local float *sums) {
		int l = get_local_id(0);
		sums[l] = in[get_global_id(0)];
		for (int step = get_local_size(0) / 2; step > 0; step /= 2) {
			barrier(CLK_LOCAL_MEM_FENCE);
			if (l < step) sums[l] += sums[l + step];
		}
		if (l == 0) out[get_group_id(0)] = sums[0];
	}`, cl.Local(4*groupSize))
}

func builtInReduction(w *worker) float64 {
	w.options = "-cl-std=CL3.0"
	defer func() { w.options = "" }()
	const source = `kernel void k(global float *out, global const float *in) {
		float sum = work_group_reduce_add(in[get_global_id(0)]);
		if (get_local_id(0) == 0) out[get_group_id(0)] = sum;
	}`
	// A driver may have the function without saying so.
	offered, _ := cl.Info[uint32](w.device, cl.DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT)
	if offered == cl.FALSE && own(w, must(w.context.NewProgram(source))).Build(w.options) != nil {
		return 0
	}
	return reduction(w, source)
}

func reduction(w *worker, source string, more ...any) float64 {
	n := w.size(64<<20, 1<<20)
	in := generate(n, fraction)
	return checked(w, source, cl.Global(n).In(groupSize), n/groupSize, append([]any{upload(w, in)}, more...), 1e-5, func(group int) (sum float32) {
		for _, value := range in[group*groupSize:][:groupSize] {
			sum += value
		}
		return sum
	})
}

func gemm(w *worker) float64 {
	n := w.size(4096, 256)
	in := generate(n*n, fraction)
	return checked(w, noNonce+gemmSource, gemmShape(n), n*n, []any{upload(w, in), upload(w, in), int32(n)}, 1e-4,
		func(i int) float32 { return gemmElement(in, n, i) })
}

func sixMath(w *worker) float64 {
	n := w.size(64<<20, 256<<10)
	in := generate(n, fraction)
	return checked(w, noNonce+sixSource, cl.Global(n), n, []any{upload(w, in)}, 1e-5, func(i int) float32 { return sixFunctions(in, i) })
}

func nBody(w *worker) float64 {
	n := w.size(64<<10, 2<<10)
	in := generate(4*n, fraction)
	return checked(w, `kernel void k(global float4 *out, global const float4 *bodies, int n) {
		local float4 tile[256];
		float4 own = bodies[get_global_id(0)];
		float3 pull = 0;
		for (int t = 0; t < n; t += 256) {
			tile[get_local_id(0)] = bodies[t + get_local_id(0)];
			barrier(CLK_LOCAL_MEM_FENCE);
			for (int j = 0; j < 256; j++) {
				float3 d = tile[j].xyz - own.xyz;
				float inverse = rsqrt(d.x * d.x + d.y * d.y + d.z * d.z + 0.01f);
				pull += d * (tile[j].w * inverse * inverse * inverse);
			}
			barrier(CLK_LOCAL_MEM_FENCE);
		}
		out[get_global_id(0)] = (float4)(pull / n, 0);
	}`, cl.Global(n).In(groupSize), 4*n, []any{upload(w, in), int32(n)}, 1e-3, func(i int) float32 {
		own, pull := in[i&^3:], 0.0
		for j := 0; j < len(in); j += 4 {
			d := [4]float32{in[j] - own[0], in[j+1] - own[1], in[j+2] - own[2]}
			squared := float64(d[0]*d[0] + d[1]*d[1] + d[2]*d[2] + 0.01)
			pull += float64(d[i%4]*in[j+3]) / (squared * math.Sqrt(squared))
		}
		return float32(pull) / float32(n)
	})
}

// multiplyAdds is a test of peak arithmetic in which no two work-items compute the same.
func multiplyAdds(w *worker) float64 {
	const turns = 256
	n := w.size(16<<20, 16<<10)
	in := generate(n, fraction)
	return checked(w, `kernel void k(global float *out, global const float *in, float factor) {
		float x = in[get_global_id(0)];
		float8 v = x * (float8)(0, 1, 2, 3, 4, 5, 6, 7);
		for (int i = 0; i < 256; i++) v = mad(v, factor, x);
		out[get_global_id(0)] = dot(v.lo + v.hi, (float4)(1));
	}`, cl.Global(n), n, []any{upload(w, in), float32(255.0 / 256)}, 1e-4, func(i int) float32 {
		sum := 28 * float64(in[i])
		for range turns {
			sum = sum*255/256 + 8*float64(in[i])
		}
		return float32(sum)
	})
}

func hash(w *worker) float64 {
	n := w.size(32<<20, 512<<10)
	return checked(w, `kernel void k(global ulong *out, ulong seed) {
		ulong x = get_global_id(0) + seed;
		for (int round = 0; round < 32; round++)
			x = (x ^ x >> 29) * 0x9e3779b97f4a7c15ul + round;
		out[get_global_id(0)] = x;
	}`, cl.Global(n), n, []any{uint64(1) << 40}, 0, func(i int) uint64 {
		x := uint64(i) + 1<<40
		for round := range uint64(32) {
			x = (x^x>>29)*0x9e3779b97f4a7c15 + round
		}
		return x
	})
}

func histogram(w *worker) float64 {
	const wordsPerItem = 64
	in := generate(w.size(256<<20, 2<<20), lowByte)
	bins := upload(w, make([]uint32, 256))
	seconds, launches := w.timeKernel(w.kernel(`kernel void k(global uint *bins, global const uint *in, uint words) {
		local uint counts[256];
		counts[get_local_id(0)] = 0;
		barrier(CLK_LOCAL_MEM_FENCE);
		for (uint i = get_global_id(0); i < words; i += get_global_size(0)) {
			uint word = in[i];
			for (int shift = 0; shift < 32; shift += 8) atomic_inc(&counts[word >> shift & 255]);
		}
		barrier(CLK_LOCAL_MEM_FENCE);
		atomic_add(&bins[get_local_id(0)], counts[get_local_id(0)]);
	}`, bins, upload(w, in), uint32(len(in)/4)), cl.Global(len(in)/4/wordsPerItem).In(groupSize))
	var want [256]uint32
	for _, value := range in {
		want[value] += launches
	}
	verify(download[uint32](w, bins), 0, func(i int) uint32 { return want[i] })
	return seconds
}
