/* Merges the patterns of sparse A and B, which store the same rows. Each share of the merged list
 * finds its own beginning by merge path: a search for the row, then one along the diagonal. Values
 * play no part, so this is compiled once, and whatever uses the marks has no searching to do. */
#include "common/merge.h"

#include "common/marks.h"

enum { NEAR_ROWS = 8 }; /* empty rows that are stepped over before a search */

struct merger {
    int64_t row;
    struct span a; /* what is left of the row */
    struct span b;
    int64_t last_from_a; /* the column, or -1 */
};

GB_INLINE int64_t merged_start(const struct operands *on, int64_t row)
{
    return on->a.starts[row] + on->b.starts[row];
}

/* Moves to the row that holds a place. It is `row` or a later one, and is usually near. */
GB_INLINE void enter_row(const struct operands *on, struct merger *merger, int64_t row,
                         int64_t place, int64_t stride)
{
    for (; row + stride < on->a.row_count && merged_start(on, row + stride) <= place; stride *= 2)
        row += stride;
    for (stride /= 2; stride; stride /= 2)
        if (row + stride < on->a.row_count && merged_start(on, row + stride) <= place)
            row += stride;
    merger->row = row;
    merger->a = stored_row(&on->a, row);
    merger->b = stored_row(&on->b, row);
    merger->last_from_a = -1;
}

GB_INLINE void seek(const struct operands *on, struct merger *merger, int64_t place)
{
    int64_t stride = 1;
    while (stride < on->a.row_count)
        stride *= 2;
    enter_row(on, merger, 0, place, stride);
    struct span a = merger->a;
    struct span b = merger->b;
    int64_t diagonal = place - a.begin - b.begin;
    int64_t low = most_of(0, diagonal - (b.end - b.begin));
    int64_t high = least_of(diagonal, a.end - a.begin);
    while (low < high) {
        int64_t middle = (low + high) / 2;
        if (sparse_column(&on->a, a.begin + middle) <=
            sparse_column(&on->b, b.begin + diagonal - middle - 1))
            low = middle + 1;
        else
            high = middle;
    }
    if (low)
        merger->last_from_a = sparse_column(&on->a, a.begin + low - 1);
    merger->a.begin += low;
    merger->b.begin += diagonal - low;
}

/* From a row that is used up, to the one that holds `place`. */
GB_INLINE void next_row(const struct operands *on, struct merger *merger, int64_t place)
{
    for (int tries = 0; tries < NEAR_ROWS; tries++) {
        merger->row++;
        merger->a.begin = merger->a.end;
        merger->b.begin = merger->b.end;
        merger->a.end = on->a.starts[merger->row + 1];
        merger->b.end = on->b.starts[merger->row + 1];
        merger->last_from_a = -1;
        if (merger->a.end + merger->b.end > place)
            return;
    }
    enter_row(on, merger, merger->row + 1, place, 1);
}

/* As much of a row as one word of marks can take. It counts in 32 bits, where a GPU is faster. */
struct reach {
    const char *columns;
    int taken;
    int length;
};

GB_INLINE struct reach reach_of(const struct view *view, struct span rest)
{
    struct reach reach = {(const char *)view->columns + rest.begin * (is_wide(view) ? 8 : 4), 0,
                          (int)least_of(32, rest.end - rest.begin)};
    return reach;
}

/* Past the end it is greater than any column, in 32 bits too. */
GB_INLINE int64_t next_column(const struct view *view, struct reach reach)
{
    return reach.taken < reach.length ? index_at(reach.columns, is_wide(view), reach.taken)
                                      : INT64_MAX;
}

/* Marks the word at which the merger stands, and moves past it. */
GB_INLINE void mark_word(const struct operands *on, const struct merge_arguments *k,
                         struct merger *merger, int64_t word)
{
    bool wide = is_wide(&on->a) || is_wide(&on->b);
    uint32_t from_b = 0;
    uint32_t twins = 0;
    int length = (int)least_of(32, on->a.slots + on->b.slots - word * 32);
    int row_end = (int)least_of(32, merger->a.end + merger->b.end - word * 32);
    struct reach a = reach_of(&on->a, merger->a);
    struct reach b = reach_of(&on->b, merger->b);
    for (int bit = 0; bit < length; bit++) {
        if (bit == row_end) {
            next_row(on, merger, word * 32 + bit);
            row_end = (int)least_of(32, merger->a.end + merger->b.end - word * 32);
            a = reach_of(&on->a, merger->a);
            b = reach_of(&on->b, merger->b);
        }
        int64_t ja = next_column(&on->a, a);
        int64_t jb = next_column(&on->b, b);
        int64_t last = merger->last_from_a;
        bool take_b = wide ? jb < ja : (uint32_t)jb < (uint32_t)ja;
        bool is_twin = wide ? jb == last : (uint32_t)jb == (uint32_t)last;
        from_b |= (uint32_t)take_b << bit;
        twins |= (uint32_t)is_twin << bit;
        merger->last_from_a = take_b ? -1 : ja;
        a.taken += !take_b;
        b.taken += take_b;
    }
    merger->a.begin += a.taken;
    merger->b.begin += b.taken;
    set_marks(k->from_b, word, from_b);
    set_marks(k->distinct, word, ~(twins & from_b) & (length ? ~0U >> (32 - length) : 0));
}

/* Over the words of the marks. */
GB_KERNEL(mark_merge, struct merge_arguments)
{
    struct merger merger = {0};
    GB_EACH(word) {
        if (word * 32 < on->a.slots + on->b.slots && (GB_LANES > 1 || word == slice.first))
            seek(on, &merger, word * 32);
        mark_word(on, k, &merger, word);
    }
}
