// Stands between the driver and the Vulkan loader. It fails the calls that the program chooses, and counts objects.
#define _GNU_SOURCE
#define VK_NO_PROTOTYPES
#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

#include "host.h"

typedef uintptr_t word;
typedef word (*vulkan_function)(word, word, word, word, word, word, word, word, word, word);

typedef struct {
	char name[64];
	vulkan_function real;
	bool fallible;
	// The object count changes by this with each call.
	int creates;
	atomic_int calls;
} function;

static function functions[128];
static int function_count;

// The next fault: so many calls of the function succeed before it.
static struct {
	const char *_Atomic name;
	atomic_int after;
	VkResult result;
	atomic_bool struck;
} fault;

static atomic_int objects, devices;
static atomic_bool lost;
static bool without_loader;
// If set, it sees the arguments of each call that has been made.
static void (*tamper)(const char *name, word *arguments);

static bool starts(const char *name, const char *prefix) { return !strncmp(name, prefix, strlen(prefix)); }

static bool can_lose_device(const char *name) {
	return strstr("vkQueueSubmit vkWaitSemaphores vkGetSemaphoreCounterValue vkGetQueryPoolResults", name);
}

static PFN_vkGetInstanceProcAddr real_instance_function;
static PFN_vkGetDeviceProcAddr real_device_function;
static VkDevice last_device;
static VkSemaphore last_semaphore;
static _Atomic uint64_t last_point;

// A device that is lost does no more work, so the real one must come to rest first.
static void settle(void) {
	uint64_t point = last_point;
	VkSemaphoreWaitInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, NULL, 0, 1, &last_semaphore, &point};
	if (point)
		((PFN_vkWaitSemaphores)real_device_function(last_device, "vkWaitSemaphores"))(last_device, &info, UINT64_MAX);
}

static void note(const function *f, const word *a) {
	if (!strcmp(f->name, "vkCreateDevice")) {
		last_device = *(VkDevice *)a[3];
		last_point = 0;
		lost = false;
		devices++;
	} else if (!strcmp(f->name, "vkDestroyDevice")) {
		devices--;
	} else if (!strcmp(f->name, "vkQueueSubmit")) {
		const VkSubmitInfo *info = (const VkSubmitInfo *)a[2];
		last_semaphore = *info->pSignalSemaphores;
		last_point = *((const VkTimelineSemaphoreSubmitInfo *)info->pNext)->pSignalSemaphoreValues;
	} else if (f->creates > 0 || a[1]) {
		objects += f->creates;
	}
}

static word pass(function *f, word *a) {
	const char *wanted = fault.name;
	f->calls++;
	if (wanted && !strcmp(wanted, f->name) && fault.after-- == 0) {
		fault.struck = true;
		if (fault.result != VK_ERROR_DEVICE_LOST)
			return fault.result;
		lost = true;
	}
	if (lost && can_lose_device(f->name)) {
		settle();
		return VK_ERROR_DEVICE_LOST;
	}
	word result = f->real(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9]);
	if (!f->fallible || (VkResult)result >= 0)
		note(f, a);
	if (tamper)
		tamper(f->name, a);
	return result;
}

// Every parameter is an integer or a pointer, so one signature serves all.
#define WRAPPER(n) \
	static word wrapper_##n(word a, word b, word c, word d, word e, word f, word g, word h, word i, word j) { \
		return pass(&functions[0##n], (word[]){a, b, c, d, e, f, g, h, i, j}); \
	}
#define LIST(n) wrapper_##n,
#define EIGHT(M, n) M(n##0) M(n##1) M(n##2) M(n##3) M(n##4) M(n##5) M(n##6) M(n##7)
#define SIXTY_FOUR(M, n) EIGHT(M, n##0) EIGHT(M, n##1) EIGHT(M, n##2) EIGHT(M, n##3) EIGHT(M, n##4) EIGHT(M, n##5) EIGHT(M, n##6) EIGHT(M, n##7)
SIXTY_FOUR(WRAPPER, 0)
SIXTY_FOUR(WRAPPER, 1)
static const vulkan_function wrappers[] = {SIXTY_FOUR(LIST, 0) SIXTY_FOUR(LIST, 1)};

static PFN_vkVoidFunction wrap(const char *name, PFN_vkVoidFunction real) {
	if (!real)
		return NULL;
	int i = 0;
	while (i < function_count && strcmp(functions[i].name, name))
		i++;
	function *f = &functions[i];
	if (i == function_count) {
		REQUIRE(++function_count < 128);
		strcpy(f->name, name);
		bool destroys = starts(name, "vkDestroy") || !strcmp(name, "vkFreeMemory");
		f->fallible = !destroys && !starts(name, "vkCmd") && !starts(name, "vkUpdate") && !starts(name, "vkGetPhysicalDevice") &&
			!strstr(name, "Requirements") && !strstr(name, "DeviceAddress") && !strstr(name, "DeviceQueue");
		f->creates = destroys ? -1 : (starts(name, "vkCreate") && strcmp(name, "vkCreateInstance")) || !strcmp(name, "vkAllocateMemory");
	}
	f->real = (vulkan_function)real;
	return (PFN_vkVoidFunction)wrappers[i];
}

static PFN_vkVoidFunction device_function(VkDevice device, const char *name) { return wrap(name, real_device_function(device, name)); }

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name) {
	PFN_vkVoidFunction real = real_instance_function(instance, name);
	if (strcmp(name, "vkGetDeviceProcAddr"))
		return wrap(name, real);
	real_device_function = (PFN_vkGetDeviceProcAddr)real;
	return (PFN_vkVoidFunction)device_function;
}

// The driver gets this program in the loader's place.
void *dlopen(const char *path, int flags) {
	void *(*real)(const char *, int) = dlsym(RTLD_NEXT, "dlopen");
	if (!path || strcmp(path, "libvulkan.so.1"))
		return real(path, flags);
	if (without_loader)
		return real("libvulkan.so.missing", flags);
	real_instance_function = dlsym(real(path, flags | RTLD_DEEPBIND), "vkGetInstanceProcAddr");
	return real(NULL, flags);
}
