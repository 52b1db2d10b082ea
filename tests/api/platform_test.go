package api

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"clinker/tests/cl"
	"clinker/tests/harness"
)

func TestPlatform(t *testing.T) {
	s := harness.Open(t)
	platform := harness.Info[cl.Platform](s, s.Device, cl.DEVICE_PLATFORM)
	assert.Equal(t, "Clinker", harness.Info[string](s, platform, cl.PLATFORM_NAME))
	assert.Regexp(t, `^OpenCL 3\.\d `, harness.Info[string](s, platform, cl.PLATFORM_VERSION))
	assert.Contains(t, strings.Fields(harness.Info[string](s, platform, cl.PLATFORM_EXTENSIONS)), "cl_khr_icd")

	assert.Equal(t, []cl.Device{s.Device}, harness.Must(platform.Devices(cl.DEVICE_TYPE_DEFAULT))(s))
	seenOther := false
	for _, device := range harness.Must(platform.Devices(cl.DEVICE_TYPE_ALL))(s) {
		kind := harness.Info[uint64](s, device, cl.DEVICE_TYPE) &^ cl.DEVICE_TYPE_DEFAULT
		assert.Contains(t, harness.Must(platform.Devices(kind))(s), device)
		assert.False(t, seenOther && kind == cl.DEVICE_TYPE_GPU, "GPUs come first")
		seenOther = seenOther || kind != cl.DEVICE_TYPE_GPU
	}
}

func TestDeviceMeetsTheMinimumLimits(t *testing.T) {
	s := harness.Open(t)
	for param, least := range map[int]uint64{
		cl.DEVICE_MAX_WORK_GROUP_SIZE:      64,
		cl.DEVICE_MAX_MEM_ALLOC_SIZE:       32 << 20,
		cl.DEVICE_GLOBAL_MEM_SIZE:          harness.Info[uint64](s, s.Device, cl.DEVICE_MAX_MEM_ALLOC_SIZE),
		cl.DEVICE_LOCAL_MEM_SIZE:           16 << 10,
		cl.DEVICE_MAX_CONSTANT_BUFFER_SIZE: 64 << 10,
		cl.DEVICE_MAX_PARAMETER_SIZE:       1024,
	} {
		assert.GreaterOrEqual(t, harness.Info[uint64](s, s.Device, param), least, "parameter %#x", param)
	}
	for param, least := range map[int]uint32{
		cl.DEVICE_MAX_COMPUTE_UNITS:        1,
		cl.DEVICE_MAX_WORK_ITEM_DIMENSIONS: 3,
		cl.DEVICE_ADDRESS_BITS:             64,
		cl.DEVICE_MEM_BASE_ADDR_ALIGN:      1024,
		cl.DEVICE_MAX_CONSTANT_ARGS:        8,
		cl.DEVICE_COMPILER_AVAILABLE:       1,
	} {
		assert.GreaterOrEqual(t, harness.Info[uint32](s, s.Device, param), least, "parameter %#x", param)
	}
	assert.Equal(t, s.Has("cl_khr_fp64"), harness.Info[uint64](s, s.Device, cl.DEVICE_DOUBLE_FP_CONFIG) != 0)
}

func TestEveryQueryHasAnAnswer(t *testing.T) {
	s := harness.Open(t)
	assert.Regexp(t, `^OpenCL 3\.1 `, harness.Info[string](s, s.Device, cl.DEVICE_VERSION))
	kernel, buffer := s.Kernel(addSource, "-cl-kernel-arg-info"), harness.Buffer(s, []int32{0})
	image := harness.Own(s.Context.NewImage(0, cl.ImageFormat{Order: cl.R, Type: cl.FLOAT}, cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE1D, Width: 1}, nil))(s)
	program, sampler := harness.Info[cl.Program](s, kernel, cl.KERNEL_PROGRAM), harness.Own(s.Context.NewSampler(false, cl.ADDRESS_NONE, cl.FILTER_NEAREST))(s)
	event := harness.Own(s.NewQueue(cl.QUEUE_PROFILING_ENABLE).Enqueue(cl.Marker()))(s)
	s.OK(cl.Wait(event))
	// These are reserved, are for features that no device has, or take a list of addresses.
	unanswered := []int{0x105F, 0x1156, 0x1157, 0x1155, cl.QUEUE_SIZE, cl.KERNEL_GLOBAL_WORK_SIZE, cl.PROGRAM_BINARIES}
	const lastOf31, firstOfSPIRV = 0x1075, 0x12B9
	for _, q := range []struct {
		name        string
		first, last int
		object      []any
	}{
		{"Platform", cl.PLATFORM_PROFILE, cl.PLATFORM_EXTENSIONS_WITH_VERSION, []any{harness.Info[cl.Platform](s, s.Device, cl.DEVICE_PLATFORM)}},
		{"Device", cl.DEVICE_TYPE, lastOf31, []any{s.Device}},
		{"Device", firstOfSPIRV, firstOfSPIRV + 2, []any{s.Device}},
		{"Context", cl.CONTEXT_REFERENCE_COUNT, cl.CONTEXT_NUM_DEVICES, []any{s.Context}},
		{"CommandQueue", cl.QUEUE_CONTEXT, cl.QUEUE_DEVICE_DEFAULT, []any{s.Queue}},
		{"MemObject", cl.MEM_TYPE, cl.MEM_PROPERTIES, []any{buffer}},
		{"Image", cl.IMAGE_FORMAT, cl.IMAGE_NUM_SAMPLES, []any{image}},
		{"Sampler", cl.SAMPLER_REFERENCE_COUNT, cl.SAMPLER_PROPERTIES, []any{sampler}},
		{"Program", cl.PROGRAM_REFERENCE_COUNT, cl.PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT, []any{program}},
		{"ProgramBuild", cl.PROGRAM_BUILD_STATUS, cl.PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, []any{program, s.Device}},
		{"Kernel", cl.KERNEL_FUNCTION_NAME, cl.KERNEL_ATTRIBUTES, []any{kernel}},
		{"KernelArg", cl.KERNEL_ARG_ADDRESS_QUALIFIER, cl.KERNEL_ARG_NAME, []any{kernel, 0}},
		{"KernelWorkGroup", cl.KERNEL_WORK_GROUP_SIZE, cl.KERNEL_GLOBAL_WORK_SIZE, []any{kernel, s.Device}},
		{"Event", cl.EVENT_COMMAND_QUEUE, cl.EVENT_CONTEXT, []any{event}},
		{"EventProfiling", cl.PROFILING_COMMAND_QUEUED, cl.PROFILING_COMMAND_COMPLETE, []any{event}},
	} {
		for param := q.first; param <= q.last; param++ {
			if !slices.Contains(unanswered, param) {
				_, err := cl.QueryList[byte]("clGet"+q.name+"Info", append(q.object, param)...)
				assert.NoError(t, err, "parameter %#x", param)
			}
		}
	}
	const busInfo = 0x410F
	_, err := cl.Info[[4]uint32](s.Device, busInfo)
	assert.Equal(t, s.Has("cl_khr_pci_bus_info"), err == nil)
}

func TestContextsAndQueuesKeepTheirProperties(t *testing.T) {
	s := harness.Open(t)
	properties := []uintptr{cl.CONTEXT_PLATFORM, harness.Info[uintptr](s, s.Device, cl.DEVICE_PLATFORM), 0}
	context := harness.Own(cl.Create[cl.Context]("clCreateContextFromType", properties, cl.DEVICE_TYPE_DEFAULT, nil, nil))(s)
	assert.Equal(t, properties, harness.Must(cl.InfoList[uintptr](context, cl.CONTEXT_PROPERTIES))(s))
	assert.Equal(t, s.Device, harness.Info[cl.Device](s, context, cl.CONTEXT_DEVICES))
	assert.Empty(t, harness.Must(cl.InfoList[uintptr](s.Context, cl.CONTEXT_PROPERTIES))(s))

	profiling := []uint64{cl.QUEUE_PROPERTIES, cl.QUEUE_PROFILING_ENABLE, 0}
	queue := harness.Own(cl.Create[cl.Queue]("clCreateCommandQueueWithProperties", context, s.Device, profiling))(s)
	assert.Equal(t, profiling, harness.Must(cl.InfoList[uint64](queue, cl.QUEUE_PROPERTIES_ARRAY))(s))
	assert.Equal(t, profiling[1], harness.Info[uint64](s, queue, cl.QUEUE_PROPERTIES))
}
