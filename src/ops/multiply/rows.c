/* The general product, a row at a time: survey, count, scan, fill. See
 * jit_templates/common/multiply/rows.h. Besides the result it needs a few words for each row, and
 * on the CPU one accumulator a thread. */
#include "common/multiply/rows.h"

#include "common/structure/transpose.h"
#include "ops/multiply/methods.h"
#include "ops/multiply/short_rows.h"
#include "runtime/cpu/threads.h"
#include "runtime/device.h"

/* A spread is the columns that a row spans for each of its products. */
enum {
    HOST_CACHED_SPAN = 1 << 20, /* sums that stay in a core's share of the caches */
    HOST_CACHED_SPREAD = 8192,  /* the summary skips 4096 columns at a step */
    HOST_SPREAD = 12,           /* beyond the caches, a thinner row is quicker in a table */
    DEVICE_SPREAD = 512,        /* urand:18, at 256: 10 ms by bitmap and 24 by table */
    DEVICE_LONE_ROW = 1 << 14,  /* entries of A that one block walks in a few milliseconds */
    DEVICE_LONE_ROW_COST = 256, /* products sorted in the time that it takes for each */
    DEVICE_UNFIT_SPREAD = 4096, /* a thinner row would spend its time clearing windows */
};

static const struct step gpu_bitmap_steps[] = {
    {"cuda/multiply/row_bitmap.cu", "row_bitmap_count", NULL},
    {"cuda/multiply/row_bitmap.cu", "row_bitmap_fill", NULL}};
static const struct step gpu_hash_steps[] = {{"cuda/multiply/row_hash.cu", "row_hash_count", NULL},
                                             {"cuda/multiply/row_hash.cu", "row_hash_fill", NULL}};

enum phase { COUNT, FILL };

/* A block's shape for each bin on the GPU. */
static const struct {
    int threads;
    int capacity;      /* columns of the bitmap, or places of the table */
    int shared_values; /* a longer row is summed in global memory */
} block_shapes[BIN_ONE_WARP] = {
    [BIN_BITMAP_HUGE_WIDE] = {1024, ROW_WIDE_SPAN, ROW_WIDE_SPAN},
    [BIN_BITMAP_HUGE_NARROW] = {1024, ROW_NARROW_SPAN, ROW_NARROW_SPAN},
    [BIN_BITMAP_LONG_WIDE] = {512, ROW_WIDE_SPAN, 8192},
    [BIN_BITMAP_LONG_NARROW] = {512, ROW_NARROW_SPAN, 8192},
    [BIN_BITMAP_SHORT_WIDE] = {256, ROW_WIDE_SPAN, 1024},
    [BIN_BITMAP_SHORT_NARROW] = {64, ROW_NARROW_SPAN, 256},
    [BIN_HASH_LARGE] = {512, 2 * ROW_HASH_LARGE, ROW_HASH_LARGE},
    [BIN_HASH_MEDIUM] = {64, 2 * ROW_HASH_MEDIUM, ROW_HASH_MEDIUM},
};

struct rows {
    const struct product *product;
    struct kernel kernel;
    struct rows_arguments k;
    struct matrix c;
    struct buffer *products;
    struct sortable queue; /* the rows, with their bins as keys */
    struct buffer *maxima;
};

static struct rows_arguments binning_rules(enum side side)
{
    struct rows_arguments k = {.cached_span = HOST_CACHED_SPAN,
                               .cached_spread = HOST_CACHED_SPREAD,
                               .spread = HOST_SPREAD,
                               .hash_products = INT64_MAX};
    if (side == DEVICE)
        k = (struct rows_arguments){.cached_span = ROW_WIDE_SPAN,
                                    .cached_spread = DEVICE_SPREAD,
                                    .spread = DEVICE_SPREAD / 4,
                                    .unfit_spread = DEVICE_UNFIT_SPREAD,
                                    .hash_products = ROW_HASH_LARGE};
    if (is_forced(WEFT_STRATEGY_ROW_HASH)) {
        k.cached_spread = k.spread = 0;
    } else if (is_forced(WEFT_STRATEGY_ROW_BITMAP)) {
        k.cached_span = 16 * (int64_t)HOST_CACHED_SPAN;
        k.cached_spread = INT64_MAX;
    }
    return k;
}

static void survey(struct rows *rows, int64_t longest)
{
    struct job *job = rows->product->job;
    const struct matrix *a = rows->kernel.a;
    struct rows_arguments *k = &rows->k;
    int64_t count = a->row_count;
    rows->products = job_new(job, count + 1, sizeof(int64_t));
    rows->queue = (struct sortable){job_new(job, count, sizeof(uint32_t)), NULL, count,
                                    sizeof(uint32_t), sizeof(uint32_t)};
    if (job->side == DEVICE)
        rows->queue.payloads = job_new(job, count, sizeof(uint32_t));
    else
        rows->maxima = job_filled(job, ROW_MAXIMA, sizeof(int64_t), 0);
    *k = binning_rules(job->side);
    k->longest_row = longest;
    k->products = job_write(job, rows->products);
    k->firsts = job_write(job, job_new(job, count, sizeof(int64_t)));
    k->spans = job_write(job, job_new(job, count, sizeof(int64_t)));
    k->bins = job_write(job, rows->queue.keys);
    k->queue = job_write(job, rows->queue.payloads);
    k->maxima = job_write(job, rows->maxima);
    struct matrix patterns[] = {matrix_pattern(a), matrix_pattern(rows->kernel.b),
                                matrix_pattern(&rows->c)};
    struct kernel kernel = {.a = &patterns[0],
                            .b = &patterns[1],
                            .c = &patterns[2],
                            .work = 4 * (a->slots + count),
                            .slice_length = job->side == HOST ? HOST_SLICE / 32 : 2};
    LAUNCH(job, survey_rows, &kernel, count, *k);
}

static void allocate_result(struct rows *rows)
{
    struct job *job = rows->product->job;
    matrix_allocate_entries(job, &rows->c, job_scan_total(job, rows->c.starts, rows->c.row_count));
}

/* Each thread's scratch for one kind of accumulator; none if no row uses it. */
static struct rows_arguments with_scratch(const struct rows *rows, int64_t capacity, int64_t words)
{
    struct job *job = rows->product->job;
    int64_t workers = rows->kernel.workers;
    struct rows_arguments k = rows->k;
    k.capacity = capacity;
    if (capacity) {
        k.words = job_write(
            job, job_filled(job, saturating_product(workers, words), sizeof(uint64_t), 0));
        k.sums =
            job_write(job, job_new(job, saturating_product(workers, capacity), rows->c.type->size));
    }
    return k;
}

static void multiply_on_host(struct rows *rows)
{
    struct job *job = rows->product->job;
    struct kernel *kernel = &rows->kernel;
    int64_t products = job_scan_total(job, rows->products, rows->c.row_count);
    int64_t span = divide_up(job_fetch_count(job, rows->maxima, MOST_BITMAP_SPAN), 64) * 64;
    int64_t hashed = job_fetch_count(job, rows->maxima, MOST_HASH_PRODUCTS);
    kernel->work = larger(1, products);
    kernel->workers = threads_for(products);
    struct rows_arguments bitmap = with_scratch(rows, span, span / 32);
    int64_t places = hashed ? power_of_two_above(2 * hashed) : 0;
    struct rows_arguments hash = with_scratch(rows, places, 2 * places);
    if (rows->product->add->neutral)
        LAUNCH(job, clear_sums, kernel, kernel->workers * span, bitmap);

    kernel->slice_length = 4 * HOST_SLICE;
    LAUNCH(job, row_bitmap_count, kernel, span ? products : 0, bitmap);
    LAUNCH(job, row_hash_count, kernel, places ? products : 0, hash);
    allocate_result(rows);
    LAUNCH(job, row_bitmap_fill, kernel, span ? products : 0, bitmap);
    LAUNCH(job, row_hash_fill, kernel, places ? products : 0, hash);
}

/* Sorts the rows by bin, and finds where each bin starts. */
static void sort_into_bins(struct rows *rows, int64_t starts[ROW_BINS + 1])
{
    struct job *job = rows->product->job;
    job_sort(job, &rows->queue, 0, index_bits(ROW_BINS));
    rows->k.queue = job_write(job, rows->queue.payloads);
    struct matrix bins =
        matrix_new_sparse(job, matrix_shape(NULL, ROW_BINS, 1),
                          &(struct matrix){.format = SPARSE, .row_count = ROW_BINS});
    bins.slots = rows->queue.count;
    struct transpose_arguments k = {.keys = job_write(job, rows->queue.keys)};
    LAUNCH(job, starts_from_keys, &(struct kernel){.c = &bins}, ROW_BINS + 1, k);
    job_fetch(job, starts, bins.starts, 0, (ROW_BINS + 1) * sizeof *starts);
}

static void launch_bin(const struct rows *rows, enum phase phase, int bin, const int64_t *starts)
{
    bool is_bitmap = bin <= BIN_BITMAP_SHORT_NARROW;
    struct rows_arguments k = rows->k;
    k.queue += starts[bin];
    k.capacity = block_shapes[bin].capacity;
    size_t bytes = is_bitmap ? (size_t)k.capacity / 8 : (size_t)k.capacity * sizeof(uint32_t);
    if (phase == FILL) {
        size_t size = rows->c.type->size;
        bytes += is_bitmap ? bytes / 4 : bytes / 2;
        size_t room = device_facts()->shared_bytes - 1024 - bytes;
        k.shared_values = smaller(block_shapes[bin].shared_values, (int64_t)(room / size) / 4 * 4);
        bytes += (size_t)k.shared_values * size;
    }
    struct kernel kernel = rows->kernel;
    kernel.block_threads = block_shapes[bin].threads;
    kernel.shared_bytes = bytes;
    LAUNCH(rows->product->job, (is_bitmap ? gpu_bitmap_steps : gpu_hash_steps)[phase], &kernel,
           starts[bin + 1] - starts[bin], k);
}

static int64_t estimated_work(const struct matrix *a, const struct matrix *b)
{
    return saturating_product(a->slots, 1 + mean_row_length(b));
}

static bool multiply_on_device(struct rows *rows)
{
    struct job *job = rows->product->job;
    int64_t starts[ROW_BINS + 1] = {0};
    const struct matrix *b = rows->kernel.b;
    rows->kernel.team = team_for(job, larger(4, mean_row_length(b)));
    rows->kernel.work = estimated_work(rows->kernel.a, b);
    rows->kernel.slice_length = 1;
    if (is_forced(WEFT_STRATEGY_AUTO))
        stage_short_rows(job, rows->kernel, &rows->k);
    sort_into_bins(rows, starts);
    if (!job_ok(job) || starts[BIN_UNFIT + 1] > starts[BIN_UNFIT])
        return false;
    if (starts[BIN_ONE_WARP] > starts[BIN_HASH_LARGE])
        launch_prepare(job, gpu_hash_steps, &rows->kernel);
    for (int bin = 0; bin < BIN_ONE_WARP; bin++)
        launch_bin(rows, COUNT, bin, starts);
    allocate_result(rows);
    for (int bin = 0; bin < BIN_ONE_WARP; bin++)
        launch_bin(rows, FILL, bin, starts);
    place_short_rows(job, &rows->kernel, rows->k, starts + BIN_ONE_WARP);
    return true;
}

/* One block walks a row of A, so a row that is much of the whole product keeps the rest waiting. */
static bool suits_device(const struct product *product, const struct matrix *a,
                         const struct matrix *b)
{
    if (!may_use_atomics(product) || b->width > INT32_MAX || a->row_count > INT32_MAX)
        return false;
    if (settings.strategy != WEFT_STRATEGY_AUTO || a->slots <= DEVICE_LONE_ROW)
        return true;
    int64_t longest = matrix_row_census(product->job, a).longest;
    return longest <= larger(DEVICE_LONE_ROW, estimated_work(a, b) / DEVICE_LONE_ROW_COST);
}

bool multiply_by_rows(struct matrix *c, struct product *product, const struct matrix *a,
                      const struct matrix *b, int64_t longest)
{
    struct job *job = product->job;
    struct matrix shape = matrix_shape(product_type(product), a->height, b->width);
    if (job->side == DEVICE && !suits_device(product, a, b))
        return false;
    if (a->slots == 0) {
        *c = matrix_empty(job, shape);
        return true;
    }
    size_t scope = job_enter(job);
    struct rows rows = {.product = product, .c = matrix_new_sparse(job, shape, a)};
    rows.kernel = product_kernel(product, a, b, &rows.c);
    survey(&rows, longest);
    bool done = true;
    if (job->side == HOST)
        multiply_on_host(&rows);
    else
        done = multiply_on_device(&rows);
    *c = matrix_leave(job, scope, rows.c);
    return done;
}
