// A Vulkan device with one queue, two shaders and a few buffers.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: not so: %s\n", __FILE__, __LINE__, #condition), exit(1)))
#define CHECK(call) REQUIRE((call) == VK_SUCCESS)

enum { ITEMS = 64, BYTES = 4 * ITEMS, COMMAND_BUFFERS = 64 };

typedef struct {
	VkBuffer handle;
	VkDeviceAddress address;
	// Null unless the host can reach the buffer.
	uint32_t *host;
} buffer;

typedef struct {
	VkPhysicalDevice physical;
	VkDevice handle;
	VkQueue queue;
	VkCommandBuffer commands[COMMAND_BUFFERS];
	VkPipelineLayout layout;
	VkPipeline add;
	VkSemaphore timeline;
	VkFence fence;
	VkEvent event;
} device;

// The push constants of both shaders.
typedef struct {
	VkDeviceAddress to, from;
	uint32_t amount;
} arguments;

// The first discrete GPU, or else the first device.
VkPhysicalDevice choose_device(void);
device open_device(VkPhysicalDevice physical, uint32_t family);
// The pipeline of chase.spvasm, with so much local memory.
VkPipeline new_chase(const device *d, uint32_t words);
// Is 1 on any device but NVIDIA's.
uint32_t compute_units(VkPhysicalDevice physical);
// The buffer has no handle if no memory type has the properties.
buffer new_buffer(const device *d, VkDeviceSize size, VkMemoryPropertyFlags properties);
