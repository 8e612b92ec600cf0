/* Merges the patterns of sparse A and B, which store the same rows. Values play no part, so this is
 * compiled once, and whatever uses the marks has no searching to do. */
#include "common/elementwise/merge_path.h"

enum { NEAR_ROWS = 8 }; /* empty rows that are stepped over before a search */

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

/* The marks of a word's places. */
struct merge_bits {
    uint32_t from_b;
    uint32_t twins; /* equal to the place before */
};

#if GB_LANES > 1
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

/* Marks the word at which the merger stands. Steps are alike, so that lanes keep together. */
GB_INLINE struct merge_bits merge_word(const struct operands *on, struct merger *merger,
                                       int64_t word, int length)
{
    bool wide = is_wide(&on->a) || is_wide(&on->b);
    uint32_t from_b = 0;
    uint32_t twins = 0;
    int row_end = (int)least_of(32, merger->a.end + merger->b.end - word * 32);
    struct reach a = reach_of(&on->a, merger->a);
    struct reach b = reach_of(&on->b, merger->b);
    GB_PREFETCH(a.columns); /* whole lines, or some lane would wait for a sector at every step */
    GB_PREFETCH(b.columns);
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
    return {from_b, twins};
}
#else
/* Marks the word at which the merger stands, and moves past it. A step waits for the one before, so
 * it does no more than load and compare; once either row is used up, the rest is marked at once. */
GB_INLINE struct merge_bits merge_word(const struct operands *on, struct merger *merger,
                                       int64_t word, int length)
{
    struct span *a = &merger->a;
    struct span *b = &merger->b;
    uint64_t from_b = 0;
    uint64_t twins = b->begin < b->end && sparse_column(&on->b, b->begin) == merger->last_from_a;
    for (int bit = 0; bit < length;) {
        if (a->begin == a->end && b->begin == b->end)
            next_row(on, merger, word * 32 + bit);
        for (; bit < length && a->begin < a->end && b->begin < b->end; bit++) {
            int64_t ja = sparse_column(&on->a, a->begin);
            int64_t jb = sparse_column(&on->b, b->begin);
            from_b |= (uint64_t)(jb < ja) << bit;
            twins |= (uint64_t)(ja == jb) << 1 << bit;
            a->begin += jb >= ja;
            b->begin += jb < ja;
        }
        int of_a = (int)least_of(length - bit, a->end - a->begin);
        int of_b = (int)least_of(length - bit, b->end - b->begin);
        from_b |= (((uint64_t)1 << of_b) - 1) << bit;
        a->begin += of_a;
        b->begin += of_b;
        bit += of_a + of_b;
    }
    merger->last_from_a = twins >> 32 ? sparse_column(&on->b, b->begin) : -1;
    return (struct merge_bits){(uint32_t)from_b, (uint32_t)twins};
}
#endif

/* Over the words of the marks. */
GB_KERNEL(mark_merge, struct merge_arguments)
{
    struct merger merger = {0};
    GB_EACH(word) {
        int length = (int)least_of(32, on->a.slots + on->b.slots - word * 32);
        if (length && (GB_LANES > 1 || word == slice.first))
            seek(on, &merger, word * 32);
        k->from_b.ranks[word] = length ? merger.b.begin : on->b.slots;
        struct merge_bits bits = merge_word(on, &merger, word, length);
        k->from_b.words[word] = bits.from_b;
        set_marks(k->distinct, word,
                  ~(bits.twins & bits.from_b) & (length ? ~0U >> (32 - length) : 0));
    }
}
