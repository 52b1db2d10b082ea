package object

import (
	"sync"

	"clinker/icd/cl"
	"clinker/icd/handle"
	"clinker/vk"
)

// Sampler is a way to read images.
type Sampler struct {
	handle.Header
	Context            *Context
	Normalised         bool
	Addressing, Filter uint32
	Properties         []uint64
}

// NewSampler makes a sampler.
func (c *Context) NewSampler(normalised bool, addressing, filter uint32, properties []uint64) *Sampler {
	s := &Sampler{Context: c, Normalised: normalised, Addressing: addressing, Filter: filter, Properties: properties}
	c.adopt(&s.Header, s, handle.Other)
	return s
}

// Destroy lets go of the context.
func (s *Sampler) Destroy(released bool) { s.Context.Drop(released) }

// OpenCL C's sampler bits: one for normalised coordinates, three for the addressing, and one for each filter.
const (
	addressingShift = 1
	nearestBit      = 0x10
	linearBit       = 0x20
)

func (s *Sampler) bits() uint32 {
	bits := (s.Addressing-cl.ADDRESS_NONE)<<addressingShift | nearestBit<<(s.Filter-cl.FILTER_NEAREST)
	if s.Normalised {
		bits |= 1
	}
	return bits
}

// samplerSet holds a device's few Vulkan samplers, which are made on first need.
type samplerSet struct {
	mu   sync.Mutex
	made [8][2]vk.Descriptor
}

var addressings = [8]vk.Addressing{vk.ClampToEdge, vk.ClampToEdge, vk.ClampToBorder, vk.Repeat, vk.MirroredRepeat}

func (b *backend) sampler(bits uint32) (_ vk.Descriptor, err error) {
	b.samplers.mu.Lock()
	defer b.samplers.mu.Unlock()
	addressing, linear := bits>>addressingShift&7, bits/linearBit&1
	made := &b.samplers.made[addressing][linear]
	if *made == 0 {
		*made, err = b.device.NewSampler(addressings[addressing], linear != 0)
	}
	return *made, err
}
