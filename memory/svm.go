package memory

import (
	"errors"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"

	"clinker/vk"
)

// Sharing is the way in which memory gets one address on both the host and a device.
type Sharing uint8

// The ways of sharing.
const (
	Unshared Sharing = iota
	// Identical devices address mapped memory as the host does.
	Identical
	// Shadowed devices have addresses that are free on the host, where a copy is placed.
	Shadowed
)

// Sharing tries out each way once.
func (h *Heap) Sharing() (Sharing, error) {
	h.sharingMu.Lock()
	defer h.sharingMu.Unlock()
	if h.sharingKnown {
		return h.sharing, nil
	}
	span, err := h.Allocate(1, vk.OnHost)
	if err != nil {
		return Unshared, err
	}
	defer span.Free()
	if h.sharing = Identical; span.Address() != uint64(span.Host()) {
		shadowed, err := h.allocate(shadowedPool, 1, Alignment, nil)
		defer shadowed.Free()
		if h.sharing = Shadowed; errors.Is(err, errAddressTaken) {
			h.sharing = Unshared
		} else if err != nil {
			return Unshared, err
		}
	}
	h.sharingKnown = true
	return h.sharing, nil
}

var errAddressTaken = errors.New("the host has no room at the device's addresses")

// placeShadow maps host pages over a range. They take memory only once they are touched.
func placeShadow(r Range) ([]byte, error) {
	page := uint64(unix.Getpagesize())
	first := r.Start / page * page
	size := alignUp(r.End(), page) - first
	placed, err := unix.MmapPtr(-1, 0, unsafe.Add(nil, first), uintptr(size), unix.PROT_READ|unix.PROT_WRITE,
		unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_NORESERVE|unix.MAP_FIXED_NOREPLACE)
	if err != nil {
		return nil, errAddressTaken
	}
	shadow := HostBytes(uintptr(placed), size)
	if uint64(uintptr(placed)) != first { // A kernel that does not know the flag takes the address for a hint.
		removeShadow(shadow)
		return nil, errAddressTaken
	}
	return shadow, nil
}

func removeShadow(shadow []byte) {
	if shadow != nil {
		_ = unix.MunmapPtr(unsafe.Pointer(&shadow[0]), uintptr(len(shadow))) // It fails only for bad arguments.
	}
}

// placements bounds the blocks that are tried for a shadow.
const placements = 8

// allocateShadowed keeps each block whose address the host has in use, so that the next gets another.
func (h *Heap) allocateShadowed(size uint64) (b *vk.Block, shadow []byte, err error) {
	where := vk.OnDevice
	if h.Device.Unified {
		where = vk.OnHost
	}
	for attempt := range placements {
		if b, err = h.Device.Allocate(size, where); err != nil {
			break
		}
		if shadow, err = placeShadow(Range{b.Address, size}); err == nil {
			break
		}
		defer h.Device.Free(b)
		// Small blocks alone would not get past a program's image and heap.
		if spacer, err := h.Device.Allocate(min(uint64(minBlock)<<(2*attempt), maxBlock), where); err == nil {
			defer h.Device.Free(spacer)
		}
	}
	return b, shadow, err
}

// ErrNoCommonAddress says that two devices of a context each choose their own addresses.
var ErrNoCommonAddress = errors.New("the context's devices cannot all have memory at one address")

// NewSharedBuffer allocates a buffer whose host view has the address that it has on each device that shares
// addresses. The ways are those of the heaps, and some heap has one.
func NewSharedBuffer(heaps []*Heap, ways []Sharing, size uint64) (*Store, error) {
	s := &Store{Size: size, published: true, heaps: heaps, replicas: make([]replica, len(heaps))}
	if err := s.share(ways); err != nil {
		s.Free()
		return nil, err
	}
	return s, nil
}

func (s *Store) share(ways []Sharing) (err error) {
	home, pool := slices.Index(ways, Shadowed), shadowedPool
	if home < 0 {
		home, pool = slices.Index(ways, Identical), vk.OnHost
	}
	h, first := s.heaps[home], &s.replicas[home].span
	size, alignment := s.room(h), uint64(Alignment)
	if len(s.heaps) > 1 || pool == shadowedPool && size >= minDMAImport {
		// A page can be imported only once, so it must hold nothing else.
		alignment = uint64(unix.Getpagesize())
		size = alignUp(size, alignment)
	}
	if *first, err = h.allocate(pool, size, alignment, nil); err != nil {
		return err
	}
	s.host, s.importLater = uintptr(first.Address()), pool == shadowedPool && home == 0 && size >= minDMAImport
	s.Shared = !slices.ContainsFunc(ways, func(way Sharing) bool { return way != Identical })
	for i, way := range ways {
		switch span := &s.replicas[i].span; {
		case i == home:
		case way == Unshared:
			if *span, err = s.heaps[i].Allocate(size, vk.OnDevice); err != nil {
				return err
			}
		default:
			if *span = s.heaps[i].importHost(s.host, size); span.block == nil || span.Address() != uint64(s.host) {
				return ErrNoCommonAddress
			}
		}
	}
	return nil
}
