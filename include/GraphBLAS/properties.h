/* GrB_get and GrB_set. */
#ifndef GRAPHBLAS_PROPERTIES_H
#define GRAPHBLAS_PROPERTIES_H

#include "GraphBLAS/typed.h"

#ifdef __cplusplus
extern "C" {
#endif

GrB_Info GrB_Vector_get_INT32(GrB_Vector object, int32_t *value, int field);
GrB_Info GrB_Matrix_get_INT32(GrB_Matrix object, int32_t *value, int field);
GrB_Info GrB_Vector_set_INT32(GrB_Vector object, int32_t value, int field);
GrB_Info GrB_Matrix_set_INT32(GrB_Matrix object, int32_t value, int field);

#ifdef __cplusplus
}
#endif

#endif
