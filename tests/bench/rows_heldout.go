package main

import (
	"math"
	"slices"

	"clinker/tests/cl"
)

// Kernels that the compiler is not tuned on, to show whether the tuning carries over. One that leads to a change moves to another group.
var heldOutRows = []row{
	{"held out: 3x3 max pooling, 96 planes of 501²", maxPooling},
	{"held out: Floyd-Warshall step, 5,001 nodes", floydWarshall},
	{"held out: binary search, 10,000,019 keys", binarySearch},
	{"held out: Monte Carlo, 1,000,003 walkers", monteCarlo},
	{"held out: RGB bytes to planes, 5001 x 3333", toPlanes},
	{"held out: layer norm of 30,001 rows of 700", layerNorm},
}

func maxPooling(w *worker) float64 {
	planes, side := w.size(96, 12), w.size(501, 251)
	in, pooled := generate(planes*side*side, fraction), side/2
	n := planes * pooled * pooled
	return checked(w, `kernel void k(global float *out, global const float *in, int n, int side, int pooled, int window) {
		int i = get_global_id(0);
		if (i >= n) return;
		int x = i % pooled * 2, y = i / pooled % pooled * 2, plane = i / pooled / pooled;
		float best = -FLT_MAX;
		for (int v = y; v < min(y + window, side); v++)
			for (int u = x; u < min(x + window, side); u++) best = fmax(best, in[(plane * side + v) * side + u]);
		out[i] = best;
	}`, cl.Global(roundUp(n, groupSize)).In(groupSize), n, []any{upload(w, in), int32(n), int32(side), int32(pooled), int32(3)}, 0, func(i int) float32 {
		return slices.Max(around(in[i/pooled/pooled*side*side:][:side*side], side, (i/pooled%pooled*2+1)*side+i%pooled*2+1, 1))
	})
}

func floydWarshall(w *worker) float64 {
	const through = 77
	n := w.size(5001, 701)
	in := generate(n*n, func(random uint32) uint32 { return random >> 8 })
	return checked(w, `kernel void k(global uint *out, global const uint *in, uint n, uint through) {
		uint x = get_global_id(0), y = get_global_id(1);
		if (x < n && y < n) out[y * n + x] = min(in[y * n + x], in[y * n + through] + in[through * n + x]);
	}`, cl.Global(roundUp(n, 32), roundUp(n, 8)).In(32, 8), n*n, []any{upload(w, in), uint32(n), uint32(through)}, 0, func(i int) uint32 {
		return min(in[i], in[i-i%n+through]+in[through*n+i%n])
	})
}

func binarySearch(w *worker) float64 {
	n := w.size(10_000_019, 100_019)
	keys, sorted := generate(n, word), slices.Sorted(slices.Values(generate(90_001, word)))
	return checked(w, `kernel void k(global uint *out, global const uint *keys, uint n, global const uint *sorted, uint length) {
		size_t i = get_global_id(0);
		if (i >= n) return;
		uint low = 0, high = length, key = keys[i];
		while (low < high) {
			uint middle = (low + high) / 2;
			if (sorted[middle] < key) low = middle + 1; else high = middle;
		}
		out[i] = low;
	}`, cl.Global(roundUp(n, 128)).In(128), n, []any{upload(w, keys), uint32(n), upload(w, sorted), uint32(len(sorted))}, 0, func(i int) uint32 {
		place, _ := slices.BinarySearch(sorted, keys[i])
		return uint32(place)
	})
}

func monteCarlo(w *worker) float64 {
	const throws = 500
	n := w.size(1_000_003, 10_003)
	return checked(w, `kernel void k(global uint *out, uint n, int throws) {
		uint i = get_global_id(0), state = i + 1, hits = 0;
		for (int t = 0; t < throws; t++) {
			state ^= state << 13; state ^= state >> 17; state ^= state << 5;
			float2 p = (float2)(state >> 22, state & 1023) / 1024;
			hits += dot(p, p) < 1;
		}
		if (i < n) out[i] = hits;
	}`, cl.Global(roundUp(n, 64)).In(64), n, []any{uint32(n), int32(throws)}, 0, func(i int) (hits uint32) {
		state := uint32(i + 1)
		for range throws {
			state ^= state << 13
			state ^= state >> 17
			state ^= state << 5
			if x, y := state>>22, state&1023; x*x+y*y < 1<<20 {
				hits++
			}
		}
		return hits
	})
}

func toPlanes(w *worker) float64 {
	width, height := w.size(5001, 501), w.size(3333, 333)
	n := width * height
	in := generate(3*n, lowByte)
	return checked(w, `kernel void k(global float *out, global const uchar *in, int width, int height) {
		int x = get_global_id(0), y = get_global_id(1), i = y * width + x;
		if (x >= width || y >= height) return;
		float3 p = (convert_float3(vload3(i, in)) - 128) * (1 / 64.0f);
		out[i] = p.x, out[width * height + i] = p.y, out[2 * width * height + i] = p.z;
	}`, cl.Global(roundUp(width, 16), roundUp(height, 16)).In(16, 16), 3*n, []any{upload(w, in), int32(width), int32(height)}, 0, func(i int) float32 {
		return (float32(in[i%n*3+i/n]) - 128) / 64
	})
}

func layerNorm(w *worker) float64 {
	const length = 700
	rows := w.size(30_001, 301)
	in, gains := generate(rows*length, fraction), generate(length, fraction)
	return checked(w, `float total(local float *parts, float own) {
		int l = get_local_id(0);
		barrier(CLK_LOCAL_MEM_FENCE);
		parts[l] = own;
		for (int step = 64; step > 0; step /= 2) {
			barrier(CLK_LOCAL_MEM_FENCE);
			if (l < step) parts[l] += parts[l + step];
		}
		barrier(CLK_LOCAL_MEM_FENCE);
		return parts[0];
	}
	kernel void k(global float *out, global const float *in, global const float *gains, int length) {
		local float parts[128];
		size_t row = get_group_id(0) * length;
		float sum = 0, squares = 0;
		for (int j = get_local_id(0); j < length; j += 128) sum += in[row + j];
		float mean = total(parts, sum) / length;
		for (int j = get_local_id(0); j < length; j += 128) squares += (in[row + j] - mean) * (in[row + j] - mean);
		float scale = rsqrt(total(parts, squares) / length);
		for (int j = get_local_id(0); j < length; j += 128) out[row + j] = (in[row + j] - mean) * scale * gains[j];
	}`, cl.Global(rows*128).In(128), len(in), []any{upload(w, in), upload(w, gains), int32(length)}, 1e-4, func(i int) float32 {
		var sum, squares float64
		for _, x := range in[i-i%length:][:length] {
			sum, squares = sum+float64(x), squares+float64(x)*float64(x)
		}
		mean := sum / length
		return float32((float64(in[i])-mean)/math.Sqrt(squares/length-mean*mean)) * gains[i%length]
	})
}
