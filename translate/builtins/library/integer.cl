//! char uchar short ushort int uint long ulong: abs abs_diff add_sat sub_sat mad_sat hadd rhadd rotate ctz

#define SIGNED ((T)-1 < 0)
#define HIGHEST ((T)((U)-1 >> SIGNED))
#define LOWEST ((T)~HIGHEST)

// The end of a signed type's range that has the sign of x.
static T limit_like(T x) { return (x >> (BITS - 1)) ^ HIGHEST; }

U impl_abs(T x) { return x < 0 ? -(U)x : (U)x; }

U impl_abs_diff(T x, T y) { return (U)max(x, y) - (U)min(x, y); }

T impl_add_sat(T x, T y) {
    if (BITS < 32) return clamp((int)x + (int)y, (int)LOWEST, (int)HIGHEST);
    if (!SIGNED) return x + min(y, (T)~x);
    T sum = (U)x + (U)y;
    return ((x ^ sum) & (y ^ sum)) < 0 ? limit_like(x) : sum;
}

T impl_sub_sat(T x, T y) {
    if (!SIGNED) return max(x, y) - y;
    if (BITS < 32) return clamp((int)x - (int)y, (int)LOWEST, (int)HIGHEST);
    T difference = (U)x - (U)y;
    return ((x ^ y) & (x ^ difference)) < 0 ? limit_like(x) : difference;
}

T impl_mad_sat(T x, T y, T z) {
    if (BITS < 32 && SIGNED) return clamp((int)x * (int)y + (int)z, (int)LOWEST, (int)HIGHEST);
    if (BITS < 32) return min((uint)x * (uint)y + (uint)z, (uint)HIGHEST);
    U low = (U)x * (U)y + (U)z;
    T high = (U)mul_hi(x, y) + (low < (U)z);
    if (!SIGNED) return high != 0 ? HIGHEST : low;
    high += z >> (BITS - 1);
    return high == (T)low >> (BITS - 1) ? (T)low : limit_like(high);
}

T impl_hadd(T x, T y) { return (x & y) + ((x ^ y) >> 1); }

T impl_rhadd(T x, T y) { return (x | y) - ((x ^ y) >> 1); }

T impl_rotate(T x, T count) {
    return (U)x << ((uint)count & (BITS - 1)) | (U)x >> (-(uint)count & (BITS - 1));
}

T impl_ctz(T x) { return popcount((U)(~(U)x & ((U)x - 1))); }
