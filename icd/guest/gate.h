// What the gate and the core share.
#pragma once

#include <signal.h>
#include <stdint.h>

// One call into the core: its arguments, each widened to a word, and the object or address that it returns.
// A query returns 1 if its answer lasts as long as the object.
struct clinker_call {
  uint64_t words[16];
  uint64_t result;
};

struct clinker_entry {
  const char *name;
  uint64_t word_count;
};

// A call of one of the application's functions, all of whose parameters are integers or pointers.
struct clinker_callback {
  uintptr_t function, words[4];
  // Memory to free afterwards.
  void *data;
  // If not 0, a handle for the core to drop afterwards.
  uintptr_t held;
  struct clinker_callback *next;
};

// Package handle declares the same kinds and structures.
enum { CLINKER_BUFFER_HANDLE = 2, CLINKER_KERNEL_HANDLE = 3 };
enum { CLINKER_VALUE_ARGUMENT = 1, CLINKER_BUFFER_ARGUMENT = 2, CLINKER_LOCAL_ARGUMENT = 3 };

struct clinker_argument {
  uint32_t kind, set;
  uint64_t size;
  // The address of a value's bytes, a handle, or the size of local memory.
  uintptr_t word;
};

struct clinker_handle {
  const void *dispatch;
  uint16_t kind, argument_count;
  // Tells an object from the earlier ones in its slot.
  uint32_t serial;
  uintptr_t context;
  struct clinker_argument *arguments;
};

struct clinker_gate {
  const void *dispatch, *platform;
  const struct clinker_entry *entries;
  uint64_t entry_count;
  // Takes a callback from malloc. With here set, a thread that is within an API call runs it as that call returns.
  void (*post)(struct clinker_callback *callback, int here);
  // The application's own signal mask if the gate has blocked this thread's signals, else null.
  const sigset_t *(*host_mask)(void);
  // Makes the core's exit handler run before every one that is registered so far.
  // With harms_parent set, a forked child ends there, and runs none of those.
  void (*arm_exit)(int harms_parent);

  // The core fills these in.
  uintptr_t handles, handle_bytes;
};
