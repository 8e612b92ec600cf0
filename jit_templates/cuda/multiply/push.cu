/* Over the products of sparse A and B: adds those that the mask allows into the bitmap C, which is
 * cleared and filled with the identity. Linear in the products. */
#include "common/multiply/products.h"

template <typename Word>
GB_INLINE bool absorbs_as(const struct operands *on, const void *place, const gb_z *term)
{
    Word words[3] = {*(const volatile Word *)place};
    gb_z sums[2];
    GB_IDENTITY(sums);
    memcpy(words + 1, sums, sizeof(Word));
    memcpy(sums, words, sizeof(Word));
    GB_ADD_INTO(sums + 1, sums, term);
    memcpy(words + 2, sums + 1, sizeof(Word));
    return words[0] != words[1] && words[0] == words[2];
}

/* Whether a sum that has begun would stay as it is. Most terms of a minimum change nothing, and
 * loads of one place do not queue up as swaps do. */
GB_INLINE bool absorbs(const struct operands *on, const void *place, const gb_z *term)
{
    if constexpr (sizeof(gb_z) == 8)
        return GB_SUM == SUM_BY_SWAP && absorbs_as<uint64_t>(on, place, term);
    if constexpr (sizeof(gb_z) == 4)
        return GB_SUM == SUM_BY_SWAP && absorbs_as<uint32_t>(on, place, term);
    return false;
}

GB_INLINE void add_product(const struct operands *on, const struct product_walk *walk, int64_t pb,
                           int64_t q)
{
    GB_DECLARE(z, product);
    if (GB_SUM == SUM_BY_STORE && read_flag(&on->c.present[q]))
        return;
    GB_PRODUCT(product, walk->of_products.k, pb, walk->of_a.i, walk->inner,
               sparse_column(&on->b, pb));
    if (absorbs(on, GB_AT(z, on->c.values, q), product))
        return;
    GB_ATOMIC_ADD(on->c.values, q, product);
    raise_flag(&on->c.present[q]);
}

GB_KERNEL(push_scatter, struct push_arguments)
{
    struct product_walk walk = {0};
    GB_EACH(item) {
        int64_t pb = walk_to_product(on, k, &walk, item);
        int64_t i = walk.of_a.i;
        int64_t j = sparse_column(&on->b, pb);
        if (mask_allows(on, i, j))
            add_product(on, &walk, pb, i * on->c.width + j);
    }
}

/* Here C is a list, with a slot for each of a sparse mask's. A product costs a search of its row.
 */
GB_KERNEL(push_masked, struct push_arguments)
{
    struct product_walk walk = {0};
    GB_EACH(item) {
        int64_t pb = walk_to_product(on, k, &walk, item);
        int64_t q = find_entry(&on->mask, walk.of_a.i, sparse_column(&on->b, pb));
        if (q >= 0)
            add_product(on, &walk, pb, q);
    }
}
