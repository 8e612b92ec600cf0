/* SpMV for a full vector B. A row's sum is a chain of adds, each waiting for the
 * last, and where rows differ in length the processor guesses most of their ends wrongly. So a plan
 * sorts each slice's rows by length, and interleaves their entries in bundles that are summed side
 * by side. This is the SELL-C-sigma format of Kreutzer and others, without its padding. The shares
 * and the order of terms are those of pull.c, and so are the sums' bits. */
#include "cpu/multiply/packed_rows.h"

#include "common/multiply/shares.h"
#include "cpu/stream.h"

enum { BUNDLE = 4 }; /* on kron:19, 8 were no faster, and need longer slices to find their like */

/* A slice has a strand for each of its shares and rows, and fills the slots that it has in A. */
struct window {
    struct strand *strands;
    int64_t count;
    int64_t first_share;
    struct cut from;
};

GB_INLINE struct window window_of(const struct view *a, const struct bundles_arguments *k,
                                  struct slice slice)
{
    struct cut from = cut_before(a, &k->pull, slice.first);
    int64_t rows = cut_before(a, &k->pull, slice.end).row - from.row;
    return (struct window){k->strands + from.row + slice.first, rows + slice.end - slice.first,
                           slice.first, from};
}

/* Counts a strand under its length or, given the sorted list, puts it where that length goes next.
 */
GB_INLINE void deal_strand(struct strand *sorted, int32_t *places, int64_t length, int64_t target)
{
    int32_t place = places[length]++;
    if (sorted)
        sorted[place] = (struct strand){(int32_t)length, (int32_t)target};
}

GB_INLINE void deal_strands(const struct view *a, const struct pull_arguments *k,
                            struct slice slice, struct strand *sorted, int32_t *places)
{
    struct cut to = cut_before(a, k, slice.first);
    int64_t first_row = to.row;
    GB_EACH(share) {
        struct cut from = to;
        to = cut_after(a, k, share, from);
        k->carry_rows[share] = from.row - 1;
        deal_strand(sorted, places, least_of(to.slot, a->starts[from.row]) - from.slot,
                    ~(share - slice.first));
        for (int64_t row = from.row; row < to.row; row++)
            deal_strand(sorted, places, least_of(to.slot, a->starts[row + 1]) - a->starts[row],
                        row - first_row);
    }
}

GB_INLINE void sort_strands(const struct view *a, const struct pull_arguments *k,
                            struct slice slice, struct strand *sorted)
{
    int32_t places[LONGEST_STRAND + 2] = {0};
    deal_strands(a, k, slice, NULL, places + 1);
    for (int length = 1; length <= LONGEST_STRAND; length++)
        places[length] += places[length - 1];
    deal_strands(a, k, slice, sorted, places);
}

GB_INLINE int64_t first_slot_of(const struct view *a, const struct pull_arguments *k,
                                const struct window *window, struct strand strand)
{
    return strand.target < 0 ? cut_before(a, k, window->first_share + ~strand.target).slot
                             : a->starts[window->from.row + strand.target];
}

GB_INLINE void pack_entry(const struct view *packed, int64_t q, const struct view *a, int64_t p)
{
    set_column(packed, q, sparse_column(a, p));
    if (packed->values)
        move_value(packed, q, a, p);
}

/* The strands take turns until the first, which is the shortest, ends. What is left of each
 * follows. Returns the next slot. */
GB_INLINE int64_t pack_bundle(const struct view *a, const struct bundles_arguments *k,
                              const struct window *window, const struct strand *strands, int count,
                              int64_t q)
{
    struct view packed = *a;
    packed.columns = k->columns;
    packed.values = k->values;
    int64_t firsts[BUNDLE];
    for (int s = 0; s < count; s++)
        firsts[s] = first_slot_of(a, &k->pull, window, strands[s]);
    for (int32_t n = 0; n < strands->length; n++)
        for (int s = 0; s < count; s++)
            pack_entry(&packed, q++, a, firsts[s] + n);
    for (int s = 1; s < count; s++)
        for (int32_t n = strands->length; n < strands[s].length; n++)
            pack_entry(&packed, q++, a, firsts[s] + n);
    return q;
}

/* Over the shares. The few strands that make no whole bundle come first, each alone. */
GB_KERNEL(pack_bundles, struct bundles_arguments)
{
    struct window window = window_of(&on->a, k, slice);
    sort_strands(&on->a, &k->pull, slice, window.strands);
    int64_t q = window.from.slot;
    int64_t s = 0;
    for (; s < window.count % BUNDLE; s++)
        q = pack_bundle(&on->a, k, &window, window.strands + s, 1, q);
    for (; s < window.count; s += BUNDLE)
        q = pack_bundle(&on->a, k, &window, window.strands + s, BUNDLE, q);
}

GB_INLINE void add_term(const struct operands *on, void *sum, bool exists, int64_t p)
{
    GB_DECLARE(z, product);
    GB_PRODUCT(product, p, sparse_column(&on->a, p), 0, 0, 0);
    GB_ACCUMULATE(sum, exists, product);
}

GB_INLINE void store_strand(const struct operands *on, const struct pull_arguments *k,
                            const struct window *window, struct strand strand, void *sum)
{
    if (strand.target >= 0)
        store_result(on, k, window->from.row + strand.target, sum, strand.length > 0);
    else if (k->carries)
        store_carry(on, k, window->first_share + ~strand.target, sum, strand.length > 0);
}

/* One for each sum. B is read first, so that the rest can be vector instructions. */
GB_INLINE void add_terms(const struct operands *on, void *sums, int count, bool exist, int64_t p)
{
    GB_DECLARE_MANY(y, rights, BUNDLE);
    GB_UNROLL
    for (int s = 0; s < count; s++)
        GB_LOAD_B(GB_AT(y, rights, s), sparse_column(&on->a, p + s));
    GB_PRAGMA(GCC unroll 1)
    for (int s = 0; s < count; s++) {
        GB_DECLARE(x, left);
        GB_DECLARE(z, product);
        bool exists = exist;
        GB_LOAD_A(left, p + s);
        GB_MULT(product, left, GB_AT(y, rights, s), 0, 0, 0);
        GB_ACCUMULATE(GB_AT(z, sums, s), exists, product);
    }
}

/* The first `length` terms of each of `count` strands. Returns the next slot. */
GB_INLINE int64_t sum_side_by_side(const struct operands *on, void *sums, int count, int32_t length,
                                   int64_t p)
{
    int64_t end = p + (int64_t)length * count;
    bool far = p < end && reads_far_apart(on, (struct span){p, end});
    GB_UNROLL
    for (int s = 0; s < count; s++)
        GB_IDENTITY(GB_AT(z, sums, s));
    for (bool exists = false; p < end; exists = true) {
        prefetch_stream(&on->a, p);
        if (far) {
            GB_UNROLL
            for (int s = 0; s < count; s++)
                GB_PREFETCH(GB_AT(y, on->b.values, sparse_column(&on->a, p + s + GATHER_AHEAD)));
        }
        add_terms(on, sums, count, exists, p);
        p += count;
    }
    return p;
}

GB_INLINE int64_t multiply_bundle(const struct operands *on, const struct pull_arguments *k,
                                  const struct window *window, const struct strand *strands,
                                  int count, int64_t p)
{
    GB_DECLARE_MANY(z, sums, BUNDLE);
    int32_t shortest = strands->length;
    p = sum_side_by_side(on, sums, count, shortest, p);
    GB_UNROLL
    for (int s = 0; s < count; s++) {
        for (int32_t n = shortest; n < strands[s].length; n++) {
            prefetch_stream(&on->a, p);
            add_term(on, GB_AT(z, sums, s), n > 0, p++);
        }
        store_strand(on, k, window, strands[s], GB_AT(z, sums, s));
    }
    return p;
}

/* Most bundles are rows of one length, with no carry among them and nothing left over. */
GB_INLINE bool is_even(const struct strand *strands)
{
    int32_t targets = 0;
    GB_UNROLL
    for (int s = 0; s < BUNDLE; s++)
        targets |= strands[s].target;
    return targets >= 0 && strands->length > 0 && strands->length == strands[BUNDLE - 1].length;
}

GB_INLINE int64_t multiply_even_bundle(const struct operands *on, const struct pull_arguments *k,
                                       int64_t first_row, const struct strand *strands, int64_t p)
{
    GB_DECLARE_MANY(z, sums, BUNDLE);
    p = sum_side_by_side(on, sums, BUNDLE, strands->length, p);
    if (GB_SCALED && !(k->scaling.alpha_is_one && k->scaling.beta_is_zero)) {
        GB_UNROLL
        for (int s = 0; s < BUNDLE; s++)
            store_result(on, k, first_row + strands[s].target, GB_AT(z, sums, s), true);
        return p;
    }
    GB_UNROLL
    for (int s = 0; s < BUNDLE; s++)
        store_sum(on, first_row + strands[s].target, GB_AT(z, sums, s), true);
    return p;
}

/* Clears all of a slice's results at once, and returns its first bundle from `s` on that has terms.
 */
GB_INLINE int64_t skip_empty_bundles(const struct operands *on, const struct pull_arguments *k,
                                     const struct window *window, int64_t shares, int64_t s)
{
    clear_rows(&on->c, window->from.row, window->from.row + window->count - shares);
    if (k->carries)
        memset(k->carry_exists + window->first_share, false, (size_t)shares);
    for (int64_t bundles = (window->count - s) / BUNDLE; bundles > 0;) {
        int64_t half = (bundles + 1) / 2;
        bool is_empty = window->strands[s + half * BUNDLE - 1].length == 0;
        s += is_empty ? half * BUNDLE : 0;
        bundles = is_empty ? bundles - half : half - 1;
    }
    return s;
}

/* Over the same slices. A has its own starts, and the packed columns and values. */
GB_KERNEL(pull_bundles, struct bundles_arguments)
{
    struct window window = window_of(&on->a, k, slice);
    int64_t p = window.from.slot;
    int64_t odd = window.count % BUNDLE;
    int64_t first = odd;
    if (on->c.layout & LAYOUT_BITMAP && !GB_SCALED)
        first = skip_empty_bundles(on, &k->pull, &window, slice.end - slice.first, odd);
    for (int64_t s = 0; s < odd; s++)
        p = multiply_bundle(on, &k->pull, &window, window.strands + s, 1, p);
    for (int64_t s = first; s < window.count; s += BUNDLE) {
        const struct strand *strands = window.strands + s;
        p = __builtin_expect(is_even(strands), true)
                ? multiply_even_bundle(on, &k->pull, window.from.row, strands, p)
                : multiply_bundle(on, &k->pull, &window, strands, BUNDLE, p);
    }
}
