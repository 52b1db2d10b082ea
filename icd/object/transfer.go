package object

import (
	"cmp"
	"sync"

	"clinker/memory"
	"clinker/sync/queue"
	"clinker/vk"
)

const (
	// maxStaged bounds a transfer that goes through staging memory in one piece.
	maxStaged = 1 << 20
	// maxDetour bounds a transfer to unified memory that is staged so as not to wait for the device.
	maxDetour = 64 << 10
	// Below minPinnedTransfer, staging costs less than looking for pinned memory.
	minPinnedTransfer = 64 << 10
	// A larger transfer is cut into chunks, of which chunksInFlight are on their way at a time.
	minChunk, maxChunk = 512 << 10, 16 << 20
	chunksInFlight     = 3
	// slowCost keeps work that waits for the device off the enqueuing thread.
	slowCost = 1 << 26
)

// route is the way that a transfer's bytes take.
type route uint8

const (
	// direct: the host copies to or from the device's memory.
	direct route = iota
	// pinned: the device copies to or from the application's memory.
	pinned
	// inline: the bytes travel within the command buffer.
	inline
	staged
	chunked
)

// transferJob copies between the application's memory and a memory object.
type transferJob struct {
	copyJob
	box      Box
	host     memory.Area
	size     memory.Extent
	toDevice bool

	route route
	// partner, if set, is the memory object whose host view has the host's box, at partnerEnd.
	partner    *Memory
	partnerEnd memory.End
	staging    memory.Span
}

var transferJobs = sync.Pool{New: func() any { return new(transferJob) }}

// Transfer enqueues a read or a write.
func (q *Queue) Transfer(box Box, host memory.Area, size memory.Extent, toDevice bool, o queue.Options) error {
	if q.recording != nil {
		return q.recording.addStep(func(q *Queue, o queue.Options) error { return q.Transfer(box, host, size, toDevice, o) }, box.memory)
	}
	o.Detachable = toDevice
	return q.lane.transfer(q.commands, box, host, size, toDevice, o)
}

func (l *lane) transfer(q *queue.Queue, box Box, host memory.Area, size memory.Extent, toDevice bool, o queue.Options) error {
	j, err := l.newTransfer(box, host, size, toDevice)
	return submit(q, j, o, err)
}

func (l *lane) newTransfer(box Box, host memory.Area, size memory.Extent, toDevice bool) (*transferJob, error) {
	j := transferJobs.Get().(*transferJob)
	j.lane, j.box, j.host, j.size, j.toDevice = l, box, host, size, toDevice
	if size.Bytes() >= minPinnedTransfer && l.index == 0 {
		j.partner, j.partnerEnd = l.context.findPinned(host, size)
	}
	return j, j.use(box.memory, toDevice)
}

// directed orders the two ends of the transfer as source and destination.
func directed[T any](j *transferJob, device, host T) (from, to T) {
	if j.toDevice {
		return host, device
	}
	return device, host
}

func (j *transferJob) copyBetween(device, host memory.End, size memory.Extent) memory.Copy {
	from, to := directed(j, device, host)
	return memory.Copy{From: from, To: to, Size: size}
}

func (j *transferJob) copyOnHost(near, host memory.Area, size memory.Extent) {
	from, to := directed(j, near, host)
	memory.CopyHost(from, to, size)
}

func (j *transferJob) Plan(p *queue.Plan) {
	device, bytes := j.box.end(j.lane), j.size.Bytes()
	_, reachable := device.HostArea()
	switch {
	case reachable && (p.Idle || p.Blocking || bytes > maxDetour):
		j.route, p.Kind, p.Cost = direct, queue.OnHost, bytes
	case j.partner != nil && !reachable:
		j.route, j.copy = pinned, j.copyBetween(device, j.partnerEnd, j.size)
		j.copyJob.Plan(p)
	case bytes > maxStaged:
		j.route, p.Kind, p.Cost = chunked, queue.OnHost, slowCost
	case j.toDevice && device.TakesInline(j.host, j.size):
		j.route, p.Kind, p.Lazy = inline, queue.Transfer, true
		touch(p, device, j.size, true)
		touchHost(p, j.host, j.size, false, queue.InRecord)
	default:
		j.route, j.copy = staged, j.copyBetween(device, memory.Span{}.End(j.size.Packed()), j.size)
		// The high cost bounds the staging memory of a batch.
		p.Kind, p.Cost, p.Lazy, p.HostVisible = kindOf(j.copy.Plan(j.lane.heap)), 16*bytes, j.toDevice, !j.toDevice
		p.Scratch = bytes
		touch(p, device, j.size, j.toDevice)
		if j.toDevice {
			touchHost(p, j.host, j.size, false, queue.InRecord)
		} else {
			touchHost(p, j.host, j.size, true, queue.InFinish)
		}
	}
}

func stagingArea(staging memory.Span, size memory.Extent) memory.Area {
	return size.Packed().At(memory.Extent{uint64(staging.Host())})
}

func (j *transferJob) Record(r queue.Recording) (err error) {
	if j.route == inline {
		j.box.end(j.lane).WriteInline(commands(r), j.host, j.size)
		return nil
	}
	if j.route == staged {
		if j.staging, err = j.lane.heap.Allocate(j.size.Bytes(), vk.OnHost); err != nil {
			return err
		}
		j.copy.From, j.copy.To = directed(j, j.box.end(j.lane), j.staging.End(j.size.Packed()))
		if j.toDevice {
			j.copyOnHost(stagingArea(j.staging, j.size), j.host, j.size)
		}
	}
	return j.copyJob.Record(r)
}

func (j *transferJob) Finish() error {
	if j.route == staged && !j.toDevice {
		j.copyOnHost(stagingArea(j.staging, j.size), j.host, j.size)
	}
	return nil
}

func (j *transferJob) Run() error {
	if j.route == chunked {
		return j.runChunks()
	}
	if near, _ := j.box.end(j.lane).HostArea(); near != j.host {
		j.copyOnHost(near, j.host, j.size)
	}
	return nil
}

func (j *transferJob) Release() {
	j.staging.Free()
	if j.partner != nil {
		j.partner.Drop(false)
	}
	j.copyJob.Release()
	*j = transferJob{copyJob: copyJob{base: base{uses: j.uses}}}
	transferJobs.Put(j)
}

// chunk is a piece of a large transfer, on its way through its staging memory.
type chunk struct {
	staging  memory.Span
	at, size memory.Extent
	event    *queue.Event
}

// runChunks overlaps the host's copies with the device's.
func (j *transferJob) runChunks() (err error) {
	limit := min(max(j.size.Bytes()/8, minChunk), maxChunk) &^ (memory.Alignment - 1)
	q := j.lane.private()
	var chunks [chunksInFlight]chunk
	next := 0
	for at, size := range j.size.Chunks(limit) {
		c := &chunks[next%chunksInFlight]
		next++
		if err = j.finishChunk(c); err == nil && c.staging.Host() == 0 {
			c.staging, err = j.lane.heap.Allocate(limit, vk.OnHost)
		}
		if err == nil {
			c.at, c.size = at, size
			err = j.startChunk(q, c)
		}
		if err != nil {
			break
		}
	}
	for i := range chunksInFlight {
		c := &chunks[(next+i)%chunksInFlight]
		err = cmp.Or(err, j.finishChunk(c))
		c.staging.Free()
	}
	return err
}

func (j *transferJob) startChunk(q *queue.Queue, c *chunk) error {
	if j.toDevice {
		j.copyOnHost(stagingArea(c.staging, c.size), j.host.At(c.at), c.size)
	}
	device := Box{j.box.memory, j.box.place.At(c.at)}.end(j.lane)
	piece := &copyJob{base{lane: j.lane}, j.copyBetween(device, c.staging.End(c.size.Packed()), c.size)}
	event := new(queue.Event)
	err := submit(q, piece, queue.Options{Event: event}, piece.use(j.box.memory, j.toDevice))
	if err == nil {
		c.event = event
		q.Flush()
	}
	return err
}

func (j *transferJob) finishChunk(c *chunk) error {
	if c.event == nil {
		return nil
	}
	err := c.event.Wait()
	if c.event = nil; err == nil && !j.toDevice {
		j.copyOnHost(stagingArea(c.staging, c.size), j.host.At(c.at), c.size)
	}
	return err
}
