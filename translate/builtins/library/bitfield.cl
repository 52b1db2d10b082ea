//! char uchar short ushort int uint long ulong: bitfield_insert bitfield_extract_signed bitfield_extract_unsigned

static U low_bits(uint count) { return count >= BITS ? (U)-1 : ((U)1 << count) - 1; }

T impl_bitfield_insert(T base, T insert, uint offset, uint count) {
  return bitselect((U)base, (U)((U)insert << offset), (U)(low_bits(count) << offset));
}

U impl_bitfield_extract_unsigned(T base, uint offset, uint count) { return (U)base >> offset & low_bits(count); }

S impl_bitfield_extract_signed(T base, uint offset, uint count) {
  return count == 0 ? 0 : (S)((U)base << (BITS - offset - count)) >> (BITS - count);
}
