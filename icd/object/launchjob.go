package object

import (
	"encoding/binary"
	"sync"

	"clinker/icd/cl"
	"clinker/icd/guest"
	"clinker/memory"
	"clinker/sync/hazard"
	"clinker/sync/queue"
	"clinker/translate"
	"clinker/vk"
)

// launchJob is a prepared launch. It holds its context, to report to.
type launchJob struct {
	base
	kernelUses
	global      [3]uint64
	cost        uint64
	variables   *variables
	parts       []launchPart
	dispatches  []dispatch
	constants   []byte
	spilled     []memory.Span
	descriptors []vk.Descriptor
	shadows     []memory.Copy
}

type launchPart struct {
	variant         *variant
	set             vk.DescriptorSet
	printed, status memory.Span
}

type dispatch struct {
	part   int
	groups [3]uint32
	// start and end bound the push constants.
	start, end int
}

var launchJobs = sync.Pool{New: func() any { return new(launchJob) }}

func (j *launchJob) Plan(p *queue.Plan) {
	if len(j.dispatches) == 0 || j.planReconciling(j.lane.context, p) {
		return
	}
	p.Kind, p.Cost = queue.Dispatch, j.cost
	for _, u := range j.touched {
		m := u.memory
		if m.Image == nil {
			device, host := m.contents.Ranges(j.lane.index, memory.Range{Start: m.start.Offset, Size: m.Size})
			touchRanges(p, device, host, u.write)
			continue
		}
		touch(p, m.At(memory.Extent{}).end(j.lane), m.extent(), u.write)
		if m.Image.shadow != nil {
			p.Kind = queue.Transfer
			touch(p, m.Image.shadow.End(j.lane.index, memory.Place{}), m.extent(), true)
		}
	}
	p.HostVisible = p.HostVisible || j.reports()
	for i := range j.parts {
		v := j.parts[i].variant
		p.Scratch += uint64(len(j.parts[i].printed.Bytes()))
		if v.data.touch(p, translate.Reads); j.variables != nil {
			j.variables.touch(p, v.VariableAccess)
		}
		if v.Untraced {
			p.Device, p.HostVisible = append(p.Device, hazard.Everything), true
		}
	}
}

// reports tells whether the shaders leave something for Finish to read.
func (j *launchJob) reports() bool {
	for i := range j.parts {
		if p := &j.parts[i]; p.printed.Host() != 0 || p.status.Host() != 0 {
			return true
		}
	}
	return false
}

// clearReports readies a finished job to run again.
func (j *launchJob) clearReports() {
	for _, p := range j.parts {
		if p.printed.Host() != 0 {
			clear(p.printed.Bytes()[:4])
		}
		if p.status.Host() != 0 {
			clear(p.status.Bytes())
		}
	}
}

func (j *launchJob) Run() error { return j.reconcile(j) }

func (j *launchJob) Record(r queue.Recording) error {
	if len(j.dispatches) == 0 {
		return nil
	}
	c := commands(r)
	if err := j.copyShadows(c, false); err != nil {
		return err
	}
	for _, d := range j.dispatches {
		p := &j.parts[d.part]
		c.Dispatch(p.variant.pipeline, p.set, j.constants[d.start:d.end], d.groups)
	}
	return j.copyShadows(c, true)
}

// copyShadows brings the 2D images that lie in buffers to the kernel, or what it wrote back.
func (j *launchJob) copyShadows(c *vk.Commands, back bool) error {
	for _, u := range j.touched {
		m := u.memory
		if m.Image == nil || m.Image.shadow == nil || back && !u.write {
			continue
		}
		step := memory.Copy{From: m.At(memory.Extent{}).end(j.lane), To: m.Image.shadow.End(j.lane.index, memory.Place{}), Size: m.extent()}
		if back {
			step.From, step.To = step.To, step.From
			c.Barrier()
		}
		err := step.Record(j.lane.heap, c)
		if j.shadows = append(j.shadows, step); err != nil {
			return err
		}
		if !back {
			c.Barrier()
		}
	}
	return nil
}

func (j *launchJob) Finish() (err error) {
	j.lane.ran.Do(j.lane.armExit)
	for i := range j.parts {
		p := &j.parts[i]
		v := p.variant
		if v.Prints {
			guest.Print(v.Printed(p.printed.Bytes(), j.dataOf(v)))
		}
		if v.ChecksBounds && err == nil {
			err = j.lane.context.reportFault(v, p.status.Bytes())
		}
		if v.ChecksLoops && err == nil && binary.NativeEndian.Uint32(p.status.Bytes()) != 0 {
			err = cl.OUT_OF_RESOURCES.Because("kernel %s has no valid result: this release of lavapipe ends loops after 65,535 turns; use Mesa 25.0 or later", j.name)
			j.lane.context.Report(err.Error(), true)
		}
	}
	return err
}

func (j *launchJob) Release() {
	for i := range j.parts {
		p := &j.parts[i]
		p.printed.Free()
		p.status.Free()
		if p.set != 0 {
			p.variant.pipeline.ReturnSet(p.set)
		}
		p.variant.drop()
	}
	for i := range j.spilled {
		j.spilled[i].Free()
	}
	for i := range j.shadows {
		j.shadows[i].Release()
	}
	j.variables.drop()
	j.base.Release()
	j.lane.context.Drop(false)
	clear(j.touched)
	clear(j.parts)
	*j = launchJob{
		base:       base{uses: j.uses},
		kernelUses: kernelUses{touched: j.touched[:0]},
		parts:      j.parts[:0], dispatches: j.dispatches[:0],
		constants: j.constants[:0], spilled: j.spilled[:0], descriptors: j.descriptors,
	}
	launchJobs.Put(j)
}
