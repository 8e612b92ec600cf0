/* C = A * B for sparse A and dense B. A task takes a share of A's entries and a panel of B's
 * columns, whose width is a constant: its sums stay in vector registers along a row. */
#include "common/shares.h"

#define PANEL GB_CONSTANT(1)

enum { PREFETCH_AHEAD = 12, LINE_BYTES = 64 };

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
};

GB_INLINE void prefetch_panel(const struct operands *on, int64_t p, int64_t j)
{
    if (p >= on->a.slots || !GB_READS_B || on->b.layout & LAYOUT_ISO)
        return;
    size_t size = on->b.value_size;
    const char *first =
        (const char *)on->b.values + (size_t)(sparse_column(&on->a, p) * on->b.width + j) * size;
    for (size_t offset = 0; offset < (size_t)PANEL * GB_SIZE(y); offset += LINE_BYTES)
        GB_PREFETCH(first + offset);
    GB_PREFETCH(first + (size_t)PANEL * size - 1);
}

GB_INLINE void multiply_span(const struct operands *on, int64_t row, struct span span,
                             struct panel panel, struct destination to)
{
    bool has_gaps = on->b.layout & LAYOUT_BITMAP; /* else the sums all start together */
    int64_t i = row_index(&on->a, row);
    GB_DECLARE_MANY(z, sums, PANEL);
    GB_DECLARE(x, left);
    bool exist[PANEL];
    for (int v = 0; v < PANEL; v++)
        GB_CLEAR(GB_AT(z, sums, v), exist[v]);
    for (int64_t p = span.begin; p < span.end; p++) {
        prefetch_panel(on, p + PREFETCH_AHEAD, panel.j);
        int64_t inner = sparse_column(&on->a, p);
        int64_t pb = inner * on->b.width + panel.j;
        GB_LOAD_A(left, p);
        for (int v = 0; v < PANEL; v++) {
            if (!holds_entry(&on->b, pb + v))
                continue;
            GB_DECLARE(y, right);
            GB_DECLARE(z, product);
            bool exists = has_gaps ? exist[v] : p > span.begin;
            GB_LOAD_B(right, pb + v);
            GB_MULT(product, left, right, i, inner, panel.j + v);
            GB_ACCUMULATE(GB_AT(z, sums, v), exists, product);
            if (has_gaps)
                exist[v] = exists;
        }
    }
    for (int v = panel.skipped; v < PANEL && to.scaling; v++)
        scale_sum(on, to.scaling, GB_AT(z, sums, v), span.begin < span.end,
                  GB_AT(z, to.values, to.q + panel.j + v));
    for (int v = panel.skipped; v < PANEL; v++)
        GB_STORE(to.values, to.q + panel.j + v, GB_AT(z, sums, v));
    for (int v = panel.skipped; v < PANEL && to.exists; v++)
        to.exists[to.q + panel.j + v] = has_gaps ? exist[v] : span.begin < span.end;
}

/* Over the shares times the panels. */
GB_KERNEL(sparse_dense, struct pull_arguments)
{
    int64_t width = on->c.width;
    int64_t panels = on->count / k->shares;
    GB_EACH(item) {
        int64_t share = item / panels;
        int64_t j = item % panels * PANEL;
        struct panel panel = {least_of(j, width - PANEL), (int)most_of(0, j + PANEL - width)};
        struct cut from = cut_before(&on->a, k, share);
        struct cut to = cut_before(&on->a, k, share + 1);
        if (k->carries && j == 0)
            k->carry_rows[share] = from.row - 1;
        for (int64_t row = k->carries ? from.row - 1 : from.row; row < to.row; row++) {
            struct destination destination = {on->c.values, on->c.present, row * width,
                                              GB_SCALED ? &k->scaling : NULL};
            if (row < from.row)
                destination =
                    (struct destination){k->carries, k->carry_exists, share * width, NULL};
            struct span span = {row < from.row ? from.slot : on->a.starts[row],
                                least_of(to.slot, on->a.starts[row + 1])};
            multiply_span(on, most_of(row, 0), span, panel, destination);
        }
    }
}

GB_KERNEL(fold_dense_carries, struct pull_arguments)
{
    fold_carries(on, k, slice);
}
