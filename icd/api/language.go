package api

import (
	"cmp"
	"slices"

	"clinker/icd/cl"
	"clinker/icd/object"
	"clinker/translate"
)

// languageFeatures answers the queries that stand beside OpenCL C's feature macros.
func languageFeatures(d *object.Device) answers {
	const (
		atomics = cl.DEVICE_ATOMIC_ORDER_RELAXED | cl.DEVICE_ATOMIC_ORDER_ACQ_REL | cl.DEVICE_ATOMIC_ORDER_SEQ_CST |
			cl.DEVICE_ATOMIC_SCOPE_WORK_GROUP | cl.DEVICE_ATOMIC_SCOPE_DEVICE | cl.DEVICE_ATOMIC_SCOPE_ALL_DEVICES
		floatAtomics = cl.DEVICE_GLOBAL_FP_ATOMICS_EXT | cl.DEVICE_LOCAL_FP_ATOMICS_EXT
	)
	t := &d.Target
	var sizes []uint64
	for _, size := range t.SubgroupSizes() {
		sizes = append(sizes, uint64(size))
	}
	// Saturating sums are a product and then an addition.
	accelerated := [6]uint32(append(d.FastDots[:], 0, 0, 0))
	return answers{
		cl.DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT:           true,
		cl.DEVICE_MAX_GLOBAL_VARIABLE_SIZE:                min(translate.MaxVariableBytes, d.MaxAllocation/2),
		cl.DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE:    min(translate.MaxVariableBytes, d.MaxAllocation/2),
		cl.DEVICE_ATOMIC_MEMORY_CAPABILITIES:              uint64(atomics),
		cl.DEVICE_ATOMIC_FENCE_CAPABILITIES:               uint64(atomics | cl.DEVICE_ATOMIC_SCOPE_WORK_ITEM),
		cl.DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT:         when[uint64](t.HasHalf(), floatAtomics),
		cl.DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT:       uint64(floatAtomics),
		cl.DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT:       when[uint64](t.HasDouble() && t.HasAtomics64(), floatAtomics),
		cl.DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT: true,
		cl.DEVICE_MAX_NUM_SUB_GROUPS:                      t.MaxSubgroups(),
		cl.DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS:  t.SubgroupsProgressIndependently(),
		cl.DEVICE_SUB_GROUP_SIZES_INTEL:                   sizes,

		cl.DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR:                          uint64(cl.DEVICE_INTEGER_DOT_PRODUCT_INPUTS_KHR),
		cl.DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR:          accelerated,
		cl.DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4X8BIT_PACKED_KHR: accelerated,
	}
}

func getKernelSubGroupInfo(a *struct {
	kernelOnDevice
	name, inputBytes uint64
	input            uintptr
	room             uint64
	value            uintptr
	size             *uint64
}) error {
	_, d, code, err := a.resolve()
	if err != nil {
		return err
	}
	q := question{a.name, a.room, a.value, a.size}
	size, limit := uint64(d.Target.SubgroupSizeFor(code.RequiredSubgroupSize)), uint64(d.Target.MaxInvocations)
	var input []uint64
	for i := uint64(0); a.input != 0 && a.inputBytes%8 == 0 && a.inputBytes <= 3*8 && i < a.inputBytes; i += 8 {
		input = append(input, *at[uint64](a.input + uintptr(i)))
	}
	switch a.name {
	case cl.KERNEL_MAX_NUM_SUB_GROUPS:
		return q.answer((limit + size - 1) / size)
	case cl.KERNEL_COMPILE_NUM_SUB_GROUPS:
		return q.answer(uint64(0))
	case cl.KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL:
		return q.answer(uint64(code.RequiredSubgroupSize))
	case cl.KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT:
		dims := cmp.Or(a.room/8, 1)
		if len(input) != 1 || dims > 3 {
			return cl.INVALID_VALUE.Because("input_value must be one size_t, and param_value one to three")
		}
		local, required := []uint64{min(input[0], limit+1) * size, 1, 1}, widened(code.RequiredLocalSize)
		if local[0] == 0 || local[0] > min(limit, uint64(d.Target.MaxLocalSize[0])) || required[0] != 0 && !slices.Equal(local, required[:]) {
			clear(local)
		}
		return q.answer(local[:dims])
	case cl.KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, cl.KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
		if len(input) == 0 {
			return cl.INVALID_VALUE.Because("input_value must be a local size of one to three size_t")
		}
		if a.name == cl.KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE {
			return q.answer(size)
		}
		input = append(input, 1, 1)
		return q.answer((input[0]*input[1]*input[2] + size - 1) / size)
	}
	return q.answer(nil)
}
