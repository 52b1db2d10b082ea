// The dispatch table, and the entry points that go to the core.
#include "internal.h"

#include <string.h>

#define PARAMETER(type, n) type a##n
#define WORD(type, n) (uint64_t)a##n

#define DEFINE_STATUS(name, ...) \
  static cl_int gate_##name(EACH(PARAMETER, __VA_ARGS__)) { \
    return call_core(ENTRY_##name, &(struct clinker_call){.words = {EACH(WORD, __VA_ARGS__)}}); \
  }
#define DEFINE_ENDING(name, ...) \
  static cl_int gate_##name(EACH(PARAMETER, __VA_ARGS__)) { \
    return call_core_unless_exiting(ENTRY_##name, &(struct clinker_call){.words = {EACH(WORD, __VA_ARGS__)}}); \
  }
#define DEFINE_OBJECT(type, name, ...) \
  static type gate_##name(EACH(PARAMETER, __VA_ARGS__), cl_int *code) { \
    struct clinker_call call = {.words = {EACH(WORD, __VA_ARGS__)}}; \
    cl_int status = call_core(ENTRY_##name, &call); \
    if (code) *code = status; \
    return (type)call.result; \
  }
ALL_ENTRIES(DEFINE_STATUS, DEFINE_ENDING, DEFINE_OBJECT)

#define DESCRIBE(name, ...) {#name, COUNT(__VA_ARGS__)},
#define DESCRIBE_OBJECT(type, name, ...) {#name, COUNT(__VA_ARGS__)},
static const struct clinker_entry entries[ENTRY_COUNT] = {
    ALL_ENTRIES(DESCRIBE, DESCRIBE, DESCRIBE_OBJECT){"drop", 1}, {"prepare thread", 0}, {"settle", 0}, {"close", 0},
    {"note late call", 3}, {"list leaks", 0}};

const struct clinker_handle *find_slot(const void *handle) {
  const struct clinker_handle *slot = handle;
  if (state != READY) return NULL;
  uintptr_t offset = (uintptr_t)handle - gate.handles;
  return offset < gate.handle_bytes && offset % sizeof *slot == 0 && slot->kind ? slot : NULL;
}

static const struct clinker_handle *find(const void *handle, uint16_t kind) {
  const struct clinker_handle *slot = find_slot(handle);
  return slot && slot->kind == kind ? slot : NULL;
}

// Sets a plainly valid argument, at a hundredth of the cost of a call into the core.
static bool set_argument(cl_kernel handle, cl_uint index, size_t size, const void *value) {
  const struct clinker_handle *kernel = find(handle, CLINKER_KERNEL_HANDLE);
  if (!kernel || index >= kernel->argument_count) return false;
  struct clinker_argument *argument = &kernel->arguments[index];
  if (argument->kind == CLINKER_VALUE_ARGUMENT && value && size == argument->size) {
    memcpy((void *)argument->word, value, size);
  } else if (argument->kind == CLINKER_LOCAL_ARGUMENT && !value) {
    argument->word = size;
  } else if (argument->kind == CLINKER_BUFFER_ARGUMENT && size == sizeof(cl_mem)) {
    cl_mem memory = NULL;
    if (value) memcpy(&memory, value, sizeof memory);
    const struct clinker_handle *buffer = find(memory, CLINKER_BUFFER_HANDLE);
    if (memory && (!buffer || buffer->context != kernel->context)) return false;
    argument->word = (uintptr_t)memory;
  } else {
    return false;
  }
  argument->set = 1;
  return true;
}

static cl_int set_kernel_arg(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
  return set_argument(kernel, index, size, value) ? CL_SUCCESS : gate_clSetKernelArg(kernel, index, size, value);
}

static void *svm_alloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
  return gate_clSVMAlloc(context, flags, size, alignment, NULL);
}

static void svm_free(cl_context context, void *pointer) { gate_clSVMFree(context, pointer); }

void *find_extension(const char *wanted) {
#define MATCH(name, ...) if (!strcmp(wanted, #name)) return gate_##name;
#define MATCH_OBJECT(type, name, ...) MATCH(name)
  EXTENSIONS(MATCH, MATCH, MATCH_OBJECT)
  return NULL;
}

static cl_int unsupported(void) { return CL_INVALID_OPERATION; }

// A newer loader knows more slots than our headers do.
static union {
  cl_icd_dispatch known;
  cl_int (*slots[sizeof(cl_icd_dispatch) / sizeof(void *) + 64])(void);
} table;

__attribute__((constructor)) static void fill_table(void) {
  for (size_t i = 0; i < sizeof table.slots / sizeof *table.slots; i++) table.slots[i] = unsupported;
#define ASSIGN(name, ...) table.known.name = gate_##name;
#define ASSIGN_OBJECT(type, name, ...) table.known.name = gate_##name;
  ENTRIES(ASSIGN, ASSIGN, ASSIGN_OBJECT)
  table.known.clSetKernelArg = set_kernel_arg;
  table.known.clGetKernelSubGroupInfoKHR = gate_clGetKernelSubGroupInfo;
  table.known.clSVMAlloc = svm_alloc;
  table.known.clSVMFree = svm_free;
  // OpenCL 3.1's clGetKernelSuggestedLocalWorkSize follows the last slot of 3.0.
  table.slots[offsetof(cl_icd_dispatch, clSetContextDestructorCallback) / sizeof(void *) + 1] = (void *)gate_clGetKernelSuggestedLocalWorkSizeKHR;
  add_repeated_queries(&table.known);
  add_platform_entries(&table.known);
  gate.dispatch = platform.dispatch = &table.known;
  gate.platform = &platform;
  gate.entries = entries;
  gate.entry_count = ENTRY_COUNT;
}
