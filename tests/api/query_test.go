package api

import (
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/tests/cl"
	"clinker/tests/harness"
)

// The gate remembers answers for each thread.
func onOneThread(t *testing.T) *harness.Session {
	runtime.LockOSThread()
	t.Cleanup(runtime.UnlockOSThread)
	return harness.Open(t)
}

func TestRepeatedQueriesFollowTheirObjects(t *testing.T) {
	s, random := onOneThread(t), rand.New(rand.NewPCG(1, 2))
	type buffer struct {
		cl.Mem
		size       uint64
		references uint32
	}
	var buffers [5]buffer
	seen, reused := map[cl.Mem]bool{}, 0
	for range 30000 {
		b := &buffers[random.IntN(len(buffers))]
		switch {
		case b.references == 0:
			b.size, b.references = 1+random.Uint64N(999), 1
			b.Mem = harness.Must(s.Context.NewBuffer(0, int(b.size), nil))(s)
			if seen[b.Mem] {
				reused++
			}
			seen[b.Mem] = true
		case random.IntN(4) == 0:
			s.OK(cl.Retain(b.Mem))
			b.references++
		default:
			s.OK(cl.Release(b.Mem))
			b.references--
		}
		size, err := cl.Info[uint64](b.Mem, cl.MEM_SIZE)
		if b.references == 0 {
			require.ErrorIs(t, err, cl.INVALID_MEM_OBJECT)
			continue
		}
		require.Equal(t, b.size, size)
		require.Equal(t, b.references, harness.Info[uint32](s, b.Mem, cl.MEM_REFERENCE_COUNT))
	}
	assert.Positive(t, reused, "no handle came twice")
	for _, b := range buffers {
		for range b.references {
			s.OK(cl.Release(b.Mem))
		}
	}
}

func TestRepeatedQueriesKeepTheirErrors(t *testing.T) {
	s := onOneThread(t)
	buffer, extensions := harness.Buffer(s, []int32{0}), harness.Info[string](s, s.Device, cl.DEVICE_EXTENSIONS)
	for range 3 {
		room := make([]byte, 8)
		assert.ErrorIs(t, cl.Call("clGetMemObjectInfo", buffer, cl.MEM_SIZE, 4, room, nil), cl.INVALID_VALUE)
		assert.Equal(t, make([]byte, 8), room)
		assert.EqualValues(t, 4, harness.Info[uint64](s, buffer, cl.MEM_SIZE))
		assert.ErrorIs(t, cl.Call("clGetImageInfo", buffer, cl.MEM_SIZE, 8, room, nil), cl.INVALID_MEM_OBJECT)
		assert.Equal(t, extensions, harness.Info[string](s, s.Device, cl.DEVICE_EXTENSIONS))

		assert.Zero(t, harness.Info[uint32](s, buffer, cl.MEM_MAP_COUNT))
		mapped := harness.Must(s.Queue.Map(buffer, cl.MAP_READ, 0, 4))(s)
		assert.EqualValues(t, 1, harness.Info[uint32](s, buffer, cl.MEM_MAP_COUNT))
		s.Do(cl.Unmap(buffer, mapped))
		s.OK(s.Queue.Finish())
	}
}
