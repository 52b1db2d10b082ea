package api

import (
	"slices"
	"unsafe"

	"clinker/icd/cl"
	"clinker/icd/object"
	"clinker/sync/queue"
)

type commandBufferRef = ref[*object.CommandBuffer]

func createCommandBuffer(a *struct {
	queues     list[queueRef]
	properties *uint64
}) (*object.CommandBuffer, error) {
	if a.queues.count != 1 || a.queues.first == nil {
		return nil, cl.INVALID_VALUE.Because("a command buffer has exactly one queue")
	}
	q, err := a.queues.first.get()
	if err != nil {
		return nil, err
	}
	var flags uint64
	properties := propertyList(a.properties)
	switch err := readProperties(properties, cl.INVALID_VALUE, map[uint64]*uint64{cl.COMMAND_BUFFER_FLAGS_KHR: &flags}); {
	case err != nil:
		return nil, err
	case flags&^cl.COMMAND_BUFFER_LAYERED_FLAGS != 0:
		return nil, cl.INVALID_VALUE.Because("CL_COMMAND_BUFFER_FLAGS_KHR %#x has unknown bits", flags)
	case flags != 0:
		return nil, cl.INVALID_PROPERTY.Because("CL_COMMAND_BUFFER_FLAGS_KHR %#x needs an extension that no device has", flags)
	}
	return q.NewCommandBuffer(properties), nil
}

func finalizeCommandBuffer(b *object.CommandBuffer, _ commandBufferRef) error { return b.Finalize() }

func enqueueCommandBuffer(a *struct {
	queues list[queueRef]
	buffer commandBufferRef
	waits
}) error {
	b, err := a.buffer.get()
	switch {
	case err != nil:
		return err
	case !b.Finalized():
		return cl.INVALID_OPERATION.Because("the command buffer has not been finalized")
	case !a.queues.consistent() || a.queues.count > 1:
		return cl.INVALID_VALUE.Because("queues must be null, or hold one queue")
	}
	q := b.Queue
	if a.queues.count == 1 {
		switch q, err = a.queues.first.get(); {
		case err != nil:
			return err
		case q.Context != b.Queue.Context:
			return errContext("the queue")
		case q.Device != b.Queue.Device:
			return cl.INVALID_DEVICE.Because("the command buffer was recorded for %s, not for the queue's device", b.Queue.Device.Name)
		}
	}
	return a.enqueue(q, cl.COMMAND_COMMAND_BUFFER_KHR, 0, func(o queue.Options) error { return b.Enqueue(q, o) })
}

func commandBufferInfo(b *object.CommandBuffer, name uint64) any {
	switch name {
	case cl.COMMAND_BUFFER_QUEUES_KHR:
		return b.Queue.Handle()
	case cl.COMMAND_BUFFER_NUM_QUEUES_KHR:
		return uint32(1)
	case cl.COMMAND_BUFFER_REFERENCE_COUNT_KHR:
		return b.References()
	case cl.COMMAND_BUFFER_STATE_KHR:
		if b.Finalized() {
			return uint32(cl.COMMAND_BUFFER_STATE_EXECUTABLE_KHR)
		}
		return uint32(cl.COMMAND_BUFFER_STATE_RECORDING_KHR)
	case cl.COMMAND_BUFFER_PROPERTIES_ARRAY_KHR:
		return b.Properties
	case cl.COMMAND_BUFFER_CONTEXT_KHR:
		return b.Queue.Context.Handle()
	}
	return nil
}

// A call that records has the parameters of its enqueue, with these in place of the queue and of the events.
type (
	recordingHead struct {
		buffer     commandBufferRef
		queue      queueRef
		properties *uint64
	}
	recordingTail struct {
		after   list[uint32]
		point   *uint32
		mutable uintptr
	}
)

// records serves a call that records what enqueue would run. The leading words are those that only the enqueue has.
func records(enqueue entry, leading ...uint64) entry {
	const headWords, tailWords, waitWords = 3, 4, 3
	shared := enqueue.words - 1 - len(leading) - waitWords
	return entry{words: headWords + shared + tailWords, serve: func(c *Call) error {
		head, tail := (*recordingHead)(unsafe.Pointer(c)), (*recordingTail)(unsafe.Pointer(&c.words[headWords+shared]))
		b, err := head.buffer.get()
		switch {
		case err != nil:
			return err
		case head.queue != 0:
			return cl.INVALID_COMMAND_QUEUE.Because("command_queue must be null, since a command buffer has only one")
		case head.properties != nil && *head.properties != 0:
			return cl.INVALID_VALUE.Because("property %#x is unknown", *head.properties)
		case tail.mutable != 0:
			return cl.INVALID_VALUE.Because("mutable_handle must be null")
		case !tail.after.consistent():
			return cl.INVALID_SYNC_POINT_WAIT_LIST_KHR.Because("sync_point_wait_list and num_sync_points_in_wait_list disagree")
		}
		var inner Call
		copy(inner.words[:], slices.Concat([]uint64{uint64(b.Recorder.Handle())}, leading, c.words[headWords:][:shared]))
		point, err := b.Record(tail.after.all(), func() error { return enqueue.serve(&inner) })
		if err == nil {
			set(tail.point, point)
		}
		return err
	}}
}
