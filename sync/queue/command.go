package queue

import "slices"

type state uint8

const (
	held state = iota
	recorded
	runnable
	running
	// external is the state of a user event.
	external
)

// command is pooled: refer to one through a reference.
type command struct {
	// ticket orders commands, and is zero once this one is complete.
	ticket uint64
	state  state
	work   Work
	plan   Plan
	event  *Event
	err    error

	queue          *Queue
	earlier, later *command

	// The predecessors before next no longer hold the command back.
	predecessors []reference
	next         int
	// settled demands that predecessors be complete, and not just recorded.
	settled bool
	waits   []*Event
	waiters []*command

	point uint64
	// stamp is one more than the index of the command's first timestamp, or 0.
	stamp int
	// watched says that something needs to hear of the completion without delay.
	watched bool
	// kept says that the enqueuing thread will read err, and recycle the command itself.
	kept, blocking, detached bool
}

type reference struct {
	command *command
	ticket  uint64
}

func (r reference) done() bool { return r.command == nil || r.command.ticket != r.ticket }

func (c *command) reference() reference { return reference{c, c.ticket} }

func (s *Scheduler) newCommand() *command {
	var c *command
	if last := len(s.free) - 1; last >= 0 {
		c, s.free = s.free[last], s.free[:last]
	} else {
		c = new(command)
	}
	s.tickets++
	c.ticket = s.tickets
	return c
}

func (s *Scheduler) recycle(c *command) {
	if len(s.free) > maxCommandsInFlight {
		return
	}
	clear(c.waits)
	device, host, predecessors, waits, waiters := c.plan.Device, c.plan.Host, c.predecessors[:0], c.waits[:0], c.waiters[:0]
	*c = command{}
	c.plan.Device, c.plan.Host, c.predecessors, c.waits, c.waiters = device, host, predecessors, waits, waiters
	s.free = append(s.free, c)
}

// advance starts a held command, or leaves it with the predecessor that it waits for.
func (s *Scheduler) advance(c *command) {
	d := c.queue.device
	for !c.blocked() {
		idle := !slices.ContainsFunc(c.predecessors, func(r reference) bool { return !r.done() })
		err := d.Err()
		if c.waitFailed() {
			err = ErrDependency
		} else if s.closed {
			err = ErrClosed
		}
		c.plan = Plan{Idle: idle, Blocking: c.blocking, Device: c.plan.Device[:0], Host: c.plan.Host[:0]}
		if err == nil {
			c.work.Plan(&c.plan)
		}
		switch {
		case !idle && (err != nil || c.plan.Kind == OnHost):
			c.settled, c.next = true, 0
			continue
		case err != nil:
			s.complete(c, err)
		case c.plan.Kind == OnHost:
			c.state, s.changed = runnable, true
			s.runnable = append(s.runnable, c)
		default:
			if user := d.conflictOnHost(c.plan.Host); !user.done() {
				c.predecessors, c.settled = append(c.predecessors, user), true
				continue
			}
			d.record(c)
		}
		return
	}
}

func (c *command) blocked() bool {
	for ; c.next < len(c.predecessors); c.next++ {
		r := c.predecessors[c.next]
		if r.done() {
			continue
		}
		p := r.command
		if p.state == external && c.queue.device.Err() != nil {
			c.predecessors[c.next] = reference{}
			continue
		}
		if p.state == recorded {
			if !c.settled && p.queue.device == c.queue.device {
				continue
			}
			p.watch()
		}
		p.waiters = append(p.waiters, c)
		return true
	}
	return false
}

func (c *command) waitFailed() bool {
	return slices.ContainsFunc(c.waits, func(e *Event) bool { return e.err != nil })
}

func (c *command) watch() {
	if !c.watched && c.state == recorded {
		c.queue.device.watched++
	}
	c.watched = true
}

func (s *Scheduler) wakeWaiters(c *command) {
	s.changed = true
	s.ready = append(s.ready, c.waiters...)
	c.waiters = c.waiters[:0]
}

func (s *Scheduler) complete(c *command, err error) {
	if q := c.queue; q != nil {
		c.work.Release()
		err = q.remove(c, err)
	}
	c.ticket, c.err = 0, err
	if c.event != nil {
		c.event.err = err
		c.event.reach(Complete)
	}
	s.wakeWaiters(c)
	if !c.kept {
		s.recycle(c)
	}
}
