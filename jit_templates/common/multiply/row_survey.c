/* Over sparse A's stored rows: surveys and bins the rows of A * B, and clears C's counts. Linear in
 * A's entries. */
#include "common/multiply/rows.h"

#include "common/kernel.h"

GB_INLINE enum row_bin bin_for(const struct rows_arguments *k, int64_t products, int64_t span)
{
    if (products == 0)
        return BIN_EMPTY;
    bool fits_table = products <= k->hash_products;
    int64_t spread = span <= k->cached_span ? k->cached_spread : k->spread;
    if (span / products < (fits_table ? spread : k->unfit_spread)) {
        if (products > ROW_LONG_PRODUCTS)
            return span > ROW_NARROW_SPAN ? BIN_BITMAP_HUGE_WIDE : BIN_BITMAP_HUGE_NARROW;
        if (products > ROW_SHORT_PRODUCTS)
            return span > ROW_NARROW_SPAN ? BIN_BITMAP_LONG_WIDE : BIN_BITMAP_LONG_NARROW;
        return span > ROW_NARROW_SPAN ? BIN_BITMAP_SHORT_WIDE : BIN_BITMAP_SHORT_NARROW;
    }
    if (!fits_table)
        return BIN_UNFIT;
    return products > ROW_HASH_MEDIUM ? BIN_HASH_LARGE : BIN_HASH_MEDIUM;
}

GB_KERNEL(survey_rows, struct rows_arguments)
{
    int64_t maxima[ROW_MAXIMA] = {0, 0};
    for (int64_t row = slice.first; row < slice.end; row++) {
        int64_t products = 0;
        int64_t to_the_end = 0; /* from the first column */
        int64_t last = 0;
        struct span a = {on->a.starts[row], on->a.starts[row + 1]};
        if (a.end - a.begin > k->longest_row)
            a.end = a.begin;
        for (int64_t p = a.begin + GB_LANE; p < a.end; p += GB_LANES) {
            struct span b = find_row(&on->b, sparse_column(&on->a, p));
            if (b.begin == b.end)
                continue;
            products += b.end - b.begin;
            to_the_end = most_of(to_the_end, on->b.width - sparse_column(&on->b, b.begin));
            last = most_of(last, sparse_column(&on->b, b.end - 1));
        }
        products = lanes_total(products);
        int64_t first = on->b.width - lanes_max(to_the_end);
        int64_t span = lanes_max(last) - first + 1;
        enum row_bin bin = bin_for(k, products, span);
        if (bin <= BIN_BITMAP_SHORT_NARROW)
            maxima[MOST_BITMAP_SPAN] = most_of(maxima[MOST_BITMAP_SPAN], span);
        else
            maxima[MOST_HASH_PRODUCTS] = most_of(maxima[MOST_HASH_PRODUCTS], products);
        if (GB_LANE != 0)
            continue;
        k->products[row] = products;
        k->firsts[row] = first;
        k->spans[row] = span;
        k->bins[row] = bin;
        on->c.starts[row] = 0;
        if (k->queue)
            k->queue[row] = (uint32_t)row;
    }
    for (int which = 0; which < ROW_MAXIMA && k->maxima && GB_LANE == 0; which++)
        atomic_raise(&k->maxima[which], maxima[which]);
}
