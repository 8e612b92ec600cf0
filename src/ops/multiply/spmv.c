/* SpMV: A times a dense vector. */
#include "ops/multiply/pull.h"
#include "ops/parts.h"

/* Times are an H200's, for kron:22 in fp32 unless they say otherwise. */
enum {
    PULL_SHORT_ROW = 64,              /* no team falls far behind on rows this short */
    PULL_TILES_MIN_ENTRIES = 1 << 20, /* below this, two more launches outweigh the gain */
    PULL_ROW_BATCH = 4,               /* loads in flight for a lane */
    PULL_ROW_MOST_BATCH = 8,          /* lap3d:160, fp64: 0.36 ms as 4 lanes of 7; 0.40 as 8 of 4 */
    HOST_PULL_SHARES = 8,  /* in a task; the search for its first row costs a tenth of one */
    HOST_PULL_TASKS = 256, /* wanted before a task takes a second share */
};

static const struct step gpu_pull_rows = {"cuda/multiply/pull_rows.cu", "pull_rows", NULL};

static void pull_on_host(const struct product *product, struct kernel kernel)
{
    if (multiply_by_diagonals(product, kernel) || multiply_by_bundles(product, kernel))
        return;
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

/* That of the SpMV that this is a band of, or NULL. */
static const struct dense_cutting *cutting_of_whole(const struct product *product)
{
    return product->cutting && product->cutting->is_spmv ? product->cutting : NULL;
}

static void choose_teams(const struct product *product, struct kernel *kernel)
{
    struct job *job = product->job;
    bool stops_early = monoid_stops_early(product->add);
    int64_t batch = stops_early ? 2 : PULL_ROW_BATCH;
    int lanes = device_team_for(divide_up(mean_row_length(kernel->a), batch));
    if (stops_early && kernel->mask) {
        lanes = (int)smaller(lanes, 2);
    } else if (!stops_early && fits_batch_to_rows(product, kernel->a)) {
        int64_t longest = census_of(job, kernel->a).longest;
        lanes = device_team_for(divide_up(longest, PULL_ROW_MOST_BATCH));
        batch = larger(batch, smaller(PULL_ROW_MOST_BATCH, divide_up(longest, lanes)));
    }
    kernel->team = cutting_of_whole(product) ? product->cutting->lanes : lanes;
    kernel->batch = (int)batch;
}

void spmv_by_rows(const struct product *product, struct kernel kernel, int64_t first, int64_t end)
{
    choose_teams(product, &kernel);
    kernel.work = saturating_sum(kernel.a->slots, kernel.a->row_count);
    int64_t rows = end - first;
    kernel.slice_length =
        larger(WARP / kernel.team, smaller(WARP, power_of_two_above(rows / DEVICE_SLICES_WANTED)));
    struct pull_arguments k = arguments_for(product, 0);
    k.first_row = first;
    LAUNCH(product->job, gpu_pull_rows, &kernel, rows, k);
}

/* Tiles balance any rows, but read every entry: they can neither skip a row nor stop early. */
static bool device_prefers_tiles(const struct product *product, const struct matrix *a)
{
    struct job *job = product->job;
    if (is_forced(WEFT_STRATEGY_PULL_ROWS) || !is_aligned(job, a->columns) ||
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

static bool prefers_tiles(const struct product *product, const struct matrix *a)
{
    if (cutting_of_whole(product))
        return product->cutting->share_length > 0;
    return product->job->side == DEVICE && device_prefers_tiles(product, a);
}

static void pull(const struct product *product, struct kernel kernel, bool tiles)
{
    kernel.work = saturating_sum(kernel.a->slots, kernel.a->row_count);
    if (product->job->side == HOST)
        pull_on_host(product, kernel);
    else if (tiles && cutting_of_whole(product))
        spmv_band_by_tiles(product, kernel);
    else if (tiles)
        spmv_by_tiles(product, kernel);
    else
        spmv_by_rows(product, kernel, 0, kernel.a->row_count);
}

void spmv_into(const struct product *product, struct kernel kernel)
{
    pull(product, kernel, prefers_tiles(product, kernel.a));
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

/* A row with the list's entries at the indices of hypersparse A's rows. */
static struct matrix at_stored_rows(struct job *job, const struct matrix *list,
                                    const struct matrix *a)
{
    struct matrix rows = matrix_row_list(job, a);
    struct matrix placed = slot_list_placed(job, list, &rows);
    return matrix_spread(job, &placed, &(struct region){indices_all(1), indices_all(a->height)});
}

static struct matrix with_rows_at_hand(struct job *job, const struct matrix *a)
{
    bool fills = a->format == HYPERSPARSE && a->height / SPARSE_ROWS_PER_ENTRY <= a->row_count;
    return fills ? matrix_as(job, a, SPARSE) : *a;
}

struct dense_cutting spmv_cutting(const struct product *product, const struct matrix *given)
{
    if (device_prefers_tiles(product, given))
        return tiles_cutting(product->job, given);
    struct matrix a = matrix_pattern(given);
    a = with_rows_at_hand(product->job, &a);
    struct kernel kernel = {.a = &a, .mask = product->mask};
    choose_teams(product, &kernel);
    return (struct dense_cutting){.is_spmv = true, .lanes = kernel.team};
}

struct matrix pull_vector(struct product *product, const struct matrix *given,
                          const struct matrix *b)
{
    struct job *job = product->job;
    if (only_counts(product, given, b))
        return count_rows(product, given);
    bool tiles = prefers_tiles(product, given);
    struct matrix a = tiles ? matrix_as_sparse(job, given) : *given;
    a = with_rows_at_hand(job, &a);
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
    c = matrix_transpose(job, &c);
    return a.row_count == a.height ? c : at_stored_rows(job, &c, &a);
}
