package memory

import (
	"iter"
	"runtime"
	"sync"
	"sync/atomic"
)

// Extent is the size of a box, or a position in one: bytes, rows and slices.
type Extent [3]uint64

// Line is a box of one row.
func Line(bytes uint64) Extent { return Extent{bytes, 1, 1} }

// Bytes is the box's volume.
func (e Extent) Bytes() uint64 { return e[0] * e[1] * e[2] }

// Packed is the layout of a box with no gaps, at offset 0.
func (e Extent) Packed() Area { return Area{Row: e[0], Slice: e[0] * e[1]} }

// Chunks cuts a box into boxes of at most limit bytes, and gives each with its position.
func (e Extent) Chunks(limit uint64) iter.Seq2[Extent, Extent] {
	step := Extent{min(e[0], limit), min(e[1], max(limit/e[0], 1)), max(limit/(e[0]*e[1]), 1)}
	return func(yield func(at, size Extent) bool) {
		for z := uint64(0); z < e[2]; z += step[2] {
			for y := uint64(0); y < e[1]; y += step[1] {
				for x := uint64(0); x < e[0]; x += step[0] {
					if !yield(Extent{x, y, z}, Extent{min(step[0], e[0]-x), min(step[1], e[1]-y), min(step[2], e[2]-z)}) {
						return
					}
				}
			}
		}
	}
}

// Area places a box in linear memory: its first byte and its pitches. In host memory, Offset is an address.
type Area struct{ Offset, Row, Slice uint64 }

// At moves an area to a position within it.
func (a Area) At(at Extent) Area {
	a.Offset += at[0] + at[1]*a.Row + at[2]*a.Slice
	return a
}

// Range runs from a box's first byte to its last.
func (a Area) Range(e Extent) Range {
	return Range{a.Offset, e[0] + (e[1]-1)*a.Row + (e[2]-1)*a.Slice}
}

func (a Area) packs(e Extent) bool {
	return (e[1] == 1 || a.Row == e[0]) && (e[2] == 1 || a.Slice == e[0]*e[1])
}

// joinRows makes a line of a box that has no gaps in either area.
func joinRows(from, to Area, e Extent) (Area, Area, Extent) {
	if from.packs(e) && to.packs(e) {
		return Area{Offset: from.Offset}, Area{Offset: to.Offset}, Line(e.Bytes())
	}
	return from, to, e
}

// eachRun visits the contiguous stretches that two areas have in common.
func eachRun(from, to Area, e Extent, visit func(from, to, size uint64)) {
	from, to, e = joinRows(from, to, e)
	for z := range e[2] {
		for y := range e[1] {
			visit(from.At(Extent{0, y, z}).Offset, to.At(Extent{0, y, z}).Offset, e[0])
		}
	}
}

// Overlap reports whether two boxes in the same memory share a byte. Each must have its rows in order.
func Overlap(a, b Area, e Extent) bool {
	if !a.Range(e).Overlaps(b.Range(e)) {
		return false
	}
	row := func(area Area, i uint64) Range { return Range{area.At(Extent{0, i % e[1], i / e[1]}).Offset, e[0]} }
	for i, j, rows := uint64(0), uint64(0), e[1]*e[2]; i < rows && j < rows; {
		switch p, q := row(a, i), row(b, j); {
		case p.Overlaps(q):
			return true
		case p.Start < q.Start:
			i++
		default:
			j++
		}
	}
	return false
}

const (
	// threadShare is the part of a copy that a thread takes at a time.
	threadShare = 128 << 10
	// bytesPerThread pays for waking one.
	bytesPerThread = 1 << 20
)

// CopyHost copies a box within host memory, on several threads if it is large: one cannot fill a GPU's bus.
func CopyHost(from, to Area, e Extent) {
	if e.Bytes() < 2*bytesPerThread || from.Range(e).Overlaps(to.Range(e)) {
		copyRuns(from, to, e)
	} else {
		copyOnThreads(from, to, e, min(runtime.GOMAXPROCS(0), int(e.Bytes()/bytesPerThread)))
	}
}

func copyOnThreads(from, to Area, e Extent, threads int) {
	var taken atomic.Int64
	work := func() {
		index, mine := int64(0), taken.Add(1)
		for at, size := range e.Chunks(threadShare) {
			if index++; index == mine {
				copyRuns(from.At(at), to.At(at), size)
				mine = taken.Add(1)
			}
		}
	}
	var helpers sync.WaitGroup
	for range threads - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
}

func copyRuns(from, to Area, e Extent) {
	eachRun(from, to, e, func(from, to, size uint64) {
		copy(HostBytes(uintptr(to), size), HostBytes(uintptr(from), size))
	})
}
