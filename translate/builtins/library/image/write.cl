//! int uint: fit_channel

// Saturates an integer to an image's channel: Vulkan leaves the result of an overflow open.
T impl_fit_channel(T x, int channel_type) {
    switch (channel_type) {
    case CLK_SIGNED_INT8: return clamp((int)x, CHAR_MIN, CHAR_MAX);
    case CLK_SIGNED_INT16: return clamp((int)x, SHRT_MIN, SHRT_MAX);
    case CLK_UNSIGNED_INT8: return min((uint)x, (uint)UCHAR_MAX);
    case CLK_UNSIGNED_INT16: return min((uint)x, (uint)USHRT_MAX);
    }
    return x;
}
