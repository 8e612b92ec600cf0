/* SpMV on the GPU in tiles of equal entries, whatever the rows. */
#include "GraphBLAS.h"
#include "ops/multiply/plans.h"
#include "ops/multiply/pull.h"
#include "runtime/device.h"

/* Times are an H200's, for kron:22 in fp32 unless they say otherwise. */
enum {
    PULL_PLAN_MIN_ENTRIES = 1 << 23, /* fewer do not repay filling every block's shared memory */
    PULL_PLAN_SAMPLE = 1 << 24,      /* entries counted to find the hot columns */
    PULL_HOT_BYTES = 195 << 10,      /* 100 KB was 4% slower */
    PULL_HOT_PERCENT = 25,           /* of the entries, for a plan to be kept */
};

static const struct step gpu_pull_tiles = {"cuda/multiply/pull_tiles.cu", "pull_tiles", NULL};
static const struct step gpu_join_carries = {"cuda/multiply/pull_tiles.cu", "join_pulled_carries",
                                             NULL};
static const struct step gpu_fold_carries = {"cuda/multiply/pull_tiles.cu", "fold_pulled_carries",
                                             NULL};
static const struct step gpu_gather_hot = {"cuda/multiply/pull_hot_tiles.cu", "gather_hot", NULL};
static const struct step gpu_pull_hot_tiles = {"cuda/multiply/pull_hot_tiles.cu", "pull_hot_tiles",
                                               NULL};

static void find_row_heads(struct job *job, const struct matrix *a, struct pull_arguments *k)
{
    if (!job_ok(job))
        return;
    struct matrix starts = starts_of(a);
    struct marking heads = {.words = job_adopt(job, buffer_recall(a->starts, DERIVED_ROW_HEADS)),
                            .ranks = job_adopt(job, buffer_recall(a->starts, DERIVED_HEAD_RANKS))};
    if (!heads.words || !heads.ranks) {
        heads = marking_new(job, a->slots);
        LAUNCH(job, mark_row_heads, &(struct kernel){.a = &starts}, a->slots, heads.marks);
        marking_rank(job, &heads);
    }
    k->heads = (struct marks){(uint32_t *)job_read(job, heads.words),
                              (int64_t *)job_read(job, heads.ranks)};
    if (!job_ok(job))
        return;
    buffer_remember(a->starts, DERIVED_ROW_HEADS, heads.words);
    buffer_remember(a->starts, DERIVED_HEAD_RANKS, heads.ranks);
}

/* The shared memory for each hot column: a value of B as the multiply takes it, and a flag. It is 0
 * if no values are gathered. */
static size_t hot_size(const struct kernel *kernel)
{
    if (!kernel->b->type || kernel->b->iso)
        return 0;
    return op_type_of_b(kernel->op)->size + 1;
}

static int64_t hot_capacity(const struct kernel *kernel)
{
    int64_t room = smaller(PULL_HOT_BYTES, (int64_t)device_facts()->shared_bytes);
    return hot_size(kernel) ? room / (int64_t)hot_size(kernel) : 0;
}

/* Returns the entries in the hot columns, as estimated from a sample. */
static int64_t choose_hot_columns(struct job *job, const struct matrix *a, struct hot_arguments *k,
                                  struct buffer **hot)
{
    struct kernel kernel = {.a = a, .work = a->slots};
    struct buffer *counts = job_filled(job, a->width + 1, sizeof(int64_t), 0);
    struct sortable items = {job_new(job, a->width, sizeof(uint32_t)),
                             job_new(job, a->width, sizeof(uint32_t)), a->width, sizeof(uint32_t),
                             sizeof(uint32_t)};
    k->counts = job_write(job, counts);
    k->keys = job_write(job, items.keys);
    k->columns = job_write(job, items.payloads);
    LAUNCH(job, count_columns, &kernel, a->slots, *k);
    LAUNCH(job, key_columns, &kernel, a->width, *k);
    job_sort(job, &items, 0, index_bits(HOT_COUNT_MAX));
    k->keys = job_write(job, items.keys);
    k->columns = job_write(job, items.payloads);
    LAUNCH(job, code_columns, &kernel, a->width, *k);
    *hot = job_new(job, k->hot_count, sizeof(uint32_t));
    job_copy(job, *hot, 0, items.payloads, 0, bytes_for(k->hot_count, sizeof(uint32_t)));
    return job_fetch_count(job, counts, a->width);
}

enum { HOT_COLUMNS, RECODED_COLUMNS };

static void make_hot_plan(struct job *job, struct plan *plan, const struct kernel *kernel)
{
    struct matrix a = matrix_pattern(kernel->a);
    struct hot_arguments k = {.hot_count = smaller(a.width, hot_capacity(kernel)),
                              .sampling = larger(1, a.slots / PULL_PLAN_SAMPLE)};
    struct buffer *hot = NULL;
    if (choose_hot_columns(job, &a, &k, &hot) < a.slots / 100 * PULL_HOT_PERCENT)
        return;
    struct buffer *recoded = job_new(job, a.slots, sizeof(uint32_t));
    k.recoded = job_write(job, recoded);
    LAUNCH(job, recode_columns, &(struct kernel){.a = &a}, a.slots, k);
    *plan = (struct plan){.parts = {[HOT_COLUMNS] = hot, [RECODED_COLUMNS] = recoded}};
}

/* The columns that have most entries are numbered apart, so that B's values there can be kept in
 * shared memory. The plan costs a few products, and saves a third of each. */
static const struct plan_kind hot_columns_plan = {PLAN_HOT_COLUMNS, .uses = 4, make_hot_plan};

/* False if A has no such plan. */
static bool pull_hot_tiles(struct job *job, struct kernel kernel, struct pull_arguments k)
{
    struct matrix a = *kernel.a;
    struct plan plan;
    bool large = a.slots >= PULL_PLAN_MIN_ENTRIES || is_forced(WEFT_STRATEGY_PULL_TILES);
    int64_t capacity = hot_capacity(&kernel);
    if (!large || capacity == 0 || needs_wide_columns(a.width) || a.width > a.slots ||
        !plan_find(job, &plan, &hot_columns_plan, &kernel))
        return false;
    k.hot_count = (int64_t)(plan.parts[HOT_COLUMNS]->bytes / sizeof(uint32_t));
    a.columns = plan.parts[RECODED_COLUMNS];
    a.wide = false;
    kernel.a = &a;
    kernel.needs_types = true;
    if (k.hot_count > capacity || !launch_is_ready(job, &gpu_pull_hot_tiles, &kernel))
        return false;
    k.hot_columns = job_read(job, plan.parts[HOT_COLUMNS]);
    size_t size = hot_size(&kernel) - 1;
    k.hot_values = job_write(job, job_new(job, k.hot_count, size));
    k.hot_exists = job_write(job, job_new(job, k.hot_count, 1));
    kernel.slice_length = WARP;
    LAUNCH(job, gpu_gather_hot, &kernel, k.hot_count, k);
    kernel.slice_length = 1;
    kernel.block_threads = HOT_TILES_THREADS;
    kernel.shared_bytes = (size_t)k.hot_count * (size + (kernel.b->format == BITMAP));
    LAUNCH(job, gpu_pull_hot_tiles, &kernel, device_facts()->processors, k);
    return true;
}

struct dense_cutting tiles_cutting(struct job *job, const struct matrix *a)
{
    bool large = a->slots / PULL_TILE_SHARE >= DEVICE_SLICES_WANTED;
    return (struct dense_cutting){.is_spmv = true,
                                  .share_length = large ? PULL_TILE_SHARE : WARP * PULL_TILE_RUN,
                                  .longest_row = census_of(job, a).longest};
}

static void pull_tiles(const struct product *product, struct kernel kernel,
                       struct dense_cutting cutting)
{
    struct job *job = product->job;
    const struct matrix *a = kernel.a;
    struct pull_arguments k = arguments_for(product, cutting.share_length);
    k.shares = divide_up(a->slots, k.share_length);
    allocate_unplanned_carries(product, &k, 1, cutting.longest_row);
    find_row_heads(job, a, &k);
    find_filled_rows(job, a, &k);
    job_fill(job, kernel.c->present, 0);
    kernel.constants[PULL_VALUES] = PULL_TILE_RUN;
    kernel.constants[PULL_SCATTERED] = !has_even_rows(job, a); /* unlike a mesh */
    kernel.slice_length = k.share_length;
    if (!pull_hot_tiles(job, kernel, k))
        LAUNCH(job, gpu_pull_tiles, &kernel, a->slots, k);
    kernel.slice_length = WARP;
    kernel.starts_early = true;
    LAUNCH(job, gpu_join_carries, &kernel, carry_groups(&k), k);
    bool scales_empty_rows = product->scaling && k.filled_rows && !k.scaling.beta_is_one;
    int64_t runs = scales_empty_rows ? divide_up(a->row_count, SCALED_ROWS_RUN) : 0;
    LAUNCH(job, gpu_fold_carries, &kernel, k.shares + runs, k);
}

void spmv_by_tiles(const struct product *product, struct kernel kernel)
{
    pull_tiles(product, kernel, tiles_cutting(product->job, kernel.a));
}

/* A's stored rows between two more, of so many copies of its first value in column 0. */
static struct matrix padded(struct job *job, const struct matrix *a, int64_t before, int64_t after)
{
    struct matrix c = *a;
    c.format = SPARSE;
    c.rows = NULL;
    c.height = c.row_count = a->row_count + 2;
    c.slots = c.entries = before + a->slots + after;

    const struct type *int64 = &built_in_types[TYPE_INT64];
    struct matrix starts = matrix_of_list(int64, a->starts, a->row_count + 1);
    struct matrix shift = matrix_of_value(job, int64, &before);
    starts =
        matrix_apply(job, &starts, (struct turned_op){.op = (struct op *)GrB_PLUS_INT64}, &shift);
    c.starts = job_filled(job, c.row_count + 1, int64->size, 0);
    job_copy(job, c.starts, int64->size, starts.values, 0, bytes_for(starts.slots, int64->size));
    job_copy(job, c.starts, bytes_for(c.row_count, int64->size),
             job_copy_in(job, &c.slots, int64->size), 0, int64->size);

    size_t size = matrix_column_size(a);
    c.columns = job_filled(job, c.slots, size, 0);
    job_copy(job, c.columns, bytes_for(before, size), a->columns, 0, bytes_for(a->slots, size));
    if (a->type && !a->iso) {
        struct matrix copies = matrix_of_slots(a->type, a->values, true, NULL, 1, c.slots);
        size = a->type->size;
        c.values = matrix_expand_iso(job, &copies).values;
        job_copy(job, c.values, bytes_for(before, size), a->values, 0, bytes_for(a->slots, size));
    }
    return c;
}

/* The band's entries must fall to the lanes and shares that they would in the whole, and its last
 * row must end where another begins. */
void spmv_band_by_tiles(const struct product *product, struct kernel kernel)
{
    struct job *job = product->job;
    struct dense_cutting cutting = *product->cutting;
    const struct matrix *c = kernel.c;
    int64_t shares = joins_carries(cutting.longest_row, cutting.share_length) ? CARRY_GROUP : 1;
    size_t scope = job_enter(job);
    struct matrix a = padded(job, kernel.a, cutting.first_place % (shares * cutting.share_length),
                             cutting.is_followed);
    struct matrix sums = dense_result(job, c->type, &a, 1, c->format == FULL);
    kernel.a = &a;
    kernel.c = &sums;
    pull_tiles(product, kernel, cutting);
    job_copy(job, c->values, 0, sums.values, c->type->size, bytes_for(c->slots, c->type->size));
    if (c->present)
        job_copy(job, c->present, 0, sums.present, 1, (size_t)c->slots);
    job_leave(job, scope, NULL, 0);
}
