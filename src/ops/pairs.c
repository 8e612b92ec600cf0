/* Combining the entries that two matrices both have. */
#include "common/pairs.h"

#include "matrix/launch.h"
#include "ops/parts.h"

static bool reads_left(struct turned_op op)
{
    return op.swap_operands ? op.op->reads_y : op.op->reads_x;
}

static struct turned_op swapped(struct turned_op op)
{
    op.swap_operands = !op.swap_operands;
    return op;
}

struct matrix shape_of_pairs(struct job *job, const struct matrix *a, const struct matrix *b,
                             struct turned_op op, int64_t height, int64_t width)
{
    struct matrix shape = matrix_shape(op.op->z, height, width);
    if (op.op->positional || (!a->iso && reads_left(op)) || (!b->iso && reads_left(swapped(op))))
        return shape;
    struct matrix x = matrix_iso_value(a);
    struct matrix y = matrix_iso_value(b);
    struct matrix z = matrix_apply(job, &x, op, reads_left(swapped(op)) ? &y : NULL);
    return matrix_with_value(&shape, &z);
}

static bool share_sparse_pattern(const struct matrix *a, const struct matrix *b)
{
    return !matrix_is_dense(a) && a->columns == b->columns && a->starts == b->starts &&
           a->rows == b->rows;
}

static struct matrix as_list(const struct matrix *a)
{
    struct matrix list = matrix_of_list(a->type, a->values, a->slots);
    list.iso = a->iso;
    return list;
}

/* A is sparse, or else both are dense. */
static struct matrix intersect_along(struct job *job, const struct matrix *a,
                                     const struct matrix *b, struct turned_op op)
{
    bool same = share_sparse_pattern(a, b);
    bool certain = same || b->format == FULL;
    struct matrix shape = shape_of_pairs(job, a, b, op, a->height, a->width);
    struct matrix list = slot_list_new(job, a, shape, certain);
    struct matrix left = same && !op.op->positional ? as_list(a) : *a;
    struct matrix right = same && !op.op->positional ? as_list(b) : *b;
    if (shape.iso || !reads_left(op))
        left = matrix_pattern(&left);
    if (shape.iso || !reads_left(swapped(op)))
        right = matrix_pattern(&right);
    struct kernel kernel = {.a = &left, .b = &right, .c = &list};
    if (!shape.iso)
        kernel.op = op;
    LAUNCH_PLAIN(job, intersect_entries, &kernel, shape.iso && certain ? 0 : a->slots);
    return slot_list_placed(job, &list, a);
}

struct matrix matrix_intersection(struct job *job, const struct matrix *a, const struct matrix *b,
                                  struct turned_op op)
{
    if (a->slots == 0 || b->slots == 0)
        return matrix_empty(job, matrix_shape(op.op->z, a->height, a->width));
    size_t scope = job_enter(job);
    bool follow_b = matrix_is_dense(a) ? !matrix_is_dense(b) || a->format > b->format
                                       : !matrix_is_dense(b) && b->slots < a->slots;
    return matrix_leave(job, scope,
                        follow_b ? intersect_along(job, b, a, swapped(op))
                                 : intersect_along(job, a, b, op));
}
