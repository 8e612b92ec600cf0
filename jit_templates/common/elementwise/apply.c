/* Over A's slots: C's value is op(A's value, B's one value), or with no operator A's value cast. */
#include "common/elementwise/apply.h"

#include "common/kernel.h"

GB_KERNEL(apply_to_entries, struct no_arguments)
{
    if (GB_BY_RUNS(fill_by_runs(on, slice, true, CAST_A_TO_C)))
        return;
    struct walk walk = {0};
    GB_DECLARE(x, value);
    GB_DECLARE(y, scalar);
    GB_DECLARE(z, result);
    GB_LOAD_B(scalar, 0);
    prefetch_values(&on->a, slice.first, slice.end);
    GB_EACH(p) {
        if (!holds_entry(&on->a, p))
            continue;
        if (GB_HAS_OP) {
            int64_t j = GB_POSITIONAL ? walk_to(&on->a, &walk, p) : 0;
            GB_LOAD_A(value, p);
            GB_APPLY(result, value, scalar, walk.i, j);
            GB_STORE_C(p, result);
        } else {
            GB_MOVE_A(p, p);
        }
    }
}
