/* The minimum spanning forest: its checks, and the launches of common/graph/forest.c. */
#include "graph_kernels/kernels.h"

#include "common/graph/components.h"
#include "runtime/cpu/threads.h"

enum {
    WORK_PER_ENTRY = 4,       /* in all rounds together */
    DEVICE_ENTRIES = 1 << 16, /* fewer take the CPU no longer than the GPU's rounds take */
    SORTED_PER_VERTEX = 3,    /* edges; on one thread a sort is then 1.7 times as fast as rounds */
    ROUND_THREADS = 4,        /* fewer do not repay the rounds' atomics */
};

struct forest {
    struct graph_call call;
    GrB_Matrix edges;
    bool is_triangle; /* so the entries are in the order of their lesser ends */
};

static void grow_trees(struct job *job, struct forest_arguments k)
{
    size_t scope = job_enter(job);
    int64_t vertices = k.graph.vertices;
    int64_t entries = k.graph.entries;
    struct buffer *joins = job_filled(job, 1, sizeof(int64_t), 0);
    int64_t slices = divide_up(entries, default_slice_length(job->side, entries));
    k.edges = new_array(job, entries, sizeof *k.edges);
    k.lengths = new_array(job, slices, sizeof *k.lengths);
    k.parents = new_array(job, vertices, sizeof *k.parents);
    k.roots = new_array(job, vertices, sizeof *k.roots);
    k.lightest = new_array(job, vertices, sizeof *k.lightest);
    k.earliest = new_array(job, vertices, sizeof *k.earliest);
    k.joins = job_write(job, joins);
    RUN(job, plant_trees, vertices, k);
    RUN(job, list_edges, entries, k);
    for (int64_t before = -1, joined = 0; joined > before;) {
        before = joined;
        RUN(job, find_lightest, entries, k);
        RUN(job, break_ties, entries, k);
        RUN(job, join_trees, vertices, k);
        RUN(job, find_roots, vertices, k);
        joined = job_fetch_count(job, joins, 0);
    }
    job_leave(job, scope, NULL, 0);
}

static void sort_and_join(struct job *job, struct forest_arguments k)
{
    size_t scope = job_enter(job);
    int64_t entries = k.graph.entries;
    struct sortable edges = {job_new(job, entries, sizeof *k.keys),
                             job_new(job, entries, sizeof *k.ends), entries, sizeof *k.keys,
                             sizeof *k.ends};
    k.parents = new_array(job, k.graph.vertices, sizeof *k.parents);
    k.keys = job_write(job, edges.keys);
    k.ends = job_write(job, edges.payloads);
    RUN(job, plant_trees, k.graph.vertices, k);
    RUN(job, key_edges, entries, k);
    job_sort(job, &edges, 0, 64);
    k.keys = job_write(job, edges.keys);
    k.ends = job_write(job, edges.payloads);
    LAUNCH(job, take_edges_in_order, &(struct kernel){.slice_length = entries}, entries, k);
    job_leave(job, scope, NULL, 0);
}

static void find_forest(struct job *job, void *context)
{
    const struct forest *forest = context;
    struct object *object = (struct object *)forest->edges;
    struct matrix rows = graph_rows(job, forest->call.graph, false);
    int64_t count = 2 * rows.height;
    struct tuples tuples = {
        job_new(job, count, sizeof(int32_t)), job_new(job, count, sizeof(int32_t)), false,
        matrix_of_list(object->stored.type, job_new(job, count, sizeof(double)), count)};
    bool sorts = forest->is_triangle && job->side == HOST && thread_limit() < ROUND_THREADS &&
                 rows.slots <= SORTED_PER_VERTEX * rows.height;
    (sorts ? sort_and_join : grow_trees)(
        job, (struct forest_arguments){.graph = adjacency_of(job, &rows, true),
                                       .rows = job_write(job, tuples.rows),
                                       .columns = job_write(job, tuples.columns),
                                       .weights = job_write(job, tuples.values.values)});
    struct matrix edges = matrix_build(job, object->stored, &tuples, NULL);
    object_commit(job, object, &edges);
}

GrB_Info weft_minimum_spanning_forest(GrB_Matrix *F, GrB_Matrix A, weft_graph_kind kind)
{
    GrB_Info info;
    struct graph graph;
    struct weights weights;
    struct forest forest = {.is_triangle = kind == WEFT_UNDIRECTED};
    STEP(graph_open(&graph, __func__, F, A, kind));
    STEP(survey_weights(&weights, &graph, A, "weight"));
    if (forest.is_triangle) /* one entry of each edge is enough */
        STEP(GrB_Matrix_select_INT64(graph.own, NULL, NULL, GrB_TRIU, A, 1, NULL));
    STEP(GrB_Matrix_new(&forest.edges, GrB_FP64, graph.n, graph.n));
    forest.call = (struct graph_call){&graph, find_forest,
                                      saturating_product(graph_size(&graph), WORK_PER_ENTRY),
                                      graph.entries >= DEVICE_ENTRIES, NULL};
    STEP(run_graph_call(&forest.call));
    STEP(GrB_Matrix_select_INT64(forest.edges, NULL, NULL, GrB_OFFDIAG, forest.edges, 0, NULL));
    *F = forest.edges;
    forest.edges = NULL;
done:
    GrB_Matrix_free(&forest.edges);
    graph_close(&graph);
    return info;
}
