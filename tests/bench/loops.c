#include "loops.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#define TRY(call) \
	do { \
		cl_int failure = (call); \
		if (failure) \
			return failure; \
	} while (0)

#define QUEUE ((cl_command_queue)j->queue)
#define KERNEL ((cl_kernel)j->kernel)

static cl_int launch(job *j) {
	j->launches++;
	return clEnqueueNDRangeKernel(QUEUE, KERNEL, j->dimensions, NULL, j->global, j->local[0] ? j->local : NULL, 0, NULL, NULL);
}

// Half of the calls pass a buffer, and half a number.
int set_arguments(job *j, int count) {
	for (cl_int i = 0; i < count; i++)
		TRY(i & 1 ? clSetKernelArg(KERNEL, 1, sizeof i, &i) : clSetKernelArg(KERNEL, 0, sizeof(cl_mem), &j->buffers[i >> 1 & 1]));
	return 0;
}

int launch_and_wait(job *j, int count) {
	while (count--) {
		TRY(launch(j));
		TRY(clFinish(QUEUE));
	}
	return 0;
}

int launch_in_a_row(job *j, int count) {
	while (count--)
		TRY(launch(j));
	return clFinish(QUEUE);
}

int launch_independent(job *j, int count) {
	while (count--) {
		TRY(clSetKernelArg(KERNEL, 0, sizeof(cl_mem), &j->buffers[j->launches % INDEPENDENT_BUFFERS]));
		TRY(launch(j));
	}
	return clFinish(QUEUE);
}

// A driver without command buffers enqueues the launches.
int replay_and_wait(job *j, int count) {
	cl_int (*replay)(cl_uint, void *, uintptr_t, cl_uint, void *, void *) = (void *)j->replay;
	while (count--) {
		if (replay) {
			j->launches += INDEPENDENT_BUFFERS;
			TRY(replay(0, NULL, j->recorded, 0, NULL, NULL));
		}
		TRY(launch_independent(j, replay ? 0 : INDEPENDENT_BUFFERS));
	}
	return 0;
}

int write_launch_read(job *j, int count) {
	while (count--) {
		TRY(clEnqueueWriteBuffer(QUEUE, (cl_mem)j->buffers[0], CL_FALSE, 0, SMALL_BYTES, j->host, 0, NULL, NULL));
		TRY(launch(j));
		TRY(clEnqueueReadBuffer(QUEUE, (cl_mem)j->buffers[0], CL_TRUE, 0, SMALL_BYTES, j->host, 0, NULL, NULL));
	}
	return 0;
}

// A library keeps only its programs, so each call finds out where it runs, and makes a kernel object.
int call_as_library(job *j, int count) {
	cl_program program;
	TRY(clGetKernelInfo(KERNEL, CL_KERNEL_PROGRAM, sizeof program, &program, NULL));
	job call = *j;
	for (cl_int error; count--; j->launches++) {
		cl_device_id device;
		size_t bytes, most_items;
		cl_ulong local_bytes;
		TRY(clGetCommandQueueInfo(QUEUE, CL_QUEUE_DEVICE, sizeof device, &device, NULL));
		TRY(clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof most_items, &most_items, NULL));
		TRY(clGetMemObjectInfo((cl_mem)j->buffers[0], CL_MEM_SIZE, sizeof bytes, &bytes, NULL));
		cl_kernel kernel = clCreateKernel(program, "k", &error);
		TRY(error);
		TRY(clSetKernelArg(kernel, 0, sizeof(cl_mem), &j->buffers[0]));
		TRY(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes, &local_bytes, NULL));
		call.kernel = (uintptr_t)kernel;
		TRY(launch(&call));
		TRY(clReleaseKernel(kernel));
	}
	return clFinish(QUEUE);
}

// Only the last buffer is read, to check it.
int create_use_release(job *j, int count) {
	while (count--) {
		cl_int error;
		cl_mem buffer = clCreateBuffer((cl_context)j->context, CL_MEM_READ_WRITE, 4096, NULL, &error);
		TRY(error);
		TRY(clSetKernelArg(KERNEL, 0, sizeof buffer, &buffer));
		TRY(launch(j));
		if (count == 0)
			TRY(clEnqueueReadBuffer(QUEUE, buffer, CL_TRUE, 0, SMALL_BYTES, j->host, 0, NULL, NULL));
		TRY(clReleaseMemObject(buffer));
	}
	return 0;
}
