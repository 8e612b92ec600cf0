/* Each metric as a product of two rows over a semiring, which visits only the columns that both
 * have, and a few facts of each row. See common/embed/products.h for the keys that these make. */
#ifndef EMBED_METRIC_H
#define EMBED_METRIC_H

#include "common/embed/products.h"
#include "embed/rows.h"

/* A value x of column c counts as (x unit - origins[c]) weights[c] - shifts[c]. Only the shifts
 * would fill in the zeros, so they are left to the rows' facts. Each array may be NULL. */
struct metric {
    weft_umap_metric name;
    int64_t width; /* with the columns that were dropped */
    double unit;
    const double *origins;
    const double *weights;
    const double *shifts;
    double shifts_sum;
    double shifts_square;
};

/* The metric of the options, on a scale where floats can hold the table's squares. With `centres`,
 * a column that every row has loses its mean wherever that changes no distance. */
struct metric metric_for(struct job *job, const struct matrix *table, const struct rows *rows,
                         bool centres, const weft_umap_options *options);

/* What slot p of row i is in a product, but for the scale of its row. */
static inline double factor_at(const struct metric *metric, const struct rows *rows, int64_t i,
                               int64_t p)
{
    double value = REAL_AT(rows->values, p) * metric->unit;
    if (metric->name == WEFT_UMAP_JACCARD)
        return value != 0;
    if (metric->origins)
        value -= metric->origins[column_of(rows, i, p)];
    return metric->weights ? value * metric->weights[column_of(rows, i, p)] : value;
}

struct row_facts {
    double of[ROW_FACTS];
    int64_t length; /* its factors that are not 0 */
};

/* Rows with their facts. */
struct measured {
    const struct metric *metric;
    struct rows rows;
    struct row_facts *facts;
};

struct measured find_row_facts(struct job *job, const struct metric *metric,
                               const struct rows *rows);

enum key_form key_form_of(weft_umap_metric name);

/* What a product sums under the Manhattan or the Hamming metric. It is 0 if either factor is. */
struct op metric_operator(weft_umap_metric name, const struct type *type);

/* Writes the factors of a row to cells, one for each column, that are all 0; or puts the zeros
 * back. */
void write_cells(double *cells, const struct measured *x, int64_t i, bool clears);

/* The key of that row and another, in doubles and from their differences, so that equal rows get
 * exactly 0. It leaves the cells as they were. */
double exact_key(double *cells, const struct measured *x, int64_t i, const struct measured *y,
                 int64_t j);

/* In the metric's unit. */
double distance_of_key(const struct metric *metric, double key);

#endif
