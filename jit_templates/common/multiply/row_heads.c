/* Over sparse A's slots: marks the first entry of each row. */
#include "common/multiply/pull.h"

#include "common/marks.h"

GB_KERNEL(mark_row_heads, struct marks)
{
    struct walk walk = {0};
    GB_EACH_WORD(word) {
        uint32_t bits = 0;
        GB_EACH_BIT(p, word) {
            walk_starts_to(on->a.starts, on->a.row_count, &walk, p);
            bits |= mark_if(p == walk.begin, p);
        }
        put_marks(*k, word, bits);
    }
}
