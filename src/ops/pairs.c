/* Combining the entries that two matrices both have. */
#include "common/structure/pairs.h"

#include "matrix/small_merge.h"
#include "ops/parts.h"

struct pairing pairing_of(struct job *job, const struct matrix *a, const struct matrix *b,
                          struct turned_op op, int64_t height, int64_t width)
{
    bool reads_a = op_reads_a(op);
    bool reads_b = op_reads_b(op);
    struct matrix shape = matrix_shape(op.op->z, height, width);
    if (op.op->positional || (reads_a && !a->iso) || (reads_b && !b->iso))
        return (struct pairing){matrix_as_input(job, a, op_type_of_a(op), reads_a),
                                matrix_as_input(job, b, op_type_of_b(op), reads_b), op, shape};
    struct matrix x = matrix_iso_value(a);
    struct matrix y = matrix_iso_value(b);
    struct matrix z = matrix_apply(job, &x, op, reads_b ? &y : NULL);
    return (struct pairing){
        matrix_pattern(a), matrix_pattern(b), {0}, matrix_with_value(&shape, &z)};
}

static bool share_sparse_pattern(const struct matrix *a, const struct matrix *b)
{
    return !matrix_is_dense(a) && a->columns == b->columns && a->starts == b->starts &&
           a->rows == b->rows;
}

static struct matrix intersect_by_merging(struct job *job, const struct pairing *pairing)
{
    struct matrix c = matrix_new_sparse(job, pairing->shape, &pairing->a);
    struct kernel kernel = pairing_kernel(pairing, &c);
    kernel.constants[MERGE_INTERSECTS] = true;
    return small_merge(job, kernel, (struct merge_arguments){0});
}

/* A is sparse, or else both are dense. */
static struct matrix intersect_along(struct job *job, const struct matrix *a,
                                     const struct matrix *b, struct turned_op op)
{
    bool same = share_sparse_pattern(a, b);
    bool certain = same || b->format == FULL;
    struct pairing pairing = pairing_of(job, a, b, op, a->height, a->width);
    if (!same && a->format == SPARSE && b->format == SPARSE && is_small_merge(job, a, b))
        return intersect_by_merging(job, &pairing);
    struct matrix list = slot_list_new(job, a, pairing.shape, certain);
    if (same && !op.op->positional) {
        pairing.a = matrix_value_list(&pairing.a);
        pairing.b = matrix_value_list(&pairing.b);
    }
    struct kernel kernel = pairing_kernel(&pairing, &list);
    LAUNCH_PLAIN(job, intersect_entries, &kernel, list.iso && certain ? 0 : a->slots);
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
                        follow_b ? intersect_along(job, b, a, op_swapped(op))
                                 : intersect_along(job, a, b, op));
}
