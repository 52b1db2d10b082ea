//! float double: saturate

// Truncates x to the integer type R, whose range is from the float R_LOWEST to R_HIGHEST. NaN gives 0.
R impl_saturate(T x) {
    T beyond = (T)(R_HIGHEST / 2 + 1) * 2;
    R truncated = max(x, (T)R_LOWEST);
    if (R_LOWEST != 0 && isnan(x)) truncated = 0;
    return x >= beyond ? (R)R_HIGHEST : truncated;
}
