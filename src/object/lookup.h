/* Finding one entry of a matrix on the host. */
#ifndef OBJECT_LOOKUP_H
#define OBJECT_LOOKUP_H

#include "cpu/dialect.h"

#include "common/view.h"

/* The part of a row that holds column j, if any does. It starts where j would be if the columns
 * were spread evenly, and widens in steps that double. */
static inline struct span span_around(const struct view *view, struct span row, int64_t j)
{
    int64_t p =
        row.begin + (int64_t)((double)j * (double)(row.end - row.begin - 1) / (double)view->width);
    int64_t step = 8;
    if (!(view->layout & LAYOUT_ISO))
        GB_PREFETCH((const char *)view->values + p * view->value_size);
    if (sparse_column(view, p) < j) {
        for (; p + step < row.end && sparse_column(view, p + step) < j; step *= 2)
            p += step;
        return (struct span){p + 1, least_of(row.end, p + step + 1)};
    }
    for (; p - step >= row.begin && sparse_column(view, p - step) >= j; step *= 2)
        p -= step;
    return (struct span){most_of(row.begin, p - step), p + 1};
}

/* find_entry for one lookup on a CPU, which has no others to overlap with its cache misses. So it
 * touches few lines, and asks for the value before its slot is certain. */
static inline int64_t find_lone_entry(const struct view *view, int64_t i, int64_t j)
{
    if (is_dense(view))
        return find_entry(view, i, j);
    struct span row = find_row(view, i);
    if (row.begin == row.end)
        return -1;
    row = span_around(view, row, j);
    if (!(view->layout & LAYOUT_ISO))
        GB_PREFETCH((const char *)view->values + (row.begin + row.end) / 2 * view->value_size);
    int64_t p = lower_bound(view->columns, is_wide(view), row.begin, row.end, j);
    return p < row.end && sparse_column(view, p) == j ? p : -1;
}

#endif
