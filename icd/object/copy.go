package object

import (
	"errors"

	"clinker/memory"
	"clinker/sync/queue"
)

// copyJob copies on the device.
type copyJob struct {
	base
	copy memory.Copy
}

func (l *lane) newCopy(from, to memory.End, size memory.Extent) *copyJob {
	return &copyJob{base{lane: l}, memory.Copy{From: from, To: to, Size: size}}
}

func kindOf(onlyDispatches bool) queue.Kind {
	if onlyDispatches {
		return queue.Dispatch
	}
	return queue.Transfer
}

// Plan counts a byte as four work-items.
func (j *copyJob) Plan(p *queue.Plan) {
	c := &j.copy
	p.Kind, p.Cost = kindOf(c.Plan(j.lane.heap)), 4*c.Size.Bytes()
	touch(p, c.From, c.Size, false)
	touch(p, c.To, c.Size, true)
}

func (j *copyJob) Record(r queue.Recording) error { return j.copy.Record(j.lane.heap, commands(r)) }

func (j *copyJob) Release() {
	j.copy.Release()
	j.base.Release()
}

// Copy enqueues a copy between memory objects.
func (q *Queue) Copy(from, to Box, size memory.Extent, o queue.Options) error {
	j := &copyJob{base: base{lane: q.lane}}
	if err := errors.Join(j.use(from.memory, false), j.use(to.memory, true)); err != nil {
		return q.submit(j, o, err)
	}
	j.copy = memory.Copy{From: from.end(q.lane), To: to.end(q.lane), Size: size}
	source, seesSource := j.copy.From.HostArea()
	target, seesTarget := j.copy.To.HostArea()
	if q.lane.device.Target.CPU && seesSource && seesTarget && size.Bytes() >= minHostCopy && q.recording == nil {
		return q.submit(&hostCopyJob{j.base, source, target, size}, o, nil)
	}
	return q.submit(j, o, nil)
}

// A CPU device copies on one thread, so from minHostCopy bytes the host's threads are faster.
const minHostCopy = 4 << 20

type hostCopyJob struct {
	base
	from, to memory.Area
	size     memory.Extent
}

func (j *hostCopyJob) Plan(p *queue.Plan) { p.Kind, p.Cost = queue.OnHost, j.size.Bytes() }

func (j *hostCopyJob) Run() error {
	memory.CopyHost(j.from, j.to, j.size)
	return nil
}

type fillJob struct {
	base
	fill memory.Fill
}

func (j *fillJob) Plan(p *queue.Plan) {
	p.Kind, p.Cost = kindOf(j.fill.Plan(j.lane.heap)), j.fill.Size.Bytes()
	touch(p, j.fill.To, j.fill.Size, true)
}

func (j *fillJob) Record(r queue.Recording) error { return j.fill.Record(j.lane.heap, commands(r)) }

func (j *fillJob) Release() {
	j.fill.Release()
	j.base.Release()
}

// Fill enqueues a fill. It keeps the pattern.
func (q *Queue) Fill(to Box, size memory.Extent, pattern []byte, o queue.Options) error {
	j := &fillJob{base: base{lane: q.lane}}
	err := j.use(to.memory, true)
	if err == nil {
		j.fill = memory.Fill{To: to.end(q.lane), Size: size, Pattern: pattern}
	}
	return q.submit(j, o, err)
}
