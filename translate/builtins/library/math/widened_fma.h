// fma by way of WIDE, a type in which products of T are exact. WIDE_U is the unsigned integer of its size.
#pragma once

// An inexact sum gets an odd last bit, which keeps it off T's ties.
static T widened_fma(T a, T b, T c) {
  WIDE product = (WIDE)a * (WIDE)b, addend = c, sum = product + addend;
  WIDE from_addend = sum - product, error = (product - (sum - from_addend)) + (addend - from_addend);
  WIDE_U bits = AS_WIDE_U(sum), overshot = (bits ^ AS_WIDE_U(error)) >> (2 * BITS - 1);
  return (T)AS_WIDE(fabs(error) > 0 ? (bits - overshot) | 1 : bits);
}
