/* The last steps of algorithms on graphs: naming groups, rounding sums and listing a route. */
#include "common/graph/edges.h"

/* This and the next are over the vertices. */
GB_KERNEL(find_least_members, struct naming_arguments)
{
    GB_EACH(v)
        atomic_raise(&k->least[k->groups[v]], on->count - v);
}

GB_KERNEL(name_groups, struct naming_arguments)
{
    int64_t count = 0;
    GB_EACH(v) {
        int64_t name = on->count - k->least[k->groups[v]];
        count += name == v;
        if (k->names)
            k->names[v] = (int32_t)name;
        if (k->wide_names)
            k->wide_names[v] = name;
    }
    add_lanes_to(k->count, count);
}

GB_KERNEL(round_sums, struct exact_sums)
{
    GB_EACH(p) {
        struct exact_sum total = {0, 0};
        for (int64_t copy = 0; copy < k->copies; copy++) {
            total.whole += k->sums[copy * k->count + p].whole;
            total.fraction += k->sums[copy * k->count + p].fraction;
        }
        k->rounded[p] = (double)total.whole + (double)total.fraction / k->scale;
    }
}

GB_INLINE int64_t climb(const struct view *parents, const struct route_arguments *k)
{
    int64_t vertex = k->target;
    for (int64_t passed = 0;; passed++) {
        int64_t p = vertex >= 0 && vertex < parents->width ? find_entry(parents, 0, vertex) : -1;
        if (p < 0 || passed == k->longest)
            return passed ? -1 : 0;
        if (k->route)
            k->route[*k->length - 1 - passed] = vertex;
        int64_t parent = ((const int64_t *)parents->values)[parents->layout & LAYOUT_ISO ? 0 : p];
        if (parent == vertex)
            return passed + 1;
        vertex = parent;
    }
}

/* One item. A is a row with each vertex's parent, and a source is its own. */
GB_KERNEL(climb_parents, struct route_arguments)
{
    GB_EACH(item)
        *k->length = climb(&on->a, k);
}
