// Times the benchmark's host rows in hand-written Vulkan, in each way that Vulkan offers and on each kind of queue.
// The best time of a row is the floor for any driver that is built on Vulkan.
#include "device.h"
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { BUFFERS = 100, BATCH = 100, LARGE = 256 << 20 };
enum { COMPUTE = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, BOTH = COMPUTE | VK_PIPELINE_STAGE_TRANSFER_BIT };
enum { MAPPED = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT };

// How the host learns that the device is done.
enum signal { TIMELINE, BLOCKING, FENCE, EVENT, FILLED_WORD, STORED_WORD, SIGNALS };
static const char *const signal_names[] = {"timeline", "timeline, blocking", "fence", "event", "filled word", "stored word"};

// How a small transfer goes. A direct one is the host's own access to device memory.
enum route { COPY, KERNEL, UPDATE, DIRECT };
static const char *const route_names[] = {"copy", "kernel", "update", "direct"};

static device d;
static VkCommandBuffer c;
static buffer counts, mapped_counts, upload, download, flag, large, large_download;
static uint64_t point;
static uint32_t turn, launches, host[ITEMS];
static double submitting, waiting;
static enum signal signal;
static enum route write_route, read_route;

static double now(void) {
	struct timespec time;
	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1e6 + time.tv_nsec * 1e-3;
}

static void await(uint64_t wanted) {
	for (uint64_t reached = 0; reached < wanted;)
		CHECK(vkGetSemaphoreCounterValue(d.handle, d.timeline, &reached));
}

static void begin(VkCommandBufferUsageFlags usage) {
	c = d.commands[++turn % COMMAND_BUFFERS];
	CHECK(vkBeginCommandBuffer(c, &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, .flags = usage}));
	vkCmdBindPipeline(c, VK_PIPELINE_BIND_POINT_COMPUTE, d.add);
}

static void begin_once(void) { begin(VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT); }

static void add(VkDeviceAddress to, VkDeviceAddress from, uint32_t amount) {
	vkCmdPushConstants(c, d.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(arguments), &(arguments){to, from, amount});
	vkCmdDispatch(c, 1, 1, 1);
}

static void count(VkDeviceAddress at) {
	add(at, at, 1);
	launches++;
}

static void copy(buffer to, buffer from, VkDeviceSize size) { vkCmdCopyBuffer(c, from.handle, to.handle, 1, &(VkBufferCopy){0, 0, size}); }

static void barrier(VkFlags from, VkFlags to) {
	VkMemoryBarrier memory = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_SHADER_WRITE_BIT | (from == BOTH) * VK_ACCESS_TRANSFER_WRITE_BIT,
		(to & COMPUTE ? VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT : 0) |
			(to & VK_PIPELINE_STAGE_TRANSFER_BIT ? VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT : 0) |
			(to & VK_PIPELINE_STAGE_HOST_BIT ? VK_ACCESS_HOST_READ_BIT : 0)};
	vkCmdPipelineBarrier(c, from, to, 0, 1, &memory, 0, NULL, 0, NULL);
}

static void submit(void) {
	double start = now();
	VkTimelineSemaphoreSubmitInfo points = {VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, .signalSemaphoreValueCount = 1, .pSignalSemaphoreValues = &point};
	VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &c, .pSignalSemaphores = &d.timeline};
	// The other signals do not tell Vulkan that a command buffer is free again, so the timeline does now and then.
	if (signal <= BLOCKING || turn % (COMMAND_BUFFERS / 4) == 0) {
		await(point > 2 && signal > BLOCKING ? point - 1 : 0);
		info.pNext = &points, info.signalSemaphoreCount = 1, point++;
	}
	CHECK(vkQueueSubmit(d.queue, 1, &info, signal == FENCE ? d.fence : VK_NULL_HANDLE));
	submitting += now() - start;
}

static void wait(void) {
	double start = now();
	if (signal == TIMELINE) {
		await(point);
	} else if (signal == BLOCKING) {
		CHECK(vkWaitSemaphores(d.handle, &(VkSemaphoreWaitInfo){VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, NULL, 0, 1, &d.timeline, &point}, UINT64_MAX));
	} else if (signal == FENCE) {
		while (vkGetFenceStatus(d.handle, d.fence) == VK_NOT_READY) {}
		CHECK(vkResetFences(d.handle, 1, &d.fence));
	} else if (signal == EVENT) {
		while (vkGetEventStatus(d.handle, d.event) == VK_EVENT_RESET) {}
		CHECK(vkResetEvent(d.handle, d.event));
	} else {
		while (__atomic_load_n(flag.host, __ATOMIC_ACQUIRE) != turn) {}
	}
	waiting += now() - start;
}

// Runs what the stages have recorded, and waits for it.
static void run(VkFlags stages, int host_reads) {
	VkFlags next = (host_reads ? VK_PIPELINE_STAGE_HOST_BIT : 0) | (signal == FILLED_WORD ? BOTH : signal == STORED_WORD ? COMPUTE : 0);
	if (next)
		barrier(stages, next);
	if (signal == EVENT)
		vkCmdSetEvent(c, d.event, stages);
	if (signal == FILLED_WORD)
		vkCmdFillBuffer(c, flag.handle, 0, 4, turn);
	if (signal == STORED_WORD)
		add(flag.address, counts.address + BUFFERS * BYTES, turn);
	CHECK(vkEndCommandBuffer(c));
	submit();
	wait();
}

static void nothing(void) {
	begin_once();
	run(COMPUTE, 0);
}

static void launch_and_wait(void) {
	begin_once();
	count(counts.address);
	run(COMPUTE, 0);
}

static void write_launch_read(void) {
	buffer target = write_route == DIRECT ? mapped_counts : counts;
	VkFlags reading = read_route == COPY ? BOTH : COMPUTE;
	uint32_t expected = host[ITEMS - 1] + 1;
	begin_once();
	if (write_route == UPDATE)
		vkCmdUpdateBuffer(c, target.handle, 0, BYTES, host);
	else
		memcpy(write_route == DIRECT ? target.host : upload.host, host, BYTES);
	if (write_route == COPY)
		copy(target, upload, BYTES);
	if (write_route == KERNEL)
		add(target.address, upload.address, 0);
	if (write_route != DIRECT)
		barrier(write_route == KERNEL ? COMPUTE : BOTH, COMPUTE);
	add(target.address, target.address, 1);
	if (read_route != DIRECT)
		barrier(COMPUTE, reading);
	if (read_route == COPY)
		copy(download, target, BYTES);
	if (read_route == KERNEL)
		add(download.address, target.address, 0);
	run(reading, 1);
	memcpy(host, read_route == DIRECT ? target.host : download.host, BYTES);
	REQUIRE(host[ITEMS - 1] == expected);
}

// So many launches go to different buffers between two barriers.
static void record_launches(int total, int independent) {
	for (int i = 0; i < total; i++) {
		if (i % independent == 0)
			barrier(COMPUTE, COMPUTE);
		count(counts.address + i % independent * BYTES);
	}
	CHECK(vkEndCommandBuffer(c));
}

static void batch(int independent) {
	await(point > 8 ? point - 8 : 0);
	begin_once();
	record_launches(BATCH, independent);
	submit();
}

static void dependent_launches(void) { batch(1); }
static void independent_launches(void) { batch(BUFFERS); }

static void replay(void) {
	launches += BATCH;
	submit();
	wait();
}

static void copy_large(buffer to, buffer from) {
	c = d.commands[0];
	CHECK(vkBeginCommandBuffer(c, &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
	copy(to, from, LARGE);
	run(0, 0);
}

static void read_large(void) { copy_large(large_download, large); }
static void write_large(void) { copy_large(large, large_download); }

// Checks that the buffers have counted all launches, and clears them.
static void check_counts(void) {
	signal = TIMELINE;
	begin_once();
	barrier(BOTH, BOTH);
	copy(download, counts, BUFFERS * BYTES);
	barrier(BOTH, BOTH);
	vkCmdFillBuffer(c, counts.handle, 0, VK_WHOLE_SIZE, 0);
	run(BOTH, 1);
	uint32_t sum = 0;
	for (int i = 0; i < BUFFERS; i++)
		sum += download.host[i * ITEMS];
	REQUIRE(launches == 0 || sum == launches);
	launches = 0;
}

// Prints the best of a few samples of 10 ms, for one of the units in a step.
static void measure(const char *name, void (*step)(void), int units) {
	double best[3] = {1e30};
	for (int sample = 0; sample < 3; sample++) {
		double start = now(), steps = submitting = waiting = 0;
		for (; now() - start < 1e4; steps += units)
			step();
		await(point);
		double each = (now() - start) / steps;
		if (each < best[0])
			best[0] = each, best[1] = submitting / steps, best[2] = waiting / steps;
	}
	printf("| %s | %s | %.2f | %.2f | %.2f |\n", name, signal_names[signal], best[0], best[1], best[2]);
	if (step != read_large && step != write_large)
		check_counts();
}

static void measure_transfers(void) {
	large = new_buffer(&d, LARGE, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
	large_download = new_buffer(&d, LARGE, MAPPED | VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
	for (signal = TIMELINE; signal <= BLOCKING; signal++) {
		measure("read 256 MiB into mapped memory", read_large, 1);
		measure("write 256 MiB from mapped memory", write_large, 1);
	}
}

static void make_buffers(void) {
	counts = new_buffer(&d, (BUFFERS + 1) * BYTES, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
	mapped_counts = new_buffer(&d, BYTES, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | MAPPED);
	upload = new_buffer(&d, BYTES, MAPPED | VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
	download = new_buffer(&d, BUFFERS * BYTES, MAPPED | VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
	flag = new_buffer(&d, BYTES, MAPPED | VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
	check_counts();
}

static void measure_launches(void) {
	make_buffers();
	measure("nothing", nothing, 1);
	for (enum signal s = 0; s < SIGNALS; s++) {
		signal = s;
		measure("launch and wait", launch_and_wait, 1);
	}
	static const enum route routes[][2] = {{COPY, COPY}, {KERNEL, KERNEL}, {UPDATE, KERNEL}, {DIRECT, KERNEL}, {DIRECT, DIRECT}};
	for (size_t i = 0; i < sizeof routes / sizeof *routes; i++) {
		char name[64];
		write_route = routes[i][0], read_route = routes[i][1];
		snprintf(name, sizeof name, "write (%s), launch, read (%s)", route_names[write_route], route_names[read_route]);
		if (write_route != DIRECT || mapped_counts.handle)
			measure(name, write_launch_read, 1);
	}
	measure("launch, each depending on the last", dependent_launches, BATCH);
	measure("launch, independent buffers", independent_launches, BATCH);
	begin(0);
	record_launches(BATCH, BUFFERS);
	launches = 0;
	measure("replay 100 launches and wait", replay, 1);
}

// Groups that wait for their loads take no longer side by side, so the time steps up where a compute unit is full.
static void measure_occupancy(uint32_t local_bytes) {
	enum { TURNS = 20000, STRIDE = 97, MOST_GROUPS = 9 };
	puts("\n| local memory | µs for 1 to 9 groups a compute unit |\n| --- | --- |");
	signal = TIMELINE;
	for (uint32_t kib = 45; kib > 10; kib /= 2) {
		if (kib << 10 > local_bytes)
			continue;
		VkPipeline chase = new_chase(&d, kib << 8);
		printf("| %u KiB |", kib);
		for (int groups = 1; groups <= MOST_GROUPS; groups++) {
			double best = 1e30;
			for (int sample = 0; sample < 3; sample++) {
				begin_once();
				vkCmdBindPipeline(c, VK_PIPELINE_BIND_POINT_COMPUTE, chase);
				vkCmdPushConstants(c, d.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(arguments), &(arguments){download.address, 0, TURNS + sample});
				vkCmdDispatch(c, groups * compute_units(d.physical), 1, 1);
				waiting = submitting = 0;
				run(COMPUTE, 1);
				REQUIRE(download.host[10] == (10 + STRIDE * (TURNS + sample)) % (kib << 8));
				best = waiting + submitting < best ? waiting + submitting : best;
			}
			printf(" %.0f", best);
		}
		puts(" |");
	}
}

static long resident_bytes(void) {
	long pages;
	REQUIRE(fscanf(fopen("/proc/self/statm", "r"), "%*d %ld", &pages) == 1);
	return pages * getpagesize();
}

// With an argument, prints only the bytes that the process gains up to its first result.
int main(int argc, char **argv) {
	setlinebuf(stdout);
	long at_start = resident_bytes();
	VkPhysicalDevice physical = choose_device();
	VkPhysicalDeviceProperties properties;
	vkGetPhysicalDeviceProperties(physical, &properties);
	VkQueueFamilyProperties families[16];
	uint32_t family_count = 16;
	vkGetPhysicalDeviceQueueFamilyProperties(physical, &family_count, families);
	for (uint32_t i = 0; i < family_count; i++) {
		VkQueueFlags flags = families[i].queueFlags & ~(VK_QUEUE_SPARSE_BINDING_BIT | VK_QUEUE_PROTECTED_BIT);
		if (!(flags & VK_QUEUE_COMPUTE_BIT) && flags != VK_QUEUE_TRANSFER_BIT)
			continue;
		d = open_device(physical, i);
		point = 0;
		if (argc > 1) {
			make_buffers();
			launch_and_wait();
			check_counts();
			return printf("%ld\n", resident_bytes() - at_start) < 0;
		}
		printf("\n%s, on a %s queue\n\n", properties.deviceName, flags & VK_QUEUE_GRAPHICS_BIT ? "graphics" : flags & VK_QUEUE_COMPUTE_BIT ? "compute" : "transfer");
		puts("| work | signal | µs | in vkQueueSubmit | waiting |\n| --- | --- | --- | --- | --- |");
		if (flags & VK_QUEUE_COMPUTE_BIT)
			measure_launches();
		measure_transfers();
		if (flags & VK_QUEUE_COMPUTE_BIT)
			measure_occupancy(properties.limits.maxComputeSharedMemorySize);
	}
}
