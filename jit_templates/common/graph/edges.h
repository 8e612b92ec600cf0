/* Visiting a graph's edges, and adding to what other threads add to. */
#ifndef COMMON_GRAPH_EDGES_H
#define COMMON_GRAPH_EDGES_H

#include "common/graph/graph.h"
#include "common/kernel.h"

/* In a launch over the entries, visits each slot p of the slice whose row i meets a condition. */
#if GB_LANES > 1
#define EACH_EDGE(i, p, graph, condition) \
    if (struct walk walk_ = {}; true)     \
        GB_EACH(p)                        \
            if (int32_t i = walk_to_row(&(graph), &walk_, p); condition)

GB_INLINE int32_t walk_to_row(const struct adjacency *graph, struct walk *walk, int64_t p)
{
    walk_starts_to(graph->starts, graph->vertices, walk, p);
    return (int32_t)walk->k;
}
#else
#define EACH_EDGE(i, p, graph, condition)                                                    \
    for (int32_t i = row_of_slot(&(graph), slice.first); (graph).starts[i] < slice.end; i++) \
        if (condition)                                                                       \
            for (int64_t p = most_of((graph).starts[i], slice.first),                        \
                         end_ = least_of((graph).starts[i + 1], slice.end);                  \
                 p < end_; p++)
#endif

GB_INLINE int32_t row_of_slot(const struct adjacency *graph, int64_t p)
{
    return (int32_t)lower_bound(graph->starts, true, 1, graph->vertices, p + 1) - 1;
}

GB_INLINE double weight_at(const struct adjacency *graph, int64_t p)
{
    return graph->weights ? graph->weights[p] : 1;
}

/* Returns the sum from before. */
GB_INLINE int64_t add_to(const struct operands *on, int64_t *sum, int64_t term)
{
    if (!on->alone)
        return atomic_increase(sum, term);
    *sum += term;
    return *sum - term;
}

/* Adds up the terms of a slice's lanes, each of which must call it. */
GB_INLINE void add_lanes_to(int64_t *sum, int64_t term)
{
    term = lanes_total(term);
    if (GB_LANE == 0 && term)
        atomic_increase(sum, term);
}

/* Terms that come in runs for one place cost an atomic for each run. It starts as all zeros. */
struct running_sum {
    int64_t *place;
    int64_t sum;
};

GB_INLINE void end_run(const struct operands *on, const struct running_sum *run)
{
    if (run->sum)
        add_to(on, run->place, run->sum);
}

GB_INLINE void add_in_run(const struct operands *on, struct running_sum *run, int64_t *place,
                          int64_t term)
{
    if (place != run->place) {
        end_run(on, run);
        run->place = place;
        run->sum = 0;
    }
    run->sum += term;
}

GB_INLINE int64_t bits_of(double real)
{
    int64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

GB_INLINE double real_of(int64_t bits)
{
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

/* Of a number that is not negative. */
GB_INLINE int64_t nearest_whole(double real)
{
    double raised = real + 0.5;
    return (int64_t)raised;
}

/* A permutation of the 32-bit numbers that looks random. */
GB_INLINE uint32_t scrambled(uint32_t bits)
{
    bits = (bits ^ bits >> 16) * 0x9e3779b1U;
    bits = (bits ^ bits >> 15) * 0x85ebca6bU;
    return bits ^ bits >> 16;
}

#endif
