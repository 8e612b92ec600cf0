/* Over A's slots: the list C gets op(A, B) at each slot whose position B has too. Sparse B is
 * searched from where the last entry was found, so the cost follows A. */
#include "common/structure/pairs.h"

#include "common/bitmaps.h"

GB_INLINE void combine(const struct operands *on, int64_t p, int64_t pb, int64_t i, int64_t j)
{
    GB_DECLARE(x, left);
    GB_DECLARE(y, right);
    GB_DECLARE(z, result);
    GB_LOAD_A(left, p);
    GB_LOAD_B(right, pb);
    GB_APPLY(result, left, right, i, j);
    GB_STORE_C(p, result);
}

/* A is a bitmap, and B is dense. */
GB_INLINE void intersect_by_words(const struct operands *on, struct slice slice)
{
    if (on->b.layout & LAYOUT_BITMAP)
        GB_EACH(p)
            set_present(&on->c, p, on->a.present[p] & on->b.present[p]);
    else
        GB_EACH(p)
            set_present(&on->c, p, on->a.present[p]);
    for (int64_t first = slice.first; GB_HAS_OP && first < slice.end; first += 32) {
        uint32_t both = entry_bits(&on->a, first, slice.end) & entry_bits(&on->b, first, slice.end);
        if (!GB_BY_RUNS(map_bits_by_runs(on, first, both, both)))
            GB_EACH_SET_BIT(p, first, both)
                combine(on, p, p, 0, 0);
    }
}

GB_KERNEL(intersect_entries, struct no_arguments)
{
    struct walk walk = {0};
    struct probe probe = {0};
    bool aligned = is_dense(&on->a) && is_dense(&on->b);
    if (aligned && GB_BY_RUNS(GB_HAS_OP && fill_by_runs(on, slice, false, CAST_B_TO_C)))
        return;
    if (GB_LANES == 1 && aligned && on->a.layout & LAYOUT_BITMAP && !GB_POSITIONAL) {
        intersect_by_words(on, slice);
        return;
    }
    GB_EACH(p) {
        int64_t j = aligned && !GB_POSITIONAL ? 0 : walk_to(&on->a, &walk, p);
        int64_t pb = aligned ? p : probe_for(&on->b, &probe, walk.i, j);
        bool both = holds_entry(&on->a, p) && (aligned ? holds_entry(&on->b, p) : pb >= 0);
        set_present(&on->c, p, both);
        if (both && GB_HAS_OP)
            combine(on, p, pb, walk.i, j);
    }
}
