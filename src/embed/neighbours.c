/* The first stage: each point's nearest neighbours. Every metric is searched as a sum of squares or
 * of magnitudes, over points that are rescaled or normalised to suit. */
#include "common/embed_rows.h"
#include "embed/stages.h"

#include "GraphBLAS.h"
#include "weft/cloud.h"

#include <math.h>

/* Between these powers of two, squares and their sums fit a float. */
enum { LEAST_EXPONENT = -20, GREATEST_EXPONENT = 50 };

static struct matrix rescaled(struct job *job, const struct matrix *a, double factor, bool root)
{
    if (factor == 1 && !root)
        return *a;
    struct matrix c = matrix_with_new_values(job, a, FLOATS);
    struct rescale_arguments k = {job_read(job, a->values), job_write(job, c.values), factor, root};
    LAUNCH(job, rescale_values, &(struct kernel){0}, a->slots, k);
    return c;
}

/* A power of two, so that nothing is rounded. */
static double scale_for(struct job *job, const struct matrix *table, weft_umap_metric metric)
{
    int exponent = 0;
    if (metric != WEFT_UMAP_COSINE)
        frexpf(checked_magnitude(job, table, "X"), &exponent);
    if (exponent > GREATEST_EXPONENT)
        return ldexp(1, GREATEST_EXPONENT - exponent);
    return exponent < LEAST_EXPONENT ? ldexp(1, -exponent) : 1;
}

static struct matrix points_of(struct job *job, const struct matrix *table, weft_umap_metric metric,
                               double scale)
{
    if (metric != WEFT_UMAP_COSINE)
        return rescaled(job, table, scale, false);
    struct matrix points =
        matrix_new_dense(job, matrix_shape(FLOATS, table->height, table->width + 1), FULL);
    struct direction_arguments k = {job_read(job, table->values), job_write(job, points.values),
                                    table->width};
    struct kernel kernel = kernel_for(job, table->height, table->width);
    LAUNCH(job, take_directions, &kernel, table->height, k);
    return points;
}

static struct matrix distances_of(struct job *job, const struct matrix *sums,
                                  weft_umap_metric metric, double scale)
{
    return rescaled(job, sums, metric == WEFT_UMAP_COSINE ? 0.5 : 1 / scale,
                    metric == WEFT_UMAP_EUCLIDEAN);
}

struct matrix exact_search(struct job *job, const struct matrix *points,
                           const struct matrix *queries, int64_t wanted, bool manhattan)
{
    struct matrix found =
        matrix_shape(FLOATS, (queries ? queries : points)->height, points->height);
    weft_cloud cloud = {.points = (GrB_Matrix)object_of(job, points)};
    weft_cloud sought = {.points = queries ? (GrB_Matrix)object_of(job, queries) : NULL};
    weft_search_options rules = {.metric = manhattan ? WEFT_MANHATTAN : WEFT_SQUARED_EUCLIDEAN,
                                 .exclude_self = !queries};
    weft_neighbors neighbors = {0};
    struct call_report outer = *trace_report();
    if (job_ok(job) && job_check(job, weft_cloud_knn(&neighbors, &cloud, queries ? &sought : NULL,
                                                     (GrB_Index)wanted, &rules))) {
        resume_report(&outer);
        found = ((struct object *)neighbors.matrix)->stored;
        matrix_retain(&found);
        for (size_t k = 0; k < LENGTH(found.buffers); k++)
            job_adopt(job, found.buffers[k]);
    }
    weft_neighbors_free(&neighbors);
    GrB_Matrix_free(&cloud.points);
    GrB_Matrix_free(&sought.points);
    return found;
}

struct matrix nearest_neighbours(struct job *job, const struct matrix *table,
                                 const weft_umap_options *options)
{
    size_t scope = job_enter(job);
    report_progress(job, options, WEFT_STAGE_NEIGHBORS, 0);
    int64_t wanted = smaller(options->n_neighbors, table->height) - 1;
    double scale = scale_for(job, table, options->metric);
    struct matrix points = points_of(job, table, options->metric, scale);
    struct matrix sums;
    if (!search_by_descent(job, &sums, &points, wanted, options))
        sums = exact_search(job, &points, NULL, wanted, options->metric == WEFT_UMAP_MANHATTAN);
    struct matrix distances = distances_of(job, &sums, options->metric, scale);
    checked_magnitude(job, &distances, "the matrix of distances");
    report_progress(job, options, WEFT_STAGE_NEIGHBORS, 1);
    return matrix_leave(job, scope, distances);
}

struct matrix nearest_in_table(struct job *job, const struct matrix *table,
                               const struct matrix *queries, const weft_umap_options *options)
{
    size_t scope = job_enter(job);
    report_progress(job, options, WEFT_STAGE_NEIGHBORS, 0);
    double scale = scale_for(job, table, options->metric);
    struct matrix points = points_of(job, table, options->metric, scale);
    struct matrix sought = points_of(job, queries, options->metric, scale);
    if (scale > 1)
        checked_magnitude(job, &sought, "X, on the model's scale,");
    struct matrix sums =
        exact_search(job, &points, &sought, smaller(options->n_neighbors, table->height),
                     options->metric == WEFT_UMAP_MANHATTAN);
    struct matrix distances = distances_of(job, &sums, options->metric, scale);
    checked_magnitude(job, &distances, "the matrix of distances to the model's points");
    report_progress(job, options, WEFT_STAGE_NEIGHBORS, 1);
    return matrix_leave(job, scope, distances);
}
