/* Passes over a table's rows. One thread takes a row; or, to sum by column in the rows' order, a
 * strip of columns in every row. */
#include "common/embed/factors.h"

/* Over the slots. A is one row, with the columns that are in use. */
GB_KERNEL(rank_columns, struct renumbering_arguments)
{
    GB_EACH(p) {
        int64_t column = index_at(k->rows.columns, k->rows.wide, p);
        k->columns[p] =
            (uint32_t)lower_bound(on->a.columns, is_wide(&on->a), 0, on->a.slots, column);
    }
}

GB_INLINE void find_units(const struct moments_arguments *k, int64_t strip, struct span columns)
{
    for (int64_t c = columns.begin; c < columns.end; c++)
        k->units[c] = 0;
    for (int64_t i = 0; i < k->rows.height; i++) {
        struct span slots = slots_in_strip(&k->rows, i, strip, k->strip_width);
        for (int64_t p = slots.begin; p < slots.end; p++) {
            double *largest = k->units + column_of(&k->rows, i, p);
            *largest = fmax(*largest, fabs(REAL_AT(k->rows.values, p)));
        }
    }
    for (int64_t c = columns.begin; c < columns.end; c++)
        k->units[c] = unit_for_squares(k->units[c]);
}

/* Over the strips. Welford's sums start as zeros, and the absent entries join them at the end. */
GB_KERNEL(measure_strips, struct moments_arguments)
{
    double *means = k->moments.means;
    double *squares = k->moments.weights;
    double height = (double)k->rows.height;
    GB_EACH(strip) {
        struct span columns = {strip * k->strip_width,
                               least_of(k->rows.width, (strip + 1) * k->strip_width)};
        find_units(k, strip, columns);
        for (int64_t i = 0; i < k->rows.height; i++) {
            struct span slots = slots_in_strip(&k->rows, i, strip, k->strip_width);
            for (int64_t p = slots.begin; p < slots.end; p++) {
                int64_t c = column_of(&k->rows, i, p);
                double value = k->units[c] * REAL_AT(k->rows.values, p);
                double offset = value - means[c];
                means[c] += offset / (double)++k->moments.counts[c];
                squares[c] += offset * (value - means[c]);
            }
        }
        for (int64_t c = columns.begin; c < columns.end; c++) {
            double count = (double)k->moments.counts[c];
            squares[c] += means[c] * means[c] * (count / height) * (height - count);
            means[c] = means[c] * (count / height) / k->units[c];
            k->moments.weights[c] = squares[c] > 0 ? k->units[c] / sqrt(squares[c] / height) : 0;
        }
    }
}

/* One item. */
GB_KERNEL(find_shifts, struct shift_arguments)
{
    GB_EACH(item) {
        double sum = 0;
        double square = 0;
        for (int64_t c = 0; c < k->width; c++) {
            double mean = k->moments.means[c];
            double origin = k->centres && k->moments.counts[c] == k->height ? mean : 0;
            double shift = k->standardizes ? (mean - origin) * k->moments.weights[c] : 0;
            k->origins[c] = origin * k->unit;
            k->moments.means[c] = shift;
            sum += shift;
            square += shift * shift;
        }
        k->totals[0] = sum;
        k->totals[1] = square;
    }
}

/* A row with no direction, as one of zeros has none, is at right angles to all that have one. */
GB_INLINE void find_direction(const struct metric *metric, double facts[ROW_FACTS], double sum,
                              double square, double shifted)
{
    double root = sqrt((double)metric->width);
    double mean = metric->centres_rows ? (sum - metric->shifts_sum) / root : 0;
    double centred = square - 2 * shifted + metric->shifts_square - mean * mean;
    facts[ROW_SIZE] = centred > NOISE * (square + metric->shifts_square);
    facts[ROW_SCALE] = facts[ROW_SIZE] > 0 ? 1 / sqrt(centred) : 0;
    facts[ROW_MEAN] = facts[ROW_SCALE] * mean;
    facts[ROW_SHIFT] = facts[ROW_SCALE] * (shifted - metric->shifts_square / 2);
}

/* Over the rows. */
GB_KERNEL(find_facts, struct measured)
{
    const struct metric *metric = &k->metric;
    GB_EACH(i) {
        struct span slots = slots_of_row(&k->rows, i);
        struct row_facts facts = {{0}, 0};
        double sum = 0;
        double magnitude = 0;
        double square = 0;
        double shifted = 0;
        for (int64_t p = slots.begin; p < slots.end; p++) {
            double factor = factor_at(metric, &k->rows, i, p);
            facts.length += factor != 0;
            sum += factor;
            magnitude += fabs(factor);
            square += factor * factor;
            shifted += metric->shifts ? factor * metric->shifts[column_of(&k->rows, i, p)] : 0;
        }
        facts.of[ROW_SCALE] = 1;
        if (metric->form == KEY_OF_ANGLES)
            find_direction(metric, facts.of, sum, square, shifted);
        else
            facts.of[ROW_SIZE] = metric->counts_columns        ? (double)facts.length
                                 : metric->form == KEY_OF_SUMS ? magnitude
                                                               : square;
        k->facts[i] = facts;
    }
}

/* Over the block's panels: the table times the axes. */
GB_KERNEL(project_sparse, struct sparse_projection_arguments)
{
    int64_t width = k->dense.width;
    GB_EACH(item) {
        int64_t i = item * BLOCK_PANEL / width;
        int64_t left = item * BLOCK_PANEL % width;
        struct span slots = slots_of_row(&k->rows, i);
        double sums[BLOCK_PANEL];
        copy_panel(sums, k->dense.offsets + left);
        for (int64_t p = slots.begin; p < slots.end; p++)
            add_multiple(sums, factor_at(&k->metric, &k->rows, i, p),
                         k->dense.axes + column_of(&k->rows, i, p) * width + left);
        copy_panel(k->dense.block + item * BLOCK_PANEL, sums);
    }
}

/* Over the strips of each chunk, whose share starts as zeros: the table's transpose times the
 * block. */
GB_KERNEL(project_sparse_back, struct sparse_projection_arguments)
{
    int64_t width = k->dense.width;
    GB_EACH(item) {
        int64_t first = item / k->strips * k->dense.chunk_rows;
        int64_t strip = item % k->strips;
        double *share = k->dense.shares + item / k->strips * k->dense.dimensions * width;
        for (int64_t i = first; i < least_of(k->rows.height, first + k->dense.chunk_rows); i++) {
            struct span slots = slots_in_strip(&k->rows, i, strip, k->strip_width);
            for (int64_t left = 0; left < width && slots.begin < slots.end; left += BLOCK_PANEL) {
                double terms[BLOCK_PANEL];
                copy_panel(terms, k->dense.block + i * width + left);
                for (int64_t p = slots.begin; p < slots.end; p++)
                    add_multiple(share + column_of(&k->rows, i, p) * width + left,
                                 factor_at(&k->metric, &k->rows, i, p), terms);
            }
        }
    }
}
