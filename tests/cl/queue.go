package cl

// Range is the shape of a launch. Offset and Local may be nil.
type Range struct{ Offset, Global, Local []int }

// Global is a range with no offset, whose local size the driver chooses.
func Global(sizes ...int) Range { return Range{Global: sizes} }

// In gives a range its local size.
func (r Range) In(local ...int) Range {
	r.Local = local
	return r
}

// From gives a range its offset.
func (r Range) From(offset ...int) Range {
	r.Offset = offset
	return r
}

// Command is an entry point that enqueues, with the arguments between the queue and the wait list.
// Host memory that a command names must be kept alive until the command is complete.
type Command struct {
	Name string
	Args []any
}

// Launch runs a kernel.
func Launch(k Kernel, r Range) Command {
	return Command{"clEnqueueNDRangeKernel", []any{k, len(r.Global), r.Offset, r.Global, r.Local}}
}

// Read copies from a buffer, without blocking.
func Read(m Mem, offset int, to []byte) Command {
	return Command{"clEnqueueReadBuffer", []any{m, false, offset, len(to), to}}
}

// Write copies to a buffer, without blocking.
func Write(m Mem, offset int, from []byte) Command {
	return Command{"clEnqueueWriteBuffer", []any{m, false, offset, len(from), from}}
}

// Blocking is the blocking form of a read or a write.
func (c Command) Blocking() Command {
	return Command{c.Name, append([]any{c.Args[0], true}, c.Args[2:]...)}
}

// Copy copies between buffers.
func Copy(from, to Mem, fromOffset, toOffset, size int) Command {
	return Command{"clEnqueueCopyBuffer", []any{from, to, fromOffset, toOffset, size}}
}

// Fill repeats a pattern in a buffer.
func Fill(m Mem, pattern []byte, offset, size int) Command {
	return Command{"clEnqueueFillBuffer", []any{m, pattern, len(pattern), offset, size}}
}

// Unmap ends a mapping.
func Unmap(m Mem, mapped []byte) Command {
	return Command{"clEnqueueUnmapMemObject", []any{m, mapped}}
}

// Marker is clEnqueueMarkerWithWaitList.
func Marker() Command { return Command{Name: "clEnqueueMarkerWithWaitList"} }

// Barrier is clEnqueueBarrierWithWaitList.
func Barrier() Command { return Command{Name: "clEnqueueBarrierWithWaitList"} }

// Do enqueues a command and asks for no event.
func (q Queue) Do(c Command, after ...Event) error { return q.enqueue(c, after, nil) }

// Enqueue enqueues a command and returns its event.
func (q Queue) Enqueue(c Command, after ...Event) (Event, error) {
	var event Event
	err := q.enqueue(c, after, &event)
	return event, err
}

func (q Queue) enqueue(c Command, after []Event, event *Event) error {
	return Call(c.Name, append(append([]any{q}, c.Args...), len(after), after, event)...)
}

// Map maps a range of a buffer, and blocks until it is there.
func (q Queue) Map(m Mem, flags uint64, offset, size int, after ...Event) ([]byte, error) {
	return q.mapBuffer(m, true, flags, offset, size, after, nil)
}

// EnqueueMap maps a range of a buffer, which is there once the event is complete.
func (q Queue) EnqueueMap(m Mem, flags uint64, offset, size int, after ...Event) ([]byte, Event, error) {
	var event Event
	mapped, err := q.mapBuffer(m, false, flags, offset, size, after, &event)
	return mapped, event, err
}

func (q Queue) mapBuffer(m Mem, blocking bool, flags uint64, offset, size int, after []Event, event *Event) ([]byte, error) {
	address, err := Create[uintptr]("clEnqueueMapBuffer", q, m, blocking, flags, offset, size, len(after), after, event)
	if err != nil {
		return nil, err
	}
	return BytesAt(address, size), nil
}

// Flush is clFlush.
func (q Queue) Flush() error { return Call("clFlush", q) }

// Finish is clFinish.
func (q Queue) Finish() error { return Call("clFinish", q) }
