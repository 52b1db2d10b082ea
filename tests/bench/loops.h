// The timed loops are C, so that a driver's nanoseconds do not hide behind those of cgo.
#include <stddef.h>
#include <stdint.h>

enum { INDEPENDENT_BUFFERS = 100, SMALL_ITEMS = 64, SMALL_BYTES = 4 * SMALL_ITEMS };

typedef struct {
	uintptr_t context, queue, kernel, buffers[INDEPENDENT_BUFFERS];
	// A command buffer that launches on each buffer once, and clEnqueueCommandBufferKHR. Both are 0 without the extension.
	uintptr_t recorded, replay;
	unsigned dimensions;
	size_t global[3], local[3]; // a local size of 0 is the driver's to choose
	uint32_t host[SMALL_ITEMS];
	uint32_t launches;
} job;

// Each returns 0 or the first OpenCL error.
int set_arguments(job *j, int count);
int launch_and_wait(job *j, int count);
int launch_in_a_row(job *j, int count);
int launch_independent(job *j, int count);
int replay_and_wait(job *j, int count);
int write_launch_read(job *j, int count);
int launch_and_map(job *j, int count);
int launch_and_be_called(job *j, int count);
int launch_on_two_queues(job *j, uintptr_t other_queue, int count);
int call_as_library(job *j, int count);
int create_use_release(job *j, int count);
