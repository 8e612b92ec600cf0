/* Counting, and changing a matrix's format. Values are moved as bytes. */
#include "common/structure/format.h"

#include "common/marks.h"

/* Over A's slots. */
GB_KERNEL(count_entries, struct census_arguments)
{
    int64_t count = 0;
    GB_EACH(p)
        count += on->a.present[p] != 0;
    count = lanes_total(count);
    if (GB_LANE == 0 && count)
        atomic_increase(&k->totals[CENSUS_COUNT], count);
}

/* Over A's stored rows: counts those with entries, and finds the longest. */
GB_KERNEL(measure_rows, struct census_arguments)
{
    int64_t filled = 0;
    int64_t longest = 0;
    GB_EACH(row) {
        int64_t length = on->a.starts[row + 1] - on->a.starts[row];
        filled += length > 0;
        longest = most_of(longest, length);
    }
    filled = lanes_total(filled);
    longest = lanes_max(longest);
    if (GB_LANE == 0) {
        atomic_increase(&k->totals[CENSUS_COUNT], filled);
        atomic_raise(&k->totals[CENSUS_LONGEST], longest);
    }
}

/* Over A's stored rows. */
GB_KERNEL(mark_filled_rows, struct marks)
{
    GB_EACH_WORD(word) {
        uint32_t bits = 0;
        GB_EACH_BIT(row, word)
            bits |= mark_if(on->a.starts[row + 1] > on->a.starts[row], row);
        put_marks(*k, word, bits);
    }
}

/* Over A's stored rows. */
GB_KERNEL(compact_rows, struct marks)
{
    GB_EACH_MARKED(row, q, *k) {
        on->c.rows[q] = row_index(&on->a, row);
        on->c.starts[q] = on->a.starts[row];
    }
    if (slice.index == 0 && GB_LANE == 0)
        on->c.starts[on->c.row_count] = on->a.slots;
}

/* Over C's stored rows and one more. They include all of hypersparse A's. */
GB_KERNEL(starts_for_rows, struct no_arguments)
{
    const struct view *a = &on->a;
    int64_t found = 0;
    GB_EACH(row) {
        if (row == on->c.row_count)
            found = a->row_count;
        else
            found = gallop(a->rows, true, found, a->row_count, row_index(&on->c, row));
        on->c.starts[row] = a->starts[found];
    }
}

/* Over sparse A's slots. C's flags start cleared. */
GB_KERNEL(scatter_to_dense, struct no_arguments)
{
    struct walk walk = {0};
    GB_EACH(p) {
        int64_t j = walk_to(&on->a, &walk, p);
        int64_t q = walk.i * on->c.width + j;
        set_present(&on->c, q, true);
        move_value(&on->c, q, &on->a, p);
    }
}

/* One item: C, a bitmap of one slot, becomes A(i, j). */
GB_KERNEL(fetch_entry, struct fetch_arguments)
{
    GB_EACH(q) {
        int64_t p = find_entry(&on->a, k->i, k->j);
        on->c.present[q] = p >= 0;
        if (p >= 0)
            move_value(&on->c, q, &on->a, p);
    }
}
