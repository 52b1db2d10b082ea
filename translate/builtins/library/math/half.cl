//! half: divide fma fract
// The functions for which rounding the float result to half would be wrong.

// The residual of a quotient that is already a half is exact in float, and brings it to the nearest.
T impl_divide(T x, T y) {
  float inverse = __raw_div(1.0f, (float)y), guess = (T)((float)x * inverse);
  float refined = mad(mad(-guess, (float)y, (float)x), inverse, guess);
  return (T)(refined == refined & refined != 0 ? refined : (float)x * inverse);
}

// The product is exact in float. An inexact sum gets an odd last bit, which keeps it off half's ties.
T impl_fma(T a, T b, T c) {
  float product = (float)a * (float)b, addend = c, sum = product + addend;
  float from_addend = sum - product, error = (product - (sum - from_addend)) + (addend - from_addend);
  uint bits = as_uint(sum);
  return (T)as_float(fabs(error) > 0 ? (bits - ((bits ^ as_uint(error)) >> 31)) | 1 : bits);
}

T impl_fract(T x, T *whole) {
  float below, fraction = fract((float)x, &below);
  *whole = (T)below;
  return (T)(fraction > 0x1.ffcp-1f ? 0x1.ffcp-1f : fraction);
}
