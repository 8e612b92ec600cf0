/* The list of a delta, and its index: two hash tables, by position and by row. */
#include "object/delta.h"

#include "base/memory.h"
#include "object/lookup.h"

#include <string.h>

enum {
    LEAST_STORED = 1 << 10, /* a merge into fewer entries takes about as long as a read */
    /* An indexed update takes about six entries' memory, so a delta stays under a tenth of it. */
    ENTRIES_PER_UPDATE = 64,
    ALWAYS_AFFORDABLE = 1 << 14,
    ANY_COLUMN = -1,
    NO_UPDATE = -1,
};

void delta_free(struct delta *delta)
{
    if (!delta->rows)
        return;
    void *arrays[] = {delta->rows,   delta->columns, delta->alive,
                      delta->values, delta->earlier, delta->tables};
    for (size_t k = 0; k < LENGTH(arrays); k++)
        memory_free(arrays[k]);
    *delta = (struct delta){0};
}

size_t delta_bytes(const struct object *object)
{
    const struct delta *delta = &object->delta;
    return bytes_for(delta->capacity, 2 * sizeof(int64_t) + 1 + object->stored.type->size) +
           bytes_for(delta->places, 5 * sizeof(int32_t) / 2);
}

static bool grow_array(void *address, size_t size, int64_t count, int64_t capacity)
{
    void **array = address;
    void *grown = memory_grow(*array, bytes_for(count, size), bytes_for(capacity, size));
    if (grown)
        *array = grown;
    return grown != NULL;
}

GrB_Info delta_reserve(struct object *object, int64_t more)
{
    struct delta *delta = &object->delta;
    int64_t count = delta->count;
    if (count + more <= delta->capacity)
        return GrB_SUCCESS;
    int64_t capacity = larger(larger(16, count + more), 2 * count);
    if (!grow_array(&delta->rows, sizeof *delta->rows, count, capacity) ||
        !grow_array(&delta->columns, sizeof *delta->columns, count, capacity) ||
        !grow_array(&delta->alive, sizeof *delta->alive, count, capacity) ||
        !grow_array(&delta->values, object->stored.type->size, count, capacity))
        return GrB_OUT_OF_MEMORY;
    delta->capacity = capacity;
    return GrB_SUCCESS;
}

void delta_append(struct object *object, int64_t row, int64_t column, const void *value)
{
    struct delta *delta = &object->delta;
    size_t size = object->stored.type->size;
    int64_t count = delta->count;
    delta->rows[count] = row;
    delta->columns[count] = column;
    delta->alive[count] = value != NULL;
    if (value)
        memcpy(delta->values + (size_t)count * size, value, size);
    else
        memset(delta->values + (size_t)count * size, 0, size);
    delta->removals += !value;
    delta->count = count + 1;
}

/* The place that has the last update of a position, or of a row, or else would have it. */
static int32_t *place_of(const struct delta *delta, int64_t row, int64_t column)
{
    int32_t *table = delta->tables + (column == ANY_COLUMN ? delta->places : 0);
    uint64_t hash = ((uint64_t)row * 0x9e3779b97f4a7c15U + (uint64_t)column) * 0xbf58476d1ce4e5b9U;
    for (uint64_t at = hash >> 32;; at++) {
        int32_t *place = &table[at & (uint64_t)(delta->places - 1)];
        if (*place == NO_UPDATE || (delta->rows[*place] == row &&
                                    (column == ANY_COLUMN || delta->columns[*place] == column)))
            return place;
    }
}

static const void *find_stored(const struct object *object, int64_t row, int64_t column)
{
    struct view view;
    int64_t p = view_at_home(&view, &object->stored) ? find_lone_entry(&view, row, column) : -1;
    return p < 0 ? NULL
                 : (char *)view.values + (object->stored.iso ? 0 : (size_t)p * view.value_size);
}

const void *delta_find(const struct object *object, int64_t row, int64_t column)
{
    const struct delta *delta = &object->delta;
    int64_t update = delta->indexed ? *place_of(delta, row, column) : NO_UPDATE;
    if (update == NO_UPDATE)
        return find_stored(object, row, column);
    return delta->alive[update] ? delta->values + bytes_for(update, object->stored.type->size)
                                : NULL;
}

int64_t delta_next_in_row(const struct delta *delta, int64_t row, int64_t update)
{
    if (!delta->indexed)
        return NO_UPDATE;
    update = update == NO_UPDATE ? *place_of(delta, row, ANY_COLUMN) : delta->earlier[update];
    while (update != NO_UPDATE && *place_of(delta, row, delta->columns[update]) != update)
        update = delta->earlier[update];
    return update;
}

/* Counting searches the stored matrix for each position, so it waits until it is asked for. */
int64_t delta_entries(const struct object *object)
{
    struct delta *delta = (struct delta *)&object->delta;
    fork_postpone();
    for (; delta->counted < delta->indexed; delta->counted++) {
        int64_t update = delta->counted;
        int64_t before = delta->earlier[delta->places / 2 + update];
        bool was_there = before == NO_UPDATE ? find_stored(object, delta->rows[update],
                                                           delta->columns[update]) != NULL
                                             : delta->alive[before];
        delta->gained += delta->alive[update] - was_there;
    }
    fork_allow();
    return object->stored.entries + delta->gained;
}

/* The tables are at most half full. When they grow, they are filled again from the list. */
static GrB_Info make_room_in_index(struct delta *delta)
{
    if (2 * delta->count <= delta->places)
        return GrB_SUCCESS;
    int64_t places = power_of_two_above(larger(64, 2 * delta->count));
    int32_t *tables = memory_new(bytes_for(2 * places, sizeof *tables));
    int32_t *earlier = tables ? memory_new(bytes_for(places, sizeof *earlier)) : NULL;
    if (!earlier) {
        memory_free(tables);
        return GrB_OUT_OF_MEMORY;
    }
    struct delta before = *delta;
    fork_postpone();
    delta->tables = memset(tables, NO_UPDATE, bytes_for(2 * places, sizeof *tables));
    delta->earlier = earlier;
    delta->places = places;
    delta->indexed = 0;
    fork_allow();
    memory_free(before.tables);
    memory_free(before.earlier);
    return GrB_SUCCESS;
}

static GrB_Info index_updates(struct delta *delta)
{
    if (delta->indexed == delta->count)
        return GrB_SUCCESS;
    CHECK(make_room_in_index(delta));
    fork_postpone();
    for (; delta->indexed < delta->count; delta->indexed++) {
        int64_t update = delta->indexed;
        int32_t *of_row = place_of(delta, delta->rows[update], ANY_COLUMN);
        int32_t *of_position = place_of(delta, delta->rows[update], delta->columns[update]);
        delta->earlier[update] = *of_row;
        delta->earlier[delta->places / 2 + update] = *of_position;
        *of_row = *of_position = (int32_t)update;
    }
    fork_allow();
    return GrB_SUCCESS;
}

static bool is_affordable(const struct object *object)
{
    int64_t most = larger(ALWAYS_AFFORDABLE, object->stored.slots / ENTRIES_PER_UPDATE);
    return object->delta.count <= smaller(most, INT32_MAX / 4);
}

bool delta_suits(const struct object *object)
{
    return !object->producer && !object->jumbled && !object->loan &&
           !matrix_is_dense(&object->stored) && object->stored.slots >= LEAST_STORED &&
           is_affordable(object);
}

GrB_Info delta_open(struct object *object)
{
    work_lock_take(&object->finishing);
    GrB_Info info = index_updates(&object->delta);
    if (info != GrB_SUCCESS)
        delta_close(object);
    return info;
}

bool delta_open_if_cheap(struct object *object, int64_t cost)
{
    struct delta *delta = &object->delta;
    struct view view;
    if (delta->count == 0)
        return false;
    work_lock_take(&object->finishing);
    bool is_cheap =
        delta->count > 0 && delta_suits(object) && view_at_home(&view, &object->stored) &&
        (delta->lost = saturating_sum(delta->lost, cost)) < view.slots + view.row_count &&
        index_updates(delta) == GrB_SUCCESS;
    if (!is_cheap) {
        error_clear();
        delta_close(object);
    }
    return is_cheap;
}

void delta_close(struct object *object)
{
    work_lock_give(&object->finishing);
}
