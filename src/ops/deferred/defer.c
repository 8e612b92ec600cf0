/* How a call becomes an object's producer, and how the object gets the result. */
#include "ops/deferred/deferred.h"

#include "ops/deferred/record.h"
#include "runtime/trace.h"

/* Matrices that may be kept for deferred calls alone, beyond those whose place a result will take.
 */
enum { MOST_ORPHANS = 2 };

/* Returns the object's record, with the reference that the object had. */
static struct record *part_from_producer(struct object *object)
{
    struct record *record = object->producer;
    if (record->was_evaluated)
        object->is_scratch = !record->was_reused;
    record->owner = NULL;
    object->producer = NULL;
    return record;
}

static void abandon(struct object *object)
{
    struct sequence *sequence = object->sequence;
    work_lock_take(&sequence->lock);
    fork_postpone();
    record_release(sequence, part_from_producer(object));
    fork_allow();
    work_lock_give(&sequence->lock);
}

/* Another reader may have come first. */
static GrB_Info deliver(struct object *object)
{
    struct sequence *sequence = object->sequence;
    work_lock_take(&sequence->lock);
    struct record *record = object->producer;
    GrB_Info info = record && !record->is_done ? force_record(sequence, record, NULL) : GrB_SUCCESS;
    if (record && info == GrB_SUCCESS) {
        fork_postpone();
        record->was_reused = true;
        object_store(object, &record->result);
        record_release(sequence, part_from_producer(object));
        fork_allow();
    }
    work_lock_give(&sequence->lock);
    return info;
}

__attribute__((constructor)) static void serve_objects(void)
{
    producer_actions = (struct producer_actions){deliver, abandon};
}

/* What deferring costs in memory: inputs that the program has let go of, less results not yet made.
 */
static int orphans_beyond_results(const struct sequence *sequence)
{
    const struct record *seen[MOST_PENDING * INPUTS];
    int orphans = 0;
    int results = 0;
    for (int n = 0; n < sequence->count; n++) {
        results += sequence->pending[n]->owner != NULL;
        for (int k = 0; k < INPUTS; k++) {
            const struct record *input = sequence->pending[n]->inputs[k];
            bool is_new = input && input->is_done && !input->owner && !input->result.iso &&
                          input->result.values->references == 1;
            for (int earlier = 0; earlier < orphans; earlier++)
                is_new = is_new && seen[earlier] != input;
            if (is_new)
                seen[orphans++] = input;
        }
    }
    return orphans - results;
}

static GrB_Info make_room(struct sequence *sequence)
{
    bool is_full =
        sequence->count == MOST_PENDING || orphans_beyond_results(sequence) > MOST_ORPHANS;
    return is_full ? force_sequence(sequence) : GrB_SUCCESS;
}

/* A call on its way to being a record. */
struct draft {
    struct sequence *sequence;
    const struct call *call;
    struct object *objects[INPUTS];
    const struct matrix *inputs[INPUTS];
    struct matrix scalar;
};

static void gather_inputs(struct job *job, struct draft *draft)
{
    const struct call *call = draft->call;
    for (int k = 0; k < INPUTS; k++) {
        const struct object *object = draft->objects[k];
        if (object)
            draft->inputs[k] = object->producer ? &object->producer->result : &object->stored;
    }
    const struct scalar *scalar = call_scalar(call);
    if (!scalar)
        return;
    draft->scalar = scalar_matrix(job, scalar);
    if (call->kind == OP_ASSIGN) {
        const struct matrix *output = &call->output->stored;
        struct matrix all = matrix_everywhere(output->height, output->width);
        draft->scalar = matrix_with_value(&all, &draft->scalar);
    }
    draft->inputs[call->kind == OP_ASSIGN ? INPUT_A : INPUT_B] = &draft->scalar;
}

static struct record *input_record(const struct draft *draft, const struct record *model, int k)
{
    struct record *record = draft->objects[k] ? draft->objects[k]->producer : NULL;
    for (int earlier = 0; earlier < k; earlier++)
        if (draft->inputs[earlier] == draft->inputs[k])
            record = model->inputs[earlier];
    if (!record)
        return record_of_matrix(draft->sequence, draft->inputs[k]);
    record->references++;
    record->was_reused |= record->was_evaluated;
    return record;
}

/* NULL if memory runs out. */
static struct record *record_of_draft(const struct draft *draft, const struct matrix *result)
{
    const struct call *call = draft->call;
    struct record model = {.result = *result,
                           .call = *call,
                           .scalar_is_first = scalar_is_first(call),
                           .policy = call->output->policy};
    model.call.output = NULL;
    model.call.a = model.call.b = model.call.mask = (struct operand){0};
    model.call.lists = NULL;
    model.call.details = NULL;
    bool has_inputs = true;
    for (int k = 0; k < INPUTS && has_inputs; k++)
        if (draft->inputs[k])
            has_inputs = (model.inputs[k] = input_record(draft, &model, k)) != NULL;
    struct record *record = has_inputs ? record_of_call(draft->sequence, &model) : NULL;
    for (int k = 0; k < INPUTS; k++)
        record_release(draft->sequence, model.inputs[k]);
    return record;
}

static void make_producer(struct sequence *sequence, struct object *output, struct record *record)
{
    if (output->producer)
        record_release(sequence, part_from_producer(output));
    object_await(output, &record->result);
    record->is_scratch = output->is_scratch;
    record->owner = output;
    output->sequence = sequence;
    output->producer = record;
}

static GrB_Info defer_in_sequence(struct draft *draft)
{
    struct job job;
    struct matrix result;
    job_begin(&job, HOST);
    gather_inputs(&job, draft);
    bool can_wait = job_ok(&job) && foretell_result(&result, draft->call, draft->inputs);
    if (can_wait && job_check(&job, make_room(draft->sequence))) {
        fork_postpone();
        struct record *record = record_of_draft(draft, &result);
        if (job_check(&job, record ? GrB_SUCCESS : GrB_OUT_OF_MEMORY) && record)
            make_producer(draft->sequence, draft->call->output, record);
        fork_allow();
    }
    CHECK(job_end(&job));
    if (can_wait)
        trace_deferral(draft->call->name);
    return can_wait ? GrB_SUCCESS : GrB_NO_VALUE;
}

/* Leaves pending only a producer that this sequence's records may refer to. */
static GrB_Info finish_unless_own(struct object *object, const struct sequence *sequence)
{
    bool is_own = !object || (object->producer && object->sequence == sequence);
    return is_own ? GrB_SUCCESS : object_finish(object);
}

GrB_Info defer_call(const struct call *call)
{
    bool reads_output = call->accum || call->mask.object;
    struct draft draft = {own_sequence(), call,
                          .objects = {call->a.object, call->b.object, call->mask.object,
                                      reads_output ? call->output : NULL}};
    if (!call_can_wait(call))
        return GrB_NO_VALUE;
    for (int k = 0; k < INPUTS; k++)
        CHECK(finish_unless_own(draft.objects[k], draft.sequence));
    if (call->output->producer)
        CHECK(finish_unless_own(call->output, draft.sequence));
    work_lock_take(&draft.sequence->lock);
    GrB_Info info = defer_in_sequence(&draft);
    work_lock_give(&draft.sequence->lock);
    return info;
}

GrB_Info end_chain(const struct call *call)
{
    struct object *object = call->a.object;
    struct sequence *sequence = object->sequence;
    if (call_reads_output(call))
        CHECK(object_finish(call->output));
    work_lock_take(&sequence->lock);
    struct record *record = object->producer;
    GrB_Info info =
        record && !record->is_done ? force_record(sequence, record, call) : GrB_NO_VALUE;
    work_lock_give(&sequence->lock);
    return info;
}

static GrB_Info force_under_lock(struct sequence *sequence)
{
    work_lock_take(&sequence->lock);
    GrB_Info info = force_sequence(sequence);
    work_lock_give(&sequence->lock);
    return info;
}

GrB_Info force_own_calls(void)
{
    return force_under_lock(own_sequence());
}

GrB_Info force_all_calls(void)
{
    for (int k = 0; k < SEQUENCES; k++)
        if (sequences[k].count)
            CHECK(force_under_lock(&sequences[k]));
    return GrB_SUCCESS;
}
