package api

import (
	"math"
	"slices"
	"unsafe"

	"clinker/icd/cl"
	"clinker/icd/object"
	"clinker/sync/queue"
	"clinker/translate"
	"clinker/translate/target"
)

// indexSpace is the first parameters of a launch.
type indexSpace struct {
	queue          queueRef
	kernel         kernelRef
	dims           uint64
	offset, global *uint64
}

type ndRange struct {
	indexSpace
	local *uint64
	waits
}

func enqueueNDRangeKernel(a *ndRange) error { return a.launch(cl.COMMAND_NDRANGE_KERNEL) }

func enqueueTask(a *struct {
	queue  queueRef
	kernel kernelRef
	waits
}) error {
	one := uint64(1)
	return (&ndRange{indexSpace{a.queue, a.kernel, 1, nil, &one}, &one, a.waits}).launch(cl.COMMAND_TASK)
}

func (a *indexSpace) resolve(r *object.Range) (*object.Queue, *object.Kernel, error) {
	q, err := a.queue.get()
	if err != nil {
		return nil, nil, err
	}
	k, err := a.kernel.get()
	switch {
	case err != nil:
	case k.Program.Context != q.Context:
		err = errContext("the kernel")
	case k.On(q.Device) == nil:
		err = cl.INVALID_PROGRAM_EXECUTABLE.Because("kernel %s has not been built for the queue's device", k.Name)
	default:
		err = a.readSizes(r)
	}
	return q, k, err
}

func (a *ndRange) launch(command uint32) error {
	var r object.Range
	q, k, err := a.resolve(&r)
	if err != nil {
		return err
	}
	if err := a.readLocalSize(&r, k.On(q.Device), &q.Device.Target); err != nil {
		return err
	}
	return a.enqueue(q, command, 0, func(o queue.Options) error { return q.Launch(k, &r, o) })
}

func getKernelSuggestedLocalWorkSize(a *struct {
	indexSpace
	suggested *uint64
}) error {
	var r object.Range
	q, k, err := a.resolve(&r)
	switch {
	case err != nil:
		return err
	case slices.Contains(r.Global[:], 0):
		return cl.INVALID_GLOBAL_WORK_SIZE.Because("global_work_size is null, or has a 0")
	case a.suggested == nil:
		return errNull("suggested_local_work_size")
	}
	local, err := q.SuggestLocalSize(k, &r)
	if sizes := widened(local); err == nil {
		copy(unsafe.Slice(a.suggested, a.dims), sizes[:])
	}
	return err
}

func (a *indexSpace) read(to *[3]uint64, from *uint64) {
	for i, size := range unsafe.Slice(from, a.dims) {
		to[i] = size
	}
}

// readSizes takes no global size for an empty one, as OpenCL 2.1 and later do.
func (a *indexSpace) readSizes(r *object.Range) error {
	if a.dims < 1 || a.dims > 3 {
		return cl.INVALID_WORK_DIMENSION.Because("work_dim is %d, and must be 1, 2 or 3", a.dims)
	}
	r.Dims, r.Global = int(a.dims), [3]uint64{0, 1, 1}
	if a.global != nil {
		a.read(&r.Global, a.global)
	}
	if a.offset != nil {
		a.read(&r.Offset, a.offset)
	}
	for i, offset := range &r.Offset {
		if offset > math.MaxUint64-r.Global[i] {
			return cl.INVALID_GLOBAL_OFFSET.Because("in dimension %d, the offset and the size add up to more than a size_t holds", i)
		}
	}
	return nil
}

func (a *ndRange) readLocalSize(r *object.Range, code *translate.Kernel, t *target.Target) error {
	required, local := &code.RequiredLocalSize, [3]uint64{1, 1, 1}
	switch {
	case a.local != nil:
		a.read(&local, a.local)
	case required[0] == 0:
		return nil
	default:
		local = widened(*required)
	}
	if required[0] != 0 && local != widened(*required) {
		return cl.INVALID_WORK_GROUP_SIZE.Because("the local size %v is not the kernel's reqd_work_group_size %v", local, *required)
	}
	empty := r.Global[0] == 0 || r.Global[1] == 0 || r.Global[2] == 0
	for i, size := range &local {
		switch {
		case size > uint64(t.MaxLocalSize[i]):
			return cl.INVALID_WORK_ITEM_SIZE.Because("the local size is %d in dimension %d, and the device allows %d", size, i, t.MaxLocalSize[i])
		case empty:
		case size == 0 || code.UniformGroups && r.Global[i]%size != 0:
			return cl.INVALID_WORK_GROUP_SIZE.Because("in dimension %d, the local size %d does not divide the global size %d", i, size, r.Global[i])
		}
		r.Local[i] = uint32(size)
	}
	if items := local[0] * local[1] * local[2]; items > uint64(t.MaxInvocations) {
		return cl.INVALID_WORK_GROUP_SIZE.Because("a work-group has %d work-items, and the device allows %d", items, t.MaxInvocations)
	}
	return nil
}
