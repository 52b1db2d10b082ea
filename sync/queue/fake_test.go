package queue

import (
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

type fakeHost struct{}

func (fakeHost) Sleep(word *atomic.Uint32, old uint32) {
	for word.Load() == old {
		time.Sleep(20 * time.Microsecond)
	}
}
func (fakeHost) Wake(*atomic.Uint32) {}
func (fakeHost) Guard(body func())   { body() }

// fakeDevice does what a GPU may and a CPU device does not: it runs late, and in any order between barriers.
type fakeDevice struct {
	mu     sync.Mutex
	random *rand.Rand
	// steps holds what is submitted and has not run. A nil step is a barrier.
	steps                 []func()
	submitted, reached    uint64
	submissions, barriers int
	paused                bool
	failure               error
}

type fakeRecording struct {
	device *fakeDevice
	steps  []func()
}

func newDevice(t *testing.T, s *Scheduler, seed uint64) (*Device, *fakeDevice) {
	f := &fakeDevice{random: rand.New(rand.NewPCG(seed, 1))}
	d := s.NewDevice(f, Traits{TickNanoseconds: 1, TickBits: 36})
	t.Cleanup(func() {
		f.set(func() { f.paused = false })
		s.Locked(func() { d.lose(ErrClosed) })
	})
	return d, f
}

func (f *fakeDevice) set(change func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change()
}

func (f *fakeDevice) NewRecording() (Recording, error) { return &fakeRecording{device: f}, nil }
func (f *fakeDevice) End()                             {}
func (f *fakeDevice) Ticks() (uint64, bool)            { return 0, false }

func (f *fakeDevice) Await(point uint64, _, block time.Duration) (uint64, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for deadline := time.Now().Add(block); f.paused && f.failure == nil && point > f.reached && time.Now().Before(deadline); {
		f.mu.Unlock()
		time.Sleep(100 * time.Microsecond)
		f.mu.Lock()
	}
	if f.paused || f.failure != nil || point <= f.reached && f.random.IntN(8) != 0 {
		return f.reached, f.failure
	}
	for rest := append(f.steps, nil); len(rest) > 0; {
		end := slices.IndexFunc(rest, func(step func()) bool { return step == nil })
		for _, i := range f.random.Perm(end) {
			rest[i]()
		}
		rest = rest[end+1:]
	}
	f.steps, f.reached = nil, f.submitted
	return f.reached, nil
}

func (r *fakeRecording) Begin() error {
	r.steps = r.steps[:0]
	return nil
}

func (r *fakeRecording) Barrier() {
	r.steps = append(r.steps, nil)
	r.device.set(func() { r.device.barriers++ })
}
func (r *fakeRecording) ComputeBarrier() { r.Barrier() }
func (r *fakeRecording) HostBarrier()    {}
func (r *fakeRecording) Stamp() error    { return nil }

// Stamps are 100 ticks apart, and wrap.
func (r *fakeRecording) Stamps(ticks []uint64) error {
	for i := range ticks {
		ticks[i] = uint64(1<<36-150+100*i) % (1 << 36)
	}
	return nil
}

func (r *fakeRecording) Submit(point uint64) error {
	f := r.device
	f.set(func() { f.steps, f.submitted, f.submissions = append(f.steps, r.steps...), point, f.submissions+1 })
	return nil
}

// fakeWork runs each of its functions that is set.
type fakeWork struct {
	Nothing
	plan                           Plan
	before, device, after, release func()
	failure                        error
}

func call(step func()) {
	if step != nil {
		step()
	}
}

func (w *fakeWork) Plan(p *Plan) {
	p.Kind, p.Lazy, p.Cost, p.Scratch = w.plan.Kind, w.plan.Lazy, w.plan.Cost, w.plan.Scratch
	p.Device, p.Host = append(p.Device, w.plan.Device...), append(p.Host, w.plan.Host...)
}

func (w *fakeWork) Record(r Recording) error {
	call(w.before)
	if w.device != nil {
		r.(*fakeRecording).steps = append(r.(*fakeRecording).steps, w.device)
	}
	return nil
}

func (w *fakeWork) Finish() error {
	call(w.after)
	return w.failure
}

func (w *fakeWork) Run() error { return w.Finish() }
func (w *fakeWork) Release()   { call(w.release) }
