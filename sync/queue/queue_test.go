package queue

import (
	"errors"
	"math/rand/v2"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/sync/hazard"
)

var errTest = errors.New("test failure")

func start(t *testing.T) (*Scheduler, *Queue, *fakeDevice) {
	s := NewScheduler(fakeHost{})
	d, f := newDevice(t, s, 0)
	return s, d.NewQueue(false, false), f
}

func kernel(accesses ...hazard.Access) *fakeWork {
	return &fakeWork{plan: Plan{Kind: Dispatch, Device: accesses}}
}

func cell(i int, write bool) hazard.Access {
	return hazard.Access{Start: uint64(i), Size: 1, Write: write}
}

func enqueue(t *testing.T, q *Queue, w Work, waits ...*Event) *Event {
	e := new(Event)
	require.NoError(t, q.Enqueue(w, Options{Event: e, Waits: waits}))
	return e
}

func userEvent(s *Scheduler) *Event {
	e := new(Event)
	s.StartUserEvent(e)
	return e
}

type world struct{ device, host [5]uint64 }

// randomWork makes a command for one world, and does at once to another what it will do.
func randomWork(random *rand.Rand, real, model *world) *fakeWork {
	from, to, salt := random.IntN(5), random.IntN(5), random.Uint64()
	var staging uint64
	switch random.IntN(8) {
	case 0:
		model.device[to] = model.host[from]
		return &fakeWork{
			plan:   Plan{Kind: Transfer, Lazy: true, Device: []hazard.Access{cell(to, true)}, Host: []HostAccess{{cell(from, false), InRecord}}},
			before: func() { staging = real.host[from] }, device: func() { real.device[to] = staging },
		}
	case 1:
		model.host[to] = model.device[from]
		return &fakeWork{
			plan:   Plan{Kind: Transfer, Device: []hazard.Access{cell(from, false)}, Host: []HostAccess{{cell(to, true), InFinish}}},
			device: func() { staging = real.device[from] }, after: func() { real.host[to] = staging },
		}
	case 2:
		model.device[to] += model.host[from]
		return &fakeWork{plan: Plan{Kind: OnHost, Cost: salt % 2 * promptCost}, after: func() { real.device[to] += real.host[from] }}
	case 3:
		return &fakeWork{}
	}
	model.device[to] = 3*model.device[to] + model.device[from] + salt
	w := kernel(cell(from, false), cell(to, true))
	w.device = func() { real.device[to] = 3*real.device[to] + real.device[from] + salt }
	return w
}

func TestRandomChainsMatchASequentialModel(t *testing.T) {
	for seed := range uint64(60) {
		random, s := rand.New(rand.NewPCG(seed, 0)), NewScheduler(fakeHost{})
		first, _ := newDevice(t, s, seed)
		second, _ := newDevice(t, s, seed)
		queues := []*Queue{first.NewQueue(false, false), first.NewQueue(false, true), first.NewQueue(true, false), second.NewQueue(false, false)}
		var real, model world
		var released atomic.Int32
		var gates []*Event
		last, q := userEvent(s), queues[0]
		last.Set(nil)
		const commands = 300
		for range commands {
			var waits []*Event
			if q.outOfOrder || random.IntN(10) == 0 {
				q, waits = queues[random.IntN(len(queues))], append(waits, last)
			}
			switch n := random.IntN(40); {
			case n == 0:
				gates = append(gates, userEvent(s))
				waits = append(waits, gates[len(gates)-1])
			case n < 4 && len(gates) > 0:
				gates[len(gates)-1].Set(nil)
				gates = gates[:len(gates)-1]
			case n == 4 && len(gates) == 0:
				require.NoError(t, last.Wait())
				require.Equal(t, model, real, "seed %d", seed)
			}
			w := randomWork(random, &real, &model)
			w.release = func() { released.Add(1) }
			last = enqueue(t, q, w, waits...)
		}
		for _, gate := range gates {
			go gate.Set(nil)
		}
		require.NoError(t, last.Wait())
		require.Equal(t, model, real, "seed %d", seed)
		require.EqualValues(t, commands, released.Load())
	}
}

func TestBusyDeviceGetsBatchesWithoutBarriers(t *testing.T) {
	_, q, f := start(t)
	f.paused = true
	for i := range 100 {
		require.NoError(t, q.Enqueue(kernel(cell(i, true)), Options{}))
		if i == 0 {
			f.set(func() { assert.Equal(t, 1, f.submissions, "an idle device gets its work at once") })
		}
	}
	f.set(func() { f.paused = false })
	require.NoError(t, q.Finish())
	assert.Less(t, f.submissions, 10)
	assert.Zero(t, f.barriers)
}

func TestWorkCompletesWithNobodyWaiting(t *testing.T) {
	_, q, _ := start(t)
	for _, pause := range []time.Duration{0, 2 * quietTicks * tick} {
		time.Sleep(pause)
		var done atomic.Bool
		require.NoError(t, q.Enqueue(&fakeWork{plan: Plan{Kind: Transfer, Lazy: true}, release: func() { done.Store(true) }}, Options{}))
		require.Eventually(t, done.Load, 5*time.Second, time.Millisecond)
	}
}

func TestHeldCommandHoldsBackOnlyItsSuccessors(t *testing.T) {
	s, inOrder, _ := start(t)
	q, gate := inOrder.device.NewQueue(true, false), userEvent(s)
	enqueue(t, q, kernel(), gate)
	require.NoError(t, enqueue(t, q, kernel()).Wait())
	require.NoError(t, enqueue(t, inOrder, kernel()).Wait())
	require.NoError(t, q.Enqueue(Nothing{}, Options{AfterAll: true, BeforeAll: true}))
	behind := enqueue(t, q, kernel())
	status, _, _ := behind.Poll()
	assert.Equal(t, Queued, status)
	assert.True(t, gate.Set(nil))
	assert.False(t, gate.Set(nil))
	assert.NoError(t, behind.Wait())
}

func TestLongChainBehindAUserEvent(t *testing.T) {
	s, q, _ := start(t)
	gate, ran := userEvent(s), 0
	enqueue(t, q, kernel(), gate)
	w := &fakeWork{plan: Plan{Kind: Dispatch}, after: func() { ran++ }}
	for range 50000 {
		_ = q.Enqueue(w, Options{})
	}
	gate.Set(nil)
	require.NoError(t, q.Finish())
	assert.Equal(t, 50000, ran)
}

func TestFailureIsReportedThoughItsCommandHasNoEvent(t *testing.T) {
	_, q, f := start(t)
	f.paused = true
	require.NoError(t, q.Enqueue(&fakeWork{plan: Plan{Kind: Dispatch}, failure: errTest}, Options{}))
	next := enqueue(t, q, kernel())
	dependant := enqueue(t, q.device.NewQueue(false, false), kernel(), next)
	f.set(func() { f.paused = false })
	assert.ErrorIs(t, dependant.Wait(), ErrDependency)
	assert.ErrorIs(t, q.Enqueue(kernel(), Options{Blocking: true}), errTest)
	assert.NoError(t, q.Enqueue(kernel(), Options{Blocking: true}), "once reported, the failure is over")
}

func TestLostDeviceFailsEverything(t *testing.T) {
	s, q, f := start(t)
	f.paused = true
	gate := userEvent(s)
	events := []*Event{enqueue(t, q, kernel()), enqueue(t, q, kernel()), enqueue(t, q, kernel(), gate)}
	f.set(func() { f.failure = errTest })
	assert.ErrorIs(t, events[0].Wait(), errTest)
	gate.Set(nil)
	for _, e := range events {
		assert.ErrorIs(t, e.Wait(), errTest)
	}
	assert.ErrorIs(t, q.Enqueue(kernel(), Options{}), errTest)
	assert.ErrorIs(t, q.device.Err(), errTest)
}

func TestCloseFinishesWhatHasStarted(t *testing.T) {
	s, q, _ := start(t)
	ran := false
	require.NoError(t, q.Enqueue(&fakeWork{plan: Plan{Kind: Transfer, Lazy: true}, device: func() { ran = true }}, Options{}))
	s.Close()
	assert.True(t, ran)
	assert.ErrorIs(t, q.Enqueue(kernel(), Options{}), ErrClosed)
}

func TestBlockingWriteDetachesOnlyWhenNothingElseIsPending(t *testing.T) {
	_, q, f := start(t)
	f.paused = true
	write, detachable := &fakeWork{plan: Plan{Kind: Transfer, Lazy: true}}, Options{Blocking: true, Detachable: true}
	require.NoError(t, q.Enqueue(write, detachable))
	require.NoError(t, q.Enqueue(write, detachable))
	f.set(func() { f.paused = false })
	read := enqueue(t, q, kernel())
	require.NoError(t, q.Enqueue(write, detachable))
	assert.Equal(t, Complete, read.status)
}

func TestTimesKeepTheDevicesDurationsAcrossAWrap(t *testing.T) {
	_, plain, _ := start(t)
	q, ended := plain.device.NewQueue(false, true), uint64(0)
	for _, e := range []*Event{enqueue(t, q, kernel()), enqueue(t, q, kernel()), enqueue(t, q, kernel())} {
		require.NoError(t, e.Wait())
		_, times, _ := e.Poll()
		assert.IsNonDecreasing(t, []uint64{times.Queued, times.Submitted, times.Started, times.Ended})
		assert.EqualValues(t, 100, times.Ended-times.Started)
		assert.GreaterOrEqual(t, times.Started, ended)
		ended = times.Ended
	}
}

func TestEnqueueWaitsWhileMuchScratchMemoryIsInFlight(t *testing.T) {
	d, f := newDevice(t, NewScheduler(fakeHost{}), 1)
	f.set(func() { f.paused = true })
	time.AfterFunc(20*time.Millisecond, func() { f.set(func() { f.paused = false }) })
	q, inFlight, most := d.NewQueue(false, false), 0, 0
	for range 20 {
		require.NoError(t, q.Enqueue(&fakeWork{
			plan:    Plan{Kind: Dispatch, Cost: maxBatchCost, Scratch: maxScratchInFlight / 4},
			before:  func() { inFlight++; most = max(most, inFlight) },
			release: func() { inFlight-- },
		}, Options{}))
	}
	require.NoError(t, q.Finish())
	assert.LessOrEqual(t, most, 4)
}
