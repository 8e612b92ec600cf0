/* The solvers that take a matrix's handle, which MKL's other headers declare for a program. */
#ifndef BLAS_MKL_LIBRARY_SOLVERS_H
#define BLAS_MKL_LIBRARY_SOLVERS_H

#include "mkl/mkl_spblas.h"

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define RIGHT_SIDES(Value) \
    sparse_layout_t layout, MKL_INT columns, Value *x, MKL_INT ldx, const Value *b, MKL_INT ldb
#define SPECTRUM(Value) MKL_INT k0, MKL_INT *k, Value *E, Value *X

#define DECLARE_SOLVERS(S, Value)                                                                  \
    sparse_status_t mkl_sparse_##S##_qr(sparse_operation_t op, sparse_matrix_t A,                  \
                                        struct matrix_descr descr, RIGHT_SIDES(Value));            \
    sparse_status_t mkl_sparse_##S##_qr_factorize(sparse_matrix_t A, Value *values);               \
    sparse_status_t mkl_sparse_##S##_qr_solve(sparse_operation_t op, sparse_matrix_t A,            \
                                              Value *values, RIGHT_SIDES(Value));                  \
    sparse_status_t mkl_sparse_##S##_qr_qmult(sparse_operation_t op, sparse_matrix_t A,            \
                                              RIGHT_SIDES(Value));                                 \
    sparse_status_t mkl_sparse_##S##_qr_rsolve(sparse_operation_t op, sparse_matrix_t A,           \
                                               RIGHT_SIDES(Value));                                \
    sparse_status_t mkl_sparse_##S##_ev(char *which, MKL_INT *pm, sparse_matrix_t A,               \
                                        struct matrix_descr descr, SPECTRUM(Value), Value *res);   \
    sparse_status_t mkl_sparse_##S##_gv(char *which, MKL_INT *pm, sparse_matrix_t A,               \
                                        struct matrix_descr descr, sparse_matrix_t B,              \
                                        struct matrix_descr descr_b, SPECTRUM(Value), Value *res); \
    sparse_status_t mkl_sparse_##S##_svd(char *which, char *vectors, MKL_INT *pm,                  \
                                         sparse_matrix_t A, struct matrix_descr descr,             \
                                         SPECTRUM(Value), Value *right, Value *res);
/* NOLINTEND(bugprone-macro-parentheses) */

DECLARE_SOLVERS(s, float)
DECLARE_SOLVERS(d, double)
sparse_status_t mkl_sparse_qr_reorder(sparse_matrix_t A, struct matrix_descr descr);
sparse_status_t mkl_sparse_set_qr_hint(sparse_matrix_t A, unsigned hint);

#endif
