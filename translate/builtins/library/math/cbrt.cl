//! float double: cbrt hypot
#include "math/real.h"

#define THIRD 0.33333334f

T impl_cbrt(T x) {
  int exponent;
  T m = fabs(split_exponent(x, &exponent));
  // A multiple of 3 makes the exponent positive, for a division that rounds down.
  int third = (int)((uint)(exponent + 3 * BIAS) / 3) - BIAS;
  m = add_to_exponent(m, exponent - 3 * third);

  // Newton's steps, all with the first guess of the slope.
  float inverse_square = __raw_exp2(__raw_log2((float)m) * (-2 * THIRD));
  T root = m * inverse_square, slope = inverse_square * THIRD;
  root = mad(mad(-root, root * root, m), slope, root);
  if (BITS == 64) root = mad(mad(-root, root * root, m), slope, root);
  return is_ordinary(x) ? with_sign(add_to_exponent(root, third), x) : classified(x);
}

static T moderate_hypot(T x, T y) { return sqrt(mad(x, x, y * y)); }

T impl_hypot(T x, T y) {
#if SOFT_DENORMALS
  if (fabs(x) < TINY & fabs(y) < TINY) return scale(moderate_hypot(lifted(x), lifted(y)), LEAST_EXPONENT);
#endif
  int exponent = min(max(max(exponent_field(x), exponent_field(y)), 1 - BIAS), BIAS - 1);
  T shrink = power_of_two(-exponent);
  T length = moderate_hypot(x * shrink, y * shrink) * power_of_two(exponent);
  return fabs(x) == INFINITY | fabs(y) == INFINITY ? (T)INFINITY : length;
}
