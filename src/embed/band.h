/* Some rows of a table, made on the host into an operand of a search by products. */
#ifndef EMBED_BAND_H
#define EMBED_BAND_H

#include "embed/metric.h"

struct band {
    struct matrix matrix; /* a row for each of its rows in the first strip of columns, and so on */
    struct band_facts facts;
    struct buffer *facts_buffer;
};

/* `place` has all but its facts. It counts along `rows`, or along the table if that is NULL. A row
 * that would be empty keeps one zero, so that a product has every entry. */
struct band make_band(struct job *job, const struct measured *table, const int32_t *rows,
                      struct band_facts place, int strips, const struct type *type);

/* The same in one strip, for a job on a GPU. The host keeps no copy of the entries. */
struct band make_band_on_device(struct job *job, const struct measured *table,
                                struct band_facts place, const struct type *type);

#endif
