/* Euclidean clustering: the components of the radius graph, numbered in order. */
#include "cloud/search.h"

#include "api/delivery.h"
#include "common/cloud_features.h"
#include "weft/graph.h"

#include <inttypes.h>

struct labelling {
    const struct type *type;
    struct object *graph;
    struct object *labels; /* at first, the components' least points */
    weft_cluster_options options;
    int64_t count;
};

static void label_in(struct job *job, void *context)
{
    struct labelling *call = context;
    int64_t size = object_height(call->labels);
    struct matrix graph = matrix_as(job, &call->graph->stored, SPARSE);
    struct matrix roots = matrix_as(job, &call->labels->stored, FULL);
    roots = matrix_expand_iso(job, &roots);
    struct matrix labels = matrix_with_new_values(job, &roots, roots.type);
    struct marking kept = marking_new(job, size);
    GrB_Index most = call->options.max_size;
    struct label_arguments k = {.edge_starts = job_read(job, graph.starts),
                                .roots = job_read(job, roots.values),
                                .sizes = job_write(job, job_filled(job, size, sizeof(int64_t), 0)),
                                .labels = job_write(job, labels.values),
                                .kept = kept.marks,
                                .min_size = call->options.min_size < NO_INDEX
                                                ? larger(1, (int64_t)call->options.min_size)
                                                : NO_INDEX,
                                .max_size = most && most < NO_INDEX ? (int64_t)most : NO_INDEX};
    struct kernel kernel = reals_kernel(call->type, size);
    LAUNCH(job, STEP_FOR(call->type, size_clusters), &kernel, size, k);
    LAUNCH(job, STEP_FOR(call->type, mark_clusters), &kernel, size, k);
    call->count = marking_total(job, &kept);
    LAUNCH(job, STEP_FOR(call->type, label_clusters), &kernel, size, k);
    object_commit(job, call->labels, &labels);
}

static GrB_Info cluster(const char *name, GrB_Vector *labels, GrB_Index *count,
                        const weft_cloud *cloud, double radius, const weft_cluster_options *options)
{
    GrB_Info info = GrB_SUCCESS;
    struct labelling call = {.options = options ? *options : (weft_cluster_options){0}};
    weft_search_options exactly = {.tolerance = &(double){0}};
    weft_neighbors graph;
    CHECK(clear_result(labels));
    if (call.options.max_size && call.options.min_size > call.options.max_size)
        return fail(GrB_INVALID_VALUE, "min_size is %" PRIu64 ", but max_size only %" PRIu64,
                    call.options.min_size, call.options.max_size);
    CHECK(ball_query(name, &graph, cloud, NULL, radius, &exactly));
    TRY(weft_components(labels, NULL, graph.matrix, WEFT_UNDIRECTED));
    call.graph = (struct object *)graph.matrix;
    call.labels = (struct object *)*labels;
    call.type = call.graph->stored.type;
    struct placement placement = {
        .name = name, .objects = {call.labels}, .work = object_height(call.labels)};
    TRY(finish_placed(&placement));
    if (placement.work > 0)
        TRY(run_placed(&placement, label_in, &call));
    if (count)
        *count = (GrB_Index)call.count;
done:
    if (info != GrB_SUCCESS)
        GrB_Vector_free(labels);
    weft_neighbors_free(&graph);
    return info;
}

GrB_Info weft_cloud_cluster(GrB_Vector *labels, GrB_Index *count, const weft_cloud *cloud,
                            double radius, const weft_cluster_options *options)
{
    return ENTER(NULL, cluster(__func__, labels, count, cloud, radius, options));
}
