/* Reading the rows of common/embed/table.h. */
#ifndef COMMON_EMBED_FACTORS_H
#define COMMON_EMBED_FACTORS_H

#include "common/embed/math.h"
#include "common/embed/table.h"

/* Below this share of the terms that it came from, a sum in doubles is only their rounding. */
#define NOISE 0x1p-40

GB_INLINE struct span slots_of_row(const struct rows *rows, int64_t i)
{
    struct span span = {rows->starts ? rows->starts[i] : i * rows->width,
                        rows->starts ? rows->starts[i + 1] : (i + 1) * rows->width};
    return span;
}

/* Of slot p, which is in row i. */
GB_INLINE int64_t column_of(const struct rows *rows, int64_t i, int64_t p)
{
    return rows->starts ? index_at(rows->columns, rows->wide, p) : p - i * rows->width;
}

/* The first of a row's slots at this column or after it. */
GB_INLINE int64_t slot_from(const struct rows *rows, struct span row, int64_t column)
{
    if (column >= rows->width)
        return row.end;
    if (!rows->starts || column == 0)
        return row.begin + column;
    return lower_bound(rows->columns, rows->wide, row.begin, row.end, column);
}

/* A strip is a run of columns. */
GB_INLINE struct span slots_in_strip(const struct rows *rows, int64_t i, int64_t strip,
                                     int64_t strip_width)
{
    struct span row = slots_of_row(rows, i);
    struct span span = {slot_from(rows, row, strip * strip_width),
                        slot_from(rows, row, (strip + 1) * strip_width)};
    return span;
}

/* What slot p of row i is in a product, but for the scale of its row. */
GB_INLINE double factor_at(const struct metric *metric, const struct rows *rows, int64_t i,
                           int64_t p)
{
    double value = REAL_AT(rows->values, p) * metric->unit;
    if (metric->form == KEY_OF_SETS)
        return value != 0;
    if (metric->origins)
        value -= metric->origins[column_of(rows, i, p)];
    return metric->weights ? value * metric->weights[column_of(rows, i, p)] : value;
}

#endif
