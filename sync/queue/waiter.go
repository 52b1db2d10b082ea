package queue

import (
	"slices"
	"sync/atomic"
	"time"
)

const (
	// A caller polls a GPU for so long, then blocks in slices, between which it takes its signals.
	pollTime  = 2 * time.Millisecond
	blockTime = 10 * time.Millisecond
	forever   = time.Hour

	// While commands come, the waiter looks in at every tick. Waking it for each would cost more than a launch.
	tick       = time.Millisecond
	quietTicks = 20

	maxBurst  = 6
	burstTime = 50 * time.Microsecond
)

// waiter is the state of the goroutine that submits and retires what no caller does.
type waiter struct {
	wake chan struct{}
	// resting says that it waits for a tick, and dormant that it waits only to be woken.
	resting, dormant bool
	// point follows the device's, and needs no lock.
	point atomic.Uint64
}

// rest returns when woken, or after a tick without submissions. While callers submit, they retire too,
// and the waiter would only keep them from the lock.
func (w *waiter) rest(timer *time.Timer) {
	for {
		point := w.point.Load()
		timer.Reset(tick)
		select {
		case <-w.wake:
			return
		case <-timer.C:
		}
		if w.point.Load() == point {
			return
		}
	}
}

// endBurst expects the application to repeat itself. If it has just enqueued a few commands and waited at once,
// one submission of them all ends sooner than two.
func (d *Device) endBurst() {
	if d.burst == 0 {
		return
	}
	if d.streak = 1; d.burst > 1 && d.burst <= maxBurst && Now()-d.burstStart < uint64(burstTime) {
		d.streak = d.burst
	}
	d.burst = 0
}

// waitFor lets a caller wait for the next batch on the way to a point that has not been retired.
func (d *Device) waitFor(point uint64) {
	d.endBurst()
	if point > d.point || len(d.submitted) < 2 {
		d.flush()
	}
	if d.Err() != nil {
		return
	}
	// The caller has time now, and none when it next enqueues. Opening the batch meets any failure again.
	_ = d.beginNext()
	// The waiter stands by while a caller waits, so the caller must retire each batch as it ends.
	point = d.submitted[0].point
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
		d.streak = 1
		if quiet++; d.point != seen {
			quiet, seen = 0, d.point
		}
		if d.unattended() && (d.watched > 0 || quiet > 0) {
			var reached uint64
			var err error
			point := d.submitted[0].point
			s.unlocked(func() { reached, err = d.timeline.Await(point, 0, forever) })
			d.retire(reached, err)
			continue
		}
		// While a caller waits for a CPU device, a tick would only take a core from that.
		if w.resting, w.dormant = true, quiet >= quietTicks || d.traits.CPU && d.waiting > 0; w.dormant {
			s.unlocked(func() { <-w.wake })
			quiet = 0
		} else {
			s.unlocked(func() { w.rest(timer) })
		}
		w.resting, w.dormant = false, false
	}
	for d.waiting > 0 {
		s.unlocked(func() { time.Sleep(tick) })
	}
	// Others may be in a loop over the list, without the lock.
	s.devices = slices.DeleteFunc(slices.Clone(s.devices), func(other *Device) bool { return other == d })
	d.timeline.End()
}
