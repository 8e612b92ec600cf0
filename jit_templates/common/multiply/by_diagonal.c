/* Products with a sparse diagonal. Each entry of the other operand has one product or none, which
 * goes to the same slot of the list C. Linear in that operand's slots. */
#include "common/multiply/by_diagonal.h"

#include "common/kernel.h"

/* The slot of entry (n, n), or -1. */
GB_INLINE int64_t factor_slot(const struct view *diagonal, int64_t n)
{
    if (diagonal->slots == diagonal->width)
        return n;
    struct span row = find_row(diagonal, n);
    return row.begin < row.end ? row.begin : -1;
}

GB_INLINE void scale_slice(const struct operands *on, struct slice slice, bool diagonal_is_a)
{
    const struct view *scaled = diagonal_is_a ? &on->b : &on->a;
    bool needs_rows = diagonal_is_a || is_dense(scaled) || GB_POSITIONAL;
    if (GB_BY_RUNS(scale_by_runs(on, slice, diagonal_is_a)))
        return;
    struct walk walk = {0};
    GB_DECLARE(z, product);
    GB_EACH(p) {
        int64_t j = needs_rows ? walk_to(scaled, &walk, p) : sparse_column(scaled, p);
        int64_t inner = diagonal_is_a ? walk.i : j;
        int64_t factor = factor_slot(diagonal_is_a ? &on->a : &on->b, inner);
        bool exists = factor >= 0 && holds_entry(scaled, p);
        set_present(&on->c, p, exists);
        if (exists) {
            GB_PRODUCT(product, diagonal_is_a ? factor : p, diagonal_is_a ? p : factor, walk.i,
                       inner, j);
            GB_STORE(on->c.values, p, product);
        }
    }
}

/* Over B's slots, for a diagonal A. */
GB_KERNEL(scale_rows, struct no_arguments)
{
    scale_slice(on, slice, true);
}

/* Over A's slots, for a diagonal B. */
GB_KERNEL(scale_columns, struct no_arguments)
{
    scale_slice(on, slice, false);
}
