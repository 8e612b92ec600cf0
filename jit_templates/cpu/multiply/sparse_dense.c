/* C = A * B for sparse A and dense B. A task takes a share of A's entries and a panel of B's
 * columns, whose width is a constant: its sums stay in vector registers along a row. */
#include "common/multiply/carries.h"
#include "cpu/stream.h"

#define PANEL GB_CONSTANT(PULL_VALUES)
#define IS_ONE_PANEL GB_CONSTANT(PULL_ONE_PANEL)
#define WIDTH (IS_ONE_PANEL ? PANEL : on->b.width) /* of B and C */

enum { PREFETCH_AHEAD = 24, RESULTS_AHEAD = 8, NEAR_COLUMNS = 8 };

/* The last panel overlaps the one before, to stay whole, and does not store those columns. */
struct panel {
    int64_t j;
    int skipped;
};

/* Where a row's sums go: a row of C, or of the carries. */
struct destination {
    void *values;
    uint8_t *exists; /* or NULL */
    int64_t q;
    const struct scaling *scaling; /* or NULL */
    bool rounds;                   /* it is a C of halves */
    void *partial_sums;            /* a row for the sums before that, or NULL */
};

GB_INLINE void prefetch_panel(const struct operands *on, int64_t p, int64_t j)
{
    if (!GB_READS_B || on->b.layout & LAYOUT_ISO)
        return;
    size_t size = on->b.value_size;
    const char *first =
        (const char *)on->b.values + (size_t)(sparse_column(&on->a, p) * WIDTH + j) * size;
    prefetch_lines(first, (size_t)PANEL * (ROUNDS_SUMS ? size : GB_SIZE(y)));
    GB_PREFETCH(first + (size_t)PANEL * size - 1);
}

/* Whether a row looks like the one before it, moved a little to the right, as on a mesh. Then B's
 * rows are in the cache or come in order, and asking for them costs a tenth of the time. */
GB_INLINE bool follows_row_before(const struct view *a, struct span span)
{
    int64_t middle = (span.begin + span.end) / 2;
    int64_t before = middle - (span.end - span.begin);
    return before >= 0 && before < middle &&
           (uint64_t)(sparse_column(a, middle) - sparse_column(a, before)) < NEAR_COLUMNS;
}

/* Adds A(i, inner) times B(inner, j) to one sum. Without gaps in B, the sums all start together. */
GB_INLINE void add_term(const struct operands *on, void *sum, bool *exists, bool started,
                        void *left, int64_t i, int64_t inner, int64_t j)
{
    bool has_gaps = on->b.layout & LAYOUT_BITMAP;
    int64_t pb = inner * WIDTH + j;
    if (!holds_entry(&on->b, pb))
        return;
    GB_DECLARE(y, right);
    GB_DECLARE(z, product);
    started = has_gaps ? *exists : started;
    GB_LOAD_B(right, pb);
    GB_MULT(product, GB_AT(x, left, 0), right, i, inner, j);
    GB_ACCUMULATE(sum, started, product);
    if (has_gaps)
        *exists = true;
}

GB_INLINE void store_rounded(const struct operands *on, void *sums, struct panel panel,
                             struct destination to)
{
    EACH_SIDE_BY_SIDE(v, panel.skipped, PANEL, GB_STORE_C(to.q + panel.j + v, GB_AT(z, sums, v)));
    if (to.partial_sums)
        EACH_SIDE_BY_SIDE(v, panel.skipped, PANEL,
                          GB_STORE(to.partial_sums, panel.j + v, GB_AT(z, sums, v)));
}

GB_INLINE void multiply_span(const struct operands *on, int64_t row, struct span span,
                             struct panel panel, struct destination to)
{
    int64_t i = row_index(&on->a, row);
    bool rounds = ROUNDS_SUMS && to.rounds;
    void *results = rounds ? NULL : GB_AT(z, to.values, to.q + panel.j);
    GB_DECLARE_MANY(z, sums, PANEL);
    GB_DECLARE(x, left);
    bool exist[PANEL];
    if (to.scaling && span.begin == span.end) {
        for (int v = panel.skipped; v < PANEL; v++) {
            scale_sum(on, to.scaling, sums, false, GB_AT(z, results, v));
            GB_STORE(results, v, sums);
        }
        return;
    }
    if (!to.exists && span.begin == span.end) {
        zero_values(&on->c, to.q + panel.j + panel.skipped, PANEL - panel.skipped);
        return;
    }
    for (int v = 0; v < PANEL; v++)
        GB_CLEAR(GB_AT(z, sums, v), exist[v]);
    for (int64_t p = span.begin; p < least_of(span.end, span.begin + STREAM_AHEAD); p += STREAM_RUN)
        prefetch_stream(&on->a, p);
    int64_t ahead = least_of(PREFETCH_AHEAD, on->a.slots - span.end);
    if (!ROUNDS_SUMS)
        prefetch_lines(GB_AT(z, results, RESULTS_AHEAD * WIDTH), (size_t)PANEL * GB_SIZE(z));
    bool is_foreseen = follows_row_before(&on->a, span);
    for (int64_t p = span.begin; p < span.end; p++) {
        if (!is_foreseen)
            prefetch_panel(on, p + ahead, panel.j);
        int64_t inner = sparse_column(&on->a, p);
        GB_KEEP_SCALAR(inner);
        GB_LOAD_A(left, p);
        if (GB_BY_RUNS(
                add_row_by_runs(on, sums, p > span.begin, left, inner * WIDTH + panel.j, PANEL)))
            continue;
        EACH_SIDE_BY_SIDE(v, 0, PANEL,
                          add_term(on, GB_AT(z, sums, v), exist + v, p > span.begin, left, i, inner,
                                   panel.j + v));
    }
    if (rounds)
        store_rounded(on, sums, panel, to);
    else if (to.scaling)
        store_scaled(on, to.scaling, sums, results, panel.skipped, PANEL);
    else
        EACH_SIDE_BY_SIDE(v, panel.skipped, PANEL, GB_STORE(results, v, GB_AT(z, sums, v)));
    for (int v = panel.skipped; v < PANEL && to.exists; v++)
        to.exists[to.q + panel.j + v] =
            on->b.layout & LAYOUT_BITMAP ? exist[v] : span.begin < span.end;
}

/* Over the shares times the panels. */
GB_KERNEL(sparse_dense, struct pull_arguments)
{
    int64_t width = WIDTH;
    int64_t panels = IS_ONE_PANEL ? 1 : on->count / k->shares;
    GB_EACH(item) {
        int64_t share = item / panels;
        int64_t j = item % panels * PANEL;
        struct panel panel = {least_of(j, width - PANEL), (int)most_of(0, j + PANEL - width)};
        struct cut from = cut_before(&on->a, k, share);
        struct cut to = cut_after(&on->a, k, share, from);
        if (k->carries && j == 0)
            k->carry_rows[share] = from.row - 1;
        for (int64_t row = k->carries ? from.row - 1 : from.row; row < to.row; row++) {
            struct destination destination = {on->c.values, on->c.present,
                                              row * width,  GB_SCALED ? &k->scaling : NULL,
                                              true,         NULL};
            if (ROUNDS_SUMS && k->partial_sums && row == to.row - 1)
                destination.partial_sums = GB_AT(z, k->partial_sums, share * width);
            if (row < from.row)
                destination = (struct destination){k->carries, k->carry_exists, share * width,
                                                   NULL,       false,           NULL};
            struct span span = {row < from.row ? from.slot : on->a.starts[row],
                                least_of(to.slot, on->a.starts[row + 1])};
            if (panel.skipped)
                multiply_span(on, most_of(row, 0), span, panel, destination);
            else /* with loops of a known length */
                multiply_span(on, most_of(row, 0), span, (struct panel){j, 0}, destination);
        }
    }
}

GB_KERNEL(fold_dense_carries, struct pull_arguments)
{
    fold_carries(on, k, slice);
}
