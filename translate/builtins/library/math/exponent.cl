//! float double: frexp ilogb logb ldexp
#include "math/real.h"

T impl_frexp(T x, int *exponent) {
  int n;
  T significand = split_exponent(x, &n);
  *exponent = is_ordinary(x) ? n + 1 : 0;
  return is_ordinary(x) ? add_to_exponent(significand, -1) : classified(x);
}

int impl_ilogb(T x) {
  int n;
  split_exponent(x, &n);
  return is_ordinary(x) ? n : is_zero(x) ? FP_ILOGB0 : x == x ? INT_MAX : FP_ILOGBNAN;
}

T impl_logb(T x) {
  int n;
  split_exponent(x, &n);
  return is_ordinary(x) ? (T)n : is_zero(x) ? (T)-INFINITY : fabs(x);
}

T impl_ldexp(T x, int n) {
  if (!SOFT_DENORMALS && n > -BIAS & n <= BIAS) return x * power_of_two(n);
  int exponent;
  T significand = split_exponent(x, &exponent);
  T scaled = scale(significand, exponent + min(max(n, -4 * BIAS), 4 * BIAS));
  return is_ordinary(x) ? scaled : classified(x);
}
