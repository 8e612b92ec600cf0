/* Closeness without weights, as cpu/graph/waves.c finds it: a block makes 64 searches at once. */
#include "cuda/graph/rows.cuh"

struct wave_counts {
    int32_t offered;
    int32_t touched;
    int32_t gains[WAVE_SEARCHES];
};

GB_INLINE void make_offers(const struct search_arguments *k, const struct wave_room *room,
                           struct wave_counts *counts, int32_t width)
{
    EACH_OF_LIST(q, 0, width) {
        const struct wave wave = room->frontier[q];
        EACH_OF_ROW(p, k->graph, wave.vertex) {
            int32_t u = k->graph.columns[p];
            unsigned long long fresh = wave.searches & ~room->seen[u];
            if (fresh && atomicOr((unsigned long long *)&room->arriving[u], fresh) == 0)
                room->offered[atomicAdd(&counts->offered, 1)] = u;
        }
    }
}

/* Lane n counts the gains of the searches n and n + 32. */
GB_INLINE void take_offers(const struct wave_room *room, struct wave_counts *counts, int32_t width)
{
    int32_t gains[2] = {0, 0};
    for (int32_t q = (int)threadIdx.x; q - GB_LANE < width; q += SEARCH_THREADS) {
        uint64_t fresh = 0;
        if (q < width) {
            int32_t u = room->offered[q];
            fresh = room->arriving[u];
            if (room->seen[u] == 0)
                room->touched[atomicAdd(&counts->touched, 1)] = u;
            room->arriving[u] = 0;
            room->seen[u] |= fresh;
            room->frontier[q] = {fresh, u};
        }
        GB_UNROLL
        for (int s = 0; s < WAVE_SEARCHES; s++) {
            int gain = count_bits(join_lane_bits(fresh >> s & 1));
            gains[s / GB_LANES] += s % GB_LANES == GB_LANE ? gain : 0;
        }
    }
    for (int half = 0; half < 2; half++)
        if (gains[half])
            atomicAdd(&counts->gains[half * GB_LANES + GB_LANE], gains[half]);
}

/* Over the sources, in slices of at most WAVE_SEARCHES. Thread s keeps the sums of search s. */
GB_BLOCK_KERNEL(spread_waves, struct search_arguments, SEARCH_THREADS)
{
    __shared__ struct wave_counts counts;
    const struct wave_room room = waves_of_team(k, slice.index);
    const int s = (int)threadIdx.x;
    const bool has_search = slice.first + s < slice.end;
    const int64_t source = has_search ? k->sources[k->first + slice.first + s] : 0;
    struct distance_sums sums = {0, 0, 0};
    if (has_search) {
        room.arriving[room.offered[s] = (int32_t)source] = 1UL << s;
        counts.gains[s] = 0;
    }
    if (s == 0)
        counts.touched = 0;
    __syncthreads();
    for (int32_t level = 0, width = (int32_t)(slice.end - slice.first); width > 0; level++) {
        take_offers(&room, &counts, width);
        if (s == 0)
            counts.offered = 0;
        __syncthreads();
        if (has_search) {
            add_level(&sums, level, counts.gains[s]);
            counts.gains[s] = 0;
        }
        make_offers(k, &room, &counts, width);
        __syncthreads();
        width = counts.offered;
        __syncthreads();
    }
    if (has_search)
        put_closeness(k, source, sums);
    for (int32_t q = s; q < counts.touched; q += SEARCH_THREADS)
        room.seen[room.touched[q]] = 0;
}
