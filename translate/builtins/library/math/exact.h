// Arithmetic that keeps its rounding errors, with or without a fused fma. Operands are of moderate size.
#pragma once
#include "math/real.h"

// A value of about twice T's precision.
typedef struct {
  T high, low;
} pair;

// The exponent of `larger` is at least that of `smaller`, unless it is zero.
static pair ordered_sum(T larger, T smaller) {
  T sum = larger + smaller;
  return (pair){sum, (larger - sum) + smaller};
}

static pair exact_sum(T a, T b) {
  T sum = a + b, from_b = sum - a;
  return (pair){sum, (a - (sum - from_b)) + (b - from_b)};
}

// Only b must be well below overflow.
static pair exact_product(T a, T b) {
  T product = a * b;
#if FUSED_FMA
  return (pair){product, __raw_fma(a, b, -product)};
#else
  // Halves have exact products. One factor's are rounded, since a double has an odd number of digits.
  U cut = (U)1 << (FRACTION_BITS / 2 + 1);
  T a_high = AS_T(AS_U(a) & -cut), a_low = a - a_high;
  T b_high = AS_T((AS_U(b) + cut / 2) & -cut), b_low = b - b_high;
  return (pair){product, (((a_high * b_high - product) + a_low * b_high) + a_high * b_low) + a_low * b_low};
#endif
}

// Gives c - a b, rounded once, where the two nearly cancel.
static T residual(T c, T a, T b) {
#if FUSED_FMA
  return __raw_fma(-a, b, c);
#else
  pair product = exact_product(a, b);
  return (c - product.high) - product.low;
#endif
}

// Moves x by one unit towards x + error. Neither is zero.
static T nudged(T x, T error) { return AS_T(AS_U(x) + (has_sign(x) == has_sign(error) ? 1 : -1)); }

// Gives (x + error) 2^n, where x is x + error rounded. A denormal result must not be rounded twice.
static T scale_rounded(T x, T error, int n) {
  int lost = 1 - BIAS - exponent_field(x) - n;
  if (lost > 0) {
    U significand = (AS_U(x) & (IMPLICIT_BIT - 1)) | IMPLICIT_BIT;
    if (lost < BITS & significand << (BITS - lost) == SIGN_BIT & error != 0) x = nudged(x, error);
  }
  return scale(x, n);
}

// Gives 1/x to about an ulp, for x between 2^-100 and 2^100 in magnitude.
static T reciprocal(T x) {
#if BITS == 32 ? EXACT_DIVISION || ACCURATE_HARDWARE : EXACT_FLOAT_DIVISION && EXACT_DOUBLE_DIVISION
  return __raw_div((T)1, x);
#else
  T guess = __raw_div(1.0f, (float)x), error = residual(1, x, guess);
  return mad(guess, BITS == 64 ? mad(error, error, error) : error, guess);
#endif
}

// Any positive x: from 2^100 on, the result is merely negligible beside 1.
static T reciprocal_of_large(T x) { return reciprocal(at_most(x, 0x1p100f)); }
