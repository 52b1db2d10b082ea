package vk

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"clinker/translate/target"
)

// Mask hides capabilities, so that one device can stand in for weaker ones.
type Mask []func(*PhysicalDevice)

var masks = map[string]func(*PhysicalDevice){
	"import":      func(p *PhysicalDevice) { p.ImportAlignment = 0 },
	"unified":     func(p *PhysicalDevice) { p.Unified = false },
	"int8":        func(p *PhysicalDevice) { p.Target.Int8 = false },
	"int16":       func(p *PhysicalDevice) { p.Target.Int16 = false },
	"int64":       func(p *PhysicalDevice) { p.Target.Int64, p.Target.Atomics64 = false, false },
	"float16":     func(p *PhysicalDevice) { p.Target.Float16 = false },
	"float64":     func(p *PhysicalDevice) { p.Target.Float64 = false },
	"storage8":    func(p *PhysicalDevice) { p.Target.Storage8 = false },
	"storage16":   func(p *PhysicalDevice) { p.Target.Storage16 = false },
	"memorymodel": func(p *PhysicalDevice) { p.Target.MemoryModel = false },
	"driver":      func(p *PhysicalDevice) { p.Target.Driver = 0 },
	"groups":      func(p *PhysicalDevice) { p.MaxGroups = [3]uint32{7, 5, 3} },
	"memory":      func(p *PhysicalDevice) { p.MemoryBytes, p.MaxAllocation = 128<<20, 32<<20 },
	"warmup":      func(p *PhysicalDevice) { p.AlwaysHot = true },
	"subgroups":   func(p *PhysicalDevice) { p.Target.Subgroups = target.Subgroups{} },
	"pi4":         maskPi4,
}

func maskPi4(p *PhysicalDevice) {
	t := &p.Target
	t.Int8, t.Int16, t.Int64, t.Float16, t.Float64, t.Atomics64 = false, false, false, false, false, false
	t.SingleAtomics, t.DoubleAtomics, t.IntegerDot = target.FloatAtomics{}, target.FloatAtomics{}, false
	t.Subgroups.Arithmetic, t.Subgroups.Clustered, t.Subgroups.Long = false, false, false
	t.PushConstantBytes, t.LocalMemoryBytes = 128, 16<<10
	t.MaxInvocations = min(t.MaxInvocations, 256)
	for i, size := range t.MaxLocalSize {
		t.MaxLocalSize[i] = min(size, 256)
	}
	p.ImportAlignment = 0
	p.Images.MaxSampled, p.Images.MaxStorage, p.Images.MaxSamplers = 16, 4, 16
}

// ParseMask reads a comma-separated list of capabilities to hide.
func ParseMask(list string) (Mask, error) {
	var mask Mask
	for _, name := range strings.Fields(strings.ReplaceAll(list, ",", " ")) {
		hide, known := masks[name]
		if !known {
			return nil, fmt.Errorf("cannot mask %q: the choices are %s", name, strings.Join(slices.Sorted(maps.Keys(masks)), ", "))
		}
		mask = append(mask, hide)
	}
	return mask, nil
}
