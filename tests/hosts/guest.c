// Hosts with habits that Go's runtime does not bear by default. The argument names one; it prints "fine".
#define _GNU_SOURCE
#include "host.h"
#include <fenv.h>
#include <poll.h>
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static void finish(void) {
	puts("fine");
	exit(0);
}

static void forks(void) {
	session s = open_session();
	compute_square(2);
	if (fork() == 0) {
		cl_int error = CL_SUCCESS;
		clCreateBuffer(s.context, 0, 4, NULL, &error);
		exit(error == CL_SUCCESS || clFinish(s.queue) == CL_SUCCESS);
	}
	int status;
	REQUIRE(wait(&status) > 0 && status == 0);
	compute_square(3);
}

static volatile sig_atomic_t alarms;

static void use_much_stack(int signal) {
	volatile char room[64 << 10];
	for (size_t i = 0; i < sizeof room; i += 8)
		room[i] = signal;
	alarms++;
}

static void handles_signals_on_the_same_stack(void) {
	session s = open_session();
	signal(SIGALRM, use_much_stack);
	setitimer(ITIMER_REAL, &(struct itimerval){{0, 300}, {0, 300}}, NULL);
	for (int i = 0; i < 60 || alarms < 100; i++)
		compute_square_in(s, i);
}

static void handles_signals_from_the_start(void) {
	signal(SIGALRM, use_much_stack);
	handles_signals_on_the_same_stack();
}

static sigjmp_buf recovery;

static void recover(int signal) { siglongjmp(recovery, 1); }

static void recovers_from_its_own_faults(void) {
	signal(SIGSEGV, recover);
	for (volatile int i = 0; i < 3; i++) {
		compute_square(i);
		if (!sigsetjmp(recovery, 1))
			*(volatile int *)mmap(NULL, 4, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 1;
	}
}

static void keeps_its_signal_handlers(void) {
	compute_square(1);
	REQUIRE(signal(SIGURG, SIG_DFL) == SIG_DFL);
	REQUIRE(signal(SIGPIPE, SIG_DFL) == SIG_DFL);
	REQUIRE(signal(SIGINT, SIG_DFL) == SIG_DFL);
}

static void reads_signals_from_a_descriptor(void) {
	compute_square(1);
	int numbers[] = {SIGCHLD, SIGPROF, SIGRTMIN, SIGTERM};
	for (int i = 0; i < 4; i++) {
		sigset_t set;
		sigemptyset(&set);
		sigaddset(&set, numbers[i]);
		sigprocmask(SIG_BLOCK, &set, NULL);
		kill(getpid(), numbers[i]);
		usleep(20000); // time for another thread to take it
		REQUIRE(poll(&(struct pollfd){signalfd(-1, &set, 0), POLLIN, 0}, 1, 0) == 1);
	}
}

static void finish_on_signal(int signal) { _exit(write(STDOUT_FILENO, "fine\n", 5) != 5); }

static void is_interrupted_while_it_waits(void) {
	session s = open_session();
	cl_event never = clCreateUserEvent(s.context, NULL);
	signal(SIGALRM, finish_on_signal);
	ualarm(100000, 0);
	clWaitForEvents(1, &never);
	exit(1);
}

static void is_ended_by_ctrl_c_while_the_device_works(void) {
	int ends[2], status;
	REQUIRE(pipe(ends) == 0);
	pid_t child = fork();
	if (child == 0) {
		signal(SIGINT, SIG_DFL);
		session s = open_session();
		cl_mem buffer = clCreateBuffer(s.context, 0, 64 << 20, NULL, NULL);
		for (int i = 0;; i++) {
			CHECK(clEnqueueFillBuffer(s.queue, buffer, &i, 4, 0, 64 << 20, 0, NULL, NULL));
			REQUIRE(i > 0 || write(ends[1], "", 1) == 1);
			CHECK(clFinish(s.queue));
		}
	}
	REQUIRE(read(ends[0], &status, 1) == 1 && kill(child, SIGINT) == 0);
	REQUIRE(wait(&status) == child && WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
}

static void only_lists_the_platforms(void) {
	cl_platform_id platform;
	char name[64];
	setenv("OCL_ICD_PLATFORM_SORT", "none", 1); // ocl-icd would count each platform's devices
	CHECK(clGetPlatformIDs(1, &platform, NULL));
	CHECK(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL));
	REQUIRE(count_entries("/proc/self/task") == 1);
}

static void asks_go_for_many_threads(void) {
	setenv("GOMAXPROCS", "500", 1);
	session s = open_session();
	int before = count_entries("/proc/self/task");
	void *host = calloc(256 << 20, 1);
	REQUIRE(clCreateBuffer(s.context, CL_MEM_COPY_HOST_PTR, 256 << 20, host, NULL));
	REQUIRE(count_entries("/proc/self/task") - before <= 16);
}

static void may_find_no_device(void) {
	cl_platform_id platform;
	cl_device_id device;
	if (clGetPlatformIDs(1, &platform, NULL) == CL_SUCCESS && clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS)
		compute_square(1);
}

static void has_little_address_space(void) {
	REQUIRE(setrlimit(RLIMIT_AS, &(struct rlimit){600 << 20, 600 << 20}) == 0);
	may_find_no_device();
}

static void has_a_bad_go_setting(void) {
	setenv("GOMEMLIMIT", "plenty", 1);
	may_find_no_device();
}

static session late;
static cl_mem late_buffer;

static void release_late(void) {
	clReleaseMemObject(late_buffer);
	clReleaseCommandQueue(late.queue);
	clReleaseContext(late.context);
}

static void exits_with_work_in_flight(void) {
	atexit(release_late); // runs after the driver's own handlers
	late = open_session();
	late_buffer = clCreateBuffer(late.context, 0, 4 << 20, NULL, NULL);
	cl_kernel kernel = build_kernel(late, "kernel void k(global int *x) { x[get_global_id(0)]++; }");
	CHECK(clSetKernelArg(kernel, 0, sizeof late_buffer, &late_buffer));
	for (int i = 0; i < 50; i++)
		CHECK(clEnqueueNDRangeKernel(late.queue, kernel, 1, NULL, &(size_t){1 << 20}, NULL, 0, NULL, NULL));
}

static void finish_in_callback(cl_event event, cl_int status, void *data) {
	REQUIRE(status == CL_COMPLETE && data == (void *)42);
	finish();
}

static void exits_in_a_callback(void) {
	cl_event event;
	compute_square(1);
	CHECK(clEnqueueMarkerWithWaitList(open_session().queue, 0, NULL, &event));
	CHECK(clSetEventCallback(event, CL_COMPLETE, finish_in_callback, (void *)42));
	for (;;)
		pause();
}

static void logs_to_a_closed_pipe(void) {
	int ends[2];
	signal(SIGPIPE, SIG_IGN);
	REQUIRE(pipe(ends) == 0 && close(ends[0]) == 0 && dup2(ends[1], STDERR_FILENO) >= 0);
	setenv("CLINKER_LOG", "1", 1);
	REQUIRE(!clCreateBuffer(open_session().context, 0, 0, NULL, NULL));
}

static void changes_a_setting_after_the_driver_has_started(void) {
	session s = open_session();
	FILE *log = tmpfile();
	char line[200];
	int saved = dup(STDERR_FILENO);
	setenv("CLINKER_LOG", "1", 1);
	dup2(fileno(log), STDERR_FILENO);
	clCreateBuffer(s.context, 0, 0, NULL, NULL);
	dup2(saved, STDERR_FILENO);
	rewind(log);
	REQUIRE(fgets(line, sizeof line, log) && strstr(line, "clinker: clCreateBuffer: size 0"));
}

static void flush_to_zero(void) {
#ifdef __x86_64__
	__builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#else
	__builtin_aarch64_set_fpcr(__builtin_aarch64_get_fpcr() | 1 << 24);
#endif
}

static void rounds_downward_and_flushes(void) {
	fesetround(FE_DOWNWARD);
	flush_to_zero();
	session s = open_session();
	cl_uint bits[3];
	cl_mem buffer = clCreateBuffer(s.context, 0, sizeof bits, NULL, NULL);
	cl_kernel kernel = build_kernel(s, "constant float c[] = {0.1f, 1.0f / 3.0f, 0x1p-140f};"
		"kernel void k(global float *x) { x[0] = c[0]; x[1] = c[1]; x[2] = c[2]; }");
	CHECK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
	CHECK(clEnqueueTask(s.queue, kernel, 0, NULL, NULL));
	CHECK(clEnqueueReadBuffer(s.queue, buffer, CL_TRUE, 0, sizeof bits, bits, 0, NULL, NULL));
	REQUIRE(bits[0] == 0x3dcccccd && bits[1] == 0x3eaaaaab && bits[2] == 0x200);
	REQUIRE(fegetround() == FE_DOWNWARD);
}

#define HABIT(function) {#function, function}

static const struct {
	const char *name;
	void (*run)(void);
} habits[] = {
	HABIT(forks),
	HABIT(handles_signals_on_the_same_stack),
	HABIT(handles_signals_from_the_start),
	HABIT(recovers_from_its_own_faults),
	HABIT(keeps_its_signal_handlers),
	HABIT(reads_signals_from_a_descriptor),
	HABIT(is_interrupted_while_it_waits),
	HABIT(is_ended_by_ctrl_c_while_the_device_works),
	HABIT(only_lists_the_platforms),
	HABIT(asks_go_for_many_threads),
	HABIT(has_little_address_space),
	HABIT(has_a_bad_go_setting),
	HABIT(exits_with_work_in_flight),
	HABIT(exits_in_a_callback),
	HABIT(logs_to_a_closed_pipe),
	HABIT(changes_a_setting_after_the_driver_has_started),
	HABIT(rounds_downward_and_flushes),
};

// With no argument, lists the habits.
int main(int argc, char **argv) {
	for (size_t i = 0; i < sizeof habits / sizeof *habits; i++) {
		if (argc < 2) {
			puts(habits[i].name);
		} else if (!strcmp(argv[1], habits[i].name)) {
			habits[i].run();
			finish();
		}
	}
	return argc >= 2;
}
