//! float double: exp exp2 exp10 expm1
#include "math/exp.h"

#if FAST && !COARSE_EXP2

T impl_exp(T x) { return fast_exp2(x * LOG2_E); }
T impl_exp2(T x) { return fast_exp2(x); }
T impl_exp10(T x) { return fast_exp2(x * LOG2_10); }

#elif BITS == 32 && ACCURATE_HARDWARE && FUSED_FMA

// Gives 2^(x (factor + rest)). What the product's rounding loses comes back through the derivative.
static T exp2_of_product(T x, T factor, T rest) {
  T product = x * factor, power = __raw_exp2(product);
  T lost = __raw_fma(x, rest, __raw_fma(x, factor, -product));
  return fabs(product) < BIAS + 1 ? __raw_fma(power, lost * LN2, power) : power;
}

T impl_exp(T x) { return exp2_of_product(x, LOG2_E, LOG2_E_REST); }
T impl_exp2(T x) { return __raw_exp2(x); }
T impl_exp10(T x) { return exp2_of_product(x, LOG2_10, LOG2_10_REST); }

#else

T impl_exp(T x) { return rebuild_exp(reduce_exponent(x)); }

T impl_exp2(T x) {
  T n_plus_rounder = x + ROUNDER;
  return rebuild_exp((reduced){(x - (n_plus_rounder - ROUNDER)) * LN2, n_plus_rounder});
}

T impl_exp10(T x) {
  T n_plus_rounder = mad(x, LOG2_10, ROUNDER), n = n_plus_rounder - ROUNDER;
  return rebuild_exp((reduced){mad(n, -LOG10_2_LOW, mad(n, -LOG10_2_HIGH, x)) * LN10, n_plus_rounder});
}

#endif

T impl_expm1(T x) {
  // Near overflow, where the 1 is lost anyway, half of the result comes first.
  bool large = x > BIAS / 2;
  T result = bounded_expm1(at_least(at_most(x, (BIAS + 1.25f) * LN2), -NEGLIGIBLE_EXP), large);
  return linear_near_zero(with_sign(large ? result + result : result, x), x, 1);
}
