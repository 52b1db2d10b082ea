// Leaks a few objects if it has an argument. It releases others only as it exits.
#include "host.h"

static session late;

static void release_late(void) { close_session(late); }

int main(int argc, char **argv) {
	atexit(release_late);
	late = open_session();
	compute_square(2);
	if (argc < 2)
		return 0;
	session s = open_session();
	cl_event event;
	cl_mem buffer = clCreateBuffer(s.context, 0, 4096, NULL, NULL);
	for (int i = 0; i < 3; i++)
		CHECK(clEnqueueFillBuffer(s.queue, buffer, &i, 4, 0, 4, 0, NULL, &event));
	CHECK(clRetainMemObject(clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 16}, NULL)));
	CHECK(clReleaseMemObject(buffer));
	build_kernel(s, "kernel void k(void) {}");
	close_session(s);
}
