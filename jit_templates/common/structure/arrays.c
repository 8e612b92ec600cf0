/* Checking arrays that come from outside, and preparing those that go there. */
#include "common/structure/arrays.h"

#include "common/kernel.h"

GB_INLINE void note_flaw(const struct operands *on, const struct check_arguments *k, int flaw,
                         int64_t at)
{
    atomic_raise(&k->flaws[flaw], on->count - at);
}

/* Over the stored rows. */
GB_KERNEL(check_rows, struct check_arguments)
{
    GB_EACH(row) {
        if (k->starts[row + 1] < k->starts[row])
            note_flaw(on, k, FLAW_FALLING_START, row);
        if (k->rows && (k->rows[row] <= (row ? k->rows[row - 1] : -1) || k->rows[row] >= k->height))
            note_flaw(on, k, FLAW_STRAY_ROW, row);
    }
}

GB_INLINE bool falls_at(const void *columns, bool wide, int64_t p)
{
    return index_at(columns, wide, p - 1) >= index_at(columns, wide, p);
}

/* The columns that fall, or are outside the matrix. */
GB_INLINE int count_suspects(const struct check_arguments *k, bool wide, struct slice slice)
{
    int count = 0;
    GB_EACH(p) {
        count += falls_at(k->columns, wide, p);
        count += (uint64_t)index_at(k->columns, wide, p) >= (uint64_t)k->width;
    }
    return count;
}

/* The same, as it narrows them. A load waits for any store before it, so they go in batches. */
GB_INLINE int narrow_and_count(const struct check_arguments *k, struct slice slice)
{
    enum { BATCH = 4 };
    const uint64_t *columns = (const uint64_t *)k->columns + slice.first;
    int length = (int)(slice.end - slice.first);
    int count = 0;
    for (int first = GB_LANE; first < length; first += BATCH * GB_LANES) {
        uint64_t own[BATCH];
        uint64_t before[BATCH];
        GB_UNROLL
        for (int n = 0; n < BATCH; n++) {
            int at = first + n * GB_LANES < length ? first + n * GB_LANES : first;
            own[n] = columns[at];
            before[n] = columns[at - 1];
        }
        GB_UNROLL
        for (int n = 0; n < BATCH; n++) {
            int at = first + n * GB_LANES < length ? first + n * GB_LANES : first;
            int suspect = ((int64_t)before[n] >= (int64_t)own[n]) + (own[n] >= (uint64_t)k->width);
            count += at == first + n * GB_LANES ? suspect : 0;
            k->narrowed[slice.first + at] = (uint32_t)own[n];
        }
    }
    return count;
}

/* Whether a slice from above 0 is sound. Its columns may fall only where a row starts, so it counts
 * all falls and those. With no branch on a column, a CPU is three times as fast as when it looks
 * for the first flaw, and a warp searches the starts only once. */
GB_INLINE bool is_sound(const struct check_arguments *k, bool wide, struct slice slice)
{
    int count = wide && k->narrowed ? narrow_and_count(k, slice) : count_suspects(k, wide, slice);
    const int64_t *starts = k->starts;
    for (int64_t row = lower_bound(starts, true, 0, k->row_count, slice.first) + GB_LANE;
         row < k->row_count && starts[row] < slice.end; row += GB_LANES)
        count -= (starts[row] < starts[row + 1]) & falls_at(k->columns, wide, starts[row]);
    return lanes_total(count) == 0;
}

GB_INLINE void narrow_slice(uint32_t *to, const void *from, struct slice slice)
{
    GB_EACH(p)
        to[p] = (uint32_t)((const uint64_t *)from)[p];
}

/* Over the slots, after check_rows. */
GB_KERNEL(check_columns, struct check_arguments)
{
    if (k->flaws[FLAW_FALLING_START])
        return;
    if (k->narrowed && slice.first == 0)
        narrow_slice(k->narrowed, k->columns, slice);
    if (slice.first > 0 && (k->wide ? is_sound(k, true, slice) : is_sound(k, false, slice)))
        return;
    struct walk walk = {0};
    bool in_order = true;
    GB_EACH(p) {
        int64_t j = index_at(k->columns, k->wide, p);
        if ((uint64_t)j >= (uint64_t)k->width) {
            note_flaw(on, k, FLAW_STRAY_COLUMN, p);
            return;
        }
        if (!in_order || p == 0 || index_at(k->columns, k->wide, p - 1) < j)
            continue;
        walk_starts_to(k->starts, k->row_count, &walk, p);
        in_order = p == walk.begin;
        if (!in_order)
            note_flaw(on, k, FLAW_DISORDER, p);
    }
}

/* Over bytes that must be 0 or 1. */
GB_KERNEL(check_flags, struct check_arguments)
{
    GB_EACH(p) {
        if ((!k->present || k->present[p]) && k->flags[p] > 1) {
            note_flaw(on, k, FLAW_BAD_FLAG, p);
            return;
        }
    }
}

/* Between 32 and 64 bits. */
GB_KERNEL(resize_indices, struct resize_arguments)
{
    (void)on;
    if (k->widen) {
        GB_EACH(p)
            ((uint64_t *)k->to)[p] = ((const uint32_t *)k->from)[p];
    } else {
        narrow_slice((uint32_t *)k->to, k->from, slice);
    }
}

/* Over bitmap A's slots. C's other values stay as they are. */
GB_KERNEL(copy_present_values, struct no_arguments)
{
    GB_EACH(p) {
        if (holds_entry(&on->a, p))
            move_value(&on->c, p, &on->a, p);
    }
}
