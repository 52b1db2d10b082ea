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
	"unsafe"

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
	return measure(func(repetitions int) {
		if code := loop(C.int(repetitions)); code != cl.SUCCESS {
			panic(cl.Error(code))
		}
	})
}

// timeKernel gives the seconds for a launch among many in a row, and how many it launched.
func (w *worker) timeKernel(kernel cl.Kernel, shape cl.Range) (seconds float64, launches uint32) {
	j := w.newJob(kernel, shape)
	seconds = measureLoop(func(count C.int) C.int { return C.launch_in_a_row(j, count) })
	return seconds, uint32(j.launches)
}

// counted times a loop whose launches each add one to the first buffer, or to each buffer in turn.
func counted(loop func(j *C.job, count C.int) C.int) func(*worker) float64 {
	return func(w *worker) float64 {
		j := w.smallJob(countSource)
		seconds := measureLoop(func(count C.int) C.int { return loop(j, count) })
		sums := make([]uint32, C.SMALL_ITEMS)
		for _, buffer := range j.buffers {
			for i, count := range download[uint32](w, cl.Mem(buffer)) {
				sums[i] += count
			}
		}
		verify(sums, 0, func(int) uint32 { return uint32(j.launches) })
		return seconds
	}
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
	{"host: launch, independent buffers", counted(func(j *C.job, count C.int) C.int { return C.launch_independent(j, count) })},
	{"host: write 256 bytes, launch, read", counted(func(j *C.job, count C.int) C.int { return C.write_launch_read(j, count) })},
	{"host: create, use and release a buffer", func(w *worker) float64 {
		j := w.smallJob(`kernel void k(global uint *x) { x[get_global_id(0)] = get_global_id(0) + 7; }`)
		seconds := measureLoop(func(count C.int) C.int { return C.create_use_release(j, count) })
		verify(j.host[:], 0, func(i int) C.uint32_t { return C.uint32_t(i + 7) })
		return seconds
	}},
}

// withMalloc runs f on pseudo-random memory from C's allocator, and on a copy of it.
func (w *worker) withMalloc(f func(host, original []byte) float64) float64 {
	original := generate(w.size(256<<20, 32<<20), lowByte)
	host := C.CBytes(original)
	defer C.free(host)
	return f(unsafe.Slice((*byte)(host), len(original)), original)
}

func verifyBytes(got, want []byte) {
	if !bytes.Equal(got, want) {
		panic("wrong result: the bytes differ")
	}
}

var transferRows = []row{
	{"transfer: write 256 MiB from malloc memory", func(w *worker) float64 {
		return w.withMalloc(func(host, original []byte) float64 {
			buffer := w.buffer(len(host))
			seconds := measureEach(func() {
				check(w.queue.Do(cl.Write(buffer, 0, host).Blocking()))
				check(w.queue.Finish())
			})
			verifyBytes(download[byte](w, buffer), original)
			return seconds
		})
	}},
	{"transfer: read 256 MiB", func(w *worker) float64 {
		return w.withMalloc(func(host, original []byte) float64 {
			buffer := upload(w, original)
			clear(host)
			seconds := measureEach(func() { check(w.queue.Do(cl.Read(buffer, 0, host).Blocking())) })
			verifyBytes(host, original)
			return seconds
		})
	}},
	{"transfer: USE_HOST_PTR 256 MiB, unaligned: launch, map, unmap", func(w *worker) float64 {
		return w.withMalloc(func(host, original []byte) float64 {
			host, original = host[4:len(host)-1020], original[4:]
			buffer := must(w.context.NewBuffer(cl.MEM_USE_HOST_PTR, len(host), host))
			defer func() { check(cl.Release(buffer)) }()
			kernel, launches := w.kernel(countSource, buffer), uint32(0)
			seconds := measureEach(func() {
				launches++
				check(w.queue.Do(cl.Launch(kernel, cl.Global(len(host)/4))))
				check(w.queue.Do(cl.Unmap(buffer, must(w.queue.Map(buffer, cl.MAP_READ|cl.MAP_WRITE, 0, len(host))))))
				check(w.queue.Finish())
			})
			verify(cl.Cast[uint32](host), 0, func(i int) uint32 { return cl.Cast[uint32](original)[i] + launches })
			return seconds
		})
	}},
}

// flushC flushes C's streams, through which some drivers print.
func flushC() { C.fflush(nil) }
