// A host that idles with a command pending. No thread may stir, but for those of a GPU's Vulkan driver, which are only reported.
#define _GNU_SOURCE
#include "host.h"
#include <dlfcn.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

typedef struct {
	void *(*run)(void *);
	void *argument;
	_Atomic pid_t id;
} thread;

enum { MOST_THREADS = 256 };
static thread drivers[MOST_THREADS];
static _Atomic int driver_count;

static void *start(void *record) {
	thread *t = record;
	t->id = gettid();
	return t->run(t->argument);
}

// A thread inherits its name, so only its start routine tells whose it is.
int pthread_create(pthread_t *handle, const pthread_attr_t *attributes, void *(*run)(void *), void *argument) {
	Dl_info place;
	if (dladdr(run, &place) && strstr(place.dli_fname, "libclinker")) {
		thread *t = &drivers[driver_count++];
		REQUIRE(t < drivers + MOST_THREADS);
		t->run = run, t->argument = argument;
		run = start, argument = t;
	}
	return ((typeof(pthread_create) *)dlsym(RTLD_NEXT, "pthread_create"))(handle, attributes, run, argument);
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

typedef struct {
	long driver, all;
} activity;

static activity measure(void) {
	activity sum = {0};
	for (int i = 0; i < driver_count; i++)
		sum.driver += activity_of(drivers[i].id);
	DIR *tasks = opendir("/proc/self/task");
	for (struct dirent *task; (task = readdir(tasks));)
		sum.all += atoi(task->d_name) == getpid() ? 0 : activity_of(atoi(task->d_name));
	closedir(tasks);
	return sum;
}

int main(void) {
	session s = open_session();
	cl_event never = clCreateUserEvent(s.context, NULL);
	compute_square_in(s, 2);
	CHECK(clEnqueueMarkerWithWaitList(s.queue, 1, &never, NULL));
	activity before = {0}, after = measure();
	REQUIRE(after.driver > 0);
	cl_device_type type;
	CHECK(clGetDeviceInfo(s.device, CL_DEVICE_TYPE, sizeof type, &type, NULL));
	for (int attempt = 0; after.driver != before.driver || (type & CL_DEVICE_TYPE_CPU && after.all != before.all); attempt++) {
		REQUIRE(attempt < 10);
		usleep(200000);
		before = after, after = measure();
		printf("in 200 ms: %ld ticks and wakings, %ld of them the driver's\n", after.all - before.all, after.driver - before.driver);
	}
	puts("fine");
}
