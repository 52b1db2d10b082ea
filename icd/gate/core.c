// Loading the core, and crossing into it.
#include "internal.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

_Atomic enum state state;

static int32_t (*core_call)(uint32_t entry, struct clinker_call *call);
static bool lists_leaks;
static char core_path[PATH_MAX + 32];

static _Thread_local struct {
  enum { NEW, PREPARED, ENDING } stage;
  bool in_core;
  // The host's own mask, while signals are blocked.
  const sigset_t *mask;
} thread;

// Go computes with whatever rounding and flushing the thread has set. To change them stalls the processor.
#if defined(__x86_64__)
enum { DEFAULT_FLOAT_MODE = 0x1f80, FLOAT_FLAGS = 0x3f };
#define get_float_mode __builtin_ia32_stmxcsr
#define set_float_mode __builtin_ia32_ldmxcsr
#elif defined(__aarch64__)
enum { DEFAULT_FLOAT_MODE = 0, FLOAT_FLAGS = 0 };
static uint64_t get_float_mode(void) {
  uint64_t mode;
  __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
static void set_float_mode(uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode)); }
#else
#error "The gate supports x86-64 and AArch64."
#endif

// The path is found at once, since the host may later leave the folder that it is relative to.
__attribute__((constructor)) static void find_core(void) {
  Dl_info self;
  if (dladdr(&core_call, &self) && realpath(self.dli_fname, core_path)) strcpy(strrchr(core_path, '/'), "/libclinker-core.so");
}

static bool valid_memory_limit(const char *limit) {
  if (!limit || !*limit || !strcmp(limit, "off")) return true;
  static const char *const units[] = {"", "B", "KiB", "MiB", "GiB", "TiB"};
  size_t digits = strspn(limit, "0123456789");
  for (int i = 0; digits && i < 6; i++) {
    if (!strcmp(limit + digits, units[i])) return strtoull(limit, NULL, 10) <= (uint64_t)INT64_MAX >> (i < 2 ? 0 : 10 * (i - 1));
  }
  return false;
}

// Go's runtime aborts the process where it cannot start.
static const char *obstacle(void) {
  if (!valid_memory_limit(getenv("GOMEMLIMIT"))) return "GOMEMLIMIT is malformed";
  size_t needed = (size_t)9 << 28;
  void *room = mmap(NULL, needed, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (room == MAP_FAILED) return "the driver needs 2.25 GiB of address space, and ulimit -v leaves less";
  munmap(room, needed);
  return NULL;
}

static void on_fork(void) { state = FORKED; }

static const char *open_core(void) {
  pthread_atfork(NULL, NULL, on_fork);
  save_signal_actions();
  void *core = dlopen(core_path, RTLD_NOW | RTLD_LOCAL);
  restore_signal_actions();
  if (!core) return dlerror();
  int32_t (*start)(struct clinker_gate *) = dlsym(core, "clinker_start");
  core_call = dlsym(core, "clinker_call");
  return start && core_call && start(&gate) == CL_SUCCESS ? NULL : "the core does not match the gate";
}

static bool enabled(const char *setting) {
  const char *value = getenv(setting);
  return value && *value && strcmp(value, "0");
}

// This runs with signals blocked, which the core's threads inherit.
static void load(void) {
  const char *reason = obstacle() ?: open_core();
  if (reason && enabled("CLINKER_LOG")) fprintf(stderr, "clinker: no devices: %s\n", reason);
  lists_leaks = enabled("CLINKER_CHECK");
  state = reason ? REFUSED : READY;
}

static cl_int refusal(enum entry entry, const struct clinker_call *call) {
  if (entry == ENTRY_clGetDeviceIDs && call->words[4]) *(cl_uint *)call->words[4] = 0;
  return entry == ENTRY_clGetDeviceIDs || entry == ENTRY_clCreateContextFromType ? CL_DEVICE_NOT_FOUND : CL_OUT_OF_RESOURCES;
}

static void end_thread(void *unused);

static void prepare_thread(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (state == UNLOADED) pthread_once(&once, load);
  if (state != READY) return;
  core_call(ENTRY_prepare_thread, &(struct clinker_call){0});
  extern int __cxa_thread_atexit_impl(void (*)(void *), void *, void *);
  __cxa_thread_atexit_impl(end_thread, NULL, &gate);
  thread.stage = PREPARED;
}

// The compiler may use any amount of stack.
static bool compiles(enum entry entry) {
  return entry == ENTRY_clBuildProgram || entry == ENTRY_clCompileProgram || entry == ENTRY_clLinkProgram || entry == ENTRY_clCreateProgramWithBinary;
}

// Vulkan drivers start their threads as a device is opened, or as they first do each kind of work on it.
// Those threads too must leave signals to the host.
enum { FIRST_CALLS = 3 };
static atomic_uint calls_since_opening[ENTRY_COUNT];

static bool opens_devices(enum entry entry, const struct clinker_call *call) {
  return entry == ENTRY_clCreateContext || entry == ENTRY_clCreateContextFromType ||
         (entry == ENTRY_clGetDeviceInfo && call->words[1] == CL_DEVICE_SVM_CAPABILITIES);
}

static bool may_start_threads(enum entry entry, const struct clinker_call *call) {
  if (opens_devices(entry, call)) {
    for (int i = 0; i < ENTRY_COUNT; i++) calls_since_opening[i] = 0;
  }
  return calls_since_opening[entry] < FIRST_CALLS;
}

static cl_int cross(enum entry entry, struct clinker_call *call, enum state expected) {
  if (thread.in_core) return CL_OUT_OF_RESOURCES;  // This is a signal handler, and has interrupted a call.
  bool early = may_start_threads(entry, call), block = early || thread.stage != PREPARED || host_handles_signals || compiles(entry);
  sigset_t mask;
  if (block) block_signals(&mask);
  uint64_t float_mode = get_float_mode();
  if ((float_mode & ~(uint64_t)FLOAT_FLAGS) != DEFAULT_FLOAT_MODE) set_float_mode(DEFAULT_FLOAT_MODE);
  thread.in_core = true;
  thread.mask = block ? &mask : NULL;
  if (thread.stage == NEW) prepare_thread();
  cl_int status = state == expected ? core_call(entry, call) : refusal(entry, call);
  if (early && status == CL_SUCCESS) calls_since_opening[entry]++;
  thread.in_core = false;
  thread.mask = NULL;
  if (get_float_mode() != float_mode) set_float_mode(float_mode);
  if (block) pthread_sigmask(SIG_SETMASK, &mask, NULL);
  return status;
}

cl_int call_core(enum entry entry, struct clinker_call *call) {
  cl_int status = cross(entry, call, READY);
  if (!thread.in_core) run_posted_here();
  return status;
}

cl_int call_core_unless_exiting(enum entry entry, struct clinker_call *call) {
  if (state != EXITING) return call_core(entry, call);
  if (lists_leaks) cross(ENTRY_note_late_call, &(struct clinker_call){.words = {call->words[0], call->words[1], entry}}, EXITING);
  return CL_SUCCESS;
}

// This runs after the host's own destructors, which may still release objects.
__attribute__((destructor)) static void list_leaks(void) {
  if (lists_leaks && state == EXITING) cross(ENTRY_list_leaks, &(struct clinker_call){0}, EXITING);
}

bool in_core(void) { return thread.in_core; }

// The Vulkan driver's destructors must not run while it works, and nothing may call it after them.
static void close_core(int status, void *harms_parent) {
  if (state == FORKED && harms_parent) {
    fflush(NULL);
    _exit(status);
  }
  if (atomic_compare_exchange_strong(&state, &(enum state){READY}, EXITING)) cross(ENTRY_close, &(struct clinker_call){0}, EXITING);
}

static void settle_core(void) { cross(ENTRY_settle, &(struct clinker_call){0}, READY); }

// Lavapipe may be registering destructors right now, on its own thread, and those would run before close_core.
// Only a thread's destructors run earlier still in exit. They cannot tell exit from the end of a thread, so this
// one only registers a handler, and does so for a bounded number of threads.
static void end_thread(void *unused) {
  static atomic_uint handlers;
  (void)unused;
  thread.stage = ENDING;
  if (gettid() == getpid() || handlers++ < 1024) atexit(settle_core);
}

static void arm_exit(int harms_parent) { on_exit(close_core, harms_parent ? &gate : NULL); }
static const sigset_t *host_mask(void) { return thread.mask; }

struct clinker_gate gate = {.post = post, .host_mask = host_mask, .arm_exit = arm_exit};
