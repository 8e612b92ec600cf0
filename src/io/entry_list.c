#include "io/entry_list.h"

#include "base/memory.h"
#include "base/thresholds.h"
#include "runtime/cpu/threads.h"

struct appending {
    const struct entry_list *list;
    const struct batch *batches;
};

static GrB_Info grow(void **array, size_t size, int64_t count, int64_t capacity)
{
    void *grown = memory_grow(*array, bytes_for(count, size), bytes_for(capacity, size));
    if (!grown)
        return GrB_OUT_OF_MEMORY;
    *array = grown;
    return GrB_SUCCESS;
}

GrB_Info entry_list_reserve(struct entry_list *list, int64_t capacity)
{
    if (capacity <= list->capacity)
        return GrB_SUCCESS;
    for (int axis = 0; axis < 2 && !list->values_only; axis++)
        CHECK(grow(&list->indices[axis], index_size(list), list->count, capacity));
    if (!list->pattern)
        CHECK(grow(&list->values, list->type->size, list->count, capacity));
    list->capacity = capacity;
    return GrB_SUCCESS;
}

GrB_Info entry_list_set_wide(struct entry_list *list, bool wide)
{
    struct entry_list after = {.wide = wide};
    for (int axis = 0; axis < 2 && list->wide != wide && list->capacity; axis++) {
        after.indices[axis] = memory_new(bytes_for(list->capacity, index_size(&after)));
        if (!after.indices[axis])
            return GrB_OUT_OF_MEMORY;
        for (int64_t k = 0; k < list->count; k++)
            entry_list_set_index(&after, axis, k, entry_list_index(list, axis, k));
        memory_free(list->indices[axis]);
        list->indices[axis] = after.indices[axis];
    }
    list->wide = wide;
    return GrB_SUCCESS;
}

static void append_batch(const void *context, int64_t task, int worker)
{
    (void)worker;
    const struct appending *appending = context;
    const struct entry_list list = *appending->list;
    const struct batch batch = appending->batches[task];
    size_t stride = entry_size(&list);
    size_t size = list.pattern ? 0 : list.type->size;
    for (int64_t k = 0; k < batch.count; k++) {
        const struct entry *entry = (const struct entry *)(batch.records + (size_t)k * stride);
        int64_t slot = list.count + batch.first + k;
        if (!list.values_only) {
            entry_list_set_index(&list, 0, slot, entry->indices[0]);
            entry_list_set_index(&list, 1, slot, entry->indices[1]);
        }
        if (size == sizeof(uint64_t))
            ((uint64_t *)list.values)[slot] = entry->value[0];
        else if (size)
            memcpy((char *)list.values + (size_t)slot * size, entry->value, size);
    }
}

GrB_Info entry_list_append(void *store, const struct harvest *harvest)
{
    struct entry_list *list = store;
    int64_t needed = list->count + harvest->count;
    if (needed > list->capacity)
        CHECK(entry_list_reserve(list, larger(needed, list->capacity + list->capacity / 2)));
    run_tasks(append_batch, &(struct appending){list, harvest->batches}, BATCHES,
              threads_for(harvest->count));
    list->count = needed;
    return GrB_SUCCESS;
}

void entry_list_free(struct entry_list *list)
{
    memory_free(list->indices[0]);
    memory_free(list->indices[1]);
    memory_free(list->values);
}

struct mapping {
    const struct entry_list *list;
    index_map *map;
    const void *context;
    _Atomic uint64_t all_bits;
};

static void map_slice(const void *context, int64_t slice, int worker)
{
    (void)worker;
    struct mapping *mapping = (struct mapping *)context;
    const struct entry_list list = *mapping->list;
    int64_t end = smaller(list.count, (slice + 1) * HOST_SLICE);
    uint64_t all_bits = 0;
    for (int axis = 0; axis < 2; axis++) {
        for (int64_t k = slice * HOST_SLICE; k < end; k++) {
            uint64_t index = entry_list_index(&list, axis, k);
            all_bits |= index;
            if (mapping->map)
                entry_list_set_index(&list, axis, k, mapping->map(mapping->context, index));
        }
    }
    mapping->all_bits |= all_bits;
}

uint64_t entry_list_map(const struct entry_list *list, index_map *map, const void *context)
{
    struct mapping mapping = {list, map, context, 0};
    run_tasks(map_slice, &mapping, divide_up(list->count, HOST_SLICE), threads_for(list->count));
    return mapping.all_bits;
}

static uint64_t look_up(const void *places, uint64_t index)
{
    return ((const uint64_t *)places)[index];
}

void entry_list_renumber(const struct entry_list *list, const uint64_t *places)
{
    entry_list_map(list, look_up, places);
}
