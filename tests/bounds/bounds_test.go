// Package bounds tests the checks that CLINKER_CHECK=1 adds to kernels.
package bounds

import (
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/spirv"
	"clinker/spirv/tools"
	"clinker/tests/cl"
	"clinker/tests/harness"
)

func TestMain(m *testing.M) {
	if err := os.Setenv("CLINKER_CHECK", "1"); err != nil {
		panic(err)
	}
	harness.Main(m)
}

// Each body stands on line 4, and runs in 8 work-items. a and b hold 0 to 7, l has 8 ints, and n is 8.
const frame = `constant int table[3] = {1, 2, 3};
typedef struct { global int *p[2]; int *q[2]; } Pointers;
kernel void k(global int *a, global int *b, local int *l, global int *null, int n) { int i = get_global_id(0);
%s
}`

var ramp = []int32{0, 1, 2, 3, 4, 5, 6, 7}

// outcome launches a kernel, and gives the report, which is empty if the launch succeeds.
func outcome(s *harness.Session, kernel cl.Kernel, items int) string {
	s.T.Helper()
	before := s.Notices()
	launch := s.Enqueue(cl.Launch(kernel, cl.Range{Global: []int{items}, Local: []int{items}}))
	if cl.Wait(launch) == nil {
		return ""
	}
	assert.EqualValues(s.T, cl.OUT_OF_RESOURCES, harness.Info[int32](s, launch, cl.EVENT_COMMAND_EXECUTION_STATUS))
	require.Eventually(s.T, func() bool { return len(s.Notices()) > len(before) }, patience, patience/1e4)
	return s.Notices()[len(before):]
}

const patience = 20 * time.Second

func run(s *harness.Session, program cl.Program) (report string, a, b []int32) {
	kernel, bufferA, bufferB := s.KernelOf(program, "k"), harness.Buffer(s, ramp), harness.Buffer(s, ramp)
	s.OK(kernel.SetArgs(bufferA, bufferB, cl.Local(32), cl.Mem(0), int32(8)))
	report = outcome(s, kernel, 8)
	return report, harness.Read[int32](s, bufferA), harness.Read[int32](s, bufferB)
}

func TestFaultsAreReportedAndHarmNothing(t *testing.T) {
	const ofA, ofB = " of argument 0 (a), which has 32 bytes", " of argument 1 (b), which has 32 bytes"
	for body, want := range map[string]string{
		`a[i + 1] = i + 1;`:                                                            "(7, 0, 0), writes 4 bytes at offset 32" + ofA,
		`a[i] = b[i - 1] * (n - 8) + i;`:                                               "(0, 0, 0), reads 4 bytes at offset -4" + ofB,
		`if (i == 2) a[i + (b - a) + (b == a + 8) * 64] = 9;`:                          "(2, 0, 0), writes 4 bytes at offset",
		`if (i == 1) a[1L << 40] = 9;`:                                                 "(1, 0, 0), writes 4 bytes at offset 4398046511104" + ofA,
		`if (i == 5) vstore4((int4)9, 0, b + i);`:                                      "(5, 0, 0), writes 16 bytes at offset 20" + ofB,
		`atomic_add(b + i + 1, 0);`:                                                    "(7, 0, 0), updates 4 bytes at offset 32" + ofB,
		`(i == 3 ? b + n : a)[0] = 0;`:                                                 "(3, 0, 0), writes 4 bytes at offset 32" + ofB,
		`if (i == 4) *null = 1;`:                                                       "(4, 0, 0), writes 4 bytes at offset 0 of argument 3 (null), which is null",
		`if (i == 4) ((global char *)0)[i] = 1;`:                                       "(4, 0, 0), writes 1 byte at offset 4 of a null pointer",
		`l[i + 1] = i; barrier(CLK_LOCAL_MEM_FENCE);`:                                  "(7, 0, 0), writes 4 bytes at offset 32 of argument 2 (l), which has 32 bytes",
		`local int t[7]; t[i] = i;`:                                                    "(7, 0, 0), writes 4 bytes at offset 28 of the local variable t, which has 28 bytes",
		`if (i < 4) a[i] = table[i] * (n - 8) + i;`:                                    "(3, 0, 0), reads 4 bytes at offset 12 of the constant variable table, which has 12 bytes",
		`int t[7]; t[i] = i; a[0] = t[0] * (n - 8);`:                                   "(7, 0, 0), writes 4 bytes at offset 28 of a private variable, which has 28 bytes",
		`int t[4]; for (int j = 0; j <= 4; j++) t[j] = j;`:                             "writes 4 bytes at offset 16 of a private variable, which has 16 bytes",
		`if (!i) { while (*b != 99) b++; *a = *b; }`:                                   "(0, 0, 0), reads 4 bytes at offset 32" + ofB,
		`int t[2] = {0}, *p = i == 3 ? t : (int *)b; p[i] = i;`:                        "(3, 0, 0), writes 4 bytes at offset 12 of a private variable, which has 8 bytes",
		`static global int kept[7]; kept[i] = i;`:                                      "(7, 0, 0), writes 4 bytes at offset 28 of the global variable kept, which has 28 bytes",
		`a[i + 5] = i + 5;`:                                                            "4 other work-items went out of bounds too",
		`Pointers s = {{b + 1, b + 2}}; s.p[i & 1][-2] += 0;`:                          "reads 4 bytes at offset -4" + ofB,
		`int t[2]; Pointers s = {.q = {t, t}}; s.q[i & 1][i == 6 ? 2 : 0] = 1;`:        "(6, 0, 0), writes 4 bytes at offset 8 of a private variable, which has 8 bytes",
		`event_t e = async_work_group_copy(l, a + 1, 8, 0); wait_group_events(1, &e);`: "(7, 0, 0), reads 4 bytes at offset 32" + ofA,
	} {
		t.Run(body, func(t *testing.T) {
			s := harness.Open(t)
			report, a, b := run(s, s.Build(fmt.Sprintf(frame, body), "-cl-std=CL3.0"))
			assert.Contains(t, report, ":4: kernel k, work-item (")
			assert.Contains(t, report, want)
			assert.Contains(t, report, "\n    "+body)
			assert.Equal(t, [][]int32{ramp, ramp}, [][]int32{a, b})
		})
	}
}

func TestValidKernelsAreNotReported(t *testing.T) {
	s := harness.Open(t)
	for _, body := range []string{
		`global int *p = b - 1000; a[i] = -p[1000 + i];`,
		`a[i] = -i; if (n > 8) a[n] = *null;`,
		`Pointers s = {{a + 8, b + 8}}; s.p[n & 1][i - 8] = -s.p[~n & 1][i - 8];`,
		`int x[2] = {0}, y[2] = {0}; Pointers s = {.q = {x + 2, y}}; s.q[n & 1][-1] = i; s.q[~n & 1][0] = i; a[i] = -x[1] - y[0] + i;`,
		`int x = -i, *p[] = {a + i, l + i, &x}; *p[n - 7] = *p[n - 6]; *p[n - 8] = work_group_broadcast(0, 0) + l[i];`,
		`*(global int *)((size_t)a + 4 * i) = -i;`,
		`if (i == 0) { vstore3(-vload3(0, b + 5), 0, a + 5); for (int j = 0; j < 5; j++) a[j] = -j; }`,
	} {
		report, a, _ := run(s, s.Build(fmt.Sprintf(frame, body), "-cl-std=CL3.0"))
		assert.Empty(t, report, body)
		assert.Equal(t, []int32{0, -1, -2, -3, -4, -5, -6, -7}, a, body)
	}
}

func TestReportNamesTheLineInALinkedUnit(t *testing.T) {
	s := harness.Open(t)
	var pinner runtime.Pinner
	defer pinner.Unpin()
	header := harness.Own(s.Context.NewProgram("\nvoid set(global int *p) {\n  p[1] = p[0] + 1; }"))(s)
	var units []cl.Program
	for _, source := range []string{"void set(global int *);" + fmt.Sprintf(frame, "set(a + i);"), `#include "set.h"`} {
		unit := harness.Own(s.Context.NewProgram(source))(s)
		s.OK(cl.Call("clCompileProgram", unit, 0, nil, nil, 1, &header, cl.Pointers(&pinner, []string{"set.h"}), nil, nil))
		units = append(units, unit)
	}
	program := harness.Own(cl.Create[cl.Program]("clLinkProgram", s.Context, 0, nil, nil, 2, units, nil, nil))(s)
	report, _, _ := run(s, program)
	assert.Contains(t, report, "set.h:3: kernel k, work-item (7, 0, 0), writes")

	loaded := harness.Own(s.Context.LoadProgram(s.Device, harness.Must(program.Binary())(s)))(s)
	s.OK(loaded.Build(""))
	report, _, _ = run(s, loaded)
	assert.Contains(t, report, "which has 32 bytes\n    p [ 1 ] = p [ 0 ] + 1\n")
}

func TestSharedVirtualMemory(t *testing.T) {
	s := harness.Open(t)
	const size = 4096
	var blocks [3]cl.SVM
	for i := range blocks {
		blocks[i] = s.Context.AllocateSVM(0, size, 0)
		defer s.Context.FreeSVM(blocks[i])
	}
	middle := s.Kernel(`kernel void k(global char *p, int at) { p[at] = 1; }`)
	s.OK(middle.SetArgs(blocks[1]+100, int32(-100)))
	assert.Empty(t, outcome(s, middle, 1))
	s.OK(middle.SetArg(1, int32(-101)))
	assert.Contains(t, outcome(s, middle, 1), "at offset -1 of argument 0 (p), which has 4096 bytes")

	// Allocations lie end to end, so these pointers to others are at the argument's edges.
	neighbours := s.Kernel(`kernel void k(global ulong *p, ulong end, ulong start) {
		*p = (ulong)p; ((global char *)end)[-1] = *(global char *)start; }`)
	s.OK(neighbours.SetArgs(blocks[1], uint64(blocks[0]+size), uint64(blocks[2])))
	assert.Empty(t, outcome(s, neighbours, 1))
}

func TestEachReplayOfACommandBufferIsChecked(t *testing.T) {
	s := harness.Open(t)
	kernel, buffer := s.Kernel(`kernel void k(global int *p) { p[*p] += 0; *p = 2 - *p; }`), harness.Buffer(s, []int32{0, 0})
	s.OK(kernel.SetArgs(buffer))
	commands := harness.Own(s.Queue.NewCommandBuffer())(s)
	harness.Must(commands.Record(cl.Launch(kernel, cl.Global(1))))(s)
	s.OK(commands.Finalize())
	for i := range 4 {
		var done cl.Event
		s.OK(commands.Replay(s.Queue, &done))
		assert.Equal(t, i%2 == 1, cl.Wait(harness.Own(done, nil)(s)) != nil, i)
	}
}

func TestReportNamesTheLineInAModule(t *testing.T) {
	s := harness.Open(t)
	words, err := tools.Assemble(`OpCapability Addresses OpCapability Kernel OpMemoryModel Physical64 OpenCL OpEntryPoint Kernel %k "k"
		%file = OpString "made.cl" %void = OpTypeVoid %int = OpTypeInt 32 0 %nine = OpConstant %int 9
		%pointer = OpTypePointer CrossWorkgroup %int %type = OpTypeFunction %void %pointer
		%k = OpFunction %void None %type %p = OpFunctionParameter %pointer %entry = OpLabel
		OpLine %file 17 3 %q = OpPtrAccessChain %pointer %p %nine OpStore %q %nine OpReturn OpFunctionEnd`)
	require.NoError(t, err)
	program := harness.Own(s.NewILProgram(spirv.Bytes(words)))(s)
	s.OK(program.Build(""))
	kernel := s.KernelOf(program, "k")
	s.OK(kernel.SetArgs(harness.Buffer(s, ramp)))
	assert.Contains(t, outcome(s, kernel, 1), "made.cl:17: kernel k, work-item (0, 0, 0), writes 4 bytes at offset 36 of argument 0, which has 32 bytes")
}

// An access is reported just if a byte of it lies outside its sub-buffer, and then changes nothing.
func TestRandomAccessesOfASubBuffer(t *testing.T) {
	s, random := harness.Open(t), rand.New(rand.NewPCG(1, 2))
	const origin, total = 128, 384
	for _, width := range []int{2, 3, 16} {
		kernel := s.Kernel(fmt.Sprintf(`kernel void k(global uchar *p, long at) { vstore%d((uchar%[1]d)1, 0, p + at); }`, width))
		for range 20 {
			size, want := 1+random.IntN(40), make([]byte, total)
			at := []int{0, size - width}[random.IntN(2)] + random.IntN(3) - 1
			whole := harness.Buffer(s, want)
			part := harness.Own(cl.Create[cl.Mem]("clCreateSubBuffer", whole, 0, cl.BUFFER_CREATE_TYPE_REGION, []int{origin, size}))(s)
			s.OK(kernel.SetArgs(part, int64(at)))
			if report := outcome(s, kernel, 1); at < 0 || at+width > size {
				assert.Contains(t, report, fmt.Sprintf("writes %d bytes at offset %d of argument 0 (p), which has %d byte", width, at, size))
			} else {
				assert.Empty(t, report)
				copy(want[origin+at:], slices.Repeat([]byte{1}, width))
			}
			require.Equal(t, want, harness.Read[byte](s, whole))
		}
	}
}
