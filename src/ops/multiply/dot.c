/* Masked products, as a dot product for each entry of the mask. See
 * jit_templates/common/multiply/dot.h. */
#include "common/multiply/dot.h"

#include "ops/multiply/methods.h"
#include "ops/parts.h"
#include "runtime/cpu/threads.h"

/* Times are an H200's, for the triangles of kron:22 by degree, or else shuffled. */
enum {
    DOT_DIRECT_WORK = 200,     /* steps of a search; 100 and 400 were within 2% */
    DOT_LEAST_GROUP = 4,       /* 16 was 9% slower */
    DOT_HELD_STREAM = 1 << 14, /* a longer partner would keep one team busy while the rest wait */
    DOT_MERGE_RATIO = 6,       /* at 1, merging is 1.5x faster than searching */
    DOT_LOOSE_PIECE = 2048,    /* long enough to repay the searches that find its ends */
    HOST_DOT_DIRECT_WORK = 48, /* a band of 17 a row: 87 ms, against 166 with 200 */
    HOST_DOT_TABLE_BITS = 1 << 23, /* 1 MB, about a core's second cache */
    HOST_DOT_HASH_SLICE = 2048,    /* pairs; a longer group holds its row again in each slice */
    DEVICE_DOT_PLACES = 4096,      /* shuffled: 79 ms, against 96 with 2048; 8192 gained 3% */
    DEVICE_DOT_PIECE = 1024,       /* shuffled: 79 ms, against 85 with 2048 */
};

static const struct step gpu_dot_merge = {"cuda/multiply/dot_merge.cu", "dot_merge", NULL};
static const struct step gpu_dot_hash = {"cuda/multiply/dot_hash.cu", "dot_hash", NULL};

struct dots {
    struct product *product;
    struct mask wanted;   /* the pairs of rows: a sparse pattern */
    struct matrix sums;   /* a bitmap list, with a slot for each */
    struct kernel kernel; /* on those */
};

struct mask wanted_by_mask(const struct product *product)
{
    const struct mask *mask = product->mask;
    struct matrix pattern = matrix_pattern(&mask->matrix);
    return (struct mask){matrix_masked(product->job, &pattern, mask->matrix.type ? mask : NULL),
                         false};
}

static void begin_dots(struct dots *dots, struct product *product, const struct matrix *a,
                       const struct matrix *b)
{
    struct job *job = product->job;
    dots->product = product;
    dots->wanted = wanted_by_mask(product);
    int64_t count = dots->wanted.matrix.slots;
    dots->sums = matrix_new_dense(job, matrix_shape(product_type(product), 1, count), BITMAP);
    dots->kernel = product_kernel(product, a, b, &dots->sums);
    dots->kernel.mask = &dots->wanted;
    dots->kernel.work =
        saturating_product(count, 1 + smaller(mean_row_length(a), mean_row_length(b)));
}

/* The mask's pattern with the sums as its values, less the pairs that had nothing in common. */
static struct matrix end_dots(const struct dots *dots)
{
    dots->product->mask_applied = true;
    return slot_list_placed(dots->product->job, &dots->sums, &dots->wanted.matrix);
}

struct matrix dot_with_dense(struct product *product, const struct matrix *a,
                             const struct matrix *b, bool b_turned, bool mask_turned)
{
    struct dots dots;
    begin_dots(&dots, product, a, b);
    struct dense_dot_arguments k = {b_turned ? b->width : 1, b_turned ? 1 : b->width, mask_turned};
    int lanes = team_for(product->job, mean_row_length(a) / 2);
    dots.kernel.team = lanes;
    dots.kernel.slice_length = product->job->side == HOST ? HOST_SLICE / 64 : 32 / lanes * 4;
    LAUNCH(product->job, dot_dense, &dots.kernel, dots.sums.slots, k);
    return end_dots(&dots);
}

static struct dot_strides strides_of(struct operand rows)
{
    int64_t width = rows.object->stored.width;
    return rows.transposed == rows.object->by_column ? (struct dot_strides){width, 1}
                                                     : (struct dot_strides){1, width};
}

struct matrix dot_small_operands(struct product *product, struct operand a, struct operand b)
{
    struct matrix shape = matrix_shape(product_type(product), operand_height(a), operand_width(b));
    struct matrix c = matrix_new_dense(product->job, shape, BITMAP);
    struct small_dot_arguments k = {strides_of(a), strides_of(operand_turned(b, true)),
                                    operand_width(a)};
    struct kernel kernel = product_kernel(product, &a.object->stored, &b.object->stored, &c);
    kernel.mask = product->mask;
    kernel.work = c.slots * k.inner_size;
    LAUNCH(product->job, dot_small, &kernel, c.slots, k);
    product->mask_applied = true;
    return c;
}

static struct dot_arguments plan_dots(const struct dots *dots)
{
    struct job *job = dots->product->job;
    int64_t owners = dots->kernel.a->row_count + dots->kernel.b->row_count;
    struct dot_arguments k = {.direct_work = DOT_DIRECT_WORK,
                              .least_group = DOT_LEAST_GROUP,
                              .held_piece = job->side == HOST ? INT32_MAX : DEVICE_DOT_PIECE,
                              .held_stream = DOT_HELD_STREAM,
                              .merge_ratio = DOT_MERGE_RATIO,
                              .loose_piece = DOT_LOOSE_PIECE};
    /* A tally for every row must not dwarf the mask. */
    bool holds = owners / 64 <= dots->sums.slots;
    if (holds && job->side == HOST && dots->sums.slots > HOST_SLICE)
        k.direct_work = HOST_DOT_DIRECT_WORK;
    if (is_forced(WEFT_STRATEGY_DOT_HASH)) {
        k.direct_work = 0;
        k.least_group = 1;
        k.held_stream = INT32_MAX;
        holds = true;
    } else if (is_forced(WEFT_STRATEGY_DOT_MERGE)) {
        k.direct_work = 0;
        k.merge_ratio = INT64_MAX;
        holds = false;
    } else if (is_forced(WEFT_STRATEGY_DOT_SEARCH)) {
        k.merge_ratio = 0;
        holds = false;
    }
    /* The queue numbers rows in 32 bits. */
    if (owners > UINT32_MAX)
        k.direct_work = INT64_MAX;
    else if (holds)
        k.tallies = job_write(job, job_filled(job, owners, sizeof(int64_t), 0));
    return k;
}

static void queue_deferred(const struct dots *dots, struct dot_arguments *k, int64_t deferred,
                           struct buffer **piece_starts)
{
    struct job *job = dots->product->job;
    struct matrix patterns[] = {matrix_pattern(dots->kernel.a), matrix_pattern(dots->kernel.b)};
    struct kernel kernel = {
        .a = &patterns[0], .b = &patterns[1], .mask = &dots->wanted, .work = 4 * dots->sums.slots};
    if (k->tallies) {
        int64_t owners = patterns[0].row_count + patterns[1].row_count;
        struct buffer *group_starts = job_new(job, owners + 1, sizeof(int64_t));
        k->group_starts = job_write(job, group_starts);
        LAUNCH(job, size_dot_groups, &kernel, owners, *k);
        k->held = job_scan_total(job, group_starts, owners);
    }
    k->loose = deferred - k->held;
    *piece_starts = job_new(job, k->loose + 1, sizeof(int64_t));
    k->piece_starts = job_write(job, *piece_starts);
    k->queue = job_write(job, job_new(job, deferred, sizeof(struct deferred_dot)));
    LAUNCH(job, queue_dots, &kernel, dots->sums.slots, *k);
}

static void hash_on_host(const struct dots *dots, struct dot_arguments k)
{
    struct job *job = dots->product->job;
    struct kernel kernel = dots->kernel;
    kernel.work = larger(kernel.work, saturating_product(k.held, DOT_DIRECT_WORK / 4));
    kernel.workers = threads_for(kernel.work);
    kernel.slice_length =
        smaller(HOST_DOT_HASH_SLICE, divide_up(k.held, 16 * (int64_t)kernel.workers));
    int64_t bits =
        smaller(HOST_DOT_TABLE_BITS, power_of_two_above(64 * smaller(kernel.work, INT32_MAX)));
    k.shift = larger(0, index_bits(kernel.a->width) - index_bits(bits));
    k.words = ((kernel.a->width >> k.shift) / 512 + 1) * 8;
    k.bits = job_write(job, job_filled(job, kernel.workers * k.words, sizeof(uint64_t), 0));
    k.ranks = job_write(job, job_new(job, kernel.workers * k.words, sizeof(uint32_t)));
    LAUNCH(job, dot_hash, &kernel, k.held, k);
}

static bool has_wide_columns(const struct kernel *kernel)
{
    return (matrix_layout(kernel->a, DEVICE) | matrix_layout(kernel->b, DEVICE)) & LAYOUT_WIDE;
}

static struct kernel hashing_kernel(const struct dots *dots)
{
    struct kernel kernel = dots->kernel;
    bool has_values = (kernel.a->type && !kernel.a->iso) || (kernel.b->type && !kernel.b->iso);
    kernel.constants[DOT_HASH_LANES] = DEVICE_DOT_HASH_LANES;
    kernel.constants[DOT_HASH_BATCH] = DEVICE_DOT_HASH_BATCH;
    bool keeps_slots = has_values || kernel.op.op->positional;
    bool wide = has_wide_columns(&kernel);
    kernel.constants[DOT_KEEPS_SLOTS] = keeps_slots;
    kernel.constants[DOT_WIDE_COLUMNS] = wide;
    kernel.shared_bytes = (size_t)DEVICE_DOT_PLACES * ((wide ? 8U : 4U) + (keeps_slots ? 2U : 0U));
    kernel.block_threads = DOT_HASH_THREADS;
    return kernel;
}

static struct kernel merging_kernel(const struct job *job, struct kernel kernel)
{
    kernel.constants[DOT_WIDE_COLUMNS] = job->side == DEVICE && has_wide_columns(&kernel);
    return kernel;
}

/* Long pairs are likely wherever there is much work. */
static void prepare_later_steps(const struct dots *dots)
{
    struct job *job = dots->product->job;
    if (job->side == HOST || dots->kernel.work < JIT_LAYOUT_WORK)
        return;
    struct kernel kernels[] = {hashing_kernel(dots), merging_kernel(job, dots->kernel)};
    launch_prepare(job, &gpu_dot_hash, &kernels[0]);
    launch_prepare(job, &gpu_dot_merge, &kernels[1]);
}

static void hash_on_device(const struct dots *dots, struct dot_arguments k)
{
    struct kernel kernel = hashing_kernel(dots);
    k.places = DEVICE_DOT_PLACES;
    kernel.slice_length =
        smaller(DOT_HASH_THREADS, larger(16, k.held / (DEVICE_SLICES_WANTED / 4)));
    LAUNCH(dots->product->job, gpu_dot_hash, &kernel, k.held, k);
}

static void multiply_loose(const struct dots *dots, struct dot_arguments k,
                           struct buffer *piece_starts, int64_t merged)
{
    struct job *job = dots->product->job;
    int64_t pieces = job_scan_total(job, piece_starts, k.loose);
    k.partials = job_write(job, job_new(job, pieces, dots->sums.type->size));
    k.partial_exists = job_write(job, job_new(job, pieces, 1));
    struct kernel kernel = dots->kernel;
    kernel.work = larger(kernel.work, saturating_product(pieces - k.loose, k.loose_piece));
    kernel.slice_length = 1;
    LAUNCH(job, dot_search_long, &kernel, merged < k.loose ? pieces : 0, k);

    struct kernel merging = merging_kernel(job, kernel);
    launch(job, job->side == HOST ? &dot_merge : &gpu_dot_merge, &merging, merged ? pieces : 0, &k,
           sizeof k);
    kernel.slice_length = 0;
    LAUNCH(job, fold_dot_pieces, &kernel, k.loose, k);
}

bool dot_sparse(struct matrix *c, struct product *product, const struct matrix *a,
                const struct matrix *b, struct dot_review review)
{
    struct job *job = product->job;
    struct dots dots;
    begin_dots(&dots, product, a, b);
    size_t scope = job_enter(job);
    struct dot_arguments k = plan_dots(&dots);
    struct buffer *totals = job_filled(job, DOT_TOTALS, sizeof(int64_t), 0);
    k.totals = job_write(job, totals);
    prepare_later_steps(&dots);
    struct kernel searching = dots.kernel;
    searching.slice_length =
        job->side == HOST ? HOST_SLICE / 8 : default_slice_length(DEVICE, dots.sums.slots / 8);
    LAUNCH(job, dot_search, &searching, dots.sums.slots, k);

    int64_t found[DOT_TOTALS] = {0};
    job_fetch(job, found, totals, 0, sizeof found);
    if (review.goes_on && !review.goes_on(review.context, found[DOT_DEFERRED_STEPS]))
        return false;
    int64_t deferred = job_ok(job) ? found[DOT_DEFERRED] : 0;
    dots.kernel.work = larger(dots.kernel.work, found[DOT_DEFERRED_STEPS]);
    struct buffer *piece_starts = NULL;
    if (deferred)
        queue_deferred(&dots, &k, deferred, &piece_starts);
    if (k.held && job->side == HOST)
        hash_on_host(&dots, k);
    else if (k.held)
        hash_on_device(&dots, k);
    if (k.loose)
        multiply_loose(&dots, k, piece_starts, job_fetch_count(job, totals, DOT_MERGED));
    job_leave(job, scope, NULL, 0);
    *c = end_dots(&dots);
    return true;
}
