// Package memory allocates device memory, and works out the copies that move data to and from it.
// It never decides when a copy runs.
package memory

import (
	"slices"
	"sync"
	"unsafe"

	"clinker/vk"
)

const (
	// Alignment is that of every allocation's device address and size.
	Alignment = 256

	minBlock = 2 << 20
	maxBlock = 128 << 20
	// imagePool follows the pools of the placements. Keeping images apart avoids bufferImageGranularity.
	imagePool = vk.Placements
	// The blocks of shadowedPool have host memory at their device addresses.
	shadowedPool = imagePool + 1
)

// Heap sub-allocates the memory of one device. It is safe for concurrent use.
type Heap struct {
	Device *vk.Device
	// Compile, if set, makes the pipelines of the kernels that copy. It is called within Go, which works in the background.
	Compile func(code []uint32) (*vk.Pipeline, error)
	Go      func(work func())

	movers [2]lazyMover

	sharingMu    sync.Mutex
	sharing      Sharing
	sharingKnown bool

	mu    sync.Mutex
	pools [shadowedPool + 1][]*block
	// imports lists the host pages that are imported.
	imports []Range
}

type block struct {
	*vk.Block
	heap *Heap
	// free holds device addresses, so that those are aligned whatever the block's own is.
	free     freeList
	spans    int
	imported bool
	shadow   []byte
}

// Span is a part of a block. The zero Span is no memory.
type Span struct {
	block        *block
	offset, size uint64
}

// Address is the span's device address.
func (s Span) Address() uint64 { return s.block.Address + s.offset }

// Host is the span's host address, or 0.
func (s Span) Host() uintptr {
	if s.block == nil || s.block.Host == 0 {
		return 0
	}
	return s.block.Host + uintptr(s.offset)
}

// Bytes returns the contents of a span that the host can reach.
func (s Span) Bytes() []byte { return HostBytes(s.Host(), s.size) }

// HostBytes returns memory that Go does not manage.
func HostBytes(address uintptr, size uint64) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(nil, address)), size)
}

// Allocate returns memory for buffers or for staging.
func (h *Heap) Allocate(size uint64, where vk.Placement) (Span, error) {
	return h.allocate(where, size, Alignment, nil)
}

func (h *Heap) allocate(pool vk.Placement, size, alignment uint64, image *vk.Image) (Span, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	rounded := alignUp(size, Alignment)
	var total uint64
	for _, b := range h.pools[pool] {
		total += b.Size
		// A small allocation must not keep a huge block alive.
		if b.Size > max(maxBlock, 2*size) || image != nil && !image.Suits(b.Block) {
			continue
		}
		if start, ok := b.free.take(rounded, alignment); ok {
			return b.span(start, size), nil
		}
	}
	exact := rounded
	if image == nil && exact+alignment <= h.Device.MaxAllocation {
		exact += alignment // The block's own address may be less aligned.
	}
	b, err := h.grow(pool, max(exact, min(max(total, minBlock), maxBlock)), image)
	if err != nil {
		h.trim(0)
		if b, err = h.grow(pool, exact, image); err != nil {
			return Span{}, err
		}
	}
	start, ok := b.free.take(rounded, alignment)
	if !ok {
		return Span{}, vk.ErrDeviceMemory
	}
	return b.span(start, size), nil
}

func (b *block) span(address, size uint64) Span {
	b.spans++
	return Span{b, address - b.Address, size}
}

func (h *Heap) grow(pool vk.Placement, size uint64, image *vk.Image) (b *block, err error) {
	b = &block{heap: h}
	switch pool {
	case imagePool:
		b.Block, err = h.Device.AllocateForImages(size, image)
	case shadowedPool:
		b.Block, b.shadow, err = h.allocateShadowed(size)
	default:
		b.Block, err = h.Device.Allocate(size, pool)
	}
	if err == nil {
		b.free = freeList{{b.Address, size}}
		h.pools[pool] = append(h.pools[pool], b)
	}
	return b, err
}

// trim frees the empty blocks beyond so many bytes.
func (h *Heap) trim(keep uint64) {
	for pool, blocks := range h.pools {
		h.pools[pool] = slices.DeleteFunc(blocks, func(b *block) bool {
			if b.spans > 0 {
				return false
			}
			if b.Size <= keep {
				keep -= b.Size
				return false
			}
			removeShadow(b.shadow)
			h.Device.Free(b.Block)
			return true
		})
	}
}

// Close frees what the heap has for itself. Its spans have been freed.
func (h *Heap) Close() {
	for i := range h.movers {
		if m := h.movers[i].ready.Load(); m != nil {
			m.pipeline.Destroy()
		}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.trim(0)
}

// spare is how much empty memory is kept. A GPU's allocations take milliseconds; the host's are cheap.
func (h *Heap) spare() uint64 {
	const least = 64 << 20
	if h.Device.Unified {
		return least
	}
	return min(max(h.Device.MemoryBytes/16, least), 1<<30)
}

// Free gives back a span that the device no longer uses, and zeroes it.
func (s *Span) Free() {
	b := s.block
	if b == nil {
		return
	}
	h := b.heap
	h.mu.Lock()
	defer h.mu.Unlock()
	if b.imported {
		h.imports = slices.DeleteFunc(h.imports, func(r Range) bool { return r.Start == uint64(b.Host) })
		h.Device.Free(b.Block)
	} else {
		b.free.give(Range{s.Address(), alignUp(s.size, Alignment)})
		if b.spans--; b.spans == 0 {
			h.trim(h.spare())
		}
	}
	*s = Span{}
}

// importHost lets the device use the application's memory, of any alignment, by importing the pages
// around it. It returns no memory where it cannot, or where one of those pages is imported already.
func (h *Heap) importHost(host uintptr, size uint64) Span {
	page := h.Device.ImportAlignment
	if page == 0 {
		return Span{}
	}
	first := uint64(host) / page * page
	pages := Range{first, alignUp(uint64(host)+size, page) - first}
	h.mu.Lock()
	defer h.mu.Unlock()
	if pages.Size > h.Device.MaxAllocation || slices.ContainsFunc(h.imports, pages.Overlaps) {
		return Span{}
	}
	imported, err := h.Device.Import(uintptr(first), pages.Size)
	if err != nil {
		return Span{}
	}
	h.imports = append(h.imports, pages)
	return Span{&block{Block: imported, heap: h, imported: true}, uint64(host) - first, size}
}
