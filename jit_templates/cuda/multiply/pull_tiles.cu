/* The steps of a product by tiles that needs no plan. */
#define SHARES_ARE_EQUAL
#include "common/multiply/carries.h"
#include "cuda/multiply/pull_tiles.cuh"

/* Over A's slots. */
GB_KERNEL(pull_tiles, struct pull_arguments)
{
    pull_share<false>(on, k, {}, slice);
}

GB_KERNEL(join_pulled_carries, struct pull_arguments)
{
    admit_next_kernel();
    await_kernel_before();
    join_carries(on, k, slice);
}

/* For a scaled product: the rows that no tile meets. */
GB_INLINE void scale_empty_rows(const struct operands *on, const struct pull_arguments *k,
                                struct slice slice)
{
    GB_DECLARE(z, sum);
    prefetch_range(on->a.starts, sizeof(int64_t), slice.first, slice.end);
    prefetch_result(on, k, slice.first, slice.end);
    GB_EACH(row)
        if (on->a.starts[row] == on->a.starts[row + 1])
            store_result(on, k, row, sum, false);
}

/* Over the shares, and then any runs of rows that are to be scaled. Those fill the GPU while the
 * few warps that fold wait on their loads. */
GB_KERNEL(fold_pulled_carries, struct pull_arguments)
{
    await_kernel_before();
    fold_carries(on, k, {0, slice.first, least_of(slice.end, k->shares), 0});
    int64_t first = most_of(0, slice.first - k->shares) * SCALED_ROWS_RUN;
    int64_t end = least_of((slice.end - k->shares) * SCALED_ROWS_RUN, on->a.row_count);
    if (GB_SCALED && first < end)
        scale_empty_rows(on, k, {0, first, end, 0});
}
