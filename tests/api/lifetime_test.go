package api

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/tests/cl"
	"clinker/tests/harness"
)

func TestReleasingABlockedQueueReturnsAtOnce(t *testing.T) {
	for _, references := range []int{1, 2} {
		t.Run(fmt.Sprint(references, " references"), func(t *testing.T) {
			s := harness.Open(t)
			add := s.Kernel(addSource)
			buffer, gate, data := harness.Buffer(s, make([]byte, 64)), userEvent(s), noise(1, 64)
			queue := harness.Must(s.Context.NewQueue(s.Device, 0))(s)
			if references == 2 {
				s.OK(cl.Retain(queue))
				harness.Own(queue, nil)(s)
			}
			write := harness.Own(queue.Enqueue(cl.Write(buffer, 0, data), gate))(s)

			promptly(s, "clReleaseCommandQueue", func() error { return cl.Release(queue) })

			other, sum := harness.Buffer(s, []int32{1}), []int32{0}
			s.OK(add.SetArgs(other, int32(2)))
			s.Do(cl.Launch(add, cl.Global(1)))
			promptly(s, "another queue", func() error { return s.Queue.Do(cl.Read(other, 0, cl.Bytes(sum)).Blocking()) })
			assert.Equal(t, []int32{3}, sum)
			assert.Greater(t, status(s, write), int32(cl.RUNNING), "the write did not wait")

			s.OK(gate.SetStatus(cl.COMPLETE))
			require.Eventually(t, func() bool { return status(s, write) == cl.COMPLETE }, patience, time.Millisecond)
			assert.Equal(t, data, harness.Read[byte](s, buffer))
		})
	}
}

func TestEventKeepsItsQueueAndContext(t *testing.T) {
	s := harness.Open(t)
	context := harness.Must(cl.NewContext(s.Device))(s)
	queue := harness.Must(context.NewQueue(s.Device, cl.QUEUE_PROFILING_ENABLE))(s)
	event := harness.Own(queue.Enqueue(cl.Marker()))(s)
	s.OK(cl.Wait(event))
	s.OK(cl.Release(queue))
	s.OK(cl.Release(context))

	assert.Equal(t, queue, harness.Info[cl.Queue](s, event, cl.EVENT_COMMAND_QUEUE))
	assert.Equal(t, context, harness.Info[cl.Context](s, event, cl.EVENT_CONTEXT))
	assert.Equal(t, context, harness.Info[cl.Context](s, queue, cl.QUEUE_CONTEXT))
	assert.Equal(t, s.Device, harness.Info[cl.Device](s, queue, cl.QUEUE_DEVICE))
	assert.EqualValues(t, cl.QUEUE_PROFILING_ENABLE, harness.Info[uint64](s, queue, cl.QUEUE_PROPERTIES))
	assert.Equal(t, s.Device, harness.Info[cl.Device](s, context, cl.CONTEXT_DEVICES))

	s.OK(cl.Retain(queue))
	s.OK(queue.Do(cl.Marker()))
	s.OK(queue.Finish())
	s.OK(cl.Release(queue))
}

func TestQueueReferenceCountIncludesHeldEvents(t *testing.T) {
	s := harness.Open(t)
	buffer := harness.Buffer(s, make([]byte, 64))
	count := func() uint32 { return harness.Info[uint32](s, s.Queue, cl.QUEUE_REFERENCE_COUNT) }

	assert.EqualValues(t, 1, count())
	event := harness.Must(s.Queue.Enqueue(cl.Write(buffer, 0, noise(1, 64)).Blocking()))(s)
	assert.EqualValues(t, 2, count())
	s.OK(cl.Release(event))
	assert.EqualValues(t, 1, count())
}

func TestLeakedEventsCostNoThreadsOrDescriptors(t *testing.T) {
	harness.Validate(t)
	var threads, descriptors int
	output := harness.Host(t, "leaked-events")
	_, err := fmt.Sscanf(output, "gained %d threads and %d descriptors", &threads, &descriptors)
	require.NoError(t, err, output)
	assert.LessOrEqual(t, threads, 2, "Go's scheduler may add a worker at any time, but none for each context")
	assert.Zero(t, descriptors)
}

func TestFirstCallsFromManyThreads(t *testing.T) {
	harness.Validate(t)
	assert.Equal(t, "16 threads computed\n", harness.Host(t, "first-calls-from-threads"))
}

func TestFirstCallsFromATaskWhileMainSpins(t *testing.T) {
	harness.Validate(t)
	assert.Equal(t, "the task computed\n", harness.Host(t, "first-calls-from-tbb"))
}

func TestReferenceCounts(t *testing.T) {
	s := harness.Open(t)
	for object, param := range map[cl.Object]int{
		harness.Own(cl.NewContext(s.Device))(s): cl.CONTEXT_REFERENCE_COUNT,
		s.Queue:                                 cl.QUEUE_REFERENCE_COUNT,
		harness.Buffer(s, []byte{0}):            cl.MEM_REFERENCE_COUNT,
		s.Build(addSource):                      cl.PROGRAM_REFERENCE_COUNT,
		s.Kernel(addSource):                     cl.KERNEL_REFERENCE_COUNT,
		userEvent(s):                            cl.EVENT_REFERENCE_COUNT,
	} {
		s.OK(cl.Retain(object))
		assert.EqualValues(t, 2, harness.Info[uint32](s, object, param), "%T", object)
		s.OK(cl.Release(object))
		assert.EqualValues(t, 1, harness.Info[uint32](s, object, param), "%T", object)
	}
}

func TestPendingCommandKeepsWhatItUses(t *testing.T) {
	s := harness.Open(t)
	program := harness.Must(s.Context.NewProgram(
		`kernel void copy(global int *to, global const int *from) { to[get_global_id(0)] = from[get_global_id(0)]; }`))(s)
	s.OK(program.Build(""))
	kernel := harness.Must(program.NewKernel("copy"))(s)
	data := noise(1, 4096)
	parent := harness.Must(s.Context.NewBuffer(cl.MEM_COPY_HOST_PTR, len(data), data))(s)
	from := harness.Must(parent.SubBuffer(0, 0, len(data)))(s)
	to, gate, destroyed := harness.Buffer(s, make([]byte, len(data))), userEvent(s), make(chan bool, 1)
	s.OK(parent.OnDestroy(func() { destroyed <- true }))
	s.OK(kernel.SetArgs(to, from))
	s.Do(cl.Launch(kernel, cl.Global(len(data)/4)), gate)

	for _, object := range []cl.Object{parent, from, program, kernel} {
		promptly(s, "a release", func() error { return cl.Release(object) })
	}
	harness.Buffer(s, noise(2, len(data))) // would take the place of a buffer that was freed too soon
	assert.Empty(t, destroyed)

	s.OK(gate.SetStatus(cl.COMPLETE))
	equalBytes(t, data, harness.Read[byte](s, to), "the copy")
	receive(t, destroyed, "the destructor callback")
}

func TestDestructorCallbacksRunLastFirst(t *testing.T) {
	s := harness.Open(t)
	buffer, order := harness.Must(s.Context.NewBuffer(0, 64, nil))(s), make(chan int, 3)
	for i := range 3 {
		s.OK(buffer.OnDestroy(func() { order <- i }))
	}
	s.OK(cl.Release(buffer))
	for i := range 3 {
		assert.Equal(t, 2-i, receive(t, order, "a destructor callback"))
	}
}
