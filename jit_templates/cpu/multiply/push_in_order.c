/* The push for sums whose order matters: each entry of the bitmap C gets its terms in the order of
 * A's entries, on any number of threads. C is cut into bins of neighbouring slots. First each slice
 * of products is sorted by bin, and then one task for each bin adds its terms, slice after slice.
 * This is propagation blocking (Beamer, Asanovic and Patterson, 2017). Linear in the products. */
#include "common/bitmaps.h"
#include "cpu/multiply/pushed_rows.h"

/* Counts the allowed products of each bin, or else lists each at its bin's next place. */
GB_INLINE void visit_products(const struct operands *on, const struct binned_arguments *k,
                              struct slice slice, int64_t next[PUSH_BINS], bool lists)
{
    struct product_walk walk = {0};
    GB_DECLARE(z, product);
    for (int64_t item = slice.first, length = 0; item < slice.end; item += length) {
        int64_t first = walk_to_product(on, &k->products, &walk, item);
        length = least_of(slice.end, walk.of_products.end - k->products.first) - item;
        if (!lists)
            prefetch_rows(on, walk.of_products.k);
        for (int64_t pb = first; pb < first + length; pb++) {
            int64_t j = sparse_column(&on->b, pb);
            int64_t q = walk.of_a.i * on->c.width + j;
            if (!lists) {
                next[q >> k->shift] += allows_slot(on, q);
            } else if (allows_slot(on, q)) {
                int64_t at = next[q >> k->shift]++;
                GB_PRODUCT(product, walk.of_products.k, pb, walk.of_a.i, walk.inner, j);
                GB_STORE(k->terms, at, product);
                k->slots[at] = (uint32_t)(q & (((int64_t)1 << k->shift) - 1));
            }
        }
    }
}

/* Over the products. */
GB_KERNEL(bin_products, struct binned_arguments)
{
    int64_t *starts = k->starts + slice.index * (PUSH_BINS + 1);
    int64_t next[PUSH_BINS] = {0};
    visit_products(on, k, slice, next, false);
    starts[0] = slice.first;
    for (int bin = 0; bin < PUSH_BINS; bin++) {
        starts[bin + 1] = starts[bin] + next[bin];
        next[bin] = starts[bin];
    }
    visit_products(on, k, slice, next, true);
}

/* Over the bins. */
GB_KERNEL(add_bins, struct binned_arguments)
{
    GB_EACH(bin) {
        for (int64_t n = 0; n < k->slices; n++) {
            const int64_t *starts = k->starts + n * (PUSH_BINS + 1) + bin;
            for (int64_t at = starts[0], end = starts[1]; at < end; at++) {
                int64_t q = (bin << k->shift) + k->slots[at];
                GB_ACCUMULATE(GB_AT(z, on->c.values, q), on->c.present[q], GB_AT(z, k->terms, at));
            }
        }
    }
}
