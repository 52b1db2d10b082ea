//! short ushort int uint long ulong: directed

#include "convert/rounding.h"

// Rounds to nearest, and corrects by the exact error. Counting leading zeros is slower on GPUs.
static float word_to_float(T x) {
    float high = (T)(x & ~0xff), low = (int)(x & 0xff);
    float nearest = high + low, error = low - (nearest - high);
    if (ROUNDING == RTZ) return as_float(as_int(nearest) - (error * nearest < 0));
    int upward = x < 0 ? -1 : 1;
    int step = ROUNDING == RTP ? (error > 0 ? upward : 0) : (error < 0 ? -upward : 0);
    return as_float(as_int(nearest) + step);
}

// Converts x, in a directed rounding mode, to the float type R, which has R_FRACTION fraction bits
// and is as wide as the integer type R_WORD. The device converts only a number that R holds exactly.
R impl_directed(T x) {
    if (BITS == 32 && sizeof(R) == 4) return word_to_float(x);
    U magnitude = abs(x);
    int dropped = max(BITS - 1 - R_FRACTION - (int)clz(magnitude), 0);
    U kept = magnitude >> dropped << dropped;
    if (sizeof(R) == 2) kept = min(kept, (U)65504);
    R_WORD bits = AS_R_WORD((R)kept) + (kept != magnitude && rounds_away(x < 0));
    return x < 0 ? -AS_R(bits) : AS_R(bits);
}
