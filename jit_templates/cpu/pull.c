/* C<mask> = A * B for a dense column B: a dot product for each row, which tests the mask first and
 * stops at the monoid's terminal value. The mask is one row. Linear in A's entries and rows. */
#include "common/shares.h"

GB_INLINE bool pull_span(const struct operands *on, void *result, int64_t row, struct span span)
{
    const struct view *a = &on->a;
    int64_t i = row_index(a, row);
    int64_t begin = row_begin(a, row);
    if (!mask_allows(on, 0, i))
        return false;
    GB_DECLARE_SUM(sum);
    GB_DECLARE(z, product);
    for (int64_t p = span.begin; p < span.end; p++) {
        int64_t inner = column_at(a, p, begin);
        if (!holds_entry(a, p) || !holds_entry(&on->b, inner))
            continue;
        GB_PRODUCT(product, p, inner, i, inner, 0);
        GB_ACCUMULATE(sum, sum_exists, product);
        if (GB_SETTLED(sum, true))
            break;
    }
    if (sum_exists)
        GB_COPY(result, sum);
    return sum_exists;
}

/* Over the shares. */
GB_KERNEL(pull_rows, struct pull_arguments)
{
    GB_EACH(share) {
        struct cut from = cut_before(&on->a, k, share);
        struct cut to = cut_before(&on->a, k, share + 1);
        if (k->carries) {
            struct span carried = {from.slot, least_of(to.slot, row_begin(&on->a, from.row))};
            k->carry_rows[share] = from.row - 1;
            k->carry_exists[share] =
                carried.begin < carried.end &&
                pull_span(on, GB_AT(z, k->carries, share), from.row - 1, carried);
        }
        for (int64_t row = from.row; row < to.row; row++) {
            struct span span = stored_row(&on->a, row);
            span.end = least_of(span.end, to.slot);
            GB_DECLARE(z, sum);
            store_result(on, k, row, sum, pull_span(on, sum, row, span));
        }
    }
}

GB_KERNEL(fold_pulled_carries, struct pull_arguments)
{
    fold_carries(on, k, slice);
}
