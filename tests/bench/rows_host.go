package main

/*
#cgo LDFLAGS: -lOpenCL
#include <stdio.h>
#include <stdlib.h>
#include "loops.h"
*/
import "C"

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"clinker/icd/loader"
	"clinker/tests/cl"
)

const countSource = `kernel void k(global uint *x) { x[get_global_id(0)]++; }`

func (w *worker) newJob(kernel cl.Kernel, shape cl.Range) *C.job {
	j := &C.job{context: C.uintptr_t(w.context), queue: C.uintptr_t(w.queue), kernel: C.uintptr_t(kernel), dimensions: C.uint(len(shape.Global))}
	copy(cl.Cast[int](j.global[:]), shape.Global)
	copy(cl.Cast[int](j.local[:]), shape.Local)
	return j
}

// smallJob launches one group, on the first of some zeroed buffers.
func (w *worker) smallJob(source string) *C.job {
	j := w.newJob(w.kernel(source), cl.Global(C.SMALL_ITEMS).In(C.SMALL_ITEMS))
	for i := range j.buffers {
		j.buffers[i] = C.uintptr_t(upload(w, make([]uint32, C.SMALL_ITEMS)))
	}
	check(cl.Kernel(j.kernel).SetArgs(j.buffers[0]))
	return j
}

func measureLoop(loop func(count C.int) C.int) float64 {
	return measure(func(repetitions int) { succeed(loop(C.int(repetitions))) })
}

func succeed(code C.int) {
	if code != cl.SUCCESS {
		panic(cl.Error(code))
	}
}

// timeKernel gives the seconds for a launch among many in a row, and how many it launched.
func (w *worker) timeKernel(kernel cl.Kernel, shape cl.Range) (seconds float64, launches uint32) {
	j := w.newJob(kernel, shape)
	warmUp(func() { succeed(C.launch_in_a_row(j, 1)) })
	seconds = measureLoop(func(count C.int) C.int { return C.launch_in_a_row(j, count) })
	return seconds, uint32(j.launches)
}

// counted times a loop whose launches each add one to the first buffer, or to each buffer in turn.
func counted(loop func(j *C.job, count C.int) C.int) func(*worker) float64 {
	return func(w *worker) float64 {
		j := w.smallJob(countSource)
		seconds := measureLoop(func(count C.int) C.int { return loop(j, count) })
		w.verifyCounts(j)
		return seconds
	}
}

func (w *worker) verifyCounts(j *C.job) {
	sums := make([]uint32, C.SMALL_ITEMS)
	for _, buffer := range j.buffers {
		for i, count := range download[uint32](w, cl.Mem(buffer)) {
			sums[i] += count
		}
	}
	verify(sums, 0, func(int) uint32 { return uint32(j.launches) })
}

// inThreads is counted for threads that each have a queue, a kernel and buffers. It gives the time for each launch.
func inThreads(loop func(j *C.job, count C.int) C.int) func(*worker) float64 {
	return func(w *worker) float64 {
		var jobs [4]*C.job
		for i := range jobs {
			jobs[i] = w.smallJob(countSource)
			jobs[i].queue = C.uintptr_t(own(w, must(w.context.NewQueue(w.device, 0))))
		}
		seconds := measureLoop(func(count C.int) C.int {
			var threads sync.WaitGroup
			var codes [len(jobs)]C.int
			for i, j := range jobs {
				threads.Go(func() { codes[i] = loop(j, count) })
			}
			threads.Wait()
			return cmp.Or(codes[:]...)
		})
		for _, j := range jobs {
			w.verifyCounts(j)
		}
		return seconds / float64(len(jobs))
	}
}

func (w *worker) record(j *C.job) {
	kernel, recorded := cl.Kernel(j.kernel), own(w, must(w.queue.NewCommandBuffer()))
	for _, buffer := range j.buffers {
		check(kernel.SetArgs(buffer))
		must(recorded.Record(cl.Launch(kernel, cl.Global(C.SMALL_ITEMS).In(C.SMALL_ITEMS))))
	}
	check(recorded.Finalize())
	platform := must(cl.Info[cl.Platform](w.device, cl.DEVICE_PLATFORM))
	j.recorded, j.replay = C.uintptr_t(recorded), C.uintptr_t(loader.Invoke("clGetExtensionFunctionAddressForPlatform", platform, "clEnqueueCommandBufferKHR"))
}

var launchRows = []row{
	{"host: clSetKernelArg", func(w *worker) float64 {
		j := w.smallJob(`kernel void k(global uint *x, uint value) { x[get_global_id(0)] = value; }`)
		seconds := measureLoop(func(count C.int) C.int { return C.set_arguments(j, count) })
		C.set_arguments(j, 4)
		C.launch_and_wait(j, 1)
		verify(download[uint32](w, cl.Mem(j.buffers[1])), 0, func(int) uint32 { return 3 })
		return seconds
	}},
	{"host: launch and wait", counted(func(j *C.job, count C.int) C.int { return C.launch_and_wait(j, count) })},
	{"host: launch, each depending on the last", counted(func(j *C.job, count C.int) C.int { return C.launch_in_a_row(j, count) })},
	{"host: launch, on a profiling queue", func(w *worker) float64 {
		queue := own(w, must(w.context.NewQueue(w.device, cl.QUEUE_PROFILING_ENABLE)))
		return counted(func(j *C.job, count C.int) C.int {
			j.queue = C.uintptr_t(queue)
			return C.launch_in_a_row(j, count)
		})(w)
	}},
	{"host: launch, independent buffers", counted(func(j *C.job, count C.int) C.int { return C.launch_independent(j, count) })},
	{"host: replay 100 independent launches and wait", func(w *worker) float64 {
		return counted(func(j *C.job, count C.int) C.int {
			if j.launches == 0 && slices.Contains(strings.Fields(w.text(cl.DEVICE_EXTENSIONS)), "cl_khr_command_buffer") {
				w.record(j)
			}
			return C.replay_and_wait(j, count)
		})(w)
	}},
	{"host: write 256 bytes, launch, read", counted(func(j *C.job, count C.int) C.int { return C.write_launch_read(j, count) })},
	{"host: launch, map 256 bytes, unmap", counted(func(j *C.job, count C.int) C.int { return C.launch_and_map(j, count) })},
	{"host: launch, and sleep until its callback", counted(func(j *C.job, count C.int) C.int { return C.launch_and_be_called(j, count) })},
	{"host: launch and flush, on two queues in turn, with events", func(w *worker) float64 {
		other := own(w, must(w.context.NewQueue(w.device, 0)))
		return counted(func(j *C.job, count C.int) C.int { return C.launch_on_two_queues(j, C.uintptr_t(other), count) })(w)
	}},
	{"host: launch, from four threads at once", inThreads(func(j *C.job, count C.int) C.int { return C.launch_in_a_row(j, count) })},
	{"host: launch and wait, from four threads at once", inThreads(func(j *C.job, count C.int) C.int { return C.launch_and_wait(j, count) })},
	{"host: four queries, and a new kernel object to launch", counted(func(j *C.job, count C.int) C.int { return C.call_as_library(j, count) })},
	{"host: create, use and release a buffer", func(w *worker) float64 {
		j := w.smallJob(`kernel void k(global uint *x) { x[get_global_id(0)] = get_global_id(0) + 7; }`)
		seconds := measureLoop(func(count C.int) C.int { return C.create_use_release(j, count) })
		verify(j.host[:], 0, func(i int) C.uint32_t { return C.uint32_t(i + 7) })
		return seconds
	}},
}

// afterLaunches gives the bytes that the process has gained since before its first call.
func afterLaunches(onGPU, onCPU int) func(*worker) float64 {
	return func(w *worker) float64 {
		j, count := w.smallJob(countSource), w.size(onGPU, onCPU)
		for int(j.launches) < count {
			succeed(C.launch_in_a_row(j, C.int(min(count, 1000))))
		}
		verify(download[uint32](w, cl.Mem(j.buffers[0])), 0, func(int) uint32 { return uint32(count) })
		return residentBytes() - w.atStart
	}
}

// beyondVulkan has no value for a driver that does not use Vulkan.
func beyondVulkan(w *worker) float64 {
	gained := afterLaunches(1, 1)(w)
	if !bytes.Contains(must(os.ReadFile("/proc/self/maps")), []byte("libvulkan")) {
		return 0
	}
	var floor float64
	must(fmt.Sscan(string(must(exec.Command(filepath.Join(filepath.Dir(os.Args[0]), "floor"), "memory").Output())), &floor))
	return gained - floor
}

const memoryGroup = "memory"

// These come first in a worker, while it has done nothing else.
var memoryRows = []row{
	{memoryGroup + ": gained up to the first result", afterLaunches(1, 1)},
	{memoryGroup + ": of that, beyond what hand-written Vulkan gains", beyondVulkan},
	{memoryGroup + ": gained after a million launches", afterLaunches(1_000_000, 100_000)},
}

func residentBytes() float64 {
	var size, resident int
	must(fmt.Sscan(string(must(os.ReadFile("/proc/self/statm"))), &size, &resident))
	return float64(resident * os.Getpagesize())
}

// mallocCopy copies bytes to memory from C's allocator.
func mallocCopy(original []byte) (host []byte, free func()) {
	memory := C.CBytes(original)
	return unsafe.Slice((*byte)(memory), len(original)), func() { C.free(memory) }
}

// flushC flushes C's streams, through which some drivers print.
func flushC() { C.fflush(nil) }
