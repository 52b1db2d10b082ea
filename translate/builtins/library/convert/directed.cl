//! short ushort int uint long ulong: directed

#include "convert/rounding.h"

// Converts x, in a directed rounding mode, to the float type R, which has R_FRACTION fraction bits
// and is as wide as the integer type R_WORD. The device converts only a number that R holds exactly.
R impl_directed(T x) {
    U magnitude = abs(x);
    int dropped = max(BITS - 1 - R_FRACTION - (int)clz(magnitude), 0);
    U kept = magnitude >> dropped << dropped;
    if (sizeof(R) == 2) kept = min(kept, (U)65504);
    R_WORD bits = AS_R_WORD((R)kept) + (kept != magnitude && rounds_away(x < 0));
    return x < 0 ? -AS_R(bits) : AS_R(bits);
}
