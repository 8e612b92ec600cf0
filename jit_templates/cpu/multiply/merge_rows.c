/* One task: sparse C = A * B where the mask allows, for an A whose rows are short. The rows of B
 * that one selects are merged, so the result is in order with no scratch and no second pass. C has
 * room for every product. An entry of C costs the length of its row of A. */
#include "common/multiply/push.h"

#include "common/kernel.h"

#define NO_COLUMN INT64_MAX

/* What is left of each selected row of B, and its next column. */
struct cursors {
    struct span rests[MERGED_ROWS_MAX];
    int64_t columns[MERGED_ROWS_MAX];
};

GB_INLINE int64_t first_column(const struct operands *on, struct span rest)
{
    return rest.begin < rest.end ? sparse_column(&on->b, rest.begin) : NO_COLUMN;
}

/* Fills C from slot q, and returns the next. */
GB_INLINE int64_t merge_row(const struct operands *on, int64_t i, struct span a, int64_t q)
{
    struct cursors at;
    struct probe in_mask = {0};
    int64_t count = a.end - a.begin;
    GB_DECLARE(z, product);
    for (int64_t n = 0; n < count; n++) {
        at.rests[n] = find_row(&on->b, sparse_column(&on->a, a.begin + n));
        at.columns[n] = first_column(on, at.rests[n]);
    }
    for (int64_t last = -1, sum_slot = -1;;) {
        int64_t least = 0;
        int64_t j = NO_COLUMN;
        for (int64_t n = 0; n < count; n++) {
            least = at.columns[n] < j ? n : least;
            j = least_of(j, at.columns[n]);
        }
        if (j == NO_COLUMN)
            return q;
        int64_t pb = at.rests[least].begin++;
        at.columns[least] = first_column(on, at.rests[least]);
        bool exists = j == last;
        if (!exists)
            sum_slot = mask_allows_next(on, &in_mask, i, j) ? q++ : -1;
        last = j;
        if (sum_slot < 0)
            continue;
        GB_PRODUCT(product, a.begin + least, pb, i, sparse_column(&on->a, a.begin + least), j);
        if (!exists)
            GB_CLEAR(GB_AT(z, on->c.values, sum_slot), exists);
        GB_ACCUMULATE(GB_AT(z, on->c.values, sum_slot), exists, product);
        set_column(&on->c, sum_slot, j);
    }
}

/* Over A's stored rows. */
GB_KERNEL(merge_rows, struct no_arguments)
{
    on->c.starts[0] = 0;
    GB_EACH(row)
        on->c.starts[row + 1] =
            merge_row(on, row_index(&on->a, row), stored_row(&on->a, row), on->c.starts[row]);
}
