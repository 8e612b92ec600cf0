/* Taking part of a vector or a matrix: C<Mask> = accum(C, A(rows, columns)).
 *
 * Indices are an array with its length, in any order and with repeats; or GrB_ALL, whatever the
 * length; or a range, with GxB_RANGE, GxB_STRIDE or GxB_BACKWARDS as the length. The _Vector forms
 * take them from a vector, in the way that the descriptor says, and NULL means all. */
#ifndef GRAPHBLAS_EXTRACT_H
#define GRAPHBLAS_EXTRACT_H

#include "GraphBLAS/entrywise.h"

#ifdef __cplusplus
extern "C" {
#endif

extern const GrB_Index *GrB_ALL;

GrB_Info GrB_Vector_extract(GB_OUTPUT(Vector), GrB_Vector A, const GrB_Index *rows, GrB_Index nrows,
                            GrB_Descriptor desc);
GrB_Info GrB_Matrix_extract(GB_OUTPUT(Matrix), GrB_Matrix A, const GrB_Index *rows, GrB_Index nrows,
                            const GrB_Index *columns, GrB_Index ncols, GrB_Descriptor desc);

/* Part of column j, or of row j if the descriptor transposes A. */
GrB_Info GrB_Col_extract(GB_OUTPUT(Vector), GrB_Matrix A, const GrB_Index *rows, GrB_Index nrows,
                         GrB_Index j, GrB_Descriptor desc);

GrB_Info GxB_Vector_extract_Vector(GB_OUTPUT(Vector), GrB_Vector A, GrB_Vector rows,
                                   GrB_Descriptor desc);
GrB_Info GxB_Matrix_extract_Vector(GB_OUTPUT(Matrix), GrB_Matrix A, GrB_Vector rows,
                                   GrB_Vector columns, GrB_Descriptor desc);
GrB_Info GxB_Col_extract_Vector(GB_OUTPUT(Vector), GrB_Matrix A, GrB_Vector rows, GrB_Index j,
                                GrB_Descriptor desc);

#ifdef GB_HAS_GENERIC
/* clang-format off */
#define GrB_extract(C, Mask, accum, A, rows, ...)                                                \
    GB_BY_KIND(rows,                                                                             \
        GB_BY_KIND(C, GB_BY_KIND(A, GxB_Vector_extract_Vector, GxB_Col_extract_Vector),          \
                   GxB_Matrix_extract_Vector),                                                   \
        GB_BY_KIND(C, GB_BY_KIND(A, GrB_Vector_extract, GrB_Col_extract), GrB_Matrix_extract))   \
    (C, Mask, accum, A, rows, __VA_ARGS__)
/* clang-format on */
#endif

#ifdef __cplusplus
}
#endif

#endif
