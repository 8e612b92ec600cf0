/* What a test may ask of the stand-in for a GPU, libweft_simt.so. Tests do not link it:
 *
 *     STAND_IN(weft_simt_fail_allocation)(3);
 */
#ifndef SIMT_SIMT_H
#define SIMT_SIMT_H

#include <dlfcn.h>
#include <stdint.h>

#define STAND_IN_LIBRARY WEFT_BUILD_DIR "/libweft_simt.so"
#define STAND_IN_FROM(library, name) ((__typeof__(name) *)dlsym(dlopen(library, RTLD_NOW), #name))
#define STAND_IN(name) STAND_IN_FROM(STAND_IN_LIBRARY, name)

/* Lets `skipped` device allocations succeed and fails the next, once. A negative count disarms. */
void weft_simt_fail_allocation(int64_t skipped);

/* The same, but every later one fails too, so making room is of no help. */
void weft_simt_run_out_of_memory(int64_t skipped);

/* Device allocations asked for so far, failed ones included. */
int64_t weft_simt_allocations(void);

/* Device allocations not yet freed. */
int64_t weft_simt_live_allocations(void);

/* Trims of the pool that gave memory back, and blocks of pinned host memory not yet freed. */
int64_t weft_simt_trims(void);
int64_t weft_simt_pinned_blocks(void);

/* The bytes of the longest copy to the host since the last time of asking. */
int64_t weft_simt_longest_download(void);

/* Each lets `skipped` launches, or calls of any kind, succeed. From the next on, every call fails
 * with the error, as after a kernel's fault or timeout on a GPU. */
void weft_simt_fail_from_launch(int error, int64_t skipped);
void weft_simt_fail_from_call(int error, int64_t skipped);

/* Contexts held: none until a program starts the GPU. */
int64_t weft_simt_contexts(void);

/* Threads that have a current context. */
int64_t weft_simt_threads_with_context(void);

#endif
