/* Writing to part of a vector or a matrix. Indices are given as for extract; of repeated ones, the
 * last counts.
 *
 *     assign       C<Mask>(rows, columns) = accum(C(rows, columns), A)     the mask has C's shape
 *     subassign    C(rows, columns)<Mask> = accum(C(rows, columns), A)     the mask has A's shape
 *
 * In the Row and Col forms of assign, the mask covers that one row or column. A scalar goes to
 * every position, and an empty one stands for an A with no entries. */
#ifndef GRAPHBLAS_ASSIGN_H
#define GRAPHBLAS_ASSIGN_H

#include "GraphBLAS/extract.h"

#ifdef __cplusplus
extern "C" {
#endif

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses) */

#define GB_ROWS const GrB_Index *rows, GrB_Index nrows
#define GB_COLUMNS const GrB_Index *columns, GrB_Index ncols
#define GB_LINE_OUTPUT GrB_Matrix C, GrB_Vector Mask, GrB_BinaryOp accum

#define GB_DECLARE_ASSIGN_OF(T, to_vector, to_matrix)                                              \
    GrB_Info to_vector(GB_OUTPUT(Vector), T A, GB_ROWS, GrB_Descriptor desc);                      \
    GrB_Info to_matrix(GB_OUTPUT(Matrix), T A, GB_ROWS, GB_COLUMNS, GrB_Descriptor desc);

#define GB_DECLARE_ASSIGN_TYPED(NAME, T)                                                           \
    GB_DECLARE_ASSIGN_OF(T, GB_TYPED(Vector_assign, NAME), GB_TYPED(Matrix_assign, NAME))          \
    GB_DECLARE_ASSIGN_OF(T, GxB_Vector_subassign_##NAME, GxB_Matrix_subassign_##NAME)

#define GB_DECLARE_ASSIGN(prefix, name)                                                            \
    GrB_Info prefix##_Vector_##name(GB_OUTPUT(Vector), GrB_Vector A, GB_ROWS, GrB_Descriptor desc);\
    GrB_Info prefix##_Matrix_##name(GB_OUTPUT(Matrix), GrB_Matrix A, GB_ROWS, GB_COLUMNS,          \
                                    GrB_Descriptor desc);                                          \
    GrB_Info prefix##_Row_##name(GB_LINE_OUTPUT, GrB_Vector A, GrB_Index i, GB_COLUMNS,            \
                                 GrB_Descriptor desc);                                             \
    GrB_Info prefix##_Col_##name(GB_LINE_OUTPUT, GrB_Vector A, GB_ROWS, GrB_Index j,               \
                                 GrB_Descriptor desc);                                             \
    GB_DECLARE_ASSIGN_OF(GrB_Scalar, prefix##_Vector_##name##_Scalar,                              \
                         prefix##_Matrix_##name##_Scalar)                                          \
    GrB_Info GxB_Vector_##name##_Vector(GB_OUTPUT(Vector), GrB_Vector A, GrB_Vector rows,          \
                                        GrB_Descriptor desc);                                      \
    GrB_Info GxB_Matrix_##name##_Vector(GB_OUTPUT(Matrix), GrB_Matrix A, GrB_Vector rows,          \
                                        GrB_Vector columns, GrB_Descriptor desc);                  \
    GrB_Info GxB_Row_##name##_Vector(GB_LINE_OUTPUT, GrB_Vector A, GrB_Index i,                    \
                                     GrB_Vector columns, GrB_Descriptor desc);                     \
    GrB_Info GxB_Col_##name##_Vector(GB_LINE_OUTPUT, GrB_Vector A, GrB_Vector rows, GrB_Index j,   \
                                     GrB_Descriptor desc);                                         \
    GrB_Info GxB_Vector_##name##_Scalar_Vector(GB_OUTPUT(Vector), GrB_Scalar A, GrB_Vector rows,   \
                                               GrB_Descriptor desc);                               \
    GrB_Info GxB_Matrix_##name##_Scalar_Vector(GB_OUTPUT(Matrix), GrB_Scalar A, GrB_Vector rows,   \
                                               GrB_Vector columns, GrB_Descriptor desc);

/* NOLINTEND(bugprone-macro-parentheses) */

GB_DECLARE_ASSIGN(GrB, assign)
GB_DECLARE_ASSIGN(GxB, subassign)
GB_FOR_EACH_TYPE(GB_DECLARE_ASSIGN_TYPED)
GB_DECLARE_ASSIGN_TYPED(UDT, void *)

#ifdef GB_HAS_GENERIC
/* `at` is the argument after A. It tells a row from a column, and a vector of indices from an array;
 * for a row, the argument after it does the latter. */
#define GB_ASSIGN_TO_VECTOR(prefix, name, BY_VALUE, A, at)                                         \
    _Generic((A), BY_VALUE(Vector_##name),                                                         \
        GrB_Scalar: GB_BY_KIND(at, GxB_Vector_##name##_Scalar_Vector, prefix##_Vector_##name##_Scalar), \
        default: GB_BY_KIND(at, GxB_Vector_##name##_Vector, prefix##_Vector_##name))
#define GB_ASSIGN_TO_MATRIX(prefix, name, BY_VALUE, A, at, next)                                   \
    _Generic((A), BY_VALUE(Matrix_##name),                                                         \
        GrB_Scalar: GB_BY_KIND(at, GxB_Matrix_##name##_Scalar_Vector, prefix##_Matrix_##name##_Scalar), \
        GrB_Vector: _Generic((at), GrB_Index *: prefix##_Col_##name,                               \
                             const GrB_Index *: prefix##_Col_##name,                               \
                             GrB_Vector: GxB_Col_##name##_Vector,                                  \
                             default: GB_BY_KIND(next, GxB_Row_##name##_Vector, prefix##_Row_##name)), \
        default: GB_BY_KIND(at, GxB_Matrix_##name##_Vector, prefix##_Matrix_##name))
#define GB_ASSIGN(prefix, name, BY_VALUE, C, Mask, accum, A, at, ...)                              \
    GB_BY_KIND(C, GB_ASSIGN_TO_VECTOR(prefix, name, BY_VALUE, A, at),                              \
               GB_ASSIGN_TO_MATRIX(prefix, name, BY_VALUE, A, at, GB_FIRST(__VA_ARGS__, 0)))       \
    (C, Mask, accum, A, at, __VA_ARGS__)

#define GrB_assign(...) GB_ASSIGN(GrB, assign, GB_BY_VALUE, __VA_ARGS__)
#define GxB_subassign(...) GB_ASSIGN(GxB, subassign, GB_BY_VALUE_GxB, __VA_ARGS__)
#endif
/* clang-format on */

#ifdef __cplusplus
}
#endif

#endif
