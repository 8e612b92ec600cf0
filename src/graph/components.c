/* Connected components, by FastSV (Zhang, Azad and Hu, 2020). Each vertex has a parent that is no
 * greater than itself. In each round it hooks itself and its parent onto the least grandparent
 * among its neighbours, so trees merge and flatten together, in about log n rounds.
 *
 * A round reads every edge. But most graphs have one giant component with short paths, which a
 * search from the busiest vertex finds while reading few of them (Slota, Rajamanickam and Madduri,
 * 2014). So that is tried first. */
#include "graph/steps.h"

/* A search that goes deeper is in a mesh or a road map, where hooking is faster. */
enum { SHALLOW_LEVELS = 24 };

/* Makes `parents`, in which each vertex ends up with the least of its component. */
static GrB_Info hook_trees(GrB_Vector *parents, GrB_Matrix G, GrB_Index n)
{
    GrB_Info info;
    GrB_Vector grandparents = NULL;
    GrB_Vector before = NULL;
    GrB_Vector least = NULL;
    bool changed = true;
    STEP(new_ramp(parents, n));
    STEP(GrB_Vector_dup(&grandparents, *parents));
    for (uint64_t round = 1; changed; round++) {
        FREE_VECTORS(&before, &least);
        STEP(GrB_Vector_dup(&before, grandparents));
        STEP(GrB_Vector_dup(&least, grandparents));
        STEP(GrB_mxv(least, NULL, GrB_MIN_INT64, GrB_MIN_SECOND_SEMIRING_INT64, G, before, NULL));
        STEP(scatter_min(*parents, *parents, least));
        STEP(GrB_Vector_assign(*parents, NULL, GrB_MIN_INT64, least, GrB_ALL, n, NULL));
        STEP(GxB_Vector_extract_Vector(grandparents, NULL, NULL, *parents, *parents, NULL));
        STEP(GrB_Vector_assign(before, NULL, GxB_ISNE_INT64, grandparents, GrB_ALL, n, NULL));
        STEP(GrB_Vector_reduce_BOOL(&changed, NULL, GrB_PLUS_MONOID_INT64, before, NULL));
        weft_report_progress("joining components, round", round, 0);
    }
done:
    FREE_VECTORS(&grandparents, &before, &least);
    return info;
}

/* Labels the vertices that have an entry in `rest`, whose edges all stay among them. */
static GrB_Info label_rest(GrB_Vector labels, GrB_Matrix G, GrB_Vector rest)
{
    GrB_Info info;
    GrB_Index count;
    GrB_Vector vertices = NULL;
    GrB_Vector found = NULL;
    GrB_Matrix part = NULL;
    STEP(GrB_Vector_nvals(&count, rest));
    if (count == 0)
        return info;
    STEP(new_index_list(&vertices, rest));
    STEP(GrB_Matrix_new(&part, GrB_BOOL, count, count));
    STEP(GxB_Matrix_extract_Vector(part, NULL, NULL, G, vertices, vertices, NULL));
    STEP(hook_trees(&found, part, count));
    STEP(GxB_Vector_extract_Vector(found, NULL, NULL, vertices, found, NULL));
    STEP(GxB_Vector_assign_Vector(labels, NULL, NULL, found, vertices, NULL));
done:
    FREE_VECTORS(&vertices, &found);
    GrB_Matrix_free(&part);
    return info;
}

/* Leaves the vertex as it is if there are no edges. */
static GrB_Info find_busiest(GrB_Index *vertex, GrB_Vector degrees)
{
    GrB_Info info;
    GrB_Scalar index = NULL;
    STEP(GrB_Scalar_new(&index, GrB_INT64));
    STEP(weft_vector_argmax(index, degrees));
    STEP(GrB_Scalar_extractElement_UINT64(vertex, index));
done:
    GrB_Scalar_free(&index);
    return info == GrB_NO_VALUE ? GrB_SUCCESS : info;
}

static GrB_Info label_components(GrB_Vector *labels, const struct graph *graph)
{
    GrB_Info info;
    GrB_Index n = graph->n;
    GrB_Index busiest = n;
    GrB_Vector degrees = NULL;
    struct search giant = {0};
    int64_t least;
    STEP(new_degrees(&degrees, graph));
    STEP(find_busiest(&busiest, degrees));
    STEP(new_record(&giant.levels, GrB_INT64, graph));
    if (busiest < n)
        STEP(breadth_first(&giant, graph, busiest, SHALLOW_LEVELS));
    if (!giant.finished) {
        STEP(hook_trees(labels, graph->A, n));
        goto done;
    }
    GrB_Vector members = giant.levels;
    STEP(new_ramp(labels, n));
    STEP(GrB_Vector_apply_IndexOp_INT64(members, NULL, NULL, GrB_ROWINDEX_INT64, members, 0, NULL));
    STEP(GrB_Vector_reduce_INT64(&least, NULL, GrB_MIN_MONOID_INT64, members, NULL));
    STEP(GrB_Vector_assign_INT64(*labels, members, NULL, least, GrB_ALL, n, GrB_DESC_S));
    STEP(GrB_Vector_assign(degrees, members, NULL, degrees, GrB_ALL, n, GrB_DESC_RSC));
    STEP(label_rest(*labels, graph->A, degrees));
done:
    FREE_VECTORS(&degrees, &giant.levels);
    return info;
}

GrB_Info weft_components(GrB_Vector *labels, GrB_Index *count, GrB_Matrix A, weft_graph_kind kind)
{
    GrB_Info info;
    struct graph graph;
    GrB_Vector found = NULL;
    STEP(graph_open_undirected(&graph, __func__, labels, A, kind));
    STEP(label_components(&found, &graph));
    STEP(count_groups(count, found, graph.n));
    deliver(labels, &found);
done:
    GrB_Vector_free(&found);
    graph_close(&graph);
    return info;
}
