// The first OpenCL calls of the process come from 16 threads at once.
#include "host.h"
#include <pthread.h>
#include <stdint.h>

enum { THREADS = 16 };
static pthread_barrier_t start;

static void *work(void *number) {
	pthread_barrier_wait(&start);
	compute_square((intptr_t)number);
	return NULL;
}

int main(void) {
	pthread_t threads[THREADS];
	pthread_barrier_init(&start, NULL, THREADS);
	for (intptr_t i = 0; i < THREADS; i++)
		REQUIRE(pthread_create(&threads[i], NULL, work, (void *)i) == 0);
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
	printf("%d threads computed\n", THREADS);
	return 0;
}
