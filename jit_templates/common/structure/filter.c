/* Keeping some of A's entries, in order. Values are moved as bytes. Linear in A's slots. */
#include "common/structure/filter.h"

#include "common/bitmaps.h"
#include "common/marks.h"

/* Over A's slots: marks the entries that the mask allows. */
GB_KERNEL(mark_entries, struct marks)
{
    struct walk walk = {0};
    struct probe probe = {0};
    prefetch_values(&on->a, slice.first, slice.end);
    if (on->masked)
        prefetch_columns(&on->a, slice.first, slice.end);
    GB_EACH_WORD(word) {
        if (GB_LANES == 1 && (!on->masked || (is_dense(&on->a) && is_dense(&on->mask)))) {
            uint32_t entries = entry_bits(&on->a, 32 * word, slice.end);
            set_marks(*k, word, allowed_bits(on, 32 * word, slice.end, entries));
            continue;
        }
        uint32_t bits = 0;
        GB_EACH_BIT(p, word) {
            bool kept = holds_entry(&on->a, p);
            if (on->masked && kept) {
                int64_t j = walk_to(&on->a, &walk, p);
                kept = mask_allows_next(on, &probe, walk.i, j);
            }
            bits |= mark_if(kept, p);
        }
        put_marks(*k, word, bits);
    }
}

/* Over A's slots. */
GB_KERNEL(compact_entries, struct marks)
{
    struct walk walk = {0};
    if (k->ranks[(slice.end + 31) / 32] == k->ranks[slice.first / 32])
        return;
    prefetch_values(&on->a, slice.first, slice.end);
    prefetch_columns(&on->a, slice.first, slice.end);
    GB_EACH_MARKED(p, q, *k) {
        set_column(&on->c, q,
                   is_dense(&on->a) ? walk_to(&on->a, &walk, p) : sparse_column(&on->a, p));
        move_value(&on->c, q, &on->a, p);
    }
}

/* Over A's stored rows and one more. */
GB_KERNEL(compact_starts, struct marks)
{
    GB_EACH(row)
        on->c.starts[row] = rank_of(*k, row_begin(&on->a, row));
}
