/* Finding candidates for neighbours by the engine's sparse x dense product. */
#ifndef EMBED_PRODUCTS_H
#define EMBED_PRODUCTS_H

#include "embed/metric.h"

struct inquiry {
    const struct measured *table;
    const struct measured *queries; /* if it is the table, no point finds itself */
    const int32_t *asked; /* the rows of the queries that are searched for; NULL for all */
    int64_t count;
    int length;              /* of each one's list */
    const struct type *type; /* of the products */
};

/* The lists of common/embed/products.h, on the host, for as long as the job's scope. */
const int64_t *find_candidates(struct job *job, const struct inquiry *inquiry,
                               const weft_umap_options *options);

static inline int64_t asked_row(const struct inquiry *inquiry, int64_t list)
{
    return inquiry->asked ? inquiry->asked[list] : list;
}

/* The row in the table of a list's own point, or -1. */
static inline int32_t own_point(const struct inquiry *inquiry, int64_t list)
{
    return inquiry->queries == inquiry->table ? (int32_t)asked_row(inquiry, list) : -1;
}

#endif
