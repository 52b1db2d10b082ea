//! float double: sinpi cospi tanpi
#include "math/circle.h"

static T positive_if_zero(T x) { return AS_U(x) == SIGN_BIT ? 0 : x; }

T impl_sinpi(T x) {
  return linear_near_zero(flip_sign(positive_if_zero(sine_of(reduce_half_turns(x))), high_word(x)), x, PI);
}

T impl_cospi(T x) { return positive_if_zero(cosine_of(reduce_half_turns(x))); }

T impl_tanpi(T x) {
  angle a = reduce_half_turns(x);
  T on_axis = flip_sign((a.quadrant & 1) != 0 ? (T)INFINITY : 0, a.quadrant << 30);
  return linear_near_zero(flip_sign(a.r == 0 ? on_axis : tangent_of(a), high_word(x)), x, PI);
}
