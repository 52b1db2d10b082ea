package queue

import "slices"

// Status is how far a command has come. It only grows.
type Status uint8

// The statuses.
const (
	Queued Status = iota
	Submitted
	Running
	// Complete is also the status of a command that has failed.
	Complete
)

// Times holds the moments, by Now's clock, at which a profiled command reached each status.
type Times struct{ Queued, Submitted, Started, Ended uint64 }

// Event follows a command, or is completed by the application.
type Event struct {
	scheduler *Scheduler
	queue     *Queue
	command   reference
	status    Status
	err       error
	times     Times
	callbacks []callback
}

type callback struct {
	status Status
	call   func(error)
}

// StartUserEvent makes a zero Event one that Set completes.
func (s *Scheduler) StartUserEvent(e *Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.newCommand()
	c.state, c.event, s.userEvents[c] = external, e, true
	e.scheduler, e.command, e.status = s, c.reference(), Submitted
}

// Set completes a user event, unless it is complete already.
func (e *Event) Set(err error) bool {
	s := e.scheduler
	s.mu.Lock()
	defer s.unlock()
	if e.command.done() {
		return false
	}
	delete(s.userEvents, e.command.command)
	s.complete(e.command.command, err)
	return true
}

// reach does nothing to a nil event, which most commands have.
func (e *Event) reach(status Status) {
	if e == nil {
		return
	}
	if e.queue != nil && e.queue.profiling {
		now := Now()
		for i, moment := range [...]*uint64{&e.times.Submitted, &e.times.Started, &e.times.Ended} {
			if Status(i) < status && *moment == 0 {
				*moment = now
			}
		}
	}
	e.status = status
	e.callbacks = slices.DeleteFunc(e.callbacks, func(c callback) bool {
		if c.status <= status {
			c.call(e.err)
		}
		return c.status <= status
	})
}

// Notify calls a function, with the command's failure if any, once the event has reached a status.
// The function runs under the scheduler's lock, so it must only hand the news on.
func (e *Event) Notify(status Status, call func(error)) {
	s := e.scheduler
	s.mu.Lock()
	defer s.unlock()
	if e.status >= status {
		call(e.err)
		return
	}
	e.callbacks = append(e.callbacks, callback{status, call})
	e.command.command.watch()
}

// outcome returns the event's failure, of which the application has then been told.
func (e *Event) outcome() error {
	if e.err != nil && e.queue != nil && e.queue.head == nil {
		e.queue.fault = nil
	}
	return e.err
}

// Poll returns the present status, without waiting.
func (e *Event) Poll() (Status, Times, error) {
	s := e.scheduler
	s.mu.Lock()
	defer s.unlock()
	if e.queue != nil && e.status != Complete {
		d := e.queue.device
		if d.poll(); len(d.submitted) == 0 {
			d.flush()
		}
	}
	return e.status, e.times, e.outcome()
}

// Wait returns when the event is complete.
func (e *Event) Wait() error {
	s := e.scheduler
	s.mu.Lock()
	defer s.unlock()
	s.await(e.command)
	return e.outcome()
}
