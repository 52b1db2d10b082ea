package object

import (
	"sync"

	"clinker/icd/cl"
	"clinker/icd/handle"
	"clinker/sync/queue"
)

// CommandBuffer is a list of commands that is recorded once, and enqueued as one command any number of times.
type CommandBuffer struct {
	handle.Header
	Queue      *Queue
	Properties []uint64
	// Recorder is a queue whose commands go into the buffer. The application has no reference to it.
	Recorder *Queue

	mu sync.Mutex
	// steps enqueue the commands: a tape for each run of them that the device does alone.
	steps []func(*Queue, queue.Options) error
	tapes []*tape
	// held is what the other steps use.
	held []*Memory
	// open is the tape that is the last step, if that is one.
	open       *tape
	syncPoints uint32
	finalized  bool
}

// NewCommandBuffer makes an empty command buffer for the queue's device.
func (q *Queue) NewCommandBuffer(properties []uint64) *CommandBuffer {
	b := &CommandBuffer{Queue: q, Properties: properties, Recorder: q.Context.NewQueue(q.Device, 0, nil)}
	b.Recorder.recording = b
	b.Recorder.Unreference()
	b.Open(b, handle.Other, q.Context.Handle())
	q.Hold()
	return b
}

// Destroy lets go of all that the commands use.
func (b *CommandBuffer) Destroy(released bool) {
	for _, t := range b.tapes {
		t.release()
	}
	for _, m := range b.held {
		m.Drop(released)
	}
	b.Recorder.Drop(released)
	b.Queue.Drop(released)
}

var errFinalized = cl.INVALID_OPERATION.Because("the command buffer has been finalized")

// Record runs a function that enqueues on the Recorder, and returns the command's sync-point.
// The commands keep their order wherever it matters, so the sync-points that one waits for are only checked.
func (b *CommandBuffer) Record(after []uint32, enqueue func() error) (uint32, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.finalized {
		return 0, errFinalized
	}
	for i, point := range after {
		if point == 0 || point > b.syncPoints {
			return 0, cl.INVALID_SYNC_POINT_WAIT_LIST_KHR.Because("element %d of the wait list is no sync-point of the command buffer", i)
		}
	}
	if err := enqueue(); err != nil {
		return 0, err
	}
	b.syncPoints++
	return b.syncPoints, nil
}

func (b *CommandBuffer) addStep(step func(*Queue, queue.Options) error, uses ...*Memory) error {
	for _, m := range uses {
		m.Hold()
		b.held = append(b.held, m)
	}
	b.steps, b.open = append(b.steps, step), nil
	return nil
}

func (b *CommandBuffer) addJob(j job) {
	if b.open == nil {
		t := &tape{owner: b}
		b.steps, b.tapes, b.open = append(b.steps, t.enqueue), append(b.tapes, t), t
	}
	b.open.jobs = append(b.open.jobs, j)
}

// Finalize records the commands in Vulkan. After a failure, the buffer can only be released.
func (b *CommandBuffer) Finalize() (err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.finalized {
		return errFinalized
	}
	b.finalized = true
	for _, t := range b.tapes {
		if scheduler().Locked(func() { err = t.record() }); err != nil {
			b.steps = []func(*Queue, queue.Options) error{func(*Queue, queue.Options) error { return err }}
			return err
		}
	}
	return nil
}

// Finalized reports whether the buffer may be enqueued.
func (b *CommandBuffer) Finalized() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.finalized
}

// Enqueue enqueues a finalized buffer on a queue of its device.
func (b *CommandBuffer) Enqueue(q *Queue, o queue.Options) error {
	switch len(b.steps) {
	case 0:
		return q.Mark(o)
	case 1:
		return b.steps[0](q, o)
	}
	b.Hold()
	return q.commands.Enqueue(&sequenceJob{buffer: b}, o)
}

// sequenceJob runs a command buffer in which the host has work between the device's.
type sequenceJob struct {
	queue.Nothing
	buffer *CommandBuffer
}

func (j *sequenceJob) Plan(p *queue.Plan) { p.Kind, p.Cost = queue.OnHost, slowCost }
func (j *sequenceJob) Release()           { j.buffer.Drop(false) }

func (j *sequenceJob) Run() error {
	owner := j.buffer.Queue
	q := &Queue{Context: owner.Context, Device: owner.Device, lane: owner.lane, commands: owner.lane.private()}
	for _, step := range j.buffer.steps {
		if err := step(q, blocking); err != nil {
			return err
		}
	}
	return q.Finish()
}
