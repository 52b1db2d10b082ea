package api

import (
	"math/bits"
	"slices"

	"clinker/icd/cl"
	"clinker/icd/object"
	"clinker/memory"
	"clinker/sync/queue"
)

const (
	kernelAccess = cl.MEM_READ_WRITE | cl.MEM_WRITE_ONLY | cl.MEM_READ_ONLY
	hostAccess   = cl.MEM_HOST_WRITE_ONLY | cl.MEM_HOST_READ_ONLY | cl.MEM_HOST_NO_ACCESS
	hostMemory   = cl.MEM_USE_HOST_PTR | cl.MEM_ALLOC_HOST_PTR | cl.MEM_COPY_HOST_PTR
)

func checkFlags(flags uint64) error {
	switch {
	case flags&^(kernelAccess|hostAccess|hostMemory) != 0:
		return cl.INVALID_VALUE.Because("flags %#x has unknown bits", flags)
	case bits.OnesCount64(flags&kernelAccess) > 1 || bits.OnesCount64(flags&hostAccess) > 1:
		return cl.INVALID_VALUE.Because("flags %#x has access flags that exclude each other", flags)
	case flags&cl.MEM_USE_HOST_PTR != 0 && flags&hostMemory != cl.MEM_USE_HOST_PTR:
		return cl.INVALID_VALUE.Because("CL_MEM_USE_HOST_PTR excludes CL_MEM_ALLOC_HOST_PTR and CL_MEM_COPY_HOST_PTR")
	}
	return nil
}

// newMemory is the first parameters of the calls that create buffers and images.
type newMemory struct {
	context    contextRef
	properties *uint64
	flags      uint64
}

func (a newMemory) check(host uintptr, known map[uint64]*uint64) (c *object.Context, properties []uint64, err error) {
	if c, err = a.context.get(); err != nil {
		return nil, nil, err
	}
	properties = propertyList(a.properties)
	if err = readProperties(properties, cl.INVALID_PROPERTY, known); err == nil {
		err = checkFlags(a.flags)
	}
	if err == nil && (host != 0) != (a.flags&(cl.MEM_USE_HOST_PTR|cl.MEM_COPY_HOST_PTR) != 0) {
		err = cl.INVALID_HOST_PTR.Because("host_ptr goes with CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR, and only with them")
	}
	return c, properties, err
}

func allocatable(c *object.Context, size uint64) bool {
	return slices.ContainsFunc(c.Devices, func(d *object.Device) bool { return size <= d.MaxAllocation })
}

type newBuffer struct {
	newMemory
	size uint64
	host uintptr
}

func errSize(size uint64) error {
	return cl.INVALID_BUFFER_SIZE.Because("size %d is 0, or above CL_DEVICE_MAX_MEM_ALLOC_SIZE", size)
}

func createBufferWithProperties(a *newBuffer) (m *object.Memory, err error) {
	var published uint64
	c, properties, err := a.check(a.host, map[uint64]*uint64{cl.MEM_DEVICE_PRIVATE_ADDRESS_EXT: &published})
	switch {
	case err != nil:
		return nil, err
	case published > 1:
		return nil, cl.INVALID_PROPERTY.Because("CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT is neither true nor false")
	case a.size == 0 || !allocatable(c, a.size):
		return nil, errSize(a.size)
	}
	switch shared, offset := c.FindSVM(a.host); {
	case shared == nil || a.flags&cl.MEM_USE_HOST_PTR == 0:
		m, err = c.NewBuffer(a.flags, a.size, a.host, properties, published != 0)
	case a.size > shared.Size-offset:
		err = cl.INVALID_BUFFER_SIZE.Because("size %d is more than the shared virtual memory at host_ptr has", a.size)
	default:
		m = shared.NewBufferIn(a.flags, offset, a.size, properties)
	}
	if err != nil || published == 0 {
		return m, err
	}
	return m.Publish()
}

func createBuffer(a *struct {
	context     contextRef
	flags, size uint64
	host        uintptr
}) (*object.Memory, error) {
	return createBufferWithProperties(&newBuffer{newMemory{a.context, nil, a.flags}, a.size, a.host})
}

// inherit gives the flags of an object that shares a buffer's memory. They may only narrow the buffer's.
func inherit(flags, parent uint64) (uint64, error) {
	kernel, host := flags&kernelAccess, flags&hostAccess
	switch err := checkFlags(flags); {
	case err != nil:
		return 0, err
	case flags&hostMemory != 0:
		return 0, cl.INVALID_VALUE.Because("the host-pointer flags are inherited from the buffer")
	case kernel != 0 && parent&(cl.MEM_WRITE_ONLY|cl.MEM_READ_ONLY)&^kernel != 0,
		host != 0 && host != cl.MEM_HOST_NO_ACCESS && parent&hostAccess&^host != 0:
		return 0, cl.INVALID_VALUE.Because("flags %#x allows an access that the buffer's flags %#x forbid", flags, parent)
	}
	return flags | parent&(hostMemory|when[uint64](kernel == 0, kernelAccess)|when[uint64](host == 0, hostAccess)), nil
}

func createSubBuffer(a *struct {
	buffer      memoryRef
	flags, kind uint64
	region      *memory.Range
}) (*object.Memory, error) {
	m, err := a.buffer.get()
	if err != nil {
		return nil, err
	}
	if m.Image != nil || m.Parent != nil {
		return nil, cl.INVALID_MEM_OBJECT.Because("buffer is an image or a sub-buffer")
	}
	flags, err := inherit(a.flags, m.Flags)
	switch {
	case err != nil:
		return nil, err
	case a.kind != cl.BUFFER_CREATE_TYPE_REGION || a.region == nil:
		return nil, cl.INVALID_VALUE.Because("a sub-buffer needs CL_BUFFER_CREATE_TYPE_REGION and a region")
	case a.region.Size == 0:
		return nil, cl.INVALID_BUFFER_SIZE.Because("the region is empty")
	}
	if err := checkLine(m, a.region.Start, a.region.Size); err != nil {
		return nil, err
	}
	if a.region.Start%baseAlignment != 0 {
		return nil, cl.MISALIGNED_SUB_BUFFER_OFFSET.Because("the region's origin %d is not a multiple of %d", a.region.Start, baseAlignment)
	}
	return m.NewSubBuffer(flags, a.region.Start, a.region.Size), nil
}

func parentOf(m *object.Memory) any {
	if m.Parent == nil {
		return null
	}
	return m.Parent.Handle()
}

func memoryInfo(m *object.Memory, name uint64) any {
	switch name {
	case cl.MEM_TYPE:
		if m.Image != nil {
			return m.Image.Type
		}
		return uint32(cl.MEM_OBJECT_BUFFER)
	case cl.MEM_FLAGS:
		return m.Flags
	case cl.MEM_SIZE:
		return m.Size
	case cl.MEM_HOST_PTR:
		return uint64(m.HostPointer)
	case cl.MEM_MAP_COUNT:
		return uint32(m.MapCount())
	case cl.MEM_REFERENCE_COUNT:
		return m.References()
	case cl.MEM_CONTEXT:
		return m.Context.Handle()
	case cl.MEM_ASSOCIATED_MEMOBJECT:
		return parentOf(m)
	case cl.MEM_OFFSET:
		return m.Offset
	case cl.MEM_USES_SVM_POINTER:
		return m.UsesSVM()
	case cl.MEM_DEVICE_ADDRESS_EXT:
		if addresses := m.Addresses(); addresses != nil && m.Image == nil {
			return addresses
		}
		return cl.INVALID_OPERATION.Because("the object is no buffer that was made with CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT")
	case cl.MEM_PROPERTIES:
		return m.Properties
	}
	return nil
}

func getPipeInfo(*struct{}) error {
	return cl.INVALID_MEM_OBJECT.Because("the object is no pipe, since no device supports pipes")
}

// operand is the first two parameters of the commands on memory objects.
type operand struct {
	queue  queueRef
	memory memoryRef
}

func (a operand) resolve() (*object.Queue, *object.Memory, error) {
	q, err := a.queue.get()
	if err != nil {
		return nil, nil, err
	}
	m, err := a.memory.get()
	if err == nil && m.Context != q.Context {
		err = errContext("the memory object")
	}
	return q, m, err
}

func (a operand) buffer() (*object.Queue, *object.Memory, error) {
	q, m, err := a.resolve()
	if err == nil && m.Image != nil {
		err = cl.INVALID_MEM_OBJECT.Because("the memory object is an image, not a buffer")
	}
	return q, m, err
}

// direction is a way in which the host uses a memory object.
type direction struct {
	toDevice            bool
	forbidding          uint64
	buffer, rect, image uint32
}

var (
	reading = direction{false, cl.MEM_HOST_WRITE_ONLY | cl.MEM_HOST_NO_ACCESS, cl.COMMAND_READ_BUFFER, cl.COMMAND_READ_BUFFER_RECT, cl.COMMAND_READ_IMAGE}
	writing = direction{true, cl.MEM_HOST_READ_ONLY | cl.MEM_HOST_NO_ACCESS, cl.COMMAND_WRITE_BUFFER, cl.COMMAND_WRITE_BUFFER_RECT, cl.COMMAND_WRITE_IMAGE}
)

func (d direction) check(m *object.Memory) error {
	if m.Flags&d.forbidding != 0 {
		return cl.INVALID_OPERATION.Because("the memory object's CL_MEM_HOST flag forbids this access")
	}
	return nil
}

// transfer is a checked box of a memory object, on its way to or from the host.
type transfer struct {
	queue  *object.Queue
	memory *object.Memory
	box    object.Box
	size   memory.Extent
}

func (t transfer) enqueue(d direction, command uint32, blocking uint64, pointer uintptr, host memory.Area, w *waits) error {
	if pointer == 0 {
		return errNull("ptr")
	}
	if err := d.check(t.memory); err != nil {
		return err
	}
	host.Offset += uint64(pointer)
	return w.enqueue(t.queue, command, blocking, func(o queue.Options) error {
		if t.size.Bytes() == 0 {
			return t.queue.Mark(o)
		}
		return t.queue.Transfer(t.box, host, t.size, d.toDevice, o)
	})
}

func (t transfer) enqueueMap(command uint32, blocking, flags uint64, w *waits) (host memory.Area, err error) {
	const readWrite = cl.MAP_READ | cl.MAP_WRITE
	if flags&^readWrite != 0 && flags != cl.MAP_WRITE_INVALIDATE_REGION {
		return host, cl.INVALID_VALUE.Because("map_flags %#x is not a valid combination", flags)
	}
	if flags&cl.MAP_READ != 0 {
		err = reading.check(t.memory)
	}
	if err == nil && flags&^cl.MAP_READ != 0 {
		err = writing.check(t.memory)
	}
	if err != nil {
		return host, err
	}
	err = w.enqueue(t.queue, command, blocking, func(o queue.Options) (err error) {
		host, err = t.queue.Map(t.box, t.size, flags, o)
		return err
	})
	return host, err
}

func enqueueUnmapMemObject(a *struct {
	operand
	pointer uintptr
	waits
}) error {
	q, m, err := a.resolve()
	if err != nil {
		return err
	}
	return a.enqueue(q, cl.COMMAND_UNMAP_MEM_OBJECT, 0, func(o queue.Options) error { return q.Unmap(m, a.pointer, o) })
}

func enqueueMigrateMemObjects(a *struct {
	queue   queueRef
	objects list[memoryRef]
	flags   uint64
	waits
}) error {
	q, err := a.queue.get()
	switch {
	case err != nil:
		return err
	case a.objects.count == 0 || a.objects.first == nil:
		return cl.INVALID_VALUE.Because("the list of memory objects is empty")
	}
	objects := make([]*object.Memory, a.objects.count)
	for i, r := range a.objects.all() {
		if _, objects[i], err = (operand{a.queue, r}).resolve(); err != nil {
			return err
		}
	}
	return enqueueMigration(q, cl.COMMAND_MIGRATE_MEM_OBJECTS, objects, a.flags, &a.waits)
}

func enqueueMigration(q *object.Queue, command uint32, objects []*object.Memory, flags uint64, w *waits) error {
	if flags&^(cl.MIGRATE_MEM_OBJECT_HOST|cl.MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) != 0 {
		return cl.INVALID_VALUE.Because("flags %#x has unknown bits", flags)
	}
	// With either flag there is nothing to gain by moving the contents now.
	return w.enqueue(q, command, 0, func(o queue.Options) error { return q.Migrate(when(flags == 0, objects), o) })
}
