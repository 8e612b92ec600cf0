/* Strong components by one depth-first search (Tarjan, 1972), with one number for each vertex
 * (Pearce, 2016). While a vertex is open, that is the lowest rank that it is known to reach. Ranks
 * count up from 0, and components down from the last vertex, so the two never meet. */
#include "common/graph/components.h"

#include "common/kernel.h"

struct depth_first {
    int64_t depth;
    int64_t waiting; /* vertices that are off the path, but in the component of one that is on it */
    int32_t next_rank;
    int32_t next_group;
};

GB_INLINE void enter(const struct descent_arguments *k, struct depth_first *search, int32_t v)
{
    k->groups[v] = search->next_rank++;
    k->path[search->depth++] = (struct descent){k->graph.starts[v], v, k->groups[v]};
}

/* Returns a neighbour that has not been seen, or NO_VERTEX if there is none left. */
GB_INLINE int32_t advance(const struct descent_arguments *k, struct descent *at)
{
    int32_t lowest = k->groups[at->vertex];
    int64_t end = k->graph.starts[at->vertex + 1];
    int64_t p = at->next;
    for (int32_t rank; p < end && (rank = k->groups[k->graph.columns[p]]) != NO_VERTEX; p++)
        lowest = rank < lowest ? rank : lowest;
    k->groups[at->vertex] = lowest;
    at->next = p;
    return p < end ? k->graph.columns[p] : NO_VERTEX;
}

GB_INLINE void leave(const struct descent_arguments *k, struct depth_first *search)
{
    struct descent at = k->path[--search->depth];
    if (k->groups[at.vertex] < at.rank) {
        k->waiting[search->waiting++] = at.vertex;
        return;
    }
    while (search->waiting && k->groups[k->waiting[search->waiting - 1]] >= at.rank)
        k->groups[k->waiting[--search->waiting]] = search->next_group;
    k->groups[at.vertex] = search->next_group--;
    search->next_rank = at.rank;
}

/* Over the vertices, in one slice. */
GB_KERNEL(descend_depth_first, struct descent_arguments)
{
    struct depth_first search = {.next_group = (int32_t)k->graph.vertices - 1};
    GB_EACH(root) {
        if (k->groups[root] == NO_VERTEX)
            enter(k, &search, (int32_t)root);
        while (search.depth) {
            int32_t unseen = advance(k, &k->path[search.depth - 1]);
            if (unseen == NO_VERTEX)
                leave(k, &search);
            else
                enter(k, &search, unseen);
        }
    }
}
