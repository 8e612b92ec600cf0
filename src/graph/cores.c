/* Core numbers, by peeling (Matula and Beck, 1983). With k the least degree that is left, all
 * vertices of degree up to k are taken away, and then those whose degree has thereby fallen to k.
 * Each edge is followed once from each end. */
#include "graph/steps.h"

struct peeling {
    struct graph graph;
    GrB_Vector cores;   /* of the vertices that have been taken away */
    GrB_Vector degrees; /* of the rest, among themselves */
    GrB_Vector layer;
};

static GrB_Info peel(struct peeling *peeling, int64_t k)
{
    GrB_Info info;
    GrB_Index n = peeling->graph.n;
    GrB_Vector cores = peeling->cores;
    GrB_Vector degrees = peeling->degrees;
    GrB_Vector layer = peeling->layer;
    STEP(GrB_Vector_select_INT64(layer, NULL, NULL, GrB_VALUELE_INT64, degrees, k, NULL));
    for (GrB_Index count = 1; count > 0;) {
        STEP(GrB_Vector_assign_INT64(cores, layer, NULL, k, GrB_ALL, n, GrB_DESC_S));
        /* From here the layer holds its neighbours: first their losses, and then their degrees. */
        STEP(GrB_vxm(layer, cores, NULL, GxB_PLUS_PAIR_INT64, layer, peeling->graph.A,
                     GrB_DESC_RSC));
        STEP(GrB_Vector_assign(degrees, NULL, GrB_MINUS_INT64, layer, GrB_ALL, n, NULL));
        STEP(GrB_Vector_select_INT64(layer, layer, NULL, GrB_VALUELE_INT64, degrees, k,
                                     GrB_DESC_RS));
        STEP(GrB_Vector_nvals(&count, layer));
    }
    STEP(GrB_Vector_select_INT64(degrees, NULL, NULL, GrB_VALUEGT_INT64, degrees, k, NULL));
done:
    return info;
}

GrB_Info weft_core_numbers(GrB_Vector *cores, GrB_Matrix A, weft_graph_kind kind)
{
    GrB_Info info;
    struct peeling peeling = {0};
    GrB_Index left;
    STEP(graph_open_simple(&peeling.graph, __func__, cores, A, kind));
    GrB_Index n = peeling.graph.n;
    STEP(new_degrees(&peeling.degrees, &peeling.graph));
    STEP(GrB_Vector_new(&peeling.cores, GrB_INT64, peeling.graph.n));
    STEP(GrB_Vector_set_INT32(peeling.cores, GxB_BITMAP + GxB_FULL, GxB_SPARSITY_CONTROL));
    STEP(GrB_Vector_new(&peeling.layer, GrB_INT64, n));
    STEP(GrB_Vector_nvals(&left, peeling.degrees));
    while (left > 0) {
        int64_t k;
        weft_report_progress("peeling", n - left, n);
        STEP(GrB_Vector_reduce_INT64(&k, NULL, GrB_MIN_MONOID_INT64, peeling.degrees, NULL));
        STEP(peel(&peeling, k));
        STEP(GrB_Vector_nvals(&left, peeling.degrees));
    }
    STEP(GrB_Vector_assign_INT64(peeling.cores, peeling.cores, NULL, 0, GrB_ALL, n, GrB_DESC_SC));
    deliver(cores, &peeling.cores);
done:
    FREE_VECTORS(&peeling.cores, &peeling.degrees, &peeling.layer);
    graph_close(&peeling.graph);
    return info;
}
