//! double: add multiply multiply_add less less_or_equal equal
// The operators, for a device whose own instructions lose denormals. Each use in a program gets a copy,
// so the slow paths are short and have no branches: they compute 2^537 times higher, where nothing is denormal.
#include "math/exact.h"

#define UP 0x1p537
#define DOWN 0x1p-537
// Numbers from here to twice this are as far apart as raised denormals.
#define RAISED_NORMAL (SMALLEST_NORMAL * UP)

static T pick(bool condition, T yes, T no) { return condition ? yes : no; }

static T raised(T x) {
  U offset = (AS_U(x) & SIGN_BIT) | AS_U(RAISED_NORMAL);
  return pick(is_flushed(x), AS_T(AS_U(x) | offset) - AS_T(offset), x * UP);
}

// `offset` is |x| + RAISED_NORMAL, rounded once.
static T lowered(T x, T offset) {
  return pick(fabs(x) < RAISED_NORMAL, AS_T((AS_U(offset) - AS_U(RAISED_NORMAL)) | (AS_U(x) & SIGN_BIT)), x * DOWN);
}

static bool are_tiny(T x, T y) { return fabs(x) < TINY & fabs(y) < TINY; }

static T tiny_sum(T x, T y) {
  T sum = raised(x) + raised(y);
  return lowered(sum, fabs(sum) + RAISED_NORMAL);
}

// One factor must be at most 1.
static T small_product(T x, T y) {
  bool ordered = magnitude_bits(x) < magnitude_bits(y);
  T small = raised(pick(ordered, x, y)), large = pick(ordered, y, x);
#if FUSED_FMA
  T offset = __raw_fma(fabs(small), fabs(large), RAISED_NORMAL);
#else
  // Where the rounded product is halfway between two denormals, its error decides.
  pair product = exact_product(fabs(large), fabs(small)), sum = ordered_sum(RAISED_NORMAL, product.high);
  T beyond = sum.high + 2 * sum.low;
  bool misses = beyond - sum.high == 2 * sum.low & product.low != 0 & has_sign(product.low) == has_sign(sum.low);
  T offset = pick(misses, beyond, sum.high);
#endif
  return lowered(small * large, offset);
}

T impl_add(T x, T y) { return are_tiny(x, y) ? tiny_sum(x, y) : x + y; }

T impl_multiply(T x, T y) {
  T product = x * y;
  return may_have_lost_denormals(product, x, y, 0) ? small_product(x, y) : product;
}

// The slow path is the uncontracted expression.
T impl_multiply_add(T a, T b, T c) {
  T product = a * b, result = mad(a, b, c);
  bool small = may_have_lost_denormals(product, a, b, 0);
  if (small | are_tiny(product, c)) {
    product = pick(small, small_product(a, b), product);
    result = pick(are_tiny(product, c), tiny_sum(product, c), product + c);
  }
  return result;
}

int impl_less(T x, T y) { return is_less(x, y); }
int impl_less_or_equal(T x, T y) { return x <= y & !is_less(y, x); }
int impl_equal(T x, T y) { return x == y & (AS_U(x) == AS_U(y) | (is_zero(x) & is_zero(y))); }
