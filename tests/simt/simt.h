/* What a test may ask of the stand-in for a GPU, libweft_simt.so. Find these with dlsym in the
 * library that WEFT_CUDA_LIBRARY names. */
#ifndef SIMT_SIMT_H
#define SIMT_SIMT_H

#include <stdint.h>

/* Lets `skipped` device allocations succeed and fails the next, once. A negative count disarms. */
void weft_simt_fail_allocation(int64_t skipped);

/* Device allocations asked for so far, failed ones included. */
int64_t weft_simt_allocations(void);

/* Device allocations not yet freed. */
int64_t weft_simt_live_allocations(void);

/* Contexts asked for so far: none until a program starts the GPU. */
int64_t weft_simt_contexts(void);

#endif
