/* Over A's slots: marks the entries for which op(value, i, j, B's one value) is true. C's type is
 * bool. */
#include "common/filter.h"

#include "common/marks.h"

GB_KERNEL(mark_selected, struct marks)
{
    struct walk walk = {0};
    GB_DECLARE(x, value);
    GB_DECLARE(y, scalar);
    GB_DECLARE(z, verdict);
    GB_LOAD_B(scalar, 0);
    prefetch_values(&on->a, slice.first, slice.end);
    if (GB_POSITIONAL)
        prefetch_columns(&on->a, slice.first, slice.end);
    GB_EACH_WORD(word) {
        uint32_t bits = 0;
        GB_EACH_BIT(p, word) {
            bool kept = false;
            if (holds_entry(&on->a, p)) {
                int64_t j = GB_POSITIONAL ? walk_to(&on->a, &walk, p) : 0;
                GB_LOAD_A(value, p);
                GB_APPLY(verdict, value, scalar, walk.i, j);
                GB_CAST_TO_C(&kept, verdict);
            }
            bits |= mark_if(kept, p);
        }
        put_marks(*k, word, bits);
    }
}
