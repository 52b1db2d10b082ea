//! double: add multiply multiply_add less less_or_equal equal
// The operators, for a device whose own instructions lose denormals.
#include "math/exact.h"

static T soft_product(T x, T y) {
  int x_exponent, y_exponent;
  pair product = exact_product(split_exponent(x, &x_exponent), split_exponent(y, &y_exponent));
  T scaled = scale_rounded(product.high, product.low, x_exponent + y_exponent);
  return is_ordinary(x) & is_ordinary(y) ? scaled : classified(x) * classified(y);
}

T impl_add(T x, T y) { return sum_of(x, y); }

T impl_multiply(T x, T y) {
  T product = x * y;
  return may_have_lost_denormals(product, x, y, 0) ? soft_product(x, y) : product;
}

T impl_multiply_add(T a, T b, T c) {
  T result = mad(a, b, c);
  // Unfused, the product may be a denormal that shows in a normal sum.
  bool lost = may_have_lost_denormals(FUSED_FMA ? result : result * (EPSILON * 0.25f), a, b, c);
  return lost ? sum_of(soft_product(a, b), c) : result;
}

int impl_less(T x, T y) { return is_less(x, y); }
int impl_less_or_equal(T x, T y) { return x <= y & !is_less(y, x); }
int impl_equal(T x, T y) { return x == y & (AS_U(x) == AS_U(y) | (is_zero(x) & is_zero(y))); }
