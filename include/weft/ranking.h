/* The best entries of each row. Ties go to the lowest index, and under a built-in order NaN ranks
 * last. Masks, accumulators and descriptors work as in any operation. */
#ifndef WEFT_RANKING_H
#define WEFT_RANKING_H

#include "GraphBLAS/handles.h"

#ifdef __cplusplus
extern "C" {
#endif

/* C<Mask> = accum(C, T), where T keeps in place the k entries that come first in each row of A, or
 * in the vector. op(x, y) says that x comes before y, so GrB_GT_FP32 keeps the largest. */
GrB_Info weft_matrix_top_k(GrB_Matrix C, GrB_Matrix Mask, GrB_BinaryOp accum, GrB_BinaryOp op,
                           GrB_Matrix A, GrB_Index k, GrB_Descriptor desc);
GrB_Info weft_vector_top_k(GrB_Vector C, GrB_Vector Mask, GrB_BinaryOp accum, GrB_BinaryOp op,
                           GrB_Vector A, GrB_Index k, GrB_Descriptor desc);

/* C<Mask> = accum(C, t), where t(i), a GrB_INT64, is the column of the least or the greatest entry
 * in row i of A. An empty row gives no entry. A has a built-in type that is not complex. */
GrB_Info weft_matrix_argmin(GrB_Vector C, GrB_Vector Mask, GrB_BinaryOp accum, GrB_Matrix A,
                            GrB_Descriptor desc);
GrB_Info weft_matrix_argmax(GrB_Vector C, GrB_Vector Mask, GrB_BinaryOp accum, GrB_Matrix A,
                            GrB_Descriptor desc);

/* The same of a vector. The scalar is left empty if the vector is. */
GrB_Info weft_vector_argmin(GrB_Scalar index, GrB_Vector v);
GrB_Info weft_vector_argmax(GrB_Scalar index, GrB_Vector v);

#ifdef __cplusplus
}
#endif

#endif
