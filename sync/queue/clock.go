package queue

import (
	"time"

	"golang.org/x/sys/unix"
)

var epoch, epochNanoseconds = func() (time.Time, uint64) {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &now) // This clock is always there.
	return time.Now(), uint64(now.Nano())
}()

// Now reads the host's monotonic clock, in nanoseconds. Device times are given on the same clock.
func Now() uint64 { return epochNanoseconds + uint64(time.Since(epoch)) }

const calibrationPeriod = uint64(time.Second)

// clock pairs a device tick with a host time.
type clock struct {
	ticks, time  uint64
	calibratedAt uint64
}

// between returns the nanoseconds from one tick to another, which may be negative, and may have wrapped.
func (t Traits) between(from, to uint64) int64 {
	unused := 64 - t.TickBits
	return int64(float64(int64((to-from)<<unused)>>unused) * t.TickNanoseconds)
}

// readTimes gives a batch's timestamps to its events. Durations are the device's own. Their place on
// the host's clock is calibrated where the device allows, and always lies between submission and now.
func (d *Device) readTimes(b *batch) error {
	if err := b.recording.Stamps(b.ticks); err != nil {
		return err
	}
	now := Now()
	if now-d.clock.calibratedAt > calibrationPeriod {
		d.clock.calibratedAt = now
		if ticks, ok := d.timeline.Ticks(); ok {
			d.clock.ticks, d.clock.time = ticks, (now+Now())/2
		}
	}
	first := b.ticks[0]
	start := int64(d.clock.time) + d.traits.between(d.clock.ticks, first)
	start = min(start, int64(now)-d.traits.between(first, b.ticks[len(b.ticks)-1]))
	start = max(start, int64(b.submittedAt))
	d.clock.ticks, d.clock.time = first, uint64(start)
	for _, c := range b.commands {
		if c.stamp != 0 {
			times := &c.event.times
			times.Started = max(uint64(start+d.traits.between(first, b.ticks[c.stamp-1])), times.Submitted, c.queue.lastEnded)
			times.Ended = times.Started + uint64(max(d.traits.between(b.ticks[c.stamp-1], b.ticks[c.stamp]), 0))
			c.queue.lastEnded = times.Ended
		}
	}
	return nil
}
