/* The operations that are one step on whole matrices. */
#include "ops/ops.h"

static struct matrix compute_union(struct computation *computation)
{
    const struct call *call = computation->call;
    struct matrix a = rows_like_output(computation, call->a);
    struct matrix b = rows_like_output(computation, call->b);
    return matrix_union(computation->job, &a, &b, op_like_output(computation), call->op->z);
}

GrB_Info op_elementwise_add(const struct call *call)
{
    return run_call(call, compute_union, NULL);
}

static struct matrix compute_copy(struct computation *computation)
{
    struct operand a = operand_turned(computation->call->a, computation->turned);
    if (a.transposed == a.object->by_column)
        return a.object->stored;
    return matrix_transpose(computation->job, &a.object->stored);
}

GrB_Info op_copy(const struct call *call)
{
    return run_call(call, compute_copy, NULL);
}

static struct matrix compute_selection(struct computation *computation)
{
    const struct call *call = computation->call;
    struct matrix a = rows_like_output(computation, call->a);
    return matrix_select(computation->job, &a, op_like_output(computation),
                         &call->b.object->stored);
}

GrB_Info op_select(const struct call *call)
{
    return run_call(call, compute_selection, NULL);
}

static struct matrix compute_sum(struct computation *computation)
{
    const struct call *call = computation->call;
    return matrix_reduce(computation->job, &call->a.object->stored, call->add);
}

GrB_Info op_reduce_to_scalar(const struct call *call)
{
    return run_call(call, compute_sum, NULL);
}
