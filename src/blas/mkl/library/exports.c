/* The entry points of include/mkl/mkl_spblas.h. */
#include "blas/mkl/library/entry.h"

#define TERM(A, op, descr) ((struct mkl_term){A, op, descr})
#define GENERAL(A, op) TERM(A, op, {.type = SPARSE_MATRIX_TYPE_GENERAL})
#define AS_IT_IS(A) GENERAL(A, SPARSE_OPERATION_NON_TRANSPOSE)
#define DENSE(values, leading) ((struct mkl_dense){values, layout, leading})
#define FORM(format, base) ((struct mkl_form){format, base, 1, SPARSE_LAYOUT_ROW_MAJOR})
#define BLOCKS(base, layout) ((struct mkl_form){FORMAT_BSR, base, block, layout})
#define ARRAYS(form, ...) ((struct mkl_arrays){form, rows, cols, __VA_ARGS__, indices, values})
#define PLACES(layout, ...) \
    ((struct mkl_export){base, layout, rows, cols, __VA_ARGS__, indices, values})
#define UPDATE(beta) ((struct mkl_update){TERM(A, op, descr), &alpha, beta})
#define FORMULA(name, ...) ((struct mkl_combination){.formula = FORMULA_##name, __VA_ARGS__})

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define COMPRESSED_ROUTINES(X, Value, W, Int, name, FORMAT)                                        \
    sparse_status_t mkl_sparse_##X##_create_##name##W(                                             \
        sparse_matrix_t *A, sparse_index_base_t base, Int rows, Int cols, Int *starts, Int *ends,  \
        Int *indices, Value *values)                                                               \
    {                                                                                              \
        return ENTER(                                                                              \
            weft_mkl_create(TYPED(X, Int), A, ARRAYS(FORM(FORMAT, base), 0, starts, ends)));       \
    }                                                                                              \
    sparse_status_t mkl_sparse_##X##_export_##name##W(                                             \
        sparse_matrix_t A, sparse_index_base_t *base, Int *rows, Int *cols, Int **starts,          \
        Int **ends, Int **indices, Value **values)                                                 \
    {                                                                                              \
        return ENTER(weft_mkl_export(TYPED(X, Int), A, FORMAT, PLACES(NULL, NULL, starts, ends))); \
    }

#define FROM_DENSE(X, Value, W, Int, name, FORMAT)                                        \
    sparse_status_t mkl_sparse_##X##_dense2##name##W(                                     \
        Int rows, Int cols, sparse_layout_t layout, Int lda, const Value *A,              \
        sparse_index_base_t base, struct matrix_descr descr, sparse_matrix_t *C)          \
    {                                                                                     \
        return ENTER(weft_mkl_from_dense(TYPED(X, Int), rows, cols, DENSE(A, lda), descr, \
                                         FORM(FORMAT, base), C));                         \
    }

#define TYPED_ROUTINES(X, Value, W, Int)                                                           \
    COMPRESSED_ROUTINES(X, Value, W, Int, csr, FORMAT_CSR)                                         \
    COMPRESSED_ROUTINES(X, Value, W, Int, csc, FORMAT_CSC)                                         \
    FROM_DENSE(X, Value, W, Int, csr, FORMAT_CSR)                                                  \
    FROM_DENSE(X, Value, W, Int, csc, FORMAT_CSC)                                                  \
    FROM_DENSE(X, Value, W, Int, coo, FORMAT_COO)                                                  \
    sparse_status_t mkl_sparse_##X##_create_coo##W(sparse_matrix_t *A, sparse_index_base_t base,   \
                                                   Int rows, Int cols, Int nnz, Int *row_indices,  \
                                                   Int *indices, Value *values)                    \
    {                                                                                              \
        return ENTER(weft_mkl_create(TYPED(X, Int), A,                                             \
                                     ARRAYS(FORM(FORMAT_COO, base), nnz, row_indices, NULL)));     \
    }                                                                                              \
    sparse_status_t mkl_sparse_##X##_create_bsr##W(                                                \
        sparse_matrix_t *A, sparse_index_base_t base, sparse_layout_t layout, Int rows, Int cols,  \
        Int block, Int *starts, Int *ends, Int *indices, Value *values)                            \
    {                                                                                              \
        return ENTER(                                                                              \
            weft_mkl_create(TYPED(X, Int), A, ARRAYS(BLOCKS(base, layout), 0, starts, ends)));     \
    }                                                                                              \
    sparse_status_t mkl_sparse_##X##_export_coo##W(                                                \
        sparse_matrix_t A, sparse_index_base_t *base, Int *rows, Int *cols, Int *nnz,              \
        Int **row_indices, Int **indices, Value **values)                                          \
    {                                                                                              \
        return ENTER(                                                                              \
            weft_mkl_export(TYPED(X, Int), A, FORMAT_COO, PLACES(NULL, nnz, row_indices, NULL)));  \
    }                                                                                              \
    sparse_status_t mkl_sparse_##X##_export_bsr##W(                                                \
        sparse_matrix_t A, sparse_index_base_t *base, sparse_layout_t *layout, Int *rows,          \
        Int *cols, Int *block, Int **starts, Int **ends, Int **indices, Value **values)            \
    {                                                                                              \
        return ENTER(                                                                              \
            weft_mkl_export(TYPED(X, Int), A, FORMAT_BSR, PLACES(layout, block, starts, ends)));   \
    }                                                                                              \
    sparse_status_t mkl_sparse_##X##_convert_dense##W(                                             \
        sparse_matrix_t A, struct matrix_descr descr, sparse_layout_t layout, Int ldc, Value *C)   \
    {                                                                                              \
        return ENTER(weft_mkl_into_dense(                                                          \
            TYPED(X, Int), FORMULA(A, .a = TERM(A, SPARSE_OPERATION_NON_TRANSPOSE, descr)),        \
            DENSE(C, ldc)));                                                                       \
    }                                                                                              \
    sparse_status_t mkl_sparse_##X##_dense2bsr##W(                                                 \
        Int rows, Int cols, sparse_layout_t layout, Int lda, const Value *A,                       \
        sparse_index_base_t base, Int block, sparse_layout_t block_layout,                         \
        struct matrix_descr descr, sparse_matrix_t *C)                                             \
    {                                                                                              \
        return ENTER(weft_mkl_from_dense(TYPED(X, Int), rows, cols, DENSE(A, lda), descr,          \
                                         BLOCKS(base, block_layout), C));                          \
    }                                                                                              \
    sparse_status_t mkl_sparse_##X##_set_value##W(sparse_matrix_t A, Int row, Int col,             \
                                                  Value value)                                     \
    {                                                                                              \
        return ENTER(weft_mkl_update(TYPED(X, Int), A, 1, &row, &col, &value));                    \
    }                                                                                              \
    sparse_status_t mkl_sparse_##X##_update_values##W(                                             \
        sparse_matrix_t A, Int count, const Int *rows, const Int *cols, Value *values)             \
    {                                                                                              \
        return ENTER(weft_mkl_update(TYPED(X, Int), A, count, rows, cols, values));                \
    }                                                                                              \
    sparse_status_t mkl_sparse_##X##_mv##W(sparse_operation_t op, Value alpha, sparse_matrix_t A,  \
                                           struct matrix_descr descr, const Value *x, Value beta,  \
                                           Value *y)                                               \
    {                                                                                              \
        return ENTER(weft_mkl_on_vectors(TYPED(X, Int), UPDATE(&beta), x, y, NULL));               \
    }                                                                                              \
    sparse_status_t mkl_sparse_##X##_dotmv##W(sparse_operation_t op, Value alpha,                  \
                                              sparse_matrix_t A, struct matrix_descr descr,        \
                                              const Value *x, Value beta, Value *y, Value *d)      \
    {                                                                                              \
        return ENTER(weft_mkl_on_vectors(TYPED(X, Int), UPDATE(&beta), x, y, &(void *){d}));       \
    }                                                                                              \
    sparse_status_t mkl_sparse_##X##_mm##W(sparse_operation_t op, Value alpha, sparse_matrix_t A,  \
                                           struct matrix_descr descr, sparse_layout_t layout,      \
                                           const Value *x, Int columns, Int ldx, Value beta,       \
                                           Value *y, Int ldy)                                      \
    {                                                                                              \
        return ENTER(weft_mkl_on_matrices(TYPED(X, Int), UPDATE(&beta), columns, DENSE(x, ldx),    \
                                          DENSE(y, ldy)));                                         \
    }                                                                                              \
    sparse_status_t mkl_sparse_##X##_trsv##W(sparse_operation_t op, Value alpha,                   \
                                             sparse_matrix_t A, struct matrix_descr descr,         \
                                             const Value *x, Value *y)                             \
    {                                                                                              \
        return ENTER(weft_mkl_on_vectors(TYPED(X, Int), UPDATE(NULL), x, y, NULL));                \
    }                                                                                              \
    sparse_status_t mkl_sparse_##X##_trsm##W(                                                      \
        sparse_operation_t op, Value alpha, sparse_matrix_t A, struct matrix_descr descr,          \
        sparse_layout_t layout, const Value *x, Int columns, Int ldx, Value *y, Int ldy)           \
    {                                                                                              \
        return ENTER(weft_mkl_on_matrices(TYPED(X, Int), UPDATE(NULL), columns, DENSE(x, ldx),     \
                                          DENSE(y, ldy)));                                         \
    }                                                                                              \
    sparse_status_t mkl_sparse_##X##_symgs##W(sparse_operation_t op, sparse_matrix_t A,            \
                                              struct matrix_descr descr, Value alpha,              \
                                              const Value *b, Value *x)                            \
    {                                                                                              \
        return ENTER(weft_mkl_symgs(TYPED(X, Int), UPDATE(NULL), b, x, NULL));                     \
    }                                                                                              \
    sparse_status_t mkl_sparse_##X##_symgs_mv##W(sparse_operation_t op, sparse_matrix_t A,         \
                                                 struct matrix_descr descr, Value alpha,           \
                                                 const Value *b, Value *x, Value *y)               \
    {                                                                                              \
        return ENTER(weft_mkl_symgs(TYPED(X, Int), UPDATE(NULL), b, x, &(void *){y}));             \
    }                                                                                              \
    sparse_status_t mkl_sparse_##X##_syprd##W(                                                     \
        sparse_operation_t op, sparse_matrix_t A, const Value *B, sparse_layout_t layout_b,        \
        Int ldb, Value alpha, Value beta, Value *C, sparse_layout_t layout, Int ldc)               \
    {                                                                                              \
        return ENTER(weft_mkl_congruence(TYPED(X, Int),                                            \
                                         (struct mkl_update){GENERAL(A, op), &alpha, &beta},       \
                                         (struct mkl_dense){B, layout_b, ldb}, DENSE(C, ldc)));    \
    }                                                                                              \
    sparse_status_t mkl_sparse_##X##_add##W(sparse_operation_t op, sparse_matrix_t A, Value alpha, \
                                            sparse_matrix_t B, sparse_matrix_t *C)                 \
    {                                                                                              \
        return ENTER(weft_mkl_into_sparse(TYPED(X, Int),                                           \
                                          FORMULA(SUM, GENERAL(A, op), AS_IT_IS(B), &alpha),       \
                                          SPARSE_STAGE_FULL_MULT, C));                             \
    }                                                                                              \
    sparse_status_t mkl_sparse_##X##_spmmd##W(sparse_operation_t op, sparse_matrix_t A,            \
                                              sparse_matrix_t B, sparse_layout_t layout, Value *C, \
                                              Int ldc)                                             \
    {                                                                                              \
        return ENTER(weft_mkl_into_dense(                                                          \
            TYPED(X, Int), FORMULA(PRODUCT, GENERAL(A, op), AS_IT_IS(B)), DENSE(C, ldc)));         \
    }                                                                                              \
    sparse_status_t mkl_sparse_##X##_sp2md##W(                                                     \
        sparse_operation_t op, struct matrix_descr descr, sparse_matrix_t A,                       \
        sparse_operation_t op_b, struct matrix_descr descr_b, sparse_matrix_t B, Value alpha,      \
        Value beta, Value *C, sparse_layout_t layout, Int ldc)                                     \
    {                                                                                              \
        return ENTER(weft_mkl_into_dense(                                                          \
            TYPED(X, Int),                                                                         \
            FORMULA(PRODUCT, TERM(A, op, descr), TERM(B, op_b, descr_b), &alpha, &beta),           \
            DENSE(C, ldc)));                                                                       \
    }                                                                                              \
    sparse_status_t mkl_sparse_##X##_syrkd##W(sparse_operation_t op, sparse_matrix_t A,            \
                                              Value alpha, Value beta, Value *C,                   \
                                              sparse_layout_t layout, Int ldc)                     \
    {                                                                                              \
        return ENTER(weft_mkl_into_dense(                                                          \
            TYPED(X, Int), FORMULA(GRAM, GENERAL(A, op), .alpha = &alpha, .beta = &beta),          \
            DENSE(C, ldc)));                                                                       \
    }

#define SOR(X, Value, W, Int)                                                                   \
    sparse_status_t mkl_sparse_##X##_sorv##W(sparse_sor_type_t type, struct matrix_descr descr, \
                                             sparse_matrix_t A, Value omega, Value alpha,       \
                                             Value *x, const Value *b)                          \
    {                                                                                           \
        sparse_operation_t op = SPARSE_OPERATION_NON_TRANSPOSE;                                 \
        return ENTER(weft_mkl_sor(TYPED(X, Int), UPDATE(NULL), type, omega, b, x));             \
    }

#define CONVERSION(W, Int, name, FORMAT)                                                   \
    sparse_status_t mkl_sparse_convert_##name##W(sparse_matrix_t A, sparse_operation_t op, \
                                                 sparse_matrix_t *C)                       \
    {                                                                                      \
        return ENTER(weft_mkl_convert(UNTYPED(Int), GENERAL(A, op),                        \
                                      &FORM(FORMAT, SPARSE_INDEX_BASE_ZERO), C));          \
    }

#define VECTOR_HINT(W, Int, name, solves)                                                     \
    sparse_status_t mkl_sparse_set_##name##_hint##W(sparse_matrix_t A, sparse_operation_t op, \
                                                    struct matrix_descr descr, Int calls)     \
    {                                                                                         \
        return ENTER(                                                                         \
            weft_mkl_hint(TERM(A, op, descr), solves, SPARSE_LAYOUT_ROW_MAJOR, 1, calls));    \
    }

#define MATRIX_HINT(W, Int, name, solves)                                                \
    sparse_status_t mkl_sparse_set_##name##_hint##W(                                     \
        sparse_matrix_t A, sparse_operation_t op, struct matrix_descr descr,             \
        sparse_layout_t layout, Int columns, Int calls)                                  \
    {                                                                                    \
        return ENTER(weft_mkl_hint(TERM(A, op, descr), solves, layout, columns, calls)); \
    }

#define ROUTINES(W, Int)                                                                           \
    TYPED_ROUTINES(s, float, W, Int)                                                               \
    TYPED_ROUTINES(d, double, W, Int)                                                              \
    TYPED_ROUTINES(c, MKL_Complex8, W, Int)                                                        \
    TYPED_ROUTINES(z, MKL_Complex16, W, Int)                                                       \
    CONVERSION(W, Int, csr, FORMAT_CSR)                                                            \
    CONVERSION(W, Int, csc, FORMAT_CSC)                                                            \
    CONVERSION(W, Int, coo, FORMAT_COO)                                                            \
    VECTOR_HINT(W, Int, mv, false)                                                                 \
    VECTOR_HINT(W, Int, dotmv, false)                                                              \
    VECTOR_HINT(W, Int, sv, true)                                                                  \
    VECTOR_HINT(W, Int, lu_smoother, false)                                                        \
    SOR(s, float, W, Int)                                                                          \
    SOR(d, double, W, Int)                                                                         \
    sparse_status_t mkl_sparse_set_symgs_hint##W(sparse_matrix_t A, sparse_operation_t op,         \
                                                 struct matrix_descr descr, Int calls)             \
    {                                                                                              \
        (void)descr;                                                                               \
        return ENTER(weft_mkl_hint(GENERAL(A, op), false, SPARSE_LAYOUT_ROW_MAJOR, 1, calls));     \
    }                                                                                              \
    sparse_status_t mkl_sparse_set_sorv_hint##W(sparse_sor_type_t type, sparse_matrix_t A,         \
                                                struct matrix_descr descr, Int calls)              \
    {                                                                                              \
        (void)type;                                                                                \
        (void)descr;                                                                               \
        return ENTER(weft_mkl_hint(AS_IT_IS(A), false, SPARSE_LAYOUT_ROW_MAJOR, 1, calls));        \
    }                                                                                              \
    sparse_status_t mkl_sparse_get_error_info##W(sparse_matrix_t A, Int *info)                     \
    {                                                                                              \
        (void)info;                                                                                \
        return ENTER(weft_mkl_check(A));                                                           \
    }                                                                                              \
    MATRIX_HINT(W, Int, mm, false)                                                                 \
    MATRIX_HINT(W, Int, sm, true)                                                                  \
    sparse_status_t mkl_sparse_destroy##W(sparse_matrix_t A)                                       \
    {                                                                                              \
        return ENTER(weft_mkl_destroy(A));                                                         \
    }                                                                                              \
    sparse_status_t mkl_sparse_order##W(sparse_matrix_t A)                                         \
    {                                                                                              \
        return ENTER(weft_mkl_order(A));                                                           \
    }                                                                                              \
    sparse_status_t mkl_sparse_copy##W(sparse_matrix_t A, struct matrix_descr descr,               \
                                       sparse_matrix_t *C)                                         \
    {                                                                                              \
        (void)descr;                                                                               \
        return ENTER(weft_mkl_convert(UNTYPED(Int), AS_IT_IS(A), NULL, C));                        \
    }                                                                                              \
    sparse_status_t mkl_sparse_convert_bsr##W(sparse_matrix_t A, Int block,                        \
                                              sparse_layout_t layout, sparse_operation_t op,       \
                                              sparse_matrix_t *C)                                  \
    {                                                                                              \
        return ENTER(weft_mkl_convert(UNTYPED(Int), GENERAL(A, op),                                \
                                      &BLOCKS(SPARSE_INDEX_BASE_ZERO, layout), C));                \
    }                                                                                              \
    sparse_status_t mkl_sparse_optimize##W(sparse_matrix_t A)                                      \
    {                                                                                              \
        return ENTER(weft_mkl_optimize(A));                                                        \
    }                                                                                              \
    sparse_status_t mkl_sparse_set_memory_hint##W(sparse_matrix_t A, sparse_memory_usage_t policy) \
    {                                                                                              \
        return ENTER(weft_mkl_memory_hint(A, policy));                                             \
    }                                                                                              \
    sparse_status_t mkl_sparse_set_verbose_mode##W(verbose_mode_t mode)                            \
    {                                                                                              \
        (void)mode;                                                                                \
        return SPARSE_STATUS_SUCCESS;                                                              \
    }                                                                                              \
    sparse_status_t mkl_sparse_spmm##W(sparse_operation_t op, sparse_matrix_t A,                   \
                                       sparse_matrix_t B, sparse_matrix_t *C)                      \
    {                                                                                              \
        return ENTER(weft_mkl_into_sparse(UNTYPED(Int),                                            \
                                          FORMULA(PRODUCT, GENERAL(A, op), AS_IT_IS(B)),           \
                                          SPARSE_STAGE_FULL_MULT, C));                             \
    }                                                                                              \
    sparse_status_t mkl_sparse_sp2m##W(sparse_operation_t op, struct matrix_descr descr,           \
                                       sparse_matrix_t A, sparse_operation_t op_b,                 \
                                       struct matrix_descr descr_b, sparse_matrix_t B,             \
                                       sparse_request_t stage, sparse_matrix_t *C)                 \
    {                                                                                              \
        return ENTER(weft_mkl_into_sparse(                                                         \
            UNTYPED(Int), FORMULA(PRODUCT, TERM(A, op, descr), TERM(B, op_b, descr_b)), stage,     \
            C));                                                                                   \
    }                                                                                              \
    sparse_status_t mkl_sparse_syrk##W(sparse_operation_t op, sparse_matrix_t A,                   \
                                       sparse_matrix_t *C)                                         \
    {                                                                                              \
        return ENTER(weft_mkl_into_sparse(UNTYPED(Int), FORMULA(GRAM, GENERAL(A, op)),             \
                                          SPARSE_STAGE_FULL_MULT, C));                             \
    }                                                                                              \
    sparse_status_t mkl_sparse_sypr##W(sparse_operation_t op, sparse_matrix_t A,                   \
                                       sparse_matrix_t B, struct matrix_descr descr_b,             \
                                       sparse_matrix_t *C, sparse_request_t stage)                 \
    {                                                                                              \
        return ENTER(weft_mkl_into_sparse(                                                         \
            UNTYPED(Int),                                                                          \
            FORMULA(SANDWICH, GENERAL(A, op), TERM(B, SPARSE_OPERATION_NON_TRANSPOSE, descr_b)),   \
            stage, C));                                                                            \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

ROUTINES(, MKL_INT)
ROUTINES(_64, MKL_INT64)
