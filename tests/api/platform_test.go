package api

import (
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

func TestDeviceAnswersEveryQueryOfOpenCL12(t *testing.T) {
	s := harness.Open(t)
	const halfConfig = cl.DEVICE_DOUBLE_FP_CONFIG + 1 // belongs to an extension
	for param := cl.DEVICE_TYPE; param <= cl.DEVICE_PRINTF_BUFFER_SIZE; param++ {
		_, err := cl.InfoList[byte](s.Device, param)
		assert.True(t, err == nil || param == halfConfig, "parameter %#x: %v", param, err)
	}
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
