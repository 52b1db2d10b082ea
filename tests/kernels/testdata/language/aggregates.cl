// Structs, unions and arrays as values, and their initializers.
/*!
[config]
name: aggregates
clc_version_min: 12

[test]
name: as_values
kernel_name: as_values
arg_out: 0 buffer int[1] 0
arg_in: 0 buffer int[1] -1
arg_in: 1 int 1
arg_in: 2 buffer int[64] repeat 0

[test]
name: initializers
kernel_name: initializers
arg_out: 0 buffer int[1] 0
arg_in: 0 buffer int[1] -1
arg_in: 1 int 1
arg_in: 2 buffer int[64] repeat 0

[test]
name: packed_members
kernel_name: packed_members
arg_out: 0 buffer int[1] 0
arg_in: 0 buffer int[1] -1
arg_in: 1 int 1
arg_in: 2 buffer int[64] repeat 0
!*/

#define EXPECT(holds) do { if (!(holds)) { *failed_line = __LINE__; return; } } while (0)

typedef struct { char tag; int values[3]; float2 at; } item;
typedef struct { item first; struct { short a, b; }; union { uint word; uchar bytes[4]; }; } nested;
typedef struct { int many[100]; global int *where; } large;
typedef struct __attribute__((packed)) { char pad; int numbers[2]; long wide; float4 vector; } tight;

item made(int n) { return (item){n, {n, n + 1, n + 2}, (float2)(n, -n)}; }
item bumped(item it) { it.values[1] += 10; return it; }
int difference(item a, item b) { return a.values[1] - b.values[1]; }
large filled(large l, int n) { for (int i = 0; i < 100; i++) l.many[i] += i * n; return l; }

kernel void as_values(global int *failed_line, int one, global int *scratch)
{
    item a = made(one), b = bumped(a), c;
    EXPECT(a.values[1] == 2 && b.values[1] == 12 && b.at.y == -1 && made(5).values[2 * one] == 7);
    EXPECT((c = a = b).values[1] == 12 && a.values[1] == 12 && difference(bumped(c), c) == 10);
    a = bumped(bumped(a));
    EXPECT((one ? a : made(3)).values[one] == 32 && (!one ? a : made(3)).tag == 3 && (c, a).tag == 1);
    a = (item){a.values[0], {a.values[2], a.values[1], a.tag}};
    EXPECT(a.values[0] == 3 && a.values[1] == 32 && a.values[2] == 1 && a.at.x == 0);
    global item *items = (global item *)scratch;
    items[one] = a;
    items[0] = items[one];
    items[0] = items[one - 1];
    EXPECT(bumped(items[0]).values[1] == 42 && scratch[2] == 32);
    large l = {.where = scratch}, m = filled(l, 2 * one);
    EXPECT(m.many[99 * one] == 198 && l.many[99 * one] == 0 && m.where[2] == 32);
    *failed_line = 0;
}

kernel void initializers(global int *failed_line, int one, global int *scratch)
{
    nested n = {one, 2, 3, 4, 5.0f, 6, 7, 0x0b0a0908};
    EXPECT(n.first.values[2] == 4 && n.first.at.y == 5 && n.b == 7 && n.bytes[one] == 9);
    nested d = {.b = one, 2, .first.values[1] = 3, 4, .first.tag = 5};
    EXPECT(d.a == 0 && d.b == 1 && d.word == 2 && d.first.values[0] == 0 && d.first.values[2] == 4 && d.first.tag == 5);
    int grid[][3] = {{one}, 2, 3, 4, [3][1] = 5, 6, [0] = {[2] = 7}};
    EXPECT(sizeof grid == 48 && grid[0][0] == 0 && grid[0][2] == 7 && grid[one][2] == 4 && grid[2][one] == 0 && grid[3][2] == 6);
    short ranges[8] = {[1 ... 5] = 9, [3] = one, 2};
    EXPECT(ranges[0] == 0 && ranges[2] == 9 && ranges[3 * one] == 1 && ranges[4] == 2 && ranges[5] == 9 && ranges[6] == 0);
    char text[] = "a\tb" "\x41", padded[6] = {"ab"}, rows[][3] = {"xy", "z"};
    EXPECT(sizeof text == 5 && text[3 * one] == 'A' && padded[5 * one] == 0 && rows[one][0] == 'z');
    item pair[] = {made(2), [1].tag = one};
    EXPECT(pair[0].values[2] == 4 && pair[one].tag == 1 && pair[one].values[0] == 0);
    for (int turn = 0; turn < 2 * one; turn++) {
        int fresh[4] = {turn}, *literal = (private int[]){5, 6};
        EXPECT(fresh[2 * one] == 0 && literal[one] == 6);
        fresh[2 * one] = literal[one] = 1;
    }
    *failed_line = 0;
}

kernel void packed_members(global int *failed_line, int one, global int *scratch)
{
    global tight *t = (global tight *)scratch + one;
    t->numbers[one] = 0x11223344;
    t->wide = -2L * one;
    t->vector = (float4)(1, 2, 3, 4);
    t->vector.z += 1;
    EXPECT(sizeof(tight) == 33 && ((global uchar *)scratch)[38] == 0x44 && ((global uchar *)scratch)[42] == 0xfe);
    tight copy = *t;
    copy.numbers[one - 1] = 7;
    t[1] = copy;
    EXPECT(t[1].numbers[0] == 7 && t[1].numbers[one] == 0x11223344 && t[1].wide == -2 && t[1].vector.z == 4 && t[1].pad == 0);
    *failed_line = 0;
}
