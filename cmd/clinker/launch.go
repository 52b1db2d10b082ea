package main

import (
	"fmt"

	"clinker/translate"
	"clinker/translate/target"
)

// typicalLaunch is the kernel's typical launch, with the local size that the user asks for, if any.
func typicalLaunch(k *translate.Kernel, device *target.Target, localSize []uint) (*translate.Launch, error) {
	l := k.TypicalLaunch()
	if len(localSize) > len(l.Local) {
		return nil, fmt.Errorf("--local-size has %d dimensions, but there are at most 3", len(localSize))
	}
	if len(localSize) > 0 {
		l.Local = [3]uint32{1, 1, 1}
		for d, size := range localSize {
			l.Local[d] = uint32(min(size, uint(device.MaxLocalSize[d])+1))
		}
		if k.RequiredLocalSize[0] != 0 && l.Local != k.RequiredLocalSize {
			return nil, fmt.Errorf("kernel %s requires the local size %v", k.Name, k.RequiredLocalSize)
		}
	}
	items := uint64(1)
	for d, size := range l.Local {
		l.Global[d] = uint64(size)
		if items *= uint64(size); size == 0 || size > device.MaxLocalSize[d] || items > uint64(device.MaxInvocations) {
			return nil, fmt.Errorf("kernel %s: the local size must lie within %v, with 1 to %d work-items", k.Name, device.MaxLocalSize, device.MaxInvocations)
		}
	}
	return l, nil
}
