/* Products with a dense right operand, where each entry of the result gathers its own terms. */
#include "ops/multiply/methods.h"
#include "ops/multiply/pull_plans.h"
#include "runtime/device.h"

static const struct step gpu_pull_rows = {"cuda/pull_rows.cu", "pull_rows", NULL};
static const struct step gpu_pull_tiles = {"cuda/pull_tiles.cu", "pull_tiles", NULL};
static const struct step gpu_join_carries = {"cuda/pull_tiles.cu", "join_pulled_carries", NULL};
static const struct step gpu_fold_carries = {"cuda/pull_tiles.cu", "fold_pulled_carries", NULL};
static const struct step gpu_gather_hot = {"cuda/pull_hot_tiles.cu", "gather_hot", NULL};
static const struct step gpu_pull_hot_tiles = {"cuda/pull_hot_tiles.cu", "pull_hot_tiles", NULL};
static const struct step gpu_sparse_dense = {"cuda/sparse_dense.cu", "sparse_dense", NULL};
static const struct step gpu_join_dense = {"cuda/sparse_dense.cu", "join_dense_carries", NULL};
static const struct step gpu_finish_dense = {"cuda/sparse_dense.cu", "finish_dense", NULL};

enum { VECTOR_BYTES = 16 };

static struct row_census census_of(struct job *job, const struct matrix *a)
{
    if (!matrix_is_dense(a))
        return matrix_row_census(job, a);
    return (struct row_census){a->format == FULL && a->width ? a->height : UNKNOWN, a->width};
}

bool has_even_rows(struct job *job, const struct matrix *a)
{
    return census_of(job, a).longest <= 3 * (mean_row_length(a) + 1) / 2;
}

/* A row for each stored row of A. */
static struct matrix dense_result(struct job *job, const struct type *type, const struct matrix *a,
                                  int64_t width, bool full)
{
    return matrix_new_dense(job, matrix_shape(type, a->row_count, width), full ? FULL : BITMAP);
}

/* Moves the rows of such a result to where A's are. */
static struct matrix on_rows_of(struct job *job, const struct matrix *result,
                                const struct matrix *a)
{
    if (a->row_count == a->height)
        return *result;
    if (a->row_count == 0)
        return matrix_empty(job, matrix_shape(result->type, a->height, result->width));
    struct matrix c = matrix_as_sparse(job, result);
    c.format = HYPERSPARSE;
    c.height = a->height;
    c.rows = a->rows;
    return c;
}

static struct pull_arguments arguments_for(const struct product *product, int64_t share_length)
{
    struct pull_arguments k = {.share_length = share_length};
    if (product->scaling)
        k.scaling = *product->scaling;
    return k;
}

static void allocate_carries(const struct product *product, const struct matrix *a,
                             struct pull_arguments *k, int64_t width)
{
    struct job *job = product->job;
    int64_t count = saturating_product(k->shares, width);
    k->carries = job_write(job, job_new(job, count, product_type(product)->size));
    k->carry_exists = job_write(job, job_new(job, count, 1));
    if (product->rounded_to)
        k->partial_sums = job_write(job, job_new(job, count, product_type(product)->size));
    k->joins_carries =
        job->side == DEVICE && census_of(job, a).longest / k->share_length >= DEVICE_JOINED_CARRIES;
}

/* For a kernel that has no plan to say which rows carry, and finds them itself. */
static void allocate_unplanned_carries(const struct product *product, const struct matrix *a,
                                       struct pull_arguments *k, int64_t width)
{
    k->carry_rows = job_write(product->job, job_new(product->job, k->shares, sizeof(int64_t)));
    allocate_carries(product, a, k, width);
}

struct pull_arguments share_rows(const struct product *product, const struct matrix *a,
                                 int64_t share_length, int64_t width)
{
    struct pull_arguments k = arguments_for(product, share_length);
    k.row_weight = 1;
    k.longest_whole = product->keeps_rows_whole ? INT64_MAX : share_length;
    k.shares = divide_up(saturating_sum(a->slots, a->row_count), share_length);
    if (census_of(product->job, a).longest > k.longest_whole)
        allocate_unplanned_carries(product, a, &k, width);
    return k;
}

static int64_t carry_groups(const struct pull_arguments *k)
{
    return k->joins_carries ? k->shares / CARRY_GROUP : 0;
}

static bool is_aligned(struct job *job, struct buffer *buffer)
{
    return !buffer || !buffer->lent[DEVICE] || (uintptr_t)job_read(job, buffer) % VECTOR_BYTES == 0;
}

static void pull_on_host(const struct product *product, struct kernel kernel)
{
    struct pull_arguments k = share_rows(product, kernel.a, HOST_SLICE, 1);
    kernel.slice_length = smaller(HOST_PULL_SHARES, 1 + k.shares / HOST_PULL_TASKS);
    LAUNCH(product->job, pull_rows, &kernel, k.shares, k);
    kernel.slice_length = 0;
    LAUNCH(product->job, fold_pulled_carries, &kernel, k.carries ? k.shares : 0, k);
}

/* Whether a product repays a kernel of its own, in which one batch of loads just covers a row. */
static bool fits_batch_to_rows(const struct product *product, const struct matrix *a)
{
    return a->slots >= PULL_TILES_MIN_ENTRIES && product_type(product)->size <= sizeof(double) &&
           has_even_rows(product->job, a);
}

static void choose_teams(const struct product *product, struct kernel *kernel)
{
    struct job *job = product->job;
    bool stops_early = monoid_stops_early(product->add);
    int64_t batch = stops_early ? 2 : PULL_ROW_BATCH;
    int lanes = team_for(job, divide_up(mean_row_length(kernel->a), batch));
    if (stops_early && kernel->mask) {
        lanes = (int)smaller(lanes, 2);
    } else if (!stops_early && fits_batch_to_rows(product, kernel->a)) {
        int64_t longest = census_of(job, kernel->a).longest;
        lanes = team_for(job, divide_up(longest, PULL_ROW_MOST_BATCH));
        batch = larger(batch, smaller(PULL_ROW_MOST_BATCH, divide_up(longest, lanes)));
    }
    kernel->team = lanes;
    kernel->batch = (int)batch;
}

static void pull_by_rows(const struct product *product, struct kernel kernel, int64_t first,
                         int64_t end)
{
    choose_teams(product, &kernel);
    int64_t rows = end - first;
    kernel.slice_length =
        larger(WARP / kernel.team, smaller(WARP, power_of_two_above(rows / DEVICE_SLICES_WANTED)));
    struct pull_arguments k = arguments_for(product, 0);
    k.first_row = first;
    LAUNCH(product->job, gpu_pull_rows, &kernel, rows, k);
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

static void pull_hot_tiles(struct job *job, struct kernel kernel, struct pull_arguments k)
{
    size_t size = hot_size(&kernel) - 1;
    k.hot_values = job_write(job, job_new(job, k.hot_count, size));
    k.hot_exists = job_write(job, job_new(job, k.hot_count, 1));
    kernel.slice_length = WARP;
    LAUNCH(job, gpu_gather_hot, &kernel, k.hot_count, k);
    kernel.slice_length = 1;
    kernel.block_threads = HOT_TILES_THREADS;
    kernel.shared_bytes = (size_t)k.hot_count * (size + (kernel.b->format == BITMAP));
    LAUNCH(job, gpu_pull_hot_tiles, &kernel, device_facts()->processors, k);
}

static void pull_by_tiles(const struct product *product, struct kernel kernel)
{
    struct job *job = product->job;
    const struct matrix *a = kernel.a;
    bool large = a->slots / PULL_TILE_SHARE >= DEVICE_SLICES_WANTED;
    struct pull_arguments k =
        arguments_for(product, large ? PULL_TILE_SHARE : WARP * PULL_TILE_RUN);
    k.shares = divide_up(a->slots, k.share_length);
    allocate_unplanned_carries(product, a, &k, 1);
    find_row_heads(job, a, &k);
    find_filled_rows(job, a, &k);
    job_fill(job, kernel.c->present, 0);
    kernel.constants[PULL_VALUES] = PULL_TILE_RUN;
    kernel.constants[PULL_SCATTERED] = !has_even_rows(job, a); /* unlike a mesh */
    kernel.slice_length = k.share_length;
    struct matrix hot = *a;
    struct kernel planned = kernel;
    planned.a = &hot;
    planned.needs_types = true;
    if (use_hot_plan(job, &hot, &k, hot_capacity(&kernel)) &&
        launch_is_ready(job, &gpu_pull_hot_tiles, &planned))
        pull_hot_tiles(job, planned, k);
    else
        LAUNCH(job, gpu_pull_tiles, &kernel, a->slots, k);
    kernel.slice_length = WARP;
    LAUNCH(job, gpu_join_carries, &kernel, carry_groups(&k), k);
    bool scales_empty_rows = product->scaling && k.filled_rows && !k.scaling.beta_is_one;
    int64_t runs = scales_empty_rows ? divide_up(a->row_count, SCALED_ROWS_RUN) : 0;
    LAUNCH(job, gpu_fold_carries, &kernel, k.shares + runs, k);
}

/* Tiles balance any rows, but read every entry: they can neither skip a row nor stop early. */
static bool prefers_tiles(const struct product *product, const struct matrix *a)
{
    struct job *job = product->job;
    if (job->side == HOST || is_forced(WEFT_STRATEGY_PULL_ROWS) || !is_aligned(job, a->columns) ||
        !is_aligned(job, a->values))
        return false;
    if (is_forced(WEFT_STRATEGY_PULL_TILES))
        return true;
    int64_t longest = census_of(job, a).longest;
    if (product->mask && monoid_stops_early(product->add))
        return false;
    if (longest <= PULL_SHORT_ROW && (product->mask || a->slots < PULL_TILES_MIN_ENTRIES))
        return false;
    bool fills_device = a->row_count >= DEVICE_SLICES_WANTED / 4 || longest <= PULL_TILE_SHARE / 2;
    /* Even rows go faster a team at a time if they are short, or have values to load. */
    size_t size = product_type(product)->size;
    bool suits_teams = matrix_is_dense(a) || product->mask || size >= (a->iso ? 8 : 4) ||
                       mean_row_length(a) <= PULL_TILE_RUN;
    return !fills_device || !has_even_rows(job, a) || !suits_teams;
}

static void pull(const struct product *product, struct kernel kernel, bool tiles)
{
    kernel.work = saturating_sum(kernel.a->slots, kernel.a->row_count);
    if (product->job->side == HOST)
        pull_on_host(product, kernel);
    else if (tiles)
        pull_by_tiles(product, kernel);
    else
        pull_by_rows(product, kernel, 0, kernel.a->row_count);
}

/* Whether each sum is just the length of its row, as when a program asks for a graph's degrees. */
static bool only_counts(const struct product *product, const struct matrix *a,
                        const struct matrix *b)
{
    const struct op *op = product->multiply.op;
    return product->add->sum == SUM_BY_ADD && op->handle.built_in && !op->reads_x && !op->reads_y &&
           !op->positional && b->format == FULL && a->format == SPARSE &&
           is_forced(WEFT_STRATEGY_AUTO);
}

static struct matrix count_rows(const struct product *product, const struct matrix *a)
{
    struct job *job = product->job;
    struct matrix starts = matrix_row_starts(a);
    struct matrix c = matrix_new_dense(job, matrix_shape(&built_in_types[TYPE_INT64], 1, a->height),
                                       census_of(job, a).filled == a->height ? FULL : BITMAP);
    LAUNCH_PLAIN(job, row_lengths, (&(struct kernel){.a = &starts, .c = &c}), a->height);
    return matrix_cast(job, &c, product_type(product));
}

struct matrix pull_vector(struct product *product, const struct matrix *given,
                          const struct matrix *b)
{
    struct job *job = product->job;
    if (only_counts(product, given, b))
        return count_rows(product, given);
    bool tiles = prefers_tiles(product, given);
    struct matrix a = tiles ? matrix_as_sparse(job, given) : *given;
    if (a.format == HYPERSPARSE && a.height / SPARSE_ROWS_PER_ENTRY <= a.row_count)
        a = matrix_as(job, &a, SPARSE);
    product->mask_applied = product->mask && !tiles;
    bool full =
        !product->mask_applied && b->format == FULL && census_of(job, &a).filled == a.row_count;
    struct matrix c = dense_result(job, product_type(product), &a, 1, full);
    struct kernel kernel = product_kernel(product, &a, b, &c);
    struct mask mask;
    if (product->mask_applied) {
        mask = *product->mask;
        if (a.row_count == a.height)
            mask.matrix = matrix_as_dense(job, &mask.matrix);
        kernel.mask = &mask;
    }
    pull(product, kernel, tiles);
    c = on_rows_of(job, &c, &a);
    return matrix_transpose(job, &c);
}

/* Eight fill a vector, but leave a narrow B a team of few lanes with few loads in flight: on
 * kron:20 by 32 columns, that was slower than fp32. A run must divide the width. */
static int64_t run_of_halves(int64_t width)
{
    return smaller(width >= 64 ? 8 : 4, larger(1, width & -width));
}

/* How many neighbouring values of B a lane takes. Each number is a kernel of its own, so on the CPU
 * only a product that outweighs a compile gets its exact width. */
static int64_t run_length(const struct product *product, const struct kernel *kernel)
{
    struct job *job = product->job;
    const struct matrix *b = kernel->b;
    int64_t size = (int64_t)product_type(product)->size;
    if (job->side == HOST) {
        int64_t run = larger(1, smaller(b->width, smaller(64, HOST_DENSE_RUN_BYTES / size)));
        return kernel->work >= HOST_DENSE_EXACT_WORK ? run : power_of_two_above(run + 1) / 2;
    }
    int64_t loaded = b->type ? (int64_t)b->type->size : size;
    if (b->type && is_half(b->type) && size == sizeof(float) && is_aligned(job, b->values))
        return run_of_halves(b->width);
    bool whole_vectors = loaded >= 4 && VECTOR_BYTES % loaded == 0 &&
                         b->width % (VECTOR_BYTES / loaded) == 0 && is_aligned(job, b->values) &&
                         is_aligned(job, kernel->c->values);
    return whole_vectors ? VECTOR_BYTES / loaded : 1;
}

static void pull_panels_on_host(const struct product *product, struct kernel kernel, int64_t panels)
{
    int64_t width = kernel.b->width;
    struct pull_arguments k = share_rows(product, kernel.a, HOST_DENSE_SHARE, width);
    kernel.constants[PULL_ONE_PANEL] = kernel.constants[PULL_VALUES] == width;
    kernel.slice_length = 1;
    LAUNCH(product->job, sparse_dense, &kernel, saturating_product(k.shares, panels), k);
    kernel.slice_length = 0;
    LAUNCH(product->job, fold_dense_carries, &kernel, k.carries ? k.shares * width : 0, k);
}

static void pull_panels_on_device(const struct product *product, struct kernel kernel,
                                  int64_t panels)
{
    struct job *job = product->job;
    const struct matrix *a = kernel.a;
    const struct matrix *b = kernel.b;
    if (b->type && !b->iso && bytes_for(b->width, b->type->size) > UINT32_MAX)
        job_fail(job, GrB_OUT_OF_MEMORY, "a row of a dense operand on the GPU must be under 4 GB");
    if (product->scaling && !product->scaling->beta_is_zero)
        kernel.constants[PULL_SCALED] = SCALED_WITH_BETA;
    if (multiply_stencil(product, kernel))
        return;
    struct pull_arguments k = arguments_for(product, 0);
    struct matrix filled = find_filled_rows(job, a, &k);
    kernel.a = &filled;
    kernel.constants[PULL_EMPTY_ROWS] = k.empty_count > 0;
    kernel.slice_length = WARP;
    int64_t longest = census_of(job, a).longest;
    list_empty_rows(job, &kernel, &k);
    choose_dense_shares(job, &kernel, &k, longest, panels);
    if (!job_ok(job))
        return;
    if (longest > k.longest_whole)
        allocate_carries(product, a, &k, b->width);

    kernel.slice_length = WARP / kernel.team;
    LAUNCH(job, gpu_sparse_dense, &kernel, saturating_product(k.shares, panels), k);
    kernel.slice_length = WARP;
    kernel.starts_early = k.shares > 0;
    int64_t runs = b->width / kernel.constants[PULL_VALUES];
    k.empty_batches = k.scaling.beta_is_one ? 0 : divide_up(k.empty_count, EMPTY_ROWS_BATCH);
    LAUNCH(job, gpu_join_dense, &kernel, carry_groups(&k) * runs, k);
    LAUNCH(job, gpu_finish_dense, &kernel, (k.empty_batches + (k.carries ? k.shares : 0)) * runs,
           k);
}

/* A team loads an entry of A for each lane at a time, so long rows repay more lanes than a narrow B
 * needs. A mesh finds most of B in the cache, and gains less. */
static int64_t fewest_lanes(struct job *job, const struct matrix *a)
{
    if (job->side == HOST)
        return 1;
    return smaller(mean_row_length(a) / DEVICE_DENSE_LANE_ENTRIES,
                   has_even_rows(job, a) ? DEVICE_EVEN_NARROW_LANES : DEVICE_NARROW_LANES);
}

static void pull_panels(const struct product *product, struct kernel kernel)
{
    int64_t width = kernel.b->width;
    kernel.work = saturating_product(kernel.a->slots + kernel.a->row_count, width);
    int64_t run = run_length(product, &kernel);
    int lanes =
        team_for(product->job, larger(fewest_lanes(product->job, kernel.a), divide_up(width, run)));
    kernel.team = lanes;
    kernel.constants[PULL_VALUES] = (int)run;
    kernel.needs_types |= product->job->side == DEVICE &&
                          (product->rounded_to || (kernel.b->type && is_half(kernel.b->type)));
    if (product->job->side == HOST)
        pull_panels_on_host(product, kernel, divide_up(width, run));
    else
        pull_panels_on_device(product, kernel, divide_up(width, run * lanes));
}

struct matrix sparse_times_dense(struct product *product, const struct matrix *given,
                                 const struct matrix *b)
{
    struct job *job = product->job;
    struct matrix a = *given;
    struct row_census census = matrix_row_census(job, &a);
    if (census.filled < a.row_count / SPARSE_ROWS_PER_ENTRY)
        a = matrix_as(job, &a, HYPERSPARSE);
    const struct type *type = product->rounded_to ? product->rounded_to : product_type(product);
    struct matrix c =
        dense_result(job, type, &a, b->width, b->format == FULL && census.filled == a.row_count);
    pull_panels(product, product_kernel(product, &a, b, &c));
    return on_rows_of(job, &c, &a);
}

void pull_into(const struct product *product, const struct matrix *a, const struct matrix *b,
               const struct matrix *c)
{
    struct kernel kernel = product_kernel(product, a, b, c);
    if (b->width == 1)
        pull(product, kernel, prefers_tiles(product, a));
    else
        pull_panels(product, kernel);
}

void pull_rows_into(const struct product *product, const struct matrix *a, const struct matrix *b,
                    const struct matrix *c, int64_t first, int64_t end)
{
    struct kernel kernel = product_kernel(product, a, b, c);
    kernel.work = a->slots;
    pull_by_rows(product, kernel, first, end);
}
