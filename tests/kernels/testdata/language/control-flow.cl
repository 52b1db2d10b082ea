// Loops, switches and gotos of every shape.
/*!
[config]
name: control-flow
clc_version_min: 12

[test]
name: loops
kernel_name: loops
arg_out: 0 buffer int[1] 0
arg_in: 0 buffer int[1] -1
arg_in: 1 int 1
arg_in: 2 buffer int[64] repeat 0

[test]
name: switches
kernel_name: switches
arg_out: 0 buffer int[1] 0
arg_in: 0 buffer int[1] -1
arg_in: 1 int 1
arg_in: 2 buffer int[64] repeat 0

[test]
name: gotos
kernel_name: gotos
arg_out: 0 buffer int[1] 0
arg_in: 0 buffer int[1] -1
arg_in: 1 int 1
arg_in: 2 buffer int[64] repeat 0
!*/

#define EXPECT(holds) do { if (!(holds)) { *failed_line = __LINE__; return; } } while (0)

int falling(int n)
{
    int trace = 0;
    switch (n) {
        int unreached;
    case 0: trace += 1;
    default: trace += 10;
    case 1: case 2: unreached = 100; trace += unreached; break;
    case 3 ... 5: if (n == 4) break; trace += 1000;
    case -1: { trace += 10000; }
    }
    return trace;
}

int wide_switch(long n) { switch (n) { case 1: return 1; case 0x100000001L: return 2; case -1: return 3; } return 4; }

int into_branches(int n)
{
    int trace = 0;
    switch (n) {
    case 0:
        if (trace == 0) {
    case 1: trace += 1;
        } else {
    case 2: trace += 10;
        }
        for (trace += 100; trace < 2000; trace += 1000) {
            if (trace == 110) continue;
    case 3: trace += 2;
            if (n == 1) break;
        }
        trace += 10000;
    }
    return trace;
}

int two_entries(int n)
{
    int trace = 0;
    if (n & 1) goto odd;
even:
    trace = trace * 3 + 1;
    if (--n <= 0) return trace;
odd:
    trace = trace * 3 + 2;
    if (--n > 0) goto even;
    return -trace;
}

int find(int wanted)
{
    int i, j;
    for (i = 0; i < 4; i++)
        for (j = 0; j < 4; j++)
            switch (i * j == wanted) { case 1: goto found; default: continue; }
    return -1;
found:
    return 10 * i + j;
}

#define TRY(x) ({ int checked = (x); if (checked < 0) goto failed; checked; })
#define HALVINGS(x) ({ __label__ again; int left = (x), count = 0; again: if (left >>= 1) { count++; goto again; } count; })
int both(int a, int b) { return TRY(find(a)) + TRY(find(b)); failed: return -7; }

kernel void loops(global int *failed_line, int one, global int *scratch)
{
    int trace = 0, i = 0;
    do { if (++i == 2) continue; trace += i; } while (i < 4 * one);
    EXPECT(trace == 8);
    do { if (one) continue; trace = 0; } while (0);
    do { if (one) break; trace = 0; } while (0);
    while (i--) { if (i == one) break; switch (i) { case 3: continue; case 2: break; } trace += 100; }
    EXPECT(trace == 108 && i == 1);
    for (int i = 0, j = 10; i < j; i += one, j--) { int i = 1000; trace += i; }
    for (;;) if (++i > 5 * one) break;
    EXPECT(trace == 5108 && i == 6);
    *failed_line = 0;
}

kernel void switches(global int *failed_line, int one, global int *scratch)
{
    EXPECT(falling(one - 1) == 111 && falling(2 * one) == 100 && falling(9 * one) == 110);
    EXPECT(falling(3 * one) == 11000 && falling(4 * one) == 0 && falling(-one) == 10000);
    EXPECT(wide_switch(one) == 1 && wide_switch(0x100000000L + one) == 2 && wide_switch(-one) == 3 && wide_switch(0xffffffffL * one) == 4);
    switch ((uchar)(255 * one)) { case -1: EXPECT(0); case 255: break; default: EXPECT(0); }
    EXPECT(into_branches(one - 1) == 12105 && into_branches(one) == 10103 && into_branches(2 * one) == 12112);
    EXPECT(into_branches(3 * one) == 12004 && into_branches(4 * one) == 0);
    *failed_line = 0;
}

kernel void gotos(global int *failed_line, int one, global int *scratch)
{
    EXPECT(two_entries(3 * one) == -23 && two_entries(4 * one) == -50 && two_entries(one - 1) == 1);
    EXPECT(find(6 * one) == 23 && find(5 * one) == -1);
    EXPECT(both(one, 9) == 44 && both(one, 5) == -7 && HALVINGS(40 * one) + HALVINGS(one) == 5);
    int turns = 0;
    goto inside;
    while (turns < 5 * one) {
        int kept[2];
        turns += kept[one] - 6;
    inside:
        kept[one] = 7;
        if (++turns == 3) break;
    }
    EXPECT(turns == 3);
    *failed_line = 0;
}
