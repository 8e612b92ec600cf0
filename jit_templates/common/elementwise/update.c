/* Dense C from dense A and any B, under a mask: op(A, B) where both have an entry, or B if there is
 * no operator. The steps differ in which positions they visit; the last two work in place, and cost
 * nothing for the positions that they leave alone. */
#include "common/elementwise/update.h"

#include "common/bitmaps.h"

/* `pb` is -1 where B has no entry. */
GB_INLINE void update_position(const struct operands *on, const struct update_arguments *k,
                               int64_t i, int64_t j, int64_t pb, bool allowed)
{
    int64_t p = i * on->c.width + j;
    bool in_a = holds_entry(&on->a, p);
    if (!allowed || pb < 0) {
        bool stays = in_a && (allowed ? k->keep_alone : !k->replace);
        if (stays && !k->in_place)
            GB_MOVE_A(p, p);
        set_present(&on->c, p, stays);
        return;
    }
    if (in_a && GB_HAS_OP) {
        GB_DECLARE(x, left);
        GB_DECLARE(y, right);
        GB_DECLARE(z, result);
        GB_LOAD_A(left, p);
        GB_LOAD_B(right, pb);
        GB_APPLY(result, left, right, i, j);
        GB_STORE_C(p, result);
    } else {
        GB_MOVE_B(p, pb);
    }
    set_present(&on->c, p, true);
}

GB_INLINE void copy_slice(const struct operands *on, struct slice slice)
{
    GB_EACH(p)
        set_present(&on->c, p, holds_entry(&on->a, p));
    if (!(on->a.layout & LAYOUT_BITMAP))
        GB_EACH(p)
            GB_MOVE_A(p, p);
    else
        for (int64_t first = slice.first; first < slice.end; first += 32)
            GB_EACH_SET_BIT(p, first, entry_bits(&on->a, first, slice.end))
                GB_MOVE_A(p, p);
}

/* Once C is A, with nothing to replace, and with B and any mask dense. The positions that C has are
 * taken apart from the rest, so that each loop always goes the same way. */
GB_INLINE void update_by_words(const struct operands *on, const struct update_arguments *k,
                               struct slice slice)
{
    for (int64_t first = slice.first; first < slice.end; first += 32) {
        uint32_t in_a = entry_bits(&on->a, first, slice.end);
        uint32_t in_b = entry_bits(&on->b, first, slice.end);
        uint32_t written = allowed_bits(on, first, slice.end, k->keep_alone ? in_b : in_a | in_b);
        if (!GB_BY_RUNS(map_bits_by_runs(on, first, in_a & in_b, written & in_b & in_a)))
            GB_EACH_SET_BIT(p, first, written & in_b & in_a)
                update_position(on, k, 0, p, p, true);
        GB_EACH_SET_BIT(p, first, written & in_b & ~in_a)
            update_position(on, k, 0, p, p, true);
        GB_EACH_SET_BIT(p, first, written & ~in_b)
            set_present(&on->c, p, false);
    }
}

/* On the CPU, with no gaps and no mask. It uses vectors even in a tier whose layouts are not
 * constants. */
GB_INLINE void update_full(const struct operands *on, const struct update_arguments *k,
                           struct slice slice, uint32_t iso_a, uint32_t iso_b)
{
    struct operands full = *on;
    full.a.layout = LAYOUT_DENSE | iso_a;
    full.b.layout = LAYOUT_DENSE | iso_b;
    full.c.layout = LAYOUT_DENSE;
    GB_EACH(p)
        update_position(&full, k, 0, p, p, true);
}

/* Over C's slots. */
GB_KERNEL(update_everywhere, struct update_arguments)
{
    struct walk walk = {0};
    struct probe in_b = {0};
    struct probe in_mask = {0};
    prefetch_values(&on->a, slice.first, slice.end);
    if (is_dense(&on->b))
        prefetch_values(&on->b, slice.first, slice.end);
    if (is_dense(&on->b) && mask_is_dense(on) && !GB_POSITIONAL) {
        /* Only the slot matters, so the matrix may pass for one long row. */
        bool has_gaps = on->masked || (on->a.layout | on->b.layout) & LAYOUT_BITMAP;
        if (!has_gaps && GB_BY_RUNS(fill_by_runs(on, slice, false, CAST_B_TO_C)))
            return;
        if (GB_LANES == 1 && !has_gaps && on->c.layout == LAYOUT_DENSE &&
            !(on->a.layout & on->b.layout & LAYOUT_ISO)) {
            if (on->a.layout & LAYOUT_ISO)
                update_full(on, k, slice, LAYOUT_ISO, 0);
            else if (on->b.layout & LAYOUT_ISO)
                update_full(on, k, slice, 0, LAYOUT_ISO);
            else
                update_full(on, k, slice, 0, 0);
            return;
        }
        if (GB_LANES == 1 && has_gaps && !k->replace) {
            if (!k->in_place)
                copy_slice(on, slice);
            update_by_words(on, k, slice);
            return;
        }
        GB_EACH(p)
            update_position(on, k, 0, p, holds_entry(&on->b, p) ? p : -1, allows_slot(on, p));
        return;
    }
    GB_EACH(p) {
        int64_t j = walk_to(&on->c, &walk, p);
        update_position(on, k, walk.i, j, probe_for(&on->b, &in_b, walk.i, j),
                        mask_allows_next(on, &in_mask, walk.i, j));
    }
}

/* Over sparse B's slots. */
GB_KERNEL(update_at_entries, struct update_arguments)
{
    struct walk walk = {0};
    struct probe in_mask = {0};
    GB_EACH(pb) {
        int64_t j = walk_to(&on->b, &walk, pb);
        if (mask_allows_next(on, &in_mask, walk.i, j))
            update_position(on, k, walk.i, j, pb, true);
    }
}

/* Over the slots of a sparse mask that is not complemented. */
GB_KERNEL(update_at_mask, struct update_arguments)
{
    struct walk walk = {0};
    struct probe in_b = {0};
    GB_EACH(pm) {
        int64_t j = walk_to(&on->mask, &walk, pm);
        if (mask_is_true(on, pm))
            update_position(on, k, walk.i, j, probe_for(&on->b, &in_b, walk.i, j), true);
    }
}

/* Over sparse B's slots, for a sparse A. It gives up at a position that A lacks. */
GB_KERNEL(find_slots, struct overwrite_slots)
{
    struct walk walk = {0};
    struct probe in_a = {0};
    if (read_flag(k->is_missing))
        return;
    GB_EACH(pb) {
        int64_t j = walk_to(&on->b, &walk, pb);
        k->slots[pb] = probe_for(&on->a, &in_a, walk.i, j);
        if (k->slots[pb] < 0) {
            raise_flag(k->is_missing);
            return;
        }
    }
}

/* Over the same, in place, for an operator that ignores positions. */
GB_KERNEL(update_slots, struct overwrite_slots)
{
    const struct update_arguments in_place = {true, true, false};
    GB_EACH(pb)
        update_position(on, &in_place, 0, k->slots[pb], pb, true);
}
