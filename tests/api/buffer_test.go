package api

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"clinker/tests/cl"
	"clinker/tests/harness"
)

var placements = map[string]uint64{
	"plain":      0,
	"copy":       cl.MEM_COPY_HOST_PTR,
	"alloc":      cl.MEM_ALLOC_HOST_PTR,
	"alloc+copy": cl.MEM_ALLOC_HOST_PTR | cl.MEM_COPY_HOST_PTR,
	"use":        cl.MEM_USE_HOST_PTR,
}

// placed makes a buffer with host-pointer flags that holds data. The caller releases it.
func placed(s *harness.Session, flags uint64, data []byte) cl.Mem {
	var host []byte
	switch {
	case flags&cl.MEM_USE_HOST_PTR != 0:
		host = pages(s, len(data)+4)[4:]
		copy(host, data)
	case flags&cl.MEM_COPY_HOST_PTR != 0:
		host = slices.Clone(data)
		defer clear(host) // the buffer has its own copy
	}
	buffer := harness.Must(s.Context.NewBuffer(flags, len(data), host))(s)
	if host == nil {
		write := harness.Must(s.Queue.Enqueue(cl.Write(buffer, 0, data).Blocking()))(s)
		s.OK(cl.Wait(write))
		s.OK(cl.Release(write))
	}
	return buffer
}

// forEachPlacement runs a test on a buffer of each kind, with a copy of its contents.
func forEachPlacement(t *testing.T, size int, test func(s *harness.Session, buffer cl.Mem, model []byte)) {
	s := harness.Open(t)
	for name, flags := range placements {
		t.Run(name, func(t *testing.T) {
			s, model := s.For(t), noise(1, size)
			buffer := harness.Own(placed(s, flags, model), nil)(s)
			test(s, buffer, model)
			equalBytes(t, model, harness.Read[byte](s, buffer), "the buffer")
		})
	}
}

func alignment(s *harness.Session) int {
	return int(harness.Info[uint32](s, s.Device, cl.DEVICE_MEM_BASE_ADDR_ALIGN) / 8)
}

func address(memory []byte) uintptr { return reflect.ValueOf(memory).Pointer() }

func TestReadAndWriteOddRanges(t *testing.T) {
	forEachPlacement(t, 200_003, func(s *harness.Session, buffer cl.Mem, model []byte) {
		for i, r := range [][2]int{{0, 1}, {1, 2}, {3, 4097}, {4, 65536}, {7, 65541}, {200_002, 1}, {0, 200_003}} {
			data, got := noise(byte(i), r[1]), make([]byte, r[1])
			copy(model[r[0]:], data)
			s.Do(cl.Write(buffer, r[0], data).Blocking())
			clear(data) // a blocking write is done with its source
			s.Do(cl.Read(buffer, r[0], got).Blocking())
			equalBytes(s.T, model[r[0]:][:r[1]], got, fmt.Sprint("range ", r))
			equalBytes(s.T, model, harness.Read[byte](s, buffer), fmt.Sprint("around range ", r))
		}
	})
}

func TestLargeTransfers(t *testing.T) {
	s := harness.Open(t)
	data := noise(1, 40<<20+5)
	buffer := harness.Own(s.Context.NewBuffer(0, len(data)+3, nil))(s)
	got := make([]byte, len(data)+1)[1:]
	s.Do(cl.Write(buffer, 3, data))
	s.Do(cl.Read(buffer, 3, got).Blocking())
	equalBytes(t, data, got, "the round trip")
}

func TestCopy(t *testing.T) {
	forEachPlacement(t, 10_000, func(s *harness.Session, buffer cl.Mem, model []byte) {
		data := noise(2, 5000)
		s.Do(cl.Copy(harness.Buffer(s, data), buffer, 1, 6, 4321))
		copy(model[6:], data[1:][:4321])
		s.Do(cl.Copy(buffer, buffer, 3, 5003, 4997))
		copy(model[5003:], model[3:])
	})
}

func TestLargeCopiesKeepTheirPlaceInTheQueue(t *testing.T) {
	const size = 5<<20 + 4
	forEachPlacement(t, 2*size+8, func(s *harness.Session, buffer cl.Mem, model []byte) {
		data := noise(3, size)
		source := harness.Buffer(s, make([]byte, size))
		s.Do(cl.Fill(source, []byte{7}, 0, size))
		s.Do(cl.Write(source, 0, data[:100]))
		s.Do(cl.Copy(source, buffer, 0, 1, size))
		s.Do(cl.Fill(source, []byte{9}, 0, size))
		s.Do(cl.Copy(buffer, buffer, 0, size+3, size))
		copy(model[1:], append(data[:100:100], bytes.Repeat([]byte{7}, size-100)...))
		copy(model[size+3:], model[:size])
	})
}

func TestFill(t *testing.T) {
	forEachPlacement(t, 100_000, func(s *harness.Session, buffer cl.Mem, model []byte) {
		for size := 1; size <= 128; size *= 2 {
			for _, count := range []int{701, 2, 1} {
				pattern := noise(byte(size+count), size)
				copy(model[3*size:], bytes.Repeat(pattern, count))
				s.Do(cl.Fill(buffer, pattern, 3*size, count*size))
				clear(pattern) // the call copies it
				equalBytes(s.T, model, harness.Read[byte](s, buffer), fmt.Sprint(count, " patterns of ", size))
			}
		}
	})
}

func TestMap(t *testing.T) {
	forEachPlacement(t, 10_000, func(s *harness.Session, buffer cl.Mem, model []byte) {
		for i, flags := range []uint64{cl.MAP_READ, cl.MAP_WRITE, cl.MAP_READ | cl.MAP_WRITE, cl.MAP_WRITE_INVALIDATE_REGION} {
			s.Do(cl.Fill(buffer, []byte{byte(i)}, 100, 100))
			copy(model[100:], repeated(byte(i), 100))
			mapped, event, err := s.Queue.EnqueueMap(buffer, flags, 13, 5001)
			s.OK(cl.Wait(harness.Own(event, err)(s)))
			assert.EqualValues(s.T, 1, harness.Info[uint32](s, buffer, cl.MEM_MAP_COUNT))
			written := noise(byte(i), len(mapped))
			if flags != cl.MAP_WRITE_INVALIDATE_REGION {
				equalBytes(s.T, model[13:][:5001], mapped, "the mapping")
				written = written[:50] // the rest must keep its contents
			}
			if flags != cl.MAP_READ {
				copy(mapped, written)
				copy(model[13:], written)
			}
			s.Do(cl.Unmap(buffer, mapped))
			equalBytes(s.T, model, harness.Read[byte](s, buffer), fmt.Sprint("after a map with flags ", flags))
			assert.Zero(s.T, harness.Info[uint32](s, buffer, cl.MEM_MAP_COUNT))
		}
	})
}

func TestSeveralMapsAtOnce(t *testing.T) {
	forEachPlacement(t, 1000, func(s *harness.Session, buffer cl.Mem, model []byte) {
		first := harness.Must(s.Queue.Map(buffer, cl.MAP_READ, 0, 100))(s)
		again := harness.Must(s.Queue.Map(buffer, cl.MAP_READ, 0, 200))(s)
		written := harness.Must(s.Queue.Map(buffer, cl.MAP_WRITE, 201, 10))(s)
		written[0], model[201] = 7, 7
		last := harness.Must(s.Queue.Map(buffer, cl.MAP_READ, 211, 10))(s)
		s.Do(cl.Unmap(buffer, first))
		s.OK(s.Queue.Finish())
		equalBytes(s.T, model[:200], again, "the second mapping")
		for _, mapped := range [][]byte{again, written, last} {
			s.Do(cl.Unmap(buffer, mapped))
		}
	})
}

func TestSubBuffers(t *testing.T) {
	forEachPlacement(t, 16*page, func(s *harness.Session, buffer cl.Mem, model []byte) {
		origin := 3 * alignment(s)
		sub := harness.Own(buffer.SubBuffer(0, origin, 400))(s)
		assert.Equal(s.T, buffer, harness.Info[cl.Mem](s, sub, cl.MEM_ASSOCIATED_MEMOBJECT))
		assert.Equal(s.T, origin, harness.Info[int](s, sub, cl.MEM_OFFSET))
		equalBytes(s.T, model[origin:][:400], harness.Read[byte](s, sub), "the sub-buffer")

		s.Do(cl.Fill(buffer, []byte{1}, origin, 40))
		copy(model[origin:], repeated(1, 40))
		s.Run(s.Kernel(addSource), cl.Global(100), sub, int32(5))
		for i := range 100 {
			cl.Cast[int32](model[origin:])[i] += 5
		}
		s.Do(cl.Copy(sub, harness.Own(buffer.SubBuffer(0, 0, 64))(s), 30, 1, 20))
		copy(model[1:21], model[origin+30:])
	})
}

func TestBufferInfo(t *testing.T) {
	s := harness.Open(t)
	const flags = cl.MEM_READ_ONLY | cl.MEM_HOST_WRITE_ONLY | cl.MEM_ALLOC_HOST_PTR
	buffer := harness.Own(s.Context.NewBuffer(flags, 123, nil))(s)
	for _, m := range []cl.Mem{buffer, harness.Own(buffer.SubBuffer(0, 0, 123))(s)} {
		assert.EqualValues(t, cl.MEM_OBJECT_BUFFER, harness.Info[uint32](s, m, cl.MEM_TYPE))
		assert.EqualValues(t, flags, harness.Info[uint64](s, m, cl.MEM_FLAGS))
		assert.Equal(t, 123, harness.Info[int](s, m, cl.MEM_SIZE))
		assert.Zero(t, harness.Info[uintptr](s, m, cl.MEM_HOST_PTR))
		assert.Equal(t, s.Context, harness.Info[cl.Context](s, m, cl.MEM_CONTEXT))
	}
}

func TestWriteMovesWhatAnEarlierReadBrought(t *testing.T) {
	forEachPlacement(t, 5000, func(s *harness.Session, buffer cl.Mem, model []byte) {
		copy(model, noise(2, len(model)))
		between := pages(s, len(model))
		s.Do(cl.Read(harness.Buffer(s, model), 0, between))
		s.Do(cl.Write(buffer, 0, between))
	})
}

func TestRectangles(t *testing.T) {
	const row, slice = 20, 200
	region := []int{7, 3, 2}
	forEachPlacement(t, 1000, func(s *harness.Session, buffer cl.Mem, model []byte) {
		packed, zero, got := noise(2, 7*3*2), []int{0, 0, 0}, make([]byte, 7*3*2)
		s.Do(cl.Command{Name: "clEnqueueWriteBufferRect", Args: []any{buffer, true, []int{1, 2, 1}, zero, region, row, slice, 0, 0, packed}})
		s.Do(cl.Command{Name: "clEnqueueCopyBufferRect", Args: []any{buffer, buffer, []int{1, 2, 1}, []int{9, 2, 1}, region, row, slice, row, slice}})
		s.Do(cl.Command{Name: "clEnqueueReadBufferRect", Args: []any{buffer, true, []int{9, 2, 1}, zero, region, row, slice, 0, 0, got}})
		assert.Equal(s.T, packed, got)
		for i, value := range packed {
			at := i%7 + (2+i/7%3)*row + (1+i/21)*slice
			model[at+1], model[at+9] = value, value
		}
	})
}
