package object

import (
	"fmt"
	"sync/atomic"

	"clinker/icd/cl"
	"clinker/icd/handle"
	"clinker/icd/trace"
	"clinker/sync/queue"
)

// Queue is a command queue.
type Queue struct {
	handle.Header
	Context *Context
	Device  *Device
	Flags   uint64
	// Properties is the list that the queue was made with, if any.
	Properties []uint64

	lane     *lane
	commands *queue.Queue
	// recording, if set, takes the commands.
	recording *CommandBuffer
	// events counts the queue's events that the application holds.
	events atomic.Int32
}

var queuesMade atomic.Int64

// NewQueue makes a queue for one of the context's devices.
func (c *Context) NewQueue(d *Device, flags uint64, properties []uint64) *Queue {
	q := &Queue{Context: c, Device: d, Flags: flags, Properties: properties, lane: &c.lanes[c.Index(d)]}
	q.commands = q.lane.timeline.NewQueue(flags&cl.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0, flags&cl.QUEUE_PROFILING_ENABLE != 0)
	if trace.On {
		q.commands.Name = fmt.Sprintf("queue %d on %s", queuesMade.Add(1), d.Name)
	}
	c.adopt(&q.Header, q, handle.Other)
	return q
}

// Destroy leaves the queue's commands to run.
func (q *Queue) Destroy(released bool) { q.Context.Drop(released) }

// Release flushes the queue, and never waits.
func (q *Queue) Release() bool {
	q.Flush()
	return q.Header.Release()
}

// References includes the events that the application holds.
func (q *Queue) References() uint32 { return q.Header.References() + uint32(q.events.Load()) }

// Flush submits the commands that can run.
func (q *Queue) Flush() { q.commands.Flush() }

// Finish waits for all commands.
func (q *Queue) Finish() error { return q.commands.Finish() }

// Mark enqueues a command that does nothing.
func (q *Queue) Mark(o queue.Options) error {
	if q.recording != nil {
		return nil
	}
	return q.commands.Enqueue(queue.Nothing{}, o)
}

// submit is for the jobs that a command buffer can hold.
func (q *Queue) submit(j job, o queue.Options, prepared error) error {
	if q.recording != nil && prepared == nil {
		q.recording.addJob(j)
		return nil
	}
	return submit(q.commands, j, o, prepared)
}

// Event is the event of a command, or a user event.
type Event struct {
	handle.Header
	Context *Context
	// Queue is nil for a user event.
	Queue   *Queue
	Command uint32
	State   queue.Event
}

// NewEvent makes an event for a command that is about to be enqueued.
func (q *Queue) NewEvent(command uint32) *Event {
	e := &Event{Context: q.Context, Queue: q, Command: command}
	q.Context.adopt(&e.Header, e, handle.Other)
	q.Hold()
	q.events.Add(1)
	return e
}

// NewUserEvent makes an event that the application completes.
func (c *Context) NewUserEvent() *Event {
	e := &Event{Context: c, Command: cl.COMMAND_USER}
	c.adopt(&e.Header, e, handle.Other)
	scheduler().StartUserEvent(&e.State)
	return e
}

// Retain adds a reference, and returns their number.
func (e *Event) Retain() int32 {
	n := e.Header.Retain()
	if n == 1 && e.Queue != nil {
		e.Queue.events.Add(1)
	}
	return n
}

// Release gives up a reference, if the application has any.
func (e *Event) Release() bool {
	left, ok := e.Unreference()
	if !ok {
		return false
	}
	if left == 0 && e.Queue != nil {
		e.Queue.events.Add(-1)
	}
	e.Drop(true)
	return true
}

// Destroy lets go of the queue and the context.
func (e *Event) Destroy(released bool) {
	if e.Queue != nil {
		e.Queue.Drop(released)
	}
	e.Context.Drop(released)
}
