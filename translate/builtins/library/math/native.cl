//! float: native_cos native_divide native_exp native_exp2 native_exp10 native_log native_log2 native_log10
//! float: native_powr native_recip native_rsqrt native_sin native_sqrt native_tan

T impl_native_cos(T x) { return __raw_cos(x); }
T impl_native_sin(T x) { return __raw_sin(x); }
T impl_native_tan(T x) { return __raw_div(__raw_sin(x), __raw_cos(x)); }
T impl_native_divide(T x, T y) { return __raw_div(x, y); }
T impl_native_recip(T x) { return __raw_div(1.0f, x); }
T impl_native_sqrt(T x) { return __raw_sqrt(x); }
T impl_native_rsqrt(T x) { return __raw_rsqrt(x); }
T impl_native_exp(T x) { return __raw_exp2(x * M_LOG2E_F); }
T impl_native_exp2(T x) { return __raw_exp2(x); }
T impl_native_exp10(T x) { return __raw_exp2(x * (M_LN10_F * M_LOG2E_F)); }
T impl_native_log(T x) { return __raw_log2(x) * M_LN2_F; }
T impl_native_log2(T x) { return __raw_log2(x); }
T impl_native_log10(T x) { return __raw_log2(x) * (M_LN2_F * M_LOG10E_F); }
T impl_native_powr(T x, T y) { return __raw_exp2(y * __raw_log2(x)); }
