//! float double: asin acos atan atan2 asinpi acospi atanpi atan2pi
#include "math/exact.h"
#include "math/fitted.h"

// A unit of angle, by the sizes of a radian and of a right angle (in two parts).
typedef struct {
  T radian, right, right_rest;
} unit;

#define RADIANS ((unit){1, PI * 0.5f, PI_REST * 0.5f})
#define HALF_TURNS ((unit){INVERSE_PI, 0.5f, 0})

// Gives `rights` right angles less the angle.
static T short_of(T rights, T radians, unit u) {
  return rights * u.right - mad(radians, u.radian, -rights * u.right_rest);
}

// Above this, asin(a) = pi/2 - 2 asin(sqrt((1 - a) / 2)).
#define STEEP 0.6f

// Gives asin(a), or for a steep a, half of acos(a).
static T folded_asin(T a) {
  T rest = mad(a, (T)-0.5f, (T)0.5f), square = a > STEEP ? rest : a * a;
  T sine = a > STEEP ? sqrt(rest) : a;
  return mad(ASIN_POLYNOMIAL(square), square * sine, sine);
}

static T arcsine(T x, unit u) {
  T a = fabs(x), folded = folded_asin(a);
  return linear_near_zero(with_sign(a > STEEP ? short_of(1, 2 * folded, u) : folded * u.radian, x), x, u.radian);
}

static T arccosine(T x, unit u) {
  T a = fabs(x), folded = folded_asin(a);
  T steep = x > 0 ? folded * (2 * u.radian) : short_of(2, 2 * folded, u);
  return a > STEEP ? steep : short_of(1, with_sign(folded, x), u);
}

// Gives atan(t) for t in [0, 1], or where `steep`, atan(1/t).
static T unfolded_atan(T t, bool steep, unit u) {
  T square = t * t, folded = mad(ATAN_POLYNOMIAL(square), square * t, t);
  return t == 1 ? u.right * 0.5f : steep ? short_of(1, folded, u) : linear_near_zero(folded * u.radian, t, u.radian);
}

static T arctangent(T x, unit u) {
  T a = fabs(x);
  return with_sign(unfolded_atan(a > 1 ? reciprocal_of_large(a) : a, a > 1, u), x);
}

static T direction(T y, T x, unit u) {
  T across = fabs(x), up = fabs(y);
  bool steep = is_less(across, up);
  T small = steep ? across : up, large = steep ? up : across;
  T t = small / large;
  // 0/0 and infinity/infinity have directions too.
  t = unflushed(large) == 0 & small == small ? 0 : small == INFINITY & large == INFINITY ? 1 : t;
  T result = unfolded_atan(t, steep, u);
  return with_sign(has_sign(x) ? 2 * u.right - (result - 2 * u.right_rest) : result, y);
}

T impl_asin(T x) { return arcsine(x, RADIANS); }
T impl_acos(T x) { return arccosine(x, RADIANS); }
T impl_atan(T x) { return arctangent(x, RADIANS); }
T impl_atan2(T y, T x) { return direction(y, x, RADIANS); }
T impl_asinpi(T x) { return arcsine(x, HALF_TURNS); }
T impl_acospi(T x) { return arccosine(x, HALF_TURNS); }
T impl_atanpi(T x) { return arctangent(x, HALF_TURNS); }
T impl_atan2pi(T y, T x) { return direction(y, x, HALF_TURNS); }
