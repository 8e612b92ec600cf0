#include "object/loans.h"

#include "base/memory.h"
#include "cpu/dialect.h"

#include "common/view.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

static const void *memory_of(const struct arrays *arrays, enum part part)
{
    return arrays->parts[part].buffer->copies[HOST];
}

static int64_t index_in(const struct arrays *arrays, enum part part, int64_t p)
{
    return index_at(memory_of(arrays, part), !arrays->parts[part].narrow, p);
}

/* Where a sorted stretch of a part has the index, or -1. */
static int64_t search(const struct arrays *arrays, enum part part, struct span span, int64_t index)
{
    int64_t p = lower_bound(memory_of(arrays, part), !arrays->parts[part].narrow, span.begin,
                            span.end, index);
    return p < span.end && index_in(arrays, part, p) == index ? p : -1;
}

static int64_t stored_rows(const struct arrays *arrays)
{
    if (arrays->format == HYPERSPARSE)
        return (int64_t)arrays->row_count;
    return (int64_t)(arrays->by_column ? arrays->width : arrays->height);
}

int64_t loan_entries(const struct loan *loan)
{
    return index_in(&loan->arrays, PART_STARTS, stored_rows(&loan->arrays));
}

const void *loan_find(const struct loan *loan, int64_t row, int64_t column)
{
    const struct arrays *arrays = &loan->arrays;
    if (arrays->format == HYPERSPARSE)
        row = search(arrays, PART_ROWS, (struct span){0, stored_rows(arrays)}, row);
    if (row < 0)
        return NULL;
    struct span slots = {index_in(arrays, PART_STARTS, row),
                         index_in(arrays, PART_STARTS, row + 1)};
    int64_t p = search(arrays, PART_COLUMNS, slots, column);
    if (p < 0)
        return NULL;
    return (const char *)memory_of(arrays, PART_VALUES) +
           bytes_for(arrays->iso ? 0 : p, arrays->type->size);
}

bool loan_is_readable(const struct object *object)
{
    if (object->delta.count > 0 || !object->loan || object->loan->arrays.jumbled)
        return false;
    const struct array *parts = object->loan->arrays.parts;
    for (enum part part = 0; part < PARTS; part++)
        if (parts[part].buffer && !parts[part].buffer->copies[HOST])
            return false;
    return true;
}

static bool is_copied(const struct arrays *arrays, enum part part, const struct matrix *a)
{
    return buffer_is_editable(arrays->parts[part].buffer) &&
           arrays->parts[part].buffer != a->buffers[part];
}

/* Of offsets that are read in place, the matrix has copied the last, as its number of entries. */
static uint64_t fingerprint(const struct loan *loan, const struct matrix *a)
{
    const struct arrays *arrays = &loan->arrays;
    uint64_t hash = 0;
    if (buffer_is_editable(arrays->parts[PART_STARTS].buffer))
        hash = (uint64_t)loan_entries(loan);
    for (enum part part = 0; part < PARTS; part++)
        if (is_copied(arrays, part, a))
            hash = XXH3_64bits_withSeed(memory_of(arrays, part), arrays->parts[part].bytes, hash);
    return hash;
}

static bool has_editable_part(const struct arrays *arrays)
{
    for (enum part part = 0; part < PARTS; part++)
        if (buffer_is_editable(arrays->parts[part].buffer))
            return true;
    return false;
}

/* With its rows in order, if a lender could jumble them again. */
static struct matrix matrix_of_loan(struct job *job, struct arrays *arrays)
{
    struct matrix a = matrix_of_arrays(job, arrays);
    if (buffer_is_editable(a.present))
        a.entries = UNKNOWN;
    if (!arrays->jumbled || !has_editable_part(arrays))
        return a;
    struct tuples tuples = matrix_tuples(job, &a);
    a = matrix_build(job, a, &tuples, NULL);
    arrays->jumbled = false;
    return matrix_as(job, &a, arrays->format);
}

static bool needs_loan(const struct arrays *arrays, const struct matrix *a)
{
    bool needed = buffer_is_editable(arrays->parts[PART_STARTS].buffer);
    for (enum part part = 0; part < PARTS; part++)
        needed |= is_copied(arrays, part, a);
    return needed && !matrix_is_dense(a);
}

void object_load(struct job *job, struct object *object, struct arrays *arrays)
{
    struct loan given = {*arrays, 0};
    struct matrix a = matrix_of_loan(job, arrays);
    struct loan *loan = NULL;
    if (job_ok(job) && needs_loan(&given.arrays, &a)) {
        given.fingerprint = fingerprint(&given, &a);
        loan = memory_copy(&given, sizeof given);
        job_check(job, loan ? GrB_SUCCESS : GrB_OUT_OF_MEMORY);
    }
    for (enum part part = 0; part < PARTS && loan; part++)
        buffer_retain(loan->arrays.parts[part].buffer);
    object_become(job, object, &a, arrays);
    if (loan)
        object->loan = loan;
}

GrB_Info loan_refresh(struct object *object)
{
    struct loan *loan = object->loan;
    if (!loan || fingerprint(loan, &object->stored) == loan->fingerprint)
        return GrB_SUCCESS;
    struct job job;
    struct arrays arrays = loan->arrays;
    job_begin(&job, HOST);
    struct matrix a = matrix_of_loan(&job, &arrays);
    if (job_ok(&job)) {
        fork_postpone();
        object_store(object, &a);
        loan->fingerprint = fingerprint(loan, &a);
        fork_allow();
    }
    return job_end(&job);
}

void loan_end(struct object *object)
{
    struct loan *loan = object->loan;
    if (!loan)
        return;
    object->loan = NULL;
    for (enum part part = 0; part < PARTS; part++)
        buffer_release(loan->arrays.parts[part].buffer);
    memory_free(loan);
}
