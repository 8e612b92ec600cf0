/* The operations that change a matrix's shape, or the order of its entries. */
#ifndef GRAPHBLAS_REARRANGE_H
#define GRAPHBLAS_REARRANGE_H

#include "GraphBLAS/entrywise.h"

#ifdef __cplusplus
extern "C" {
#endif

/* T has the block op(A(i, j), B) for each entry of A. Of a semiring, it takes the multiply. */
GrB_Info GrB_Matrix_kronecker_BinaryOp(GB_OUTPUT(Matrix), GrB_BinaryOp op, GrB_Matrix A,
                                       GrB_Matrix B, GrB_Descriptor desc);
GrB_Info GrB_Matrix_kronecker_Monoid(GB_OUTPUT(Matrix), GrB_Monoid op, GrB_Matrix A, GrB_Matrix B,
                                     GrB_Descriptor desc);
GrB_Info GrB_Matrix_kronecker_Semiring(GB_OUTPUT(Matrix), GrB_Semiring op, GrB_Matrix A,
                                       GrB_Matrix B, GrB_Descriptor desc);
GrB_Info GxB_kron(GB_OUTPUT(Matrix), GrB_BinaryOp op, GrB_Matrix A, GrB_Matrix B,
                  GrB_Descriptor desc);

/* Diagonal k has the positions (i, i + k). The first makes a square matrix with v there, the second
 * overwrites one, and the third reads the diagonal into v. */
GrB_Info GrB_Matrix_diag(GrB_Matrix *C, GrB_Vector v, int64_t k);
GrB_Info GxB_Matrix_diag(GrB_Matrix C, GrB_Vector v, int64_t k, GrB_Descriptor desc);
GrB_Info GxB_Vector_diag(GrB_Vector v, GrB_Matrix A, int64_t k, GrB_Descriptor desc);

/* Entries keep their positions; those outside the new shape are dropped. */
GrB_Info GrB_Vector_resize(GrB_Vector w, GrB_Index size);
GrB_Info GrB_Matrix_resize(GrB_Matrix C, GrB_Index nrows, GrB_Index ncols);
GrB_Info GxB_Vector_resize(GrB_Vector w, GrB_Index size);
GrB_Info GxB_Matrix_resize(GrB_Matrix C, GrB_Index nrows, GrB_Index ncols);

/* Positions are read row by row, or column by column, into a shape of the same area. */
GrB_Info GxB_Matrix_reshape(GrB_Matrix C, bool by_col, GrB_Index nrows, GrB_Index ncols,
                            GrB_Descriptor desc);
GrB_Info GxB_Matrix_reshapeDup(GrB_Matrix *C, GrB_Matrix A, bool by_col, GrB_Index nrows,
                               GrB_Index ncols, GrB_Descriptor desc);

/* `tiles` is an m x n grid, row by row. Split makes new matrices, of the given heights and widths.
 */
GrB_Info GxB_Matrix_concat(GrB_Matrix C, const GrB_Matrix *tiles, GrB_Index m, GrB_Index n,
                           GrB_Descriptor desc);
GrB_Info GxB_Matrix_split(GrB_Matrix *tiles, GrB_Index m, GrB_Index n, const GrB_Index *heights,
                          const GrB_Index *widths, GrB_Matrix A, GrB_Descriptor desc);

/* Sorts each row, or each column if the descriptor transposes A; op(x, y) says that x comes first,
 * and ties keep their order. C gets the values, packed from index 0, and P, of type GrB_INT64, the
 * indices that they came from. Either may be NULL, or A itself. */
GrB_Info GxB_Vector_sort(GrB_Vector C, GrB_Vector P, GrB_BinaryOp op, GrB_Vector A,
                         GrB_Descriptor desc);
GrB_Info GxB_Matrix_sort(GrB_Matrix C, GrB_Matrix P, GrB_BinaryOp op, GrB_Matrix A,
                         GrB_Descriptor desc);

#ifdef GB_HAS_GENERIC
#define GrB_kronecker(C, Mask, accum, op, A, B, desc) \
    GB_BY_ALGEBRA(op, GrB_Matrix_kronecker)(C, Mask, accum, op, A, B, desc)
#define GxB_sort(C, P, op, A, desc) \
    GB_BY_KIND(A, GxB_Vector_sort, GxB_Matrix_sort)(C, P, op, A, desc)
#endif

#ifdef __cplusplus
}
#endif

#endif
