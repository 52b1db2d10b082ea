#define _GNU_SOURCE
#include "libm.h"

#include <math.h>

typedef long double real;

// OpenCL's functions that C lacks. Angles are folded exactly before they meet pi.

static real sine_of_half_turns(real x) {
  real a = fmodl(fabsl(x), 2), sign = copysignl(1, x);
  if (a == 0 || a == 1) return 0 * sign;
  if (a > 1) a -= 1, sign = -sign;
  return sign * sinl(fminl(a, 1 - a) * M_PIl);
}

static real cosine_of_half_turns(real x) {
  real a = fmodl(fabsl(x), 2);
  return sinl((0.5L - fminl(a, 2 - a)) * M_PIl);
}

static real positive_power(real x, real y) {
  int undefined = x < 0 || isnan(x) || isnan(y) || (y == 0 && (x == 0 || isinf(x))) || (x == 1 && isinf(y));
  return undefined ? NAN : powl(fabsl(x), y);
}

static real root(real x, real n) {
  int odd = fmodl(n, 2) != 0;
  if (n == 0 || (x < 0 && !odd)) return NAN;
  return copysignl(powl(fabsl(x), 1 / n), odd ? x : 1);
}

#define UNARY(X, name) X(name, name##l(x))
#define BINARY(X, name) X(name, name##l(x, y))
#define REFERENCES(X) \
  UNARY(X, acos) UNARY(X, acosh) UNARY(X, asin) UNARY(X, asinh) UNARY(X, atan) UNARY(X, atanh) UNARY(X, cbrt) \
  UNARY(X, cos) UNARY(X, cosh) UNARY(X, erf) UNARY(X, erfc) UNARY(X, exp) UNARY(X, exp2) UNARY(X, exp10) \
  UNARY(X, expm1) UNARY(X, lgamma) UNARY(X, log) UNARY(X, log2) UNARY(X, log10) UNARY(X, log1p) UNARY(X, sin) \
  UNARY(X, sinh) UNARY(X, sqrt) UNARY(X, tan) UNARY(X, tanh) UNARY(X, tgamma) \
  BINARY(X, atan2) BINARY(X, fmod) BINARY(X, hypot) BINARY(X, pow) BINARY(X, remainder) \
  X(acospi, acosl(x) / M_PIl) X(asinpi, asinl(x) / M_PIl) X(atanpi, atanl(x) / M_PIl) X(atan2pi, atan2l(x, y) / M_PIl) \
  X(sinpi, sine_of_half_turns(x)) X(cospi, cosine_of_half_turns(x)) \
  X(tanpi, sine_of_half_turns(x) / cosine_of_half_turns(x)) \
  X(divide, x / y) X(recip, 1 / x) X(rsqrt, 1 / sqrtl(x)) X(powr, positive_power(x, y)) X(rootn, root(x, y))

#define DEFINE(name, value) \
  static real reference_##name(real x, real y) { return value; }
REFERENCES(DEFINE)

#define LIST(name, value) {#name, reference_##name},
static const reference all[] = {REFERENCES(LIST)};
const reference *const references = all;
const int reference_count = sizeof all / sizeof *all;

exact evaluate(reference r, double x, double y) {
  real value = ((real(*)(real, real))r.function)(x, y);
  exact result = {value, 0, 0};
  if (isfinite(value)) {
    real fraction = frexpl(value, &result.exponent);
    result.high = fraction;
    result.low = fraction - result.high;
  }
  return result;
}
