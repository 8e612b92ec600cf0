/* Dot products by binary search of the shorter row in the longer: for short or lopsided pairs. One
 * lane takes a short pair, and a warp a piece of a long one. A pair costs its shorter length times
 * the log of the longer. */
#include "common/multiply/dot_pairs.h"

enum { PREFETCH_AHEAD = 8 };

/* Leaves the sum with the team's first lane. */
GB_INLINE bool search_pair(const struct operands *on, void *result, const struct pair *pair,
                           int64_t i, int64_t j, int lanes)
{
    bool in_a = a_is_longer(pair);
    struct span probes = in_a ? pair->b : pair->a;
    struct span sought = in_a ? pair->a : pair->b;
    const void *probe_columns = in_a ? on->b.columns : on->a.columns;
    const void *sought_columns = in_a ? on->a.columns : on->b.columns;
    bool probes_wide = in_a ? is_wide(&on->b) : is_wide(&on->a);
    bool sought_wide = in_a ? is_wide(&on->a) : is_wide(&on->b);
    GB_DECLARE_SUM(cij);
    for (int64_t p = probes.begin + GB_LANE % lanes; p < probes.end; p += lanes) {
        int64_t inner = index_at(probe_columns, probes_wide, p);
        int64_t found = nearest_slot(sought_columns, sought_wide, sought, inner);
        if (index_at(sought_columns, sought_wide, found) != inner)
            continue;
        GB_DOT_MERGE(in_a ? found : p, in_a ? p : found);
        if (GB_SETTLED(cij, true))
            break;
    }
    GB_SUM_LANES(cij, cij_exists, lanes);
    if (cij_exists)
        GB_COPY(result, cij);
    return cij_exists;
}

/* The mask's columns lead to rows of B at random, so a CPU asks for those ahead, in two stages. */
GB_INLINE void prefetch_rows(const struct operands *on, int64_t p)
{
    if (GB_LANES > 1 || p + 2 * PREFETCH_AHEAD >= on->count || on->b.layout & LAYOUT_HYPER)
        return;
    GB_PREFETCH(on->b.starts + sparse_column(&on->mask, p + 2 * PREFETCH_AHEAD));
    int64_t begin = on->b.starts[sparse_column(&on->mask, p + PREFETCH_AHEAD)];
    const char *columns = (const char *)on->b.columns + begin * (is_wide(&on->b) ? 8 : 4);
    GB_PREFETCH(columns);
    GB_PREFETCH(columns + 64);
}

/* Over the mask's slots. A deferred pair is presumed to have an entry until its step says not. */
GB_KERNEL(dot_search, struct dot_arguments)
{
    struct walk walk = {0};
    int64_t deferred = 0;
    int64_t steps = 0;
    GB_DECLARE(z, cij);
    GB_EACH(p) {
        prefetch_rows(on, p);
        int64_t j = walk_to(&on->mask, &walk, p);
        struct pair pair = pair_at(on, walk.i, j);
        if (is_direct(k, &pair)) {
            bool cij_exists = search_pair(on, cij, &pair, walk.i, j, 1);
            store_dot(on, on->c.values, on->c.present, p, cij, cij_exists);
        } else {
            deferred++;
            steps += shorter_length(&pair);
            on->c.present[p] = true;
            if (may_be_held(k, &pair))
                atomic_increase(&k->tallies[owner_of(on, &pair)], 1);
        }
    }
    deferred = lanes_total(deferred);
    steps = lanes_total(steps);
    if (GB_LANE == 0 && deferred) {
        atomic_increase(&k->totals[DOT_DEFERRED], deferred);
        atomic_increase(&k->totals[DOT_DEFERRED_STEPS], steps);
    }
}

/* Over the pieces of the loose pairs, one to a slice. */
GB_KERNEL(dot_search_long, struct dot_arguments)
{
    struct piece piece = piece_numbered(on, k, slice.first);
    if (piece.merged)
        return;
    GB_DECLARE(z, cij);
    bool cij_exists = search_pair(on, cij, &piece.pair, piece.i, piece.j, GB_LANES);
    if (GB_LANE == 0)
        store_dot(on, k->partials, k->partial_exists, slice.first, cij, cij_exists);
}

/* Over the loose pairs. */
GB_KERNEL(fold_dot_pieces, struct dot_arguments)
{
    GB_EACH(loose) {
        GB_DECLARE_SUM(cij);
        for (int64_t piece = k->piece_starts[loose]; piece < k->piece_starts[loose + 1]; piece++)
            if (k->partial_exists[piece])
                GB_ACCUMULATE(cij, cij_exists, GB_AT(z, k->partials, piece));
        store_dot(on, on->c.values, on->c.present, k->queue[k->held + loose].slot, cij, cij_exists);
    }
}
