/* MKL's inspector-executor Sparse BLAS, as libweft_mkl provides it. Names, constants and signatures
 * are MKL's, so a program may be compiled with either header. docs/sparse-blas.md says what is
 * covered. Link libweft_mkl, or with -DMKL_ILP64 libweft_mkl_ilp64.
 *
 * Each routine comes for float (s), double (d), MKL_Complex8 (c) and MKL_Complex16 (z), and again
 * with the suffix _64 and 64-bit integers. One that fails changes nothing, and weft_last_error says
 * why. Dense arguments may be in host or GPU memory. */
#ifndef WEFT_MKL_SPBLAS_H
#define WEFT_MKL_SPBLAS_H

/* With MKL's guard set, its mkl.h can follow this header and supply the rest of MKL. */
#ifndef _MKL_SPBLAS_H_
#define _MKL_SPBLAS_H_ /* NOLINT(bugprone-reserved-identifier) */

#if __has_include(<mkl_types.h>)
#include <mkl_types.h>
#else
#define MKL_INT64 long long
#if !defined MKL_INT && defined MKL_ILP64
#define MKL_INT MKL_INT64
#elif !defined MKL_INT
#define MKL_INT int
#endif
#ifndef MKL_Complex8
typedef struct {
    float real;
    float imag;
} MKL_Complex8;
#endif
#ifndef MKL_Complex16
typedef struct {
    double real;
    double imag;
} MKL_Complex16;
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    SPARSE_STATUS_SUCCESS,
    SPARSE_STATUS_NOT_INITIALIZED,
    SPARSE_STATUS_ALLOC_FAILED,
    SPARSE_STATUS_INVALID_VALUE,
    SPARSE_STATUS_EXECUTION_FAILED,
    SPARSE_STATUS_INTERNAL_ERROR,
    SPARSE_STATUS_NOT_SUPPORTED
} sparse_status_t;

typedef enum {
    SPARSE_OPERATION_NON_TRANSPOSE = 10,
    SPARSE_OPERATION_TRANSPOSE,
    SPARSE_OPERATION_CONJUGATE_TRANSPOSE
} sparse_operation_t;

typedef enum {
    SPARSE_MATRIX_TYPE_GENERAL = 20,
    SPARSE_MATRIX_TYPE_SYMMETRIC,
    SPARSE_MATRIX_TYPE_HERMITIAN,
    SPARSE_MATRIX_TYPE_TRIANGULAR,
    SPARSE_MATRIX_TYPE_DIAGONAL,
    SPARSE_MATRIX_TYPE_BLOCK_TRIANGULAR,
    SPARSE_MATRIX_TYPE_BLOCK_DIAGONAL
} sparse_matrix_type_t;

typedef enum { SPARSE_INDEX_BASE_ZERO, SPARSE_INDEX_BASE_ONE } sparse_index_base_t;
typedef enum {
    SPARSE_FILL_MODE_LOWER = 40,
    SPARSE_FILL_MODE_UPPER,
    SPARSE_FILL_MODE_FULL
} sparse_fill_mode_t;
typedef enum { SPARSE_DIAG_NON_UNIT = 50, SPARSE_DIAG_UNIT } sparse_diag_type_t;
typedef enum {
    SPARSE_VERBOSE_OFF = 70,
    SPARSE_VERBOSE_BASIC,
    SPARSE_VERBOSE_EXTENDED
} verbose_mode_t;
typedef enum { SPARSE_MEMORY_NONE = 80, SPARSE_MEMORY_AGGRESSIVE } sparse_memory_usage_t;
typedef enum { SPARSE_LAYOUT_ROW_MAJOR = 101, SPARSE_LAYOUT_COLUMN_MAJOR } sparse_layout_t;
typedef enum {
    SPARSE_SOR_FORWARD = 110,
    SPARSE_SOR_BACKWARD,
    SPARSE_SOR_SYMMETRIC
} sparse_sor_type_t;

typedef enum {
    SPARSE_STAGE_FULL_MULT = 90,
    SPARSE_STAGE_NNZ_COUNT,
    SPARSE_STAGE_FINALIZE_MULT,
    SPARSE_STAGE_FULL_MULT_NO_VAL,
    SPARSE_STAGE_FINALIZE_MULT_NO_VAL
} sparse_request_t;

typedef struct sparse_matrix *sparse_matrix_t;

/* How a call reads the stored entries. */
struct matrix_descr {
    sparse_matrix_type_t type;
    sparse_fill_mode_t mode;
    sparse_diag_type_t diag;
};

/* X is the routine's letter, Value its type, W its suffix and Int its integer. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define WEFT_MKL_TYPED(X, Value, W, Int)                                                           \
    /* The arrays are borrowed. Edits to them are seen until a hint and optimize are called. */    \
    sparse_status_t mkl_sparse_##X##_create_csr##W(sparse_matrix_t *A, sparse_index_base_t base,   \
                                                   Int rows, Int cols, Int *starts, Int *ends,     \
                                                   Int *indices, Value *values);                   \
    sparse_status_t mkl_sparse_##X##_create_csc##W(sparse_matrix_t *A, sparse_index_base_t base,   \
                                                   Int rows, Int cols, Int *starts, Int *ends,     \
                                                   Int *indices, Value *values);                   \
    sparse_status_t mkl_sparse_##X##_create_coo##W(sparse_matrix_t *A, sparse_index_base_t base,   \
                                                   Int rows, Int cols, Int nnz, Int *row_indices,  \
                                                   Int *indices, Value *values);                   \
    sparse_status_t mkl_sparse_##X##_create_bsr##W(                                                \
        sparse_matrix_t *A, sparse_index_base_t base, sparse_layout_t layout, Int rows, Int cols,  \
        Int block, Int *starts, Int *ends, Int *indices, Value *values);                           \
                                                                                                   \
    /* The matrix's own arrays, which last as long as it does. */                                  \
    sparse_status_t mkl_sparse_##X##_export_csr##W(sparse_matrix_t A, sparse_index_base_t *base,   \
                                                   Int *rows, Int *cols, Int **starts, Int **ends, \
                                                   Int **indices, Value **values);                 \
    sparse_status_t mkl_sparse_##X##_export_csc##W(sparse_matrix_t A, sparse_index_base_t *base,   \
                                                   Int *rows, Int *cols, Int **starts, Int **ends, \
                                                   Int **indices, Value **values);                 \
    sparse_status_t mkl_sparse_##X##_export_coo##W(                                                \
        sparse_matrix_t A, sparse_index_base_t *base, Int *rows, Int *cols, Int *nnz,              \
        Int **row_indices, Int **indices, Value **values);                                         \
    sparse_status_t mkl_sparse_##X##_export_bsr##W(                                                \
        sparse_matrix_t A, sparse_index_base_t *base, sparse_layout_t *layout, Int *rows,          \
        Int *cols, Int *block, Int **starts, Int **ends, Int **indices, Value **values);           \
                                                                                                   \
    /* To a dense array, and from one. */                                                          \
    sparse_status_t mkl_sparse_##X##_convert_dense##W(                                             \
        sparse_matrix_t A, struct matrix_descr descr, sparse_layout_t layout, Int ldc, Value *C);  \
    sparse_status_t mkl_sparse_##X##_dense2csr##W(                                                 \
        Int rows, Int cols, sparse_layout_t layout, Int lda, const Value *A,                       \
        sparse_index_base_t base, struct matrix_descr descr, sparse_matrix_t *C);                  \
    sparse_status_t mkl_sparse_##X##_dense2csc##W(                                                 \
        Int rows, Int cols, sparse_layout_t layout, Int lda, const Value *A,                       \
        sparse_index_base_t base, struct matrix_descr descr, sparse_matrix_t *C);                  \
    sparse_status_t mkl_sparse_##X##_dense2coo##W(                                                 \
        Int rows, Int cols, sparse_layout_t layout, Int lda, const Value *A,                       \
        sparse_index_base_t base, struct matrix_descr descr, sparse_matrix_t *C);                  \
    sparse_status_t mkl_sparse_##X##_dense2bsr##W(                                                 \
        Int rows, Int cols, sparse_layout_t layout, Int lda, const Value *A,                       \
        sparse_index_base_t base, Int block, sparse_layout_t block_layout,                         \
        struct matrix_descr descr, sparse_matrix_t *C);                                            \
                                                                                                   \
    /* New values for entries that exist. With no indices, for all of them in their order. */      \
    sparse_status_t mkl_sparse_##X##_set_value##W(sparse_matrix_t A, Int row, Int col,             \
                                                  Value value);                                    \
    sparse_status_t mkl_sparse_##X##_update_values##W(                                             \
        sparse_matrix_t A, Int count, const Int *rows, const Int *cols, Value *values);            \
                                                                                                   \
    /* y = alpha op(A) x + beta y. dotmv then sets *d to conj(x) . y. */                           \
    sparse_status_t mkl_sparse_##X##_mv##W(sparse_operation_t op, Value alpha, sparse_matrix_t A,  \
                                           struct matrix_descr descr, const Value *x, Value beta,  \
                                           Value *y);                                              \
    sparse_status_t mkl_sparse_##X##_dotmv##W(sparse_operation_t op, Value alpha,                  \
                                              sparse_matrix_t A, struct matrix_descr descr,        \
                                              const Value *x, Value beta, Value *y, Value *d);     \
    sparse_status_t mkl_sparse_##X##_mm##W(sparse_operation_t op, Value alpha, sparse_matrix_t A,  \
                                           struct matrix_descr descr, sparse_layout_t layout,      \
                                           const Value *x, Int columns, Int ldx, Value beta,       \
                                           Value *y, Int ldy);                                     \
                                                                                                   \
    /* y = alpha op(A)^-1 x. */                                                                    \
    sparse_status_t mkl_sparse_##X##_trsv##W(sparse_operation_t op, Value alpha,                   \
                                             sparse_matrix_t A, struct matrix_descr descr,         \
                                             const Value *x, Value *y);                            \
    sparse_status_t mkl_sparse_##X##_trsm##W(                                                      \
        sparse_operation_t op, Value alpha, sparse_matrix_t A, struct matrix_descr descr,          \
        sparse_layout_t layout, const Value *x, Int columns, Int ldx, Value *y, Int ldy);          \
                                                                                                   \
    /* A forward and a backward Gauss-Seidel sweep from alpha x; the second then sets y = A x. */  \
    sparse_status_t mkl_sparse_##X##_symgs##W(sparse_operation_t op, sparse_matrix_t A,            \
                                              struct matrix_descr descr, Value alpha,              \
                                              const Value *b, Value *x);                           \
    sparse_status_t mkl_sparse_##X##_symgs_mv##W(sparse_operation_t op, sparse_matrix_t A,         \
                                                 struct matrix_descr descr, Value alpha,           \
                                                 const Value *b, Value *x, Value *y);              \
                                                                                                   \
    /* Passed on to MKL. */                                                                        \
    sparse_status_t mkl_sparse_##X##_lu_smoother##W(                                               \
        sparse_operation_t op, sparse_matrix_t A, struct matrix_descr descr,                       \
        const Value *diagonal, const Value *inverse, Value *x, const Value *b);                    \
                                                                                                   \
    /* The upper half of C = alpha op(A) B op(A)^H + beta C, from the upper half of B. */          \
    sparse_status_t mkl_sparse_##X##_syprd##W(                                                     \
        sparse_operation_t op, sparse_matrix_t A, const Value *B, sparse_layout_t layout_b,        \
        Int ldb, Value alpha, Value beta, Value *C, sparse_layout_t layout, Int ldc);              \
                                                                                                   \
    /* C = alpha op(A) + B. */                                                                     \
    sparse_status_t mkl_sparse_##X##_add##W(sparse_operation_t op, sparse_matrix_t A, Value alpha, \
                                            sparse_matrix_t B, sparse_matrix_t *C);                \
                                                                                                   \
    /* spmm, sp2m and syrk with a dense result; the last two give alpha times it plus beta C. */   \
    sparse_status_t mkl_sparse_##X##_spmmd##W(sparse_operation_t op, sparse_matrix_t A,            \
                                              sparse_matrix_t B, sparse_layout_t layout, Value *C, \
                                              Int ldc);                                            \
    sparse_status_t mkl_sparse_##X##_sp2md##W(                                                     \
        sparse_operation_t op, struct matrix_descr descr, sparse_matrix_t A,                       \
        sparse_operation_t op_b, struct matrix_descr descr_b, sparse_matrix_t B, Value alpha,      \
        Value beta, Value *C, sparse_layout_t layout, Int ldc);                                    \
    sparse_status_t mkl_sparse_##X##_syrkd##W(sparse_operation_t op, sparse_matrix_t A,            \
                                              Value alpha, Value beta, Value *C,                   \
                                              sparse_layout_t layout, Int ldc);

#define WEFT_MKL_ROUTINES(W, Int)                                                                  \
    WEFT_MKL_TYPED(s, float, W, Int)                                                               \
    WEFT_MKL_TYPED(d, double, W, Int)                                                              \
    WEFT_MKL_TYPED(c, MKL_Complex8, W, Int)                                                        \
    WEFT_MKL_TYPED(z, MKL_Complex16, W, Int)                                                       \
                                                                                                   \
    /* Successive over-relaxation by omega, from alpha x. */                                       \
    sparse_status_t mkl_sparse_s_sorv##W(sparse_sor_type_t type, struct matrix_descr descr,        \
                                         sparse_matrix_t A, float omega, float alpha, float *x,    \
                                         const float *b);                                          \
    sparse_status_t mkl_sparse_d_sorv##W(sparse_sor_type_t type, struct matrix_descr descr,        \
                                         sparse_matrix_t A, double omega, double alpha, double *x, \
                                         const double *b);                                         \
                                                                                                   \
    sparse_status_t mkl_sparse_destroy##W(sparse_matrix_t A);                                      \
    sparse_status_t mkl_sparse_order##W(sparse_matrix_t A);                                        \
    sparse_status_t mkl_sparse_copy##W(sparse_matrix_t A, struct matrix_descr descr,               \
                                       sparse_matrix_t *C);                                        \
    sparse_status_t mkl_sparse_convert_csr##W(sparse_matrix_t A, sparse_operation_t op,            \
                                              sparse_matrix_t *C);                                 \
    sparse_status_t mkl_sparse_convert_csc##W(sparse_matrix_t A, sparse_operation_t op,            \
                                              sparse_matrix_t *C);                                 \
    sparse_status_t mkl_sparse_convert_coo##W(sparse_matrix_t A, sparse_operation_t op,            \
                                              sparse_matrix_t *C);                                 \
    sparse_status_t mkl_sparse_convert_bsr##W(sparse_matrix_t A, Int block,                        \
                                              sparse_layout_t layout, sparse_operation_t op,       \
                                              sparse_matrix_t *C);                                 \
                                                                                                   \
    /* After any of these hints, optimize lets Weft keep plans and a copy on the GPU. */           \
    sparse_status_t mkl_sparse_set_mv_hint##W(sparse_matrix_t A, sparse_operation_t op,            \
                                              struct matrix_descr descr, Int calls);               \
    sparse_status_t mkl_sparse_set_dotmv_hint##W(sparse_matrix_t A, sparse_operation_t op,         \
                                                 struct matrix_descr descr, Int calls);            \
    sparse_status_t mkl_sparse_set_sv_hint##W(sparse_matrix_t A, sparse_operation_t op,            \
                                              struct matrix_descr descr, Int calls);               \
    sparse_status_t mkl_sparse_set_mm_hint##W(sparse_matrix_t A, sparse_operation_t op,            \
                                              struct matrix_descr descr, sparse_layout_t layout,   \
                                              Int columns, Int calls);                             \
    sparse_status_t mkl_sparse_set_sm_hint##W(sparse_matrix_t A, sparse_operation_t op,            \
                                              struct matrix_descr descr, sparse_layout_t layout,   \
                                              Int columns, Int calls);                             \
    sparse_status_t mkl_sparse_set_symgs_hint##W(sparse_matrix_t A, sparse_operation_t op,         \
                                                 struct matrix_descr descr, Int calls);            \
    sparse_status_t mkl_sparse_set_lu_smoother_hint##W(sparse_matrix_t A, sparse_operation_t op,   \
                                                       struct matrix_descr descr, Int calls);      \
    sparse_status_t mkl_sparse_set_sorv_hint##W(sparse_sor_type_t type, sparse_matrix_t A,         \
                                                struct matrix_descr descr, Int calls);             \
    sparse_status_t mkl_sparse_set_memory_hint##W(sparse_matrix_t A,                               \
                                                  sparse_memory_usage_t policy);                   \
    sparse_status_t mkl_sparse_optimize##W(sparse_matrix_t A);                                     \
                                                                                                   \
    /* Accepted, to no effect. */                                                                  \
    sparse_status_t mkl_sparse_get_error_info##W(sparse_matrix_t A, Int *info);                    \
    sparse_status_t mkl_sparse_set_verbose_mode##W(verbose_mode_t mode);                           \
                                                                                                   \
    /* op(A) B; op(A) op(B); the upper half of op(A) op(A)^H; and that of op(A) B op(A)^H. */      \
    sparse_status_t mkl_sparse_spmm##W(sparse_operation_t op, sparse_matrix_t A,                   \
                                       sparse_matrix_t B, sparse_matrix_t *C);                     \
    sparse_status_t mkl_sparse_sp2m##W(sparse_operation_t op, struct matrix_descr descr,           \
                                       sparse_matrix_t A, sparse_operation_t op_b,                 \
                                       struct matrix_descr descr_b, sparse_matrix_t B,             \
                                       sparse_request_t stage, sparse_matrix_t *C);                \
    sparse_status_t mkl_sparse_syrk##W(sparse_operation_t op, sparse_matrix_t A,                   \
                                       sparse_matrix_t *C);                                        \
    sparse_status_t mkl_sparse_sypr##W(sparse_operation_t op, sparse_matrix_t A,                   \
                                       sparse_matrix_t B, struct matrix_descr descr_b,             \
                                       sparse_matrix_t *C, sparse_request_t stage);
/* NOLINTEND(bugprone-macro-parentheses) */

WEFT_MKL_ROUTINES(, MKL_INT)
WEFT_MKL_ROUTINES(_64, MKL_INT64)
#undef WEFT_MKL_TYPED
#undef WEFT_MKL_ROUTINES

#include "mkl_spblas_arrays.h"

#ifdef __cplusplus
}
#endif

#endif
#endif
