/* A union-find that any number of threads may use at once. Each item's parent is a lesser item of
 * its set, or at the root the item itself. So a set's root is its least item, in whatever order it
 * was joined. */
#ifndef COMMON_GRAPH_UNION_FIND_H
#define COMMON_GRAPH_UNION_FIND_H

#include "common/kernel.h"

#ifdef GB_CUDA
#define READ_PARENT(place) (*(const volatile int32_t *)(place))
#define WRITE_PARENT(place, item) (*(volatile int32_t *)(place) = (item))
#else
#define READ_PARENT(place) __atomic_load_n(place, __ATOMIC_RELAXED)
#define WRITE_PARENT(place, item) __atomic_store_n(place, item, __ATOMIC_RELAXED)
#endif

/* It halves the path as it goes. That never writes to a root, so it cannot undo a join. */
GB_INLINE int32_t root_of(int32_t *parents, int32_t item)
{
    for (;;) {
        int32_t parent = READ_PARENT(parents + item);
        int32_t grandparent = READ_PARENT(parents + parent);
        if (grandparent == parent)
            return parent;
        WRITE_PARENT(parents + item, grandparent);
        item = grandparent;
    }
}

GB_INLINE void join(int32_t *parents, int32_t a, int32_t b)
{
    for (;;) {
        a = root_of(parents, a);
        b = root_of(parents, b);
        uint32_t lesser = (uint32_t)least_of(a, b);
        uint32_t greater = (uint32_t)most_of(a, b);
        if (a == b || compare_and_swap(parents + greater, 4, greater, lesser) == greater)
            return;
    }
}

#endif
