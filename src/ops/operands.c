/* Reading a call's operands. */
#include "base/thresholds.h"
#include "ops/parts.h"
#include "ops/table.h"

const struct scalar *call_scalar(const struct call *call)
{
    const struct scalar *scalar = NULL;
    if (call->kind == OP_APPLY)
        scalar = &((const struct binding *)call->details)->scalar;
    else if (call->kind == OP_ASSIGN)
        scalar = &((const struct assignment *)call->details)->scalar;
    return scalar && scalar->type ? scalar : NULL;
}

bool scalar_is_first(const struct call *call)
{
    return call->kind == OP_APPLY && ((const struct binding *)call->details)->first;
}

struct matrix scalar_matrix(struct job *job, const struct scalar *scalar)
{
    return scalar->object ? matrix_iso_value(&scalar->object->stored)
                          : matrix_of_value(job, scalar->type, scalar->value);
}

bool mask_is_narrower(const struct mask *mask, int64_t slots)
{
    return mask && !mask->complemented && !matrix_is_dense(&mask->matrix) &&
           mask->matrix.slots < slots / ENTRIES_PER_SEARCH;
}

struct matrix rows_under_mask(const struct computation *computation, struct operand operand)
{
    struct matrix a = rows_like_output(computation, operand);
    if (!mask_is_narrower(computation->mask, a.slots))
        return a;
    struct region all = region_all(&a);
    struct matrix where = matrix_pattern(&computation->mask->matrix);
    return matrix_extract_at(computation->job, &a, &all, &where);
}

struct matrix turned_like_output(const struct computation *computation, const struct matrix *t,
                                 bool is_turned)
{
    return is_turned == computation->turned ? *t : matrix_transpose(computation->job, t);
}

int64_t mask_limited(const struct call *call, int64_t work)
{
    if (!call->mask.object)
        return work;
    struct mask mask = {call->mask.object->stored, call->mask_complemented};
    return mask_is_narrower(&mask, work) ? mask.matrix.slots * ENTRIES_PER_SEARCH : work;
}

int64_t work_under_mask(const struct call *call)
{
    int64_t b_slots = call->b.object ? call->b.object->stored.slots : 0;
    return mask_limited(call, saturating_sum(call->a.object->stored.slots, b_slots));
}
