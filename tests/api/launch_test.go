package api

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"clinker/tests/cl"
	"clinker/tests/harness"
)

func TestScalarAndVectorArguments(t *testing.T) {
	s := harness.Open(t)
	sizes := map[string]int{"char": 1, "ushort": 2, "int": 4, "ulong": 8, "float": 4}
	if s.Has("cl_khr_fp64") {
		sizes["double"] = 8
	}
	for scalar, size := range sizes {
		// The long ones do not fit any device's push constants.
		kernel := s.Kernel(`kernel void echo(global T *out, T a, T2 b, T3 c, T4 d, T8 e, T16 f, T16 g, T h) {
			out[0] = a; vstore2(b, 0, out + 1); vstore3(c, 0, out + 3); vstore4(d, 0, out + 6);
			vstore8(e, 0, out + 10); vstore16(f, 0, out + 18); vstore16(g, 0, out + 34); out[50] = h;
		}`, strings.ReplaceAll("-DT=@ -DT2=@2 -DT3=@3 -DT4=@4 -DT8=@8 -DT16=@16", "@", scalar))
		want, got := noise(1, 52*size), make([]byte, 51*size)
		for i := range want {
			want[i] = want[i]&0x3f | 0x10 // ordinary numbers, also as floats
		}
		args := []any{got}
		for _, lanes := range [][2]int{{0, 1}, {1, 2}, {3, 4}, {6, 4}, {10, 8}, {18, 16}, {34, 16}, {50, 1}} {
			args = append(args, cl.Raw(want[lanes[0]*size:][:lanes[1]*size]))
		}
		s.Run(kernel, cl.Global(1), args...)
		assert.Equal(t, want[:len(got)], got, scalar)
	}
}

func TestStructArgument(t *testing.T) {
	s := harness.Open(t)
	kernel := s.Kernel(`typedef struct { char tag; long big; short small; int table[150]; } settings;
		kernel void pick(global long *out, settings s) {
			int i = get_global_id(0);
			out[i] = s.tag + s.big + s.small + s.table[i];
		}`)
	settings := struct {
		tag   int8
		big   int64
		small int16
		table [150]int32
	}{tag: -1, big: 1 << 40, small: 300}
	want, got := make([]int64, 150), make([]int64, 150)
	for i := range want {
		settings.table[i], want[i] = int32(i*i), 1<<40+299+int64(i*i)
	}
	s.Run(kernel, cl.Global(150), got, settings)
	assert.Equal(t, want, got)
}

func TestNullConstantAndAliasedBuffers(t *testing.T) {
	s := harness.Open(t)
	kernel := s.Kernel(`kernel void k(global int *a, global int *b, constant int *c, global int *optional) {
		a[0] = c[1];
		b[0] += optional ? *optional : -1;
		a[1] = a[0];
	}`)
	buffer := harness.Buffer(s, []int32{0, 0})
	for _, null := range []any{cl.Mem(0), cl.Local(8)} { // a null handle, and a null pointer to one
		s.Run(kernel, cl.Global(1), buffer, buffer, []int32{0, 10}, null)
		assert.Equal(t, []int32{9, 9}, harness.Read[int32](s, buffer))
	}
	s.Run(kernel, cl.Global(1), buffer, buffer, []int32{0, 10}, []int32{5})
	assert.Equal(t, []int32{15, 15}, harness.Read[int32](s, buffer))
}

func TestLocalArgumentsOfChangingSizes(t *testing.T) {
	s := harness.Open(t)
	kernel := s.Kernel(`kernel void reverse(global int *x, local int *scratch, int each) {
		int n = get_local_size(0) * each;
		for (int i = get_local_id(0); i < n; i += get_local_size(0)) scratch[i] = x[i];
		barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
		for (int i = get_local_id(0); i < n; i += get_local_size(0)) x[i] = scratch[n - 1 - i];
	}`)
	all := int(min(harness.Info[uint64](s, s.Device, cl.DEVICE_LOCAL_MEM_SIZE), 64<<10))
	for _, bytes := range []int{64, 192, 4096, all, 64} {
		values, want := make([]int32, bytes/4), make([]int32, bytes/4)
		for i := range values {
			values[i], want[len(want)-1-i] = int32(i), int32(i)
		}
		s.Run(kernel, cl.Global(16).In(16), values, cl.Local(bytes), int32(bytes/64))
		assert.Equal(t, want, values)
		used := harness.Must(cl.Query[uint64]("clGetKernelWorkGroupInfo", kernel, s.Device, cl.KERNEL_LOCAL_MEM_SIZE))(s)
		assert.GreaterOrEqual(t, used, uint64(bytes))
	}
}

func TestArgumentsAreTakenAtTheEnqueue(t *testing.T) {
	s := harness.Open(t)
	add, gate := s.Kernel(addSource), userEvent(s)
	buffers := []cl.Mem{harness.Buffer(s, []int32{0}), harness.Buffer(s, []int32{0})}
	s.Do(cl.Marker(), gate)
	for i := range int32(1000) {
		s.OK(add.SetArgs(buffers[i%2], i))
		s.Do(cl.Launch(add, cl.Global(1)))
	}
	s.OK(gate.SetStatus(cl.COMPLETE))
	assert.Equal(t, []int32{249_500}, harness.Read[int32](s, buffers[0]))
	assert.Equal(t, []int32{250_000}, harness.Read[int32](s, buffers[1]))
}

// Each work-item checks its ids against each other and counts itself; the first reports the shape.
const shapeSource = `kernel void shape(global int *visits, global ulong *report) {
	size_t index = 0;
	bool right = true;
	for (int d = 2; d >= 0; d--) {
		size_t id = get_global_id(d) - get_global_offset(d);
		index = index * get_global_size(d) + id;
		right &= id == get_group_id(d) * get_local_size(d) + get_local_id(d) && get_local_id(d) < get_local_size(d)
			&& get_num_groups(d) * get_local_size(d) == get_global_size(d);
	}
	visits[index] += right ? 1 : 100;
	for (int d = 0; d < 4 && index == 0; d++) {
		report[d] = get_global_offset(d);
		report[4 + d] = get_global_size(d);
		report[8 + d] = get_local_size(d);
		report[12] = get_work_dim();
	}
}`

func TestLaunchShapes(t *testing.T) {
	s := harness.Open(t)
	kernel := s.Kernel(shapeSource)
	largest := harness.Must(cl.Query[int]("clGetKernelWorkGroupInfo", kernel, s.Device, cl.KERNEL_WORK_GROUP_SIZE))(s)
	for _, shape := range []cl.Range{
		cl.Global(1),
		cl.Global(10007),
		cl.Global(4096).From(5),
		cl.Global(2 * largest).In(largest),
		cl.Global(8).In(4).From(1<<32 - 3),
		cl.Global(33, 14),
		cl.Global(30, 14).In(5, 7).From(100, 1<<40),
		cl.Global(3, 5, 67).From(1, 2, 3),
		cl.Global(4, 6, 10).In(2, 3, 5),
		// More groups than Vulkan dispatches at once.
		cl.Global(70_001).In(1),
		cl.Global(2, 70_001).In(2, 1).From(0, 9),
		cl.Global(1, 2, 70_001).In(1, 1, 1),
	} {
		t.Run(fmt.Sprint(shape), func(t *testing.T) {
			want, items := []int{0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, len(shape.Global)}, 1
			for _, size := range shape.Global {
				items *= size
			}
			visits, report := make([]int32, items), make([]int, len(want))
			s.For(t).Run(kernel, shape, visits, report)

			copy(want, shape.Offset)
			copy(want[4:], shape.Global)
			if copy(want[8:], shape.Local) == 0 {
				copy(want[8:8+len(shape.Global)], report[8:])
			}
			assert.Equal(t, want, report)
			for i, count := range visits {
				if count != 1 {
					require.FailNow(t, "wrong ids", "work-item %d counted %d", i, count)
				}
			}
		})
	}
}

func TestChosenLocalSizeIsGood(t *testing.T) {
	s := harness.Open(t)
	kernel := s.Kernel(shapeSource)
	for _, shape := range []cl.Range{cl.Global(1 << 18), cl.Global(1000 * 300), cl.Global(512, 424), cl.Global(1, 1<<16), cl.Global(64, 64, 64)} {
		report := make([]int, 13)
		s.Run(kernel, shape, make([]int32, 300_000), report)
		assert.GreaterOrEqual(t, report[8]*report[9]*report[10], 32, "%v runs in groups of %v", shape.Global, report[8:11])
	}
}

func TestEmptyLaunchDoesNothing(t *testing.T) {
	s := harness.Open(t)
	values := []int32{1}
	s.Run(s.Kernel(addSource), cl.Global(0), values, int32(1))
	assert.Equal(t, []int32{1}, values)
}

// Lavapipe before version 25 silently ends a shader's loops after 65,535 turns.
func TestLongLoopIsRightOrFailsWithItsCause(t *testing.T) {
	s := harness.Open(t)
	kernel := s.Kernel(`kernel void spin(global uint *out, int outer, int inner) {
		uint x = 1;
		for (int i = 0; i < outer; i++)
			for (int j = 0; j < inner; j++) x = (x ^ x >> 7) * 33 + j;
		*out = x;
	}`)
	for _, turns := range [][2]int32{{1, 60_000}, {1, 200_000}, {200_000, 1}, {500, 500}, {3, 3}} {
		want := uint32(1)
		for i := range turns[0] * turns[1] {
			want = (want^want>>7)*33 + uint32(i%turns[1])
		}
		queue, buffer, got := s.NewQueue(0), harness.Buffer(s, []uint32{0}), []uint32{0}
		s.OK(kernel.SetArgs(buffer, turns[0], turns[1]))
		launch := harness.Own(queue.Enqueue(cl.Launch(kernel, cl.Global(1))))(s)
		// An application that looks at no event must not get a wrong result either.
		if queue.Do(cl.Read(buffer, 0, cl.Bytes(got)).Blocking()) == nil {
			assert.Equal(t, want, got[0], "%v turns", turns)
			continue
		}
		assert.Greater(t, turns[0]*turns[1], int32(65_535), "a short loop failed")
		assert.Negative(t, status(s, launch))
		assert.Eventually(t, func() bool { return strings.Contains(s.Notices(), "65,535") }, patience, patience/1000)
	}
}

func TestThreadsShareAQueueAndAProgram(t *testing.T) {
	s := harness.Open(t)
	program := s.Build(addSource)
	var threads errgroup.Group
	for thread := range int32(8) {
		kernel, buffer, queue := s.KernelOf(program, "add"), harness.Buffer(s, []int32{0}), s.Queue
		if thread%2 == 0 {
			queue = s.NewQueue(0)
		}
		s.OK(kernel.SetArgs(buffer, thread))
		threads.Go(func() (err error) {
			got := []int32{0}
			for round := int32(1); round <= 50 && err == nil; round++ {
				if err = queue.Do(cl.Launch(kernel, cl.Global(1))); err == nil {
					err = queue.Do(cl.Read(buffer, 0, cl.Bytes(got)).Blocking())
					assert.Equal(t, round*thread, got[0])
				}
			}
			return err
		})
	}
	promptly(s, "the threads", threads.Wait)
}

func TestSuggestedLocalSizeIsTheOneThatIsChosen(t *testing.T) {
	s := harness.Open(t)
	kernel := s.Kernel(`kernel void k(global ulong *size) { size[0] = get_enqueued_local_size(0); size[1] = get_enqueued_local_size(1); }`, "-cl-std=CL3.1")
	for _, global := range [][]int{{1, 1}, {96, 50}, {1024, 7}} {
		chosen, suggested := make([]uint64, 2), make([]uint64, 2)
		s.Run(kernel, cl.Global(global...), chosen)
		s.OK(cl.Call("clGetKernelSuggestedLocalWorkSizeKHR", s.Queue, kernel, 2, nil, global, suggested))
		assert.Equal(t, chosen, suggested)
	}
}

func TestLocalArgumentMayBeEmpty(t *testing.T) {
	s := harness.Open(t)
	result := []int32{0}
	s.Run(s.Kernel(`kernel void k(global int *x, local int *y) { if (*x) y[*x] = 1; barrier(CLK_LOCAL_MEM_FENCE); *x = *x ? *y : __OPENCL_VERSION__; }`), cl.Global(1), result, cl.Local(0))
	assert.Equal(t, []int32{310}, result)
}

func TestAKernelObjectInheritsNothingFromAReleasedOne(t *testing.T) {
	s := harness.Open(t)
	program := s.Build(`kernel void k(global int *out, local int *room, int x) { room[0] = x; out[0] = room[0]; }`)
	out := harness.Buffer(s, []int32{0})
	for x := range int32(3) {
		kernel := harness.Must(program.NewKernel("k"))(s)
		other := s.KernelOf(program, "k")
		assert.Zero(t, harness.Must(cl.Query[uint64]("clGetKernelWorkGroupInfo", kernel, s.Device, cl.KERNEL_LOCAL_MEM_SIZE))(s))
		assert.ErrorIs(t, s.Queue.Do(cl.Launch(kernel, cl.Global(1))), cl.INVALID_KERNEL_ARGS)
		s.OK(kernel.SetArgs(out, cl.Local(64), x))
		s.OK(other.SetArgs(out, cl.Local(64), int32(-1)))
		s.Do(cl.Launch(kernel, cl.Global(1)))
		s.OK(cl.Release(kernel))
		assert.Equal(t, []int32{x}, harness.Read[int32](s, out))
	}
}
