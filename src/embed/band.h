/* Some rows of a table, made into an operand of a search by products. */
#ifndef EMBED_BAND_H
#define EMBED_BAND_H

#include "embed/metric.h"

struct band {
    struct matrix matrix; /* a row for each of its rows in the first strip of columns, and so on */
    struct band_facts facts;
};

struct band_order {
    const struct measured *table;
    enum side side;          /* where that is: the job's, or else the host */
    struct buffer *asked;    /* the rows that `place` counts along; NULL for the table's */
    struct band_facts place; /* but for its facts */
    int strips;
    const struct type *type;
};

/* A row that would be empty keeps one zero, so that a product has every entry. */
struct band make_band(struct job *job, struct band_order order);

#endif
