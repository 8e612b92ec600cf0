/* The Kronecker product. A and B are full, or else sparse. C stores a row for each pair of theirs,
 * and where each entry goes follows from the row starts alone, so nothing is counted. */
#include "common/structure/pairs.h"

#include "common/kernel.h"

struct factor {
    int64_t slot;
    int64_t i;
    int64_t j;
};

GB_INLINE void store_product(const struct operands *on, int64_t q, struct factor a, struct factor b)
{
    if (GB_HAS_OP) {
        GB_DECLARE(x, left);
        GB_DECLARE(y, right);
        GB_DECLARE(z, product);
        GB_LOAD_A(left, a.slot);
        GB_LOAD_B(right, b.slot);
        GB_OP(product, left, a.i, a.j, right, b.i, b.j);
        GB_STORE_C(q, product);
    }
}

/* Over hypersparse C's stored rows. */
GB_KERNEL(kronecker_rows, struct kronecker_arguments)
{
    GB_EACH(row) {
        int64_t ka = row / on->b.row_count;
        int64_t kb = row - ka * on->b.row_count;
        struct span a = stored_row(&on->a, ka);
        on->c.rows[row] = row_index(&on->a, ka) * k->b_height + row_index(&on->b, kb);
        on->c.starts[row] = a.begin * on->b.slots + (a.end - a.begin) * row_begin(&on->b, kb);
    }
    if (slice.index == 0 && GB_LANE == 0)
        on->c.starts[on->c.row_count] = on->c.slots;
}

GB_INLINE void store_entry(const struct operands *on, int64_t q, struct factor a, struct factor b)
{
    if (!is_dense(&on->c))
        set_column(&on->c, q, a.j * on->b.width + b.j);
    store_product(on, q, a, b);
}

/* On the CPU: C's row from its slot q, with no division. Returns the slot after. */
GB_INLINE int64_t store_whole_row(const struct operands *on, int64_t q, int64_t ka, int64_t kb)
{
    struct span row_a = stored_row(&on->a, ka);
    struct span row_b = stored_row(&on->b, kb);
    for (int64_t pa = row_a.begin; pa < row_a.end; pa++) {
        struct factor a = {pa, row_index(&on->a, ka), column_at(&on->a, pa, row_a.begin)};
        for (int64_t pb = row_b.begin; pb < row_b.end; pb++, q++) {
            struct factor b = {pb, row_index(&on->b, kb), column_at(&on->b, pb, row_b.begin)};
            store_entry(on, q, a, b);
        }
    }
    return q;
}

/* That row and the next ones, as far as they lie in the slice. */
GB_INLINE int64_t store_whole_rows(const struct operands *on, int64_t q, int64_t ka, int64_t kb,
                                   int64_t end)
{
    for (int64_t row = ka * on->b.row_count + kb; q < end && row_begin(&on->c, row + 1) <= end;
         row++) {
        q = store_whole_row(on, q, ka, kb);
        kb = kb + 1 < on->b.row_count ? kb + 1 : 0;
        ka += kb == 0;
    }
    return q;
}

/* Over C's slots. */
GB_KERNEL(kronecker_entries, struct kronecker_arguments)
{
    struct walk walk = {0};
    struct span row_a = {0, 0};
    struct span row_b = {0, 0};
    struct factor a = {0, 0, 0};
    struct factor b = {0, 0, 0};
    int64_t previous = 0;
    GB_EACH(q) {
        if (q >= walk.end) {
            if (is_dense(&on->c))
                walk_to(&on->c, &walk, q);
            else
                walk_starts_to(on->c.starts, on->c.row_count, &walk, q);
            int64_t ka = walk.k / on->b.row_count;
            int64_t kb = walk.k - ka * on->b.row_count;
            if (GB_LANES == 1 && q == walk.begin && walk.end <= slice.end) {
                q = store_whole_rows(on, q, ka, kb, slice.end) - 1;
                continue;
            }
            row_a = stored_row(&on->a, ka);
            row_b = stored_row(&on->b, kb);
            a.slot = row_a.begin;
            b.slot = row_b.begin;
            a.i = row_index(&on->a, ka);
            b.i = row_index(&on->b, kb);
            previous = walk.begin;
        }
        b.slot += q - previous;
        previous = q;
        if (b.slot >= row_b.end) {
            int64_t length = most_of(1, row_b.end - row_b.begin);
            int64_t laps = (b.slot - row_b.begin) / length;
            a.slot += laps;
            b.slot -= laps * length;
        }
        a.j = column_at(&on->a, a.slot, row_a.begin);
        b.j = column_at(&on->b, b.slot, row_b.begin);
        store_entry(on, q, a, b);
    }
}

/* Over a sparse mask's slots, with A and B in any format. C is a list. */
GB_KERNEL(kronecker_at_mask, struct kronecker_arguments)
{
    struct walk walk = {0};
    GB_EACH(q) {
        int64_t j = walk_to(&on->mask, &walk, q);
        struct factor a = {0, walk.i / k->b_height, j / on->b.width};
        struct factor b = {0, walk.i % k->b_height, j % on->b.width};
        a.slot = find_entry(&on->a, a.i, a.j);
        b.slot = a.slot < 0 ? -1 : find_entry(&on->b, b.i, b.j);
        on->c.present[q] = b.slot >= 0;
        if (b.slot >= 0)
            store_product(on, q, a, b);
    }
}
