// The application's callbacks run here, outside Go's frames, so that they may call the API or exit.
#include "internal.h"

#include <pthread.h>
#include <stdlib.h>

struct list {
  struct clinker_callback *first, *last;
};

static _Thread_local struct list here_list;
static struct list thread_list;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t posted = PTHREAD_COND_INITIALIZER;
static bool thread_started;

static void append(struct list *list, struct clinker_callback *callback) {
  *(list->first ? &list->last->next : &list->first) = callback;
  list->last = callback;
}

static struct clinker_callback *take_all(struct list *list) {
  struct clinker_callback *first = list->first;
  list->first = NULL;
  return first;
}

static void run(struct clinker_callback *next) {
  for (struct clinker_callback *c; (c = next) && state == READY; free(c)) {
    next = c->next;
    ((void (*)(uintptr_t, uintptr_t, uintptr_t, uintptr_t))c->function)(c->words[0], c->words[1], c->words[2], c->words[3]);
    free(c->data);
    if (c->held) call_core(ENTRY_drop, &(struct clinker_call){.words = {c->held}});
  }
}

void run_posted_here(void) { run(take_all(&here_list)); }

static void *serve(void *unused) {
  for (;;) {
    pthread_mutex_lock(&lock);
    while (!thread_list.first) pthread_cond_wait(&posted, &lock);
    struct clinker_callback *first = take_all(&thread_list);
    pthread_mutex_unlock(&lock);
    run(first);
  }
  return unused;
}

static bool start_thread(void) {
  pthread_t thread;
  sigset_t mask;
  block_signals(&mask);
  int failure = pthread_create(&thread, NULL, serve, NULL);
  pthread_sigmask(SIG_SETMASK, &mask, NULL);
  return !failure;
}

// If the thread cannot start, the next post tries again.
void post(struct clinker_callback *callback, int here) {
  if (here && in_core()) {
    append(&here_list, callback);
    return;
  }
  pthread_mutex_lock(&lock);
  append(&thread_list, callback);
  thread_started = thread_started || start_thread();
  pthread_mutex_unlock(&lock);
  pthread_cond_signal(&posted);
}
