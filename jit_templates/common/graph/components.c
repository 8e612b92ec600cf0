/* Connected components by a union-find, whose cost does not grow with the length of paths.
 *
 * Two edges of each vertex are enough to find most of a giant component. In an undirected graph,
 * its vertices' other edges then need not be read (Sutton, Ben-Nun and Barak, 2018): one that leads
 * out of it is seen from its other end. All steps but two are over the vertices. */
#include "common/graph/components.h"

#include "common/graph/edges.h"
#include "common/graph/union_find.h"

enum { GIANT_SAMPLES = 15 };

GB_KERNEL(link_first_neighbours, struct component_arguments)
{
    const int64_t *starts = k->graph.starts;
    GB_EACH(v)
        k->parents[v] =
            (int32_t)least_of(v, starts[v] < starts[v + 1] ? k->graph.columns[starts[v]] : v);
}

GB_INLINE void link(int32_t *parents, int32_t a, int32_t b)
{
    if (READ_PARENT(parents + a) != READ_PARENT(parents + b))
        join(parents, a, b);
}

GB_KERNEL(link_last_neighbours, struct component_arguments)
{
    const int64_t *starts = k->graph.starts;
    GB_EACH(v) {
        if (starts[v] < starts[v + 1])
            link(k->parents, (int32_t)v, k->graph.columns[starts[v + 1] - 1]);
    }
}

GB_KERNEL(flatten_trees, struct component_arguments)
{
    GB_EACH(v)
        WRITE_PARENT(k->parents + v, root_of(k->parents, (int32_t)v));
}

/* Over one item: a majority vote among the ends of a few edges. */
GB_KERNEL(find_giant, struct component_arguments)
{
    GB_EACH(item) {
        for (int sample = 0, lead = 0; sample < GIANT_SAMPLES; sample++) {
            int64_t p = k->graph.entries / GIANT_SAMPLES * sample;
            int32_t root = k->parents[k->graph.columns[p]];
            if (lead == 0)
                k->giant[item] = root;
            lead += root == k->giant[item] ? 1 : -1;
        }
    }
}

/* Over the entries. */
GB_KERNEL(link_other_edges, struct component_arguments)
{
    const int32_t giant = *k->giant;
    EACH_EDGE(i, p, k->graph, READ_PARENT(k->parents + i) != giant)
        link(k->parents, i, k->graph.columns[p]);
}

GB_KERNEL(label_components, struct component_arguments)
{
    int64_t count = 0;
    GB_EACH(v) {
        k->labels[v] = root_of(k->parents, (int32_t)v);
        count += k->labels[v] == v;
    }
    add_lanes_to(k->count, count);
}
