/* The upper-case names that MKL's Fortran modules bind. They take every argument by its address. */
#include "blas/mkl/library/solvers.h"

/* What each kind of argument is to the C routine. */
#define Enum(p) (*(unsigned *)(p))
#define Int(p) (*(MKL_INT *)(p))
#define Int_64(p) (*(MKL_INT64 *)(p))
#define Matrix(p) (*(sparse_matrix_t *)(p))
#define Descr(p) (*(struct matrix_descr *)(p))
#define Array(p) (p)
#define Value_s(p) (*(float *)(p))
#define Value_d(p) (*(double *)(p))
#define Value_c(p) (*(MKL_Complex8 *)(p))
#define Value_z(p) (*(MKL_Complex16 *)(p))

#define EACH_1(F, kind) F(kind, p1)
#define EACH_2(F, kind, ...) F(kind, p2), EACH_1(F, __VA_ARGS__)
#define EACH_3(F, kind, ...) F(kind, p3), EACH_2(F, __VA_ARGS__)
#define EACH_4(F, kind, ...) F(kind, p4), EACH_3(F, __VA_ARGS__)
#define EACH_5(F, kind, ...) F(kind, p5), EACH_4(F, __VA_ARGS__)
#define EACH_6(F, kind, ...) F(kind, p6), EACH_5(F, __VA_ARGS__)
#define EACH_7(F, kind, ...) F(kind, p7), EACH_6(F, __VA_ARGS__)
#define EACH_8(F, kind, ...) F(kind, p8), EACH_7(F, __VA_ARGS__)
#define EACH_9(F, kind, ...) F(kind, p9), EACH_8(F, __VA_ARGS__)
#define EACH_10(F, kind, ...) F(kind, p10), EACH_9(F, __VA_ARGS__)
#define EACH_11(F, kind, ...) F(kind, p11), EACH_10(F, __VA_ARGS__)
#define PICK(k1, k2, k3, k4, k5, k6, k7, k8, k9, k10, k11, count, ...) EACH_##count
#define EACH(F, ...) PICK(__VA_ARGS__, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)(F, __VA_ARGS__)

#define PARAMETER(kind, p) void *p /* NOLINT(bugprone-macro-parentheses) */
#define ARGUMENT(kind, p) kind(p)
#define ROUTINE(NAME, name, ...)                                     \
    sparse_status_t MKL_SPARSE_##NAME(EACH(PARAMETER, __VA_ARGS__)); \
    sparse_status_t MKL_SPARSE_##NAME(EACH(PARAMETER, __VA_ARGS__))  \
    {                                                                \
        return mkl_sparse_##name(EACH(ARGUMENT, __VA_ARGS__));       \
    }

#define FOUR_ARRAYS Array, Array, Array, Array

/* S and s are the type's letter and V its kind; W is the suffix and I the integer's kind. */
#define TYPED_ROUTINES(S, s, V, W, I)                                                              \
    ROUTINE(S##_CREATE_CSR##W, s##_create_csr##W, Array, Enum, I, I, FOUR_ARRAYS)                  \
    ROUTINE(S##_CREATE_CSC##W, s##_create_csc##W, Array, Enum, I, I, FOUR_ARRAYS)                  \
    ROUTINE(S##_CREATE_COO##W, s##_create_coo##W, Array, Enum, I, I, I, Array, Array, Array)       \
    ROUTINE(S##_CREATE_BSR##W, s##_create_bsr##W, Array, Enum, Enum, I, I, I, FOUR_ARRAYS)         \
    ROUTINE(S##_EXPORT_CSR##W, s##_export_csr##W, Matrix, Array, Array, Array, FOUR_ARRAYS)        \
    ROUTINE(S##_EXPORT_CSC##W, s##_export_csc##W, Matrix, Array, Array, Array, FOUR_ARRAYS)        \
    ROUTINE(S##_EXPORT_COO##W, s##_export_coo##W, Matrix, Array, Array, Array, FOUR_ARRAYS)        \
    ROUTINE(S##_EXPORT_BSR##W, s##_export_bsr##W, Matrix, Array, FOUR_ARRAYS, FOUR_ARRAYS)         \
    ROUTINE(S##_CONVERT_DENSE##W, s##_convert_dense##W, Matrix, Descr, Enum, I, Array)             \
    ROUTINE(S##_DENSE2CSR##W, s##_dense2csr##W, I, I, Enum, I, Array, Enum, Descr, Array)          \
    ROUTINE(S##_DENSE2CSC##W, s##_dense2csc##W, I, I, Enum, I, Array, Enum, Descr, Array)          \
    ROUTINE(S##_DENSE2COO##W, s##_dense2coo##W, I, I, Enum, I, Array, Enum, Descr, Array)          \
    ROUTINE(S##_DENSE2BSR##W, s##_dense2bsr##W, I, I, Enum, I, Array, Enum, I, Enum, Descr, Array) \
    ROUTINE(S##_SET_VALUE##W, s##_set_value##W, Matrix, I, I, V)                                   \
    ROUTINE(S##_UPDATE_VALUES##W, s##_update_values##W, Matrix, I, Array, Array, Array)            \
    ROUTINE(S##_MV##W, s##_mv##W, Enum, V, Matrix, Descr, Array, V, Array)                         \
    ROUTINE(S##_DOTMV##W, s##_dotmv##W, Enum, V, Matrix, Descr, Array, V, Array, Array)            \
    ROUTINE(S##_MM##W, s##_mm##W, Enum, V, Matrix, Descr, Enum, Array, I, I, V, Array, I)          \
    ROUTINE(S##_TRSV##W, s##_trsv##W, Enum, V, Matrix, Descr, Array, Array)                        \
    ROUTINE(S##_TRSM##W, s##_trsm##W, Enum, V, Matrix, Descr, Enum, Array, I, I, Array, I)         \
    ROUTINE(S##_SYMGS##W, s##_symgs##W, Enum, Matrix, Descr, V, Array, Array)                      \
    ROUTINE(S##_SYMGS_MV##W, s##_symgs_mv##W, Enum, Matrix, Descr, V, Array, Array, Array)         \
    ROUTINE(S##_LU_SMOOTHER##W, s##_lu_smoother##W, Enum, Matrix, Descr, FOUR_ARRAYS)              \
    ROUTINE(S##_ADD##W, s##_add##W, Enum, Matrix, V, Matrix, Array)                                \
    ROUTINE(S##_SPMMD##W, s##_spmmd##W, Enum, Matrix, Matrix, Enum, Array, I)                      \
    ROUTINE(S##_SP2MD##W, s##_sp2md##W, Enum, Descr, Matrix, Enum, Descr, Matrix, V, V, Array,     \
            Enum, I)                                                                               \
    ROUTINE(S##_SYRKD##W, s##_syrkd##W, Enum, Matrix, V, V, Array, Enum, I)                        \
    ROUTINE(S##_SYPRD##W, s##_syprd##W, Enum, Matrix, Array, Enum, I, V, V, Array, Enum, I)

#define ROUTINES(W, I)                                                                 \
    TYPED_ROUTINES(S, s, Value_s, W, I)                                                \
    TYPED_ROUTINES(D, d, Value_d, W, I)                                                \
    TYPED_ROUTINES(C, c, Value_c, W, I)                                                \
    TYPED_ROUTINES(Z, z, Value_z, W, I)                                                \
    ROUTINE(S_SORV##W, s_sorv##W, Enum, Descr, Matrix, Value_s, Value_s, Array, Array) \
    ROUTINE(D_SORV##W, d_sorv##W, Enum, Descr, Matrix, Value_d, Value_d, Array, Array) \
    ROUTINE(DESTROY##W, destroy##W, Matrix)                                            \
    ROUTINE(ORDER##W, order##W, Matrix)                                                \
    ROUTINE(COPY##W, copy##W, Matrix, Descr, Array)                                    \
    ROUTINE(GET_ERROR_INFO##W, get_error_info##W, Matrix, Array)                       \
    ROUTINE(CONVERT_CSR##W, convert_csr##W, Matrix, Enum, Array)                       \
    ROUTINE(CONVERT_CSC##W, convert_csc##W, Matrix, Enum, Array)                       \
    ROUTINE(CONVERT_COO##W, convert_coo##W, Matrix, Enum, Array)                       \
    ROUTINE(CONVERT_BSR##W, convert_bsr##W, Matrix, I, Enum, Enum, Array)              \
    ROUTINE(SET_MV_HINT##W, set_mv_hint##W, Matrix, Enum, Descr, I)                    \
    ROUTINE(SET_DOTMV_HINT##W, set_dotmv_hint##W, Matrix, Enum, Descr, I)              \
    ROUTINE(SET_SV_HINT##W, set_sv_hint##W, Matrix, Enum, Descr, I)                    \
    ROUTINE(SET_SYMGS_HINT##W, set_symgs_hint##W, Matrix, Enum, Descr, I)              \
    ROUTINE(SET_LU_SMOOTHER_HINT##W, set_lu_smoother_hint##W, Matrix, Enum, Descr, I)  \
    ROUTINE(SET_SORV_HINT##W, set_sorv_hint##W, Enum, Matrix, Descr, I)                \
    ROUTINE(SET_MM_HINT##W, set_mm_hint##W, Matrix, Enum, Descr, Enum, I, I)           \
    ROUTINE(SET_SM_HINT##W, set_sm_hint##W, Matrix, Enum, Descr, Enum, I, I)           \
    ROUTINE(SET_MEMORY_HINT##W, set_memory_hint##W, Matrix, Enum)                      \
    ROUTINE(SET_VERBOSE_MODE##W, set_verbose_mode##W, Enum)                            \
    ROUTINE(OPTIMIZE##W, optimize##W, Matrix)                                          \
    ROUTINE(SPMM##W, spmm##W, Enum, Matrix, Matrix, Array)                             \
    ROUTINE(SP2M##W, sp2m##W, Enum, Descr, Matrix, Enum, Descr, Matrix, Enum, Array)   \
    ROUTINE(SYRK##W, syrk##W, Enum, Matrix, Array)                                     \
    ROUTINE(SYPR##W, sypr##W, Enum, Matrix, Matrix, Descr, Array, Enum)

#define SIDES Enum, Int, Array, Int, Array, Int
#define SOLVERS(S, s)                                                                     \
    ROUTINE(S##_QR, s##_qr, Enum, Matrix, Descr, SIDES)                                   \
    ROUTINE(S##_QR_FACTORIZE, s##_qr_factorize, Matrix, Array)                            \
    ROUTINE(S##_QR_SOLVE, s##_qr_solve, Enum, Matrix, Array, SIDES)                       \
    ROUTINE(S##_QR_QMULT, s##_qr_qmult, Enum, Matrix, SIDES)                              \
    ROUTINE(S##_QR_RSOLVE, s##_qr_rsolve, Enum, Matrix, SIDES)                            \
    ROUTINE(S##_EV, s##_ev, Array, Array, Matrix, Descr, Int, FOUR_ARRAYS)                \
    ROUTINE(S##_GV, s##_gv, Array, Array, Matrix, Descr, Matrix, Descr, Int, FOUR_ARRAYS) \
    ROUTINE(S##_SVD, s##_svd, Array, Array, Array, Matrix, Descr, Int, Array, FOUR_ARRAYS)

ROUTINES(, Int)
ROUTINES(_64, Int_64)
SOLVERS(S, s)
SOLVERS(D, d)
ROUTINE(QR_REORDER, qr_reorder, Matrix, Descr)
ROUTINE(SET_QR_HINT, set_qr_hint, Matrix, Enum)
