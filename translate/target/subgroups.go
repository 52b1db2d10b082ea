package target

// Subgroups says what a device's sub-groups can do in a compute shader.
type Subgroups struct {
	// Exchange stands for ballots and shuffles, without which the rest is not set.
	Exchange bool
	// Arithmetic stands for reductions and scans, Clustered for those over clusters, and Long for those of 64-bit integers.
	Arithmetic, Clustered, Long bool
	// Sizes has a bit set for each size that a shader can have, whatever its local size.
	Sizes uint32
	// MaxWithRequiredSize bounds the sub-groups in a work-group of a pipeline that requires a size. It is 0 if none can.
	MaxWithRequiredSize uint32
}

// SubgroupSizes lists the sizes that a kernel may require, the smallest first.
func (t *Target) SubgroupSizes() (sizes []uint32) {
	if !t.Subgroups.Exchange {
		return []uint32{1}
	}
	for rest := t.Subgroups.Sizes; rest != 0; rest &= rest - 1 {
		sizes = append(sizes, rest&-rest)
	}
	return sizes
}

// SubgroupSizeFor is the size of the sub-groups of a kernel that requires a size, or none if that is 0.
func (t *Target) SubgroupSizeFor(required uint32) uint32 {
	switch {
	case required != 0:
		return required
	case t.Subgroups.Exchange:
		return t.SubgroupSize
	}
	return 1
}

// MaxSubgroups bounds the sub-groups in a work-group.
func (t *Target) MaxSubgroups() uint32 { return (t.MaxInvocations-1)/t.SubgroupSizes()[0] + 1 }

// SubgroupsProgressIndependently reports whether a sub-group that waits for another cannot starve it.
// Vulkan does not tell, and the CPU devices run one sub-group until it reaches a barrier.
func (t *Target) SubgroupsProgressIndependently() bool {
	return t.Driver == NVIDIA && t.Subgroups.Exchange
}

// ReducesFloatsSlowly reports whether shuffles are faster than a sub-group reduction of anything but 32-bit integers.
func (t *Target) ReducesFloatsSlowly() bool {
	return t.Subgroups.Exchange && (t.Driver == NVIDIA || t.CPU)
}
