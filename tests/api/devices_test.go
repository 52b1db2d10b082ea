package api

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"clinker/tests/cl"
	"clinker/tests/harness"
)

// openAll starts a session whose context has every device, and gives a queue for each.
func openAll(t *testing.T) (s *harness.Session, queues []cl.Queue) {
	s = harness.Open(t)
	devices := harness.Must(harness.Info[cl.Platform](s, s.Device, cl.DEVICE_PLATFORM).Devices(cl.DEVICE_TYPE_ALL))(s)
	if len(devices) < 2 {
		t.Skip("there is only one device")
	}
	s.Context = harness.Own(cl.NewContext(devices...))(s)
	for _, d := range devices {
		queues = append(queues, harness.Own(s.Context.NewQueue(d, 0))(s))
	}
	s.Queue = queues[0]
	return s, queues
}

// inTurns runs commands one after the other, each on any of the queues.
func inTurns(s *harness.Session, queues []cl.Queue, commands ...cl.Command) {
	random := rand.New(rand.NewPCG(3, 0))
	s.OK(s.Queue.Finish())
	var last []cl.Event
	for _, c := range commands {
		last = []cl.Event{harness.Own(queues[random.IntN(len(queues))].Enqueue(c, last...))(s)}
	}
	s.OK(cl.Wait(last...))
}

func TestSeveralDevicesShareBuffers(t *testing.T) {
	s, queues := openAll(t)
	add := s.Kernel(addSource)
	for name, flags := range placements {
		const words = 100 << 10
		buffer := harness.Own(placed(s, flags, make([]byte, 4*words)), nil)(s)
		s.OK(add.SetArgs(buffer, int32(1)))
		migrate := cl.Command{Name: "clEnqueueMigrateMemObjects", Args: []any{1, &buffer, 0}}
		inTurns(s, queues, slices.Repeat([]cl.Command{cl.Launch(add, cl.Global(words)), migrate, cl.Fill(buffer, []byte{1}, 0, 4)}, 6)...)
		for _, q := range queues {
			mapped := harness.Must(q.Map(buffer, cl.MAP_READ, 0, 4*words))(s)
			equalBytes(t, cl.Bytes(append([]int32{0x01010101}, slices.Repeat([]int32{6}, words-1)...)), mapped, name)
			s.OK(q.Do(cl.Unmap(buffer, mapped)))
			s.OK(q.Finish())
		}
	}
}

func TestSeveralDevicesSeeEachOthersTransfers(t *testing.T) {
	s, queues := openAll(t)
	const size = 5 << 20
	from, to, got := harness.Buffer(s, make([]byte, size)), harness.Buffer(s, make([]byte, size)), make([]byte, size)
	for turn := range byte(3) {
		data := noise(turn, size)
		inTurns(s, queues, cl.Read(from, 0, got), cl.Write(from, 0, data), cl.Copy(from, to, 0, 0, size), cl.Read(to, 0, got))
		equalBytes(t, data, got, "the copy")
	}
}

func TestSeveralDevicesShareImages(t *testing.T) {
	s, queues := openAll(t)
	kernel := s.Kernel(`kernel void k(read_write image2d_t i) { int2 at = (int2)(get_global_id(0), 1); write_imageui(i, at, read_imageui(i, at) + 1); }`, "-cl-std=CL3.0")
	desc, texels := cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE2D, Width: 2, Height: 2}, []uint32{1, 2, 3, 4}
	image := harness.Own(s.Context.NewImage(cl.MEM_COPY_HOST_PTR, cl.ImageFormat{Order: cl.R, Type: cl.UNSIGNED_INT32}, desc, cl.Bytes(texels)))(s)
	s.OK(kernel.SetArgs(image))
	inTurns(s, queues, append(slices.Repeat([]cl.Command{cl.Launch(kernel, cl.Global(2))}, 10), cl.ReadImage(image, desc.Whole(), 0, 0, cl.Bytes(texels)))...)
	assert.Equal(t, []uint32{1, 2, 13, 14}, texels)
}

func TestSeveralDevicesShareVirtualMemory(t *testing.T) {
	s, queues := openAll(t)
	kernel, head, other := s.Kernel(reverseSource), allocateSVM(s, 16), allocateSVM(s, 32)
	withMapped(s, head, 1, func(n []node) { n[0].next = other })
	withMapped(s, other, 2, func(n []node) { n[0], n[1] = node{other + 16, 1}, node{0, 3} })
	s.OK(kernel.SetArgs(head))
	s.OK(cl.Call("clSetKernelExecInfo", kernel, cl.KERNEL_EXEC_INFO_SVM_PTRS, 8, &other))
	inTurns(s, queues, slices.Repeat([]cl.Command{cl.Launch(kernel, cl.Global(1))}, 7)...)
	withMapped(s, other, 2, func(n []node) { assert.Equal(t, []node{{0, 1 << 7}, {other, 3 << 7}}, n) })
}

func TestSeveralDevicesReplayWithTheirOwnAddresses(t *testing.T) {
	s, queues := openAll(t)
	kernel, sum, count := s.Kernel(addThroughSource), harness.Buffer(s, []int32{0}), addressedBuffer(s, []int32{1})
	for i, address := range harness.Must(cl.InfoList[uint64](count, cl.MEM_DEVICE_ADDRESS_EXT))(s) {
		s.Queue = queues[i]
		s.OK(kernel.SetArgs(sum, address))
		s.OK(cl.Call("clSetKernelExecInfo", kernel, cl.KERNEL_EXEC_INFO_DEVICE_PTRS_EXT, 8, &address))
		s.OK(recorded(s, cl.Launch(kernel, cl.Global(1))).Replay(s.Queue, nil))
		s.OK(s.Queue.Finish())
	}
	n := int32(len(queues))
	assert.Equal(t, []int32{n * (n + 1) / 2}, harness.Read[int32](s, sum))
}
