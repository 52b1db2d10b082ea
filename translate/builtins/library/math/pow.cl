//! float double: pow powr pown rootn
#include "math/exp.h"
#include "math/log.h"

// Gives x^(y + y_low). Special values come out as those of exp(y log(x)), which are powr's.
static T power(T x, T y, T y_low) {
#if FAST
  return fast_exp2(y * fast_log2(x));
#else
  pair logarithm = precise_log(x);
  logarithm.high = has_logarithm(x) ? logarithm.high : special_logarithm(x);
  pair product = exact_product(y, logarithm.high);
  reduced exponent = reduce_exponent(product.high);
  T low = mad(y, logarithm.low, product.low);
  exponent.r += y_low == 0 ? low : mad(y_low, logarithm.high, low);
  return rebuild_exp(exponent);
#endif
}

T impl_powr(T x, T y) { return power(x, unflushed(y), 0); }

T impl_pow(T x, T y) {
  // A constant exponent of 2 leaves nothing else behind.
  if (!SOFT_DENORMALS && y == 2) return x * x;
  y = unflushed(y);
  T result = power(fabs(x), y, 0);
  if (has_sign(x)) {
    T half_y = 0.5f * y;
    bool integer = __raw_trunc(y) == y;
    result = integer & __raw_trunc(half_y) != half_y ? -result : result;
    if (!FAST) result = integer ? (x == -1 & !is_finite(y) ? 1 : result) : is_ordinary(x) ? (T)NAN : result;
  }
  return y == 0 | (!FAST && x == 1) ? 1 : result;
}

static T with_sign_if_odd(T result, T x, int n) { return flip_sign(result, high_word(x) & (uint)n << 31); }

T impl_pown(T x, int n) {
  if (!SOFT_DENORMALS && n == 2) return x * x;
  // A float cannot hold every int.
  T y = (T)n, y_low = BITS == 32 ? ((T)(n & ~0xff) - y) + (T)(n & 0xff) : 0;
  return n == 0 ? 1 : with_sign_if_odd(power(fabs(x), y, y_low), x, n);
}

T impl_rootn(T x, int n) {
  T y = reciprocal((T)n), y_low = residual(1, y, (T)n) * y;
  return n == 0 ? (T)NAN : with_sign_if_odd(power((n & 1) != 0 ? fabs(x) : x, y, y_low), x, n);
}
