/* Running deferred calls as one kernel: what it computes, what it stores, and where. */
#include "ops/deferred/record.h"

#include "launch/chain.h"
#include "matrix/sums.h"

#include <string.h>

static const struct step fused_chain = {"fusion/chain.c", "fused_chain", NULL};

/* What the kernel does with a step's result. */
struct outcome {
    int value; /* in the chain */
    bool is_stored;
    bool lets_go; /* of its inputs, once the kernel has run */
};

/* A finished matrix that the chain reads. */
struct reading {
    struct record *record;
    bool reads_values;
    int value;
};

struct fusing {
    const struct steps *steps;
    struct outcome outcomes[MOST_PENDING];
    struct reading readings[MOST_PENDING * INPUTS];
    int reading_count;
    struct chain chain;
};

static int uses_by(const struct record *reader, const struct record *input)
{
    int uses = 0;
    for (int k = 0; k < INPUTS; k++)
        uses += reader->inputs[k] == input;
    return uses;
}

/* The references that will be left on a record: all but those of steps that let go of it. */
static int references_left(const struct fusing *fusing, const struct record *record)
{
    int left = record->references;
    for (int n = 0; n < fusing->steps->count; n++)
        if (fusing->outcomes[n].lets_go)
            left -= uses_by(fusing->steps->records[n], record);
    return left;
}

/* A result is stored if anything outside the chain holds it. The exception is an object that the
 * program seems to use as scratch, which stays pending in case it is read after all. */
static void choose_outcomes(struct fusing *fusing)
{
    const struct steps *steps = fusing->steps;
    for (int n = steps->count - 1; n >= 0; n--) {
        const struct record *record = steps->records[n];
        int outside = record->references;
        for (int later = n + 1; later < steps->count; later++)
            outside -= uses_by(steps->records[later], record);
        bool is_wanted = record == steps->target && !steps->add;
        bool is_scratch =
            record->is_scratch && !record->was_reused && record->owner && outside == 1;
        struct outcome *outcome = &fusing->outcomes[n];
        outcome->is_stored = is_wanted || (outside > 0 && !is_scratch);
        outcome->lets_go = outcome->is_stored || references_left(fusing, record) == 0;
    }
}

static int value_of(struct fusing *fusing, struct record *record, bool reads_values)
{
    for (int n = 0; n < fusing->steps->count; n++)
        if (fusing->steps->records[n] == record)
            return fusing->outcomes[n].value;
    for (int n = 0; n < fusing->reading_count; n++)
        if (fusing->readings[n].record == record &&
            fusing->readings[n].reads_values >= reads_values)
            return fusing->readings[n].value;
    struct matrix a = reads_values ? record->result : matrix_pattern(&record->result);
    int value = chain_read(&fusing->chain, &a);
    fusing->readings[fusing->reading_count++] = (struct reading){record, reads_values, value};
    return value;
}

/* The value of T. */
static int add_operation(struct fusing *fusing, const struct record *record)
{
    struct chain *chain = &fusing->chain;
    const struct op *op = record->call.op;
    int a = value_of(fusing, record->inputs[INPUT_A], true);
    int b = record->inputs[INPUT_B] ? value_of(fusing, record->inputs[INPUT_B], true) : NO_VALUE;
    if (record->call.kind == OP_ASSIGN)
        return a;
    if (record->call.kind == OP_ADD)
        return chain_union(chain, op, a, b, op->z);
    return record->scalar_is_first ? chain_apply(chain, op, b, a) : chain_apply(chain, op, a, b);
}

/* The value of C<mask, replace> = accum(C, T). */
static int add_write(struct fusing *fusing, const struct record *record, int t)
{
    struct chain *chain = &fusing->chain;
    const struct call *call = &record->call;
    const struct type *type = record->result.type;
    if (!record->inputs[INPUT_C])
        return chain_cast(chain, t, type);
    int c = value_of(fusing, record->inputs[INPUT_C], true);
    if (!record->inputs[INPUT_MASK])
        return chain_union(chain, call->accum, c, t, type);
    struct chain_mask mask = {value_of(fusing, record->inputs[INPUT_MASK], !call->mask_structural),
                              call->mask_structural, call->mask_complemented};
    t = chain_where(chain, t, mask);
    if (call->accum)
        return chain_union(chain, call->accum, call->replace ? chain_where(chain, c, mask) : c, t,
                           type);
    mask.complemented = !mask.complemented;
    return chain_union(chain, NULL, chain_where(chain, c, mask), t, type);
}

static void write_chain(struct fusing *fusing)
{
    const struct steps *steps = fusing->steps;
    struct chain *chain = &fusing->chain;
    chain_begin(chain);
    for (int n = 0; n < steps->count; n++) {
        const struct record *record = steps->records[n];
        struct outcome *outcome = &fusing->outcomes[n];
        outcome->value = add_write(fusing, record, add_operation(fusing, record));
        if (record->result.format != BITMAP)
            chain_assume_present(chain, outcome->value);
        if (outcome->is_stored)
            chain_store(chain, outcome->value, record->result.format == BITMAP);
        if (record == steps->target && steps->add)
            chain_sum(chain, outcome->value, steps->add, record->result.format == BITMAP);
    }
}

/* The values of an input that nothing will need afterwards, or else new ones. A kernel reads all of
 * a slot before it writes any. */
static struct buffer *room_for_values(struct job *job, struct fusing *fusing,
                                      const struct matrix *result)
{
    for (int n = 0; n < fusing->reading_count; n++) {
        struct reading *reading = &fusing->readings[n];
        const struct matrix *a = &reading->record->result;
        if (reading->reads_values && !a->iso && a->type->size == result->type->size &&
            a->values->references == 1 && references_left(fusing, reading->record) == 0)
            return job_adopt(job, buffer_retain(a->values));
    }
    return job_new(job, result->slots, result->type->size);
}

static void prepare_results(struct job *job, struct fusing *fusing, struct matrix results[],
                            struct chain_arguments *k)
{
    int stores = 0;
    for (int n = 0; n < fusing->steps->count; n++) {
        if (!fusing->outcomes[n].is_stored)
            continue;
        struct matrix *result = &results[n];
        *result = fusing->steps->records[n]->result;
        result->values = room_for_values(job, fusing, result);
        result->present = result->format == BITMAP ? job_new(job, result->slots, 1) : NULL;
        k->stored_values[stores] = job_write(job, result->values);
        k->stored_present[stores++] = job_write(job, result->present);
    }
}

static int operations_in(const struct steps *steps)
{
    int count = steps->add != NULL;
    for (int n = 0; n < steps->count; n++)
        count += steps->records[n]->call.op && steps->records[n]->call.accum ? 2 : 1;
    return count;
}

/* Writes the chain, and returns its kernel. */
static struct kernel plan_fusing(struct fusing *fusing, const struct steps *steps)
{
    fusing->steps = steps;
    fusing->reading_count = 0;
    memset(fusing->outcomes, 0, sizeof fusing->outcomes);
    choose_outcomes(fusing);
    write_chain(fusing);
    return (struct kernel){
        .add = steps->add,
        .chain = &fusing->chain,
        .needs_types = true,
        .is_in_place = true,
        .work = saturating_product(steps->target->result.slots, operations_in(steps))};
}

/* Returns the sums, if the steps have a monoid. */
static struct matrix run_chain(struct job *job, struct fusing *fusing, struct kernel *kernel,
                               bool is_compiled)
{
    const struct steps *steps = fusing->steps;
    int64_t slots = steps->target->result.slots;
    size_t scope = job_enter(job);
    struct chain_arguments k;
    struct matrix results[MOST_PENDING];
    struct matrix sums = {0};
    prepare_results(job, fusing, results, &k);
    chain_fill_arguments(job, &k, &fusing->chain);
    if (!is_compiled)
        chain_run(job, kernel, slots, &k);
    else if (steps->add)
        sums = launch_summing(job, &(struct summing){&fused_chain, kernel, slots, &k, sizeof k,
                                                     &k.summing, steps->is_for_host});
    else
        LAUNCH(job, fused_chain, kernel, slots, k);
    fork_postpone();
    for (int n = 0; n < steps->count && job_ok(job); n++)
        if (fusing->outcomes[n].is_stored)
            record_complete(steps->sequence, steps->records[n], &results[n]);
    fork_allow();
    return matrix_leave(job, scope, sums);
}

bool run_fused(struct job *job, const struct steps *steps, struct matrix *sums)
{
    if (operations_in(steps) < 2)
        return false;
    struct fusing fusing;
    struct kernel kernel = plan_fusing(&fusing, steps);
    if (!fusing.chain.is_too_long && launch_is_ready(job, &fused_chain, &kernel)) {
        *sums = run_chain(job, &fusing, &kernel, true);
        return true;
    }

    struct steps unsummed = *steps;
    unsummed.add = NULL;
    kernel = plan_fusing(&fusing, &unsummed);
    if (job->side == DEVICE || operations_in(&unsummed) < 2 || !chain_suits_runs(&fusing.chain))
        return false;
    run_chain(job, &fusing, &kernel, false);
    *sums = steps->target->result;
    return true;
}
