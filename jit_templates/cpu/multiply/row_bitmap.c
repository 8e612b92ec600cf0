/* Rows of A * B, gathered in a dense array over the row's span of columns. Reading its bits in
 * order gives sorted output for free. Where few words are used, a second level of bits says which.
 */
#include "cpu/multiply/rows.h"

struct accumulator {
    uint64_t *words;
    uint64_t *summary; /* a bit for each word; NULL if every word of the span is to be read */
    void *sums;
    int64_t first; /* the column of bit 0 */
    int64_t word_count;
};

GB_INLINE struct accumulator accumulator_for(const struct operands *on,
                                             const struct rows_arguments *k, int worker,
                                             int64_t row, bool summarised)
{
    (void)on;
    uint64_t *words = k->words + worker * (k->capacity / 32);
    return (struct accumulator){words, summarised ? words + k->capacity / 64 : NULL,
                                GB_AT(z, k->sums, worker * k->capacity), k->firsts[row],
                                (k->spans[row] + 63) / 64};
}

GB_INLINE bool is_thin(const struct rows_arguments *k, int64_t row)
{
    return products_of(k, row) < k->spans[row] / 32;
}

/* Returns whether the bit was already set. */
GB_INLINE bool set_bit(struct accumulator to, int64_t bit)
{
    uint64_t before = to.words[bit >> 6];
    to.words[bit >> 6] = before | (uint64_t)1 << (bit & 63);
    if (to.summary)
        to.summary[bit >> 12] |= (uint64_t)1 << (bit >> 6 & 63);
    return before >> (bit & 63) & 1;
}

/* Clears a word, and if C is being filled, moves its entries there from slot q. Returns the next.
 */
GB_INLINE int64_t drain_word(const struct operands *on, struct accumulator from, int64_t word,
                             int64_t q, bool fills)
{
    uint64_t bits = from.words[word];
    from.words[word] = 0;
    if (!fills)
        return q + __builtin_popcountll(bits);
    for (; bits; bits &= bits - 1, q++) {
        int64_t bit = word * 64 + __builtin_ctzll(bits);
        set_column(&on->c, q, from.first + bit);
        GB_STORE(on->c.values, q, GB_AT(z, from.sums, bit));
        if (GB_START_IS_NEUTRAL)
            GB_IDENTITY(GB_AT(z, from.sums, bit));
    }
    return q;
}

GB_INLINE int64_t drain(const struct operands *on, struct accumulator from, int64_t q, bool fills)
{
    for (int64_t word = 0; !from.summary && word < from.word_count; word++)
        q = drain_word(on, from, word, q, fills);
    for (int64_t group = 0; from.summary && group * 64 < from.word_count; group++) {
        for (uint64_t used = from.summary[group]; used; used &= used - 1)
            q = drain_word(on, from, group * 64 + __builtin_ctzll(used), q, fills);
        from.summary[group] = 0;
    }
    return q;
}

GB_INLINE void count_row(const struct operands *on, struct accumulator in, int64_t row)
{
    for (int64_t pa = on->a.starts[row], end = on->a.starts[row + 1]; pa < end; pa++) {
        struct span b = selected_row(on, pa, false);
        for (int64_t pb = b.begin; pb < b.end; pb++)
            set_bit(in, sparse_column(&on->b, pb) - in.first);
    }
    on->c.starts[row] = drain(on, in, 0, false);
}

GB_INLINE void fill_row(const struct operands *on, struct accumulator in, int64_t row)
{
    int64_t i = row_index(&on->a, row);
    GB_DECLARE(x, left);
    GB_DECLARE(y, right);
    GB_DECLARE(z, product);
    for (int64_t pa = on->a.starts[row], end = on->a.starts[row + 1]; pa < end; pa++) {
        struct span b = selected_row(on, pa, true);
        int64_t inner = sparse_column(&on->a, pa);
        GB_LOAD_A(left, pa);
        for (int64_t pb = b.begin; pb < b.end; pb++) {
            int64_t j = sparse_column(&on->b, pb);
            bool exists = set_bit(in, j - in.first);
            GB_LOAD_B(right, pb);
            GB_MULT(product, left, right, i, inner, j);
            GB_ACCUMULATE(GB_AT(z, in.sums, j - in.first), exists, product);
        }
    }
    drain(on, in, on->c.starts[row], true);
}

/* Over the workers' sums. Like the words, they are left as they were found. */
GB_KERNEL(clear_sums, struct rows_arguments)
{
    GB_EACH(p)
        GB_IDENTITY(GB_AT(z, k->sums, p));
}

GB_KERNEL(row_bitmap_count, struct rows_arguments)
{
    struct span rows = rows_of_slice(on, k, slice);
    for (int64_t row = rows.begin; row < rows.end; row++) {
        if (k->bins[row] > BIN_BITMAP_SHORT_NARROW)
            continue;
        if (is_thin(k, row))
            count_row(on, accumulator_for(on, k, slice.worker, row, true), row);
        else
            count_row(on, accumulator_for(on, k, slice.worker, row, false), row);
    }
}

GB_KERNEL(row_bitmap_fill, struct rows_arguments)
{
    struct span rows = rows_of_slice(on, k, slice);
    for (int64_t row = rows.begin; row < rows.end; row++) {
        if (k->bins[row] > BIN_BITMAP_SHORT_NARROW)
            continue;
        if (is_thin(k, row))
            fill_row(on, accumulator_for(on, k, slice.worker, row, true), row);
        else
            fill_row(on, accumulator_for(on, k, slice.worker, row, false), row);
    }
}
