//! float double: sinh cosh tanh
#include "math/exact.h"
#include "math/exp.h"

// Gives (e^a + sign e^-a) / 2. Halving comes first, since e^a alone overflows sooner.
static T mean_of_exponentials(T a, T sign) {
  reduced x = reduce_exponent(at_most(a, (BIAS + 2.25f) * LN2));
  T quarter = small_exp(x.r) * power_of_two((int)rounded_integer(x.n_plus_rounder) - 2);
  return mad(reciprocal_of_large(quarter), sign * 0.125f, quarter + quarter);
}

T impl_cosh(T x) { return mean_of_exponentials(fabs(x), 1); }

T impl_sinh(T x) {
  T a = fabs(x), square = a * a;
  T result = a < 1 ? mad(SINH_POLYNOMIAL(square), square * a, a) : mean_of_exponentials(a, -1);
  return linear_near_zero(with_sign(result, x), x, 1);
}

T impl_tanh(T x) {
  T grown = bounded_expm1(2 * at_most(fabs(x), NEGLIGIBLE_EXP), 0), inverse = reciprocal_of_large(grown + 2);
  T result = grown < 2 ? grown * inverse : mad(inverse, (T)-2, (T)1);
  return linear_near_zero(with_sign(result, x), x, 1);
}
