/* What the GPU's tiled product keeps about a matrix between calls. It is held by the buffers that
 * it describes, so matrices with one pattern share it, and it goes when they change. */
#include "ops/multiply/pull_plans.h"

#include "ops/multiply/methods.h"

void find_row_heads(struct job *job, const struct matrix *a, struct pull_arguments *k)
{
    if (!job_ok(job))
        return;
    struct matrix starts = matrix_pattern(a);
    starts.format = SPARSE;
    starts.height = a->row_count;
    starts.rows = starts.columns = NULL;
    struct marking heads = {.words = job_adopt(job, buffer_recall(a->starts, DERIVED_ROW_HEADS)),
                            .ranks = job_adopt(job, buffer_recall(a->starts, DERIVED_HEAD_RANKS))};
    if (!heads.words || !heads.ranks) {
        heads = marking_new(job, a->slots);
        LAUNCH(job, mark_row_heads, &(struct kernel){.a = &starts}, a->slots, heads.marks);
        marking_rank(job, &heads);
    }
    struct buffer *filled = job_adopt(job, buffer_recall(a->starts, DERIVED_FILLED_ROWS));
    if (!filled && matrix_row_census(job, a).filled < a->row_count)
        filled = matrix_as(job, &starts, HYPERSPARSE).rows;
    k->heads = (struct marks){(uint32_t *)job_read(job, heads.words),
                              (int64_t *)job_read(job, heads.ranks)};
    k->filled_rows = job_read(job, filled);
    if (!job_ok(job))
        return;
    buffer_remember(a->starts, DERIVED_ROW_HEADS, heads.words);
    buffer_remember(a->starts, DERIVED_HEAD_RANKS, heads.ranks);
    buffer_remember(a->starts, DERIVED_FILLED_ROWS, filled);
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

/* A plan is a luxury, so it is made in a job of its own, whose failure is nobody else's. */
static void make_hot_plan(const struct matrix *given, int64_t capacity)
{
    struct job job;
    job_begin(&job, DEVICE);
    struct matrix a = matrix_pattern(given);
    struct hot_arguments k = {.hot_count = smaller(a.width, capacity),
                              .sampling = larger(1, a.slots / PULL_PLAN_SAMPLE)};
    struct buffer *hot = NULL;
    if (choose_hot_columns(&job, &a, &k, &hot) >= a.slots / 100 * PULL_HOT_PERCENT) {
        struct buffer *recoded = job_new(&job, a.slots, sizeof(uint32_t));
        k.recoded = job_write(&job, recoded);
        LAUNCH(&job, recode_columns, &(struct kernel){.a = &a}, a.slots, k);
        if (job_ok(&job)) {
            buffer_remember(a.columns, DERIVED_HOT_COLUMNS, hot);
            buffer_remember(a.columns, DERIVED_RECODED_COLUMNS, recoded);
        }
    }
    if (job_end(&job) != GrB_SUCCESS)
        error_clear();
}

bool use_hot_plan(struct job *job, struct matrix *a, struct pull_arguments *k, int64_t capacity)
{
    bool large = a->slots >= PULL_PLAN_MIN_ENTRIES || is_forced(WEFT_STRATEGY_PULL_TILES);
    if (!job_ok(job) || !large || capacity == 0 || needs_wide_columns(a->width) ||
        a->width > a->slots)
        return false;
    if (++a->columns->facts[FACT_USES] == UNKNOWN + PULL_PLAN_USES)
        make_hot_plan(a, capacity);
    struct buffer *hot = job_adopt(job, buffer_recall(a->columns, DERIVED_HOT_COLUMNS));
    struct buffer *recoded = job_adopt(job, buffer_recall(a->columns, DERIVED_RECODED_COLUMNS));
    if (!hot || !recoded || hot->bytes > bytes_for(capacity, sizeof(uint32_t)))
        return false;
    a->columns = recoded;
    a->wide = false;
    k->hot_columns = job_read(job, hot);
    k->hot_count = (int64_t)(hot->bytes / sizeof(uint32_t));
    return true;
}
