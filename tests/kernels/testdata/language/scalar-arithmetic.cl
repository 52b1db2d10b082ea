// Promotions, conversions and operators on scalars whose values are known only at run time.
/*!
[config]
name: scalar-arithmetic
clc_version_min: 12

[test]
name: promotions
kernel_name: promotions
arg_out: 0 buffer int[1] 0
arg_in: 0 buffer int[1] -1
arg_in: 1 int 1
arg_in: 2 buffer int[64] repeat 0

[test]
name: assignments
kernel_name: assignments
arg_out: 0 buffer int[1] 0
arg_in: 0 buffer int[1] -1
arg_in: 1 int 1
arg_in: 2 buffer int[64] repeat 0

[test]
name: truth
kernel_name: truth
arg_out: 0 buffer int[1] 0
arg_in: 0 buffer int[1] -1
arg_in: 1 int 1
arg_in: 2 buffer int[64] repeat 0

[test]
name: floats
kernel_name: floats
arg_out: 0 buffer int[1] 0
arg_in: 0 buffer int[1] -1
arg_in: 1 int 1
arg_in: 2 buffer int[64] repeat 0
!*/

#define EXPECT(holds) do { if (!(holds)) { *failed_line = __LINE__; return; } } while (0)

kernel void promotions(global int *failed_line, int one, global int *scratch)
{
    uchar big = 200 * one;
    char negative = -100 * one;
    ushort wide = 65535 * one;
    EXPECT(big + big == 400 && (uchar)(big + big) == 144);
    EXPECT(negative * 2 == -200 && ~big == -201 && -wide == -65535);
    EXPECT(negative < big && !(negative < (uint)big) && (long)negative < (uint)big);
    EXPECT((ulong)negative == 0xffffffffffffff9cUL && (ulong)(uint)negative == 0xffffff9cUL);
    EXPECT((one ? negative : 1u) == 0xffffff9cu);
    EXPECT(big << 4 == 3200 && negative >> 2 == -25 && (uint)negative >> 28 == 15);
    EXPECT(one << (33 * one) == 2 && (long)one << (33 * one) == 0x200000000L && big << (9L * one) == 102400);
    EXPECT(negative / 7 == -14 && negative % 7 == -2 && 100 % (-7 * one) == 2);
    *failed_line = 0;
}

kernel void assignments(global int *failed_line, int one, global int *scratch)
{
    uchar c = 250 * one;
    EXPECT((c += 10) == 4 && c-- == 4 && --c == 2 && (c -= 3) == 255 && ++c == 0);
    c = 200;
    c /= -2 * one;
    EXPECT(c == 156);
    short s = -5 * one;
    s >>= 1;
    s *= 2.5f;
    EXPECT(s == -7);
    int i = 7 * one, j;
    i %= 4u;
    i <<= 2L;
    EXPECT(i == 12 && (j = c = 258 * one) == 2 && j == 2);
    float f = one;
    EXPECT(f++ == 1 && f == 2 && (f -= 0.5f) == 1.5f && (f /= 2) == 0.75f);
    int n = 0;
    scratch[n++] += 5;
    scratch[n++]--;
    scratch[0] += scratch[2]++ + 1;
    EXPECT(n == 2 && scratch[0] == 6 && scratch[1] == -1 && scratch[2] == 1);
    *failed_line = 0;
}

kernel void truth(global int *failed_line, int one, global int *scratch)
{
    bool b = 256 * one, from_float = 0.25f * one, from_pointer = scratch;
    EXPECT(b == 1 && from_float + from_pointer == 2 && (float)b == 1.0f);
    b += 2;
    EXPECT(b == 1 && (b ^= 1) == 0 && b++ == 0 && b++ == 1 && b == 1);
    EXPECT(!(bool)(-0.0f * one) && (bool)(NAN * one) && !!(0x100000000L * one) == 1);
    int calls = 0;
    EXPECT((one || calls++) && !(!one && calls++) && calls == 0);
    EXPECT((one && ++calls) + (!one || ++calls) == 2 && calls == 2);
    EXPECT((calls++ ?: 9) == 2 && (calls - 3 ?: 9) == 9 && (calls++, calls) == 4);
    bool flags[3] = {one, 0, 7};
    flags[one] = !flags[one];
    EXPECT(flags[0] + flags[1] + flags[2] == 3);
    *failed_line = 0;
}

kernel void floats(global int *failed_line, int one, global int *scratch)
{
    float f = -2.75f * one;
    EXPECT((int)f == -2 && (char)f == -2 && (long)(f * 0x1p40f) == -3023656976384L && (uint)(-f * 0x1p30f) == 2952790016u);
    EXPECT((float)(16777217 * one) == 16777216.0f && (float)(0xffffffffu * one) == 0x1p32f);
    EXPECT((float)(0x8000008000000001UL * one) == 0x1.000002p63f && (float)(char)(255 * one) == -1);
    EXPECT(as_uint(-(0.0f * one)) == 0x80000000u && f * 2 - 1 == -6.5f && 1 - f * 2 == 6.5f);
    float nan = NAN * one;
    EXPECT(nan != nan && !(nan == nan) && !(nan < 0) && !(nan >= 0) && !!nan);
    *failed_line = 0;
}
