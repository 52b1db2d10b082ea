#pragma OPENCL EXTENSION cl_khr_byte_addressable_store : enable
#pragma OPENCL FP_CONTRACT OFF
#pragma pack(push, 1)
typedef struct { char tag; int value; } Packed;
#pragma pack(pop)

constant char name[] = "a\tb" "c";
int elsewhere(int);

kernel __attribute__((reqd_work_group_size(64, 1, 1))) void stored(global float *out, global const Packed *in) {
	local int shared<:64:>;
	size_t i = get_local_id(0);
	shared[i] = elsewhere(in[i].value) << SCALE;
	barrier(CLK_LOCAL_MEM_FENCE);
	float4 sum = (float4)(0x1p-2f, 'a', NAN, name[i & 3]);
#pragma unroll 2
	for (int k = 0; k < in->tag; k++)
		sum.xy = sum.wx * 0.1 + shared[k];
#pragma nounroll
	while (sum.x > 8) sum /= 2;
	out[i] = sum.x + sum.y;
}
