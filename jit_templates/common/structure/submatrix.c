/* Between a matrix and a region of it, rows x columns. Values are moved as bytes. */
#include "common/structure/submatrix.h"

#include "common/structure/region.h"

/* On the CPU: C = A(columns), for full rows and a list of 64 bits. */
GB_INLINE void gather_words(const struct operands *on, const struct region_arguments *k,
                            struct slice slice, size_t size)
{
    int64_t row = nth_index(&k->rows, 0) * on->a.width;
    GB_EACH(q)
        store_word(on->c.values, size, q,
                   load_word(on->a.values, size, row + index_at(k->columns.list, true, q)));
}

GB_INLINE bool is_gather(const struct operands *on, const struct region_arguments *k)
{
    return on->a.layout == LAYOUT_DENSE && on->c.layout == LAYOUT_DENSE && is_dense(&on->b) &&
           k->rows.count == 1 && k->columns.list && k->columns.wide;
}

/* Over the slots of the pattern B: for the slot at (i, j), the list C gets A(rows[i], columns[j]).
 * A costs one search each, or none if it is dense. */
GB_KERNEL(look_up_entries, struct region_arguments)
{
    if (GB_LANES == 1 && is_gather(on, k) && (on->c.value_size == 4 || on->c.value_size == 8)) {
        on->c.value_size == 4 ? gather_words(on, k, slice, 4) : gather_words(on, k, slice, 8);
        return;
    }
    struct walk walk = {0};
    GB_EACH(q) {
        int64_t j = walk_to(&on->b, &walk, q);
        int64_t p = find_entry(&on->a, nth_index(&k->rows, walk.i), nth_index(&k->columns, j));
        set_present(&on->c, q, p >= 0);
        if (p >= 0)
            move_value(&on->c, q, &on->a, p);
    }
}

/* On the CPU, over the slots of a full B: the same for a full A, and columns that are a range of
 * step 1. */
GB_KERNEL(copy_dense_rows, struct region_arguments)
{
    enum { ROWS_AHEAD = 8 };
    int64_t width = on->b.width;
    for (int64_t q = slice.first, i = q / width; q < slice.end; i++) {
        int64_t ahead = nth_index(&k->rows, least_of(i + ROWS_AHEAD, k->rows.count - 1));
        const char *coming = (const char *)on->a.values +
                             (ahead * on->a.width + k->columns.first) * on->a.value_size;
        GB_PREFETCH(coming);
        GB_PREFETCH(coming + least_of(64, width * on->a.value_size - 1));
        GB_PREFETCH(coming + least_of(128, width * on->a.value_size - 1));
        int64_t p = nth_index(&k->rows, i) * on->a.width + k->columns.first + q - i * width;
        int64_t length = least_of(slice.end, (i + 1) * width) - q;
        move_values(&on->c, q, &on->a, p, length);
        q += length;
    }
}

/* Over C's stored rows: finds the part of each one's source in sparse A that lies within the
 * columns, a range of step 1, and within any band. It leaves the length in C's starts. */
GB_KERNEL(measure_taken_rows, struct region_arguments)
{
    const struct view *a = &on->a;
    GB_EACH(row) {
        int64_t i = nth_index(&k->rows, row_index(&on->c, row));
        struct span source = k->is_band ? stored_row(a, row) : find_row(a, i);
        int64_t first = k->is_band ? i + k->diagonals[0] : k->columns.first;
        int64_t end = k->is_band ? i + k->diagonals[1] + 1 : first + k->columns.count;
        if (first > 0)
            source.begin = lower_bound(a->columns, is_wide(a), source.begin, source.end, first);
        bool is_narrow = end - first < a->width / 8; /* so it is likely to end soon */
        if (end < a->width)
            source.end = is_narrow
                             ? gallop(a->columns, is_wide(a), source.begin, source.end, end)
                             : lower_bound(a->columns, is_wide(a), source.begin, source.end, end);
        k->sources[row] = source.begin;
        on->c.starts[row] = source.end - source.begin;
    }
}

/* From sparse A to sparse C. A GPU's lane takes one entry, and a CPU all that is left of a row. */
GB_INLINE void copy_entries(const struct operands *on, int64_t q, int64_t p, int64_t count,
                            int64_t column_shift)
{
    for (int64_t n = 0; n < count; n++)
        set_column(&on->c, q + n, sparse_column(&on->a, p + n) + column_shift);
    move_values(&on->c, q, &on->a, p, count);
}

GB_INLINE int64_t run_length(struct slice slice, const struct walk *walk, int64_t slot)
{
    return GB_LANES > 1 ? 1 : least_of(slice.end, walk->end) - slot;
}

/* Over C's slots. */
GB_KERNEL(copy_taken_rows, struct region_arguments)
{
    struct walk walk = {0};
    for (int64_t q = slice.first + GB_LANE, length; q < slice.end; q += length * GB_LANES) {
        walk_starts_to(on->c.starts, on->c.row_count, &walk, q);
        length = run_length(slice, &walk, q);
        copy_entries(on, q, k->sources[walk.k] + q - walk.begin, length, -k->columns.first);
    }
}

/* Over the stored rows of sparse A, a tile at the region of C: adds their lengths to C's starts.
 * The sources get what takes a slot of A to its place within C's row. */
GB_KERNEL(measure_tile, struct region_arguments)
{
    GB_EACH(row) {
        int64_t *length = &on->c.starts[k->rows.first + row_index(&on->a, row)];
        k->sources[row] = *length - on->a.starts[row];
        *length += on->a.starts[row + 1] - on->a.starts[row];
    }
}

/* Over that tile's slots, once C's starts are scanned. */
GB_KERNEL(place_tile, struct region_arguments)
{
    struct walk walk = {0};
    for (int64_t p = slice.first + GB_LANE, length; p < slice.end; p += length * GB_LANES) {
        walk_to(&on->a, &walk, p);
        length = run_length(slice, &walk, p);
        copy_entries(on, on->c.starts[k->rows.first + walk.i] + k->sources[walk.k] + p, p, length,
                     k->columns.first);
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

/* On the CPU, for columns that are a range of step 1. The values in A's gaps go along. */
GB_INLINE void place_rows(const struct operands *on, const struct region_arguments *k,
                          struct slice slice)
{
    int64_t width = on->a.width;
    for (int64_t p = slice.first, i = p / width, length; p < slice.end; i++, p += length) {
        int64_t q = nth_index(&k->rows, i) * on->c.width + k->columns.first + p - i * width;
        length = least_of(slice.end, (i + 1) * width) - p;
        move_values(&on->c, q, &on->a, p, length);
        for (int64_t n = 0; n < length; n++)
            set_present(&on->c, q + n, holds_entry(&on->a, p + n));
    }
}

/* Over dense A's slots: copies each to its place in dense C. */
GB_KERNEL(place_block, struct region_arguments)
{
    if (GB_LANES == 1 && on->a.width >= 4 && !k->columns.list && k->columns.step == 1) {
        place_rows(on, k, slice);
        return;
    }
    struct walk walk = {0};
    GB_EACH(p) {
        bool is_column = on->a.width == 1; /* which spares a division for each row */
        int64_t j = nth_index(&k->columns, is_column ? 0 : walk_to(&on->a, &walk, p));
        int64_t q = nth_index(&k->rows, is_column ? p : walk.i) * on->c.width + j;
        bool present = holds_entry(&on->a, p);
        set_present(&on->c, q, present);
        if (present)
            move_value(&on->c, q, &on->a, p);
    }
}
