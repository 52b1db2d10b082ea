// The first OpenCL calls of the process come from a oneTBB task, while the main thread spins.
#include "host.h"
#include <atomic>
#include <oneapi/tbb/task_arena.h>

int main() {
	static std::atomic<bool> done;
	tbb::task_arena arena;
	arena.enqueue([] {
		compute_square(12);
		done = true;
	});
	while (!done) {
	}
	puts("the task computed");
}
