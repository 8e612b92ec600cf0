/* What a kernel pack holds. A kernel that is missing here costs a compile, never a wrong result.
 *
 * The GPU gets generic kernels, a few dozen of which cover every built-in operator and semiring.
 * The CPU's generic build is part of the library, so it gets the common cases with their types. */
#include "pack/packing.h"

#include "base/thresholds.h"
#include "common/blas/blas.h"
#include "common/blas/guest.h"
#include "common/cloud/cloud.h"
#include "common/elementwise/merge.h"
#include "common/embed/layout.h"
#include "common/embed/search.h"
#include "common/multiply/dot.h"
#include "common/multiply/pull.h"
#include "common/multiply/sddmm.h"
#include "embed/metric.h"

#include "cpu/dialect.h"

#include "common/multiply/frontier.h"

#include <stdio.h>
#include <string.h>

/* Runs a statement with `name` as each of some strings, or of some numbers. */
#define FOR_TEXT(name, ...)                                                         \
    for (const char *const *name##_at = (const char *[]){__VA_ARGS__, NULL}, *name; \
         (name = *name##_at); name##_at++)
#define FOR_NUMBER(name, ...)                                                 \
    for (int name##_all[] = {__VA_ARGS__, -1}, *name##_at = name##_all, name; \
         (name = *name##_at) >= 0; name##_at++)

static bool is_for_gpu(const struct packing *packing)
{
    return packing->target.side == DEVICE;
}

static void pack_untyped(struct packing *packing, const char *file, struct kernel kernel)
{
    pack_kernel(packing, file, &kernel, KERNEL_TYPED);
}

static void list_structural(struct packing *packing)
{
    FOR_TEXT(file, "common/structure/arrays.c", "common/structure/assign.c",
             "common/multiply/dot_plan.c", "common/structure/filter.c", "common/structure/format.c",
             "common/structure/indices.c", "common/elementwise/intersect.c",
             "common/elementwise/kronecker.c", "common/elementwise/merge.c",
             "common/structure/order.c", "common/multiply/push.c", "common/structure/rearrange.c",
             "common/multiply/row_lengths.c", "common/multiply/row_survey.c",
             "common/structure/submatrix.c", "common/structure/transpose.c",
             "common/structure/tuples.c", "common/elementwise/union.c",
             "common/elementwise/update.c")
        pack_untyped(packing, file, (struct kernel){0});
    if (!is_for_gpu(packing)) {
        FOR_TEXT(file, "cpu/structure/transpose_buckets.c", "cpu/structure/order_rows.c")
            pack_untyped(packing, file, (struct kernel){0});
        return;
    }
    FOR_TEXT(file, "common/multiply/hot_columns.c", "common/multiply/row_heads.c",
             "cuda/elementwise/merge_small.cu")
        pack_untyped(packing, file, (struct kernel){0});
    pack_untyped(packing, "cuda/elementwise/merge_small.cu",
                 (struct kernel){.constants[MERGE_INTERSECTS] = 1});
}

/* For clouds in space, and for tables too wide for a tree, whose dimension is given as 0. */
static void list_clouds(struct packing *packing, int precision)
{
    bool gpu = is_for_gpu(packing);
    int held = 1 << (gpu ? DEVICE_WIDTH_BITS : HOST_WIDTH_BITS);
    FOR_TEXT(file, "common/cloud/features.c", "common/cloud/picks.c", "common/cloud/tree.c",
             "common/cloud/voxels.c", gpu ? "cuda/cloud/gaps.cu" : "cpu/cloud/gaps.c")
        pack_untyped(packing, file, (struct kernel){.constants = {0, precision}});
    FOR_TEXT(file, "common/cloud/clusters.c", "common/cloud/normals.c", "common/cloud/tree.c")
        pack_untyped(packing, file, (struct kernel){.constants = {3, precision}});
    FOR_NUMBER(method, SEARCH_TAKES_ALL, held, 2 * held)
        pack_untyped(packing, "common/cloud/search.c",
                     (struct kernel){.constants = {3, precision, method}});
    pack_untyped(packing, "common/cloud/search.c",
                 (struct kernel){.constants = {0, precision, held}});
    if (gpu)
        FOR_NUMBER(threads, DEVICE_SAMPLE_THREADS, 2 * DEVICE_SAMPLE_THREADS)
            pack_untyped(packing, "cuda/cloud/sample.cu",
                         (struct kernel){.constants = {3, precision, threads}});
    else
        FOR_TEXT(file, "cpu/cloud/bands.c", "cpu/cloud/sample.c")
            pack_untyped(packing, file, (struct kernel){.constants = {3, precision}});
}

/* The matrices that a kernel has, each of the type that its operator takes or gives. */
enum { WITH_A = 1, WITH_B = 2, WITH_C = 4, WITH_ALL = 7, ONLY_IF_READ = 8 };

static void pack_typed(struct packing *packing, const char *file, struct kernel kernel, int with)
{
    const struct op *op = kernel.op.op ? kernel.op.op : kernel.add->op;
    struct matrix a = {.type = with & ONLY_IF_READ && !op->reads_x ? NULL : op->x};
    struct matrix b = {.type = with & ONLY_IF_READ && !op->reads_y ? NULL : op->y};
    struct matrix c = {.type = op->z};
    kernel.a = with & WITH_A ? &a : NULL;
    kernel.b = with & WITH_B ? &b : NULL;
    kernel.c = with & WITH_C ? &c : NULL;
    pack_kernel(packing, file, &kernel, KERNEL_TYPED);
}

static void list_umap(struct packing *packing)
{
    bool gpu = is_for_gpu(packing);
    struct op either = fuzzy_or_operator();
    FOR_TEXT(file, "common/embed/block.c", "common/embed/candidates.c", "common/embed/products.c",
             "common/embed/rows.c", "common/embed/search.c", "common/embed/table.c")
        pack_untyped(packing, file, (struct kernel){0});
    pack_untyped(packing, "common/embed/layout.c",
                 (struct kernel){.constants[LAYOUT_DIMENSIONS] = 2});
    pack_untyped(packing, gpu ? "cuda/embed/join.cu" : "cpu/embed/join.c",
                 (struct kernel){.constants[JOIN_LANE_ENTRIES] = gpu});
    pack_typed(packing, "common/elementwise/union.c", (struct kernel){.op.op = &either}, WITH_ALL);
    if (gpu)
        pack_typed(packing, "cuda/elementwise/merge_small.cu", (struct kernel){.op.op = &either},
                   WITH_ALL);
    for (int k = 0; k < 2 && !gpu; k++) {
        struct op term = metric_operator(k ? WEFT_UMAP_HAMMING : WEFT_UMAP_MANHATTAN, FLOATS);
        struct kernel kernel = {
            .op.op = &term,
            .add = (const struct monoid *)GrB_PLUS_MONOID_FP32,
            .constants = {[PULL_VALUES] = HOST_PANEL_WIDTH, [PULL_ONE_PANEL] = 1}};
        pack_typed(packing, "cpu/multiply/sparse_dense.c", kernel, WITH_ALL);
    }
}

static void list_graphs(struct packing *packing)
{
    bool gpu = is_for_gpu(packing);
    FOR_TEXT(file, "common/graph/components.c", "common/graph/forest.c", "common/graph/results.c",
             "common/graph/leiden.c", gpu ? "cuda/graph/searches.cu" : "cpu/graph/searches.c",
             gpu ? "cuda/graph/strong.cu" : "cpu/graph/strong.c",
             gpu ? "cuda/graph/waves.cu" : "cpu/graph/waves.c")
        pack_untyped(packing, file, (struct kernel){0});
}

static const struct op *binary(const char *name, const char *type)
{
    char label[64];
    snprintf(label, sizeof label, "%s.%s", name, type);
    return built_in_labelled(HANDLE_BINARY_OP, label);
}

/* From a label such as "min.plus.fp64". */
static struct kernel semiring(const char *label)
{
    char add[16];
    char multiply[16];
    char type[16];
    sscanf(label, "%15[^.].%15[^.].%15s", add, multiply, type);
    return (struct kernel){.op.op = binary(multiply, type),
                           .add = built_in_monoid_of(binary(add, type))};
}

static void pack_generic(struct packing *packing, const char *file, struct kernel kernel)
{
    pack_kernel(packing, file, &kernel, KERNEL_GENERIC);
}

static void list_generic_entrywise(struct packing *packing)
{
    struct turned_op op = {.op = binary("plus", "fp64")};
    FOR_TEXT(file, "common/elementwise/apply.c", "common/elementwise/intersect.c",
             "common/elementwise/kronecker.c", "common/elementwise/select.c",
             "common/elementwise/union.c", "common/elementwise/update.c",
             "cuda/elementwise/merge_small.cu")
        pack_generic(packing, file, (struct kernel){.op = op});
    FOR_TEXT(file, "common/elementwise/union.c", "cuda/elementwise/merge_small.cu")
        pack_generic(packing, file, (struct kernel){.op = op, .constants[MERGE_HAS_FILLERS] = 1});
    pack_generic(packing, "cuda/elementwise/merge_small.cu",
                 (struct kernel){.op = op, .constants[MERGE_INTERSECTS] = 1});
}

/* The semiring stands for all whose sums have its size. */
static void list_generic_sums(struct packing *packing, struct kernel sums)
{
    size_t size = sums.add->op->z->size;
    const struct {
        const char *file;
        int constants[JIT_CONSTANTS];
    } list[] = {
        {"common/multiply/dot_dense.c", {0}},
        {"common/multiply/dot_search.c", {0}},
        {"common/multiply/fold.c", {0}},
        {"common/structure/offers.c", {0}},
        {"common/multiply/push.c", {0}},
        {"common/elementwise/reduce.c", {0}},
        {"cuda/multiply/dot_hash.cu",
         {[DOT_HASH_LANES] = DEVICE_DOT_HASH_LANES, DEVICE_DOT_HASH_BATCH}},
        {"cuda/multiply/dot_hash.cu",
         {[DOT_HASH_LANES] = DEVICE_DOT_HASH_LANES,
          DEVICE_DOT_HASH_BATCH,
          [DOT_KEEPS_SLOTS] = true}},
        {"cuda/multiply/dot_merge.cu", {0}},
        {"cuda/multiply/frontier.cu", {0}},
        {"cuda/multiply/frontier.cu", {[FRONTIER_ACCUMULATES] = 1}},
        {"cuda/multiply/pull_rows.cu", {0}},
        {"cuda/multiply/pull_tiles.cu", {[PULL_VALUES] = PULL_TILE_RUN}},
        {"cuda/multiply/pull_tiles.cu", {[PULL_VALUES] = PULL_TILE_RUN, [PULL_SCATTERED] = 1}},
        {"cuda/multiply/push.cu", {0}},
        {"cuda/multiply/push_block.cu", {DEVICE_BLOCK_PUSH_ITEMS}},
        {"cuda/multiply/row_bitmap.cu", {0}},
        {"cuda/multiply/row_hash.cu", {0}},
        {"cuda/multiply/row_warp.cu", {0}},
        {"cuda/multiply/sddmm.cu", {[SDDMM_RUN] = 1}},
        {"cuda/multiply/sddmm.cu", {[SDDMM_RUN] = size < 4 ? 4 : 16 / (int)size}},
        {"common/multiply/by_diagonal.c", {0}},
    };
    for (size_t k = 0; k < LENGTH(list); k++) {
        struct kernel kernel = sums;
        memcpy(kernel.constants, list[k].constants, sizeof kernel.constants);
        pack_generic(packing, list[k].file, kernel);
    }
    /* A lane takes one value of a row, or as many as one load of 16 bytes holds. */
    for (int variant = 0; variant < (size < 4 ? 2 : 4); variant++) {
        sums.constants[PULL_EMPTY_ROWS] = variant % 2;
        sums.constants[PULL_VALUES] = variant < 2 ? 1 : 16 / (int)size;
        pack_generic(packing, "cuda/multiply/sparse_dense.cu", sums);
    }
}

static void pack_product(struct packing *packing, const char *file, const char *label)
{
    pack_typed(packing, file, semiring(label), WITH_ALL | ONLY_IF_READ);
}

#define ARITHMETIC "plus.times.fp32", "plus.times.fp64", "plus.times.int64"
#define PATHS "min.plus.fp32", "min.plus.fp64", "min.plus.int32", "min.plus.int64"
#define SEARCHES "any.oneb.bool", "lor.oneb.bool", "any.secondi.int32", "any.secondi.int64"

static void list_typed_vector_products(struct packing *packing)
{
    FOR_TEXT(label, ARITHMETIC, PATHS, SEARCHES, "lor.land.bool", "plus.first.fp64",
             "plus.second.fp32", "plus.second.fp64", "max.second.fp64", "min.second.uint32",
             "min.second.int64", "min.second.uint64", "max.second.fp32", "plus.second.int64",
             "plus.second.uint64", "plus.first.fp32", "plus.first.int64", "min.secondi.int32")
        pack_product(packing, "cpu/multiply/pull.c", label);
    FOR_TEXT(label, ARITHMETIC, PATHS, SEARCHES, "lor.land.bool", "plus.first.fp32",
             "plus.first.fp64", "min.first.uint64", "bor.first.uint64", "plus.oneb.int32",
             "plus.oneb.int64", "max.first.fp64", "max.second.fp64", "min.secondi.int64") {
        pack_product(packing, "common/multiply/push.c", label);
        pack_product(packing, "cpu/multiply/push.c", label);
        pack_product(packing, "cpu/multiply/push_few.c", label);
    }
    FOR_TEXT(label, "plus.times.fp32", "plus.times.fp64", "plus.first.fp32", "plus.first.fp64",
             "min.plus.fp32", "min.plus.fp64")
        pack_product(packing, "cpu/multiply/push_in_order.c", label);
}

static void list_typed_matrix_products(struct packing *packing)
{
    FOR_TEXT(label, ARITHMETIC, "any.oneb.bool", "plus.oneb.int64", "plus.first.fp64",
             "plus.second.fp64")
        FOR_TEXT(file, "common/multiply/dot_dense.c", "cpu/multiply/row_bitmap.c",
                 "cpu/multiply/row_hash.c", "cpu/multiply/push_masked.c")
            pack_product(packing, file, label);
    FOR_TEXT(label, "plus.times.fp32", "plus.times.fp64")
        FOR_TEXT(file, "common/multiply/by_diagonal.c", "cpu/multiply/sddmm.c")
            pack_product(packing, file, label);
    FOR_TEXT(label, "plus.oneb.int32", "plus.oneb.int64", "plus.times.fp64")
        FOR_TEXT(file, "common/multiply/dot_search.c", "cpu/multiply/dot_hash.c",
                 "cpu/multiply/dot_merge.c")
            pack_product(packing, file, label);
    FOR_TEXT(label, "lor.oneb.bool", "max.second.fp64")
        pack_product(packing, "common/multiply/dot_dense.c", label);
    FOR_TEXT(label, "plus.times.fp32", "plus.times.fp64", "plus.second.fp64", "lor.oneb.bool") {
        struct kernel kernel = semiring(label);
        for (int run = 4; run <= 64 && run * (int)kernel.add->op->z->size <= HOST_DENSE_RUN_BYTES;
             run *= 2) {
            FOR_NUMBER(is_one_panel, 0, 1) {
                kernel.constants[PULL_VALUES] = run;
                kernel.constants[PULL_ONE_PANEL] = is_one_panel;
                pack_typed(packing, "cpu/multiply/sparse_dense.c", kernel, WITH_ALL | ONLY_IF_READ);
            }
        }
    }
}

static void list_typed_entrywise(struct packing *packing)
{
    FOR_NUMBER(code, TYPE_BOOL, TYPE_FP32, TYPE_FP64) { /* which stand for their sizes */
        struct matrix moved = {.type = &built_in_types[code]};
        struct kernel kernel = {.a = &moved, .b = &moved, .c = &moved, .casts = true};
        FOR_TEXT(file, "common/elementwise/union.c", "common/elementwise/update.c")
            pack_kernel(packing, file, &kernel, KERNEL_TYPED);
    }
    FOR_TEXT(type, "fp32", "fp64", "int32", "int64") {
        FOR_TEXT(name, "plus", "min") {
            struct kernel kernel = {.op.op = binary(name, type)};
            FOR_TEXT(file, "common/elementwise/union.c", "common/elementwise/update.c")
                pack_typed(packing, file, kernel, WITH_ALL);
            struct monoid of_a_build = monoid_for_folding(kernel.op.op);
            pack_typed(packing, "common/multiply/fold.c", (struct kernel){.add = &of_a_build},
                       WITH_A | WITH_C);
            kernel = (struct kernel){.add = built_in_monoid_of(kernel.op.op)};
            pack_typed(packing, "common/elementwise/reduce.c", kernel, WITH_A);
        }
    }
    FOR_TEXT(type, "fp32", "fp64")
        FOR_TEXT(file, "common/elementwise/intersect.c", "common/elementwise/kronecker.c")
            pack_typed(packing, file, (struct kernel){.op.op = binary("times", type)}, WITH_ALL);
    pack_typed(packing, "common/structure/offers.c",
               (struct kernel){.add = semiring("min.plus.fp64").add}, WITH_ALL);
    FOR_TEXT(name, "lor", "land")
        pack_typed(packing, "common/elementwise/reduce.c",
                   (struct kernel){.add = built_in_monoid_of(binary(name, "bool"))}, WITH_A);
    /* Runs cannot serve an operator that reads indices. */
    FOR_TEXT(label, "tril.int64", "triu.int64", "diag.int64", "offdiag.int64", "rowle.int64",
             "rowgt.int64", "colle.int64", "colgt.int64")
        pack_typed(packing, "common/elementwise/select.c",
                   (struct kernel){.op.op = built_in_labelled(HANDLE_INDEX_UNARY_OP, label)},
                   WITH_ALL | ONLY_IF_READ);
}

static void pack_blas(struct packing *packing, const char *file, int traits)
{
    pack_untyped(packing, file, (struct kernel){.constants[BLAS_TRAITS] = traits});
}

/* What iterative solvers do in double precision, and products in single precision. */
static void list_blas_for_cpu(struct packing *packing)
{
    enum { LOWER = READ_BELOW | READ_DIAGONAL, UPPER = READ_ABOVE | READ_DIAGONAL };
    FOR_NUMBER(reading, READ_ALL, READ_ALL | LINES_UNCACHED, READ_ALL | READ_TRANSPOSED,
               LOWER | READ_MIRRORED, UPPER | READ_MIRRORED, READ_ALL | LINES_FROM_ONE,
               UPPER | READ_MIRRORED | LINES_FROM_ONE, READ_DIAGONAL,
               READ_ALL | LINES_OF_COORDINATES)
        pack_blas(packing, "cpu/blas/product.c", NUMBERS_DOUBLE | reading);
    pack_blas(packing, "cpu/blas/product.c", NUMBERS_SINGLE | READ_ALL);
    FOR_NUMBER(reading, 0, READ_UNIT, LOWER, UPPER, READ_BELOW | READ_UNIT, UPPER | READ_TRANSPOSED,
               READ_BELOW | READ_UNIT | LINES_FROM_ONE, UPPER | LINES_FROM_ONE)
        pack_blas(packing, "cpu/blas/solve_rows.c", NUMBERS_DOUBLE | reading);
    pack_blas(packing, "cpu/blas/refill.c", NUMBERS_DOUBLE);
    pack_blas(packing, "common/blas/dense.c", NUMBERS_DOUBLE | READ_ALL);
    FOR_TEXT(label, "plus.times.fp32", "plus.times.fp64") {
        struct kernel kernel = semiring(label);
        kernel.constants[PULL_SCALED] = 1;
        pack_typed(packing, "cpu/multiply/pull.c", kernel, WITH_ALL);
    }
}

/* What stands in for cuSPARSE in single precision, for rows of 32 values or more. */
static void list_blas_for_gpu(struct packing *packing)
{
    pack_untyped(packing, "cuda/blas/guest.cu", (struct kernel){0});
    pack_blas(packing, "common/blas/dense.c", NUMBERS_SINGLE | READ_ALL);
    struct kernel scaled = semiring("plus.times.fp32");
    struct matrix sparse = {.type = scaled.op.op->z, .format = SPARSE};
    struct matrix dense = {.type = scaled.op.op->z, .format = FULL};
    scaled.a = &sparse;
    scaled.b = scaled.c = &dense;
    scaled.constants[PULL_VALUES] = 4;
    scaled.constants[PULL_SCALED] = 1;
    FOR_NUMBER(lanes, 8, 16, 32) {
        pack_untyped(
            packing, "cuda/blas/sampled.cu",
            (struct kernel){
                .constants = {
                    [SAMPLED_TRAITS] = NUMBERS_SINGLE, [SAMPLED_RUN] = 4, [SAMPLED_TEAM] = lanes}});
        FOR_NUMBER(has_empty_rows, 0, 1) {
            scaled.team = lanes;
            scaled.constants[PULL_EMPTY_ROWS] = has_empty_rows;
            pack_kernel(packing, "cuda/multiply/sparse_dense.cu", &scaled, KERNEL_FIXED);
        }
    }
}

void list_kernels(struct packing *packing)
{
    list_structural(packing);
    list_clouds(packing, 0);
    list_clouds(packing, CLOUD_FP64);
    list_umap(packing);
    (is_for_gpu(packing) ? list_blas_for_gpu : list_blas_for_cpu)(packing);
    list_graphs(packing);
    if (is_for_gpu(packing)) {
        list_generic_entrywise(packing);
        FOR_TEXT(label, "lor.land.bool", "plus.times.fp32", "plus.times.fp64")
            list_generic_sums(packing, semiring(label));
    } else {
        list_typed_vector_products(packing);
        list_typed_matrix_products(packing);
        list_typed_entrywise(packing);
    }
}
