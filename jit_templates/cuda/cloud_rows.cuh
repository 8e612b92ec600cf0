/* A warp's list of the best candidates, and its sort of a row. */
#ifndef CUDA_CLOUD_ROWS_CUH
#define CUDA_CLOUD_ROWS_CUH

constexpr int SLOTS = HELD ? HELD / GB_LANES : 1;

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

/* A bitonic sort of an entry from each lane. */
GB_INLINE struct entry sorted_over_lanes(struct entry own)
{
    GB_UNROLL
    for (int size = 2; size <= GB_LANES; size *= 2) {
        GB_UNROLL
        for (int step = size / 2; step; step /= 2) {
            struct entry other = entry_in_lane(own, GB_LANE ^ (step == size / 2 ? size - 1 : step));
            if (comes_before(other, own, false) == !(GB_LANE & step))
                own = other;
        }
    }
    return own;
}

GB_INLINE void insert_in_best(struct best *best, struct entry entry)
{
    struct entry from_below = entry_in_lane(best->slots[SLOTS - 1], GB_LANE - 1);
    GB_UNROLL
    for (int s = SLOTS - 1; s >= 0; s--) {
        struct entry before = s ? best->slots[s ? s - 1 : 0] : from_below;
        if (comes_before(entry, best->slots[s], false))
            best->slots[s] = (s || GB_LANE) && comes_before(entry, before, false) ? before : entry;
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
        own = entry_in_lane(sorted_over_lanes(own), place);
        if (place >= 0)
            best->slots[0] = own;
    } else {
        for (; offered; offered &= offered - 1)
            insert_in_best(best, entry_in_lane(own, first_lane(offered)));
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
    int places[EACH] = {};
    GB_UNROLL
    for (int s = 0; s < EACH; s++)
        own[s] = entry_at(row, min(s * GB_LANES + GB_LANE, count - 1));
#pragma unroll 4
    for (int at = 0; at < count; at++) {
        struct entry other = entry_at(row, at);
        GB_UNROLL
        for (int s = 0; s < EACH; s++)
            places[s] += comes_before(other, own[s], BY_INDEX);
    }
    sync_lanes();
    GB_UNROLL
    for (int s = 0; s < EACH; s++)
        if (s * GB_LANES + GB_LANE < count)
            put_entry(row, places[s], own[s]);
}

/* A bitonic network whose every exchange puts the lesser first, so it needs no padding. */
GB_INLINE void sort_by_network(struct row row, uint32_t count, bool by_index)
{
    for (uint32_t half = 1; half < count; half *= 2) {
        for (uint32_t step = half; step; step /= 2) {
            for (uint32_t pair = GB_LANE, a; (a = 2 * pair - (pair & (step - 1))) < count;
                 pair += GB_LANES) {
                uint32_t b = a ^ (step == half ? 2 * half - 1 : step);
                if (b < count && comes_before(entry_at(row, b), entry_at(row, a), by_index))
                    swap_entries(row, a, b);
            }
            sync_lanes();
        }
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
    else if (count <= 5 * GB_LANES)
        sort_short_row<5>(row, (int)count, by_index);
    else
        sort_by_network(row, (uint32_t)count, by_index);
    sync_lanes();
}

#endif
