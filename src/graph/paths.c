/* Shortest paths. A step offers each neighbour of the frontier a distance, which is a product over
 * min.plus, and the vertices that gain by it must make offers in turn.
 *
 * Delta-stepping (Meyer and Sanders, 2003) lets them do so only once their distance is within the
 * current bucket, so that few make offers twice. The others wait in one pile (Davidson, Baxter,
 * Garland and Owens, 2014). With a negative weight no order is safe, and all go at once, as in
 * Bellman and Ford's method. */
#include "graph/steps.h"

#include <math.h>

/* A bucket should make enough offers to pay for its calls, and for a pass over the pile. One that
 * makes many times more, in many steps, is probably repeating itself. */
enum { LEAST_OFFERS = 1 << 12, PILE_PASSES = 2, WASTEFUL_RATIO = 8, WASTEFUL_STEPS = 8 };

enum { FIRST_CYCLE_CHECK = 16 }; /* steps; and again whenever their number has doubled */

struct paths {
    struct graph graph;
    struct search *search;
    GrB_BinaryOp plus;
    GrB_Semiring min_plus;
    GrB_Vector distances;
    GrB_Vector frontier;
    GrB_Vector useless; /* true where an offer is no gain */
    GrB_Vector pile;
    int64_t steps;
};

/* Turns the frontier into the vertices that gain by its offers, of which there were `count`. */
static GrB_Info make_offers(struct paths *paths, GrB_Index *count)
{
    GrB_Info info;
    GrB_Index n = paths->graph.n;
    GrB_Vector offers = paths->frontier;
    STEP(GrB_vxm(offers, NULL, NULL, paths->min_plus, offers, paths->graph.A, NULL));
    STEP(GrB_Vector_nvals(count, offers));
    STEP(GrB_Vector_eWiseMult_BinaryOp(paths->useless, NULL, NULL, GrB_GE_FP64, offers,
                                       paths->distances, NULL));
    STEP(GrB_Vector_assign(offers, paths->useless, NULL, offers, GrB_ALL, n, GrB_DESC_RC));
    STEP(GrB_Vector_assign(paths->distances, NULL, GrB_MIN_FP64, offers, GrB_ALL, n, NULL));
done:
    return info;
}

struct bucket {
    double limit; /* its greatest distance */
    GrB_Index steps;
    GrB_Index offers;
};

/* Settles every distance up to the limit, and takes those vertices off the pile. */
static GrB_Info empty_bucket(struct paths *paths, struct bucket *bucket)
{
    GrB_Info info;
    GrB_Vector frontier = paths->frontier;
    GrB_Vector pile = paths->pile;
    GrB_Index count;
    STEP(GrB_Vector_select_FP64(frontier, NULL, NULL, GrB_VALUELE_FP64, pile, bucket->limit, NULL));
    do {
        STEP(make_offers(paths, &count));
        bucket->steps++;
        bucket->offers += count;
        STEP(GrB_Vector_assign(pile, NULL, GrB_MIN_FP64, frontier, GrB_ALL, paths->graph.n, NULL));
        STEP(GrB_Vector_select_FP64(frontier, NULL, NULL, GrB_VALUELE_FP64, frontier, bucket->limit,
                                    NULL));
        STEP(GrB_Vector_nvals(&count, frontier));
        paths->search->gave_up = ++paths->steps == paths->search->most_steps;
    } while (count > 0 && !paths->search->gave_up);
    STEP(GrB_Vector_select_FP64(pile, NULL, NULL, GrB_VALUEGT_FP64, pile, bucket->limit, NULL));
done:
    return info;
}

static double adapted(double delta, const struct bucket *last, GrB_Index waiting)
{
    GrB_Index wanted = LEAST_OFFERS + PILE_PASSES * waiting;
    if (last->offers < wanted)
        return 2 * delta;
    bool wasteful = last->steps > WASTEFUL_STEPS && last->offers > WASTEFUL_RATIO * wanted;
    return wasteful ? delta / 2 : delta;
}

/* No vertex beyond the limit is wanted, nor any beyond the target. */
static GrB_Info find_horizon(double *horizon, const struct paths *paths)
{
    const struct search *search = paths->search;
    GrB_Info info = GrB_SUCCESS;
    *horizon = INFINITY;
    if (search->has_target)
        info = GrB_Vector_extractElement_FP64(horizon, paths->distances, search->target);
    *horizon = fmin(*horizon, search->limit);
    return info == GrB_NO_VALUE ? GrB_SUCCESS : info;
}

/* A `delta` of 0 starts from the weight that about one edge of a vertex is under, and adapts. */
static GrB_Info delta_stepping(struct paths *paths, double delta, double total_weight)
{
    GrB_Info info;
    int64_t edges = paths->graph.entries;
    double horizon = INFINITY;
    bool adapts = delta == 0;
    if (adapts && edges > 0)
        delta = total_weight / (double)edges * (double)paths->graph.n / (double)edges;
    STEP(GrB_Vector_dup(&paths->pile, paths->frontier));
    for (GrB_Index waiting = 1, buckets = 1; waiting > 0 && !paths->search->gave_up; buckets++) {
        struct bucket bucket = {0};
        STEP(GrB_Vector_reduce_FP64(&bucket.limit, NULL, GrB_MIN_MONOID_FP64, paths->pile, NULL));
        STEP(find_horizon(&horizon, paths));
        if (bucket.limit > horizon)
            break;
        bucket.limit = fmin(bucket.limit + delta, horizon);
        STEP(empty_bucket(paths, &bucket));
        STEP(GrB_Vector_nvals(&waiting, paths->pile));
        if (adapts)
            delta = adapted(delta, &bucket, waiting);
        weft_report_progress("finding paths, bucket", buckets, 0);
    }
    STEP(find_horizon(&horizon, paths));
    if (horizon < INFINITY)
        STEP(GrB_Vector_select_FP64(paths->distances, NULL, NULL, GrB_VALUELE_FP64,
                                    paths->distances, horizon, NULL));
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
    struct search tree = {
        .limit = INFINITY, .most_steps = paths->search->most_steps, .parents = parents};
    STEP(GrB_Matrix_new(&offered, GrB_FP64, n, n));
    STEP(GrB_Matrix_new(&held, GrB_FP64, n, n));
    STEP(GrB_Matrix_new(&tight.A, GrB_BOOL, n, n));
    STEP(combine_ends(offered, A, GxB_PLUS_FIRST_FP64, paths->distances));
    STEP(GrB_Matrix_eWiseMult_BinaryOp(offered, NULL, NULL, paths->plus, offered, A, NULL));
    STEP(combine_ends(held, A, GxB_PLUS_SECOND_FP64, paths->distances));
    STEP(GrB_Matrix_eWiseMult_BinaryOp(tight.A, NULL, NULL, GrB_LE_FP64, offered, held, NULL));
    STEP(GrB_Matrix_select_BOOL(tight.A, NULL, NULL, GrB_VALUEEQ_BOOL, tight.A, true, NULL));
    STEP(GrB_Vector_dup(&tree.sources, paths->search->sources));
    STEP(GrB_Vector_apply(tree.sources, paths->distances, NULL, GrB_IDENTITY_INT64, tree.sources,
                          GrB_DESC_RC));
    STEP(breadth_first(&tree, &tight));
    paths->search->gave_up = tree.gave_up;
done:
    GrB_Vector_free(&tree.sources);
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
    STEP(new_record(&parents, GrB_INT64, &paths->graph));
    STEP(find_parents(parents, paths));
    STEP(GrB_Vector_nvals(&in_tree, parents));
    STEP(GrB_Vector_nvals(&reached, paths->distances));
    *found = in_tree < reached || steps >= reached;
done:
    GrB_Vector_free(&parents);
    return info;
}

/* It also forgets an earlier search. */
static GrB_Info place_sources(struct paths *paths)
{
    GrB_Info info;
    STEP(GrB_Vector_clear(paths->distances));
    STEP(GrB_Vector_apply_BinaryOp2nd_FP64(paths->frontier, NULL, NULL, GrB_SECOND_FP64,
                                           paths->search->sources, 0, NULL));
    STEP(GrB_Vector_assign(paths->distances, NULL, GrB_MIN_FP64, paths->frontier, GrB_ALL,
                           paths->graph.n, NULL));
done:
    return info;
}

/* A cycle may gain too little to go on gaining, so the last look for one comes at the end. */
static GrB_Info offer_until_settled(bool *has_cycle, struct paths *paths)
{
    GrB_Info info = GrB_SUCCESS;
    GrB_Index count = 1;
    *has_cycle = false;
    for (GrB_Index steps = 1, next_check = FIRST_CYCLE_CHECK; count > 0 && !*has_cycle; steps++) {
        STEP(make_offers(paths, &count));
        STEP(GrB_Vector_nvals(&count, paths->frontier));
        if (count == 0 || steps == next_check) {
            STEP(look_for_cycle(has_cycle, paths, count ? steps : 0));
            next_check *= 2;
        }
        weft_report_progress("finding paths, step", steps, 0);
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
        STEP(GrB_Semiring_new(&paths->min_plus, GrB_MIN_MONOID_FP64, paths->plus));
        STEP(place_sources(paths));
        STEP(offer_until_settled(&has_cycle, paths));
    }
    /* Going round a cycle of huge weights ends at minus infinity, where nothing gains any more. */
    double least;
    STEP(GrB_Vector_reduce_FP64(&least, NULL, GrB_MIN_MONOID_FP64, paths->distances, NULL));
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
    struct paths paths = {*graph, search, GrB_PLUS_FP64, GrB_MIN_PLUS_SEMIRING_FP64,
                          .distances = search->lengths};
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

    STEP(GrB_Vector_new(&paths.frontier, GrB_FP64, graph->n));
    STEP(GrB_Vector_new(&paths.useless, GrB_BOOL, graph->n));
    STEP(place_sources(&paths));
    STEP(weights.least < 0 ? bellman_ford(&paths) : delta_stepping(&paths, delta, weights.sum));
    if (search->parents && !search->gave_up)
        STEP(find_parents(search->parents, &paths));
done:
    FREE_VECTORS(&paths.frontier, &paths.useless, &paths.pile);
    GrB_Semiring_free(&paths.min_plus);
    GrB_BinaryOp_free(&paths.plus);
    return info;
}
