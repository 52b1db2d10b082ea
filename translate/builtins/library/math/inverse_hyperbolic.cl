//! float double: asinh acosh atanh
#include "math/log.h"

// From here on, sqrt(x^2 ± 1) is x, and both asinh and acosh are log(2x).
#define LARGE ((T)IMPLICIT_BIT)

T impl_asinh(T x) {
  T a = fabs(x), square = a * a;
  T grown = mad(square, reciprocal(1 + sqrt(square + 1)), a);
  T result = with_sign(log1p_of_ordinary(a > LARGE ? a : grown, a > LARGE), x);
  return linear_near_zero(is_finite(x) ? result : x, x, 1);
}

T impl_acosh(T x) {
  T above = x - 1, grown = above + sqrt(mad(above, above, above + above));
  T result = log1p_of_ordinary(x > LARGE ? x : grown, x > LARGE);
  return x < 1 ? (T)NAN : is_finite(x) ? result : x;
}

T impl_atanh(T x) {
  // 2a / (1 - a), written so that the quotient's error is small beside it.
  T a = fabs(x), twice = a + a;
  T result = 0.5f * log1p_of_ordinary(mad(twice * a, reciprocal(1 - a), twice), 0);
  return linear_near_zero(with_sign(a < 1 ? result : a == 1 ? (T)INFINITY : (T)NAN, x), x, 1);
}
