/* Euclidean clustering and DBSCAN: their checks, and the launches of common/cloud/clusters.c. */
#include "cloud/search.h"

#include "api/delivery.h"
#include "base/thresholds.h"
#include "common/cloud/clusters.h"

#include <inttypes.h>
#include <math.h>

struct clustering {
    struct cloud cloud;
    double radius;
    bool is_dbscan;
    GrB_Index min_points;
    weft_cluster_options options;
    struct object *labels;
    struct object *core; /* or NULL */
    int64_t count;
};

static const int32_t *projected_order(struct job *job, const struct cloud *cloud,
                                      struct batch_view view)
{
    struct sortable items = {job_new(job, cloud->size, sizeof(uint64_t)),
                             job_new(job, cloud->size, sizeof(int32_t)), cloud->size,
                             sizeof(uint64_t), sizeof(int32_t)};
    struct projection_key_arguments k = {view, job_write(job, items.payloads),
                                         job_write(job, items.keys), 62 - index_bits(cloud->count)};
    struct kernel kernel = cloud_kernel(cloud, cloud->size * cloud->dimension);
    LAUNCH(job, STEP_FOR(cloud->type, key_by_projection), &kernel, cloud->size, k);
    job_sort(job, &items, 0, 63);
    return job_read(job, items.payloads);
}

/* Without boxes, a point may have to be measured against all those before it. */
static int64_t walking_work(const struct cloud *cloud)
{
    int64_t terms = cloud_has_boxes(cloud) ? 0 : cloud->longest / 2 * cloud->dimension;
    return saturating_product(cloud->size, QUERY_WORK + terms / STREAMED_TERMS_PER_WORK);
}

static struct kernel walking_kernel(const struct job *job, const struct cloud *cloud)
{
    struct kernel walking = cloud_kernel(cloud, walking_work(cloud));
    walking.slice_length = job->side == HOST ? HOST_QUERY_SLICE : DEVICE_QUERY_SLICE;
    return walking;
}

/* Takes the other points out of the tree. */
static void keep_core_points(struct job *job, const struct clustering *call,
                             struct cluster_arguments *k)
{
    const struct cloud *cloud = &call->cloud;
    struct matrix core = new_full(job, &built_in_types[TYPE_BOOL], 1, cloud->size);
    int64_t positions = tree_positions(cloud);
    k->min_points = call->min_points < NO_INDEX ? (int64_t)call->min_points : NO_INDEX;
    k->is_core = job_write(job, core.values);
    k->all_leaves = k->tree.leaves;
    k->tree.leaves = new_lines(job, positions * cloud->dimension, cloud->type->size);
    struct kernel walking = walking_kernel(job, cloud);
    LAUNCH(job, STEP_FOR(cloud->type, find_core_points), &walking, positions, *k);
    bound_tree(job, cloud, k->cloud, k->tree);
    if (call->core)
        object_commit(job, call->core, &core);
}

static void join_points(struct job *job, const struct cloud *cloud, struct cluster_arguments k)
{
    struct kernel plain = cloud_kernel(cloud, cloud->size);
    struct kernel walking = walking_kernel(job, cloud);
    LAUNCH(job, STEP_FOR(cloud->type, start_clusters), &plain, cloud->size, k);
    LAUNCH(job, STEP_FOR(cloud->type, join_along_order), &walking, cloud->size, k);

    int64_t children = cloud->size;
    int64_t places = tree_places(job, cloud, k.tree.levels);
    k.united = job_write(job, job_new(job, places, sizeof *k.united));
    if (!cloud_has_boxes(cloud))
        k.spreads = job_write(job, job_new(job, places, sizeof *k.spreads));
    for (k.height = 1; k.height <= k.tree.levels; k.height++) {
        struct kernel kernel = cloud_kernel(cloud, children);
        children = divide_up(children, 1 << width_bits(job));
        LAUNCH(job, STEP_FOR(cloud->type, find_united), &kernel, children, k);
    }
    LAUNCH(job, STEP_FOR(cloud->type, join_within_reach), &walking, cloud->size, k);
    if (k.all_leaves)
        LAUNCH(job, STEP_FOR(cloud->type, attach_border_points), &walking, cloud->size, k);
}

static void label_points(struct job *job, struct clustering *call, struct cluster_arguments k)
{
    const struct cloud *cloud = &call->cloud;
    GrB_Index least = call->options.min_size;
    GrB_Index most = call->options.max_size;
    struct matrix labels = matrix_new_dense(job, call->labels->stored, FULL);
    struct marking kept = marking_new(job, cloud->size);
    k.sizes = job_write(job, job_filled(job, cloud->size, sizeof(int64_t), 0));
    k.min_size = least < NO_INDEX ? larger(1, (int64_t)least) : NO_INDEX;
    k.max_size = most && most < NO_INDEX ? (int64_t)most : NO_INDEX;
    k.kept = kept.marks;
    k.labels = job_write(job, labels.values);
    struct kernel kernel = cloud_kernel(cloud, cloud->size);
    LAUNCH(job, STEP_FOR(cloud->type, size_clusters), &kernel, cloud->size, k);
    LAUNCH(job, STEP_FOR(cloud->type, mark_clusters), &kernel, cloud->size, k);
    call->count = marking_total(job, &kept);
    LAUNCH(job, STEP_FOR(cloud->type, label_clusters), &kernel, cloud->size, k);
    object_commit(job, call->labels, &labels);
}

static void cluster_in(struct job *job, void *context)
{
    struct clustering *call = context;
    const struct cloud *cloud = &call->cloud;
    double square = call->radius * call->radius;
    struct cluster_arguments k = {.cloud = cloud_view(job, cloud),
                                  .reach = call->is_dbscan
                                               ? rounded_bound(cloud->type, square)
                                               : fmax(0, greatest_below(cloud->type, square))};
    k.tree = cloud_has_boxes(cloud)
                 ? build_tree(job, cloud, k.cloud)
                 : build_tree_in_order(job, cloud, k.cloud, projected_order(job, cloud, k.cloud));
    k.parents = job_write(job, job_new(job, cloud->size, sizeof(int32_t)));
    if (call->is_dbscan)
        keep_core_points(job, call, &k);
    join_points(job, cloud, k);
    label_points(job, call, k);
}

static GrB_Info check_clustering(struct clustering *call, const weft_cloud *cloud)
{
    if (call->options.max_size && call->options.min_size > call->options.max_size)
        return fail(GrB_INVALID_VALUE, "min_size is %" PRIu64 ", but max_size only %" PRIu64,
                    call->options.min_size, call->options.max_size);
    if (call->is_dbscan && call->min_points == 0)
        return fail(GrB_INVALID_VALUE,
                    "min_points is 0; it counts the point itself, so it must be at least 1");
    CHECK(check_cloud(&call->cloud, cloud, "the points"));
    return check_radius(call->radius);
}

static GrB_Info cluster(const char *name, GrB_Vector *labels, GrB_Vector *core, GrB_Index *count,
                        const weft_cloud *cloud, struct clustering call)
{
    GrB_Info info;
    if (core)
        *core = NULL;
    CHECK(clear_result(labels));
    CHECK(check_clustering(&call, cloud));
    GrB_Index size = (GrB_Index)call.cloud.size;
    TRY(GrB_Vector_new(labels, GrB_INT64, size));
    TRY(core ? GrB_Vector_new(core, GrB_BOOL, size) : GrB_SUCCESS);
    call.labels = (struct object *)*labels;
    call.core = core ? (struct object *)*core : NULL;
    struct placement placement = {
        .name = name,
        .objects = {call.cloud.object},
        .work = saturating_sum(tree_work(&call.cloud), walking_work(&call.cloud))};
    TRY(size ? run_placed(&placement, cluster_in, &call) : GrB_SUCCESS);
    if (count)
        *count = (GrB_Index)call.count;
    return GrB_SUCCESS;
done:
    GrB_Vector_free(labels);
    GrB_Vector_free(core);
    return info;
}

static struct clustering clustering_of(double radius, const weft_cluster_options *options)
{
    return (struct clustering){.radius = radius,
                               .options = options ? *options : (weft_cluster_options){0}};
}

GrB_Info weft_cloud_cluster(GrB_Vector *labels, GrB_Index *count, const weft_cloud *cloud,
                            double radius, const weft_cluster_options *options)
{
    return ENTER(NULL,
                 cluster(__func__, labels, NULL, count, cloud, clustering_of(radius, options)));
}

GrB_Info weft_cloud_dbscan(GrB_Vector *labels, GrB_Vector *core, GrB_Index *count,
                           const weft_cloud *cloud, double radius, GrB_Index min_points,
                           const weft_cluster_options *options)
{
    struct clustering call = clustering_of(radius, options);
    call.is_dbscan = true;
    call.min_points = min_points;
    return ENTER(NULL, cluster(__func__, labels, core, count, cloud, call));
}
