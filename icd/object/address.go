package object

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"clinker/memory"
)

// addressBook finds, by their addresses on one device, the buffers whose addresses the application knows.
type addressBook struct {
	mu sync.RWMutex
	// entries is sorted.
	entries []addressed
	// count follows the length of entries, and needs no lock.
	count atomic.Int32
}

type addressed struct {
	memory.Range
	memory *Memory
}

func (b *addressBook) search(address uint64) (int, bool) {
	return slices.BinarySearchFunc(b.entries, address, func(e addressed, address uint64) int { return cmp.Compare(e.Start, address) })
}

func (b *addressBook) add(m *Memory, start uint64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	i, _ := b.search(start)
	b.entries = slices.Insert(b.entries, i, addressed{memory.Range{Start: start, Size: m.Size}, m})
	b.count.Add(1)
}

func (b *addressBook) remove(m *Memory, start uint64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if i, found := b.search(start); found && b.entries[i].memory == m {
		b.entries = slices.Delete(b.entries, i, i+1)
		b.count.Add(-1)
	}
}

// find returns the buffer that an address lies in, or at the end of, or nil.
func (b *addressBook) find(address uint64) (m *Memory, offset uint64) {
	b.mu.RLock()
	defer b.mu.RUnlock()
	i, found := b.search(address)
	if !found {
		i--
	}
	if i < 0 || address > b.entries[i].End() {
		return nil, 0
	}
	return b.entries[i].memory, address - b.entries[i].Start
}

// Publish fixes a new buffer's address on each device. It releases the buffer on failure.
func (m *Memory) Publish() (*Memory, error) {
	for i := range m.Context.lanes {
		if err := m.Context.lanes[i].replicate(m, m.contents.Store); err != nil {
			m.Release()
			return nil, err
		}
	}
	if m.published = true; m.backing == nil {
		for i, address := range m.Addresses() {
			m.Context.lanes[i].addresses.add(m, address)
		}
	}
	return m, nil
}

func (m *Memory) unpublish() {
	for i, address := range m.Addresses() {
		m.Context.lanes[i].addresses.remove(m, address)
	}
}

// Addresses gives the address on each device of a published buffer, or of a part of one, and else nil.
func (m *Memory) Addresses() (addresses []uint64) {
	if !m.published {
		return nil
	}
	for i := range m.Context.lanes {
		addresses = append(addresses, m.contents.Address(i)+m.start.Offset)
	}
	return addresses
}
