/* What the GPU's pulled products keep about a matrix between calls. It is held by the buffers that
 * it describes, so matrices with one pattern share it, and it goes when they change. */
#include "ops/multiply/pull_plans.h"

#include "ops/multiply/methods.h"

static const struct step gpu_plan_dense = {"cuda/sparse_dense.cu", "plan_dense", NULL};
static const struct step gpu_list_empty_rows = {"cuda/sparse_dense.cu", "list_empty_rows", NULL};

/* A's stored rows as all the rows of a matrix, which has only its starts. */
static struct matrix starts_of(const struct matrix *a)
{
    struct matrix starts = matrix_row_starts(a);
    starts.format = SPARSE;
    starts.height = a->row_count;
    starts.rows = NULL;
    return starts;
}

struct matrix find_filled_rows(struct job *job, const struct matrix *a, struct pull_arguments *k)
{
    int64_t count = matrix_row_census(job, a).filled;
    if (!job_ok(job) || count == a->row_count)
        return *a;
    struct matrix filled = starts_of(a);
    struct buffer *rows = job_adopt(job, buffer_recall(a->starts, DERIVED_FILLED_ROWS));
    struct buffer *starts = job_adopt(job, buffer_recall(a->starts, DERIVED_FILLED_STARTS));
    if (!rows || !starts) {
        filled = matrix_as(job, &filled, HYPERSPARSE);
        rows = filled.rows;
        starts = filled.starts;
    }
    k->filled_rows = job_read(job, rows);
    k->empty_count = a->row_count - count;
    if (!job_ok(job))
        return *a;
    buffer_remember(a->starts, DERIVED_FILLED_ROWS, rows);
    buffer_remember(a->starts, DERIVED_FILLED_STARTS, starts);
    filled = *a;
    filled.starts = starts;
    filled.row_count = count;
    return filled;
}

void list_empty_rows(struct job *job, const struct kernel *kernel, struct pull_arguments *k)
{
    if (!job_ok(job) || k->empty_count == 0)
        return;
    struct buffer *rows = job_adopt(job, buffer_recall(kernel->a->starts, DERIVED_EMPTY_ROWS));
    if (rows) {
        k->empty_rows = (int64_t *)job_read(job, rows);
        return;
    }
    rows = job_new(job, k->empty_count, sizeof(int64_t));
    k->empty_rows = job_write(job, rows);
    LAUNCH(job, gpu_list_empty_rows, kernel, k->empty_count, *k);
    if (job_ok(job))
        buffer_remember(kernel->a->starts, DERIVED_EMPTY_ROWS, rows);
}

/* Equal shares end together, so the GPU runs them in waves, and a last wave that is nearly empty
 * takes nearly as long as a full one. This length makes whole waves. */
static int64_t dense_share_length(const struct kernel *kernel, int64_t cost, int64_t panels)
{
    int lanes = kernel->team;
    int64_t blocks =
        DENSE_RESIDENT_BLOCKS(kernel->constants[PULL_SCALED] == SCALED_WITH_BETA, lanes,
                              kernel->c->type->size, kernel->constants[PULL_VALUES]);
    int64_t wave = DEVICE_DENSE_PROCESSORS * blocks * (WARP_KERNEL_THREADS / lanes);
    int64_t waves = divide_up(divide_up(cost, DEVICE_DENSE_LONGEST_SHARE) * panels, wave);
    int64_t shares = larger(1, waves * wave / panels);
    return larger(DEVICE_DENSE_SHORTEST_SHARE, divide_up(cost, shares));
}

/* One buffer holds the plan's arrays, end to end. */
static void point_into_plan(struct pull_arguments *k, void *plan)
{
    if (!plan)
        return;
    int64_t cuts = k->shares + 1;
    k->cuts = plan;
    k->carry_rows = (int64_t *)(k->cuts + cuts);
    k->carry_ends = k->carry_rows + cuts;
}

static void make_dense_plan(struct job *job, const struct kernel *kernel, struct pull_arguments *k)
{
    int64_t cuts = k->shares + 1;
    struct buffer *plan = job_new(job, 4 * cuts, sizeof(int64_t));
    point_into_plan(k, job_write(job, plan));
    LAUNCH(job, gpu_plan_dense, kernel, cuts, *k);
    if (!job_ok(job))
        return;
    plan->facts[FACT_SHARE_LENGTH] = k->share_length;
    buffer_remember(kernel->a->starts, DERIVED_DENSE_PLAN, plan);
}

/* A warp's teams and a block's warps wait for one another, so shares must cost more nearly the same
 * than on the host. The first plan is kept; a product that needs another makes it each time. */
static void plan_dense_shares(struct job *job, const struct kernel *kernel,
                              struct pull_arguments *k, int64_t panels)
{
    const struct matrix *a = kernel->a;
    k->row_weight = DEVICE_DENSE_ROW_WEIGHT;
    k->longest_whole = DEVICE_DENSE_WHOLE_ROW;
    int64_t cost = a->slots + a->row_count * k->row_weight;
    k->share_length = dense_share_length(kernel, cost, panels);
    k->shares = divide_up(cost, k->share_length);

    struct buffer *plan = job_adopt(job, buffer_recall(a->starts, DERIVED_DENSE_PLAN));
    if (plan && plan->facts[FACT_SHARE_LENGTH] == k->share_length)
        point_into_plan(k, (void *)job_read(job, plan));
    else
        make_dense_plan(job, kernel, k);
}

/* Short rows of like length need no plan and no carries, so a share can be just a few of them. Then
 * the teams that run together read neighbouring parts of A and, for a mesh, the same rows of B. */
void choose_dense_shares(struct job *job, const struct kernel *kernel, struct pull_arguments *k,
                         int64_t longest_row, int64_t panels)
{
    if (!job_ok(job))
        return;
    int64_t mean = mean_row_length(kernel->a) + 1;
    if (longest_row > smaller(DEVICE_ALIKE_LONGEST_ROW, DEVICE_ALIKE_SPREAD * mean)) {
        plan_dense_shares(job, kernel, k, panels);
        return;
    }
    int64_t entries =
        smaller((int64_t)DEVICE_ALIKE_LANE_SHARE * kernel->team, DEVICE_ALIKE_LONGEST_SHARE);
    k->longest_whole = longest_row;
    k->rows_in_share = larger(1, smaller(entries / mean, DEVICE_ALIKE_MOST_ROWS));
    k->shares = divide_up(kernel->a->row_count, k->rows_in_share);
}

void find_row_heads(struct job *job, const struct matrix *a, struct pull_arguments *k)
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
    job_end_optional(&job);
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
