//! char uchar short ushort int uint long ulong half float double: group_copy

// The work-items of a group share a copy between the address spaces TO and FROM.
void impl_group_copy(TO V *to, const FROM V *from, size_t count, size_t to_stride, size_t from_stride) {
    // One side is local memory, so the count is small.
    uint items = get_local_size(0) * get_local_size(1) * get_local_size(2);
    for (uint i = get_local_linear_id(); i < (uint)count; i += items)
        to[i * to_stride] = from[i * from_stride];
}
