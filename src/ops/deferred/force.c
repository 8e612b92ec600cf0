/* Computing a deferred call, with those that it needs and those that it pays to take along.
 *
 * They are placed as a whole, before it is known whether their kernel is compiled. Otherwise the
 * side, and so a sum's rounding, would depend on when a compile ends. */
#include "ops/deferred/record.h"

#include <stdio.h>

/* A set of a sequence's pending records, a bit each. */
typedef unsigned step_set;

static int place_of(const struct sequence *sequence, const struct record *record)
{
    int n = 0;
    while (sequence->pending[n] != record)
        n++;
    return n;
}

/* For each pending record, itself and all that it needs. */
static void find_needs(step_set needs[MOST_PENDING], const struct sequence *sequence)
{
    for (int n = 0; n < sequence->count; n++) {
        needs[n] = 1U << n;
        for (int k = 0; k < INPUTS; k++) {
            const struct record *input = sequence->pending[n]->inputs[k];
            if (input && !input->is_done)
                needs[n] |= needs[place_of(sequence, input)];
        }
    }
}

static bool is_read_by(const struct sequence *sequence, step_set set, const struct record *input)
{
    for (int n = 0; n < sequence->count; n++)
        for (int k = 0; k < INPUTS && set >> n & 1; k++)
            if (sequence->pending[n]->inputs[k] == input)
                return true;
    return false;
}

static bool share_an_array(const struct sequence *sequence, step_set first, step_set second)
{
    for (int n = 0; n < sequence->count; n++) {
        for (int k = 0; k < INPUTS && first >> n & 1; k++) {
            const struct record *input = sequence->pending[n]->inputs[k];
            if (input && !input->result.iso && is_read_by(sequence, second, input))
                return true;
        }
    }
    return false;
}

/* A call that reads what the target reads comes along. That saves loading it again, and lets a loop
 * such as x += p, p = f(p) update both in place. */
static void choose_steps(struct steps *steps)
{
    const struct sequence *sequence = steps->sequence;
    step_set needs[MOST_PENDING] = {0};
    find_needs(needs, sequence);
    step_set chosen = needs[place_of(sequence, steps->target)];
    for (int n = 0; n < sequence->count; n++) {
        const struct record *other = sequence->pending[n];
        if (other->owner && !other->is_scratch &&
            other->result.slots == steps->target->result.slots &&
            share_an_array(sequence, needs[n], chosen))
            chosen |= needs[n];
    }
    steps->count = 0;
    for (int n = 0; n < sequence->count; n++)
        if (chosen >> n & 1)
            steps->records[steps->count++] = sequence->pending[n];
}

/* Objects around a record's inputs, with which its call can be performed like any other. */
struct cast_of_objects {
    struct object storage[INPUTS];
    struct object *objects[INPUTS];
};

static void stand_in_for_inputs(struct cast_of_objects *cast, const struct record *record)
{
    for (int k = 0; k < INPUTS; k++) {
        const struct record *input = record->inputs[k];
        cast->objects[k] = input ? &cast->storage[k] : NULL;
        if (input)
            cast->storage[k] = (struct object){.stored = input->result, .policy = record->policy};
        for (int earlier = 0; earlier < k; earlier++)
            if (input && record->inputs[earlier] == input)
                cast->objects[k] = cast->objects[earlier];
    }
}

static void perform_record(struct job *job, const struct record *record,
                           struct object *const objects[INPUTS], struct object *output)
{
    struct call call = record->call;
    struct index_lists all = {{output->stored.height, .step = 1},
                              {output->stored.width, .step = 1}};
    struct assignment assignment = {.extent = MASK_ON_OUTPUT};
    struct binding binding = {.first = record->scalar_is_first};
    call.output = output;
    call.a.object = objects[INPUT_A];
    call.mask.object = objects[INPUT_MASK];
    if (call.kind == OP_ASSIGN) {
        call.lists = &all;
        call.details = &assignment;
    } else if (call.kind == OP_APPLY) {
        const struct object *scalar = objects[INPUT_B];
        binding.scalar = (struct scalar){scalar ? scalar->stored.type : NULL, NULL, scalar};
        call.details = &binding;
    } else {
        call.b.object = objects[INPUT_B];
    }
    perform_call(job, &call);
}

static bool is_last_reader(const struct record *record, const struct record *input)
{
    int readings = 0;
    for (int k = 0; k < INPUTS; k++)
        readings += record->inputs[k] == input;
    return readings == input->references;
}

/* The output starts with what it held before. If nothing else needs that, it takes over the
 * references to the buffers, so that it can be updated in place. */
static void run_alone(struct job *job, struct sequence *sequence, struct record *record)
{
    struct cast_of_objects cast;
    stand_in_for_inputs(&cast, record);
    struct record *before = record->inputs[INPUT_C];
    struct object *output = before ? cast.objects[INPUT_C] : &cast.storage[INPUT_C];
    bool takes_over = before && is_last_reader(record, before);
    if (!before)
        *output = (struct object){.stored = matrix_shape(record->result.type, record->result.height,
                                                         record->result.width),
                                  .policy = record->policy};
    if (!takes_over)
        matrix_retain(&output->stored);
    size_t scope = job_enter(job);
    perform_record(job, record, cast.objects, output);
    job_leave(job, scope, NULL, 0);

    fork_postpone();
    if (takes_over)
        before->result = output->stored; /* the references go back, to whatever it now holds */
    if (job_ok(job))
        record_complete(sequence, record, &output->stored);
    fork_allow();
    if (!takes_over)
        matrix_release(&output->stored);
}

struct forcing {
    struct steps steps;
    const struct call *sum;
};

static void set_running(const struct steps *steps, bool is_running)
{
    for (int n = 0; n < steps->sequence->count; n++)
        steps->sequence->pending[n]->is_running = is_running;
}

static void note_evaluation(const struct steps *steps)
{
    for (int n = 0; n < steps->count; n++) {
        struct record *record = steps->records[n];
        record->was_reused |= record->was_evaluated;
        record->was_evaluated = true;
    }
}

/* A second try, on the host, finds some of the steps done. */
static void force_in(struct job *job, void *context)
{
    struct forcing *forcing = context;
    struct steps *steps = &forcing->steps;
    struct object summed = {0};
    bool is_fused = false;
    if (!steps->target->is_done) {
        choose_steps(steps);
        set_running(steps, true);
        is_fused = run_fused(job, steps, &summed.stored);
        for (int n = 0; n < steps->count && !is_fused && job_ok(job); n++)
            run_alone(job, steps->sequence, steps->records[n]);
        set_running(steps, false);
    }
    if (!forcing->sum || !job_ok(job))
        return;
    if (!is_fused)
        summed.stored = steps->target->result;
    struct call sum = *forcing->sum;
    sum.a = (struct operand){&summed, false};
    perform_call(job, &sum);
}

/* For the trace: "deferred GrB_Vector_apply + GrB_Vector_reduce_FP64". */
static const char *name_of(const struct forcing *forcing)
{
    static _Thread_local char name[512];
    size_t length = 0;
    for (int n = 0; settings.trace && n < forcing->steps.count && length < sizeof name; n++)
        length += (size_t)snprintf(name + length, sizeof name - length, "%s%s",
                                   n ? " + " : "deferred ", forcing->steps.records[n]->call.name);
    if (forcing->sum && length < sizeof name)
        snprintf(name + length, sizeof name - length, " + %s", forcing->sum->name);
    return settings.trace ? name : "deferred calls";
}

/* The arrays that the steps read, each once. */
static int list_arrays(struct buffer *arrays[], const struct steps *steps)
{
    int count = 0;
    for (int n = 0; n < steps->count; n++) {
        for (int k = 0; k < INPUTS; k++) {
            const struct record *input = steps->records[n]->inputs[k];
            bool is_new = input && input->is_done && !input->result.iso;
            for (int earlier = 0; is_new && earlier < count; earlier++)
                is_new = arrays[earlier] != input->result.values;
            if (is_new)
                arrays[count++] = input->result.values;
        }
    }
    return count;
}

GrB_Info force_record(struct sequence *sequence, struct record *target, const struct call *sum)
{
    if (target->is_running)
        return fail(GrB_INVALID_OBJECT, "another thread was computing it when the process forked");
    struct forcing forcing = {{sequence, .target = target, .add = sum ? sum->add : NULL,
                               .is_for_host = sum && sum->kind == OP_SUM_TO_VALUE},
                              sum};
    struct buffer *arrays[MOST_PENDING * INPUTS];
    choose_steps(&forcing.steps);
    note_evaluation(&forcing.steps);
    struct placement placement = {.name = name_of(&forcing),
                                  .objects = {target->owner},
                                  .arrays = arrays,
                                  .array_count = list_arrays(arrays, &forcing.steps),
                                  .is_one_launch = !sum};
    placement.work = saturating_product(target->result.slots,
                                        larger(1, placement.array_count) + forcing.steps.count - 1);
    return run_placed(&placement, force_in, &forcing);
}

/* The latest first, since its chain takes in the most. A record with no owner is needed by a later
 * one, and goes with it. */
GrB_Info force_sequence(struct sequence *sequence)
{
    while (sequence->count)
        CHECK(force_record(sequence, sequence->pending[sequence->count - 1], NULL));
    return GrB_SUCCESS;
}
