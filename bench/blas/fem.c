/* What finite-element programs do, on matrices small enough for a call's overhead to count: Weft
 * against MKL, with neither optimized and with both. */
#include "blas.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_IN_ROW = 81, SHUFFLED_RUN = 16, CG_ITERATIONS = 5, EXPECTED_CALLS = 100000 };

#define CALL(name, ...) \
    (run->library->name(__VA_ARGS__) == SPARSE_STATUS_SUCCESS || fail(#name " failed"))

struct csr {
    int height;
    int width;
    int *starts;
    int *columns;
    double *values;
};

static struct csr csr_new(int height, int width)
{
    return (struct csr){height, width, allocate(height + 1, sizeof(int)),
                        allocate((int64_t)height * MOST_IN_ROW, sizeof(int)),
                        allocate((int64_t)height * MOST_IN_ROW, sizeof(double))};
}

/* Adds to an entry of row i, which is the last so far and stays sorted. */
static void add_entry(struct csr *a, int i, int j, double value)
{
    int p = a->starts[i];
    while (p < a->starts[i + 1] && a->columns[p] < j)
        p++;
    if (p == a->starts[i + 1] || a->columns[p] != j) {
        size_t later = (size_t)(a->starts[i + 1]++ - p);
        memmove(a->columns + p + 1, a->columns + p, later * sizeof(int));
        memmove(a->values + p + 1, a->values + p, later * sizeof(double));
        a->columns[p] = j;
        a->values[p] = 0;
    }
    a->values[p] += value;
}

/* It is its own inverse, and takes from a mesh the diagonals that only a grid would have. */
static int renumbered(int node, int nodes)
{
    int other = node ^ (int)(random_bits(1, (uint64_t)node / SHUFFLED_RUN) % SHUFFLED_RUN);
    return (node | (SHUFFLED_RUN - 1)) < nodes ? other : node;
}

/* Linear triangles or tetrahedra, or bricks with three unknowns a node; its upper half; and the
 * smoothed prolongator of aggregates three nodes wide. */
static void assemble(struct csr matrices[3], const char *element, int side)
{
    bool bricks = strcmp(element, "bricks") == 0;
    int layers = strcmp(element, "triangles") == 0 ? 1 : side;
    int nodes = side * side * layers;
    int unknowns = bricks ? 3 : 1;
    int coarse = (side + 2) / 3;
    for (int m = 0; m < 3; m++)
        matrices[m] = csr_new(nodes * unknowns,
                              unknowns * (m < 2 ? nodes : coarse * coarse * ((layers + 2) / 3)));
    for (int i = 0; i < nodes * unknowns; i++) {
        int node = renumbered(i / unknowns, nodes);
        for (int m = 0; m < 3; m++)
            matrices[m].starts[i + 1] = matrices[m].starts[i];
        for (int step = 0; step < 27 * unknowns; step++) {
            int d[] = {step % 3 - 1, step / 3 % 3 - 1, step / 9 % 3 - 1};
            int x = node % side + d[0], y = node / side % side + d[1],
                z = node / side / side + d[2];
            bool is_edge = bricks || (d[0] * d[1] >= 0 && d[1] * d[2] >= 0 && d[0] * d[2] >= 0);
            if (!is_edge || x < 0 || y < 0 || z < 0 || x >= side || y >= side || z >= layers)
                continue;
            int j = renumbered((z * side + y) * side + x, nodes) * unknowns + step / 27;
            double value = i == j ? 2.0 * MOST_IN_ROW
                                  : random_value((uint64_t)i + (uint64_t)j, (uint64_t)(i ^ j));
            add_entry(&matrices[0], i, j, value);
            if (j >= i)
                add_entry(&matrices[1], i, j, value);
            add_entry(&matrices[2], i,
                      ((z / 3 * coarse + y / 3) * coarse + x / 3) * unknowns + step / 27, value);
        }
    }
}

struct run {
    const struct library *library;
    const char *work;
    int size;
    sparse_matrix_t a, half, p, ap, coarse;
    double *x, *y, *spare;
};

static const sparse_operation_t plain = SPARSE_OPERATION_NON_TRANSPOSE;
static const sparse_operation_t turned = SPARSE_OPERATION_TRANSPOSE;
#define UPPER(type)                                                             \
    {                                                                           \
        SPARSE_MATRIX_TYPE_##type, SPARSE_FILL_MODE_UPPER, SPARSE_DIAG_NON_UNIT \
    }
static const struct matrix_descr general = UPPER(GENERAL), symmetric = UPPER(SYMMETRIC),
                                 upper = UPPER(TRIANGULAR), diagonal = UPPER(DIAGONAL);
static const struct matrix_descr lower = {SPARSE_MATRIX_TYPE_TRIANGULAR, SPARSE_FILL_MODE_LOWER,
                                          SPARSE_DIAG_NON_UNIT};

/* The sparse calls of conjugate gradients under symmetric Gauss-Seidel. */
static bool iterate(const struct run *run, bool halved)
{
    sparse_matrix_t a = halved ? run->half : run->a;
    for (int iteration = 0; iteration < CG_ITERATIONS; iteration++)
        if (!CALL(d_mv, plain, 1, a, halved ? symmetric : general, run->x, 0, run->spare) ||
            !CALL(d_trsv, halved ? turned : plain, 1, a, halved ? upper : lower, run->spare,
                  run->y) ||
            !CALL(d_mv, plain, 1, a, diagonal, run->y, 0, run->spare) ||
            !CALL(d_trsv, plain, 1, a, upper, run->spare, run->y))
            return false;
    return true;
}

static bool galerkin(struct run *run, sparse_request_t stage)
{
    if (strncmp(run->work, "sypr", 4) == 0)
        return CALL(sypr, turned, run->p, run->half, symmetric, &run->coarse, stage);
    return CALL(sp2m, plain, general, run->a, plain, general, run->p, stage, &run->ap) &&
           CALL(sp2m, turned, general, run->p, plain, general, run->ap, stage, &run->coarse);
}

static bool does(const struct run *run, const char *work)
{
    return strcmp(run->work, work) == 0;
}

static bool step(void *state)
{
    struct run *run = state;
    if (does(run, "cg") || does(run, "cg-half"))
        return iterate(run, does(run, "cg-half"));
    if (does(run, "mv") || does(run, "transposed"))
        return CALL(d_mv, does(run, "mv") ? plain : turned, 1, run->a, general, run->x, 0, run->y);
    if (does(run, "symmetric"))
        return CALL(d_mv, plain, 1, run->half, symmetric, run->x, 0, run->y);
    if (does(run, "trsv"))
        return CALL(d_trsv, plain, 1, run->a, lower, run->x, run->y);
    if (does(run, "trsv-half"))
        return CALL(d_trsv, turned, 1, run->half, upper, run->x, run->y);
    return galerkin(run, run->coarse ? SPARSE_STAGE_FINALIZE_MULT : SPARSE_STAGE_FULL_MULT);
}

static bool drop_products(void *state)
{
    struct run *run = state;
    bool dropped =
        (!run->ap || CALL(destroy, run->ap)) && (!run->coarse || CALL(destroy, run->coarse));
    run->ap = run->coarse = NULL;
    return dropped;
}

static bool optimize(const struct run *run)
{
    const int calls = EXPECTED_CALLS;
    return CALL(set_mv_hint, run->a, does(run, "transposed") ? turned : plain, general, calls) &&
           CALL(set_mv_hint, run->half, plain, symmetric, calls) &&
           CALL(set_mv_hint, run->p, plain, general, calls) &&
           CALL(set_mv_hint, run->a, plain, diagonal, calls) &&
           CALL(set_mv_hint, run->half, plain, diagonal, calls) &&
           CALL(set_sv_hint, run->a, plain, lower, calls) &&
           CALL(set_sv_hint, run->a, plain, upper, calls) &&
           CALL(set_sv_hint, run->half, plain, upper, calls) &&
           CALL(set_sv_hint, run->half, turned, upper, calls) && CALL(optimize, run->a) &&
           CALL(optimize, run->half) && CALL(optimize, run->p);
}

static bool begin(struct run *run, const struct csr matrices[3], bool optimizes)
{
    sparse_matrix_t *handles[] = {&run->a, &run->half, &run->p};
    run->size = matrices->height;
    run->x = allocate(3 * (int64_t)run->size, sizeof(double));
    run->y = run->x + run->size;
    run->spare = run->y + run->size;
    for (int i = 0; i < run->size; i++)
        run->x[i] = random_value(2, (uint64_t)i);
    for (const struct csr *a = matrices; a < matrices + 3; a++)
        if (!CALL(d_create_csr, handles[a - matrices], SPARSE_INDEX_BASE_ZERO, a->height, a->width,
                  a->starts, a->starts + 1, a->columns, a->values))
            return false;
    return !optimizes || optimize(run);
}

/* A product is judged by what it makes of a vector. */
static bool end(struct run *run)
{
    return (!run->coarse || CALL(d_mv, plain, 1, run->coarse, general, run->x, 0, run->y)) &&
           drop_products(run) && CALL(destroy, run->a) && CALL(destroy, run->half) &&
           CALL(destroy, run->p);
}

static bool compete(const struct row *row, const struct csr matrices[3], bool optimizes,
                    const struct library *weft, const struct library *mkl)
{
    struct run runs[] = {{weft, .work = row->work}, {mkl, .work = row->work}};
    bool is_afresh = strstr(row->work, "-afresh");
    struct contender contenders[2];
    int count = mkl ? 2 : 1;
    bool ran = true;
    for (int c = 0; c < count; c++) {
        contenders[c] = (struct contender){step, is_afresh ? drop_products : NULL, &runs[c], 0};
        ran = ran && begin(&runs[c], matrices, optimizes);
    }
    ran = ran && race(contenders, count) && end(&runs[0]) &&
          (!mkl || (end(&runs[1]) && results_agree(row, runs[0].y, runs[1].y, runs->size)));
    if (ran)
        report(row, contenders[0].seconds,
               !mkl        ? NULL
               : optimizes ? "MKL, optimized"
                           : "MKL, plain",
               contenders[count - 1].seconds);
    free(runs[0].x);
    free(runs[1].x);
    return ran;
}

bool run_fem(const struct row *row, const struct library *weft, const struct library *mkl)
{
    struct csr matrices[3];
    assemble(matrices, row->generator, row->size);
    bool ran = compete(row, matrices, false, weft, mkl) && compete(row, matrices, true, weft, mkl);
    for (int m = 0; m < 3; m++) {
        free(matrices[m].starts);
        free(matrices[m].columns);
        free(matrices[m].values);
    }
    return ran;
}
