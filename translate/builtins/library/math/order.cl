//! float double: fmin fmax fdim maxmag minmag
#include "math/real.h"

#define RAW_IS_ENOUGH ((KEEPS_SPECIALS || FINITE) && !SOFT_DENORMALS)

static T least(T x, T y) { return RAW_IS_ENOUGH ? __raw_min(x, y) : is_less(y, x) | x != x ? y : x; }
static T greatest(T x, T y) { return RAW_IS_ENOUGH ? __raw_max(x, y) : is_less(x, y) | x != x ? y : x; }

// A device that compares float denormals as zeros may pick the wrong one, which must then be a zero too.
static T picked(T x) { return BITS == 32 && !RELAXED ? classified(x) : x; }

T impl_fmin(T x, T y) { return FLUSHES_IN_MINIMA ? least(x, y) : picked(least(x, y)); }
T impl_fmax(T x, T y) { return FLUSHES_IN_MINIMA ? greatest(x, y) : picked(greatest(x, y)); }

T impl_fdim(T x, T y) { return is_less(y, x) | x != x | y != y ? sum_of(x, -y) : 0; }

T impl_maxmag(T x, T y) { return picked(is_less(fabs(y), fabs(x)) ? x : is_less(fabs(x), fabs(y)) ? y : greatest(x, y)); }
T impl_minmag(T x, T y) { return picked(is_less(fabs(x), fabs(y)) ? x : is_less(fabs(y), fabs(x)) ? y : least(x, y)); }
