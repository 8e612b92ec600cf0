/* Finding one entry of a matrix on the host. */
#ifndef OBJECT_LOOKUP_H
#define OBJECT_LOOKUP_H

#include "cpu/dialect.h"

#include "common/view.h"

/* Two steps of interpolation search, which suffice where a row's columns are spread evenly. It
 * returns the row itself if they are not. */
static inline struct span guess_span(const struct view *view, struct span row, int64_t j)
{
    enum { MARGIN = 8 };
    double density = (double)(row.end - row.begin - 1) / (double)view->width;
    int64_t p = row.begin + (int64_t)((double)j * density);
    p += (int64_t)((double)(j - sparse_column(view, p)) * density);
    p = most_of(row.begin + MARGIN, least_of(p, row.end - MARGIN));
    struct span near = {p - MARGIN, p + MARGIN};
    bool holds = (near.begin == row.begin || sparse_column(view, near.begin) <= j) &&
                 (near.end == row.end || sparse_column(view, near.end - 1) >= j);
    return holds ? near : row;
}

/* find_entry for one lookup on a CPU, which has no others to overlap with its cache misses. So each
 * round reads seven columns at once, and the value is asked for before its slot is certain. */
static inline int64_t find_lone_entry(const struct view *view, int64_t i, int64_t j)
{
    if (is_dense(view))
        return find_entry(view, i, j);
    struct span row = find_row(view, i);
    if (row.end - row.begin > 16)
        row = guess_span(view, row, j);
    while (row.end - row.begin > 16) {
        int64_t step = (row.end - row.begin) / 8;
        int64_t passed = 0;
        for (int n = 1; n < 8; n++)
            passed += sparse_column(view, row.begin + n * step) <= j;
        row.end = passed < 7 ? row.begin + (passed + 1) * step : row.end;
        row.begin += passed * step;
    }
    if (!(view->layout & LAYOUT_ISO)) {
        GB_PREFETCH((const char *)view->values + row.begin * view->value_size);
        GB_PREFETCH((const char *)view->values + row.end * view->value_size);
    }
    int64_t p = lower_bound(view->columns, is_wide(view), row.begin, row.end, j);
    return p < row.end && sparse_column(view, p) == j ? p : -1;
}

#endif
