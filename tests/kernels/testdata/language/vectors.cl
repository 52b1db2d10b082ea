// Literals, components and operators of vectors.
/*!
[config]
name: vectors
clc_version_min: 12

[test]
name: literals
kernel_name: literals
arg_out: 0 buffer int[1] 0
arg_in: 0 buffer int[1] -1
arg_in: 1 int 1
arg_in: 2 buffer int[64] repeat 0

[test]
name: components
kernel_name: components
arg_out: 0 buffer int[1] 0
arg_in: 0 buffer int[1] -1
arg_in: 1 int 1
arg_in: 2 buffer int[64] repeat 0

[test]
name: in_memory
kernel_name: in_memory
arg_out: 0 buffer int[1] 0
arg_in: 0 buffer int[1] -1
arg_in: 1 int 1
arg_in: 2 buffer int[64] repeat 0

[test]
name: operators
kernel_name: operators
arg_out: 0 buffer int[1] 0
arg_in: 0 buffer int[1] -1
arg_in: 1 int 1
arg_in: 2 buffer int[64] repeat 0

[test]
name: reinterpretation
kernel_name: reinterpretation
arg_out: 0 buffer int[1] 0
arg_in: 0 buffer int[1] -1
arg_in: 1 int 1
arg_in: 2 buffer int[64] repeat 0
!*/

#define EXPECT(holds) do { if (!(holds)) { *failed_line = __LINE__; return; } } while (0)

int3 rotated(int3 v) { return v.yzx; }
int4 counted(int *calls) { return ++*calls; }

kernel void literals(global int *failed_line, int one, global int *scratch)
{
    int4 v = (int4)(one, 2, 3, 4);
    int8 joined = (int8)(v.w, v.xyz, (int2)(7), 8.9f, 'a'), braced = {v, v.hi, 0, one};
    EXPECT(all(joined == (int8)(4, 1, 2, 3, 7, 7, 8, 97)) && all(braced == (int8)(1, 2, 3, 4, 3, 4, 0, 1)));
    EXPECT(all((uchar4)(257 * one) == (uchar4)1) && all((float2)one == 1.0f) && (int2)(one, 5).y == 5);
    int calls = 0;
    EXPECT(all((int4)(++calls) == 1) && counted(&calls).w == 2 && calls == 2);
    EXPECT(all((int2)(bool)one == -1) && all(v + (bool)one == v + 1));
    *failed_line = 0;
}

kernel void components(global int *failed_line, int one, global int *scratch)
{
    int8 v = (int8)(0, one, 2, 3, 4, 5, 6, 7);
    EXPECT(all(v.odd.hi == (int2)(5, 7)) && all(v.s7700.even == (int2)(7, 0)) && v.lo.wzyx.y == 2);
    v.even.lo = v.s76;
    v.s57 += 10;
    v.hi.x++;
    EXPECT(all(v == (int8)(7, 1, 6, 3, 5, 15, 6, 17)));
    v.s01 = v.s10;
    EXPECT(v.s0 == 1 && v.s1 == 7 && v[one] == 7 && (v + 1)[2 * one] == 7);
    v[3 * one] *= 4;
    v.hi[one] = -1;
    EXPECT(all(v == (int8)(1, 7, 6, 12, 5, -1, 6, 17)));
    int3 three = rotated(v.s012);
    three.hi = (int2)(40, 50);
    EXPECT(all(three == (int3)(7, 6, 40)) && three.even.y == 40);
    *failed_line = 0;
}

kernel void in_memory(global int *failed_line, int one, global int *scratch)
{
    global int4 *quads = (global int4 *)scratch;
    quads[one].wy = (int2)(4, 2);
    quads[one][2 * one] = 3;
    quads[one].xz += 10;
    EXPECT(scratch[4] == 10 && scratch[5] == 2 && scratch[6] == 13 && scratch[7] == 4 && scratch[8] == 0);
    global int3 *triples = (global int3 *)scratch;
    EXPECT(all(triples[one].zyx == (int3)(13, 2, 10)) && all(quads[one].odd == (int2)(2, 4)));
    local short4 shared[2];
    shared[one] = 1;
    shared[one].zx = (short2)(-3, 9);
    EXPECT(all(shared[one] == (short4)(9, 1, -3, 1)));
    *failed_line = 0;
}

kernel void operators(global int *failed_line, int one, global int *scratch)
{
    char4 c = (char4)(127, -128, 1, 0) * (char)one;
    EXPECT(all(c + (char)1 == (char4)(-128, -127, 2, 1)) && all(-c == (char4)(-127, -128, -1, 0)));
    EXPECT(all(c << 9 * one == (char4)(-2, 0, 2, 0)) && all(c >> (uint4)(1, 7, 8, 0) == (char4)(63, -1, 1, 0)));
    EXPECT(all((c > (char)0) == (char4)(-1, 0, -1, 0)) && all(!c == (char4)(0, 0, 0, -1)));
    EXPECT(all((c && c.wzyx) == (char4)(0, -1, -1, 0)) && all((c || (char)0) == (char4)(-1, -1, -1, 0)));
    EXPECT(all((c ? (char)5 : (char)6) == (char4)(6, 5, 6, 6)));
    float2 f = (float2)(one, -2);
    EXPECT(all((f < 0 ? -f : f * 3 + 1) == (float2)(4, 2)) && all((one ? f : 0) == f));
    ulong2 u = (ulong2)(0, one);
    EXPECT(all((u-- == 0) == (long2)(-1, 0)) && all(u / 2 == (ulong2)(LONG_MAX, 0)) && sizeof(u < u) == 16);
    *failed_line = 0;
}

kernel void reinterpretation(global int *failed_line, int one, global int *scratch)
{
    uint word = 0x04030201 * one;
    EXPECT(all(as_uchar4(word) == (uchar4)(1, 2, 3, 4)) && as_uint(as_ushort2(word).yx) == 0x02010403);
    EXPECT(as_ulong((uint2)(word, 5)) == 0x504030201UL && as_float(0x3f800000 * one) == 1.0f);
    EXPECT(all(as_uchar3(word) == (uchar3)(1, 2, 3)) && as_short8((uint4)(0, 0, 0, word)).s7 == 0x0403);
    *failed_line = 0;
}
