/* What the CPU's two pushes share. */
#ifndef CPU_MULTIPLY_PUSHED_ROWS_H
#define CPU_MULTIPLY_PUSHED_ROWS_H

#include "common/multiply/products.h"
#include "cpu/prefetch.h"

enum { ROWS_AHEAD = 4 };

/* The rows that A selects lie far apart, and most are too short for the hardware to catch on. */
GB_INLINE void prefetch_rows(const struct operands *on, int64_t pa)
{
    if (pa + 2 * (int64_t)ROWS_AHEAD >= on->a.slots || on->b.layout & LAYOUT_HYPER)
        return;
    int64_t pb = on->b.starts[sparse_column(&on->a, pa + ROWS_AHEAD)];
    GB_PREFETCH(on->b.starts + sparse_column(&on->a, pa + 2 * (int64_t)ROWS_AHEAD));
    prefetch_column(&on->b, pb);
    prefetch_value(&on->b, pb);
}

#endif
