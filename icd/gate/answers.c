// Repeats those of the core's answers that last as long as their object. Libraries ask the same questions
// before every launch, and a call into the core costs twenty times as much as this.
#include "internal.h"

#include <string.h>

enum { SETS = 16, WAYS = 4 };

struct answer {
  uint32_t serial, name, entry, size;
  // A longer answer, or one of which only the size was asked, is not kept.
  bool kept;
  char bytes[47];
};

static _Thread_local struct answer answers[SETS][WAYS];

static cl_int ask(enum entry entry, const void *handle, cl_uint name, size_t room, void *value, size_t *size) {
  const struct clinker_handle *slot = find_slot(handle);
  uint32_t serial = slot ? slot->serial : 0;
  // A set has its newest answer first, so the search ends at the one to replace.
  struct answer *set = answers[(serial * 5 + name) % SETS], *a = set;
  bool known;
  while (!(known = slot && a->serial == serial && a->name == name && a->entry == entry) && a < set + WAYS - 1) a++;
  if (known && (!value || (a->kept && room >= a->size))) {
    if (value) memcpy(value, a->bytes, a->size);
    if (size) *size = a->size;
    return CL_SUCCESS;
  }
  size_t bytes;
  struct clinker_call call = {.words = {(uintptr_t)handle, name, room, (uintptr_t)value, (uintptr_t)&bytes}};
  cl_int status = call_core(entry, &call);
  if (status != CL_SUCCESS) return status;
  if (size) *size = bytes;
  if (call.result) {
    memmove(set + 1, set, (a - set) * sizeof *set);
    *set = (struct answer){serial, name, entry, bytes, .kept = value && bytes <= sizeof set->bytes};
    if (set->kept) memcpy(set->bytes, value, bytes);
  }
  return CL_SUCCESS;
}

#define QUERIES(X) X(clGetDeviceInfo, cl_device_id) X(clGetCommandQueueInfo, cl_command_queue) X(clGetMemObjectInfo, cl_mem) X(clGetImageInfo, cl_mem)

#define DEFINE(query, type) \
  static cl_int repeat_##query(type handle, cl_uint name, size_t room, void *value, size_t *size) { \
    return ask(ENTRY_##query, handle, name, room, value, size); \
  }
QUERIES(DEFINE)

void add_repeated_queries(cl_icd_dispatch *dispatch) {
#define ASSIGN(query, type) dispatch->query = repeat_##query;
  QUERIES(ASSIGN)
}
