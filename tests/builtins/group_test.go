package builtins_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/tests/cl"
	"clinker/tests/harness"
)

func TestLinearIDs(t *testing.T) {
	s := harness.Open(t)
	out := make([]uint32, 4*6*2)
	s.Run(s.Kernel(`kernel void ids(global uint *out) {
		out[get_global_linear_id()] = get_local_linear_id() + 100 * get_enqueued_local_size(1) + 1000 * get_work_dim();
	}`, "-cl-std=CL3.0"), cl.Global(4, 6, 2).In(2, 3, 2).From(7, 8, 9), out)
	for i, got := range out {
		x, y, z := i%4, i/4%6, i/24
		require.EqualValues(t, 3300+x%2+2*(y%3)+6*z, got, "item %d", i)
	}
}

func TestAsyncCopies(t *testing.T) {
	s := harness.Open(t)
	// Each of two groups gathers 7 of its 14 char3s, each 4 bytes, and scatters them to the other 7 places.
	data := make([]byte, 2*14*4)
	for i := range data {
		data[i] = byte(i)
	}
	want := slices.Clone(data)
	for i := 0; i < len(want); i += 8 {
		copy(want[i+4:i+8], want[i:])
	}
	s.Run(s.Kernel(`kernel void copy(global char3 *data) {
		local char3 kept[7];
		data += 14 * get_group_id(0);
		prefetch(data, 14);
		event_t event = async_work_group_copy(kept, data, 1, 0);
		event = async_work_group_strided_copy(kept + 1, data + 2, 6, 2, event);
		wait_group_events(1, &event);
		event = async_work_group_strided_copy(data + 1, kept, 7, 2, 0);
		wait_group_events(1, &event);
	}`), cl.Global(4, 2).In(2, 2), data)
	assert.Equal(t, want, data)
}

const legacyAtomics = `
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif
#define UPDATE(cells) \
	ATOMIC(add)(cells, i); ATOMIC(sub)(cells + 1, i); ATOMIC(inc)(cells + 2); ATOMIC(dec)(cells + 3); \
	ATOMIC(min)(cells + 4, i - 9); ATOMIC(max)(cells + 5, i - 9); \
	ATOMIC(or)(cells + 6, i << 4); ATOMIC(and)(cells + 7, ~(i & 2)); ATOMIC(xor)(cells + 8, (T)(i == 5)); \
	ATOMIC(add)(cells + 10, ATOMIC(xchg)(cells + 9, (T)2)); \
	ATOMIC(add)(cells + 12, ATOMIC(cmpxchg)(cells + 11, (T)7, (T)1));
kernel void update(global T *out) {
	local T shared[13];
	T i = get_local_id(0);
	if (i < 13) shared[i] = 7;
	barrier(CLK_LOCAL_MEM_FENCE);
	UPDATE(out)
	mem_fence(CLK_GLOBAL_MEM_FENCE);
	UPDATE(shared)
	barrier(CLK_LOCAL_MEM_FENCE);
	if (i < 13) out[13 + i] = shared[i];
}`

func TestLegacyAtomics(t *testing.T) {
	forKinds(t, []kind{signedInt, unsignedInt, long, ulong}, []int{1}, func(s *harness.Session, k kind, _ int) {
		prefix := "atomic_"
		if k.bits == 64 {
			s.Need("cl_khr_int64_extended_atomics")
			prefix = "atom_"
		}
		least, greatest := int64(0), int64(-1)
		if k.signed {
			least, greatest = -9, 54
		}
		var want []number
		for _, n := range []int64{7 + 2016, 7 - 2016, 71, -57, least, greatest, 63<<4 | 7, 5, 6, 2, 7 + 7 + 63*2, 1, 7 + 7 + 63} {
			want = append(want, number{k, uint64(n) & k.mask()})
		}
		out := k.pack(slices.Repeat([]number{{k, 7}}, 26))
		s.Run(s.Kernel("#define ATOMIC(name) "+prefix+"##name\n"+legacyAtomics, "-DT="+k.name), cl.Global(64).In(64), out)
		assert.Equal(s.T, slices.Concat(want, want), k.unpack(out, 26))
	})
}

func TestC11Atomics(t *testing.T) {
	s := harness.Open(t)
	out := make([]float32, 4)
	s.Run(s.Kernel(`
	#define RELAXED memory_order_relaxed, memory_scope_work_group
	kernel void update(global atomic_float *out, global atomic_flag *flag) {
		local atomic_int winners, least;
		int i = get_local_id(0);
		if (i == 0) {
			atomic_init(&winners, 0);
			atomic_store_explicit(&least, 5, RELAXED);
		}
		work_group_barrier(CLK_LOCAL_MEM_FENCE);
		if (!atomic_flag_test_and_set_explicit(flag, RELAXED)) atomic_fetch_add_explicit(&winners, 1, RELAXED);
		atomic_fetch_min_explicit(&least, i - 3, RELAXED);
		float seen = -1;
		while (!atomic_compare_exchange_weak_explicit(out, &seen, seen + i, memory_order_relaxed, RELAXED)) {}
		atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, memory_scope_work_group);
		work_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_scope_work_group);
		if (i == 0) {
			atomic_flag_clear_explicit(flag, RELAXED);
			atomic_store_explicit(out + 1, (float)atomic_load_explicit(&winners, RELAXED), RELAXED);
			atomic_exchange_explicit(out + 2, (float)atomic_load_explicit(&least, RELAXED), RELAXED);
			atomic_store_explicit(out + 3, 10.0f + atomic_flag_test_and_set_explicit(flag, RELAXED), RELAXED);
		}
	}`, "-cl-std=CL3.0"), cl.Global(32).In(32), out, []uint32{0})
	assert.Equal(t, []float32{496, 1, -3, 10}, out)
}

func TestPrintf(t *testing.T) {
	s := harness.Open(t)
	kernel := s.Kernel(`kernel void print(float f, long n) {
		printf("%d: %5.2f %s %c|%v2hlg %#v3hhx %ld 100%%\n", (int)get_global_id(0), f, "text", 'c', (float2)(f, -f), (uchar3)(1, 2, 255), n);
	}`)
	text := s.Stdout(func() { s.Run(kernel, cl.Global(2), float32(1.25), int64(-1)<<40) })
	const line = ":  1.25 text c|1.25,-1.25 0x1,0x2,0xff -1099511627776 100%\n"
	assert.ElementsMatch(t, []string{"0" + line, "1" + line}, slices.Collect(strings.Lines(text)))
}
