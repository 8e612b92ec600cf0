/* A libcusparse.so.12 for the stand-in. It has handles and descriptors, and refuses to compute, so
 * any result is Weft's and any refusal was passed on. With MOCK_POSE=short it lacks the
 * workspace for SpGEMM, and with MOCK_POSE=counting it finds that one has very many products. */
#include "rest.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

struct cusparseContext {
    cudaStream_t stream;
    cusparsePointerMode_t mode;
};

struct cusparseSpMatDescr {
    const void *offsets, *indices, *values;
    int64_t rows, columns, entries;
    cusparseIndexType_t offset_type, index_type;
    cusparseIndexBase_t base;
    cudaDataType type;
};

struct cusparseDnMatDescr {
    int64_t rows, columns, leading;
    const void *values;
    cudaDataType type;
    cusparseOrder_t order;
};

#define DOES(name, parameters, ...)            \
    cusparseStatus_t cusparse##name parameters \
    {                                          \
        __VA_ARGS__;                           \
        return CUSPARSE_STATUS_SUCCESS;        \
    }
#define NEW(Type, ...) memcpy(malloc(sizeof(Type)), &(Type){__VA_ARGS__}, sizeof(Type))
#define REFUSES(name, ...)                       \
    cusparseStatus_t cusparse##name(__VA_ARGS__) \
    {                                            \
        return CUSPARSE_STATUS_INVALID_VALUE;    \
    }

static bool poses_as(const char *pose)
{
    return getenv("MOCK_POSE") && strcmp(getenv("MOCK_POSE"), pose) == 0;
}

cusparseStatus_t cusparseSpGEMM_workEstimation(SPGEMM_PARAMETERS, size_t *bytes, void *buffer)
{
    *bytes = 16;
    if (poses_as("short") && buffer)
        return CUSPARSE_STATUS_INSUFFICIENT_RESOURCES;
    return poses_as("short") || poses_as("counting") ? CUSPARSE_STATUS_SUCCESS
                                                     : CUSPARSE_STATUS_INVALID_VALUE;
}

/* clang-format off */
DOES(SpGEMM_getNumProducts, (cusparseSpGEMMDescr_t plan, int64_t *count), *count = 1 << 30)
DOES(Create, (cusparseHandle_t *h), *h = NEW(struct cusparseContext, 0))
DOES(SetStream, (cusparseHandle_t h, cudaStream_t stream), h->stream = stream)
DOES(GetStream, (cusparseHandle_t h, cudaStream_t *stream), *stream = h->stream)
DOES(SetPointerMode, (cusparseHandle_t h, cusparsePointerMode_t mode), h->mode = mode)
DOES(GetPointerMode, (cusparseHandle_t h, cusparsePointerMode_t *mode), *mode = h->mode)

DOES(CreateCsr, (cusparseSpMatDescr_t *a, int64_t m, int64_t n, int64_t entries, void *offsets,
                 void *indices, void *values, cusparseIndexType_t offset_type,
                 cusparseIndexType_t index_type, cusparseIndexBase_t base, cudaDataType type),
     *a = NEW(struct cusparseSpMatDescr, offsets, indices, values, m, n, entries, offset_type,
              index_type, base, type))
DOES(ConstCsrGet, (cusparseConstSpMatDescr_t a, int64_t *m, int64_t *n, int64_t *entries,
                   const void **offsets, const void **indices, const void **values,
                   cusparseIndexType_t *offset_type, cusparseIndexType_t *index_type,
                   cusparseIndexBase_t *base, cudaDataType *type),
     cusparseSpMatGetSize(a, m, n, entries), *offsets = a->offsets, *indices = a->indices,
     *values = a->values, *offset_type = a->offset_type, *index_type = a->index_type,
     *base = a->base, *type = a->type)
DOES(SpMatGetSize, (cusparseConstSpMatDescr_t a, int64_t *m, int64_t *n, int64_t *entries),
     *m = a->rows, *n = a->columns, *entries = a->entries)
DOES(CsrSetPointers, (cusparseSpMatDescr_t a, void *offsets, void *indices, void *values),
     a->offsets = offsets, a->indices = indices, a->values = values)
DOES(SpMatGetFormat, (cusparseConstSpMatDescr_t a, cusparseFormat_t *f), *f = CUSPARSE_FORMAT_CSR)
DOES(SpMatGetStridedBatch, (cusparseConstSpMatDescr_t a, int *count), *count = 1)
DOES(DestroySpMat, (cusparseConstSpMatDescr_t a), free((void *)a))

DOES(CreateDnMat, (cusparseDnMatDescr_t *a, int64_t m, int64_t n, int64_t leading, void *values,
                   cudaDataType type, cusparseOrder_t order),
     *a = NEW(struct cusparseDnMatDescr, m, n, leading, values, type, order))
DOES(ConstDnMatGet, (cusparseConstDnMatDescr_t a, int64_t *m, int64_t *n, int64_t *leading,
                     const void **values, cudaDataType *type, cusparseOrder_t *order),
     *m = a->rows, *n = a->columns, *leading = a->leading, *values = a->values, *type = a->type,
     *order = a->order)
DOES(DnMatGetStridedBatch, (cusparseConstDnMatDescr_t a, int *count, int64_t *stride), *count = 1)

DOES(SpMM_bufferSize, (SPMM_PARAMETERS, size_t *bytes), *bytes = 16)
DOES(SDDMM_bufferSize, (SDDMM_PARAMETERS, size_t *bytes), *bytes = 16)
DOES(SpGEMM_createDescr, (cusparseSpGEMMDescr_t *plan), *plan = malloc(1))
DOES(SpGEMM_destroyDescr, (cusparseSpGEMMDescr_t plan), free(plan))

REFUSES(SpMV, SPMV_PARAMETERS, void *buffer)
REFUSES(SpMM, SPMM_PARAMETERS, void *buffer)
REFUSES(SDDMM_preprocess, SDDMM_PARAMETERS, void *buffer)
REFUSES(SDDMM, SDDMM_PARAMETERS, void *buffer)
REFUSES(SpGEMM_compute, SPGEMM_PARAMETERS, size_t *bytes, void *buffer)
REFUSES(SpGEMM_copy, SPGEMM_PARAMETERS)
REFUSES(SpSV_solve, SPSV_PARAMETERS)
REFUSES(SpSM_solve, SPSM_PARAMETERS)
