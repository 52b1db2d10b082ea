//! float double: fma
#include "math/exact.h"

#if BITS == 32 && FAST_DOUBLE

#define WIDE double
#define WIDE_U ulong
#define AS_WIDE as_double
#define AS_WIDE_U as_ulong
#include "math/widened_fma.h"
#define soft_fma widened_fma

#else

// An inexact sum takes its odd neighbour, so that a later, coarser rounding still sees which side it was on.
static T sum_to_odd(T a, T b) {
  pair sum = exact_sum(a, b);
  return fabs(sum.low) > 0 & (AS_U(sum.high) & 1) == 0 ? nudged(sum.high, sum.low) : sum.high;
}

static T soft_fma(T a, T b, T c) {
  if (!(is_ordinary(a) & is_ordinary(b))) {
    T product = classified(a) * classified(b);
    return product == 0 & !is_zero(c) ? c : product + c;
  }
  int a_exponent, b_exponent, c_exponent;
  pair product = exact_product(split_exponent(a, &a_exponent), split_exponent(b, &b_exponent));
  T addend = split_exponent(c, &c_exponent);
  int exponent = a_exponent + b_exponent, gap = c_exponent - exponent;
  if (!is_finite(c) | (!is_zero(c) & gap > FRACTION_BITS + 4)) return c;

  // Below the product's last bit, only the addend's sign matters.
  addend = is_zero(c) ? 0 : add_to_exponent(addend, max(gap, -2 * FRACTION_BITS - 4));
  pair sum = exact_sum(addend, product.high);
  sum = exact_sum(sum.high, sum_to_odd(sum.low, product.low));
  return scale_rounded(sum.high, sum.low, exponent);
}

#endif

T impl_fma(T a, T b, T c) {
  if (!FUSED_FMA) return soft_fma(a, b, c);
  T result = __raw_fma(a, b, c);
  return may_have_lost_denormals(result, a, b, c) ? soft_fma(a, b, c) : result;
}
