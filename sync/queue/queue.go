package queue

import (
	"cmp"
	"errors"
)

// Queue is an ordered stream of commands for one device.
type Queue struct {
	// Name is for an observer.
	Name string

	device     *Device
	outOfOrder bool
	profiling  bool

	// head and tail link the incomplete commands.
	head, tail *command
	// visible counts those of them that the application knows to be incomplete.
	visible int
	barrier reference
	// lastEnded keeps the times of profiled commands from overlapping.
	lastEnded uint64
	// fault is a command's own failure. It fails the commands after it until the application has
	// been told, since a command need not have an event to tell it with.
	fault error
}

// NewQueue makes a queue. It holds no resources.
func (d *Device) NewQueue(outOfOrder, profiling bool) *Queue {
	return &Queue{device: d, outOfOrder: outOfOrder, profiling: profiling || d.scheduler.Observe != nil}
}

// Options says how a command relates to others and to its caller.
type Options struct {
	Waits []*Event
	// Event, if set, is a zero Event that follows the command.
	Event    *Event
	Blocking bool
	// Detachable says that once the work is recorded, nothing can tell that it is not complete.
	// A blocking call then need not wait.
	Detachable bool
	// On an out-of-order queue, AfterAll orders a command after all earlier ones, and BeforeAll before all later ones.
	AfterAll, BeforeAll bool
}

// Enqueue adds a command. It returns the failure of a command that failed at once, or that it waited for.
func (q *Queue) Enqueue(work Work, o Options) error {
	d, s := q.device, q.device.scheduler
	s.mu.Lock()
	defer s.unlock()
	for d.congested() {
		d.waitFor(d.submitted[0].point)
		s.drain()
	}
	c := s.newCommand()
	c.work, c.kept, c.blocking = work, true, o.Blocking
	q.add(c, &o)
	self := c.reference()
	s.advance(c)
	switch {
	case self.done():
	case o.Blocking && o.Detachable && o.Event == nil && c.state == recorded && c.err == nil && c.plan.Lazy && q.visible == 1 && len(o.Waits) == 0 && q.fault == nil:
		c.detached = true
		q.visible--
	case o.Blocking:
		s.drain()
		s.await(self)
	case c.state == runnable && c.plan.Cost < promptCost:
		s.run(c)
	}
	if !self.done() {
		c.kept = false
		return nil
	}
	err := c.err
	s.recycle(c)
	if !o.Blocking && errors.Is(err, ErrDependency) {
		return nil
	}
	if err != nil {
		q.fault = nil
	}
	return err
}

func (q *Queue) add(c *command, o *Options) {
	c.queue = q
	switch {
	case !q.outOfOrder:
		if q.tail != nil {
			c.predecessors = append(c.predecessors, q.tail.reference())
		}
	case o.AfterAll:
		for earlier := q.head; earlier != nil; earlier = earlier.later {
			c.predecessors = append(c.predecessors, earlier.reference())
		}
	default:
		c.predecessors = append(c.predecessors, q.barrier)
	}
	if o.BeforeAll {
		q.barrier = c.reference()
	}
	for _, e := range o.Waits {
		c.predecessors, c.waits = append(c.predecessors, e.command), append(c.waits, e)
	}
	e := o.Event
	if observe := q.device.scheduler.Observe; observe != nil {
		if report := observe(q, c.work); report != nil {
			e = observed(cmp.Or(e, new(Event)), c, report)
		}
	}
	if e != nil {
		e.scheduler, e.queue, e.command, c.event = q.device.scheduler, q, c.reference(), e
		if q.profiling {
			e.times.Queued = Now()
		}
	}
	if c.earlier = q.tail; q.tail != nil {
		q.tail.later = c
	} else {
		q.head = c
	}
	q.tail = c
	q.visible++
}

func observed(e *Event, c *command, report Report) *Event {
	e.callbacks = append(e.callbacks, callback{Complete, func(err error) { report(e.times, c.plan.Kind, err) }})
	return e
}

// remove takes out a command that has ended, and returns its outcome.
func (q *Queue) remove(c *command, err error) error {
	if c.earlier != nil {
		c.earlier.later = c.later
	} else {
		q.head = c.later
	}
	if c.later != nil {
		c.later.earlier = c.earlier
	} else {
		q.tail = c.earlier
	}
	if !c.detached {
		q.visible--
	}
	switch {
	case c.waitFailed():
		return ErrDependency
	case err != nil:
		q.fault = err
	case q.outOfOrder:
		return nil
	}
	return q.fault
}

// Flush submits what is recorded. It never waits.
func (q *Queue) Flush() {
	s := q.device.scheduler
	s.mu.Lock()
	defer s.unlock()
	q.device.flush()
}

// Finish waits for every command enqueued so far, and returns a failure that the application has not heard of.
func (q *Queue) Finish() error {
	s := q.device.scheduler
	s.mu.Lock()
	defer s.unlock()
	for last := s.tickets; q.head != nil && q.head.ticket <= last; {
		s.progress(q.head)
	}
	err := q.fault
	q.fault = nil
	return err
}
