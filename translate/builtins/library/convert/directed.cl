//! short ushort int uint long ulong: directed

#include "convert/rounding.h"

// Converts x, in a directed rounding mode, to the float type R, which has R_FRACTION fraction bits
// and is as wide as the integer type R_WORD.
R impl_directed(T x) {
    U magnitude = abs(x);
    // Rounding up gives the float after the one that the number before rounds down to.
    bool up = rounds_away(x < 0) & magnitude > (U)2 << R_FRACTION;
    magnitude -= up;
    if (sizeof(R) == 2) magnitude = min(magnitude, (U)65504);
    // The leading bit, shifted so, clears the first bit that R drops: the nearest float is then the one below.
    R below = magnitude & ~(magnitude >> (R_FRACTION + 1));
    R_WORD sign = (R_WORD)1 << (8 * sizeof(R) - 1);
    // A number as wide as R has its sign in the right place.
    sign = (T)-1 < 0 && sizeof(T) == sizeof(R) ? x & sign : x < 0 ? sign : 0;
    return AS_R((R_WORD)(AS_R_WORD(below) + up | sign));
}
