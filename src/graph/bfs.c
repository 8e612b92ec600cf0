/* Breadth-first search: each level is the last one times the graph, less all that has been seen.
 *
 * Over any.secondi, a product's value is the row of the edge that made it, which is a parent. The
 * loop itself chooses between pushing from the frontier and pulling into the unseen vertices
 * (Beamer, Asanovic and Patterson, 2012). */
#include "graph/search.h"

GrB_Info breadth_first(struct search *search, const struct graph *graph)
{
    GrB_Info info;
    GrB_Vector seen = NULL;
    struct loop loop = {.values = search->parents,
                        .steps = search->lengths,
                        .semiring = search->parents ? GxB_ANY_SECONDI_INT64 : GxB_ANY_PAIR_BOOL,
                        .last_step = search->limit < 0x1p62 ? (int64_t)search->limit : INT64_MAX};
    if (!search->parents) {
        STEP(GrB_Vector_new(&seen, GrB_BOOL, graph->n));
        loop.values = seen;
    }
    STEP(start_loop(&loop, search, graph));
    STEP(run_loop(&loop, search, graph));
done:
    FREE_VECTORS(&seen, &loop.frontier);
    return info;
}
