/* What every kind of handle has: free, wait and error. */
#ifndef GRAPHBLAS_LIFETIME_H
#define GRAPHBLAS_LIFETIME_H

#include "GraphBLAS/typed.h"

#ifdef __cplusplus
extern "C" {
#endif

/* _free sets the handle to NULL; it does nothing to NULL or to a built-in object.
 * _wait finishes pending updates, and returns once the GPU is idle.
 * _error gives the message of the latest call that had the object as its output. */
#define GB_DECLARE_LIFETIME(prefix, Kind)                              \
    GrB_Info prefix##_##Kind##_free(prefix##_##Kind *object);          \
    GrB_Info prefix##_##Kind##_wait(prefix##_##Kind object, int mode); \
    GrB_Info prefix##_##Kind##_error(const char **message, prefix##_##Kind object);
GB_FOR_EACH_HANDLE(GB_DECLARE_LIFETIME)

#ifdef GB_HAS_GENERIC
/* clang-format off */
#define GB_FREE_CASE(prefix, Kind) , prefix##_##Kind *: prefix##_##Kind##_free
#define GB_WAIT_CASE(prefix, Kind) , prefix##_##Kind: prefix##_##Kind##_wait
#define GB_ERROR_CASE(prefix, Kind) , prefix##_##Kind: prefix##_##Kind##_error

#define GrB_free(object) _Generic((object) GB_FOR_EACH_HANDLE(GB_FREE_CASE) GB_FREE_CASE(GxB, Iterator) GB_FREE_CASE(GxB, Container))(object)
#define GrB_wait(object, mode) _Generic((object) GB_FOR_EACH_HANDLE(GB_WAIT_CASE))(object, mode)
#define GrB_error(message, object) _Generic((object) GB_FOR_EACH_HANDLE(GB_ERROR_CASE))(message, object)
/* clang-format on */
#endif

#ifdef __cplusplus
}
#endif

#endif
