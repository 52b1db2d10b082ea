//! float double: tgamma lgamma lgamma_r
#include "math/circle.h"
#include "math/exp.h"
#include "math/log.h"

// Steps from a small x to 2 + f, with |f| at most 1/2. Gamma(x) is Gamma(2 + f) times the result
// if x is above that, and divided by it if not.
static T steps_to_two(T x, T *f) {
  T n = (x + ROUNDER) - ROUNDER;
  *f = x - n;
  T factor = n > 2 ? *f + 2 : x, product = 1;
  for (T steps = fabs(n - 2); steps > 0; steps--) {
    product *= factor;
    factor = n > 2 ? factor + 1 : *f + (3 - steps);
  }
  return SOFT_DENORMALS && fabs(x) < TINY ? x : product;
}

static bool is_pole(T x) { return unflushed(x) <= 0 & __raw_floor(unflushed(x)) == unflushed(x); }

// Gamma(-a) Gamma(a) = -pi / reflection(a).
static T reflection(T a) { return a * sine_of(reduce_half_turns(a)); }

// Gamma overflows before this, and underflows before its negative.
#define GAMMA_LIMIT (BITS == 64 ? 192 : 48)

static T large_gamma(T x) {
  T a = at_most(fabs(x), GAMMA_LIMIT), inverse = reciprocal(a), factor = STIRLING_POLYNOMIAL(inverse);
  pair logarithm = precise_log(a), product = exact_product(a - 0.5f, logarithm.high);
  pair exponent = ordered_sum(product.high, -a);
  T low = mad(a - 0.5f, logarithm.low, product.low + exponent.low);
  if (x < 0) factor = -PI * reciprocal(reflection(-x) * factor);
  return times_exp(factor, flip_sign(exponent.high, high_word(x)), flip_sign(low, high_word(x)));
}

T impl_tgamma(T x) {
  if (is_pole(x)) return unflushed(x) == 0 ? with_sign(INFINITY, x) : (T)NAN;
  if (!(fabs(x) < STIRLING_LIMIT)) return large_gamma(x);
  T f, product = steps_to_two(x, &f), near_two = mad(GAMMA_POLYNOMIAL(f), f, (T)1);
  return x > 2 ? near_two * product : near_two / product;
}

T impl_lgamma_r(T x, int *sign) {
  // Every case ends as base ± log |factor|.
  T base, factor = 1, a = fabs(x);
  if (a < STIRLING_LIMIT) {
    T f;
    factor = steps_to_two(x, &f);
    base = LOG_GAMMA_POLYNOMIAL(f) * f;
  } else {
    T inverse = reciprocal_of_large(a), square = inverse * inverse;
    base = mad(a - 0.5f, log(a) - 1, mad(LOG_STIRLING_POLYNOMIAL(square), inverse, LOG_ROOT_TWO_PI - 0.5f));
    if (x < 0) {
      base = -base;
      factor = reflection(a) * -INVERSE_PI;
    }
  }
  *sign = is_pole(x) | x != x ? 0 : has_sign(factor) ? -1 : 1;
  T logarithm = log(fabs(factor));
  return is_pole(x) ? (T)INFINITY : x > 2 ? base + logarithm : base - logarithm;
}

T impl_lgamma(T x) {
  int sign;
  return impl_lgamma_r(x, &sign);
}
