/* Finding candidates for neighbours by the engine's sparse x dense product. */
#ifndef EMBED_PRODUCTS_H
#define EMBED_PRODUCTS_H

#include "embed/metric.h"

struct inquiry {
    const struct measured *table;
    const struct measured *queries; /* if it is the table, no point finds itself */
    struct buffer *asked; /* the rows of the queries that are searched for; NULL for all */
    int64_t count;
    int length;              /* of each one's list */
    const struct type *type; /* of the products */
};

/* The entries of the lists of common/embed/products.h. The rows are on the job's side. */
struct buffer *find_candidates(struct job *job, const struct inquiry *inquiry,
                               const weft_umap_options *options);

static inline struct list_owners lists_of(struct job *job, const struct inquiry *inquiry)
{
    return (struct list_owners){job_read(job, inquiry->asked), inquiry->count, inquiry->length,
                                inquiry->queries == inquiry->table};
}

#endif
