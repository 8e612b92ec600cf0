/* The arithmetic of closeness and betweenness, for the searches of both back ends. */
#ifndef COMMON_GRAPH_PATHS_H
#define COMMON_GRAPH_PATHS_H

#include "common/graph/edges.h"
#include "common/graph/searches.h"

#define GREATEST_DOUBLE 0x1.fffffffffffffp1023

GB_INLINE struct search_room room_of_team(struct search_room room, int64_t team)
{
    int64_t own = team * room.stride;
    struct search_room part = {room.distances + own, room.values + own, room.marks + own,
                               room.order + own,     room.levels + own, room.paths + own,
                               room.heap + own,      room.stride};
    return part;
}

GB_INLINE struct wave_room waves_of_team(const struct search_arguments *k, int64_t team)
{
    int64_t own = team * k->room.stride;
    struct wave_room part = {k->waves.seen + own, k->waves.arriving + own, k->waves.touched + own,
                             k->waves.offered + own, k->waves.frontier + own};
    return part;
}

/* The distance beyond an edge. A positive weight is never lost in rounding, for the edges of
 * shortest paths could then form a cycle. */
GB_INLINE double distance_past(double distance, double weight)
{
    double sum = distance + weight;
    return sum == distance && weight > 0 ? real_of(bits_of(sum) + 1) : sum;
}

struct distance_sums {
    int64_t reached; /* the source included */
    double total;
    double inverses;
};

GB_INLINE void add_level(struct distance_sums *sums, int64_t level, int32_t vertices)
{
    sums->reached += vertices;
    sums->total += vertices * (double)level;
    sums->inverses += vertices * (level ? 1 / (double)level : 0);
}

/* The inverse of the mean distance, times the share of the others that are reached (Wasserman and
 * Faust, 1994). */
GB_INLINE void put_closeness(const struct search_arguments *k, int64_t source,
                             struct distance_sums sums)
{
    double others = (double)(sums.reached - 1);
    k->measured[source] = true;
    k->closeness[source] =
        sums.total > 0 ? others / sums.total * (others / (double)(k->graph.vertices - 1)) : 0;
    k->harmonic[source] = sums.inverses;
}

GB_INLINE struct exact_sum exact_term(const struct search_arguments *k, double term)
{
    int64_t whole = (int64_t)term;
    struct exact_sum exact = {whole, nearest_whole((term - (double)whole) * k->exact.scale)};
    return exact;
}

#endif
