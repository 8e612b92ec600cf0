#include "ops/call.h"

struct run {
    const struct call *call;
    compute_function *compute;
};

struct matrix rows_like_output(const struct computation *computation, struct operand operand)
{
    return operand_rows(computation->job, operand_turned(operand, computation->turned));
}

struct turned_op op_like_output(const struct computation *computation)
{
    return (struct turned_op){.op = computation->call->op, .swap_indices = computation->turned};
}

static void run_in(struct job *job, void *context)
{
    const struct run *run = context;
    const struct call *call = run->call;
    struct computation computation = {job, call, call->output->by_column, NULL, false};
    struct mask mask = {.complemented = call->mask_complemented};
    if (call->mask.object) {
        mask.matrix = rows_like_output(&computation, call->mask);
        if (call->mask_structural)
            mask.matrix = matrix_pattern(&mask.matrix);
        computation.mask = &mask;
    }
    size_t scope = job_enter(job);
    struct matrix t = matrix_leave(job, scope, run->compute(&computation));
    struct write write = {computation.mask,
                          computation.mask_applied,
                          call->replace,
                          {.op = call->accum, .swap_indices = computation.turned}};
    write_back(job, call->output, &t, write);
}

static int64_t slots_of(const struct object *object)
{
    return object ? object->stored.slots : 0;
}

static bool is_full_vector(const struct object *object)
{
    return object && object->stored.format == FULL && object->stored.height == 1;
}

/* A product with a full vector has a dense result, so nothing is counted to make room for it. */
static bool is_one_launch(const struct call *call)
{
    return call->add && call->op && !call->mask.object &&
           (is_full_vector(call->a.object) || is_full_vector(call->b.object));
}

GrB_Info run_call(const struct call *call, compute_function *compute, work_function *estimate)
{
    /* The complement of no mask allows nothing. */
    if (!call->mask.object && call->mask_complemented)
        return call->replace ? object_clear(call->output) : GrB_SUCCESS;
    bool reads_output = call->accum || (call->mask.object && !call->replace);
    struct placement placement = {
        .name = call->name,
        .objects = {call->a.object, call->b.object, call->mask.object,
                    reads_output ? call->output : NULL},
    };
    CHECK(finish_placed(&placement));
    placement.work = estimate ? estimate(call)
                              : saturating_sum(slots_of(call->a.object), slots_of(call->b.object));
    placement.is_one_launch = is_one_launch(call);
    if (reads_output && !matrix_is_dense(&call->output->stored))
        placement.work = saturating_sum(placement.work, slots_of(call->output));
    return run_placed(&placement, run_in, &(struct run){call, compute});
}
