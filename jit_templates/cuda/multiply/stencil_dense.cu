/* C = A * B for a stencil A and a full B. A regular row's columns are known without reading them,
 * so all that its sum needs is asked of memory at once. A line is as long as the stencil reaches,
 * so each step of a walk finds in the cache rows of B that the step before loaded. Terms are added
 * in the order of sparse_dense.cu, and give the same bits. */
#include "cuda/multiply/dense_runs.cuh"

#include "common/multiply/carries.h"
#include "common/multiply/stencil.h"

constexpr int POINTS = GB_CONSTANT(STENCIL_POINTS);

/* As few batches of loads as leave each room in 64 registers. */
constexpr int MOST_LOADS = 180 / (sizeof(gb_x) + 16);
constexpr int BATCHES = (POINTS + MOST_LOADS - 1) / MOST_LOADS;
constexpr int BATCH = (POINTS + BATCHES - 1) / BATCHES;

/* With a beta, a fourth block's spills made lap3d:100 by 32 columns 7% slower. */
constexpr int RESIDENT_BLOCKS = READS_C && BATCHES > 1 ? 3 : 4;

struct row_sum {
    uint32_t i;
    uint32_t j;
    const char *top_run; /* in B's first row, if B has a value in each slot */
    int64_t start;
    int length;
    run_of<gb_z> sums;
};

/* Past the row's end it loads the last entry again, since loads under a condition wait in turn. */
template <bool IS_REGULAR>
GB_INLINE void add_batch(const struct operands *on, const struct stencil_arguments *k,
                         struct row_sum *row, int first)
{
    int length = IS_REGULAR ? POINTS : row->length;
    uint32_t inner[BATCH];
    GB_DECLARE_MANY(x, x, BATCH);
    run_of<gb_b> runs[BATCH];
    GB_UNROLL
    for (int n = 0; n < BATCH; n++) {
        int at = min(first + n, length - 1);
        inner[n] = IS_REGULAR ? row->i + k->stencil.offsets[at]
                              : (uint32_t)sparse_column(&on->a, row->start + at);
        GB_LOAD_A(x + n, row->start + at);
    }
    GB_UNROLL
    for (int n = 0; n < BATCH; n++)
        runs[n] = load_run(on, address_of_item(row->top_run, inner[n], bytes_in_row_of_b(on)));
    if (!loads_are_needed(first < row->length))
        return;
    GB_UNROLL
    for (int n = 0; n < BATCH; n++) {
        GB_UNROLL
        for (int v = 0; v < RUN && first + n < length; v++) {
            GB_DECLARE(y, y);
            GB_DECLARE(z, product);
            GB_CAST_B(y, runs[n].items + v);
            GB_MULT(product, x + n, y, (int64_t)row->i, (int64_t)inner[n], (int64_t)row->j + v);
            bool exists = first + n > 0;
            GB_ACCUMULATE(row->sums.items + v, exists, product);
        }
    }
}

/* The warp takes one way or the other together. */
GB_INLINE void sum_row(const struct operands *on, const struct stencil_arguments *k,
                       struct row_sum *row)
{
    run_of<bool> exist;
    clear_run(on, row->sums.items, exist.items);
    row->length = POINTS;
    if (!__any_sync(GB_ALL_LANES, row->start == IRREGULAR_ROW)) {
        GB_UNROLL
        for (int first = 0; first < POINTS; first += BATCH)
            add_batch<true>(on, k, row, first);
        return;
    }
    struct span span = stored_row(&on->a, row->i);
    row->start = span.begin;
    row->length = (int)(span.end - span.begin);
    GB_ROLLED
    for (int first = 0; first < POINTS; first += BATCH)
        add_batch<false>(on, k, row, first);
}

/* Over the panels, the walks and the lanes, of which there are under 2^32. A thread that is past
 * C's last row or column sums the nearest that there is, and stores nothing. */
GB_ROOMY_KERNEL(stencil_dense, struct stencil_arguments, RESIDENT_BLOCKS)
{
    uint32_t item = (uint32_t)slice.first + GB_LANE;
    uint32_t team = item / k->lanes;
    uint32_t walk = team % k->walks;
    uint32_t i = walk / k->line * k->line * k->steps + walk % k->line;
    uint32_t j = (team / k->walks * k->lanes + item % k->lanes) * RUN;
    uint32_t last_row = (uint32_t)on->a.row_count - 1;
    struct row_sum row;
    row.j = min(j, (uint32_t)on->c.width - RUN);
    row.top_run = (const char *)on->b.values + row.j * sizeof(gb_b);
    int64_t next_start = k->regular_starts[min(i, last_row)];
    GB_ROLLED
    for (uint32_t step = 0; step < k->steps && __any_sync(GB_ALL_LANES, i <= last_row); step++) {
        bool stores = i <= last_row && j == row.j;
        row.i = min(i, last_row);
        row.start = next_start;
        int64_t place = row.i * on->c.width + row.j;
        run_of<gb_z> old;
        if (READS_C && stores)
            old = load_old(on, place);
        i += k->line;
        if (step + 1 < k->steps)
            next_start = k->regular_starts[min(i, last_row)];
        sum_row(on, k, &row);
        if (stores) {
            scale_run(on, k->scaling, &row.sums, true, &old);
            store_run(on->c.values, place, row.sums);
        }
    }
}

/* Over A's rows. */
GB_KERNEL(find_regular_rows, struct stencil_arguments)
{
    GB_EACH(i) {
        struct span row = stored_row(&on->a, i);
        bool is_regular = row.end - row.begin == POINTS;
        GB_UNROLL
        for (int n = 0; n < POINTS; n++)
            is_regular = is_regular && sparse_column(&on->a, row.begin + n) ==
                                           (uint32_t)i + k->stencil.offsets[n];
        k->regular_starts[i] = is_regular ? row.begin : IRREGULAR_ROW;
    }
}
