/* The pairs of rows of a masked dot product, and how the plan sorts them. */
#ifndef COMMON_MULTIPLY_DOT_PAIRS_H
#define COMMON_MULTIPLY_DOT_PAIRS_H

#include "common/multiply/dot.h"

#include "common/kernel.h"

struct pair {
    int64_t a_row; /* stored rows, or -1 */
    int64_t b_row;
    struct span a;
    struct span b;
};

GB_INLINE int64_t length_of(struct span span)
{
    return span.end - span.begin;
}

GB_INLINE struct pair pair_of_rows(const struct operands *on, int64_t a_row, int64_t b_row)
{
    struct pair pair = {a_row, b_row, {0, 0}, {0, 0}};
    if (a_row >= 0 && b_row >= 0) {
        pair.a = stored_row(&on->a, a_row);
        pair.b = stored_row(&on->b, b_row);
    }
    return pair;
}

GB_INLINE struct pair pair_at(const struct operands *on, int64_t i, int64_t j)
{
    return pair_of_rows(on, stored_row_of(&on->a, i), stored_row_of(&on->b, j));
}

GB_INLINE struct pair queued_pair(const struct operands *on, struct deferred_dot dot)
{
    return pair_of_rows(on, dot.a_row, dot.b_row);
}

GB_INLINE bool a_is_longer(const struct pair *pair)
{
    return length_of(pair->a) >= length_of(pair->b);
}

GB_INLINE int64_t shorter_length(const struct pair *pair)
{
    return least_of(length_of(pair->a), length_of(pair->b));
}

GB_INLINE int64_t longer_length(const struct pair *pair)
{
    return most_of(length_of(pair->a), length_of(pair->b));
}

/* The longer row, as an index into the tallies. */
GB_INLINE int64_t owner_of(const struct operands *on, const struct pair *pair)
{
    return a_is_longer(pair) ? pair->a_row : on->a.row_count + pair->b_row;
}

GB_INLINE bool is_direct(const struct dot_arguments *k, const struct pair *pair)
{
    return shorter_length(pair) * bit_length(longer_length(pair)) <= k->direct_work;
}

/* A row held in pieces costs its partners a search for each piece. */
GB_INLINE bool may_be_held(const struct dot_arguments *k, const struct pair *pair)
{
    return k->tallies && shorter_length(pair) <= k->held_stream &&
           longer_length(pair) <= k->held_piece * shorter_length(pair);
}

GB_INLINE bool is_merged(const struct dot_arguments *k, const struct pair *pair)
{
    return longer_length(pair) / shorter_length(pair) < k->merge_ratio;
}

/* The part of a row whose columns lie from `first` to `last`. */
GB_INLINE struct span trimmed(const struct view *view, struct span row, int64_t first, int64_t last)
{
    row.begin = lower_bound(view->columns, is_wide(view), row.begin, row.end, first);
    row.end = lower_bound(view->columns, is_wide(view), row.begin, row.end, last + 1);
    return row;
}

/* A piece of a loose pair: part of the shorter row, and what could match it of the longer. */
struct piece {
    struct pair pair;
    bool merged;
    int64_t i;
    int64_t j;
};

GB_INLINE struct piece piece_numbered(const struct operands *on, const struct dot_arguments *k,
                                      int64_t number)
{
    int64_t loose = lower_bound(k->piece_starts, true, 1, k->loose, number + 1) - 1;
    int64_t skipped = (number - k->piece_starts[loose]) * k->loose_piece;
    struct pair pair = queued_pair(on, k->queue[k->held + loose]);
    bool merged = is_merged(k, &pair);
    if (a_is_longer(&pair)) {
        pair.b.begin += skipped;
        pair.b.end = least_of(pair.b.end, pair.b.begin + k->loose_piece);
        pair.a = trimmed(&on->a, pair.a, sparse_column(&on->b, pair.b.begin),
                         sparse_column(&on->b, pair.b.end - 1));
    } else {
        pair.a.begin += skipped;
        pair.a.end = least_of(pair.a.end, pair.a.begin + k->loose_piece);
        pair.b = trimmed(&on->b, pair.b, sparse_column(&on->a, pair.a.begin),
                         sparse_column(&on->a, pair.a.end - 1));
    }
    struct piece piece = {pair, merged, row_index(&on->a, pair.a_row),
                          row_index(&on->b, pair.b_row)};
    return piece;
}

GB_INLINE void store_dot(const struct operands *on, void *values, uint8_t *exists, int64_t q,
                         const void *cij, bool cij_exists)
{
    (void)on;
    exists[q] = cij_exists;
    if (cij_exists)
        GB_STORE(values, q, cij);
}

#endif
