/* Each metric as a product of two rows over a semiring, which visits only the columns that both
 * have, and a few facts of each row. See common/embed/products.h for the keys that these make. */
#ifndef EMBED_METRIC_H
#define EMBED_METRIC_H

#include "embed/rows.h"

/* The metric of the options, on a scale where floats can hold the table's squares. With `centres`,
 * a column that every row has loses its mean wherever that changes no distance. */
struct metric metric_for(struct job *job, const struct matrix *table, const struct rows *rows,
                         bool centres, const weft_umap_options *options);

struct measured find_row_facts(struct job *job, const struct metric *metric,
                               const struct rows *rows);

/* What a product sums under the Manhattan or the Hamming metric. It is 0 if either factor is. */
struct op metric_operator(weft_umap_metric name, const struct type *type);

#endif
