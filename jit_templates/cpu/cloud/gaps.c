/* The table of gaps on the CPU. Queries lie across the vectors and points are broadcast, so the
 * least over a leaf needs no shuffle. A task takes a few leaves of queries past part of the points.
 */
#ifdef __clang__
#pragma clang fp contract(fast)
#else
#pragma GCC optimize("fp-contract=fast")
#endif

#include "common/cloud/gaps.h"
#include "cpu/cloud/lanes.h"

/* Sums fill half of the registers. */
enum { POINTS_AT_ONCE = (VECTOR_BYTES == 64 ? 16 : 8) / VECTORS };

GB_INLINE struct lanes least_distances(const struct operands *on, const real *queries,
                                       const real *leaf, int64_t axes)
{
    struct lanes least;
    EACH_PART(v)
        least.parts[v] = everywhere(FAR);
    for (int first = 0; first < WIDTH; first += POINTS_AT_ONCE) {
        struct lanes sums[POINTS_AT_ONCE] = {0};
        for (int64_t axis = 0; axis < axes; axis++) {
            const reals *coordinates = (const reals *)(queries + axis * WIDTH);
            GB_UNROLL
            for (int p = 0; p < POINTS_AT_ONCE; p++) {
                EACH_PART(v)
                    sums[p].parts[v] +=
                        terms_of(on, coordinates[v] - leaf[axis * WIDTH + first + p]);
            }
        }
        GB_UNROLL
        for (int p = 0; p < POINTS_AT_ONCE; p++) {
            EACH_PART(v)
                least.parts[v] = (reals)chosen(sums[p].parts[v] < least.parts[v],
                                               (words)sums[p].parts[v], (words)least.parts[v]);
        }
    }
    return least;
}

/* Over the band's runs of PACKED_RUN queries, times the parts. */
GB_KERNEL(bound_leaves, struct gap_arguments)
{
    const struct search_sides *sides = &k->sides;
    int64_t axes = sides->cloud.dimension;
    GB_EACH(item) {
        int64_t first = sides->table.first_query + item / k->parts * PACKED_RUN;
        int64_t end = least_of(first + PACKED_RUN, k->end_query);
        struct gap_row rows[PACKED_RUN];
        for (int q = 0; q < PACKED_RUN; q++)
            rows[q] = gap_row_of(k, first + q);
        struct span leaves = leaves_searched(sides, first, end);
        int64_t share = (leaves.end - leaves.begin + k->parts - 1) / k->parts;
        int64_t begin = leaves.begin + item % k->parts * share;
        for (int64_t leaf = begin; leaf < least_of(begin + share, leaves.end); leaf++) {
            for (int64_t query = first; query < end; query += WIDTH) {
                struct lanes least =
                    least_distances(on, packed_at(&sides->query_tree, axes, query),
                                    packed_at(&sides->tree, axes, leaf * WIDTH), axes);
                for (int q = 0; q < WIDTH; q++)
                    put_gap(on, &rows[query - first + q], leaf, LANE(least, q), axes);
            }
        }
    }
}
