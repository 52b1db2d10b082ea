// Runs one piece of work again and again on a new device, each time with another Vulkan call failing.
// The argument bounds the calls of each function that get their turn, which are spread over all that there are.
// With 0, every call fails in every way.
#include "faulty-vulkan.h"
#include <unistd.h>

enum { WORDS = 3 << 17, MAX_OBJECTS = 32, MAX_POLLS = 30 };

static const char *source =
	"constant int table[] = {5, 7};"
	"kernel void k(global int *x, global int *shared, read_only image2d_t picture, read_only image1d_buffer_t line) {"
	"  sampler_t sampler = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;"
	"  *shared = *x += table[*x & 1] + (int)read_imagef(picture, sampler, (float2)0.5f).x + read_imagei(line, 0).x;"
	"}";

static cl_platform_id platform;
static cl_device_id device;
static cl_int *host, *pages, first_error;

static struct {
	cl_int (*release)(void *);
	void *handle;
} owned[MAX_OBJECTS];
static int owned_count;

static bool failed(cl_int error) {
	first_error = first_error ?: error;
	return error != CL_SUCCESS;
}

static cl_int error;

static void *own(void *handle, void *release) {
	REQUIRE(!handle == failed(error));
	if (handle)
		owned[owned_count].release = release, owned[owned_count++].handle = handle;
	return handle;
}

#define TRY(call) \
	if (failed(call)) \
	return
#define MAKE(type, name, call, release) \
	type name = own(call, release); \
	if (!name) \
	return

static cl_event gate, held;

// Uses every part of the runtime, and stops at the first failure.
static void work(cl_context context, cl_command_queue queue) {
	for (int i = 0; i < WORDS; i++)
		host[i] = pages[i] = 1;
	MAKE(cl_command_queue, other, clCreateCommandQueue(context, device, 0, &error), clReleaseCommandQueue);
	gate = clCreateUserEvent(context, NULL);
	TRY(clEnqueueMarkerWithWaitList(other, 1, &gate, &held));

	MAKE(cl_mem, small, clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 8192, host, &error), clReleaseMemObject);
	MAKE(cl_mem, large, clCreateBuffer(context, 0, 4 * WORDS, NULL, &error), clReleaseMemObject);
	MAKE(cl_mem, imported, clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 4 * WORDS, pages, &error), clReleaseMemObject);
	MAKE(cl_mem, picture, clCreateImage(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, (&(cl_image_format){CL_LUMINANCE, CL_UNORM_INT8}),
		(&(cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 1, 1}), &(cl_uchar){255}, &error), clReleaseMemObject);
	MAKE(cl_mem, line, clCreateImage(context, 0, (&(cl_image_format){CL_R, CL_SIGNED_INT32}),
		(&(cl_image_desc){CL_MEM_OBJECT_IMAGE1D_BUFFER, 1, .buffer = small}), NULL, &error), clReleaseMemObject);
	MAKE(cl_program, program, clCreateProgramWithSource(context, 1, &source, NULL, &error), clReleaseProgram);
	TRY(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
	MAKE(cl_kernel, kernel, clCreateKernel(program, "k", &error), clReleaseKernel);
	cl_mem arguments[] = {large, imported, picture, line};
	for (int i = 0; i < 4; i++)
		TRY(clSetKernelArg(kernel, i, sizeof(cl_mem), &arguments[i]));

	MAKE(void *, recorded, EXTENSION(platform, void *, clCreateCommandBufferKHR)(1, &queue, NULL, &error), EXTENSION(platform, cl_int, clReleaseCommandBufferKHR));
	TRY(EXTENSION(platform, cl_int, clCommandNDRangeKernelKHR)(recorded, NULL, NULL, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL, NULL));
	TRY(EXTENSION(platform, cl_int, clCommandFillBufferKHR)(recorded, NULL, NULL, large, (cl_int[]){3, 4}, 8L, 8L, 8L, 0, NULL, NULL, NULL));
	TRY(EXTENSION(platform, cl_int, clFinalizeCommandBufferKHR)(recorded));

	cl_event launch;
	TRY(clEnqueueWriteBuffer(queue, large, CL_FALSE, 0, 4 * WORDS, host, 0, NULL, NULL));
	TRY(EXTENSION(platform, cl_int, clEnqueueCommandBufferKHR)(0, NULL, recorded, 0, NULL, NULL));
	TRY(clEnqueueTask(queue, kernel, 0, NULL, &launch));
	error = CL_SUCCESS;
	own(launch, clReleaseEvent);
	cl_int waited = clWaitForEvents(1, &launch), status;
	CHECK(clGetEventInfo(launch, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
	REQUIRE(waited == CL_SUCCESS ? status == CL_COMPLETE : waited == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST && status < 0);
	TRY(status);
	TRY(clEnqueueReadBuffer(queue, large, CL_TRUE, 0, 4 * WORDS, host, 0, NULL, NULL));
	REQUIRE(host[0] == 17 && host[3] == 4 && host[WORDS - 1] == 1);
	cl_int *mapped = clEnqueueMapBuffer(queue, imported, CL_TRUE, CL_MAP_READ, 0, 4, 0, NULL, NULL, &error);
	TRY(error);
	REQUIRE(*mapped == 17);
	TRY(clEnqueueUnmapMemObject(queue, imported, mapped, 0, NULL, NULL));
	TRY(clFinish(queue));
}

static bool suits(cl_int code, VkResult result) {
	switch (code) {
	case CL_SUCCESS: // The driver found another way, and the results were right.
		return result != VK_ERROR_DEVICE_LOST;
	case CL_OUT_OF_HOST_MEMORY:
		return result == VK_ERROR_OUT_OF_HOST_MEMORY;
	case CL_MEM_OBJECT_ALLOCATION_FAILURE:
		return result == VK_ERROR_OUT_OF_DEVICE_MEMORY;
	}
	return code == CL_OUT_OF_RESOURCES && result != VK_ERROR_OUT_OF_HOST_MEMORY;
}

// Ends with the loss of the device, since the driver must then destroy every Vulkan object.
static void run(const char *name, int after, VkResult result) {
	if (name)
		printf("%s fails with %d after %d calls\n", name, result, after);
	fault.struck = false;
	fault.after = after;
	fault.result = result;
	fault.name = name;
	first_error = CL_SUCCESS, gate = held = NULL;
	cl_context context = own(clCreateContext(NULL, 1, &device, NULL, NULL, &error), clReleaseContext);
	if (context) {
		cl_command_queue queue = own(clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &error), clReleaseCommandQueue);
		cl_mem spare = own(clCreateBuffer(context, 0, 1 << 17, NULL, &error), clReleaseMemObject);
		if (spare)
			work(context, queue);
		failed(clFinish(queue));
		fault.name = NULL;
		if (fault.struck ? !suits(first_error, result) : first_error != CL_SUCCESS)
			printf("wrong error code %d\n", first_error), exit(1);
		if (!spare && !lost)
			spare = own(clCreateBuffer(context, 0, 1 << 17, NULL, &error), clReleaseMemObject);
		lost = true;
		REQUIRE((clEnqueueFillBuffer(queue, spare, &error, 4, 0, 4, 0, NULL, NULL) ?: clFinish(queue)) != CL_SUCCESS);
	} else {
		REQUIRE(fault.struck && suits(first_error, result));
	}
	if (held) {
		REQUIRE(clWaitForEvents(1, &held) == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
		CHECK(clReleaseEvent(held));
	}
	if (gate) {
		CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
		CHECK(clReleaseEvent(gate));
	}
	while (owned_count > 0)
		owned_count--, CHECK(owned[owned_count].release(owned[owned_count].handle));
	while (devices > 0)
		usleep(200);
	REQUIRE(objects == 0);
}

// A discrete GPU has more ways to fail.
static void pass_for_a_gpu(const char *name, word *arguments) {
	if (!strcmp(name, "vkGetPhysicalDeviceProperties"))
		((VkPhysicalDeviceProperties *)arguments[1])->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
}

int main(int argc, char **argv) {
	REQUIRE(argc == 2 && (host = malloc(4 * WORDS)) && (pages = malloc(4 * WORDS)));
	setlinebuf(stdout);
	tamper = pass_for_a_gpu;
	CHECK(clGetPlatformIDs(1, &platform, NULL));
	CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
	int first = function_count - 1, limit = atoi(argv[1]), calls[128], runs = 0;
	while (strcmp(functions[first].name, "vkCreateDevice"))
		first--;
	run(NULL, 0, VK_SUCCESS);
	for (int i = 0; i < function_count; i++)
		calls[i] = functions[i].calls;
	for (int i = first; i < function_count; i++) {
		const char *name = functions[i].name;
		if (!functions[i].fallible)
			continue;
		if (calls[i] == 0)
			printf("never called: %s\n", name);
		VkResult special = can_lose_device(name) ? VK_ERROR_DEVICE_LOST : strstr(name, "HostPointer") ? VK_ERROR_INVALID_EXTERNAL_HANDLE : VK_ERROR_UNKNOWN;
		VkResult results[] = {VK_ERROR_OUT_OF_HOST_MEMORY, VK_ERROR_OUT_OF_DEVICE_MEMORY, special};
		// The count of polls is the clock's, and has no bound.
		if (!strcmp(name, "vkGetSemaphoreCounterValue") && calls[i] > MAX_POLLS)
			calls[i] = MAX_POLLS;
		// With no limit, each call fails in each way. Else the ways take turns.
		int turns = limit == 0 ? 3 * calls[i] : calls[i] < limit ? calls[i] : limit;
		for (int turn = 0; turn < turns; turn++, runs++)
			run(name, turn * calls[i] / turns, limit && turn == 0 && special != VK_ERROR_UNKNOWN ? special : results[runs % 3]);
	}
	compute_square(3);
	printf("%d faults were borne\n", runs);
}
