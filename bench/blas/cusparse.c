/* cuSPARSE's triangular solve, with its analysis untimed. The library is opened at run time. */
#include "blas.h"

#include <cuda_runtime_api.h>
#include <cusparse.h>
#include <dlfcn.h>
#include <stdlib.h>

/* clang-format off */
#define FUNCTIONS(X) \
    X(Create) X(Destroy) X(CreateCsr) X(DestroySpMat) X(SpMatSetAttribute) X(CreateDnVec) \
    X(DestroyDnVec) X(SpSV_createDescr) X(SpSV_destroyDescr) X(SpSV_bufferSize) \
    X(SpSV_analysis) X(SpSV_solve)
/* clang-format on */

#define MEMBER(name) __typeof__(cusparse##name) *name; /* NOLINT(bugprone-macro-parentheses) */
#define FIND(name) &&find_symbol(library, "cusparse" #name, (void *)&api.name)
#define CALL(name, ...) did("cusparse" #name, (int)api.name(__VA_ARGS__))
#define CUDA(name, ...) did(#name, (int)name(__VA_ARGS__))
#define SOLVE(s)                                                                         \
    (s)->handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &(double){1}, (s)->t, (s)->x, (s)->y, \
        CUDA_R_64F, CUSPARSE_SPSV_ALG_DEFAULT, (s)->plan

static struct {
    FUNCTIONS(MEMBER)
} api;

enum { STARTS, COLUMNS, VALUES, WORKSPACE, ARRAYS };

struct solver {
    cusparseHandle_t handle;
    cusparseSpMatDescr_t t;
    cusparseDnVecDescr_t x;
    cusparseDnVecDescr_t y;
    cusparseSpSVDescr_t plan;
    void *arrays[ARRAYS];
};

static bool did(const char *name, int status)
{
    return status == 0 || fail("%s returned %d", name, status);
}

static bool upload(void **device, const void *host, size_t bytes)
{
    return CUDA(cudaMalloc, device, bytes) &&
           CUDA(cudaMemcpy, *device, host, bytes, cudaMemcpyHostToDevice);
}

static bool run(void *state)
{
    const struct solver *s = state;
    return CALL(SpSV_solve, SOLVE(s)) && CUDA(cudaStreamSynchronize, NULL);
}

bool cusparse_begin(struct contender *contender, const struct input *input, void *x, void *y)
{
    void *library = dlopen(CUSPARSE_PATH, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        library = dlopen("libcusparse.so.12", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return fail("%s", dlerror());
    if (!(true FUNCTIONS(FIND)))
        return false;
    struct solver *s = allocate(1, sizeof *s);
    *contender = (struct contender){.run = run, .state = s};
    int size = input->size;
    int entries = input->starts[size];
    cusparseFillMode_t lower = CUSPARSE_FILL_MODE_LOWER;
    cusparseDiagType_t stored = CUSPARSE_DIAG_TYPE_NON_UNIT;
    size_t bytes = 0;
    return upload(&s->arrays[STARTS], input->starts, ((size_t)size + 1) * sizeof(int)) &&
           upload(&s->arrays[COLUMNS], input->columns, (size_t)entries * sizeof(int)) &&
           upload(&s->arrays[VALUES], input->values, (size_t)entries * sizeof(double)) &&
           CALL(Create, &s->handle) &&
           CALL(CreateCsr, &s->t, size, size, entries, s->arrays[STARTS], s->arrays[COLUMNS],
                s->arrays[VALUES], CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                CUDA_R_64F) &&
           CALL(SpMatSetAttribute, s->t, CUSPARSE_SPMAT_FILL_MODE, &lower, sizeof lower) &&
           CALL(SpMatSetAttribute, s->t, CUSPARSE_SPMAT_DIAG_TYPE, &stored, sizeof stored) &&
           CALL(CreateDnVec, &s->x, size, x, CUDA_R_64F) &&
           CALL(CreateDnVec, &s->y, size, y, CUDA_R_64F) && CALL(SpSV_createDescr, &s->plan) &&
           CALL(SpSV_bufferSize, SOLVE(s), &bytes) &&
           CUDA(cudaMalloc, &s->arrays[WORKSPACE], bytes) &&
           CALL(SpSV_analysis, SOLVE(s), s->arrays[WORKSPACE]);
}

void cusparse_end(struct contender *contender)
{
    struct solver *s = contender->state;
    if (!s)
        return;
    if (s->plan)
        api.SpSV_destroyDescr(s->plan);
    if (s->y)
        api.DestroyDnVec(s->y);
    if (s->x)
        api.DestroyDnVec(s->x);
    if (s->t)
        api.DestroySpMat(s->t);
    if (s->handle)
        api.Destroy(s->handle);
    for (int k = 0; k < ARRAYS; k++)
        cudaFree(s->arrays[k]);
    free(s);
}
