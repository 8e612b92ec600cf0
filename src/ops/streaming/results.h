/* The result of streamed work, put together on the host from tiles that are made on the device. */
#ifndef OPS_STREAMING_RESULTS_H
#define OPS_STREAMING_RESULTS_H

#include "ops/parts.h"

/* Where the tiles go. The first two spare a second copy of the result. */
enum keeping {
    KEEP_IN_PLACE, /* into a dense matrix */
    KEEP_APPENDED, /* to a sparse one, if they have whole rows; these must come in order */
    KEEP_LISTED,   /* to be joined at the end */
};

struct results {
    struct job *job; /* on the host */
    enum keeping keeping;
    struct matrix whole; /* at first, only the shape */

    struct buffer *scratch_values; /* for a tile that is placed row by row */
    struct buffer *scratch_flags;

    int64_t room;    /* for appended entries */
    int64_t touched; /* and the part of it that has its pages */

    struct tile *listed;
    int64_t count;
    int64_t capacity;
};

/* On the device: a tile as results_add needs it. */
struct matrix results_fitted(struct job *device, const struct results *results,
                             const struct matrix *tile);

/* Takes over the references to the tile's buffers, and frees its copy on the device. */
void results_add(struct results *results, struct tile tile);

/* Forgets the tiles from a column on, which will then come again. */
void results_forget(struct results *results, int64_t left);

/* Once the tiles cover it. */
struct matrix results_whole(struct results *results);

#endif
