/* What the client needs of cuSPARSE besides the layer's own part. */
#ifndef TESTS_BLAS_CUSPARSE_REST_H
#define TESTS_BLAS_CUSPARSE_REST_H

#include "cusparse/abi.h"

#define CUSPARSE_REST(X)                                                                    \
    X(Create, cusparseHandle_t *handle)                                                     \
    X(SetStream, cusparseHandle_t handle, cudaStream_t stream)                              \
    X(SetPointerMode, cusparseHandle_t handle, cusparsePointerMode_t mode)                  \
    X(CreateDnMat, cusparseDnMatDescr_t *a, int64_t rows, int64_t columns, int64_t leading, \
      void *values, cudaDataType type, cusparseOrder_t order)                               \
    X(CsrSetPointers, cusparseSpMatDescr_t a, void *offsets, void *indices, void *values)   \
    X(SpGEMM_createDescr, cusparseSpGEMMDescr_t *plan)                                      \
    X(SpMM_bufferSize, SPMM_PARAMETERS, size_t *bytes)                                      \
    X(SDDMM_bufferSize, SDDMM_PARAMETERS, size_t *bytes)

CUSPARSE_REST(CUSPARSE_DECLARE)

#endif
