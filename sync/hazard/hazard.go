// Package hazard decides where a stream of device commands needs barriers.
package hazard

// Access is a command's use of a range of addresses.
type Access struct {
	Start, Size uint64
	Write       bool
}

// Everything conflicts with every other access.
var Everything = Access{Size: ^uint64(0), Write: true}

// Conflicts reports whether the order of two accesses matters.
func (a Access) Conflicts(b Access) bool {
	return (a.Write || b.Write) && a.Start < b.Start+b.Size && b.Start < a.Start+a.Size
}

// Barrier is what must come before a command.
type Barrier uint8

// The barriers.
const (
	None Barrier = iota
	// Compute orders dispatches before dispatches, and is the cheaper.
	Compute
	// Full orders everything before everything.
	Full
)

// capacity bounds the time that a check takes. One barrier in so many accesses costs next to nothing.
const capacity = 192

// Tracker follows the commands of one device queue. Its zero value is that of an idle device.
type Tracker struct {
	// open holds the accesses since the last barrier.
	open []Access
	// filter has a bit for each granule that the small ones touch, and large says that there are others.
	filter [16]uint64
	large  bool
	// Since the last full barrier: whether there was a transfer, and whether there was a compute barrier.
	transferred, forgot bool
}

// Reset notes that all earlier commands are ordered before all later ones.
func (t *Tracker) Reset() { *t = Tracker{open: t.open[:0]} }

// Add returns the barrier that a command needs. A transfer is any command that does more than dispatch.
func (t *Tracker) Add(accesses []Access, transfer bool) Barrier {
	barrier := None
	conflict := len(t.open) >= capacity || t.conflicts(accesses)
	switch {
	case transfer && (conflict || t.forgot), conflict && t.transferred:
		barrier = Full
		t.Reset()
	case conflict:
		barrier = Compute
		*t = Tracker{open: t.open[:0], forgot: true}
	}
	for _, a := range accesses {
		t.open = append(t.open, a)
		if word, bits, small := a.granules(); small {
			t.filter[word] |= bits
		} else {
			t.large = true
		}
	}
	t.transferred = t.transferred || transfer
	return barrier
}

const granule = 256

// granules places an access in the filter, if it is small enough to lie in one word.
func (a Access) granules() (word, bits uint64, small bool) {
	first, last := a.Start/granule, (a.Start+a.Size-1)/granule
	return first / 64 % 16, 2<<(last%64) - 1<<(first%64), first/64 == last/64
}

func (t *Tracker) conflicts(accesses []Access) bool {
	for _, a := range accesses {
		if word, bits, small := a.granules(); small && !t.large && t.filter[word]&bits == 0 {
			continue
		}
		for _, earlier := range t.open {
			if a.Conflicts(earlier) {
				return true
			}
		}
	}
	return false
}
