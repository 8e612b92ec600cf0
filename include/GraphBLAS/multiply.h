/* Products over a semiring. */
#ifndef GRAPHBLAS_MULTIPLY_H
#define GRAPHBLAS_MULTIPLY_H

#include "GraphBLAS/handles.h"

#ifdef __cplusplus
extern "C" {
#endif

/* C<Mask> = accum(C, A * B) */
GrB_Info GrB_mxm(GrB_Matrix C, GrB_Matrix Mask, GrB_BinaryOp accum, GrB_Semiring semiring,
                 GrB_Matrix A, GrB_Matrix B, GrB_Descriptor desc);

/* C<Mask> = accum(C, A * u) */
GrB_Info GrB_mxv(GrB_Vector C, GrB_Vector Mask, GrB_BinaryOp accum, GrB_Semiring semiring,
                 GrB_Matrix A, GrB_Vector u, GrB_Descriptor desc);

/* C'<Mask'> = accum(C', u' * A) */
GrB_Info GrB_vxm(GrB_Vector C, GrB_Vector Mask, GrB_BinaryOp accum, GrB_Semiring semiring,
                 GrB_Vector u, GrB_Matrix A, GrB_Descriptor desc);

#ifdef __cplusplus
}
#endif

#endif
