/* Starting and stopping the library. */
#ifndef GRAPHBLAS_LIBRARY_H
#define GRAPHBLAS_LIBRARY_H

#include "GraphBLAS/handles.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Until one of these succeeds, every call returns GrB_PANIC. `mode` is a GrB_Mode. */
GrB_Info GrB_init(int mode);

/* All host memory of objects comes from this allocator. The second and third may be NULL. */
GrB_Info GxB_init(int mode, void *(*user_malloc)(size_t), void *(*user_calloc)(size_t, size_t),
                  void *(*user_realloc)(void *, size_t), void (*user_free)(void *));

/* Unloads the compiled kernels and gives back the GPU's memory. The library may be started again.
 */
GrB_Info GrB_finalize(void);

/* Whether the library is started, and the opposite. Both may be called at any time. */
GrB_Info GxB_initialized(int *flag);
GrB_Info GxB_finalized(int *flag);

/* For a program to call around fork. They have nothing to do, for Weft watches for forks itself. */
void GxB_atfork_prepare(void);
void GxB_atfork_parent(void);
void GxB_atfork_child(void);

/* SuiteSparse's way of allowing a second GrB_init, which test suites rely on. */
void GB_Global_GrB_init_called_set(bool called);

GrB_Info GrB_getVersion(unsigned int *version, unsigned int *subversion);

#ifdef __cplusplus
}
#endif

#endif
