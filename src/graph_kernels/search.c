/* One search, from one source or several. It starts as the frontier loop of src/graph, which uses
 * the whole machine on a wide frontier but pays for every step. Where it takes too many, as in a
 * chain or a grid, one CPU thread starts again with a queue or a heap. */
#include "graph_kernels/kernels.h"

#include "common/graph/searches.h"
#include "graph/search.h"
#include "runtime/cpu/threads.h"
#include "runtime/device.h"

#include <math.h>

/* The loop may take FREE_STEPS steps, and one more for each so many entries. That wastes at
 * most about a tenth of what the one thread then takes. A small graph goes straight to that. */
enum { FREE_STEPS = 8, ENTRIES_PER_STEP = 1 << 16, LOOP_ENTRIES = 1 << 18 };

/* With weights and parents, products take 2.5 to 3.5 times the heap's time on one thread. */
enum { TREE_THREADS = 4 };

/* That thread needs a place for each vertex, which is too much if they far outnumber the edges. */
enum { VERTICES_PER_ENTRY = 64, FREE_VERTICES = 1 << 20 };

struct lone_search {
    struct graph_call call;
    const struct search *search;
    bool weighted;
};

static void search_on_one_thread(struct job *job, void *context)
{
    const struct lone_search *lone = context;
    const struct search *search = lone->search;
    struct matrix rows = graph_rows(job, lone->call.graph, false);
    int64_t places = rows.height + SEARCH_SPARE_PLACES;
    const struct type *integers = &built_in_types[TYPE_INT64];
    struct matrix lengths = matrix_new_dense(
        job, matrix_shape(lone->weighted ? &built_in_types[TYPE_FP64] : integers, 1, rows.height),
        BITMAP);
    struct matrix parents =
        matrix_with_new_values(job, &lengths, search->parents ? integers : NULL);
    job_fill(job, lengths.present, false);
    struct lone_search_arguments k = {.graph = adjacency_of(job, &rows, lone->weighted),
                                      .sources = (const int64_t *)search->sources,
                                      .source_count = (int64_t)search->source_count,
                                      .target =
                                          search->has_target ? (int64_t)search->target : NO_VERTEX,
                                      .limit = search->limit,
                                      .reached = job_write(job, lengths.present),
                                      .lengths = job_write(job, lengths.values),
                                      .parents = job_write(job, parents.values)};
    if (lone->weighted)
        k.room = (struct search_room){.marks = new_zeros(job, places, sizeof(int32_t)),
                                      .heap = new_array(job, places, sizeof(struct heap_entry))};
    else
        k.room.order = new_array(job, places, sizeof(int32_t));
    RUN(job, search_alone, 1, k);
    if (weft_progress_is_followed())
        weft_report_progress("searching", (uint64_t)matrix_count(job, &lengths),
                             (uint64_t)rows.height);
    if (search->lengths)
        object_commit(job, (struct object *)search->lengths, &lengths);
    if (search->parents)
        object_commit(job, (struct object *)search->parents, &parents);
}

static int64_t steps_allowed(const struct graph *graph, bool wants_weighted_tree)
{
    bool has_room =
        graph->n <= INT32_MAX &&
        (graph->n <= FREE_VERTICES || (int64_t)graph->n / VERTICES_PER_ENTRY <= graph->entries);
    if (!has_room || is_distributed(graph->A) || placement_backend() == WEFT_BACKEND_CUDA)
        return INT64_MAX;
    if (graph->entries < LOOP_ENTRIES ||
        (wants_weighted_tree && thread_limit() < TREE_THREADS &&
         (placement_backend() == WEFT_BACKEND_CPU || !device_has_driver())))
        return 0;
    return FREE_STEPS + graph->entries / ENTRIES_PER_STEP;
}

static GrB_Info aim(struct search *search, const struct graph *graph, const GrB_Index *sources,
                    GrB_Index count, const weft_traversal_options *options)
{
    GrB_Info info;
    if (!sources || count == 0)
        return weft_fail(sources ? GrB_INVALID_VALUE : GrB_NULL_POINTER, "%s: there is no source",
                         graph->caller);
    if (options->has_target)
        STEP(check_vertex(graph, options->target, "target"));
    if (options->has_limit && !(options->limit >= 0))
        return weft_fail(GrB_INVALID_VALUE, "%s: the limit is %g, but may not be negative",
                         graph->caller, options->limit);
    search->has_target = options->has_target;
    search->target = options->target;
    search->limit = options->has_limit ? options->limit : INFINITY;
    search->sources = sources;
    search->source_count = count;
    for (GrB_Index k = 0; k < count; k++)
        STEP(check_vertex(graph, sources[k], "source"));
done:
    return info;
}

static GrB_Info run_search(const char *caller, GrB_Vector *lengths, GrB_Vector *parents,
                           GrB_Matrix A, weft_graph_kind kind, const GrB_Index *sources,
                           GrB_Index count, weft_traversal_options options)
{
    GrB_Info info;
    struct graph graph;
    struct search search = {0};
    struct lone_search lone = {
        {.graph = &graph, .body = search_on_one_thread}, &search, options.weighted};
    STEP(graph_open(&graph, caller, lengths ? lengths : parents, A, kind));
    STEP(aim(&search, &graph, sources, count, &options));
    search.most_steps = steps_allowed(&graph, options.weighted && parents);
    if (lengths || options.weighted || options.has_target)
        STEP(GrB_Vector_new(&search.lengths, options.weighted ? GrB_FP64 : GrB_INT64, graph.n));
    if (parents)
        STEP(GrB_Vector_new(&search.parents, GrB_INT64, graph.n));
    STEP(options.weighted ? find_distances(&search, &graph, options.delta)
                          : breadth_first(&search, &graph));
    if (search.gave_up)
        STEP(run_graph_call(&lone.call));
    deliver(lengths, &search.lengths);
    deliver(parents, &search.parents);
done:
    FREE_VECTORS(&search.lengths, &search.parents);
    graph_close(&graph);
    return info;
}

GrB_Info weft_traverse(GrB_Vector *lengths, GrB_Vector *parents, GrB_Matrix A, weft_graph_kind kind,
                       const GrB_Index *sources, GrB_Index count,
                       const weft_traversal_options *options)
{
    return run_search(__func__, lengths, parents, A, kind, sources, count,
                      options ? *options : (weft_traversal_options){0});
}

GrB_Info weft_bfs(GrB_Vector *levels, GrB_Vector *parents, GrB_Matrix A, weft_graph_kind kind,
                  GrB_Index source)
{
    return run_search(__func__, levels, parents, A, kind, &source, 1, (weft_traversal_options){0});
}

GrB_Info weft_shortest_paths(GrB_Vector *distances, GrB_Vector *parents, GrB_Matrix A,
                             weft_graph_kind kind, GrB_Index source,
                             const weft_paths_options *options)
{
    return run_search(
        __func__, distances, parents, A, kind, &source, 1,
        (weft_traversal_options){.weighted = true, .delta = options ? options->delta : 0});
}
