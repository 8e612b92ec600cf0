/* Over the products of sparse A and B: adds those that a dense mask allows into the bitmap C, which
 * is cleared and filled with the identity. Linear in the products. */
#include "common/bitmaps.h"
#include "cpu/multiply/pushed_rows.h"

GB_INLINE void add_product(const struct operands *on, const struct product_walk *walk, int64_t pb)
{
    int64_t j = sparse_column(&on->b, pb);
    int64_t q = walk->of_a.i * on->c.width + j;
    GB_DECLARE(z, product);
    GB_PRODUCT(product, walk->of_products.k, pb, walk->of_a.i, walk->inner, j);
    if (on->alone) {
        GB_ACCUMULATE(GB_AT(z, on->c.values, q), on->c.present[q], product);
    } else {
        GB_ATOMIC_ADD(on->c.values, q, product);
        raise_flag(&on->c.present[q]);
    }
}

/* Lists, as distances from `pb`, those of B's slots whose place in C's row from `row` on is
 * allowed, and may still change. Returns how many there are. */
GB_INLINE int pick_products(const struct operands *on, uint8_t *picks, int64_t pb, int length,
                            int64_t row)
{
    int count = 0;
    for (int n = 0; n < length; n++) {
        int64_t q = row + sparse_column(&on->b, pb + n);
        picks[count] = (uint8_t)n;
        bool settled = GB_SUM == SUM_BY_STORE && read_flag(&on->c.present[q]);
        count += allows_slot(on, q) & !settled;
    }
    return count;
}

/* A search's layouts are made constants, in the tiers where none is. */
GB_INLINE int pick_quickly(const struct operands *on, uint8_t *picks, int64_t pb, int length,
                           int64_t row)
{
    if (!on->masked || !(on->mask.layout & LAYOUT_BITMAP) || on->mask.value_size || is_wide(&on->b))
        return pick_products(on, picks, pb, length, row);
    struct operands usual = *on;
    usual.masked = true;
    usual.mask.layout = LAYOUT_DENSE | LAYOUT_BITMAP;
    usual.mask.value_size = 0;
    usual.b.layout = 0;
    return pick_products(&usual, picks, pb, length, row);
}

GB_KERNEL(push_scatter, struct push_arguments)
{
    struct product_walk walk = {0};
    uint8_t picks[PICKS];
    for (int64_t item = slice.first, length = 0; item < slice.end; item += length) {
        int64_t pb = walk_to_product(on, k, &walk, item);
        length = least_of(PICKS, least_of(slice.end, walk.of_products.end) - item);
        prefetch_rows(on, walk.of_products.k);
        bool filters = on->masked || GB_SUM == SUM_BY_STORE;
        if (GB_BY_RUNS(
                on->alone && !filters &&
                push_by_runs(on, walk.of_products.k, pb, (int)length, walk.of_a.i * on->c.width)))
            continue;
        int count = filters ? pick_quickly(on, picks, pb, (int)length, walk.of_a.i * on->c.width)
                            : (int)length;
        for (int n = 0; n < count; n++)
            add_product(on, &walk, pb + (filters ? picks[n] : n));
    }
}
