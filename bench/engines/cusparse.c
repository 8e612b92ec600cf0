/* cuSPARSE at its best: 32-bit CSR, every algorithm tried, and preprocessing and all allocation
 * done before the steady state. The library is opened at run time, so it need not be there. */
#include "engines/engine.h"

#include <cuda_runtime_api.h>
#include <cusparse.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#define CUSPARSE_FUNCTIONS(X) \
    X(Create)                 \
    X(GetVersion)             \
    X(GetErrorString)         \
    X(CreateCsr)              \
    X(CreateDnVec)            \
    X(CreateDnMat)            \
    X(DestroySpMat)           \
    X(DestroyDnVec)           \
    X(DestroyDnMat)           \
    X(SpMatGetSize)           \
    X(CsrSetPointers)         \
    X(SpMV_bufferSize)        \
    X(SpMV_preprocess)        \
    X(SpMV)                   \
    X(SpMM_bufferSize)        \
    X(SpMM_preprocess)        \
    X(SpMM)                   \
    X(SDDMM_bufferSize)       \
    X(SDDMM_preprocess)       \
    X(SDDMM)                  \
    X(SpGEMM_createDescr)     \
    X(SpGEMM_destroyDescr)    \
    X(SpGEMM_workEstimation)  \
    X(SpGEMM_estimateMemory)  \
    X(SpGEMM_compute)         \
    X(SpGEMM_copy)            \
    X(Csr2cscEx2_bufferSize)  \
    X(Csr2cscEx2)

#define FIELD(name) __typeof__(cusparse##name) *(name);
#define FIND(name) &&find_symbol(library, "cusparse" #name, (void *)&api.name)
#define SPARSE(name, ...) sparse_succeeded("cusparse" #name, api.name(__VA_ARGS__))
#define CUDA(name, ...) cuda_succeeded("cuda" #name, cuda##name(__VA_ARGS__))

/* The arguments that all the calls of one operation begin with. */
#define AS_IS CUSPARSE_OPERATION_NON_TRANSPOSE
#define SPMV_ARGUMENTS(t)                                                  \
    handle, AS_IS, (t)->one, (t)->A, (t)->x, (t)->zero, (t)->y, (t)->type, \
        spmv_algorithms[(t)->algorithm]
#define SPMM_ARGUMENTS(t)                                                         \
    handle, AS_IS, AS_IS, (t)->one, (t)->A, (t)->X, (t)->zero, (t)->Y, (t)->type, \
        spmm_algorithms[(t)->algorithm]
#define SDDMM_ARGUMENTS(t)                                                                    \
    handle, AS_IS, CUSPARSE_OPERATION_TRANSPOSE, (t)->one, (t)->X, (t)->Y, (t)->zero, (t)->C, \
        (t)->type, CUSPARSE_SDDMM_ALG_DEFAULT
#define SPGEMM_ARGUMENTS(t)                                                       \
    handle, AS_IS, AS_IS, (t)->one, (t)->A, (t)->B, (t)->zero, (t)->C, (t)->type, \
        spgemm_algorithms[(t)->algorithm], (t)->plan
#define TRANSPOSE_ARGUMENTS(t, a)                                                          \
    handle, (int)(a)->height, (int)(a)->width, (int)(a)->count, (t)->blocks[A_VALUES],     \
        (t)->blocks[A_STARTS], (t)->blocks[A_COLUMNS], (t)->blocks[C_VALUES],              \
        (t)->blocks[C_STARTS], (t)->blocks[C_COLUMNS], (t)->type, CUSPARSE_ACTION_NUMERIC, \
        CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_CSR2CSC_ALG1

/* The share of the products that the third SpGEMM algorithm forms at a time. */
#define CHUNK_FRACTION 0.2F

static const cusparseSpMVAlg_t spmv_algorithms[] = {CUSPARSE_SPMV_CSR_ALG1, CUSPARSE_SPMV_CSR_ALG2};
static const cusparseSpMMAlg_t spmm_algorithms[] = {CUSPARSE_SPMM_CSR_ALG1, CUSPARSE_SPMM_CSR_ALG2,
                                                    CUSPARSE_SPMM_CSR_ALG3};
static const cusparseSpGEMMAlg_t spgemm_algorithms[] = {CUSPARSE_SPGEMM_ALG1, CUSPARSE_SPGEMM_ALG2,
                                                        CUSPARSE_SPGEMM_ALG3};

static struct {
    CUSPARSE_FUNCTIONS(FIELD)
} api;
static cusparseHandle_t handle;

/* Device memory. A matrix's three arrays follow each other; from C_STARTS on, all is made anew for
 * each algorithm. A dense matrix has values alone. */
enum block {
    A_STARTS,
    A_COLUMNS,
    A_VALUES,
    B_STARTS,
    B_COLUMNS,
    B_VALUES,
    C_STARTS,
    C_COLUMNS,
    C_VALUES,
    WORKSPACE,
    SECOND_WORKSPACE,
    THIRD_WORKSPACE,
    BLOCKS
};

struct trial {
    struct problem problem;
    int algorithm;
    cudaDataType type;
    size_t value_size;
    const void *one, *zero;
    void *blocks[BLOCKS];
    size_t bytes[BLOCKS];
    int64_t height, width, entries; /* of the result */
    cusparseSpMatDescr_t A, B, C;
    cusparseDnVecDescr_t x, y;
    cusparseDnMatDescr_t X, Y;
    cusparseSpGEMMDescr_t plan;
};

static bool cuda_succeeded(const char *name, cudaError_t error)
{
    if (error == cudaSuccess)
        return true;
    /* Left in place, the error would be blamed on the next launch. */
    cudaGetLastError();
    return fail("%s: %s", name, cudaGetErrorString(error));
}

static bool sparse_succeeded(const char *name, cusparseStatus_t status)
{
    return status == CUSPARSE_STATUS_SUCCESS || fail("%s: %s", name, api.GetErrorString(status));
}

/* An algorithm that has nothing to prepare may say so. */
static bool preprocessed(cusparseStatus_t status)
{
    return status == CUSPARSE_STATUS_NOT_SUPPORTED || sparse_succeeded("preprocessing", status);
}

bool cusparse_open(char version[MESSAGE_BYTES])
{
    void *library = dlopen(CUSPARSE_PATH, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        library = dlopen("libcusparse.so.12", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return fail("%s", dlerror());
    int number;
    if (!(true CUSPARSE_FUNCTIONS(FIND)) || !CUDA(SetDevice, 0) || !SPARSE(Create, &handle) ||
        !SPARSE(GetVersion, handle, &number))
        return false;
    snprintf(version, MESSAGE_BYTES, "cuSPARSE %d.%d.%d", number / 1000, number / 100 % 10,
             number % 100);
    return true;
}

double device_copy_bandwidth(void)
{
    const size_t bytes = (size_t)1 << 30;
    char *halves = NULL;
    double best = 0;
    bool going = CUDA(Malloc, (void **)&halves, 2 * bytes) && CUDA(Memset, halves, 0x5a, 2 * bytes);
    for (int round = 0; going && round < 10; round++) {
        double started = seconds_now();
        going = CUDA(Memcpy, halves + bytes, halves, bytes, cudaMemcpyDeviceToDevice) &&
                cuda_succeeded("copying", cudaDeviceSynchronize());
        double rate = 2.0 * (double)bytes / (seconds_now() - started);
        best = going && rate > best ? rate : best;
    }
    cudaFree(halves);
    return best;
}

static void free_block(struct trial *t, int block)
{
    cudaFree(t->blocks[block]);
    t->blocks[block] = NULL;
    t->bytes[block] = 0;
}

/* Never NULL afterwards, which cuSPARSE would take for a question about the size. */
static bool reserve(struct trial *t, int block, size_t bytes)
{
    if (t->blocks[block] && bytes <= t->bytes[block])
        return true;
    free_block(t, block);
    t->bytes[block] = bytes ? bytes : 1;
    return CUDA(Malloc, &t->blocks[block], t->bytes[block]);
}

static bool upload(struct trial *t, int block, const void *host, size_t bytes)
{
    return reserve(t, block, bytes) &&
           CUDA(Memcpy, t->blocks[block], host, bytes, cudaMemcpyHostToDevice);
}

static bool upload_sparse(struct trial *t, int first, const struct tuples *a)
{
    struct csr csr = csr_of(a, t->value_size);
    bool done = upload(t, first, csr.starts, (size_t)(a->height + 1) * sizeof(int32_t)) &&
                upload(t, first + 1, csr.columns, (size_t)a->count * sizeof(int32_t)) &&
                upload(t, first + 2, csr.values, (size_t)a->count * t->value_size);
    csr_free(&csr);
    return done;
}

static bool upload_dense(struct trial *t, int block, int64_t count)
{
    void *values = allocate(count, t->value_size);
    fill_dense(values, count, t->value_size);
    bool done = upload(t, block, values, (size_t)count * t->value_size);
    free(values);
    return done;
}

static int algorithm_count(const struct problem *problem)
{
    static const int counts[] = {[SPMV] = LENGTH(spmv_algorithms),
                                 [SPARSE_DENSE] = LENGTH(spmm_algorithms),
                                 [SDDMM] = 1,
                                 [PRODUCT] = LENGTH(spgemm_algorithms),
                                 [TRANSPOSE] = 1};
    return problem->workload < LENGTH(counts) ? counts[problem->workload] : 0;
}

static bool can_solve(const struct problem *problem)
{
    return is_plain_arithmetic(problem) && algorithm_count(problem) > 0;
}

static bool has_dense_result(const struct trial *t)
{
    return t->problem.workload == SPMV || t->problem.workload == SPARSE_DENSE;
}

static bool prepare(void *state, const struct problem *problem, const struct setup *setup)
{
    (void)setup;
    static const float narrow[] = {0, 1};
    static const double wide[] = {0, 1};
    struct trial *t = state;
    const struct tuples *a = problem->a;
    bool fp64 = problem->semiring == PLUS_TIMES_FP64;
    *t = (struct trial){.problem = *problem,
                        .type = fp64 ? CUDA_R_64F : CUDA_R_32F,
                        .value_size = value_size_of(problem->semiring),
                        .one = fp64 ? (const void *)&wide[1] : &narrow[1],
                        .zero = fp64 ? (const void *)&wide[0] : &narrow[0],
                        .height = problem->workload == TRANSPOSE ? a->width : a->height,
                        .width = problem->workload == TRANSPOSE ? a->height : problem->b->width};
    if (problem->workload == SDDMM)
        return upload_dense(t, A_VALUES, a->height * problem->dense_width) &&
               upload_dense(t, B_VALUES, a->width * problem->dense_width);
    if (!upload_sparse(t, A_STARTS, a))
        return false;
    if (!has_dense_result(t))
        return problem->b == a || upload_sparse(t, B_STARTS, problem->b);
    t->width = problem->dense_width;
    t->entries = t->height * t->width;
    return upload_dense(t, B_VALUES, a->width * t->width);
}

static bool describe(struct trial *t, cusparseSpMatDescr_t *matrix, int first,
                     const struct tuples *a)
{
    return SPARSE(CreateCsr, matrix, a->height, a->width, a->count, t->blocks[first],
                  t->blocks[first + 1], t->blocks[first + 2], CUSPARSE_INDEX_32I,
                  CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, t->type);
}

static bool reserve_entries(struct trial *t)
{
    return reserve(t, C_COLUMNS, (size_t)t->entries * sizeof(int32_t)) &&
           reserve(t, C_VALUES, (size_t)t->entries * t->value_size);
}

static bool plan_dense_product(struct trial *t)
{
    size_t bytes = (size_t)t->entries * t->value_size;
    int64_t inner = t->problem.a->width;
    if (!reserve(t, C_VALUES, bytes) || !CUDA(Memset, t->blocks[C_VALUES], 0, bytes))
        return false;
    if (t->problem.workload == SPMV)
        return SPARSE(CreateDnVec, &t->x, inner, t->blocks[B_VALUES], t->type) &&
               SPARSE(CreateDnVec, &t->y, t->height, t->blocks[C_VALUES], t->type) &&
               SPARSE(SpMV_bufferSize, SPMV_ARGUMENTS(t), &bytes) && reserve(t, WORKSPACE, bytes) &&
               preprocessed(api.SpMV_preprocess(SPMV_ARGUMENTS(t), t->blocks[WORKSPACE]));
    return SPARSE(CreateDnMat, &t->X, inner, t->width, t->width, t->blocks[B_VALUES], t->type,
                  CUSPARSE_ORDER_ROW) &&
           SPARSE(CreateDnMat, &t->Y, t->height, t->width, t->width, t->blocks[C_VALUES], t->type,
                  CUSPARSE_ORDER_ROW) &&
           SPARSE(SpMM_bufferSize, SPMM_ARGUMENTS(t), &bytes) && reserve(t, WORKSPACE, bytes) &&
           preprocessed(api.SpMM_preprocess(SPMM_ARGUMENTS(t), t->blocks[WORKSPACE]));
}

static bool plan_sddmm(struct trial *t)
{
    const struct tuples *a = t->problem.a;
    int64_t inner = t->problem.dense_width;
    size_t bytes;
    t->entries = a->count;
    return upload_sparse(t, C_STARTS, a) && describe(t, &t->C, C_STARTS, a) &&
           SPARSE(CreateDnMat, &t->X, a->height, inner, inner, t->blocks[A_VALUES], t->type,
                  CUSPARSE_ORDER_ROW) &&
           SPARSE(CreateDnMat, &t->Y, a->width, inner, inner, t->blocks[B_VALUES], t->type,
                  CUSPARSE_ORDER_ROW) &&
           SPARSE(SDDMM_bufferSize, SDDMM_ARGUMENTS(t), &bytes) && reserve(t, WORKSPACE, bytes) &&
           preprocessed(api.SDDMM_preprocess(SDDMM_ARGUMENTS(t), t->blocks[WORKSPACE]));
}

static bool plan_sparse_result(struct trial *t)
{
    const struct problem *problem = &t->problem;
    if (!reserve(t, C_STARTS, (size_t)(t->height + 1) * sizeof(int32_t)))
        return false;
    if (problem->workload == PRODUCT)
        return describe(t, &t->B, problem->b == problem->a ? A_STARTS : B_STARTS, problem->b);
    size_t bytes;
    t->entries = problem->a->count;
    return reserve_entries(t) &&
           SPARSE(Csr2cscEx2_bufferSize, TRANSPOSE_ARGUMENTS(t, problem->a), &bytes) &&
           reserve(t, WORKSPACE, bytes);
}

static void forget_product(struct trial *t)
{
    if (t->plan)
        api.SpGEMM_destroyDescr(t->plan);
    if (t->C)
        api.DestroySpMat(t->C);
    t->plan = NULL;
    t->C = NULL;
}

static void forget_algorithm(struct trial *t)
{
    forget_product(t);
    if (t->A)
        api.DestroySpMat(t->A);
    if (t->B)
        api.DestroySpMat(t->B);
    if (t->x)
        api.DestroyDnVec(t->x);
    if (t->y)
        api.DestroyDnVec(t->y);
    if (t->X)
        api.DestroyDnMat(t->X);
    if (t->Y)
        api.DestroyDnMat(t->Y);
    t->A = t->B = NULL;
    t->x = t->y = NULL;
    t->X = t->Y = NULL;
    for (int block = C_STARTS; block < BLOCKS; block++)
        free_block(t, block);
}

static bool choose(void *state, int algorithm)
{
    struct trial *t = state;
    forget_algorithm(t);
    t->algorithm = algorithm;
    bool planned = t->problem.workload == SDDMM
                       ? plan_sddmm(t)
                       : describe(t, &t->A, A_STARTS, t->problem.a) &&
                             (has_dense_result(t) ? plan_dense_product(t) : plan_sparse_result(t));
    return planned && cuda_succeeded("preprocessing", cudaDeviceSynchronize());
}

/* The first algorithm learns its need from the compute step, and the others from an estimate. */
static bool size_product_workspace(struct trial *t, size_t *bytes)
{
    if (spgemm_algorithms[t->algorithm] == CUSPARSE_SPGEMM_ALG1)
        return SPARSE(SpGEMM_compute, SPGEMM_ARGUMENTS(t), bytes, NULL);
    size_t scratch = 0;
    return SPARSE(SpGEMM_estimateMemory, SPGEMM_ARGUMENTS(t), CHUNK_FRACTION, &scratch, NULL,
                  NULL) &&
           reserve(t, THIRD_WORKSPACE, scratch) &&
           SPARSE(SpGEMM_estimateMemory, SPGEMM_ARGUMENTS(t), CHUNK_FRACTION, &scratch,
                  t->blocks[THIRD_WORKSPACE], bytes);
}

/* From nothing but the inputs, as Weft does: the pattern of an earlier run is not used. */
static bool multiply(struct trial *t)
{
    size_t first = 0;
    size_t second = 0;
    int64_t height, width;
    forget_product(t);
    return SPARSE(CreateCsr, &t->C, t->height, t->width, 0, t->blocks[C_STARTS], NULL, NULL,
                  CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, t->type) &&
           SPARSE(SpGEMM_createDescr, &t->plan) &&
           SPARSE(SpGEMM_workEstimation, SPGEMM_ARGUMENTS(t), &first, NULL) &&
           reserve(t, WORKSPACE, first) &&
           SPARSE(SpGEMM_workEstimation, SPGEMM_ARGUMENTS(t), &first, t->blocks[WORKSPACE]) &&
           size_product_workspace(t, &second) && reserve(t, SECOND_WORKSPACE, second) &&
           SPARSE(SpGEMM_compute, SPGEMM_ARGUMENTS(t), &second, t->blocks[SECOND_WORKSPACE]) &&
           SPARSE(SpMatGetSize, t->C, &height, &width, &t->entries) && reserve_entries(t) &&
           SPARSE(CsrSetPointers, t->C, t->blocks[C_STARTS], t->blocks[C_COLUMNS],
                  t->blocks[C_VALUES]) &&
           SPARSE(SpGEMM_copy, SPGEMM_ARGUMENTS(t));
}

static bool launch(struct trial *t)
{
    switch (t->problem.workload) {
    case SPMV:
        return SPARSE(SpMV, SPMV_ARGUMENTS(t), t->blocks[WORKSPACE]);
    case SPARSE_DENSE:
        return SPARSE(SpMM, SPMM_ARGUMENTS(t), t->blocks[WORKSPACE]);
    case SDDMM:
        return SPARSE(SDDMM, SDDMM_ARGUMENTS(t), t->blocks[WORKSPACE]);
    case TRANSPOSE:
        return SPARSE(Csr2cscEx2, TRANSPOSE_ARGUMENTS(t, t->problem.a), t->blocks[WORKSPACE]);
    default:
        return multiply(t);
    }
}

static bool run(void *state)
{
    return launch(state) && cuda_succeeded("running", cudaDeviceSynchronize());
}

static bool observe(void *state, struct observation *seen)
{
    const struct trial *t = state;
    for (int block = 0; block < BLOCKS; block++)
        seen->peak_bytes += t->bytes[block];
    seen->result_entries = t->entries;
    snprintf(seen->method, sizeof seen->method, "ALG%d", t->algorithm + 1);
    return true;
}

static bool download(const struct trial *t, int block, void *host, int64_t count, size_t size)
{
    return CUDA(Memcpy, host, t->blocks[block], (size_t)count * size, cudaMemcpyDeviceToHost);
}

static bool result(void *state, struct tuples *tuples)
{
    const struct trial *t = state;
    struct csr c = {.values = allocate(t->entries, t->value_size)};
    bool done = download(t, C_VALUES, c.values, t->entries, t->value_size);
    if (done && has_dense_result(t)) {
        *tuples = tuples_of_dense(t->height, t->width, c.values, t->value_size);
    } else if (done) {
        c.starts = allocate(t->height + 1, sizeof(int32_t));
        c.columns = allocate(t->entries, sizeof(int32_t));
        done = download(t, C_STARTS, c.starts, t->height + 1, sizeof(int32_t)) &&
               download(t, C_COLUMNS, c.columns, t->entries, sizeof(int32_t));
        if (done)
            *tuples = tuples_of_csr(t->height, t->width, c, t->value_size);
    }
    csr_free(&c);
    return done;
}

static void release(void *state)
{
    forget_algorithm(state);
    for (int block = 0; block < C_STARTS; block++)
        free_block(state, block);
}

const struct engine cusparse_engine = {
    .can_solve = can_solve,
    .algorithm_count = algorithm_count,
    .state_size = sizeof(struct trial),
    .prepare = prepare,
    .choose = choose,
    .run = run,
    .observe = observe,
    .result = result,
    .release = release,
};
