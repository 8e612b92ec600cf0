/* The lives of records. */
#include "ops/deferred/record.h"

#include "base/memory.h"

#include <string.h>

struct sequence sequences[SEQUENCES];

struct sequence *own_sequence(void)
{
    static _Atomic unsigned threads;
    static _Thread_local struct sequence *own;
    if (!own)
        own = &sequences[threads++ % SEQUENCES];
    return own;
}

static bool is_same_matrix(const struct matrix *a, const struct matrix *b)
{
    return memcmp(a->buffers, b->buffers, sizeof a->buffers) == 0 && a->type == b->type &&
           a->iso == b->iso && a->height == b->height && a->width == b->width;
}

static struct record *new_record(const struct record *model)
{
    struct record *record = memory_copy(model, sizeof *model);
    if (!record)
        return NULL;
    record->references = 1;
    matrix_retain(&record->result);
    type_retain(record->result.type);
    return record;
}

/* Calls that read one matrix share one record, so that a chain loads it once. */
struct record *record_of_matrix(struct sequence *sequence, const struct matrix *a)
{
    for (int n = 0; n < sequence->count; n++) {
        for (int k = 0; k < INPUTS; k++) {
            struct record *input = sequence->pending[n]->inputs[k];
            if (input && input->is_done && is_same_matrix(&input->result, a)) {
                input->references++;
                return input;
            }
        }
    }
    return new_record(&(struct record){.result = *a, .is_done = true});
}

struct record *record_of_call(struct sequence *sequence, const struct record *model)
{
    struct record *record = new_record(model);
    if (!record)
        return NULL;
    for (int k = 0; k < INPUTS; k++)
        if (record->inputs[k])
            record->inputs[k]->references++;
    op_retain(record->call.op);
    op_retain(record->call.accum);
    sequence->pending[sequence->count++] = record;
    return record;
}

/* NOLINTBEGIN(misc-no-recursion): at most MOST_PENDING deep */
static void drop_call(struct sequence *sequence, struct record *record)
{
    int kept = 0;
    for (int n = 0; n < sequence->count; n++)
        if (sequence->pending[n] != record)
            sequence->pending[kept++] = sequence->pending[n];
    sequence->count = kept;
    for (int k = 0; k < INPUTS; k++) {
        record_release(sequence, record->inputs[k]);
        record->inputs[k] = NULL;
    }
    op_release(record->call.op);
    op_release(record->call.accum);
    record->is_done = true;
}

void record_release(struct sequence *sequence, struct record *record)
{
    if (!record || --record->references > 0)
        return;
    if (!record->is_done)
        drop_call(sequence, record);
    type_release(record->result.type);
    matrix_release(&record->result);
    memory_free(record);
}
/* NOLINTEND(misc-no-recursion) */

void record_complete(struct sequence *sequence, struct record *record, const struct matrix *result)
{
    matrix_retain(result);
    matrix_release(&record->result);
    record->result = *result;
    drop_call(sequence, record);
}
