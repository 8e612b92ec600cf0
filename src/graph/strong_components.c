/* Strong components, by spreading labels both ways (Alabandi, Sands, Biros and Burtscher, 2023).
 *
 * Each vertex learns the least label among those that reach it, and among those that it reaches. If
 * the two are equal, it is in the component of that label's vertex. Otherwise its component shares
 * both labels, so edges between vertices that differ in either are dropped before the next round.
 * Labels are in random order, so each round splits even a long chain into many parts. */
#include "graph/steps.h"

struct splitting {
    GrB_Index n;
    GrB_Matrix G;      /* the edges that may still lie in a component */
    GrB_Vector open;   /* the own labels of the vertices whose component is not yet known */
    GrB_Vector labels; /* of the others */
};

/* Makes `least`. Labels go against the edges under GrB_DESC_T1. */
static GrB_Info spread(GrB_Vector *least, const struct splitting *split, GrB_Descriptor direction)
{
    GrB_Info info;
    GrB_Index n = split->n;
    GrB_Vector news = NULL;
    GrB_Vector lower = NULL;
    STEP(GrB_Vector_dup(least, split->open));
    STEP(GrB_Vector_set_INT32(*least, GxB_BITMAP + GxB_FULL, GxB_SPARSITY_CONTROL));
    STEP(GrB_Vector_dup(&news, split->open));
    STEP(GrB_Vector_new(&lower, GrB_BOOL, n));
    for (GrB_Index count = 1; count > 0;) {
        STEP(GrB_vxm(news, NULL, NULL, GrB_MIN_FIRST_SEMIRING_INT64, news, split->G, direction));
        STEP(GrB_Vector_eWiseMult_BinaryOp(lower, NULL, NULL, GrB_LT_INT64, news, *least, NULL));
        STEP(GrB_Vector_assign(news, lower, NULL, news, GrB_ALL, n, GrB_DESC_R));
        STEP(GrB_Vector_assign(*least, NULL, GrB_MIN_INT64, news, GrB_ALL, n, NULL));
        STEP(GrB_Vector_nvals(&count, news));
    }
done:
    FREE_VECTORS(&news, &lower);
    return info;
}

/* Keeps the edges whose ends both have an entry, and the same one. */
static GrB_Info keep_edges_within(GrB_Matrix G, GrB_Vector parts)
{
    GrB_Info info;
    STEP(combine_ends(G, G, GxB_LOR_EQ_INT64, parts));
    STEP(GrB_Matrix_select_BOOL(G, NULL, NULL, GrB_VALUEEQ_BOOL, G, true, NULL));
done:
    return info;
}

static GrB_Info split_once(struct splitting *split)
{
    GrB_Info info;
    GrB_Index n = split->n;
    GrB_Vector from = NULL;
    GrB_Vector to = NULL;
    GrB_Vector known = NULL;
    STEP(spread(&from, split, NULL));
    STEP(spread(&to, split, GrB_DESC_T1));
    STEP(GrB_Vector_new(&known, GrB_BOOL, n));
    STEP(GrB_Vector_eWiseMult_BinaryOp(known, NULL, NULL, GrB_EQ_INT64, from, to, NULL));
    STEP(GrB_Vector_assign(split->labels, known, GrB_MIN_INT64, from, GrB_ALL, n, NULL));
    STEP(GrB_Vector_assign(split->open, known, NULL, split->open, GrB_ALL, n, GrB_DESC_RC));
    STEP(GrB_Vector_assign(from, known, NULL, from, GrB_ALL, n, GrB_DESC_RC));
    STEP(keep_edges_within(split->G, from));
    STEP(keep_edges_within(split->G, to));
done:
    FREE_VECTORS(&from, &to, &known);
    return info;
}

GrB_Info weft_strong_components(GrB_Vector *labels, GrB_Index *count, GrB_Matrix A,
                                weft_graph_kind kind)
{
    GrB_Info info;
    struct graph graph;
    struct splitting split = {0};
    STEP(graph_open(&graph, __func__, labels, A, kind));
    if (kind == WEFT_UNDIRECTED) {
        STEP(weft_components(labels, count, A, kind));
        goto done;
    }
    GrB_Index n = split.n = graph.n;
    STEP(GrB_Matrix_new(&split.G, GrB_BOOL, n, n));
    STEP(GrB_Matrix_apply_BinaryOp2nd_BOOL(split.G, NULL, NULL, GrB_SECOND_BOOL, A, true, NULL));
    STEP(new_permutation(&split.open, n, 0));
    STEP(new_filled(&split.labels, GrB_INT64, n, (double)n));
    for (GrB_Index open = n; open > 0;) {
        weft_report_progress("finding strong components", n - open, n);
        STEP(split_once(&split));
        STEP(GrB_Vector_nvals(&open, split.open));
    }
    STEP(name_by_least_member(split.labels, n));
    STEP(count_groups(count, split.labels, n));
    deliver(labels, &split.labels);
done:
    FREE_VECTORS(&split.open, &split.labels);
    GrB_Matrix_free(&split.G);
    graph_close(&graph);
    return info;
}
