package queue

import (
	"errors"
	"slices"
	"sync/atomic"
)

// Failures of the scheduler's own.
var (
	ErrDependency = errors.New("an event in the wait list has failed")
	ErrClosed     = errors.New("the process is exiting")
)

// Host is how threads sleep. An application's thread must take its signals meanwhile.
type Host interface {
	// Sleep returns at once unless word holds old, and otherwise after a Wake. It may return early.
	Sleep(word *atomic.Uint32, old uint32)
	Wake(word *atomic.Uint32)
	// Guard runs the body of a goroutine.
	Guard(body func())
}

// Report is told, under the scheduler's lock, when and where a command ran.
type Report func(Times, Kind, error)

// Scheduler runs the commands of any number of queues and devices, under one lock.
type Scheduler struct {
	// Observe, if set before the first queue is made, has every command profiled. It is called under the lock
	// with each new one, and may return a Report.
	Observe func(*Queue, Work) Report

	host Host

	mu      spinningMutex
	devices []*Device
	tickets uint64
	free    []*command
	// userEvents has those that are not set yet.
	userEvents map[*command]bool
	// ready holds the commands to look at again, which keeps long chains from recursing.
	ready []*command
	// runnable holds the host commands that no thread has taken yet, and running counts the others.
	runnable []*command
	running  int
	worker   chan struct{}
	closed   bool

	// Sleepers wait for generation to change, which it does when some command has.
	sleepers   int
	changed    bool
	generation atomic.Uint32
}

// NewScheduler makes a scheduler, which lasts as long as the process.
func NewScheduler(host Host) *Scheduler {
	s := &Scheduler{host: host, userEvents: map[*command]bool{}, worker: make(chan struct{}, 1)}
	go host.Guard(s.serveHostCommands)
	return s
}

// Locked runs a function under the lock that Work's methods run under.
func (s *Scheduler) Locked(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f()
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// unlock first wakes whoever is needed for the work that the caller leaves behind.
func (s *Scheduler) unlock() {
	s.drain()
	if len(s.runnable) > 0 {
		signal(s.worker)
	}
	for _, d := range s.devices {
		d.wakeWaiter()
	}
	wake := s.changed && s.sleepers > 0
	s.changed = false
	if wake {
		s.generation.Add(1)
	}
	s.mu.Unlock()
	if wake {
		s.host.Wake(&s.generation)
	}
}

// unlocked runs a function without the lock, which it holds again even after a panic.
func (s *Scheduler) unlocked(f func()) {
	s.unlock()
	defer s.mu.Lock()
	f()
}

// drain moves every command as far as it can go, and submits what is due.
func (s *Scheduler) drain() {
	for {
		for i := 0; i < len(s.ready); i++ {
			c := s.ready[i]
			s.ready[i] = nil
			if c != nil {
				s.advance(c)
			}
		}
		s.ready = s.ready[:0]
		for _, d := range s.devices {
			d.submitIfDue()
		}
		if len(s.ready) == 0 {
			return
		}
	}
}

// progress does, or waits for, the next thing that stands between a command and its completion.
func (s *Scheduler) progress(c *command) {
	if q := c.queue; q != nil && !q.outOfOrder {
		c = q.head
	}
	for c.state == held {
		c = c.predecessors[c.next].command
	}
	switch c.state {
	case recorded:
		c.queue.device.waitFor(c.point)
	case runnable:
		s.run(c)
	default:
		s.sleep()
	}
	s.drain()
}

func (s *Scheduler) sleep() {
	old := s.generation.Load()
	s.sleepers++
	s.unlocked(func() { s.host.Sleep(&s.generation, old) })
	s.sleepers--
}

func (s *Scheduler) await(r reference) {
	for !r.done() {
		s.progress(r.command)
	}
}

var errPanic = errors.New("an internal error stopped the command")

func (s *Scheduler) run(c *command) {
	i := slices.Index(s.runnable, c)
	s.runnable = slices.Delete(s.runnable, i, i+1)
	c.state = running
	c.event.reach(Running)
	s.running++
	err := errPanic
	defer func() {
		s.running--
		s.complete(c, err)
	}()
	s.unlocked(func() { err = c.work.Run() })
}

func (s *Scheduler) serveHostCommands() {
	for range s.worker {
		s.runAll()
	}
}

func (s *Scheduler) runAll() {
	s.mu.Lock()
	defer s.unlock()
	for len(s.runnable) > 0 {
		s.run(s.runnable[0])
		s.drain()
	}
}

// Settle waits for the work that has started.
func (s *Scheduler) Settle() {
	s.mu.Lock()
	defer s.unlock()
	for _, d := range s.devices {
		d.flush()
		for last := d.point; len(d.submitted) > 0 && d.submitted[0].point <= last; {
			d.waitFor(last)
		}
	}
}

// Close settles the devices for good: every command that has not started fails, and so does every later one.
func (s *Scheduler) Close() {
	s.Locked(func() { s.closed = true })
	s.Settle()
	s.mu.Lock()
	defer s.unlock()
	for s.running+len(s.runnable) > 0 {
		s.sleep()
	}
}
