//! float double: length distance normalize
//! float: fast_length fast_distance fast_normalize

// A sum of squares below TINY may have lost bits to underflow. Multiplying a vector
// by GROW or SHRINK brings a sum that is too small or too large back into range.
#if BITS == 64
#define TINY 0x1p-900
#define GROW 0x1p600
#define SHRINK 0x1p-600
#else
#define TINY 0x1p-100f
#define GROW 0x1p100f
#define SHRINK 0x1p-100f
#endif

static bool in_range(T squares) { return squares >= TINY && squares < INFINITY; }

static V times(V p, T factor) { return __denormal_mul(p, (V)factor); }

T impl_length(V p) {
#if LANES == 1
    return fabs(p);
#else
    T squares = dot(p, p), unit = 1;
    if (!in_range(squares)) {
        unit = squares < TINY ? SHRINK : GROW;
        p = times(p, squares < TINY ? GROW : SHRINK);
        squares = dot(p, p);
    }
    return __denormal_mul(sqrt(squares), unit);
#endif
}

T impl_distance(V p, V q) { return impl_length(__denormal_sub(p, q)); }

static V normalize_out_of_range(V p, bool small) {
    V scaled = times(p, small ? GROW : SHRINK);
    T squares = dot(scaled, scaled);
    // A large vector shrinks last, or its small lanes would underflow on the way.
    T unit = small ? 1 : SHRINK;
    if (small) p = scaled;
    if (squares == INFINITY) {
        p = isinf(p) ? copysign((V)1, p) : p * (T)0;
        squares = dot(p, p);
        unit = 1;
    }
    return times(times(p, rsqrt(squares == 0 ? 1 : squares)), unit);
}

V impl_normalize(V p) {
    T squares = dot(p, p);
    if (!in_range(squares)) return normalize_out_of_range(p, squares < TINY);
    return times(p, rsqrt(squares));
}

T impl_fast_length(V p) { return __raw_sqrt(dot(p, p)); }

T impl_fast_distance(V p, V q) { return impl_fast_length(p - q); }

V impl_fast_normalize(V p) {
    T squares = dot(p, p);
    return p * (squares < FLT_MIN ? 1 : __raw_rsqrt(squares));
}
