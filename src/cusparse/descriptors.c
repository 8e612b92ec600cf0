#include "cusparse/descriptors.h"

#include <pthread.h>

static const char unreadable[] = "a handle or a descriptor cannot be read";
static const char batched[] = "it is a batch";
static const char mixed[] = "the types are mixed";

const char *read_call(struct guest_call *call, cusparseHandle_t handle, cudaDataType type)
{
    const struct cusparse *real = cusparse();
    cudaStream_t stream;
    cusparsePointerMode_t mode;
    OR_PASS_ON(real->refusal);
    if (type != CUDA_R_32F && type != CUDA_R_64F)
        return "the type is neither fp32 nor fp64";
    if (!handle || real->GetStream(handle, &stream) || real->GetPointerMode(handle, &mode))
        return unreadable;
    call->stream = stream;
    call->letter = type == CUDA_R_32F ? 's' : 'd';
    call->scalars_on_device = mode == CUSPARSE_POINTER_MODE_DEVICE;
    call->insists = real->insists;
    return NULL;
}

const char *read_result(struct guest_csr *csr, cusparseConstSpMatDescr_t a, cudaDataType type)
{
    const struct cusparse *real = cusparse();
    cusparseFormat_t format;
    cusparseIndexType_t widths[2];
    cusparseIndexBase_t base;
    cudaDataType own_type;
    const void *arrays[3];
    int batch;
    if (!a || real->SpMatGetFormat(a, &format) || format != CUSPARSE_FORMAT_CSR)
        return "the format is not CSR";
    if (real->SpMatGetStridedBatch(a, &batch) ||
        real->ConstCsrGet(a, &csr->rows, &csr->columns, &csr->entries, &arrays[0], &arrays[1],
                          &arrays[2], &widths[0], &widths[1], &base, &own_type))
        return unreadable;
    csr->offsets = (void *)arrays[0];
    csr->indices = (void *)arrays[1];
    csr->values = (void *)arrays[2];
    csr->base = base == CUSPARSE_INDEX_BASE_ONE;
    csr->wide_offsets = widths[0] == CUSPARSE_INDEX_64I;
    csr->wide_indices = widths[1] == CUSPARSE_INDEX_64I;
    if (widths[0] < CUSPARSE_INDEX_32I || widths[1] < CUSPARSE_INDEX_32I)
        return "the indices have 16 bits";
    if (csr->rows >= INT32_MAX || csr->columns >= INT32_MAX)
        return "a side is 2^31 or longer";
    return batch > 1 ? batched : own_type != type ? mixed : NULL;
}

const char *read_csr(struct guest_csr *csr, cusparseConstSpMatDescr_t a, cusparseOperation_t op,
                     cudaDataType type)
{
    if (op != CUSPARSE_OPERATION_NON_TRANSPOSE)
        return "a sparse operand is transposed";
    OR_PASS_ON(read_result(csr, a, type));
    bool has_all = csr->entries > 0 && csr->rows > 0 && csr->offsets && csr->indices && csr->values;
    return has_all ? NULL : "a matrix is empty";
}

const char *read_dense(struct guest_dense *dense, cusparseConstDnMatDescr_t a,
                       cusparseOperation_t op, cudaDataType type)
{
    const struct cusparse *real = cusparse();
    int64_t sides[2];
    int64_t leading;
    int64_t stride;
    const void *values;
    cudaDataType own_type;
    cusparseOrder_t order;
    int batch;
    if (!a || op > CUSPARSE_OPERATION_TRANSPOSE || real->DnMatGetStridedBatch(a, &batch, &stride) ||
        real->ConstDnMatGet(a, &sides[0], &sides[1], &leading, &values, &own_type, &order))
        return unreadable;
    bool turned = op == CUSPARSE_OPERATION_TRANSPOSE;
    *dense = (struct guest_dense){(void *)values, sides[turned], sides[!turned], leading,
                                  (order == CUSPARSE_ORDER_COL) != turned};
    if (sides[0] < 1 || sides[1] < 1 || !values)
        return "a matrix is empty";
    if (sides[0] >= 1 << 30 || sides[1] >= 1 << 30 || leading >= 1 << 30)
        return "a dense side is 2^30 or longer";
    return batch > 1 ? batched : own_type != type ? mixed : NULL;
}

/* cuSPARSE has no function that sets the count, yet its other routines read it from the descriptor.
 * So its place is found by making a descriptor with a telling count, and is trusted only if
 * cuSPARSE then reports what is written there. */
static int count_place = -1;

static void probe_descriptor(void)
{
    enum { SIDE = 1 << 20, TELLING_COUNT = 0x5eed1234, MOST_WORDS = 128 };
    static _Alignas(16) char array[16];
    const struct cusparse *real = cusparse();
    cusparseSpMatDescr_t probe;
    if (real->CreateCsr(&probe, SIDE, SIDE, TELLING_COUNT, array, array, array, CUSPARSE_INDEX_32I,
                        CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F))
        return;
    int64_t *words = (int64_t *)probe;
    int64_t sizes[3];
    int place = 0;
    while (place < MOST_WORDS && words[place] != TELLING_COUNT)
        place++;
    if (place < MOST_WORDS) {
        words[place]++;
        if (!real->SpMatGetSize(probe, &sizes[0], &sizes[1], &sizes[2]) && sizes[2] == words[place])
            count_place = place;
        words[place]--;
    }
    real->DestroySpMat(probe);
}

const char *find_entry_count(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, probe_descriptor);
    return count_place < 0 ? "this cuSPARSE's descriptors cannot be given a count of entries"
                           : NULL;
}

void set_entry_count(cusparseSpMatDescr_t c, int64_t entries)
{
    ((int64_t *)c)[count_place] = entries;
}
