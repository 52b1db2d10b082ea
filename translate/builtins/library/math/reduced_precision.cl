//! float: half_cos half_divide half_exp half_exp2 half_exp10 half_log half_log2 half_log10
//! float: half_powr half_recip half_rsqrt half_sin half_sqrt half_tan
// These may be 8192 ulp out, but keep the edge cases of the full functions.
#include "math/exp.h"
#include "math/log.h"

// The instructions' errors are absolute, and so too large near a zero or a pole.
T impl_half_cos(T x) { return cos(x); }
T impl_half_sin(T x) { return sin(x); }
T impl_half_tan(T x) { return tan(x); }
T impl_half_powr(T x, T y) { return powr(x, y); }

T impl_half_divide(T x, T y) { return x / y; }
T impl_half_recip(T x) { return 1 / x; }
T impl_half_rsqrt(T x) { return rsqrt(x); }
T impl_half_sqrt(T x) { return KEEPS_SPECIALS ? __raw_sqrt(x) : sqrt(x); }

T impl_half_exp2(T x) { return ACCURATE_HARDWARE ? fast_exp2(x) : x < 1 - BIAS ? 0 : x == 0 ? 1 : fast_exp2(x); }
T impl_half_exp(T x) { return impl_half_exp2(x * LOG2_E); }
T impl_half_exp10(T x) { return impl_half_exp2(x * LOG2_10); }

T impl_half_log2(T x) {
  T f = x - 1, result = fabs(f) < 0x1p-7f ? f * mad(f, -0.5f * LOG2_E, LOG2_E) : __raw_log2(x);
  return ACCURATE_HARDWARE || has_logarithm(x) ? result : special_logarithm(x);
}

T impl_half_log(T x) { return impl_half_log2(x) * LN2; }
T impl_half_log10(T x) { return impl_half_log2(x) * LOG10_2; }
