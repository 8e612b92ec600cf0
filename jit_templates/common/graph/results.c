/* The last steps of algorithms on graphs: naming groups, and rounding sums. */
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
