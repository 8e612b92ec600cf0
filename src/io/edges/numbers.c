/* Ranking numeric ids. Ids that are dense enough are marked in a bitmap and ranked by counting
 * bits; sparse ones are sorted, a part at a time, and found in a hash table. Either way the
 * workspace is small beside the edges. */
#include "io/edges/ids.h"

#include "base/memory.h"
#include "base/random.h"
#include "runtime/cpu/primitives.h"

enum { LEAST_SORTED_PART = 1 << 20, FREE_BITMAP_WORDS = 1024, EDGES_PER_BITMAP_WORD = 4 };

struct ranked_word {
    _Atomic uint64_t bits;
    uint64_t rank;
};

struct rank_table {
    const weft_ids *ids;
    uint64_t *slots; /* 0, or a rank plus 1; at most half are filled */
    uint64_t last;
};

static uint64_t mark(const void *context, uint64_t id)
{
    struct ranked_word *word = &((struct ranked_word *)context)[id / 64];
    uint64_t bit = (uint64_t)1 << id % 64;
    if (!(word->bits & bit))
        word->bits |= bit;
    return id;
}

static uint64_t count_marks_below(const void *context, uint64_t id)
{
    const struct ranked_word *word = &((const struct ranked_word *)context)[id / 64];
    return word->rank + (uint64_t)__builtin_popcountll(word->bits & ~(UINT64_MAX << id % 64));
}

static GrB_Info rank_by_bitmap(weft_ids **made, const struct entry_list *list, int64_t word_count)
{
    struct ranked_word *words = memory_new_zeroed(bytes_for(word_count, sizeof *words));
    if (!words)
        return GrB_OUT_OF_MEMORY;
    entry_list_map(list, mark, words);
    int64_t count = 0;
    for (int64_t k = 0; k < word_count; k++) {
        words[k].rank = (uint64_t)count;
        count += __builtin_popcountll(words[k].bits);
    }
    weft_ids *ids = *made = ids_new(count, 0);
    for (int64_t k = 0; ids && k < word_count; k++) {
        uint64_t *key = &ids->keys[words[k].rank];
        for (uint64_t bits = words[k].bits; bits; bits &= bits - 1)
            *key++ = 64 * (uint64_t)k + (uint64_t)__builtin_ctzll(bits);
    }
    if (ids && ids->keys[count - 1] != (uint64_t)count - 1)
        entry_list_map(list, count_marks_below, words);
    memory_free(words);
    return ids ? GrB_SUCCESS : GrB_OUT_OF_MEMORY;
}

/* Replaces the ids with their union with those of some edges. */
static GrB_Info merge_part(weft_ids **ids, const struct entry_list *list, int64_t first,
                           int64_t edges, int bits)
{
    GrB_Info info = GrB_OUT_OF_MEMORY;
    int64_t known = *ids ? (*ids)->count : 0;
    int64_t count = known + 2 * edges;
    uint64_t *keys = memory_new(bytes_for(2 * count, sizeof *keys));
    if (!keys)
        return info;
    for (int64_t k = 0; k < known; k++)
        keys[k] = (*ids)->keys[k];
    for (int64_t k = 0; k < 2 * edges; k++)
        keys[known + k] = entry_list_index(list, (int)(k % 2), first + k / 2);
    struct sort_request request = {
        .keys = {keys, keys + count}, .count = count, .key_size = sizeof *keys, .end_bit = bits};
    TRY(host_sort(&request));

    uint64_t *sorted = request.keys[request.sorted];
    int64_t distinct = 1;
    for (int64_t k = 1; k < count; k++)
        if (sorted[k] != sorted[distinct - 1])
            sorted[distinct++] = sorted[k];
    memory_free(*ids);
    *ids = ids_new(distinct, 0);
    TRY(*ids ? GrB_SUCCESS : GrB_OUT_OF_MEMORY);
    memcpy((*ids)->keys, sorted, bytes_for(distinct, sizeof *keys));
done:
    memory_free(keys);
    return info;
}

/* The slot that holds an id, or else the empty one where it belongs. The table's address seeds the
 * hash, so that no file can be made to crowd it. */
static uint64_t *slot_of(const struct rank_table *table, uint64_t id)
{
    uint64_t place = random_at((uintptr_t)table->slots, id) & table->last;
    while (table->slots[place] && table->ids->keys[table->slots[place] - 1] != id)
        place = (place + 1) & table->last;
    return &table->slots[place];
}

static uint64_t look_up(const void *table, uint64_t id)
{
    return *slot_of(table, id) - 1;
}

static GrB_Info replace_by_ranks(const struct entry_list *list, const weft_ids *ids)
{
    int64_t size = power_of_two_above(2 * ids->count);
    struct rank_table table = {ids, memory_new_zeroed(bytes_for(size, sizeof *table.slots)),
                               (uint64_t)size - 1};
    if (!table.slots)
        return GrB_OUT_OF_MEMORY;
    for (int64_t rank = 0; rank < ids->count; rank++)
        *slot_of(&table, ids->keys[rank]) = (uint64_t)rank + 1;
    entry_list_map(list, look_up, &table);
    memory_free(table.slots);
    return GrB_SUCCESS;
}

static GrB_Info rank_by_sorting(weft_ids **ids, const struct entry_list *list, int bits)
{
    for (int64_t first = 0; first < list->count;) {
        int64_t part = larger(LEAST_SORTED_PART, *ids ? (*ids)->count / 2 : 0);
        part = smaller(part, list->count - first);
        CHECK(merge_part(ids, list, first, part, bits));
        first += part;
    }
    return replace_by_ranks(list, *ids);
}

GrB_Info rank_numbers(weft_ids **ids, const struct entry_list *list)
{
    if (list->count == 0)
        return (*ids = ids_new(0, 0)) ? GrB_SUCCESS : GrB_OUT_OF_MEMORY;
    uint64_t bound = entry_list_map(list, NULL, NULL) | 1;
    int64_t word_count = (int64_t)(bound / 64) + 1;
    if (word_count <= FREE_BITMAP_WORDS + list->count / EDGES_PER_BITMAP_WORD)
        return rank_by_bitmap(ids, list, word_count);
    return rank_by_sorting(ids, list, 64 - __builtin_clzll(bound));
}
