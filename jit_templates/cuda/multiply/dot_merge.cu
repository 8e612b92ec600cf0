/* Dot products of two long rows of like length, by merge path (Odeh, Green and others, 2012). A
 * warp stages a tile of each row in shared memory, skipping what cannot match. Each lane searches
 * its diagonal for an equal share of the merged tiles, and walks that without branching. A pair
 * costs the sum of its lengths, and a very long one is spread over many warps. */
#include "common/multiply/dot_pairs.h"

typedef chosen_type<GB_CONSTANT(DOT_WIDE_COLUMNS), uint64_t, uint32_t> column_type;

constexpr int TILE = 1024 / sizeof(column_type);
constexpr column_type PAST_THE_END = ~(column_type)0;

/* Returns the length staged. The rest of the tile, and one place more, is filled with PAST_THE_END.
 */
GB_INLINE int stage(column_type *tile, const struct view *view, struct span rest)
{
    int length = (int)least_of(length_of(rest), TILE);
    GB_UNROLL
    for (int n = 0; n < TILE / GB_LANES; n++) {
        int at = n * GB_LANES + GB_LANE;
        tile[at] = at < length ? (column_type)sparse_column(view, rest.begin + at) : PAST_THE_END;
    }
    if (GB_LANE == 0)
        tile[TILE] = PAST_THE_END;
    return length;
}

/* How many of a tile's columns are at most `limit`: two rounds of a search by the whole warp. */
GB_INLINE int count_up_to(const column_type *tile, column_type limit)
{
    constexpr int STRIDE = TILE / GB_LANES;
    int whole =
        STRIDE * __popc(__ballot_sync(GB_ALL_LANES, tile[(GB_LANE + 1) * STRIDE - 1] <= limit));
    bool within = GB_LANE < STRIDE && whole < TILE && tile[whole + GB_LANE] <= limit;
    return whole + __popc(__ballot_sync(GB_ALL_LANES, within));
}

/* How many of the first `diagonal` merged columns come from A, which goes first on a tie. */
GB_INLINE int merge_path(const column_type *a, int a_length, const column_type *b, int b_length,
                         int diagonal)
{
    int low = max(0, diagonal - b_length);
    int high = min(diagonal, a_length);
    while (low < high) {
        int middle = (low + high) / 2;
        bool from_a = a[middle] <= b[diagonal - middle - 1];
        low = from_a ? middle + 1 : low;
        high = from_a ? high : middle;
    }
    return low;
}

/* Over the pieces of the loose pairs, one to a warp. */
GB_KERNEL(dot_merge, struct dot_arguments)
{
    __shared__ column_type tiles[WARP_KERNEL_THREADS / GB_LANES][2][TILE + 1];
    column_type *a = tiles[GB_WARP][0];
    column_type *b = tiles[GB_WARP][1];
    struct piece piece = piece_numbered(on, k, slice.first);
    if (!piece.merged)
        return;
    struct span rest_a = piece.pair.a;
    struct span rest_b = piece.pair.b;
    int64_t i = piece.i;
    int64_t j = piece.j;

    GB_DECLARE_SUM(cij);
    while (length_of(rest_a) > 0 && length_of(rest_b) > 0) {
        int a_length = stage(a, &on->a, rest_a);
        int b_length = stage(b, &on->b, rest_b);
        __syncwarp();
        /* Columns past the lesser of the tiles' last ones may yet match in the next tile. */
        column_type limit = min(a[a_length - 1], b[b_length - 1]);
        a_length = count_up_to(a, limit);
        b_length = count_up_to(b, limit);

        /* An odd share spreads the lanes over the banks. A match is seen by the lane that takes A's
         * column, since B's twin is next, so none is lost between two lanes. */
        int merged = a_length && b_length ? a_length + b_length : 0;
        int share = (merged + GB_LANES - 1) / GB_LANES | 1;
        int diagonal = min(GB_LANE * share, merged);
        int steps = min(share, merged - diagonal);
        int at_a = merge_path(a, a_length, b, b_length, diagonal);
        int at_b = diagonal - at_a;
        column_type next_a = a[at_a];
        column_type next_b = b[at_b];
        for (int step = 0; step < steps; step++) {
            if (next_a == next_b)
                GB_DOT_MERGE(rest_a.begin + at_a, rest_b.begin + at_b);
            bool take_a = next_a <= next_b;
            at_a += take_a;
            at_b += !take_a;
            column_type next = *(take_a ? a + at_a : b + at_b);
            next_a = take_a ? next : next_a;
            next_b = take_a ? next_b : next;
        }
        rest_a.begin += a_length;
        rest_b.begin += b_length;
        __syncwarp();
        if (GB_TEAM_SETTLED(cij, cij_exists, GB_LANES))
            break;
    }
    GB_SUM_LANES(cij, cij_exists, GB_LANES);
    if (GB_LANE == 0)
        store_dot(on, k->partials, k->partial_exists, slice.first, cij, cij_exists);
}
