/* A warp's choice among a node's children, its list of the best candidates, and its sort of a row.
 */
#ifndef CUDA_CLOUD_ROWS_CUH
#define CUDA_CLOUD_ROWS_CUH

constexpr int SLOTS = HELD ? HELD / GB_LANES : 1;

/* A node on the path of a search. The gap of a child that has been seen is NaN. */
struct visit {
    real gap;
    int32_t lowest;
};

GB_INLINE struct visit visit_of(struct lanes gaps, const int32_t *lowest, uint32_t children)
{
    return {children >> GB_LANE & 1 ? gaps.own : (real)NAN, __ldg(lowest + GB_LANE)};
}

/* Closes and returns a child whose gap is about the least of those that matter, or else -1. The
 * child's number rides in its gap's last bits. */
GB_INLINE int take_nearest(struct visit *visit, const struct goal *goal, bool)
{
    bool matters = (visit->gap <= goal->reach) &
                   (!(visit->gap >= goal->tie) | (visit->lowest < goal->last.index));
    int32_t leading = (int32_t)(bits_of(visit->gap) >> (8 * REAL_BYTES - 32));
    int32_t tag = matters ? (leading & -WIDTH) | GB_LANE : INT32_MAX;
    int32_t least = least_in_warp(tag);
    visit->gap = tag == least ? (real)NAN : visit->gap;
    return least == INT32_MAX ? -1 : least & (WIDTH - 1);
}

/* In order, SLOTS to a lane, and ending in the last lane's last slot: those before the first hold a
 * key that nothing beats. */
struct best {
    struct entry slots[SLOTS];
    struct entry last;
    bool is_empty;
};

GB_INLINE struct entry entry_in_lane(struct entry entry, int lane)
{
    shuffle_value(&entry, &entry, lane, GB_ALL_LANES);
    return entry;
}

GB_INLINE void clear_best(const struct operands *, struct best *best, int wanted)
{
    GB_UNROLL
    for (int s = 0; s < SLOTS; s++)
        best->slots[s] = entry_of(GB_LANE * SLOTS + s < HELD - wanted ? -FAR : FAR, NO_INDEX);
    best->last = entry_of(FAR, NO_INDEX);
    best->is_empty = true;
}

GB_INLINE struct entry last_of_best(const struct operands *, const struct best *best)
{
    return best->last;
}

/* The steps of a bitonic network that stay within a warp, with an entry in each lane. Every
 * exchange puts the lesser first: a merge starts with mirror images, and goes on with halves. */
GB_INLINE struct entry exchanged(struct entry own, int partner, int step, bool by_index)
{
    struct entry other = entry_in_lane(own, GB_LANE ^ partner);
    return comes_before(other, own, by_index) == !(GB_LANE & step) ? other : own;
}

GB_INLINE struct entry halves_in_order(struct entry own, int first_step, bool by_index)
{
    GB_UNROLL
    for (int step = first_step; step; step /= 2)
        own = exchanged(own, step, step, by_index);
    return own;
}

GB_INLINE struct entry sorted_over_lanes(struct entry own, bool by_index)
{
    GB_UNROLL
    for (int half = 1; half < GB_LANES; half *= 2)
        own = halves_in_order(exchanged(own, 2 * half - 1, half, by_index), half / 2, by_index);
    return own;
}

GB_INLINE void insert_in_best(struct best *best, struct entry entry)
{
    struct entry from_below = entry_in_lane(best->slots[SLOTS - 1], GB_LANE - 1);
    GB_UNROLL
    for (int s = SLOTS - 1; s >= 0; s--) {
        struct entry before = s ? best->slots[s ? s - 1 : 0] : from_below;
        bool moves_up = (s || GB_LANE) & comes_before(entry, before, false);
        bool changes = comes_before(entry, best->slots[s], false);
        struct entry arrival = moves_up ? before : entry;
        best->slots[s] = changes ? arrival : best->slots[s];
    }
}

/* The first leaf offers the most, so it is sorted in one go. An entry that has been overtaken since
 * the offer falls off the end, which costs less than checking. */
GB_INLINE void offer_to_best(const struct operands *, struct best *best, const struct lanes *keys,
                             const int32_t *indices, uint32_t offered, int wanted)
{
    struct entry own = entry_of(FAR, NO_INDEX);
    EACH_LANE(lane, offered)
        own = entry_of(keys->own, __ldg(indices + lane));
    if (SLOTS == 1 && best->is_empty) {
        int place = GB_LANE - (HELD - wanted);
        own = entry_in_lane(sorted_over_lanes(own, false), place);
        if (place >= 0)
            best->slots[0] = own;
    } else {
        for (; offered; offered &= offered - 1)
            insert_in_best(best, entry_in_lane(own, lowest_bit(offered)));
    }
    best->last = entry_in_lane(best->slots[SLOTS - 1], GB_LANES - 1);
    best->is_empty = false;
}

/* Returns how many there are. */
GB_INLINE int store_best(const struct operands *, const struct best *best, struct row row,
                         int wanted)
{
    int count = 0;
    GB_UNROLL
    for (int s = 0; s < SLOTS; s++) {
        bool exists = best->slots[s].index != NO_INDEX;
        if (exists)
            put_entry(row, GB_LANE * SLOTS + s - (HELD - wanted), best->slots[s]);
        count += count_bits(join_lane_bits(exists));
    }
    return count;
}

/* An entry's place is the number of entries that come before it. */
template <int EACH, bool BY_INDEX> GB_INLINE void sort_by_counting(struct row row, int count)
{
    struct entry own[EACH];
    uint32_t places[EACH] = {};
    GB_UNROLL
    for (int s = 0; s < EACH; s++)
        own[s] = entry_at(row, min(s * GB_LANES + GB_LANE, count - 1));
#pragma unroll 4
    for (int at = 0; at < count; at++) {
        struct entry other = entry_at(row, at);
        GB_UNROLL
        for (int s = 0; s < EACH; s++)
            places[s] += BY_INDEX ? (uint32_t)(other.index - own[s].index) >> 31
                                  : comes_before(other, own[s], false);
    }
    sync_lanes();
    GB_UNROLL
    for (int s = 0; s < EACH; s++)
        if (s * GB_LANES + GB_LANE < count)
            put_entry(row, places[s], own[s]);
}

/* One of the network's steps between entries that are a warp or more apart. */
GB_INLINE void exchange_in_row(struct row row, uint32_t count, uint32_t partner, uint32_t step,
                               bool by_index)
{
    for (uint32_t pair = 0, first; (first = 2 * pair - (pair & (step - 1))) < count;
         pair += GB_LANES) {
        uint32_t a = first + GB_LANE;
        uint32_t b = a ^ partner;
        if (b < count && comes_before(entry_at(row, b), entry_at(row, a), by_index))
            swap_entries(row, a, b);
    }
    sync_lanes();
}

/* Since the lesser always goes first, the row needs no padding. */
GB_INLINE void sort_by_network(struct row row, uint32_t count, bool by_index)
{
    for (uint32_t half = GB_LANES / 2; half < count; half *= 2) {
        for (uint32_t step = half; step >= GB_LANES; step /= 2)
            exchange_in_row(row, count, step == half ? 2 * half - 1 : step, step, by_index);
        for (uint32_t first = 0; first < count; first += GB_LANES) {
            uint32_t at = first + GB_LANE;
            struct entry own = at < count ? entry_at(row, at) : entry_of(FAR, NO_INDEX);
            own = half < GB_LANES ? sorted_over_lanes(own, by_index)
                                  : halves_in_order(own, GB_LANES / 2, by_index);
            if (at < count)
                put_entry(row, at, own);
        }
        sync_lanes();
    }
}

template <int EACH> GB_INLINE void sort_short_row(struct row row, int count, bool by_index)
{
    if (by_index)
        sort_by_counting<EACH, true>(row, count);
    else
        sort_by_counting<EACH, false>(row, count);
}

GB_INLINE void sort_row(struct row row, int64_t count, bool by_index)
{
    sync_lanes();
    if (count < 2)
        return;
    if (HELD)
        sort_short_row<SLOTS>(row, (int)count, by_index);
    else if (count <= 2 * GB_LANES)
        sort_short_row<2>(row, (int)count, by_index);
    else if (count <= 4 * GB_LANES)
        sort_short_row<4>(row, (int)count, by_index);
    else
        sort_by_network(row, (uint32_t)count, by_index);
    sync_lanes();
}

#endif
