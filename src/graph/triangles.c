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

/* G is a symmetric pattern with the value true. It may have loops. */
static GrB_Info make_undirected(GrB_Matrix *G, GrB_Matrix A, weft_graph_kind kind)
{
    GrB_Info info;
    GrB_Index n;
    STEP(GrB_Matrix_nrows(&n, A));
    STEP(GrB_Matrix_new(G, GrB_BOOL, n, n));
    STEP(GrB_Matrix_apply(*G, NULL, NULL, GxB_ONE_BOOL, A, NULL));
    if (kind != WEFT_UNDIRECTED)
        STEP(GrB_Matrix_eWiseAdd_BinaryOp(*G, NULL, NULL, GrB_ONEB_BOOL, *G, *G, GrB_DESC_T1));
done:
    return info;
}

/* Vertices with no edge get no entry. */
static GrB_Info find_degrees(GrB_Vector *degrees, GrB_Matrix G)
{
    GrB_Info info;
    GrB_Index n;
    GrB_Vector all = NULL;
    STEP(GrB_Matrix_nrows(&n, G));
    STEP(GrB_Vector_new(degrees, GrB_INT64, n));
    STEP(GrB_Vector_new(&all, GrB_BOOL, n));
    STEP(GrB_Vector_assign_BOOL(all, NULL, NULL, true, GrB_ALL, n, NULL));
    STEP(GrB_mxv(*degrees, NULL, NULL, GxB_PLUS_PAIR_INT64, G, all, NULL));
done:
    GrB_Vector_free(&all);
    return info;
}

/* Replaces G with G(p, p), where p lists its `count` vertices that have edges, by falling degree.
 */
static GrB_Info order_by_degree(GrB_Matrix *G, GrB_Vector degrees, GrB_Index count)
{
    GrB_Info info;
    GrB_Index n;
    GrB_Vector order = NULL;
    GrB_Matrix ordered = NULL;
    STEP(GrB_Vector_size(&n, degrees));
    STEP(GrB_Vector_new(&order, GrB_INT64, n));
    STEP(GxB_Vector_sort(NULL, order, GrB_GT_INT64, degrees, NULL));
    STEP(GrB_Matrix_new(&ordered, GrB_BOOL, count, count));
    STEP(GxB_Matrix_extract_Vector(ordered, NULL, NULL, *G, order, order, NULL));
    GrB_Matrix_free(G);
    *G = ordered;
    ordered = NULL;
done:
    GrB_Vector_free(&order);
    GrB_Matrix_free(&ordered);
    return info;
}

static GrB_Info order_if_skewed(GrB_Matrix *G, bool *ordered)
{
    GrB_Info info;
    GrB_Vector degrees = NULL;
    GrB_Index entries;
    GrB_Index count;
    int64_t largest;
    STEP(find_degrees(&degrees, *G));
    STEP(GrB_Matrix_nvals(&entries, *G));
    STEP(GrB_Vector_nvals(&count, degrees));
    STEP(GrB_Vector_reduce_INT64(&largest, NULL, GrB_MAX_MONOID_INT64, degrees, NULL));
    *ordered = (double)largest * (double)count > SKEWED_DEGREE_RATIO * (double)entries;
    if (*ordered)
        STEP(order_by_degree(G, degrees, count));
done:
    GrB_Vector_free(&degrees);
    return info;
}

GrB_Info weft_count_triangles(weft_triangle_count *count, GrB_Matrix A, weft_graph_kind kind)
{
    GrB_Info info;
    weft_triangle_count found = {0};
    GrB_Index n;
    GrB_Matrix L = NULL;
    GrB_Matrix C = NULL;
    int64_t triangles;
    STEP(count ? GrB_SUCCESS : GrB_NULL_POINTER);
    STEP(make_undirected(&L, A, kind));
    STEP(order_if_skewed(&L, &found.ordered_by_degree));
    STEP(GrB_Matrix_select_INT64(L, NULL, NULL, GrB_TRIL, L, -1, NULL));
    STEP(GrB_Matrix_nvals(&found.edges, L));

    STEP(GrB_Matrix_nrows(&n, L));
    STEP(GrB_Matrix_new(&C, GrB_INT64, n, n));
    STEP(GrB_mxm(C, L, NULL, GxB_PLUS_PAIR_INT64, L, L, GrB_DESC_ST1));
    STEP(weft_last_call(&found.product));
    STEP(GrB_Matrix_reduce_INT64(&triangles, NULL, GrB_PLUS_MONOID_INT64, C, NULL));
    found.triangles = (uint64_t)triangles;
    *count = found;
done:
    GrB_Matrix_free(&L);
    GrB_Matrix_free(&C);
    return info;
}
