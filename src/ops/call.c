/* The route that every call takes. */
#include "ops/table.h"

#include "ops/deferred/deferred.h"
#include "ops/distributed/distributed.h"
#include "ops/small_updates.h"
#include "runtime/device.h"

struct matrix rows_like_output(const struct computation *computation, struct operand operand)
{
    return operand_rows(computation->job, operand_turned(operand, computation->turned));
}

struct turned_op op_like_output(const struct computation *computation)
{
    return (struct turned_op){.op = computation->call->op, .swap_indices = computation->turned};
}

static void compute_and_write(struct job *job, const struct call *call)
{
    struct computation computation = {job, call, call->output->by_column, NULL, false};
    struct mask mask = {.complemented = call->mask_complemented};
    if (call->mask.object) {
        mask.matrix = rows_like_output(&computation, call->mask);
        if (call->mask_structural)
            mask.matrix = matrix_pattern(&mask.matrix);
        computation.mask = &mask;
    }
    size_t scope = job_enter(job);
    struct matrix t = matrix_leave(job, scope, operations[call->kind].compute(&computation));
    struct write write = {
        computation.mask,      computation.mask_applied,
        call->replace,         {.op = call->accum, .swap_indices = computation.turned},
        call->is_small_update, call->mask.object == call->output};
    write_back(job, call->output, &t, write);
}

void perform_call(struct job *job, const struct call *call)
{
    perform_function *perform = operations[call->kind].perform;
    (perform ? perform : compute_and_write)(job, call);
}

static void perform_in(struct job *job, void *call)
{
    perform_call(job, call);
}

static int64_t slots_of(const struct object *object)
{
    return object ? object->stored.slots : 0;
}

int64_t operands_work(const struct call *call)
{
    return saturating_sum(slots_of(call->a.object), slots_of(call->b.object));
}

static bool is_full_vector(const struct object *object)
{
    return object && object->stored.format == FULL && object->stored.height == 1;
}

/* A product with a full vector has a dense result, so nothing is counted to make room for it. */
static bool is_one_launch(const struct call *call)
{
    if (!call->add || call->mask.object)
        return false;
    return call->kind == OP_ROW_SUMS ||
           (call->op && (is_full_vector(call->a.object) || is_full_vector(call->b.object)));
}

bool call_reads_output(const struct call *call)
{
    return call->output &&
           (call->accum || (call->mask.object && !call->replace) || operations[call->kind].updates);
}

/* A sparse output is rewritten whole, unless the call is a small update. */
static GrB_Info place_output(struct placement *placement, struct call *call)
{
    struct object *output = call->output;
    call->is_small_update = is_small_update(call, placement->work);
    if (call->is_small_update)
        return GrB_SUCCESS;
    if (!object_is_finished(output) || output->loan) {
        CHECK(object_finish(output));
        placement->work = operations[call->kind].estimate(call);
        if ((call->is_small_update = is_small_update(call, placement->work)))
            return GrB_SUCCESS;
    }
    placement->objects[PLACED_OBJECTS - 1] = output;
    if (!matrix_is_dense(&output->stored))
        placement->work = saturating_sum(placement->work, slots_of(output));
    return GrB_SUCCESS;
}

/* Only products of sparse operands do enough work for each byte that they move. A tile has indices
 * of its own, and a matrix whose positions cannot be counted has no bands. */
static enum streaming streaming_of(const struct call *call)
{
    if (!operations[call->kind].streams || (call->op && call->op->positional) ||
        operands_work(call) == INT64_MAX)
        return CANNOT_STREAM;
    bool is_spgemm = call->op && call->b.object && !matrix_is_dense(&call->a.object->stored) &&
                     !matrix_is_dense(&call->b.object->stored);
    return is_spgemm ? STREAMS_IF_FASTER : STREAMS_IF_FORCED;
}

static GrB_Info run_now(struct call *call)
{
    const struct index_lists *lists = call->lists;
    struct placement placement = {.name = call->name,
                                  .objects = {call->a.object, call->b.object, call->mask.object,
                                              lists ? lists->rows.vector : NULL,
                                              lists ? lists->columns.vector : NULL}};
    CHECK(finish_placed(&placement));
    placement.work = operations[call->kind].estimate(call);
    placement.is_one_launch = is_one_launch(call);
    if (device_state() == DEVICE_READY)
        placement.streaming = streaming_of(call);
    if (call_reads_output(call))
        CHECK(place_output(&placement, call));
    return run_placed(&placement, perform_in, call);
}

GrB_Info run_call(enum operation kind, struct call *call)
{
    const struct operation_row *operation = &operations[kind];
    call->kind = kind;
    if (is_distributed(call->output) || is_distributed(call->mask.object) ||
        is_distributed(call->a.object) || is_distributed(call->b.object))
        return run_distributed(call);
    /* The complement of no mask allows nothing. */
    if (operation->compute && !call->mask.object && call->mask_complemented)
        return call->replace ? object_clear(call->output) : GrB_SUCCESS;
    GrB_Info info = operation->shortcut ? operation->shortcut(call) : GrB_NO_VALUE;
    if (info == GrB_NO_VALUE && operation->fusion == FUSED_LINK && is_large_enough_to_defer(call))
        info = defer_call(call);
    if (info == GrB_NO_VALUE && operation->fusion == FUSED_END && call->a.object->producer)
        info = end_chain(call);
    return info == GrB_NO_VALUE ? run_now(call) : info;
}
