/* Over the merged list that common/merge.c marked: C is A or B where one has an entry, and where
 * both do, op(A, B), or B if there is no operator. */
#include "common/merge.h"

#include "common/marks.h"

GB_KERNEL(fill_union, struct merge_arguments)
{
    struct walk walk = {0};
    GB_DECLARE(x, left);
    GB_DECLARE(y, right);
    GB_DECLARE(z, result);
    struct span of_b = {rank_of(k->from_b, slice.first), rank_of(k->from_b, slice.end)};
    prefetch_columns(&on->a, slice.first - of_b.begin, slice.end - of_b.end);
    prefetch_values(&on->a, slice.first - of_b.begin, slice.end - of_b.end);
    prefetch_columns(&on->b, of_b.begin, of_b.end);
    prefetch_values(&on->b, of_b.begin, of_b.end);
    GB_EACH_MARKED(place, q, k->distinct) {
        int64_t pb = rank_of(k->from_b, place);
        int64_t pa = place - pb;
        bool only_b = is_marked(k->from_b, place);
        bool both = place + 1 < on->count && !is_marked(k->distinct, place + 1);
        int64_t j = only_b ? sparse_column(&on->b, pb) : sparse_column(&on->a, pa);
        set_column(&on->c, q, j);
        if (on->c.layout & LAYOUT_ISO || on->c.value_size == 0)
            continue;
        if (both && GB_HAS_OP) {
            if (GB_POSITIONAL)
                walk_to(&on->a, &walk, pa);
            GB_LOAD_A(left, pa);
            GB_LOAD_B(right, pb);
            GB_APPLY(result, left, right, walk.i, j);
            GB_STORE_C(q, result);
        } else if (both || only_b) {
            GB_MOVE_B(q, pb);
        } else {
            GB_MOVE_A(q, pa);
        }
    }
}
