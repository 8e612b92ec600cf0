/* Printing objects, for debugging. */
#ifndef GRAPHBLAS_PRINT_H
#define GRAPHBLAS_PRINT_H

#include "GraphBLAS/typed.h"

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Words a value of a user's type as snprintf would. Give it to the type as GxB_PRINT_FUNCTION. */
typedef int64_t (*GxB_print_function)(char *text, size_t room, const void *value, int verbose);

/* `level` is a GxB_Print_Level. A NULL file means the GxB_PRINTF function, or else stdout. */
#define GB_DECLARE_PRINT(prefix, Kind) \
    GrB_Info GxB_##Kind##_fprint(prefix##_##Kind object, const char *name, int level, FILE *file);
GB_FOR_EACH_HANDLE(GB_DECLARE_PRINT)
GB_DECLARE_PRINT(GxB, SelectOp)

#ifdef GB_HAS_GENERIC
/* clang-format off */
#define GB_PRINT_CASE(prefix, Kind) , prefix##_##Kind: GxB_##Kind##_fprint
#define GxB_fprint(object, level, file)                 \
    _Generic((object) GB_FOR_EACH_HANDLE(GB_PRINT_CASE) \
             GB_PRINT_CASE(GxB, SelectOp))(object, #object, level, file)
#define GxB_print(object, level) GxB_fprint(object, level, NULL)
/* clang-format on */
#endif

#ifdef __cplusplus
}
#endif

#endif
