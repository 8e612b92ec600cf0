/* Reductions. */
#include "ops/ops.h"

static struct matrix compute_sum(struct computation *computation)
{
    const struct call *call = computation->call;
    return matrix_reduce(computation->job, &call->a.object->stored, call->add);
}

GrB_Info op_reduce_to_scalar(const struct call *call)
{
    return run_call(call, compute_sum, NULL);
}

struct value_reduction {
    const struct call *call;
    void *value;
    const struct type *type;
};

static void reduce_to_value(struct job *job, void *context)
{
    const struct value_reduction *reduction = context;
    const struct call *call = reduction->call;
    const struct matrix *a = &call->a.object->stored;
    struct matrix sum = a->entries ? matrix_reduce(job, a, call->add) : (struct matrix){0};
    uint8_t exists = a->entries != 0;
    if (a->entries == UNKNOWN)
        job_fetch(job, &exists, sum.present, 0, 1);
    sum = exists ? matrix_iso_value(&sum)
                 : matrix_of_value(job, call->add->op->z, call->add->identity);
    if (call->accum) {
        struct matrix before = matrix_of_value(job, reduction->type, reduction->value);
        sum = matrix_apply(job, &before, (struct turned_op){.op = call->accum}, &sum);
    }
    /* Once the value is at home, the cast needs no kernel. */
    if (job_ok(job))
        job_check(job, buffer_bring(sum.values, HOST, &job->report.bytes_copied));
    if (job_ok(job))
        cast_value(reduction->value, reduction->type, sum.values->copies[HOST], sum.type);
}

GrB_Info op_reduce_to_value(const struct call *call, void *value, const struct type *type)
{
    struct object *a = call->a.object;
    CHECK(object_finish(a));
    struct placement placement = {.name = call->name, .objects = {a}, .work = a->stored.slots};
    return run_placed(&placement, reduce_to_value, &(struct value_reduction){call, value, type});
}
