//! float double: sin cos tan sincos
#include "math/circle.h"

#if FAST

T impl_sin(T x) { return __raw_sin(x); }
T impl_cos(T x) { return __raw_cos(x); }
T impl_tan(T x) { return __raw_div(__raw_sin(x), __raw_cos(x)); }

T impl_sincos(T x, T *cosine) {
  *cosine = impl_cos(x);
  return impl_sin(x);
}

#else

static constant U two_over_pi[] = {TWO_OVER_PI_WORDS};

// Gives the word that starts `shift` bits into `high`.
static U funnel(U high, U low, uint shift) { return high << shift | (low >> 1) >> (BITS - 1 - shift); }

// Multiplies by 2/pi in fixed point, with only the three words of it that bear on the angle (Payne and Hanek).
static angle reduce_huge(T a) {
  U significand = (AS_U(a) & (IMPLICIT_BIT - 1)) | IMPLICIT_BIT;
  uint start = min(exponent_field(a), BIAS) - FRACTION_BITS - 2 + BITS, word = start / BITS, shift = start % BITS;
  U second = two_over_pi[word + 1], third = two_over_pi[word + 2];
  U middle = funnel(second, third, shift), carried = mul_hi(significand, funnel(third, two_over_pi[word + 3], shift));
  U low = significand * middle + carried;
  U high = significand * funnel(two_over_pi[word], second, shift) + mul_hi(significand, middle) + (low < carried);

  // Two bits of quadrant, then a fraction that is negative if the next quadrant is nearer.
  uint quadrant = (uint)((high + (SIGN_BIT >> 2)) >> (BITS - 2));
  U sign = (U)((S)(high << 2) >> (BITS - 1));
  high = funnel(high, low, 2) ^ sign;
  low = (low << 2) ^ sign;
  uint zeros = (uint)clz(high);
  T r = (T)mul_hi(funnel(high, low, zeros), (U)QUARTER_PI_WORD) * power_of_two(1 - BITS - (int)zeros);
  return (angle){is_finite(a) ? flip_sign(r, (uint)sign) : (T)NAN, quadrant};
}

// Reduces |x|.
static angle reduce_radians(T x) {
  T a = fabs(x), n_plus_rounder = mad(a, 2 * INVERSE_PI, ROUNDER), n = n_plus_rounder - ROUNDER;
#if FUSED_FMA
  T limit = BITS == 64 ? 0x1p40f : 0x1p17f;
  T r = __raw_fma(n, -HALF_PI_3, __raw_fma(n, -HALF_PI_2, __raw_fma(n, -HALF_PI_1, a)));
#else
  T limit = SHORT_HALF_PI_LIMIT;
  T r = mad(n, -SHORT_HALF_PI_3, mad(n, -SHORT_HALF_PI_2, mad(n, -SHORT_HALF_PI_1, a)));
  r -= mad(n, SHORT_HALF_PI_4, n * SHORT_HALF_PI_5);
#endif
  if (a > limit) return reduce_huge(a);
  return (angle){r, (uint)AS_U(n_plus_rounder)};
}

static T odd_in(T x, T of_magnitude) { return linear_near_zero(flip_sign(of_magnitude, high_word(x)), x, 1); }

T impl_sin(T x) { return odd_in(x, sine_of(reduce_radians(x))); }
T impl_cos(T x) { return cosine_of(reduce_radians(x)); }
T impl_tan(T x) { return odd_in(x, tangent_of(reduce_radians(x))); }

T impl_sincos(T x, T *cosine) {
  angle a = reduce_radians(x);
  *cosine = cosine_of(a);
  return odd_in(x, sine_of(a));
}

#endif
