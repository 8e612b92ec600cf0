/* C<mask> = A * B for a dense column B: a dot product for each row, which tests the mask first and
 * stops at the monoid's terminal value. The mask is one row. Linear in A's entries and rows. */
#include "common/bitmaps.h"
#include "common/multiply/carries.h"
#include "cpu/stream.h"

GB_INLINE bool pull_span(const struct operands *on, void *result, int64_t row, struct span span)
{
    const struct view *a = &on->a;
    int64_t i = row_index(a, row);
    if (!on->masked && !is_dense(a) && !(on->b.layout & LAYOUT_BITMAP) && !GB_STOPS_EARLY)
        return stream_span(on, result, i, span);
    int64_t begin = row_begin(a, row);
    GB_DECLARE_SUM(sum);
    GB_DECLARE(z, product);
    bool looks_ahead = on->b.layout & LAYOUT_BITMAP && !is_dense(a) && !GB_STOPS_EARLY;
    for (; looks_ahead && span.begin < span.end; span.begin += PICKS) {
        uint8_t picks[PICKS];
        int count = pick_meetings(on, picks, span.begin, span.end, 1, 0);
        for (int n = 0; n < count; n++) {
            int64_t inner = sparse_column(a, span.begin + picks[n]);
            GB_PRODUCT(product, span.begin + picks[n], inner, i, inner, 0);
            GB_ACCUMULATE(sum, sum_exists, product);
        }
    }
    for (int64_t p = span.begin; p < span.end; p++) {
        int64_t inner = column_at(a, p, begin);
        if (!holds_entry(a, p) || !holds_entry(&on->b, inner))
            continue;
        GB_PRODUCT(product, p, inner, i, inner, 0);
        GB_ACCUMULATE(sum, sum_exists, product);
        if (GB_STOPS_EARLY && GB_SETTLED(sum, true))
            break;
    }
    if (sum_exists)
        GB_COPY(result, sum);
    return sum_exists;
}

GB_INLINE void pull_row(const struct operands *on, const struct pull_arguments *k, int64_t row,
                        int64_t end_of_share)
{
    struct span span = stored_row(&on->a, row);
    span.end = least_of(span.end, end_of_share);
    GB_DECLARE(z, sum);
    store_result(on, k, row, sum, pull_span(on, sum, row, span));
}

GB_INLINE bool is_wanted(const struct operands *on, int64_t row)
{
    int64_t i = row_index(&on->a, row);
    return mask_is_dense(on) ? allows_slot(on, i) : mask_allows(on, 0, i);
}

/* Up to PICKS rows. Those that the mask allows lie apart, so their starts are all asked for first.
 */
GB_INLINE void pull_wanted_rows(const struct operands *on, const struct pull_arguments *k,
                                int64_t first, struct cut to)
{
    uint8_t picks[PICKS];
    int count = 0;
    for (int n = 0; n < least_of(PICKS, to.row - first); n++) {
        struct span span = stored_row(&on->a, first + n);
        set_present(&on->c, first + n, false);
        picks[count] = (uint8_t)n;
        count += is_wanted(on, first + n) & (span.begin < span.end);
    }
    for (int n = 0; n < count && !is_dense(&on->a); n++)
        prefetch_column(&on->a, on->a.starts[first + picks[n]]);
    for (int n = 0; n < count; n++)
        pull_row(on, k, first + picks[n], to.slot);
}

/* Over the shares. */
GB_KERNEL(pull_rows, struct pull_arguments)
{
    struct cut to = cut_before(&on->a, k, slice.first);
    GB_EACH(share) {
        struct cut from = to;
        to = cut_after(&on->a, k, share, from);
        if (k->carries) {
            struct span carried = {from.slot, least_of(to.slot, row_begin(&on->a, from.row))};
            k->carry_rows[share] = from.row - 1;
            k->carry_exists[share] =
                carried.begin < carried.end && is_wanted(on, from.row - 1) &&
                pull_span(on, GB_AT(z, k->carries, share), from.row - 1, carried);
        }
        if (from.slot == to.slot && on->c.layout & LAYOUT_BITMAP && !GB_SCALED) {
            clear_rows(&on->c, from.row, to.row);
            continue;
        }
        for (int64_t row = from.row; on->masked && row < to.row; row += PICKS)
            pull_wanted_rows(on, k, row, to);
        for (int64_t row = from.row; !on->masked && row < to.row; row++)
            pull_row(on, k, row, to.slot);
    }
}

GB_KERNEL(fold_pulled_carries, struct pull_arguments)
{
    fold_carries(on, k, slice);
}
