// The exponential: e^x = 2^n e^r, with |r| at most ln(2)/2.
#pragma once
#include "math/fitted.h"
#include "math/real.h"

typedef struct {
  T r;
  T n_plus_rounder; // also tells an argument that is huge, infinite or a NaN
} reduced;

static reduced reduce_exponent(T x) {
  T n_plus_rounder = mad(x, LOG2_E, ROUNDER), n = n_plus_rounder - ROUNDER;
  return (reduced){mad(n, -LN2_LOW, mad(n, -LN2_HIGH, x)), n_plus_rounder};
}

#if BITS == 32
// Some devices' instructions clamp their argument, and so lose a NaN.
static T fast_exp2(T x) { return ACCURATE_HARDWARE || x < BIAS + 1 ? __raw_exp2(x) : x * INFINITY; }
#endif

static T small_exp(T r) { return mad(mad(EXP_POLYNOMIAL(r), r, (T)1), r, (T)1); }

static T rebuild_exp(reduced x) {
  T power = small_exp(x.r), n = x.n_plus_rounder - ROUNDER;
  int exponent = (int)rounded_integer(x.n_plus_rounder);
  if (fabs(n) < BIAS - 1) return add_to_exponent(power, exponent);
  return fabs(n) < 2 * BIAS ? scale(power, exponent) : n < 0 ? 0 : n * INFINITY;
}

// Gives factor e^(high + low), where the exponential alone may be out of range. All three are moderate.
static T times_exp(T factor, T high, T low) {
  reduced x = reduce_exponent(high);
  return scale(factor * small_exp(x.r + low), (int)rounded_integer(x.n_plus_rounder));
}

// Beyond this, e^-x is lost beside 1.
#define NEGLIGIBLE_EXP ((T)(FRACTION_BITS + 3) * LN2)

// Gives e^x / 2^halvings - 1, where 2^(n - halvings) is normal.
static T bounded_expm1(T x, int halvings) {
  reduced y = reduce_exponent(x);
  T power = power_of_two((int)rounded_integer(y.n_plus_rounder) - halvings);
  return mad(power, mad(EXP_POLYNOMIAL(y.r), y.r * y.r, y.r), power - 1);
}
