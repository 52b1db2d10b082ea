package api

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/tests/cl"
	"clinker/tests/harness"
)

// openWithSVM requires what every device that the tests run on has.
func openWithSVM(t *testing.T) *harness.Session {
	s := harness.Open(t)
	require.NotZero(t, harness.Info[uint64](s, s.Device, cl.DEVICE_SVM_CAPABILITIES)&cl.DEVICE_SVM_COARSE_GRAIN_BUFFER)
	return s
}

func allocateSVM(s *harness.Session, size int) cl.SVM {
	p := s.Context.AllocateSVM(0, size, 0)
	require.NotZero(s.T, p, s.Notices())
	s.T.Cleanup(func() { s.Context.FreeSVM(p) })
	return p
}

// withMapped lets the host use elements of shared memory.
func withMapped[T any](s *harness.Session, p cl.SVM, count int, use func([]T)) {
	var element T
	size := count * int(unsafe.Sizeof(element))
	s.Do(cl.SVMMap(p, cl.MAP_READ|cl.MAP_WRITE, size))
	use(cl.Cast[T](cl.BytesAt(uintptr(p), size)))
	s.Do(cl.SVMUnmap(p))
}

type node struct {
	next  cl.SVM
	value uint64
}

// reverseSource turns a list round, doubles its values, and leaves the new head in the old one's place.
const reverseSource = `
	typedef struct node { global struct node *next; ulong value; } node;
	kernel void reverse(global node *head) {
		global node *done = 0;
		for (global node *n = head->next, *rest; n; done = n, n = rest) {
			rest = n->next;
			n->next = done;
			n->value *= 2;
		}
		head->next = done;
	}`

func TestSVMHoldsPointersBetweenAllocations(t *testing.T) {
	s := openWithSVM(t)
	kernel, head := s.Kernel(reverseSource), allocateSVM(s, 16)
	var nodes []cl.SVM
	var last cl.SVM
	for i, size := range []int{16, 100, 4096, 300 << 10, 5 << 20} {
		p := allocateSVM(s, size) + cl.SVM(size-16)&^7
		withMapped(s, p, 1, func(n []node) { n[0] = node{last, uint64(i + 1)} })
		nodes, last = append(nodes, p), p
	}
	withMapped(s, head, 1, func(n []node) { n[0].next = last })
	s.OK(kernel.SetArgs(head))
	s.OK(cl.Call("clSetKernelExecInfo", kernel, cl.KERNEL_EXEC_INFO_SVM_PTRS, 8*len(nodes), nodes))
	s.Do(cl.Launch(kernel, cl.Global(1)))

	var values []uint64
	for p := head; p != 0; {
		withMapped(s, p, 1, func(n []node) { values, p = append(values, n[0].value), n[0].next })
	}
	assert.Equal(t, []uint64{2, 4, 6, 8, 10}, values[1:])
	assert.Empty(t, s.Notices())
}

func TestRandomSVMCommands(t *testing.T) {
	s := openWithSVM(t)
	add := s.Kernel(`kernel void add(global uchar *end, uchar amount) { end[-1 - (long)get_global_id(0)] += amount; }`)
	random := rand.New(rand.NewPCG(7, 0))
	sizes := []int{256, 256, 70_000, 3 << 20}
	var pointers []cl.SVM
	var models [][]byte
	for i, size := range sizes {
		pointers, models = append(pointers, allocateSVM(s, size)), append(models, noise(byte(i), size))
		withMapped(s, pointers[i], size, func(b []byte) { copy(b, models[i]) })
	}
	host, hostModel := pages(s, slices.Max(sizes)), make([]byte, slices.Max(sizes))
	for range 150 {
		order := random.Perm(len(sizes))
		to, from := order[0], order[1]
		size := 1 + random.IntN(min(sizes[to], sizes[from]))
		if random.IntN(16) == 0 {
			from, size = to, sizes[to]
		}
		offset, fromOffset := random.IntN(sizes[to]-size+1), random.IntN(sizes[from]-size+1)
		p, model, key := pointers[to]+cl.SVM(offset), models[to][offset:][:size], byte(random.Int())
		switch kind := random.IntN(6); {
		case kind == 0 && from != to:
			s.Do(cl.SVMCopy(p, pointers[from]+cl.SVM(fromOffset), size))
			copy(model, models[from][fromOffset:])
		case kind == 1:
			s.Do(cl.SVMCopy(p, host[fromOffset:], size))
			copy(model, hostModel[fromOffset:])
		case kind == 2:
			s.Do(cl.SVMCopy(host[fromOffset:], p, size))
			copy(hostModel[fromOffset:], model)
		case kind == 3:
			s.Do(cl.SVMFill(p, []byte{key}, size))
			copy(model, repeated(key, size))
		case kind == 4:
			withMapped(s, p, size, func(b []byte) {
				equalBytes(t, model, b, "a mapping")
				b[size/2], model[size/2] = key, key
			})
		default:
			s.OK(add.SetArgs(p+cl.SVM(size), key))
			s.Do(cl.Launch(add, cl.Global(size)))
			for i := range model {
				model[i] += key
			}
		}
	}
	for i, p := range pointers {
		withMapped(s, p, sizes[i], func(b []byte) { equalBytes(t, models[i], b, "an allocation") })
	}
	equalBytes(t, hostModel, host, "host memory")
}

func TestPointersIntoOneAllocationMayAlias(t *testing.T) {
	s := openWithSVM(t)
	kernel, p := s.Kernel(`kernel void k(global int *start, global const int *end) { start[0] = end[-1]; start[3] = 9; start[1] = end[-1]; }`), allocateSVM(s, 16)
	withMapped(s, p, 4, func(x []int32) { copy(x, []int32{1, 2, 3, 4}) })
	s.OK(kernel.SetArgs(p, p+16))
	s.Do(cl.Launch(kernel, cl.Global(1)))
	withMapped(s, p, 4, func(x []int32) { assert.Equal(t, []int32{4, 9, 3, 9}, x) })
}

func TestBufferInSVMSharesItsMemory(t *testing.T) {
	s := openWithSVM(t)
	add, p := s.Kernel(addSource), allocateSVM(s, 1024)
	s.Do(cl.SVMFill(p, cl.Bytes([]int32{5}), 1024))
	buffer := harness.Own(s.Context.NewBuffer(cl.MEM_USE_HOST_PTR, 512, cl.BytesAt(uintptr(p)+256, 512)))(s)
	part := harness.Own(buffer.SubBuffer(0, 128, 4))(s)
	assert.EqualValues(t, cl.TRUE, harness.Info[uint32](s, part, cl.MEM_USES_SVM_POINTER))
	assert.Zero(t, harness.Info[cl.Mem](s, buffer, cl.MEM_ASSOCIATED_MEMOBJECT))
	s.OK(add.SetArgs(part, int32(2)))
	s.Do(cl.Launch(add, cl.Global(1)))
	withMapped(s, p+380, 3, func(x []int32) { assert.Equal(t, []int32{5, 7, 5}, x) })
}

func TestEnqueuedFreeWaitsForItsTurnAndItsCallback(t *testing.T) {
	r := refusals{openWithSVM(t)}
	first, second, gate := r.Context.AllocateSVM(0, 4, 0), r.Context.AllocateSVM(0, 4, 0), userEvent(r.Session)
	r.Do(cl.SVMFree(first), gate)
	var freed []cl.SVM
	r.Do(cl.SVMFill(first, []byte{1}, 4))
	done := r.Enqueue(cl.SVMFreeWith(func(pointers []cl.SVM) {
		time.Sleep(10 * time.Millisecond)
		r.Context.FreeSVM(pointers[0])
		freed = slices.Clone(pointers)
	}, second))
	r.OK(gate.SetStatus(cl.COMPLETE))
	r.OK(cl.Wait(done))
	assert.Equal(t, []cl.SVM{second}, freed)
	r.enqueue(cl.INVALID_VALUE, cl.SVMFree(first))
	r.enqueue(cl.INVALID_VALUE, cl.SVMFill(second, []byte{1}, 4))
}

func TestSVMErrors(t *testing.T) {
	r := refusals{openWithSVM(t)}
	p := allocateSVM(r.Session, 64)
	assert.Zero(t, r.Context.AllocateSVM(0, 0, 0))
	assert.Zero(t, r.Context.AllocateSVM(cl.MEM_SVM_FINE_GRAIN_BUFFER, 4, 0))
	assert.Zero(t, r.Context.AllocateSVM(0, 4, 3))
	assert.Contains(t, r.Notices(), "clSVMAlloc: alignment 3 is not a power of two")
	r.Context.FreeSVM(p + 4)
	assert.Contains(t, r.Notices(), "is no pointer that clSVMAlloc returned")
	r.enqueue(cl.MEM_COPY_OVERLAP, cl.SVMCopy(p, p+8, 16))
	r.enqueue(cl.INVALID_VALUE, cl.SVMCopy(p+8, make([]byte, 64), 64))
	r.enqueue(cl.INVALID_VALUE, cl.SVMFill(p+2, make([]byte, 4), 4))
	r.enqueue(cl.INVALID_VALUE, cl.SVMMap(p, cl.MAP_READ, 65))
	r.enqueue(cl.INVALID_VALUE, cl.SVMUnmap(p))
	r.is(cl.INVALID_ARG_VALUE, r.Kernel(addSource).SetArg(1, p))
	r.create(cl.INVALID_BUFFER_SIZE, "clCreateBuffer", r.Context, cl.MEM_USE_HOST_PTR, 65, p)
}

func addressedBuffer(s *harness.Session, values []int32) cl.Mem {
	return harness.Own(cl.Create[cl.Mem]("clCreateBufferWithProperties", s.Context, []uint64{cl.MEM_DEVICE_PRIVATE_ADDRESS_EXT, cl.TRUE, 0},
		cl.MEM_COPY_HOST_PTR, 4*len(values), values))(s)
}

const addThroughSource = `kernel void add(global int *x, ulong other) { *x += *(global int *)other; ++*(global int *)other; }`

func TestDeviceAddresses(t *testing.T) {
	r := refusals{harness.Open(t)}
	s, kernel := r.Session, r.Kernel(addThroughSource)
	first, second := addressedBuffer(s, []int32{1, 2}), addressedBuffer(s, []int32{10, 20})
	address := harness.Info[uint64](s, second, cl.MEM_DEVICE_ADDRESS_EXT) + 4
	s.OK(kernel.SetArgs(harness.Info[cl.DevicePointer](s, first, cl.MEM_DEVICE_ADDRESS_EXT)+4, address))
	s.OK(cl.Call("clSetKernelExecInfo", kernel, cl.KERNEL_EXEC_INFO_DEVICE_PTRS_EXT, 8, &address))
	s.Do(cl.Launch(kernel, cl.Global(1)))
	s.Do(cl.Launch(kernel, cl.Global(1)))
	assert.Equal(t, []int32{1, 43}, harness.Read[int32](s, first))
	assert.Equal(t, []int32{10, 22}, harness.Read[int32](s, second))
	r.call(cl.INVALID_OPERATION, "clGetMemObjectInfo", harness.Buffer(s, []int32{0}), cl.MEM_DEVICE_ADDRESS_EXT, 8, &address, nil)
}

func TestAllocationsEndWithTheirContext(t *testing.T) {
	s := openWithSVM(t)
	context := harness.Must(cl.NewContext(s.Device))(s)
	destroyed := make(chan bool, 1)
	function, data := cl.ObjectCallback(func() { destroyed <- true })
	s.OK(cl.Call("clSetContextDestructorCallback", context, function, data))
	queue, p, host := harness.Must(context.NewQueue(s.Device, 0))(s), context.AllocateSVM(0, 4, 0), pages(s, 4)
	require.NotZero(t, context.AllocateSVM(0, 4, 0))
	s.OK(cl.Release(context))
	s.OK(queue.Do(cl.SVMFill(p, []byte{7}, 4)))
	s.OK(queue.Do(cl.SVMCopy(host, p, 4)))
	s.OK(cl.Release(queue))
	receive(t, destroyed, "the context's destructor")
	assert.Equal(t, repeated(7, 4), host)
}
