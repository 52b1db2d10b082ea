#include "loops.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <semaphore.h>

#define TRY(call) \
	do { \
		cl_int failure = (call); \
		if (failure) \
			return failure; \
	} while (0)

#define QUEUE ((cl_command_queue)j->queue)
#define KERNEL ((cl_kernel)j->kernel)

static cl_int launch_on(job *j, cl_command_queue queue, cl_event after, cl_event *event) {
	j->launches++;
	return clEnqueueNDRangeKernel(queue, KERNEL, j->dimensions, NULL, j->global, j->local[0] ? j->local : NULL, !!after, after ? &after : NULL, event);
}

static cl_int launch(job *j) { return launch_on(j, QUEUE, NULL, NULL); }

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

int launch_and_map(job *j, int count) {
	for (cl_int error; count--;) {
		TRY(launch(j));
		void *mapped = clEnqueueMapBuffer(QUEUE, (cl_mem)j->buffers[0], CL_TRUE, CL_MAP_READ, 0, SMALL_BYTES, 0, NULL, NULL, &error);
		TRY(error);
		TRY(clEnqueueUnmapMemObject(QUEUE, (cl_mem)j->buffers[0], mapped, 0, NULL, NULL));
	}
	return clFinish(QUEUE);
}

static void on_complete(cl_event event, cl_int status, void *called) { sem_post(called); }

int launch_and_be_called(job *j, int count) {
	static sem_t called;
	sem_init(&called, 0, 0);
	for (cl_event event; count--;) {
		TRY(launch_on(j, QUEUE, NULL, &event));
		TRY(clSetEventCallback(event, CL_COMPLETE, on_complete, &called));
		TRY(clFlush(QUEUE));
		while (sem_wait(&called)) continue;
		TRY(clReleaseEvent(event));
	}
	return 0;
}

int launch_on_two_queues(job *j, uintptr_t other_queue, int count) {
	cl_event last = NULL;
	for (cl_event next; count--; last = next) {
		cl_command_queue queue = count & 1 ? (cl_command_queue)other_queue : QUEUE;
		TRY(launch_on(j, queue, last, &next));
		TRY(clFlush(queue));
		if (last)
			TRY(clReleaseEvent(last));
	}
	TRY(clFinish(QUEUE));
	return clReleaseEvent(last);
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
