package object

import (
	"clinker/icd/trace"
	"clinker/memory"
	"clinker/sync/hazard"
	"clinker/sync/queue"
	"clinker/vk"
)

// job is work that uses memory objects.
type job interface {
	queue.Work
	common() *base
}

// base is the part of a job that keeps its memory objects alive.
type base struct {
	queue.Nothing
	lane *lane
	uses []use
}

type use struct {
	memory *Memory
	write  bool
}

func (b *base) common() *base { return b }

// use holds a memory object, and gives it a replica on the job's device.
func (b *base) use(m *Memory, write bool) error {
	m.Hold()
	b.uses = append(b.uses, use{m, write})
	return b.lane.replicate(m, m.contents.Store)
}

// tryUse is use for a published buffer, which has all its replicas but may be on its way out.
func (b *base) tryUse(m *Memory) bool {
	if !m.TryHold() {
		return false
	}
	b.uses = append(b.uses, use{memory: m})
	return true
}

func (b *base) Release() {
	for _, u := range b.uses {
		u.memory.Drop(false)
	}
	clear(b.uses)
	b.uses = b.uses[:0]
}

// touch adds a box of device memory to a plan. Memory that the host sees is host memory too.
func touch(p *queue.Plan, end memory.End, size memory.Extent, write bool) {
	var host memory.Range
	if area, visible := end.HostArea(); visible {
		host = area.Range(size)
	}
	touchRanges(p, end.Addresses(size), host, write)
}

func touchRanges(p *queue.Plan, device, host memory.Range, write bool) {
	p.Device = append(p.Device, access(device, write))
	if host.Size != 0 {
		p.HostVisible, p.Host = true, append(p.Host, queue.HostAccess{Access: access(host, write), When: queue.OnDevice})
	}
}

func touchHost(p *queue.Plan, area memory.Area, size memory.Extent, write bool, when queue.Phase) {
	p.Host = append(p.Host, queue.HostAccess{Access: access(area.Range(size), write), When: when})
}

func access(r memory.Range, write bool) hazard.Access {
	return hazard.Access{Start: r.Start, Size: r.Size, Write: write}
}

func commands(r queue.Recording) *vk.Commands { return r.(*vk.Commands) }

// submit enqueues a job that was prepared without error, and releases any other.
func submit(q *queue.Queue, j job, o queue.Options, prepared error) error {
	if prepared != nil {
		j.Release()
		return prepared
	}
	if b := j.common(); len(b.lane.context.lanes) > 1 && len(b.uses) > 0 {
		return q.Enqueue(&migrating{job: j}, o)
	}
	return q.Enqueue(j, o)
}

// private returns a queue for the driver's own commands. Having no predecessors, they are recorded at once,
// and so come before every later command on the device.
func (l *lane) private() *queue.Queue {
	q := l.timeline.NewQueue(false, false)
	if trace.On {
		q.Name = "the driver's own work on " + l.device.Name
	}
	return q
}

var blocking = queue.Options{Blocking: true}

// borrowed is a job that a job runs as a part of itself.
type borrowed struct{ job }

func (borrowed) Release() {}

// concealed is a job of the driver's own, whose hold must not keep a released memory object's handle valid.
type concealed struct {
	job
	memory *Memory
}

func conceal(j job, m *Memory) job {
	m.Conceal(1)
	return &concealed{j, m}
}

func (j *concealed) Release() {
	j.memory.Conceal(-1)
	j.job.Release()
}

// preparation takes a new image into its layout.
type preparation struct {
	base
	image *vk.Image
}

func (*preparation) Plan(p *queue.Plan) { p.Kind, p.Lazy = queue.Transfer, true }

func (j *preparation) Record(r queue.Recording) error {
	commands(r).Prepare(j.image)
	return nil
}

// replicate gives one of a memory object's stores memory on the device.
func (l *lane) replicate(m *Memory, s *memory.Store) error {
	return s.Replicate(l.index, func(image *vk.Image) error {
		m.Hold()
		return l.private().Enqueue(conceal(&preparation{base{lane: l, uses: []use{{memory: m}}}, image}, m), queue.Options{})
	})
}
