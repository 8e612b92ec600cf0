/* Filling the table of gaps, which measures every query against every point of its cloud.
 *
 * Only the least distance to each leaf is kept, and only as a bound: the search measures again the
 * few leaves that it enters. So these sums, unlike all others, may be fused. */
#ifndef COMMON_CLOUD_GAPS_H
#define COMMON_CLOUD_GAPS_H

#include "common/cloud/points.h"

GB_INLINE struct span leaves_of(struct span rows)
{
    struct span leaves = {rows.begin / WIDTH, (rows.end + WIDTH - 1) / WIDTH};
    if (rows.begin == rows.end)
        leaves.end = leaves.begin;
    return leaves;
}

/* The leaves that any of the queries first .. end - 1 searches, and perhaps some between. */
GB_INLINE struct span leaves_searched(const struct search_sides *sides, int64_t first, int64_t end)
{
    struct span rows = {cloud_span(&sides->cloud, cloud_of(&sides->queries, first, 0)).begin,
                        cloud_span(&sides->cloud, cloud_of(&sides->queries, end - 1, 0)).end};
    return leaves_of(rows);
}

/* Where a query's gaps go, by leaf, and for which leaves. */
struct gap_row {
    real *gaps;
    int32_t first;
    int32_t end;
};

GB_INLINE struct gap_row gap_row_of(const struct gap_arguments *k, int64_t query)
{
    const struct gap_table *table = &k->sides.table;
    struct gap_row row = {NULL, 0, 0};
    if (query >= k->end_query)
        return row;
    struct span leaves = leaves_searched(&k->sides, query, query + 1);
    row.gaps = (real *)table->gaps + (query - table->first_query) * table->width - leaves.begin;
    row.first = (int32_t)leaves.begin;
    row.end = (int32_t)leaves.end;
    return row;
}

/* A fused sum and a plain one each stray from the true sum by less than an epsilon for each axis,
 * and by less than the least normal number through underflow. */
GB_INLINE void put_gap(const struct operands *on, const struct gap_row *row, int64_t leaf,
                       real least, int64_t axes)
{
    if (!IS_MANHATTAN) {
        real share = 1 - (real)(2 * axes + 4) * REAL_EPSILON;
        least = (least < REAL_MAX ? least : REAL_MAX) * share - REAL_MIN;
    }
    if (row->first <= leaf && leaf < row->end)
        row->gaps[leaf] = least > 0 ? least : 0;
}

#endif
