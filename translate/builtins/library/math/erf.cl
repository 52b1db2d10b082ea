//! float double: erf erfc
#include "math/exact.h"
#include "math/exp.h"

T impl_erf(T x) {
  T a = fabs(x), result = bounded_expm1(-a * ERF_POLYNOMIAL(a), 0);
  return linear_near_zero(with_sign(a >= ERF_LIMIT ? 1 : result, x), x, ERF_POLYNOMIAL((T)0));
}

T impl_erfc(T x) {
  T a = at_most(fabs(x), ERFC_LIMIT), inverse = reciprocal(a + ERFC_PIVOT), t = (a - ERFC_PIVOT) * inverse;
  pair square = exact_product(a, a);
  T tail = times_exp(ERFC_POLYNOMIAL(t) * inverse, -square.high, -square.low);
  return a < EPSILON * 0.125f ? 1 : x < 0 ? 2 - tail : tail;
}
