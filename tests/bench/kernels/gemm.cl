// A group of 16 x 16 computes a tile of 64 x 64, each work-item 4 x 4 of it.
kernel void k(global float *c, global const float *a, global const float *b, int n)
{
    local float left[16][64], right[16][64];
    int x = get_local_id(0), y = get_local_id(1), column = get_group_id(0) * 64, row = get_group_id(1) * 64;
    float sum[4][4] = {{0}};
    for (int t = 0; t < n; t += 16) {
        for (int i = 0; i < 4; i++) {
            left[x][y + 16 * i] = a[(row + y + 16 * i) * n + t + x];
            right[y][x + 16 * i] = b[(t + y) * n + column + x + 16 * i];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int s = 0; s < 16; s++)
            for (int i = 0; i < 4; i++)
                for (int j = 0; j < 4; j++)
                    sum[i][j] += left[s][y * 4 + i] * right[s][x * 4 + j];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            c[(row + y * 4 + i) * n + column + x * 4 + j] = sum[i][j] + NONCE;
}
