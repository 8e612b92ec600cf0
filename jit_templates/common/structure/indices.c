/* Checking a list of indices, putting it in order, and making it quick to search. */
#include "common/structure/region.h"

/* On the CPU, in vectors: whether all of a slice of a list is within bounds. */
GB_INLINE bool is_within_bounds(const struct index_arguments *k, struct slice slice, bool wide,
                                bool *falls)
{
    const void *list = k->indices.list;
    uint64_t strays = (uint64_t)index_at(list, wide, slice.first) >= (uint64_t)k->bound;
    uint64_t steps_down = 0;
    for (int64_t n = most_of(1, slice.first); n < slice.end; n++) {
        strays |= (uint64_t)index_at(list, wide, n) >= (uint64_t)k->bound;
        steps_down |= index_at(list, wide, n) <= index_at(list, wide, n - 1);
    }
    *falls = steps_down;
    return !strays;
}

/* Over the list: finds the first index out of bounds, counted from the end, and whether any fails
 * to rise. */
GB_KERNEL(inspect_indices, struct index_arguments)
{
    int64_t stray = 0;
    bool falls = false;
    if (GB_LANES == 1 && k->indices.list &&
        (k->indices.wide ? is_within_bounds(k, slice, true, &falls)
                         : is_within_bounds(k, slice, false, &falls)))
        slice.end = slice.first;
    GB_EACH(n) {
        int64_t index = nth_index(&k->indices, n);
        if ((uint64_t)index >= (uint64_t)k->bound)
            stray = most_of(stray, on->count - n);
        falls |= (n > 0) & (index <= nth_index(&k->indices, n - (n > 0)));
    }
    if (stray)
        atomic_raise(&k->findings[INDICES_STRAY], stray);
    if (lanes_max(falls) && GB_LANE == 0)
        atomic_raise(&k->findings[INDICES_NOT_RISING], 1);
}

/* Over the words of the marks: marks each index of a rising list. */
GB_KERNEL(tabulate_indices, struct index_arguments)
{
    const struct index_view *indices = &k->indices;
    int64_t n = 0;
    GB_EACH(word) {
        uint32_t bits = 0;
        n = gallop(indices->list, indices->wide, n, indices->count, word * 32);
        for (; n < indices->count && nth_index(indices, n) < word * 32 + 32; n++)
            bits |= mark_if(true, nth_index(indices, n));
        set_marks(k->marks, word, bits);
    }
}

/* Over the list, before it is sorted. */
GB_KERNEL(key_indices, struct index_arguments)
{
    GB_EACH(n) {
        k->keys[n] = nth_index(&k->indices, n);
        k->origins[n] = n;
    }
}

/* Over the sorted keys: marks the last of each run. */
GB_KERNEL(mark_last_repeats, struct index_arguments)
{
    GB_EACH_WORD(word) {
        uint32_t bits = 0;
        GB_EACH_BIT(n, word)
            bits |= mark_if(n + 1 == on->count || k->keys[n] != k->keys[n + 1], n);
        put_marks(k->marks, word, bits);
    }
}

/* Over the sorted keys. */
GB_KERNEL(compact_indices, struct index_arguments)
{
    GB_EACH_MARKED(n, q, k->marks) {
        k->kept_keys[q] = k->keys[n];
        k->kept_origins[q] = k->origins[n];
    }
}
