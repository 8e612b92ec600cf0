/* A cuSPARSE program that compares each routine with plain loops, over seeded choices of index
 * width, base, layout, operation, alignment, scalars, pointer mode and stream. All sums are exact.
 * Run with and without Weft, it checks the two against each other.
 *
 *     client s|d CASES [FLAW]
 *
 * FLAW is `unsorted`, `padded` or `sought`; the last finds cusparseSpMM with dlsym. */
#include "rest.h"

#include "runtime/cuda/driver.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { M = 150, K = 90, N = 70, GAP = -77, MOST_BLOCKS = 32 };

struct driver driver;
static const char *flaw = "";
static bool single;
static size_t size;
static cudaDataType type;
static cusparseHandle_t handle;

/* One case. */
static struct {
    int seed;
    void *stream;
    int wide, base, shift, scalars_on_device;
    double alpha, beta;
    void *blocks[MOST_BLOCKS];
    int block_count;
} now;

static int below(int limit)
{
    return (int)(lrand48() % limit);
}

static void require(bool holds, const char *what)
{
    if (!holds)
        exit(printf("case %d: wrong %s\n", now.seed, what) != 0);
}

/* Every array starts `shift` items after an aligned address. */
static void *on_gpu(size_t count, size_t item)
{
    void **block = &now.blocks[now.block_count++];
    require(!driver.cuMemAllocFromPoolAsync(block, (count + now.shift) * item + !count, driver.pool,
                                            now.stream),
            "allocation");
    return (char *)*block + now.shift * item;
}

static void *workspace(size_t bytes)
{
    return on_gpu(bytes / 256 + 1, 256);
}

enum kind { VALUES, INDICES };

static size_t item_size(enum kind kind)
{
    return kind == VALUES ? size : now.wide ? 8 : 4;
}

static void *upload(void *to, const double *from, size_t count, enum kind kind)
{
    size_t item = item_size(kind);
    void *bytes = malloc(count * item + 1);
    for (size_t p = 0; p < count; p++) {
        if (kind == VALUES)
            single ? (((float *)bytes)[p] = (float)from[p]) : (((double *)bytes)[p] = from[p]);
        else
            now.wide ? (((int64_t *)bytes)[p] = (int64_t)from[p] + now.base)
                     : (((int32_t *)bytes)[p] = (int32_t)from[p] + now.base);
    }
    to = to ? to : on_gpu(count, item);
    driver.cuMemcpyHtoDAsync_v2(to, bytes, count * item, now.stream);
    free(bytes);
    return to;
}

static void compare(const void *found, const double *expected, size_t count, enum kind kind,
                    const char *what)
{
    void *bytes = malloc(count * item_size(kind) + 1);
    require(!driver.cuMemcpyDtoHAsync_v2(bytes, found, count * item_size(kind), now.stream) &&
                !driver.cuStreamSynchronize(now.stream),
            "copy");
    for (size_t p = 0; p < count; p++) {
        double value = kind == VALUES ? (single ? ((float *)bytes)[p] : ((double *)bytes)[p])
                       : now.wide     ? (double)((int64_t *)bytes)[p] - now.base
                                      : ((int32_t *)bytes)[p] - now.base;
        require(value == expected[p], what);
    }
    free(bytes);
}

static const void *scalar(int which, double value)
{
    static double doubles[2];
    static float floats[2];
    doubles[which] = value;
    floats[which] = (float)value;
    if (now.scalars_on_device)
        return upload(NULL, &value, 1, VALUES);
    return single ? (void *)&floats[which] : (void *)&doubles[which];
}

/* Cells hold 0 where there is no entry. */
struct sheet {
    int height, width;
    double cells[M][M];
};

/* A sparse one has empty rows and a full one. */
static void draw(struct sheet *a, int height, int width, bool is_sparse)
{
    a->height = height;
    a->width = width;
    for (int i = 0; i < height; i++) {
        int percent = !is_sparse || i == 3 ? 100
                      : i % 7 == 6 || i > height - 3 || (now.seed % 2 && i > 5 && i < 80)
                          ? 0
                          : below(12);
        for (int j = 0; j < width; j++)
            a->cells[i][j] = below(100) < percent ? 1 + below(4) : 0;
    }
}

/* C = alpha A B + beta C, on C's entries alone if it is a mask. */
static void multiply(struct sheet *c, const struct sheet *a, const struct sheet *b, double alpha,
                     double beta, bool is_mask)
{
    for (int i = 0; i < a->height; i++) {
        for (int j = 0; j < b->width; j++) {
            double sum = 0;
            for (int k = 0; k < a->width; k++)
                sum += a->cells[i][k] * b->cells[k][j];
            if (!is_mask || c->cells[i][j] != 0)
                c->cells[i][j] = alpha * sum + (beta == 0 ? 0 : beta * c->cells[i][j]);
        }
    }
    c->height = a->height;
    c->width = b->width;
}

struct csr {
    size_t entries;
    double offsets[M + 1], indices[M * M], values[M * M];
    void *arrays[3];
    cusparseSpMatDescr_t descriptor;
};

/* The values of A, at the entries of the pattern. */
static void compress(struct csr *c, const struct sheet *a, const struct sheet *pattern)
{
    c->entries = 0;
    for (int i = 0; i < a->height; c->offsets[++i] = (double)c->entries) {
        for (int j = 0; j < a->width; j++) {
            c->indices[c->entries] = j;
            c->values[c->entries] = a->cells[i][j];
            c->entries += pattern->cells[i][j] != 0;
        }
    }
}

static void describe(struct csr *c, int height, int width)
{
    cusparseIndexType_t index = now.wide ? CUSPARSE_INDEX_64I : CUSPARSE_INDEX_32I;
    require(!cusparseCreateCsr(&c->descriptor, height, width, (int64_t)c->entries, c->arrays[0],
                               c->arrays[1], c->arrays[2], index, index, now.base, type),
            "CSR");
}

static void swap_with_next(struct csr *c, size_t p)
{
    double entry[] = {c->indices[p], c->values[p]};
    c->indices[p] = c->indices[p + 1];
    c->values[p] = c->values[p + 1];
    c->indices[p + 1] = entry[0];
    c->values[p + 1] = entry[1];
}

static void place_sparse(struct csr *c, const struct sheet *a)
{
    compress(c, a, a);
    if (strcmp(flaw, "unsorted") == 0)
        swap_with_next(c, (size_t)c->offsets[3]);
    c->entries += strcmp(flaw, "padded") == 0;
    c->arrays[0] = upload(NULL, c->offsets, (size_t)a->height + 1, INDICES);
    c->arrays[1] = upload(NULL, c->indices, c->entries, INDICES);
    c->arrays[2] = upload(NULL, c->values, c->entries, VALUES);
    describe(c, a->height, a->width);
}

struct dense {
    int by_column, leading;
    cusparseOperation_t op;
    size_t count;
    double values[M * (M + 4)];
    void *array;
    cusparseDnMatDescr_t descriptor;
};

static void lay_out(struct dense *d, const struct sheet *a)
{
    d->count = (size_t)d->leading * (size_t)(d->by_column ? a->width : a->height);
    for (size_t p = 0; p < d->count; p++) {
        int inner = (int)p % d->leading, outer = (int)p / d->leading;
        d->values[p] = inner >= (d->by_column ? a->height : a->width) ? GAP
                       : d->by_column                                 ? a->cells[inner][outer]
                                                                      : a->cells[outer][inner];
    }
}

static void place_dense(struct dense *d, const struct sheet *a, bool may_turn)
{
    d->by_column = below(2);
    d->leading = (d->by_column ? a->height : a->width) + ((int[]){0, 0, 1, 4}[below(4)]);
    d->op = may_turn && below(2);
    lay_out(d, a);
    d->array = upload(NULL, d->values, d->count, VALUES);
    require(
        !cusparseCreateDnMat(&d->descriptor, d->op ? a->width : a->height,
                             d->op ? a->height : a->width, d->leading, d->array, type,
                             d->by_column != (int)d->op ? CUSPARSE_ORDER_COL : CUSPARSE_ORDER_ROW),
        "dense matrix");
}

static struct sheet a, b, c;
static struct csr sparse[3];
static struct dense dense[2];
static __typeof__(cusparseSpMM) *spmm = cusparseSpMM;
static const cusparseOperation_t plain = CUSPARSE_OPERATION_NON_TRANSPOSE;

static int draw_width(void)
{
    return getenv("WEFT_CUDA_LIBRARY") ? 8 : (int[]){1, 3, 8, 40}[below(4)];
}

/* Each returns false if the routine refused. */
static bool try_spmm(void)
{
    int width = draw_width();
    size_t bytes = 0;
    draw(&a, M, K, true);
    draw(&b, K, width, false);
    draw(&c, M, width, false);
    place_sparse(&sparse[0], &a);
    place_dense(&dense[0], &b, true);
    place_dense(&dense[1], &c, false);
    const void *alpha = scalar(0, now.alpha), *beta = scalar(1, now.beta);
#define SPMM                                                                            \
    handle, plain, dense[0].op, alpha, sparse[0].descriptor, dense[0].descriptor, beta, \
        dense[1].descriptor, type,                                                      \
        now.seed % 2 ? CUSPARSE_SPMM_ALG_DEFAULT : CUSPARSE_SPMM_CSR_ALG2
    if (cusparseSpMM_bufferSize(SPMM, &bytes) || spmm(SPMM, workspace(bytes)))
        return false;
    multiply(&c, &a, &b, now.alpha, now.beta, false);
    lay_out(&dense[1], &c);
    compare(dense[1].array, dense[1].values, dense[1].count, VALUES, "dense product");
    return true;
}

static bool try_sddmm(void)
{
    static struct sheet pattern;
    int depth = (int[]){1, 7, 32, 140}[below(4)];
    size_t bytes = 0;
    draw(&a, M, depth, false);
    draw(&b, depth, N, false);
    draw(&c, M, N, true);
    pattern = c;
    place_dense(&dense[0], &a, true);
    place_dense(&dense[1], &b, true);
    place_sparse(&sparse[0], &c);
    const void *alpha = scalar(0, now.alpha), *beta = scalar(1, now.beta);
#define SDDMM                                                                                \
    handle, dense[0].op, dense[1].op, alpha, dense[0].descriptor, dense[1].descriptor, beta, \
        sparse[0].descriptor, type, CUSPARSE_SDDMM_ALG_DEFAULT
    if (cusparseSDDMM_bufferSize(SDDMM, &bytes))
        return false;
    void *buffer = workspace(bytes);
    if (cusparseSDDMM_preprocess(SDDMM, buffer) || cusparseSDDMM(SDDMM, buffer))
        return false;
    multiply(&c, &a, &b, now.alpha, now.beta, true);
    compress(&sparse[0], &c, &pattern);
    if (strcmp(flaw, "unsorted") == 0)
        swap_with_next(&sparse[0], (size_t)sparse[0].offsets[3]);
    compare(sparse[0].arrays[2], sparse[0].values, sparse[0].entries, VALUES, "sampled product");
    return true;
}

static void renew_values(void)
{
    for (int i = 0; i < a.height; i++)
        for (int j = 0; j < a.width; j++)
            a.cells[i][j] += a.cells[i][j] != 0;
    compress(&sparse[0], &a, &a);
    upload(sparse[0].arrays[2], sparse[0].values, sparse[0].entries, VALUES);
}

/* A's values may change before the first `compute`, and do before the second. */
static bool try_spgemm(void)
{
    static struct sheet pattern;
    struct csr *made = &sparse[2];
    cusparseSpGEMMDescr_t plan;
    size_t bytes[2] = {0};
    int64_t sizes[3];
    draw(&a, M, K, true);
    draw(&b, K, N, true);
    place_sparse(&sparse[0], &a);
    place_sparse(&sparse[1], &b);
    *made = (struct csr){.arrays = {on_gpu(M + 1, item_size(INDICES))}};
    describe(made, M, N);
    const void *alpha = scalar(0, now.alpha), *beta = scalar(1, 0);
    cusparseSpGEMM_createDescr(&plan);
#define SPGEMM                                                                     \
    handle, plain, plain, alpha, sparse[0].descriptor, sparse[1].descriptor, beta, \
        made->descriptor, type, CUSPARSE_SPGEMM_DEFAULT, plan
    if (cusparseSpGEMM_workEstimation(SPGEMM, &bytes[0], NULL) ||
        cusparseSpGEMM_workEstimation(SPGEMM, &bytes[0], workspace(bytes[0])) ||
        cusparseSpGEMM_compute(SPGEMM, &bytes[1], NULL))
        return false;
    void *buffer = workspace(bytes[1]);
    multiply(&pattern, &a, &b, 1, 0, false);
    for (int round = 0; round < 2; round++) {
        if (round || now.seed % 2)
            renew_values();
        multiply(&c, &a, &b, now.alpha, 0, false);
        compress(made, &c, &pattern);
        require(!cusparseSpGEMM_compute(SPGEMM, &bytes[1], buffer), "compute");
        cusparseSpMatGetSize(made->descriptor, &sizes[0], &sizes[1], &sizes[2]);
        require(sizes[2] == (int64_t)made->entries, "count of entries");
        made->arrays[1] = on_gpu(made->entries, item_size(INDICES));
        made->arrays[2] = on_gpu(made->entries, size);
        cusparseCsrSetPointers(made->descriptor, made->arrays[0], made->arrays[1], made->arrays[2]);
        require(!cusparseSpGEMM_copy(SPGEMM), "copy");
        compare(made->arrays[0], made->offsets, M + 1, INDICES, "offsets");
        compare(made->arrays[1], made->indices, made->entries, INDICES, "indices");
        compare(made->arrays[2], made->values, made->entries, VALUES, "product");
    }
    int64_t products = 0;
    for (size_t p = 0; p < sparse[0].entries; p++)
        products += (int64_t)(sparse[1].offsets[(int)sparse[0].indices[p] + 1] -
                              sparse[1].offsets[(int)sparse[0].indices[p]]);
    require(!cusparseSpGEMM_getNumProducts(plan, &sizes[0]) && sizes[0] == products, "count");
    return !cusparseSpGEMM_destroyDescr(plan);
}

static void *start_gpu(void)
{
    const char *substitute = getenv("WEFT_CUDA_LIBRARY");
    void *library = dlopen(substitute ? substitute : "libcuda.so.1", RTLD_NOW);
    void *stream;
#define FIND(name, parameters) driver.name = dlsym(library, #name);
    DRIVER_FUNCTIONS(FIND)
    struct pool_properties pool = {CU_MEM_ALLOCATION_TYPE_PINNED, 0, CU_MEM_LOCATION_TYPE_DEVICE};
    require(library && !driver.cuInit(0) && !driver.cuDevicePrimaryCtxRetain(&driver.context, 0) &&
                !driver.cuCtxSetCurrent(driver.context) &&
                !driver.cuMemPoolCreate(&driver.pool, &pool) &&
                !driver.cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING) && !cusparseCreate(&handle),
            "start");
    return stream;
}

static void sweep(const char *name, bool (*attempt)(void), int cases, void *stream)
{
    int refusals = 0;
    for (int seed = 0; seed < cases; seed++) {
        srand48(seed);
        now = (__typeof__(now)){seed};
        now.stream = below(2) ? stream : NULL;
        now.wide = below(2);
        now.base = below(2);
        now.shift = below(4) == 0;
        now.scalars_on_device = below(2);
        now.alpha = (double[]){1, 1, -2, 0.5, 0}[below(5)];
        now.beta = (double[]){0, 0, 1, -0.5}[below(4)];
        cusparseSetStream(handle, now.stream);
        cusparseSetPointerMode(handle, now.scalars_on_device);
        refusals += !attempt();
        while (now.block_count)
            driver.cuMemFreeAsync(now.blocks[--now.block_count], now.stream);
    }
    printf("%s: %d right, %d refused; ", name, cases - refusals, refusals);
    fflush(stdout);
}

int main(int count, char **arguments)
{
    single = *arguments[1] == 's';
    size = single ? sizeof(float) : sizeof(double);
    type = single ? CUDA_R_32F : CUDA_R_64F;
    flaw = count > 3 ? arguments[3] : "";
    if (strcmp(flaw, "sought") == 0)
        spmm = dlsym(dlopen(CUSPARSE_SONAME, RTLD_LAZY), "cusparseSpMM");
    void *stream = start_gpu();
    int cases = atoi(arguments[2]);
    sweep("SpMM", try_spmm, cases, stream);
    sweep("SDDMM", try_sddmm, cases, stream);
    sweep("SpGEMM", try_spgemm, cases, stream);
    puts("done");
}
