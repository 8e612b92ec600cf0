/* Closeness and betweenness, which take a search from each of many sources: their checks, and the
 * launches of graph_searches and graph_waves. */
#include "graph_kernels/kernels.h"

#include "common/graph/searches.h"
#include "runtime/cpu/threads.h"
#include "runtime/device.h"

#include <math.h>

enum {
    ROOM_BYTES = 52, /* for each vertex and team */
    LEAST_TEAMS = 4,
    BLOCKS_PER_PROCESSOR = 4,
    BLOCKS_PER_THREAD = 4, /* a GPU with fewer searches at a time is no faster than the CPU */
    HOST_SLICE_WORK = 1 << 16,
    LAUNCH_SLICES = 16, /* for each of the CPU's teams, between reports of progress */
    DEVICE_SLICE = 2,   /* sources */
};

/* For all teams together, unless that is too little for a few. */
static const int64_t MOST_ROOM_BYTES[] = {[HOST] = 1L << 30, [DEVICE] = 1L << 32};

/* Products put the whole machine on each search, which pays for a few sources in a large graph with
 * short paths. They give up at the level where their calls have cost as much as a pass over it. */
enum { PRODUCT_SOURCES = 64, PRODUCT_ENTRIES = 1 << 20, ENTRIES_PER_LEVEL = 1 << 15 };

static const struct step closeness_by_blocks = {"cuda/graph/searches.cu", "measure_closeness",
                                                NULL};
static const struct step waves_by_blocks = {"cuda/graph/waves.cu", "spread_waves", NULL};
static const struct step count_by_blocks = {"cuda/graph/searches.cu", "count_paths", NULL};

struct searches {
    struct graph_call call;
    struct graph graph;
    bool weighted;
    bool by_edge;
    GrB_Vector sources; /* a list */
    GrB_Index count;
    GrB_Matrix results[2]; /* which may be vectors */
};

/* The teams that have a source, and room. Each has `sums` of its own. */
static int64_t most_teams(enum side side, const struct searches *searches, int64_t sums)
{
    int64_t bytes =
        (int64_t)(searches->graph.n + 1) * ROOM_BYTES + sums * (int64_t)sizeof(struct exact_sum);
    return smaller(larger(1, (int64_t)searches->count),
                   larger(LEAST_TEAMS, MOST_ROOM_BYTES[side] / bytes));
}

static int64_t team_count(const struct job *job, const struct searches *searches, int64_t sums)
{
    if (job->side == HOST)
        return smaller(most_teams(HOST, searches, sums), threads_for(searches->call.work));
    int64_t processors = job_ok(job) ? device_facts()->processors : 1;
    return smaller(most_teams(DEVICE, searches, 0), processors * BLOCKS_PER_PROCESSOR);
}

static struct search_room new_room(struct job *job, int64_t stride, int64_t teams)
{
    int64_t places = teams * stride;
    return (struct search_room){job_write(job, job_filled(job, places, sizeof(double), 0xff)),
                                new_zeros(job, places, sizeof(double)),
                                new_zeros(job, places, sizeof(int32_t)),
                                new_array(job, places, sizeof(int32_t)),
                                new_array(job, places, sizeof(int32_t)),
                                new_array(job, places, sizeof(double)),
                                new_array(job, places, sizeof(struct heap_entry)),
                                stride};
}

static struct wave_room new_wave_room(struct job *job, int64_t places)
{
    return (struct wave_room){
        new_zeros(job, places, sizeof(uint64_t)), new_zeros(job, places, sizeof(uint64_t)),
        new_array(job, places, sizeof(int32_t)), new_array(job, places, sizeof(int32_t)),
        new_array(job, places, sizeof(struct wave))};
}

static struct search_arguments prepare(struct job *job, const struct searches *searches,
                                       const struct matrix *rows, int64_t teams, bool in_waves)
{
    int64_t mean_row = divide_up(rows->slots, larger(1, rows->height));
    struct search_arguments k = {.graph = adjacency_of(job, rows, searches->weighted),
                                 .room.stride = rows->height + SEARCH_SPARE_PLACES,
                                 .sources = values_of(job, searches->sources),
                                 .lanes = (int)smaller(WARP, power_of_two_above(mean_row))};
    if (in_waves)
        k.waves = new_wave_room(job, teams * k.room.stride);
    else
        k.room = new_room(job, k.room.stride, teams);
    return k;
}

/* `overflowed` is fetched after each launch, so that reports do not run ahead of a GPU. */
static void search_from_each(struct job *job, const struct searches *searches,
                             const struct step *step, struct search_arguments k, int64_t teams)
{
    int64_t count = (int64_t)searches->count;
    int64_t size = larger(1, graph_size(&searches->graph));
    struct buffer *overflowed = job_filled(job, 1, sizeof(int64_t), 0);
    struct kernel kernel = {.slice_length = divide_up(HOST_SLICE_WORK, size),
                            .workers = (int)teams};
    if (job->side == DEVICE)
        kernel = (struct kernel){.slice_length = count > teams ? DEVICE_SLICE : 1,
                                 .block_threads = SEARCH_THREADS};
    if (k.waves.seen)
        kernel.slice_length = smaller(WAVE_SEARCHES, divide_up(count, teams));
    int64_t most = kernel.slice_length * teams * (job->side == HOST ? LAUNCH_SLICES : 1);
    k.overflowed = job_write(job, overflowed);
    for (k.first = 0; k.first < count && job_ok(job); k.first += most) {
        int64_t launched = smaller(most, count - k.first);
        kernel.work = saturating_product(launched, size);
        weft_report_progress("searching from each source", (uint64_t)k.first, searches->count);
        LAUNCH(job, *step, &kernel, launched, k);
        if (job_fetch_count(job, overflowed, 0))
            job_fail(job, GrB_INVALID_VALUE, TOO_MANY_PATHS);
    }
}

static GrB_Info run_searches(struct searches *searches, job_body *body)
{
    const struct graph *graph = &searches->graph;
    searches->call = (struct graph_call){
        graph, body, saturating_product(graph_size(graph), (int64_t)searches->count),
        most_teams(DEVICE, searches, 0) >= (int64_t)BLOCKS_PER_THREAD * thread_limit(),
        searches->sources};
    return run_graph_call(&searches->call);
}

static void close_searches(struct searches *searches)
{
    FREE_MATRICES(&searches->results[0], &searches->results[1]);
    GrB_Vector_free(&searches->sources);
    graph_close(&searches->graph);
}

/* Distances are to each source, so its search goes against the edges. */
static void find_closeness(struct job *job, void *context)
{
    struct searches *searches = context;
    struct matrix rows = graph_rows(job, &searches->graph, true);
    int64_t teams = team_count(job, searches, 0);
    bool in_waves = !searches->weighted;
    struct search_arguments k = prepare(job, searches, &rows, teams, in_waves);
    struct object *objects[] = {(struct object *)searches->results[0],
                                (struct object *)searches->results[1]};
    struct matrix closeness = matrix_new_dense(job, objects[0]->stored, BITMAP);
    struct matrix harmonic = matrix_with_new_values(job, &closeness, closeness.type);
    job_fill(job, closeness.present, false);
    k.measured = job_write(job, closeness.present);
    k.closeness = job_write(job, closeness.values);
    k.harmonic = job_write(job, harmonic.values);
    const struct step *steps[2][2] = {[HOST] = {&measure_closeness, &spread_waves},
                                      [DEVICE] = {&closeness_by_blocks, &waves_by_blocks}};
    search_from_each(job, searches, steps[job->side][in_waves], k, teams);
    object_commit(job, objects[0], &closeness);
    object_commit(job, objects[1], &harmonic);
}

GrB_Info weft_closeness(GrB_Vector *closeness, GrB_Vector *harmonic, GrB_Matrix A,
                        weft_graph_kind kind, const weft_closeness_options *options)
{
    GrB_Info info;
    weft_closeness_options chosen = options ? *options : (weft_closeness_options){0};
    struct searches searches = {.weighted = chosen.weighted};
    struct graph *graph = &searches.graph;
    GrB_Vector *results = (GrB_Vector *)searches.results;
    struct weights weights;
    STEP(graph_open(graph, __func__, closeness ? closeness : harmonic, A, kind));
    if (chosen.weighted)
        STEP(survey_strengths(&weights, graph, A, "weight"));
    STEP(list_vertices(&searches.sources, &searches.count, graph, chosen.vertices,
                       "vector of vertices"));
    STEP(GrB_Vector_new(&results[0], GrB_FP64, graph->n));
    STEP(GrB_Vector_new(&results[1], GrB_FP64, graph->n));
    STEP(run_searches(&searches, find_closeness));
    deliver(closeness, &results[0]);
    deliver(harmonic, &results[1]);
done:
    close_searches(&searches);
    return info;
}

static void find_betweenness(struct job *job, void *context)
{
    struct searches *searches = context;
    struct object *object = (struct object *)searches->results[0];
    struct matrix rows = graph_rows(job, &searches->graph, false);
    struct matrix scores = searches->by_edge
                               ? matrix_with_new_values(job, &rows, object->stored.type)
                               : matrix_new_dense(job, object->stored, FULL);
    int64_t teams = team_count(job, searches, scores.slots);
    struct search_arguments k = prepare(job, searches, &rows, teams, false);
    if (job->side == DEVICE) {
        struct matrix columns = graph_rows(job, &searches->graph, true);
        k.reverse = adjacency_of(job, &columns, searches->weighted);
    }
    k.by_edge = searches->by_edge;
    k.exact = (struct exact_sums){.count = scores.slots,
                                  .copies = job->side == HOST ? teams : 1,
                                  .scale = ldexp(1, 61 - index_bits((int64_t)searches->count)),
                                  .rounded = job_write(job, scores.values)};
    k.exact.sums = new_zeros(job, k.exact.copies * scores.slots, sizeof(struct exact_sum));
    search_from_each(job, searches, job->side == HOST ? &count_paths : &count_by_blocks, k, teams);
    RUN(job, round_sums, scores.slots, k.exact);
    if (searches->by_edge && object->by_column)
        scores = matrix_transpose(job, &scores);
    object_commit(job, object, &scores);
}

static GrB_Info open_betweenness(struct searches *searches, const char *caller, const void *result,
                                 GrB_Matrix A, weft_graph_kind kind,
                                 const weft_betweenness_options *options)
{
    GrB_Info info;
    struct graph *graph = &searches->graph;
    struct weights weights = {.least = 1};
    STEP(graph_open(graph, caller, result, A, kind));
    searches->weighted = options->weighted;
    if (options->weighted)
        STEP(survey_strengths(&weights, graph, A, "weight"));
    if (weights.least == 0)
        return weft_fail(GrB_INVALID_VALUE,
                         "%s: a weight is 0, but paths can be counted only if all are positive",
                         caller);
    if (options->samples && options->sources)
        return weft_fail(GrB_INVALID_VALUE, "%s: give samples or sources, not both", caller);
    searches->count = options->samples;
    if (options->samples > 0 && options->samples < graph->n)
        return new_permutation(&searches->sources, graph->n, options->seed);
    STEP(list_vertices(&searches->sources, &searches->count, graph, options->sources,
                       "vector of sources"));
done:
    return info;
}

/* The sums are over ordered pairs, of which normalizing counts so many. */
static GrB_Info scale_sums(const struct searches *searches, weft_graph_kind kind,
                           const weft_betweenness_options *options, double pairs)
{
    GrB_Matrix sums = searches->results[0];
    bool sampled = options->samples && searches->count;
    double scale = sampled ? (double)searches->graph.n / (double)searches->count : 1;
    if (options->normalized && pairs > 0)
        scale /= pairs;
    else if (kind == WEFT_UNDIRECTED)
        scale /= 2;
    return GrB_Matrix_apply_BinaryOp2nd_FP64(sums, NULL, NULL, GrB_TIMES_FP64, sums, scale, NULL);
}

GrB_Info weft_betweenness(GrB_Vector *centrality, GrB_Matrix A, weft_graph_kind kind,
                          const weft_betweenness_options *options)
{
    GrB_Info info;
    weft_betweenness_options chosen = options ? *options : (weft_betweenness_options){0};
    struct searches searches = {0};
    const struct graph *graph = &searches.graph;
    GrB_Vector *sums = (GrB_Vector *)&searches.results[0];
    STEP(open_betweenness(&searches, __func__, centrality, A, kind, &chosen));
    if (!chosen.weighted && searches.count <= PRODUCT_SOURCES && graph->entries >= PRODUCT_ENTRIES)
        STEP(betweenness_by_products(sums, graph, searches.sources, searches.count,
                                     (size_t)(graph->entries / ENTRIES_PER_LEVEL)));
    if (!*sums) {
        STEP(GrB_Vector_new(sums, GrB_FP64, graph->n));
        STEP(run_searches(&searches, find_betweenness));
    }
    STEP(scale_sums(&searches, kind, &chosen, ((double)graph->n - 1) * ((double)graph->n - 2)));
    deliver(centrality, sums);
done:
    close_searches(&searches);
    return info;
}

GrB_Info weft_edge_betweenness(GrB_Matrix *centrality, GrB_Matrix A, weft_graph_kind kind,
                               const weft_betweenness_options *options)
{
    GrB_Info info;
    weft_betweenness_options chosen = options ? *options : (weft_betweenness_options){0};
    struct searches searches = {.by_edge = true};
    const struct graph *graph = &searches.graph;
    GrB_Matrix *sums = &searches.results[0];
    STEP(open_betweenness(&searches, __func__, centrality, A, kind, &chosen));
    STEP(GrB_Matrix_new(sums, GrB_FP64, graph->n, graph->n));
    STEP(run_searches(&searches, find_betweenness));
    if (kind == WEFT_UNDIRECTED)
        STEP(GrB_Matrix_eWiseAdd_BinaryOp(*sums, NULL, NULL, GrB_PLUS_FP64, *sums, *sums,
                                          GrB_DESC_T1));
    STEP(scale_sums(&searches, kind, &chosen, (double)graph->n * ((double)graph->n - 1)));
    *centrality = *sums;
    *sums = NULL;
done:
    close_searches(&searches);
    return info;
}
