// A host that idles with a command pending. No thread of the driver may stir; those of the Vulkan driver are only reported.
#define _GNU_SOURCE
#include "host.h"
#include <dlfcn.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

typedef struct {
	void *(*run)(void *);
	void *argument;
	const char *library;
	_Atomic pid_t id;
	long activity;
} thread;

static thread threads[1024];
static _Atomic int thread_count;

static void *start(void *record) {
	thread *t = record;
	t->id = gettid();
	return t->run(t->argument);
}

// A thread inherits its name, so only its start routine tells whose it is.
int pthread_create(pthread_t *handle, const pthread_attr_t *attributes, void *(*run)(void *), void *argument) {
	Dl_info place;
	int index = thread_count++;
	REQUIRE(index < sizeof threads / sizeof *threads && dladdr(run, &place));
	threads[index] = (thread){run, argument, strdup(basename(place.dli_fname))};
	return ((typeof(pthread_create) *)dlsym(RTLD_NEXT, "pthread_create"))(handle, attributes, start, &threads[index]);
}

// Adds up a thread's clock ticks and wakings. One that has ended has none.
static long activity_of(pid_t id) {
	char path[64], line[512];
	long user, system, switches = 0;
	sprintf(path, "/proc/self/task/%d/stat", id);
	FILE *file = fopen(path, "r");
	if (!file)
		return 0;
	REQUIRE(fscanf(file, "%*d (%*[^)]) %*c %*d %*d %*d %*d %*d %*u %*u %*u %*u %*u %ld %ld", &user, &system) == 2);
	REQUIRE(file = freopen(strcat(path, "us"), "r", file));
	while (fgets(line, sizeof line, file))
		sscanf(line, "voluntary_ctxt_switches: %ld", &switches);
	fclose(file);
	return user + system + switches;
}

// Returns what the driver's threads have done since the last call, and prints that of every thread.
static long new_activity(void) {
	long ours = 0;
	for (thread *t = threads; t < threads + thread_count; t++) {
		long gained = t->id ? activity_of(t->id) - t->activity : 0;
		t->activity += gained;
		if (gained)
			printf("%s: %ld; ", t->library, gained);
		ours += t->library && strstr(t->library, "libclinker") ? labs(gained) : 0;
	}
	puts("");
	return ours;
}

int main(void) {
	session s = open_session();
	cl_event never = clCreateUserEvent(s.context, NULL);
	compute_square_in(s, 2);
	CHECK(clEnqueueMarkerWithWaitList(s.queue, 1, &never, NULL));
	REQUIRE(new_activity() > 0);
	for (int attempt = 0; usleep(200000), new_activity() > 0; attempt++)
		REQUIRE(attempt < 10);
	// No thread has escaped the count.
	int alive = 1;
	for (thread *t = threads; t < threads + thread_count; t++)
		alive += t->activity > 0;
	REQUIRE(count_entries("/proc/self/task") <= alive);
	puts("fine");
}
