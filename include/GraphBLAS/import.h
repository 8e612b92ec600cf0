/* The standard's import and export, which copy. `format` is a GrB_Format, and lengths count items.
 * In GrB_COO_FORMAT, Ap holds each entry's row and Ai its column. */
#ifndef GRAPHBLAS_IMPORT_H
#define GRAPHBLAS_IMPORT_H

#include "GraphBLAS/typed.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Import checks every index, and takes them in any order. Of two entries at one position the last
 * stays. Export is given each array's room, and puts in its place the length that it used. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define GB_DECLARE_IMPORT(NAME, T)                                                             \
    GrB_Info GB_TYPED(Matrix_import, NAME)(GrB_Matrix * A, GrB_Type type, GrB_Index nrows,     \
                                           GrB_Index ncols, const GrB_Index *Ap,               \
                                           const GrB_Index *Ai, const T *Ax, GrB_Index Ap_len, \
                                           GrB_Index Ai_len, GrB_Index Ax_len, int format);    \
    GrB_Info GB_TYPED(Matrix_export, NAME)(GrB_Index * Ap, GrB_Index * Ai, T * Ax,             \
                                           GrB_Index * Ap_len, GrB_Index * Ai_len,             \
                                           GrB_Index * Ax_len, int format, GrB_Matrix A);
/* NOLINTEND(bugprone-macro-parentheses) */
GB_FOR_EACH_TYPE(GB_DECLARE_IMPORT)
GB_DECLARE_IMPORT(UDT, void)

GrB_Info GrB_Matrix_exportSize(GrB_Index *Ap_len, GrB_Index *Ai_len, GrB_Index *Ax_len, int format,
                               GrB_Matrix A);

/* The format that A is cheapest to export in. */
GrB_Info GrB_Matrix_exportHint(int *format, GrB_Matrix A);

#ifdef GB_HAS_GENERIC
#define GrB_Matrix_import(A, type, nrows, ncols, Ap, Ai, Ax, Ap_len, Ai_len, Ax_len, format) \
    _Generic((Ax), GB_BY_POINTER(Matrix_import))(A, type, nrows, ncols, Ap, Ai, Ax, Ap_len,  \
                                                 Ai_len, Ax_len, format)
#define GrB_Matrix_export(Ap, Ai, Ax, Ap_len, Ai_len, Ax_len, format, A) \
    _Generic((Ax), GB_BY_POINTER(Matrix_export))(Ap, Ai, Ax, Ap_len, Ai_len, Ax_len, format, A)
#endif

#ifdef __cplusplus
}
#endif

#endif
