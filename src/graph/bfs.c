/* Breadth-first search: each level is the last one times the graph, less all that has been seen.
 *
 * Over any.secondi, a product's value is the row of the edge that made it, which is a parent. The
 * multiply itself chooses between pushing from the frontier and pulling into the unseen vertices
 * (Beamer, Asanovic and Patterson, 2012). */
#include "graph/steps.h"

GrB_Info breadth_first(struct search *search, const struct graph *graph, GrB_Index source,
                       int64_t most_levels)
{
    GrB_Info info;
    GrB_Index n = graph->n;
    GrB_Vector seen = search->parents ? search->parents : search->levels;
    GrB_Semiring semiring = search->parents ? GxB_ANY_SECONDI_INT64 : GxB_ANY_PAIR_BOOL;
    GrB_Vector frontier = NULL;
    GrB_Index count = 1;
    GrB_Index reached = 0;
    STEP(GrB_Vector_new(&frontier, search->parents ? GrB_INT64 : GrB_BOOL, n));
    STEP(GrB_Vector_setElement_UINT64(frontier, source, source));
    for (int64_t level = 0; count > 0 && level < most_levels; level++) {
        if (search->levels)
            STEP(GrB_Vector_assign_INT64(search->levels, frontier, NULL, level, GrB_ALL, n,
                                         GrB_DESC_S));
        if (search->parents)
            STEP(GrB_Vector_assign(search->parents, frontier, NULL, frontier, GrB_ALL, n,
                                   GrB_DESC_S));
        reached += count;
        weft_report_progress("searching", reached, n);
        STEP(GrB_vxm(frontier, seen, NULL, semiring, frontier, graph->A, GrB_DESC_RSC));
        STEP(GrB_Vector_nvals(&count, frontier));
    }
    search->finished = count == 0;
done:
    GrB_Vector_free(&frontier);
    return info;
}

GrB_Info weft_bfs(GrB_Vector *levels, GrB_Vector *parents, GrB_Matrix A, weft_graph_kind kind,
                  GrB_Index source)
{
    GrB_Info info;
    struct graph graph;
    struct search search = {0};
    STEP(graph_open(&graph, __func__, levels ? levels : parents, A, kind));
    STEP(check_source(&graph, source));
    if (levels)
        STEP(new_record(&search.levels, GrB_INT64, &graph));
    if (parents)
        STEP(new_record(&search.parents, GrB_INT64, &graph));
    STEP(breadth_first(&search, &graph, source, INT64_MAX));
    deliver(levels, &search.levels);
    deliver(parents, &search.parents);
done:
    FREE_VECTORS(&search.levels, &search.parents);
    graph_close(&graph);
    return info;
}
