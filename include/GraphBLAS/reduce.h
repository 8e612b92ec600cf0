/* Sums of a whole vector or matrix, and of each row. */
#ifndef GRAPHBLAS_REDUCE_H
#define GRAPHBLAS_REDUCE_H

#include "GraphBLAS/entrywise.h"

#ifdef __cplusplus
extern "C" {
#endif

/* *c = accum(*c, the sum of A's entries). With no entries, the sum is the monoid's identity. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define GB_DECLARE_REDUCE(Kind, NAME, T)                                                           \
    GrB_Info GB_TYPED(Kind##_reduce, NAME)(T * c, GrB_BinaryOp accum, GrB_Monoid op, GrB_##Kind A, \
                                           GrB_Descriptor desc);
/* NOLINTEND(bugprone-macro-parentheses) */
GB_FOR_EACH_TYPE_WITH(GB_DECLARE_REDUCE, Vector)
GB_FOR_EACH_TYPE_WITH(GB_DECLARE_REDUCE, Matrix)
GB_DECLARE_REDUCE(Vector, UDT, void)
GB_DECLARE_REDUCE(Matrix, UDT, void)

/* Here, with no entries there is no sum. A binary operator must be associative and commutative. */
GrB_Info GrB_Vector_reduce_Monoid_Scalar(GrB_Scalar c, GrB_BinaryOp accum, GrB_Monoid op,
                                         GrB_Vector A, GrB_Descriptor desc);
GrB_Info GrB_Matrix_reduce_Monoid_Scalar(GrB_Scalar c, GrB_BinaryOp accum, GrB_Monoid op,
                                         GrB_Matrix A, GrB_Descriptor desc);
GrB_Info GrB_Vector_reduce_BinaryOp_Scalar(GrB_Scalar c, GrB_BinaryOp accum, GrB_BinaryOp op,
                                           GrB_Vector A, GrB_Descriptor desc);
GrB_Info GrB_Matrix_reduce_BinaryOp_Scalar(GrB_Scalar c, GrB_BinaryOp accum, GrB_BinaryOp op,
                                           GrB_Matrix A, GrB_Descriptor desc);

/* T(i) = the sum of row i of A. An empty row gives no entry. */
GrB_Info GrB_Matrix_reduce_Monoid(GB_OUTPUT(Vector), GrB_Monoid op, GrB_Matrix A,
                                  GrB_Descriptor desc);
GrB_Info GrB_Matrix_reduce_BinaryOp(GB_OUTPUT(Vector), GrB_BinaryOp op, GrB_Matrix A,
                                    GrB_Descriptor desc);

#ifdef GB_HAS_GENERIC
/* clang-format off */
#define GB_REDUCE_FOR(Kind, c, op)                                                  \
    _Generic((c), GB_BY_POINTER(Kind##_reduce),                                     \
             default: _Generic((op), GrB_BinaryOp: GrB_##Kind##_reduce_BinaryOp_Scalar, \
                               default: GrB_##Kind##_reduce_Monoid_Scalar))
#define GrB_reduce(c, second, third, fourth, ...)                                   \
    _Generic((fourth), GrB_Vector: GB_REDUCE_FOR(Vector, c, third),                 \
             GrB_Matrix: GB_REDUCE_FOR(Matrix, c, third),                           \
             GrB_Monoid: GrB_Matrix_reduce_Monoid,                                  \
             default: GrB_Matrix_reduce_BinaryOp)                                   \
    (c, second, third, fourth, __VA_ARGS__)
/* clang-format on */
#endif

#ifdef __cplusplus
}
#endif

#endif
