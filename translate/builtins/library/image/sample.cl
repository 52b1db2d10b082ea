//! int uint float: read_at_int read_at_float

// Reads through a sampler. Its bits and the image's format are constants in a launch, so most of this folds away.
// A position has three axes, of which IMAGE has the first AXES.

// The values of FILTERING.
#define NO_FILTER 0
#define OWN_FILTER 1
#define DEVICE_FILTER 2
#define DEVICE_FILTER_WHERE_REQUIRED 3

static uint addressing(uint sampler) {
    return sampler & (CLK_ADDRESS_CLAMP_TO_EDGE | CLK_ADDRESS_CLAMP | CLK_ADDRESS_MIRRORED_REPEAT);
}

static V border(read_only IMAGE image) {
    int order = get_image_channel_order(image);
    return (V)(0, 0, 0, (T)(order == CLK_R || order == CLK_RG || order == CLK_RGB || order == CLK_LUMINANCE));
}

static V texel(read_only IMAGE image, uint sampler, int3 at, int layer) {
    int3 inside = max(min(at, __raw_image_size(image) - 1), 0);
    V color = FETCH(image, inside, layer);
    bool outside = (inside.x != at.x) | (AXES > 1 && inside.y != at.y) | (AXES > 2 && inside.z != at.z);
    V beyond = border(image);
    return addressing(sampler) == CLK_ADDRESS_CLAMP && outside ? beyond : color;
}

// Rounds down, to a range that is wider than any image and leaves room to add to.
static int3 whole(float3 at) { return convert_int3(__raw_floor(min(max(at, -2.0f), 0x1p30f))); }

static float3 in_texels(uint sampler, float3 at, int3 size) {
    if (!(sampler & CLK_NORMALIZED_COORDS_TRUE)) return at;
    if (addressing(sampler) == CLK_ADDRESS_REPEAT) at -= __raw_floor(at);
    if (addressing(sampler) == CLK_ADDRESS_MIRRORED_REPEAT) at = fabs(at - 2.0f * __raw_rint(0.5f * at));
    return at * convert_float3(size);
}

static int3 wrapped(uint sampler, int3 at, int3 size) {
    if (addressing(sampler) != CLK_ADDRESS_REPEAT) return at;
    return at < 0 ? at + size : at >= size ? at - size : at;
}

#if FILTERING != NO_FILTER
static bool device_filters(read_only IMAGE image) {
    int type = get_image_channel_data_type(image), order = get_image_channel_order(image);
    // With weights of 8 bits, a sampler misses the value of these by more than a step of the format.
    if (type == CLK_SNORM_INT8 || order == CLK_sRGBA || order == CLK_sBGRA) return false;
    bool required = type == CLK_UNORM_INT8 || type == CLK_HALF_FLOAT;
    return FILTERING == DEVICE_FILTER || (FILTERING == DEVICE_FILTER_WHERE_REQUIRED && required);
}

static float4 sampled(read_only IMAGE image, uint sampler, float3 at, float3 size, float layer) {
    bool normalized = sampler & CLK_NORMALIZED_COORDS_TRUE;
    float3 unit = normalized ? at : __raw_div(at, size);
    sampler |= CLK_NORMALIZED_COORDS_TRUE;
    // The errors of a sampler's eight weights add up to too much between texels of both signs, and at a mirror.
    // It then gets one slice at a time.
    int type = get_image_channel_data_type(image);
    bool one_sign = type == CLK_UNORM_INT8 || type == CLK_UNORM_INT16;
    if (AXES < 3 || (one_sign && addressing(sampler) != CLK_ADDRESS_MIRRORED_REPEAT)) return __raw_image_sample(image, sampler, unit, layer);
    float z = (normalized ? at.z * size.z : at.z) - 0.5f, first = __raw_floor(z), share = z - first;
#define SLICE(centre) __raw_image_sample(image, sampler, (float3)(unit.xy, __raw_div(centre, size.z)), layer)
    return (1.0f - share) * SLICE(first + 0.5f) + share * SLICE(first + 1.5f);
}

static float4 corner(read_only IMAGE image, uint sampler, int3 first, float3 share, int layer, int3 step) {
    float3 weights = step != 0 ? share : 1.0f - share;
    float weight = AXES == 1 ? weights.x : AXES == 2 ? weights.x * weights.y : weights.x * weights.y * weights.z;
    return weight * texel(image, sampler, wrapped(sampler, first + step, __raw_image_size(image)), layer);
}

static float4 filtered(read_only IMAGE image, uint sampler, float3 at, int layer) {
    int3 size = __raw_image_size(image);
    if (device_filters(image)) return sampled(image, sampler, at, convert_float3(size), layer);
    at = in_texels(sampler, at, size) - 0.5f;
    int3 first = whole(at);
    float3 share = at - __raw_floor(at);
#define CORNER(x, y, z) corner(image, sampler, first, share, layer, (int3)(x, y, z))
    float4 color = CORNER(0, 0, 0) + CORNER(1, 0, 0);
    if (AXES > 1) color += CORNER(0, 1, 0) + CORNER(1, 1, 0);
    if (AXES > 2) color += CORNER(0, 0, 1) + CORNER(1, 0, 1) + CORNER(0, 1, 1) + CORNER(1, 1, 1);
    return color;
}
#endif

V impl_read_at_int(read_only IMAGE image, uint sampler, int3 at, int layer, int layers) {
    return texel(image, sampler, at, clamp(layer, 0, layers - 1));
}

V impl_read_at_float(read_only IMAGE image, uint sampler, float3 at, float nearby_layer, int layers) {
    int layer = clamp(whole((float3)__raw_rint(nearby_layer)).x, 0, layers - 1);
#if FILTERING != NO_FILTER
    if (sampler & CLK_FILTER_LINEAR) return filtered(image, sampler, at, layer);
#endif
    int3 size = __raw_image_size(image);
    return texel(image, sampler, wrapped(sampler, whole(in_texels(sampler, at, size)), size), layer);
}
