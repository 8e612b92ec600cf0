/* Calling the driver of the path under test, as a program that has CUDA code of its own would. */
#ifndef TESTS_DRIVERS_DRIVER_H
#define TESTS_DRIVERS_DRIVER_H

#include "simt/simt.h"
#include "support/support.h"

int cuInit(unsigned flags);
int cuDeviceGet(int *device, int ordinal);
int cuDevicePrimaryCtxRetain(void **context, int device);
int cuCtxCreate_v2(void **context, unsigned flags, int device);
int cuCtxGetCurrent(void **context);
int cuCtxSetCurrent(void *context);
int cuStreamCreate(void **stream, unsigned flags);
int cuStreamDestroy_v2(void *stream);
int cuMemsetD8Async(void *to, unsigned char byte, size_t bytes, void *stream);
int cuLaunchHostFunc(void *stream, void (*function)(void *), void *argument);
int cuMemGetInfo_v2(size_t *available, size_t *total);

/* Ends the test unless the call succeeds. */
#define CUDA(name, ...) cr_assert_eq(CUDA_RESULT(name, __VA_ARGS__), 0, #name)
#define CUDA_RESULT(name, ...) \
    STAND_IN_FROM(test_path() == PATH_GPU ? "libcuda.so.1" : STAND_IN_LIBRARY, name)(__VA_ARGS__)

/* Each skips the test on the other paths. */
void only_on_a_device(void);
void only_on_the_stand_in(void);

/* Starts the library with one thread, so that a large call is worth the GPU on any host. */
void start_on(const char *backend);

/* u = 3 u + 1, and where that ran. */
weft_call_report triple_in_place(GrB_Vector u);

/* The reason for the fallback of the first of many large calls under auto that has one. All must be
 * right, and run on the CPU. */
const char *reason_for_staying_on_the_cpu(void);

#endif
