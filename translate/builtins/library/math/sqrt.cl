//! float double: sqrt rsqrt
#include "math/exact.h"

static bool is_positive_ordinary(T x) { return is_ordinary(x) & !has_sign(x); }

// Splits x into 4^n and a factor in [1, 4).
static T split_square(T x, int *n) {
  int exponent;
  T significand = split_exponent(x, &exponent);
  *n = exponent >> 1;
  return add_to_exponent(significand, exponent & 1);
}

static T special_root(T x) { return is_zero(x) ? with_sign(0, x) : has_sign(x) ? (T)NAN : x; }

static T computed_root(T x, bool correctly_rounded) {
  int n;
  T m = split_square(x, &n), inverse = __raw_rsqrt((float)m);
  T root = m * inverse, half_inverse = 0.5f * inverse;
  if (BITS == 64) root = mad(mad(-root, root, m), half_inverse, root);
  if (correctly_rounded) {
    root = at_least(mad(residual(m, root, root), half_inverse, root), 1);
    // The root is now within an ulp. A neighbour is nearer if m is beyond their product.
    T rest = residual(m, root, root), step = root * EPSILON;
    root += rest > step ? EPSILON : rest <= -step ? -EPSILON : 0;
  } else {
    root = mad(mad(-root, root, m), half_inverse, root);
  }
  return is_positive_ordinary(x) ? add_to_exponent(root, n) : special_root(x);
}

T impl_sqrt(T x) {
#if EXACT_DIVISION && SOFT_DENORMALS
  return is_flushed(x) ? __raw_sqrt(lifted(x)) * power_of_two(LEAST_EXPONENT / 2) : __raw_sqrt(x);
#elif EXACT_DIVISION || BITS == 32 && (ACCURATE_HARDWARE || RELAXED && FINITE) && !CORRECTLY_ROUNDED
  return __raw_sqrt(x);
#else
  return computed_root(x, BITS == 64 || CORRECTLY_ROUNDED);
#endif
}

static T special_inverse_root(T x) {
  return is_zero(x) ? with_sign(INFINITY, x) : x == INFINITY ? 0 : (T)NAN;
}

#if BITS == 64
// x is in float's range. The guess is a float, so its square is exact.
static T refined_inverse_root(T x) {
  T guess = __raw_rsqrt((float)x), error = residual(1, x, guess * guess);
  return mad(guess * error, mad(error, 0.375, 0.5), guess);
}
#endif

T impl_rsqrt(T x) {
#if BITS == 32
  return KEEPS_SPECIALS || FINITE || is_positive_ordinary(x) ? __raw_rsqrt(x) : special_inverse_root(x);
#else
  if (high_word(x) - high_word(0x1p-100) < high_word(0x1p100) - high_word(0x1p-100)) return refined_inverse_root(x);
  int n;
  T m = split_square(x, &n);
  return is_positive_ordinary(x) ? add_to_exponent(refined_inverse_root(m), -n) : special_inverse_root(x);
#endif
}
