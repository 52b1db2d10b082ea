// Opens the OpenCL loader, computes and closes it again, twice, as a host does with a plug-in.
#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv) {
	for (int round = 0; round < 2; round++) {
		void *plugin = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
		if (!plugin)
			return 1;
		((void (*)(int))dlsym(plugin, "square"))(round);
		dlclose(plugin);
		usleep(30000); // time for the driver's threads to run into code that has gone
	}
	puts("fine");
}
