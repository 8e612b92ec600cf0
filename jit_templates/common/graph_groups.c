/* Naming each group of vertices by its least member. Both steps are over the vertices. */
#include "common/graph_edges.h"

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
