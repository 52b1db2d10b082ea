//! half: divide fma fract
// The functions for which rounding the float result to half would be wrong.
#define WIDE float
#define WIDE_U uint
#define AS_WIDE as_float
#define AS_WIDE_U as_uint
#include "math/widened_fma.h"

// The residual of a quotient that is already a half is exact in float, and brings it to the nearest.
T impl_divide(T x, T y) {
  float inverse = __raw_div(1.0f, (float)y), guess = (T)((float)x * inverse);
  float refined = mad(mad(-guess, (float)y, (float)x), inverse, guess);
  return (T)(refined == refined & refined != 0 ? refined : (float)x * inverse);
}

T impl_fma(T a, T b, T c) { return widened_fma(a, b, c); }

T impl_fract(T x, T *whole) {
  float below, fraction = fract((float)x, &below);
  *whole = (T)below;
  return (T)(fraction > 0x1.ffcp-1f ? 0x1.ffcp-1f : fraction);
}
