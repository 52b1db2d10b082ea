package il

import (
	"strings"

	"clinker/translate/ir"
)

// extendedNames lists runs of OpenCL.std's instructions, by the number of the first.
var extendedNames = map[uint32][]string{
	0: strings.Fields(`acos acosh acospi asin asinh asinpi atan atan2 atanh atanpi atan2pi cbrt ceil copysign cos cosh cospi
		erfc erf exp exp2 exp10 expm1 fabs fdim floor fma fmax fmin fmod fract frexp hypot ilogb ldexp lgamma lgamma_r
		log log2 log10 log1p logb mad maxmag minmag modf nan nextafter pow pown powr remainder remquo rint rootn round
		rsqrt sin sincos sinh sinpi sqrt tan tanh tanpi tgamma trunc
		half_cos half_divide half_exp half_exp2 half_exp10 half_log half_log2 half_log10 half_powr half_recip half_rsqrt
		half_sin half_sqrt half_tan native_cos native_divide native_exp native_exp2 native_exp10 native_log native_log2
		native_log10 native_powr native_recip native_rsqrt native_sin native_sqrt native_tan
		clamp degrees max min mix radians step smoothstep sign cross distance length normalize fast_distance fast_length fast_normalize`),
	141: strings.Fields(`s_abs s_abs_diff s_add_sat add_sat s_hadd hadd s_rhadd rhadd s_clamp clamp clz ctz s_mad_hi mad_sat s_mad_sat
		s_max max s_min min s_mul_hi rotate s_sub_sat sub_sat upsample s_upsample popcount s_mad24 mad24 s_mul24 mul24
		vloadn vstoren vload_half vload_halfn vstore_half vstore_half_r vstore_halfn vstore_halfn_r vloada_halfn
		vstorea_halfn vstorea_halfn_r shuffle shuffle2 printf prefetch bitselect select`),
	201: strings.Fields(`abs abs_diff mul_hi mad_hi`),
}

func (b *body) extended(in *instruction) lanes {
	set, number := b.sets[in.next()], in.next()
	if set == "" {
		fail("the instruction set has not been imported")
	} else if set != openCLSet {
		return b.Zeros(b.laneTypes(in.typ)) // the other sets hold debug information
	}
	for first, names := range extendedNames {
		if number-first >= uint32(len(names)) {
			continue
		}
		switch name, signed := strings.CutPrefix(names[number-first], "s_"); {
		case name == "printf":
			return b.printf(in)
		case name == "prefetch":
			return nil
		case strings.HasPrefix(name, "vload"), strings.HasPrefix(name, "vstore"):
			return b.vectorAccess(in, name)
		default:
			return b.builtin(name, signed, b.rest(in)...)
		}
	}
	fail("instruction %d of %s is not supported", number, set)
	return nil
}

func (b *body) vectorAccess(in *instruction, name string) lanes {
	name, rounds := strings.CutSuffix(name, "_r")
	name = strings.TrimSuffix(name, "n")
	offset := func() value { return plain(b.integer(in, ir.I64, false)) }
	if strings.HasPrefix(name, "vload") {
		return b.builtin(vectorName(name, in.typ.lanes), false, offset(), b.operand(in))
	}
	args := []value{b.operand(in), offset(), b.operand(in)}
	if name = vectorName(name, len(args[0].lanes)); rounds {
		name += roundingSuffix(in.next())
	}
	return b.builtin(name, false, args...)
}

func (b *body) printf(in *instruction) lanes {
	format := b.operand(in).pointer()
	if format.Type != ir.ConstantPtr {
		fail("printf's format must be in constant memory")
	}
	var printed []ir.PrintedArg
	var all lanes
	for _, arg := range b.rest(in) {
		if !arg.isNumeric() {
			arg.pointee()
		}
		printed, all = append(printed, ir.PrintedArg{Type: arg.lane, Lanes: len(arg.lanes)}), append(all, arg.lanes...)
	}
	return lanes{b.Printf(format, printed, all)}
}
