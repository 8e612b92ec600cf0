/* Over A's slots: the list C gets op(A, B) at each slot whose position B has too. Sparse B is
 * searched from where the last entry was found, so the cost follows A. */
#include "common/pairs.h"

#include "common/kernel.h"

GB_KERNEL(intersect_entries, struct no_arguments)
{
    struct walk walk = {0};
    struct probe probe = {0};
    GB_DECLARE(x, left);
    GB_DECLARE(y, right);
    GB_DECLARE(z, result);
    bool aligned = is_dense(&on->a) && is_dense(&on->b);
    GB_EACH(p) {
        int64_t j = aligned && !GB_POSITIONAL ? 0 : walk_to(&on->a, &walk, p);
        int64_t pb = aligned ? p : probe_for(&on->b, &probe, walk.i, j);
        bool both = holds_entry(&on->a, p) && (aligned ? holds_entry(&on->b, p) : pb >= 0);
        set_present(&on->c, p, both);
        if (both && GB_HAS_OP) {
            GB_LOAD_A(left, p);
            GB_LOAD_B(right, pb);
            GB_APPLY(result, left, right, walk.i, j);
            GB_STORE_C(p, result);
        }
    }
}
