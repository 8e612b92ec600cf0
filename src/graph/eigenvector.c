/* Eigenvector centrality (Bonacich, 1972) and HITS (Kleinberg, 1999). Where the greatest eigenvalue
 * has several eigenvectors, the scores are the one nearest to all ones, as the power method finds.
 */
#include "graph/flow.h"

#include <math.h>

/* The power method adds this share of the eigenvalue to the diagonal. Otherwise it would go round
 * for ever in a graph whose cycles' lengths have a common factor. */
static const double SHIFT = 0.125;

/* A long step is tried after so many iterations, when a round of them leaves more than this share
 * of the residual. On directed grids of 1,000 to 16,000 vertices that saves half to two thirds. */
enum { FIRST_LONG_STEP = 32 };
static const double SLOW_SHARE = 0.25;

static GrB_Info test_symmetry(bool *symmetric, const struct flow *flow)
{
    GrB_Info info;
    const struct graph *graph = &flow->graph;
    GrB_Matrix matched = NULL;
    int64_t count;
    STEP(GrB_Matrix_new(&matched, GrB_BOOL, graph->n, graph->n));
    STEP(GrB_Matrix_eWiseMult_BinaryOp(matched, NULL, NULL,
                                       flow->options.weighted ? GrB_EQ_FP64 : GrB_ONEB_BOOL,
                                       graph->A, graph->A, GrB_DESC_T1));
    STEP(GrB_Matrix_reduce_INT64(&count, NULL, GrB_PLUS_MONOID_INT64, matched, NULL));
    *symmetric = count == graph->entries;
done:
    GrB_Matrix_free(&matched);
    return info;
}

static GrB_Info check_for_cycle(const struct graph *graph)
{
    GrB_Info info;
    GrB_Vector labels = NULL;
    GrB_Matrix loops = NULL;
    GrB_Index count;
    STEP(weft_strong_components(&labels, &count, graph->A, WEFT_DIRECTED));
    if (count < graph->n)
        goto done;
    STEP(GrB_Matrix_new(&loops, GrB_BOOL, graph->n, graph->n));
    STEP(GrB_Matrix_select_INT64(loops, NULL, NULL, GrB_DIAG, graph->A, 0, NULL));
    STEP(GrB_Matrix_nvals(&count, loops));
    if (count == 0)
        STEP(weft_fail(GrB_INVALID_VALUE,
                       "%s: the graph has no cycle, so the scores cannot converge; take it as "
                       "undirected, or use Katz centrality or PageRank",
                       graph->caller));
done:
    GrB_Vector_free(&labels);
    GrB_Matrix_free(&loops);
    return info;
}

/* Steps that neither measure nor normalize, and so take half the time. */
static GrB_Info take_plain_steps(struct flow *flow, uint64_t count)
{
    GrB_Info info = GrB_SUCCESS;
    for (; count > 0 && flow->report.iterations + 1 < flow->options.max_iterations; count--) {
        STEP(begin_iteration(flow));
        STEP(set_multiple(flow->between, 1 / (SHIFT * flow->report.eigenvalue), flow->scores));
        STEP(add_inflow(flow->scores, flow, flow->between));
    }
done:
    return info;
}

/* Where the error is nearly all one eigenvector, adding the residual over the gap between the two
 * eigenvalues takes it out. They are those of the matrix projected on the scores and the residual,
 * whose squares sum to `squares`. The divisor stays if the projection misses over half the gap. */
static GrB_Info find_long_step(double *divisor, struct flow *flow, GrB_Vector residual,
                               double squares)
{
    GrB_Info info;
    GrB_Vector image = NULL;
    double along_scores;
    double along_residual;
    double image_squares;
    STEP(begin_iteration(flow));
    STEP(new_filled(&image, GrB_FP64, flow->graph.n, 0));
    STEP(add_inflow(image, flow, residual));
    STEP(inner_product(&along_scores, flow, image, flow->scores));
    STEP(inner_product(&along_residual, flow, image, residual));
    STEP(inner_product(&image_squares, flow, image, image));
    double second = along_residual / squares;
    double missed = (image_squares - along_scores * along_scores) / squares - second * second;
    double half = (flow->report.eigenvalue - second) / 2;
    double gap = half + sqrt(half * half + along_scores); /* NaN if they are complex */
    if (gap > 0 && 4 * fabs(missed) < gap * gap)
        *divisor = gap;
done:
    GrB_Vector_free(&image);
    return info;
}

static GrB_Info solve_by_powers(struct flow *flow)
{
    GrB_Info info;
    GrB_Vector residual = flow->between;
    double *eigenvalue = &flow->report.eigenvalue;
    double length;
    double squares = INFINITY;
    STEP(check_for_cycle(&flow->graph));
    for (;;) {
        double before = squares;
        STEP(begin_iteration(flow));
        STEP(normalize(flow->scores, &length, flow));
        STEP(set_multiple(residual, 0, flow->scores));
        STEP(add_inflow(residual, flow, flow->scores));
        STEP(inner_product(eigenvalue, flow, residual, flow->scores));
        STEP(add_multiple(residual, -*eigenvalue, flow->scores));
        STEP(inner_product(&squares, flow, residual, residual));
        if (sqrt(squares) <= flow->options.tolerance * *eigenvalue)
            break;
        double divisor = (1 + SHIFT) * *eigenvalue;
        if (flow->report.iterations >= FIRST_LONG_STEP && sqrt(squares / before) > SLOW_SHARE)
            STEP(find_long_step(&divisor, flow, residual, squares));
        STEP(add_multiple(flow->scores, 1 / divisor, residual));
        STEP(take_plain_steps(flow, (uint64_t)log2((double)flow->report.iterations)));
    }
    /* A long step may turn the vector round, or leave a score that should be 0 just below it. */
    STEP(GrB_Vector_apply(flow->scores, NULL, NULL, GrB_ABS_FP64, flow->scores, NULL));
done:
    return info;
}

GrB_Info weft_eigenvector_centrality(GrB_Vector *scores, weft_centrality_report *report,
                                     GrB_Matrix A, weft_graph_kind kind,
                                     const weft_centrality_options *options)
{
    GrB_Info info;
    struct flow flow;
    bool symmetric = kind == WEFT_UNDIRECTED;
    STEP(flow_open(&flow, __func__, scores, A, kind, options));
    if (!symmetric)
        STEP(test_symmetry(&symmetric, &flow));
    STEP(symmetric ? solve_symmetric(&flow) : solve_by_powers(&flow));
    flow.report.eigenvalue *= flow.unit;
    if (report)
        *report = flow.report;
    deliver(scores, &flow.scores);
done:
    flow_close(&flow);
    return info;
}

static GrB_Info make_shares(GrB_Vector v)
{
    GrB_Info info;
    double sum;
    STEP(GrB_Vector_reduce_FP64(&sum, NULL, GrB_PLUS_MONOID_FP64, v, NULL));
    STEP(set_multiple(v, 1 / sum, v));
done:
    return info;
}

GrB_Info weft_hits(GrB_Vector *hubs, GrB_Vector *authorities, weft_centrality_report *report,
                   GrB_Matrix A, weft_graph_kind kind, const weft_centrality_options *options)
{
    GrB_Info info;
    struct flow flow;
    STEP(flow_open(&flow, __func__, hubs ? hubs : authorities, A, kind, options));
    flow.squared = true;
    STEP(solve_symmetric(&flow));
    /* With no edges, all hubs are equal, as the authorities are. */
    STEP(set_multiple(flow.between, flow.report.eigenvalue == 0, flow.scores));
    STEP(add_outflow(flow.between, &flow, flow.scores));
    STEP(make_shares(flow.between));
    STEP(make_shares(flow.scores));
    flow.report.eigenvalue *= flow.unit * flow.unit;
    if (report)
        *report = flow.report;
    deliver(hubs, &flow.between);
    deliver(authorities, &flow.scores);
done:
    flow_close(&flow);
    return info;
}
