/* Greedy colouring: each vertex takes the first colour that no earlier neighbour has. It can do so
 * as soon as those have theirs, so many vertices choose at once (Jones and Plassmann, 1993).
 *
 * A colour is a bit, so the colours around a vertex are a sum by bitwise or. A vertex that finds
 * all 64 taken waits for the next palette. */
#include "graph/steps.h"

enum { PALETTE = 64 };

struct colouring {
    GrB_Index n;
    GrB_Matrix U; /* the edges from earlier vertices to later ones */
    GrB_Semiring or_first;
    GrB_Vector left; /* an entry for each vertex that no palette has served */

    /* Within one palette. */
    GrB_Vector waits; /* earlier neighbours that have yet to choose */
    GrB_Vector taken;
    GrB_Vector chosen;
    GrB_Vector ready;
    GrB_Vector bits;
};

/* The vertices that are ready choose, and are replaced by those that were waiting for them alone.
 */
static GrB_Info choose_colours(const struct colouring *c)
{
    GrB_Info info;
    GrB_Vector bits = c->bits;
    GrB_Vector ready = c->ready;
    /* The lowest bit that x lacks is ~x & -~x. */
    STEP(GrB_Vector_apply(bits, ready, NULL, GrB_BNOT_UINT64, c->taken, GrB_DESC_RS));
    STEP(GrB_Vector_apply(bits, NULL, GrB_BAND_UINT64, GrB_AINV_UINT64, bits, NULL));
    STEP(GrB_Vector_assign(c->chosen, NULL, GrB_BOR_UINT64, bits, GrB_ALL, c->n, NULL));
    STEP(GrB_vxm(c->taken, NULL, GrB_BOR_UINT64, c->or_first, bits, c->U, NULL));
    STEP(GrB_vxm(ready, c->left, NULL, GxB_PLUS_PAIR_INT64, bits, c->U, GrB_DESC_RS));
    STEP(GrB_Vector_assign(c->waits, NULL, GrB_MINUS_INT64, ready, GrB_ALL, c->n, NULL));
    STEP(GrB_Vector_select_INT64(ready, ready, NULL, GrB_VALUELE_INT64, c->waits, 0, GrB_DESC_RS));
done:
    return info;
}

/* Leaves a bit in `chosen` for each vertex that this palette serves. */
static GrB_Info use_palette(struct colouring *c)
{
    GrB_Info info;
    GrB_Index chose = 0;
    FREE_VECTORS(&c->waits, &c->taken, &c->chosen);
    STEP(new_filled(&c->waits, GrB_INT64, c->n, 0));
    STEP(new_filled(&c->taken, GrB_UINT64, c->n, 0));
    STEP(new_filled(&c->chosen, GrB_UINT64, c->n, 0));
    STEP(GrB_vxm(c->waits, NULL, GrB_PLUS_INT64, GxB_PLUS_PAIR_INT64, c->left, c->U, NULL));
    STEP(GrB_Vector_select_INT64(c->ready, c->left, NULL, GrB_VALUELE_INT64, c->waits, 0,
                                 GrB_DESC_RS));
    for (GrB_Index count = 1; count > 0; chose += count) {
        weft_report_progress("colouring", chose, c->n);
        STEP(choose_colours(c));
        STEP(GrB_Vector_nvals(&count, c->ready));
    }
    STEP(GrB_Vector_assign(c->left, c->chosen, NULL, c->left, GrB_ALL, c->n, GrB_DESC_RC));
done:
    return info;
}

static GrB_Info list_classes(struct stack *classes, const struct colouring *c, const char *caller)
{
    GrB_Info info;
    for (int colour = 0; colour < PALETTE; colour++) {
        GrB_Index count;
        STEP(GrB_Vector_select_UINT64(c->bits, NULL, NULL, GrB_VALUEEQ_UINT64, c->chosen,
                                      (uint64_t)1 << colour, NULL));
        STEP(GrB_Vector_nvals(&count, c->bits));
        if (count == 0)
            break;
        STEP(stack_push(classes, (GrB_Matrix)c->bits, caller));
    }
done:
    return info;
}

GrB_Info colour_greedily(struct stack *classes, const struct graph *graph)
{
    GrB_Info info;
    struct colouring c = {.n = graph->n};
    STEP(GrB_Semiring_new(&c.or_first, GxB_BOR_UINT64_MONOID, GrB_FIRST_UINT64));
    STEP(GrB_Matrix_new(&c.U, GrB_BOOL, c.n, c.n));
    STEP(GrB_Matrix_select_INT64(c.U, NULL, NULL, GrB_TRIU, graph->A, 1, NULL));
    STEP(new_filled(&c.left, GrB_BOOL, c.n, true));
    STEP(GrB_Vector_set_INT32(c.left, GxB_BITMAP + GxB_FULL, GxB_SPARSITY_CONTROL));
    STEP(GrB_Vector_new(&c.ready, GrB_INT64, c.n));
    STEP(GrB_Vector_new(&c.bits, GrB_UINT64, c.n));
    for (GrB_Index left = c.n; left > 0;) {
        STEP(use_palette(&c));
        STEP(list_classes(classes, &c, graph->caller));
        STEP(GrB_Vector_nvals(&left, c.left));
    }
done:
    FREE_VECTORS(&c.left, &c.waits, &c.taken, &c.chosen, &c.ready, &c.bits);
    GrB_Matrix_free(&c.U);
    GrB_Semiring_free(&c.or_first);
    return info;
}
