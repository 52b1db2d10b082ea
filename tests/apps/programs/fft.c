// Transforms a signal of the given length with VkFFT, and prints the largest error against a direct DFT.
#define VKFFT_BACKEND 3
#include "../../hosts/host.h"
#include <complex.h>
#include <math.h>
#include <vkFFT.h>

int main(int argc, char **argv) {
	REQUIRE(argc == 2);
	uint64_t length = atoi(argv[1]), bytes = length * sizeof(float complex);
	float complex *signal = malloc(bytes), *spectrum = malloc(bytes);
	for (uint64_t i = 0; i < length; i++)
		signal[i] = drand48() - 0.5 + (drand48() - 0.5) * I;

	session s = open_session();
	cl_mem buffer = clCreateBuffer(s.context, CL_MEM_COPY_HOST_PTR, bytes, signal, NULL);
	VkFFTConfiguration configuration = {
		.FFTdim = 1, .size = {length}, .platform = &s.platform, .device = &s.device, .context = &s.context,
		.buffer = &buffer, .bufferSize = &bytes,
	};
	VkFFTApplication application = {0};
	REQUIRE(initializeVkFFT(&application, configuration) == VKFFT_SUCCESS);
	REQUIRE(VkFFTAppend(&application, -1, &(VkFFTLaunchParams){.commandQueue = &s.queue}) == VKFFT_SUCCESS);
	CHECK(clEnqueueReadBuffer(s.queue, buffer, CL_TRUE, 0, bytes, spectrum, 0, NULL, NULL));

	double worst = 0;
	for (uint64_t k = 0; k < length; k += 1 + length / 512) {
		double complex sum = 0;
		for (uint64_t i = 0; i < length; i++)
			sum += signal[i] * cexp(-2 * M_PI * I * (i * k % length) / length);
		double error = cabs(sum - spectrum[k]) / sqrt(length);
		REQUIRE(!isnan(error));
		worst = fmax(worst, error);
	}
	printf("%g\n", worst);
	deleteVkFFT(&application);
	CHECK(clReleaseMemObject(buffer));
	close_session(s);
	return 0;
}
