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
	read_imagef read_imagei read_imageui write_imagef write_imagei write_imageui get_image_width get_image_height
	get_image_depth get_image_dim get_image_array_size get_image_channel_data_type get_image_channel_order`)

func laneTypes(t Type) []ir.Type {
	switch {
	case t.Pointer != NotPointer:
		return []ir.Type{[...]ir.Type{Private: ir.PrivatePtr, Global: ir.GlobalPtr, Constant: ir.ConstantPtr, Local: ir.LocalPtr}[t.Pointer]}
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
		atomic_add_explicit half_ native_pow read_image read_imagel copy_imagef sinf`) {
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
