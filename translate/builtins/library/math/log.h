// The logarithm: x = 2^n (1 + f), with 1 + f between sqrt(1/2) and sqrt(2).
#pragma once
#include "math/exact.h"
#include "math/fitted.h"

static int nearest_exponent(T x) { return (int)(high_word(x) - high_word(ROOT_HALF)) >> HIGH_FRACTION_BITS; }

// Gives f, for an x that has_logarithm.
static T reduce_logarithm(T x, T *n) {
  int lift = 0;
#if BITS == 64
  if (high_word(x) < high_word(SMALLEST_NORMAL)) {
    x = lifted(x);
    lift = LEAST_EXPONENT;
  }
#endif
  int exponent = nearest_exponent(x);
  *n = (T)(exponent + lift);
  return add_to_exponent(x, -exponent) - 1;
}

static bool has_logarithm(T x) {
  U least = BITS == 64 ? 1 : IMPLICIT_BIT;
  return AS_U(x) - least < AS_U((T)INFINITY) - least;
}

static T special_logarithm(T x) { return is_zero(x) ? (T)-INFINITY : has_sign(x) ? (T)NAN : x; }

#if BITS == 32
// Some devices' instructions give a number near -127 for zeros and denormals.
static T fast_log2(T x) { return !ACCURATE_HARDWARE && is_zero(x) ? -INFINITY : __raw_log2(x); }
#endif

// Gives log(1 + f) - f + addend.
static T log_tail(T f, T addend) {
#if BITS == 32
  return mad(LOG_POLYNOMIAL(f), f * f, addend);
#else
  // log(1 + f) = 2 atanh(s), and 2s = f - s f, so that the error of s touches only the tail.
  T s = f * reciprocal(2 + f), square = s * s;
  return mad(s, mad(LOG_POLYNOMIAL(square), square, -f), addend);
#endif
}

static T rebuild_log(T f, T n) { return mad(n, LN2_HIGH, f + log_tail(f, n * LN2_LOW)); }

// Gives log(1 + x) + doublings log(2), for finite x > -1.
static T log1p_of_ordinary(T x, int doublings) {
  int exponent = nearest_exponent(1 + x);
  // 1 + x has lost digits of x, so f comes from x itself.
  T f = add_to_exponent(x, -exponent) + (power_of_two(-min(exponent, BIAS - 1)) - 1);
  return rebuild_log(f, (T)(exponent + doublings));
}

// Gives log(x) so precisely that its product with any power's exponent is still good to an ulp or two.
static pair precise_log(T x) {
  T n, f = reduce_logarithm(x, &n);
  T inverse = reciprocal(2 + f), s = f * inverse;
  T s_low = residual(f - 2 * s, s, f) * inverse;
  pair sum = ordered_sum(n * LN2_HIGH, 2 * s);
#if BITS == 32
  T square = s * s, tail = POW_POLYNOMIAL(square) * square * s;
#else
  // Double's range is wide enough to show the rounding of the cubic term too.
  pair exact_square = exact_product(s, s), cube = exact_product(exact_square.high, s);
  pair term = exact_product(cube.high, TWO_THIRDS), with_term = ordered_sum(sum.high, term.high);
  T square = exact_square.high;
  T tail = mad(mad(exact_square.low, s, cube.low), TWO_THIRDS, term.low + with_term.low);
  tail = mad(mad(POW_POLYNOMIAL(square), square, TWO_THIRDS_REST), cube.high, tail);
  sum.high = with_term.high;
#endif
  T low = mad(mad(square, s_low, s_low), (T)2, mad(n, LN2_LOW, sum.low));
  return ordered_sum(sum.high, low + tail);
}
