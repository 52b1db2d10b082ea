// A plain OpenCL program: multiplies two matrices on the first device, and checks the product.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 256, TILE = 8 };

static const char *source =
	"kernel void multiply(global const float *a, global const float *b, global float *c, int n) {\n"
	"    local float left[TILE][TILE], right[TILE][TILE];\n"
	"    int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);\n"
	"    float sum = 0;\n"
	"    for (int t = 0; t < n; t += TILE) {\n"
	"        left[y][x] = a[row * n + t + x];\n"
	"        right[y][x] = b[(t + y) * n + column];\n"
	"        barrier(CLK_LOCAL_MEM_FENCE);\n"
	"        for (int k = 0; k < TILE; k++)\n"
	"            sum += left[y][k] * right[k][x];\n"
	"        barrier(CLK_LOCAL_MEM_FENCE);\n"
	"    }\n"
	"    c[row * n + column] = sum;\n"
	"}\n";

static float a[N][N], b[N][N], c[N][N];

static void check(cl_int error, const char *step) {
	if (error != CL_SUCCESS) {
		fprintf(stderr, "cannot %s: OpenCL error %d\n", step, error);
		exit(1);
	}
}

static cl_device_id first_device(void) {
	cl_platform_id platform;
	cl_device_id device;
	char platform_name[256], device_name[256];
	check(clGetPlatformIDs(1, &platform, NULL), "find a platform");
	check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "find a device");
	check(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platform_name, platform_name, NULL), "name the platform");
	check(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof device_name, device_name, NULL), "name the device");
	printf("Platform: %s\nDevice:   %s\n", platform_name, device_name);
	return device;
}

static cl_kernel build_kernel(cl_context context, cl_device_id device) {
	cl_int error;
	char options[32], log[4096] = "";
	snprintf(options, sizeof options, "-D TILE=%d", TILE);
	cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
	check(error, "make the program");
	error = clBuildProgram(program, 1, &device, options, NULL, NULL);
	clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
	fputs(log, stderr);
	check(error, "build the program");
	cl_kernel kernel = clCreateKernel(program, "multiply", &error);
	check(error, "make the kernel");
	clReleaseProgram(program);
	return kernel;
}

static void multiply(cl_device_id device) {
	cl_int error;
	cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
	check(error, "make a context");
	cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &error);
	check(error, "make a queue");
	cl_kernel kernel = build_kernel(context, device);

	void *matrices[] = {a, b, c};
	cl_mem buffers[3];
	for (int i = 0; i < 3; i++) {
		buffers[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof a, matrices[i], &error);
		check(error, "make a buffer");
		check(clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]), "pass a buffer");
	}
	check(clSetKernelArg(kernel, 3, sizeof(cl_int), &(cl_int){N}), "pass the size");
	check(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, (size_t[]){N, N}, (size_t[]){TILE, TILE}, 0, NULL, NULL), "launch");
	check(clEnqueueReadBuffer(queue, buffers[2], CL_TRUE, 0, sizeof c, c, 0, NULL, NULL), "read the product");

	for (int i = 0; i < 3; i++)
		clReleaseMemObject(buffers[i]);
	clReleaseKernel(kernel);
	clReleaseCommandQueue(queue);
	clReleaseContext(context);
}

int main(void) {
	// Small whole numbers keep every sum exact.
	for (int row = 0; row < N; row++)
		for (int column = 0; column < N; column++)
			a[row][column] = rand() % 17 - 8, b[row][column] = rand() % 17 - 8;

	multiply(first_device());

	int right = 0;
	for (int row = 0; row < N; row++)
		for (int column = 0; column < N; column++) {
			float sum = 0;
			for (int k = 0; k < N; k++)
				sum += a[row][k] * b[k][column];
			right += c[row][column] == sum;
		}
	printf("Result:   %d of the %d elements of a matrix product equal the host's\n", right, N * N);
	return right != N * N;
}
