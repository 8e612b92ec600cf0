/* The least eigenvectors of the normalised Laplacians of many components at once. */
#ifndef EMBED_EIGEN_H
#define EMBED_EIGEN_H

#include "embed/stages.h"

/* Some of a graph's components, whose vertices are listed one component after another. */
struct parts {
    int64_t count;
    const int64_t *starts;   /* [count + 1], on the host */
    struct buffer *vertices; /* uint32_t, rising within each part */
    struct buffer *rows;     /* uint32_t: the place of each vertex in that list */
};

/* A block with a row for each listed vertex. For each part, column 0 is the trivial eigenvector and
 * the next n_components follow it. A start gets a rough answer, in bounded time. */
struct matrix least_eigenvectors(struct job *job, const struct matrix *graph,
                                 const struct parts *parts, bool is_start,
                                 const weft_umap_options *options);

#endif
