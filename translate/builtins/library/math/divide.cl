//! float double: divide
#include "math/exact.h"

static T rounded_quotient(T x, T y) {
  if (!(is_ordinary(x) & is_ordinary(y))) {
    // Only the operands' classes matter.
    T inverse = is_zero(y) ? (T)INFINITY : is_finite(y) ? 1 : y == y ? 0 : y;
    return classified(x) * with_sign(inverse, y);
  }
  int x_exponent, y_exponent;
  T a = fabs(split_exponent(x, &x_exponent)), b = fabs(split_exponent(y, &y_exponent));
  int exponent = x_exponent - y_exponent - (a < b);
  a = a < b ? a + a : a;

  // One correction leaves q within an ulp of a/b, in [1, 2]. Its residual is then exact, and picks the nearest.
  T inverse = reciprocal(b), q = a * inverse;
  q = mad(residual(a, q, b), inverse, q);
  T rest = residual(a, q, b);
  if (fabs(rest) > b * (EPSILON * 0.5f)) {
    q += with_sign(EPSILON, rest);
    rest = -rest;
  }
  return flip_sign(scale_rounded(q, rest, exponent), high_word(x) ^ high_word(y));
}

T impl_divide(T x, T y) {
#if EXACT_DIVISION && SOFT_DENORMALS
  T q = __raw_div(x, y);
  return fabs(q) > SMALLEST_NORMAL & is_finite(q) ? q : rounded_quotient(x, y);
#elif EXACT_DIVISION
  return __raw_div(x, y);
#elif BITS == 64 || CORRECTLY_ROUNDED
  return rounded_quotient(x, y);
#else
  // Vulkan's bound is OpenCL's, but only for divisors whose reciprocal is normal.
  T shrink = fabs(y) > 0x1p126f ? 0.25f : 1;
  return __raw_div(x * shrink, y * shrink);
#endif
}
