/* Strong components, by spreading labels both ways (Alabandi, Sands, Biros and Burtscher, 2023).
 *
 * Each vertex learns the greatest label among those that reach it, and among those that it reaches.
 * If the two are equal, it is in the component of that label's vertex. Otherwise its component
 * shares both labels, so the next round stays within the parts that agree in both.
 *
 * Labels are in random order, so each round splits even a long chain into many parts. A vertex also
 * learns what its label's vertex has learnt, so a label crosses a chain in about log n steps. */
#include "common/graph/components.h"

#include "common/graph/edges.h"

constexpr int VERTEX_BITS = 31;
constexpr int64_t FINISHED = -1; /* the part of a vertex whose component is known */

GB_INLINE int32_t vertex_of(int64_t label)
{
    return (int32_t)(label & ((1L << VERTEX_BITS) - 1));
}

GB_INLINE void offer_label(const struct spreading_arguments *k, int64_t *held, int64_t label)
{
    if (label > *(volatile int64_t *)held) {
        atomic_raise(held, label);
        atomic_raise(k->latest, k->step);
    }
}

/* Over the vertices. At step 0 it puts them all in one part. */
GB_KERNEL(split_parts, struct spreading_arguments)
{
    GB_EACH(v) {
        if (k->step == 0) {
            k->parts[v] = 0;
        } else if (k->parts[v] == FINISHED) {
            continue;
        } else if (k->from[v] == k->to[v]) {
            k->groups[v] = vertex_of(k->from[v]);
            k->parts[v] = FINISHED;
            continue;
        } else {
            k->parts[v] = (int64_t)vertex_of(k->from[v]) << VERTEX_BITS | vertex_of(k->to[v]);
        }
        k->from[v] = k->to[v] = (int64_t)scrambled((uint32_t)v) << VERTEX_BITS | v;
        atomic_raise(k->latest, k->step);
    }
}

/* Over the entries. */
GB_KERNEL(spread_labels, struct spreading_arguments)
{
    EACH_EDGE(i, p, k->graph, k->parts[i] != FINISHED) {
        int32_t j = k->graph.columns[p];
        if (k->parts[j] == k->parts[i]) {
            offer_label(k, &k->from[j], k->from[i]);
            offer_label(k, &k->to[i], k->to[j]);
        }
    }
}

/* Over the vertices. */
GB_KERNEL(pass_labels_on, struct spreading_arguments)
{
    GB_EACH(v) {
        if (k->parts[v] != FINISHED) {
            k->from[v] = k->from[vertex_of(k->from[v])];
            k->to[v] = k->to[vertex_of(k->to[v])];
        }
    }
}
