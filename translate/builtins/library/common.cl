//! float double: clamp degrees radians mix sign smoothstep step

#if BITS == 64
#define LITERAL(digits) digits
#else
#define LITERAL(digits) digits##f
#endif

T impl_clamp(T x, T low, T high) { return fmin(fmax(x, low), high); }

T impl_degrees(T x) { return x * LITERAL(57.295779513082320877); }

T impl_radians(T x) { return x * LITERAL(0.017453292519943295769); }

T impl_mix(T x, T y, T share) { return mad(y - x, share, x); }

T impl_sign(T x) {
    U sign = AS_U(x) & (U)1 << (BITS - 1);
    T magnitude = AS_U(x) != sign;
    return isnan(x) ? 0 : AS_T(AS_U(magnitude) | sign);
}

T impl_smoothstep(T low, T high, T x) {
    T t = min(max((x - low) / (high - low), (T)0), (T)1);
    return t * t * mad((T)-2, t, (T)3);
}

T impl_step(T edge, T x) { return x < edge ? (T)0 : (T)1; }
