/* Counting triangles by a masked product (Wolf, Deveci, Berry, Hammond and Rajamanickam, 2017).
 *
 * L holds each edge once, from its later end to its earlier one. For an edge (i, j), the dot
 * product of rows i and j of L counts the vertices before both that close a triangle, so the sum of
 * C<L> = L * L' counts each triangle once. If vertices are in order of falling degree, a row holds
 * only neighbours of higher degree, and none is longer than the square root of twice the edges. */
#include "graph/steps.h"

/* Ordering costs about a transpose, which a graph whose largest degree is near the mean, such as a
 * grid or a uniform one, never earns back. */
enum { SKEWED_DEGREE_RATIO = 8 };

/* Turns the undirected graph into L. `order` stays NULL if the vertices keep their numbers. */
static GrB_Info orient(struct graph *graph, GrB_Vector *order, GrB_Vector degrees)
{
    GrB_Info info;
    GrB_Index entries;
    GrB_Index count;
    int64_t largest;
    STEP(GrB_Matrix_nvals(&entries, graph->A));
    STEP(GrB_Vector_nvals(&count, degrees));
    STEP(GrB_Vector_reduce_INT64(&largest, NULL, GrB_MAX_MONOID_INT64, degrees, NULL));
    if ((double)largest * (double)count > SKEWED_DEGREE_RATIO * (double)entries)
        STEP(order_by_degree(order, graph, degrees));
    STEP(GrB_Matrix_select_INT64(graph->A, NULL, NULL, GrB_TRIL, graph->A, -1, NULL));
    weft_report_progress("counting triangles", 1, 4);
done:
    return info;
}

GrB_Info weft_count_triangles(weft_triangle_count *count, GrB_Matrix A, weft_graph_kind kind)
{
    GrB_Info info;
    weft_triangle_count found = {0};
    struct graph graph;
    GrB_Vector degrees = NULL;
    GrB_Vector order = NULL;
    GrB_Matrix C = NULL;
    STEP(graph_open_undirected(&graph, __func__, count, A, kind));
    STEP(new_degrees(&degrees, &graph));
    STEP(orient(&graph, &order, degrees));
    GrB_Matrix L = graph.A;
    STEP(GrB_Matrix_nvals(&found.edges, L));

    STEP(GrB_Matrix_new(&C, GrB_INT64, graph.n, graph.n));
    STEP(GrB_mxm(C, L, NULL, GxB_PLUS_PAIR_INT64, L, L, GrB_DESC_ST1));
    STEP(weft_last_call(&found.product));
    STEP(GrB_Matrix_reduce_UINT64(&found.triangles, NULL, GrB_PLUS_MONOID_INT64, C, NULL));
    found.ordered_by_degree = order != NULL;
    *count = found;
done:
    FREE_VECTORS(&degrees, &order);
    GrB_Matrix_free(&C);
    graph_close(&graph);
    return info;
}

/* L * L' puts a triangle on the edge between its two latest vertices, and L * L on the edge between
 * its latest and its earliest. */
static GrB_Info count_at_corners(GrB_Vector *counts, GrB_Matrix L, GrB_Index n)
{
    GrB_Info info;
    GrB_BinaryOp plus = GrB_PLUS_INT64;
    GrB_Matrix C = NULL;
    STEP(new_filled(counts, GrB_INT64, n, 0));
    STEP(GrB_Matrix_new(&C, GrB_INT64, n, n));
    STEP(GrB_mxm(C, L, NULL, GxB_PLUS_PAIR_INT64, L, L, GrB_DESC_ST1));
    STEP(GrB_Matrix_reduce_Monoid(*counts, NULL, plus, GrB_PLUS_MONOID_INT64, C, NULL));
    STEP(GrB_Matrix_reduce_Monoid(*counts, NULL, plus, GrB_PLUS_MONOID_INT64, C, GrB_DESC_T0));
    weft_report_progress("counting triangles", 2, 4);
    STEP(GrB_mxm(C, L, NULL, GxB_PLUS_PAIR_INT64, L, L, GrB_DESC_RS));
    STEP(GrB_Matrix_reduce_Monoid(*counts, NULL, plus, GrB_PLUS_MONOID_INT64, C, GrB_DESC_T0));
done:
    GrB_Matrix_free(&C);
    return info;
}

/* 2 t / (d (d - 1)), where the degree d is above 1. */
static GrB_Info find_clustering(GrB_Vector *shares, GrB_Vector triangles, GrB_Vector degrees,
                                GrB_Index n)
{
    GrB_Info info;
    GrB_Vector pairs = NULL;
    STEP(GrB_Vector_new(&pairs, GrB_FP64, n));
    STEP(GrB_Vector_select_INT64(pairs, NULL, NULL, GrB_VALUEGT_INT64, degrees, 1, NULL));
    STEP(GrB_Vector_apply_BinaryOp2nd_FP64(pairs, NULL, GrB_TIMES_FP64, GrB_MINUS_FP64, pairs, 1,
                                           NULL));
    STEP(GrB_Vector_apply_BinaryOp2nd_FP64(pairs, NULL, NULL, GrB_DIV_FP64, pairs, 2, NULL));
    STEP(new_filled(shares, GrB_FP64, n, 0));
    STEP(GrB_Vector_eWiseMult_BinaryOp(*shares, NULL, GrB_PLUS_FP64, GrB_DIV_FP64, triangles, pairs,
                                       NULL));
done:
    GrB_Vector_free(&pairs);
    return info;
}

GrB_Info weft_vertex_triangles(GrB_Vector *triangles, GrB_Vector *clustering, GrB_Matrix A,
                               weft_graph_kind kind)
{
    GrB_Info info;
    struct graph graph;
    GrB_Vector degrees = NULL;
    GrB_Vector order = NULL;
    GrB_Vector ordered = NULL;
    GrB_Vector counts = NULL;
    GrB_Vector shares = NULL;
    STEP(graph_open_simple(&graph, __func__, triangles ? triangles : clustering, A, kind));
    GrB_Index n = graph.n;
    STEP(new_degrees(&degrees, &graph));
    STEP(orient(&graph, &order, degrees));
    STEP(count_at_corners(&ordered, graph.A, graph.n));
    STEP(new_filled(&counts, GrB_INT64, n, 0));
    STEP(GxB_Vector_assign_Vector(counts, NULL, NULL, ordered, order, NULL));
    if (clustering)
        STEP(find_clustering(&shares, counts, degrees, n));
    deliver(triangles, &counts);
    deliver(clustering, &shares);
done:
    FREE_VECTORS(&degrees, &order, &ordered, &counts, &shares);
    graph_close(&graph);
    return info;
}
