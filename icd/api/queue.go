package api

import (
	"clinker/icd/cl"
	"clinker/icd/handle"
	"clinker/icd/object"
	"clinker/sync/queue"
)

type queueOwner struct {
	context contextRef
	device  deviceRef
}

func (a queueOwner) newQueue(flags uint64, properties []uint64) (*object.Queue, error) {
	c, err := a.context.get()
	if err != nil {
		return nil, err
	}
	d, err := deviceAmong(a.device, c.Devices)
	if err != nil {
		return nil, err
	}
	var size uint64
	err = readProperties(properties, cl.INVALID_VALUE, map[uint64]*uint64{cl.QUEUE_PROPERTIES: &flags, cl.QUEUE_SIZE: &size})
	const deviceSide = cl.QUEUE_ON_DEVICE | cl.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE
	switch {
	case err != nil:
		return nil, err
	case flags&deviceSide == deviceSide && flags&^(queueFlags|cl.QUEUE_ON_DEVICE|cl.QUEUE_ON_DEVICE_DEFAULT) == 0:
		return nil, cl.INVALID_QUEUE_PROPERTIES.Because("no device supports device-side queues")
	case flags&^queueFlags != 0:
		return nil, cl.INVALID_VALUE.Because("%#x is not a valid set of queue properties", flags)
	case size != 0:
		return nil, cl.INVALID_VALUE.Because("only a device-side queue has a size")
	}
	return c.NewQueue(d, flags, properties), nil
}

func createCommandQueue(a *struct {
	queueOwner
	flags uint64
}) (*object.Queue, error) {
	return a.newQueue(a.flags, nil)
}

func createCommandQueueWithProperties(a *struct {
	queueOwner
	properties *uint64
}) (*object.Queue, error) {
	return a.newQueue(0, propertyList(a.properties))
}

func queueInfo(q *object.Queue, name uint64) any {
	switch name {
	case cl.QUEUE_CONTEXT:
		return q.Context.Handle()
	case cl.QUEUE_DEVICE:
		return q.Device.Handle()
	case cl.QUEUE_REFERENCE_COUNT:
		return q.References()
	case cl.QUEUE_PROPERTIES:
		return q.Flags
	case cl.QUEUE_PROPERTIES_ARRAY:
		return q.Properties
	case cl.QUEUE_DEVICE_DEFAULT:
		return null
	case cl.QUEUE_SIZE:
		return cl.INVALID_COMMAND_QUEUE.Because("only a device-side queue has a size")
	}
	return nil
}

func flush(a *struct{ queue queueRef }) error {
	q, err := a.queue.get()
	if err == nil {
		q.Flush()
	}
	return err
}

func finish(a *struct{ queue queueRef }) error {
	q, err := a.queue.get()
	if err != nil {
		return err
	}
	return q.Finish()
}

// waits is the last three parameters of every enqueue.
type waits struct {
	list[eventRef]
	event *handle.Handle
}

// enqueue checks the wait list, and makes the event if the command is accepted.
func (w *waits) enqueue(q *object.Queue, command uint32, blocking uint64, do func(queue.Options) error) error {
	if !w.consistent() {
		return cl.INVALID_EVENT_WAIT_LIST.Because("event_wait_list and num_events_in_wait_list disagree")
	}
	o := queue.Options{Blocking: blocking != 0}
	for i, r := range w.all() {
		e, err := r.get()
		if err != nil {
			return cl.INVALID_EVENT_WAIT_LIST.Because("element %d of the wait list is no event, or has been released", i)
		}
		if e.Context != q.Context {
			return errContext("an event of the wait list")
		}
		o.Waits = append(o.Waits, &e.State)
	}
	if w.event == nil {
		return do(o)
	}
	e := q.NewEvent(command)
	o.Event = &e.State
	if err := do(o); err != nil {
		e.Release()
		return err
	}
	*w.event = e.Handle()
	return nil
}

type marking struct {
	queue queueRef
	waits
}

func (a *marking) mark(command uint32) error {
	q, err := a.queue.get()
	if err != nil {
		return err
	}
	return a.enqueue(q, command, 0, func(o queue.Options) error {
		o.AfterAll, o.BeforeAll = a.count == 0, command == cl.COMMAND_BARRIER
		return q.Mark(o)
	})
}

func enqueueMarkerWithWaitList(a *marking) error  { return a.mark(cl.COMMAND_MARKER) }
func enqueueBarrierWithWaitList(a *marking) error { return a.mark(cl.COMMAND_BARRIER) }

func enqueueBarrier(a *struct{ queue queueRef }) error {
	return enqueueBarrierWithWaitList(&marking{queue: a.queue})
}

func enqueueMarker(a *struct {
	queue queueRef
	event *handle.Handle
}) error {
	if _, err := a.queue.get(); err == nil && a.event == nil {
		return errNull("event")
	}
	return enqueueMarkerWithWaitList(&marking{a.queue, waits{event: a.event}})
}

func enqueueWaitForEvents(a *struct {
	queue  queueRef
	events list[eventRef]
}) error {
	if _, err := a.queue.get(); err != nil {
		return err
	}
	if _, err := eventsOf(a.events); err != nil {
		return err
	}
	return enqueueBarrierWithWaitList(&marking{a.queue, waits{list: a.events}})
}
