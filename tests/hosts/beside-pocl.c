// Uses two platforms by turns, and gives each the other's objects.
#include "host.h"

int main(void) {
	cl_platform_id platforms[2];
	cl_uint count;
	CHECK(clGetPlatformIDs(2, platforms, &count));
	REQUIRE(count == 2);
	session sessions[] = {open_session_on(platforms[0]), open_session_on(platforms[1])};
	for (int i = 0; i < 4; i++)
		compute_square_in(sessions[i % 2], i);
	for (int i = 0; i < 2; i++) {
		char name[64];
		CHECK(clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL));
		puts(name);
		if (name[0] != 'C')
			continue;
		session ours = sessions[i], theirs = sessions[1 - i];
		cl_mem buffer = clCreateBuffer(theirs.context, 0, 4, NULL, NULL);
		cl_event event = clCreateUserEvent(theirs.context, NULL);
		cl_kernel kernel = build_kernel(ours, "kernel void k(global int *x) {}");
		REQUIRE(clEnqueueReadBuffer(ours.queue, buffer, CL_TRUE, 0, 4, name, 0, NULL, NULL) == CL_INVALID_MEM_OBJECT);
		REQUIRE(clSetKernelArg(kernel, 0, sizeof buffer, &buffer) == CL_INVALID_MEM_OBJECT);
		REQUIRE(clEnqueueMarkerWithWaitList(ours.queue, 1, &event, NULL) == CL_INVALID_EVENT_WAIT_LIST);
		cl_int error;
		REQUIRE(!clCreateCommandQueue(ours.context, theirs.device, 0, &error) && error == CL_INVALID_DEVICE);
	}
}
