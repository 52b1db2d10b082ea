// Runs random commands on 8 threads, checks their results, and prints what the process holds at the end of each round.
// The arguments are the rounds, the seconds in each, and the microseconds that a thread rests between commands.
#define CL_TARGET_OPENCL_VERSION 300
#define _GNU_SOURCE
#include "host.h"
#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { THREADS = 8, MAX_WORDS = 1 << 16 };

#ifdef CORE_IS_LINKED
// The gate gets this program in the core's place.
void *dlopen(const char *path, int flags) {
	void *(*real)(const char *, int) = dlsym(RTLD_NEXT, "dlopen");
	return real(path && strstr(path, "libclinker-core.so") ? NULL : path, flags);
}
#endif

static session shared;
static cl_program program;
static cl_mem one;
static double deadline;
static int rest;
static atomic_long commands, callbacks_due;

// Every word of a worker's buffer holds its count.
typedef struct {
	unsigned seed;
	cl_command_queue queue, own_queue;
	cl_kernel add;
	cl_mem buffer;
	size_t words;
	cl_int count, host[MAX_WORDS];
} worker;

static double now(void) {
	struct timespec time;
	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec + time.tv_nsec * 1e-9;
}

static unsigned below(worker *w, unsigned bound) { return rand_r(&w->seed) % bound; }

static void count_callback(void) { callbacks_due--; }

static void new_buffer(worker *w) {
	w->words = 64 * (1 + below(w, below(w, 8) ? 16 : MAX_WORDS / 64));
	for (size_t i = 0; i < w->words; i++)
		w->host[i] = w->count;
	REQUIRE(w->buffer = clCreateBuffer(shared.context, CL_MEM_COPY_HOST_PTR | (below(w, 2) ? CL_MEM_ALLOC_HOST_PTR : 0), 4 * w->words, w->host, NULL));
	callbacks_due++;
	CHECK(clSetMemObjectDestructorCallback(w->buffer, (void *)count_callback, NULL));
	CHECK(clSetKernelArg(w->add, 0, sizeof(cl_mem), &w->buffer));
	CHECK(clSetKernelArg(w->add, 1, sizeof(cl_mem), &one));
}

static void replace_buffer(worker *w) {
	CHECK(clReleaseMemObject(w->buffer));
	new_buffer(w);
}

static void launch_after(worker *w, cl_event gate, cl_event *done) {
	CHECK(clEnqueueNDRangeKernel(w->queue, w->add, 1, NULL, &w->words, &(size_t){64}, gate != NULL, gate ? &gate : NULL, done));
	w->count++;
}

static void launch(worker *w) { launch_after(w, NULL, NULL); }

static void launch_with_events(worker *w) {
	cl_event gate = clCreateUserEvent(shared.context, NULL), done;
	cl_int status;
	launch_after(w, gate, &done);
	callbacks_due++;
	CHECK(clSetEventCallback(done, CL_COMPLETE, (void *)count_callback, NULL));
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	CHECK(clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
	CHECK(clReleaseEvent(gate) | clReleaseEvent(done));
}

static void fill(worker *w) {
	w->count = below(w, 1000);
	CHECK(clEnqueueFillBuffer(w->queue, w->buffer, &w->count, 4, 0, 4 * w->words, 0, NULL, NULL));
}

static void read_back(worker *w) {
	CHECK(clEnqueueReadBuffer(w->queue, w->buffer, CL_TRUE, 0, 4 * w->words, w->host, 0, NULL, NULL));
	REQUIRE(w->host[0] == w->count && w->host[w->words - 1] == w->count);
}

static void map_a_part(worker *w) {
	cl_mem part = clCreateSubBuffer(w->buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){128, 4}, NULL);
	cl_int *mapped = clEnqueueMapBuffer(w->queue, part, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, 4, 0, NULL, NULL, NULL);
	REQUIRE(mapped && *mapped == w->count);
	CHECK(clEnqueueUnmapMemObject(w->queue, part, mapped, 0, NULL, NULL) | clReleaseMemObject(part));
}

static void pass_through_an_image(worker *w) {
	size_t origin[3] = {0}, region[] = {64, w->words / 64, 1};
	cl_mem image = clCreateImage(shared.context, 0, &(cl_image_format){CL_R, CL_SIGNED_INT32}, &(cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 64, region[1]}, NULL, NULL);
	CHECK(clEnqueueCopyBufferToImage(w->queue, w->buffer, image, 0, origin, region, 0, NULL, NULL));
	CHECK(clEnqueueCopyImageToBuffer(w->queue, image, w->buffer, origin, region, 0, 0, NULL, NULL) | clReleaseMemObject(image));
}

static void add_from_shared_memory(worker *w) {
	void *amount = clSVMAlloc(shared.context, 0, 4, 0);
	CHECK(clEnqueueSVMMemFill(w->queue, amount, &(cl_int){5}, 4, 4, 0, NULL, NULL) | clSetKernelArgSVMPointer(w->add, 1, amount));
	launch(w);
	w->count += 4;
	CHECK(clEnqueueSVMFree(w->queue, 1, &amount, NULL, NULL, 0, NULL, NULL) | clSetKernelArg(w->add, 1, sizeof(cl_mem), &one));
}

static void replay(worker *w) {
	void *recorded = EXTENSION(shared.platform, void *, clCreateCommandBufferKHR)(1, &w->queue, NULL, NULL);
	CHECK(EXTENSION(shared.platform, cl_int, clCommandNDRangeKernelKHR)(recorded, NULL, NULL, w->add, 1, NULL, &w->words, &(size_t){64}, 0, NULL, NULL, NULL));
	CHECK(EXTENSION(shared.platform, cl_int, clFinalizeCommandBufferKHR)(recorded));
	for (int i = 0; i < 2; i++, w->count++)
		CHECK(EXTENSION(shared.platform, cl_int, clEnqueueCommandBufferKHR)(0, NULL, recorded, 0, NULL, NULL));
	CHECK(EXTENSION(shared.platform, cl_int, clReleaseCommandBufferKHR)(recorded));
}

static void change_queue(worker *w) {
	CHECK(clFinish(w->queue));
	CHECK(clReleaseCommandQueue(w->own_queue));
	REQUIRE(w->own_queue = clCreateCommandQueue(shared.context, shared.device, below(w, 2) ? CL_QUEUE_PROFILING_ENABLE : 0, NULL));
	w->queue = below(w, 2) ? w->own_queue : shared.queue;
}

static void ask_and_err(worker *w) {
	char answer[4096];
	CHECK(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof answer, answer, NULL));
	CHECK(clGetKernelWorkGroupInfo(w->add, NULL, CL_KERNEL_LOCAL_MEM_SIZE, sizeof answer, answer, NULL));
	CHECK(clGetDeviceInfo(shared.device, CL_DEVICE_SVM_CAPABILITIES, sizeof answer, answer, NULL));
	CHECK(clRetainMemObject(one) | clGetMemObjectInfo(one, CL_MEM_MAP_COUNT, sizeof answer, answer, NULL) | clReleaseMemObject(one));
	REQUIRE(clEnqueueReadBuffer(w->queue, one, CL_TRUE, 4, 4, answer, 0, NULL, NULL) == CL_INVALID_VALUE);
}

static void (*const steps[])(worker *) = {launch, launch, launch, launch, launch_with_events, fill, read_back, map_a_part,
	replace_buffer, pass_through_an_image, add_from_shared_memory, replay, change_queue, ask_and_err};

static void *work(void *state) {
	worker *w = state;
	REQUIRE(w->add = clCreateKernel(program, "add", NULL));
	REQUIRE(w->queue = w->own_queue = clCreateCommandQueue(shared.context, shared.device, 0, NULL));
	new_buffer(w);
	compute_square(below(w, 100));
	for (int i = 0; i < 50 || now() < deadline; i++, commands++) {
		steps[below(w, sizeof steps / sizeof *steps)](w);
		usleep(rest);
	}
	read_back(w);
	CHECK(clReleaseMemObject(w->buffer) | clReleaseKernel(w->add) | clReleaseCommandQueue(w->own_queue));
	return NULL;
}

static long resident_kib(void) {
	long pages;
	malloc_trim(0);
	FILE *file = fopen("/proc/self/statm", "r");
	REQUIRE(fscanf(file, "%*d %ld", &pages) == 1 && fclose(file) == 0);
	return pages * (getpagesize() >> 10);
}

int main(int argc, char **argv) {
	REQUIRE(argc == 4);
	setlinebuf(stdout);
	rest = atoi(argv[3]);
	shared = open_session();
	const char *source = "kernel void add(global int *x, global const int *amount) { x[get_global_id(0)] += *amount; }";
	program = clCreateProgramWithSource(shared.context, 1, &source, NULL, NULL);
	CHECK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
	one = clCreateBuffer(shared.context, CL_MEM_COPY_HOST_PTR, 4, &(cl_int){1}, NULL);

	static worker workers[THREADS];
	for (int round = 0; round < atoi(argv[1]); round++) {
		pthread_t threads[THREADS];
		deadline = now() + atof(argv[2]);
		for (int i = 0; i < THREADS; i++) {
			workers[i].seed = round * THREADS + i;
			REQUIRE(pthread_create(&threads[i], NULL, work, &workers[i]) == 0);
		}
		for (int i = 0; i < THREADS; i++)
			pthread_join(threads[i], NULL);
		while (callbacks_due > 0)
			usleep(1000);
		printf("%ld commands, %ld KiB, %d threads, %d descriptors\n", commands, resident_kib(), count_entries("/proc/self/task"), count_entries("/proc/self/fd"));
	}
}
