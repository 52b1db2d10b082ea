//! float double: saturate

#include "convert/rounding.h"
#include "math/real.h"

// Rounding comes last, since devices round and convert in one instruction.
static R rounded(T x) {
    return ROUNDING == RTE ? rint(x) : ROUNDING == RTP ? ceil(x) : ROUNDING == RTN ? floor(x) : x;
}

// Rounds x to the integer type R, whose range is from the float R_LOWEST to R_HIGHEST. NaN gives 0.
R impl_saturate(T x) {
    if (R_LOWEST == 0 && sizeof(R) < 4 && ROUNDING == RTE) {
        // A GPU clamps to between zero and one for free.
        const T range = R_HIGHEST + 1;
        T unit = fmin(fmax(x * (1 / range), (T)0), (T)1);
        return min((uint)rint(unit * range), (uint)R_HIGHEST);
    }
    if (R_LOWEST != 0 && isnan(x)) x = 0;
    x = fmax(x, (T)R_LOWEST);
    if (R_HIGHEST >= IMPLICIT_BIT) {
        R in_range = rounded(x);
        return x >= (T)(R_HIGHEST / 2 + 1) * 2 ? (R)R_HIGHEST : in_range;
    }
    x = fmin(x, (T)R_HIGHEST);
    return ROUNDING == RTE ? (R)AS_U(x + ROUNDER) : rounded(x);
}
