/* Checking a graph, and putting it in the form that an algorithm wants. */
#include "graph/steps.h"

#include <inttypes.h>
#include <math.h>

static GrB_Info count_entries(struct graph *graph)
{
    GrB_Index count = 0;
    GrB_Info info = GrB_Matrix_nvals(&count, graph->A);
    graph->entries = count < INT64_MAX ? (int64_t)count : INT64_MAX;
    return info;
}

GrB_Info graph_open(struct graph *graph, const char *caller, const void *result, GrB_Matrix A,
                    weft_graph_kind kind)
{
    GrB_Info info;
    GrB_Index width;
    *graph = (struct graph){.caller = caller, .A = A};
    if (!result || !A)
        return weft_fail(GrB_NULL_POINTER, "%s: %s is NULL", caller,
                         A ? "the address for the result" : "the graph");
    if (kind != WEFT_DIRECTED && kind != WEFT_UNDIRECTED)
        return weft_fail(GrB_INVALID_VALUE, "%s: the kind must be WEFT_DIRECTED or WEFT_UNDIRECTED",
                         caller);
    STEP(GrB_Matrix_nrows(&graph->n, A));
    STEP(GrB_Matrix_ncols(&width, A));
    if (width != graph->n)
        return weft_fail(GrB_DIMENSION_MISMATCH,
                         "%s: the matrix is %" PRIu64 " x %" PRIu64
                         ", but a graph's must be square",
                         caller, graph->n, width);
    if (kind == WEFT_UNDIRECTED) {
        /* The values may not be symmetric, so that is assumed of a copy, which costs nothing. */
        STEP(GrB_Matrix_dup(&graph->own, A));
        STEP(weft_assume_symmetric(graph->own));
        graph->A = graph->own;
    }
    STEP(count_entries(graph));
done:
    return info;
}

/* Takes over a matrix that is known to be symmetric. */
static GrB_Info become(struct graph *graph, GrB_Matrix *G)
{
    GrB_Matrix_free(&graph->own);
    graph->A = graph->own = *G;
    *G = NULL;
    GrB_Info info = weft_assume_symmetric(graph->A);
    return info == GrB_SUCCESS ? count_entries(graph) : info;
}

GrB_Info graph_open_undirected(struct graph *graph, const char *caller, const void *result,
                               GrB_Matrix A, weft_graph_kind kind)
{
    GrB_Info info;
    GrB_Matrix G = NULL;
    STEP(graph_open(graph, caller, result, A, kind));
    STEP(GrB_Matrix_new(&G, GrB_BOOL, graph->n, graph->n));
    STEP(GrB_Matrix_apply_BinaryOp2nd_BOOL(G, NULL, NULL, GrB_SECOND_BOOL, graph->A, true, NULL));
    if (kind == WEFT_DIRECTED)
        STEP(GrB_Matrix_eWiseAdd_BinaryOp(G, NULL, NULL, GrB_ONEB_BOOL, G, G, GrB_DESC_T1));
    STEP(become(graph, &G));
done:
    GrB_Matrix_free(&G);
    return info;
}

GrB_Info graph_open_simple(struct graph *graph, const char *caller, const void *result,
                           GrB_Matrix A, weft_graph_kind kind)
{
    GrB_Info info;
    STEP(graph_open_undirected(graph, caller, result, A, kind));
    STEP(GrB_Matrix_select_INT64(graph->A, NULL, NULL, GrB_OFFDIAG, graph->A, 0, NULL));
    STEP(weft_assume_symmetric(graph->A));
    STEP(count_entries(graph));
done:
    return info;
}

GrB_Info graph_mirror(struct graph *graph, GrB_BinaryOp join)
{
    GrB_Info info;
    GrB_Matrix G = NULL;
    STEP(GrB_Matrix_new(&G, GrB_FP64, graph->n, graph->n));
    STEP(GrB_Matrix_eWiseAdd_BinaryOp(G, NULL, NULL, join, graph->A, graph->A, GrB_DESC_T1));
    STEP(become(graph, &G));
done:
    GrB_Matrix_free(&G);
    return info;
}

void graph_close(struct graph *graph)
{
    GrB_Matrix_free(&graph->own);
}

static GrB_Info hand_over(GrB_Matrix *G, struct graph *graph, GrB_Info opened)
{
    if (opened == GrB_SUCCESS)
        *G = graph->own;
    else
        graph_close(graph);
    return opened;
}

GrB_Info weft_undirected_graph(GrB_Matrix *G, GrB_Matrix A, weft_graph_kind kind)
{
    struct graph graph;
    return hand_over(G, &graph, graph_open_undirected(&graph, __func__, G, A, kind));
}

GrB_Info weft_simple_graph(GrB_Matrix *G, GrB_Matrix A, weft_graph_kind kind)
{
    struct graph graph;
    return hand_over(G, &graph, graph_open_simple(&graph, __func__, G, A, kind));
}

GrB_Info check_vertex(const struct graph *graph, GrB_Index vertex, const char *what)
{
    if (vertex < graph->n)
        return GrB_SUCCESS;
    return weft_fail(GrB_INVALID_INDEX,
                     "%s: the %s is %" PRIu64 ", but the graph has only %" PRIu64 " vertices",
                     graph->caller, what, vertex, graph->n);
}

/* Only a NaN differs from itself. */
static GrB_Info count_nans(int64_t *count, GrB_Matrix A)
{
    GrB_Info info;
    GrB_Matrix differs = NULL;
    GrB_Index height;
    GrB_Index width;
    STEP(GrB_Matrix_nrows(&height, A));
    STEP(GrB_Matrix_ncols(&width, A));
    STEP(GrB_Matrix_new(&differs, GrB_BOOL, height, width));
    STEP(GrB_Matrix_eWiseMult_BinaryOp(differs, NULL, NULL, GrB_NE_FP64, A, A, NULL));
    STEP(GrB_Matrix_reduce_INT64(count, NULL, GrB_PLUS_MONOID_INT64, differs, NULL));
done:
    GrB_Matrix_free(&differs);
    return info;
}

GrB_Info survey_weights(struct weights *weights, const struct graph *graph, GrB_Matrix values,
                        const char *what)
{
    GrB_Info info;
    GrB_Type type;
    int32_t code;
    int64_t nans = 0;
    STEP(GxB_Matrix_type(&type, values));
    STEP(GrB_Type_get_INT32(type, &code, GrB_EL_TYPE_CODE));
    if (code == GrB_UDT_CODE || type == GxB_FC32 || type == GxB_FC64)
        return weft_fail(GrB_DOMAIN_MISMATCH, "%s: a %s must be real, but the values are %s",
                         graph->caller, what,
                         code == GrB_UDT_CODE ? "of a user's type" : "complex");
    STEP(GrB_Matrix_reduce_FP64(&weights->least, NULL, GrB_MIN_MONOID_FP64, values, NULL));
    STEP(GrB_Matrix_reduce_FP64(&weights->sum, NULL, GrB_PLUS_MONOID_FP64, values, NULL));
    if (isnan(weights->sum))
        STEP(count_nans(&nans, values));
    if (nans)
        return weft_fail(GrB_INVALID_VALUE, "%s: a %s must be a number, but %" PRId64 " %s NaN",
                         graph->caller, what, nans, nans == 1 ? "is" : "are");
done:
    return info;
}

GrB_Info survey_strengths(struct weights *weights, const struct graph *graph, GrB_Matrix values,
                          const char *what)
{
    GrB_Info info;
    STEP(survey_weights(weights, graph, values, what));
    if (weights->least < 0)
        return weft_fail(GrB_INVALID_VALUE, "%s: a %s is %g, but none may be negative",
                         graph->caller, what, weights->least);
    if (isinf(weights->sum))
        return weft_fail(GrB_INVALID_VALUE, "%s: a %s is infinite, or their sum is", graph->caller,
                         what);
done:
    return info;
}

GrB_Info check_size(const struct graph *graph, GrB_Vector v, const char *what)
{
    GrB_Info info;
    GrB_Index size;
    STEP(GrB_Vector_size(&size, v));
    if (size != graph->n)
        return weft_fail(GrB_DIMENSION_MISMATCH,
                         "%s: the %s has the size %" PRIu64 ", but the graph has %" PRIu64
                         " vertices",
                         graph->caller, what, size, graph->n);
done:
    return info;
}

GrB_Info new_degrees(GrB_Vector *degrees, const struct graph *graph)
{
    GrB_Info info;
    GrB_Vector all = NULL;
    STEP(GrB_Vector_new(degrees, GrB_INT64, graph->n));
    STEP(new_filled(&all, GrB_BOOL, graph->n, true));
    STEP(GrB_mxv(*degrees, NULL, NULL, GxB_PLUS_PAIR_INT64, graph->A, all, NULL));
done:
    GrB_Vector_free(&all);
    return info;
}

/* Rows are cheap to take in any order, and by symmetry G(p, p) is the rows p of G(p, :)'. */
GrB_Info order_by_degree(GrB_Vector *p, struct graph *graph, GrB_Vector degrees)
{
    GrB_Info info;
    GrB_Index count;
    GrB_Matrix rows = NULL;
    GrB_Matrix columns = NULL;
    GrB_Matrix ordered = NULL;
    STEP(GrB_Vector_nvals(&count, degrees));
    STEP(GrB_Vector_new(p, GrB_INT64, graph->n));
    STEP(GxB_Vector_sort(NULL, *p, GrB_GT_INT64, degrees, NULL));
    STEP(GrB_Vector_resize(*p, count));
    STEP(GrB_Matrix_new(&rows, GrB_BOOL, count, graph->n));
    STEP(GxB_Matrix_extract_Vector(rows, NULL, NULL, graph->A, *p, NULL, NULL));
    STEP(GrB_Matrix_new(&columns, GrB_BOOL, graph->n, count));
    STEP(GrB_transpose(columns, NULL, NULL, rows, NULL));
    GrB_Matrix_free(&rows);
    STEP(GrB_Matrix_new(&ordered, GrB_BOOL, count, count));
    STEP(GxB_Matrix_extract_Vector(ordered, NULL, NULL, columns, *p, NULL, NULL));
    graph->n = count;
    STEP(become(graph, &ordered));
done:
    FREE_MATRICES(&rows, &columns, &ordered);
    return info;
}

/* A vector passes for a matrix of one column, and under a mask v * v' costs a step an entry. */
GrB_Info combine_ends(GrB_Matrix C, GrB_Matrix where, GrB_Semiring multiply, GrB_Vector v)
{
    return GrB_mxm(C, where, NULL, multiply, (GrB_Matrix)v, (GrB_Matrix)v, GrB_DESC_RST1);
}
