package queue

import (
	"slices"
	"sync/atomic"

	"clinker/sync/hazard"
)

const (
	maxBatchCommands = 128
	maxBatchCost     = 1 << 28
	// promptCost is the cost of work beside which a submission, or a hand-off to another thread, is cheap.
	promptCost = 1 << 22
	// maxStreak bounds the commands that an idle device is made to wait for.
	maxStreak = maxBatchCommands
	// An enqueue waits while so much is in flight, which bounds the memory that commands take.
	maxCommandsInFlight = 4096
	maxBatchesInFlight  = 256
	maxScratchInFlight  = 256 << 20
)

// Traits describes a device to the scheduler.
type Traits struct {
	// CPU devices are not polled, since that would take their cores.
	CPU bool
	// A timestamp counts TickNanoseconds, in TickBits bits. A device without timestamps has no bits.
	TickNanoseconds float64
	TickBits        uint32
}

// Device batches the commands of all queues onto one Timeline.
type Device struct {
	scheduler *Scheduler
	timeline  Timeline
	traits    Traits
	lost      atomic.Pointer[error]

	open, next *batch
	submitted  []*batch
	spare      []*batch
	// point is that of the last submitted batch.
	point    uint64
	inFlight int
	scratch  uint64
	hazards  hazard.Tracker
	clock    clock
	// hostUsers lists, for each phase and oldest first, the recorded commands' accesses to host memory.
	hostUsers [phases][]hostUser

	// streak is how many commands make a batch for an idle device. It doubles while the application
	// enqueues without waiting, since a submission costs as much as several launches.
	streak int
	grew   bool
	// burst counts the eager commands since a caller last waited, of which the first came at burstStart.
	burst      int
	burstStart uint64

	// watched counts the recorded commands that are watched, and waiting the callers that wait for the device.
	watched, waiting int
	waiter           waiter
}

type hostUser struct {
	hazard.Access
	reference
}

type batch struct {
	recording   Recording
	commands    []*command
	point       uint64
	cost        uint64
	eager       int
	hostVisible bool
	ticks       []uint64
	submittedAt uint64
}

// NewDevice starts to serve a timeline whose counter is zero.
func (s *Scheduler) NewDevice(timeline Timeline, traits Traits) *Device {
	d := &Device{scheduler: s, timeline: timeline, traits: traits, streak: 1}
	d.waiter.wake = make(chan struct{}, 1)
	s.Locked(func() { s.devices = append(s.devices, d) })
	go s.host.Guard(d.serve)
	return d
}

// Err returns the failure that has ended the device, if any.
func (d *Device) Err() error {
	if err := d.lost.Load(); err != nil {
		return *err
	}
	return nil
}

func (d *Device) congested() bool {
	return len(d.submitted) >= maxBatchesInFlight || (d.inFlight >= maxCommandsInFlight || d.scratch >= maxScratchInFlight) && len(d.submitted) > 0
}

// conflictOnHost finds a recorded command that the accesses would overtake.
func (d *Device) conflictOnHost(accesses []HostAccess) reference {
	for _, a := range accesses {
		for _, users := range d.hostUsers[a.When+1:] {
			for _, user := range slices.Backward(users) {
				if a.Conflicts(user.Access) {
					return user.reference
				}
			}
		}
	}
	return reference{}
}

// record puts a command into the open batch. An empty one joins the last batch, whichever that is.
func (d *Device) record(c *command) {
	s, plan := d.scheduler, &c.plan
	timed := c.event != nil && c.queue.profiling && d.traits.TickBits != 0
	var b *batch
	switch {
	case plan.Kind == Empty && plan.Idle:
		err := c.work.Record(nil)
		if err == nil {
			err = c.work.Finish()
		}
		s.complete(c, err)
		return
	case plan.Kind == Empty && !timed:
		c.err = c.work.Record(nil)
		if b = d.open; b == nil {
			b = d.submitted[len(d.submitted)-1]
			c.event.reach(Submitted)
		}
	default:
		if err := d.openBatch(); err != nil {
			d.lose(err)
			s.ready = append(s.ready, c)
			return
		}
		b = d.open
		c.err = d.write(b, c, timed)
	}
	c.state, c.point = recorded, b.point
	b.commands = append(b.commands, c)
	d.inFlight++
	d.scratch += plan.Scratch
	if c.watched {
		d.watched++
	}
	for _, a := range plan.Host {
		if a.When != InRecord {
			d.hostUsers[a.When] = append(d.hostUsers[a.When], hostUser{a.Access, c.reference()})
		}
	}
	s.wakeWaiters(c)
	if b == d.open && (len(b.commands) >= maxBatchCommands || b.cost >= maxBatchCost) {
		d.flush()
		d.poll()
	}
}

func (d *Device) write(b *batch, c *command, timed bool) error {
	plan, r := &c.plan, b.recording
	b.cost += min(plan.Cost, maxBatchCost)
	b.hostVisible = b.hostVisible || plan.HostVisible
	if !plan.Lazy {
		b.eager++
		d.grew = true
		if d.burst++; d.burst == 1 {
			d.burstStart = Now()
		}
	}
	if timed && d.inFlight > 0 {
		r.Barrier()
		d.hazards.Reset()
	}
	Order(&d.hazards, plan, r)
	if !timed {
		return c.work.Record(r)
	}
	c.work.Prime(r)
	if err := r.Stamp(); err != nil {
		return err
	}
	c.stamp, b.ticks = len(b.ticks)+1, append(b.ticks, 0, 0)
	err := c.work.Record(r)
	_ = r.Stamp() // Only a recording's first stamp can fail.
	return err
}

// Order records the barrier that planned work needs after the work that the tracker has seen.
func Order(hazards *hazard.Tracker, p *Plan, r Recording) {
	switch hazards.Add(p.Device, p.Kind == Transfer) {
	case hazard.Compute:
		r.ComputeBarrier()
	case hazard.Full:
		r.Barrier()
	}
}

func (d *Device) openBatch() error {
	if d.open != nil {
		return nil
	}
	if err := d.beginNext(); err != nil {
		return err
	}
	if len(d.submitted) == 0 {
		// The timeline's signal made all writes available, and the next submission makes them visible.
		d.hazards.Reset()
	}
	d.open, d.next = d.next, nil
	d.open.point = d.point + 1
	return nil
}

// beginNext makes sure that a batch is ready to be opened.
func (d *Device) beginNext() error {
	if d.next != nil {
		return nil
	}
	if len(d.spare) == 0 {
		recording, err := d.timeline.NewRecording()
		if err != nil {
			return err
		}
		d.spare = append(d.spare, &batch{recording: recording})
	}
	last := len(d.spare) - 1
	if err := d.spare[last].recording.Begin(); err != nil {
		return err
	}
	d.next, d.spare = d.spare[last], d.spare[:last]
	return nil
}

// submitIfDue submits the open batch if the device would otherwise run out of work.
func (d *Device) submitIfDue() {
	b := d.open
	if !d.grew || b == nil {
		return
	}
	d.grew = false
	large := b.cost >= promptCost
	if !large && b.eager < d.streak {
		return
	}
	if d.poll(); len(d.submitted) == 0 || large && len(d.submitted) == 1 {
		d.streak = min(2*d.streak, maxStreak)
		d.flush()
	}
}

func (d *Device) flush() {
	b := d.open
	if b == nil {
		return
	}
	if b.hostVisible {
		b.recording.HostBarrier()
	}
	for _, c := range b.commands {
		c.event.reach(Submitted)
	}
	if len(b.ticks) > 0 {
		b.submittedAt = Now()
	}
	if err := b.recording.Submit(b.point); err != nil {
		d.lose(err)
		return
	}
	d.open, d.point, d.submitted = nil, b.point, append(d.submitted, b)
	d.waiter.point.Store(b.point)
}

func (d *Device) poll() {
	if len(d.submitted) > 0 {
		d.retire(d.timeline.Await(0, 0, 0))
	}
}

// retire completes the batches up to a point that the timeline has reached.
func (d *Device) retire(reached uint64, err error) {
	if err != nil {
		d.lose(err)
	}
	for len(d.submitted) > 0 && d.submitted[0].point <= reached {
		b := d.submitted[0]
		d.submitted = slices.Delete(d.submitted, 0, 1)
		d.completeBatch(b, nil)
	}
}

func (d *Device) completeBatch(b *batch, failure error) {
	if failure == nil && len(b.ticks) > 0 {
		failure = d.readTimes(b)
	}
	for _, c := range b.commands {
		err := c.err
		if failure != nil {
			err = failure
		} else if err == nil {
			err = c.work.Finish()
		}
		if c.watched {
			d.watched--
		}
		d.scratch -= c.plan.Scratch
		d.scheduler.complete(c, err)
	}
	d.inFlight -= len(b.commands)
	for phase, users := range d.hostUsers {
		done := 0
		for done < len(users) && users[done].done() {
			done++
		}
		d.hostUsers[phase] = slices.Delete(users, 0, done)
	}
	*b = batch{recording: b.recording, commands: b.commands[:0], ticks: b.ticks[:0]}
	d.spare = append(d.spare, b)
}

// lose ends the device: all its commands fail, now and later.
func (d *Device) lose(err error) {
	if !d.lost.CompareAndSwap(nil, &err) {
		return
	}
	// If the device still runs, it must stop using memory before its commands let go of that.
	_, _ = d.timeline.Await(d.point, 0, forever)
	if d.open != nil {
		d.submitted, d.open = append(d.submitted, d.open), nil
	}
	for _, b := range d.submitted {
		d.completeBatch(b, err)
	}
	d.submitted = nil
	for event := range d.scheduler.userEvents {
		d.scheduler.wakeWaiters(event)
	}
	signal(d.waiter.wake)
}
