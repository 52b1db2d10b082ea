// A loader layer that counts the launches that succeed, in the file that LAUNCH_COUNT_FILE names.
// Applications fall back to the CPU without a word, so a right result alone proves nothing.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const cl_icd_dispatch *next;
static cl_icd_dispatch table;
static uint64_t *count;

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset, const size_t *global,
	const size_t *local, cl_uint wait_count, const cl_event *waits, cl_event *event) {
	cl_int error = next->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, wait_count, waits, event);
	__atomic_fetch_add(count, error == CL_SUCCESS, __ATOMIC_RELAXED);
	return error;
}

cl_int clGetLayerInfo(cl_layer_info name, size_t size, void *value, size_t *size_ret) {
	const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
	if (name != CL_LAYER_API_VERSION || (value && size < sizeof version))
		return CL_INVALID_VALUE;
	if (value)
		memcpy(value, &version, sizeof version);
	if (size_ret)
		*size_ret = sizeof version;
	return CL_SUCCESS;
}

// The loader fills the table's empty slots from the next one.
cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch *target, cl_uint *entries_ret, const cl_icd_dispatch **table_ret) {
	const char *path = getenv("LAUNCH_COUNT_FILE");
	int file = path ? open(path, O_RDWR) : -1;
	count = mmap(NULL, sizeof *count, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
	close(file);
	if (count == MAP_FAILED)
		return CL_INVALID_VALUE;
	next = target;
	table.clEnqueueNDRangeKernel = launch;
	*table_ret = &table;
	*entries_ret = entries < sizeof table / sizeof(void *) ? entries : sizeof table / sizeof(void *);
	return CL_SUCCESS;
}

// Newer Khronos loaders call only this.
cl_int clInitLayerWithProperties(cl_uint entries, const cl_icd_dispatch *target, cl_uint *entries_ret,
	const cl_icd_dispatch **table_ret, const cl_properties *properties) {
	(void)properties;
	return clInitLayer(entries, target, entries_ret, table_ret);
}
