package object

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"sync"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"clinker/icd/cl"
	"clinker/memory"
	"clinker/sync/queue"
	"clinker/vk"
)

// newContext opens the first Vulkan device once for each mask, which makes a context of several devices anywhere.
func newContext(t testing.TB, masks ...string) *Context {
	var devices []*Device
	for _, list := range masks {
		mask, err := vk.ParseMask(list)
		require.NoError(t, err)
		found, err := vk.PhysicalDevices(mask)
		require.NoError(t, err)
		devices = append(devices, newDevice(found[0]))
	}
	c, err := NewContext(devices, nil, nil)
	require.NoError(t, err)
	return c
}

func newKernel(t testing.TB, c *Context, source string, buffers ...*Memory) *Kernel {
	p := c.NewSourceProgram(source)
	defer p.Release()
	require.NoError(t, p.Build(c.Devices, ""))
	k, err := p.NewKernel("k")
	require.NoError(t, err)
	for i, m := range buffers {
		k.Arguments[i].Word, k.Arguments[i].Set = uintptr(m.Handle()), 1
	}
	return k
}

func hostWords(t testing.TB, count int) ([]uint32, memory.Area) {
	pages, err := unix.Mmap(-1, 0, 4*count, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, unix.Munmap(pages)) })
	return unsafe.Slice((*uint32)(unsafe.Pointer(&pages[0])), count), memory.Area{Offset: uint64(uintptr(unsafe.Pointer(&pages[0])))}
}

func zeroedBuffer(t testing.TB, c *Context, words int) *Memory {
	_, zeros := hostWords(t, words)
	m, err := c.NewBuffer(cl.MEM_COPY_HOST_PTR, uint64(4*words), uintptr(zeros.Offset), nil, false)
	require.NoError(t, err)
	return m
}

func read(t testing.TB, q *Queue, m *Memory) []uint32 {
	words, host := hostWords(t, int(m.Size/4))
	require.NoError(t, q.Transfer(m.At(memory.Extent{}), host, memory.Line(m.Size), false, blocking))
	return words
}

func line(items uint64) *Range { return &Range{Dims: 1, Global: [3]uint64{items, 1, 1}} }

const increment = "kernel void k(global uint *a) { a[get_global_id(0)] += 1; }"

func launcher(t testing.TB) func() {
	c := newContext(t, "unified")
	q, k, r := c.NewQueue(c.Devices[0], 0, nil), newKernel(t, c, increment, zeroedBuffer(t, c, 64)), line(64)
	return func() {
		for range 100 {
			_ = q.Launch(k, r, queue.Options{})
		}
		if err := q.Finish(); err != nil {
			t.Fatal(err)
		}
	}
}

func BenchmarkHundredLaunches(b *testing.B) {
	launch := launcher(b)
	launch()
	for b.Loop() {
		launch()
	}
}

func TestLaunchBeyondTheGroupLimits(t *testing.T) {
	c := newContext(t, "groups")
	q, m := c.NewQueue(c.Devices[0], 0, nil), zeroedBuffer(t, c, 31*23*8)
	k := newKernel(t, c, `kernel void k(global uint *a) {
		size_t i = (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0);
		a[i] += i;
	}`, m)
	require.NoError(t, q.Launch(k, &Range{Dims: 3, Global: [3]uint64{31, 23, 8}, Local: [3]uint32{2, 2, 1}}, queue.Options{}))
	for i, word := range read(t, q, m) {
		require.EqualValues(t, i, word)
	}
}

// Each thread updates its own part of one buffer, on whichever device, while the others move the buffer about.
func TestDevicesShareABuffer(t *testing.T) {
	const threads, words, rounds = 3, 100 << 10, 12
	c := newContext(t, "", "unified,import")
	whole := zeroedBuffer(t, c, threads*words)
	var group sync.WaitGroup
	for thread := range uint64(threads) {
		part := whole.NewSubBuffer(0, thread*4*words, 4*words)
		k, random := newKernel(t, c, increment, part), rand.New(rand.NewPCG(thread, 0))
		queues := []*Queue{c.NewQueue(c.Devices[0], 0, nil), c.NewQueue(c.Devices[1], 0, nil)}
		group.Go(func() {
			var last []*queue.Event
			for range rounds {
				next := new(queue.Event)
				assert.NoError(t, queues[random.IntN(2)].Launch(k, line(words), queue.Options{Waits: last, Event: next}))
				last = []*queue.Event{next}
			}
			assert.NoError(t, last[0].Wait())
		})
	}
	group.Wait()
	for _, d := range c.Devices {
		for i, word := range read(t, c.NewQueue(d, 0, nil), whole) {
			if word != rounds {
				require.Fail(t, "an update was lost", "word %d is %d", i, word)
			}
		}
	}
}

func TestTransferFromAMappedBufferIsCopiedByTheDevice(t *testing.T) {
	const words = 1 << 20
	c := newContext(t, "unified")
	q, m := c.NewQueue(c.Devices[0], 0, nil), zeroedBuffer(t, c, words)
	source, err := c.NewBuffer(cl.MEM_ALLOC_HOST_PTR, 4*words+4, 0, nil, false)
	require.NoError(t, err)
	host, err := q.Map(source.At(memory.Extent{4}), memory.Line(4*words), cl.MAP_WRITE, blocking)
	require.NoError(t, err)
	binary.NativeEndian.PutUint32(memory.HostBytes(uintptr(host.Offset), 4*words)[4*words-4:], 77)

	j, err := q.lane.newTransfer(m.At(memory.Extent{}), host, memory.Line(4*words), true)
	require.NoError(t, submit(q.commands, borrowed{j}, blocking, err))
	assert.Equal(t, pinned, j.route)
	j.Release()
	assert.EqualValues(t, 77, read(t, q, m)[words-1])
}

func TestFillColours(t *testing.T) {
	floats := func(r, g, b, a float32) [4]uint32 {
		return [4]uint32{math.Float32bits(r), math.Float32bits(g), math.Float32bits(b), math.Float32bits(a)}
	}
	assert.Equal(t, []byte{0, 255, 128, 0}, Format{cl.BGRA, cl.UNORM_INT8}.Texel(floats(0.5, 2, -1, float32(math.NaN()))))
	assert.Equal(t, []byte{188, 3, 255, 128}, Format{cl.SRGBA, cl.UNORM_INT8}.Texel(floats(0.5, 0.001, 1, 0.5)))
	assert.Equal(t, []byte{0x81, 0x7f}, Format{cl.RG, cl.SNORM_INT8}.Texel(floats(-1, 1, 0, 0)))
	assert.Equal(t, []byte{0x00, 0x80, 0xff, 0x7f}, Format{cl.RG, cl.SIGNED_INT16}.Texel([4]uint32{1 << 31, 1 << 20}))
	for value, want := range map[float32]uint32{
		1: 0x3c00, -2: 0xc000, 65519: 0x7bff, 65520: 0x7c00, 2049: 0x6800, 2051: 0x6802, 4095: 0x6c00, 0x1p-24: 1, 0x1p-25: 0, 0x1.ffep-15: 0x400,
	} {
		assert.Equal(t, want, half(math.Float32bits(value)), "%v", value)
	}
}

func TestKernelsReadEveryOrderAsItWasFilled(t *testing.T) {
	c := newContext(t, "")
	q, out := c.NewQueue(c.Devices[0], 0, nil), zeroedBuffer(t, c, 4)
	k := newKernel(t, c, "kernel void k(global uint4 *out, read_only image2d_t i) { *out = convert_uint4_rte(10 * read_imagef(i, (int2)0)); }", out)
	colour := [4]uint32{math.Float32bits(0.2), math.Float32bits(0.4), math.Float32bits(0.6), math.Float32bits(0.8)}
	want := map[uint32][]uint32{
		cl.R: {2, 0, 0, 10}, cl.RG: {2, 4, 0, 10}, cl.A: {0, 0, 0, 8}, cl.RA: {2, 0, 0, 8}, cl.LUMINANCE: {2, 2, 2, 10}, cl.INTENSITY: {2, 2, 2, 2},
	}
	for _, order := range channelOrders {
		image := &Image{Type: cl.MEM_OBJECT_IMAGE2D, Format: Format{order.order, cl.UNORM_INT8}, Width: 1, Height: 1}
		require.True(t, c.Supports(image.Format, image.Type, cl.MEM_READ_ONLY))
		m, err := c.NewImage(cl.MEM_READ_ONLY, image, 0, nil)
		require.NoError(t, err)
		k.Arguments[1].Word, k.Arguments[1].Set = uintptr(m.Handle()), 1
		require.NoError(t, q.Fill(m.At(memory.Extent{}), image.Extent(), image.Format.Texel(colour), queue.Options{}))
		require.NoError(t, q.Launch(k, line(1), queue.Options{}))
		if want[order.order] == nil {
			want[order.order] = []uint32{2, 4, 6, 8}
		}
		assert.Equal(t, want[order.order], read(t, q, out), "order %#x", order.order)
	}
}
