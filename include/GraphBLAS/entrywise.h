/* The operations that work entry by entry: C<Mask> = accum(C, T), for vectors and for matrices. */
#ifndef GRAPHBLAS_ENTRYWISE_H
#define GRAPHBLAS_ENTRYWISE_H

#include "GraphBLAS/typed.h"

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses) */

/* The parameters with which most operations begin. */
#define GB_OUTPUT(Kind) GrB_##Kind C, GrB_##Kind Mask, GrB_BinaryOp accum

/* eWiseAdd: T has the entries of A or B, and op(A, B) where both have one. eWiseMult: T has only the
 * last. Of a semiring, the first takes the monoid and the second the multiply. */
#define GB_DECLARE_ELEMENTWISE(Kind, By)                                                           \
    GrB_Info GrB_##Kind##_eWiseAdd_##By(GB_OUTPUT(Kind), GrB_##By op, GrB_##Kind A, GrB_##Kind B,  \
                                        GrB_Descriptor desc);                                      \
    GrB_Info GrB_##Kind##_eWiseMult_##By(GB_OUTPUT(Kind), GrB_##By op, GrB_##Kind A, GrB_##Kind B, \
                                         GrB_Descriptor desc);

/* apply: T = op(x, A), op(A, y) or op(A, i, j, y) at each entry of A. select: T has the entries of A
 * for which op(A, i, j, y) is true. A vector's j is 0. */
#define GB_DECLARE_BOUND(Kind, T, first, second, indexed, select)                                  \
    GrB_Info first(GB_OUTPUT(Kind), GrB_BinaryOp op, T x, GrB_##Kind A, GrB_Descriptor desc);      \
    GrB_Info second(GB_OUTPUT(Kind), GrB_BinaryOp op, GrB_##Kind A, T y, GrB_Descriptor desc);     \
    GrB_Info indexed(GB_OUTPUT(Kind), GrB_IndexUnaryOp op, GrB_##Kind A, T y, GrB_Descriptor desc);\
    GrB_Info select(GB_OUTPUT(Kind), GrB_IndexUnaryOp op, GrB_##Kind A, T y, GrB_Descriptor desc);
#define GB_DECLARE_BOUND_TYPED(Kind, NAME, T)                                                      \
    GB_DECLARE_BOUND(Kind, T, GB_TYPED(Kind##_apply_BinaryOp1st, NAME),                            \
                     GB_TYPED(Kind##_apply_BinaryOp2nd, NAME),                                     \
                     GB_TYPED(Kind##_apply_IndexOp, NAME), GB_TYPED(Kind##_select, NAME))

/* eWiseUnion: T = op(A or else alpha, B or else beta) where either has an entry. The last three are
 * older forms: GxB_select takes a GxB_SelectOp and a scalar that may be NULL, meaning zero. */
#define GB_DECLARE_ENTRYWISE(Kind)                                                                 \
    GB_DECLARE_ELEMENTWISE(Kind, BinaryOp)                                                         \
    GB_DECLARE_ELEMENTWISE(Kind, Monoid)                                                           \
    GB_DECLARE_ELEMENTWISE(Kind, Semiring)                                                         \
    GrB_Info GxB_##Kind##_eWiseUnion(GB_OUTPUT(Kind), GrB_BinaryOp op, GrB_##Kind A,               \
                                     GrB_Scalar alpha, GrB_##Kind B, GrB_Scalar beta,              \
                                     GrB_Descriptor desc);                                         \
    GrB_Info GrB_##Kind##_apply(GB_OUTPUT(Kind), GrB_UnaryOp op, GrB_##Kind A,                     \
                                GrB_Descriptor desc);                                              \
    GB_FOR_EACH_TYPE_WITH(GB_DECLARE_BOUND_TYPED, Kind)                                            \
    GB_DECLARE_BOUND_TYPED(Kind, UDT, const void *)                                                \
    GB_DECLARE_BOUND(Kind, GrB_Scalar, GrB_##Kind##_apply_BinaryOp1st_Scalar,                      \
                     GrB_##Kind##_apply_BinaryOp2nd_Scalar, GrB_##Kind##_apply_IndexOp_Scalar,     \
                     GrB_##Kind##_select_Scalar)                                                   \
    GrB_Info GxB_##Kind##_apply_BinaryOp1st(GB_OUTPUT(Kind), GrB_BinaryOp op, GrB_Scalar x,        \
                                            GrB_##Kind A, GrB_Descriptor desc);                    \
    GrB_Info GxB_##Kind##_apply_BinaryOp2nd(GB_OUTPUT(Kind), GrB_BinaryOp op, GrB_##Kind A,        \
                                            GrB_Scalar y, GrB_Descriptor desc);                    \
    GrB_Info GxB_##Kind##_select(GB_OUTPUT(Kind), GxB_SelectOp op, GrB_##Kind A, GrB_Scalar thunk, \
                                 GrB_Descriptor desc);

/* NOLINTEND(bugprone-macro-parentheses) */

GB_DECLARE_ENTRYWISE(Vector)
GB_DECLARE_ENTRYWISE(Matrix)

/* T = A', or A if the descriptor transposes it. */
GrB_Info GrB_transpose(GB_OUTPUT(Matrix), GrB_Matrix A, GrB_Descriptor desc);

/* clang-format on */

/* For GxB_select. The first four look at positions, and the others compare in A's type. */
extern GxB_SelectOp GxB_TRIL, GxB_TRIU, GxB_DIAG, GxB_OFFDIAG;
extern GxB_SelectOp GxB_NONZERO, GxB_EQ_ZERO, GxB_GT_ZERO, GxB_GE_ZERO, GxB_LT_ZERO, GxB_LE_ZERO;
extern GxB_SelectOp GxB_NE_THUNK, GxB_EQ_THUNK, GxB_GT_THUNK, GxB_GE_THUNK, GxB_LT_THUNK,
    GxB_LE_THUNK;

/* A type of NULL means any. */
GrB_Info GxB_SelectOp_xtype(GrB_Type *type, GxB_SelectOp op);
GrB_Info GxB_SelectOp_ttype(GrB_Type *type, GxB_SelectOp op);

#ifdef GB_HAS_GENERIC
/* clang-format off */
#define GB_BY_ALGEBRA(op, function)                                                             \
    _Generic((op), GrB_Semiring: function##_Semiring, GrB_Monoid: function##_Monoid,            \
             default: function##_BinaryOp)
#define GB_BY_KIND(C, for_vector, for_matrix) \
    _Generic((C), GrB_Vector: (for_vector), default: (for_matrix))
#define GB_BY_SCALAR(x, function) _Generic((x), GB_BY_VALUE(function), default: GrB_##function##_Scalar)
#define GB_FIRST(first, ...) first

#define GrB_eWiseAdd(C, Mask, accum, op, A, B, desc)                                            \
    GB_BY_KIND(C, GB_BY_ALGEBRA(op, GrB_Vector_eWiseAdd), GB_BY_ALGEBRA(op, GrB_Matrix_eWiseAdd)) \
    (C, Mask, accum, op, A, B, desc)
#define GrB_eWiseMult(C, Mask, accum, op, A, B, desc)                                           \
    GB_BY_KIND(C, GB_BY_ALGEBRA(op, GrB_Vector_eWiseMult), GB_BY_ALGEBRA(op, GrB_Matrix_eWiseMult)) \
    (C, Mask, accum, op, A, B, desc)
#define GxB_eWiseUnion(C, ...) \
    GB_BY_KIND(C, GxB_Vector_eWiseUnion, GxB_Matrix_eWiseUnion)(C, __VA_ARGS__)

#define GB_APPLY_FOR(Kind, op, first, second)                                                   \
    _Generic((op), GrB_IndexUnaryOp: GB_BY_SCALAR(second, Kind##_apply_IndexOp),                \
             GrB_BinaryOp: _Generic((first),                                                    \
                                    GrB_##Kind: GB_BY_SCALAR(second, Kind##_apply_BinaryOp2nd), \
                                    default: GB_BY_SCALAR(first, Kind##_apply_BinaryOp1st)),    \
             default: GrB_##Kind##_apply)
#define GrB_apply(C, Mask, accum, op, first, ...)                                               \
    GB_BY_KIND(C, GB_APPLY_FOR(Vector, op, first, GB_FIRST(__VA_ARGS__, 0)),                    \
               GB_APPLY_FOR(Matrix, op, first, GB_FIRST(__VA_ARGS__, 0)))                       \
    (C, Mask, accum, op, first, __VA_ARGS__)

#define GrB_select(C, Mask, accum, op, A, y, desc)                                              \
    GB_BY_KIND(C, GB_BY_SCALAR(y, Vector_select), GB_BY_SCALAR(y, Matrix_select))               \
    (C, Mask, accum, op, A, y, desc)
#define GxB_select(C, ...) GB_BY_KIND(C, GxB_Vector_select, GxB_Matrix_select)(C, __VA_ARGS__)
/* clang-format on */
#endif

#ifdef __cplusplus
}
#endif

#endif
