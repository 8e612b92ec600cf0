/* Weak components by FastSV (Zhang, Azad and Hu, 2020), in GraphBLAS calls alone.
 *
 * Each vertex points at a lesser one of its component. In a round it hears the least grandparent
 * among its neighbours, hooks its parent and itself onto that, and skips to its own grandparent.
 * Once no grandparent changes, all point at their component's least vertex. */
#include "graph/steps.h"

struct forest {
    GrB_Vector parents;
    GrB_Vector grandparents;
    GrB_Vector heard;
    GrB_Vector next;
};

static GrB_Info lower(GrB_Vector w, GrB_Vector u)
{
    return GrB_Vector_eWiseAdd_BinaryOp(w, NULL, NULL, GrB_MIN_INT64, w, u, NULL);
}

static GrB_Info hook(struct forest *f, const struct graph *graph, weft_graph_kind kind)
{
    GrB_Info info;
    GrB_Vector places = NULL;
    STEP(GrB_mxv(f->heard, NULL, GrB_MIN_INT64, GrB_MIN_SECOND_SEMIRING_INT64, graph->A,
                 f->grandparents, NULL));
    if (kind == WEFT_DIRECTED)
        STEP(GrB_vxm(f->heard, NULL, GrB_MIN_INT64, GrB_MIN_FIRST_SEMIRING_INT64, f->grandparents,
                     graph->A, NULL));
    STEP(GrB_Vector_dup(&places, f->parents));
    STEP(scatter_min(f->parents, places, f->heard));
    STEP(lower(f->parents, f->heard));
    STEP(lower(f->parents, f->grandparents));
done:
    GrB_Vector_free(&places);
    return info;
}

static GrB_Info find_grandparents(struct forest *f, int64_t *changed)
{
    GrB_Info info;
    GrB_Vector old = f->grandparents;
    STEP(GxB_Vector_extract_Vector(f->next, NULL, NULL, f->parents, f->parents, NULL));
    f->grandparents = f->next;
    f->next = old;
    STEP(
        GrB_Vector_eWiseMult_BinaryOp(old, NULL, NULL, GxB_ISNE_INT64, old, f->grandparents, NULL));
    STEP(GrB_Vector_reduce_INT64(changed, NULL, GrB_PLUS_MONOID_INT64, old, NULL));
done:
    return info;
}

GrB_Info components_by_hooking(GrB_Vector *labels, const struct graph *graph, weft_graph_kind kind)
{
    GrB_Info info;
    struct forest f = {0};
    STEP(new_ramp(&f.parents, graph->n));
    STEP(GrB_Vector_dup(&f.grandparents, f.parents));
    STEP(GrB_Vector_dup(&f.heard, f.parents));
    STEP(GrB_Vector_new(&f.next, GrB_INT64, graph->n));
    for (int64_t changed = 1; changed > 0;) {
        STEP(hook(&f, graph, kind));
        STEP(find_grandparents(&f, &changed));
    }
    deliver(labels, &f.grandparents);
done:
    FREE_VECTORS(&f.parents, &f.grandparents, &f.heard, &f.next);
    return info;
}
