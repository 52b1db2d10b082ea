// The circular functions of an angle that is reduced to r + quadrant pi/2, with |r| at most pi/4.
#pragma once
#include "math/exact.h"
#include "math/fitted.h"

typedef struct {
  T r;
  uint quadrant;
} angle;

static T sine_of(angle a) {
  T square = a.r * a.r;
  T sine = mad(SIN_POLYNOMIAL(square), square * a.r, a.r), cosine = mad(COS_POLYNOMIAL(square), square, (T)1);
  return flip_sign((a.quadrant & 1) != 0 ? cosine : sine, a.quadrant << 30);
}

static T cosine_of(angle a) { return sine_of((angle){a.r, a.quadrant + 1}); }

static T tangent_of(angle a) {
  T square = a.r * a.r, tangent = mad(TAN_POLYNOMIAL(square), square * a.r, a.r);
  return (a.quadrant & 1) != 0 ? -reciprocal(tangent) : tangent;
}

// Reduces pi |x|. Whole turns go first, exactly; an infinity becomes a NaN.
static angle reduce_half_turns(T x) {
  T a = fabs(x);
  a = mad(__raw_floor(0.5f * a), (T)-2, a);
  T n_plus_rounder = mad(a, (T)2, ROUNDER), rest = mad(n_plus_rounder - ROUNDER, (T)-0.5f, a);
  return (angle){mad(rest, PI, rest * PI_REST), (uint)AS_U(n_plus_rounder)};
}
