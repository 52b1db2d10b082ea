// Every entry point that the core may serve. The compiler checks each against the loader's dispatch table.
//   STATUS(name, parameters...)        returns an error code
//   ENDING(name, parameters...)        likewise, and has nothing left to do once the process is exiting
//   OBJECT(type, name, parameters...)  returns an object, and has a last parameter for the error code
#pragma once

#define QUERY cl_uint, size_t, void *, size_t *
#define WAITS cl_uint, const cl_event *, cl_event *
#define SIZES const size_t *
#define QUEUE cl_command_queue
#define DEVICES cl_uint, const cl_device_id *
#define MEMORIES cl_uint, const cl_mem *
#define NEW_IMAGE cl_mem_flags, const cl_image_format *

typedef void (*context_notify)(const char *, const void *, size_t, void *);
typedef void (*context_callback)(cl_context, void *);
typedef void (*memory_callback)(cl_mem, void *);
typedef void (*program_callback)(cl_program, void *);
typedef void (*event_callback)(cl_event, cl_int, void *);
typedef void (*native_kernel)(void *);
typedef void (*svm_callback)(cl_command_queue, cl_uint, void **, void *);

#define ENTRIES(STATUS, ENDING, OBJECT) \
  STATUS(clGetDeviceIDs, cl_platform_id, cl_device_type, cl_uint, cl_device_id *, cl_uint *) \
  STATUS(clGetDeviceInfo, cl_device_id, QUERY) \
  STATUS(clCreateSubDevices, cl_device_id, const cl_device_partition_property *, cl_uint, cl_device_id *, cl_uint *) \
  STATUS(clRetainDevice, cl_device_id) \
  ENDING(clReleaseDevice, cl_device_id) \
  STATUS(clGetDeviceAndHostTimer, cl_device_id, cl_ulong *, cl_ulong *) \
  STATUS(clGetHostTimer, cl_device_id, cl_ulong *) \
  OBJECT(cl_context, clCreateContext, const cl_context_properties *, DEVICES, context_notify, void *) \
  OBJECT(cl_context, clCreateContextFromType, const cl_context_properties *, cl_device_type, context_notify, void *) \
  STATUS(clRetainContext, cl_context) \
  ENDING(clReleaseContext, cl_context) \
  STATUS(clGetContextInfo, cl_context, QUERY) \
  STATUS(clSetContextDestructorCallback, cl_context, context_callback, void *) \
  OBJECT(QUEUE, clCreateCommandQueue, cl_context, cl_device_id, cl_command_queue_properties) \
  OBJECT(QUEUE, clCreateCommandQueueWithProperties, cl_context, cl_device_id, const cl_queue_properties *) \
  STATUS(clRetainCommandQueue, QUEUE) \
  ENDING(clReleaseCommandQueue, QUEUE) \
  STATUS(clGetCommandQueueInfo, QUEUE, QUERY) \
  STATUS(clSetCommandQueueProperty, QUEUE, cl_command_queue_properties, cl_bool, cl_command_queue_properties *) \
  STATUS(clSetDefaultDeviceCommandQueue, cl_context, cl_device_id, QUEUE) \
  ENDING(clFlush, QUEUE) \
  ENDING(clFinish, QUEUE) \
  OBJECT(cl_mem, clCreateBuffer, cl_context, cl_mem_flags, size_t, void *) \
  OBJECT(cl_mem, clCreateBufferWithProperties, cl_context, const cl_mem_properties *, cl_mem_flags, size_t, void *) \
  OBJECT(cl_mem, clCreateSubBuffer, cl_mem, cl_mem_flags, cl_buffer_create_type, const void *) \
  OBJECT(cl_mem, clCreateImage, cl_context, NEW_IMAGE, const cl_image_desc *, void *) \
  OBJECT(cl_mem, clCreateImageWithProperties, cl_context, const cl_mem_properties *, NEW_IMAGE, const cl_image_desc *, void *) \
  OBJECT(cl_mem, clCreateImage2D, cl_context, NEW_IMAGE, size_t, size_t, size_t, void *) \
  OBJECT(cl_mem, clCreateImage3D, cl_context, NEW_IMAGE, size_t, size_t, size_t, size_t, size_t, void *) \
  OBJECT(cl_mem, clCreatePipe, cl_context, cl_mem_flags, cl_uint, cl_uint, const cl_pipe_properties *) \
  STATUS(clRetainMemObject, cl_mem) \
  ENDING(clReleaseMemObject, cl_mem) \
  STATUS(clGetSupportedImageFormats, cl_context, cl_mem_flags, cl_mem_object_type, cl_uint, cl_image_format *, cl_uint *) \
  STATUS(clGetMemObjectInfo, cl_mem, QUERY) \
  STATUS(clGetImageInfo, cl_mem, QUERY) \
  STATUS(clGetPipeInfo, cl_mem, QUERY) \
  STATUS(clSetMemObjectDestructorCallback, cl_mem, memory_callback, void *) \
  OBJECT(cl_sampler, clCreateSampler, cl_context, cl_bool, cl_addressing_mode, cl_filter_mode) \
  OBJECT(cl_sampler, clCreateSamplerWithProperties, cl_context, const cl_sampler_properties *) \
  STATUS(clRetainSampler, cl_sampler) \
  ENDING(clReleaseSampler, cl_sampler) \
  STATUS(clGetSamplerInfo, cl_sampler, QUERY) \
  OBJECT(cl_program, clCreateProgramWithSource, cl_context, cl_uint, const char **, SIZES) \
  OBJECT(cl_program, clCreateProgramWithBinary, cl_context, DEVICES, SIZES, const unsigned char **, cl_int *) \
  OBJECT(cl_program, clCreateProgramWithBuiltInKernels, cl_context, DEVICES, const char *) \
  OBJECT(cl_program, clCreateProgramWithIL, cl_context, const void *, size_t) \
  STATUS(clRetainProgram, cl_program) \
  ENDING(clReleaseProgram, cl_program) \
  STATUS(clBuildProgram, cl_program, DEVICES, const char *, program_callback, void *) \
  STATUS(clCompileProgram, cl_program, DEVICES, const char *, cl_uint, const cl_program *, const char **, program_callback, void *) \
  OBJECT(cl_program, clLinkProgram, cl_context, DEVICES, const char *, cl_uint, const cl_program *, program_callback, void *) \
  STATUS(clSetProgramReleaseCallback, cl_program, program_callback, void *) \
  STATUS(clSetProgramSpecializationConstant, cl_program, cl_uint, size_t, const void *) \
  STATUS(clGetProgramInfo, cl_program, QUERY) \
  STATUS(clGetProgramBuildInfo, cl_program, cl_device_id, QUERY) \
  OBJECT(cl_kernel, clCreateKernel, cl_program, const char *) \
  STATUS(clCreateKernelsInProgram, cl_program, cl_uint, cl_kernel *, cl_uint *) \
  OBJECT(cl_kernel, clCloneKernel, cl_kernel) \
  STATUS(clRetainKernel, cl_kernel) \
  ENDING(clReleaseKernel, cl_kernel) \
  STATUS(clSetKernelArg, cl_kernel, cl_uint, size_t, const void *) \
  STATUS(clSetKernelArgSVMPointer, cl_kernel, cl_uint, const void *) \
  STATUS(clSetKernelExecInfo, cl_kernel, cl_kernel_exec_info, size_t, const void *) \
  STATUS(clGetKernelInfo, cl_kernel, QUERY) \
  STATUS(clGetKernelArgInfo, cl_kernel, cl_uint, QUERY) \
  STATUS(clGetKernelWorkGroupInfo, cl_kernel, cl_device_id, QUERY) \
  STATUS(clGetKernelSubGroupInfo, cl_kernel, cl_device_id, cl_uint, size_t, const void *, size_t, void *, size_t *) \
  ENDING(clWaitForEvents, cl_uint, const cl_event *) \
  STATUS(clGetEventInfo, cl_event, QUERY) \
  OBJECT(cl_event, clCreateUserEvent, cl_context) \
  STATUS(clRetainEvent, cl_event) \
  ENDING(clReleaseEvent, cl_event) \
  STATUS(clSetUserEventStatus, cl_event, cl_int) \
  STATUS(clSetEventCallback, cl_event, cl_int, event_callback, void *) \
  STATUS(clGetEventProfilingInfo, cl_event, QUERY) \
  STATUS(clEnqueueReadBuffer, QUEUE, cl_mem, cl_bool, size_t, size_t, void *, WAITS) \
  STATUS(clEnqueueWriteBuffer, QUEUE, cl_mem, cl_bool, size_t, size_t, const void *, WAITS) \
  STATUS(clEnqueueReadBufferRect, QUEUE, cl_mem, cl_bool, SIZES, SIZES, SIZES, size_t, size_t, size_t, size_t, void *, WAITS) \
  STATUS(clEnqueueWriteBufferRect, QUEUE, cl_mem, cl_bool, SIZES, SIZES, SIZES, size_t, size_t, size_t, size_t, const void *, WAITS) \
  STATUS(clEnqueueFillBuffer, QUEUE, cl_mem, const void *, size_t, size_t, size_t, WAITS) \
  STATUS(clEnqueueCopyBuffer, QUEUE, cl_mem, cl_mem, size_t, size_t, size_t, WAITS) \
  STATUS(clEnqueueCopyBufferRect, QUEUE, cl_mem, cl_mem, SIZES, SIZES, SIZES, size_t, size_t, size_t, size_t, WAITS) \
  STATUS(clEnqueueReadImage, QUEUE, cl_mem, cl_bool, SIZES, SIZES, size_t, size_t, void *, WAITS) \
  STATUS(clEnqueueWriteImage, QUEUE, cl_mem, cl_bool, SIZES, SIZES, size_t, size_t, const void *, WAITS) \
  STATUS(clEnqueueFillImage, QUEUE, cl_mem, const void *, SIZES, SIZES, WAITS) \
  STATUS(clEnqueueCopyImage, QUEUE, cl_mem, cl_mem, SIZES, SIZES, SIZES, WAITS) \
  STATUS(clEnqueueCopyImageToBuffer, QUEUE, cl_mem, cl_mem, SIZES, SIZES, size_t, WAITS) \
  STATUS(clEnqueueCopyBufferToImage, QUEUE, cl_mem, cl_mem, size_t, SIZES, SIZES, WAITS) \
  OBJECT(void *, clEnqueueMapBuffer, QUEUE, cl_mem, cl_bool, cl_map_flags, size_t, size_t, WAITS) \
  OBJECT(void *, clEnqueueMapImage, QUEUE, cl_mem, cl_bool, cl_map_flags, SIZES, SIZES, size_t *, size_t *, WAITS) \
  STATUS(clEnqueueUnmapMemObject, QUEUE, cl_mem, void *, WAITS) \
  STATUS(clEnqueueMigrateMemObjects, QUEUE, MEMORIES, cl_mem_migration_flags, WAITS) \
  STATUS(clEnqueueNDRangeKernel, QUEUE, cl_kernel, cl_uint, SIZES, SIZES, SIZES, WAITS) \
  STATUS(clEnqueueTask, QUEUE, cl_kernel, WAITS) \
  STATUS(clEnqueueNativeKernel, QUEUE, native_kernel, void *, size_t, MEMORIES, const void **, WAITS) \
  STATUS(clEnqueueMarker, QUEUE, cl_event *) \
  STATUS(clEnqueueWaitForEvents, QUEUE, cl_uint, const cl_event *) \
  STATUS(clEnqueueBarrier, QUEUE) \
  STATUS(clEnqueueMarkerWithWaitList, QUEUE, WAITS) \
  STATUS(clEnqueueBarrierWithWaitList, QUEUE, WAITS) \
  STATUS(clEnqueueSVMFree, QUEUE, cl_uint, void **, svm_callback, void *, WAITS) \
  STATUS(clEnqueueSVMMemcpy, QUEUE, cl_bool, void *, const void *, size_t, WAITS) \
  STATUS(clEnqueueSVMMemFill, QUEUE, void *, const void *, size_t, size_t, WAITS) \
  STATUS(clEnqueueSVMMap, QUEUE, cl_bool, cl_map_flags, void *, size_t, WAITS) \
  STATUS(clEnqueueSVMUnmap, QUEUE, void *, WAITS) \
  STATUS(clEnqueueSVMMigrateMem, QUEUE, cl_uint, const void **, SIZES, cl_mem_migration_flags, WAITS) \
  OBJECT(cl_mem, clCreateFromGLBuffer, cl_context, cl_mem_flags, cl_GLuint) \
  OBJECT(cl_mem, clCreateFromGLTexture, cl_context, cl_mem_flags, cl_GLenum, cl_GLint, cl_GLuint) \
  OBJECT(cl_mem, clCreateFromGLTexture2D, cl_context, cl_mem_flags, cl_GLenum, cl_GLint, cl_GLuint) \
  OBJECT(cl_mem, clCreateFromGLTexture3D, cl_context, cl_mem_flags, cl_GLenum, cl_GLint, cl_GLuint) \
  OBJECT(cl_mem, clCreateFromGLRenderbuffer, cl_context, cl_mem_flags, cl_GLuint) \
  OBJECT(cl_event, clCreateEventFromGLsyncKHR, cl_context, cl_GLsync) \
  OBJECT(cl_mem, clCreateFromEGLImageKHR, cl_context, CLeglDisplayKHR, CLeglImageKHR, cl_mem_flags, const cl_egl_image_properties_khr *) \
  OBJECT(cl_event, clCreateEventFromEGLSyncKHR, cl_context, CLeglSyncKHR, CLeglDisplayKHR)

#define RECORDING void *, QUEUE, const cl_properties *
#define POINTS cl_uint, const cl_uint *, cl_uint *, void **

// The entry points that applications ask for by name. Older headers have other forms of them, or none.
#define EXTENSIONS(STATUS, ENDING, OBJECT) \
  STATUS(clGetKernelSuggestedLocalWorkSizeKHR, QUEUE, cl_kernel, cl_uint, SIZES, SIZES, size_t *) \
  STATUS(clSetKernelArgDevicePointerEXT, cl_kernel, cl_uint, cl_ulong) \
  OBJECT(void *, clCreateCommandBufferKHR, cl_uint, const QUEUE *, const cl_properties *) \
  STATUS(clFinalizeCommandBufferKHR, void *) \
  STATUS(clRetainCommandBufferKHR, void *) \
  ENDING(clReleaseCommandBufferKHR, void *) \
  STATUS(clGetCommandBufferInfoKHR, void *, QUERY) \
  STATUS(clEnqueueCommandBufferKHR, cl_uint, QUEUE *, void *, WAITS) \
  STATUS(clCommandBarrierWithWaitListKHR, RECORDING, POINTS) \
  STATUS(clCommandCopyBufferKHR, RECORDING, cl_mem, cl_mem, size_t, size_t, size_t, POINTS) \
  STATUS(clCommandCopyBufferRectKHR, RECORDING, cl_mem, cl_mem, SIZES, SIZES, SIZES, size_t, size_t, size_t, size_t, POINTS) \
  STATUS(clCommandCopyBufferToImageKHR, RECORDING, cl_mem, cl_mem, size_t, SIZES, SIZES, POINTS) \
  STATUS(clCommandCopyImageKHR, RECORDING, cl_mem, cl_mem, SIZES, SIZES, SIZES, POINTS) \
  STATUS(clCommandCopyImageToBufferKHR, RECORDING, cl_mem, cl_mem, SIZES, SIZES, size_t, POINTS) \
  STATUS(clCommandFillBufferKHR, RECORDING, cl_mem, const void *, size_t, size_t, size_t, POINTS) \
  STATUS(clCommandFillImageKHR, RECORDING, cl_mem, const void *, SIZES, SIZES, POINTS) \
  STATUS(clCommandNDRangeKernelKHR, RECORDING, cl_kernel, cl_uint, SIZES, SIZES, SIZES, POINTS) \
  STATUS(clCommandSVMMemcpyKHR, RECORDING, void *, const void *, size_t, POINTS) \
  STATUS(clCommandSVMMemFillKHR, RECORDING, void *, const void *, size_t, size_t, POINTS)

// The last two have no error code in OpenCL, so the gate drops theirs.
#define ALL_ENTRIES(STATUS, ENDING, OBJECT) \
  ENTRIES(STATUS, ENDING, OBJECT) \
  EXTENSIONS(STATUS, ENDING, OBJECT) \
  OBJECT(void *, clSVMAlloc, cl_context, cl_svm_mem_flags, size_t, cl_uint) \
  ENDING(clSVMFree, cl_context, void *)

// EACH(M, a, b, c) is M(a, 3), M(b, 2), M(c, 1).
#define PICK(_1, _2, _3, _4, _5, _6, _7, _8, _9, _10, _11, _12, _13, _14, _15, _16, n, ...) n
#define COUNT(...) PICK(__VA_ARGS__, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1)
#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define EACH(M, ...) JOIN(EACH_, COUNT(__VA_ARGS__))(M, __VA_ARGS__)
#define EACH_1(M, a) M(a, 1)
#define EACH_2(M, a, ...) M(a, 2), EACH_1(M, __VA_ARGS__)
#define EACH_3(M, a, ...) M(a, 3), EACH_2(M, __VA_ARGS__)
#define EACH_4(M, a, ...) M(a, 4), EACH_3(M, __VA_ARGS__)
#define EACH_5(M, a, ...) M(a, 5), EACH_4(M, __VA_ARGS__)
#define EACH_6(M, a, ...) M(a, 6), EACH_5(M, __VA_ARGS__)
#define EACH_7(M, a, ...) M(a, 7), EACH_6(M, __VA_ARGS__)
#define EACH_8(M, a, ...) M(a, 8), EACH_7(M, __VA_ARGS__)
#define EACH_9(M, a, ...) M(a, 9), EACH_8(M, __VA_ARGS__)
#define EACH_10(M, a, ...) M(a, 10), EACH_9(M, __VA_ARGS__)
#define EACH_11(M, a, ...) M(a, 11), EACH_10(M, __VA_ARGS__)
#define EACH_12(M, a, ...) M(a, 12), EACH_11(M, __VA_ARGS__)
#define EACH_13(M, a, ...) M(a, 13), EACH_12(M, __VA_ARGS__)
#define EACH_14(M, a, ...) M(a, 14), EACH_13(M, __VA_ARGS__)
#define EACH_15(M, a, ...) M(a, 15), EACH_14(M, __VA_ARGS__)
#define EACH_16(M, a, ...) M(a, 16), EACH_15(M, __VA_ARGS__)
