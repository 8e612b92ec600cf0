/* The routines that take a matrix handle and that Weft lacks: solvers, smoothers and a few more.
 * They are defined so that MKL, linked behind, is never handed one of Weft's handles. None looks at
 * its arguments, so none declares them; MKL's own headers have their signatures. */
#include "blas/mkl/layer.h"

#define REFUSE(name)                                                                     \
    sparse_status_t mkl_sparse_##name(void);                                             \
    sparse_status_t mkl_sparse_##name(void)                                              \
    {                                                                                    \
        return weft_mkl_leave(weft_mkl_enter(__func__) ? weft_mkl_refuse() : GrB_PANIC); \
    }

#define REFUSE_BOTH_WIDTHS(name) REFUSE(name) REFUSE(name##_64)

#define REFUSE_TYPED(X)                 \
    REFUSE_BOTH_WIDTHS(X##_symgs)       \
    REFUSE_BOTH_WIDTHS(X##_symgs_mv)    \
    REFUSE_BOTH_WIDTHS(X##_lu_smoother) \
    REFUSE_BOTH_WIDTHS(X##_syprd)

#define REFUSE_REAL(X)           \
    REFUSE_TYPED(X)              \
    REFUSE_BOTH_WIDTHS(X##_sorv) \
    REFUSE(X##_qr)               \
    REFUSE(X##_qr_factorize)     \
    REFUSE(X##_qr_solve)         \
    REFUSE(X##_qr_qmult)         \
    REFUSE(X##_qr_rsolve)        \
    REFUSE(X##_ev)               \
    REFUSE(X##_gv)               \
    REFUSE(X##_svd)

REFUSE_REAL(s)
REFUSE_REAL(d)
REFUSE_TYPED(c)
REFUSE_TYPED(z)
REFUSE(qr_reorder)
REFUSE(set_qr_hint)
REFUSE_BOTH_WIDTHS(set_symgs_hint)
REFUSE_BOTH_WIDTHS(set_lu_smoother_hint)
REFUSE_BOTH_WIDTHS(set_sorv_hint)
REFUSE_BOTH_WIDTHS(get_error_info)
