package target

// HasDouble reports whether programs may use double.
func (t *Target) HasDouble() bool { return t.Float64 && t.Int64 }

// HasHalf reports whether programs may compute with half.
func (t *Target) HasHalf() bool { return t.Float16 && t.Int16 }

// HasAtomics64 reports whether programs may use atomics of 64 bits.
func (t *Target) HasAtomics64() bool { return t.Atomics64 && t.Int64 }

// Extensions lists the OpenCL extensions that the compiler implements for this device.
// Each is a predefined macro too.
func (t *Target) Extensions() []string {
	names := []string{
		"cl_khr_byte_addressable_store",
		"cl_khr_global_int32_base_atomics",
		"cl_khr_global_int32_extended_atomics",
		"cl_khr_local_int32_base_atomics",
		"cl_khr_local_int32_extended_atomics",
		"cl_ext_float_atomics",
		"cl_khr_extended_bit_ops",
		"cl_khr_integer_dot_product",
		"cl_khr_subgroup_ballot",
		"cl_khr_subgroup_clustered_reduce",
		"cl_khr_subgroup_extended_types",
		"cl_khr_subgroup_non_uniform_arithmetic",
		"cl_khr_subgroup_non_uniform_vote",
		"cl_khr_subgroup_rotate",
		"cl_khr_subgroup_shuffle",
		"cl_khr_subgroup_shuffle_relative",
		"cl_intel_required_subgroup_size",
	}
	if t.SubgroupsProgressIndependently() {
		names = append(names, "cl_khr_subgroups") // it promises that, which __opencl_c_subgroups does not
	}
	if t.Embedded {
		names = append(names, "cles_khr_int64")
	}
	if t.HasAtomics64() {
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
	names := []string{
		"__opencl_c_int64",
		"__opencl_c_generic_address_space", "__opencl_c_program_scope_global_variables",
		"__opencl_c_atomic_order_acq_rel", "__opencl_c_atomic_order_seq_cst",
		"__opencl_c_atomic_scope_device", "__opencl_c_atomic_scope_all_devices",
		"__opencl_c_subgroups", "__opencl_c_work_group_collective_functions",
		"__opencl_c_integer_dot_product_input_4x8bit", "__opencl_c_integer_dot_product_input_4x8bit_packed",
		"__opencl_c_ext_fp32_global_atomic_add", "__opencl_c_ext_fp32_local_atomic_add",
		"__opencl_c_ext_fp32_global_atomic_min_max", "__opencl_c_ext_fp32_local_atomic_min_max",
	}
	if t.HasHalf() {
		names = append(names,
			"__opencl_c_ext_fp16_global_atomic_load_store", "__opencl_c_ext_fp16_local_atomic_load_store",
			"__opencl_c_ext_fp16_global_atomic_add", "__opencl_c_ext_fp16_local_atomic_add",
			"__opencl_c_ext_fp16_global_atomic_min_max", "__opencl_c_ext_fp16_local_atomic_min_max")
	}
	if t.HasDouble() {
		names = append(names, "__opencl_c_fp64")
	}
	if t.HasDouble() && t.HasAtomics64() {
		names = append(names,
			"__opencl_c_ext_fp64_global_atomic_add", "__opencl_c_ext_fp64_local_atomic_add",
			"__opencl_c_ext_fp64_global_atomic_min_max", "__opencl_c_ext_fp64_local_atomic_min_max")
	}
	if t.Images {
		names = append(names, "__opencl_c_images", "__opencl_c_3d_image_writes", "__opencl_c_read_write_images")
	}
	return names
}
