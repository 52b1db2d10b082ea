// A library for the hosts that are not in C, or that open one at run time.
#include "host.h"

void square(int number) { compute_square(number); }

void Java_Guest_square(void *environment, void *class, int number) { compute_square(number); }

// Gives 0 if a new context can be made.
int try_context(void) {
	cl_int error;
	cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_DEFAULT, NULL, NULL, &error);
	return error ?: clReleaseContext(context);
}
