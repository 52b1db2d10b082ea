package queue

import "time"

const (
	// A caller polls a GPU for so long, then blocks in slices, between which it takes its signals.
	pollTime  = 2 * time.Millisecond
	blockTime = 10 * time.Millisecond
	forever   = time.Hour

	// While commands come, the waiter looks in at every tick. Waking it for each would cost more than a launch.
	tick       = time.Millisecond
	quietTicks = 20
)

// waiter is the state of the goroutine that submits and retires what no caller does.
type waiter struct {
	wake chan struct{}
	// resting says that it waits for a tick, and dormant that it waits only to be woken.
	resting, dormant bool
}

// waitFor lets a caller wait for a point of the timeline, for a limited time.
func (d *Device) waitFor(point uint64) {
	d.streak = 1
	if point > d.point || len(d.submitted) < 2 {
		d.flush()
	}
	if d.Err() != nil {
		return
	}
	s, poll := d.scheduler, pollTime
	if d.traits.CPU {
		poll = 0
	}
	var reached uint64
	var err error
	d.waiting++
	s.unlocked(func() {
		reached, err = d.timeline.Await(point, poll, blockTime)
		for err == nil && reached < point {
			s.host.Sleep(&s.generation, s.generation.Load()-1)
			reached, err = d.timeline.Await(point, 0, blockTime)
		}
	})
	d.waiting--
	d.retire(reached, err)
}

func (d *Device) unattended() bool { return d.waiting == 0 && len(d.submitted) > 0 }

func (d *Device) urgent() bool { return d.watched > 0 && d.waiting == 0 }

func (d *Device) wakeWaiter() {
	w := &d.waiter
	if w.resting && d.urgent() || w.dormant && (d.open != nil || d.unattended()) {
		w.resting, w.dormant = false, false
		signal(w.wake)
	}
}

func (d *Device) serve() {
	s, w := d.scheduler, &d.waiter
	timer := time.NewTimer(tick)
	s.mu.Lock()
	defer s.unlock()
	quiet, seen := quietTicks, d.point
	for d.Err() == nil {
		d.flush()
		d.poll()
		s.drain()
		if quiet++; d.point != seen {
			quiet, seen = 0, d.point
		} else {
			d.streak = 1
		}
		if d.unattended() && (d.watched > 0 || quiet > 0) {
			var reached uint64
			var err error
			point := d.submitted[0].point
			s.unlocked(func() { reached, err = d.timeline.Await(point, 0, forever) })
			d.retire(reached, err)
			continue
		}
		var ticks <-chan time.Time
		if w.resting, w.dormant = true, quiet >= quietTicks; !w.dormant {
			timer.Reset(tick)
			ticks = timer.C
		}
		s.unlocked(func() {
			select {
			case <-w.wake:
			case <-ticks:
			}
		})
		if quiet >= quietTicks {
			quiet = 0
		}
		w.resting, w.dormant = false, false
	}
}
