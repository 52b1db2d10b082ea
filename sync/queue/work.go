// Package queue orders commands, batches them onto devices and completes them.
//
// A command is held on the host until every predecessor is complete, or is recorded on the same device.
// Nothing that is submitted waits for anything, so submitted work always finishes, in order.
// The calling thread records, submits and waits; goroutines step in only when no caller does.
package queue

import (
	"time"

	"clinker/sync/hazard"
)

// Timeline is a device's queue, with the counter that its submissions advance.
type Timeline interface {
	NewRecording() (Recording, error)
	// Await returns the counter once it reaches point, or when the time is up. It polls first, then blocks.
	Await(point uint64, poll, block time.Duration) (uint64, error)
	// Ticks reads the clock of the timestamps, where the host can.
	Ticks() (ticks uint64, ok bool)
	// End says that the device has failed, and that the scheduler is done with it.
	End()
}

// Recording is a reusable command buffer.
type Recording interface {
	Begin() error
	Barrier()
	ComputeBarrier()
	HostBarrier()
	Stamp() error
	Submit(point uint64) error
	Stamps(ticks []uint64) error
}

// Work is what a command does. Either Record and Finish are called, or Run, or none of them; then Release.
// All but Run are called with the scheduler's lock held, and so in the order of execution.
type Work interface {
	// Plan says what the work would need if it started now. It may be asked several times.
	Plan(p *Plan)
	// Prime records what must not count in the work's time. It is called just before Record, if the work is timed.
	Prime(r Recording)
	// Record does the host's first step, and records the device's. The recording is nil for an Empty plan.
	Record(r Recording) error
	// Finish does the host's last step, once the device is done.
	Finish() error
	// Run does work that is OnHost. It may wait for commands on queues of its own.
	Run() error
	// Release lets go of what the work uses, before its completion can be seen.
	Release()
}

// Plan describes a piece of work to the scheduler.
type Plan struct {
	// Idle and Blocking are given: every predecessor is complete; the caller waits for the command.
	Idle, Blocking bool

	Kind   Kind
	Device []hazard.Access
	Host   []HostAccess
	// HostVisible says that the work touches memory that the host will use.
	HostVisible bool
	// Cost estimates the time, in work-items.
	Cost uint64
	// Scratch is the bytes of memory that the work takes until it is complete.
	Scratch uint64
	// Lazy work is not worth a submission of its own.
	Lazy bool
}

// Kind says where work runs.
type Kind uint8

// The kinds of work.
const (
	Empty Kind = iota
	Dispatch
	Transfer
	// OnHost work starts when its predecessors are complete, and its successors wait for its end.
	OnHost
)

// HostAccess is a use of the application's memory.
type HostAccess struct {
	hazard.Access
	When Phase
}

// Phase is a step of a command. A command's earlier phases may come before its predecessor's later ones.
type Phase uint8

// The phases.
const (
	InRecord Phase = iota
	OnDevice
	InFinish
	phases
)

// Nothing is work that does nothing. Other work embeds it for the steps that it lacks.
type Nothing struct{}

func (Nothing) Plan(*Plan)             {}
func (Nothing) Prime(Recording)        {}
func (Nothing) Record(Recording) error { return nil }
func (Nothing) Finish() error          { return nil }
func (Nothing) Run() error             { return nil }
func (Nothing) Release()               {}
