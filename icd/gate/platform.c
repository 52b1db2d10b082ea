// What loaders ask of every driver in every process. None of it loads the core.
#include "internal.h"

#include <string.h>

struct _cl_platform_id platform;

EXPORT cl_int clIcdGetPlatformIDsKHR(cl_uint room, cl_platform_id *platforms, cl_uint *count) {
  if (platforms ? room == 0 : !count) return CL_INVALID_VALUE;
  if (platforms) *platforms = &platform;
  if (count) *count = 1;
  return CL_SUCCESS;
}

static const cl_version version = CL_MAKE_VERSION(3, 1, 0);
static const cl_ulong timer_resolution = 1;
static const cl_name_version extensions[] = {{CL_MAKE_VERSION(1, 0, 0), "cl_khr_icd"}};

#define TEXT(name, text) {name, text, sizeof text}
#define VALUE(name, value) {name, &value, sizeof value}
static const struct {
  cl_platform_info name;
  const void *value;
  size_t size;
} answers[] = {
    TEXT(CL_PLATFORM_PROFILE, "FULL_PROFILE"),
    TEXT(CL_PLATFORM_VERSION, "OpenCL 3.1 Clinker"),
    TEXT(CL_PLATFORM_NAME, "Clinker"),
    TEXT(CL_PLATFORM_VENDOR, "The Clinker project"),
    TEXT(CL_PLATFORM_EXTENSIONS, "cl_khr_icd"),
    TEXT(CL_PLATFORM_ICD_SUFFIX_KHR, "CLINKER"),
    VALUE(CL_PLATFORM_NUMERIC_VERSION, version),
    VALUE(CL_PLATFORM_EXTENSIONS_WITH_VERSION, extensions),
    VALUE(CL_PLATFORM_HOST_TIMER_RESOLUTION, timer_resolution),
};

EXPORT cl_int clGetPlatformInfo(cl_platform_id id, cl_platform_info name, size_t room, void *value, size_t *size) {
  if (id && id != &platform) return CL_INVALID_PLATFORM;
  for (size_t i = 0; i < sizeof answers / sizeof *answers; i++) {
    if (answers[i].name != name) continue;
    if (value && room < answers[i].size) break;
    if (value) memcpy(value, answers[i].value, answers[i].size);
    if (size) *size = answers[i].size;
    return CL_SUCCESS;
  }
  return CL_INVALID_VALUE;
}

EXPORT void *clGetExtensionFunctionAddress(const char *name) {
  if (!name) return NULL;
  if (!strcmp(name, "clIcdGetPlatformIDsKHR")) return clIcdGetPlatformIDsKHR;
  if (!strcmp(name, "clGetPlatformInfo")) return clGetPlatformInfo;
  if (!strcmp(name, "clCreateCommandQueueWithPropertiesKHR")) return platform.dispatch->clCreateCommandQueueWithProperties;
  if (!strcmp(name, "clGetKernelSubGroupInfoKHR")) return platform.dispatch->clGetKernelSubGroupInfo;
  if (!strcmp(name, "clCreateProgramWithILKHR")) return platform.dispatch->clCreateProgramWithIL;
  return find_extension(name);
}

static void *extension_function(cl_platform_id id, const char *name) {
  return id == &platform ? clGetExtensionFunctionAddress(name) : NULL;
}

// The compiler is a part of the core, and unloading it is only a hint.
static cl_int unload_compiler(void) { return CL_SUCCESS; }
static cl_int unload_platform_compiler(cl_platform_id id) { return id == &platform ? CL_SUCCESS : CL_INVALID_PLATFORM; }

void add_platform_entries(cl_icd_dispatch *dispatch) {
  dispatch->clGetPlatformIDs = clIcdGetPlatformIDsKHR;
  dispatch->clGetPlatformInfo = clGetPlatformInfo;
  dispatch->clGetExtensionFunctionAddress = clGetExtensionFunctionAddress;
  dispatch->clGetExtensionFunctionAddressForPlatform = extension_function;
  dispatch->clUnloadCompiler = unload_compiler;
  dispatch->clUnloadPlatformCompiler = unload_platform_compiler;
}
