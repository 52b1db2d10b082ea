// The format of T, and the operations on its bits that every family needs.
// Literals are floats, which are exact as doubles and legal on every device.
#pragma once

#if BITS == 64
#define FRACTION_BITS 52
#define BIAS 1023
#define SMALLEST_NORMAL 0x1p-1022
#define EPSILON 0x1p-52
// Well inside the normal range: a denormal changes neither a sum nor a rounding above it.
#define TINY 0x1p-900
#define EXACT_DIVISION EXACT_DOUBLE_DIVISION
#else
#define FRACTION_BITS 23
#define BIAS 127
#define SMALLEST_NORMAL 0x1p-126f
#define EPSILON 0x1p-23f
#define TINY 0x1p-90f
#define EXACT_DIVISION EXACT_FLOAT_DIVISION
#endif

// The device's arithmetic takes denormals for zeros, yet OpenCL requires them.
#define SOFT_DENORMALS (BITS == 64 && FLUSHES_DOUBLE_DENORMALS)
// OpenCL relaxes the bounds of float alone.
#define FAST (BITS == 32 && RELAXED)

#define SIGN_BIT ((U)1 << (BITS - 1))
#define IMPLICIT_BIT ((U)1 << FRACTION_BITS)
#define HIGH_FRACTION_BITS (FRACTION_BITS + 32 - BITS)
#define HIGH_FRACTION_MASK ((1u << HIGH_FRACTION_BITS) - 1)
#define HIGH_SIGN_BIT 0x80000000u
// The smallest denormal is 2^LEAST_EXPONENT.
#define LEAST_EXPONENT (1 - BIAS - FRACTION_BITS)
// Adding this rounds to an integer, which then stands in the low bits of the sum.
#define ROUNDER ((T)(3 * (IMPLICIT_BIT >> 1)))

// The sign and the exponent are in the top 32 bits, and GPUs compute on 32 bits.
static uint high_word(T x) { return (uint)(AS_U(x) >> (BITS - 32)); }

static T with_high_word(T x, uint word) {
#if BITS == 64
  return AS_T((U)word << 32 | (uint)AS_U(x));
#else
  return AS_T(word);
#endif
}

static U magnitude_bits(T x) { return AS_U(x) & ~SIGN_BIT; }
static bool has_sign(T x) { return (int)high_word(x) < 0; }
static T flip_sign(T x, uint word) { return with_high_word(x, high_word(x) ^ (word & HIGH_SIGN_BIT)); }
static T with_sign(T x, T from) {
  return with_high_word(x, (high_word(x) & ~HIGH_SIGN_BIT) | (high_word(from) & HIGH_SIGN_BIT));
}

// Float denormals count as zeros, whether or not the device keeps them.
static bool is_zero(T x) {
#if BITS == 32
  return fabs(x) < SMALLEST_NORMAL;
#elif SOFT_DENORMALS
  return magnitude_bits(x) == 0;
#else
  return x == 0;
#endif
}

// Tells a denormal that the device may take for zero, though it must count.
static bool is_flushed(T x) { return SOFT_DENORMALS && magnitude_bits(x) - 1 < IMPLICIT_BIT - 1; }

static bool is_finite(T x) { return fabs(x) < INFINITY; }
static bool is_ordinary(T x) { return !is_zero(x) & is_finite(x); }

// Both pass a NaN in x through.
static T at_most(T x, T limit) { return x > limit ? limit : x; }
static T at_least(T x, T limit) { return x < limit ? limit : x; }

static int exponent_field(T x) { return (int)((high_word(x) & ~HIGH_SIGN_BIT) >> HIGH_FRACTION_BITS) - BIAS; }
static T power_of_two(int n) { return with_high_word(0, (uint)(n + BIAS) << HIGH_FRACTION_BITS); }
// x and the result must be normal.
static T add_to_exponent(T x, int n) { return with_high_word(x, high_word(x) + ((uint)n << HIGH_FRACTION_BITS)); }
static S rounded_integer(T x_plus_rounder) { return (S)(AS_U(x_plus_rounder) - AS_U(ROUNDER)); }

// Gives x / 2^LEAST_EXPONENT for |x| < TINY, with no arithmetic on denormals.
static T lifted(T x) {
  if (exponent_field(x) > -BIAS) return add_to_exponent(x, -LEAST_EXPONENT);
  return with_sign(AS_T(AS_U((T)IMPLICIT_BIT) | magnitude_bits(x)) - (T)IMPLICIT_BIT, x);
}

// Splits an ordinary x into a power of two and a signed significand of magnitude in [1, 2).
static T split_exponent(T x, int *exponent) {
  int lift = 0;
#if BITS == 64
  if (exponent_field(x) == -BIAS) {
    x = lifted(x);
    lift = LEAST_EXPONENT;
  }
#endif
  *exponent = exponent_field(x) + lift;
  return with_high_word(x, (high_word(x) & (HIGH_SIGN_BIT | HIGH_FRACTION_MASK)) | high_word(1));
}

// Gives x 2^n, rounded once, for an x of moderate size and any n.
static T scale(T x, int n) {
  n = min(max(n, 2 - 2 * BIAS), 2 * BIAS);
  int first = n >> 1, second = n - first;
  x *= power_of_two(first);
  T result = x * power_of_two(second);
#if SOFT_DENORMALS
  // Sums with 1 are as far apart as denormals, in units of the smallest normal.
  T above_one = fabs(x) * power_of_two(min(second, 0) + BIAS - 1) + 1;
  if (fabs(result) < SMALLEST_NORMAL) result = with_sign(AS_T(AS_U(above_one) - AS_U((T)1)), x);
#endif
  return result;
}

// Stands in for x where only its sign, and whether it is zero, matter near zero.
static T unflushed(T x) { return is_flushed(x) ? with_sign(SMALLEST_NORMAL, x) : x; }

// Gives a number that the device's arithmetic puts in the class that is_zero and is_finite put x in.
static T classified(T x) { return BITS == 32 && is_zero(x) ? with_sign(0, x) : unflushed(x); }

// Gives y, which is f(x) for a function that is slope x near zero, and mends it where denormals were lost.
static T linear_near_zero(T y, T x, T slope) {
#if SOFT_DENORMALS
  if (fabs(x) < TINY) return slope == 1 ? x : scale(lifted(x) * slope, LEAST_EXPONENT);
#endif
  return y;
}

static bool is_less(T x, T y) {
#if SOFT_DENORMALS
  S left = (S)magnitude_bits(x), right = (S)magnitude_bits(y);
  return x <= y & (has_sign(x) ? -left : left) < (has_sign(y) ? -right : right);
#else
  return x < y;
#endif
}

static T sum_of(T x, T y) {
#if SOFT_DENORMALS
  if (fabs(x) < TINY & fabs(y) < TINY) return scale(lifted(x) + lifted(y), LEAST_EXPONENT);
#endif
  return x + y;
}

// Judges the device's result for a b + c.
static bool may_have_lost_denormals(T result, T a, T b, T c) {
  bool too_small = fabs(result) <= SMALLEST_NORMAL & a != 0 & b != 0;
  return SOFT_DENORMALS && too_small | is_flushed(a) | is_flushed(b) | is_flushed(c);
}
