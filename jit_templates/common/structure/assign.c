/* Over sparse A's slots: marks the positions at which an assignment discards the old entry, or else
 * all the others. */
#include "common/structure/assign.h"

#include "common/structure/region.h"

GB_KERNEL(mark_overwritten, struct overwrite_arguments)
{
    struct walk walk = {0};
    struct probe probe = {0};
    bool in_region = false;
    bool in_masked = false;
    GB_EACH_WORD(word) {
        uint32_t bits = 0;
        GB_EACH_BIT(p, word) {
            bool new_row = p >= walk.end;
            int64_t j = walk_to(&on->a, &walk, p);
            if (new_row) {
                in_region = k->clears_region && position_of(&k->rows, walk.i) >= 0;
                in_masked = k->clears_forbidden && position_of(&k->masked_rows, walk.i) >= 0;
            }
            bool cleared = false;
            if (in_region || in_masked)
                cleared = mask_allows_next(on, &probe, walk.i, j)
                              ? in_region && position_of(&k->columns, j) >= 0
                              : in_masked && position_of(&k->masked_columns, j) >= 0;
            bits |= mark_if(cleared != k->marks_the_rest, p);
        }
        put_marks(k->marks, word, bits);
    }
}
