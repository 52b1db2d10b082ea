package object

import (
	"cmp"
	"maps"
	"slices"
	"unsafe"

	"clinker/sync/hazard"
	"clinker/sync/queue"
	"clinker/vk"
)

// tape is a run of jobs in one reusable Vulkan command buffer, with the barriers that they need between them.
type tape struct {
	owner    *CommandBuffer
	jobs     []job
	commands *vk.Commands

	// These sum up the jobs. The uses are those that the jobs hold.
	plan          queue.Plan
	uses, touched []use
	// reporting lists the launches that leave something for the host.
	reporting []*launchJob
}

func distinct[T comparable](all []T) []T {
	set := map[T]struct{}{}
	for _, element := range all {
		set[element] = struct{}{}
	}
	return slices.Collect(maps.Keys(set))
}

func (t *tape) record() (err error) {
	if t.commands, err = t.owner.Queue.lane.device.NewReusableCommands(); err != nil {
		return err
	}
	var hazards hazard.Tracker
	// One barrier on each side of a replay costs less than to compare all its accesses.
	t.plan = queue.Plan{Kind: queue.Dispatch, Device: []hazard.Access{hazard.Everything}}
	for _, j := range t.jobs {
		if launch, ok := j.(*launchJob); ok {
			launch.reconciled = true
			if t.touched = append(t.touched, launch.touched...); launch.reports() {
				t.reporting = append(t.reporting, launch)
			}
		}
		var p queue.Plan
		j.Plan(&p)
		queue.Order(&hazards, &p, t.commands)
		if err := j.Record(t.commands); err != nil {
			return err
		}
		t.uses, t.plan.Host = append(t.uses, j.common().uses...), append(t.plan.Host, p.Host...)
		t.plan.Kind, t.plan.HostVisible = max(t.plan.Kind, p.Kind), t.plan.HostVisible || p.HostVisible
		t.plan.Cost += min(p.Cost, slowCost) + 1<<16
	}
	if len(t.reporting) > 0 {
		// A replay must not overwrite the reports of the one before, which the tape's own address stands for.
		reports := hazard.Access{Start: uint64(uintptr(unsafe.Pointer(t))), Size: 1, Write: true}
		t.plan.Host = append(t.plan.Host, queue.HostAccess{Access: reports, When: queue.OnDevice}, queue.HostAccess{Access: reports, When: queue.InFinish})
	}
	t.uses, t.touched, t.plan.Host = distinct(t.uses), distinct(t.touched), distinct(t.plan.Host)
	return t.commands.End()
}

func (t *tape) release() {
	if t.commands != nil {
		t.commands.Destroy()
	}
	for _, j := range t.jobs {
		j.Release()
	}
}

func (t *tape) enqueue(q *Queue, o queue.Options) error {
	t.owner.Hold()
	j := &replayJob{base: base{lane: q.lane, uses: t.uses}, tape: t}
	j.name, j.touched = "of a command buffer", t.touched
	return submit(q.commands, j, o, nil)
}

// replayJob runs a tape once.
type replayJob struct {
	base
	kernelUses
	tape *tape
}

func (j *replayJob) Plan(p *queue.Plan) {
	if j.planReconciling(j.lane.context, p) {
		return
	}
	sum := &j.tape.plan
	p.Kind, p.Cost, p.HostVisible = sum.Kind, sum.Cost, sum.HostVisible
	p.Device, p.Host = append(p.Device, sum.Device...), append(p.Host, sum.Host...)
}

func (j *replayJob) Run() error { return j.reconcile(j) }

func (j *replayJob) Record(r queue.Recording) error {
	commands(r).Execute(j.tape.commands)
	return nil
}

func (j *replayJob) Finish() (err error) {
	j.lane.ran.Do(j.lane.armExit)
	for _, launch := range j.tape.reporting {
		err = cmp.Or(err, launch.Finish())
		launch.clearReports()
	}
	return err
}

func (j *replayJob) Release() { j.tape.owner.Drop(false) }
