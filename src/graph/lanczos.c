/* The leading eigenvector of a symmetric matrix, by Lanczos's method. It needs about the square
 * root of the power method's steps, which matters in grids and road maps.
 *
 * One pass finds the tridiagonal matrix T. The basis is then summed by T's leading eigenvector, and
 * what there was no room to keep of it is made again. It loses its orthogonality only as that
 * vector converges (Paige, 1980), and a new start from the result checks it in one step. */
#include "graph/flow.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { CHECK_SPACING = 16, INVERSE_ITERATIONS = 3 }; /* T is solved when it has grown by a 16th */

/* The basis may hold two vectors, or so many values more than the graph has entries. */
enum { KEPT_VALUES = 1 << 21 };

struct row {
    double diagonal;
    double beside; /* between this row and the next */
    double pivot;
    double share; /* in T's leading eigenvector */
};

struct lanczos {
    struct flow *flow;
    struct row *rows;
    size_t count;
    size_t capacity;
    double bound;      /* on T's eigenvalues */
    GrB_Vector latest; /* the last two vectors of the basis */
    GrB_Vector earlier;
    struct stack kept; /* its first ones */
};

/* Factors shift * I - T, and says whether that is positive definite. */
static bool lies_above(struct lanczos *t, double shift)
{
    for (struct row *row = t->rows; row < t->rows + t->count; row++) {
        row->pivot = shift - row->diagonal;
        if (row > t->rows)
            row->pivot -= row[-1].beside * row[-1].beside / row[-1].pivot;
        if (!(row->pivot > 0))
            return false;
    }
    return true;
}

/* Solves for the shares with those factors, and normalizes them. */
static void iterate_inversely(struct lanczos *t)
{
    struct row *last = t->rows + t->count - 1;
    double squares = 0;
    for (struct row *row = t->rows; row < last; row++)
        row[1].share += row->beside / row->pivot * row->share;
    for (size_t k = t->count; k-- > 0;) {
        struct row *row = &t->rows[k];
        row->share = (row->share + (row < last ? row->beside * row[1].share : 0)) / row->pivot;
        squares += row->share * row->share;
    }
    for (struct row *row = t->rows; row <= last; row++)
        row->share /= sqrt(squares);
}

/* Finds T's greatest eigenvalue by bisection, and then its shares. */
static double solve_tridiagonal(struct lanczos *t)
{
    double low = 0;
    double high = t->bound + 1;
    for (int halving = 0; halving < DBL_MANT_DIG + 16 && high - low > DBL_EPSILON * high;
         halving++) {
        double middle = (low + high) / 2;
        *(lies_above(t, middle) ? &high : &low) = middle;
    }
    lies_above(t, high);
    for (size_t k = 0; k < t->count; k++)
        t->rows[k].share = 1;
    for (int k = 0; k < INVERSE_ITERATIONS; k++)
        iterate_inversely(t);
    return low;
}

/* Makes the next vector of the basis from row k. The first pass also finds that row. */
static GrB_Info extend_basis(struct lanczos *t, size_t k, bool is_first_pass)
{
    GrB_Info info;
    const struct flow *flow = t->flow;
    struct row *row = &t->rows[k];
    GrB_Vector next = t->earlier;
    STEP(set_multiple(next, k ? -row[-1].beside : 0, next));
    if (flow->squared) {
        STEP(set_multiple(flow->between, 0, t->latest));
        STEP(add_outflow(flow->between, flow, t->latest));
    }
    STEP(add_inflow(next, flow, flow->squared ? flow->between : t->latest));
    if (is_first_pass)
        STEP(inner_product(&row->diagonal, flow, next, t->latest));
    STEP(add_multiple(next, -row->diagonal, t->latest));
    STEP(is_first_pass ? normalize(next, &row->beside, flow)
                       : set_multiple(next, 1 / row->beside, next));
    t->earlier = t->latest;
    t->latest = next;
done:
    return info;
}

static GrB_Info add_row(struct lanczos *t)
{
    GrB_Info info;
    const struct graph *graph = &t->flow->graph;
    if (t->count == t->capacity) {
        struct row *rows = realloc(t->rows, (t->capacity = 2 * t->capacity + 64) * sizeof *rows);
        if (!rows)
            return weft_fail(GrB_OUT_OF_MEMORY, "%s: out of memory", graph->caller);
        t->rows = rows;
    }
    struct row *row = &t->rows[t->count];
    *row = (struct row){0};
    STEP(begin_iteration(t->flow));
    if (t->count < 2 || t->count * graph->n < KEPT_VALUES + (GrB_Index)graph->entries)
        STEP(stack_push(&t->kept, (GrB_Matrix)t->latest, graph->caller));
    STEP(extend_basis(t, t->count++, true));
    t->bound =
        fmax(t->bound, fabs(row->diagonal) + 2 * row->beside + (t->count > 1 ? row[-1].beside : 0));
done:
    return info;
}

/* Grows T until the residual that it promises is small. After the first step it asks for less than
 * the tolerance, so that the check of the result has some to spare. */
static GrB_Info find_tridiagonal(struct lanczos *t)
{
    GrB_Info info;
    struct flow *flow = t->flow;
    t->count = 0;
    STEP(set_multiple(t->latest, 1, flow->scores));
    for (size_t next_check = 1;;) {
        STEP(add_row(t));
        const struct row *last = &t->rows[t->count - 1];
        if (t->count < next_check && last->beside > sqrt(DBL_EPSILON) * t->bound)
            continue;
        next_check = t->count + t->count / CHECK_SPACING + 1;
        flow->report.eigenvalue = solve_tridiagonal(t);
        double wanted = flow->options.tolerance / (t->count > 1 ? 4 : 1);
        if (last->beside * last->share <= wanted * flow->report.eigenvalue)
            break;
    }
done:
    return info;
}

static GrB_Vector kept_vector(const struct lanczos *t, size_t k)
{
    return (GrB_Vector)t->kept.items[k];
}

static GrB_Info sum_basis(struct lanczos *t)
{
    GrB_Info info;
    GrB_Vector scores = t->flow->scores;
    size_t kept = t->kept.count;
    STEP(set_multiple(scores, t->rows[0].share, scores));
    if (kept < t->count) {
        STEP(set_multiple(t->earlier, 1, kept_vector(t, kept - 2)));
        STEP(set_multiple(t->latest, 1, kept_vector(t, kept - 1)));
    }
    for (size_t k = 1; k < t->count; k++) {
        if (k >= kept)
            STEP(extend_basis(t, k - 1, false));
        STEP(add_multiple(scores, t->rows[k].share, k < kept ? kept_vector(t, k) : t->latest));
    }
done:
    stack_free(&t->kept);
    return info;
}

GrB_Info solve_symmetric(struct flow *flow)
{
    GrB_Info info;
    struct lanczos t = {.flow = flow};
    double length;
    STEP(GrB_Vector_dup(&t.latest, flow->scores));
    STEP(GrB_Vector_dup(&t.earlier, flow->scores));
    do {
        STEP(normalize(flow->scores, &length, flow));
        STEP(find_tridiagonal(&t));
        STEP(sum_basis(&t));
    } while (t.count > 1);
    /* Rounding leaves some scores that should be 0 just below it. */
    STEP(GrB_Vector_apply_BinaryOp2nd_FP64(flow->scores, NULL, NULL, GrB_MAX_FP64, flow->scores, 0,
                                           NULL));
done:
    FREE_VECTORS(&t.latest, &t.earlier);
    stack_free(&t.kept);
    free(t.rows);
    return info;
}
