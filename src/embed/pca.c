/* Principal components by subspace iteration. The covariance is never formed: a round multiplies by
 * the centred table and then by its transpose. The host sees only the Gram matrices of the axes. */
#include "embed/chunks.h"
#include "embed/metric.h"
#include "embed/ritz.h"

#include "base/random.h"

#include <math.h>
#include <string.h>

#define TOLERANCE 1e-3 /* of a residual, as a share of its variance */

enum { CHUNK_ROWS = 256, MOST_SPARSE_CHUNKS = 16 };

struct pca {
    struct job *job;
    struct sparse_projection_arguments k; /* its rows have starts if the table is sparse */
    struct matrix block;                  /* the table times the axes */
    struct matrix axes;                   /* a row for each of the table's columns */
    struct matrix spare;                  /* of the same shape */
    struct chunks chunks;                 /* of those rows */
    struct buffer *sums;                  /* likewise; its first column has the table's sums */
    double *offsets;                      /* on the host: what centres the points along each axis */
};

static void project(const struct pca *pca)
{
    struct job *job = pca->job;
    struct sparse_projection_arguments k = pca->k;
    size_t bytes = bytes_for(k.dense.width, sizeof(double));
    k.dense.axes = job_read(job, pca->axes.values);
    k.dense.offsets = job_read(job, job_copy_in(job, pca->offsets, bytes));
    int64_t panels = pca->block.slots / BLOCK_PANEL;
    struct kernel kernel =
        kernel_for(job, panels, k.rows.starts ? mean_length(&k.rows) : k.dense.dimensions);
    if (k.rows.starts)
        LAUNCH(job, project_sparse, &kernel, panels, k);
    else
        LAUNCH(job, project_table, &kernel, panels, k.dense);
}

/* Returns the table's transpose times that block. */
static struct buffer *project_and_back(const struct pca *pca)
{
    struct job *job = pca->job;
    size_t scope = job_enter(job);
    project(pca);
    struct sparse_projection_arguments k = pca->k;
    int64_t length = pca->axes.slots;
    int64_t chunks[] = {0, divide_up(k.dense.points, k.dense.chunk_rows)};
    struct buffer *shares = job_new(job, saturating_product(chunks[1], length), sizeof(double));
    k.dense.shares = job_write(job, shares);
    if (k.rows.starts) {
        int64_t strips = chunks[1] * k.strips;
        struct kernel kernel = kernel_for(job, strips, k.rows.slots / strips);
        job_fill(job, shares, 0);
        LAUNCH(job, project_sparse_back, &kernel, strips, k);
    } else {
        int64_t panels = chunks[1] * length / BLOCK_PANEL;
        struct kernel kernel = kernel_for(job, panels, smaller(k.dense.points, k.dense.chunk_rows));
        LAUNCH(job, project_back, &kernel, panels, k.dense);
    }
    struct buffer *totals = total_shares(job, job_copy_in(job, chunks, sizeof chunks), 1,
                                         k.dense.shares, length, chunks[1] * length);
    job_leave(job, scope, &totals, 1);
    return totals;
}

/* The axes become `vectors`, which may be the axes, times the rotation. */
static void rotate_into_axes(struct pca *pca, struct buffer *vectors, struct buffer *rotation)
{
    struct matrix from = pca->axes;
    from.values = vectors;
    struct block_arguments k = {.rotations = job_read(pca->job, rotation),
                                .result = job_write(pca->job, pca->spare.values)};
    launch_over_chunks(pca->job, &rotate_block, &pca->chunks, &from, k);
    struct matrix next = pca->spare;
    pca->spare = pca->axes;
    pca->axes = next;
}

/* Scales each axis to length 1, and finds its offset. */
static void finish_axes(struct pca *pca)
{
    struct job *job = pca->job;
    int64_t width = pca->axes.width;
    const double *grams = find_grams(job, &pca->chunks, &pca->axes, pca->sums, 0);
    struct buffer *scaling = host_buffer(job, width * width, sizeof(double));
    double *scales = job_read_at_home(job, scaling);
    if (!job_ok(job))
        return;
    memset(scales, 0, bytes_for(width * width, sizeof *scales));
    for (int64_t c = 0; c < width; c++) {
        double length = sqrt(grams[(GRAM_PLAIN * width + c) * width + c]);
        double scale = length > 0 ? 1 / length : 1;
        scales[c * width + c] = scale;
        pca->offsets[c] =
            scale * grams[(GRAM_MIXED * width + c) * width] / (double)pca->block.height;
    }
    rotate_into_axes(pca, pca->axes.values, scaling);
}

static void start_axes(struct pca *pca, const weft_umap_options *options)
{
    struct job *job = pca->job;
    job_fill(job, pca->axes.values, 0);
    memset(pca->offsets, 0, bytes_for(pca->axes.width, sizeof(double)));
    pca->offsets[0] = 1;
    pca->sums = project_and_back(pca);
    size_t scope = job_enter(job);
    struct buffer *drawn = host_buffer(job, pca->axes.slots, sizeof(double));
    double *values = job_read_at_home(job, drawn);
    uint32_t stream = stream_for(options, FOR_BLOCK, 1);
    for (int64_t p = 0; p < pca->axes.slots && values; p++)
        values[p] = (double)(int64_t)random_at(stream, (uint64_t)p);
    job_copy(job, pca->axes.values, 0, drawn, 0, bytes_for(pca->axes.slots, sizeof *values));
    finish_axes(pca);
    job_leave(job, scope, NULL, 0);
}

static bool has_converged(const struct ritz_problem *problem, int wanted)
{
    for (int c = 0; c < wanted; c++)
        if (problem->residuals[c] > TOLERANCE * fabs(problem->values[c]))
            return false;
    return true;
}

/* Returns whether it was the last. The covariance is negated, so the greatest variance comes first.
 */
static bool run_round(struct pca *pca, bool must_end, int wanted)
{
    struct job *job = pca->job;
    size_t scope = job_enter(job);
    int64_t width = pca->axes.width;
    struct buffer *images = project_and_back(pca);
    const double *grams = find_grams(job, &pca->chunks, &pca->axes, images, 0);
    struct buffer *rotation = host_buffer(job, width * width, sizeof(double));
    double *scratch = host_array(job, (RITZ_SCRATCH * width + 2) * width, sizeof(double));
    if (!job_ok(job))
        return true;
    struct ritz_problem problem = {.width = width,
                                   .most_rank = pca->axes.height,
                                   .grams = grams,
                                   .scratch = scratch + 2 * width,
                                   .rotation = job_read_at_home(job, rotation),
                                   .values = scratch,
                                   .residuals = scratch + width};
    rayleigh_ritz(&problem);
    bool is_last = must_end || has_converged(&problem, wanted);
    rotate_into_axes(pca, is_last ? pca->axes.values : images, rotation);
    finish_axes(pca);
    job_leave(job, scope, NULL, 0);
    return is_last;
}

static void take_full_table(struct pca *pca, const struct matrix *table)
{
    struct projection_arguments *k = &pca->k.dense;
    k->table = job_read(pca->job, narrowed(pca->job, table, NULL).values);
    k->dimensions = table->width;
    k->chunk_rows = CHUNK_ROWS * k->width / BLOCK_PANEL;
}

/* The chunks' shares take no more room than the table's entries. */
static void take_sparse_table(struct pca *pca, const struct matrix *table, bool standardizes)
{
    struct job *job = pca->job;
    struct sparse_projection_arguments *k = &pca->k;
    struct matrix used = *table;
    drop_unused_columns(job, &used, NULL);
    k->rows = rows_of_table(job, &used);
    k->metric =
        metric_for(job, table, &k->rows, false, &(weft_umap_options){.standardize = standardizes});
    k->strips = strips_for(job, &k->rows);
    k->strip_width = divide_up(used.width, k->strips);
    int64_t chunks = smaller(MOST_SPARSE_CHUNKS, table->slots / (used.width * k->dense.width));
    k->dense.dimensions = used.width;
    k->dense.chunk_rows = divide_up(table->height, larger(1, chunks));
}

struct analysis {
    const struct matrix *table;
    int rounds;
    const weft_umap_options *options;
};

static struct matrix analyse(struct job *job, const void *context)
{
    const struct analysis *analysis = context;
    const struct matrix *table = analysis->table;
    const weft_umap_options *options = analysis->options;
    struct matrix result =
        matrix_new_dense(job, matrix_shape(FLOATS, table->height, options->n_components), FULL);
    size_t scope = job_enter(job);
    int64_t width = block_width_for(options->n_components);
    struct pca pca = {.job = job, .k.dense = {.points = table->height, .width = width}};
    if (table->format == FULL)
        take_full_table(&pca, table);
    else
        take_sparse_table(&pca, table, options->standardize);
    struct matrix shape = matrix_shape(DOUBLES, pca.k.dense.dimensions, width);
    pca.axes = matrix_new_dense(job, shape, FULL);
    pca.spare = matrix_new_dense(job, shape, FULL);
    pca.chunks = chunks_of(job, (int64_t[]){0, shape.height}, 1, width);
    pca.block = matrix_new_dense(job, matrix_shape(DOUBLES, table->height, width), FULL);
    pca.k.dense.block = job_write(job, pca.block.values);
    pca.offsets = host_array(job, width, sizeof(double));
    if (!job_ok(job))
        return result;
    start_axes(&pca, options);
    for (int round = 1; !run_round(&pca, round == analysis->rounds, options->n_components); round++)
        continue;
    project(&pca);
    /* Only proportions matter, and at full size a rotated point might be too long for a float. */
    take_block(job, &result, NULL, &pca.block, 0, (double)(2 * table->width));
    job_leave(job, scope, NULL, 0);
    return result;
}

struct matrix principal_components(struct job *job, const struct matrix *table, int rounds,
                                   const weft_umap_options *options)
{
    return wherever_it_fits(job, "the principal components", analyse,
                            &(struct analysis){table, rounds, options});
}
