/* SpMM: A times a dense matrix, a panel of its columns at a time. */
#include "ops/multiply/pull.h"

/* Times are an H200's in fp32, unless they say otherwise. */
enum {
    DEVICE_DENSE_PROCESSORS = 132,    /* an H100's; fixed, so that sums agree on any GPU */
    DEVICE_DENSE_SHORTEST_SHARE = 64, /* kron:12 by 32 columns: 26 us, against 35 with 256 */
    DEVICE_DENSE_LONGEST_SHARE = 768, /* kron:20 by 32: 512 and 1100 were within 2% */
    DEVICE_DENSE_ROW_WEIGHT = 6,      /* entries; a short row takes a team as long as eight */
    DEVICE_DENSE_WHOLE_ROW = 64,      /* kron:20 by 32: 16 and 256 were within 2% */
    DEVICE_DENSE_LANE_ENTRIES = 4,    /* of a mean row, for a lane that B's width does not need */
    DEVICE_NARROW_LANES = 8,          /* H100, kron:20 by 4 columns: 0.41 ms; 1.25 with one */
    DEVICE_EVEN_NARROW_LANES = 2,     /* H100, lap3d:100 by 4: 0.15; 0.71 with one, 0.18 with 4 */
    DEVICE_ALIKE_LONGEST_ROW = 128,   /* for sparse x dense to share out whole rows */
    DEVICE_ALIKE_SPREAD = 6,          /* that row over the mean; near 30, a plan was 10% faster */
    DEVICE_ALIKE_LANE_SHARE = 7,      /* entries; for one lane, 32 took seven times as long as 4 */
    DEVICE_ALIKE_LONGEST_SHARE = 64,  /* lap3d:64 by 64 columns: 3 rows were 29% slower than 2 */
    DEVICE_ALIKE_MOST_ROWS = 8,       /* grid2d:1500 by 32 columns: 6 were within 2% */
};

static const struct step gpu_sparse_dense = {"cuda/multiply/sparse_dense.cu", "sparse_dense", NULL};
static const struct step gpu_join_dense = {"cuda/multiply/sparse_dense.cu", "join_dense_carries",
                                           NULL};
static const struct step gpu_finish_dense = {"cuda/multiply/sparse_dense.cu", "finish_dense", NULL};
static const struct step gpu_plan_dense = {"cuda/multiply/sparse_dense.cu", "plan_dense", NULL};
static const struct step gpu_list_empty_rows = {"cuda/multiply/sparse_dense.cu", "list_empty_rows",
                                                NULL};

static void list_empty_rows(struct job *job, const struct kernel *kernel, struct pull_arguments *k)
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

static int64_t panels_of(const struct kernel *kernel)
{
    return divide_up(kernel->b->width, (int64_t)kernel->constants[PULL_VALUES] * kernel->team);
}

/* Equal shares end together, so the GPU runs them in waves, and a last wave that is nearly empty
 * takes nearly as long as a full one. This length makes whole waves. */
static int64_t dense_share_length(const struct kernel *kernel, int64_t cost)
{
    int lanes = kernel->team;
    int64_t panels = panels_of(kernel);
    int64_t blocks =
        DENSE_RESIDENT_BLOCKS(kernel->constants[PULL_SCALED] == SCALED_WITH_BETA, lanes,
                              kernel->c->type->size, kernel->constants[PULL_VALUES]);
    int64_t wave = DEVICE_DENSE_PROCESSORS * blocks * (WARP_KERNEL_THREADS / lanes);
    int64_t waves = divide_up(divide_up(cost, DEVICE_DENSE_LONGEST_SHARE) * panels, wave);
    int64_t shares = larger(1, waves * wave / panels);
    return larger(DEVICE_DENSE_SHORTEST_SHARE, divide_up(cost, shares));
}

/* One buffer holds the arrays, end to end. */
static void point_into_cuts(struct pull_arguments *k, void *plan)
{
    if (!plan)
        return;
    int64_t cuts = k->shares + 1;
    k->cuts = plan;
    k->carry_rows = (int64_t *)(k->cuts + cuts);
    k->carry_ends = k->carry_rows + cuts;
}

static void make_cuts(struct job *job, const struct kernel *kernel, struct pull_arguments *k)
{
    int64_t cuts = k->shares + 1;
    struct buffer *plan = job_new(job, 4 * cuts, sizeof(int64_t));
    point_into_cuts(k, job_write(job, plan));
    LAUNCH(job, gpu_plan_dense, kernel, cuts, *k);
    if (!job_ok(job))
        return;
    plan->facts[FACT_SHARE_LENGTH] = k->share_length;
    buffer_remember(kernel->a->starts, DERIVED_DENSE_CUTS, plan);
}

/* Short rows of like length need no cuts and no carries. Otherwise a warp's teams and a block's
 * warps wait for one another, so shares must cost more nearly the same than on the host. */
static struct dense_cutting cutting_for(const struct kernel *kernel, struct row_census census)
{
    int64_t slots = kernel->a->slots;
    int64_t mean = slots / larger(1, census.filled) + 1;
    struct dense_cutting cutting = {.row_weight = DEVICE_DENSE_ROW_WEIGHT,
                                    .longest_row = census.longest};
    if (census.longest > smaller(DEVICE_ALIKE_LONGEST_ROW, DEVICE_ALIKE_SPREAD * mean))
        cutting.share_length =
            dense_share_length(kernel, slots + census.filled * DEVICE_DENSE_ROW_WEIGHT);
    return cutting;
}

/* The first cuts are kept; a product that needs others makes them each time. A band's shares are
 * numbered so that they fall into the groups that they would in the whole. */
static void cut_dense_shares(struct job *job, const struct kernel *kernel, struct pull_arguments *k,
                             struct dense_cutting cutting)
{
    const struct matrix *a = kernel->a;
    k->row_weight = cutting.row_weight;
    k->longest_whole = DEVICE_DENSE_WHOLE_ROW;
    k->share_length = cutting.share_length;
    k->first_place = cutting.first_place % (CARRY_GROUP * k->share_length);
    k->shares =
        divide_up(k->first_place + a->slots + a->row_count * k->row_weight, k->share_length);

    struct buffer *plan = job_adopt(job, buffer_recall(a->starts, DERIVED_DENSE_CUTS));
    if (plan && plan->facts[FACT_SHARE_LENGTH] == k->share_length)
        point_into_cuts(k, (void *)job_read(job, plan));
    else
        make_cuts(job, kernel, k);
}

/* A share is just a few rows. Then the teams that run together read neighbouring parts of A and,
 * for a mesh, the same rows of B. */
static void share_whole_rows(const struct kernel *kernel, struct pull_arguments *k,
                             int64_t longest_row)
{
    int64_t mean = mean_row_length(kernel->a) + 1;
    int64_t entries =
        smaller((int64_t)DEVICE_ALIKE_LANE_SHARE * kernel->team, DEVICE_ALIKE_LONGEST_SHARE);
    k->longest_whole = longest_row;
    k->rows_in_share = larger(1, smaller(entries / mean, DEVICE_ALIKE_MOST_ROWS));
    k->shares = divide_up(kernel->a->row_count, k->rows_in_share);
}

/* Floats hold the product of two fp16 values, so fusing it with the add changes no bit. */
static bool has_exact_products(const struct kernel *kernel)
{
    const struct semiring *usual = (const struct semiring *)GrB_PLUS_TIMES_SEMIRING_FP32;
    return kernel->a->type == (const struct type *)WEFT_FP16 &&
           kernel->b->type == kernel->a->type && kernel->op.op == usual->multiply &&
           kernel->add == usual->add;
}

/* Eight fill a vector, but leave a narrow B a team of few lanes with few loads in flight: on
 * kron:20 by 32 columns, that was slower than fp32. With fused products, four were 5% faster by 128
 * columns too. A run must divide the width. */
static int64_t run_of_halves(const struct kernel *kernel)
{
    int64_t width = kernel->b->width;
    return smaller(width >= 64 && !has_exact_products(kernel) ? 8 : 4, larger(1, width & -width));
}

/* How many neighbouring values of B a lane takes. */
static int64_t run_on_device(const struct product *product, const struct kernel *kernel)
{
    struct job *job = product->job;
    const struct matrix *b = kernel->b;
    int64_t size = (int64_t)product_type(product)->size;
    int64_t loaded = b->type ? (int64_t)b->type->size : size;
    if (b->type && is_half(b->type) && size == sizeof(float) && is_aligned(job, b->values))
        return run_of_halves(kernel);
    bool whole_vectors = loaded >= 4 && VECTOR_BYTES % loaded == 0 &&
                         b->width % (VECTOR_BYTES / loaded) == 0 && is_aligned(job, b->values) &&
                         is_aligned(job, kernel->c->values);
    return whole_vectors ? VECTOR_BYTES / loaded : 1;
}

/* A team loads an entry of A for each lane at a time, so long rows repay more lanes than a narrow B
 * needs. A mesh finds most of B in the cache, and gains less. */
static void choose_team(const struct product *product, struct kernel *kernel)
{
    int64_t run = run_on_device(product, kernel);
    int64_t fewest = smaller(mean_row_length(kernel->a) / DEVICE_DENSE_LANE_ENTRIES,
                             has_even_rows(product->job, kernel->a) ? DEVICE_EVEN_NARROW_LANES
                                                                    : DEVICE_NARROW_LANES);
    kernel->constants[PULL_VALUES] = (int)run;
    kernel->team = device_team_for(larger(fewest, divide_up(kernel->b->width, run)));
}

static struct kernel with_panel(struct kernel kernel, int64_t panel)
{
    kernel.constants[PULL_VALUES] = (int)panel;
    kernel.constants[PULL_ONE_PANEL] = panel == kernel.b->width;
    return kernel;
}

/* Each width of a panel is a kernel of its own, and the pack has the powers of two. They serve
 * unless the product outweighs a compile, and until that is done. */
static struct kernel host_kernel(const struct product *product, struct kernel kernel)
{
    int64_t most = smaller(64, HOST_DENSE_RUN_BYTES / (int64_t)product_type(product)->size);
    int64_t panel = larger(1, smaller(kernel.b->width, most));
    int64_t power = power_of_two_above(panel + 1) / 2;
    struct kernel exact = with_panel(kernel, panel);
    if (panel == power || (kernel.work >= HOST_DENSE_EXACT_WORK &&
                           launch_is_ready(product->job, &sparse_dense, &exact)))
        return exact;
    return with_panel(kernel, power);
}

static void pull_panels_on_host(const struct product *product, struct kernel kernel)
{
    int64_t width = kernel.b->width;
    if (multiply_by_diagonals(product, kernel))
        return;
    struct pull_arguments k = share_rows(product, kernel.a, HOST_DENSE_SHARE, width);
    kernel = host_kernel(product, kernel);
    int64_t panels = divide_up(width, kernel.constants[PULL_VALUES]);
    kernel.slice_length = 1;
    LAUNCH(product->job, sparse_dense, &kernel, saturating_product(k.shares, panels), k);
    kernel.slice_length = 0;
    LAUNCH(product->job, fold_dense_carries, &kernel, k.carries ? k.shares * width : 0, k);
}

static void pull_panels_on_device(const struct product *product, struct kernel kernel)
{
    struct job *job = product->job;
    const struct matrix *a = kernel.a;
    const struct matrix *b = kernel.b;
    if (b->type && !b->iso && bytes_for(b->width, b->type->size) > UINT32_MAX)
        job_fail(job, GrB_OUT_OF_MEMORY, "a row of a dense operand on the GPU must be under 4 GB");
    choose_team(product, &kernel);
    kernel.needs_types |= product->rounded_to || (b->type && is_half(b->type));
    if (product->scaling && !product->scaling->beta_is_zero)
        kernel.constants[PULL_SCALED] = SCALED_WITH_BETA;
    if (multiply_stencil(product, kernel))
        return;
    struct pull_arguments k = arguments_for(product, 0);
    struct matrix filled = find_filled_rows(job, a, &k);
    kernel.a = &filled;
    kernel.constants[PULL_EXACT_PRODUCTS] = has_exact_products(&kernel);
    kernel.constants[PULL_EMPTY_ROWS] = k.empty_count > 0;
    kernel.slice_length = WARP;
    struct row_census census = census_of(job, a);
    list_empty_rows(job, &kernel, &k);
    struct dense_cutting cutting =
        is_tile_of_spmm(product) ? *product->cutting : cutting_for(&kernel, census);
    if (cutting.share_length && job_ok(job))
        cut_dense_shares(job, &kernel, &k, cutting);
    else
        share_whole_rows(&kernel, &k, census.longest);
    if (!job_ok(job))
        return;
    if (census.longest > k.longest_whole)
        allocate_carries(product, &k, b->width, k.cuts ? cutting.longest_row : census.longest);

    kernel.slice_length = WARP / kernel.team;
    LAUNCH(job, gpu_sparse_dense, &kernel, saturating_product(k.shares, panels_of(&kernel)), k);
    kernel.slice_length = WARP;
    kernel.starts_early = k.shares > 0;
    int64_t runs = b->width / kernel.constants[PULL_VALUES];
    k.empty_batches = k.scaling.beta_is_one ? 0 : divide_up(k.empty_count, EMPTY_ROWS_BATCH);
    LAUNCH(job, gpu_join_dense, &kernel, carry_groups(&k) * runs, k);
    LAUNCH(job, gpu_finish_dense, &kernel, (k.empty_batches + (k.carries ? k.shares : 0)) * runs,
           k);
}

void spmm_into(const struct product *product, struct kernel kernel)
{
    kernel.work = saturating_product(kernel.a->slots + kernel.a->row_count, kernel.b->width);
    (product->job->side == HOST ? pull_panels_on_host : pull_panels_on_device)(product, kernel);
}

static struct matrix without_many_empty_rows(struct job *job, const struct matrix *a)
{
    bool has_many = matrix_row_census(job, a).filled < a->row_count / SPARSE_ROWS_PER_ENTRY;
    return has_many ? matrix_as(job, a, HYPERSPARSE) : *a;
}

struct dense_cutting spmm_cutting(const struct product *product, const struct matrix *given,
                                  const struct matrix *b, int64_t width)
{
    struct matrix a = without_many_empty_rows(product->job, given);
    struct matrix shapes[] = {
        matrix_shape(op_reads_b(product->multiply) ? b->type : NULL, a.width, width),
        matrix_shape(product->rounded_to ? product->rounded_to : product_type(product), a.height,
                     width)};
    struct kernel kernel = product_kernel(product, &a, &shapes[0], &shapes[1]);
    choose_team(product, &kernel);
    return cutting_for(&kernel, matrix_row_census(product->job, &a));
}

struct matrix sparse_times_dense(struct product *product, const struct matrix *given,
                                 const struct matrix *b)
{
    struct job *job = product->job;
    struct row_census census = matrix_row_census(job, given);
    struct matrix a = without_many_empty_rows(job, given);
    const struct type *type = product->rounded_to ? product->rounded_to : product_type(product);
    bool has_all_rows = census.filled == a.row_count || product->zeroes_empty_rows;
    struct matrix c = dense_result(job, type, &a, b->width, b->format == FULL && has_all_rows);
    spmm_into(product, product_kernel(product, &a, b, &c));
    return on_rows_of(job, &c, &a);
}
