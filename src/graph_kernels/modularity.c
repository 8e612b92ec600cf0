/* Modularity (Newman and Girvan, 2004), with a resolution (Reichardt and Bornholdt, 2006): the
 * share of the weight that lies within communities, less the resolution times the sum of the
 * squares of their shares of the strengths. */
#include "graph_kernels/modularity.h"

#include <inttypes.h>
#include <math.h>

/* Weights are rounded to multiples of a power of two, so that they sum to under 2^60. */
enum { WEIGHT_BITS = 60 };

GrB_Info objective_open(struct objective *objective, const char *caller, const void *result,
                        GrB_Matrix A, weft_graph_kind kind, weft_modularity_options options)
{
    GrB_Info info;
    struct graph *graph = &objective->graph;
    struct weights weights = {0};
    *objective = (struct objective){.weighted = options.weighted,
                                    .resolution = options.resolution == 0 ? 1 : options.resolution};
    STEP((options.weighted ? graph_open : graph_open_undirected)(graph, caller, result, A, kind));
    if (!(options.resolution >= 0) || isinf(options.resolution))
        return weft_fail(GrB_INVALID_VALUE,
                         "%s: the resolution is %g, but must be positive and finite", caller,
                         options.resolution);
    if (options.weighted)
        STEP(survey_strengths(&weights, graph, A, "weight"));
    if (options.weighted && kind == WEFT_DIRECTED)
        STEP(graph_mirror(graph, GrB_MAX_FP64));
    if (options.weighted)
        STEP(GrB_Matrix_reduce_FP64(&objective->greatest, NULL, GrB_MAX_MONOID_FP64, A, NULL));
done:
    return info;
}

void weigh_graph(struct job *job, struct objective *objective)
{
    struct matrix rows = graph_rows(job, &objective->graph, false);
    struct adjacency edges = adjacency_of(job, &rows, objective->weighted);
    struct weighing_arguments k = {.graph = edges,
                                   .strengths = new_zeros(job, edges.vertices, sizeof(int64_t))};
    if (objective->weighted) {
        int exponent;
        frexp(fmax(0, objective->greatest), &exponent);
        exponent = WEIGHT_BITS - index_bits(edges.entries) - exponent;
        k.scales[0] = ldexp(1, exponent / 2);
        k.scales[1] = ldexp(1, exponent - exponent / 2);
        k.weights = new_array(job, edges.entries, sizeof(int64_t));
    }
    RUN(job, weigh_edges, edges.entries, k);
    if (!job_ok(job))
        return;
    objective->edges = edges;
    objective->level = (struct level_view){edges.starts, edges.starts + 1, edges.columns,
                                           k.weights,    k.strengths,      edges.vertices};

    struct buffer *total = job_filled(job, 1, sizeof(int64_t), 0);
    struct modularity_arguments all = {.level = objective->level, .totals = job_write(job, total)};
    RUN(job, total_communities, edges.vertices, all);
    objective->total = (double)job_fetch_count(job, total, 0);
}

int64_t *new_totals(struct job *job, const struct level_view *level, const int32_t *labels)
{
    struct modularity_arguments k = {.level = *level,
                                     .labels = labels,
                                     .totals = new_zeros(job, level->vertices, sizeof(int64_t))};
    RUN(job, total_communities, level->vertices, k);
    return k.totals;
}

double modularity_of(struct job *job, const struct objective *objective, const int32_t *labels)
{
    if (objective->total == 0)
        return 0;
    size_t scope = job_enter(job);
    int64_t found[MODULARITY_SUMS] = {0};
    struct buffer *sums = job_filled(job, MODULARITY_SUMS, sizeof(int64_t), 0);
    struct modularity_arguments k = {objective->edges, objective->level,
                                     labels,           new_totals(job, &objective->level, labels),
                                     objective->total, job_write(job, sums)};
    RUN(job, sum_squares, k.graph.vertices, k);
    RUN(job, sum_cut, k.graph.entries, k);
    job_fetch(job, found, sums, 0, sizeof found);
    job_leave(job, scope, NULL, 0);
    return 1 - (double)found[SUM_OF_CUT] / objective->total -
           objective->resolution * ((double)found[SUM_OF_SQUARES] / WHOLE_MODULARITY);
}

struct scoring {
    struct graph_call call;
    struct objective objective;
    GrB_Vector labels; /* full, and of GrB_INT32 */
    double modularity;
};

static void score_in(struct job *job, void *context)
{
    struct scoring *scoring = context;
    weigh_graph(job, &scoring->objective);
    scoring->modularity = modularity_of(job, &scoring->objective, values_of(job, scoring->labels));
}

/* Makes `narrow`, in GrB_INT32. */
static GrB_Info check_labels(GrB_Vector *narrow, const struct graph *graph, GrB_Vector labels)
{
    GrB_Info info;
    GrB_Vector sound = NULL;
    GrB_Index count;
    struct weights values;
    if (!labels)
        return weft_fail(GrB_NULL_POINTER, "%s: the vector of labels is NULL", graph->caller);
    STEP(check_size(graph, labels, "vector of labels"));
    STEP(survey_strengths(&values, graph, (GrB_Matrix)labels, "label"));
    STEP(GrB_Vector_new(narrow, GrB_INT32, graph->n));
    STEP(GrB_Vector_select_FP64(*narrow, NULL, NULL, GrB_VALUELT_FP64, labels, (double)graph->n,
                                NULL));
    STEP(GrB_Vector_new(&sound, GrB_BOOL, graph->n));
    STEP(GrB_Vector_eWiseMult_BinaryOp(sound, NULL, NULL, GrB_EQ_FP64, *narrow, labels, NULL));
    STEP(GrB_Vector_reduce_UINT64(&count, NULL, GrB_PLUS_MONOID_INT64, sound, NULL));
    if (count < graph->n)
        STEP(weft_fail(GrB_INVALID_VALUE,
                       "%s: each vertex needs a label that is a whole number below %" PRIu64
                       ", but only %" PRIu64 " have one",
                       graph->caller, graph->n, count));
done:
    GrB_Vector_free(&sound);
    return info;
}

GrB_Info weft_modularity(double *modularity, GrB_Vector labels, GrB_Matrix A, weft_graph_kind kind,
                         const weft_modularity_options *options)
{
    GrB_Info info;
    struct scoring scoring = {0};
    struct objective *objective = &scoring.objective;
    STEP(objective_open(objective, __func__, modularity, A, kind,
                        options ? *options : (weft_modularity_options){0}));
    STEP(check_labels(&scoring.labels, &objective->graph, labels));
    scoring.call = (struct graph_call){&objective->graph, score_in, objective->graph.entries, true,
                                       scoring.labels};
    STEP(run_graph_call(&scoring.call));
    *modularity = scoring.modularity;
done:
    GrB_Vector_free(&scoring.labels);
    graph_close(&objective->graph);
    return info;
}
