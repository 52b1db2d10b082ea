// What the host programs share. It is both C and C++.
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(condition) \
	((condition) ? (void)0 : (fprintf(stderr, "%s:%d: not so: %s\n", __FILE__, __LINE__, #condition), exit(1)))
#define CHECK(call) REQUIRE((call) == CL_SUCCESS)
// Older headers have other forms of some extension functions, so these have no prototype.
#define EXTENSION(platform, result, name) ((result(*)())clGetExtensionFunctionAddressForPlatform(platform, #name))

typedef struct {
	cl_platform_id platform;
	cl_device_id device;
	cl_context context;
	cl_command_queue queue;
} session;

static inline session open_session_on(cl_platform_id platform) {
	session s;
	CHECK(clGetDeviceIDs(s.platform = platform, CL_DEVICE_TYPE_ALL, 1, &s.device, NULL));
	REQUIRE(s.context = clCreateContext(NULL, 1, &s.device, NULL, NULL, NULL));
	REQUIRE(s.queue = clCreateCommandQueue(s.context, s.device, 0, NULL));
	return s;
}

static inline session open_session(void) {
	cl_platform_id platform;
	CHECK(clGetPlatformIDs(1, &platform, NULL));
	return open_session_on(platform);
}

static inline void close_session(session s) {
	CHECK(clReleaseCommandQueue(s.queue));
	CHECK(clReleaseContext(s.context));
}

// The source's kernel is named k.
static inline cl_kernel build_kernel(session s, const char *source) {
	cl_program program = clCreateProgramWithSource(s.context, 1, &source, NULL, NULL);
	CHECK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
	cl_kernel kernel = clCreateKernel(program, "k", NULL);
	CHECK(clReleaseProgram(program));
	return kernel;
}

static inline void compute_square_in(session s, cl_int number) {
	cl_kernel kernel = build_kernel(s, "kernel void k(global int *out, int x) { *out = x * x; }");
	cl_int result = -1;
	cl_mem buffer = clCreateBuffer(s.context, CL_MEM_WRITE_ONLY, sizeof result, NULL, NULL);
	CHECK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
	CHECK(clSetKernelArg(kernel, 1, sizeof number, &number));
	CHECK(clEnqueueTask(s.queue, kernel, 0, NULL, NULL));
	CHECK(clEnqueueReadBuffer(s.queue, buffer, CL_TRUE, 0, sizeof result, &result, 0, NULL, NULL));
	REQUIRE(result == number * number);
	CHECK(clReleaseMemObject(buffer));
	CHECK(clReleaseKernel(kernel));
}

// Goes from the first call to a checked result of a kernel.
static inline void compute_square(cl_int number) {
	session s = open_session();
	compute_square_in(s, number);
	close_session(s);
}

static inline int count_entries(const char *path) {
	DIR *folder = opendir(path);
	int count = -2;
	REQUIRE(folder);
	while (readdir(folder))
		count++;
	closedir(folder);
	return count;
}
