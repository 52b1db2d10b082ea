//! float double: fmin fmax fdim maxmag minmag
#include "math/real.h"

#define RAW_IS_ENOUGH ((KEEPS_SPECIALS || FINITE) && !SOFT_DENORMALS)

T impl_fmin(T x, T y) { return RAW_IS_ENOUGH ? __raw_min(x, y) : is_less(y, x) | x != x ? y : x; }
T impl_fmax(T x, T y) { return RAW_IS_ENOUGH ? __raw_max(x, y) : is_less(x, y) | x != x ? y : x; }

T impl_fdim(T x, T y) { return is_less(y, x) | x != x | y != y ? sum_of(x, -y) : 0; }

T impl_maxmag(T x, T y) { return is_less(fabs(y), fabs(x)) ? x : is_less(fabs(x), fabs(y)) ? y : impl_fmax(x, y); }
T impl_minmag(T x, T y) { return is_less(fabs(x), fabs(y)) ? x : is_less(fabs(y), fabs(x)) ? y : impl_fmin(x, y); }
