package main

import (
	"bytes"
	"os"
	"reflect"

	"clinker/tests/cl"
)

var transferRows = []row{
	{"transfer: write 256 MiB from malloc memory", transfer(inMalloc, write)},
	{"transfer: read 256 MiB", transfer(inMalloc, read)},
	{"transfer: write 256 MiB from a mapped ALLOC_HOST_PTR buffer", transfer(inPinned, write)},
	{"transfer: read 256 MiB into one", transfer(inPinned, read)},
	{"transfer: USE_HOST_PTR 256 MiB, aligned: launch, map, unmap", transfer(inMalloc, useHostPointer(0))},
	{"transfer: USE_HOST_PTR 256 MiB, unaligned: launch, map, unmap", transfer(inMalloc, useHostPointer(4))},
	{"transfer: read the left half of 256 MiB, as a rectangle", transfer(inMalloc, readRectangle)},
	{"transfer: write and read an image of 256 MiB", withImages(transfer(inMalloc, imageRoundTrip))},
	{"transfer: create 4 MiB from malloc memory, launch, map, release", bufferLifetime},
	{"transfer: copy 256 MiB on the device", transfer(inMalloc, copyOnDevice)},
	{"transfer: fill 256 MiB", transfer(inMalloc, fill)},
}

// transfer runs a measurement on pseudo-random bytes and on a copy of them, which place makes.
func transfer(place func(*worker, []byte) ([]byte, func()), run func(w *worker, host, original []byte) float64) func(*worker) float64 {
	return func(w *worker) float64 {
		original := generate(w.size(256<<20, 32<<20), lowByte)
		host, free := place(w, original)
		defer free()
		return run(w, host, original)
	}
}

func inMalloc(_ *worker, original []byte) ([]byte, func()) { return mallocCopy(original) }

func inPinned(w *worker, original []byte) ([]byte, func()) {
	buffer := own(w, must(w.context.NewBuffer(cl.MEM_ALLOC_HOST_PTR, len(original), nil)))
	host := must(w.queue.Map(buffer, cl.MAP_READ|cl.MAP_WRITE, 0, len(original)))
	copy(host, original)
	return host, func() { check(w.queue.Do(cl.Unmap(buffer, host))) }
}

// timeCommands times commands up to their completion.
func (w *worker) timeCommands(commands ...cl.Command) float64 {
	return measureEach(func() {
		for _, command := range commands {
			check(w.queue.Do(command))
		}
		check(w.queue.Finish())
	})
}

func verifyBytes(got, want []byte) {
	if !bytes.Equal(got, want) {
		panic("wrong result: the bytes differ")
	}
}

func write(w *worker, host, original []byte) float64 {
	buffer := w.buffer(len(host))
	seconds := w.timeCommands(cl.Write(buffer, 0, host).Blocking())
	verifyBytes(download[byte](w, buffer), original)
	return seconds
}

func read(w *worker, host, original []byte) float64 {
	clear(host)
	seconds := w.timeCommands(cl.Read(upload(w, original), 0, host).Blocking())
	verifyBytes(host, original)
	return seconds
}

func readRectangle(w *worker, host, original []byte) float64 {
	const pitch, width = 16 << 10, 8 << 10
	clear(host)
	zero, region := new([3]int), []int{width, len(host) / pitch, 1}
	seconds := w.timeCommands(cl.Command{Name: "clEnqueueReadBufferRect", Args: []any{upload(w, original), true, zero, zero, region, pitch, 0, 0, 0, host}})
	verify(host[:len(host)/2], 0, func(i int) byte { return original[i/width*pitch+i%width] })
	return seconds
}

func imageRoundTrip(w *worker, host, original []byte) float64 {
	desc := plane(4096, len(host)/4096/16)
	image := own(w, must(w.context.NewImage(0, cl.ImageFormat{Order: cl.RGBA, Type: cl.UNSIGNED_INT32}, desc, nil)))
	clear(host)
	seconds := w.timeCommands(cl.WriteImage(image, desc.Whole(), 0, 0, original), cl.ReadImage(image, desc.Whole(), 0, 0, host))
	verifyBytes(host, original)
	return seconds
}

func copyOnDevice(w *worker, _, original []byte) float64 {
	to := w.buffer(len(original))
	seconds := w.timeCommands(cl.Copy(upload(w, original), to, 0, 0, len(original)))
	verifyBytes(download[byte](w, to), original)
	return seconds
}

func fill(w *worker, _, original []byte) float64 {
	buffer := w.buffer(len(original))
	seconds := w.timeCommands(cl.Fill(buffer, original[:16], 0, len(original)))
	verify(download[byte](w, buffer), 0, func(i int) byte { return original[i%16] })
	return seconds
}

func useHostPointer(pageOffset int) func(w *worker, host, original []byte) float64 {
	return func(w *worker, host, original []byte) float64 {
		page := os.Getpagesize()
		start := page - int(reflect.ValueOf(host).Pointer())%page + pageOffset
		host, original = host[start:][:len(host)-2*page], original[start:]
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
	}
}

func bufferLifetime(w *worker) float64 {
	original := generate(1<<20, word)
	host, free := mallocCopy(cl.Bytes(original))
	defer free()
	kernel := w.kernel(countSource)
	return measureEach(func() {
		buffer := must(w.context.NewBuffer(cl.MEM_COPY_HOST_PTR, len(host), host))
		check(kernel.SetArgs(buffer))
		check(w.queue.Do(cl.Launch(kernel, cl.Global(len(original)))))
		mapped := must(w.queue.Map(buffer, cl.MAP_READ, 0, len(host)))
		verify(cl.Cast[uint32](mapped)[len(original)-16:], 0, func(i int) uint32 { return original[len(original)-16+i] + 1 })
		check(w.queue.Do(cl.Unmap(buffer, mapped)))
		check(cl.Release(buffer))
	})
}
