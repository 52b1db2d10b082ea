package api

import (
	"cmp"
	"math/bits"
	"slices"
	"unsafe"

	"clinker/icd/cl"
	"clinker/icd/guest"
	"clinker/icd/handle"
	"clinker/icd/object"
	"clinker/memory"
	"clinker/sync/queue"
)

func svmCapabilities(d *object.Device) any {
	has, err := d.HasSVM()
	return cmp.Or[any](err, when[uint64](has, cl.DEVICE_SVM_COARSE_GRAIN_BUFFER))
}

func svmAlloc(a *struct {
	context                contextRef
	flags, size, alignment uint64
}) (uintptr, error) {
	c, err := a.context.get()
	switch {
	case err != nil:
		return 0, err
	case a.flags&(cl.MEM_SVM_FINE_GRAIN_BUFFER|cl.MEM_SVM_ATOMICS) != 0:
		return 0, cl.INVALID_VALUE.Because("no device has fine-grained shared virtual memory")
	case a.flags&^kernelAccess != 0 || bits.OnesCount64(a.flags) > 1:
		return 0, cl.INVALID_VALUE.Because("flags %#x is not one of the kernel access flags", a.flags)
	case a.size == 0 || slices.ContainsFunc(c.Devices, func(d *object.Device) bool { return a.size > d.MaxAllocation }):
		return 0, errSize(a.size)
	case bits.OnesCount64(a.alignment) > 1 || a.alignment > baseAlignment:
		return 0, cl.INVALID_VALUE.Because("alignment %d is not a power of two up to %d", a.alignment, baseAlignment)
	}
	return c.AllocateSVM(a.flags, a.size)
}

// allocationAt finds the allocation that starts at a pointer.
func allocationAt(c *object.Context, pointer uintptr) (*object.Memory, error) {
	m, offset := c.FindSVM(pointer)
	if m == nil || offset != 0 {
		return nil, cl.INVALID_VALUE.Because("%#x is no pointer that clSVMAlloc returned for this context, or has been freed", pointer)
	}
	return m, nil
}

func svmFree(a *struct {
	context contextRef
	pointer uintptr
}) error {
	c, err := a.context.get()
	if err != nil || a.pointer == 0 {
		return err
	}
	m, err := allocationAt(c, a.pointer)
	if err == nil {
		m.FreeSVM()
	}
	return err
}

// svmQueue is the first parameter of the commands on shared virtual memory.
type svmQueue struct{ queue queueRef }

func (a svmQueue) resolve() (*object.Queue, error) {
	q, err := a.queue.get()
	if err != nil {
		return nil, err
	}
	return q, q.CheckSVM()
}

// lineAt finds bytes in an allocation. The transfer has no memory object if they are the host's own.
func lineAt(q *object.Queue, name string, pointer uintptr, size uint64) (transfer, error) {
	m, offset := q.Context.FindSVM(pointer)
	switch {
	case pointer == 0:
		return transfer{}, errNull(name)
	case m == nil:
		return transfer{queue: q}, nil
	}
	return transfer{q, m, m.In(memory.Area{Offset: offset}), memory.Line(size)}, checkLine(m, offset, size)
}

// sharedLine finds bytes that must lie in an allocation.
func (a svmQueue) sharedLine(pointer uintptr, size uint64) (transfer, error) {
	q, err := a.resolve()
	if err != nil {
		return transfer{}, err
	}
	t, err := lineAt(q, "svm_ptr", pointer, size)
	if err == nil && t.memory == nil {
		err = cl.INVALID_VALUE.Because("%#x lies in no shared virtual memory of this context", pointer)
	}
	return t, err
}

func enqueueSVMFree(a *struct {
	svmQueue
	pointers list[uintptr]
	callback
	waits
}) error {
	q, err := a.resolve()
	if err != nil {
		return err
	}
	if !a.pointers.consistent() {
		return cl.INVALID_VALUE.Because("svm_pointers and num_svm_pointers disagree")
	}
	if a.function != 0 {
		call := guest.Callback{Function: a.function, Words: [4]uintptr{uintptr(a.queue), uintptr(a.pointers.count), 0, a.data}, DataWord: 2}
		call.Data = slices.Clone(unsafe.Slice((*byte)(unsafe.Pointer(a.pointers.first)), 8*a.pointers.count))
		return a.enqueue(q, cl.COMMAND_SVM_FREE, 0, func(o queue.Options) error {
			return q.Callback(func(held handle.Handle) {
				call.Held = uintptr(held)
				call.Post()
			}, o)
		})
	}
	var allocations []*object.Memory
	for _, pointer := range a.pointers.all() {
		m, err := allocationAt(q.Context, pointer)
		if err == nil {
			allocations = append(allocations, m)
		} else if pointer != 0 {
			return err
		}
	}
	return a.enqueue(q, cl.COMMAND_SVM_FREE, 0, func(o queue.Options) error { return q.FreeSVM(allocations, o) })
}

func enqueueSVMMemcpy(a *struct {
	svmQueue
	blocking uint64
	to, from uintptr
	size     uint64
	waits
}) error {
	q, err := a.resolve()
	if err != nil {
		return err
	}
	to, toErr := lineAt(q, "dst_ptr", a.to, a.size)
	from, fromErr := lineAt(q, "src_ptr", a.from, a.size)
	if err := cmp.Or(toErr, fromErr); err != nil {
		return err
	}
	target, source, size := memory.Area{Offset: uint64(a.to)}, memory.Area{Offset: uint64(a.from)}, memory.Line(a.size)
	if target.Range(size).Overlaps(source.Range(size)) {
		return errOverlap
	}
	return a.enqueue(q, cl.COMMAND_SVM_MEMCPY, a.blocking, func(o queue.Options) error {
		switch {
		case a.size == 0:
			return q.Mark(o)
		case to.memory != nil && from.memory != nil:
			return q.Copy(from.box, to.box, size, o)
		case to.memory != nil:
			return q.Transfer(to.box, source, size, true, o)
		case from.memory != nil:
			return q.Transfer(from.box, target, size, false, o)
		}
		return q.OnHost(a.size, func() { memory.CopyHost(source, target, size) }, o)
	})
}

func enqueueSVMMemFill(a *struct {
	svmQueue
	pointer uintptr
	pattern
	size uint64
	waits
}) error {
	t, err := a.sharedLine(a.pointer, a.size)
	if err != nil {
		return err
	}
	bytes, err := a.over(uint64(a.pointer), a.size)
	if err != nil {
		return err
	}
	return t.enqueueFill(cl.COMMAND_SVM_MEMFILL, bytes, &a.waits)
}

func enqueueSVMMap(a *struct {
	svmQueue
	blocking, flags uint64
	pointer         uintptr
	size            uint64
	waits
}) error {
	t, err := a.sharedLine(a.pointer, a.size)
	if err := cmp.Or(err, when(a.size == 0, errEmpty)); err != nil {
		return err
	}
	_, err = t.enqueueMap(cl.COMMAND_SVM_MAP, a.blocking, a.flags, &a.waits)
	return err
}

func enqueueSVMUnmap(a *struct {
	svmQueue
	pointer uintptr
	waits
}) error {
	t, err := a.sharedLine(a.pointer, 0)
	if err != nil {
		return err
	}
	return a.enqueue(t.queue, cl.COMMAND_SVM_UNMAP, 0, func(o queue.Options) error { return t.queue.Unmap(t.memory, a.pointer, o) })
}

func enqueueSVMMigrateMem(a *struct {
	svmQueue
	pointers list[uintptr]
	sizes    *uint64
	flags    uint64
	waits
}) error {
	q, err := a.resolve()
	if err != nil {
		return err
	}
	if a.pointers.count == 0 || a.pointers.first == nil {
		return cl.INVALID_VALUE.Because("the list of pointers is empty")
	}
	objects := make([]*object.Memory, a.pointers.count)
	for i, pointer := range a.pointers.all() {
		var size uint64
		if a.sizes != nil {
			size = unsafe.Slice(a.sizes, i+1)[i]
		}
		t, err := a.sharedLine(pointer, size)
		if objects[i] = t.memory; err != nil {
			return err
		}
	}
	return enqueueMigration(q, cl.COMMAND_SVM_MIGRATE_MEM, objects, a.flags, &a.waits)
}
