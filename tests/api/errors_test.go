package api

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"clinker/tests/cl"
	"clinker/tests/harness"
)

// refusals checks error codes, one call a line.
type refusals struct{ *harness.Session }

func (r refusals) is(want cl.Error, err error) {
	r.T.Helper()
	if !errors.Is(err, want) {
		r.T.Errorf("want %v, got %v", want, err)
	}
}

func (r refusals) call(want cl.Error, name string, args ...any) {
	r.T.Helper()
	r.is(want, cl.Call(name, args...))
}

func (r refusals) create(want cl.Error, name string, args ...any) {
	r.T.Helper()
	handle, err := cl.Create[uintptr](name, args...)
	r.is(want, err)
	assert.Zero(r.T, handle, name)
}

func (r refusals) enqueue(want cl.Error, command cl.Command, after ...cl.Event) {
	r.T.Helper()
	event, err := r.Queue.Enqueue(command, after...)
	r.is(want, err)
	assert.Zero(r.T, event, command.Name)
}

func TestHandlesOfTheWrongKind(t *testing.T) {
	r := refusals{harness.Open(t)}
	for _, handle := range []uintptr{0, harness.Info[uintptr](r.Session, r.Device, cl.DEVICE_PLATFORM)} {
		for object, want := range map[cl.Object]cl.Error{
			cl.Device(handle):  cl.INVALID_DEVICE,
			cl.Context(handle): cl.INVALID_CONTEXT,
			cl.Queue(handle):   cl.INVALID_COMMAND_QUEUE,
			cl.Mem(handle):     cl.INVALID_MEM_OBJECT,
			cl.Program(handle): cl.INVALID_PROGRAM,
			cl.Kernel(handle):  cl.INVALID_KERNEL,
			cl.Event(handle):   cl.INVALID_EVENT,
		} {
			r.is(want, cl.Retain(object))
			r.is(want, cl.Release(object))
			_, err := cl.InfoList[byte](object, 0)
			r.is(want, err)
		}
		r.enqueue(cl.INVALID_MEM_OBJECT, cl.Read(cl.Mem(handle), 0, make([]byte, 4)))
		r.enqueue(cl.INVALID_KERNEL, cl.Launch(cl.Kernel(handle), cl.Global(1)))
		r.enqueue(cl.INVALID_EVENT_WAIT_LIST, cl.Marker(), cl.Event(handle))
		r.is(cl.INVALID_COMMAND_QUEUE, cl.Queue(handle).Finish())
		r.is(cl.INVALID_EVENT, cl.Wait(cl.Event(handle)))
		r.create(cl.INVALID_CONTEXT, "clCreateBuffer", handle, 0, 4, nil)
		r.create(cl.INVALID_DEVICE, "clCreateCommandQueue", r.Context, handle, 0)
	}
}

func TestReleasedHandlesAsArguments(t *testing.T) {
	r := refusals{harness.Open(t)}
	add := r.Kernel(addSource)
	buffer, event := harness.Must(r.Context.NewBuffer(0, 4, nil))(r.Session), harness.Must(r.Context.NewUserEvent())(r.Session)
	r.OK(event.SetStatus(cl.COMPLETE))
	r.OK(cl.Release(buffer))
	r.OK(cl.Release(event))
	r.enqueue(cl.INVALID_MEM_OBJECT, cl.Fill(buffer, []byte{0}, 0, 4))
	r.enqueue(cl.INVALID_EVENT_WAIT_LIST, cl.Marker(), event)
	r.is(cl.INVALID_MEM_OBJECT, add.SetArg(0, buffer))
}

func TestObjectsOfAnotherContext(t *testing.T) {
	r, other := refusals{harness.Open(t)}, harness.Open(t)
	buffer, add := harness.Buffer(other, []int32{0}), other.Kernel(addSource)
	other.OK(add.SetArgs(buffer, int32(0)))
	r.enqueue(cl.INVALID_CONTEXT, cl.Read(buffer, 0, make([]byte, 4)))
	r.enqueue(cl.INVALID_CONTEXT, cl.Launch(add, cl.Global(1)))
	r.enqueue(cl.INVALID_CONTEXT, cl.Marker(), other.Enqueue(cl.Marker()))
	r.is(cl.INVALID_CONTEXT, cl.Wait(r.Enqueue(cl.Marker()), other.Enqueue(cl.Marker())))
}

func TestPlatformAndContextErrors(t *testing.T) {
	r := refusals{harness.Open(t)}
	platform := harness.Info[uintptr](r.Session, r.Device, cl.DEVICE_PLATFORM)
	var device cl.Device
	r.call(cl.INVALID_VALUE, "clGetPlatformInfo", platform, 0, 0, nil, new(int))
	r.call(cl.INVALID_DEVICE_TYPE, "clGetDeviceIDs", platform, 0, 1, &device, nil)
	r.call(cl.DEVICE_NOT_FOUND, "clGetDeviceIDs", platform, cl.DEVICE_TYPE_CUSTOM, 1, &device, nil)
	r.call(cl.INVALID_VALUE, "clGetDeviceIDs", platform, cl.DEVICE_TYPE_ALL, 0, &device, nil)
	r.call(cl.INVALID_VALUE, "clGetDeviceIDs", platform, cl.DEVICE_TYPE_ALL, 1, nil, nil)
	r.call(cl.INVALID_VALUE, "clGetDeviceInfo", r.Device, cl.DEVICE_NAME, 1, make([]byte, 1), nil)
	r.call(cl.INVALID_VALUE, "clGetDeviceInfo", r.Device, cl.PLATFORM_NAME, 0, nil, new(int))
	r.create(cl.INVALID_PROPERTY, "clCreateContext", []uintptr{1, 1, 0}, 1, &r.Device, nil, nil)
	r.create(cl.INVALID_PROPERTY, "clCreateContext", []uintptr{cl.CONTEXT_PLATFORM, platform, cl.CONTEXT_PLATFORM, platform, 0}, 1, &r.Device, nil, nil)
	r.create(cl.INVALID_VALUE, "clCreateContext", nil, 1, &r.Device, nil, 42)
	r.create(cl.INVALID_VALUE, "clCreateCommandQueue", r.Context, r.Device, 1<<20)
	r.create(cl.INVALID_VALUE, "clCreateCommandQueueWithProperties", r.Context, r.Device, []uint64{1, 1, 0})
}

func TestBufferCreationErrors(t *testing.T) {
	r := refusals{harness.Open(t)}
	host, largest := make([]byte, 64), harness.Info[uint64](r.Session, r.Device, cl.DEVICE_MAX_MEM_ALLOC_SIZE)
	r.create(cl.INVALID_BUFFER_SIZE, "clCreateBuffer", r.Context, 0, 0, nil)
	r.create(cl.INVALID_BUFFER_SIZE, "clCreateBuffer", r.Context, 0, largest+1, nil)
	r.create(cl.INVALID_VALUE, "clCreateBuffer", r.Context, cl.MEM_READ_ONLY|cl.MEM_WRITE_ONLY, 64, nil)
	r.create(cl.INVALID_VALUE, "clCreateBuffer", r.Context, cl.MEM_HOST_READ_ONLY|cl.MEM_HOST_NO_ACCESS, 64, nil)
	r.create(cl.INVALID_VALUE, "clCreateBuffer", r.Context, cl.MEM_USE_HOST_PTR|cl.MEM_COPY_HOST_PTR, 64, host)
	r.create(cl.INVALID_VALUE, "clCreateBuffer", r.Context, cl.MEM_USE_HOST_PTR|cl.MEM_ALLOC_HOST_PTR, 64, host)
	r.create(cl.INVALID_HOST_PTR, "clCreateBuffer", r.Context, cl.MEM_USE_HOST_PTR, 64, nil)
	r.create(cl.INVALID_HOST_PTR, "clCreateBuffer", r.Context, 0, 64, host)

	parent := harness.Own(r.Context.NewBuffer(cl.MEM_READ_ONLY, page, nil))(r.Session)
	const region = cl.BUFFER_CREATE_TYPE_REGION
	r.create(cl.INVALID_VALUE, "clCreateSubBuffer", parent, 0, region, []int{0, page + 1})
	r.create(cl.INVALID_VALUE, "clCreateSubBuffer", parent, 0, region, nil)
	r.create(cl.INVALID_VALUE, "clCreateSubBuffer", parent, 0, 0, []int{0, 4})
	r.create(cl.INVALID_VALUE, "clCreateSubBuffer", parent, cl.MEM_WRITE_ONLY, region, []int{0, 4})
	r.create(cl.INVALID_VALUE, "clCreateSubBuffer", parent, cl.MEM_ALLOC_HOST_PTR, region, []int{0, 4})
	r.create(cl.INVALID_BUFFER_SIZE, "clCreateSubBuffer", parent, 0, region, []int{0, 0})
	r.create(cl.MISALIGNED_SUB_BUFFER_OFFSET, "clCreateSubBuffer", parent, 0, region, []int{1, 4})
	r.create(cl.INVALID_MEM_OBJECT, "clCreateSubBuffer", harness.Own(parent.SubBuffer(0, 0, 8))(r.Session), 0, region, []int{0, 4})
}

func TestTransferErrors(t *testing.T) {
	r := refusals{harness.Open(t)}
	data, host := noise(1, 64), make([]byte, 8)
	buffer := harness.Buffer(r.Session, data)
	for _, offset := range []int{57, 64, -4} { // the last wraps round
		r.enqueue(cl.INVALID_VALUE, cl.Read(buffer, offset, host))
		r.enqueue(cl.INVALID_VALUE, cl.Write(buffer, offset, host))
		r.enqueue(cl.INVALID_VALUE, cl.Copy(buffer, buffer, offset, 16, 8))
		r.enqueue(cl.INVALID_VALUE, cl.Copy(buffer, buffer, 16, offset, 8))
		r.enqueue(cl.INVALID_VALUE, cl.Fill(buffer, host[:1], offset, 8))
		r.create(cl.INVALID_VALUE, "clEnqueueMapBuffer", r.Queue, buffer, true, cl.MAP_READ, offset, 8, 0, nil, nil)
	}
	r.call(cl.INVALID_VALUE, "clEnqueueReadBuffer", r.Queue, buffer, true, 0, 8, nil, 0, nil, nil)
	r.enqueue(cl.MEM_COPY_OVERLAP, cl.Copy(buffer, buffer, 0, 7, 8))
	r.enqueue(cl.INVALID_VALUE, cl.Fill(buffer, host[:3], 0, 6))
	r.enqueue(cl.INVALID_VALUE, cl.Fill(buffer, host[:4], 2, 8))
	r.enqueue(cl.INVALID_VALUE, cl.Fill(buffer, host[:4], 0, 6))
	r.enqueue(cl.INVALID_VALUE, cl.Fill(buffer, nil, 0, 8))
	r.enqueue(cl.INVALID_VALUE, cl.Unmap(buffer, host))
	r.create(cl.INVALID_VALUE, "clEnqueueMapBuffer", r.Queue, buffer, true, cl.MAP_READ, 0, 0, 0, nil, nil)
	r.create(cl.INVALID_VALUE, "clEnqueueMapBuffer", r.Queue, buffer, true, cl.MAP_READ|cl.MAP_WRITE_INVALIDATE_REGION, 0, 8, 0, nil, nil)
	assert.Equal(t, data, harness.Read[byte](r.Session, buffer))

	hidden := harness.Own(r.Context.NewBuffer(cl.MEM_HOST_NO_ACCESS, 8, nil))(r.Session)
	r.enqueue(cl.INVALID_OPERATION, cl.Read(hidden, 0, host))
	r.enqueue(cl.INVALID_OPERATION, cl.Write(hidden, 0, host))
	r.create(cl.INVALID_OPERATION, "clEnqueueMapBuffer", r.Queue, hidden, true, cl.MAP_READ, 0, 8, 0, nil, nil)
}

func TestEventErrors(t *testing.T) {
	r := refusals{harness.Open(t)}
	user, marker := userEvent(r.Session), r.Enqueue(cl.Marker())
	r.call(cl.INVALID_EVENT_WAIT_LIST, "clEnqueueMarkerWithWaitList", r.Queue, 1, nil, nil)
	r.call(cl.INVALID_EVENT_WAIT_LIST, "clEnqueueMarkerWithWaitList", r.Queue, 0, &marker, nil)
	r.call(cl.INVALID_VALUE, "clSetEventCallback", marker, cl.COMPLETE, nil, nil)
	r.is(cl.INVALID_VALUE, marker.OnStatus(cl.QUEUED, func(int32) {}))
	r.is(cl.INVALID_EVENT, marker.SetStatus(cl.COMPLETE))
	r.is(cl.INVALID_VALUE, user.SetStatus(cl.RUNNING))

	pending := harness.Own(r.NewQueue(cl.QUEUE_PROFILING_ENABLE).Enqueue(cl.Marker(), user))(r.Session)
	r.OK(cl.Wait(marker))
	for _, event := range []cl.Event{user, marker, pending} {
		r.call(cl.PROFILING_INFO_NOT_AVAILABLE, "clGetEventProfilingInfo", event, cl.PROFILING_COMMAND_END, 8, new(uint64), nil)
	}
	r.OK(user.SetStatus(cl.COMPLETE))
	r.is(cl.INVALID_OPERATION, user.SetStatus(cl.COMPLETE))
	r.OK(cl.Wait(pending))
}

func TestProgramErrors(t *testing.T) {
	r := refusals{harness.Open(t)}
	r.create(cl.INVALID_VALUE, "clCreateProgramWithSource", r.Context, 0, nil, nil)
	r.create(cl.INVALID_VALUE, "clCreateProgramWithSource", r.Context, 1, []uintptr{0}, nil)
	program := harness.Own(r.Context.NewProgram(addSource))(r.Session)
	r.create(cl.INVALID_PROGRAM_EXECUTABLE, "clCreateKernel", program, "add")
	r.call(cl.INVALID_PROGRAM_EXECUTABLE, "clGetProgramInfo", program, cl.PROGRAM_NUM_KERNELS, 8, new(int), nil)
	r.call(cl.INVALID_VALUE, "clBuildProgram", program, 1, nil, nil, nil, nil)
	r.call(cl.INVALID_VALUE, "clBuildProgram", program, 0, nil, nil, nil, 42)
	r.is(cl.INVALID_BUILD_OPTIONS, program.Build("-no-such-option"))
	r.OK(program.Build(""))
	r.create(cl.INVALID_KERNEL_NAME, "clCreateKernel", program, "missing")
	r.create(cl.INVALID_VALUE, "clCreateKernel", program, nil)
	r.KernelOf(program, "add")
	r.is(cl.INVALID_OPERATION, program.Build(""))
}

func TestKernelErrors(t *testing.T) {
	r := refusals{harness.Open(t)}
	kernel := r.Kernel(`kernel void k(global int *x, local int *y, int z) { y[z] = *x; barrier(CLK_LOCAL_MEM_FENCE); *x = *y; }`)
	buffer := harness.Buffer(r.Session, []int32{0})
	r.is(cl.INVALID_ARG_INDEX, kernel.SetArg(3, int32(0)))
	r.is(cl.INVALID_ARG_SIZE, kernel.SetArg(0, int32(0)))
	r.is(cl.INVALID_ARG_SIZE, kernel.SetArg(2, int64(0)))
	r.is(cl.INVALID_ARG_VALUE, kernel.SetArg(1, buffer))
	r.is(cl.INVALID_ARG_VALUE, kernel.SetArg(2, cl.Local(4)))
	r.OK(kernel.SetArgs(buffer, cl.Local(4)))
	r.enqueue(cl.INVALID_KERNEL_ARGS, cl.Launch(kernel, cl.Global(1)))
	r.OK(kernel.SetArg(2, int32(0)))

	largest := harness.Info[[3]int](r.Session, r.Device, cl.DEVICE_MAX_WORK_ITEM_SIZES)
	r.enqueue(cl.INVALID_WORK_DIMENSION, cl.Launch(kernel, cl.Global()))
	r.enqueue(cl.INVALID_WORK_DIMENSION, cl.Launch(kernel, cl.Global(1, 1, 1, 1)))
	r.enqueue(cl.INVALID_GLOBAL_OFFSET, cl.Launch(kernel, cl.Global(8).From(-4)))
	r.enqueue(cl.INVALID_WORK_GROUP_SIZE, cl.Launch(kernel, cl.Global(10).In(4)))
	r.enqueue(cl.INVALID_WORK_GROUP_SIZE, cl.Launch(kernel, cl.Global(largest[:]...).In(largest[:]...)))
	r.OK(kernel.SetArg(1, cl.Local(harness.Info[int](r.Session, r.Device, cl.DEVICE_LOCAL_MEM_SIZE)+4)))
	r.enqueue(cl.OUT_OF_RESOURCES, cl.Launch(kernel, cl.Global(1)))

	fixed := r.Kernel(`kernel __attribute__((reqd_work_group_size(4, 1, 1))) void k(void) {}`)
	r.enqueue(cl.INVALID_WORK_GROUP_SIZE, cl.Launch(fixed, cl.Global(8).In(8)))
}

func TestFeaturesThatAreNotOfferedGiveErrors(t *testing.T) {
	r := refusals{harness.Open(t)}
	r.create(cl.INVALID_OPERATION, "clCreatePipe", r.Context, 0, 4, 4, nil)
	r.call(cl.INVALID_OPERATION, "clSetDefaultDeviceCommandQueue", r.Context, r.Device, r.Queue)
	r.call(cl.INVALID_OPERATION, "clEnqueueNativeKernel", r.Queue, 42, nil, 0, 0, nil, nil, 0, nil, nil)
	r.call(cl.INVALID_VALUE, "clCreateSubDevices", r.Device, []int{cl.DEVICE_PARTITION_EQUALLY, 1, 0}, 0, nil, new(uint32))
	r.create(cl.INVALID_VALUE, "clCreateProgramWithBuiltInKernels", r.Context, 1, &r.Device, "missing")
}

func TestFailedCallsExplainThemselvesToTheirContext(t *testing.T) {
	r := refusals{harness.Open(t)}
	add, buffer, failed := r.Kernel(addSource), harness.Buffer(r.Session, []int32{0}), userEvent(r.Session)
	r.OK(failed.SetStatus(-1))
	r.is(cl.INVALID_ARG_SIZE, add.SetArg(1, int64(0)))
	r.enqueue(cl.INVALID_KERNEL_ARGS, cl.Launch(add, cl.Global(1)))
	r.enqueue(cl.INVALID_VALUE, cl.Read(buffer, 2, make([]byte, 4)))
	r.is(cl.EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, cl.Wait(failed))
	r.is(cl.INVALID_COMMAND_QUEUE, cl.Queue(r.Device).Do(cl.Fill(buffer, []byte{0}, 0, 4)))
	assert.Equal(t, fmt.Sprintf(`clSetKernelArg: arg_size is 8, and parameter amount (int) takes 4 bytes
clEnqueueNDRangeKernel: argument 0 (x) of kernel add is not set
clEnqueueReadBuffer: 4 bytes at offset 2 do not lie within the buffer's 4
clWaitForEvents: event 0 has failed: the application failed the user event
clEnqueueFillBuffer: %#x is no command queue, or has been released`, r.Device), r.Notices())
}
