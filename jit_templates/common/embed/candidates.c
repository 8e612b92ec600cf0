/* Before and after a search by products: its operands are made from the table's rows, and what it
 * finds is measured again in doubles. */
#include "common/embed/factors.h"

GB_INLINE int64_t asked_row(const int32_t *asked, int64_t n)
{
    return asked ? asked[n] : n;
}

/* The row in the table of a list's own point, or -1. */
GB_INLINE int32_t own_point(const struct list_owners *lists, int64_t list)
{
    return lists->in_table && list < lists->count ? (int32_t)asked_row(lists->asked, list) : -1;
}

/* Over the band's rows: the length of each one's part in each strip. */
GB_KERNEL(count_band, struct band_arguments)
{
    const struct measured *table = &k->table;
    GB_EACH(row) {
        int64_t i = asked_row(k->asked, k->place.first + row);
        int64_t left = table->facts[i].length;
        for (int strip = 0; strip + 1 < k->strips; strip++) {
            struct span slots = slots_in_strip(&table->rows, i, strip, k->strip_width);
            int64_t length = 0;
            for (int64_t p = slots.begin; p < slots.end; p++)
                length += factor_at(&table->metric, &table->rows, i, p) != 0;
            left -= length;
            k->starts[strip * k->place.count + row] = most_of(1, length);
        }
        k->starts[(k->strips - 1) * k->place.count + row] = most_of(1, left);
    }
}

GB_INLINE void put_factor(const struct band_arguments *k, int64_t q, int64_t column, double factor)
{
    k->columns[q] = (uint32_t)column;
    PUT_REAL(k->values, q, factor);
}

/* Over the band's rows. */
GB_KERNEL(fill_band, struct band_arguments)
{
    const struct measured *table = &k->table;
    GB_EACH(row) {
        int64_t i = asked_row(k->asked, k->place.first + row);
        struct row_facts facts = table->facts[i];
        for (int fact = 0; fact < ROW_FACTS; fact++)
            k->facts[fact * k->place.stride + row] = facts.of[fact];
        for (int strip = 0; strip < k->strips; strip++) {
            struct span slots = slots_in_strip(&table->rows, i, strip, k->strip_width);
            int64_t q = k->starts[strip * k->place.count + row];
            put_factor(k, q, 0, 0);
            for (int64_t p = slots.begin; p < slots.end; p++) {
                double factor = factor_at(&table->metric, &table->rows, i, p);
                if (factor != 0)
                    put_factor(k, q++, column_of(&table->rows, i, p), factor * facts.of[ROW_SCALE]);
            }
        }
    }
}

/* Over the columns of all the panels. */
GB_KERNEL(list_points, struct point_arguments)
{
    GB_EACH(list)
        k->points[list] = own_point(&k->lists, list);
}

/* Sums over the columns of two rows. */
struct comparison {
    double product;
    double square;
    double magnitude;
    int64_t unequal;
};

GB_INLINE void compare_factors(struct comparison *sums, double x, double y)
{
    sums->product += x * y;
    sums->square += (x - y) * (x - y);
    sums->magnitude += fabs(x - y);
    sums->unequal += x != y;
}

/* Moves on to a column, within the slots that are left of row i. False if it has no entry there. */
GB_INLINE bool reach_column(const struct rows *rows, int64_t i, struct span *rest, int64_t column)
{
    while (rest->begin < rest->end && column_of(rows, i, rest->begin) < column)
        rest->begin++;
    return rest->begin < rest->end && column_of(rows, i, rest->begin) == column;
}

/* Of query i and row j: first j's columns, and then with `needs_all` those that i alone has. A GPU
 * merges the two. A CPU would mispredict that, so it has the query's factors in `cells`, and takes
 * j's columns out of them for the second pass. */
GB_INLINE struct comparison compare_rows(const struct review_arguments *k, double *cells, int64_t i,
                                         int64_t j, bool needs_all)
{
    const struct metric *metric = &k->table.metric;
    const struct rows *x = &k->queries.rows;
    const struct rows *y = &k->table.rows;
    struct span of_x = slots_of_row(x, i);
    struct span of_y = slots_of_row(y, j);
    struct span rest = of_x;
    struct comparison sums = {0, 0, 0, 0};
    for (int64_t q = of_y.begin; q < of_y.end; q++) {
        int64_t column = column_of(y, j, q);
        double own = GB_LANES == 1                       ? cells[column]
                     : reach_column(x, i, &rest, column) ? factor_at(metric, x, i, rest.begin)
                                                         : 0;
        compare_factors(&sums, own, factor_at(metric, y, j, q));
        if (GB_LANES == 1 && needs_all)
            cells[column] = 0;
    }
    for (int64_t p = of_x.begin; needs_all && p < of_x.end; p++) {
        int64_t column = column_of(x, i, p);
        double own = factor_at(metric, x, i, p);
        if (GB_LANES == 1) {
            compare_factors(&sums, cells[column], 0);
            cells[column] = own;
        } else if (!reach_column(y, j, &of_y, column)) {
            compare_factors(&sums, own, 0);
        }
    }
    return sums;
}

#define OF_X(fact) k->queries.facts[i].of[fact]
#define OF_Y(fact) k->table.facts[j].of[fact]

/* From the rows' differences, so that equal rows get exactly 0. */
GB_INLINE double exact_key(const struct review_arguments *k, double *cells, int64_t i, int64_t j)
{
    enum key_form form = k->table.metric.form;
    struct comparison sums =
        compare_rows(k, cells, i, j, form != KEY_OF_ANGLES && form != KEY_OF_SETS);
    if (form == KEY_OF_SETS)
        return SETS_KEY(sums.product, OF_X, OF_Y);
    if (k->table.metric.counts_columns)
        return (double)sums.unequal;
    if (form != KEY_OF_ANGLES)
        return form == KEY_OF_SUMS ? sums.magnitude : sums.square;
    double key = ANGLES_KEY(sums.product * OF_X(ROW_SCALE) * OF_Y(ROW_SCALE), OF_X, OF_Y);
    bool are_equal = !sums.unequal && k->queries.facts[i].length == k->table.facts[j].length;
    return key > NOISE && !are_equal ? key : 0;
}

/* In the metric's unit. */
GB_INLINE double distance_of_key(const struct metric *metric, double key)
{
    if (metric->form == KEY_OF_SUMS && metric->counts_columns)
        return key / (double)metric->width;
    return metric->form == KEY_OF_SQUARES ? sqrt(key) : key;
}

GB_INLINE void write_cells(const struct measured *x, double *cells, int64_t i, bool clears)
{
    struct span slots = slots_of_row(&x->rows, i);
    for (int64_t p = slots.begin; GB_LANES == 1 && p < slots.end; p++)
        cells[column_of(&x->rows, i, p)] = clears ? 0 : factor_at(&x->metric, &x->rows, i, p);
}

GB_INLINE uint32_t candidate_of(int64_t entry, int32_t point)
{
    return (uint32_t)point + (uint32_t)entry * CANDIDATE_STEP_INVERSE;
}

/* Of numbers that are not negative, which are ordered as their bits are. */
GB_INLINE double greatest_of_lanes(double value)
{
    int64_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits = lanes_max(bits);
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Over the lists, a lane to each candidate. They go to the result in the order of their rows. */
GB_KERNEL(review_candidates, struct review_arguments)
{
    int length = k->lists.length;
    double *cells = GB_LANES == 1 ? k->cells + slice.worker * k->table.rows.width : k->cells;
    for (int64_t list = slice.first; list < slice.end; list++) {
        const int64_t *entries = k->entries + list * length;
        int64_t i = asked_row(k->lists.asked, list);
        int32_t point = own_point(&k->lists, list);
        double farthest = 0;
        double error = 0;
        write_cells(&k->queries, cells, i, false);
        for (int slot = GB_LANE; slot < length; slot += GB_LANES) {
            uint32_t j = candidate_of(entries[slot], point);
            int64_t place = i * length;
            for (int other = 0; other < length; other++)
                place += candidate_of(entries[other], point) < j;
            double key = exact_key(k, cells, i, j);
            farthest = fmax(farthest, key);
            error = fmax(error, fabs(key - float_of_bits((uint32_t)(entries[slot] >> 32))));
            k->columns[place] = j;
            k->distances[place] = distance_of_key(&k->table.metric, key);
        }
        write_cells(&k->queries, cells, i, true);
        farthest = greatest_of_lanes(farthest);
        error = greatest_of_lanes(error);
        if (GB_LANE == 0)
            k->exceeding[list] = farthest > 0 && !(error / farthest <= k->most_error);
    }
}

/* Over the lists. */
GB_KERNEL(list_asked, struct asking_arguments)
{
    GB_EACH(list) {
        if (k->ranks[list] < k->ranks[list + 1])
            k->asked[k->ranks[list]] = (int32_t)list;
    }
}
