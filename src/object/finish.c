/* Finishing an object: all that waits for a reader. */
#include "object/delta.h"

#include "object/loans.h"

#include <string.h>

/* The last update of each position. Equal values stay one value, so an iso object can stay iso. */
static struct matrix last_updates(struct job *job, const struct object *object,
                                  const struct type *type, const void *values)
{
    const struct delta *list = &object->delta;
    size_t index_bytes = bytes_for(list->count, sizeof(int64_t));
    size_t bytes = bytes_for(list->count, type->size);
    struct tuples tuples = {job_borrow(job, list->rows, index_bytes),
                            job_borrow(job, list->columns, index_bytes), true,
                            matrix_of_list(type, job_borrow(job, values, bytes), list->count)};
    if (memcmp(values, (const char *)values + type->size, bytes - type->size) == 0) {
        struct matrix value = matrix_of_value(job, type, values);
        tuples.values = matrix_with_value(&tuples.values, &value);
    }
    const struct matrix *stored = &object->stored;
    return matrix_build(job, matrix_shape(type, stored->height, stored->width), &tuples, NULL);
}

static void finish_in(struct job *job, void *context)
{
    struct object *object = context;
    if (job->side == HOST && delta_can_splice(object)) {
        delta_splice(job, object);
        return;
    }
    struct matrix c = object->stored;
    if (object->jumbled)
        c = matrix_unjumbled(job, &c);
    if (object->delta.count > object->delta.removals) {
        struct matrix updates = last_updates(job, object, c.type, object->delta.values);
        c = matrix_union(job, &c, &updates, (struct turned_op){0}, c.type);
    }
    if (object->delta.removals) {
        const struct type *flag = &built_in_types[TYPE_BOOL];
        struct matrix alive = last_updates(job, object, flag, object->delta.alive);
        struct matrix removed = matrix_masked(job, &alive, &(struct mask){alive, true});
        c = matrix_masked(job, &c, &(struct mask){matrix_pattern(&removed), true});
    }
    c = object_fitted(job, object, &c);
    fork_postpone();
    object_adopt(job, object, &c);
    fork_allow();
}

static bool is_on_device_too(const struct matrix *a)
{
    return a->columns->copies[DEVICE] || a->columns->derived[DERIVED_NARROW_COLUMNS];
}

static GrB_Info splice_at_home(struct object *object)
{
    struct job job;
    job_begin(&job, HOST);
    delta_splice(&job, object);
    return job_end(&job);
}

static GrB_Info finish(struct object *object)
{
    if (delta_can_splice(object) && !is_on_device_too(&object->stored))
        return splice_at_home(object);
    int64_t count = object->delta.count;
    struct placement placement = {
        .name = "pending updates",
        .objects = {object},
        .work = saturating_sum(object->stored.slots, 4 * count),
        .host_bytes = count * (int64_t)(2 * sizeof(int64_t) + object->stored.type->size)};
    return run_placed(&placement, finish_in, object);
}

/* In blocking mode a program may hand an object to several readers without waiting on it first. */
GrB_Info object_finish(struct object *object)
{
    if (object_is_finished(object) && !object->loan)
        return GrB_SUCCESS;
    if (object->producer)
        return producer_actions.deliver(object);
    work_lock_take(&object->finishing);
    GrB_Info info = loan_refresh(object);
    if (info == GrB_SUCCESS && !object_is_finished(object))
        info = finish(object);
    work_lock_give(&object->finishing);
    return info;
}

struct counting {
    const struct matrix *matrix;
    int64_t entries;
};

static void count_in(struct job *job, void *context)
{
    struct counting *counting = context;
    counting->entries = matrix_count(job, counting->matrix);
}

GrB_Info object_count(struct object *object, int64_t *entries)
{
    CHECK(object_finish(object));
    struct counting counting = {&object->stored, object->stored.entries};
    if (counting.entries == UNKNOWN)
        counting.entries = object->stored.present->facts[FACT_ENTRIES];
    if (counting.entries == UNKNOWN)
        CHECK(run_placed(&(struct placement){.name = "nvals",
                                             .objects = {object},
                                             .work = object->stored.slots / 8},
                         count_in, &counting));
    *entries = counting.entries;
    return GrB_SUCCESS;
}
