/*!
[config]
kernel_name: k
dimensions: 1
global_size: 1 0 0

[test]
name: the store after the loop runs once, and last
arg_in: 0 buffer int[2] 5 0
arg_out: 0 buffer int[2] 0 5
!*/
// The jumps make a loop whose turns continue from within two nested blocks.
kernel void k(global int *x) {
    int fuel = 6;
    if (0 && fuel-- > 0) goto again;
first:
    if (fuel-- > 0) goto second;
second:
    if (0 && fuel-- > 0) goto first;
again:
    x[1] = x[0];
    switch (0) {
    case 0:
        do {
        default:
            if (fuel-- > 0) goto again;
        } while (fuel-- > 0);
    }
    if (0) if (fuel-- > 0) goto second;
    x[0] = 0;
}
