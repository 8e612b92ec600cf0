/* Queues the dot products that dot_search deferred: a counting sort by the longer row, with the
 * pairs whose row has too few partners to be worth holding at the end. Their order within a group
 * varies from run to run, but no result depends on it. */
#include "common/multiply/dot_pairs.h"

/* Over the rows of A and then of B. */
GB_KERNEL(size_dot_groups, struct dot_arguments)
{
    GB_EACH(owner)
        k->group_starts[owner] = k->tallies[owner] >= k->least_group ? k->tallies[owner] : 0;
}

/* Over the mask's slots. */
GB_KERNEL(queue_dots, struct dot_arguments)
{
    struct walk walk = {0};
    int64_t merged = 0;
    GB_EACH(p) {
        int64_t j = walk_to(&on->mask, &walk, p);
        struct pair pair = pair_at(on, walk.i, j);
        if (is_direct(k, &pair))
            continue;
        int64_t owner = owner_of(on, &pair);
        struct deferred_dot dot = {p, (uint32_t)pair.a_row, (uint32_t)pair.b_row};
        if (may_be_held(k, &pair) && k->group_starts[owner + 1] > k->group_starts[owner]) {
            struct deferred_dot *place =
                &k->queue[k->group_starts[owner + 1] - atomic_increase(&k->tallies[owner], -1)];
            *place = dot;
            if (GB_LANES == 1) /* or a CPU's next atomic would wait for the group's next line */
                GB_PREFETCH(place + 64 / sizeof *place);
        } else {
            int64_t loose = atomic_increase(&k->totals[DOT_LOOSE], 1);
            k->queue[k->held + loose] = dot;
            k->piece_starts[loose] = (shorter_length(&pair) + k->loose_piece - 1) / k->loose_piece;
            merged += is_merged(k, &pair);
        }
    }
    merged = lanes_total(merged);
    if (GB_LANE == 0 && merged)
        atomic_increase(&k->totals[DOT_MERGED], merged);
}
