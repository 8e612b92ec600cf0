/* The entry points of nearest neighbours and ball queries, which turn their options into rules. */
#include "cloud/search.h"

#include "base/random.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

static const double default_padding = 1e10;

static GrB_Info check_queries(struct search *search, const weft_cloud *queries)
{
    const struct cloud *cloud = &search->cloud;
    struct cloud *asking = &search->queries;
    *asking = *cloud;
    if (queries)
        CHECK(check_cloud(asking, queries, "the queries"));
    if (asking->type != cloud->type)
        return fail(GrB_DOMAIN_MISMATCH, "the points are %s and the queries %s; they must match",
                    cloud->type->handle.name, asking->type->handle.name);
    if (asking->dimension != cloud->dimension)
        return fail(GrB_DIMENSION_MISMATCH,
                    "the points have %" PRId64 " coordinates and the queries %" PRId64,
                    cloud->dimension, asking->dimension);
    if (asking->count != cloud->count)
        return fail(GrB_DIMENSION_MISMATCH,
                    "the points are %" PRId64 " clouds and the queries %" PRId64, cloud->count,
                    asking->count);
    bool same = asking->object == cloud->object;
    for (int64_t c = 0; c < cloud->count && same; c++)
        same = cloud_start(asking, c) == cloud_start(cloud, c) &&
               cloud_length(asking, c) == cloud_length(cloud, c);
    search->rules.searches_itself = same;
    if (search->rules.excludes_self && !same)
        return fail(GrB_INVALID_VALUE, "exclude_self needs the queries to be the cloud itself");
    return GrB_SUCCESS;
}

/* A search that keeps the `cap` nearest at any distance. */
static GrB_Info begin_search(struct search *search, weft_neighbors *neighbors,
                             const weft_cloud *cloud, const weft_cloud *queries, GrB_Index cap,
                             const weft_search_options *options)
{
    CHECK(check_pointer(neighbors, "the place for the neighbours"));
    *neighbors = (weft_neighbors){0};
    if (options->metric != WEFT_SQUARED_EUCLIDEAN && options->metric != WEFT_MANHATTAN)
        return fail(GrB_INVALID_VALUE, "%d is not a metric", (int)options->metric);
    if (options->padded && cap > GrB_INDEX_MAX)
        return fail(GrB_INVALID_VALUE, "padded rows cannot be %" PRIu64 " wide", cap);
    *search = (struct search){
        .is_manhattan = options->metric == WEFT_MANHATTAN,
        .width = options->padded ? (int64_t)cap : 0,
        .neighbors = neighbors,
        .rules = {.excludes_self = options->exclude_self,
                  .reach = INFINITY,
                  .hole = -1,
                  .padded = options->padded,
                  .in_index_order = !options->padded,
                  .local_indices = options->local_indices,
                  .padding = options->padding ? *options->padding : default_padding},
    };
    CHECK(check_cloud(&search->cloud, cloud, "the points"));
    GrB_Index most = (GrB_Index)larger(1, search->cloud.longest);
    search->rules.cap = search->rules.winners = (int64_t)(cap < most ? cap : most);
    return check_queries(search, queries);
}

static GrB_Info knn(const char *name, weft_neighbors *neighbors, const weft_cloud *cloud,
                    const weft_cloud *queries, GrB_Index k, const weft_search_options *options)
{
    struct search search;
    CHECK(begin_search(&search, neighbors, cloud, queries, k, options));
    if (k == 0)
        return fail(GrB_INVALID_VALUE, "k is 0; it must be at least 1");
    return run_search(name, &search);
}

double rounded_bound(const struct type *type, double bound)
{
    return type->code == TYPE_FP32 ? fminf((float)bound, FLT_MAX) : fmin(bound, DBL_MAX);
}

double greatest_below(const struct type *type, double bound)
{
    if (type->code == TYPE_FP32)
        return bound > 0 && (float)bound > 0 ? nextafterf((float)bound, 0) : -1;
    return bound > 0 ? nextafter(bound, 0) : -1;
}

static double just_inside(const struct search *search, double radius)
{
    return greatest_below(search->cloud.type, search->is_manhattan ? radius : radius * radius);
}

GrB_Info check_radius(double radius)
{
    if (radius >= 0)
        return GrB_SUCCESS;
    return fail(GrB_INVALID_VALUE, "the radius is %g; it must be 0 or more", radius);
}

static GrB_Info check_ball(double radius, const weft_search_options *options)
{
    CHECK(check_radius(radius));
    if (!(options->min_radius >= 0 && options->min_radius <= radius))
        return fail(GrB_INVALID_VALUE, "min_radius is %g; it must be from 0 to the radius, %g",
                    options->min_radius, radius);
    if (options->tolerance && isnan(*options->tolerance))
        return fail(GrB_INVALID_VALUE, "the tolerance is not a number");
    if ((unsigned)options->keep > WEFT_KEEP_RANDOM)
        return fail(GrB_INVALID_VALUE, "%d is not a rule for keeping", (int)options->keep);
    return GrB_SUCCESS;
}

static GrB_Info ball_query(const char *name, weft_neighbors *neighbors, const weft_cloud *cloud,
                           const weft_cloud *queries, double radius,
                           const weft_search_options *options)
{
    struct search search;
    struct search_arguments *rules = &search.rules;
    CHECK(begin_search(&search, neighbors, cloud, queries, options->cap, options));
    CHECK(check_ball(radius, options));
    search.is_ball = true;
    rules->tolerance =
        options->tolerance ? rounded_bound(search.cloud.type, *options->tolerance) : 0;
    rules->reach = fmax(just_inside(&search, radius), rules->tolerance);
    rules->hole = just_inside(&search, options->min_radius);
    rules->in_index_order |= options->keep == WEFT_KEEP_FIRST;
    rules->seed = random_at(options->seed, 0);
    if (options->cap == 0)
        rules->cap = rules->winners = NO_INDEX;
    else if (options->keep == WEFT_KEEP_SPREAD)
        rules->winners = NO_INDEX;
    else if (options->keep != WEFT_KEEP_NEAREST)
        rules->contest = options->keep == WEFT_KEEP_FIRST ? BY_INDEX : BY_LOT;
    return run_search(name, &search);
}

static const weft_search_options defaults;

GrB_Info weft_cloud_knn(weft_neighbors *neighbors, const weft_cloud *cloud,
                        const weft_cloud *queries, GrB_Index k, const weft_search_options *options)
{
    return ENTER(NULL, knn(__func__, neighbors, cloud, queries, k, options ? options : &defaults));
}

GrB_Info weft_cloud_ball_query(weft_neighbors *neighbors, const weft_cloud *cloud,
                               const weft_cloud *queries, double radius,
                               const weft_search_options *options)
{
    return ENTER(NULL, ball_query(__func__, neighbors, cloud, queries, radius,
                                  options ? options : &defaults));
}

GrB_Info weft_neighbors_free(weft_neighbors *neighbors)
{
    if (neighbors) {
        GrB_Matrix_free(&neighbors->matrix);
        GrB_Matrix_free(&neighbors->indices);
        GrB_Matrix_free(&neighbors->distances);
    }
    return GrB_SUCCESS;
}
