// Leaks the event of a map in each of 100 contexts, and prints what the process gained by it.
#include "host.h"

static void map_in_new_contexts(int leak) {
	for (int i = 0; i < 100; i++) {
		session s = open_session();
		cl_event event;
		cl_mem buffer = clCreateBuffer(s.context, CL_MEM_READ_WRITE, 4096, NULL, NULL);
		void *mapped = clEnqueueMapBuffer(s.queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, 4096, 0, NULL, &event, NULL);
		REQUIRE(mapped);
		CHECK(clEnqueueUnmapMemObject(s.queue, buffer, mapped, 0, NULL, NULL));
		CHECK(clFinish(s.queue));
		if (!leak)
			CHECK(clReleaseEvent(event));
		CHECK(clReleaseMemObject(buffer));
		close_session(s);
	}
}

int main(void) {
	session kept = open_session(); // so that what the driver needs once is there before the count
	map_in_new_contexts(0);
	int threads = count_entries("/proc/self/task"), descriptors = count_entries("/proc/self/fd");
	map_in_new_contexts(1);
	printf("gained %d threads and %d descriptors\n", count_entries("/proc/self/task") - threads, count_entries("/proc/self/fd") - descriptors);
	close_session(kept);
	return 0;
}
