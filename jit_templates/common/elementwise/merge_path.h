/* Finding any place in the merged list of A's and B's entries by merge path: a search for the row,
 * then one along the diagonal. */
#ifndef COMMON_ELEMENTWISE_MERGE_PATH_H
#define COMMON_ELEMENTWISE_MERGE_PATH_H

#include "common/elementwise/merge.h"

#include "common/marks.h"

struct merger {
    int64_t row;
    struct span a; /* what is left of the row */
    struct span b;
    int64_t last_from_a; /* the column, or -1 */
};

GB_INLINE int64_t merged_start(const struct operands *on, int64_t row)
{
    return on->a.starts[row] + on->b.starts[row];
}

/* Moves to the row that holds a place. It is `row` or a later one, and is usually near. */
GB_INLINE void enter_row(const struct operands *on, struct merger *merger, int64_t row,
                         int64_t place, int64_t stride)
{
    for (; row + stride < on->a.row_count && merged_start(on, row + stride) <= place; stride *= 2)
        row += stride;
    for (stride /= 2; stride; stride /= 2)
        if (row + stride < on->a.row_count && merged_start(on, row + stride) <= place)
            row += stride;
    merger->row = row;
    merger->a = stored_row(&on->a, row);
    merger->b = stored_row(&on->b, row);
    merger->last_from_a = -1;
}

/* The merger is all zeros, or at an earlier place. */
GB_INLINE void seek(const struct operands *on, struct merger *merger, int64_t place)
{
    int64_t stride = merger->row ? 1 : (int64_t)1 << bit_length(on->a.row_count);
    enter_row(on, merger, merger->row, place, stride);
    struct span a = merger->a;
    struct span b = merger->b;
    int64_t diagonal = place - a.begin - b.begin;
    int64_t low = most_of(0, diagonal - (b.end - b.begin));
    int64_t high = least_of(diagonal, a.end - a.begin);
    while (low < high) {
        int64_t middle = (low + high) / 2;
        if (sparse_column(&on->a, a.begin + middle) <=
            sparse_column(&on->b, b.begin + diagonal - middle - 1))
            low = middle + 1;
        else
            high = middle;
    }
    if (low)
        merger->last_from_a = sparse_column(&on->a, a.begin + low - 1);
    merger->a.begin += low;
    merger->b.begin += diagonal - low;
}

#endif
