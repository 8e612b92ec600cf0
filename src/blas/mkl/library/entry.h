/* What every entry point of libweft_mkl has. */
#ifndef BLAS_MKL_LIBRARY_ENTRY_H
#define BLAS_MKL_LIBRARY_ENTRY_H

#include "blas/mkl/layer.h"

#define ENTER(work) weft_mkl_leave(weft_mkl_enter(__func__) ? (work) : GrB_PANIC)

#define TYPED(X, Int) ((struct mkl_variant){*#X, sizeof(Int) == sizeof(int64_t)})
#define UNTYPED(Int) ((struct mkl_variant){0, sizeof(Int) == sizeof(int64_t)})

#endif
