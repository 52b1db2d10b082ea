//! half float double: copysign nan nextafter

#define SIGN_BIT ((U)((U)1 << (BITS - 1)))
#define QUIET_NAN_BITS AS_U((T)NAN)

T impl_copysign(T x, T y) { return AS_T((U)((AS_U(x) & ~SIGN_BIT) | (AS_U(y) & SIGN_BIT))); }

T impl_nan(U code) { return AS_T((U)((code | QUIET_NAN_BITS) & ~SIGN_BIT)); }

// Counts representable numbers from zero, so that denormals have their place on every device.
static S rank(T x) {
  S magnitude = (S)(AS_U(x) & ~SIGN_BIT);
  return AS_S(x) < 0 ? (S)-magnitude : magnitude;
}

T impl_nextafter(T x, T y) {
  S from = rank(x), to = rank(y);
  T next = AS_T((U)(AS_U(x) + ((from < to) == (from > 0) ? 1 : -1)));
  next = from == 0 ? impl_copysign(AS_T((U)1), y) : next;
  return x != x ? x : y != y | from == to ? y : next;
}
