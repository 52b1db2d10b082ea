package api

import (
	"cmp"
	"maps"
	"math"
	"strings"
	"sync"

	"clinker/icd/about"
	"clinker/icd/cl"
	"clinker/icd/object"
)

const (
	// baseAlignment is that of buffers and sub-buffers: the size of the largest type, long16.
	baseAlignment = 128
	queueFlags    = cl.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | cl.QUEUE_PROFILING_ENABLE
	// nominalMegahertz stands in for the clock, which Vulkan does not tell. Applications divide by it.
	nominalMegahertz = 1000
)

var vendors = map[uint32]string{
	0x1002: "Advanced Micro Devices, Inc.", 0x1010: "Imagination Technologies", 0x106b: "Apple", 0x10de: "NVIDIA", 0x13b5: "Arm",
	0x14e4: "Broadcom", 0x1ae0: "Google", 0x5143: "Qualcomm", 0x8086: "Intel", 0x10005: "Mesa",
}

type answers = map[uint64]any

var deviceAnswers = sync.OnceValue(func() map[*object.Device]answers {
	all := map[*object.Device]answers{}
	for _, d := range object.Devices() {
		all[d] = answers{}
		for _, part := range []func(*object.Device) answers{identity, execution, arithmetic, memoryLimits, imageLimits, languageFeatures, runtimeExtensions, intermediateLanguages, absentFeatures} {
			maps.Copy(all[d], part(d))
		}
	}
	return all
})

func getDeviceInfo(a *struct {
	device deviceRef
	question
}) error {
	d, err := a.device.get()
	if err != nil {
		return err
	}
	return a.answer(deviceAnswers()[d][a.name])
}

// nameVersion is a cl_name_version.
type nameVersion struct {
	Version uint32
	Name    [64]byte
}

func version(major, minor uint32) uint32 { return major<<22 | minor<<12 }

func versioned(version uint32, names ...string) []nameVersion {
	all := make([]nameVersion, len(names))
	for i, name := range names {
		all[i].Version = version
		copy(all[i].Name[:], name)
	}
	return all
}

func when[T any](condition bool, value T) (result T) {
	if condition {
		return value
	}
	return result
}

func identity(d *object.Device) answers {
	extensions := extensionsOf(d)
	profile := "FULL_PROFILE"
	if d.Target.Embedded {
		profile = "EMBEDDED_PROFILE"
	}
	var languages []nameVersion
	for _, v := range []uint32{version(1, 0), version(1, 1), version(1, 2), version(3, 0), version(3, 1)} {
		languages = append(languages, versioned(v, "OpenCL C")...)
	}
	return answers{
		cl.DEVICE_TYPE:                              typeOf(d),
		cl.DEVICE_NAME:                              d.Name,
		cl.DEVICE_VENDOR:                            cmp.Or(vendors[d.VendorID], d.DriverName),
		cl.DEVICE_VENDOR_ID:                         d.VendorID,
		cl.DEVICE_PLATFORM:                          platform,
		cl.DEVICE_PROFILE:                           profile,
		cl.DEVICE_VERSION:                           "OpenCL 3.1 Clinker " + about.Version,
		cl.DEVICE_NUMERIC_VERSION:                   version(3, 1),
		cl.DRIVER_VERSION:                           strings.TrimSpace(about.Version + " on " + d.DriverName + " " + d.DriverInfo),
		cl.DEVICE_OPENCL_C_VERSION:                  "OpenCL C 1.2 Clinker",
		cl.DEVICE_OPENCL_C_NUMERIC_VERSION_KHR:      version(1, 2),
		cl.DEVICE_OPENCL_C_ALL_VERSIONS:             languages,
		cl.DEVICE_OPENCL_C_FEATURES:                 versioned(version(3, 0), d.Target.Features()...),
		cl.DEVICE_EXTENSIONS:                        strings.Join(extensions, " "),
		cl.DEVICE_EXTENSIONS_WITH_VERSION:           versionedExtensions(extensions),
		cl.DEVICE_LATEST_CONFORMANCE_VERSION_PASSED: "v0000-01-01-00",
		cl.DEVICE_UUID_KHR:                          d.UUID,
		cl.DRIVER_UUID_KHR:                          d.DriverUUID,
		cl.DEVICE_LUID_VALID_KHR:                    false,
		cl.DEVICE_LUID_KHR:                          [8]byte{},
		cl.DEVICE_NODE_MASK_KHR:                     uint32(0),
		cl.DEVICE_AVAILABLE:                         true,
		cl.DEVICE_COMPILER_AVAILABLE:                true,
		cl.DEVICE_LINKER_AVAILABLE:                  true,
		cl.DEVICE_REFERENCE_COUNT:                   uint32(1),
	}
}

func widened(v [3]uint32) [3]uint64 { return [3]uint64{uint64(v[0]), uint64(v[1]), uint64(v[2])} }

func execution(d *object.Device) answers {
	t := &d.Target
	return answers{
		cl.DEVICE_MAX_COMPUTE_UNITS:                  t.ComputeUnits,
		cl.DEVICE_MAX_CLOCK_FREQUENCY:                uint32(nominalMegahertz),
		cl.DEVICE_MAX_WORK_ITEM_DIMENSIONS:           uint32(3),
		cl.DEVICE_MAX_WORK_ITEM_SIZES:                widened(t.MaxLocalSize),
		cl.DEVICE_MAX_WORK_GROUP_SIZE:                uint64(t.MaxInvocations),
		cl.DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: uint64(t.SubgroupSize),
		cl.DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT:     true,
		cl.DEVICE_MAX_PARAMETER_SIZE:                 uint64(4096),
		cl.DEVICE_EXECUTION_CAPABILITIES:             uint64(cl.EXEC_KERNEL),
		cl.DEVICE_QUEUE_ON_HOST_PROPERTIES:           uint64(queueFlags),
		cl.DEVICE_PROFILING_TIMER_RESOLUTION:         uint64(max(math.Ceil(d.TickNanoseconds), 1)),
		cl.DEVICE_PRINTF_BUFFER_SIZE:                 uint64(object.PrintfBytes),
		cl.DEVICE_PREFERRED_INTEROP_USER_SYNC:        true,
	}
}

const basicFloats = cl.FP_INF_NAN | cl.FP_ROUND_TO_NEAREST

func arithmetic(d *object.Device) answers {
	t := &d.Target
	a := answers{
		cl.DEVICE_ENDIAN_LITTLE:    true,
		cl.DEVICE_SINGLE_FP_CONFIG: basicFloats | cl.FP_CORRECTLY_ROUNDED_DIVIDE_SQRT | when[uint64](t.FusesFMA(), cl.FP_FMA),
		cl.DEVICE_HALF_FP_CONFIG:   when[uint64](t.HasHalf(), basicFloats),
		cl.DEVICE_DOUBLE_FP_CONFIG: when[uint64](t.HasDouble(), basicFloats|cl.FP_FMA|cl.FP_DENORM|cl.FP_ROUND_TO_ZERO|cl.FP_ROUND_TO_INF),
	}
	// Kernels are compiled to scalars, so no width is better than 1.
	for name, has := range map[[2]uint64]bool{
		{cl.DEVICE_PREFERRED_VECTOR_WIDTH_CHAR, cl.DEVICE_NATIVE_VECTOR_WIDTH_CHAR}:     true,
		{cl.DEVICE_PREFERRED_VECTOR_WIDTH_SHORT, cl.DEVICE_NATIVE_VECTOR_WIDTH_SHORT}:   true,
		{cl.DEVICE_PREFERRED_VECTOR_WIDTH_INT, cl.DEVICE_NATIVE_VECTOR_WIDTH_INT}:       true,
		{cl.DEVICE_PREFERRED_VECTOR_WIDTH_LONG, cl.DEVICE_NATIVE_VECTOR_WIDTH_LONG}:     true,
		{cl.DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT, cl.DEVICE_NATIVE_VECTOR_WIDTH_FLOAT}:   true,
		{cl.DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, cl.DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE}: t.HasDouble(),
		{cl.DEVICE_PREFERRED_VECTOR_WIDTH_HALF, cl.DEVICE_NATIVE_VECTOR_WIDTH_HALF}:     t.HasHalf(),
	} {
		a[name[0]], a[name[1]] = when[uint32](has, 1), when[uint32](has, 1)
	}
	return a
}

func memoryLimits(d *object.Device) answers {
	localType := uint32(cl.LOCAL)
	if d.Target.CPU {
		localType = cl.GLOBAL
	}
	return answers{
		cl.DEVICE_ADDRESS_BITS:                        uint32(64),
		cl.DEVICE_GLOBAL_MEM_SIZE:                     d.MemoryBytes,
		cl.DEVICE_MAX_MEM_ALLOC_SIZE:                  d.MaxAllocation,
		cl.DEVICE_HOST_UNIFIED_MEMORY:                 d.Unified,
		cl.DEVICE_MEM_BASE_ADDR_ALIGN:                 uint32(8 * baseAlignment),
		cl.DEVICE_MIN_DATA_TYPE_ALIGN_SIZE:            uint32(baseAlignment),
		cl.DEVICE_GLOBAL_MEM_CACHE_TYPE:               uint32(cl.NONE),
		cl.DEVICE_GLOBAL_MEM_CACHELINE_SIZE:           uint32(64),
		cl.DEVICE_GLOBAL_MEM_CACHE_SIZE:               uint64(0),
		cl.DEVICE_MAX_CONSTANT_BUFFER_SIZE:            min(d.MaxAllocation, 64<<20),
		cl.DEVICE_MAX_CONSTANT_ARGS:                   uint32(64),
		cl.DEVICE_LOCAL_MEM_TYPE:                      localType,
		cl.DEVICE_LOCAL_MEM_SIZE:                      uint64(d.Target.LocalMemoryBytes),
		cl.DEVICE_ERROR_CORRECTION_SUPPORT:            false,
		cl.DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT: uint32(0),
		cl.DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT:   uint32(0),
		cl.DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT:    uint32(0),
	}
}

func imageLimits(d *object.Device) answers {
	has, l := d.Target.Images, when(d.Target.Images, d.Images)
	return answers{
		cl.DEVICE_IMAGE_SUPPORT:                has,
		cl.DEVICE_MAX_READ_IMAGE_ARGS:          l.MaxSampled,
		cl.DEVICE_MAX_WRITE_IMAGE_ARGS:         l.MaxStorage,
		cl.DEVICE_MAX_READ_WRITE_IMAGE_ARGS:    l.MaxStorage,
		cl.DEVICE_MAX_SAMPLERS:                 l.MaxSamplers,
		cl.DEVICE_IMAGE2D_MAX_WIDTH:            l.Max2D,
		cl.DEVICE_IMAGE2D_MAX_HEIGHT:           l.Max2D,
		cl.DEVICE_IMAGE3D_MAX_WIDTH:            l.Max3D,
		cl.DEVICE_IMAGE3D_MAX_HEIGHT:           l.Max3D,
		cl.DEVICE_IMAGE3D_MAX_DEPTH:            l.Max3D,
		cl.DEVICE_IMAGE_MAX_BUFFER_SIZE:        l.MaxTexels,
		cl.DEVICE_IMAGE_MAX_ARRAY_SIZE:         l.MaxLayers,
		cl.DEVICE_IMAGE_PITCH_ALIGNMENT:        when[uint32](has, 1),
		cl.DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT: when[uint32](has, 1),
	}
}

func absentFeatures(*object.Device) answers {
	a := answers{
		cl.DEVICE_BUILT_IN_KERNELS:              "",
		cl.DEVICE_BUILT_IN_KERNELS_WITH_VERSION: []nameVersion{},
		cl.DEVICE_PARTITION_TYPE:                []uint64{},
	}
	for _, name := range []uint64{
		cl.DEVICE_PARTITION_MAX_SUB_DEVICES, cl.DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, cl.DEVICE_QUEUE_ON_DEVICE_MAX_SIZE,
		cl.DEVICE_MAX_ON_DEVICE_QUEUES, cl.DEVICE_MAX_ON_DEVICE_EVENTS, cl.DEVICE_PIPE_SUPPORT, cl.DEVICE_MAX_PIPE_ARGS,
		cl.DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, cl.DEVICE_PIPE_MAX_PACKET_SIZE,
	} {
		a[name] = uint32(0)
	}
	for _, name := range []uint64{
		cl.DEVICE_PARENT_DEVICE, cl.DEVICE_PARTITION_PROPERTIES, cl.DEVICE_PARTITION_AFFINITY_DOMAIN,
		cl.DEVICE_QUEUE_ON_DEVICE_PROPERTIES, cl.DEVICE_DEVICE_ENQUEUE_CAPABILITIES,
	} {
		a[name] = uint64(0)
	}
	return a
}
