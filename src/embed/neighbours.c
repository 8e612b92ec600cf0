/* The first stage: each point's nearest neighbours. A sparse table, or a metric that counts
 * columns, goes to sparse_search.c. Every other is searched as a sum of squares or of magnitudes,
 * over points that are rescaled or normalised to suit.
 *
 * The search is in floats. What it finds of a table of doubles is measured again, and where floats
 * could not tell the neighbours apart, as in tight groups that lie far from each other, an exact
 * search of the doubles takes its place. */
#include "embed/stages.h"

#include "GraphBLAS.h"
#include "weft/cloud.h"

/* An exact search may have no row blurred. An approximate one errs by more in any case, and to
 * replace it costs far more, so it may have a few rows blurred, and all by a little. */
#define EXACT_TOLERANCE 1e-3
#define APPROXIMATE_TOLERANCE 0.1
enum { ROWS_PER_BLURRED = 100 };

/* What a search found, between points that were `scale` times their size. */
struct sums {
    struct matrix matrix;
    double scale;
    bool is_approximate;
};

static bool is_manhattan(const weft_umap_options *options)
{
    return options->metric == WEFT_UMAP_MANHATTAN;
}

static struct matrix points_of(struct job *job, const struct matrix *table, weft_umap_metric metric)
{
    if (!is_angular(metric))
        return *table;
    struct matrix points =
        matrix_new_dense(job, matrix_shape(table->type, table->height, table->width + 1), FULL);
    struct direction_arguments k = {reals_of(job, table),
                                    {table->type == DOUBLES, job_write(job, points.values)},
                                    table->width,
                                    metric == WEFT_UMAP_CORRELATION};
    struct kernel kernel = kernel_for(job, table->height, table->width);
    LAUNCH(job, take_directions, &kernel, table->height, k);
    return points;
}

static struct matrix distances_of(struct job *job, const struct matrix *sums,
                                  weft_umap_metric metric)
{
    if (metric == WEFT_UMAP_EUCLIDEAN)
        return square_roots(job, sums);
    return rescaled(job, sums, FLOATS, is_angular(metric) ? 0.5 : 1);
}

struct matrix exact_search(struct job *job, const struct matrix *points,
                           const struct matrix *queries, int64_t wanted, bool manhattan)
{
    struct matrix shape =
        matrix_shape(points->type, (queries ? queries : points)->height, points->height);
    weft_cloud cloud = {.points = (GrB_Matrix)object_of(job, points)};
    weft_cloud sought = {.points = queries ? (GrB_Matrix)object_of(job, queries) : NULL};
    weft_search_options rules = {.metric = manhattan ? WEFT_MANHATTAN : WEFT_SQUARED_EUCLIDEAN,
                                 .exclude_self = !queries};
    weft_neighbors neighbors = {0};
    struct call_report outer = *trace_report();
    if (job_ok(job) && job_check(job, weft_cloud_knn(&neighbors, &cloud, queries ? &sought : NULL,
                                                     (GrB_Index)wanted, &rules)))
        resume_report(&outer);
    struct matrix found = take_sparse(job, neighbors.matrix, shape);
    weft_neighbors_free(&neighbors);
    GrB_Matrix_free(&cloud.points);
    GrB_Matrix_free(&sought.points);
    return found;
}

/* In the points' own type, on a scale that depends on them alone. */
static struct sums search_unrounded(struct job *job, const struct matrix *points,
                                    const struct matrix *queries, int64_t wanted, bool manhattan)
{
    double scale = scale_for(checked_magnitude(job, points, "X"));
    struct matrix scaled = rescaled(job, points, points->type, scale);
    struct matrix sought = queries ? rescaled(job, queries, points->type, scale) : scaled;
    if (queries && scale > 1)
        checked_magnitude(job, &sought, "X, on the model's scale,");
    return (struct sums){exact_search(job, &scaled, queries ? &sought : NULL, wanted, manhattan),
                         scale, false};
}

/* Floats lose nothing, unless a huge value among them has scaled the others into underflow. */
static bool is_sharp(struct job *job, const struct matrix *points, const struct sums *sums,
                     bool manhattan)
{
    if (points->type == FLOATS && sums->scale >= 1)
        return true;
    struct blur blur = {0};
    struct buffer *counts = job_filled(job, 1, sizeof blur, 0);
    struct blur_arguments k = {job_read(job, rescaled(job, points, DOUBLES, 1).values),
                               points->width,
                               sums->scale,
                               sums->is_approximate ? APPROXIMATE_TOLERANCE : EXACT_TOLERANCE,
                               manhattan,
                               job_write(job, counts)};
    struct kernel kernel =
        kernel_for(job, points->height, sums->matrix.slots / larger(1, points->height) * k.width);
    kernel.a = &sums->matrix;
    LAUNCH(job, count_blurred, &kernel, points->height, k);
    job_fetch(job, &blur, counts, 0, sizeof blur);
    if (blur.lost > points->height / 2)
        job_fail(job, GrB_INVALID_VALUE,
                 "X has a value of %g, beside which most rows cannot be told apart; leave out the "
                 "rows with such values",
                 checked_magnitude(job, points, "X"));
    return blur.blurred <= (sums->is_approximate ? points->height / ROWS_PER_BLURRED : 0);
}

static struct sums search(struct job *job, const struct matrix *points, int64_t wanted,
                          const weft_umap_options *options)
{
    size_t scope = job_enter(job);
    struct sums sums;
    struct matrix floats = narrowed(job, points, &sums.scale);
    sums.is_approximate = search_by_descent(job, &sums.matrix, &floats, wanted, options);
    if (!sums.is_approximate)
        sums.matrix = exact_search(job, &floats, NULL, wanted, is_manhattan(options));
    sums.matrix = matrix_leave(job, scope, sums.matrix);
    if (is_sharp(job, points, &sums, is_manhattan(options)))
        return sums;
    struct matrix doubles = rescaled(job, points, DOUBLES, 1);
    return search_unrounded(job, &doubles, NULL, wanted, is_manhattan(options));
}

static struct matrix distances_by_products(struct job *job, const struct matrix *table,
                                           const struct matrix *queries, int64_t wanted,
                                           double *unit, const weft_umap_options *options)
{
    double scale;
    struct matrix distances = search_by_products(job, table, queries, wanted, unit, options);
    if (queries) /* on a scale that does not depend on their company */
        return rescaled(job, &distances, FLOATS, 1);
    distances = narrowed(job, &distances, &scale);
    *unit /= scale;
    return distances;
}

/* For queries, no search in floats comes first, or a result would depend on its company. */
static struct matrix distances_by_sums(struct job *job, const struct matrix *table,
                                       const struct matrix *queries, int64_t wanted, double *unit,
                                       const weft_umap_options *options)
{
    struct matrix points = points_of(job, table, options->metric);
    struct matrix sought = queries ? points_of(job, queries, options->metric) : points;
    struct sums sums = queries
                           ? search_unrounded(job, &points, &sought, wanted, is_manhattan(options))
                           : search(job, &points, wanted, options);
    *unit = 1 / (is_angular(options->metric) ? sums.scale * sums.scale : sums.scale);
    return distances_of(job, &sums.matrix, options->metric);
}

static struct matrix nearest(struct job *job, const struct matrix *table,
                             const struct matrix *queries, double *unit,
                             const weft_umap_options *options)
{
    size_t scope = job_enter(job);
    report_progress(job, options, WEFT_STAGE_NEIGHBORS, 0);
    int64_t wanted = smaller(options->n_neighbors, table->height) - !queries;
    bool by_products = table->format != FULL || counts_columns(options->metric);
    struct matrix distances = (by_products ? distances_by_products : distances_by_sums)(
        job, table, queries, wanted, unit, options);
    checked_magnitude(job, &distances,
                      queries ? "the matrix of distances to the model's points"
                              : "the matrix of distances");
    report_progress(job, options, WEFT_STAGE_NEIGHBORS, 1);
    return matrix_leave(job, scope, distances);
}

struct own_search {
    const struct matrix *table;
    double *unit;
    const weft_umap_options *options;
};

static struct matrix search_itself(struct job *job, const void *context)
{
    const struct own_search *own = context;
    return nearest(job, own->table, NULL, own->unit, own->options);
}

struct matrix nearest_neighbours(struct job *job, const struct matrix *table, double *unit,
                                 const weft_umap_options *options)
{
    return wherever_it_fits(job, "the search", search_itself,
                            &(struct own_search){table, unit, options});
}

struct matrix nearest_in_table(struct job *job, const struct matrix *table,
                               const struct matrix *queries, const weft_umap_options *options)
{
    return nearest(job, table, queries, &(double){0}, options);
}
