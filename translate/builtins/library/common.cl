//! float double: clamp sign smoothstep

T impl_clamp(T x, T low, T high) { return fmin(fmax(x, low), high); }

T impl_sign(T x) {
    U sign = AS_U(x) & (U)1 << (BITS - 1);
    T magnitude = AS_U(x) != sign;
    return isnan(x) ? 0 : AS_T(AS_U(magnitude) | sign);
}

T impl_smoothstep(T low, T high, T x) {
    T t = __raw_min(__raw_max(__denormal_sub(x, low) / __denormal_sub(high, low), (T)0), (T)1);
    return t * t * mad((T)-2, t, (T)3);
}
