/* Two uses of C<pairs> = G * G' over plus.pair, which counts the neighbours that each pair of
 * vertices has in common: the k-truss (Cohen, 2008), and Jaccard's similarity. */
#include "graph/steps.h"

#include <inttypes.h>

/* Keeps, of the edges in U, those in enough of their triangles, with that number as the value. U
 * has each edge of G once, and G follows it. */
static GrB_Info drop_weak_edges(GrB_Matrix U, GrB_Matrix G, GrB_Index least)
{
    GrB_Info info;
    STEP(GrB_mxm(U, U, NULL, GxB_PLUS_PAIR_INT64, G, G, GrB_DESC_RST1));
    STEP(GrB_Matrix_select_UINT64(U, NULL, NULL, GrB_VALUEGE_UINT64, U, least, NULL));
    STEP(GrB_Matrix_apply(G, NULL, NULL, GxB_ONE_BOOL, U, NULL));
    STEP(GrB_Matrix_eWiseAdd_BinaryOp(G, NULL, NULL, GrB_ONEB_BOOL, G, G, GrB_DESC_T1));
done:
    return info;
}

/* Every edge is in the 2-truss, even one that is in no triangle. */
static GrB_Info count_on_all_edges(GrB_Matrix U, GrB_Matrix G, GrB_Index n)
{
    GrB_Info info;
    STEP(GrB_Matrix_assign_INT64(U, U, NULL, 0, GrB_ALL, n, GrB_ALL, n, GrB_DESC_S));
    STEP(GrB_mxm(U, U, GrB_PLUS_INT64, GxB_PLUS_PAIR_INT64, G, G, GrB_DESC_ST1));
done:
    return info;
}

GrB_Info weft_k_truss(GrB_Matrix *T, GrB_Matrix A, weft_graph_kind kind, GrB_Index k)
{
    GrB_Info info;
    struct graph graph;
    GrB_Matrix U = NULL;
    GrB_Index edges;
    STEP(graph_open_simple(&graph, __func__, T, A, kind));
    if (k < 2)
        STEP(weft_fail(GrB_INVALID_VALUE, "%s: k is %" PRIu64 ", but must be at least 2", __func__,
                       k));
    STEP(GrB_Matrix_new(&U, GrB_INT64, graph.n, graph.n));
    STEP(GrB_Matrix_select_INT64(U, NULL, NULL, GrB_TRIU, graph.A, 1, NULL));
    STEP(GrB_Matrix_nvals(&edges, U));
    if (k == 2)
        STEP(count_on_all_edges(U, graph.A, graph.n));
    for (GrB_Index before = 0; k > 2 && edges != before;) {
        before = edges;
        weft_report_progress("edges left", edges, 0);
        STEP(drop_weak_edges(U, graph.A, k - 2));
        STEP(GrB_Matrix_nvals(&edges, U));
    }
    STEP(GrB_Matrix_eWiseAdd_BinaryOp(U, NULL, NULL, GrB_PLUS_INT64, U, U, GrB_DESC_T1));
    *T = U;
    U = NULL;
done:
    GrB_Matrix_free(&U);
    graph_close(&graph);
    return info;
}

/* Makes a matrix of zeros at the pairs. */
static GrB_Info new_zeros(GrB_Matrix *zeros, const struct graph *graph, GrB_Matrix pairs)
{
    GrB_Info info;
    GrB_Index height = graph->n;
    GrB_Index width = graph->n;
    STEP(GrB_Matrix_new(zeros, GrB_FP64, height, width));
    if (pairs) {
        STEP(GrB_Matrix_nrows(&height, pairs));
        STEP(GrB_Matrix_ncols(&width, pairs));
    } else {
        STEP(GrB_Matrix_select_INT64(*zeros, NULL, NULL, GrB_TRIU, graph->A, 1, NULL));
    }
    if (height != graph->n || width != graph->n)
        return weft_fail(GrB_DIMENSION_MISMATCH,
                         "%s: the matrix of pairs is %" PRIu64 " x %" PRIu64
                         ", but the graph has %" PRIu64 " vertices",
                         graph->caller, height, width, graph->n);
    STEP(GrB_Matrix_assign_FP64(*zeros, pairs ? pairs : *zeros, NULL, 0, GrB_ALL, height, GrB_ALL,
                                width, GrB_DESC_S));
done:
    return info;
}

GrB_Info weft_jaccard(GrB_Matrix *J, GrB_Matrix A, weft_graph_kind kind, GrB_Matrix pairs)
{
    GrB_Info info;
    struct graph graph;
    GrB_Vector degrees = NULL;
    GrB_Matrix shares = NULL;
    GrB_Matrix both = NULL;
    GrB_Matrix either = NULL;
    STEP(graph_open_simple(&graph, __func__, J, A, kind));
    STEP(new_zeros(&shares, &graph, pairs));
    STEP(new_degrees(&degrees, &graph));
    STEP(GrB_Matrix_new(&both, GrB_INT64, graph.n, graph.n));
    STEP(GrB_Matrix_new(&either, GrB_INT64, graph.n, graph.n));
    weft_report_progress("comparing neighbours", 1, 4);
    STEP(GrB_mxm(both, shares, NULL, GxB_PLUS_PAIR_INT64, graph.A, graph.A, GrB_DESC_ST1));
    STEP(combine_ends(either, both, GxB_PLUS_PLUS_INT64, degrees));
    STEP(GrB_Matrix_eWiseMult_BinaryOp(either, NULL, NULL, GrB_MINUS_INT64, either, both, NULL));
    STEP(GrB_Matrix_eWiseMult_BinaryOp(shares, NULL, GrB_PLUS_FP64, GrB_DIV_FP64, both, either,
                                       NULL));
    *J = shares;
    shares = NULL;
done:
    GrB_Vector_free(&degrees);
    FREE_MATRICES(&shares, &both, &either);
    graph_close(&graph);
    return info;
}
