/* Breadth-first search: each level is the last one times the graph, less all that has been seen.
 *
 * Over any.secondi, a product's value is the row of the edge that made it, which is a parent. The
 * multiply itself chooses between pushing from the frontier and pulling into the unseen vertices
 * (Beamer, Asanovic and Patterson, 2012). */
#include "graph/steps.h"

GrB_Info breadth_first(struct search *search, const struct graph *graph)
{
    GrB_Info info;
    GrB_Index n = graph->n;
    GrB_Vector seen = search->parents ? search->parents : search->lengths;
    GrB_Semiring semiring = search->parents ? GxB_ANY_SECONDI_INT64 : GxB_ANY_PAIR_BOOL;
    GrB_Vector frontier = NULL;
    GrB_Index count;
    GrB_Index reached = 0;
    STEP(GrB_Vector_new(&frontier, search->parents ? GrB_INT64 : GrB_BOOL, n));
    STEP(GrB_Vector_assign(frontier, NULL, NULL, search->sources, GrB_ALL, n, NULL));
    STEP(GrB_Vector_nvals(&count, frontier));
    for (int64_t level = 0; count > 0 && !(search->gave_up = level == search->most_steps);
         level++) {
        if (search->lengths)
            STEP(GrB_Vector_assign_INT64(search->lengths, frontier, NULL, level, GrB_ALL, n,
                                         GrB_DESC_S));
        if (search->parents)
            STEP(GrB_Vector_assign(search->parents, frontier, NULL, frontier, GrB_ALL, n,
                                   GrB_DESC_S));
        reached += count;
        weft_report_progress("searching", reached, n);
        if ((double)level + 1 > search->limit ||
            (search->has_target && GxB_Vector_isStoredElement(seen, search->target) == GrB_SUCCESS))
            break;
        STEP(GrB_vxm(frontier, seen, NULL, semiring, frontier, graph->A, GrB_DESC_RSC));
        STEP(GrB_Vector_nvals(&count, frontier));
    }
done:
    GrB_Vector_free(&frontier);
    return info;
}
