package object

import (
	"sync"
	"sync/atomic"

	"clinker/memory"
	"clinker/sync/queue"
	"clinker/translate"
	"clinker/translate/lower"
	"clinker/vk"
)

// dataBlock is device memory that the compiler has laid out. It is empty until it is uploaded.
type dataBlock struct {
	span memory.Span
	size uint64
}

// holder is what keeps a dataBlock alive.
type holder interface {
	hold()
	drop()
}

// dataJob uploads a dataBlock.
type dataJob struct {
	*copyJob
	owner   holder
	staging memory.Span
}

func (j *dataJob) Release() {
	j.staging.Free()
	j.owner.drop()
}

// upload gives a block its contents, which depend on its address, unless it has them.
func (b *dataBlock) upload(l *lane, size int, contentsAt func(address uint64) []byte, owner holder) (err error) {
	if b.size == uint64(size) {
		return nil
	}
	b.span.Free() // from an attempt that failed
	if b.span, err = l.heap.Allocate(uint64(size), vk.OnDevice); err != nil {
		return err
	}
	staging, err := l.heap.Allocate(uint64(size), vk.OnHost)
	if err != nil {
		return err
	}
	copy(staging.Bytes(), contentsAt(b.span.Address()))
	owner.hold()
	transfer := l.newCopy(staging.End(memory.Area{}), b.span.End(memory.Area{}), memory.Line(uint64(size)))
	if err = l.private().Enqueue(&dataJob{transfer, owner, staging}, queue.Options{}); err == nil {
		b.size = uint64(size)
	}
	return err
}

func (b *dataBlock) address() uint64 {
	if b.size == 0 {
		return 0
	}
	return b.span.Address()
}

func (b *dataBlock) touch(p *queue.Plan, how translate.Access) {
	if b.size > 0 && how != 0 {
		touch(p, b.span.End(memory.Area{}), memory.Line(b.size), how&translate.Writes != 0)
	}
}

// variables is where a program's variables live on one device. The build holds it, and so does each launch.
type variables struct {
	initial *lower.Data
	holds   atomic.Int32
	mu      sync.Mutex
	dataBlock
}

// variablesOf returns nil for a program that has none.
func variablesOf(code *translate.Program) *variables {
	if code.Variables() == nil {
		return nil
	}
	v := &variables{initial: code.Variables()}
	v.hold()
	return v
}

func (v *variables) hold() { v.holds.Add(1) }

func (v *variables) drop() {
	if v != nil && v.holds.Add(-1) == 0 {
		v.span.Free()
	}
}

// useVariables lets a launch use its program's variables. The first launch gives them their initial values.
func (j *launchJob) useVariables(v *variables) error {
	if v == nil {
		return nil
	}
	v.hold()
	j.variables = v
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.upload(j.lane, len(v.initial.Bytes), v.initial.At, v)
}

// dataOf gives the addresses of the blocks that a variant uses in a launch.
func (j *launchJob) dataOf(v *variant) (r translate.Resources) {
	if r.Data = v.data.address(); j.variables != nil {
		r.Variables = j.variables.address()
	}
	return r
}
