/* PageRank (Page, Brin, Motwani and Winograd, 1999), by the power method. In each iteration every
 * vertex hands the damped part of its score to its edges. What does not arrive anywhere, because of
 * the damping or because a vertex has no edges, is shared out as jumps. */
#include "graph/steps.h"

#include <math.h>

/* The algebra in one precision. Totals are always summed in GrB_FP64. */
struct reals {
    GrB_Type type;
    GrB_BinaryOp plus;
    GrB_BinaryOp minus;
    GrB_BinaryOp times;
    GrB_UnaryOp abs;
    GrB_Semiring along_edges;
};

struct walk {
    struct graph graph;
    struct reals reals;
    GrB_Vector scale;   /* the part of a vertex's score that goes to each unit of its weight */
    GrB_Vector landing; /* the part of the jumps that lands on each vertex */
    GrB_Vector scores;
    GrB_Vector flow; /* what leaves each vertex along each unit of its weight */
    GrB_Vector scratch;
};

static struct reals reals_for(const weft_pagerank_options *options)
{
    if (options->single_precision)
        return (struct reals){
            GrB_FP32,       GrB_PLUS_FP32,
            GrB_MINUS_FP32, GrB_TIMES_FP32,
            GrB_ABS_FP32,   options->weighted ? GxB_PLUS_TIMES_FP32 : GxB_PLUS_FIRST_FP32};
    return (struct reals){
        GrB_FP64,       GrB_PLUS_FP64,
        GrB_MINUS_FP64, GrB_TIMES_FP64,
        GrB_ABS_FP64,   options->weighted ? GxB_PLUS_TIMES_FP64 : GxB_PLUS_FIRST_FP64};
}

static GrB_Info complete_options(weft_pagerank_options *options, const char *caller)
{
    if (!(options->damping >= 0 && options->damping < 1))
        return weft_fail(GrB_INVALID_VALUE, "%s: the damping is %g, but must lie between 0 and 1",
                         caller, options->damping);
    if (!(options->tolerance >= 0))
        return weft_fail(GrB_INVALID_VALUE, "%s: the tolerance is %g, but must be positive", caller,
                         options->tolerance);
    if (options->damping == 0)
        options->damping = 0.85;
    if (options->tolerance == 0)
        options->tolerance = options->single_precision ? 1e-5 : 1e-9;
    if (options->max_iterations == 0)
        options->max_iterations = 1000;
    return GrB_SUCCESS;
}

/* A score is divided by its vertex's total weight, and multiplied by each edge's. Totals beyond
 * these powers of two could make the first step underflow or overflow in single precision. */
enum { MODERATE_EXPONENT = 60 };

/* If some total is extreme, divides each weight by its vertex's, so that all totals become 1. */
static GrB_Info moderate_weights(struct graph *graph, GrB_Vector totals, double sum)
{
    GrB_Info info;
    GrB_Matrix diagonal = NULL;
    GrB_Matrix shares = NULL;
    double least;
    STEP(GrB_Vector_reduce_FP64(&least, NULL, GrB_MIN_MONOID_FP64, totals, NULL));
    if (least > ldexp(1, -MODERATE_EXPONENT) && sum < ldexp(1, MODERATE_EXPONENT))
        return info;
    STEP(GrB_Matrix_diag(&diagonal, totals, 0));
    STEP(GrB_Matrix_new(&shares, GrB_FP64, graph->n, graph->n));
    STEP(GrB_mxm(shares, NULL, NULL, GxB_PLUS_RDIV_FP64, diagonal, graph->A, NULL));
    STEP(GrB_Vector_apply(totals, NULL, NULL, GxB_ONE_FP64, totals, NULL));
    graph_close(graph);
    graph->A = graph->own = shares;
    shares = NULL;
done:
    FREE_MATRICES(&diagonal, &shares);
    return info;
}

static GrB_Info find_scale(struct walk *walk, const weft_pagerank_options *options)
{
    GrB_Info info;
    struct graph *graph = &walk->graph;
    GrB_Vector out = NULL;
    struct weights weights;
    if (options->weighted) {
        STEP(survey_strengths(&weights, graph, graph->A, "weight"));
        STEP(GrB_Vector_new(&out, GrB_FP64, graph->n));
        STEP(GrB_Matrix_reduce_Monoid(out, NULL, NULL, GrB_PLUS_MONOID_FP64, graph->A, NULL));
        STEP(GrB_Vector_select_FP64(out, NULL, NULL, GrB_VALUEGT_FP64, out, 0, NULL));
        STEP(moderate_weights(graph, out, weights.sum));
    } else {
        STEP(new_degrees(&out, graph));
    }
    STEP(new_filled(&walk->scale, walk->reals.type, graph->n, 0));
    STEP(GrB_Vector_apply_BinaryOp1st_FP64(walk->scale, NULL, walk->reals.plus, GrB_DIV_FP64,
                                           options->damping, out, NULL));
done:
    GrB_Vector_free(&out);
    return info;
}

static GrB_Info find_landing(struct walk *walk, GrB_Vector wishes)
{
    GrB_Info info;
    const struct graph *graph = &walk->graph;
    struct weights given;
    STEP(new_filled(&walk->landing, walk->reals.type, graph->n, wishes ? 0 : 1 / (double)graph->n));
    if (!wishes)
        return info;
    STEP(check_size(graph, wishes, "personalization"));
    STEP(survey_strengths(&given, graph, (GrB_Matrix)wishes, "personalization value"));
    if (given.sum == 0)
        return weft_fail(GrB_INVALID_VALUE, "%s: the personalization has no value above 0",
                         graph->caller);
    STEP(GrB_Vector_apply_BinaryOp2nd_FP64(walk->landing, NULL, walk->reals.plus, GrB_DIV_FP64,
                                           wishes, given.sum, NULL));
done:
    return info;
}

static GrB_Info hand_out_scores(const struct walk *walk)
{
    return GrB_Vector_eWiseMult_BinaryOp(walk->flow, NULL, NULL, walk->reals.times, walk->scores,
                                         walk->scale, NULL);
}

/* The next iteration's flow is asked for before the change is summed, so that one fused pass makes
 * both, and the new scores. */
static GrB_Info iterate(struct walk *walk, double *change)
{
    GrB_Info info;
    const struct reals *reals = &walk->reals;
    GrB_Vector next = walk->flow;
    GrB_Vector scratch = walk->scratch;
    double arrived;
    STEP(GrB_vxm(next, NULL, NULL, reals->along_edges, walk->flow, walk->graph.A, NULL));
    STEP(GrB_Vector_reduce_FP64(&arrived, NULL, GrB_PLUS_MONOID_FP64, next, NULL));
    STEP(GrB_Vector_apply_BinaryOp2nd_FP64(scratch, NULL, NULL, reals->times, walk->landing,
                                           1 - arrived, NULL));
    STEP(GrB_Vector_eWiseAdd_BinaryOp(next, NULL, NULL, reals->plus, scratch, next, NULL));
    STEP(
        GrB_Vector_eWiseMult_BinaryOp(scratch, NULL, NULL, reals->minus, walk->scores, next, NULL));
    STEP(GrB_Vector_apply(scratch, NULL, NULL, reals->abs, scratch, NULL));
    walk->flow = walk->scores;
    walk->scores = next;
    STEP(hand_out_scores(walk));
    STEP(GrB_Vector_reduce_FP64(change, NULL, GrB_PLUS_MONOID_FP64, scratch, NULL));
    STEP(GrB_Vector_clear(scratch));
done:
    return info;
}

GrB_Info weft_pagerank(GrB_Vector *scores, weft_pagerank_report *report, GrB_Matrix A,
                       weft_graph_kind kind, const weft_pagerank_options *options)
{
    GrB_Info info;
    weft_pagerank_options chosen = options ? *options : (weft_pagerank_options){0};
    weft_pagerank_report run = {0};
    struct walk walk = {.reals = reals_for(&chosen)};
    STEP(graph_open(&walk.graph, __func__, scores, A, kind));
    STEP(complete_options(&chosen, __func__));
    STEP(find_scale(&walk, &chosen));
    STEP(find_landing(&walk, chosen.personalization));
    STEP(GrB_Vector_dup(&walk.scores, walk.landing));
    STEP(GrB_Vector_new(&walk.scratch, walk.reals.type, walk.graph.n));
    STEP(GrB_Vector_new(&walk.flow, walk.reals.type, walk.graph.n));
    STEP(hand_out_scores(&walk));
    while (!run.converged && run.iterations < chosen.max_iterations) {
        STEP(iterate(&walk, &run.change));
        run.iterations++;
        run.converged = run.change < chosen.tolerance;
        weft_report_progress("ranking, iteration", run.iterations, 0);
    }
    if (report)
        *report = run;
    deliver(scores, &walk.scores);
done:
    FREE_VECTORS(&walk.scale, &walk.landing, &walk.scores, &walk.scratch, &walk.flow);
    graph_close(&walk.graph);
    return info;
}
