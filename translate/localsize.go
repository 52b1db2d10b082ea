package translate

import "math/bits"

// preferredGroupSize keeps every kind of GPU busy, and leaves a kernel plenty of registers.
const preferredGroupSize = 256

// ChooseLocalSize picks a work-group size. It divides the global size, unless the kernel cannot tell.
func (k *Kernel) ChooseLocalSize(l *Launch) [3]uint32 {
	if k.RequiredLocalSize[0] != 0 {
		return k.RequiredLocalSize
	}
	t := k.program.target
	room := uint64(min(preferredGroupSize, t.MaxInvocations))
	// A small launch is spread over the compute units.
	for room > uint64(max(t.SubgroupSize, 32)) && l.Items() < float64(room*uint64(t.ComputeUnits)) {
		room /= 2
	}

	var local [3]uint32
	for d, global := range l.Global {
		limit := min(room, uint64(t.MaxLocalSize[d]))
		if d == 0 && l.Global[1] >= 8 {
			width, items := k.tile()
			limit, room = min(limit, width), min(room, items)
		}
		var size uint64
		switch {
		case k.seesGroups():
			size = bestDivisor(global, limit, uint64(t.SubgroupSize))
		case l.Dims == 1 && d == 0:
			size = limit
		default:
			size = min(limit, 1<<bits.Len64(max(min(global, limit), 1)-1))
		}
		local[d], room = uint32(size), room/size
	}
	return local
}

// tile bounds a group of several rows, which share cache lines. With small ones, a CPU merges more groups
// and loads its threads more evenly.
func (k *Kernel) tile() (width, items uint64) {
	if k.program.target.CPU {
		return 16, 64
	}
	return 64, preferredGroupSize
}

// bestDivisor returns the largest divisor of n up to limit, preferring one that fills whole sub-groups.
func bestDivisor(n, limit, subgroup uint64) uint64 {
	for _, step := range [...]uint64{max(subgroup, 1), 1} {
		for size := limit / step * step; size > 0; size -= step {
			if n%size == 0 {
				return size
			}
		}
	}
	return 1
}
