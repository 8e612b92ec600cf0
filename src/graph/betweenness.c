/* Betweenness (Brandes, 2001), from a batch of sources at once: a row of each matrix is one search.
 *
 * Going out, a vertex's number of shortest paths is the sum of those of its neighbours in the level
 * before. Coming back, its share is 1 / paths plus the shares of its neighbours in the level after;
 * and paths times that sum of shares is what it owes to this source. Sampling the sources gives an
 * unbiased estimate (Brandes and Pich, 2007). */
#include "graph/steps.h"

#include <math.h>

/* A batch has as many rows as fit in this many places, within these bounds. */
enum { BATCH_PLACES = 1 << 24, LEAST_BATCH = 4, MOST_BATCH = 32 };

struct batch {
    const struct graph *graph;
    GrB_Index height;
    GrB_Matrix seen;
    GrB_Matrix owed;     /* summed over all batches so far */
    struct stack levels; /* each holds its vertices' numbers of paths */
};

/* The first level of the searches from `count` of the listed sources. */
static GrB_Info place_sources(GrB_Matrix *frontier, const struct batch *batch, GrB_Vector sources,
                              GrB_Index first, GrB_Index count)
{
    GrB_Info info;
    GrB_Index range[] = {[GxB_BEGIN] = first, [GxB_END] = first + count - 1};
    GrB_Vector rows = NULL;
    GrB_Vector columns = NULL;
    GrB_Matrix places = NULL;
    STEP(new_ramp(&rows, count));
    STEP(GrB_Vector_new(&columns, GrB_INT64, count));
    STEP(GrB_Vector_extract(columns, NULL, NULL, sources, range, GxB_RANGE, NULL));
    STEP(new_pattern(&places, batch->height, batch->graph->n, rows, columns));
    STEP(GrB_Matrix_new(frontier, GrB_FP64, batch->height, batch->graph->n));
    STEP(GrB_Matrix_apply(*frontier, NULL, NULL, GrB_IDENTITY_FP64, places, NULL));
done:
    FREE_VECTORS(&rows, &columns);
    GrB_Matrix_free(&places);
    return info;
}

/* A level multiplies a number of paths by at most n, so the greatest is measured only when that
 * bound on it has overflowed. */
static GrB_Info check_countable(double *bound, const struct graph *graph, GrB_Matrix level)
{
    GrB_Info info = GrB_SUCCESS;
    *bound *= (double)graph->n;
    if (*bound == INFINITY)
        STEP(GrB_Matrix_reduce_FP64(bound, NULL, GrB_MAX_MONOID_FP64, level, NULL));
    if (*bound == INFINITY)
        return weft_fail(GrB_INVALID_VALUE, "%s: " TOO_MANY_PATHS, graph->caller);
done:
    return info;
}

static GrB_Info count_paths(struct batch *batch, GrB_Matrix frontier, size_t most_levels)
{
    GrB_Info info;
    const struct graph *graph = batch->graph;
    double most_paths = 1;
    STEP(GrB_Matrix_clear(batch->seen));
    for (GrB_Index count = 1; count > 0 && batch->levels.count < most_levels;) {
        STEP(stack_push(&batch->levels, frontier, graph->caller));
        STEP(GrB_Matrix_assign_BOOL(batch->seen, frontier, NULL, true, GrB_ALL, batch->height,
                                    GrB_ALL, graph->n, GrB_DESC_S));
        STEP(GrB_mxm(frontier, batch->seen, NULL, GxB_PLUS_FIRST_FP64, frontier, graph->A,
                     GrB_DESC_RSC));
        STEP(GrB_Matrix_nvals(&count, frontier));
        STEP(check_countable(&most_paths, graph, frontier));
    }
done:
    return info;
}

/* `shares` starts empty. The sources, at level 0, owe nothing. */
static GrB_Info settle_debts(struct batch *batch, GrB_Matrix shares)
{
    GrB_Info info = GrB_SUCCESS;
    for (size_t depth = batch->levels.count - 1; depth > 0; depth--) {
        GrB_Matrix paths = batch->levels.items[depth];
        STEP(GrB_mxm(shares, paths, NULL, GxB_PLUS_FIRST_FP64, shares, batch->graph->A,
                     GrB_DESC_RST1));
        STEP(GrB_Matrix_eWiseMult_BinaryOp(batch->owed, NULL, GrB_PLUS_FP64, GrB_TIMES_FP64, shares,
                                           paths, NULL));
        STEP(GrB_Matrix_apply(shares, NULL, GrB_PLUS_FP64, GrB_MINV_FP64, paths, NULL));
    }
done:
    return info;
}

GrB_Info betweenness_by_products(GrB_Vector *sums, const struct graph *graph, GrB_Vector sources,
                                 GrB_Index count, size_t most_levels)
{
    GrB_Info info;
    GrB_Index n = graph->n;
    double fitting = fmin(MOST_BATCH, fmax(LEAST_BATCH, BATCH_PLACES / ((double)n + 1)));
    struct batch batch = {graph, (GrB_Index)fmin(fitting, (double)count), NULL, NULL, {0}};
    GrB_Matrix frontier = NULL;
    STEP(GrB_Matrix_new(&batch.seen, GrB_BOOL, batch.height, n));
    STEP(GrB_Matrix_set_INT32(batch.seen, GxB_BITMAP + GxB_FULL, GxB_SPARSITY_CONTROL));
    STEP(GrB_Matrix_new(&batch.owed, GrB_FP64, batch.height, n));
    STEP(
        GrB_Matrix_assign_FP64(batch.owed, NULL, NULL, 0, GrB_ALL, batch.height, GrB_ALL, n, NULL));
    for (GrB_Index first = 0; first < count; first += batch.height) {
        GrB_Index left = count - first;
        weft_report_progress("following paths", first, count);
        STEP(place_sources(&frontier, &batch, sources, first,
                           left < batch.height ? left : batch.height));
        STEP(count_paths(&batch, frontier, most_levels));
        if (batch.levels.count == most_levels)
            goto done;
        STEP(settle_debts(&batch, frontier));
        stack_free(&batch.levels);
        GrB_Matrix_free(&frontier);
    }
    STEP(new_filled(sums, GrB_FP64, n, 0));
    STEP(GrB_Matrix_reduce_Monoid(*sums, NULL, GrB_PLUS_FP64, GrB_PLUS_MONOID_FP64, batch.owed,
                                  GrB_DESC_T0));
done:
    stack_free(&batch.levels);
    FREE_MATRICES(&batch.seen, &batch.owed, &frontier);
    return info;
}
