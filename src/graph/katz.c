/* Katz centrality (Katz, 1953), by summing the series 1 + alpha A' 1 + (alpha A')^2 1 + ... It
 * converges if alpha is below 1 / the greatest eigenvalue. */
#include "graph/flow.h"

#include <math.h>

static const double USUAL_ALPHA = 0.1;
static const double SAFE_SHARE = 0.85;     /* of alpha's limit: PageRank's usual damping */
static const double GREATEST_TERM = 1e140; /* whose squares can still be summed */

enum { BOUND_STEPS = 24 };

/* For any positive x, no eigenvalue exceeds the greatest of (A' x)(i) / x(i) (Collatz, 1942). Steps
 * of the power method lower that bound. Rounding to two digits makes the back ends agree. */
static GrB_Info find_safe_alpha(double *alpha, const struct flow *flow)
{
    GrB_Info info;
    GrB_Vector x = NULL;
    double bound = 0;
    *alpha = 0;
    STEP(new_filled(&x, GrB_FP64, flow->graph.n, 1));
    for (int step = 0; step < BOUND_STEPS && *alpha < USUAL_ALPHA; step++) {
        STEP(set_multiple(flow->between, 0, x));
        STEP(add_inflow(flow->between, flow, x));
        STEP(GrB_Vector_eWiseMult_BinaryOp(flow->terms, NULL, NULL, GrB_DIV_FP64, flow->between, x,
                                           NULL));
        STEP(GrB_Vector_reduce_FP64(&bound, NULL, GrB_MAX_MONOID_FP64, flow->terms, NULL));
        *alpha = bound > 0 ? SAFE_SHARE / bound / flow->unit : USUAL_ALPHA;
        STEP(set_multiple(x, 1 - SAFE_SHARE, x));
        STEP(add_multiple(x, SAFE_SHARE / bound, flow->between));
    }
    double digits = pow(10, fmin(308, 1 - floor(log10(*alpha))));
    *alpha = *alpha >= USUAL_ALPHA ? USUAL_ALPHA : round(*alpha * digits) / digits;
done:
    GrB_Vector_free(&x);
    return info;
}

static GrB_Info refuse_alpha(const struct flow *flow)
{
    double safe;
    GrB_Info info = find_safe_alpha(&safe, flow);
    if (info != GrB_SUCCESS)
        return info;
    return weft_fail(GrB_INVALID_VALUE,
                     "%s: the scores do not converge with an alpha of %g, which must be below 1 / "
                     "the greatest eigenvalue; %g would do",
                     flow->graph.caller, flow->report.alpha, safe);
}

/* Every score is at least 1, so the greatest term bounds the relative residual of each. */
static GrB_Info sum_series(struct flow *flow)
{
    GrB_Info info;
    GrB_Vector term = NULL;
    STEP(GrB_Vector_dup(&term, flow->scores));
    for (double greatest = INFINITY; greatest > flow->options.tolerance;) {
        STEP(begin_iteration(flow));
        STEP(set_multiple(flow->between, flow->report.alpha * flow->unit, term));
        STEP(set_multiple(term, 0, term));
        STEP(add_inflow(term, flow, flow->between));
        STEP(add_multiple(flow->scores, 1, term));
        STEP(GrB_Vector_reduce_FP64(&greatest, NULL, GrB_MAX_MONOID_FP64, term, NULL));
        if (greatest > GREATEST_TERM)
            STEP(refuse_alpha(flow));
    }
done:
    GrB_Vector_free(&term);
    return info;
}

GrB_Info weft_katz_centrality(GrB_Vector *scores, weft_centrality_report *report, GrB_Matrix A,
                              weft_graph_kind kind, const weft_centrality_options *options)
{
    GrB_Info info;
    struct flow flow;
    double length;
    STEP(flow_open(&flow, __func__, scores, A, kind, options));
    flow.report.alpha = flow.options.alpha;
    if (!(flow.report.alpha >= 0) || isinf(flow.report.alpha))
        STEP(weft_fail(GrB_INVALID_VALUE, "%s: alpha is %g, but must be positive and finite",
                       __func__, flow.report.alpha));
    if (flow.report.alpha == 0)
        STEP(find_safe_alpha(&flow.report.alpha, &flow));
    STEP(sum_series(&flow));
    STEP(normalize(flow.scores, &length, &flow));
    if (report)
        *report = flow.report;
    deliver(scores, &flow.scores);
done:
    flow_close(&flow);
    return info;
}
