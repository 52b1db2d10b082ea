package api

import (
	"cmp"
	"math/bits"
	"slices"

	"clinker/icd/cl"
	"clinker/icd/object"
	"clinker/memory"
	"clinker/sync/queue"
)

func checkLine(m *object.Memory, offset, size uint64) error {
	if offset > m.Size || size > m.Size-offset {
		return cl.INVALID_VALUE.Because("%d bytes at offset %d do not lie within the buffer's %d", size, offset, m.Size)
	}
	return nil
}

func (a operand) line(offset, size uint64) (transfer, error) {
	q, m, err := a.buffer()
	if err != nil {
		return transfer{}, err
	}
	return transfer{q, m, m.In(memory.Area{Offset: offset}), memory.Line(size)}, checkLine(m, offset, size)
}

var errEmpty = cl.INVALID_VALUE.Because("size is 0")

type bufferTransfer struct {
	operand
	blocking, offset, size uint64
	pointer                uintptr
	waits
}

func transferBuffer(d direction) func(*bufferTransfer) error {
	return func(a *bufferTransfer) error {
		t, err := a.line(a.offset, a.size)
		if err != nil {
			return err
		}
		return t.enqueue(d, d.buffer, a.blocking, a.pointer, memory.Area{}, &a.waits)
	}
}

type pitches struct{ row, slice uint64 }

// maxAddress bounds the products of sizes and pitches, so that their sums cannot overflow.
const maxAddress = 1 << 60

func product(a, b uint64) uint64 {
	if high, low := bits.Mul64(a, b); high == 0 {
		return min(low, maxAddress)
	}
	return maxAddress
}

// area checks a rectangular box, and places it.
func (p pitches) area(origin, region *memory.Extent) (memory.Area, error) {
	if origin == nil || region == nil {
		return memory.Area{}, errNull("an origin or the region")
	}
	row := cmp.Or(p.row, region[0])
	slice := cmp.Or(p.slice, product(row, region[1]))
	switch {
	case slices.Contains(region[:], 0):
		return memory.Area{}, cl.INVALID_VALUE.Because("region %v is empty", *region)
	case row < region[0]:
		return memory.Area{}, cl.INVALID_VALUE.Because("the row pitch %d is less than the region's width", row)
	case slice < product(row, region[1]) || slice%row != 0:
		return memory.Area{}, cl.INVALID_VALUE.Because("the slice pitch %d is not a multiple of the row pitch that holds the region's rows", slice)
	case max(origin[0], product(origin[1], row), product(origin[2], slice), product(region[2], slice)) >= maxAddress:
		return memory.Area{}, cl.INVALID_VALUE.Because("the region lies beyond all memory")
	}
	return memory.Area{Row: row, Slice: slice}.At(*origin), nil
}

func (a operand) rect(origin, region *memory.Extent, p pitches) (transfer, error) {
	q, m, err := a.buffer()
	if err != nil {
		return transfer{}, err
	}
	area, err := p.area(origin, region)
	if err != nil {
		return transfer{}, err
	}
	return transfer{q, m, m.In(area), *region}, checkLine(m, area.Offset, area.Range(*region).Size)
}

type rectTransfer struct {
	operand
	blocking                   uint64
	origin, hostOrigin, region *memory.Extent
	pitches, hostPitches       pitches
	pointer                    uintptr
	waits
}

func transferBufferRect(d direction) func(*rectTransfer) error {
	return func(a *rectTransfer) error {
		t, err := a.rect(a.origin, a.region, a.pitches)
		host, hostErr := a.hostPitches.area(a.hostOrigin, a.region)
		if err := cmp.Or(err, hostErr); err != nil {
			return err
		}
		return t.enqueue(d, d.rect, a.blocking, a.pointer, host, &a.waits)
	}
}

func (t transfer) enqueueFill(command uint32, pattern []byte, w *waits) error {
	return w.enqueue(t.queue, command, 0, func(o queue.Options) error {
		if t.size.Bytes() == 0 {
			return t.queue.Mark(o)
		}
		return t.queue.Fill(t.box, t.size, pattern, o)
	})
}

// pattern is the bytes that a fill repeats.
type pattern struct {
	first uintptr
	bytes uint64
}

// over checks that the pattern fills a range, and copies it.
func (p pattern) over(start, size uint64) ([]byte, error) {
	switch {
	case p.first == 0:
		return nil, errNull("pattern")
	case bits.OnesCount64(p.bytes) != 1 || p.bytes > 128:
		return nil, cl.INVALID_VALUE.Because("pattern_size %d is not a power of two up to 128", p.bytes)
	case (start|size)%p.bytes != 0:
		return nil, cl.INVALID_VALUE.Because("the start and the size of the range must be multiples of pattern_size")
	}
	return slices.Clone(memory.HostBytes(p.first, p.bytes)), nil
}

func enqueueFillBuffer(a *struct {
	operand
	pattern
	offset, size uint64
	waits
}) error {
	t, err := a.line(a.offset, a.size)
	bytes, patternErr := a.over(a.offset, a.size)
	if err := cmp.Or(err, patternErr); err != nil {
		return err
	}
	return t.enqueueFill(cl.COMMAND_FILL_BUFFER, bytes, &a.waits)
}

var errOverlap = cl.MEM_COPY_OVERLAP.Because("the source and the destination overlap")

func enqueueCopy(from, to transfer, command uint32, w *waits) error {
	if from.box.Overlaps(to.box, from.size) {
		return errOverlap
	}
	return w.enqueue(from.queue, command, 0, func(o queue.Options) error { return from.queue.Copy(from.box, to.box, from.size, o) })
}

// operands is the first three parameters of every copy.
type operands struct {
	queue    queueRef
	from, to memoryRef
}

func (a operands) source() operand      { return operand{a.queue, a.from} }
func (a operands) destination() operand { return operand{a.queue, a.to} }

func enqueueCopyBuffer(a *struct {
	operands
	fromOffset, toOffset, size uint64
	waits
}) error {
	from, fromErr := a.source().line(a.fromOffset, a.size)
	to, toErr := a.destination().line(a.toOffset, a.size)
	if err := cmp.Or(fromErr, toErr, when(a.size == 0, errEmpty)); err != nil {
		return err
	}
	return enqueueCopy(from, to, cl.COMMAND_COPY_BUFFER, &a.waits)
}

func enqueueCopyBufferRect(a *struct {
	operands
	fromOrigin, toOrigin, region *memory.Extent
	fromPitches, toPitches       pitches
	waits
}) error {
	from, fromErr := a.source().rect(a.fromOrigin, a.region, a.fromPitches)
	to, toErr := a.destination().rect(a.toOrigin, a.region, a.toPitches)
	if err := cmp.Or(fromErr, toErr); err != nil {
		return err
	}
	if f, t := from.box.Area(), to.box.Area(); a.from == a.to && f.Row != t.Row && f.Slice != t.Slice {
		return cl.INVALID_VALUE.Because("within one buffer, the row pitches or the slice pitches must be equal")
	}
	return enqueueCopy(from, to, cl.COMMAND_COPY_BUFFER_RECT, &a.waits)
}

func enqueueMapBuffer(a *struct {
	operand
	blocking, flags, offset, size uint64
	waits
}) (uintptr, error) {
	t, err := a.line(a.offset, a.size)
	if err := cmp.Or(err, when(a.size == 0, errEmpty)); err != nil {
		return 0, err
	}
	host, err := t.enqueueMap(cl.COMMAND_MAP_BUFFER, a.blocking, a.flags, &a.waits)
	return uintptr(host.Offset), err
}
