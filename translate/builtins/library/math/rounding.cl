//! float double: floor ceil trunc rint round fract modf
#include "math/real.h"

// Vulkan lets a rounding instruction lose a NaN, an infinity or the sign of a zero.
static T keeping_specials(T rounded, T x) {
  return KEEPS_SPECIALS || FAST ? rounded : is_finite(x) ? with_sign(rounded, x) : x;
}

T impl_floor(T x) { return keeping_specials(__raw_floor(unflushed(x)), x); }
T impl_ceil(T x) { return keeping_specials(__raw_ceil(unflushed(x)), x); }
T impl_trunc(T x) { return keeping_specials(__raw_trunc(x), x); }
T impl_rint(T x) { return keeping_specials(__raw_rint(x), x); }

// Adding 1/2 itself would carry the number just below it up to 1.
T impl_round(T x) { return impl_trunc(x + with_sign(0.5f - EPSILON * 0.25f, x)); }

T impl_fract(T x, T *whole) {
  T below = impl_floor(x);
  *whole = below;
  if (SOFT_DENORMALS && below == 0) return x;
  return unflushed(x) == 0 | fabs(x) == INFINITY ? with_sign(0, x) : at_most(x - below, 1 - EPSILON * 0.5f);
}

T impl_modf(T x, T *whole) {
  T truncated = impl_trunc(x);
  *whole = truncated;
  if (SOFT_DENORMALS && truncated == 0) return x;
  return with_sign(fabs(x) == INFINITY ? 0 : x - truncated, x);
}
