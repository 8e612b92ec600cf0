/* Ids that are names: a hash table numbers them as they are met, and one sort ranks them. */
#include "io/edges/ids.h"

#include "io/bytes.h"

#include <stdlib.h>

enum { LEAST_SLOTS = 1024 };

static const uint64_t number_bits = UINT32_MAX;

/* The table stays at most half full, and `keys` has room for that many names. */
static GrB_Info grow_slots(struct name_table *table)
{
    int64_t count = larger(LEAST_SLOTS, 2 * table->slot_count);
    if (count > (int64_t)number_bits)
        return fail(GrB_OUT_OF_MEMORY, "there are more than the limit of 2^30 different names");
    CHECK(reserve_bytes((void **)&table->met.keys, &table->key_capacity,
                        bytes_for(count / 2, sizeof(uint64_t))));
    uint64_t *slots = memory_new_zeroed(bytes_for(count, sizeof *slots));
    if (!slots)
        return GrB_OUT_OF_MEMORY;
    for (int64_t old = 0; old < table->slot_count; old++) {
        uint64_t place = table->slots[old] >> 32;
        while (table->slots[old] && slots[place & (uint64_t)(count - 1)])
            place++;
        slots[place & (uint64_t)(count - 1)] |= table->slots[old];
    }
    memory_free(table->slots);
    table->slots = slots;
    table->slot_count = count;
    return GrB_SUCCESS;
}

/* The name is copied to the end of the others first, and stays there only if it is new. */
GrB_Info name_table_add(struct name_table *table, struct span prefix, struct field name,
                        uint64_t *number)
{
    weft_ids *met = &table->met;
    if (2 * met->count >= table->slot_count)
        CHECK(grow_slots(table));
    CHECK(reserve_bytes((void **)&met->chars, &table->char_capacity,
                        met->char_count + span_length(prefix) + span_length(name.text) + 1));
    char *copy = met->chars + met->char_count;
    size_t length = span_length(prefix);
    if (length)
        memcpy(copy, prefix.at, length);
    length += copy_field(copy + length, name);
    copy[length] = '\0';

    uint64_t tag = hash_of_span((struct span){copy, copy + length}) & ~number_bits;
    for (uint64_t place = tag >> 32;; place++) {
        uint64_t *slot = &table->slots[place & (uint64_t)(table->slot_count - 1)];
        if (!*slot) {
            met->keys[met->count++] = met->char_count;
            met->char_count += length + 1;
            *slot = tag | (uint64_t)met->count;
        }
        *number = (*slot & number_bits) - 1;
        if ((*slot & ~number_bits) == tag && strcmp(ids_name(met, (int64_t)*number), copy) == 0)
            return GrB_SUCCESS;
    }
}

void name_table_free(struct name_table *table)
{
    memory_free(table->met.keys);
    memory_free(table->met.chars);
    memory_free(table->slots);
}

static int compare_names(const void *a, const void *b, void *met)
{
    return strcmp(ids_name(met, *(const int64_t *)a), ids_name(met, *(const int64_t *)b));
}

GrB_Info rank_names(weft_ids **made, const struct entry_list *list, const struct name_table *table)
{
    const weft_ids *met = &table->met;
    weft_ids *ids = *made = ids_new(met->count, met->char_count);
    uint64_t *ranks = ids ? memory_new(bytes_for(met->count, sizeof *ranks)) : NULL;
    if (!ranks)
        return GrB_OUT_OF_MEMORY;
    if (met->char_count)
        memcpy(ids->chars, met->chars, met->char_count);
    for (int64_t k = 0; k < ids->count; k++)
        ids->keys[k] = (uint64_t)k;
    qsort_r(ids->keys, (size_t)ids->count, sizeof *ids->keys, compare_names, (void *)met);
    for (int64_t k = 0; k < ids->count; k++) {
        ranks[ids->keys[k]] = (uint64_t)k;
        ids->keys[k] = met->keys[ids->keys[k]];
    }
    entry_list_renumber(list, ranks);
    memory_free(ranks);
    return GrB_SUCCESS;
}
