//! float double: clamp sign smoothstep

#include "math/real.h"

T impl_clamp(T x, T low, T high) { return fmin(fmax(x, low), high); }

T impl_sign(T x) {
    T magnitude = fabs(unflushed(x)) > 0 ? (T)1 : (T)0;
    return isnan(x) ? 0 : with_sign(magnitude, x);
}

T impl_smoothstep(T low, T high, T x) {
    T t = __raw_min(__raw_max(__denormal_sub(x, low) / __denormal_sub(high, low), (T)0), (T)1);
    return t * t * mad((T)-2, t, (T)3);
}
