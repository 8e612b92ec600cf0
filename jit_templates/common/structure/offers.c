/* Over sparse A's slots, with B of the same shape and both of the monoid's type. The list C gets
 * either the gains, which are B (+) A wherever that is not B; or else A wherever A (+) B is A. */
#include "common/kernel.h"

#include "common/multiply/frontier.h"

GB_INLINE bool have_same_bytes(GB_UNUSED const struct operands *on, const void *x, const void *y)
{
    bool same = true;
    for (size_t at = 0; at < GB_SIZE(z); at++)
        same &= ((const uint8_t *)x)[at] == ((const uint8_t *)y)[at];
    return same;
}

GB_KERNEL(compare_offers, struct compare_arguments)
{
    struct walk walk = {0};
    struct probe probe = {0};
    GB_DECLARE(z, offer);
    GB_DECLARE(z, held);
    GB_DECLARE(z, sum);
    GB_EACH(p) {
        int64_t j = walk_to(&on->a, &walk, p);
        int64_t pb = probe_for(&on->b, &probe, walk.i, j);
        bool is_kept = true;
        GB_LOAD_A(offer, p);
        GB_COPY(sum, offer);
        if (pb >= 0) {
            GB_LOAD_B(held, pb);
            GB_COPY(sum, held);
            GB_ADD(sum, offer);
            is_kept =
                k->keeps_within ? have_same_bytes(on, sum, offer) : !have_same_bytes(on, sum, held);
        }
        set_present(&on->c, p, is_kept);
        GB_STORE_C(p, sum);
    }
}
