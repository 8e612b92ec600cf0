/* What the CPU's two row accumulators share. Their steps run over the products, so that tasks are
 * of equal work: a task takes the rows whose first product is in its slice. */
#ifndef CPU_MULTIPLY_ROWS_H
#define CPU_MULTIPLY_ROWS_H

#include "common/multiply/rows.h"

#include "common/kernel.h"
#include "cpu/prefetch.h"

enum { PREFETCH_AHEAD = 4, LINE_ENTRIES = 16 };
enum { PREFETCH_LINES = 3 }; /* rows of 32 entries took a fifth longer with one */

GB_INLINE struct span rows_of_slice(const struct operands *on, const struct rows_arguments *k,
                                    struct slice slice)
{
    return (struct span){lower_bound(k->products, true, 0, on->a.row_count, slice.first),
                         lower_bound(k->products, true, 0, on->a.row_count, slice.end)};
}

GB_INLINE int64_t products_of(const struct rows_arguments *k, int64_t row)
{
    return k->products[row + 1] - k->products[row];
}

/* The row of B that A's slot selects. It also asks for the rows that come next. */
GB_INLINE struct span selected_row(const struct operands *on, int64_t pa, bool with_values)
{
    const struct view *b = &on->b;
    if (pa + 2 * PREFETCH_AHEAD < on->a.slots && !(b->layout & LAYOUT_HYPER)) {
        GB_PREFETCH(b->starts + sparse_column(&on->a, pa + 2 * PREFETCH_AHEAD));
        struct span ahead = stored_row(b, sparse_column(&on->a, pa + PREFETCH_AHEAD));
        for (int line = 0; line < PREFETCH_LINES; line++) {
            int64_t p = least_of(ahead.begin + (int64_t)line * LINE_ENTRIES, ahead.end);
            prefetch_column(b, p);
            if (with_values && GB_READS_B)
                prefetch_value(b, p);
        }
    }
    return find_row(b, sparse_column(&on->a, pa));
}

#endif
