package memory

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"clinker/vk"
)

func TestFreeListNeverOverlapsAndJoinsAgain(t *testing.T) {
	random, whole := rand.New(rand.NewPCG(1, 0)), Range{24, 1 << 16}
	list := freeList{whole}
	var taken []Range
	for range 5000 {
		if random.IntN(5) < 2 && len(taken) > 0 {
			i := random.IntN(len(taken))
			list.give(taken[i])
			taken = slices.Delete(taken, i, i+1)
			continue
		}
		size, alignment := 1+random.Uint64N(900), uint64(1)<<random.IntN(9)
		if start, ok := list.take(size, alignment); ok {
			r := Range{start, size}
			require.True(t, start%alignment == 0 && whole.Contains(r) && !slices.ContainsFunc(taken, r.Overlaps), "%v", r)
			taken = append(taken, r)
		}
	}
	for _, r := range taken {
		list.give(r)
	}
	assert.Equal(t, freeList{whole}, list)
}

func randomBox(random *rand.Rand) (Extent, func() Area) {
	e := Extent{1 + random.Uint64N(9), 1 + random.Uint64N(5), 1 + random.Uint64N(4)}
	return e, func() Area {
		row := e[0] + random.Uint64N(3)*5
		return Area{random.Uint64N(40), row, row * (e[1] + random.Uint64N(2))}
	}
}

func offsets(a Area, e Extent) (all []uint64) {
	for i := range e.Bytes() {
		all = append(all, a.Offset+i%e[0]+i/e[0]%e[1]*a.Row+i/e[0]/e[1]*a.Slice)
	}
	return all
}

func TestBoxesAgainstTheirBytes(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 0))
	for range 2000 {
		e, area := randomBox(random)
		a, b, limit := area(), area(), 1+random.Uint64N(60)
		all := offsets(a, e)
		require.Equal(t, Range{all[0], all[len(all)-1] + 1 - all[0]}, a.Range(e))
		shared := slices.ContainsFunc(offsets(b, e), func(o uint64) bool { return slices.Contains(all, o) })
		require.Equal(t, shared, Overlap(a, b, e), "%v %v %v", a, b, e)
		var chunked []uint64
		for at, size := range e.Chunks(limit) {
			require.LessOrEqual(t, size.Bytes(), limit)
			chunked = append(chunked, offsets(a.At(at), size)...)
		}
		require.Equal(t, all, chunked)
	}
}

func hostMemory(t *testing.T, size int) ([]byte, uintptr) {
	pages, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, unix.Munmap(pages)) })
	return pages, uintptr(unsafe.Pointer(&pages[0]))
}

func TestCopyOnThreads(t *testing.T) {
	const size = 5<<20 + 3
	from, source := hostMemory(t, size)
	to, target := hostMemory(t, size+1)
	_, _ = rand.NewChaCha8([32]byte{}).Read(from)
	copyOnThreads(Area{Offset: uint64(source)}, Area{Offset: uint64(target)}, Line(size), 4)
	assert.True(t, bytes.Equal(from, to[:size]) && to[size] == 0)
}

func newHeap(t *testing.T) *Heap {
	mask, err := vk.ParseMask("unified,groups")
	require.NoError(t, err)
	devices, err := vk.PhysicalDevices(mask)
	require.NoError(t, err)
	require.NotEmpty(t, devices)
	device, err := devices[0].Open()
	require.NoError(t, err)
	return &Heap{Device: device}
}

func TestHeapSharesBlocksAndGivesThemBack(t *testing.T) {
	h := newHeap(t)
	spans := make([]Span, 1000, 1001)
	for i := range spans {
		var err error
		spans[i], err = h.Allocate(uint64(1+i*100), vk.OnDevice)
		require.NoError(t, err)
		require.Zero(t, spans[i].Address()%Alignment)
	}
	assert.Less(t, len(h.pools[vk.OnDevice]), 10)
	large, err := h.Allocate(h.spare()+1, vk.OnDevice)
	require.NoError(t, err)
	for _, span := range append(spans, large) {
		span.Free()
	}
	var kept uint64
	for _, b := range h.pools[vk.OnDevice] {
		kept += b.Size
	}
	assert.LessOrEqual(t, kept, h.spare())
}

func TestPagesAreImportedOnlyOnce(t *testing.T) {
	h := newHeap(t)
	_, host := hostMemory(t, 1<<16)
	first := h.importHost(host+1, 10)
	require.Equal(t, h.Device.ImportAlignment != 0, first.Host() == host+1)
	assert.Zero(t, h.importHost(host+100, 10))
	first.Free()
	again := h.importHost(host+100, 10)
	assert.Equal(t, h.Device.ImportAlignment != 0, again.Host() == host+100)
	again.Free()
}

func TestFillsAndCopiesByVulkan(t *testing.T) { assert.Zero(t, fillAndCopy(t, newHeap(t))) }

func TestFillsAndCopiesByKernels(t *testing.T) {
	h := newHeap(t)
	cache, err := h.Device.NewPipelineCache(nil)
	require.NoError(t, err)
	h.Go = func(work func()) { go work() }
	h.Compile = func(code []uint32) (*vk.Pipeline, error) { return h.Device.NewPipeline(code, nil, 0, cache) }
	require.Eventually(t, func() bool { return h.moverFor(4, 8) != nil && h.moverFor(16, 8) != nil }, time.Minute, time.Millisecond)
	assert.Greater(t, fillAndCopy(t, h), 250)
}

// fillAndCopy checks random fills and copies, and counts those that a kernel did.
func fillAndCopy(t *testing.T, h *Heap) (byKernel int) {
	random := rand.New(rand.NewPCG(3, 0))
	commands, err := h.Device.NewCommands()
	require.NoError(t, err)
	const size, half = 200000, 100000
	span, err := h.Allocate(size, vk.OnHost)
	require.NoError(t, err)
	want := bytes.Clone(span.Bytes())
	for point := range uint64(300) {
		pattern := make([]byte, 1<<random.IntN(8))
		for i := range pattern {
			pattern[i] = byte(random.Uint32())
		}
		unit := uint64(1) << (point % 3 * 2)
		start, length := unit*random.Uint64N(50), uint64(len(pattern))*(1+random.Uint64N(1+700*(point%2)))
		fill := Fill{To: span.End(Area{Offset: start}), Size: Line(length), Pattern: pattern}
		copy(want[start:], bytes.Repeat(pattern, int(length)/len(pattern)))

		e, area := randomBox(random)
		scaled := func(a Area) Area { return Area{unit * a.Offset, unit * a.Row, unit * a.Slice} }
		from, to := scaled(area()), scaled(area()).At(Extent{half})
		e[0] *= unit
		box := Copy{From: span.End(from), To: span.End(to), Size: e}
		sources := offsets(from, e)
		for i, target := range offsets(to, e) {
			want[target] = want[sources[i]]
		}

		for _, dispatches := range []bool{fill.Plan(h), box.Plan(h)} {
			if dispatches {
				byKernel++
			}
		}
		require.NoError(t, commands.Begin())
		require.NoError(t, fill.Record(h, commands))
		commands.Barrier()
		require.NoError(t, box.Record(h, commands))
		commands.HostBarrier()
		require.NoError(t, commands.Submit(point+1))
		_, err := h.Device.Await(point+1, 0, 1<<40)
		require.NoError(t, err)
		fill.Release()
		box.Release()
		require.True(t, bytes.Equal(want, span.Bytes()), "fill of %d at %d by %d; copy of %v", length, start, len(pattern), e)
	}
	return byKernel
}
