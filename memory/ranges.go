package memory

import (
	"cmp"
	"slices"
)

// Range is a stretch of bytes.
type Range struct{ Start, Size uint64 }

// End is the first byte after the range.
func (r Range) End() uint64 { return r.Start + r.Size }

// Overlaps reports whether two ranges share a byte.
func (r Range) Overlaps(o Range) bool { return r.Start < o.End() && o.Start < r.End() }

// Contains reports whether o lies within r.
func (r Range) Contains(o Range) bool { return r.Start <= o.Start && o.End() <= r.End() }

func alignUp(n, alignment uint64) uint64 { return (n + alignment - 1) / alignment * alignment }

// freeList holds ranges that are sorted and do not touch.
type freeList []Range

// take removes the first aligned range of that size.
func (l *freeList) take(size, alignment uint64) (start uint64, ok bool) {
	for i, r := range *l {
		start := alignUp(r.Start, alignment)
		if start+size > r.End() {
			continue
		}
		rest := make([]Range, 0, 2)
		if start > r.Start {
			rest = append(rest, Range{r.Start, start - r.Start})
		}
		if start+size < r.End() {
			rest = append(rest, Range{start + size, r.End() - start - size})
		}
		*l = slices.Replace(*l, i, i+1, rest...)
		return start, true
	}
	return 0, false
}

// give adds a range, and joins it to its neighbours.
func (l *freeList) give(r Range) {
	list := *l
	first, _ := slices.BinarySearchFunc(list, r.Start, func(e Range, start uint64) int { return cmp.Compare(e.Start, start) })
	last := first
	if last < len(list) && list[last].Start == r.End() {
		r.Size += list[last].Size
		last++
	}
	if first > 0 && list[first-1].End() == r.Start {
		first--
		r = Range{list[first].Start, list[first].Size + r.Size}
	}
	*l = slices.Replace(list, first, last, r)
}
