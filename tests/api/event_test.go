package api

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/tests/cl"
	"clinker/tests/harness"
)

// eachCommand gives a command of each kind, by its COMMAND_ type. All change or read only buffer.
func eachCommand(s *harness.Session, buffer cl.Mem) map[uint32]cl.Command {
	add, host := s.Kernel(addSource), pages(s, 16)
	s.OK(add.SetArgs(buffer, int32(1)))
	return map[uint32]cl.Command{
		cl.COMMAND_NDRANGE_KERNEL: cl.Launch(add, cl.Global(4)),
		cl.COMMAND_READ_BUFFER:    cl.Read(buffer, 0, host[:8]),
		cl.COMMAND_WRITE_BUFFER:   cl.Write(buffer, 0, host[8:]),
		cl.COMMAND_COPY_BUFFER:    cl.Copy(buffer, buffer, 0, 8, 8),
		cl.COMMAND_FILL_BUFFER:    cl.Fill(buffer, []byte{1}, 0, 16),
		cl.COMMAND_MARKER:         cl.Marker(),
		cl.COMMAND_BARRIER:        cl.Barrier(),
	}
}

func TestEveryCommandWaitsAndReportsItself(t *testing.T) {
	s := harness.Open(t)
	for kind, command := range eachCommand(s, harness.Buffer(s, noise(1, 16))) {
		gate := userEvent(s)
		event := s.Enqueue(command, gate)
		s.OK(s.Queue.Flush())
		assert.Equal(t, kind, harness.Info[uint32](s, event, cl.EVENT_COMMAND_TYPE), command.Name)
		assert.Equal(t, s.Queue, harness.Info[cl.Queue](s, event, cl.EVENT_COMMAND_QUEUE), command.Name)
		assert.Greater(t, status(s, event), int32(cl.RUNNING), command.Name)
		s.OK(gate.SetStatus(cl.COMPLETE))
		s.OK(cl.Wait(event))
		assert.EqualValues(t, cl.COMPLETE, status(s, event), command.Name)
	}
}

func TestUserEvent(t *testing.T) {
	s := harness.Open(t)
	event := userEvent(s)
	assert.EqualValues(t, cl.SUBMITTED, status(s, event))
	assert.EqualValues(t, cl.COMMAND_USER, harness.Info[uint32](s, event, cl.EVENT_COMMAND_TYPE))
	assert.Zero(t, harness.Info[cl.Queue](s, event, cl.EVENT_COMMAND_QUEUE))

	finished := make(chan error, 2)
	s.Do(cl.Marker(), event)
	go func() { finished <- cl.Wait(event) }()
	go func() { finished <- s.Queue.Finish() }()
	time.Sleep(20 * time.Millisecond)
	assert.Empty(t, finished)
	s.OK(event.SetStatus(cl.COMPLETE))
	s.OK(receive(t, finished, "a waiting thread"))
	s.OK(receive(t, finished, "the other waiting thread"))
}

func TestFailedEventFailsItsDependants(t *testing.T) {
	for _, failsFirst := range []bool{false, true} {
		t.Run(fmt.Sprint("fails before the enqueue ", failsFirst), func(t *testing.T) {
			s := harness.Open(t)
			data := noise(1, 16)
			buffer := harness.Buffer(s, data)
			for _, command := range eachCommand(s, buffer) {
				gate := userEvent(s)
				if failsFirst {
					s.OK(gate.SetStatus(-77))
				}
				direct := harness.Own(s.NewQueue(0).Enqueue(command, gate))(s)
				indirect := harness.Own(s.NewQueue(0).Enqueue(command, direct))(s)
				callbacks := []<-chan int32{statusCallback(s, direct, cl.COMPLETE), statusCallback(s, indirect, cl.COMPLETE)}
				if !failsFirst {
					s.OK(gate.SetStatus(-77))
				}

				for i, event := range []cl.Event{direct, indirect} {
					assert.Negative(t, receive(t, callbacks[i], "the callback of "+command.Name))
					assert.ErrorIs(t, cl.Wait(event), cl.EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, command.Name)
					assert.Negative(t, status(s, event), command.Name)
				}
				assert.EqualValues(t, -77, receive(t, statusCallback(s, gate, cl.COMPLETE), "the user event's callback"))
			}
			assert.Equal(t, data, harness.Read[byte](s, buffer), "a failed command ran")
		})
	}
}

func TestBlockingCallsReportAFailedEvent(t *testing.T) {
	s := harness.Open(t)
	buffer, gate := harness.Buffer(s, noise(1, 16)), userEvent(s)
	s.OK(gate.SetStatus(-1))
	const want = cl.EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
	assert.ErrorIs(t, s.NewQueue(0).Do(cl.Read(buffer, 0, make([]byte, 16)).Blocking(), gate), want)
	assert.ErrorIs(t, s.NewQueue(0).Do(cl.Write(buffer, 0, make([]byte, 16)).Blocking(), gate), want)
	_, err := s.NewQueue(0).Map(buffer, cl.MAP_READ, 0, 16, gate)
	assert.ErrorIs(t, err, want)
}

func TestCallbacksForEachStatus(t *testing.T) {
	s := harness.Open(t)
	gate := userEvent(s)
	event := s.Enqueue(cl.Fill(harness.Buffer(s, noise(1, 16)), []byte{0}, 0, 16), gate)
	statuses := []int32{cl.SUBMITTED, cl.RUNNING, cl.COMPLETE}
	var early []<-chan int32
	for _, on := range statuses {
		early = append(early, statusCallback(s, event, on))
	}
	assert.Empty(t, early[2])
	s.OK(gate.SetStatus(cl.COMPLETE))
	s.OK(cl.Wait(event))
	for i, on := range statuses {
		assert.Equal(t, on, receive(t, early[i], "a callback"))
		assert.Equal(t, on, receive(t, statusCallback(s, event, on), "a callback that was set late"))
	}
}

func TestCallbackMayReleaseItsEventAndEnqueue(t *testing.T) {
	s := harness.Open(t)
	buffer, results := harness.Buffer(s, make([]byte, 100)), make(chan error, 200)
	for i := range 100 {
		event := harness.Must(s.Queue.Enqueue(cl.Fill(buffer, []byte{1}, i, 1)))(s)
		s.OK(event.OnStatus(cl.COMPLETE, func(int32) {
			results <- cl.Release(event)
			results <- s.Queue.Do(cl.Fill(buffer, []byte{2}, i, 1))
		}))
	}
	s.OK(s.Queue.Flush())
	for range 200 {
		s.OK(receive(t, results, "a callback"))
	}
	assert.Equal(t, repeated(2, 100), harness.Read[byte](s, buffer))
}

func TestSlowCallbackStallsNoQueue(t *testing.T) {
	s := harness.Open(t)
	buffer, gate := harness.Buffer(s, make([]byte, 16)), userEvent(s)
	entered, leave := make(chan bool), make(chan bool)
	defer close(leave)
	s.OK(s.Enqueue(cl.Fill(buffer, []byte{1}, 0, 16), gate).OnStatus(cl.COMPLETE, func(int32) {
		close(entered)
		<-leave
	}))
	promptly(s, "clSetUserEventStatus", func() error { return gate.SetStatus(cl.COMPLETE) })
	receive(t, entered, "the callback")

	got := make([]byte, 16)
	promptly(s, "the queue", func() error { return s.Queue.Do(cl.Read(buffer, 0, got).Blocking()) })
	assert.Equal(t, repeated(1, 16), got)
}

func TestWorkProgressesWithoutFlush(t *testing.T) {
	s := harness.Open(t)
	add, buffer, host := s.Kernel(addSource), harness.Buffer(s, make([]int32, 1<<16)), pages(s, 4)
	s.OK(add.SetArgs(buffer, int32(1)))
	enqueue := func() cl.Event {
		for range 50 {
			s.Do(cl.Launch(add, cl.Global(1<<16)))
		}
		return s.Enqueue(cl.Read(buffer, 0, host))
	}

	polled := enqueue()
	require.Eventually(t, func() bool { return status(s, polled) == cl.COMPLETE }, patience, time.Millisecond)
	assert.EqualValues(t, 50, host[0])

	receive(t, statusCallback(s, enqueue(), cl.COMPLETE), "a callback")
	assert.EqualValues(t, 100, host[0])

	unflushed, other := enqueue(), s.NewQueue(0)
	s.OK(other.Do(cl.Marker(), unflushed))
	promptly(s, "a queue that waits for an unflushed one", other.Finish)
	assert.EqualValues(t, 150, host[0])
}

func TestMarkersAndBarriersOrderWork(t *testing.T) {
	s := harness.Open(t)
	for _, properties := range queueKinds(s) {
		queue, buffer, gate := s.NewQueue(properties), harness.Buffer(s, make([]byte, 8)), userEvent(s)
		s.OK(queue.Do(cl.Fill(buffer, []byte{1}, 0, 8), gate))
		marker := harness.Own(queue.Enqueue(cl.Marker()))(s)
		s.OK(queue.Do(cl.Barrier()))
		second := harness.Own(queue.Enqueue(cl.Fill(buffer, []byte{2}, 0, 4)))(s)
		s.OK(queue.Flush())
		time.Sleep(10 * time.Millisecond)
		assert.Greater(t, status(s, marker), int32(cl.COMPLETE))
		assert.Greater(t, status(s, second), int32(cl.COMPLETE))
		s.OK(gate.SetStatus(cl.COMPLETE))
		s.OK(queue.Finish())
		assert.Equal(t, []byte{2, 2, 2, 2, 1, 1, 1, 1}, harness.Read[byte](s, buffer))
	}
}

// queueKinds lists the properties of each kind of queue that the device offers.
func queueKinds(s *harness.Session) []uint64 {
	kinds := []uint64{0, cl.QUEUE_PROFILING_ENABLE}
	if harness.Info[uint64](s, s.Device, cl.DEVICE_QUEUE_PROPERTIES)&cl.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0 {
		kinds = append(kinds, cl.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
	}
	return kinds
}

func profile(s *harness.Session, event cl.Event) (times []uint64) {
	for param := cl.PROFILING_COMMAND_QUEUED; param <= cl.PROFILING_COMMAND_END; param++ {
		times = append(times, harness.Must(cl.Query[uint64]("clGetEventProfilingInfo", event, param))(s))
	}
	return times
}

func TestProfilingTimesAreOrdered(t *testing.T) {
	s := harness.Open(t)
	queue, commands := s.NewQueue(cl.QUEUE_PROFILING_ENABLE), eachCommand(s, harness.Buffer(s, noise(1, 16)))
	var events []cl.Event
	for range 3 {
		for _, command := range commands {
			events = append(events, harness.Own(queue.Enqueue(command))(s))
		}
	}
	s.OK(queue.Finish())
	var lastEnd uint64
	for _, event := range events {
		times, kind := profile(s, event), harness.Info[uint32](s, event, cl.EVENT_COMMAND_TYPE)
		assert.True(t, times[0] > 0 && slices.IsSorted(times), "%s: %d", commands[kind].Name, times)
		assert.LessOrEqual(t, lastEnd, times[2], "%s starts before the last command's end", commands[kind].Name)
		lastEnd = times[3]
	}
}

func TestProfilingMeasuresNanoseconds(t *testing.T) {
	s := harness.Open(t)
	queue := s.NewQueue(cl.QUEUE_PROFILING_ENABLE)
	churn := s.Kernel(`kernel void churn(global uint *p, int turns) {
		uint x = p[get_global_id(0)];
		for (int i = 0; i < turns; i++) x = x * x + i;
		p[get_global_id(0)] = x;
	}`)
	s.OK(churn.SetArgs(harness.Buffer(s, noise(1, 4<<12)), int32(20_000)))
	start := time.Now()
	event := harness.Own(queue.Enqueue(cl.Launch(churn, cl.Global(1<<12))))(s)
	s.OK(cl.Wait(event))
	elapsed, times := time.Since(start), profile(s, event)
	assert.Greater(t, time.Duration(times[3]-times[2]), 20*time.Microsecond, "no device does 20,000 dependent steps so fast")
	assert.Less(t, time.Duration(times[3]-times[0]), elapsed+time.Millisecond)
}

func TestProfilingLeavesOutCompiling(t *testing.T) {
	s := harness.Open(t)
	queue := s.NewQueue(cl.QUEUE_PROFILING_ENABLE)
	long := s.Kernel("kernel void k(global uint *p) { uint x = p[0];" + strings.Repeat("x = p[x & 3] + (x >> 1);", 100) + "p[0] = x; }")
	s.OK(long.SetArgs(harness.Buffer(s, noise(1, 16))))
	start := time.Now()
	event := harness.Own(queue.Enqueue(cl.Launch(long, cl.Global(1))))(s)
	s.OK(cl.Wait(event))
	elapsed, times := time.Since(start), profile(s, event)
	assert.Less(t, time.Duration(times[3]-times[2]), elapsed/2)
}

func TestOutOfOrderQueueRunsPastACommandThatWaits(t *testing.T) {
	s := harness.Open(t)
	s.Queue = s.NewQueue(cl.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
	add, first, second, gate := s.Kernel(addSource), harness.Buffer(s, []int32{0}), harness.Buffer(s, []int32{0}), userEvent(s)
	s.OK(add.SetArgs(first, int32(1)))
	held := s.Enqueue(cl.Launch(add, cl.Global(1)), gate)
	s.OK(add.SetArgs(second, int32(2)))
	later := s.Enqueue(cl.Launch(add, cl.Global(1)))
	promptly(s, "the later launch", func() error { return cl.Wait(later) })
	assert.Equal(t, []int32{2}, harness.Read[int32](s, second))
	assert.EqualValues(t, cl.QUEUED, status(s, held))
}

func TestTimersAreOnTheClockOfEvents(t *testing.T) {
	s := harness.Open(t)
	var device, host, after uint64
	buffer := harness.Buffer(s, []int32{0})
	s.OK(cl.Call("clGetDeviceAndHostTimer", s.Device, &device, &host))
	event := harness.Own(s.NewQueue(cl.QUEUE_PROFILING_ENABLE).Enqueue(cl.Fill(buffer, []byte{1}, 0, 4)))(s)
	s.OK(cl.Wait(event))
	s.OK(cl.Call("clGetHostTimer", s.Device, &after))
	assert.IsNonDecreasing(t, append(append([]uint64{host, device}, profile(s, event)...), after))
}

func TestDeprecatedCallsStillWork(t *testing.T) {
	s := harness.Open(t)
	s.Queue = s.NewQueue(cl.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
	format, texels := cl.ImageFormat{Order: cl.R, Type: cl.SIGNED_INT32}, []int32{3, 4}
	flat := harness.Own(cl.Create[cl.Mem]("clCreateImage2D", s.Context, cl.MEM_COPY_HOST_PTR, &format, 1, 1, 0, texels))(s)
	deep := harness.Own(cl.Create[cl.Mem]("clCreateImage3D", s.Context, cl.MEM_COPY_HOST_PTR, &format, 1, 1, 2, 0, 0, texels))(s)
	kernel := s.Kernel(`kernel void k(global int *x, image2d_t a, image3d_t b) { *x = 100 * *x + 10 * read_imagei(a, (int2)0).x + read_imagei(b, (int4)(0, 0, 1, 0)).x; }`)
	result, gate := harness.Buffer(s, []int32{0}), userEvent(s)
	s.OK(kernel.SetArgs(result, flat, deep))
	s.OK(cl.Call("clEnqueueWaitForEvents", s.Queue, 1, &gate))
	for range 2 {
		s.Do(cl.Command{Name: "clEnqueueTask", Args: []any{kernel}})
		s.OK(cl.Call("clEnqueueBarrier", s.Queue))
	}
	var marker cl.Event
	s.OK(cl.Call("clEnqueueMarker", s.Queue, &marker))
	assert.EqualValues(t, cl.QUEUED, status(s, harness.Own(marker, nil)(s)))
	s.OK(gate.SetStatus(cl.COMPLETE))
	s.OK(cl.Wait(marker))
	assert.Equal(t, []int32{3434}, harness.Read[int32](s, result))
	s.OK(cl.Call("clUnloadCompiler"))
}
