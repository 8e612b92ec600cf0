/* The checks and the vector arithmetic of eigenvector, Katz and HITS centrality. */
#include "graph/flow.h"

#include <inttypes.h>
#include <math.h>

static GrB_Info scale_weights(struct flow *flow, weft_graph_kind kind)
{
    GrB_Info info;
    struct graph *graph = &flow->graph;
    struct weights weights;
    GrB_Matrix scaled = NULL;
    STEP(survey_strengths(&weights, graph, graph->A, "weight"));
    if (weights.sum == 0)
        return info;
    STEP(GrB_Matrix_reduce_FP64(&flow->unit, NULL, GrB_MAX_MONOID_FP64, graph->A, NULL));
    STEP(GrB_Matrix_new(&scaled, GrB_FP64, graph->n, graph->n));
    STEP(GrB_Matrix_apply_BinaryOp2nd_FP64(scaled, NULL, NULL, GrB_DIV_FP64, graph->A, flow->unit,
                                           NULL));
    if (kind == WEFT_UNDIRECTED)
        STEP(weft_assume_symmetric(scaled));
    graph_close(graph);
    graph->A = graph->own = scaled;
    scaled = NULL;
done:
    GrB_Matrix_free(&scaled);
    return info;
}

GrB_Info flow_open(struct flow *flow, const char *caller, const void *result, GrB_Matrix A,
                   weft_graph_kind kind, const weft_centrality_options *options)
{
    GrB_Info info;
    *flow = (struct flow){.options = options ? *options : (weft_centrality_options){0}, .unit = 1};
    STEP(graph_open(&flow->graph, caller, result, A, kind));
    if (!(flow->options.tolerance >= 0))
        return weft_fail(GrB_INVALID_VALUE, "%s: the tolerance is %g, but must be positive", caller,
                         flow->options.tolerance);
    if (flow->options.tolerance == 0)
        flow->options.tolerance = 1e-11;
    if (flow->options.max_iterations == 0)
        flow->options.max_iterations = 10000;
    if (flow->options.weighted)
        STEP(scale_weights(flow, kind));
    STEP(new_filled(&flow->scores, GrB_FP64, flow->graph.n, 1));
    STEP(new_filled(&flow->between, GrB_FP64, flow->graph.n, 0));
    STEP(GrB_Vector_new(&flow->terms, GrB_FP64, flow->graph.n));
done:
    return info;
}

void flow_close(struct flow *flow)
{
    FREE_VECTORS(&flow->scores, &flow->between, &flow->terms);
    graph_close(&flow->graph);
}

GrB_Info add_inflow(GrB_Vector w, const struct flow *flow, GrB_Vector v)
{
    return GrB_vxm(w, NULL, GrB_PLUS_FP64,
                   flow->options.weighted ? GxB_PLUS_TIMES_FP64 : GxB_PLUS_FIRST_FP64, v,
                   flow->graph.A, NULL);
}

GrB_Info add_outflow(GrB_Vector w, const struct flow *flow, GrB_Vector v)
{
    return GrB_mxv(w, NULL, GrB_PLUS_FP64,
                   flow->options.weighted ? GxB_PLUS_TIMES_FP64 : GxB_PLUS_SECOND_FP64,
                   flow->graph.A, v, NULL);
}

GrB_Info set_multiple(GrB_Vector w, double factor, GrB_Vector v)
{
    return GrB_Vector_apply_BinaryOp2nd_FP64(w, NULL, NULL, GrB_TIMES_FP64, v, factor, NULL);
}

GrB_Info add_multiple(GrB_Vector w, double factor, GrB_Vector v)
{
    return GrB_Vector_apply_BinaryOp2nd_FP64(w, NULL, GrB_PLUS_FP64, GrB_TIMES_FP64, v, factor,
                                             NULL);
}

GrB_Info inner_product(double *product, const struct flow *flow, GrB_Vector u, GrB_Vector v)
{
    GrB_Info info;
    STEP(GrB_Vector_eWiseMult_BinaryOp(flow->terms, NULL, NULL, GrB_TIMES_FP64, u, v, NULL));
    STEP(GrB_Vector_reduce_FP64(product, NULL, GrB_PLUS_MONOID_FP64, flow->terms, NULL));
done:
    return info;
}

GrB_Info normalize(GrB_Vector v, double *length, const struct flow *flow)
{
    GrB_Info info;
    STEP(inner_product(length, flow, v, v));
    *length = sqrt(*length);
    if (*length > 0)
        STEP(set_multiple(v, 1 / *length, v));
done:
    return info;
}

GrB_Info begin_iteration(struct flow *flow)
{
    if (flow->report.iterations == flow->options.max_iterations)
        return weft_fail(GrB_INVALID_VALUE,
                         "%s: the scores did not converge in %" PRIu64
                         " iterations; allow more, or a tolerance above %g",
                         flow->graph.caller, flow->report.iterations, flow->options.tolerance);
    return weft_report_progress("scoring, iteration", ++flow->report.iterations, 0);
}
