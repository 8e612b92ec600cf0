/* The arithmetic of closeness and betweenness, for the searches of both back ends. */
#ifndef COMMON_GRAPH_PATHS_H
#define COMMON_GRAPH_PATHS_H

#include "common/graph_edges.h"
#include "common/graph_searches.h"

#define GREATEST_DOUBLE 0x1.fffffffffffffp1023

GB_INLINE struct search_room room_of_team(struct search_room room, int64_t team)
{
    int64_t own = team * room.stride;
    struct search_room part = {room.distances + own, room.values + own, room.marks + own,
                               room.order + own,     room.levels + own, room.paths + own,
                               room.heap + own,      room.stride};
    return part;
}

/* The distance beyond an edge. A positive weight is never lost in rounding, for the edges of
 * shortest paths could then form a cycle. */
GB_INLINE double distance_past(double distance, double weight)
{
    double sum = distance + weight;
    return sum == distance && weight > 0 ? real_of(bits_of(sum) + 1) : sum;
}

/* The inverse of the mean distance, times the share of the others that are reached (Wasserman and
 * Faust, 1994). */
GB_INLINE double closeness_of(const struct adjacency *graph, int64_t reached, double total)
{
    double others = (double)(reached - 1);
    return total > 0 ? others / total * (others / (double)(graph->vertices - 1)) : 0;
}

GB_INLINE struct exact_sum exact_term(const struct search_arguments *k, double term)
{
    int64_t whole = (int64_t)term;
    struct exact_sum exact = {whole, (int64_t)((term - (double)whole) * k->exact.scale + 0.5)};
    return exact;
}

#endif
