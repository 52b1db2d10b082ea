#include "binding.h"

#include <dlfcn.h>
#include <time.h>

static PFN_vkGetInstanceProcAddr instance_function;

const char *open_loader(void) {
  void *loader = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);
  if (loader) instance_function = (PFN_vkGetInstanceProcAddr)dlsym(loader, "vkGetInstanceProcAddr");
  return instance_function ? NULL : dlerror();
}

VkResult create_instance(instance_table *t) {
  VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .pEngineName = "Clinker", .apiVersion = VK_API_VERSION_1_2};
  VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
  VkResult result = ((PFN_vkCreateInstance)instance_function(NULL, "vkCreateInstance"))(&info, NULL, &t->handle);
  if (result != VK_SUCCESS) return result;
#define LOAD(result, name, ...) t->name = (PFN_vk##name)instance_function(t->handle, "vk" #name);
  LOAD(, GetDeviceProcAddr, )
  INSTANCE_FUNCTIONS(LOAD)
#undef LOAD
  return VK_SUCCESS;
}

// A Vulkan 1.1 device has the functions of 1.2 under their extensions' names.
void load_device(const instance_table *instance, device_table *t) {
#define LOAD(result, name, ...) \
  t->name = (PFN_vk##name)(instance->GetDeviceProcAddr(t->handle, "vk" #name) ?: instance->GetDeviceProcAddr(t->handle, "vk" #name "KHR"));
  DEVICE_FUNCTIONS(LOAD)
#undef LOAD
}

VkResult create_timeline(device_table *t) {
  VkSemaphoreTypeCreateInfo type = {VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
  return CreateSemaphore(t, &(VkSemaphoreCreateInfo){VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type}, &t->timeline);
}

VkResult create_block(const device_table *t, VkDeviceSize size, int imported, VkBuffer *out) {
  VkExternalMemoryBufferCreateInfo external = {VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
                                               .handleTypes = VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT};
  VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, imported ? &external : NULL, .size = size};
  info.usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
               VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  return CreateBuffer(t, &info, out);
}

VkResult allocate_block(const device_table *t, VkDeviceSize size, uint32_t type, uintptr_t host, VkDeviceMemory *out) {
  VkImportMemoryHostPointerInfoEXT import = {VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT, NULL,
                                             VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT, (void *)host};
  VkMemoryAllocateFlagsInfo flags = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, host ? &import : NULL, VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  return AllocateMemory(t, &(VkMemoryAllocateInfo){VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, size, type}, out);
}

VkResult begin(const device_table *t, VkCommandBuffer c, VkFlags usage) {
  VkCommandBufferInheritanceInfo nothing = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
  return BeginCommandBuffer(t, c, &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL, usage, &nothing});
}

void record_steps(const device_table *t, VkCommandBuffer c, const step *steps, size_t count, const void *constants) {
  for (const step *s = steps; s < steps + count; constants += s++->bytes) {
    if (s->from) {
      CmdPipelineBarrier(t, c, s->from, s->to, &(VkMemoryBarrier){VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, s->writes, s->accesses}, NULL);
      continue;
    }
    if (s->pipeline) CmdBindPipeline(t, c, s->pipeline);
    if (s->set) CmdBindDescriptorSets(t, c, s->layout, s->set);
    if (s->bytes) CmdPushConstants(t, c, s->layout, s->bytes, constants);
    CmdDispatch(t, c, s->x, s->y, s->z);
  }
}

// Vulkan reads only the member that the descriptor's type names.
void write_descriptor(const device_table *t, VkDescriptorSet set, uint32_t binding, VkDescriptorType type, uint64_t object) {
  VkDescriptorImageInfo image = {.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
  if (type == VK_DESCRIPTOR_TYPE_SAMPLER) image.sampler = object;
  else image.imageView = object;
  int texels = type == VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER || type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
  UpdateDescriptorSets(t, &(VkWriteDescriptorSet){VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, NULL, set, binding, 0, 1, type,
                                                  texels ? NULL : &image, NULL, texels ? &object : NULL});
}

// Queries are reset in small lots, since a reset costs time for each of them and most recordings use two.
void stamp(const device_table *t, VkCommandBuffer c, VkQueryPool p, uint32_t index) {
  enum { lot = 16 };
  if (index % lot == 0) CmdResetQueryPool(t, c, p, index, lot);
  CmdWriteTimestamp(t, c, p, index);
}

VkResult submit(const device_table *t, VkCommandBuffer c, uint64_t point) {
  VkResult result = EndCommandBuffer(t, c);
  if (result != VK_SUCCESS) return result;
  VkTimelineSemaphoreSubmitInfo points = {VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                          .signalSemaphoreValueCount = 1, .pSignalSemaphoreValues = &point};
  return QueueSubmit(t, &(VkSubmitInfo){VK_STRUCTURE_TYPE_SUBMIT_INFO, &points, .commandBufferCount = 1, .pCommandBuffers = &c,
                                        .signalSemaphoreCount = 1, .pSignalSemaphores = &t->timeline});
}

static int64_t now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000LL + time.tv_nsec;
}

counted await(const device_table *t, uint64_t point, int64_t poll_ns, uint64_t block_ns) {
  counted c = {0};
  int64_t deadline = poll_ns ? now() + poll_ns : 0;
  do {
    c.result = GetSemaphoreCounterValue(t, &c.value);
    if (c.result != VK_SUCCESS || c.value >= point) return c;
  } while (poll_ns && now() < deadline);
  if (block_ns) {
    c.result = WaitSemaphores(t, &(VkSemaphoreWaitInfo){VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, NULL, 0, 1, &t->timeline, &point}, block_ns);
    if (c.result == VK_SUCCESS) c.value = point;
  }
  return c;
}
