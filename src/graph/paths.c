/* Shortest paths. A step offers each neighbour of the frontier a distance, which is a product over
 * min.plus, and the vertices that gain by it must make offers in turn.
 *
 * Delta-stepping (Meyer and Sanders, 2003) lets them do so only once their distance is within the
 * current bucket, so that few make offers twice. The others wait in one pile (Davidson, Baxter,
 * Garland and Owens, 2014). With a negative weight no order is safe, and all go at once, as in
 * Bellman and Ford's method. */
#include "graph/search.h"

#include <math.h>

enum { FIRST_CYCLE_CHECK = 16 }; /* steps; and again whenever their number has doubled */

struct paths {
    struct graph graph;
    struct search *search;
    GrB_BinaryOp plus;
    struct loop loop;
};

static GrB_Info new_real(GrB_Scalar *scalar, double value)
{
    GrB_Info info;
    STEP(GrB_Scalar_new(scalar, GrB_FP64));
    STEP(GrB_Scalar_setElement_FP64(*scalar, value));
done:
    return info;
}

/* A `delta` of 0 stands for the weight that about one edge of a vertex is under. */
static GrB_Info delta_stepping(struct paths *paths, double delta, double total_weight)
{
    GrB_Info info;
    struct search *search = paths->search;
    double edges = (double)paths->graph.entries;
    if (delta == 0 && edges > 0)
        delta = total_weight / edges * (double)paths->graph.n / edges;
    STEP(new_real(&paths->loop.options.stride, delta));
    if (search->has_target || search->limit < INFINITY)
        STEP(new_real(&paths->loop.options.limit, search->limit));
    STEP(start_loop(&paths->loop, search, &paths->graph));
    STEP(run_loop(&paths->loop, search, &paths->graph));
done:
    return info;
}

/* A search tree over the edges (i, j) with d(i) + A(i, j) <= d(j). Choosing any such edge for each
 * vertex would not do, because edges of length 0 can form a cycle. Its roots are the sources that
 * are still at 0. */
static GrB_Info find_parents(GrB_Vector parents, const struct paths *paths)
{
    GrB_Info info;
    GrB_Matrix A = paths->graph.A;
    GrB_Index n = paths->graph.n;
    GrB_Matrix offered = NULL;
    GrB_Matrix held = NULL;
    struct graph tight = {.n = n};
    struct search tree = *paths->search;
    tree.detours = tree.lengths;
    tree.lengths = NULL;
    tree.parents = parents;
    tree.has_target = false;
    tree.limit = INFINITY;
    STEP(GrB_Matrix_new(&offered, GrB_FP64, n, n));
    STEP(GrB_Matrix_new(&held, GrB_FP64, n, n));
    STEP(GrB_Matrix_new(&tight.A, GrB_BOOL, n, n));
    STEP(combine_ends(offered, A, GxB_PLUS_FIRST_FP64, paths->loop.values));
    STEP(GrB_Matrix_eWiseMult_BinaryOp(offered, NULL, NULL, paths->plus, offered, A, NULL));
    STEP(combine_ends(held, A, GxB_PLUS_SECOND_FP64, paths->loop.values));
    STEP(GrB_Matrix_eWiseMult_BinaryOp(tight.A, NULL, NULL, GrB_LE_FP64, offered, held, NULL));
    STEP(GrB_Matrix_select_BOOL(tight.A, NULL, NULL, GrB_VALUEEQ_BOOL, tight.A, true, NULL));
    STEP(breadth_first(&tree, &tight));
    paths->search->gave_up = tree.gave_up;
done:
    FREE_MATRICES(&offered, &held, &tight.A);
    return info;
}

/* Without a negative cycle, the offers that were accepted last form a forest of such edges at every
 * step. With one, that soon fails. */
static GrB_Info look_for_cycle(bool *found, const struct paths *paths, GrB_Index steps)
{
    GrB_Info info;
    GrB_Vector parents = NULL;
    GrB_Index reached;
    GrB_Index in_tree;
    STEP(GrB_Vector_new(&parents, GrB_INT64, paths->graph.n));
    STEP(find_parents(parents, paths));
    STEP(GrB_Vector_nvals(&in_tree, parents));
    STEP(GrB_Vector_nvals(&reached, paths->loop.values));
    *found = in_tree < reached || steps >= reached;
done:
    GrB_Vector_free(&parents);
    return info;
}

/* A cycle may gain too little to go on gaining, so the last look for one comes at the end. */
static GrB_Info offer_until_settled(bool *has_cycle, struct paths *paths)
{
    GrB_Info info;
    struct loop *loop = &paths->loop;
    GrB_Index waiting = 1;
    *has_cycle = false;
    GrB_Vector_free(&loop->frontier);
    STEP(GrB_Vector_clear(loop->values));
    STEP(start_loop(loop, paths->search, &paths->graph));
    for (int64_t steps = FIRST_CYCLE_CHECK; waiting > 0 && !*has_cycle; steps *= 2) {
        STEP(take_steps(loop, &paths->graph, steps - loop->options.first_step));
        STEP(GrB_Vector_nvals(&waiting, loop->frontier));
        STEP(look_for_cycle(has_cycle, paths, waiting ? (GrB_Index)steps : 0));
        weft_report_progress("finding paths, step", (uint64_t)steps, 0);
    }
done:
    return info;
}

WEFT_DEFINE(
    plus_upwards, static void plus_upwards(double *z, const double *x, const double *y) {
        double sum = *x + *y;
        double error = fabs(*x) > fabs(*y) ? *y - (sum - *x) : *x - (sum - *y);
        *z = error > 0 && isfinite(sum) ? nextafter(sum, HUGE_VAL) : sum;
    })

/* Rounding alone can make a cycle of length 0 seem to gain, as in 0.3 + 1000 - 1000. So a search
 * that finds a cycle is made again with sums rounded up, in which only a negative one gains. */
static GrB_Info bellman_ford(struct paths *paths)
{
    GrB_Info info;
    bool has_cycle;
    paths->search->most_steps = INT64_MAX;
    STEP(offer_until_settled(&has_cycle, paths));
    if (has_cycle) {
        STEP(WEFT_BINARY_OP_NEW(&paths->plus, plus_upwards, GrB_FP64, GrB_FP64, GrB_FP64));
        STEP(GrB_Semiring_new(&paths->loop.semiring, GrB_MIN_MONOID_FP64, paths->plus));
        STEP(offer_until_settled(&has_cycle, paths));
    }
    /* Going round a cycle of huge weights ends at minus infinity, where nothing gains any more. */
    double least;
    STEP(GrB_Vector_reduce_FP64(&least, NULL, GrB_MIN_MONOID_FP64, paths->loop.values, NULL));
    if (has_cycle || least == -INFINITY)
        return weft_fail(GrB_INVALID_VALUE,
                         "%s: the source reaches a cycle of negative length%s, so some paths have "
                         "no shortest",
                         paths->graph.caller, has_cycle ? "" : " or a distance of minus infinity");
done:
    return info;
}

GrB_Info find_distances(struct search *search, const struct graph *graph, double delta)
{
    GrB_Info info;
    struct paths paths = {*graph,
                          search,
                          GrB_PLUS_FP64,
                          {.values = search->lengths,
                           .semiring = GrB_MIN_PLUS_SEMIRING_FP64,
                           .options.accumulates = true,
                           .last_step = INT64_MAX}};
    struct weights weights;
    STEP(survey_weights(&weights, graph, graph->A, "weight"));
    if (weights.least == -INFINITY)
        return weft_fail(GrB_INVALID_VALUE, "%s: a weight is minus infinity", graph->caller);
    if (weights.least < 0 && search->limit < INFINITY)
        return weft_fail(GrB_INVALID_VALUE,
                         "%s: a weight is %g, but with a limit none may be negative", graph->caller,
                         weights.least);
    if (!(delta >= 0))
        return weft_fail(GrB_INVALID_VALUE, "%s: delta is %g, but must be positive", graph->caller,
                         delta);

    STEP(weights.least < 0 ? bellman_ford(&paths) : delta_stepping(&paths, delta, weights.sum));
    if (search->parents && !search->gave_up)
        STEP(find_parents(search->parents, &paths));
done:
    GrB_Vector_free(&paths.loop.frontier);
    GrB_Scalar_free(&paths.loop.options.stride);
    GrB_Scalar_free(&paths.loop.options.limit);
    GrB_Semiring_free(&paths.loop.semiring);
    GrB_BinaryOp_free(&paths.plus);
    return info;
}
