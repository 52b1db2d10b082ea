package builtins_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"clinker/tests/cl"
	"clinker/tests/harness"
)

const floatAtomics = `
void update(A *cells, T i) {
	atomic_fetch_add(cells, i);
	atomic_fetch_sub_explicit(cells + 1, (T)0.5f, memory_order_relaxed);
	atomic_fetch_min_explicit(cells + 2, i - 9, memory_order_relaxed, memory_scope_work_group);
	atomic_fetch_max(cells + 3, i == 3 ? (T)NAN : i);
}
kernel void k(global A *out) {
	local A shared[4], sum;
	int i = get_local_id(0);
	if (i < 4) atomic_init(shared + i, (T)7);
	if (i == 0) atomic_store(&sum, (T)1);
	barrier(CLK_LOCAL_MEM_FENCE);
	update(out, i);
	update(shared, i);
	atomic_fetch_add(&sum, (T)2);
	barrier(CLK_LOCAL_MEM_FENCE);
	if (i < 5) atomic_exchange(out + 4 + i, i < 4 ? atomic_load(shared + i) : atomic_load(&sum));
}`

func TestFloatAtomics(t *testing.T) {
	forKinds(t, floats, []int{1}, func(s *harness.Session, k kind, _ int) {
		if k == double {
			s.Need("cl_khr_int64_base_atomics")
		}
		var want []number
		for _, x := range []float64{7 + 496, 7 - 16, -9, 31, 7 + 496, 7 - 16, -9, 31, 65, 7} {
			want = append(want, number{k, k.round(x, "_rte")})
		}
		out := k.pack(slices.Repeat(want[9:], 10))
		s.Run(s.Kernel(floatAtomics, "-cl-std=CL3.0 -DT="+k.name+" -DA=atomic_"+k.name), cl.Global(32).In(32), out)
		assert.Equal(s.T, want, k.unpack(out, 10))
	})
}

func TestHalfAtomicsKeepNaNs(t *testing.T) {
	s := harness.Open(t)
	s.Need("cl_khr_fp16")
	out := []uint16{0xff01, 0x3c00, 0x7c00, 0x3c00}
	s.Run(s.Kernel(`kernel void k(global atomic_half *out, global half *in) { atomic_fetch_sub(out + get_global_id(0), in[get_global_id(0)]); }`,
		"-cl-std=CL3.0"), cl.Global(4), out, []uint16{0x3c00, 0xff02, 0x7c00, 0x4000})
	assert.Equal(t, []uint16{0xff01, 0xff02, 0xfe00, 0xbc00}, out)
}

func TestFencesThatOnlySomeWorkItemsPass(t *testing.T) {
	s := harness.Open(t)
	out := make([]int32, 4)
	s.Run(s.Kernel(`kernel void k(volatile global int *out) {
		for (int i = 0; i < get_local_id(0); i++) {
			mem_fence(CLK_GLOBAL_MEM_FENCE);
			atomic_inc(out);
			atomic_fetch_add((atomic_int *)out + 1, 2 + out[3]);
		}
		atomic_inc(out + 2);
	}`, "-cl-std=CL2.0"), cl.Global(64).In(64), out)
	assert.Equal(t, []int32{2016, 4032, 64, 0}, out)
}

func TestAtomicsOfSeveralKindsInOneObject(t *testing.T) {
	s := harness.Open(t)
	s.Need("cl_khr_int64_base_atomics")
	out := make([]int64, 4)
	s.Run(s.Kernel(`kernel void k(global long *out) {
		local struct { atomic_long wide; atomic_int narrow; atomic_float real; } all;
		atomic_int own;
		atomic_init(&own, 4);
		atomic_fetch_add(&own, 1);
		if (get_local_id(0) == 0) atomic_init(&all.wide, 0), atomic_init(&all.narrow, 3), atomic_init(&all.real, 0);
		barrier(CLK_LOCAL_MEM_FENCE);
		atomic_fetch_add(&all.wide, 1L << 32), atomic_fetch_sub(&all.narrow, 1), atomic_fetch_add(&all.real, 2.0f);
		barrier(CLK_LOCAL_MEM_FENCE);
		vstore4((long4)(atomic_load(&all.wide), atomic_load(&all.narrow), atomic_load(&all.real), atomic_load(&own)), 0, out);
	}`, "-cl-std=CL2.0"), cl.Global(32).In(32), out)
	assert.Equal(t, []int64{32 << 32, -29, 64, 5}, out)
}
