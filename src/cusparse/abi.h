/* The part of cuSPARSE 12's interface that Weft takes over or calls. It is declared here so that
 * the library builds without the CUDA Toolkit. With cusparse.h before it, a compiler compares them.
 */
#ifndef CUSPARSE_ABI_H
#define CUSPARSE_ABI_H

#include <stddef.h>
#include <stdint.h>

#define CUSPARSE_SONAME "libcusparse.so.12" /* which is also the version of each symbol */

#ifndef CUSPARSE_H_
typedef enum {
    CUSPARSE_STATUS_SUCCESS,
    CUSPARSE_STATUS_NOT_INITIALIZED,
    CUSPARSE_STATUS_ALLOC_FAILED,
    CUSPARSE_STATUS_INVALID_VALUE,
    CUSPARSE_STATUS_EXECUTION_FAILED = 6,
    CUSPARSE_STATUS_INSUFFICIENT_RESOURCES = 11
} cusparseStatus_t;
typedef enum { CUDA_R_32F, CUDA_R_64F } cudaDataType;
typedef enum { CUSPARSE_POINTER_MODE_HOST, CUSPARSE_POINTER_MODE_DEVICE } cusparsePointerMode_t;
typedef enum { CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_TRANSPOSE } cusparseOperation_t;
typedef enum { CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_INDEX_BASE_ONE } cusparseIndexBase_t;
typedef enum { CUSPARSE_INDEX_32I = 2, CUSPARSE_INDEX_64I } cusparseIndexType_t;
typedef enum { CUSPARSE_FORMAT_CSR = 1 } cusparseFormat_t;
typedef enum { CUSPARSE_ORDER_COL = 1, CUSPARSE_ORDER_ROW } cusparseOrder_t;
typedef enum { CUSPARSE_SPMV_ALG_DEFAULT } cusparseSpMVAlg_t;
typedef enum {
    CUSPARSE_SPMM_ALG_DEFAULT,
    CUSPARSE_SPMM_CSR_ALG1 = 4,
    CUSPARSE_SPMM_CSR_ALG2 = 6
} cusparseSpMMAlg_t;
typedef enum { CUSPARSE_SPGEMM_DEFAULT, CUSPARSE_SPGEMM_ALG1 = 3 } cusparseSpGEMMAlg_t;
typedef enum { CUSPARSE_SDDMM_ALG_DEFAULT } cusparseSDDMMAlg_t;
typedef enum { CUSPARSE_SPSV_ALG_DEFAULT } cusparseSpSVAlg_t;
typedef enum { CUSPARSE_SPSM_ALG_DEFAULT } cusparseSpSMAlg_t;
#endif

typedef struct CUstream_st *cudaStream_t;
typedef struct cusparseContext *cusparseHandle_t;
typedef struct cusparseSpMatDescr *cusparseSpMatDescr_t;
typedef struct cusparseDnMatDescr *cusparseDnMatDescr_t;
typedef struct cusparseDnVecDescr *cusparseDnVecDescr_t;
typedef const struct cusparseSpMatDescr *cusparseConstSpMatDescr_t;
typedef const struct cusparseDnMatDescr *cusparseConstDnMatDescr_t;
typedef const struct cusparseDnVecDescr *cusparseConstDnVecDescr_t;
typedef struct cusparseSpGEMMDescr *cusparseSpGEMMDescr_t;
typedef struct cusparseSpSVDescr *cusparseSpSVDescr_t;
typedef struct cusparseSpSMDescr *cusparseSpSMDescr_t;

/* The parameters that a family of routines begins with, and the same as arguments. */
#define ON_VECTORS                                                        \
    cusparseHandle_t handle, cusparseOperation_t op_a, const void *alpha, \
        cusparseConstSpMatDescr_t a, cusparseConstDnVecDescr_t x
#define ON_MATRICES \
    cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b, const void *alpha
#define SPMV_PARAMETERS                                                      \
    ON_VECTORS, const void *beta, cusparseDnVecDescr_t y, cudaDataType type, \
        cusparseSpMVAlg_t algorithm
#define SPMM_PARAMETERS                                                                      \
    ON_MATRICES, cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b, const void *beta, \
        cusparseDnMatDescr_t c, cudaDataType type, cusparseSpMMAlg_t algorithm
#define SDDMM_PARAMETERS                                                                     \
    ON_MATRICES, cusparseConstDnMatDescr_t a, cusparseConstDnMatDescr_t b, const void *beta, \
        cusparseSpMatDescr_t c, cudaDataType type, cusparseSDDMMAlg_t algorithm
#define SPGEMM_PARAMETERS                                                                    \
    ON_MATRICES, cusparseConstSpMatDescr_t a, cusparseConstSpMatDescr_t b, const void *beta, \
        cusparseSpMatDescr_t c, cudaDataType type, cusparseSpGEMMAlg_t algorithm,            \
        cusparseSpGEMMDescr_t plan
#define SPSV_PARAMETERS                                                                 \
    ON_VECTORS, cusparseDnVecDescr_t y, cudaDataType type, cusparseSpSVAlg_t algorithm, \
        cusparseSpSVDescr_t plan
#define SPSM_PARAMETERS                                                                            \
    ON_MATRICES, cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b, cusparseDnMatDescr_t c, \
        cudaDataType type, cusparseSpSMAlg_t algorithm, cusparseSpSMDescr_t plan
#define PRODUCT_ARGUMENTS handle, op_a, op_b, alpha, a, b, beta, c, type, algorithm

/* X(name, parameters...); each returns a cusparseStatus_t. libweft_cusparse defines the first. */
#define CUSPARSE_TAKEN(X)                                                    \
    X(SpMV, SPMV_PARAMETERS, void *buffer)                                   \
    X(SpMM, SPMM_PARAMETERS, void *buffer)                                   \
    X(SDDMM_preprocess, SDDMM_PARAMETERS, void *buffer)                      \
    X(SDDMM, SDDMM_PARAMETERS, void *buffer)                                 \
    X(SpGEMM_workEstimation, SPGEMM_PARAMETERS, size_t *bytes, void *buffer) \
    X(SpGEMM_getNumProducts, cusparseSpGEMMDescr_t plan, int64_t *count)     \
    X(SpGEMM_compute, SPGEMM_PARAMETERS, size_t *bytes, void *buffer)        \
    X(SpGEMM_copy, SPGEMM_PARAMETERS)                                        \
    X(SpGEMM_destroyDescr, cusparseSpGEMMDescr_t plan)                       \
    X(SpSV_solve, SPSV_PARAMETERS)                                           \
    X(SpSM_solve, SPSM_PARAMETERS)

#define CUSPARSE_CALLED(X)                                                                         \
    X(GetStream, cusparseHandle_t handle, cudaStream_t *stream)                                    \
    X(GetPointerMode, cusparseHandle_t handle, cusparsePointerMode_t *mode)                        \
    X(CreateCsr, cusparseSpMatDescr_t *a, int64_t rows, int64_t columns, int64_t entries,          \
      void *offsets, void *indices, void *values, cusparseIndexType_t offset_type,                 \
      cusparseIndexType_t index_type, cusparseIndexBase_t base, cudaDataType type)                 \
    X(DestroySpMat, cusparseConstSpMatDescr_t a)                                                   \
    X(SpMatGetFormat, cusparseConstSpMatDescr_t a, cusparseFormat_t *format)                       \
    X(SpMatGetSize, cusparseConstSpMatDescr_t a, int64_t *rows, int64_t *columns,                  \
      int64_t *entries)                                                                            \
    X(SpMatGetStridedBatch, cusparseConstSpMatDescr_t a, int *count)                               \
    X(ConstCsrGet, cusparseConstSpMatDescr_t a, int64_t *rows, int64_t *columns, int64_t *entries, \
      const void **offsets, const void **indices, const void **values,                             \
      cusparseIndexType_t *offset_type, cusparseIndexType_t *index_type,                           \
      cusparseIndexBase_t *base, cudaDataType *type)                                               \
    X(ConstDnMatGet, cusparseConstDnMatDescr_t a, int64_t *rows, int64_t *columns,                 \
      int64_t *leading, const void **values, cudaDataType *type, cusparseOrder_t *order)           \
    X(DnMatGetStridedBatch, cusparseConstDnMatDescr_t a, int *count, int64_t *stride)

#define CUSPARSE_DECLARE(name, ...) cusparseStatus_t cusparse##name(__VA_ARGS__);
CUSPARSE_TAKEN(CUSPARSE_DECLARE)
CUSPARSE_CALLED(CUSPARSE_DECLARE)

#endif
