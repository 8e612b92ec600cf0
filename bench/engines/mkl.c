/* MKL's inspector-executor routines in fp32, with and without its optimisation step. The library
 * is opened at run time and its few names are declared here, so no header is needed. */
#include "engines/engine.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MKL_LP64 = 0,
    MKL_GNU_THREADS = 3,
    MKL_BASE_ZERO = 0,
    MKL_NOT_TRANSPOSED = 10,
    MKL_ROW_MAJOR = 101,
    EXPECTED_CALLS = 100000,
};

struct mkl_kind {
    int type, fill, diagonal;
};

static const struct mkl_kind general = {20, 42, 50};

#define MKL_FUNCTIONS(X)                                                                          \
    X(int, MKL_Set_Interface_Layer, int)                                                          \
    X(int, MKL_Set_Threading_Layer, int)                                                          \
    X(void, MKL_Set_Num_Threads, int)                                                             \
    X(void, MKL_Get_Version_String, char *, int)                                                  \
    X(int, mkl_sparse_s_create_csr, void **, int, int, int, int *, int *, int *, float *)         \
    X(int, mkl_sparse_s_export_csr, void *, int *, int *, int *, int **, int **, int **, void **) \
    X(int, mkl_sparse_destroy, void *)                                                            \
    X(int, mkl_sparse_set_mv_hint, void *, int, struct mkl_kind, int)                             \
    X(int, mkl_sparse_set_mm_hint, void *, int, struct mkl_kind, int, int, int)                   \
    X(int, mkl_sparse_optimize, void *)                                                           \
    X(int, mkl_sparse_order, void *)                                                              \
    X(int, mkl_sparse_spmm, int, void *, void *, void **)                                         \
    X(int, mkl_sparse_s_mv, int, float, void *, struct mkl_kind, const float *, float, float *)   \
    X(int, mkl_sparse_s_mm, int, float, void *, struct mkl_kind, int, const float *, int, int,    \
      float, float *, int)

#define FIELD(result, name, ...) result (*name)(__VA_ARGS__);
#define FIND(result, name, ...) &&find_symbol(library, #name, (void *)&api.name)
#define SPARSE(name, ...) succeeded("mkl_sparse_" #name, api.mkl_sparse_##name(__VA_ARGS__))

static struct {
    MKL_FUNCTIONS(FIELD)
} api;

struct trial {
    struct problem problem;
    bool optimized;
    struct csr a, b;
    void *A, *B, *C;
    float *x, *y;
};

static bool succeeded(const char *name, int status)
{
    return status == 0 || fail("%s returned %d", name, status);
}

bool mkl_open(const char *path, int threads, char version[MESSAGE_BYTES])
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return fail("%s", dlerror());
    if (!(true MKL_FUNCTIONS(FIND)))
        return false;
    /* A second OpenMP runtime would have its threads compete with the first one's. */
    api.MKL_Set_Interface_Layer(MKL_LP64);
    api.MKL_Set_Threading_Layer(MKL_GNU_THREADS);
    api.MKL_Set_Num_Threads(threads);
    api.MKL_Get_Version_String(version, MESSAGE_BYTES - 1);
    return true;
}

static int algorithm_count(const struct problem *problem)
{
    if (problem->workload == SPMV || problem->workload == SPARSE_DENSE)
        return 2;
    return problem->workload == PRODUCT;
}

static bool can_solve(const struct problem *problem)
{
    return is_plain_arithmetic(problem) && problem->semiring == PLUS_TIMES &&
           algorithm_count(problem) > 0;
}

static bool load(void **matrix, struct csr *csr, const struct tuples *a)
{
    *csr = csr_of(a, sizeof(float));
    return SPARSE(s_create_csr, matrix, MKL_BASE_ZERO, (int)a->height, (int)a->width, csr->starts,
                  csr->starts + 1, csr->columns, csr->values);
}

static bool prepare(void *state, const struct problem *problem, const struct setup *setup)
{
    (void)setup;
    struct trial *t = state;
    t->problem = *problem;
    if (!load(&t->A, &t->a, problem->a))
        return false;
    if (problem->workload == PRODUCT)
        return problem->b == problem->a || load(&t->B, &t->b, problem->b);
    t->x = allocate(problem->a->width * problem->dense_width, sizeof(float));
    t->y = allocate(problem->a->height * problem->dense_width, sizeof(float));
    fill_dense(t->x, problem->a->width * problem->dense_width, sizeof(float));
    return true;
}

/* The plain form comes first, since optimising cannot be undone. */
static bool choose(void *state, int algorithm)
{
    struct trial *t = state;
    t->optimized = algorithm == 1;
    if (!t->optimized)
        return true;
    return (t->problem.workload == SPMV
                ? SPARSE(set_mv_hint, t->A, MKL_NOT_TRANSPOSED, general, EXPECTED_CALLS)
                : SPARSE(set_mm_hint, t->A, MKL_NOT_TRANSPOSED, general, MKL_ROW_MAJOR,
                         (int)t->problem.dense_width, EXPECTED_CALLS)) &&
           SPARSE(optimize, t->A);
}

static void destroy(void **matrix)
{
    if (*matrix)
        api.mkl_sparse_destroy(*matrix);
    *matrix = NULL;
}

static bool reset(void *state)
{
    destroy(&((struct trial *)state)->C);
    return true;
}

static bool run(void *state)
{
    struct trial *t = state;
    int width = (int)t->problem.dense_width;
    if (t->problem.workload == SPMV)
        return SPARSE(s_mv, MKL_NOT_TRANSPOSED, 1, t->A, general, t->x, 0, t->y);
    if (t->problem.workload == SPARSE_DENSE)
        return SPARSE(s_mm, MKL_NOT_TRANSPOSED, 1, t->A, general, MKL_ROW_MAJOR, t->x, width, width,
                      0, t->y, width);
    destroy(&t->C);
    return SPARSE(spmm, MKL_NOT_TRANSPOSED, t->A, t->B ? t->B : t->A, &t->C) && SPARSE(order, t->C);
}

static bool observe(void *state, struct observation *seen)
{
    const struct trial *t = state;
    snprintf(seen->method, sizeof seen->method, "%s", t->optimized ? "optimized" : "");
    return true;
}

static bool result(void *state, struct tuples *tuples)
{
    const struct trial *t = state;
    if (t->y) {
        *tuples =
            tuples_of_dense(t->problem.a->height, t->problem.dense_width, t->y, sizeof(float));
        return true;
    }
    struct csr c;
    int base, height, width, *ends;
    if (!SPARSE(s_export_csr, t->C, &base, &height, &width, &c.starts, &ends, &c.columns,
                &c.values))
        return false;
    if (base != MKL_BASE_ZERO || ends != c.starts + 1)
        return fail("the product is not in three-array CSR form");
    *tuples = tuples_of_csr(height, width, c, sizeof(float));
    return true;
}

static void release(void *state)
{
    struct trial *t = state;
    destroy(&t->A);
    destroy(&t->B);
    destroy(&t->C);
    csr_free(&t->a);
    csr_free(&t->b);
    free(t->x);
    free(t->y);
}

const struct engine mkl_engine = {
    .can_solve = can_solve,
    .algorithm_count = algorithm_count,
    .state_size = sizeof(struct trial),
    .prepare = prepare,
    .choose = choose,
    .reset = reset,
    .run = run,
    .observe = observe,
    .result = result,
    .release = release,
};
