// A host's signal handler runs on whatever stack the thread is on, and a goroutine's is small and not the thread's own.
//
// Blocking signals around a call is the full cure, but takes two system calls, which can cost more than a launch.
// So it is left out where the host had no handler that uses the thread's stack when the core was loaded: language
// runtimes, whose handlers may scan that stack, install theirs at once. For a handler that comes later, each
// thread's goroutine is first given a large stack.
#include "internal.h"

#include <pthread.h>

static sigset_t asynchronous;
static struct sigaction host_actions[NSIG];
bool host_handles_signals;

__attribute__((constructor)) static void list_asynchronous(void) {
  static const int synchronous[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGSYS};
  sigfillset(&asynchronous);
  for (size_t i = 0; i < sizeof synchronous / sizeof *synchronous; i++) sigdelset(&asynchronous, synchronous[i]);
}

void block_signals(sigset_t *old) { pthread_sigmask(SIG_BLOCK, &asynchronous, old); }

static bool uses_thread_stack(const struct sigaction *action) {
  return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN && !(action->sa_flags & SA_ONSTACK);
}

void save_signal_actions(void) {
  for (int i = 1; i < NSIG; i++) {
    if (sigismember(&asynchronous, i) == 1 && !sigaction(i, NULL, &host_actions[i])) host_handles_signals |= uses_thread_stack(&host_actions[i]);
  }
}

// Go takes two signals for itself, and moves the host's handlers to its own signal stack.
void restore_signal_actions(void) {
  for (int i = 1; i < NSIG; i++) {
    if (i == SIGURG || i == SIGPIPE || uses_thread_stack(&host_actions[i])) sigaction(i, &host_actions[i], NULL);
  }
}
