package object

import (
	"bytes"
	"slices"
	"time"

	"clinker/translate"
)

// A kernel is hot once it has been in use for twice as long as it took to compile. Its faster variants are then
// compiled in the background, and launches take them when they are ready.
const (
	hotLaunches     = 4
	hotCompileTimes = 2
	// hotItemsPerUnit leaves out the launches whose time is not the kernel's. One with loops may take long at any size.
	hotItemsPerUnit = 256
)

// heat is what a kernel's larger launches have shown. The compiled kernel's lock guards it.
type heat struct {
	backend  *backend
	due      time.Time
	launches int
	// values are the first launch's arguments, and changed those that have since been different.
	values  []translate.Arg
	changed translate.ParamSet
	// started is set from the start of compiling, and tuning at its end.
	started bool
	tuning  translate.Tuning
}

// noteCompilation puts off the tuning of a kernel that has just been compiled.
func (h *heat) noteCompilation(b *backend, took time.Duration) {
	h.backend, h.due = b, time.Now().Add(hotCompileTimes*took)
}

// Plan plans a launch for the best variants that are at hand. One that is recorded for replays is hot at once.
func (k *compiledKernel) Plan(l *translate.Launch, p *translate.Plan, recorded bool) {
	l.Tuning = k.tuningFor(l, recorded)
	k.Kernel.Plan(l, p)
}

func (k *compiledKernel) tuningFor(l *translate.Launch, recorded bool) translate.Tuning {
	if !k.device.AlwaysHot && !k.loops.Load() && l.Items() < hotItemsPerUnit*float64(k.device.Target.ComputeUnits) {
		return translate.Tuning{}
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	h := &k.heat
	if h.values == nil {
		h.values = cloneArguments(l.Args)
	}
	for i := range l.Args {
		if !bytes.Equal(l.Args[i].Bytes, h.values[i].Bytes) {
			h.changed |= 1 << i
		}
	}
	// An argument that has changed once is never fixed again, which bounds the compiling.
	if h.tuning.Fixed&h.changed != 0 {
		h.started, h.launches, h.tuning = false, 0, translate.Tuning{}
	}
	switch h.launches++; {
	case h.started:
	case k.device.AlwaysHot:
		h.started, h.tuning = true, k.Tune(l, ^h.changed)
		h.tuning.Eager = true
	case recorded:
		h.started, h.tuning = true, k.Tune(l, ^h.changed)
	case h.launches >= hotLaunches && h.backend != nil && time.Now().After(h.due):
		h.started = true
		sample := *l
		sample.Args = cloneArguments(l.Args)
		b, steady := h.backend, ^h.changed
		b.inBackground(func() { k.tune(b, &sample, steady) })
	}
	return h.tuning
}

func cloneArguments(args []translate.Arg) []translate.Arg {
	args = append([]translate.Arg{}, args...)
	for i := range args {
		args[i].Bytes = slices.Clone(args[i].Bytes)
	}
	return args
}

// tune compiles a launch's hot variants. If that fails, the kernel keeps those that it has.
func (k *compiledKernel) tune(b *backend, l *translate.Launch, steady translate.ParamSet) {
	var plan translate.Plan
	l.Tuning = k.Tune(l, steady)
	k.Kernel.Plan(l, &plan)
	for i := range plan.Parts {
		if !k.compileAhead(b, &plan.Parts[i]) {
			return
		}
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.heat.tuning = l.Tuning
}
