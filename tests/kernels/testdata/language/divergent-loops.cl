// What a loop loads in its last turn survives, although neighbouring work-items go on for longer.
/*!
[config]
name: divergent-loops

[test]
name: last_load
kernel_name: last_load
dimensions: 1
global_size: 8 0 0
local_size: 8 0 0
arg_out: 0 buffer uint[8] 10 11 10 11 10 11 10 11
arg_in: 1 buffer uint[4] 10 11 12 13

[test]
name: search
kernel_name: search
dimensions: 1
global_size: 8 0 0
local_size: 8 0 0
arg_out: 0 buffer uint[8] 9 9 9 4 4 7 7 7
arg_in: 1 buffer uint[8] 1 0 9 2 4 0 3 7
!*/

kernel void last_load(global uint *out, global const uint *in)
{
    uint i = get_global_id(0), n = i & 3, last;
    do
        last = in[n];
    while (n-- > (i & 1));
    out[i] = last;
}

kernel void search(global uint *out, global const uint *restrict in)
{
    uint i = get_global_id(0);
    while (in[i] < 4)
        i++;
    out[get_global_id(0)] = in[i];
}
