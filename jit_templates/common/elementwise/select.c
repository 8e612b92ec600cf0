/* Over A's slots: the entries for which op(value, i, j, B's one value) is true. C's type is bool.
 */
#include "common/structure/filter.h"

#include "common/bitmaps.h"
#include "common/marks.h"

GB_INLINE bool is_selected(const struct operands *on, struct walk *walk, const void *scalar,
                           int64_t p)
{
    if (!holds_entry(&on->a, p))
        return false;
    GB_DECLARE(x, value);
    GB_DECLARE(z, verdict);
    bool kept;
    int64_t j = GB_POSITIONAL ? walk_to(&on->a, walk, p) : 0;
    GB_LOAD_A(value, p);
    GB_APPLY(verdict, value, GB_AT(y, scalar, 0), walk->i, j);
    GB_CAST_TO_C(&kept, verdict);
    return kept;
}

GB_KERNEL(mark_selected, struct marks)
{
    struct walk walk = {0};
    GB_DECLARE(y, scalar);
    GB_LOAD_B(scalar, 0);
    prefetch_values(&on->a, slice.first, slice.end);
    if (GB_POSITIONAL)
        prefetch_columns(&on->a, slice.first, slice.end);
    GB_EACH_WORD(word) {
        uint32_t bits = 0;
        if (GB_LANES == 1 && on->a.layout & LAYOUT_BITMAP) {
            GB_EACH_SET_BIT(p, 32 * word, entry_bits(&on->a, 32 * word, slice.end))
                bits |= mark_if(is_selected(on, &walk, scalar, p), p);
        } else if (!GB_BY_RUNS(select_by_runs(on, &bits, 32 * word, slice.end))) {
            GB_EACH_BIT(p, word)
                bits |= mark_if(is_selected(on, &walk, scalar, p), p);
        }
        put_marks(*k, word, bits);
    }
}

/* For a dense A: sets the flags of the bitmap C. */
GB_KERNEL(flag_selected, struct no_arguments)
{
    struct walk walk = {0};
    GB_DECLARE(y, scalar);
    GB_LOAD_B(scalar, 0);
    GB_EACH(p)
        on->c.present[p] = is_selected(on, &walk, scalar, p);
}
