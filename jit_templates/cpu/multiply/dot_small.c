/* Over the slots of the bitmap C: a dot product of dense A and B wherever a dense mask allows. Both
 * are read as they are stored, so a small product takes one step where others would first convert
 * and transpose. It costs the positions allowed times the inner size. */
#include "common/bitmaps.h"
#include "common/multiply/dot_pairs.h"

GB_INLINE void dot_at(const struct operands *on, const struct small_dot_arguments *k, int64_t q,
                      int64_t i, int64_t j)
{
    GB_DECLARE_SUM(cij);
    GB_DECLARE(z, term);
    for (int64_t inner = 0; inner < k->inner_size; inner++) {
        int64_t pa = i * k->a.outer + inner * k->a.inner;
        int64_t pb = j * k->b.outer + inner * k->b.inner;
        if (holds_entry(&on->a, pa) && holds_entry(&on->b, pb)) {
            GB_PRODUCT(term, pa, pb, i, inner, j);
            GB_ACCUMULATE(cij, cij_exists, term);
        }
    }
    store_dot(on, on->c.values, on->c.present, q, cij, cij_exists);
}

GB_KERNEL(dot_small, struct small_dot_arguments)
{
    struct walk walk = {0};
    memset(on->c.present + slice.first, 0, (size_t)(slice.end - slice.first));
    for (int64_t first = slice.first; first < slice.end; first += 32) {
        uint32_t all = ~0U >> (32 - least_of(32, slice.end - first));
        GB_EACH_SET_BIT(q, first, allowed_bits(on, first, slice.end, all)) {
            int64_t j = walk_to(&on->c, &walk, q);
            dot_at(on, k, q, walk.i, j);
        }
    }
}
