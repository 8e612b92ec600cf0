/* C = alpha A B + beta C for one column B and an A that is mostly diagonals, as a stencil's matrix
 * is. Where each row is the one before moved one to the right, a group of rows reads neighbouring
 * values of B, so with A's values packed by group the work is plain vector arithmetic, and no index
 * is read but the first row's. Each row's terms keep their order, and its sum its bits. */
#include "common/blas.h"

#include "common/shares.h"
#include "cpu/stream.h"

enum { GROUP = DIAGONAL_GROUP, PREFETCH_BYTES = 4096, STRETCHES_AHEAD = 2 };

/* The rows from `row` on, whose values start at `packed`. The first `skipped` are not stored. */
GB_INLINE void multiply_group(const struct operands *on, const struct diagonals_arguments *k,
                              struct span pattern, int64_t shift, int64_t packed, int64_t row,
                              int skipped)
{
    GB_DECLARE_MANY(z, sums, GROUP);
    GB_DECLARE(z, product);
    GB_DECLARE(y, right);
    bool exists;
    EACH_SIDE_BY_SIDE(v, 0, GROUP, GB_CLEAR(GB_AT(z, sums, v), exists));
    for (int64_t p = pattern.begin; p < pattern.end; p++, packed += GROUP) {
        int64_t j = sparse_column(&on->a, p) + shift;
        GB_PREFETCH((char *)GB_AT(x, k->packed, packed) + PREFETCH_BYTES);
        EACH_SIDE_BY_SIDE(v, 0, GROUP, {
            exists = p > pattern.begin;
            GB_LOAD_B(right, j + v);
            GB_MULT(product, GB_AT(x, k->packed, packed + v), right, 0, 0, 0);
            GB_ACCUMULATE(GB_AT(z, sums, v), exists, product);
        });
    }
    store_scaled(on, &k->pull.scaling, sums, GB_AT(z, on->c.values, row), skipped, GROUP);
}

/* Stretches take turns at A's own arrays and the packed one, so a core's own prefetching does not
 * foresee their first rows. */
GB_INLINE void prefetch_stretches(const struct operands *on, const struct diagonals_arguments *k,
                                  int64_t number)
{
    if (number + 2 * STRETCHES_AHEAD >= on->count)
        return;
    GB_PREFETCH(on->a.starts + k->stretches[number + 2 * STRETCHES_AHEAD].first);
    const struct stretch *next = k->stretches + number + STRETCHES_AHEAD;
    bool loose = next->packed < 0;
    int64_t first = on->a.starts[next->first];
    int64_t end = on->a.starts[loose ? next[1].first : next->first + 1];
    for (int64_t p = first; p < least_of(end + STREAM_RUN, first + STREAM_AHEAD); p += STREAM_RUN) {
        prefetch_column(&on->a, p);
        if (loose)
            prefetch_value(&on->a, p);
    }
}

/* Over the stretches. A run's last group overlaps the one before, to stay whole. */
GB_KERNEL(blas_diagonals, struct diagonals_arguments)
{
    GB_DECLARE(z, sum);
    GB_EACH(number) {
        prefetch_stretches(on, k, number);
        struct stretch stretch = k->stretches[number];
        int64_t end = k->stretches[number + 1].first;
        if (stretch.packed < 0) {
            for (int64_t row = stretch.first; row < end; row++)
                store_result(on, &k->pull, row, sum,
                             stream_span(on, sum, row, stored_row(&on->a, row)));
            continue;
        }
        struct span pattern = stored_row(&on->a, stretch.first);
        int64_t row = stretch.first;
        int64_t packed = stretch.packed;
        for (; row + GROUP <= end; row += GROUP, packed += GROUP * (pattern.end - pattern.begin))
            multiply_group(on, k, pattern, row - stretch.first, packed, row, 0);
        if (row < end)
            multiply_group(on, k, pattern, end - GROUP - stretch.first, packed, end - GROUP,
                           (int)(row + GROUP - end));
    }
}
