// The Vulkan functions in use, as C functions that take their table first: cgo cannot call a pointer.
#pragma once

#define VK_NO_PROTOTYPES
// Handles are integers, since some are small numbers that Go must not take for pointers.
#define VK_USE_64_BIT_PTR_DEFINES 0
#include <stdlib.h>
#include <vulkan/vulkan_core.h>

// F(result, name, parameters, arguments)
#define INSTANCE_FUNCTIONS(F) \
  F(VkResult, EnumeratePhysicalDevices, (uint32_t *n, VkPhysicalDevice *all), (t->handle, n, all)) \
  F(VkResult, EnumerateDeviceExtensionProperties, (VkPhysicalDevice p, uint32_t *n, VkExtensionProperties *all), (p, NULL, n, all)) \
  F(void, GetPhysicalDeviceProperties, (VkPhysicalDevice p, VkPhysicalDeviceProperties *out), (p, out)) \
  F(void, GetPhysicalDeviceProperties2, (VkPhysicalDevice p, VkPhysicalDeviceProperties2 *out), (p, out)) \
  F(void, GetPhysicalDeviceFeatures2, (VkPhysicalDevice p, VkPhysicalDeviceFeatures2 *out), (p, out)) \
  F(void, GetPhysicalDeviceMemoryProperties, (VkPhysicalDevice p, VkPhysicalDeviceMemoryProperties *out), (p, out)) \
  F(void, GetPhysicalDeviceFormatProperties2, (VkPhysicalDevice p, VkFormat f, VkFormatProperties2 *out), (p, f, out)) \
  F(void, GetPhysicalDeviceQueueFamilyProperties, (VkPhysicalDevice p, uint32_t *n, VkQueueFamilyProperties *all), (p, n, all)) \
  F(VkResult, CreateDevice, (VkPhysicalDevice p, const VkDeviceCreateInfo *info, VkDevice *out), (p, info, NULL, out))

#define OBJECT_FUNCTIONS(F, Name) \
  F(VkResult, Create##Name, (const Vk##Name##CreateInfo *info, Vk##Name *out), (t->handle, info, NULL, out)) \
  F(void, Destroy##Name, (Vk##Name object), (t->handle, object, NULL))

#define DEVICE_FUNCTIONS(F) \
  OBJECT_FUNCTIONS(F, Buffer) \
  OBJECT_FUNCTIONS(F, BufferView) \
  OBJECT_FUNCTIONS(F, CommandPool) \
  OBJECT_FUNCTIONS(F, DescriptorPool) \
  OBJECT_FUNCTIONS(F, DescriptorSetLayout) \
  OBJECT_FUNCTIONS(F, Image) \
  OBJECT_FUNCTIONS(F, ImageView) \
  OBJECT_FUNCTIONS(F, PipelineCache) \
  OBJECT_FUNCTIONS(F, PipelineLayout) \
  OBJECT_FUNCTIONS(F, QueryPool) \
  OBJECT_FUNCTIONS(F, Sampler) \
  OBJECT_FUNCTIONS(F, Semaphore) \
  OBJECT_FUNCTIONS(F, ShaderModule) \
  F(void, DestroyDevice, (const VkAllocationCallbacks *allocator), (t->handle, allocator)) \
  F(void, GetDeviceQueue, (uint32_t family, VkQueue *out), (t->handle, family, 0, out)) \
  F(VkResult, QueueSubmit, (const VkSubmitInfo *info), (t->queue, 1, info, 0)) \
  F(VkResult, AllocateMemory, (const VkMemoryAllocateInfo *info, VkDeviceMemory *out), (t->handle, info, NULL, out)) \
  F(void, FreeMemory, (VkDeviceMemory m), (t->handle, m, NULL)) \
  F(VkResult, MapMemory, (VkDeviceMemory m, uintptr_t *out), (t->handle, m, 0, VK_WHOLE_SIZE, 0, (void **)out)) \
  F(VkResult, GetMemoryHostPointerPropertiesEXT, (uintptr_t host, VkMemoryHostPointerPropertiesEXT *out), \
    (t->handle, VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT, (void *)host, out)) \
  F(void, GetBufferMemoryRequirements, (VkBuffer b, VkMemoryRequirements *out), (t->handle, b, out)) \
  F(VkResult, BindBufferMemory, (VkBuffer b, VkDeviceMemory m), (t->handle, b, m, 0)) \
  F(VkDeviceAddress, GetBufferDeviceAddress, (const VkBufferDeviceAddressInfo *info), (t->handle, info)) \
  F(void, GetImageMemoryRequirements, (VkImage i, VkMemoryRequirements *out), (t->handle, i, out)) \
  F(VkResult, BindImageMemory, (VkImage i, VkDeviceMemory m, VkDeviceSize offset), (t->handle, i, m, offset)) \
  F(VkResult, CreateComputePipelines, (VkPipelineCache c, const VkComputePipelineCreateInfo *info, VkPipeline *out), (t->handle, c, 1, info, NULL, out)) \
  F(void, DestroyPipeline, (VkPipeline p), (t->handle, p, NULL)) \
  F(VkResult, GetPipelineCacheData, (VkPipelineCache c, size_t *n, void *data), (t->handle, c, n, data)) \
  F(VkResult, AllocateDescriptorSets, (const VkDescriptorSetAllocateInfo *info, VkDescriptorSet *out), (t->handle, info, out)) \
  F(void, UpdateDescriptorSets, (const VkWriteDescriptorSet *write), (t->handle, 1, write, 0, NULL)) \
  F(VkResult, GetSemaphoreCounterValue, (uint64_t *out), (t->handle, t->timeline, out)) \
  F(VkResult, WaitSemaphores, (const VkSemaphoreWaitInfo *info, uint64_t timeout), (t->handle, info, timeout)) \
  F(VkResult, GetQueryPoolResults, (VkQueryPool p, uint32_t n, uint64_t *out), \
    (t->handle, p, 0, n, n * sizeof *out, out, sizeof *out, VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT)) \
  F(VkResult, GetCalibratedTimestampsEXT, (const VkCalibratedTimestampInfoEXT *info, uint64_t *out, uint64_t *deviation), (t->handle, 1, info, out, deviation)) \
  F(VkResult, AllocateCommandBuffers, (const VkCommandBufferAllocateInfo *info, VkCommandBuffer *out), (t->handle, info, out)) \
  F(void, CmdExecuteCommands, (VkCommandBuffer c, VkCommandBuffer other), (c, 1, &other)) \
  F(VkResult, BeginCommandBuffer, (VkCommandBuffer c, const VkCommandBufferBeginInfo *info), (c, info)) \
  F(VkResult, EndCommandBuffer, (VkCommandBuffer c), (c)) \
  F(void, CmdPipelineBarrier, (VkCommandBuffer c, VkFlags from, VkFlags to, const VkMemoryBarrier *memory, const VkImageMemoryBarrier *image), \
    (c, from, to, 0, memory != NULL, memory, 0, NULL, image != NULL, image)) \
  F(void, CmdBindPipeline, (VkCommandBuffer c, VkPipeline p), (c, VK_PIPELINE_BIND_POINT_COMPUTE, p)) \
  F(void, CmdBindDescriptorSets, (VkCommandBuffer c, VkPipelineLayout l, VkDescriptorSet set), (c, VK_PIPELINE_BIND_POINT_COMPUTE, l, 0, 1, &set, 0, NULL)) \
  F(void, CmdPushConstants, (VkCommandBuffer c, VkPipelineLayout l, uint32_t n, const void *data), (c, l, VK_SHADER_STAGE_COMPUTE_BIT, 0, n, data)) \
  F(void, CmdDispatch, (VkCommandBuffer c, uint32_t x, uint32_t y, uint32_t z), (c, x, y, z)) \
  F(void, CmdCopyBuffer, (VkCommandBuffer c, VkBuffer from, VkBuffer to, uint32_t n, const VkBufferCopy *all), (c, from, to, n, all)) \
  F(void, CmdUpdateBuffer, (VkCommandBuffer c, VkBuffer b, VkDeviceSize offset, VkDeviceSize size, uintptr_t data), (c, b, offset, size, (void *)data)) \
  F(void, CmdFillBuffer, (VkCommandBuffer c, VkBuffer b, VkDeviceSize offset, VkDeviceSize size, uint32_t word), (c, b, offset, size, word)) \
  F(void, CmdCopyBufferToImage, (VkCommandBuffer c, VkBuffer b, VkImage i, const VkBufferImageCopy *box), (c, b, i, VK_IMAGE_LAYOUT_GENERAL, 1, box)) \
  F(void, CmdCopyImageToBuffer, (VkCommandBuffer c, VkImage i, VkBuffer b, const VkBufferImageCopy *box), (c, i, VK_IMAGE_LAYOUT_GENERAL, b, 1, box)) \
  F(void, CmdResetQueryPool, (VkCommandBuffer c, VkQueryPool p, uint32_t first, uint32_t n), (c, p, first, n)) \
  F(void, CmdWriteTimestamp, (VkCommandBuffer c, VkQueryPool p, uint32_t index), (c, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, p, index))

#define FIELD(result, name, parameters, arguments) PFN_vk##name name;

typedef struct {
  VkInstance handle;
  PFN_vkGetDeviceProcAddr GetDeviceProcAddr;
  INSTANCE_FUNCTIONS(FIELD)
} instance_table;

typedef struct {
  VkDevice handle;
  VkQueue queue;
  VkSemaphore timeline;
  DEVICE_FUNCTIONS(FIELD)
} device_table;

#define UNWRAP(...) __VA_ARGS__
#define INSTANCE_CALL(result, name, parameters, arguments) \
  static inline result name(const instance_table *t, UNWRAP parameters) { return t->name arguments; }
#define DEVICE_CALL(result, name, parameters, arguments) \
  static inline result name(const device_table *t, UNWRAP parameters) { return t->name arguments; }
INSTANCE_FUNCTIONS(INSTANCE_CALL)
DEVICE_FUNCTIONS(DEVICE_CALL)

// Feature and property chains point into themselves, so they live in C memory.
typedef struct {
  VkPhysicalDeviceFeatures2 base;
  VkPhysicalDeviceTimelineSemaphoreFeatures timeline;
  VkPhysicalDeviceBufferDeviceAddressFeatures address;
  VkPhysicalDeviceShaderFloat16Int8Features narrow;
  VkPhysicalDevice8BitStorageFeatures storage8;
  VkPhysicalDevice16BitStorageFeatures storage16;
  VkPhysicalDeviceShaderAtomicInt64Features atomics;
  VkPhysicalDeviceVulkanMemoryModelFeatures model;
  VkPhysicalDeviceScalarBlockLayoutFeatures scalar;
  VkPhysicalDeviceShaderAtomicFloatFeaturesEXT float_add;
  VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT float_order;
  VkPhysicalDeviceShaderIntegerDotProductFeatures dot;
  VkPhysicalDeviceShaderSubgroupExtendedTypesFeatures subgroup_types;
  VkPhysicalDeviceSubgroupSizeControlFeatures sizes;
} feature_chain;

typedef struct {
  VkPhysicalDeviceProperties2 base;
  VkPhysicalDeviceIDProperties id;
  VkPhysicalDeviceSubgroupProperties subgroup;
  VkPhysicalDeviceSubgroupSizeControlProperties sizes;
  VkPhysicalDeviceShaderIntegerDotProductProperties dot;
  VkPhysicalDeviceMaintenance3Properties maintenance;
  VkPhysicalDeviceDriverProperties driver;
  VkPhysicalDeviceFloatControlsProperties floats;
  VkPhysicalDeviceExternalMemoryHostPropertiesEXT host;
  VkPhysicalDevicePCIBusInfoPropertiesEXT bus;
  VkPhysicalDeviceShaderSMBuiltinsPropertiesNV nvidia;
  VkPhysicalDeviceShaderCoreProperties2AMD amd;
  VkPhysicalDeviceShaderCoreBuiltinsPropertiesARM arm;
} property_chain;

typedef struct {
  VkFormatProperties2 base;
  VkFormatProperties3 wide;
} format_chain;

// A result with the value that came with it, which saves Go an escaping variable.
typedef struct {
  VkResult result;
  uint64_t value;
} counted;

// A barrier if it has stages to wait for, else a dispatch, whose push constants follow those of the step before.
typedef struct {
  VkFlags from, writes, to, accesses;
  VkPipeline pipeline;
  VkPipelineLayout layout;
  VkDescriptorSet set;
  uint32_t bytes, x, y, z;
} step;

const char *open_loader(void);
VkResult create_instance(instance_table *t);
void load_device(const instance_table *instance, device_table *t);
VkResult create_timeline(device_table *t);
VkResult create_block(const device_table *t, VkDeviceSize size, int imported, VkBuffer *out);
VkResult allocate_block(const device_table *t, VkDeviceSize size, uint32_t type, uintptr_t host, VkDeviceMemory *out);
VkResult begin(const device_table *t, VkCommandBuffer c, VkFlags usage);
void record_steps(const device_table *t, VkCommandBuffer c, const step *steps, size_t count, const void *constants);
void write_descriptor(const device_table *t, VkDescriptorSet set, uint32_t binding, VkDescriptorType type, uint64_t object);
void stamp(const device_table *t, VkCommandBuffer c, VkQueryPool p, uint32_t index);
VkResult submit(const device_table *t, VkCommandBuffer c, uint64_t point);
counted await(const device_table *t, uint64_t point, int64_t poll_ns, uint64_t block_ns);
