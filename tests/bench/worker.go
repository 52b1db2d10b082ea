package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"clinker/tests/cl"
)

// startRow is measured once a process, before the other rows.
const startRow = "start: first call to a usable queue"

// worker measures the first device of the first platform.
type worker struct {
	// options are those that kernel builds with.
	options string
	device  cl.Device
	context cl.Context
	queue   cl.Queue
	onCPU   bool
	atStart float64     // resident bytes before the first call
	printed *os.File    // the process's standard output
	owned   []cl.Object // released after each row
}

func work(scratch string, names []string) {
	runtime.LockOSThread()
	for _, cache := range []string{"XDG_CACHE_HOME", "CUDA_CACHE_PATH", "__GL_SHADER_DISK_CACHE_PATH"} {
		check(os.Setenv(cache, scratch))
	}
	reports := json.NewEncoder(os.NewFile(uintptr(must(unix.Dup(unix.Stdout))), "reports"))
	w := &worker{printed: must(os.Create(filepath.Join(scratch, "stdout")))}
	check(unix.Dup2(int(w.printed.Fd()), unix.Stdout))

	w.atStart = residentBytes()
	began := time.Now()
	w.device = must(cl.FirstDevice())
	w.context = must(cl.NewContext(w.device))
	w.queue = must(w.context.NewQueue(w.device, 0))
	check(w.queue.Finish())
	started := time.Since(began).Seconds()

	w.onCPU = must(cl.Info[uint64](w.device, cl.DEVICE_TYPE))&cl.DEVICE_TYPE_CPU != 0 || strings.Contains(w.text(cl.DEVICE_NAME), "llvmpipe")
	check(reports.Encode(result{Device: w.describe()}))
	rows := append(allRows(), row{startRow, func(*worker) float64 { return started }})
	for _, name := range names {
		check(reports.Encode(w.runRow(rows[slices.IndexFunc(rows, func(r row) bool { return r.name == name })])))
	}
}

func (w *worker) text(param int) string { return must(cl.Info[string](w.device, param)) }

func (w *worker) describe() string {
	platform := must(cl.Info[string](must(cl.Info[cl.Platform](w.device, cl.DEVICE_PLATFORM)), cl.PLATFORM_NAME))
	description := fmt.Sprintf("%s, on %s %s", w.text(cl.DEVICE_NAME), platform, w.text(cl.DRIVER_VERSION))
	if w.onCPU {
		description += " (a CPU, so smaller sizes)"
	}
	return description
}

func (w *worker) runRow(r row) (outcome result) {
	outcome.Row = r.name
	defer func() {
		if failure := recover(); failure != nil {
			outcome.Failure = fmt.Sprint(failure)
		}
		_ = w.queue.Finish()
		for _, object := range w.owned {
			_ = cl.Release(object)
		}
		w.owned = nil
		runtime.GC() // now, and not while the next row is timed
	}()
	outcome.Value = r.run(w)
	return outcome
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// size chooses between the sizes for a GPU and for a CPU.
func (w *worker) size(gpu, cpu int) int {
	if w.onCPU {
		return cpu
	}
	return gpu
}

func own[H cl.Object](w *worker, object H) H {
	w.owned = append(w.owned, object)
	return object
}

// kernel builds a source whose kernel is named k, and sets its arguments.
func (w *worker) kernel(source string, args ...any) cl.Kernel {
	program := own(w, must(w.context.NewProgram(source)))
	check(program.Build(w.options))
	kernel := own(w, must(program.NewKernel("k")))
	check(kernel.SetArgs(args...))
	return kernel
}

func (w *worker) buffer(size int) cl.Mem { return own(w, must(w.context.NewBuffer(0, size, nil))) }

func upload[T any](w *worker, values []T) cl.Mem {
	buffer := w.buffer(len(cl.Bytes(values)))
	check(w.queue.Do(cl.Write(buffer, 0, cl.Bytes(values)).Blocking()))
	return buffer
}

func download[T any](w *worker, buffer cl.Mem) []T {
	bytes := make([]byte, must(cl.Info[int](buffer, cl.MEM_SIZE)))
	check(w.queue.Do(cl.Read(buffer, 0, bytes).Blocking()))
	return cl.Cast[T](bytes)
}

// measure gives the median seconds for one repetition. run does so many repetitions.
func measure(run func(repetitions int)) float64 {
	const sampleTime, rowTime = 10 * time.Millisecond, 150 * time.Millisecond
	sample := func(repetitions int) time.Duration {
		began := time.Now()
		run(repetitions)
		return time.Since(began)
	}
	run(1) // compiles, and touches the memory
	repetitions := 1
	for took := sample(1); took < sampleTime; took = sample(repetitions) {
		repetitions = int(float64(repetitions)*min(100, 1.2*float64(sampleTime)/float64(took))) + 1
	}
	var samples []float64
	for began := time.Now(); len(samples) < 3 || time.Since(began) < rowTime; {
		samples = append(samples, sample(repetitions).Seconds()/float64(repetitions))
	}
	return median(samples)
}

// warmUp lets a driver finish what it does for a kernel that is launched again and again. It launches for
// three times as long as the first launch took, and then waits a while for the process to be idle.
func warmUp(launch func()) {
	const pause = 5 * time.Millisecond
	began := time.Now()
	launch()
	first := time.Since(began)
	for count := 0; count < 4 || time.Since(began) < 4*first; count++ {
		launch()
	}
	processorTime := func() time.Duration {
		var now unix.Timespec
		check(unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &now))
		return time.Duration(now.Nano())
	}
	for idle := 0; idle < 2 && time.Since(began) < 20*first; {
		before := processorTime()
		time.Sleep(pause)
		if idle++; processorTime()-before > pause/10 {
			idle = 0
		}
	}
}

// measureEach is measure for work so long that a call from Go adds nothing.
func measureEach(run func()) float64 {
	return measure(func(repetitions int) {
		for range repetitions {
			run()
		}
	})
}

func median(samples []float64) float64 {
	slices.Sort(samples)
	return samples[len(samples)/2]
}

type number interface {
	~uint8 | ~uint32 | ~uint64 | ~float32 | ~float64
}

// verify compares the first, the last and some thousand other results with the host's.
func verify[T number](got []T, tolerance float64, want func(i int) T) {
	for i := 0; i < len(got); i += max(1, min(len(got)/1000|1, len(got)-1-i)) {
		expected := want(i)
		near := tolerance > 0 && math.Abs(float64(got[i])-float64(expected)) <= tolerance*max(1, math.Abs(float64(expected)))
		if got[i] != expected && !near {
			panic(fmt.Sprintf("wrong result: element %d is %v, not %v", i, got[i], expected))
		}
	}
}

// generate makes count values from pseudo-random words. They repeat with a prime period, which is quick.
func generate[T any](count int, from func(random uint32) T) []T {
	values, state := make([]T, count), uint64(count)
	filled := min(count, 100_003)
	for i := range filled {
		state = state*6364136223846793005 + 1442695040888963407
		values[i] = from(uint32(state >> 32))
	}
	for filled < count {
		filled += copy(values[filled:], values[:filled])
	}
	return values
}

// fraction lies in [1/8, 7/8).
func fraction(random uint32) float32 { return float32(random>>16)/65536*0.75 + 0.125 }

func lowByte(random uint32) byte { return byte(random) }
