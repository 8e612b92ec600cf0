/* Running a frontier loop as far as a search's target, limit or allowance of steps. A call of the
 * loop costs a pass over the vertices, so there are few: one if nothing needs watching, and
 * otherwise each with as many steps as all before it. */
#include "graph/search.h"

#include <math.h>

/* A step of the loop takes the GPU a few microseconds, and the CPU some calls. */
enum { DEVICE_STEP_GAIN = 128 };

GrB_Info start_loop(struct loop *loop, const struct search *search, const struct graph *graph)
{
    GrB_Info info;
    loop->options.first_step = 0;
    STEP(GrB_Vector_new(&loop->frontier, GrB_BOOL, graph->n));
    for (GrB_Index k = 0; k < search->source_count; k++) {
        GrB_Index source = search->sources[k];
        double detour = 0;
        if (search->detours)
            STEP(GrB_Vector_extractElement_FP64(&detour, search->detours, source));
        if (detour != 0)
            continue;
        STEP(GrB_Vector_setElement_BOOL(loop->frontier, true, source));
        STEP(GrB_Vector_setElement_UINT64(loop->values, loop->options.accumulates ? 0 : source,
                                          source));
        if (loop->steps)
            STEP(GrB_Vector_setElement_INT64(loop->steps, 0, source));
    }
done:
    return info;
}

GrB_Info take_steps(struct loop *loop, const struct graph *graph, int64_t count)
{
    loop->options.most_steps = count < INT64_MAX ? count : 0;
    GrB_Info info = weft_frontier_loop(loop->values, loop->steps, loop->frontier, loop->semiring,
                                       graph->A, &loop->options, NULL);
    loop->options.first_step += count;
    return info;
}

/* No vertex beyond the limit is wanted, nor any beyond the target. */
static GrB_Info find_horizon(double *horizon, const struct search *search)
{
    GrB_Info info = GrB_SUCCESS;
    *horizon = INFINITY;
    if (search->has_target)
        info = GrB_Vector_extractElement_FP64(horizon, search->lengths, search->target);
    *horizon = fmin(*horizon, search->limit);
    return info == GrB_NO_VALUE ? GrB_SUCCESS : info;
}

/* Counts the vertices of the frontier that are within the horizon, and so have offers to make. */
static GrB_Info count_waiting(GrB_Index *count, const struct loop *loop,
                              const struct search *search, const struct graph *graph,
                              double horizon)
{
    GrB_Info info;
    GrB_Vector waiting = NULL;
    if (horizon == INFINITY || !search->lengths)
        return GrB_Vector_nvals(count, loop->frontier);
    STEP(GrB_Vector_new(&waiting, GrB_BOOL, graph->n));
    STEP(GrB_Vector_select_FP64(waiting, loop->frontier, NULL, GrB_VALUELE_FP64, search->lengths,
                                horizon, GrB_DESC_S));
    STEP(GrB_Vector_nvals(count, waiting));
done:
    GrB_Vector_free(&waiting);
    return info;
}

static GrB_Info report_reach(const struct loop *loop, const struct graph *graph)
{
    GrB_Info info = GrB_SUCCESS;
    GrB_Index reached;
    if (weft_progress_is_followed() &&
        (info = GrB_Vector_nvals(&reached, loop->values)) == GrB_SUCCESS)
        weft_report_progress("searching", reached, graph->n);
    return info;
}

static GrB_Info drop_beyond(const struct loop *loop, const struct search *search, double horizon)
{
    GrB_Info info;
    GrB_Vector lengths = search->lengths;
    STEP(GrB_Vector_select_FP64(lengths, NULL, NULL, GrB_VALUELE_FP64, lengths, horizon, NULL));
    if (loop->values == search->parents)
        STEP(GrB_Vector_apply(loop->values, lengths, NULL, GrB_IDENTITY_INT64, loop->values,
                              GrB_DESC_RS));
done:
    return info;
}

static int64_t least_of(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

GrB_Info run_loop(struct loop *loop, struct search *search, const struct graph *graph)
{
    GrB_Info info = GrB_SUCCESS;
    const int64_t *taken = &loop->options.first_step;
    int64_t allowed = search->most_steps;
    double horizon = search->limit;
    weft_call_report call;
    for (GrB_Index waiting = 1; waiting > 0 && *taken < loop->last_step;) {
        if ((search->gave_up = *taken >= allowed))
            return info;
        if (loop->options.limit)
            STEP(GrB_Scalar_setElement_FP64(loop->options.limit, horizon));
        int64_t count = least_of(allowed, loop->last_step) - *taken;
        STEP(take_steps(loop, graph, search->has_target ? least_of(count, *taken + 2) : count));
        STEP(weft_last_call(&call));
        if (call.backend == WEFT_BACKEND_CUDA && allowed < INT64_MAX)
            allowed = search->most_steps * DEVICE_STEP_GAIN;
        STEP(report_reach(loop, graph));
        STEP(find_horizon(&horizon, search));
        if (*taken < loop->last_step)
            STEP(count_waiting(&waiting, loop, search, graph, horizon));
    }
    if (horizon < INFINITY && search->lengths)
        STEP(drop_beyond(loop, search, horizon));
done:
    return info;
}
