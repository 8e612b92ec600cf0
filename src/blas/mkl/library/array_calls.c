/* The entry points of include/mkl/mkl_spblas_arrays.h. */
#include "blas/mkl/library/entry.h"
#include "weft.h"

#include <stdio.h>

/* These routines have no status, so they report a failure as the BLAS's own do. */
static void report(sparse_status_t status)
{
    const char *message;
    if (status != SPARSE_STATUS_SUCCESS && weft_last_error(&message) == GrB_SUCCESS)
        fprintf(stderr, "weft: %s\n", message);
}

#define SIZE_OF_NO_BLOCK 1
#define SIZE_OF_BLOCK *lb
#define GIVEN_LINES 0, (void *)pntrb, (void *)pntre, (void *)indx, (void *)val
#define GIVEN_ROWS 0, (void *)ia, (void *)(ia + 1), (void *)ja, (void *)val
#define GIVEN_COORDINATES *nnz, (void *)rowind, NULL, (void *)colind, (void *)val
#define MATRIX(FORMAT, BLOCK, ARRAYS, width) \
    .a = {{.format = (FORMAT), .block = SIZE_OF_##BLOCK}, *m, *(width), GIVEN_##ARRAYS}
#define DESCRIBED                                                                                  \
    .operation = *transa, .description = {matdescra[0], matdescra[1], matdescra[2], matdescra[3]}, \
    .alpha = alpha
#define COLUMNS .has_columns = true, .columns = *n, .x_leading = *ldx, .y_leading = *ldy

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DEFINE(name, NAME, parameters, ...)                     \
    void name parameters                                        \
    {                                                           \
        report(ENTER((__VA_ARGS__)));                           \
    }                                                           \
    extern __typeof__(name) NAME __attribute__((alias(#name))); \
    extern __typeof__(name) name##_ __attribute__((alias(#name)));

#define CALL(S, ...) \
    weft_mkl_on_arrays(TYPED(S, MKL_INT), &(struct mkl_array_call){.x = x, .y = y, __VA_ARGS__})

#define WITH_DESCRIPTION(S, name, NAME, FORMAT, Value, BLOCK, ARRAYS)                   \
    DEFINE(name##mv, NAME##MV, WEFT_MKL_MV(Value, BLOCK, ARRAYS),                       \
           CALL(S, MATRIX(FORMAT, BLOCK, ARRAYS, k), DESCRIBED, .beta = beta))          \
    DEFINE(name##sv, NAME##SV, WEFT_MKL_SV(Value, BLOCK, ARRAYS),                       \
           CALL(S, MATRIX(FORMAT, BLOCK, ARRAYS, m), DESCRIBED, .solves = true))        \
    DEFINE(name##mm, NAME##MM, WEFT_MKL_MM(Value, BLOCK, ARRAYS),                       \
           CALL(S, MATRIX(FORMAT, BLOCK, ARRAYS, k), DESCRIBED, COLUMNS, .beta = beta)) \
    DEFINE(name##sm, NAME##SM, WEFT_MKL_SM(Value, BLOCK, ARRAYS),                       \
           CALL(S, MATRIX(FORMAT, BLOCK, ARRAYS, m), DESCRIBED, COLUMNS, .solves = true))

#define WITH_BASE(S, name, NAME, base, FORMAT, Value, BLOCK, ARRAYS)       \
    DEFINE(name##gemv, NAME##GEMV, WEFT_MKL_GEMV(Value, BLOCK, ARRAYS),    \
           CALL(S, MATRIX(FORMAT, BLOCK, ARRAYS, m), .operation = *transa, \
                .description = {'G', 0, 0, base}))                         \
    DEFINE(name##symv, NAME##SYMV, WEFT_MKL_SYMV(Value, BLOCK, ARRAYS),    \
           CALL(S, MATRIX(FORMAT, BLOCK, ARRAYS, m), .operation = 'N',     \
                .description = {'S', *uplo, 'N', base}))                   \
    DEFINE(name##trsv, NAME##TRSV, WEFT_MKL_TRSV(Value, BLOCK, ARRAYS),    \
           CALL(S, MATRIX(FORMAT, BLOCK, ARRAYS, m), .operation = *transa, \
                .description = {'T', *uplo, *diag, base}, .solves = true))

#define IN_BOTH_BASES(S, name, NAME, ...)                  \
    WITH_BASE(S, mkl_##name, MKL_##NAME, 'F', __VA_ARGS__) \
    WITH_BASE(S, mkl_cspblas_##name, MKL_CSPBLAS_##NAME, 'C', __VA_ARGS__)

#define FROM_ONE(rows, columns, starts, indices, values)                                  \
    ((struct mkl_arrays){{FORMAT_CSR, SPARSE_INDEX_BASE_ONE, 1, SPARSE_LAYOUT_ROW_MAJOR}, \
                         rows,                                                            \
                         columns,                                                         \
                         0,                                                               \
                         starts,                                                          \
                         starts + 1,                                                      \
                         indices,                                                         \
                         values})

#define ROUTINES(s, S, Value)                                                                 \
    WITH_DESCRIPTION(s, mkl_##s##csr, MKL_##S##CSR, FORMAT_CSR, Value, NO_BLOCK, LINES)       \
    WITH_DESCRIPTION(s, mkl_##s##csc, MKL_##S##CSC, FORMAT_CSC, Value, NO_BLOCK, LINES)       \
    WITH_DESCRIPTION(s, mkl_##s##coo, MKL_##S##COO, FORMAT_COO, Value, NO_BLOCK, COORDINATES) \
    WITH_DESCRIPTION(s, mkl_##s##bsr, MKL_##S##BSR, FORMAT_BSR, Value, BLOCK, LINES)          \
    IN_BOTH_BASES(s, s##csr, S##CSR, FORMAT_CSR, Value, NO_BLOCK, ROWS)                       \
    IN_BOTH_BASES(s, s##coo, S##COO, FORMAT_COO, Value, NO_BLOCK, COORDINATES)                \
    IN_BOTH_BASES(s, s##bsr, S##BSR, FORMAT_BSR, Value, BLOCK, ROWS)                          \
    DEFINE(mkl_##s##csrmultd, MKL_##S##CSRMULTD, WEFT_MKL_MULTD(Value),                       \
           weft_mkl_multiply_arrays(TYPED(s, MKL_INT), *transa, FROM_ONE(*m, *n, ia, ja, a),  \
                                    FROM_ONE(0, *k, ib, jb, b),                               \
                                    (struct mkl_dense){c, SPARSE_LAYOUT_COLUMN_MAJOR, *ldc}))
/* NOLINTEND(bugprone-macro-parentheses) */

ROUTINES(s, S, float)
ROUTINES(d, D, double)
ROUTINES(c, C, MKL_Complex8)
ROUTINES(z, Z, MKL_Complex16)
