// Pointer arithmetic, pointers in memory, and constant tables that hold addresses.
/*!
[config]
name: pointers
clc_version_min: 12

[test]
name: arithmetic
kernel_name: arithmetic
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
name: constants
kernel_name: constants
arg_out: 0 buffer int[1] 0
arg_in: 0 buffer int[1] -1
arg_in: 1 int 1
arg_in: 2 buffer int[64] repeat 0
!*/

#define EXPECT(holds) do { if (!(holds)) { *failed_line = __LINE__; return; } } while (0)

constant int primes[] = {2, 3, 5, 7};
constant int squares[] = {1, 4, 9, 16};
constant int *constant tables[] = {primes, &squares[1], 0};
constant struct entry { constant char *name; float2 at; constant struct entry *next; } entries[] = {
    {"first", (float2)(1, 2) * 2, &entries[1]},
    {"second" + 3, 1.0f / 4, 0},
};

typedef struct node { struct node *next; int value; } node;
void exchange(global int **a, global int **b) { global int *t = *a; *a = *b; *b = t; }
int sum_row(int rows[][3], int row) { return rows[row][0] + *(*(rows + row) + 1) + 2[rows[row]]; }

kernel void arithmetic(global int *failed_line, int one, global int *scratch)
{
    global int *p = scratch + 10 * one, *q = &scratch[3];
    EXPECT(p - q == 7 && q - p == -7 && p > q && q <= p && p != q && p - 7u == q && p + (char)-7 == q);
    *p-- = 1;
    *--p = 2;
    p -= one;
    p[-one] = 3;
    EXPECT(scratch[10] == 1 && scratch[8] == 2 && scratch[6] == 3 && p == scratch + 7);
    EXPECT((uintptr_t)p - (uintptr_t)q == 16 && *(global int *)((uintptr_t)q + 12) == 3 && (global void *)q + 16 == p);
    int rows[2][3] = {{1, 2, 3}, {4, 5, 6}}, (*row)[3] = rows + one;
    EXPECT(sum_row(rows, one) == 15 && (*row)[2] == 6 && row - rows == 1 && &rows[1][one] - rows[0] == 4);
    local int shared[4];
    local int *l = one ? shared : 0;
    EXPECT(l && l != 0 && &shared[3] - l == 3 && !(one ? (local int *)0 : l));
    *failed_line = 0;
}

kernel void in_memory(global int *failed_line, int one, global int *scratch)
{
    global int *a = scratch, *b = scratch + 4, *both[2] = {a, b};
    exchange(&a, &both[one]);
    *a = 5;
    *both[one] = 6;
    EXPECT(scratch[4] == 5 && scratch[0] == 6);
    node nodes[3];
    for (int i = 0; i < 3; i++)
        nodes[i] = (node){i < 2 * one ? &nodes[i + 1] : 0, i + 1};
    int digits = 0;
    for (node *n = nodes; n; n = n->next)
        digits = 10 * digits + n->value;
    EXPECT(digits == 123);
    *failed_line = 0;
}

kernel void constants(global int *failed_line, int one, global int *scratch)
{
    constant short own[] = {-1, -2};
    EXPECT(tables[one - 1][3] == 7 && tables[one][-one] == 1 && !tables[2 * one] && own[one] == -2);
    constant struct entry *e = &entries[one - 1];
    EXPECT(e->name[1] == 'i' && e->at.y == 4 && e->next->name[0] == 'o' && e->next->at.x == 0.25f && !e->next->next);
    constant char odd[] = {1}, words[] = {2, 0, 0, 0, 3, 0, 0, 0};
    EXPECT(odd[one - 1] == 1 && ((constant int *)words)[one] == 3);
    EXPECT("abc"[one] == 'b' && __func__[one] == 'o' && sizeof __func__ == 10);
    const uint table[] = {10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29};
    const uint *inside = table + 3;
    EXPECT(table[19 * one] == 29 && inside[one] == 14 && &table[5] - inside == 2);
    int2 only_read[8][4] = {[2] = {1, (int2)(2, 3)}, [7][3] = 4};
    EXPECT(only_read[2 * one][one].y == 3 && only_read[7][3 * one][one] == 4 && only_read[one][one].x == 0);
    *failed_line = 0;
}
