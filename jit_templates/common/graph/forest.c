/* A minimum spanning forest, by Boruvka's method: in each round every tree takes the lightest edge
 * that leaves it, so their number at least halves. Of edges with one weight, that with the least
 * ends counts as the lightest. So no cycle can form, and there is just one result. */
#include "common/graph/components.h"

#include "common/graph/edges.h"
#include "common/graph/union_find.h"

#define ALL_BUT_SIGN 0x7fffffffffffffffL
#define SIGN ((uint64_t)1 << 63)
#define NO_EDGE (-ALL_BUT_SIGN)

/* Doubles are in the order of their bits, but for the sign. */
GB_INLINE int64_t lightness_of(double weight)
{
    int64_t bits = bits_of(weight);
    return bits < 0 ? bits & ALL_BUT_SIGN : -bits;
}

GB_INLINE double weight_of(int64_t lightness)
{
    return real_of(lightness > 0 ? lightness | ~ALL_BUT_SIGN : -lightness);
}

GB_INLINE void put_edge(const struct forest_arguments *k, int64_t v, int32_t i, int32_t j,
                        double weight)
{
    k->rows[2 * v] = k->columns[2 * v + 1] = i;
    k->columns[2 * v] = k->rows[2 * v + 1] = j;
    k->weights[2 * v] = k->weights[2 * v + 1] = weight;
}

/* Over the vertices. */
GB_KERNEL(plant_trees, struct forest_arguments)
{
    GB_EACH(v) {
        k->parents[v] = (int32_t)v;
        put_edge(k, v, (int32_t)v, (int32_t)v, 0);
        if (k->roots) {
            k->roots[v] = (int32_t)v;
            k->lightest[v] = k->earliest[v] = NO_EDGE;
        }
    }
}

/* This and the next two are over the entries, in the same slices. */
GB_KERNEL(list_edges, struct forest_arguments)
{
    EACH_EDGE(i, p, k->graph, true) {
        int32_t j = k->graph.columns[p];
        struct forest_edge edge = {lightness_of(weight_at(&k->graph, p)),
                                   {i < j ? i : j, i < j ? j : i}};
        k->edges[p] = edge;
    }
    k->lengths[slice.index] = slice.end - slice.first;
}

/* It also drops the edges that have come to lie within a tree. */
GB_KERNEL(find_lightest, struct forest_arguments)
{
    struct forest_edge *edges = k->edges + slice.first;
    const int64_t length = k->lengths[slice.index];
    int64_t kept = 0;
    for (int64_t at = GB_LANE; at - GB_LANE < length; at += GB_LANES) {
        struct forest_edge edge = edges[at < length ? at : at - GB_LANE];
        int32_t a = k->roots[edge.ends[0]];
        int32_t b = k->roots[edge.ends[1]];
        bool stays = at < length && a != b;
        uint32_t staying = join_lane_bits(stays);
        if (stays) {
            edges[kept + count_bits(staying & ((1U << GB_LANE) - 1))] = edge;
            atomic_raise(&k->lightest[a], edge.lightness);
            atomic_raise(&k->lightest[b], edge.lightness);
        }
        kept += count_bits(staying);
    }
    if (GB_LANE == 0)
        k->lengths[slice.index] = kept;
}

GB_KERNEL(break_ties, struct forest_arguments)
{
    slice.end = slice.first + k->lengths[slice.index];
    GB_EACH(p) {
        struct forest_edge edge = k->edges[p];
        for (int end = 0; end < 2; end++)
            if (k->lightest[k->roots[edge.ends[end]]] == edge.lightness)
                atomic_raise(&k->earliest[k->roots[edge.ends[end]]],
                             -((int64_t)edge.ends[0] << 32 | edge.ends[1]));
    }
}

/* The last two are over the vertices. Of two trees that choose one edge, the lesser root stays. */
GB_KERNEL(join_trees, struct forest_arguments)
{
    int64_t joins = 0;
    GB_EACH(v) {
        if (k->roots[v] != v || k->earliest[v] == NO_EDGE)
            continue;
        int32_t i = (int32_t)(-k->earliest[v] >> 32);
        int32_t j = (int32_t)-k->earliest[v];
        int32_t other = k->roots[k->roots[i] == v ? j : i];
        if (k->earliest[other] == k->earliest[v] && v < other)
            continue;
        k->parents[v] = other;
        put_edge(k, v, i, j, weight_of(k->lightest[v]));
        joins++;
    }
    add_lanes_to(k->joins, joins);
}

GB_KERNEL(find_roots, struct forest_arguments)
{
    GB_EACH(v) {
        k->roots[v] = root_of(k->parents, k->roots[v]);
        if (k->roots[v] == v)
            k->lightest[v] = k->earliest[v] = NO_EDGE;
    }
}

/* Kruskal's method gives the same forest, if edges of one weight stay in the order of their ends.
 * This is over the entries, and the next takes them in one slice once they are sorted. */
GB_KERNEL(key_edges, struct forest_arguments)
{
    EACH_EDGE(i, p, k->graph, true) {
        k->keys[p] = (uint64_t)-lightness_of(weight_at(&k->graph, p)) ^ SIGN;
        k->ends[p][0] = (int32_t)i;
        k->ends[p][1] = k->graph.columns[p];
    }
}

GB_KERNEL(take_edges_in_order, struct forest_arguments)
{
    GB_EACH(p) {
        int32_t a = root_of(k->parents, k->ends[p][0]);
        int32_t b = root_of(k->parents, k->ends[p][1]);
        if (a == b)
            continue;
        k->parents[most_of(a, b)] = (int32_t)least_of(a, b);
        put_edge(k, most_of(a, b), k->ends[p][0], k->ends[p][1],
                 weight_of(-(int64_t)(k->keys[p] ^ SIGN)));
    }
}
