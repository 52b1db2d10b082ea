package vk

// #include "binding.h"
import "C"

import "clinker/translate/target"

const sizeControlExtension = "VK_EXT_subgroup_size_control"

// readSubgroups notes what the properties promise. settleSubgroups takes back what the features then deny.
func (p *PhysicalDevice) readSubgroups(c *C.property_chain) {
	t := &p.Target
	has := func(operations C.VkSubgroupFeatureFlags) bool {
		return c.subgroup.supportedOperations&operations == operations
	}
	t.Subgroups = target.Subgroups{
		// A kernel that works on sub-groups gets work-groups of one dimension.
		Exchange: has(C.VK_SUBGROUP_FEATURE_BALLOT_BIT|C.VK_SUBGROUP_FEATURE_SHUFFLE_BIT) &&
			c.subgroup.supportedStages&C.VK_SHADER_STAGE_COMPUTE_BIT != 0 && t.MaxLocalSize[0] == t.MaxInvocations,
		Arithmetic: has(C.VK_SUBGROUP_FEATURE_ARITHMETIC_BIT),
		Clustered:  has(C.VK_SUBGROUP_FEATURE_CLUSTERED_BIT),
	}
	p.minSubgroup, p.maxSubgroup = uint32(c.sizes.minSubgroupSize), uint32(c.sizes.maxSubgroupSize)
	if c.sizes.requiredSubgroupSizeStages&C.VK_SHADER_STAGE_COMPUTE_BIT != 0 {
		t.Subgroups.MaxWithRequiredSize = uint32(c.sizes.maxComputeWorkgroupSubgroups)
	}
}

func (p *PhysicalDevice) settleSubgroups() {
	t := &p.Target
	s := &t.Subgroups
	if !p.sizeControl {
		s.MaxWithRequiredSize = 0
	}
	if s.MaxWithRequiredSize == 0 || p.minSubgroup == p.maxSubgroup {
		s.Sizes = t.SubgroupSize
	} else {
		for size := max(p.minSubgroup, 1); size <= p.maxSubgroup; size *= 2 {
			if size*s.MaxWithRequiredSize >= t.MaxInvocations {
				s.Sizes |= size
			}
		}
	}
	if !s.Exchange || s.Sizes&t.SubgroupSize == 0 {
		*s = target.Subgroups{}
	}
}
