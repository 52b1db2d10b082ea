package api

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"clinker/tests/cl"
	"clinker/tests/harness"
)

func recorded(s *harness.Session, commands ...cl.Command) cl.CommandBuffer {
	b := harness.Own(s.Queue.NewCommandBuffer())(s)
	for _, c := range commands {
		harness.Must(b.Record(c))(s)
	}
	s.OK(b.Finalize())
	return b
}

// Replays come between plain commands with nothing but the queue's order, so every barrier is the driver's to find.
func TestRandomCommandBuffers(t *testing.T) {
	s := harness.Open(t)
	program := s.Build(graphSource)
	for seed := range uint64(8) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			const words = 1024
			s, random := s.For(t), rand.New(rand.NewPCG(seed, 1))
			var buffers []cl.Mem
			var models [][]byte
			for i, flags := range slices.Sorted(maps.Values(placements)) {
				models = append(models, noise(byte(i), 4*words))
				buffers = append(buffers, harness.Own(placed(s, flags, models[i]), nil)(s))
			}
			// next gives a command, and its effect on the models.
			next := func() (cl.Command, func()) {
				order, size := random.Perm(len(buffers)), 4*(1+random.IntN(words))
				to, from, key := order[0], order[1], random.Uint32()
				switch random.IntN(5) {
				case 0:
					return cl.Copy(buffers[from], buffers[to], 1, 0, size-1), func() { copy(models[to], models[from][1:size]) }
				case 1:
					pattern := noise(byte(key), 4)
					return cl.Fill(buffers[to], pattern, 0, size), func() { copy(models[to], bytes.Repeat(pattern, size/4)) }
				}
				name := slices.Sorted(maps.Keys(graphKernels))[random.IntN(len(graphKernels))]
				kernel := s.KernelOf(program, name)
				s.OK(kernel.SetArgs(buffers[to], buffers[from], key))
				return cl.Launch(kernel, cl.Global(words).In(64)), func() {
					out, in := cl.Cast[uint32](models[to]), cl.Cast[uint32](models[from])
					for i := range out {
						out[i] = graphKernels[name](out[i], in[words-1-i], key)
					}
				}
			}
			commands, effects := make([]cl.Command, 1+random.IntN(20)), make([]func(), 20)
			for i := range commands {
				commands[i], effects[i] = next()
			}
			b := recorded(s, commands...)
			for range 12 {
				if random.IntN(2) == 0 {
					command, effect := next()
					s.Do(command)
					effect()
					continue
				}
				s.OK(b.Replay(s.Queue, nil))
				for _, effect := range effects[:len(commands)] {
					effect()
				}
			}
			for i, buffer := range buffers {
				equalBytes(t, models[i], harness.Read[byte](s, buffer), fmt.Sprint("buffer ", i))
			}
		})
	}
}

func TestCommandBufferKeepsWhatItRecorded(t *testing.T) {
	s := harness.Open(t)
	program := harness.Must(s.Context.NewProgram(addSource))(s)
	s.OK(program.Build(""))
	add, counts, gate := harness.Must(program.NewKernel("add"))(s), harness.Buffer(s, []int32{0}), userEvent(s)
	source := harness.Must(s.Context.NewBuffer(cl.MEM_COPY_HOST_PTR, 4, cl.Bytes([]int32{100})))(s)
	b := harness.Must(s.Queue.NewCommandBuffer())(s)
	point := harness.Must(b.Record(cl.Copy(source, counts, 0, 0, 4)))(s)
	for _, amount := range []int32{1, 20} {
		s.OK(add.SetArgs(counts, amount))
		point = harness.Must(b.Record(cl.Launch(add, cl.Global(1)), point))(s)
	}
	s.OK(b.Finalize())
	var done cl.Event
	s.OK(b.Replay(s.NewQueue(cl.QUEUE_PROFILING_ENABLE), &done, gate))
	harness.Own(done, nil)(s)
	for _, object := range []cl.Object{add, program, source, b} {
		s.OK(cl.Release(object))
	}
	assert.Equal(t, []int32{0}, harness.Read[int32](s, counts))
	s.OK(gate.SetStatus(cl.COMPLETE))
	s.OK(cl.Wait(done))
	assert.IsNonDecreasing(t, profile(s, done))
	assert.Equal(t, []int32{121}, harness.Read[int32](s, counts))
}

func TestEachReplayPrints(t *testing.T) {
	s := harness.Open(t)
	kernel := s.Kernel(`kernel void k(global int *x) { printf("%d,", ++*x); }`)
	s.OK(kernel.SetArgs(harness.Buffer(s, []int32{0})))
	b := recorded(s, cl.Launch(kernel, cl.Global(1)), cl.Launch(kernel, cl.Global(1)))
	assert.Equal(t, "1,2,3,4,5,6,", s.Stdout(func() {
		for range 3 {
			s.OK(b.Replay(s.Queue, nil))
		}
		s.OK(s.Queue.Finish())
	}))
}

func TestReplayCopiesHostMemoryAsItIsThen(t *testing.T) {
	s := openWithSVM(t)
	add, p, host := s.Kernel(addSource), allocateSVM(s, 4), cl.Cast[int32](pages(s, 8))
	s.OK(add.SetArgs(p, int32(3)))
	b := recorded(s, cl.SVMCopy(p, host, 4), cl.Launch(add, cl.Global(1)), cl.SVMCopy(host[1:], p, 4))
	for _, value := range []int32{10, 20} {
		host[0] = value
		s.OK(b.Replay(s.Queue, nil))
		s.OK(s.Queue.Finish())
		assert.Equal(t, value+3, host[1])
	}
}

func TestReplaySeesMemoryThatIsStillMapped(t *testing.T) {
	s := harness.Open(t)
	add, buffer := s.Kernel(addSource), harness.Buffer(s, []int32{0})
	s.OK(add.SetArgs(buffer, int32(3)))
	b := recorded(s, cl.Launch(add, cl.Global(1)))
	mapped := harness.Must(s.Queue.Map(buffer, cl.MAP_READ|cl.MAP_WRITE, 0, 4))(s)
	cl.Cast[int32](mapped)[0] = 4
	s.OK(b.Replay(s.Queue, nil))
	s.OK(s.Queue.Finish())
	assert.EqualValues(t, 7, cl.Cast[int32](mapped)[0])
	s.Do(cl.Unmap(buffer, mapped))
}

func TestCommandBufferErrors(t *testing.T) {
	r := refusals{harness.Open(t)}
	b, buffer := harness.Own(r.Queue.NewCommandBuffer())(r.Session), harness.Buffer(r.Session, []int32{1})
	record := func(b cl.CommandBuffer, c cl.Command, after ...uint32) error {
		_, err := b.Record(c, after...)
		return err
	}
	fill := cl.Fill(buffer, []byte{0}, 0, 4)
	r.is(cl.INVALID_COMMAND_BUFFER_KHR, record(cl.CommandBuffer(r.Queue), fill))
	r.is(cl.INVALID_SYNC_POINT_WAIT_LIST_KHR, record(b, fill, 1))
	r.is(cl.INVALID_VALUE, record(b, cl.Fill(buffer, []byte{0}, 0, 5)))
	r.is(cl.INVALID_KERNEL_ARGS, record(b, cl.Launch(r.Kernel(addSource), cl.Global(1))))
	r.is(cl.INVALID_OPERATION, b.Replay(r.Queue, nil))
	r.OK(b.Finalize())
	r.is(cl.INVALID_OPERATION, record(b, fill))
	r.is(cl.INVALID_CONTEXT, b.Replay(harness.Open(t).Queue, nil))
	r.OK(b.Replay(r.Queue, nil))
	assert.Equal(t, []int32{1}, harness.Read[int32](r.Session, buffer), "a refused command is not recorded")
}
