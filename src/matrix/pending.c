/* Deferred work: single updates wait in a list, and unsorted rows wait for a reader. */
#include "matrix/object.h"

#include "base/memory.h"
#include "matrix/loans.h"

#include <string.h>

void pending_free(struct pending *pending)
{
    if (!pending->rows)
        return;
    memory_free(pending->rows);
    memory_free(pending->columns);
    memory_free(pending->alive);
    memory_free(pending->values);
    *pending = (struct pending){0};
}

static bool grow_array(void *address, size_t size, int64_t count, int64_t capacity)
{
    void **array = address;
    void *grown = memory_grow(*array, bytes_for(count, size), bytes_for(capacity, size));
    if (grown)
        *array = grown;
    return grown != NULL;
}

/* `value` is NULL for a removal. */
GrB_Info pending_add(struct object *object, int64_t row, int64_t column, const void *value)
{
    struct pending *list = &object->pending;
    size_t size = object->stored.type->size;
    int64_t count = list->count;
    if (count == list->capacity) {
        int64_t capacity = larger(16, 2 * count);
        if (!grow_array(&list->rows, sizeof *list->rows, count, capacity) ||
            !grow_array(&list->columns, sizeof *list->columns, count, capacity) ||
            !grow_array(&list->alive, sizeof *list->alive, count, capacity) ||
            !grow_array(&list->values, size, count, capacity))
            return GrB_OUT_OF_MEMORY;
        list->capacity = capacity;
    }
    list->rows[count] = row;
    list->columns[count] = column;
    list->alive[count] = value != NULL;
    if (value)
        memcpy(list->values + (size_t)count * size, value, size);
    else
        memset(list->values + (size_t)count * size, 0, size);
    list->removals += !value;
    list->count++;
    return GrB_SUCCESS;
}

/* The last update of each position. Equal values stay one value, so an iso object can stay iso. */
static struct matrix last_updates(struct job *job, const struct object *object,
                                  const struct type *type, const void *values)
{
    const struct pending *list = &object->pending;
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
    struct matrix c = object->stored;
    if (object->jumbled) {
        struct tuples tuples = matrix_tuples(job, &c);
        c = matrix_build(job, c, &tuples, NULL);
    }
    if (object->pending.count > object->pending.removals) {
        struct matrix updates = last_updates(job, object, c.type, object->pending.values);
        c = matrix_union(job, &c, &updates, (struct turned_op){0}, c.type);
    }
    if (object->pending.removals) {
        const struct type *flag = &built_in_types[TYPE_BOOL];
        struct matrix alive = last_updates(job, object, flag, object->pending.alive);
        struct matrix removed = matrix_masked(job, &alive, &(struct mask){alive, true});
        c = matrix_masked(job, &c, &(struct mask){matrix_pattern(&removed), true});
    }
    c = object_fitted(job, object, &c);
    fork_postpone();
    object_adopt(job, object, &c);
    fork_allow();
}

static GrB_Info finish(struct object *object)
{
    int64_t count = object->pending.count;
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
