//! float double: fmod remainder remquo
#include "math/exact.h"

// How many bits of the quotient one step finds. The rest absorb the error of its estimate.
#define STEP (FRACTION_BITS - 3)
// How many of its lowest bits remquo gives.
#define QUOTIENT_BITS 7

// Gives x - n y exactly, with n the quotient's nearest integer or its integer part, and the low bits of |n|.
static T remainder_of(T x, T y, bool to_nearest, uint *quotient) {
  *quotient = 0;
  if (!is_finite(x) | is_zero(y) | y != y) return NAN;
  int x_exponent, y_exponent;
  T rest = fabs(split_exponent(x, &x_exponent)), divisor = fabs(split_exponent(y, &y_exponent));
  int gap = x_exponent - y_exponent;
  if (is_zero(x)) return with_sign(0, x);
  if (gap < -1 | !is_finite(y)) return x;

  T inverse = reciprocal(divisor);
  uint n = 0;
  do {
    int step = min(gap, STEP);
    rest *= power_of_two(step);
    T digits = mad(rest, inverse, ROUNDER);
    rest = residual(rest, digits - ROUNDER, divisor);
    n = (n << min(step, QUOTIENT_BITS)) + (uint)rounded_integer(digits);
    gap -= step;
  } while (gap > 0);

  if (rest < 0) {
    rest += divisor;
    n--;
  }
  if (to_nearest && (rest + rest > divisor | (rest + rest == divisor & (n & 1) != 0))) {
    rest -= divisor;
    n++;
  }
  *quotient = n;
  return flip_sign(scale(rest, y_exponent), high_word(x));
}

T impl_fmod(T x, T y) {
  uint quotient;
  return remainder_of(x, y, false, &quotient);
}

T impl_remquo(T x, T y, int *quotient) {
  uint n;
  T rest = remainder_of(x, y, true, &n);
  int low_bits = n & ((1 << QUOTIENT_BITS) - 1);
  *quotient = has_sign(x) == has_sign(y) ? low_bits : -low_bits;
  return rest;
}

T impl_remainder(T x, T y) {
  int quotient;
  return impl_remquo(x, y, &quotient);
}
