package api

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/tests/cl"
	"clinker/tests/harness"
)

// These tests meet the import of host pages by default, and the shadow copy under CLINKER_MASK=import.

const page = 4096

func useHostPointer(s *harness.Session, host []byte) cl.Mem {
	return harness.Own(s.Context.NewBuffer(cl.MEM_USE_HOST_PTR, len(host), host))(s)
}

func TestHostPointerAtAnyAlignment(t *testing.T) {
	const width, height, size = 512, 424, 512 * 424
	s := harness.Open(t)
	paint := s.Kernel(`kernel void paint(global uchar *p) { p[get_global_id(1) * 512 + get_global_id(0)] = 55; }`)
	for _, offset := range []int{0, 1, 8, 4095} {
		for _, mapFirst := range []bool{false, true} {
			t.Run(fmt.Sprintf("offset %d, map first %t", offset, mapFirst), func(t *testing.T) {
				s := s.For(t)
				memory, start := pages(s, size+3*page), page+offset
				want := repeated(0xee, len(memory))
				copy(memory, want)
				buffer := useHostPointer(s, memory[start:start+size])
				s.OK(paint.SetArgs(buffer))

				launch := cl.Launch(paint, cl.Global(width, height))
				if !mapFirst {
					s.Do(launch)
				}
				mapped := harness.Must(s.Queue.Map(buffer, cl.MAP_READ|cl.MAP_WRITE, 0, size))(s)
				if mapFirst {
					s.Do(launch)
					s.OK(s.Queue.Finish())
				}
				require.Same(t, &memory[start], &mapped[0])
				copy(want[start:], repeated(55, size))
				equalBytes(t, want, memory, "the host's pages")
				s.Do(cl.Unmap(buffer, mapped))

				part := harness.Must(s.Queue.Map(buffer, cl.MAP_READ, 1001, 99))(s)
				require.Same(t, &memory[start+1001], &part[0])
				s.Do(cl.Unmap(buffer, part))
				equalBytes(t, repeated(55, size), harness.Read[byte](s, buffer), "the buffer")
				equalBytes(t, want, memory, "the host's pages at the end")
			})
		}
	}
}

func TestKernelSeesWritesToARangeThatIsStillMapped(t *testing.T) {
	s := harness.Open(t)
	add := s.Kernel(addSource)
	buffer := useHostPointer(s, pages(s, page)[8:24])
	mapped := harness.Must(s.Queue.Map(buffer, cl.MAP_READ|cl.MAP_WRITE, 0, 16))(s)
	copy(cl.Cast[int32](mapped), []int32{1, 2, 3, 4})
	s.OK(add.SetArgs(buffer, int32(10)))
	s.Do(cl.Launch(add, cl.Global(4)))
	s.OK(s.Queue.Finish())
	assert.Equal(t, []int32{11, 12, 13, 14}, cl.Cast[int32](mapped))
	s.Do(cl.Unmap(buffer, mapped))
}

func TestHostPointersThatShareAPage(t *testing.T) {
	s := harness.Open(t)
	increment := s.Kernel(`kernel void increment(global uchar *p) { p[get_global_id(0)]++; }`)
	memory := pages(s, page)
	copy(memory, noise(1, page))
	want := slices.Clone(memory)
	for start := 3; start < 30; start += 7 {
		buffer := useHostPointer(s, memory[start:start+5])
		s.OK(increment.SetArgs(buffer))
		s.Do(cl.Launch(increment, cl.Global(5)))
		// The bytes between the buffers are the application's, and may change at any time.
		memory[start+5], want[start+5] = 0, 0
		for i := range 5 {
			want[start+i]++
		}
		s.Do(cl.Unmap(buffer, harness.Must(s.Queue.Map(buffer, cl.MAP_READ, 0, 5))(s)))
	}
	equalBytes(t, want, memory, "the page")
}

func TestHostMemoryMayBeFreedAndReused(t *testing.T) {
	s := harness.Open(t)
	add := s.Kernel(addSource)
	for round := range int32(4) {
		t.Run(fmt.Sprint(round), func(t *testing.T) {
			s := s.For(t)
			memory := pages(s, 16*page) // mostly at the last round's address
			cl.Cast[int32](memory)[0] = round
			buffer := useHostPointer(s, memory)
			s.OK(add.SetArgs(buffer, int32(100)))
			s.Do(cl.Launch(add, cl.Global(1)))
			assert.Equal(t, 100+round, harness.Read[int32](s, buffer)[0])
		})
	}
}

func TestSubBufferOfHostPointer(t *testing.T) {
	s := harness.Open(t)
	host, origin := pages(s, 4*page)[4:], alignment(s)
	sub := harness.Own(useHostPointer(s, host).SubBuffer(0, origin, 64))(s)
	assert.Equal(t, address(host[origin:]), harness.Info[uintptr](s, sub, cl.MEM_HOST_PTR))

	s.Do(cl.Fill(sub, []byte{9}, 0, 64))
	mapped := harness.Must(s.Queue.Map(sub, cl.MAP_READ, 8, 8))(s)
	require.Same(t, &host[origin+8], &mapped[0])
	assert.Equal(t, repeated(9, 8), mapped)
	s.Do(cl.Unmap(sub, mapped))
}
