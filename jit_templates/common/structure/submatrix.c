/* Between a matrix and a region of it, rows x columns. Values are moved as bytes. */
#include "common/structure/submatrix.h"

#include "common/structure/region.h"

/* Over the slots of the pattern B: for the slot at (i, j), the list C gets A(rows[i], columns[j]).
 * A costs one search each, or none if it is dense. */
GB_KERNEL(look_up_entries, struct region_arguments)
{
    struct walk walk = {0};
    GB_EACH(q) {
        int64_t j = walk_to(&on->b, &walk, q);
        int64_t p = find_entry(&on->a, nth_index(&k->rows, walk.i), nth_index(&k->columns, j));
        set_present(&on->c, q, p >= 0);
        if (p >= 0)
            move_value(&on->c, q, &on->a, p);
    }
}

/* Over C's stored rows: finds the part of each one's source in sparse A that lies within the
 * columns, a range of step 1, and leaves its length in C's starts. */
GB_KERNEL(measure_taken_rows, struct region_arguments)
{
    const struct view *a = &on->a;
    int64_t end = k->columns.first + k->columns.count;
    GB_EACH(row) {
        struct span source = find_row(a, nth_index(&k->rows, row_index(&on->c, row)));
        if (k->columns.first > 0)
            source.begin =
                lower_bound(a->columns, is_wide(a), source.begin, source.end, k->columns.first);
        if (end < a->width)
            source.end = gallop(a->columns, is_wide(a), source.begin, source.end, end);
        k->sources[row] = source.begin;
        on->c.starts[row] = source.end - source.begin;
    }
}

/* Over C's slots. */
GB_KERNEL(copy_taken_rows, struct region_arguments)
{
    struct walk walk = {0};
    GB_EACH(q) {
        walk_starts_to(on->c.starts, on->c.row_count, &walk, q);
        int64_t p = k->sources[walk.k] + q - walk.begin;
        set_column(&on->c, q, sparse_column(&on->a, p) - k->columns.first);
        move_value(&on->c, q, &on->a, p);
    }
}

/* Over sparse A's slots. The rows and the columns rise. */
GB_KERNEL(mark_region, struct region_arguments)
{
    struct walk walk = {0};
    bool row_inside = true;
    GB_EACH_WORD(word) {
        uint32_t bits = 0;
        GB_EACH_BIT(p, word) {
            if (!k->every_row && p >= walk.end) {
                walk_to(&on->a, &walk, p);
                row_inside = position_of(&k->rows, walk.i) >= 0;
            }
            bool inside = row_inside && position_of(&k->columns, sparse_column(&on->a, p)) >= 0;
            bits |= mark_if(inside, p);
        }
        put_marks(k->marks, word, bits);
    }
}

/* Over sparse A's slots. */
GB_KERNEL(renumber_columns, struct region_arguments)
{
    GB_EACH(p) {
        int64_t j = sparse_column(&on->a, p);
        set_column(&on->c, p, k->spreads ? nth_index(&k->columns, j) : position_of(&k->columns, j));
    }
}

/* Over A's stored rows. */
GB_KERNEL(renumber_rows, struct region_arguments)
{
    GB_EACH(row)
        on->c.rows[row] = nth_index(&k->rows, row_index(&on->a, row));
}

/* Over sparse A's slots: C has each row back to front. */
GB_KERNEL(mirror_rows, struct no_arguments)
{
    struct walk walk = {0};
    GB_EACH(p) {
        int64_t j = walk_to(&on->a, &walk, p);
        int64_t q = walk.begin + walk.end - 1 - p;
        set_column(&on->c, q, on->a.width - 1 - j);
        move_value(&on->c, q, &on->a, p);
    }
}

/* Over dense A's slots: copies each to its place in dense C. */
GB_KERNEL(place_block, struct region_arguments)
{
    struct walk walk = {0};
    GB_EACH(p) {
        int64_t j = nth_index(&k->columns, walk_to(&on->a, &walk, p));
        int64_t q = nth_index(&k->rows, walk.i) * on->c.width + j;
        bool present = holds_entry(&on->a, p);
        set_present(&on->c, q, present);
        if (present)
            move_value(&on->c, q, &on->a, p);
    }
}
