// The gate is the library that the OpenCL loader opens. It answers for the platform itself, loads the
// core on first need, and keeps Go's runtime from disturbing the host.
#pragma once

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl_icd.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "../guest/gate.h"
#include "entries.h"

#define EXPORT __attribute__((visibility("default")))

#define NUMBER(name, ...) ENTRY_##name,
#define NUMBER_OBJECT(type, name, ...) ENTRY_##name,
enum entry { ALL_ENTRIES(NUMBER, NUMBER, NUMBER_OBJECT) ENTRY_drop, ENTRY_prepare_thread, ENTRY_settle, ENTRY_close, ENTRY_note_late_call, ENTRY_list_leaks, ENTRY_COUNT };

enum state { UNLOADED, READY, REFUSED, FORKED, EXITING };

// core.c
extern struct clinker_gate gate;
extern _Atomic enum state state;
cl_int call_core(enum entry entry, struct clinker_call *call);
// Serves a call that has nothing left to do if the process is exiting.
cl_int call_core_unless_exiting(enum entry entry, struct clinker_call *call);
bool in_core(void);

// dispatch.c
void *find_extension(const char *name);
// Returns null unless the core is running and the handle is that of a live object.
const struct clinker_handle *find_slot(const void *handle);

// answers.c
void add_repeated_queries(cl_icd_dispatch *dispatch);

// signals.c
extern bool host_handles_signals;
void block_signals(sigset_t *old);
void save_signal_actions(void);
void restore_signal_actions(void);

// callbacks.c
void post(struct clinker_callback *callback, int here);
void run_posted_here(void);

// platform.c
struct _cl_platform_id {
  const cl_icd_dispatch *dispatch;
};
extern struct _cl_platform_id platform;
void add_platform_entries(cl_icd_dispatch *dispatch);
