// Has Vulkan fall short in the way that its argument names, and requires that there is no device.
#include "faulty-vulkan.h"

static void hide_features(const char *name, word *arguments) {
	if (strcmp(name, "vkGetPhysicalDeviceFeatures2"))
		return;
	for (VkBaseOutStructure *s = (VkBaseOutStructure *)arguments[1]; s; s = s->pNext) {
		if (s->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES)
			((VkPhysicalDeviceBufferDeviceAddressFeatures *)s)->bufferDeviceAddress = VK_FALSE;
	}
}

static void age(const char *name, word *arguments) {
	if (!strcmp(name, "vkGetPhysicalDeviceProperties"))
		((VkPhysicalDeviceProperties *)arguments[1])->apiVersion = VK_API_VERSION_1_0;
}

int main(int argc, char **argv) {
	REQUIRE(argc == 2);
	without_loader = !strcmp(argv[1], "loader");
	tamper = !strcmp(argv[1], "features") ? hide_features : !strcmp(argv[1], "version") ? age : NULL;
	if (!strcmp(argv[1], "driver"))
		setenv("VK_DRIVER_FILES", "/nonexistent.json", 1);
	fault.name = argv[1];
	fault.result = VK_ERROR_OUT_OF_HOST_MEMORY;

	cl_platform_id platform;
	cl_uint count = 1;
	cl_int error;
	CHECK(clGetPlatformIDs(1, &platform, NULL));
	REQUIRE(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, &count) == CL_DEVICE_NOT_FOUND && count == 0);
	cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
	REQUIRE(!clCreateContextFromType(properties, CL_DEVICE_TYPE_DEFAULT, NULL, NULL, &error) && error == CL_DEVICE_NOT_FOUND);
}
