/* C = alpha A B + beta C for a narrow B and an A that is mostly diagonals, as a stencil's matrix
 * is. Where each row is the one before moved one to the right, a group of rows reads neighbouring
 * rows of B, so with A's values packed by group the work is plain vector arithmetic, and no index
 * is read but the first row's. Each row's terms keep their order, and its sum its bits. */
#include "cpu/multiply/packed_rows.h"

#include "common/multiply/shares.h"
#include "cpu/stream.h"

#define TOGETHER \
    GB_CONSTANT(PULL_ROWS) /* rows whose sums fit in the vector registers; it divides a group */
#define WIDTH GB_CONSTANT(PULL_VALUES)

enum { GROUP = DIAGONAL_GROUP, PREFETCH_BYTES = 4096, STRETCHES_AHEAD = 2 };

/* Rows of A that all have the columns of `pattern`, each moved one further than the last. */
struct rows {
    int64_t first;
    int count;
    int skipped; /* so many are not stored */
    struct span pattern;
    int64_t shift;      /* of the first */
    const void *values; /* a diagonal's are side by side */
    int stride;         /* from one diagonal to the next */
    const void *paced;  /* where they would start if stored by row, to prefetch at an even pace */
};

/* A vector register spans a row of B, or else the rows. */
GB_INLINE void multiply_rows(const struct operands *on, const struct scaling *by, struct rows rows)
{
    int step = WIDTH == 1 ? rows.count : 1;
    GB_DECLARE_MANY(z, sums, TOGETHER * WIDTH);
    GB_DECLARE(z, product);
    GB_DECLARE(y, right);
    bool exists;
    void *results = GB_AT(z, on->c.values, rows.first * WIDTH);
    if (WIDTH > 1) { /* the last diagonal is the first to meet a row of B */
        int64_t j = sparse_column(&on->a, rows.pattern.end - 1) + rows.shift;
        size_t bytes = (size_t)(rows.count * WIDTH) * GB_SIZE(z);
        prefetch_lines(GB_AT(z, results, GROUP * WIDTH), bytes);
        prefetch_lines(GB_AT(y, on->b.values, (j + GROUP) * WIDTH), bytes);
    }
    EACH_SIDE_BY_SIDE(v, 0, rows.count * WIDTH, GB_CLEAR(GB_AT(z, sums, v), exists));
    for (int64_t p = rows.pattern.begin; p < rows.pattern.end; p++) {
        int64_t j = sparse_column(&on->a, p) + rows.shift;
        GB_KEEP_SCALAR(j);
        int64_t n = p - rows.pattern.begin;
        const void *lefts = GB_AT(x, rows.values, n * rows.stride);
        GB_PREFETCH((const char *)GB_AT(x, rows.paced, n * rows.count) + PREFETCH_BYTES);
        GB_UNROLL
        for (int r = 0; r < rows.count; r += step)
            EACH_SIDE_BY_SIDE(v, 0, step * WIDTH, {
                exists = p > rows.pattern.begin;
                GB_LOAD_B(right, (j + r) * WIDTH + v);
                GB_MULT(product, GB_AT(x, lefts, WIDTH == 1 ? v : r), right, 0, 0, 0);
                GB_ACCUMULATE(GB_AT(z, sums, r * WIDTH + v), exists, product);
            });
    }
    store_scaled(on, by, sums, results, rows.skipped * WIDTH, rows.count * WIDTH);
}

/* The rows from `row` on, whose values start at `packed`. The first `skipped` are not stored. */
GB_INLINE void multiply_group(const struct operands *on, const struct diagonals_arguments *k,
                              struct span pattern, int64_t shift, int64_t packed, int64_t row,
                              int skipped)
{
    for (int r = skipped / TOGETHER * TOGETHER; r < GROUP; r += TOGETHER)
        multiply_rows(
            on, &k->pull.scaling,
            (struct rows){row + r, TOGETHER, (int)most_of(0, skipped - r), pattern, shift + r,
                          GB_AT(x, k->packed, packed + r), GROUP,
                          GB_AT(x, k->packed, packed + r * (pattern.end - pattern.begin))});
}

GB_INLINE void multiply_loose_row(const struct operands *on, const struct pull_arguments *k,
                                  int64_t row)
{
    struct span span = stored_row(&on->a, row);
    GB_DECLARE(z, sum);
    if (WIDTH > 1 && span.begin < span.end) {
        const void *values = GB_AT(x, on->a.values, span.begin);
        multiply_rows(on, &k->scaling, (struct rows){row, 1, 0, span, 0, values, 1, values});
        return;
    }
    if (!GB_SCALED && !on->c.present && span.begin == span.end)
        zero_values(&on->c, row * WIDTH, WIDTH);
    for (int v = 0; v < WIDTH; v++)
        store_result(on, k, row * WIDTH + v, sum, WIDTH == 1 && stream_span(on, sum, row, span));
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
GB_KERNEL(pull_diagonals, struct diagonals_arguments)
{
    GB_EACH(number) {
        prefetch_stretches(on, k, number);
        struct stretch stretch = k->stretches[number];
        int64_t end = k->stretches[number + 1].first;
        if (stretch.packed < 0) {
            for (int64_t row = stretch.first; row < end; row++)
                multiply_loose_row(on, &k->pull, row);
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
