/* The operations that compute an entry from the operands' entries at its position. */
#include "base/thresholds.h"
#include "ops/parts.h"
#include "ops/table.h"

struct matrix compute_addition(struct computation *computation)
{
    const struct call *call = computation->call;
    struct matrix a = rows_under_mask(computation, call->a);
    struct matrix b = rows_under_mask(computation, call->b);
    return matrix_union(computation->job, &a, &b, op_like_output(computation), call->op->z);
}

/* A, with the filler wherever only the other has an entry. Each is cast to `type` on its own, so
 * that neither passes through the other's type. */
static struct matrix padded(struct job *job, const struct matrix *a, const struct matrix *other,
                            const struct scalar *filler, const struct type *type)
{
    if (a->format == FULL)
        return *a;
    struct matrix value = scalar_matrix(job, filler);
    struct matrix padding = matrix_with_value(other, &value);
    if (type)
        return matrix_union(job, &padding, a, (struct turned_op){0}, type);
    /* The operator ignores this operand, so only its pattern matters. */
    struct matrix same = matrix_with_value(a, &value);
    return matrix_union(job, &padding, &same, (struct turned_op){0}, value.type);
}

static bool is_plainly_sparse(const struct matrix *a)
{
    return !matrix_is_dense(a) && a->slots > 0;
}

struct matrix compute_union(struct computation *computation)
{
    struct job *job = computation->job;
    const struct call *call = computation->call;
    const struct op *op = call->op;
    const struct scalar *fillers = call->details;
    struct matrix a = rows_under_mask(computation, call->a);
    struct matrix b = rows_under_mask(computation, call->b);
    if (is_plainly_sparse(&a) && is_plainly_sparse(&b) && !(a.iso && b.iso) && op->reads_x &&
        op->reads_y && !op->positional) {
        struct matrix values[] = {scalar_matrix(job, &fillers[0]), scalar_matrix(job, &fillers[1])};
        return matrix_filled_union(job, &a, &b, op, values);
    }
    struct matrix x = padded(job, &a, &b, &fillers[0], op->reads_x ? op->x : NULL);
    struct matrix y = padded(job, &b, &a, &fillers[1], op->reads_y ? op->y : NULL);
    /* The patterns are equal, and sharing one spares the search. */
    if (!matrix_is_dense(&x) && !matrix_is_dense(&y))
        y = matrix_with_values_of(&x, &y);
    return matrix_intersection(job, &x, &y, op_like_output(computation));
}

static struct operand sparser_operand(const struct call *call)
{
    return call->b.object->stored.slots < call->a.object->stored.slots ? call->b : call->a;
}

struct matrix compute_intersection(struct computation *computation)
{
    const struct call *call = computation->call;
    bool a_leads = sparser_operand(call).object == call->a.object;
    struct matrix a = (a_leads ? rows_under_mask : rows_like_output)(computation, call->a);
    struct matrix b = (a_leads ? rows_like_output : rows_under_mask)(computation, call->b);
    return matrix_intersection(computation->job, &a, &b, op_like_output(computation));
}

int64_t intersection_work(const struct call *call)
{
    int64_t searches = sparser_operand(call).object->stored.slots;
    return smaller(work_under_mask(call), saturating_product(searches, ENTRIES_PER_SEARCH));
}

struct matrix compute_copy(struct computation *computation)
{
    struct operand a = operand_turned(computation->call->a, computation->turned);
    if (a.transposed == a.object->by_column)
        return rows_under_mask(computation, computation->call->a);
    return matrix_transpose(computation->job, &a.object->stored);
}

struct matrix compute_application(struct computation *computation)
{
    const struct call *call = computation->call;
    const struct binding *binding = call->details;
    struct matrix a = rows_under_mask(computation, call->a);
    struct turned_op op = op_like_output(computation);
    if (binding->first)
        op = op_swapped(op);
    if (!binding->scalar.type || !op_reads_b(op))
        return matrix_apply(computation->job, &a, op, NULL);
    struct matrix scalar = scalar_matrix(computation->job, &binding->scalar);
    return matrix_apply(computation->job, &a, op, &scalar);
}
