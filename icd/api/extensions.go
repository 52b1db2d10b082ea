package api

import (
	"cmp"

	"clinker/icd/cl"
	"clinker/icd/object"
)

// extensionsOf lists the compiler's extensions and the runtime's.
func extensionsOf(d *object.Device) []string {
	names := append(d.Target.Extensions(), "cl_khr_icd", "cl_khr_create_command_queue", "cl_khr_device_uuid", "cl_khr_extended_versioning",
		"cl_khr_suggested_local_work_size", "cl_khr_command_buffer", "cl_ext_buffer_device_address")
	names = append(names, "cl_khr_il_program", "cl_khr_spirv_queries", "cl_khr_spirv_no_integer_wrap_decoration",
		"cl_khr_spirv_linkonce_odr", "cl_khr_expect_assume")
	if d.Bus != nil {
		names = append(names, "cl_khr_pci_bus_info")
	}
	return names
}

// revisions has the extensions whose version is not 1.0.0.
var revisions = map[string]uint32{
	"cl_khr_command_buffer":        version(0, 9) | 8,
	"cl_khr_integer_dot_product":   version(2, 0),
	"cl_ext_buffer_device_address": version(1, 0) | 2,
}

func versionedExtensions(names []string) (all []nameVersion) {
	for _, name := range names {
		all = append(all, versioned(cmp.Or(revisions[name], version(1, 0)), name)...)
	}
	return all
}

func runtimeExtensions(d *object.Device) answers {
	return answers{
		cl.DEVICE_SVM_CAPABILITIES:                              func() any { return svmCapabilities(d) },
		cl.DEVICE_PCI_BUS_INFO_KHR:                              when[any](d.Bus != nil, d.Bus),
		cl.DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR:               uint64(cl.COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR),
		cl.DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR: uint64(queueFlags),
		cl.DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR:  uint64(0),
	}
}
