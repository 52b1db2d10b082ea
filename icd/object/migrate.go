package object

import (
	"math/bits"
	"slices"

	"clinker/memory"
	"clinker/sync/queue"
	"clinker/vk"
)

// contents is a store, with what the commands that have started did to it.
// The scheduler's lock guards those fields.
type contents struct {
	*memory.Store
	// stale has a bit for each device whose replica is out of date.
	stale  uint64
	moving bool
	mapped []*mapping
}

// migrating is a job in a context of several devices. It first brings its memory objects to its own.
type migrating struct {
	job
	fetches bool
}

func (m *migrating) Plan(p *queue.Plan) {
	b := m.common()
	m.fetches = slices.ContainsFunc(b.uses, func(u use) bool {
		return u.memory.contents.moving || u.memory.contents.stale>>b.lane.index&1 != 0
	})
	if m.fetches {
		p.Kind, p.Cost = queue.OnHost, slowCost
	} else {
		m.job.Plan(p)
	}
}

func (m *migrating) Record(r queue.Recording) error {
	b := m.common()
	for _, u := range b.uses {
		if u.write && !u.memory.contents.Shared {
			u.memory.contents.stale = ^(1 << b.lane.index)
		}
	}
	return m.job.Record(r)
}

func (m *migrating) Run() error {
	if !m.fetches {
		return m.job.Run()
	}
	b := m.common()
	for _, u := range b.uses {
		if err := b.lane.fetch(u.memory.contents); err != nil {
			return err
		}
	}
	return submit(b.lane.private(), borrowed{m.job}, blocking, nil)
}

// fetch brings the device's replica up to date. No command that uses the contents starts meanwhile.
func (l *lane) fetch(c *contents) (err error) {
	l.context.migration.Lock()
	defer l.context.migration.Unlock()
	var stale uint64
	scheduler().Locked(func() { stale, c.moving = c.stale, true })
	defer scheduler().Locked(func() {
		if c.moving = false; err == nil {
			c.stale &^= 1 << l.index
		}
	})
	if stale>>l.index&1 == 0 {
		return nil
	}
	return carry(c.Store, &l.context.lanes[bits.TrailingZeros64(^stale)], l)
}

// carry copies a store between devices, through staging memory of each.
func carry(s *memory.Store, from, to *lane) error {
	whole := s.Whole()
	out, err := from.heap.Allocate(min(whole.Bytes(), maxChunk), vk.OnHost)
	if err != nil {
		return err
	}
	defer out.Free()
	in, err := to.heap.Allocate(min(whole.Bytes(), maxChunk), vk.OnHost)
	if err != nil {
		return err
	}
	defer in.Free()
	for at, size := range whole.Chunks(maxChunk) {
		place := memory.Place{Area: whole.Packed()}.At(at)
		if err := from.private().Enqueue(from.newCopy(s.End(from.index, place), out.End(size.Packed()), size), blocking); err != nil {
			return err
		}
		copy(in.Bytes()[:size.Bytes()], out.Bytes())
		if err := to.private().Enqueue(to.newCopy(in.End(size.Packed()), s.End(to.index, place), size), blocking); err != nil {
			return err
		}
	}
	return nil
}

// Migrate enqueues a command that brings memory objects to the queue's device.
func (q *Queue) Migrate(objects []*Memory, o queue.Options) (err error) {
	j := &base{lane: q.lane}
	for i := 0; i < len(objects) && err == nil; i++ {
		err = j.use(objects[i], false)
	}
	return submit(q.commands, j, o, err)
}
