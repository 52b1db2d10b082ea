package memory

import (
	"sync"

	"clinker/vk"
)

// minDMAImport is the size from which a discrete GPU gains by importing the application's pages.
const minDMAImport = 256 << 10

// Store is the contents of a buffer or an image, with a replica on each device that has used it.
// Devices are numbered by their place among the store's heaps.
type Store struct {
	// Size is in bytes, with an image's texels packed.
	Size uint64
	// Shared says that the host's view is the device's memory, so that a map copies nothing.
	Shared bool

	heaps     []*Heap
	layout    *ImageLayout
	published bool

	mu       sync.Mutex
	replicas []replica

	viewMu sync.Mutex
	// host is the address of the host's view, and partner the span there that device 0 can copy to.
	host    uintptr
	partner Span
	// importLater puts off the partner until the first map: much shared virtual memory is never mapped.
	importLater bool
}

type replica struct {
	span  Span
	image *image
}

// NewBuffer allocates a buffer on the first device. Its host view is at host, if that is not 0.
// A pinned buffer lies in host memory. The application gets the addresses of a published one.
func NewBuffer(heaps []*Heap, size uint64, host uintptr, pinned, published bool) (s *Store, err error) {
	s = &Store{Size: size, published: published, heaps: heaps, host: host, replicas: make([]replica, len(heaps))}
	h, first := heaps[0], &s.replicas[0].span
	// With several devices the latest contents move about, so no replica can be the host's view.
	inHost := len(heaps) == 1 && (h.Device.Unified || pinned)
	switch {
	case host != 0 && inHost:
		if *first = h.importHost(host, size); first.block != nil {
			s.Shared = true
			return s, nil
		}
	case host != 0 && size >= minDMAImport:
		s.partner = h.importHost(host, size)
	}
	where := vk.OnDevice
	if inHost {
		where = vk.OnHost
	}
	if *first, err = h.Allocate(s.room(h), where); err != nil {
		s.partner.Free()
		return nil, err
	}
	if host == 0 && inHost {
		s.host, s.Shared = first.Host(), true
	}
	return s, nil
}

// room leaves a gap after a published buffer, so that a pointer to its end is not one to the next buffer.
func (s *Store) room(h *Heap) uint64 {
	if s.published && s.Size < h.Device.MaxAllocation {
		return s.Size + 1
	}
	return s.Size
}

// NewImage describes an image, which has no replica yet. Its host view is at host, if that is not 0.
func NewImage(heaps []*Heap, layout ImageLayout, host uintptr) *Store {
	return &Store{Size: layout.Size.Bytes(), heaps: heaps, layout: &layout, host: host, replicas: make([]replica, len(heaps))}
}

// Replicate makes sure that a device has memory for the store. It calls prepare with an image that it
// has just made, which must have vk.Commands.Prepare recorded before prepare returns.
func (s *Store) Replicate(device int, prepare func(*vk.Image) error) (err error) {
	if device == 0 && s.layout == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	r, h := &s.replicas[device], s.heaps[device]
	switch {
	case r.image != nil || r.span.block != nil:
	case s.layout == nil:
		r.span, err = h.Allocate(s.room(h), vk.OnDevice)
	default:
		if r.image, err = h.newImage(s.layout); err == nil {
			err = prepare(r.image.Image)
		}
	}
	return err
}

// Address is a buffer's address on a device that has a replica.
func (s *Store) Address(device int) uint64 { return s.replicas[device].span.Address() }

// Ranges gives the addresses of a part of a buffer on a device that has a replica, and the host's if that can reach it.
func (s *Store) Ranges(device int, part Range) (onDevice, onHost Range) {
	span := &s.replicas[device].span
	if host := span.Host(); host != 0 {
		onHost = Range{uint64(host) + part.Start, part.Size}
	}
	return Range{span.Address() + part.Start, part.Size}, onHost
}

// HostView returns the address at which maps show the store, and allocates it on first need.
func (s *Store) HostView() (host uintptr, err error) {
	s.viewMu.Lock()
	defer s.viewMu.Unlock()
	if s.host == 0 {
		s.partner, err = s.heaps[0].Allocate(s.Size, vk.OnHost)
		s.host = s.partner.Host()
	}
	if s.importLater {
		s.partner, s.importLater = s.heaps[0].importHost(s.host, s.Size), false
	}
	return s.host, err
}

// Host is the address of a shared buffer.
func (s *Store) Host() uintptr { return s.host }

// Pinned finds a box of host memory within the host view, if device 0 can copy to that directly.
func (s *Store) Pinned(host Area, size Extent) (End, bool) {
	s.viewMu.Lock()
	defer s.viewMu.Unlock()
	span := s.partner
	if s.Shared {
		span = s.replicas[0].span
	}
	view := Range{uint64(span.Host()), span.size}
	if !view.Contains(host.Range(size)) {
		return End{}, false
	}
	host.Offset -= view.Start
	return span.End(host), true
}

// Free releases the memory of a store that no device uses any longer.
func (s *Store) Free() {
	s.partner.Free()
	// One replica may be an import of another.
	for i := range s.replicas {
		if span := &s.replicas[i].span; span.block != nil && span.block.imported {
			span.Free()
		}
	}
	for i := range s.replicas {
		r := &s.replicas[i]
		r.span.Free()
		if r.image != nil {
			r.image.free(s.heaps[i])
		}
	}
}

// Place is the start of a box in a store: an Area in a buffer, an Origin in an image.
type Place struct {
	Area   Area
	Origin Extent
}

// At moves a place to a position within its box.
func (p Place) At(at Extent) Place {
	return Place{p.Area.At(at), Extent{p.Origin[0] + at[0], p.Origin[1] + at[1], p.Origin[2] + at[2]}}
}

// Whole is the box that covers the store.
func (s *Store) Whole() Extent {
	if s.layout != nil {
		return s.layout.Size
	}
	return Line(s.Size)
}

// End finds a place on a device that has a replica.
func (s *Store) End(device int, p Place) End {
	r := s.replicas[device]
	return End{span: r.span, area: p.Area, image: r.image, origin: p.Origin}
}
