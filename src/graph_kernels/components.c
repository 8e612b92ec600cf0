/* Weak and strong components: the launches of graph_components.c and of the two graph_strong. */
#include "graph_kernels/kernels.h"

#include "common/graph/components.h"

/* For strong components. A smaller graph takes one CPU thread no longer than the GPU's steps may,
 * and a thinner one can need thousands: 143 ms on an H200 for a grid that the CPU does in 47. */
enum { DEVICE_STRONG_ENTRIES = 1 << 20, DEVICE_STRONG_DEGREE = 6 };

static const struct step split_parts = {"cuda/graph/strong.cu", "split_parts", NULL};
static const struct step spread_labels = {"cuda/graph/strong.cu", "spread_labels", NULL};
static const struct step pass_labels_on = {"cuda/graph/strong.cu", "pass_labels_on", NULL};

struct grouping {
    struct graph_call call;
    bool symmetric;
    GrB_Vector labels;
    GrB_Index count;
};

/* Both kinds of component are the same in the transpose, so the graph is read as it is stored. */
static struct adjacency stored_edges(struct job *job, const struct graph *graph)
{
    struct matrix rows = graph_rows(job, graph, ((struct object *)graph->A)->by_column);
    return adjacency_of(job, &rows, false);
}

static void find_weak(struct job *job, void *context)
{
    struct grouping *grouping = context;
    struct object *object = (struct object *)grouping->labels;
    struct adjacency graph = stored_edges(job, grouping->call.graph);
    struct matrix labels = matrix_new_dense(job, object->stored, FULL);
    struct buffer *count = job_filled(job, 1, sizeof(int64_t), 0);
    struct component_arguments k = {graph, new_array(job, graph.vertices, sizeof(int32_t)),
                                    new_vertices(job, 1), job_write(job, labels.values),
                                    job_write(job, count)};
    RUN(job, link_first_neighbours, graph.vertices, k);
    RUN(job, flatten_trees, graph.vertices, k);
    RUN(job, link_last_neighbours, graph.vertices, k);
    RUN(job, flatten_trees, graph.vertices, k);
    RUN(job, find_giant, grouping->symmetric && graph.entries > 0, k);
    RUN(job, link_other_edges, graph.entries, k);
    RUN(job, label_components, graph.vertices, k);
    grouping->count = (GrB_Index)job_fetch_count(job, count, 0);
    object_commit(job, object, &labels);
}

static void search_depth_first(struct job *job, struct adjacency graph, int32_t *groups)
{
    struct descent_arguments k = {graph, groups, new_array(job, graph.vertices, sizeof(int32_t)),
                                  new_array(job, graph.vertices, sizeof(struct descent))};
    struct kernel kernel = {.slice_length = graph.vertices, .workers = 1};
    LAUNCH(job, descend_depth_first, &kernel, graph.vertices, k);
}

static void spread_both_ways(struct job *job, struct adjacency graph, int32_t *groups)
{
    struct buffer *latest = job_filled(job, 1, sizeof(int64_t), 0);
    struct spreading_arguments k = {.graph = graph,
                                    .from = new_array(job, graph.vertices, sizeof(int64_t)),
                                    .to = new_array(job, graph.vertices, sizeof(int64_t)),
                                    .parts = new_array(job, graph.vertices, sizeof(int64_t)),
                                    .groups = groups,
                                    .latest = job_write(job, latest)};
    RUN(job, split_parts, graph.vertices, k);
    do {
        do {
            k.step++;
            RUN(job, spread_labels, graph.entries, k);
            RUN(job, pass_labels_on, graph.vertices, k);
        } while (job_fetch_count(job, latest, 0) == k.step);
        k.step++;
        RUN(job, split_parts, graph.vertices, k);
    } while (job_fetch_count(job, latest, 0) == k.step);
}

static void find_strong(struct job *job, void *context)
{
    struct grouping *grouping = context;
    struct adjacency graph = stored_edges(job, grouping->call.graph);
    int32_t *groups = new_vertices(job, graph.vertices);
    (job->side == HOST ? search_depth_first : spread_both_ways)(job, graph, groups);
    grouping->count = commit_groups(job, grouping->labels, groups, graph.vertices);
}

static GrB_Info run_templates(struct grouping *grouping, const struct graph *graph, bool strong)
{
    bool is_thick = graph->entries >= DEVICE_STRONG_ENTRIES &&
                    graph->entries / DEVICE_STRONG_DEGREE >= (int64_t)graph->n;
    grouping->call = (struct graph_call){graph, strong ? find_strong : find_weak, graph_size(graph),
                                         !strong || is_thick, NULL};
    GrB_Info info = GrB_Vector_new(&grouping->labels, GrB_INT64, graph->n);
    return info == GrB_SUCCESS ? run_graph_call(&grouping->call) : info;
}

static GrB_Info find_components(const char *caller, GrB_Vector *labels, GrB_Index *count,
                                GrB_Matrix A, weft_graph_kind kind, bool strong)
{
    GrB_Info info;
    struct graph graph;
    struct grouping grouping = {.symmetric = kind == WEFT_UNDIRECTED};
    STEP(graph_open(&graph, caller, labels, A, kind));
    if (is_distributed(A) && !strong) {
        STEP(components_by_hooking(&grouping.labels, &graph, kind));
        STEP(count_groups(&grouping.count, grouping.labels, graph.n));
    } else {
        STEP(run_templates(&grouping, &graph, strong));
    }
    if (count)
        *count = grouping.count;
    deliver(labels, &grouping.labels);
done:
    GrB_Vector_free(&grouping.labels);
    graph_close(&graph);
    return info;
}

GrB_Info weft_components(GrB_Vector *labels, GrB_Index *count, GrB_Matrix A, weft_graph_kind kind)
{
    return find_components(__func__, labels, count, A, kind, false);
}

GrB_Info weft_strong_components(GrB_Vector *labels, GrB_Index *count, GrB_Matrix A,
                                weft_graph_kind kind)
{
    return find_components(__func__, labels, count, A, kind, kind == WEFT_DIRECTED);
}
