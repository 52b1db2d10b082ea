// The GNU and Clang extensions that kernels use.
/*!
[config]
name: extensions
clc_version_min: 12

[test]
name: overloads
kernel_name: overloads
arg_out: 0 buffer int[1] 0
arg_in: 0 buffer int[1] -1
arg_in: 1 int 1
arg_in: 2 buffer int[64] repeat 0

[test]
name: expressions
kernel_name: expressions
arg_out: 0 buffer int[1] 0
arg_in: 0 buffer int[1] -1
arg_in: 1 int 1
arg_in: 2 buffer int[64] repeat 0

[test]
name: builtins
kernel_name: builtins
arg_out: 0 buffer int[1] 0
arg_in: 0 buffer int[1] -1
arg_in: 1 int 1
arg_in: 2 buffer int[64] repeat 0
!*/

#define EXPECT(holds) do { if (!(holds)) { *failed_line = __LINE__; return; } } while (0)

#define OVERLOAD __attribute__((overloadable))
#define LARGER(a, b) ({ __typeof__(a) x = (a); __auto_type y = (b); x > y ? x : y; })
OVERLOAD int kind(int x) { return 1; }
OVERLOAD int kind(float x) { return 2; }
OVERLOAD int kind(float4 x) { return 3; }
OVERLOAD int kind(global const int *x) { return 4; }
OVERLOAD int kind(int *x) { return 5; }
static inline int thrice(int x) { return 3 * x; }
enum colour { RED = -1, GREEN, BLUE = GREEN + 5 };
#pragma pack(push, 2)
typedef struct { char a; int b; } snug;
#pragma pack(pop)

kernel void overloads(global int *failed_line, int one, global int *scratch)
{
    EXPECT(kind((char)one) == 1 && kind(1.0f) == 2 && kind((float4)0) == 3 && kind(scratch) == 4 && kind(&one) == 5);
    EXPECT(_Generic(one + 1u, int: 1, uint: 2, default: 3) == 2 && _Generic(scratch, global int *: 1, default: 0));
    *failed_line = 0;
}

kernel void expressions(global int *failed_line, int one, global int *scratch)
{
    int n = one;
    EXPECT(LARGER(n++, thrice(one)) == 3 && n == 2 && ({ snug s = {1, n}; s; }).b == 2);
    enum colour c = BLUE * one;
    EXPECT(c == 5 && sizeof(snug) == 6 && __builtin_offsetof(snug, b) == 2 && sizeof n++ == 4 && n == 2);
    int spaced __attribute__((aligned(64))) = one;
    EXPECT((size_t)&spaced % 64 == 0);
    *failed_line = 0;
}

kernel void builtins(global int *failed_line, int one, global int *scratch)
{
    EXPECT(__builtin_clz(one) == 31 && __builtin_ctzl(256L * one) == 8 && __builtin_popcount(-one) == 32);
    EXPECT(__builtin_bswap32(0x01020304 * one) == 0x04030201 && __builtin_rotateright32(one, 1) == 0x80000000u);
    EXPECT(__builtin_expect(one, 0) && __builtin_fabsf(-one) == 1 && !__builtin_constant_p(scratch[0]) && __builtin_constant_p(2 + 2));
    int words[4] = {one, 2, 3, 4};
    __builtin_memset(scratch, 0x11 * one, 11 * one);
    __builtin_memcpy(scratch, words, 4);
    __builtin_memset(words + 3, 0, 4);
    __builtin_memcpy(words, (global char *)scratch + 9, 5 * one);
    EXPECT(scratch[0] == 1 && scratch[2] == 0x111111 && words[0] == 0x1111 && words[1] == 0 && words[2] == 3 && !words[3]);
    int4 v = (int4)(one, 2, 3, 4);
    EXPECT(all(__builtin_shufflevector(v, -v, 7, 0) == (int2)(-4, 1)) && __builtin_convertvector(v, float4).w == 4);
    *failed_line = 0;
}
