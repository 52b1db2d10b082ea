//! float double: narrow

#include "convert/rounding.h"

#define FRACTION (BITS == 64 ? 52 : 23)
#define BIAS (BITS == 64 ? 1023 : 127)
#define R_BIAS (R_BITS == 32 ? 127 : 15)
#define R_INFINITY ((2u * R_BIAS + 1) << R_FRACTION)

// Gives the bits of x rounded to a float of R_BITS bits. Integer arithmetic keeps every denormal.
uint impl_narrow(T x) {
    bool negative = AS_S(x) < 0;
    U magnitude = AS_U(x) & (U)-1 >> 1;
    int field = magnitude >> FRACTION;
    U fraction = magnitude & (((U)1 << FRACTION) - 1);
    U significand = fraction | (U)min(field, 1) << FRACTION;

    int exponent = field - BIAS + R_BIAS;
    int dropped = clamp(FRACTION - R_FRACTION + 1 - exponent, FRACTION - R_FRACTION, BITS - 1);
    uint bits = ((uint)max(exponent - 1, 0) << R_FRACTION) + (uint)(significand >> dropped);
    U rest = significand << (BITS - dropped);
    if (exponent > 2 * R_BIAS) {
        bits = R_INFINITY - 1;
        rest = (U)-1;
    }

    if (ROUNDING == RTE) bits += (rest | (bits & 1)) > (U)1 << (BITS - 1);
    else bits += rest != 0 && rounds_away(negative);
    if (field > 2 * BIAS) bits = R_INFINITY | (uint)(fraction != 0) << (R_FRACTION - 1);
    return bits | (uint)negative << (R_BITS - 1);
}
