package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"clinker/tests/cl"
)

// cold gives the median seconds of a step that builds a source which no cache can have seen: NONCE
// is a new number each time, and a kernel must let its result depend on it. The step's result is
// checked by the function that it returns, which is not timed.
func cold(source string, step func(source string, nonce float32) (verify func())) float64 {
	var samples []float64
	for range 5 {
		nonce := float32(rand.IntN(1<<20)) / (1 << 20)
		began := time.Now()
		verify := step(fmt.Sprintf("#define NONCE %xf\n%s", nonce, source), nonce)
		samples = append(samples, time.Since(began).Seconds())
		verify()
	}
	return median(samples)
}

const oneLineSource = `kernel void k(global float *out, global const float *in) { out[get_global_id(0)] = in[get_global_id(0)] + NONCE; }`

// firstResult times from a new source to its result. The kernel gets its output, then more.
func firstResult(source string, shape cl.Range, more func(in cl.Mem) []any, want func(in []float32, i int) float32) func(*worker) float64 {
	return func(w *worker) float64 {
		values := generate(gemmTile*gemmTile, fraction)
		in, out := upload(w, values), upload(w, values)
		return cold(source, func(source string, nonce float32) func() {
			check(w.queue.Do(cl.Launch(w.kernel(source, append([]any{out}, more(in)...)...), shape)))
			got := download[float32](w, out)
			return func() { verify(got, 1e-4, func(i int) float32 { return want(values, i) + nonce }) }
		})
	}
}

// buildAlone times clBuildProgram of so many copies of a small kernel.
func buildAlone(copies int) func(*worker) float64 {
	return func(w *worker) float64 {
		source := oneLineSource
		for i := range copies - 1 {
			source += "\n" + strings.Replace(oneLineSource, "void k", fmt.Sprint("void k", i), 1)
		}
		in := upload(w, []float32{1})
		return cold(source, func(source string, nonce float32) func() {
			program := own(w, must(w.context.NewProgram(source)))
			check(program.Build(""))
			return func() {
				kernel, out := own(w, must(program.NewKernel("k"))), w.buffer(4)
				check(kernel.SetArgs(out, in))
				check(w.queue.Do(cl.Launch(kernel, cl.Global(1))))
				verify(download[float32](w, out), 0, func(int) float32 { return 1 + nonce })
			}
		})
	}
}

func oneInput(in cl.Mem) []any { return []any{in} }

var buildRows = []row{
	{"build: new source to first result, one line",
		firstResult(oneLineSource, cl.Global(gemmTile*gemmTile), oneInput, func(in []float32, i int) float32 { return in[i] })},
	{"build: new source to first result, tiled GEMM",
		firstResult(gemmSource, gemmShape(gemmTile), func(in cl.Mem) []any { return []any{in, in, int32(gemmTile)} },
			func(in []float32, i int) float32 { return gemmElement(in, gemmTile, i) })},
	{"build: new source to first result, six math functions",
		firstResult(sixSource, cl.Global(gemmTile*gemmTile), oneInput, sixFunctions)},
	{"build: new SPIR-V module to first result, one line", moduleToFirstResult},
	{"build: clBuildProgram, one line", buildAlone(1)},
	{"build: clBuildProgram, 100 kernels", buildAlone(100)},
	{"build: clBuildProgram, 1,000 kernels", buildAlone(1000)},
}
