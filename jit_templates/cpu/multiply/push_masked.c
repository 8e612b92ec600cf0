/* Over the products of sparse A and B: adds each to the slot of the list C at which the sparse mask
 * has its position, if it has it. A task takes the rows whose first product is in its slice, so
 * terms are added in order. Linear in the products and the mask; C's flags start out clear.
 *
 * A table says where each column stands in the mask's row. It is never cleared, for what it says is
 * checked against the row. Where two columns share a place, the row is searched. */
#include "common/multiply/push.h"

#include "cpu/multiply/rows.h"

enum { ENTRIES_PER_SEARCH = 16 }; /* that are put in the table in the time of one */

struct masked_row {
    struct span mask;
    const uint32_t *places; /* NULL: every product searches */
    int64_t last_place;
};

/* The mask's slot for a column, or -1. */
GB_INLINE int64_t slot_in_mask(const struct operands *on, const struct masked_row *row, int64_t j)
{
    if (row->places) {
        int64_t q = least_of(row->mask.begin + row->places[j & row->last_place], row->mask.end - 1);
        int64_t difference = sparse_column(&on->mask, q) ^ j;
        if (difference & row->last_place)
            return -1;
        if (!difference)
            return q;
    }
    int64_t q = nearest_slot(on->mask.columns, is_wide(&on->mask), row->mask, j);
    return sparse_column(&on->mask, q) == j ? q : -1;
}

GB_INLINE void push_row(const struct operands *on, const struct masked_row *row, int64_t i,
                        struct span a)
{
    GB_DECLARE(z, product);
    for (int64_t pa = a.begin; pa < a.end; pa++) {
        struct span b = selected_row(on, pa, false);
        for (int64_t pb = b.begin; pb < b.end; pb++) {
            int64_t j = sparse_column(&on->b, pb);
            int64_t q = slot_in_mask(on, row, j);
            if (q < 0)
                continue;
            GB_PRODUCT(product, pa, pb, i, sparse_column(&on->a, pa), j);
            if (!on->c.present[q])
                GB_CLEAR(GB_AT(z, on->c.values, q), on->c.present[q]);
            GB_ACCUMULATE(GB_AT(z, on->c.values, q), on->c.present[q], product);
        }
    }
}

/* The first stored row of A whose products begin at this number or after it. */
GB_INLINE int64_t row_from_product(const struct operands *on, const int64_t *starts, int64_t number)
{
    int64_t pa = lower_bound(starts, true, 0, on->a.slots, number);
    return lower_bound(on->a.starts, true, 0, on->a.row_count, pa);
}

GB_KERNEL(push_masked, struct masked_push_arguments)
{
    const int64_t *starts = k->products.starts;
    uint32_t *places = k->places + slice.worker * k->capacity;
    int64_t end = row_from_product(on, starts, slice.end);
    for (int64_t n = row_from_product(on, starts, slice.first); n < end; n++) {
        int64_t i = row_index(&on->a, n);
        struct span a = stored_row(&on->a, n);
        struct masked_row row = {find_row(&on->mask, i), NULL, k->capacity - 1};
        int64_t length = row.mask.end - row.mask.begin;
        if (length == 0)
            continue;
        if (length / ENTRIES_PER_SEARCH < starts[a.end] - starts[a.begin] &&
            length <= k->capacity) {
            row.places = places;
            for (int64_t q = row.mask.begin; q < row.mask.end; q++)
                places[sparse_column(&on->mask, q) & row.last_place] =
                    (uint32_t)(q - row.mask.begin);
        }
        push_row(on, &row, i, a);
    }
}
