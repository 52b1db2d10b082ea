#include "device.h"

#define SHADER(name) \
	extern const uint32_t name##_code[], name##_end[]; \
	__asm__(".pushsection .rodata; .balign 4; " #name "_code: .incbin \"" #name ".spv\"; " #name "_end: .popsection")
SHADER(add);
SHADER(chase);

VkPhysicalDevice choose_device(void) {
	VkInstance instance;
	VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_2};
	CHECK(vkCreateInstance(&(VkInstanceCreateInfo){VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application}, NULL, &instance));
	VkPhysicalDevice all[16];
	uint32_t count = 16;
	REQUIRE(vkEnumeratePhysicalDevices(instance, &count, all) >= 0 && count > 0);
	for (uint32_t i = 0; i < count; i++) {
		VkPhysicalDeviceProperties properties;
		vkGetPhysicalDeviceProperties(all[i], &properties);
		if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU)
			return all[i];
	}
	return all[0];
}

static VkPipeline new_pipeline(const device *d, const uint32_t *code, const uint32_t *end, uint32_t constant) {
	VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = 4 * (end - code), .pCode = code};
	VkSpecializationInfo constants = {1, &(VkSpecializationMapEntry){0, 0, sizeof constant}, sizeof constant, &constant};
	VkComputePipelineCreateInfo info = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .layout = d->layout,
		.stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main", .pSpecializationInfo = &constants}};
	VkPipeline pipeline;
	CHECK(vkCreateShaderModule(d->handle, &module, NULL, &info.stage.module));
	CHECK(vkCreateComputePipelines(d->handle, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
	return pipeline;
}

VkPipeline new_chase(const device *d, uint32_t words) { return new_pipeline(d, chase_code, chase_end, words); }

uint32_t compute_units(VkPhysicalDevice physical) {
	VkPhysicalDeviceShaderSMBuiltinsPropertiesNV nvidia = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SM_BUILTINS_PROPERTIES_NV};
	vkGetPhysicalDeviceProperties2(physical, &(VkPhysicalDeviceProperties2){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &nvidia});
	return nvidia.shaderSMCount ?: 1;
}

device open_device(VkPhysicalDevice physical, uint32_t family) {
	device d = {physical};
	VkPhysicalDeviceVulkan12Features features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .timelineSemaphore = 1, .bufferDeviceAddress = 1};
	VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueFamilyIndex = family, .queueCount = 1, .pQueuePriorities = &(float){1}};
	VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue};
	CHECK(vkCreateDevice(physical, &info, NULL, &d.handle));
	vkGetDeviceQueue(d.handle, family, 0, &d.queue);

	VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL, VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, family};
	VkCommandBufferAllocateInfo commands = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandBufferCount = COMMAND_BUFFERS};
	CHECK(vkCreateCommandPool(d.handle, &pool, NULL, &commands.commandPool));
	CHECK(vkAllocateCommandBuffers(d.handle, &commands, d.commands));

	VkSemaphoreTypeCreateInfo timeline = {VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
	CHECK(vkCreateSemaphore(d.handle, &(VkSemaphoreCreateInfo){VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &timeline}, NULL, &d.timeline));
	CHECK(vkCreateFence(d.handle, &(VkFenceCreateInfo){VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}, NULL, &d.fence));
	CHECK(vkCreateEvent(d.handle, &(VkEventCreateInfo){VK_STRUCTURE_TYPE_EVENT_CREATE_INFO}, NULL, &d.event));
	VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(arguments)};
	VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .pushConstantRangeCount = 1, .pPushConstantRanges = &range};
	CHECK(vkCreatePipelineLayout(d.handle, &layout, NULL, &d.layout));
	d.add = new_pipeline(&d, add_code, add_end, 0);
	return d;
}

buffer new_buffer(const device *d, VkDeviceSize size, VkMemoryPropertyFlags properties) {
	buffer b = {0};
	VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size,
		.usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
	CHECK(vkCreateBuffer(d->handle, &info, NULL, &b.handle));
	VkMemoryRequirements needs;
	vkGetBufferMemoryRequirements(d->handle, b.handle, &needs);
	VkPhysicalDeviceMemoryProperties kinds;
	vkGetPhysicalDeviceMemoryProperties(d->physical, &kinds);
	for (uint32_t i = 0; i < kinds.memoryTypeCount; i++) {
		if (!(needs.memoryTypeBits >> i & 1) || (kinds.memoryTypes[i].propertyFlags & properties) != properties)
			continue;
		VkDeviceMemory memory;
		VkMemoryAllocateFlagsInfo flags = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, NULL, VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
		CHECK(vkAllocateMemory(d->handle, &(VkMemoryAllocateInfo){VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs.size, i}, NULL, &memory));
		CHECK(vkBindBufferMemory(d->handle, b.handle, memory, 0));
		b.address = vkGetBufferDeviceAddress(d->handle, &(VkBufferDeviceAddressInfo){VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, NULL, b.handle});
		if (properties & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT)
			CHECK(vkMapMemory(d->handle, memory, 0, VK_WHOLE_SIZE, 0, (void **)&b.host));
		return b;
	}
	return (buffer){0};
}
