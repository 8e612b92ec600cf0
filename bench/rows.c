#include "rows.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const contender_names[CONTENDERS] = {"weft", "dot-merge", "dot-search", "dot-hash",
                                                 "cpu",  "cuda",      "plus.times", "cusparse",
                                                 "ss9",  "ss10",      "mkl"};

/* Sources, and parts of lists of targets. */
#define INPUT(kind, n)                \
    {                                 \
        .family = (kind), .size = (n) \
    }
#define FORMED(kind, n, how)                         \
    {                                                \
        .family = (kind), .size = (n), .form = (how) \
    }
#define SUITESPARSE(target) [SS9] = (target), [SS10] = (target)
#define WITNESSED SUITESPARSE(AS_WITNESS)
#define BESIDE_CUSPARSE(target) .targets = {[CUSPARSE] = (target), SUITESPARSE(NO_TARGET)}
#define EACH_DOT(merge, others) \
    [FORCED_MERGE] = (merge), [FORCED_SEARCH] = (others), [FORCED_HASH] = (others)
#define STREAMING .targets = {WITNESSED}, .goal = COPY_SHARE, .goal_value = 40

static const struct row gpu_rows[] = {
    {"dot/kron", MASKED_DOT, FORMED(KRON, 22, BY_DEGREE), PLUS_PAIR, .targets = {SUITESPARSE(250)}},
    {"dot/kron-fp32", MASKED_DOT, FORMED(KRON, 22, BY_DEGREE), .targets = {SUITESPARSE(150)}},
    {"dot/kron-shuffled", MASKED_DOT, FORMED(KRON, 22, LOWER_TRIANGLE), PLUS_PAIR,
     .targets = {SUITESPARSE(250)}},
    {"dot/urand", MASKED_DOT, FORMED(URAND, 22, BY_DEGREE), PLUS_PAIR,
     .targets = {SUITESPARSE(150)}},
    {"dot/long-rows", MASKED_DOT, INPUT(LONG_ROWS, 8192), .mask = INPUT(TWO_PER_ROW, 8192),
     .targets = {EACH_DOT(NO_TARGET, 1), WITNESSED}},
    {"spmv/urand", SPMV, INPUT(URAND, 22), BESIDE_CUSPARSE(0.95)},
    {"spmv/kron", SPMV, INPUT(KRON, 22), BESIDE_CUSPARSE(1.3)},
    {"spmv/lap3d", SPMV, INPUT(LAP3D, 160), BESIDE_CUSPARSE(1.15)},
    {"spmv/lap3d-fp64", SPMV, INPUT(LAP3D, 160), PLUS_TIMES_FP64, BESIDE_CUSPARSE(1.15)},
    {"spmm/32", SPARSE_DENSE, INPUT(KRON, 20), .dense_width = 32,
     .targets = {[CUSPARSE] = 2.5, WITNESSED}},
    {"spmm/128", SPARSE_DENSE, INPUT(KRON, 20), .dense_width = 128,
     .targets = {[CUSPARSE] = 1.3, WITNESSED}},
    {"sddmm/32", SDDMM, INPUT(KRON, 20), .dense_width = 32, .targets = {[CUSPARSE] = 6, WITNESSED}},
    {"sddmm/128", SDDMM, INPUT(KRON, 20), .dense_width = 128,
     .targets = {[CUSPARSE] = 3.5, WITNESSED}},
    {"product/kron", PRODUCT, INPUT(KRON, 16), BESIDE_CUSPARSE(6)},
    {"product/urand", PRODUCT, INPUT(URAND, 18), BESIDE_CUSPARSE(3)},
    {"product/lap3d", PRODUCT, INPUT(LAP3D, 100), BESIDE_CUSPARSE(6)},
    {"transpose", TRANSPOSE, INPUT(KRON, 22), BESIDE_CUSPARSE(1.1)},
    {"build", BUILD, FORMED(KRON, 22, SHUFFLED), .targets = {SUITESPARSE(10)}},
    {"stream/add", ADD, INPUT(KRON, 22), .b = INPUT(URAND, 22), STREAMING},
    {"stream/select", SELECT, INPUT(KRON, 22), STREAMING},
    {"stream/apply", APPLY, INPUT(KRON, 22), STREAMING},
    {"stream/reduce", REDUCE, INPUT(KRON, 22), STREAMING},
};

/* Each of these runs over each of the other semirings. */
static const struct row semiring_rows[] = {
    {"spmv", SPMV, .a = INPUT(KRON, 22)},
    {"spmm", SPARSE_DENSE, INPUT(KRON, 20), .dense_width = 32},
    {"dot", MASKED_DOT, .a = FORMED(KRON, 20, BY_DEGREE)},
};

static const struct row strategy_rows[] = {
    {"kron", MASKED_DOT, FORMED(KRON, 22, BY_DEGREE), PLUS_PAIR,
     .targets = {EACH_DOT(NO_TARGET, NO_TARGET)}},
    {"urand", MASKED_DOT, FORMED(URAND, 22, BY_DEGREE), PLUS_PAIR,
     .targets = {EACH_DOT(NO_TARGET, NO_TARGET)}},
};

#define SMALL .targets = {WITNESSED}, .goal = LATENCY, .goal_value = 25, .back_to_back = true
#define WAITING(most) \
    UNSEEN_TEXT, .targets = {WITNESSED}, .goal = COMPILE_WAIT, .goal_value = (most)

static const struct row cost_rows[] = {
    {"upload", SELECT, INPUT(KRON, 22), .targets = {WITNESSED}, .goal = UPLOAD_RATE,
     .goal_value = 35},
    {"small/mxv", SPMV, INPUT(SCATTERED, 10000), SMALL},
    {"small/add", ADD, INPUT(SCATTERED, 10000), .b = INPUT(BANDED, 1000), SMALL},
    {"small/multiply", MULTIPLY, INPUT(SCATTERED, 10000), .b = INPUT(BANDED, 1000), SMALL},
    {"small/assign", MASKED_ASSIGN, INPUT(SCATTERED, 10000), SMALL},
    {"compile/first", SPMV, INPUT(KRON, 20), WAITING(1000)},
    /* Reading kernels from the disk takes a few milliseconds, and no compile takes under 50. */
    {"compile/second-process", SPMV, INPUT(KRON, 20), WAITING(25), .second_process = true},
};

#define CPU_TARGETS(suitesparse, mkl) .targets = {SUITESPARSE(suitesparse), [MKL] = (mkl)}

static const struct row cpu_rows[CPU_MEAN_ROWS] = {
    {"spmv", SPMV, INPUT(KRON, 20), CPU_TARGETS(0.9, 1)},
    {"dot", MASKED_DOT, FORMED(KRON, 18, BY_DEGREE), PLUS_PAIR, CPU_TARGETS(3, 0)},
    {"product", PRODUCT, INPUT(KRON, 14), CPU_TARGETS(0.9, NO_TARGET)},
    {"spmm", SPARSE_DENSE, INPUT(KRON, 18), .dense_width = 32, CPU_TARGETS(0.9, 1)},
    {"build", BUILD, FORMED(KRON, 20, SHUFFLED), CPU_TARGETS(0.9, 0)},
    {"transpose", TRANSPOSE, INPUT(KRON, 20), CPU_TARGETS(0.9, 0)},
    {"add", ADD, INPUT(KRON, 20), .b = INPUT(URAND, 20), CPU_TARGETS(0.9, 0)},
    {"select", SELECT, INPUT(KRON, 20), CPU_TARGETS(0.9, 0)},
    {"bfs", BFS, INPUT(KRON, 20), CPU_TARGETS(0.9, 0)},
};

#define WITHIN(milliseconds) .goal = RUN_TIME, .goal_value = (milliseconds)

/* The functions of weft/graph.h. The times are for an H200. */
static const struct row algorithm_rows[] = {
    {"bfs", BFS, INPUT(KRON, 22), WITHIN(2.7)},
    {"bfs-parents", BFS_PARENTS, INPUT(KRON, 22), WITHIN(5)},
    {"pagerank", PAGERANK, INPUT(KRON, 22), WITHIN(13)},
    {"components", COMPONENTS, INPUT(KRON, 22), WITHIN(10)},
    {"triangles", TRIANGLES, INPUT(KRON, 22), .b = FORMED(KRON, 22, BY_DEGREE), WITHIN(57)},
    {"betweenness", BETWEENNESS, .a = INPUT(KRON, 22)},
    {"paths", SHORTEST_PATHS, INPUT(KRON, 22), WITHIN(57)},
    {"bfs-grid", BFS, INPUT(GRID2D, 2048), WITHIN(260)},
};

static const struct row tiny_rows[] = {
    {"mxv", SPMV, .a = INPUT(BANDED, 10)},
    {"mxm", PRODUCT, .a = INPUT(BANDED, 10)},
    {"dot", MASKED_DOT, .a = INPUT(BANDED, 10)},
    {"add", ADD, INPUT(BANDED, 10), .b = INPUT(TWO_PER_ROW, 10)},
    {"select", SELECT, .a = INPUT(BANDED, 10)},
    {"reduce", REDUCE, .a = INPUT(BANDED, 10)},
    {"assign", MASKED_ASSIGN, .a = INPUT(BANDED, 10)},
};

static const struct row shape_rows[] = {
    {"wide/spmv", SPMV, .a = INPUT(WIDE, 1 << 20)},
    {"wide/product", PRODUCT, INPUT(WIDE, 1 << 20), .b = INPUT(TALL, 1 << 20)},
    {"wide/transpose", TRANSPOSE, .a = INPUT(WIDE, 1 << 20)},
    {"tall/spmv", SPMV, .a = INPUT(TALL, 1 << 20)},
    {"tall/spmm", SPARSE_DENSE, INPUT(TALL, 1 << 20), .dense_width = 20},
    {"banded/spmv", SPMV, .a = INPUT(BANDED, 1 << 20)},
    {"banded/spmm", SPARSE_DENSE, INPUT(BANDED, 1 << 20), .dense_width = 12},
    {"banded/product", PRODUCT, .a = INPUT(BANDED, 1 << 20)},
    {"banded/dot", MASKED_DOT, .a = INPUT(BANDED, 1 << 20)},
    {"mesh/spmm", SPARSE_DENSE, INPUT(LAP3D, 100), .dense_width = 8},
    {"skewed/spmm", SPARSE_DENSE, INPUT(KRON, 20), .dense_width = 4},
    {"skewed/sddmm", SDDMM, INPUT(KRON, 15), .dense_width = 64},
    {"one-dense-row/spmv", SPMV, .a = INPUT(ONE_DENSE_ROW, 1 << 19)},
    {"one-dense-row/spmm", SPARSE_DENSE, INPUT(ONE_DENSE_ROW, 1 << 19), .dense_width = 20},
    {"one-dense-row/product", PRODUCT, .a = INPUT(ONE_DENSE_ROW, 1 << 19)},
    {"one-dense-row/dot", MASKED_DOT, .a = INPUT(ONE_DENSE_ROW, 1 << 19)},
    {"mostly-empty/spmv", SPMV, .a = INPUT(MOSTLY_EMPTY, 1 << 23)},
    {"mostly-empty/product", PRODUCT, .a = INPUT(MOSTLY_EMPTY, 1 << 23)},
    {"hypersparse/product", PRODUCT, .a = INPUT(HYPERSPARSE, 1 << 18)},
    {"hypersparse/dot", MASKED_DOT, .a = INPUT(HYPERSPARSE, 1 << 18)},
    {"hypersparse/transpose", TRANSPOSE, .a = INPUT(HYPERSPARSE, 1 << 18)},
};

static const struct row file_rows[] = {
    {"spmv", .workload = SPMV},
    {"spmm", SPARSE_DENSE, .dense_width = 32},
    {"transpose", .workload = TRANSPOSE},
    {"product", .workload = PRODUCT},
    {"dot", MASKED_DOT, {.form = BY_DEGREE}, .semiring = PLUS_PAIR},
};

static struct row *add(struct rows *rows, const char *folder, const struct row *model,
                       weft_backend backend)
{
    struct row *items = allocate(rows->count + 1, sizeof *items);
    if (rows->count)
        memcpy(items, rows->items, (size_t)rows->count * sizeof *items);
    free(rows->items);
    rows->items = items;
    struct row *row = &items[rows->count++];
    *row = *model;
    snprintf(row->name, sizeof row->name, "%.60s/%.30s", folder, model->name);
    row->backend = backend;
    row->dense_width = larger(row->dense_width, 1);
    return row;
}

static void add_all(struct rows *rows, const char *folder, const struct row *models, size_t count,
                    weft_backend backend)
{
    for (size_t k = 0; k < count; k++)
        add(rows, folder, &models[k], backend);
}

static struct row *add_against_all(struct rows *rows, const char *folder, const struct row *model,
                                   weft_backend backend)
{
    struct row *row = add(rows, folder, model, backend);
    row->targets[SS9] = row->targets[SS10] = NO_TARGET;
    row->targets[backend == WEFT_BACKEND_CUDA ? CUSPARSE : MKL] = NO_TARGET;
    return row;
}

static void add_semiring_rows(struct rows *rows)
{
    static const char *const names[] = {[MIN_PLUS] = "min.plus",
                                        [MAX_MIN] = "max.min",
                                        [MIN_PLUS_TEXT] = "min.plus-text",
                                        [MAX_MIN_TEXT] = "max.min-text"};
    for (size_t k = 0; k < LENGTH(semiring_rows); k++) {
        for (enum semiring semiring = MIN_PLUS; semiring <= MAX_MIN_TEXT; semiring++) {
            struct row model = semiring_rows[k];
            snprintf(model.name, sizeof model.name, "%.10s/%s", semiring_rows[k].name,
                     names[semiring]);
            model.semiring = semiring;
            model.targets[OVER_PLUS_TIMES] = 1 / 1.15;
            model.targets[SS9] = model.targets[SS10] = AS_WITNESS;
            add(rows, "semiring", &model, WEFT_BACKEND_CUDA);
        }
    }
}

static void add_sweep_rows(struct rows *rows)
{
    int64_t entries = 100;
    for (int power = 2; power <= 8; power++, entries *= 10) {
        for (int k = 0; k < 2; k++) {
            struct row model = {.workload = k ? SELECT : SPMV,
                                .a = INPUT(SCATTERED, entries),
                                .targets = {[FORCED_CPU] = 1 / 1.5, [FORCED_CUDA] = 1 / 1.5},
                                .back_to_back = true};
            snprintf(model.name, sizeof model.name, "%s/1e%d", k ? "select" : "spmv", power);
            add(rows, "sweep", &model, WEFT_BACKEND_AUTO);
        }
    }
}

/* On the CPU, the inputs are a quarter of the size, and no time is asked for. */
static void add_graph_rows(struct rows *rows, const char *folder, weft_backend backend)
{
    for (size_t k = 0; k < LENGTH(algorithm_rows); k++) {
        struct row *row = add(rows, folder, &algorithm_rows[k], backend);
        row->by_weft_function = true;
        row->targets[SS9] = row->targets[SS10] = AS_WITNESS;
        if (backend == WEFT_BACKEND_CPU) {
            *row = row_shrunk(*row, 2);
            row->goal = NO_GOAL;
        }
    }
}

void add_standard_rows(struct rows *rows)
{
    add_all(rows, "gpu", gpu_rows, LENGTH(gpu_rows), WEFT_BACKEND_CUDA);
    add_all(rows, "strategy", strategy_rows, LENGTH(strategy_rows), WEFT_BACKEND_CUDA);
    add_semiring_rows(rows);
    add_all(rows, "cost", cost_rows, LENGTH(cost_rows), WEFT_BACKEND_CUDA);
    for (size_t k = 0; k < LENGTH(shape_rows); k++)
        add_against_all(rows, "gpu-shape", &shape_rows[k], WEFT_BACKEND_CUDA);
    add_graph_rows(rows, "graph", WEFT_BACKEND_CUDA);
    add_sweep_rows(rows);
    for (size_t k = 0; k < LENGTH(cpu_rows); k++)
        add(rows, "cpu", &cpu_rows[k], WEFT_BACKEND_CPU)->in_mean = true;
    for (size_t k = 0; k < LENGTH(shape_rows); k++)
        add_against_all(rows, "cpu-shape", &shape_rows[k], WEFT_BACKEND_CPU);
    add_graph_rows(rows, "cpu-graph", WEFT_BACKEND_CPU);
    for (size_t k = 0; k < LENGTH(tiny_rows); k++) {
        struct row *row = add(rows, "tiny", &tiny_rows[k], WEFT_BACKEND_AUTO);
        row->targets[SS9] = row->targets[SS10] = 1 / 1.5;
        row->back_to_back = true;
    }
}

void add_file_rows(struct rows *rows, const char *path)
{
    const char *slash = strrchr(path, '/');
    for (int side = 0; side < 2; side++) {
        char folder[NAME_BYTES];
        snprintf(folder, sizeof folder, "%s/%s", side ? "cpu" : "gpu", slash ? slash + 1 : path);
        for (size_t k = 0; k < LENGTH(file_rows); k++) {
            struct row *row = add_against_all(rows, folder, &file_rows[k],
                                              side ? WEFT_BACKEND_CPU : WEFT_BACKEND_CUDA);
            row->a.family = FROM_FILE;
            row->a.path = path;
        }
    }
}

bool select_rows(struct rows *rows, char *const *patterns, int pattern_count)
{
    bool *chosen = allocate(rows->count, sizeof *chosen);
    for (int p = 0; p < pattern_count; p++) {
        bool matched = false;
        for (int k = 0; k < rows->count; k++) {
            if (fnmatch(patterns[p], rows->items[k].name, FNM_LEADING_DIR) != 0)
                continue;
            matched = chosen[k] = true;
            if (rows->items[k].second_process)
                chosen[k - 1] = true;
        }
        if (!matched) {
            free(chosen);
            return fail("no row matches \"%s\"; --list shows their names", patterns[p]);
        }
    }
    int kept = 0;
    for (int k = 0; k < rows->count; k++)
        if (chosen[k] || !pattern_count)
            rows->items[kept++] = rows->items[k];
    rows->count = kept;
    free(chosen);
    return true;
}

struct row row_shrunk(struct row row, int steps)
{
    if (row.back_to_back && row.b.family != NO_INPUT)
        return row; /* small already, and its two inputs would shrink apart */
    row.a = source_shrunk(row.a, steps);
    row.b = source_shrunk(row.b, steps);
    row.mask = source_shrunk(row.mask, steps);
    return row;
}
