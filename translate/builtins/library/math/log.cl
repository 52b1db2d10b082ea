//! float double: log log2 log10 log1p
#include "math/log.h"

// Gives the logarithm whose values at e and at 2 are given, the latter in two parts.
static T logarithm(T x, T of_e, T of_two_high, T of_two_low) {
  T n, f = reduce_logarithm(x, &n), tail = log_tail(f, 0);
  T result = mad(n, of_two_high, mad(f, of_e, of_two_low == 0 ? tail * of_e : mad(tail, of_e, n * of_two_low)));
  return has_logarithm(x) ? result : special_logarithm(x);
}

// Vulkan's bound on log2 is the relaxed one, and leaves no room for a change of base.
#define FAST_IN_ANY_BASE (FAST && ACCURATE_HARDWARE)

T impl_log(T x) {
#if FAST_IN_ANY_BASE
  return fast_log2(x) * LN2;
#else
  T n, f = reduce_logarithm(x, &n), result = rebuild_log(f, n);
  return has_logarithm(x) ? result : special_logarithm(x);
#endif
}

T impl_log2(T x) {
#if FAST
  return fast_log2(x);
#else
  return logarithm(x, LOG2_E, 1, 0);
#endif
}

T impl_log10(T x) {
#if FAST_IN_ANY_BASE
  return fast_log2(x) * LOG10_2;
#else
  return logarithm(x, LOG10_E, LOG10_2_HIGH, LOG10_2_LOW);
#endif
}

T impl_log1p(T x) {
  T result = with_sign(log1p_of_ordinary(x, 0), x);
  return linear_near_zero(has_logarithm(1 + x) ? result : special_logarithm(1 + x), x, 1);
}
