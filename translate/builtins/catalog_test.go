package builtins

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"clinker/translate/ir"
	"clinker/translate/target"
)

// Names lists every built-in, but only a sample of those whose names hold types.
var Names = strings.Fields(`
	get_work_dim get_global_id get_local_id get_group_id get_global_size get_local_size get_enqueued_local_size
	get_num_groups get_global_offset get_global_linear_id get_local_linear_id
	acos acosh acospi asin asinh asinpi atan atan2 atanh atanpi atan2pi cbrt ceil copysign cos cosh cospi erfc erf
	exp exp2 exp10 expm1 fabs fdim floor fma fmax fmin fmod fract frexp hypot ilogb ldexp lgamma lgamma_r log log2
	log10 log1p logb mad maxmag minmag modf nan nextafter pow pown powr remainder remquo rint rootn round rsqrt sin
	sincos sinh sinpi sqrt tan tanh tanpi tgamma trunc
	half_cos half_divide half_exp half_exp2 half_exp10 half_log half_log2 half_log10 half_powr half_recip half_rsqrt
	half_sin half_sqrt half_tan native_cos native_divide native_exp native_exp2 native_exp10 native_log native_log2
	native_log10 native_powr native_recip native_rsqrt native_sin native_sqrt native_tan
	abs abs_diff add_sat hadd rhadd clamp clz ctz mad_hi mad_sat max min mul_hi rotate sub_sat upsample popcount
	mad24 mul24 degrees mix radians step smoothstep sign
	cross dot distance length normalize fast_distance fast_length fast_normalize
	isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater isfinite isinf isnan isnormal
	isordered isunordered signbit any all bitselect select shuffle shuffle2
	convert_char convert_uint3_sat convert_long16_sat_rtn convert_ushort_rte convert_float2_rtz convert_double8_rtp
	convert_float
	vload2 vload16 vstore3 vload_half vload_half8 vloada_half3 vstore_half vstore_half4_rtn vstorea_half3_rte
	async_work_group_copy async_work_group_strided_copy wait_group_events prefetch
	barrier work_group_barrier mem_fence read_mem_fence write_mem_fence atomic_work_item_fence
	atomic_add atomic_sub atomic_xchg atomic_inc atomic_dec atomic_cmpxchg atomic_min atomic_max atomic_and atomic_or
	atomic_xor atom_add atom_inc atom_cmpxchg atom_max atomic_init atomic_store atomic_load_explicit
	atomic_exchange_explicit atomic_compare_exchange_strong atomic_compare_exchange_weak_explicit atomic_fetch_min
	atomic_fetch_xor_explicit atomic_flag_test_and_set atomic_flag_clear_explicit
	to_global to_local to_private get_fence
	get_sub_group_size get_max_sub_group_size get_num_sub_groups get_enqueued_num_sub_groups get_sub_group_id
	get_sub_group_local_id get_sub_group_eq_mask get_sub_group_ge_mask get_sub_group_gt_mask get_sub_group_le_mask
	get_sub_group_lt_mask sub_group_barrier sub_group_all sub_group_any sub_group_elect sub_group_non_uniform_all_equal
	sub_group_broadcast sub_group_non_uniform_broadcast sub_group_broadcast_first sub_group_shuffle sub_group_shuffle_xor
	sub_group_shuffle_up sub_group_shuffle_down sub_group_rotate sub_group_clustered_rotate sub_group_ballot
	sub_group_inverse_ballot sub_group_ballot_bit_extract sub_group_ballot_bit_count sub_group_ballot_inclusive_scan
	sub_group_ballot_exclusive_scan sub_group_ballot_find_lsb sub_group_ballot_find_msb sub_group_reduce_add
	sub_group_scan_exclusive_min sub_group_non_uniform_scan_inclusive_mul sub_group_clustered_reduce_logical_xor
	work_group_all work_group_any work_group_broadcast work_group_reduce_max work_group_scan_exclusive_add
	bitfield_insert bitfield_extract_signed bitfield_extract_unsigned bit_reverse
	dot_acc_sat dot_4x8packed_us_int dot_acc_sat_4x8packed_uu_uint
	read_imagef read_imagei read_imageui write_imagef write_imagei write_imageui get_image_width get_image_height
	get_image_depth get_image_dim get_image_array_size get_image_channel_data_type get_image_channel_order`)

func laneTypes(t Type) []ir.Type {
	switch {
	case t.Pointer != NotPointer:
		return []ir.Type{t.Pointer.Pointer()}
	case t.Kind == Void:
		return nil
	}
	return slices.Repeat([]ir.Type{t.Kind.lane()}, t.Lanes)
}

// Wrap makes a function that only calls o.
func Wrap(o *Overload) *ir.Func {
	f := &ir.Func{Name: o.Name, ResultTypes: laneTypes(o.Result)}
	for _, param := range o.Params {
		f.ParamTypes = append(f.ParamTypes, laneTypes(param)...)
	}
	b := ir.NewBuilder(f)
	b.Body(func() { b.Return(o.Emit(b, f.Params)...) })
	return f
}

func TestOverloadsAreDistinctAndWellTyped(t *testing.T) {
	for _, name := range append(slices.Clip(Names), "read_imageh", "write_imageh", "convert_half4_rtz") {
		overloads := Lookup(name, Environment{Target: target.Portable(), Version: 300})
		require.NotEmpty(t, overloads, name)
		for i, o := range overloads {
			require.NoError(t, ir.Verify(Wrap(&o)), "%s%v", name, o.Params)
			twin := slices.IndexFunc(overloads, func(other Overload) bool { return slices.Equal(o.Params, other.Params) })
			require.Equal(t, i, twin, "%s%v", name, o.Params)
		}
	}
}

func TestNearMissesAreNotBuiltIn(t *testing.T) {
	for name := range strings.FieldsSeq(`convert_ convert_float_sat convert_int1 convert_int_rte_sat convert_bool
		vload vstore vloada4 vload4_rte vload_half_rte vstore4_rtz vloadvstore4 atomic_ atom_fetch_add atomic_init_explicit
		atomic_add_explicit half_ native_pow read_image read_imagel copy_imagef sinf
		sub_group_reduce_logical_add sub_group_non_uniform_clustered_reduce_add work_group_clustered_reduce_add dot_acc dot_4x8packed_uu_int`) {
		assert.Empty(t, Lookup(name, Environment{Target: target.Portable(), Version: 300}), name)
	}
}

func TestOverloadsFollowTheDeviceAndTheVersion(t *testing.T) {
	old := Environment{Target: target.Minimal(), Version: 120}
	for _, name := range []string{"ctz", "atomic_load", "work_group_barrier", "convert_double", "read_imageh"} {
		assert.Empty(t, Lookup(name, old), name)
	}
	assert.Len(t, Lookup("sin", old), len(allWidths), "float only")
	assert.Len(t, Lookup("atom_add", old), 4, "int and uint, global and local")
}

func TestWideVectorsDoNotRepeatLongFunctions(t *testing.T) {
	for _, o := range Lookup("pow", Environment{Target: target.Minimal()}) {
		assert.Equal(t, min(o.Result.Lanes, lanesPerTurn), strings.Count(Wrap(&o).String(), routinePrefix+"pow"))
	}
}
