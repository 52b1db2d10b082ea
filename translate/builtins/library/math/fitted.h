// The generated constants and polynomials for T.
#pragma once

#if BITS == 64
#include "math/fitted_double.h"
#else
#include "math/fitted_float.h"
#endif
