// Makes the Vulkan mistake that its argument names, to prove that the tests would notice it.
#include <stdio.h>
#include <string.h>
#include <vulkan/vulkan.h>

// A compute module whose one function ends without a terminator.
static void make_invalid_module(VkDevice device) {
	static const uint32_t code[] = {
		0x07230203, 0x00010000, 0, 5, 0,
		0x00020011, 1,                   // OpCapability Shader
		0x0003000e, 0, 1,                // OpMemoryModel Logical GLSL450
		0x0005000f, 5, 3, 0x6e69616d, 0, // OpEntryPoint GLCompute %3 "main"
		0x00060010, 3, 17, 1, 1, 1,      // OpExecutionMode %3 LocalSize 1 1 1
		0x00020013, 1,                   // %1 = OpTypeVoid
		0x00030021, 2, 1,                // %2 = OpTypeFunction %1
		0x00050036, 1, 3, 0, 2,          // %3 = OpFunction %1 None %2
		0x000200f8, 4,                   // %4 = OpLabel
		0x00010038,                      // OpFunctionEnd
	};
	VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = sizeof code, .pCode = code};
	VkShaderModule module = VK_NULL_HANDLE;
	vkCreateShaderModule(device, &info, NULL, &module);
	vkDestroyShaderModule(device, module, NULL);
}

// Two writes to one buffer with no barrier between them.
static void record_hazard(VkDevice device) {
	VkBufferCreateInfo buffer_info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = 256, .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
	VkBuffer buffer;
	vkCreateBuffer(device, &buffer_info, NULL, &buffer);
	VkMemoryRequirements needs;
	vkGetBufferMemoryRequirements(device, buffer, &needs);
	VkMemoryAllocateInfo memory_info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size,
		.memoryTypeIndex = __builtin_ctz(needs.memoryTypeBits)};
	VkDeviceMemory memory;
	vkAllocateMemory(device, &memory_info, NULL, &memory);
	vkBindBufferMemory(device, buffer, memory, 0);

	VkCommandPool pool;
	vkCreateCommandPool(device, &(VkCommandPoolCreateInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO}, NULL, &pool);
	VkCommandBufferAllocateInfo commands_info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1};
	VkCommandBuffer commands;
	vkAllocateCommandBuffers(device, &commands_info, &commands);
	vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO});
	vkCmdFillBuffer(commands, buffer, 0, 256, 1);
	vkCmdFillBuffer(commands, buffer, 0, 256, 2);

	vkDestroyCommandPool(device, pool, NULL);
	vkDestroyBuffer(device, buffer, NULL);
	vkFreeMemory(device, memory, NULL);
}

int main(int argc, char **argv) {
	VkInstance instance;
	VkPhysicalDevice physical;
	VkDevice device;
	VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &(float){1}};
	VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue};
	if (argc != 2 || vkCreateInstance(&(VkInstanceCreateInfo){.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO}, NULL, &instance) < 0 ||
		vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical) < 0 || vkCreateDevice(physical, &info, NULL, &device) < 0) {
		fputs("usage: vulkan-mistakes none|module|hazard, with a Vulkan device\n", stderr);
		return 2;
	}
	if (!strcmp(argv[1], "module"))
		make_invalid_module(device);
	if (!strcmp(argv[1], "hazard"))
		record_hazard(device);
	vkDestroyDevice(device, NULL);
	vkDestroyInstance(instance, NULL);
	return 0;
}
