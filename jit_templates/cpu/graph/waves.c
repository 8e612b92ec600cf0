/* Closeness without weights, by 64 breadth-first searches at once, each a bit of a word (Then and
 * others, 2014). Where paths are short, most searches reach a vertex at one of a few levels, and
 * they share the reading of its row. */
#include "common/graph/paths.h"

/* Returns how many vertices are offered searches. */
GB_INLINE int64_t make_offers(const struct adjacency *graph, const struct wave_room *room,
                              int64_t width)
{
    int64_t offered = 0;
    for (int64_t q = 0; q < width; q++) {
        const struct wave wave = room->frontier[q];
        for (int64_t p = graph->starts[wave.vertex], end = graph->starts[wave.vertex + 1]; p < end;
             p++) {
            int32_t u = room->offered[offered] = graph->columns[p];
            offered += room->arriving[u] == 0;
            room->arriving[u] |= wave.searches;
        }
    }
    return offered;
}

/* Makes the next frontier, and returns its width. It counts what each search gains. */
GB_INLINE int64_t take_offers(const struct wave_room *room, int64_t offered, int64_t *touched,
                              int32_t *gains)
{
    int64_t width = 0;
    for (int64_t q = 0; q < offered; q++) {
        int32_t u = room->touched[*touched] = room->offered[q];
        uint64_t fresh = room->arriving[u] & ~room->seen[u];
        *touched += room->seen[u] == 0;
        room->arriving[u] = 0;
        room->seen[u] |= fresh;
        room->frontier[width] = (struct wave){fresh, u};
        width += fresh != 0;
    }
    for (int64_t q = 0; q < width; q++)
        for (uint64_t rest = room->frontier[q].searches; rest; rest &= rest - 1)
            gains[__builtin_ctzll(rest)]++;
    return width;
}

/* Over the sources, in slices of at most WAVE_SEARCHES. */
GB_KERNEL(spread_waves, struct search_arguments)
{
    const struct wave_room room = waves_of_team(k, slice.worker);
    const int64_t *sources = k->sources + k->first + slice.first;
    const int64_t count = slice.end - slice.first;
    struct distance_sums sums[WAVE_SEARCHES] = {{0}};
    int32_t gains[WAVE_SEARCHES] = {0};
    int64_t touched = 0;
    for (int64_t s = 0; s < count; s++)
        room.arriving[room.offered[s] = (int32_t)sources[s]] = (uint64_t)1 << s;
    for (int64_t level = 0, offered = count; offered > 0; level++) {
        offered = make_offers(&k->graph, &room, take_offers(&room, offered, &touched, gains));
        for (int64_t s = 0; s < count; s++) {
            add_level(&sums[s], level, gains[s]);
            gains[s] = 0;
        }
    }
    for (int64_t s = 0; s < count; s++)
        put_closeness(k, sources[s], sums[s]);
    while (touched)
        room.seen[room.touched[--touched]] = 0;
}
