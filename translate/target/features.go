package target

// HasDouble reports whether programs may use double.
func (t *Target) HasDouble() bool { return t.Float64 && t.Int64 }

// HasHalf reports whether programs may compute with half.
func (t *Target) HasHalf() bool { return t.Float16 && t.Int16 }

// Extensions lists the OpenCL extensions that the compiler implements for this device.
// Each is a predefined macro too.
func (t *Target) Extensions() []string {
	names := []string{
		"cl_khr_byte_addressable_store",
		"cl_khr_global_int32_base_atomics",
		"cl_khr_global_int32_extended_atomics",
		"cl_khr_local_int32_base_atomics",
		"cl_khr_local_int32_extended_atomics",
	}
	if t.Atomics64 && t.Int64 {
		names = append(names, "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics")
	}
	if t.HasHalf() {
		names = append(names, "cl_khr_fp16")
	}
	if t.HasDouble() {
		names = append(names, "cl_khr_fp64")
	}
	if t.Images {
		names = append(names, "cl_khr_3d_image_writes", "cl_khr_image2d_from_buffer")
	}
	return names
}

// Features lists the optional OpenCL C 3.0 features that the compiler implements for this device.
func (t *Target) Features() []string {
	names := []string{"__opencl_c_int64"}
	if t.HasDouble() {
		names = append(names, "__opencl_c_fp64")
	}
	if t.Images {
		names = append(names, "__opencl_c_images", "__opencl_c_3d_image_writes", "__opencl_c_read_write_images")
	}
	return names
}
