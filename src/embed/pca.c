/* Principal components by subspace iteration. The covariance is never formed: a round multiplies by
 * the centred table and then by its transpose. The axes are few, and live on the host, where
 * a sparse table is multiplied too. */
#include "embed/metric.h"
#include "embed/ritz.h"

#include "base/random.h"

#include <math.h>
#include <string.h>

#define TOLERANCE 1e-3 /* of a residual, as a share of its variance */

enum { CHUNK_ROWS = 256, MOST_SPARSE_CHUNKS = 16 };

struct pca {
    struct job *job;
    struct projection_arguments k; /* but for its axes */
    struct buffer *block;
    double *mean;
    double *axes;   /* [dimensions + 1][width] */
    double *images; /* the covariance times the axes */
    struct ritz_problem problem;

    /* Of a sparse table. */
    struct rows rows;
    struct metric metric;
};

static inline void add_panel(double *restrict sums, double factor, const double *restrict terms)
{
    for (int c = 0; c < BLOCK_PANEL; c++)
        sums[c] += factor * terms[c];
}

static void project_sparse_row(const void *context, int64_t i)
{
    const struct pca *pca = context;
    int64_t width = pca->k.width;
    for (int64_t c = 0; c < width; c += BLOCK_PANEL) {
        double sums[BLOCK_PANEL];
        memcpy(sums, pca->axes + pca->k.dimensions * width + c, sizeof sums);
        for (int64_t p = pca->rows.starts[i]; p < pca->rows.starts[i + 1]; p++)
            add_panel(sums, factor_at(&pca->metric, &pca->rows, i, p),
                      pca->axes + column_of(&pca->rows, i, p) * width + c);
        memcpy(pca->k.block + i * width + c, sums, sizeof sums);
    }
}

static void project_sparse_chunk_back(const void *context, int64_t chunk)
{
    const struct pca *pca = context;
    const struct projection_arguments *k = &pca->k;
    double *share = k->shares + chunk * k->dimensions * k->width;
    memset(share, 0, bytes_for(k->dimensions * k->width, sizeof *share));
    for (int64_t i = chunk * k->chunk_rows; i < smaller(k->points, (chunk + 1) * k->chunk_rows);
         i++)
        for (int64_t p = pca->rows.starts[i]; p < pca->rows.starts[i + 1]; p++)
            for (int64_t c = 0; c < k->width; c += BLOCK_PANEL)
                add_panel(share + column_of(&pca->rows, i, p) * k->width + c,
                          factor_at(&pca->metric, &pca->rows, i, p), k->block + i * k->width + c);
}

static void project_sparse_back(const struct pca *pca)
{
    int64_t length = pca->k.dimensions * pca->k.width;
    int64_t chunks = divide_up(pca->k.points, pca->k.chunk_rows);
    for_each_at_home(pca->job, chunks, pca->k.chunk_rows * mean_length(&pca->rows),
                     project_sparse_chunk_back, pca);
    memset(pca->images, 0, bytes_for(length, sizeof(double)));
    for (int64_t chunk = 0; chunk < chunks && job_ok(pca->job); chunk++)
        for (int64_t at = 0; at < length; at++)
            pca->images[at] += pca->k.shares[chunk * length + at];
}

/* The block becomes the table times the axes, plus their last row. */
static void project(const struct pca *pca)
{
    if (pca->rows.starts) {
        for_each_at_home(pca->job, pca->k.points, mean_length(&pca->rows), project_sparse_row, pca);
        return;
    }
    struct projection_arguments k = pca->k;
    size_t bytes = bytes_for((k.dimensions + 1) * k.width, sizeof(double));
    k.axes = job_read(pca->job, job_copy_in(pca->job, pca->axes, bytes));
    int64_t panels = k.points * k.width / BLOCK_PANEL;
    struct kernel kernel = kernel_for(pca->job, panels, k.dimensions);
    LAUNCH(pca->job, project_table, &kernel, panels, k);
}

/* The images become the table's transpose times that block. */
static void project_and_back(const struct pca *pca)
{
    struct job *job = pca->job;
    size_t scope = job_enter(job);
    project(pca);
    if (pca->rows.starts) {
        project_sparse_back(pca);
        return;
    }
    struct projection_arguments k = pca->k;
    int64_t length = k.dimensions * k.width;
    int64_t chunks[] = {0, divide_up(k.points, k.chunk_rows)};
    k.shares = job_write(job, job_new(job, saturating_product(chunks[1], length), sizeof(double)));
    int64_t panels = chunks[1] * length / BLOCK_PANEL;
    struct kernel kernel = kernel_for(job, panels, smaller(k.points, k.chunk_rows));
    LAUNCH(job, project_back, &kernel, panels, k);
    struct buffer *totals = job_new(job, length, sizeof(double));
    struct total_arguments sum = {job_read(job, job_copy_in(job, chunks, sizeof chunks)), k.shares,
                                  job_write(job, totals), length};
    LAUNCH(job, total_chunks, &kernel, length, sum);
    job_fetch(job, pca->images, totals, 0, bytes_for(length, sizeof(double)));
    job_leave(job, scope, NULL, 0);
}

static void find_mean(const struct pca *pca)
{
    int64_t length = pca->k.dimensions * pca->k.width;
    memset(pca->axes, 0, bytes_for(length + pca->k.width, sizeof(double)));
    pca->axes[length] = 1;
    project_and_back(pca);
    for (int64_t r = 0; r < pca->k.dimensions && job_ok(pca->job); r++)
        pca->mean[r] = pca->images[r * pca->k.width] / (double)pca->k.points;
}

/* Scales each axis to length 1, and sets the last row to what centres the points along it. */
static void finish_axes(const struct pca *pca)
{
    int64_t width = pca->k.width;
    for (int64_t c = 0; c < width; c++) {
        double length = 0;
        double offset = 0;
        for (int64_t r = 0; r < pca->k.dimensions; r++)
            length = hypot(length, pca->axes[r * width + c]);
        for (int64_t r = 0; r < pca->k.dimensions; r++) {
            pca->axes[r * width + c] /= length > 0 ? length : 1;
            offset -= pca->axes[r * width + c] * pca->mean[r];
        }
        pca->axes[pca->k.dimensions * width + c] = offset;
    }
}

/* The covariance is negated, so that the greatest variance comes first. */
static void find_grams(const struct pca *pca, double *grams)
{
    int64_t width = pca->k.width;
    int64_t area = width * width;
    memset(grams, 0, bytes_for(GRAMS * area, sizeof(double)));
    for (int64_t r = 0; r < pca->k.dimensions; r++) {
        const double *axes = pca->axes + r * width;
        const double *images = pca->images + r * width;
        for (int64_t a = 0; a < width; a++) {
            for (int64_t b = 0; b < width; b += BLOCK_PANEL) {
                add_panel(grams + GRAM_PLAIN * area + a * width + b, axes[a], axes + b);
                add_panel(grams + GRAM_MIXED * area + a * width + b, -axes[a], images + b);
                add_panel(grams + GRAM_IMAGES * area + a * width + b, images[a], images + b);
            }
        }
    }
}

/* The axes become `vectors`, which may be the axes, times the rotation. */
static void rotate_into_axes(const struct pca *pca, const double *vectors)
{
    int64_t width = pca->k.width;
    double *row = pca->problem.scratch;
    for (int64_t r = 0; r < pca->k.dimensions; r++) {
        memset(row, 0, bytes_for(width, sizeof *row));
        for (int64_t a = 0; a < width; a++)
            for (int64_t b = 0; b < width; b += BLOCK_PANEL)
                add_panel(row + b, vectors[r * width + a], pca->problem.rotation + a * width + b);
        memcpy(pca->axes + r * width, row, bytes_for(width, sizeof *row));
    }
    finish_axes(pca);
}

static bool has_converged(const struct ritz_problem *problem, int wanted)
{
    for (int c = 0; c < wanted; c++)
        if (problem->residuals[c] > TOLERANCE * fabs(problem->values[c]))
            return false;
    return true;
}

static void iterate(struct pca *pca, int rounds, const weft_umap_options *options)
{
    struct job *job = pca->job;
    int64_t width = pca->k.width;
    double *grams = host_array(job, (GRAMS + RITZ_SCRATCH + 2) * width * width, sizeof(double));
    if (!job_ok(job))
        return;
    double *rotation = grams + (GRAMS + RITZ_SCRATCH) * width * width;
    pca->problem = (struct ritz_problem){.width = width,
                                         .most_rank = pca->k.dimensions,
                                         .grams = grams,
                                         .scratch = grams + GRAMS * width * width,
                                         .rotation = rotation,
                                         .values = rotation + width * width,
                                         .residuals = rotation + width * width + width};
    uint32_t stream = stream_for(options, FOR_BLOCK, 1);
    for (int64_t p = 0; p < pca->k.dimensions * width; p++)
        pca->axes[p] = (double)(int64_t)random_at(stream, (uint64_t)p);
    finish_axes(pca);
    for (bool last = false; !last; rounds--) {
        project_and_back(pca);
        if (!job_ok(job))
            return;
        find_grams(pca, grams);
        rayleigh_ritz(&pca->problem);
        last = rounds == 1 || has_converged(&pca->problem, options->n_components);
        rotate_into_axes(pca, last ? pca->axes : pca->images);
    }
}

static void take_full_table(struct pca *pca, const struct matrix *table)
{
    struct job *job = pca->job;
    pca->k.table = job_read(job, narrowed(job, table, NULL).values);
    pca->k.dimensions = table->width;
    pca->k.chunk_rows = CHUNK_ROWS * pca->k.width / BLOCK_PANEL;
    pca->block = job_new(job, table->height * pca->k.width, sizeof(double));
    pca->k.block = job_write(job, pca->block);
}

/* The chunks' shares take no more room than the table's entries. */
static void take_sparse_table(struct pca *pca, const struct matrix *table, bool standardizes)
{
    struct job *job = pca->job;
    pca->rows = rows_at_home(job, table);
    drop_unused_columns(job, &pca->rows, NULL);
    pca->metric = metric_for(job, table, &pca->rows, false,
                             &(weft_umap_options){.standardize = standardizes});
    int64_t length = larger(1, pca->rows.width) * pca->k.width;
    int64_t chunks = larger(1, smaller(MOST_SPARSE_CHUNKS, table->slots / length));
    pca->k.dimensions = pca->rows.width;
    pca->k.chunk_rows = divide_up(table->height, chunks);
    pca->k.shares = host_array(job, chunks * length, sizeof(double));
    pca->block = host_buffer(job, table->height * pca->k.width, sizeof(double));
    pca->k.block = job_read_at_home(job, pca->block);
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
    struct matrix result = host_reals(job, FLOATS, table->height, options->n_components);
    size_t scope = job_enter(job);
    int64_t width = block_width_for(options->n_components);
    struct pca pca = {.job = job, .k = {.points = table->height, .width = width}};
    if (table->format == FULL)
        take_full_table(&pca, table);
    else
        take_sparse_table(&pca, table, options->standardize);
    pca.mean = host_array(job, pca.k.dimensions, sizeof(double));
    pca.axes = host_array(job, (pca.k.dimensions + 1) * width, sizeof(double));
    pca.images = host_array(job, pca.k.dimensions * width, sizeof(double));
    if (!job_ok(job))
        return result;
    find_mean(&pca);
    iterate(&pca, analysis->rounds, options);
    project(&pca);
    const double *block = job_read_at_home(job, pca.block);
    float *values = job_read_at_home(job, result.values);
    /* Only proportions matter, and at full size a rotated point might be too long for a float. */
    for (int64_t i = 0; i < result.height && values; i++)
        for (int64_t c = 0; c < result.width; c++)
            values[i * result.width + c] =
                (float)(block[i * width + c] / (double)(2 * table->width));
    job_leave(job, scope, NULL, 0);
    return result;
}

struct matrix principal_components(struct job *job, const struct matrix *table, int rounds,
                                   const weft_umap_options *options)
{
    return wherever_it_fits(job, analyse, &(struct analysis){table, rounds, options});
}
