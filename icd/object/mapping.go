package object

import (
	"slices"

	"clinker/icd/cl"
	"clinker/memory"
	"clinker/sync/queue"
)

// mapping is a box of a memory object that the application has mapped.
type mapping struct {
	box      Box
	host     memory.Area
	size     memory.Extent
	writable bool
}

// viewJob is a map or an unmap that copies nothing.
type viewJob struct {
	base
	mapping *mapping
	opens   bool
}

// Plan keeps later commands from reading the view early, and earlier ones from writing it late.
func (j *viewJob) Plan(p *queue.Plan) {
	touchHost(p, j.mapping.host, j.mapping.size, j.opens, queue.OnDevice)
}

// mapJob notes, in the order of execution, what is mapped.
type mapJob struct {
	job
	mapping *mapping
	opens   bool
}

func (j *mapJob) note() {
	c := j.mapping.box.memory.contents
	if j.opens {
		c.mapped = append(c.mapped, j.mapping)
	} else {
		c.mapped = slices.DeleteFunc(c.mapped, func(m *mapping) bool { return m == j.mapping })
	}
}

func (j *mapJob) Record(r queue.Recording) error {
	j.note()
	return j.job.Record(r)
}

func (j *mapJob) Run() error {
	scheduler().Locked(j.note)
	return j.job.Run()
}

func (q *Queue) enqueueMapping(m *mapping, opens, copies bool, o queue.Options) (err error) {
	j := &mapJob{mapping: m, opens: opens}
	if copies && !m.box.memory.contents.Shared {
		j.job, err = q.lane.newTransfer(m.box, m.host, m.size, !opens)
	} else {
		view := &viewJob{base{lane: q.lane}, m, opens}
		j.job, err = view, view.use(m.box.memory, false)
	}
	return submit(q.commands, j, o, err)
}

// Map enqueues a map, and returns where the box will be in host memory.
func (q *Queue) Map(box Box, size memory.Extent, flags uint64, o queue.Options) (memory.Area, error) {
	m := box.memory
	view, err := m.contents.HostView()
	if err != nil {
		return memory.Area{}, explain(err, cl.MAP_FAILURE, "there is no host memory for the map")
	}
	if !m.contents.Shared {
		m.Context.pin(m.root())
	}
	mapped := &mapping{box, box.place.Area.At(memory.Extent{uint64(view)}), size, flags != cl.MAP_READ}
	if err := q.enqueueMapping(mapped, true, flags&cl.MAP_WRITE_INVALIDATE_REGION == 0, o); err != nil {
		return memory.Area{}, err
	}
	m.addMapping(mapped)
	return mapped.host, nil
}

func (m *Memory) root() *Memory {
	for m.backing != nil {
		m = m.backing
	}
	return m
}

func (m *Memory) addMapping(mapped *mapping) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.mappings = append(m.mappings, mapped)
}

// takeMapping removes the oldest mapping at a pointer.
func (m *Memory) takeMapping(pointer uintptr) *mapping {
	m.mu.Lock()
	defer m.mu.Unlock()
	i := slices.IndexFunc(m.mappings, func(mapped *mapping) bool { return mapped.host.Offset == uint64(pointer) })
	if i < 0 {
		return nil
	}
	mapped := m.mappings[i]
	m.mappings = slices.Delete(m.mappings, i, i+1)
	return mapped
}

// Unmap enqueues the end of the map that returned the pointer.
func (q *Queue) Unmap(m *Memory, pointer uintptr, o queue.Options) error {
	mapped := m.takeMapping(pointer)
	if mapped == nil {
		return cl.INVALID_VALUE.Because("mapped_ptr is not a pointer that a map of this object returned")
	}
	err := q.enqueueMapping(mapped, false, mapped.writable, o)
	if err != nil {
		m.addMapping(mapped)
	}
	return err
}

// MapCount counts the maps that have no unmap yet.
func (m *Memory) MapCount() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.mappings)
}
