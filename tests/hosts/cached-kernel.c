// Runs a kernel that is slow to compile, with the build options in its argument, and prints the result.
// The kernel adds STEP, from step.h, 16,384 times.
#include "host.h"

static const char *source =
	"#include \"step.h\"\n"
	"#define TIMES8(x) x x x x x x x x\n"
	"#define ADD sum += one_step();\n"
	"int one_step(void) { return STEP; }\n"
	"kernel void k(global int *out) { int sum = 0; TIMES8(TIMES8(TIMES8(TIMES8(ADD ADD ADD ADD)))) *out = sum; }";

int main(int argc, char **argv) {
	REQUIRE(argc == 2);
	session s = open_session();
	cl_int sum;
	cl_program program = clCreateProgramWithSource(s.context, 1, &source, NULL, NULL);
	CHECK(clBuildProgram(program, 0, NULL, argv[1], NULL, NULL));
	cl_kernel kernel = clCreateKernel(program, "k", NULL);
	cl_mem buffer = clCreateBuffer(s.context, 0, sizeof sum, NULL, NULL);
	CHECK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
	CHECK(clEnqueueNDRangeKernel(s.queue, kernel, 1, NULL, (size_t[]){1}, (size_t[]){1}, 0, NULL, NULL));
	CHECK(clEnqueueReadBuffer(s.queue, buffer, CL_TRUE, 0, sizeof sum, &sum, 0, NULL, NULL));
	printf("%d\n", sum / 16384);
	CHECK(clReleaseMemObject(buffer));
	CHECK(clReleaseKernel(kernel));
	CHECK(clReleaseProgram(program));
	close_session(s);
	return 0;
}
