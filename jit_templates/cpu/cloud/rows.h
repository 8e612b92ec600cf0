/* A CPU's choice among a node's children, its list of the best candidates, and its sort of a row.
 * None branches on a comparison of few entries, which no CPU can predict. */
#ifndef CPU_CLOUD_ROWS_H
#define CPU_CLOUD_ROWS_H

enum { COUNTED_ENTRIES = 6 * PER_VECTOR };

#define HELD_VECTORS (HELD / PER_VECTOR)

/* A node on the path of a search. */
struct visit {
    struct lanes gaps;
    const int32_t *lowest;
    uint32_t open; /* the children that are yet to be seen */
};

GB_INLINE struct visit visit_of(struct lanes gaps, const int32_t *lowest, uint32_t children)
{
    return (struct visit){gaps, lowest, children};
}

/* A child whose gap is about the least. Its number rides in the gap's last bits. */
GB_INLINE int nearest_open(const struct visit *visit)
{
    words least = (words){0} + MOST_BITS;
    EACH_PART(v) {
        words tagged = ((words)visit->gaps.parts[v] & -WIDTH) | (counting_up() + v * PER_VECTOR);
        least = chosen(spread_mask(visit->open, v), v ? lesser(least, tagged) : tagged, least);
    }
    return (int)(least_word(least) & (WIDTH - 1));
}

/* Closes and returns the nearest child that matters, or else -1. If the goal is already close, any
 * such child will do, which is quicker to find. */
GB_INLINE int take_nearest(struct visit *visit, const struct goal *goal, bool is_close)
{
    visit->open &= lanes_at_most(&visit->gaps, goal->reach);
    while (visit->open) {
        bool has_choice = !is_close && visit->open & (visit->open - 1);
        int child = has_choice ? nearest_open(visit) : lowest_bit(visit->open);
        visit->open &= ~(1U << child);
        if (!(lane_value(&visit->gaps, child) >= goal->tie) ||
            visit->lowest[child] < goal->last.index)
            return child;
    }
    return -1;
}

/* In order, and ending at the last lane: those before the first hold a key that nothing beats. */
struct best {
    words keys[HOST_MOST_HELD / PER_VECTOR];
    words indices[HOST_MOST_HELD / PER_VECTOR];
};

GB_INLINE void clear_best(GB_UNUSED const struct operands *on, struct best *best, int wanted)
{
    for (int v = 0; v < HELD_VECTORS; v++) {
        best->keys[v] = (counting_up() + v * PER_VECTOR < HELD - wanted) | bits_of(FAR);
        best->indices[v] = (words){0} + NO_INDEX;
    }
}

GB_INLINE struct entry last_of_best(GB_UNUSED const struct operands *on, const struct best *best)
{
    int v = HELD ? HELD_VECTORS - 1 : 0;
    return entry_of(real_of(best->keys[v][PER_VECTOR - 1]),
                    (int32_t)best->indices[v][PER_VECTOR - 1]);
}

/* All ones where the entry comes before the lane's. A lower index counts as a hair off the key. */
GB_INLINE words beats(real_bits key, real_bits index, words keys, words indices)
{
    return key + (index < indices) < keys;
}

/* The keys never wait for the indices. Nor, without a tie, do the indices need comparing. */
GB_INLINE void insert_in_best(GB_UNUSED const struct operands *on, struct best *best, real_bits key,
                              real_bits index, bool has_tie)
{
    words one_up = counting_up() + (PER_VECTOR - 1);
    words own_keys = (words){0} - 1;
    words own_indices = {0};
    GB_UNROLL
    for (int v = 0; v < HELD_VECTORS; v++) {
        words keys = shuffled(own_keys, best->keys[v], one_up);
        words indices = shuffled(own_indices, best->indices[v], one_up);
        own_keys = best->keys[v];
        own_indices = best->indices[v];
        words moves_up = has_tie ? beats(key, index, keys, indices) : key < keys;
        words changes = has_tie ? beats(key, index, own_keys, own_indices) : key < own_keys;
        best->indices[v] =
            chosen(changes, chosen(moves_up, indices, (words){0} + index), own_indices);
        best->keys[v] = lesser(own_keys, chosen(key < keys, keys, (words){0} + key));
    }
}

GB_INLINE void offer_to_best(const struct operands *on, struct best *best, const struct lanes *keys,
                             const int32_t *indices, uint32_t offered, GB_UNUSED int wanted)
{
    EACH_LANE(lane, offered) {
        real_bits key = bits_of(lane_value(keys, (int)lane));
        words ties = {0};
        for (int v = 0; v < HELD_VECTORS; v++)
            ties |= best->keys[v] == key;
        if (holds_anywhere(ties))
            insert_in_best(on, best, key, indices[lane], true);
        else
            insert_in_best(on, best, key, indices[lane], false);
    }
}

/* Returns how many there are. */
GB_INLINE int store_best(GB_UNUSED const struct operands *on, const struct best *best,
                         struct row row, int wanted)
{
    real_bits keys[HOST_MOST_HELD];
    real_bits indices[HOST_MOST_HELD];
    for (int v = 0; v < HELD_VECTORS; v++) {
        ((words *)keys)[v] = best->keys[v];
        ((words *)indices)[v] = best->indices[v];
    }
    int count = 0;
    for (int at = HELD - wanted; at < HELD && indices[at] != NO_INDEX; at++)
        put_entry(row, count++, entry_of(real_of(keys[at]), (int32_t)indices[at]));
    return count;
}

/* An entry's place is the number of entries that come before it. */
GB_INLINE void sort_by_counting(struct row row, int count, bool by_index)
{
    real_bits keys[COUNTED_ENTRIES];
    real_bits indices[COUNTED_ENTRIES];
    real_bits places[COUNTED_ENTRIES];
    for (int at = 0; at < count; at++) {
        keys[at] = bits_of(row.keys[at]);
        indices[at] = row.indices[at];
    }
    for (int first = 0; first < count; first += 2 * PER_VECTOR) {
        const words *own_keys = (const words *)(keys + first);
        const words *own_indices = (const words *)(indices + first);
        words counts[2] = {{0}, {0}};
        for (int at = 0; at < count; at++) {
            GB_UNROLL
            for (int v = 0; v < 2; v++)
                counts[v] -= by_index ? indices[at] < own_indices[v]
                                      : beats(keys[at], indices[at], own_keys[v], own_indices[v]);
        }
        memcpy(places + first, counts, sizeof counts);
    }
    for (int at = 0; at < count; at++)
        put_entry(row, places[at], entry_of(real_of(keys[at]), (int32_t)indices[at]));
}

/* Moves an entry from a scrambled place to its final one, with those before it on its left. */
GB_INLINE int64_t partition(struct row row, struct span part, bool by_index)
{
    uint64_t lot = (uint64_t)(part.begin * 31 + part.end) * 0x9e3779b97f4a7c15U >> 32;
    int64_t last = part.end - 1;
    swap_entries(row, part.begin + (int64_t)(lot * (uint64_t)(part.end - part.begin) >> 32), last);
    struct entry pivot = entry_at(row, last);
    int64_t split = part.begin;
    for (int64_t at = part.begin; at < last; at++) {
        bool before = comes_before(entry_at(row, at), pivot, by_index);
        swap_entries(row, at, split);
        split += before;
    }
    swap_entries(row, split, last);
    return split;
}

/* Quicksort down to parts that can be counted. The longer part waits, so few ever do. */
GB_UNUSED static void sort_row(struct row row, int64_t count, bool by_index)
{
    struct span waiting[32];
    waiting[0] = (struct span){0, count};
    for (int depth = 1; depth > 0;) {
        struct span part = waiting[--depth];
        while (part.end - part.begin > COUNTED_ENTRIES) {
            int64_t split = partition(row, part, by_index);
            struct span left = {part.begin, split};
            struct span right = {split + 1, part.end};
            bool left_is_longer = split - part.begin > part.end - split;
            waiting[depth++] = left_is_longer ? left : right;
            part = left_is_longer ? right : left;
        }
        struct row few = {row.keys + part.begin, row.indices + part.begin};
        if (by_index)
            sort_by_counting(few, (int)(part.end - part.begin), true);
        else
            sort_by_counting(few, (int)(part.end - part.begin), false);
    }
}

#endif
