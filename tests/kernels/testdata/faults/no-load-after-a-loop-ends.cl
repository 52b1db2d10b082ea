// The turn that a loop does not take loads nothing, also where all work-items would load from one address.
/*!
[config]
name: no-load-after-a-loop-ends
dimensions: 1
global_size: 4 0 0
local_size: 4 0 0

[test]
name: far_steps
kernel_name: far_steps
arg_out: 0 buffer int[4] 7 7 7 7
arg_in: 1 buffer int[1] 7
arg_in: 2 int 1

[test]
name: counts_down
kernel_name: counts_down
arg_out: 0 buffer int[4] 12 12 12 12
arg_in: 1 buffer int[2] 7 5
arg_in: 2 int 2

[test]
name: tables
kernel_name: tables
arg_out: 0 buffer int[4] 36 36 36 36
arg_in: 1 int 4

[test]
name: list
kernel_name: list
arg_out: 0 buffer int[4] 3 3 3 3
arg_in: 1 buffer ulong[4] 0 0 0 0
!*/

kernel void far_steps(global int *out, global const int *in, int n)
{
    int sum = 0;
    for (long i = 0; i < n; i++)
        sum += in[i << 44];
    out[get_global_id(0)] = sum;
}

kernel void counts_down(global int *out, global const int *in, int n)
{
    int sum = 0;
    for (int i = n - 1; i >= 0; i--)
        sum += in[(uint)i];
    out[get_global_id(0)] = sum;
}

constant int words[] = {1, 2, 3, 4};
constant uchar bytes[] = {5, 6, 7, 8};

kernel void tables(global int *out, int n)
{
    int sum = 0;
    for (int i = n - 1; i >= 0; i--)
        sum += words[(uint)i] + bytes[(uint)i];
    out[get_global_id(0)] = sum;
}

struct node {
    global struct node *next;
    int value;
};

kernel void list(global int *out, global ulong *room)
{
    global struct node *nodes = (global struct node *)room;
    if (get_global_id(0) == 0) {
        nodes[0] = (struct node){nodes + 1, 1};
        nodes[1] = (struct node){0, 2};
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    int sum = 0;
    for (global struct node *at = nodes; at; at = at->next)
        sum += at->value;
    out[get_global_id(0)] = sum;
}
