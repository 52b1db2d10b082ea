/*!
[config]
kernel_name: k
dimensions: 1
global_size: 4 0 0
local_size: 4 0 0

[test]
name: each work-item keeps what it loaded last
arg_out: 0 buffer int[4] 1093 2186 3279 4372
arg_in: 1 buffer int[4] 1 2 3 4
!*/
kernel void k(global int *out, global const int *in) {
    int i = get_global_id(0), sum = 0, fuel = 6;
    do {
        do {
            int loaded, left = i;
            do loaded = in[i];
            while (left-- > 0);
            sum = sum * 3 + loaded;
        } while (fuel-- > 0);
    } while (fuel-- > 0);
    out[i] = sum;
}
