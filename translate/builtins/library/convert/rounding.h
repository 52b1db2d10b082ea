#pragma once

// The values of ROUNDING.
#define RTE 1
#define RTZ 2
#define RTP 3
#define RTN 4

// Whether a directed mode rounds an inexact number of this sign away from zero.
static bool rounds_away(bool negative) { return ROUNDING == (negative ? RTN : RTP); }
