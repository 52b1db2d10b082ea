//! float double: fma
#include "math/fma.h"

T impl_fma(T a, T b, T c) {
#if FUSED_FMA && SOFT_DENORMALS
  T result = __raw_fma(a, b, c);
  bool in_range = fabs(result) > SMALLEST_NORMAL | ((a == 0 | b == 0) & c == 0);
  return in_range & !(is_flushed(a) | is_flushed(b) | is_flushed(c)) ? result : soft_fma(a, b, c);
#elif FUSED_FMA
  return __raw_fma(a, b, c);
#else
  return soft_fma(a, b, c);
#endif
}
