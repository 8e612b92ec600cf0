/* Dot products of two long rows of like length, by merging them. The pieces are the shares of the
 * merge path: each task finds its own with a search, and steps through it without branching on
 * which row is ahead. A pair costs the sum of its lengths. */
#include "common/multiply/dot_pairs.h"

/* Over the pieces of the loose pairs. */
GB_KERNEL(dot_merge, struct dot_arguments)
{
    struct piece piece = piece_numbered(on, k, slice.first);
    if (!piece.merged)
        return;
    int64_t i = piece.i;
    int64_t j = piece.j;
    int64_t pa = piece.pair.a.begin;
    int64_t pb = piece.pair.b.begin;
    GB_DECLARE_SUM(cij);
    while (pa < piece.pair.a.end && pb < piece.pair.b.end) {
        int64_t ka = sparse_column(&on->a, pa);
        int64_t kb = sparse_column(&on->b, pb);
        if (ka == kb) {
            GB_DOT_MERGE(pa, pb);
            if (GB_SETTLED(cij, true))
                break;
        }
        /* By arithmetic on the signs: a compiler would turn comparisons back into branches. */
        pa += (int64_t)((uint64_t)(ka - kb - 1) >> 63);
        pb += (int64_t)((uint64_t)(kb - ka - 1) >> 63);
    }
    store_dot(on, k->partials, k->partial_exists, slice.first, cij, cij_exists);
}
